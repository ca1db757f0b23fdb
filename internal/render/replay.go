package render

import (
	"context"
	"fmt"
	"image"
	"iter"
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// FeedsBack reports whether a frame depends on all those before it, so that a late one is slow to reach.
func (r *Renderer) FeedsBack() bool { return r.leadOf(r.graph) == always }

// Times yields every moment at which some pass may run for the film's first so many frames.
func (r *Renderer) Times(frames int) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		film, k := r.options.Film, 0
		if r.graph.lead > 0 || r.recompiles() {
			k = min(-film.First.Index, 0)
		}
		for ; k < frames && yield(film.earlier(film.First, film.First.Index+k).Time); k++ {
		}
	}
}

// leadOf allows for keyframes that compile the shader anew: an earlier frame's passes may read further back.
func (r *Renderer) leadOf(g *graph) int {
	if g.lead > 0 && r.recompiles() {
		return always
	}
	return g.lead
}

func (r *Renderer) recompiles() bool {
	return slices.ContainsFunc(r.settings.Moving(), func(name string) bool { return !r.graph.program.IsLive(name) })
}

// ReadAhead makes the program read the files that only some of the film's first so many frames include, as they
// may when keyframes steer an #if. A frame that does not compile is reported when it is drawn.
func (r *Renderer) ReadAhead(frames int) {
	steering := slices.DeleteFunc(r.settings.Moving(), func(name string) bool { return !r.graph.program.MaySteer(name) })
	film, first, seen := r.options.Film, 0, map[string]bool{}
	if r.FeedsBack() {
		first = min(-film.First.Index, 0)
	}
	for k := first; k < frames && len(steering) > 0; k++ {
		frame := film.earlier(film.First, film.First.Index+k)
		settings, values := film.settingsAt(r.settings, frame), ""
		for _, name := range steering {
			values += fmt.Sprintln(math.Round(param.Numbers(settings.Text(name))[0]))
		}
		if !seen[values] {
			seen[values] = true
			_, _ = r.graphAt(frame)
		}
	}
}

// Advance draws a frame's buffers, as Draw would, but not its image.
func (r *Renderer) Advance(ctx context.Context, frame Frame) error {
	_, err := r.advance(ctx, frame)
	return err
}

// Rewind makes the next frame start its feedback afresh, whichever frame came before.
func (r *Renderer) Rewind() { r.drawn = nil }

// graphAt returns the graph under the settings of a frame.
func (r *Renderer) graphAt(frame Frame) (*graph, error) {
	if !r.settings.Moves() {
		return r.graph, nil
	}
	program, err := r.graph.program.With(r.options.Film.settingsAt(r.settings, frame))
	if err != nil {
		return nil, err
	}
	return r.graph.rebuilt(program), nil
}

func (r *Renderer) use(g *graph) {
	if g.root != r.graph.root {
		g.inherit(r.graph.targets)
	}
	r.graph = g
}

// leadsTo reports whether a replay may carry on from one frame to another.
func leadsTo(from *Frame, to Frame) bool {
	return from != nil && 0 <= from.Index && from.Index < to.Index && from.Width == to.Width && from.Height == to.Height && from.Rate == to.Rate
}

// Reached returns how many frames of a fresh replay towards a frame of a program the renderer has behind it.
func (r *Renderer) Reached(program *shader.Program, frame Frame) int {
	frame, _ = r.options.shaderFrame(program, frame) // a frame that does not fit fails when it is drawn
	last := r.drawn
	if last != nil && r.graph.program == program &&
		(*last == frame || leadsTo(last, frame) && last.Mouse == frame.Mouse && float32(last.Time) == float32(frame.AtIndex(last.Index).Time)) {
		return max(last.Index, 0) + 1
	}
	return 0
}

// shaderFrame returns a picture's frame with the size that the shader is told of.
func (o Options) shaderFrame(program *shader.Program, frame Frame) (_ Frame, err error) {
	if o.Resolution != (image.Point{}) {
		frame.Width, frame.Height = o.Resolution.X, o.Resolution.Y
		return frame, nil
	}
	frame.Width, err = program.Spec.Projection.ShaderWidth(frame.Width, frame.Height)
	return frame, err
}

// advance brings the textures to a frame: on from the one that they hold if that came before, or else from the start.
// It returns the frame as the shader sees it.
func (r *Renderer) advance(ctx context.Context, frame Frame) (_ Frame, err error) {
	if frame, err = r.options.shaderFrame(r.graph.program, frame); err != nil {
		return frame, err
	}
	wanted, err := r.graphAt(frame)
	if err != nil {
		return frame, err
	}
	last, everyPass := r.drawn, wanted.lead > 0 && r.recompiles()
	if wanted.lead > 0 && last != nil && *last == frame {
		r.use(wanted)
		return frame, r.graph.plan(frame.Width, frame.Height)
	}
	if r.drawn = nil; !leadsTo(last, frame) {
		last = r.restart(frame, everyPass)
	}
	first := min(0, frame.Index)
	if last != nil {
		first = last.Index + 1
	}
	for total, done := min(frame.Index-first, r.leadOf(wanted)), 0; done <= total; done++ {
		g, moment, before := wanted, frame, total-done
		if before > 0 {
			moment = r.options.Film.earlier(frame, frame.Index-before)
			if g, err = r.graphAt(moment); err != nil {
				return frame, err
			}
		}
		r.use(g)
		if err := g.plan(frame.Width, frame.Height); err != nil {
			return frame, err
		}
		for _, t := range g.targets {
			// The root comes last, unless it stands in for a pass that the lab inspects.
			if t.read && (before == 0 && t.Order < g.root.Order || before > 0 && (before <= t.lead || everyPass)) {
				if err := r.draw(ctx, t, g.momentOf(moment), t.steps); err != nil {
					return frame, err
				}
			}
		}
		if r.options.Replaying != nil && total > 0 {
			r.options.Replaying(done, total)
		}
	}
	r.drawn = &frame
	return frame, nil
}

// restart gives the textures that last from frame to frame their first texels. It returns the frame that they then
// hold, or nil if they are zeros.
func (r *Renderer) restart(frame Frame, everyPass bool) *Frame {
	for _, t := range r.graph.targets {
		if t.carried || everyPass {
			t.front, t.back = nil, nil
		}
	}
	from := r.options.From
	if from == nil || !leadsTo(&from.frame, frame) {
		return nil
	}
	r.graph.inherit(from.targets)
	return &from.frame
}

// rootCall gathers what the root reads at a moment within the frame. First it brings the declared passes that have no
// part in feedback to that moment.
func (r *Renderer) rootCall(ctx context.Context, m moment) (device.Call, error) {
	inner := moment{Frame: m.Frame, frameTime: m.frameTime, settings: m.settings} // only the root knows how it is stored
	for _, t := range r.graph.targets {
		if t.read && t.momentary {
			if err := r.draw(ctx, t, inner, t.steps); err != nil {
				return device.Call{}, err
			}
		}
	}
	return r.call(ctx, r.graph.root, m)
}
