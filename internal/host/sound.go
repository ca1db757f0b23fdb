package host

import (
	"context"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A SoundRow makes a host's own row of texels from a moment of sound. The spectrum has 512 levels up to 11 kHz, in which
// 0 to 1 stands for -100 to -30 dB. The waveform has 512 samples about 0.5.
type SoundRow func(spectrum, waveform []float32) []float32

// A soundView shows sound to one sampler in a host's own way.
type soundView struct {
	row   SoundRow
	wrap  texture.Wrap
	media map[*Media]*Media // so that passes share them
}

// Listen makes a sampler see any sound that is bound to it as one row. It returns a stand-in to bind until then.
func (b *Builder) Listen(sampler string, wrap texture.Wrap, row SoundRow) Input {
	b.sounds[sampler] = &soundView{row, wrap, map[*Media]*Media{}}
	return Input{Media: b.Tune(MediaKey{Path: "a little tune"}, ""), Filter: texture.Linear, Warning: fmt.Sprintf(
		"a little tune stands in for the sound in %s; bind your own with --channel %[1]s=FILE", sampler)}
}

func (v *soundView) of(input Input) Input {
	sound := input.Media
	if v.media[sound] == nil {
		shown := *sound
		shown.Audio, shown.SoundRow, v.media[sound] = false, true, &shown
		shown.Load = func() ([]imageio.Picture, string, error) {
			layers, warning, err := sound.Load()
			if err != nil {
				return nil, "", err
			}
			return []imageio.Picture{v.picture(layers[0])}, warning, nil
		}
		shown.NewPlayer = func() media.Player {
			play := sound.NewPlayer()
			return func(ctx context.Context, seconds float64) (p imageio.Picture, err error) {
				if p, err = play(ctx, seconds); err == nil {
					p = v.picture(p)
				}
				return p, err
			}
		}
	}
	input.Media, input.Wrap = v.media[sound], v.wrap
	return input
}

func (v *soundView) picture(sound imageio.Picture) imageio.Picture {
	levels := make([]float32, 2*sound.Width)
	for i := range levels {
		levels[i] = float32(sound.Bytes[4*i]) / 255
	}
	row := v.row(levels[:sound.Width], levels[sound.Width:])
	p := imageio.NewPicture(len(row), 1, true)
	for i, x := range row {
		copy(p.Floats[4*i:], []float32{x, x, x, 1})
	}
	return p
}
