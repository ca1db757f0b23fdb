package render

import (
	"context"
	"fmt"
	"math"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

const (
	SampleRate = 44100
	// MaxSoundSeconds keeps a sample's number within an int, and a file within what WAV can hold.
	MaxSoundSeconds = 6 * 3600
)

// A Sound plays a shader's mainSound.
type Sound struct {
	Warnings diag.List
	pass     *pass
	graph    *graph
}

// NewSound compiles a shader's sound.
func NewSound(shader *host.Shader, options Options) (*Sound, error) {
	if shader.Sound == nil {
		return nil, fmt.Errorf("%s has no sound: it does not define mainSound", shader.Name)
	}
	g := newGraph(shader, options)
	p, err := g.compileRoot(shader.Sound)
	if err != nil {
		return nil, err
	}
	return &Sound{g.finish(), p, g}, nil
}

// Stream emits count samples, left and right, from number first on. They last until emit returns.
func (s *Sound) Stream(ctx context.Context, first, count int, emit func(samples [][2]float32) error) error {
	const side, blockSamples = host.SoundSide, host.SoundSide * host.SoundSide
	frame := Frame{Width: side, Height: side, Rate: 60}
	if err := s.graph.advance(ctx, frame); err != nil {
		return err
	}
	textures, err := s.pass.textures(ctx, frame)
	if err != nil {
		return err
	}
	block, rows := make([][2]float32, blockSamples), band{side, side, 0}
	for end := first + count; first < end; {
		frame.part = first / blockSamples
		err := s.pass.draw(ctx, s.pass.bind(frame, textures), rows, func(w *worker) {
			w.eachPixel(rows, func(lane, x, y int) bool {
				block[y*side+x] = [2]float32{math.Float32frombits(w.batch.Out[0][lane]), math.Float32frombits(w.batch.Out[1][lane])}
				return true
			})
		})
		if err != nil {
			return err
		}
		wanted := block[first%blockSamples : min(end-frame.part*blockSamples, blockSamples)]
		if err := emit(wanted); err != nil {
			return err
		}
		first += len(wanted)
	}
	return nil
}
