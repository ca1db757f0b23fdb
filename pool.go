package welkin

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A pool lends renderers to calls, so that calls run side by side. They share their code and their tables.
type pool struct {
	options render.Options
	// room holds a token for each call that is running. It bounds the memory that their buffers take.
	room  chan struct{}
	mutex sync.Mutex
	idle  []*render.Renderer
}

// newPool makes its first renderer at once, so that a fault in compiling is found now.
func newPool(program *shader.Program, options render.Options) (*pool, error) {
	first, err := render.New(program, options)
	return &pool{options: options, room: make(chan struct{}, max(runtime.GOMAXPROCS(0), 4)), idle: []*render.Renderer{first}}, err
}

// take returns a renderer that is ready to draw a frame of a program. It prefers one that can carry on its feedback.
func (p *pool) take(ctx context.Context, program *shader.Program, frame render.Frame) (r *render.Renderer, err error) {
	select {
	case p.room <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if r = p.nearest(program, frame); r == nil {
		if r, err = render.New(program, p.options); err != nil {
			<-p.room
		}
	} else if r.Reached(program, frame) == 0 {
		r.Rewind()
		r.SetProgram(program)
	}
	return r, err
}

func (p *pool) nearest(program *shader.Program, frame render.Frame) *render.Renderer {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	best := slices.MaxFunc(p.idle, func(a, b *render.Renderer) int { return a.Reached(program, frame) - b.Reached(program, frame) })
	p.idle = slices.DeleteFunc(p.idle, func(r *render.Renderer) bool { return r == best })
	return best
}

// give puts a renderer first, so that of two equally near, the one whose cache is warm is taken.
func (p *pool) give(r *render.Renderer) {
	p.mutex.Lock()
	p.idle = slices.Insert(p.idle, 0, r)
	p.mutex.Unlock()
	<-p.room
}
