// Package media plays video and audio files as textures, mostly through ffmpeg. Both start at time 0,
// and repeat. What a moment shows never depends on the moments that were asked for before it.
package media

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/ffmpeg"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A Player gives the picture for a moment, which lasts until the next call.
type Player func(ctx context.Context, seconds float64) (imageio.Picture, error)

// A Clip is an opened file.
type Clip struct {
	First imageio.Picture // at time 0
	// NewPlayer returns a player with a place of its own in the file.
	NewPlayer func() Player
	// Seconds is its length, and Rate its mean number of frames a second. A song has no Rate.
	Seconds, Rate float64
	Sound         *Track // nil if it is silent
	// Files are the frames of a clip that is numbered pictures. Its clock counts them, so its Rate is 1.
	Files []string
}

func hasExtension(path, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(path)))
}

// IsVideo and IsAudio go by a file's name. A PNG or a WebP is video too if [imageio.IsAnimated] says so.
func IsVideo(path string) bool {
	return hasExtension(path, ".mp4 .m4v .mov .webm .mkv .avi .mts .m2ts .ts .mpg .mpeg .3gp .wmv .flv .ogv .y4m .gif .apng")
}

func IsAudio(path string) bool {
	return hasExtension(path, ".wav .mp3 .ogg .oga .opus .flac .m4a .aac .aif .aiff")
}

// Open reads what must be known of a video or audio file before it is played.
func Open(path string) (*Clip, error) {
	if IsAudio(path) {
		return openAudio(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bufio.NewReader(file)
	head, _ := content.Peek(32) // ffmpeg reports a file that is shorter, or unreadable
	if imageio.IsAnimatedWebP(head) {
		data, err := io.ReadAll(io.LimitReader(content, imageio.MaxFileBytes))
		if err != nil {
			return nil, err
		}
		return openWebP(path, data)
	}
	input := ffmpeg.Input{Path: path}
	if !IsVideo(path) && bytes.HasPrefix(head, []byte("\x89PNG")) {
		input.Options = []string{"-f", "apng"} // or ffmpeg would take a name such as 100%d.png for numbered stills
	}
	return openVideo(input)
}

// readAll returns all that ffmpeg makes of a file. Past limit bytes, the error says that the file is tooLong.
func readAll(input ffmpeg.Input, limit int, tooLong string, options ...string) ([]byte, error) {
	output := input.Read(options...)
	defer output.Close()
	data, err := io.ReadAll(io.LimitReader(output, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is %s", input.Path, tooLong)
	}
	return data, err
}
