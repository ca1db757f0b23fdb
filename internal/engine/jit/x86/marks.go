package x86

import "github.com/welkin-gfx/welkin/internal/ir"

// Marks give a lanewise op with the arguments x, y and z another meaning. They are kept in its Aux, so every
// part of a widened program has them.
const (
	ranged      = iota + 1 // an FMin or FMax that ignores a NaN in either place
	masked                 // the op in the lanes of the mask z. In the others a comparison fails, and all else yields x
	scaled                 // an FMul: x * 2^floor(y)
	fixed                  // a Select: x, or what the table z gives for y's class; see fixup.go
	significand            // a Canon: x's, from 1 to 2, with its sign
	exponent               // a Canon: floor(log2|x|)
)

func overwrites(v *ir.Value) bool {
	return v.Op.IsLanewise() && (v.Aux == masked && v.Type == ir.Word || v.Aux == fixed)
}

// marked emits an op that Select chose.
func (e *emitter) marked(v *ir.Value, dst byte, x, y, z operand) {
	switch {
	case v.Aux == ranged:
		const least, greatest = 4, 5 // with the sign of the one that is chosen
		if x.memory() {
			x, y = y, x
		}
		e.op(vrangeps, dst, x.reg(), y)
		if v.Op == ir.OpFMin {
			e.bytes(least)
		} else {
			e.bytes(greatest)
		}
	case v.Aux == scaled:
		e.op(vscalefps, dst, e.inRegister(x), y)
	case v.Aux == significand:
		e.op(vgetmantps, dst, 0, x)
		e.bytes(0)
	case v.Aux == exponent:
		e.op(vgetexpps, dst, 0, x)
	case v.Aux == fixed:
		e.load(dst, x)
		e.op(vfixupimmps, dst, e.inRegister(y), z)
		e.bytes(0)
	case v.Type == ir.Mask:
		e.compare(v.Op, masking(z.reg()), dst, x, y)
	default:
		e.load(dst, x)
		e.evex(plain[v.Op], masking(z.reg()), dst, dst, y)
	}
}
