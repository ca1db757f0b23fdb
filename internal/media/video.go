package media

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"runtime"
	"slices"
	"sort"
	"strings"

	"github.com/welkin-gfx/welkin/internal/ffmpeg"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A video is played by counting frames, from its start or from a key frame, since seeking by time is not exact in
// every container.
type video struct {
	timeline
	input         ffmpeg.Input
	width, height int // upright, and in square pixels
	matrix        string
	start         float64 // of the first frame, on the file's own clock
	// deepen turns 16-bit RGBA into floats. It is nil for a video of 8 bits a sample.
	deepen func(out []float32, in []byte)
}

// alphaDecoders keep the alpha of a WebM. ffmpeg's own decoders for these codecs drop it.
var alphaDecoders = map[string]string{"vp8": "libvpx", "vp9": "libvpx-vp9"}

func openVideo(input ffmpeg.Input) (*Clip, error) {
	const limit = 256 << 20 // the list of some four million frames
	packets, err := readAll(input, limit, "too long: the limit is about four million frames", "-map", "0:v:0", "-c", "copy", "-f", "framecrc")
	if err != nil {
		return nil, err
	}
	v := &video{input: input}
	if v.timeline = packetTimes(string(packets)); len(v.starts) == 0 {
		return nil, fmt.Errorf("%s has no frames", input.Path)
	}
	stream, err := input.Probe()
	if err != nil {
		return nil, err
	}
	width, height := displaySize(stream)
	if err := imageio.CheckSize(width, height); err != nil {
		return nil, fmt.Errorf("%s: %w", input.Path, err)
	}
	v.width, v.height, v.matrix, v.start = int(width), int(height), matrixOf(stream), stream.Start
	if name := alphaDecoders[stream.Codec]; stream.SeparateAlpha && name != "" {
		v.input.Options = append(v.input.Options, "-c:v", name)
	}
	if transfers[stream.Transfer] != nil {
		v.deepen = newToneMapper(stream.Transfer, stream.Primaries != "bt709").convert
	} else if deepFormat.MatchString(stream.PixelFormat) {
		v.deepen = deepener(stream.PixelFormat)
	}
	d := v.newDecoder()
	d.frames = v.read(v.input, 0, "-frames:v", "1") // later frames may be damaged, and never shown
	defer d.stop()
	first, err := d.play(context.Background(), 0)
	clip := v.clip(first, func() Player { return v.newDecoder().play })
	if stream.SampleRate > 0 {
		clip.Sound = &Track{SampleRate: stream.SampleRate, input: input, seconds: v.length, start: &v.start}
	}
	return clip, err
}

// deepFormat matches ffmpeg's names for pixels of more than 8 bits a sample.
var deepFormat = regexp.MustCompile(`(9|1[0246]|32|48|64)[lb]e$`)

func deepener(pixelFormat string) func(out []float32, in []byte) {
	white := [4]float32{math.MaxUint16, math.MaxUint16, math.MaxUint16, math.MaxUint16}
	if strings.HasPrefix(pixelFormat, "yuv") {
		white[0], white[1], white[2] = ffmpeg.DeepWhite, ffmpeg.DeepWhite, ffmpeg.DeepWhite
	}
	return func(out []float32, in []byte) {
		for i := range out {
			out[i] = min(float32(binary.LittleEndian.Uint16(in[2*i:]))/white[i%4], 1)
		}
	}
}

// displaySize makes pixels square as browsers do: by stretching one side, and never in a GIF or a PNG.
func displaySize(s ffmpeg.Stream) (width, height int64) {
	width, height = int64(s.Width), int64(s.Height)
	across, down := int64(s.PixelWidth), int64(s.PixelHeight)
	switch {
	case across < 1 || down < 1 || slices.Contains([]string{"gif", "apng", "png"}, s.Codec):
		return width, height
	case across > down:
		return (width*across + down/2) / down, height
	}
	return width, (height*down + across/2) / across
}

