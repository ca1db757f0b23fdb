package opt

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// maxPromoted is the size of the largest variable that may become SSA values.
const maxPromoted = 256

// A promotion says which variables leave memory.
type promotion struct {
	promoted []bool
	shared   [][]sharedWord // by function; nil if none is promoted that a real call can reach into
}

// choosePromoted takes the variables that are only ever indexed by constants. Those that a real call can reach into
// wait until inlining is over, when it is known which words each call needs.
func choosePromoted(p *ir.Program, outlined []bool) promotion {
	// home is the real function that each function's code ends up in.
	const nowhere, several = -1, -2
	home := make([]int, len(p.Funcs))
	for i := range home {
		home[i] = nowhere
	}
	owner := make([]*ir.Func, len(p.Vars))
	promoted := make([]bool, len(p.Vars))
	var reached []int32
	for _, f := range slices.Backward(p.Funcs) {
		if outlined[f.Index] {
			home[f.Index] = f.Index
		}
		here := home[f.Index]
		f.Root.Body.Walk(func(v *ir.Value) {
			switch v.Op {
			case ir.OpCall:
				if there := &home[v.Callee.Index]; *there == nowhere {
					*there = here
				} else if *there != here {
					*there = several
				}
			case ir.OpDeclare:
				// Once inlined or unrolled, a variable has several declarations.
				if owner[v.Space] == nil {
					promoted[v.Space] = p.Vars[v.Space].Size <= maxPromoted
				}
				owner[v.Space] = f
			case ir.OpLoad, ir.OpStore:
				if o := owner[v.Space]; v.Args[0] != nil || o == nil {
					promoted[v.Space] = false
				} else if o != f && (here == several || home[o.Index] != here) {
					reached = append(reached, v.Space)
				}
			}
		})
	}
	var shared [][]sharedWord
	if reached != nil && !slices.Contains(outlined, false) {
		shared = findSharedWords(p, promoted)
	}
	for _, variable := range reached {
		promoted[variable] = promoted[variable] && shared != nil
	}
	return promotion{promoted, shared}
}

// A cell is one word of a variable.
type cell struct {
	variable int32
	offset   uint32
}

// storesIn returns the promoted cells that a region may write, other than those it declares itself.
func (r *rebuilder) storesIn(region *ir.Region) []cell {
	cells, known := r.stores[region]
	if known {
		return cells
	}
	seen := map[cell]bool{}
	declared := map[int32]bool{}
	add := func(c cell) {
		if !declared[c.variable] && !seen[c] {
			seen[c], cells = true, append(cells, c)
		}
	}
	region.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.OpDeclare:
			declared[v.Space] = true
		case v.Op == ir.OpStore && r.promoted[v.Space]:
			add(cell{v.Space, v.Aux})
		case v.Op == ir.OpCall && (r.shared != nil || !r.outlined[v.Callee.Index]):
			for _, c := range r.storesIn(v.Callee.Root.Body) {
				add(c)
			}
		}
	})
	r.stores[region] = cells
	return cells
}
