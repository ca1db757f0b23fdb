package ablate

import (
	"context"
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// Both the number of trials and the cost of each grow with the source, so measuring them all takes time in
// its square. A large study therefore estimates every trial, and measures only the highest ranked in full.
const (
	// fullBudget bounds the trials that are measured in full, times the nodes in the shader's trees.
	fullBudget = 1 << 20
	// fewestFull trials are measured in full, however large the shader is.
	fewestFull = 64
	// batches is how many programs the estimates share. With more, each has fewer switches to slow it down.
	batches = 16
	// fewestPixels keeps a thumbnail large enough to show the picture's layout.
	fewestPixels = 256
)

// fullTrials returns how many trials are measured in full.
func (s *Study) fullTrials() int {
	all := len(s.Statements) + len(s.Literals)
	if s.options.Exact {
		return all
	}
	nodes := 0
	for _, pass := range s.subject.Passes {
		nodes += len(tree.Reachable[tree.Node](pass.Program))
	}
	// Estimating costs about as much as the trials that are then measured, so it pays only past twice as many.
	if affordable := max(fullBudget/nodes, fewestFull); all > 2*affordable {
		return affordable
	}
	return all
}

// estimate draws the trials as thumbnails, which together have about as many pixels as the s.full trials will. Those
// that it cannot estimate are left with no Effect.
func (s *Study) estimate(ctx context.Context, done func()) error {
	fixed := uniformDefaults(s.subject.Passes)
	trials := slices.DeleteFunc(s.Trials(), func(t *Trial) bool { return t.changesAny(fixed) })
	pixels := max(fewestPixels, s.Width*s.Height*s.full/max(len(trials), 1))
	frames := slices.Clone(s.frames)
	for i := range frames {
		frames[i] = s.thumbnail(frames[i], pixels)
	}
	s.EstimateWidth, s.EstimateHeight = frames[0].Width, frames[0].Height

	group, ctx := s.newGroup(ctx)
	for batch := range slices.Chunk(trials, len(trials)/batches+1) {
		group.Go(func() error {
			renderer, err := s.compile(switched(batch, s.subject.Passes), s.subject.Options)
			if err != nil {
				return nil // The switches took it past a limit, or made something vary that must be constant.
			}
			// A constant that has become a variable may round differently, so each batch has its own baseline.
			base, err := newBaseline(ctx, renderer, frames)
			if err != nil {
				return ctx.Err()
			}
			for i, t := range batch {
				t.Estimated = true
				if err := s.try(ctx, t, renderer, base, i+1); err != nil {
					return err
				}
				if t.Effect == None || t.Effect == Invisible {
					t.Effect = Undetected
				}
				done()
			}
			return nil
		})
	}
	return group.Wait()
}

// shortlist returns the trials to measure in full: all that have no estimate, and the full highest ranked.
// Literals, scaffolding and the other statements take turns, since the report lists each apart.
func (s *Study) shortlist(full int) (chosen []*Trial) {
	s.rank()
	var literals, scaffolding, others []*Trial
	for _, t := range s.Trials() {
		switch {
		case t.Effect == "":
			chosen = append(chosen, t)
		case t.NudgedTo != "":
			literals = append(literals, t)
		case t.Scaffolding:
			scaffolding = append(scaffolding, t)
		default:
			others = append(others, t)
		}
	}
	for i := range full {
		for _, list := range [][]*Trial{others, literals, scaffolding} {
			if i < len(list) && full > 0 {
				chosen, full = append(chosen, list[i]), full-1
			}
		}
	}
	return chosen
}

// uniformDefaults returns the nodes that the default of any uniform is made from. They must stay constant.
func uniformDefaults(passes []*lab.Pass) map[tree.Node]bool {
	found := map[tree.Node]bool{}
	var visit func(tree.Node) bool
	visit = func(node tree.Node) bool {
		if found[node] {
			return false
		}
		found[node] = true
		if ref, ok := node.(*tree.Ref); ok {
			tree.Walk(ref.Var.Init, visit)
		}
		return true
	}
	for _, pass := range passes {
		for _, v := range pass.Program.Globals {
			if v.Storage == tree.Uniform {
				tree.Walk(v.Init, visit)
			}
		}
	}
	return found
}

func (t *Trial) changesAny(nodes map[tree.Node]bool) bool {
	for node := range t.replace {
		if nodes[node] {
			return true
		}
	}
	return false
}

// thumbnail returns a frame of the same shape with about that many pixels, or more if a computed texture whose size
// follows the picture's would then have none.
func (s *Study) thumbnail(frame render.Frame, pixels int) render.Frame {
	small := shrunk(frame, pixels)
	if small != frame && slices.ContainsFunc(s.subject.Program.Passes, func(pass *shader.Pass) bool {
		_, _, err := pass.Plan(small.Width, small.Height)
		return err != nil
	}) {
		return s.thumbnail(frame, 2*pixels)
	}
	return small
}

// shrunk returns a frame of the same shape with at most about that many pixels.
func shrunk(frame render.Frame, pixels int) render.Frame {
	scale := min(1, math.Sqrt(float64(pixels)/float64(frame.Width*frame.Height)))
	frame.Width, frame.Height = max(1, int(scale*float64(frame.Width))), max(1, int(scale*float64(frame.Height)))
	for i := range frame.Mouse {
		frame.Mouse[i] *= scale
	}
	return frame
}
