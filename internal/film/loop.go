package film

import (
	"context"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// Looped returns a clip whose first frame follows from its last. It opens with the frames that would
// have come after its end, and over fade frames these give way to its own.
//
// The later frames are drawn by beyond, so that each function is asked for frames in rising order: going
// back would make a shader with feedback start again.
func (c Clip) Looped(fade int, beyond DrawFunc) Clip {
	plain, later := c.Draw, c.newPicture()
	c.Draw = func(ctx context.Context, frame int, into imageio.Picture) error {
		if frame == 0 {
			return beyond(ctx, c.Frames, into)
		}
		if err := plain(ctx, frame, into); err != nil || frame >= fade {
			return err
		}
		if err := beyond(ctx, c.Frames+frame, later); err != nil {
			return err
		}
		share := float32(fade-frame) / float32(fade)
		mix(into.Floats, later.Floats, share, c.alpha(), 0)
		mix(into.Bytes, later.Bytes, share, c.alpha(), 0.5)
		return nil
	}
	return c
}

// mix moves pixels a share of the way to others. With alpha, a colour counts as much as it shows. The
// conversions keep products from being fused, which would give other bits on other processors.
func mix[T uint8 | float32](pixels, others []T, share float32, alpha bool, rounding float32) {
	for ; len(pixels) >= 4; pixels, others = pixels[4:], others[4:] {
		shares := [4]float32{share, share, share, share}
		if alpha {
			own, other := float32(float32(pixels[3])*(1-share)), float32(float32(others[3])*share)
			if own >= 0 && other >= 0 && own+other > 0 {
				shown := other / (own + other)
				shares = [4]float32{shown, shown, shown, share}
			}
		}
		for i, s := range shares {
			if pixels[i] != others[i] {
				pixels[i] = T(float32(float32(pixels[i])*(1-s)) + float32(float32(others[i])*s) + rounding)
			}
		}
	}
}
