// Package render draws frames. It compiles a shader's passes for an engine, gives their uniforms the
// values of a moment, and deals the picture out to workers in tiles. Every surface draws through it.
//
// Passes are compiled from the image backwards, each as a compiled one is found to sample it, so what
// nothing reads costs nothing. The graph that results says which earlier frames a frame depends on.
package render

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
)

// The limits on a picture.
const (
	MaxSide   = 1 << 16
	MaxPixels = 1 << 28
)

// Options are the choices that hold for every frame.
type Options struct {
	Engine  engine.Engine
	Threads int // 0: one for each core
	// Floats keeps the shader's own numbers. Otherwise they are rounded to bytes, as GL does.
	Floats bool
	// Settings, if set, override the parameters of every pass.
	Settings *param.Set
	// Unoptimised skips the optimiser, which changes no bit.
	Unoptimised bool
	// Check, if set, stands in for lang.Compile on each pass. The lab rewrites typed trees there.
	Check func(*host.Pass, lang.Unit) (*lang.Result, error)
}

// A Renderer draws one shader, a frame at a time.
type Renderer struct {
	Warnings diag.List
	options  Options
	image    *pass
	graph    *graph
	// sawNumber is set once a pixel of the frame has been seen to hold no NaN.
	sawNumber atomic.Bool
}

// New compiles a shader. An error in its source is a diag.List.
func New(shader *host.Shader, options Options) (*Renderer, error) {
	if shader.Image == nil {
		return nil, fmt.Errorf("%s has sound but no picture: write it to a .wav file", shader.Name)
	}
	g := newGraph(shader, options)
	image, err := g.compileRoot(shader.Image)
	if err != nil {
		return nil, err
	}
	return &Renderer{Warnings: g.finish(), options: options, image: image, graph: g}, nil
}

// Check compiles all of a shader's passes, even those that nothing reads, and returns the warnings.
func Check(shader *host.Shader, options Options) (diag.List, error) {
	g := newGraph(shader, options)
	for _, source := range shader.Passes() {
		if _, err := g.compileRoot(source); err != nil {
			return nil, err
		}
	}
	return g.finish(), nil
}

// CheckSize says what is wrong with a picture's size, if anything.
func CheckSize(width, height int) error {
	switch {
	case width < 1 || height < 1 || width > MaxSide || height > MaxSide:
		return fmt.Errorf("cannot draw %dx%d: each side must be from 1 to %d pixels", width, height, MaxSide)
	case width*height > MaxPixels:
		return fmt.Errorf("cannot draw %dx%d: the limit is %d pixels in all", width, height, MaxPixels)
	}
	return nil
}

// NewPicture returns a picture of the kind that the renderer draws.
func (r *Renderer) NewPicture(width, height int) imageio.Picture {
	return imageio.NewPicture(width, height, r.options.Floats)
}

// Draw draws a whole frame into a picture from NewPicture.
func (r *Renderer) Draw(ctx context.Context, frame Frame, into imageio.Picture) error {
	buffers, err := r.begin(ctx, frame)
	if err != nil {
		return err
	}
	return r.drawRows(ctx, buffers, into, 0)
}

// begin draws all that the image of a frame reads, and returns what the image's workers bind.
func (r *Renderer) begin(ctx context.Context, frame Frame) ([][]uint32, error) {
	if err := r.graph.advance(ctx, frame); err != nil {
		return nil, err
	}
	r.sawNumber.Store(false)
	return r.image.buffers(frame), nil
}

func (r *Renderer) drawRows(ctx context.Context, buffers [][]uint32, into imageio.Picture, bottom int) error {
	rows := band{into.Width, into.Height, bottom}
	return r.image.draw(ctx, buffers, rows, func(w *worker) {
		w.store(into)
		if !r.sawNumber.Load() {
			w.eachPixel(rows, func(lane, _, _ int) bool {
				nan := w.batch.Out[flagPlane][lane] != 0
				if !nan {
					r.sawNumber.Store(true)
				}
				return nan
			})
		}
	})
}

// FrameWarnings says what is suspect about the frame that was drawn last.
func (r *Renderer) FrameWarnings() diag.List {
	if r.sawNumber.Load() {
		return nil
	}
	return diag.List{warning("%s: every pixel is NaN, which shows as black; look for 0/0, normalize of a zero vector, "+
		"or sqrt, log or pow of a negative number", r.graph.shader.Name)}
}

// stripPixels is about how much of a frame Stream holds at once.
const stripPixels = 1 << 20

// Stream draws a frame in strips, the top one first. A strip lasts until emit returns.
func (r *Renderer) Stream(ctx context.Context, frame Frame, emit func(strip imageio.Picture) error) error {
	buffers, err := r.begin(ctx, frame)
	if err != nil {
		return err
	}
	rows := max(stripPixels/frame.Width/tileSide, 1) * tileSide
	buffer := r.NewPicture(frame.Width, min(rows, frame.Height))
	for top := frame.Height; top > 0; {
		bottom := (top - 1) / rows * rows
		strip := buffer.Rows(0, top-bottom)
		if err := r.drawRows(ctx, buffers, strip, bottom); err != nil {
			return err
		}
		if err := emit(strip); err != nil {
			return err
		}
		top = bottom
	}
	return nil
}
