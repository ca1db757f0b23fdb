package printer

import (
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A guard holds the names of the globals by which loops are ended early. Each is declared when first needed.
type guard struct {
	discarded, steps string
	free             map[tree.Node]int // what freePasses has found
}

func (p *printer) discardFlag() string {
	if p.guard.discarded == "" {
		p.guard.discarded = p.own(types.Bool, "discarded")
		p.shader.Discarded = p.guard.discarded
	}
	return p.guard.discarded
}

func (w *writer) discard() {
	if !w.FlagDiscards {
		w.linef("discard;")
		return
	}
	// The pixel runs on if its neighbours need it for their derivatives.
	if w.linef("%s = true;", w.discardFlag()); !w.effects.OfCall(w.program.Main).Derives {
		w.leave()
	}
}

// guardLoop writes the statements that open a loop's body.
func (w *writer) guardLoop(s *tree.Loop) {
	if whole := w.effects.OfCall(w.program.Main); w.FlagDiscards && whole.Discards {
		if w.effects.OfCode(s, func(*tree.Var) bool { return false }).Discards || !whole.Derives && !w.isShort(s) {
			w.linef("if (%s) break;", w.discardFlag())
		}
	}
	if w.MaxSteps == 0 || w.isFree(s) {
		return
	}
	if w.guard.steps == "" {
		w.guard.steps, w.shader.Endless = w.own(types.Int, "loopSteps"), w.own(types.Int, "endlessLoop")
	}
	w.shader.Loops = append(w.shader.Loops, s.At)
	if nested := w.freePasses(s.Body) / passesPerStep; nested > 0 {
		w.linef("%s += %d;", w.guard.steps, min(nested, w.MaxSteps))
	}
	w.openf("if (++%s > %d)", w.guard.steps, w.MaxSteps)
	w.linef("if (%s == 0) %[1]s = %d;", w.shader.Endless, len(w.shader.Loops))
	w.linef("break;")
	w.close("")
}

const (
	// maxShort is the most passes that a loop may make without being charged for them.
	maxShort = 256
	// With ChargeNested, maxFree is the same for a loop and those inside it, and passesPerStep of their passes cost a
	// step to the loop around them. They are priced low because most end early.
	maxFree, passesPerStep = 4096, 16
)

// isFree reports whether a loop goes uncharged.
func (p *printer) isFree(s *tree.Loop) bool {
	return p.isShort(s) && p.shortPasses(s)*(1+p.freePasses(s.Body)) <= maxFree
}

// freePasses returns the most passes that some code makes through uncharged loops, or 0 without ChargeNested.
func (p *printer) freePasses(code *tree.Block) int {
	total, known := p.guard.free[code]
	if known || !p.ChargeNested {
		return total
	}
	tree.Walk(code, func(node tree.Node) bool {
		switch node := node.(type) {
		case *tree.Call:
			total += p.freePasses(node.Func.Body)
		case *tree.Loop:
			if p.isFree(node) {
				total += p.shortPasses(node) * (1 + p.freePasses(node.Body))
			}
			return false
		}
		total = min(total, 1<<20)
		return true
	})
	if p.guard.free == nil {
		p.guard.free = map[tree.Node]int{}
	}
	p.guard.free[code] = total
	return total
}

// shortPasses returns about how many passes a short loop makes.
func (p *printer) shortPasses(s *tree.Loop) int {
	from, to := p.scalars(s.Init[0].(*tree.Declare).Var.Init), p.scalars(s.Cond.(*tree.Binary).Y)
	return max(int(int32(to[0]))-int(int32(from[0])), 1)
}

// isShort reports whether a loop counts an int up by ones, between fixed ends that are near each other.
func (p *printer) isShort(s *tree.Loop) bool {
	test, compares := s.Cond.(*tree.Binary)
	step, steps := s.Next.(*tree.Step)
	if len(s.Init) != 1 || !compares || !steps || step.Op != tree.Add || test.Op != tree.Less && test.Op != tree.LessEqual {
		return false
	}
	start, declares := s.Init[0].(*tree.Declare)
	tested, _ := test.X.(*tree.Ref)
	if !declares || tested == nil || tested.Var != start.Var || tree.Root(step.Target) != start.Var || start.Var.Type != types.Int || start.Var.Init == nil {
		return false
	}
	from, to := p.scalars(start.Var.Init), p.scalars(test.Y)
	return from != nil && to != nil && int32(to[0]) < 1<<30 && int64(int32(to[0]))-int64(int32(from[0])) <= maxShort &&
		len(p.effects.OfCode(s.Body, func(v *tree.Var) bool { return v == start.Var }).Writes) == 0
}
