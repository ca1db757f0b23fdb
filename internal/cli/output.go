package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A fileFormat is something that render can write. It has a picture, a stream or a container, or is sound.
type fileFormat struct {
	picture   imageio.Format
	stream    func(film.Clip, context.Context, io.Writer) error
	container *film.Container
	depths    []int // bits to a channel; the first is the default
	alpha     bool
}

var fileFormats = map[string]fileFormat{
	"png":  {picture: imageio.PNG, stream: film.Clip.WriteAPNG, depths: []int{8, 16}, alpha: true},
	"jpg":  {picture: imageio.JPEG, depths: []int{8}},
	"jpeg": {picture: imageio.JPEG, depths: []int{8}},
	"exr":  {picture: imageio.EXR, depths: []int{32, 16}, alpha: true},
	"hdr":  {picture: imageio.HDR, depths: []int{32}},
	"ktx2": {picture: imageio.KTX2, depths: []int{8, 16, 32}, alpha: true},
	"dds":  {picture: imageio.DDS, depths: []int{8, 16, 32}, alpha: true},
	"r16":  {picture: imageio.R16, depths: []int{16}},
	"apng": {stream: film.Clip.WriteAPNG, depths: []int{8, 16}, alpha: true},
	"gif":  {stream: film.Clip.WriteGIF, depths: []int{8}, alpha: true},
	"y4m":  {stream: film.Clip.WriteY4M, depths: []int{8}},
	"raw":  {stream: film.Clip.WriteRaw, depths: []int{8, 16}, alpha: true},
	"mp4":  {container: &film.MP4, depths: []int{8}},
	"webm": {container: &film.WebM, depths: []int{8}, alpha: true},
	"mov":  {container: &film.MOV, depths: []int{16, 8}, alpha: true},
	"webp": {container: &film.WebP, depths: []int{8}, alpha: true},
	"wav":  {depths: []int{16}},
}

// formatNames lists the formats that have some quality.
func formatNames(has func(fileFormat) bool) string {
	return strings.Join(slices.DeleteFunc(namesOf(fileFormats), func(name string) bool { return !has(fileFormats[name]) }), ", ")
}

func anyFormat(fileFormat) bool { return true }

// standardOutput is the name that stands for it.
const standardOutput = "-"

// outputFlags say where the pixels go, and in what form.
type outputFlags struct {
	path, format   string
	alpha          bool
	depth, quality int
	texture        textureFlags
}

func (f *outputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "output", "o", "", "write to `FILE`, in the format that its name ends in; %05d numbers the frames, {} names a cube's faces, and - is standard output")
	flags.StringVar(&f.format, "format", "", "write the format `NAME`, whatever the file's name (default for -o -: png, or y4m for a film)")
	flags.BoolVar(&f.alpha, "alpha", false, "keep the shader's alpha, and leave discarded pixels clear")
	flags.IntVar(&f.depth, "depth", 0, "store this many `BITS` a channel: 8, 16 or 32; in EXR, KTX2 and DDS, 16 and 32 are floats")
	flags.IntVar(&f.quality, "quality", imageio.DefaultQuality, "give a JPEG the quality `N`, from 1 to 100")
	f.texture.addTo(cmd)
}

// An output is what the flags come to.
type output struct {
	fileFormat
	path, name string         // name is the format's
	pattern    *files.Pattern // nil for a single file
	encoding   imageio.Options
}

func (o output) floats() bool { return o.encoding.Depth > 8 }

func (o output) hasSound() bool { return o.container != nil && o.container.HasSound() }

// keepsRange reports whether the file holds numbers outside 0 to 1.
func (o output) keepsRange() bool {
	return o.picture == imageio.EXR || o.picture == imageio.HDR || o.picture.IsTexture() && o.floats()
}

