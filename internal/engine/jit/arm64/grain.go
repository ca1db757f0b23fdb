package arm64

import (
	"math/bits"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A float's grain is a power of two of which it is a whole multiple, if it is finite. A denormal counts as a zero.
const finestGrain, coarsestGrain = -149, 127

// grains holds the grain of each value so far, by ID. It knows nothing of parameters.
type grains []int16

// exponent is that of a constant's leading bit, and below that of any float for all else.
func exponent(v *ir.Value) int16 {
	if v.Op != ir.OpConst {
		return -127
	}
	return int16(v.Aux>>23&0xff) - 127
}

func (g grains) of(v *ir.Value) int16 {
	switch {
	case v == nil:
		return finestGrain
	case v.Op.IsLanewise() || v.Op == ir.OpResult:
		return g[v.ID]
	case v.Op == ir.OpUndef:
		return coarsestGrain
	case v.Op != ir.OpConst:
		return finestGrain
	case exponent(v) == -127:
		return 0
	}
	return exponent(v) - 23 + int16(bits.TrailingZeros32(v.Aux|1<<23))
}

// add takes in an instruction, after all that come before it. Of a sum or a product it returns the grain of
// the exact result, before rounding.
func (g grains) add(v *ir.Value) (exact int16) {
	if !v.Op.IsLanewise() {
		g.addResults(v)
		return finestGrain
	}
	x, y, z := g.of(v.Args[0]), g.of(v.Args[1]), g.of(v.Args[2])
	// sum is for adding a term of so many bits to a constant. Either the term is far smaller and the
	// sum large, or it is about as large and so has no fine bits.
	sum := func(grain int16, constant *ir.Value, width int16) int16 {
		if coarser := exponent(constant) - width; coarser >= -126 {
			return max(grain, coarser)
		}
		return grain
	}
	switch op := v.Op; {
	case (op == ir.OpFAdd || op == ir.OpFSub) && v.Args[0].Op == ir.OpConst:
		exact = sum(min(x, y), v.Args[0], 24)
	case op == ir.OpFAdd || op == ir.OpFSub:
		exact = sum(min(x, y), v.Args[1], 24)
	case op.IsFused():
		exact = sum(min(x+y, z), v.Args[2], 48)
	case op == ir.OpFMul:
		exact = x + y
	case op >= ir.OpFloor && op <= ir.OpRound || op == ir.OpIToF:
		exact = 0
	case op == ir.OpFMin || op == ir.OpFMax:
		exact = min(x, y)
	case op == ir.OpCanon || op == ir.OpNeg || op == ir.OpAbs:
		exact = x
	case op == ir.OpSelect:
		exact = min(y, z)
	default:
		exact = finestGrain
	}
	g[v.ID] = min(max(exact, finestGrain), coarsestGrain)
	return exact
}

// addResults lets a construct's results be whatever any of its Breaks may pass.
func (g grains) addResults(v *ir.Value) {
	switch {
	case v.Op.IsConstruct():
		for _, result := range v.Results {
			g[result.ID] = coarsestGrain
		}
	case v.Op == ir.OpBreak:
		for i, result := range v.Target.Results {
			g[result.ID] = min(g[result.ID], g.of(v.Inputs[i]))
		}
	case v.Op == ir.OpCall:
		for _, result := range v.Results {
			g[result.ID] = finestGrain
		}
	}
}
