package render

import (
	"context"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
)

// An evaluation is the points that have been given one frame of one graph.
type evaluation struct {
	graph  *graph
	frame  Frame
	points cpu.Points
}

// Evaluate is for a program with the goal shader.ForValue. It fills results with the words of the value at each point,
// and takes the points' inputs likewise. While the frame stays the same, it allocates nothing.
func (r *Renderer) Evaluate(ctx context.Context, frame Frame, inputs, results []float32) error {
	e := &r.evaluation
	if r.drawn == nil || e.graph != r.graph || e.frame != frame {
		e.graph = nil
		seen, err := r.advance(ctx, frame)
		if err != nil {
			return err
		}
		code, err := r.code(r.graph.root)
		if err != nil {
			return err
		}
		call, err := r.rootCall(ctx, r.graph.momentOf(seen))
		if err != nil {
			return err
		}
		e.points.Bind(code.(*cpu.Code), call)
		e.graph, e.frame = r.graph, frame
	}
	return e.points.Run(ctx, inputs, results)
}
