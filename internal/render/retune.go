package render

import (
	"context"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Advance draws a frame's buffers, as Draw would, but not its image.
func (r *Renderer) Advance(ctx context.Context, frame Frame) error {
	_, err := r.advance(ctx, frame)
	return err
}

// Retune compiles the shader again with other settings. Its buffers keep their pictures, so feedback
// carries on. A uniform would be cheaper to change, but could not size an array or steer an #if.
func (r *Renderer) Retune(settings *param.Set) error {
	options, old := r.options, r.graph
	options.Settings = settings
	g := newGraph(old.shader, options)
	g.pictures, g.mediaBytes = old.pictures, old.mediaBytes
	image, err := g.compileRoot(g.shader.Image)
	if err != nil {
		return err
	}
	g.finish()
	if old.drawn != nil && len(g.targets) > 0 {
		g.drawn = old.drawn
		for _, t := range g.targets {
			t.inherit(old.targets, *g.drawn)
		}
	}
	r.options, r.image, r.graph = options, image, g
	return nil
}

// inherit takes over the textures of the same buffer. One that nothing has read until now starts from zero.
func (t *target) inherit(from []*target, frame Frame) {
	old := new(target)
	if i := slices.IndexFunc(from, func(old *target) bool { return old.order == t.order && old.mipmapped == t.mipmapped }); i >= 0 {
		old = from[i]
	}
	if t.front, t.derived = old.front, old.derived; t.front == nil {
		t.front = texture.New(t.layout(frame))
	}
	switch {
	case !t.needsPair():
		t.back = t.front
	case old.back != old.front:
		t.back = old.back
	default:
		t.back = texture.New(t.layout(frame))
	}
}
