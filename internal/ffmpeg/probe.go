package ffmpeg

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Stream describes the first video stream of a file, once it has been turned upright. Names are ffmpeg's.
type Stream struct {
	Container, Codec            string
	Width, Height               int
	PixelWidth, PixelHeight     int    // the shape of a pixel; PixelWidth is 0 if the file does not say
	Matrix, Primaries, Transfer string // "unknown" if the file does not say
	SeparateAlpha               bool   // alpha is a second picture beside each frame, as in WebM
	PixelFormat                 string
	// Start is the first frame's time on the file's own clock, in seconds. Key says that it needs no earlier frame.
	Start      float64
	Key        bool
	SampleRate int // of the file's first sound; 0 if it has none
}

// DeepWhite is the 16-bit RGB level that ffmpeg's scaler gives to, and takes for, the white of YCbCr.
const DeepWhite = 65283

// Seeking returns the input from about a moment on the file's own clock, which its frames then keep.
func (in Input) Seeking(seconds float64) Input {
	in.Options = append(slices.Clip(in.Options), "-copyts", "-seek_timestamp", "1", "-noaccurate_seek", "-ss", fmt.Sprintf("%.6f", seconds))
	return in
}

// Probe decodes the first frame, and reads ffmpeg's log of it. ffprobe would give the same as JSON, but
// many installations of ffmpeg come without it.
func (in Input) Probe() (Stream, error) {
	options := strings.Fields("-map 0:v:0 -frames:v 1 -vf showinfo=checksum=0 -f null")
	cmd, _ := command(context.Background(), slices.Concat([]string{"-loglevel", "info", "-nostats", "-copyts"}, in.arguments(options)))
	var log strings.Builder
	cmd.Stderr = &log
	if run(cmd) != nil {
		// Run it again quietly, for an error that is not buried in the log.
		output := in.Read(options...)
		defer output.Close()
		if _, err := io.Copy(io.Discard, output); err != nil {
			return Stream{}, err
		}
	}
	// A file's own tags are in the log too, but their lines are indented further than any of these.
	find := func(pattern string) string {
		if match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(log.String()); match != nil {
			return match[1]
		}
		return ""
	}
	const frame = `^\[Parsed_showinfo.*`
	s := Stream{
		Container: find(`^Input #0, (\w+)`), Codec: find(`^  Stream #0:.*?: Video: (\w+)`),
		Matrix: find(frame + `color_space:(\S+)`), Primaries: find(frame + `color_primaries:(\S+)`), Transfer: find(frame + `color_trc:(\S+)`),
		SeparateAlpha: find(`(?i)^ +alpha_mode *: (\d)`) == "1", PixelFormat: find(frame + ` fmt:(\S+)`), Key: find(frame+` iskey:(\d)`) == "1",
	}
	// What the log lacks stays 0.
	var ticks, seconds, perTicks float64
	_, _ = fmt.Sscanf(find(frame+` pts: *(\S+)`)+" "+find(frame+`config in time_base: (\d+/\d+)`), "%f %f/%f", &ticks, &seconds, &perTicks)
	s.Start = ticks * seconds / max(perTicks, 1)
	s.SampleRate, _ = strconv.Atoi(find(`^  Stream #0:.*?: Audio: .*?(\d+) Hz`))
	if _, err := fmt.Sscanf(find(frame+` sar:(\S+ s:\S+)`), "%d/%d s:%dx%d", &s.PixelWidth, &s.PixelHeight, &s.Width, &s.Height); err != nil {
		return s, fmt.Errorf("%s has no frames", in.Path)
	}
	return s, nil
}