// matrixOf names the matrix from YCbCr to RGB. If the file names none, it guesses from the size as players
// do, where ffmpeg would always take Rec. 601's.
func matrixOf(s ffmpeg.Stream) string {
	switch {
	case s.Matrix != "unknown":
		return "auto"
	case transfers[s.Transfer] != nil || s.Primaries == "bt2020":
		return "bt2020"
	case s.Container == "yuv4mpegpipe": // it cannot name one, and we write Rec. 601's at any size
		return "bt601"
	case max(s.Width, s.Height) >= 1280 || min(s.Width, s.Height) > 576:
		return "bt709"
	}
	return "bt601"
}

// farFrames is how many frames take longer to decode than a seek does.
const farFrames = 250

// seek returns the input from a key frame at or before the wanted one, and that frame's number. It looks where the
// file really lands, and gives the whole input if that is anywhere else.
func (v *video) seek(wanted int) (ffmpeg.Input, int) {
	for _, early := range []float64{0, 2, 16} { // seconds; some containers land late
		input := v.input.Seeking(v.start + v.starts[wanted] - early)
		landed, err := input.Probe()
		if err != nil || !landed.Key {
			continue
		}
		const rounding = 0.0011 // of times that are stored in milliseconds
		at := landed.Start - v.start
		if frame := sort.SearchFloat64s(v.starts, at-rounding); frame <= wanted && sort.SearchFloat64s(v.starts, at+rounding) == frame+1 {
			return input, frame
		}
	}
	return v.input, 0
}

// read returns the raw pixels of every frame of an input from one on, each exactly once.
func (v *video) read(input ffmpeg.Input, first int, options ...string) io.ReadCloser {
	format := "rgba"
	if v.deepen != nil {
		format = "rgba64le"
	}
	filters := fmt.Sprintf("trim=start_frame=%d,setpts=N/TB,scale=%d:%d:in_color_matrix=%s:flags=bicubic+accurate_rnd+full_chroma_int+bitexact",
		first, v.width, v.height, v.matrix)
	return input.Read(append(options, "-xerror", "-map", "0:v:0", "-vf", filters, "-fps_mode", "passthrough", "-pix_fmt", format, "-f", "rawvideo")...)
}

func (v *video) newDecoder() *decoder {
	d := &decoder{video: v, picture: imageio.NewPicture(v.width, v.height, v.deepen != nil)}
	if d.raw = d.picture.Bytes; v.deepen != nil {
		d.raw = make([]byte, 2*len(d.picture.Floats))
	}
	return d
}

// A decoder keeps one ffmpeg running for as long as time goes forward.
type decoder struct {
	*video
	picture imageio.Picture
	raw     []byte // a frame as ffmpeg writes it: the picture itself, unless it is deep
	frames  io.ReadCloser
	cleanup runtime.Cleanup // ends ffmpeg if the decoder is dropped
	next    int             // the frame after that in the picture
}

func (d *decoder) play(ctx context.Context, seconds float64) (imageio.Picture, error) {
	wanted := d.frameAt(seconds)
	if wanted < d.next-1 {
		d.stop()
	}
	input, key := d.input, 0
	if wanted > d.next+farFrames {
		if input, key = d.seek(wanted); key > d.next {
			d.stop()
		}
	}
	if d.frames == nil {
		d.frames, d.next = d.read(input, wanted-key), wanted
		d.cleanup = runtime.AddCleanup(d, func(frames io.Closer) { frames.Close() }, io.Closer(d.frames))
	}
	frames := d.frames
	unwatch := context.AfterFunc(ctx, func() { frames.Close() })
	var err error
	for ; d.next <= wanted && err == nil; d.next++ {
		if _, err = io.ReadFull(frames, d.raw); d.next == wanted && d.deepen != nil {
			d.deepen(d.picture.Floats, d.raw)
		}
	}
	if !unwatch() {
		err = ctx.Err()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%s lists %d frames, but ends before frame %d", d.input.Path, len(d.starts), wanted)
	}
	if err != nil {
		d.stop()
	}
	return d.picture, err
}

func (d *decoder) stop() {
	if d.frames != nil {
		d.cleanup.Stop()
		d.frames.Close()
		d.frames, d.next = nil, 0
	}
}
