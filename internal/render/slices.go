package render

import (
	"context"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A Slicer draws the volume that a program shows one slice at a time, so that the volume is never in memory whole.
type Slicer struct {
	*Renderer
	volume *target
	slice  texture.Layout
}

// Slicer returns nil unless the program shows a volume whose slices can be drawn apart: in one step, with no feedback,
// and with no samples or keyframes that would draw it again.
func (r *Renderer) Slicer() *Slicer {
	shown := r.graph.program.Shown
	if shown == nil || r.options.Sampling.count() > 1 || r.settings.Moves() {
		return nil
	}
	volume := r.graph.root.inputs[0]
	slice, steps, err := shown.Plan(r.options.Resolution.X, r.options.Resolution.Y)
	if err != nil || slice.Shape != texture.Volume || steps != 1 || !volume.momentary {
		return nil
	}
	slice.Depth = 1
	return &Slicer{r, volume, slice}
}

// Stream is as [Renderer.Stream], but the slices lie one below another, with the first at the top.
func (s *Slicer) Stream(ctx context.Context, frame Frame, emit func(strip imageio.Picture) error) error {
	// The renderer draws all that the volume reads, and leaves the volume itself to this function.
	volume := s.volume
	volume.read, volume.front = false, nil
	defer func() { volume.read, volume.front = true, nil }()
	frame.Width, frame.Height = s.slice.Width, s.slice.Height
	stream, err := s.beginStream(ctx, frame, emit)
	if err != nil {
		return err
	}
	compiled, err := s.code(volume)
	if err != nil {
		return err
	}
	slice, err := s.options.Device.NewBuffer(s.slice)
	if err != nil {
		return err
	}
	m := s.graph.momentOf(*s.drawn)
	for m.layer = range volume.layout.Depth {
		call, err := s.call(ctx, volume, m)
		if err != nil {
			return err
		}
		if err := compiled.DrawLayer(ctx, call, slice, 0); err != nil {
			return err
		}
		// The image reads the slice. A pass that asks for the volume's size gets a whole one of zeros, which nothing writes.
		zeros := volume.front
		volume.front = &surface{Texture: slice, layout: s.slice, derived: true}
		if err := stream(); err != nil {
			return err
		}
		volume.front = zeros
	}
	return nil
}
