package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// labFlags are those of every command of the lab.
type labFlags struct {
	drawingFlags
	json   bool
	output string // empty if no file is to be written
	// onScreen is set by a tool that judges pictures as a screen shows them. It makes wkClamped true.
	onScreen bool
}

func (f *labFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	f.drawingFlags.addTo(cmd)
}

func (f *labFlags) resolve(cmd *cobra.Command) (render.Frame, render.Options, error) {
	if err := f.input.refuseKeyframes(); err != nil {
		return render.Frame{}, render.Options{}, err
	}
	return f.drawingFlags.resolve(cmd)
}

// open compiles an INPUT argument for study. Its pictures are floats.
func (f *labFlags) open(cmd *cobra.Command, input string) (subject *lab.Subject, err error) {
	frame, options, err := f.resolve(cmd)
	if err != nil {
		return nil, err
	}
	program, err := f.input.loadInput(input, shader.Spec{})
	if err == nil {
		err = f.frame.followInput(cmd, program, &frame)
	}
	if err != nil {
		return nil, err
	}
	options.Floats, options.Sampling.Clamped = true, f.onScreen
	if subject, err = lab.Open(program, frame, options); err != nil {
		return nil, err
	}
	return subject, refuseOverwrite(f.input.read, f.output)
}

// checkPicture checks, before any work is done, an output that may be left out and may be any picture.
func checkPicture(output string) error {
	if output == "" {
		return nil
	}
	if _, err := outputFormat(output); err != nil {
		return err
	}
	return imageio.CheckWritable(output)
}

// pageFormat is checkPicture for a PNG, or if raw is set, an EXR too.
func pageFormat(output string, raw bool) (imageio.Format, error) {
	switch format, _ := imageio.FormatOf(output); {
	case output == "" || format == imageio.PNG || raw && format == imageio.EXR:
		return format, checkPicture(output)
	case raw:
		return "", usagef("the name %q must end in .png or .exr", output)
	}
	return "", usagef("this picture has labels, so the name %q must end in .png", output)
}

// writePicture writes a file in the format that its name ends in. It appears whole or not at all.
func writePicture(path string, picture imageio.Picture) error {
	format, _ := imageio.FormatOf(path) // the name has been checked
	return writeOutput(path, func(ctx context.Context, w io.Writer) error {
		return cmp.Or(imageio.Encode(w, format, picture, imageio.Options{}), ctx.Err())
	})
}

// findings are what a tool can both print and draw.
type findings interface {
	Print(io.Writer)
	Page() *sheet.Canvas
}

// deliver writes the page to the output, if there is one, and then prints the findings.
func (f *labFlags) deliver(found findings) error {
	if f.output != "" {
		if err := writePicture(f.output, found.Page().Picture()); err != nil {
			return err
		}
	}
	return printFindings(f.json, found, found.Print)
}

// A lineFlag is a position, whose Line is 0 until one is given.
type lineFlag struct{ lab.Position }

func (l *lineFlag) Type() string { return "position" }

func (l *lineFlag) Set(text string) (err error) {
	l.Position, err = lab.ParsePosition(text)
	return err
}

const (
	passUsage     = "look at the pass `NAME`: a Shadertoy tab, a buffer's file or a computed texture (default: the picture's)"
	linePassUsage = "look at the pass `NAME`: a Shadertoy tab, a buffer's file or a computed texture (default: the picture's, or the first that runs the line)"
)

// setDefaultSize is for a command that draws many pictures.
func setDefaultSize(cmd *cobra.Command, width, height int) {
	flag := cmd.Flags().Lookup("size")
	flag.DefValue = fmt.Sprintf("%dx%d", width, height)
	_ = flag.Value.Set(flag.DefValue) // it takes any text
}
