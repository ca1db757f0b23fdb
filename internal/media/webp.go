package media

import (
	"cmp"
	"context"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// openWebP opens an animation, which is played without ffmpeg.
func openWebP(path string, data []byte) (*Clip, error) {
	first, err := imageio.Decode(path, data)
	if err != nil {
		return nil, err
	}
	a, err := imageio.ParseAnimatedWebP(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	const unstated = 100 // what browsers make of a duration of 0
	var starts []float64
	elapsed := 0
	for _, duration := range a.Milliseconds {
		starts = append(starts, float64(elapsed)/1000)
		elapsed += cmp.Or(duration, unstated)
	}
	times := steady(starts, float64(elapsed)/1000, 0.001)
	return times.clip(first, func() Player { return newWebPPlayer(path, a, times) }), nil
}

func newWebPPlayer(path string, a *imageio.AnimatedWebP, times timeline) Player {
	canvas, next := imageio.NewPicture(a.Width, a.Height, false), 0
	return func(ctx context.Context, seconds float64) (imageio.Picture, error) {
		wanted := times.frameAt(seconds)
		if wanted < next-1 {
			next = 0
		}
		for ; next <= wanted; next++ {
			if err := ctx.Err(); err != nil {
				return canvas, err
			}
			if err := a.Draw(canvas, next); err != nil {
				return canvas, fmt.Errorf("%s: %w", path, err)
			}
		}
		return canvas, nil
	}
}
