package film

import (
	"cmp"
	"context"
	"runtime"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// Play returns the clip that a shader gives over options.Film, and the renderer of its frames. A frame is the same
// whichever were drawn before it, which is what shards and resuming rest on. If fade is not 0, the clip is looped
// over that many frames.
func Play(program *shader.Program, options render.Options, encoding imageio.Options, fade int) (Clip, *render.Renderer, error) {
	film := options.Film
	play := func(r *render.Renderer) DrawFunc {
		return func(ctx context.Context, frame int, into imageio.Picture) error {
			return r.Draw(ctx, film.Frame(frame), into)
		}
	}
	renderer, err := render.New(program, options)
	c := Clip{
		Width: film.First.Width, Height: film.First.Height, Frames: film.Frames, Rate: film.First.Rate, Floats: options.Floats,
		Draw: play(renderer), Encoding: encoding, Threads: cmp.Or(options.Threads, runtime.GOMAXPROCS(0)),
	}
	if err == nil && fade > 0 {
		var beyond *render.Renderer
		beyond, err = render.New(program, options)
		c = c.Looped(fade, play(beyond))
	}
	if err == nil {
		c.Audio, err = NewAudio(program, options, film.First.Time, float64(fade)/c.Rate)
	}
	return c, renderer, err
}
