package cli

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
)

func renderCommand() *cobra.Command {
	var flags drawingFlags
	var output string
	var duration float64
	cmd := &cobra.Command{
		Use:   "render INPUT -o OUT.png|OUT.exr|OUT.wav",
		Short: "Draw a shader to a picture",
		Long: `Draw a shader to a picture.

INPUT is a built-in scene, a shader's file, a folder of Shadertoy tabs, or - for standard input.
A PNG is opaque 8-bit RGB. An EXR holds the shader's float32 values as they are.
A WAV holds what mainSound plays, from --time on, in 16-bit stereo.`,
		Example: `  welkin render sky -o sky.png --set cover=0.7
  welkin render shader.glsl -o still.exr --size 3840x2160 --time 12.5`,
		Args: oneInput,
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the picture to `FILE`, in the format that its name ends in")
	flags.addTo(cmd)
	cmd.Flags().Float64Var(&duration, "duration", 180, "the length of a WAV, in `SECONDS`")
	cmd.RunE = job(func(cmd *cobra.Command, args []string) error {
		if strings.EqualFold(filepath.Ext(output), ".wav") {
			return renderSound(cmd, &flags, args[0], output, duration)
		} else if cmd.Flags().Changed("duration") {
			return usagef("--duration is the length of a sound, so the output's name must end in .wav")
		}
		format, err := outputFormat(output)
		if err != nil {
			return err
		}
		frame, options, err := flags.resolve(cmd)
		if err != nil {
			return err
		}
		options.Floats = format == imageio.EXR
		renderer, err := flags.input.load(args[0], options)
		if err != nil {
			return err
		}
		if err := writeFrame(renderer, frame, output, format, imageio.Options{}); err != nil {
			return err
		}
		warn(renderer.FrameWarnings())
		return nil
	})
	return cmd
}

func outputFormat(output string) (imageio.Format, error) {
	if output == "" {
		return "", usagef("say where the picture goes, as in -o picture.png")
	}
	format, err := imageio.FormatOf(output)
	if err != nil {
		return "", usageError{err}
	}
	return format, nil
}

// writeFrame draws a frame into a file, which appears whole or not at all.
func writeFrame(renderer *render.Renderer, frame render.Frame, path string, format imageio.Format, options imageio.Options) error {
	ctx, stop := interruptible()
	defer stop()
	return imageio.WriteFile(path, func(w io.Writer) error {
		encoder, err := imageio.NewWriter(w, format, frame.Width, frame.Height, options)
		if err != nil {
			return err
		}
		progress := newProgress(frame.Height, "rows")
		defer progress.close()
		if err := renderer.Stream(ctx, frame, func(strip imageio.Picture) error {
			progress.add(strip.Height)
			return encoder.WriteRows(strip)
		}); err != nil {
			return err
		}
		return encoder.Close()
	})
}
