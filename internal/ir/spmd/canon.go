package spmd

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// PlaceCanons prepares a masked program, in place, for hardware whose arithmetic makes NaNs of its own
// choosing. A NaN's bits show only at a Bits op or an output, and reach one only through moves: selects,
// phis, variables and the like. So this follows moves backwards from those, and puts a Canon after each
// piece of arithmetic that it arrives at. All other Canons, and every Bits, are then removed.
func PlaceCanons(p *ir.Program) {
	seen := shownValues(p)
	replacements := make([]*ir.Value, p.NumValues)
	replacement := func(v *ir.Value) *ir.Value {
		if replacements[v.ID] != nil {
			return replacements[v.ID]
		}
		return v
	}
	needsCanon := func(v *ir.Value) bool { return seen[v.ID] && v.Op.IsArithmetic() && v.Op != ir.OpCanon }
	var rewrite func(r *ir.Region)
	rewrite = func(r *ir.Region) {
		code := r.Code[:0]
		if slices.ContainsFunc(r.Code, needsCanon) {
			code = make([]*ir.Value, 0, len(r.Code)+8)
		}
		for _, v := range r.Code {
			v.Replace(replacement)
			if v.Op == ir.OpBits || v.Op == ir.OpCanon && !seen[v.ID] {
				replacements[v.ID] = v.Args[0]
				continue
			}
			code = append(code, v)
			switch {
			case v.Op.IsConstruct():
				rewrite(v.Body)
				if v.Else != nil {
					rewrite(v.Else)
				}
			case needsCanon(v):
				canon := p.NewValue(ir.OpCanon, ir.Word)
				canon.Args[0], canon.Region = v, r
				code, replacements[v.ID] = append(code, canon), canon
			}
		}
		r.Code = code
	}
	for _, f := range p.Funcs {
		rewrite(f.Root.Body)
	}
}

// shownValues reports, by ID, which values may have every bit seen.
func shownValues(p *ir.Program) []bool {
	var work []*ir.Value
	sources := map[*ir.Value][]*ir.Value{} // of each phi
	stored := make([][]*ir.Value, len(p.Vars))
	pass := func(inputs, receivers []*ir.Value) {
		for i, receiver := range receivers {
			sources[receiver] = append(sources[receiver], inputs[i])
		}
	}
	p.Walk(func(v *ir.Value) {
		if v.Op == ir.OpBits || v.Op == ir.OpOutput {
			if x := v.Args[0]; x.Op < ir.OpFToI || x.Op >= ir.OpSelect {
				work = append(work, x)
			}
		}
	})
	seen := make([]bool, p.NumValues)
	if len(work) == 0 {
		return seen
	}
	p.Walk(func(v *ir.Value) {
		switch v.Op {
		case ir.OpStore:
			stored[v.Space] = append(stored[v.Space], v.Args[1])
		case ir.OpLoop:
			pass(v.Inputs, v.Params)
		case ir.OpRepeat:
			pass(v.Inputs, v.Target.Params)
		case ir.OpBreak:
			pass(v.Inputs, v.Target.Results)
		case ir.OpCall:
			pass(v.Inputs, v.Callee.Params)
			pass(v.Callee.Root.Results, v.Results)
		}
	})
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; seen[v.ID] {
			continue
		}
		seen[v.ID] = true
		switch v.Op {
		case ir.OpNeg, ir.OpAbs, ir.OpBits, ir.OpShuffle:
			work = append(work, v.Args[0])
		case ir.OpSelect:
			work = append(work, v.Args[1], v.Args[2])
		case ir.OpParam, ir.OpResult:
			work = append(work, sources[v]...)
		case ir.OpLoad:
			work, stored[v.Space] = append(work, stored[v.Space]...), nil
		}
	}
	return seen
}
