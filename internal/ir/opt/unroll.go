package opt

import (
	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
)

const (
	// A processor's cache of decoded instructions holds a few thousand. So a loop's copies may be long
	// only if much of its work folds away in them, and it is not left early.
	shortUnroll  = 500
	longUnroll   = 3000
	unrollGrowth = 16000 // for the whole program

	// countTrips gives up after this many operations.
	countingBudget = 20000
	// Weighing an instruction takes as long as this many of those operations.
	weighingCost = 16
)

// affordsUnrolling weighs a loop's copies by what would be left of them once its counters are constants.
func (r *rebuilder) affordsUnrolling(loop *ir.Value, trips int) bool {
	copies := trips - 1
	if copies > longUnroll || copies*loop.Body.Size() > r.growth || r.budget.Left(budget.Analysis) == 0 {
		return false
	}
	if r.folds == nil {
		r.folds = make([]bool, r.from.NumValues)
	}
	folds := r.folds // an instruction's mark is set before it is read, and a parameter's is cleared after
	isFixed := func(v *ir.Value) bool {
		if !v.Op.IsLeaf() && isOutside(v, loop) {
			return r.values.Of(v).Fixed
		}
		return v.Op.IsLeaf() || folds[v.ID]
	}
	// A parameter is a counter if it starts fixed and is worked out from nothing but counters.
	for i, param := range loop.Params {
		folds[param.ID] = r.values.Of(loop.Inputs[i]).Fixed
	}
	defer func() {
		for _, param := range loop.Params {
			folds[param.ID] = false
		}
	}()
	size, all, saved, nested := 0, 0, 0, false
	for changed := true; changed; {
		size, all, saved = 0, 0, 0
		loop.Body.Walk(func(v *ir.Value) {
			fixed := v.Op.IsPure() && v.Op != ir.OpInput
			for _, arg := range v.Args {
				fixed = fixed && (arg == nil || isFixed(arg))
			}
			if all += v.Op.Size(); v.Op.IsPure() {
				folds[v.ID] = fixed
			}
			switch {
			case fixed:
				saved += v.Op.Cost()
			case (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Args[0] != nil && isFixed(v.Args[0]):
				saved += 2
			case v.Op == ir.OpSelect && isFixed(v.Args[0]):
				saved++
			case v.Op != ir.OpBreak:
				size += v.Op.Size()
			}
			nested = nested || v.Op == ir.OpCall || v.Op == ir.OpLoop && !isSmall(v)
		})
		changed = false
		if r.budget.Take(budget.Analysis, min(weighingCost*(all+len(loop.Params)), r.budget.Left(budget.Analysis))); r.budget.Left(budget.Analysis) == 0 {
			return false
		}
		for i, next := range loop.Repeat().Inputs {
			if param := loop.Params[i]; folds[param.ID] && !isFixed(next) {
				folds[param.ID], changed = false, true
			}
		}
	}
	longest := shortUnroll
	if len(loop.Breaks) == 1 && !nested && 8*saved > size {
		longest = longUnroll
	}
	if copies > 1 && copies*size > longest || copies*all > r.growth || !r.budget.Take(budget.Growth, copies*size) {
		return false
	}
	r.growth -= copies * all
	return true
}

func isSmall(loop *ir.Value) bool { return len(loop.Body.Code) < 40 && loop.Body.Size() < 40 }

// isOutside reports whether v, which the loop's body can see, is defined before the loop.
func isOutside(v, loop *ir.Value) bool {
	// A construct is numbered before those inside it, and a visible value's region is in the loop or around it.
	return v.Region == nil || v.Region.Owner.ID < loop.ID
}

// countTrips returns how many times the loop's body starts at most, or 0 if that is not known. It runs
// the part of the body that its exits depend on, with unknown values for all that is not constant.
func countTrips(loop *ir.Value, outer *ir.Mapping, b *budget.Budget) int {
	s := simulation{loop: loop, outer: outer, cells: map[*ir.Value]int{}, words: []word{{}}}
	var exits []int
	for _, v := range loop.Body.Code {
		if v.Op == ir.OpIf && v.Body.Last().Target == loop {
			if cell := s.cell(v.Args[0], 0); cell != unknown {
				exits = append(exits, cell)
			}
		}
	}
	if exits == nil {
		return 0
	}
	// Each parameter that was met brings in the computation of its next value, which may meet more.
	var next []int
	for i := 0; i < len(s.params); i++ {
		next = append(next, s.cell(loop.Repeat().Inputs[s.params[i].Aux], 0))
	}
	staged := make([]word, len(next))
	for trips := 1; trips*(len(s.steps)+1) < countingBudget && b.Take(budget.Analysis, len(s.steps)+len(exits)+len(next)+1); trips++ {
		for _, step := range s.steps {
			s.words[step.to] = step.run(s.words)
		}
		anyKnown := false
		for _, exit := range exits {
			if w := s.words[exit]; w.known && w.bits != 0 {
				return trips
			}
		}
		for i, cell := range next {
			staged[i] = s.words[cell]
			anyKnown = anyKnown || staged[i].known
		}
		if !anyKnown {
			break
		}
		for i, param := range s.params {
			s.words[s.cells[param]] = staged[i]
		}
	}
	return 0
}

type word struct {
	bits  uint32
	known bool
}

type step struct {
	op   ir.Op
	to   int
	from [3]int
}

type simulation struct {
	loop   *ir.Value
	outer  *ir.Mapping
	cells  map[*ir.Value]int
	words  []word // by cell
	steps  []step
	params []*ir.Value
}

// unknown is the cell for all that is not constant.
const unknown = 0

func (s *simulation) cell(v *ir.Value, depth int) int {
	const maxDepth = 12
	if cell, met := s.cells[v]; met || depth > maxDepth {
		return cell
	}
	cell := unknown
	known := func(from *ir.Value) bool {
		if from = s.outer.Of(from); from.Op == ir.OpConst {
			cell, s.words = len(s.words), append(s.words, word{from.Aux, true})
		}
		return cell != unknown
	}
	switch {
	case isOutside(v, s.loop):
		known(v)
	case v.Op == ir.OpParam && v.Region == s.loop.Body:
		if known(s.loop.Inputs[v.Aux]) {
			s.params = append(s.params, v)
		}
	case v.Op.IsLanewise():
		next, unknowns := step{op: v.Op}, 0
		for i, arg := range v.Args[:v.Op.Arity()] {
			if next.from[i] = s.cell(arg, depth+1); next.from[i] == unknown {
				unknowns++
			}
		}
		if unknowns == 0 || unknowns == 1 && v.Type == ir.Mask && !v.Op.IsComparison() {
			cell, s.words = len(s.words), append(s.words, word{})
			next.to = cell
			s.steps = append(s.steps, next)
		}
	}
	s.cells[v] = cell
	return cell
}

func (s step) run(words []word) word {
	x, y, z := words[s.from[0]], words[s.from[1]], words[s.from[2]]
	is := func(w word, bits uint32) bool { return w.known && w.bits == bits }
	switch arity := s.op.Arity(); {
	case x.known && (arity < 2 || y.known) && (arity < 3 || z.known):
		return word{ir.Fold(s.op, x.bits, y.bits, z.bits), true}
	case s.op == ir.OpAnd && (is(x, 0) || is(y, 0)), s.op == ir.OpAndNot && (is(x, 0) || is(y, ir.True)):
		return word{0, true}
	case s.op == ir.OpOr && (is(x, ir.True) || is(y, ir.True)):
		return word{ir.True, true}
	}
	return word{}
}
