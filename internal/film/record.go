package film

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// Each frame of a sequence has a record, in a folder beside it, of how it was made and what came out:
//
//	welkin frame record 1
//	frame 150
//	recipe <SHA-256>
//	file <SHA-256>
//
// A frame is finished if its record is the very text that this run would write for the file as it now
// is. So a record that is torn, stale or of another version is merely not a match, and none needs a lock
// or a sync. Shards share no file, and may be resumed in another number.
const (
	recordVersion   = 1
	recordFolder    = ".welkin-resume"
	recordExtension = ".txt"
)

// records returns the pattern of the frames' records.
func records(p files.Pattern) files.Pattern {
	p.Folder, p.Suffix = filepath.Join(p.Folder, recordFolder), p.Suffix+recordExtension
	return p
}

func (s Sequence) recordPath(frame int) string { return records(s.Pattern).Path(s.First + frame) }

func (s Sequence) record(frame int, fileSum []byte) []byte {
	return fmt.Appendf(nil, "welkin frame record %d\nframe %d\nrecipe %x\nfile %x\n", recordVersion, s.First+frame, s.Recipe, fileSum)
}

// writeRecord comes before the frame's file, so that no finished frame is without one.
func (s Sequence) writeRecord(frame int, file []byte) error {
	sum := sha256.Sum256(file)
	return os.WriteFile(s.recordPath(frame), s.record(frame, sum[:]), 0o666)
}

// Resume finds which of a clip's frames the shard need not draw again. The temporary files that a killed
// run left of the others will be removed as they are drawn.
func (s *Sequence) Resume(ctx context.Context, frames int) error {
	s.kept, s.leftovers = map[int]bool{}, imageio.FindLeftovers(s.Pattern.Folder)
	for _, number := range numbersOnDisk(records(s.Pattern)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if frame := number - s.First; frame >= 0 && frame < frames && frame%s.Shard.Count == s.Shard.Index && s.isFinished(frame) {
			s.kept[frame] = true
		}
	}
	return nil
}

// Kept returns how many frames Resume found.
func (s Sequence) Kept() int { return len(s.kept) }

func (s Sequence) isFinished(frame int) bool {
	record, err := os.ReadFile(s.recordPath(frame))
	if err != nil {
		return false
	}
	sum, err := sumFile(s.path(frame))
	return err == nil && bytes.Equal(record, s.record(frame, sum))
}

func sumFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return digest.Sum(nil), err
}
