package film

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A Shard is one of Count parts of a sequence: every Count'th frame, from frame Index. Dealt out like
// this, a costly stretch of the clip is shared by all.
type Shard struct{ Index, Count int }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errIndex := strconv.ParseInt(i, 10, 32)
	count, errCount := strconv.ParseInt(n, 10, 32)
	if errIndex != nil || errCount != nil || index < 0 || index >= count {
		return Shard{}, fmt.Errorf("%q is not I/N with I from 0 to N-1, such as 0/8", text)
	}
	return Shard{int(index), int(count)}, nil
}

// Frames returns how many of a clip's frames are the shard's.
func (s Shard) Frames(of int) int { return (of - s.Index + s.Count - 1) / s.Count }

// A Sequence says how to write a clip as numbered pictures.
type Sequence struct {
	Pattern files.Pattern
	Format  imageio.Format
	First   int // the number of the clip's first frame
	Shard   Shard
	// Recipe is a digest of all that decides the frames' bytes.
	Recipe []byte

	kept      map[int]bool
	leftovers imageio.Leftovers
}

func (s Sequence) path(frame int) string { return s.Pattern.Path(s.First + frame) }

// WriteSequence writes a shard's frames, each whole or not at all, and makes their folder if need be.
func (c Clip) WriteSequence(ctx context.Context, s Sequence) error {
	if err := os.MkdirAll(records(s.Pattern).Folder, 0o777); err != nil {
		return fmt.Errorf("cannot write in %s: %w", s.Pattern.Folder, err)
	}
	if err := imageio.CheckWritable(s.path(s.Shard.Index)); err != nil {
		return err
	}
	c.Encoding.Texture.Cancel, c.Encoding.Texture.Threads = ctx.Done(), 1 // the frames are encoded side by side
	wanted := func(yield func(int) bool) {
		for frame := s.Shard.Index; frame < c.Frames && (s.kept[frame] || yield(frame)); frame += s.Shard.Count {
		}
	}
	// The files do not wait for each other, so each is written as part of its encoding.
	return c.watched(s.Shard.Frames(c.Frames)-s.Kept()).pipe(ctx, wanted, func(frame int, picture imageio.Picture, out *bytes.Buffer) error {
		if err := imageio.Encode(out, s.Format, picture, c.Encoding); err != nil {
			return err
		}
		s.leftovers.Remove(s.path(frame))
		if err := s.writeRecord(frame, out.Bytes()); err != nil {
			return err
		}
		return imageio.WriteFile(s.path(frame), func(w io.Writer) error { return emitTo(w)(out.Bytes()) })
	}, func([]byte) error { return nil })
}
