package arm64

import "github.com/welkin-gfx/welkin/internal/ir"

// Marks tell Generate how to emit a lanewise op. They are kept in its Aux, so every part of a widened program has them.
const (
	native        = 1 << iota // FMIN, FMAX or FCVTZS as it is
	ignoresNaN                // FMINNM or FMAXNM
	xMaySignal                // so it must be made quiet first
	yMaySignal                //
	nearUnderflow             // see underflow.go
)

func has(v *ir.Value, marks uint32) bool { return v.Op.IsLanewise() && v.Aux&marks != 0 }

// Native builds NEON's form of a compound op, if it has one.
func Native(b *ir.Builder, v *ir.Value) *ir.Value {
	switch x, y := v.Args[0], v.Args[1]; {
	case v.Op == ir.OpFToISat:
		return b.Pinned(ir.OpFToI, ir.Word, 0, native, x, nil)
	case v.Op.Unguarded() != ir.OpInvalid && v.TiesAgree():
		extreme := b.Pinned(v.Op.Unguarded(), ir.Word, 0, ignoring(v), x, y)
		extreme.Facts = ir.Quiet
		return extreme
	}
	return nil
}

// Select chooses instructions for a program whose Canons have been placed. Afterwards only Generate knows what
// the program means.
func Select(p *ir.Program) {
	g := make(grains, p.NumValues)
	p.Walk(func(v *ir.Value) {
		if (v.Op == ir.OpFMin || v.Op == ir.OpFMax) && v.Aux == 0 {
			markExtreme(v)
		}
		if mayEnterWindow(v, g.add(v)) {
			v.Aux |= nearUnderflow
		}
	})
	absorbNegations(p)
}

// markExtreme goes by the IR's rule that if either operand is NaN, the result is y.
func markExtreme(v *ir.Value) {
	switch {
	case !v.TiesAgree():
	case v.Args[0].Is(ir.NotNaN):
		v.Aux = native
	case v.Args[1].Is(ir.NotNaN):
		v.Aux = ignoring(v)
	}
}

func ignoring(v *ir.Value) (marks uint32) {
	if !v.Args[0].Is(ir.Quiet) {
		marks |= xMaySignal
	}
	if !v.Args[1].Is(ir.Quiet) {
		marks |= yMaySignal
	}
	return marks | ignoresNaN
}

// isNegated reports whether v is a comparison of which NEON has only the opposite.
func isNegated(v *ir.Value) bool {
	return v.Op == ir.OpFNe || v.Op == ir.OpFNotLt || v.Op == ir.OpFNotLe
}

// absorbable returns a negated comparison whose opposite would serve v as well, or nil.
func absorbable(v *ir.Value) *ir.Value {
	switch {
	case (v.Op == ir.OpAnd || v.Op == ir.OpAndNot) && isNegated(v.Args[1]):
		return v.Args[1]
	case (v.Op == ir.OpAnd || v.Op == ir.OpSelect) && isNegated(v.Args[0]):
		return v.Args[0]
	}
	return nil
}

// absorbNegations turns a negated comparison into its opposite, if all its users can make up for that.
func absorbNegations(p *ir.Program) {
	otherUses := make([]int32, p.NumValues)
	var comparisons, users []*ir.Value
	p.Walk(func(v *ir.Value) {
		v.Operands(func(x *ir.Value) { otherUses[x.ID]++ })
		if x := absorbable(v); x != nil {
			otherUses[x.ID]--
			users = append(users, v)
		} else if isNegated(v) {
			comparisons = append(comparisons, v)
		}
	})
	for _, v := range users {
		switch x := absorbable(v); {
		case otherUses[x.ID] > 0:
		case v.Op == ir.OpSelect:
			v.Args[1], v.Args[2] = v.Args[2], v.Args[1]
		case v.Op == ir.OpAndNot:
			v.Op = ir.OpAnd
		case x == v.Args[1]:
			v.Op = ir.OpAndNot
		default:
			v.Op, v.Args[0], v.Args[1] = ir.OpAndNot, v.Args[1], x
		}
	}
	for _, v := range comparisons {
		if otherUses[v.ID] == 0 {
			v.Op = v.Op.Opposite()
		}
	}
}
