package film

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A sound emits count samples, left and right, from number first on, at a rate. They last until emit returns.
type sound func(ctx context.Context, rate, first, count int, emit func(samples [][2]float32) error) error

// An Audio is a shader's own sound and that of its clips, which play together.
type Audio struct {
	rate        int // samples a second
	own, tracks []sound
	// start and fade are in seconds. If fade is above 0, the audio loops as a [Clip.Looped] picture does: it opens with
	// what would have come after its end, which gives way to its own samples.
	start, fade float64
}

// NewAudio returns what a program plays from a moment on: its mainSound, and for a film the sound of its clips too.
func NewAudio(program *shader.Program, options render.Options, start, fade float64) (Audio, error) {
	const highestRate = 48000 // more is not heard
	a := Audio{start: start, fade: fade}
	if program.Spec.Goal == shader.ForFilm {
		clips, _ := program.Shader.Clips() // one that cannot be opened is not sampled either
		for _, clip := range clips {
			if clip.Sound != nil {
				a.rate, a.tracks = max(a.rate, min(clip.Sound.SampleRate, highestRate)), append(a.tracks, clip.Sound.Stream)
			}
		}
	}
	if program.Sound == nil {
		return a, nil
	}
	own, err := render.NewSound(program, options)
	a.rate, a.own = render.SampleRate, []sound{func(ctx context.Context, _, first, count int, emit func([][2]float32) error) error {
		return own.Stream(ctx, first, count, emit)
	}}
	return a, err
}

// WriteWAV writes the first so many seconds.
func (a Audio) WriteWAV(ctx context.Context, w io.Writer, seconds float64) error {
	if seconds > render.MaxSoundSeconds {
		return fmt.Errorf("a film's sound lasts for at most %d seconds; leave it out with --mute", render.MaxSoundSeconds)
	}
	toSamples := func(seconds float64) int { return int(math.Round(seconds * float64(a.rate))) }
	first, count, faded := toSamples(a.start), toSamples(seconds), toSamples(a.fade)
	if err := imageio.WriteWAVHeader(w, a.rate, count); err != nil {
		return err
	}
	const block = 1 << 21 // large, since each starts a decoder anew
	for at := 0; at < count; at += block {
		own, err := a.mix(ctx, first+at, min(block, count-at))
		if err != nil {
			return err
		}
		later, err := a.mix(ctx, first+count+at, min(len(own), max(faded-at, 0)))
		if err != nil {
			return err
		}
		for i := range later {
			share := float32(faded-at-i) / float32(faded)
			for side, x := range own[i] {
				own[i][side] = float32(x*(1-share)) + float32(later[i][side]*share) // never fused
			}
		}
		if err := imageio.WriteWAVSamples(w, own); err != nil {
			return err
		}
	}
	return nil
}

// mix returns the sum of the sounds over some samples.
func (a Audio) mix(ctx context.Context, first, count int) ([][2]float32, error) {
	sum := make([][2]float32, count)
	for _, sound := range slices.Concat(a.own, a.tracks) {
		rest := sum
		err := sound(ctx, a.rate, first, count, func(samples [][2]float32) error {
			for i, s := range samples {
				rest[i] = [2]float32{rest[i][0] + s[0], rest[i][1] + s[1]}
			}
			rest = rest[len(samples):]
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sum, nil
}
