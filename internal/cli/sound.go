package cli

import (
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
)

func renderSound(cmd *cobra.Command, flags *drawingFlags, input, output string, duration float64) error {
	frame, options, err := flags.resolve(cmd)
	if err != nil {
		return err
	}
	if !(frame.Time >= 0 && duration > 0 && frame.Time+duration <= render.MaxSoundSeconds) {
		return usagef("--duration must be above 0, and the sound must lie between 0 and %d seconds", render.MaxSoundSeconds)
	}
	shader, err := readInput(input)
	if err != nil {
		return err
	}
	var sound *render.Sound
	err = flags.input.build(shader, options, func(shader *host.Shader, options render.Options) (diag.List, error) {
		if sound, err = render.NewSound(shader, options); err != nil {
			return nil, err
		}
		return sound.Warnings, nil
	})
	if err != nil {
		return err
	}
	first, count := int(math.Round(frame.Time*render.SampleRate)), int(math.Round(duration*render.SampleRate))
	ctx, stop := interruptible()
	defer stop()
	return imageio.WriteFile(output, func(w io.Writer) error {
		if err := imageio.WriteWAVHeader(w, render.SampleRate, count); err != nil {
			return err
		}
		return sound.Stream(ctx, first, count, func(samples [][2]float32) error { return imageio.WriteWAVSamples(w, samples) })
	})
}
