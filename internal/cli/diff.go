package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/diff"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

type diffFlags struct {
	labFlags
	tolerance float64
}

func diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff A B [-o DIFFERENCE.png]",
		Short: "Compare two pictures or shaders",
		Long: `Compare two pictures or shaders.

Each of A and B is a picture (PNG, JPEG, WebP, GIF, BMP, TGA, TIFF, EXR or HDR), or
any INPUT that render takes.
A shader is drawn at the size of the picture that it is compared with.

A pixel differs by the most that any of its channels does, from 0 to 1, and the
score is the mean of that. The exit status is 1 if it is above the tolerance.`,
		Example: `  welkin diff shader.glsl expected.png --time 2.5 --tolerance 0.001
  welkin diff before.glsl after.glsl -o difference.png`,
		Args: takes("two pictures or shaders", 2, 2),
		RunE: f.run,
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write a picture of the difference to `FILE`")
	cmd.Flags().Float64Var(&f.tolerance, "tolerance", 0, "the highest `SCORE` that passes")
	f.addTo(cmd)
	f.quality.addTo(cmd)
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command, args []string) error {
	switch {
	case !(f.tolerance >= 0 && f.tolerance <= 1):
		return usagef("--tolerance must be from 0 to 1")
	case args[0] == "-" && args[1] == "-":
		return usagef("only one of A and B can be standard input")
	}
	if err := checkPicture(f.output); err != nil {
		return err
	}
	sides, err := f.sides(cmd, args)
	if err != nil {
		return err
	}
	result, err := diff.Pictures(sides[0], sides[1])
	if err != nil {
		return err
	}
	if f.output != "" {
		picture := imageio.Picture{Width: result.Width, Height: result.Height, Bytes: result.Picture(sides[0]).Pix}
		if err := writePicture(f.output, picture); err != nil {
			return err
		}
	}
	findings := struct {
		*diff.Result
		Tolerance float64 `json:"tolerance"`
		Passed    bool    `json:"passed"`
	}{result, f.tolerance, result.Score <= f.tolerance}
	if err := printFindings(f.json, findings, result.Print); err != nil || findings.Passed {
		return err
	}
	return fmt.Errorf("the score is above the tolerance of %v", f.tolerance)
}

// sides reads the pictures among the arguments, then draws the shaders to suit them.
func (f *diffFlags) sides(cmd *cobra.Command, args []string) (sides [2]imageio.Picture, err error) {
	frame, options, err := f.resolve(cmd)
	if err != nil {
		return sides, err
	}
	file := &diff.File{Clamped: true}
	for i, name := range args {
		if !diff.IsPicture(name) {
			continue
		}
		if file, err = diff.Read(name); err != nil {
			return sides, err
		}
		if sides[i] = file.Picture; !cmd.Flags().Changed("size") {
			frame.Width, frame.Height = file.Width, file.Height
		}
	}
	low, high := file.AlphaRange()
	keepAlpha := low != high
	// An EXR has alpha even when render was not asked for it, but then it is not premultiplied.
	options.Floats, options.Sampling.Clamped, options.Sampling.Alpha = file.Floats != nil, file.Clamped, keepAlpha && file.Clamped || file.Options.Channels == imageio.RGBA
	var renderers [2]*render.Renderer
	for i, name := range args {
		if diff.IsPicture(name) {
			f.input.read = append(f.input.read, name)
			continue
		}
		program, err := f.input.loadInput(name, shader.Spec{})
		if err == nil && (file.Width == 0 || f.frame.size == inputSize) {
			err = f.frame.followInput(cmd, program, &frame)
		}
		if err != nil {
			return sides, err
		}
		if renderers[i], err = render.New(program, options); err != nil {
			return sides, err
		}
	}
	if err := refuseOverwrite(f.input.read, f.output); err != nil {
		return sides, err
	}
	for i, renderer := range renderers {
		if renderer == nil {
			continue
		}
		if sides[i], err = lab.Draw(context.Background(), renderer, frame); err != nil {
			return sides, err
		}
		if sides[i], err = file.Round(sides[i]); err != nil {
			return sides, err
		}
		// Most shaders leave anything in alpha, and render drops it from a PNG.
		if !keepAlpha {
			sides[i].MakeOpaque()
		}
	}
	return sides, nil
}
