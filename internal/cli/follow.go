package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
)

// followClips gives a film the size, the rate and the length that the user has not, each from the first of the
// shader's clips that has one. It sets the flags, so they count from here on as if they had been typed.
func (f *renderFlags) followClips(cmd *cobra.Command, out output, parsed *host.Shader) error {
	flags, frame := cmd.Flags(), &f.drawing.frame
	if out.picture != "" && out.pattern == nil && !hasLength(cmd) && !f.film.loop {
		return nil // a still
	}
	clips, err := parsed.Clips()
	if len(clips) == 0 {
		if hasLength(cmd) {
			return nil // the error comes again, if the clip is sampled
		}
		return err
	}
	follow := func(name string, value any) {
		if !flags.Changed(name) {
			_ = flags.Set(name, fmt.Sprint(value)) // the value is of the flag's type
		}
	}
	for _, clip := range clips {
		if clip.Rate > 0 && f.film.sheet == "" && f.drawing.quality.projection == "" {
			follow("size", fmt.Sprintf("%dx%d", clip.First.Width, clip.First.Height))
		}
		// A sheet's duration gives its rate, and a GIF has a highest one.
		if clip.Rate > 0 && clip.Files == nil && !(flags.Changed("sheet") && flags.Changed("duration")) && (out.name != "gif" || clip.Rate <= film.MaxGIFRate) {
			follow("fps", clip.Rate)
		}
	}
	if hasLength(cmd) {
		return nil
	}
	f.fitGIFRate(cmd, out)
	first, err := frame.resolve(cmd)
	if err != nil {
		return err
	}
	// The film ends where the clip does, or from a later start, where that repeat of it does.
	length, start := clips[0].Seconds*first.Rate, first.Time*first.Rate
	if clips[0].Files != nil {
		length, start = clips[0].Seconds, float64(first.Index)
	}
	end := (max(math.Floor((start+0.5)/length), 0) + 1) * length
	follow("frames", int(min(max(math.Round(end-start), 1), math.MaxInt32)))
	return nil
}
