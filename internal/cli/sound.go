package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// checkSoundFlags refuses the flags that would have no effect on a sound.
func checkSoundFlags(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	for _, name := range []string{"size", "mouse", "samples", "shutter", "projection", "pass", "ease", "loop", "fade", "mute"} {
		if given(name) {
			return usagef("--%s is for pictures, not sound", name)
		}
	}
	if given("fps") && !given("frame") && !given("frames") {
		return usagef("a sound has %d samples a second, and --fps only measures --frame and --frames", render.SampleRate)
	}
	return nil
}

func checkSoundSpan(start, seconds float64) error {
	if !(start >= 0 && start+seconds <= render.MaxSoundSeconds) {
		return usagef("the sound must lie between 0 and %d seconds", render.MaxSoundSeconds)
	}
	return nil
}

func renderSound(flags *inputFlags, parsed *host.Shader, spec shader.Spec, options render.Options, output string, start, seconds float64) error {
	if err := checkSoundSpan(start, seconds); err != nil {
		return err
	}
	if settings, _ := flags.parseSettings(); settings.Moves() {
		return usagef("--set name=a..b moves over a film, not a sound: give one value")
	}
	spec.Goal = shader.ForSound
	program, err := flags.compile(parsed, spec)
	if err != nil {
		return err
	}
	audio, err := film.NewAudio(program, options, start, 0)
	if err != nil {
		return err
	}
	if err := refuseOverwrite(flags.read, output); err != nil {
		return err
	}
	return writeOutput(output, func(ctx context.Context, w io.Writer) error { return audio.WriteWAV(ctx, w, seconds) })
}
