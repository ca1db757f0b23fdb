package film

import (
	"cmp"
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

// A Container is a kind of file that ffmpeg writes for us, with the codecs that suit its usual purpose.
type Container struct {
	muxer        string
	video, audio string // ffmpeg's arguments; a container without sound has no audio
	// The pixel formats to convert to, without alpha and with it.
	opaque, clear string
	// EvenSides tells that an odd width or height grows by a copy of the last column or row.
	EvenSides bool
}

var (
	MP4  = Container{"mp4", "-c:v libx264 -crf 18 -movflags +faststart+write_colr", "-c:a aac -b:a 192k", "yuv420p", "", true}
	WebM = Container{"webm", "-c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 3 -fflags +bitexact", "-c:a libopus -b:a 160k", "yuv420p", "yuva420p", false}
	MOV  = Container{"mov", "-c:v prores_ks -movflags +write_colr", "-c:a pcm_s16le", "yuv422p10le", "yuva444p10le", false}
	// WebP is handed RGB, since its own library knows best which YUV it means.
	WebP = Container{"webp", "-c:v libwebp_anim -quality 90 -loop 0", "", "bgra", "bgra", false}
)

// HasSound tells whether the container has an audio track.
func (k Container) HasSound() bool { return k.audio != "" }

// A Video says how to write a clip as a file that ffmpeg encodes.
type Video struct {
	Path      string
	Container Container
	// Arguments follow our own, and so override them.
	Arguments []string
}

// WriteVideo writes a video, whole or not at all. First it makes a dry run with one black frame, so that a
// missing codec or a wrong argument is found before any drawing.
func (c Clip) WriteVideo(ctx context.Context, v Video) error {
	if err := imageio.CheckWritable(v.Path); err != nil {
		return err
	}
	if !v.Container.HasSound() {
		c.Audio = Audio{}
	} else if c.Audio.tracks != nil && sortArguments(v.Arguments).hasSound(ctx) {
		c.Audio.tracks = nil
	}
	if err := c.dryRun(ctx, v); err != nil {
		return err
	}
	return imageio.WriteFileByName(v.Path, func(name string) error { return c.encodeVideo(ctx, v, name) })
}

func (c Clip) dryRun(ctx context.Context, v Video) error {
	folder, err := os.MkdirTemp("", "welkin-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	c.Frames, c.Watch, c.Prefetch = 1, nil, nil
	c.Draw = func(context.Context, int, imageio.Picture) error { return nil }
	return c.encodeVideo(ctx, v, filepath.Join(folder, "dry-run"))
}

func (c Clip) encodeVideo(ctx context.Context, v Video, name string) error {
	layout := "rgba"
	if c.Floats {
		layout = "rgba64le"
	}
	frames, seconds := c.exactRate()
	inputs := strings.Fields(fmt.Sprintf("-f rawvideo -pixel_format %s -video_size %dx%d -framerate %d/%d -i pipe:0",
		layout, c.Width, c.Height, frames, seconds))
	user := sortArguments(v.Arguments)
	inputs = append(inputs, user.inputs...) // before our sound, so that their numbers do not depend on it
	if c.Audio.own != nil || c.Audio.tracks != nil {
		track, err := os.CreateTemp("", "welkin-*.wav")
		if err != nil {
			return err
		}
		defer os.Remove(track.Name())
		defer track.Close()
		if err := c.Audio.WriteWAV(ctx, track, float64(c.Frames)/c.Rate); err != nil {
			return err
		}
		inputs = append(inputs, "-i", "file:"+track.Name())
	}
	filters, tags := v.Container.conversion(c, user.pixelFormat)
	arguments := slices.Concat(inputs,
		strings.Fields(v.Container.video+" "+v.Container.audio+" "+tags),
		[]string{"-vf", user.filters + filters, "-f", v.Container.muxer},
		user.rest, []string{"-y", "file:" + name})
	return ffmpeg.Feed(ctx, arguments, func(w io.Writer) error { return c.WriteRaw(ctx, w) })
}

// userArguments are sorted, since some cannot just follow ours. Inputs must come before all that is meant
// for the output; of several chains of filters ffmpeg heeds only the last; and a pixel format has to be
// reached in one conversion, with our matrix.
type userArguments struct {
	inputs, rest         []string
	filters, pixelFormat string
}

func sortArguments(words []string) (user userArguments) {
	for ; len(words) > 1; words = words[1:] {
		switch words[0] {
		case "-i":
			user.inputs, user.rest = slices.Concat(user.inputs, user.rest, words[:2]), nil
		case "-vf", "-filter:v":
			user.filters += words[1] + ","
		case "-pix_fmt":
			user.pixelFormat = words[1]
		default:
			user.rest = append(user.rest, words[0])
			continue
		}
		words = words[1:]
	}
	user.rest = append(user.rest, words...)
	return user
}

// hasSound reports whether one of the user's inputs has sound. Without any, ffmpeg has nothing to write here, and fails.
func (user userArguments) hasSound(ctx context.Context) bool {
	arguments := slices.Concat(user.inputs, strings.Fields("-vn -sn -dn -t 0.01 -f null -"))
	return user.inputs != nil && ffmpeg.Feed(ctx, arguments, func(io.Writer) error { return nil }) == nil
}

// conversion takes a shader's colours, which are sRGB, to YUV by Rec. 709's matrix, and says so in the
// file. Left alone, ffmpeg would use Rec. 601's and say nothing, and players would shift the hues.
func (k Container) conversion(c Clip, format string) (filters, tags string) {
	if c.alpha() {
		format = cmp.Or(format, k.clear)
	}
	format = cmp.Or(format, k.opaque)
	if k == WebP {
		return "format=" + format, ""
	}
	filters = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=" + format +
		",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
	if c.Floats && strings.HasPrefix(format, "yuv") {
		filters = fmt.Sprintf("format=rgba64le,colorchannelmixer=rr=%v:gg=%[1]v:bb=%[1]v,%s", ffmpeg.DeepWhite/65535.0, filters)
	}
	if k.EvenSides && (c.Width|c.Height)&1 != 0 {
		filters = fmt.Sprintf("pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right=%d:bottom=%d:mode=smear,%s", c.Width&1, c.Height&1, filters)
	}
	return filters, "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"
}