func (f *outputFlags) resolve(cmd *cobra.Command, isFilm bool) (o output, err error) {
	if o, err = f.findFormat(isFilm && !cmd.Flags().Changed("sheet")); err != nil {
		return o, err
	}
	o.encoding = imageio.Options{Depth: cmp.Or(f.depth, o.depths[0]), Quality: f.quality}
	if f.alpha {
		o.encoding.Channels = imageio.RGBA
	}
	if o.encoding.Texture, err = f.texture.resolve(o.picture); err != nil {
		return o, err
	}
	o.pattern, err = files.ParsePattern(f.path)
	switch {
	case err != nil:
		return o, usageError{err}
	case o.pattern != nil && o.picture == "":
		return o, usagef("numbered files are pictures (%s), not %s", formatNames(func(f fileFormat) bool { return f.picture != "" }), o.name)
	case o.hasFaces() && (isFilm || o.pattern != nil || o.picture == ""):
		return o, usagef("{} in the output's name stands for the six faces of one picture; for a film of cubemaps, number KTX2 or DDS files")
	case f.alpha && !o.alpha:
		return o, usagef("%s has no alpha; these have: %s", o.name, formatNames(func(f fileFormat) bool { return f.alpha }))
	case cmd.Flags().Changed("quality") && o.picture != imageio.JPEG:
		return o, usagef("--quality is for JPEG, not %s", o.name)
	case f.quality < 1 || f.quality > 100:
		return o, usagef("--quality must be from 1 to 100")
	case f.path == standardOutput && o.container != nil:
		return o, usagef("%s needs a file; to send a film down a pipe, use y4m or raw", o.name)
	case f.path == standardOutput && term.IsTerminal(int(os.Stdout.Fd())):
		return o, usagef("-o - would fill the terminal with pixels: send it to a file or a program")
	}
	return o, checkDepth(o.name, o.encoding.Depth)
}

func checkDepth(format string, depth int) error {
	if depths := fileFormats[format].depths; !slices.Contains(depths, depth) {
		return usagef("%s has a --depth of %s, not %d", format, strings.ReplaceAll(strings.Trim(fmt.Sprint(depths), "[]"), " ", " or "), depth)
	}
	return nil
}

func (f *outputFlags) findFormat(isFilm bool) (output, error) {
	name := cmp.Or(f.format, filepath.Ext(f.path))
	if name == "" && f.path == standardOutput {
		if name = "png"; isFilm {
			name = "y4m"
		}
	}
	name = strings.ToLower(strings.TrimPrefix(name, "."))
	format, known := fileFormats[name]
	switch {
	case f.path == "":
		return output{}, errNoOutput
	case !known && f.format != "":
		return output{}, usagef("--format %q is not one of %s", f.format, formatNames(anyFormat))
	case !known:
		return output{}, usagef("cannot tell the format of %s: end its name with one of %s", f.path, formatNames(anyFormat))
	}
	return output{fileFormat: format, path: f.path, name: name}, nil
}

var errNoOutput = usagef("say where the picture goes, as in -o picture.png")

// writeOutput fills a file, which appears whole or not at all, or else standard output.
func writeOutput(path string, write func(context.Context, io.Writer) error) error {
	if path == standardOutput {
		// With nothing to tidy up, Ctrl-C may end the process, even as it waits on a full pipe. Seeking is
		// hidden, since a shell's >> would defeat it.
		return write(context.Background(), struct{ io.Writer }{os.Stdout})
	}
	ctx, stop := interruptible()
	defer stop()
	return imageio.WriteFile(path, func(w io.Writer) error { return write(ctx, w) })
}

// outputFormat is for a command that writes one picture.
func outputFormat(output string) (imageio.Format, error) {
	if output == "" {
		return "", errNoOutput
	}
	format, err := imageio.FormatOf(output)
	if err != nil {
		return "", usageError{err}
	}
	return format, nil
}

// An opacityCheck notices that --alpha was given for pictures that hide all that lies behind them.
type opacityCheck struct{ wanted, drawn, translucent bool }

func (c *opacityCheck) add(p imageio.Picture) {
	if c.drawn = true; c.wanted && !c.translucent {
		low, _ := p.AlphaRange()
		c.translucent = low != 1
	}
}

func (c *opacityCheck) warn() {
	if c.wanted && c.drawn && !c.translucent {
		note("warning: --alpha was given, but every pixel is opaque; the shader must give an alpha below 1, or discard, where the background is to show")
	}
}
