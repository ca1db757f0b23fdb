package x86

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A selector counts uses once, and leaves the ops that it absorbs for sweep, so a stale count costs at most
// an instruction. Counts decide bits only for a turned comparison and a fix-up whose NaN is hidden;
// no rewrite may give one of those another user.
type selector struct {
	program *ir.Program
	uses    []int32
	user    []*ir.Value // the last
}

// Native builds AVX-512's form of a compound op, if it has one.
func Native(b *ir.Builder, v *ir.Value) *ir.Value {
	switch x, y := v.Args[0], v.Args[1]; {
	case v.Op == ir.OpExp2:
		// VSCALEFPS overflows and underflows as it should, and heeds an infinite power even though the fraction
		// is then NaN. So x needs no clamp.
		whole := b.Floor(x)
		return b.Pinned(ir.OpFMul, ir.Word, 0, scaled, b.Exp2OfFraction(b.FSub(x, whole)), whole)
	case v.Op.Unguarded() != ir.OpInvalid && v.TiesAgree() && x.Is(ir.Quiet) && y.Is(ir.Quiet):
		return b.Pinned(v.Op.Unguarded(), ir.Word, 0, ranged, x, y)
	}
	return nil
}

// Select chooses AVX-512's instructions for a program whose Canons have been placed. Afterwards only
// Generate knows what the program means.
func Select(p *ir.Program) {
	c := selector{p, make([]int32, p.NumValues), make([]*ir.Value, p.NumValues)}
	var candidates []*ir.Value
	p.Walk(func(v *ir.Value) {
		v.Operands(func(x *ir.Value) { c.uses[x.ID], c.user[x.ID] = c.uses[x.ID]+1, v })
		if v.Op == ir.OpSelect || v.Type == ir.Mask {
			candidates = append(candidates, v)
		}
	})
	// Backwards, a tree of selects is met at its root.
	for _, v := range slices.Backward(candidates) {
		switch {
		case v.Op == ir.OpSelect && v.Type == ir.Word && !c.matchFixup(v):
			c.maskOperation(v)
		case v.Op == ir.OpAnd || v.Op == ir.OpAndNot:
			c.maskComparison(v)
		}
	}
	used := make([]bool, p.NumValues)
	for _, f := range p.Funcs {
		sweep(f.Root.Body, used)
	}
	shareDivisors(p)
}

// canMove reports whether x is an ordinary op that may be done in its only user's place.
func (c *selector) canMove(x *ir.Value) bool {
	return x.Op.IsLanewise() && x.Aux == 0 && c.uses[x.ID] == 1 && x.Region == c.user[x.ID].Region
}

// maskComparison finds m & (x < y), and m &^ (x < y).
func (c *selector) maskComparison(v *ir.Value) {
	fits := func(test *ir.Value) bool { return predicates[test.Op] != nil && c.canMove(test) }
	mask, test := v.Args[0], v.Args[1]
	if v.Op == ir.OpAnd && !fits(test) {
		mask, test = test, mask
	}
	if !fits(test) {
		return
	}
	op := test.Op
	if v.Op == ir.OpAndNot {
		op = op.Opposite()
	}
	v.Op, v.Args, v.Aux = op, [3]*ir.Value{test.Args[0], test.Args[1], mask}, masked
}

// maskOperation finds m ? x + y : x, and the same with its arms exchanged if m's comparison can be turned.
func (c *selector) maskOperation(v *ir.Value) {
	cond, result, kept := v.Args[0], v.Args[1], v.Args[2]
	if !c.updates(result, kept) {
		if result, kept = kept, result; !c.updates(result, kept) || predicates[cond.Op] == nil || cond.Aux != 0 || c.uses[cond.ID] != 1 {
			return
		}
		cond.Op = cond.Op.Opposite()
	}
	other := result.Args[1]
	if result.Args[0] != kept {
		other = result.Args[0]
	}
	v.Op, v.Args, v.Aux = result.Op, [3]*ir.Value{kept, other, cond}, masked
}

func (c *selector) updates(v, x *ir.Value) bool {
	return plain[v.Op] != nil && v.Op.Arity() == 2 && c.canMove(v) && (v.Args[0] == x || v.Args[1] == x && v.Op.IsCommutative())
}

// sweep removes the lanewise ops that rewriting has left unused.
func sweep(r *ir.Region, used []bool) {
	isDead := func(v *ir.Value) bool { return v.Op.IsLanewise() && !used[v.ID] }
	for _, v := range slices.Backward(r.Code) {
		if v.Op.IsConstruct() {
			if sweep(v.Body, used); v.Else != nil {
				sweep(v.Else, used)
			}
		}
		if !isDead(v) {
			v.Operands(func(x *ir.Value) { used[x.ID] = true })
		}
	}
	r.Code = slices.DeleteFunc(r.Code, isDead)
}
