// Package render draws frames. It compiles a shader's passes for an engine, gives their uniforms the
// values of a moment, and deals the picture out to workers in tiles. Every surface draws through it.
package render

import (
	"context"
	"fmt"
	"runtime"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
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
}

// A Renderer draws one shader, a frame at a time.
type Renderer struct {
	Warnings diag.List
	options  Options
	image    *pass
}

// New compiles a shader. An error in its source is a diag.List.
func New(shader *host.Shader, options Options) (*Renderer, error) {
	if options.Threads == 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	image, err := compile(shader.Image, options)
	if err != nil {
		return nil, err
	}
	return &Renderer{Warnings: image.warnings, options: options, image: image}, nil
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
	if r.options.Floats {
		return imageio.Picture{Width: width, Height: height, Floats: make([]float32, 4*width*height)}
	}
	return imageio.Picture{Width: width, Height: height, Bytes: make([]uint8, 4*width*height)}
}

// Draw draws a whole frame into a picture from NewPicture.
func (r *Renderer) Draw(ctx context.Context, frame Frame, into imageio.Picture) error {
	return r.image.draw(ctx, frame, into, 0)
}

// stripPixels is about how much of a frame Stream holds at once.
const stripPixels = 1 << 20

// Stream draws a frame in strips, the top one first. A strip lasts until emit returns.
func (r *Renderer) Stream(ctx context.Context, frame Frame, emit func(strip imageio.Picture) error) error {
	rows := max(stripPixels/frame.Width/tileSide, 1) * tileSide
	buffer := r.NewPicture(frame.Width, min(rows, frame.Height))
	for top := frame.Height; top > 0; {
		bottom := (top - 1) / rows * rows
		strip := buffer.Rows(0, top-bottom)
		if err := r.image.draw(ctx, frame, strip, bottom); err != nil {
			return err
		}
		if err := emit(strip); err != nil {
			return err
		}
		top = bottom
	}
	return nil
}
