package suite

import (
	"math"
	"math/big"
	"testing"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// TestApplyAgainstBigFloats checks the definition that everything else is held to.
func TestApplyAgainstBigFloats(t *testing.T) {
	t.Parallel()
	w := newWriter(1)
	for round := range effort(2, len(edgeWords)) {
		rows := operandRows(w, round, effort(100, 500))
		for op := range ir.NumOps {
			// Exp2 is an approximation, and mathlib's tests measure its error.
			if op == ir.OpExp2 || !op.IsArithmetic() && op != ir.OpFToI && op != ir.OpFToISat && op != ir.OpIToF && (op < ir.OpFEq || op > ir.OpFNotLe) {
				continue
			}
			got := make([]uint32, len(rows[0]))
			ir.Apply(op, got, rows[0], rows[1], rows[2])
			for i := range got {
				if want := exactly(op, rows[0][i], rows[1][i], rows[2][i]); got[i] != want {
					t.Fatalf("%s(%08x, %08x, %08x) = %08x, want %08x", op, rows[0][i], rows[1][i], rows[2][i], got[i], want)
				}
			}
		}
	}
}

// bigOf is nil for a NaN, and zero for a denormal.
func bigOf(bits uint32) *big.Float {
	x := float64(float(bits))
	if math.IsNaN(x) {
		return nil
	}
	if math.Abs(x) < 0x1p-126 {
		x = math.Copysign(0, x)
	}
	return big.NewFloat(x)
}

// rounded keeps 24 bits with no limit on the exponent, and then flushes what is too small.
func rounded(x *big.Float) uint32 {
	if x == nil {
		return ir.CanonicalNaN
	}
	wide, _ := new(big.Float).SetPrec(24).Set(x).Float64()
	if math.Abs(wide) < 0x1p-126 {
		wide = math.Copysign(0, wide)
	}
	return math.Float32bits(float32(wide))
}

func exactly(op ir.Op, a, b, c uint32) uint32 {
	x, y, z := bigOf(a), bigOf(b), bigOf(c)
	ordered := x != nil && y != nil
	less, equal, greater := ordered && x.Cmp(y) < 0, ordered && x.Cmp(y) == 0, ordered && x.Cmp(y) > 0
	switch {
	case op.IsComparison():
		return uint32(-truth(map[ir.Op]bool{
			ir.OpFEq: equal, ir.OpFNe: !equal, ir.OpFLt: less, ir.OpFLe: less || equal, ir.OpFNotLt: !less, ir.OpFNotLe: !less && !equal,
		}[op]))
	case op == ir.OpFMin && less, op == ir.OpFMax && greater, op == ir.OpCanon,
		op == ir.OpMinNum && (less || y == nil), op == ir.OpMaxNum && (greater || y == nil):
		return rounded(x)
	case op == ir.OpFMin, op == ir.OpFMax, op == ir.OpMinNum, op == ir.OpMaxNum:
		return rounded(y)
	case op == ir.OpIToF:
		return rounded(new(big.Float).SetInt64(int64(int32(a))))
	case op == ir.OpFToISat && x == nil:
		return 0
	case op == ir.OpFToISat:
		n, _ := x.Int64()
		return uint32(min(max(n, math.MinInt32), math.MaxInt32))
	case op == ir.OpFToI:
		if x != nil {
			if n, _ := x.Int64(); n == int64(int32(n)) {
				return uint32(n)
			}
		}
		return signBit
	case x == nil, y == nil && op.Arity() > 1, z == nil && op.Arity() > 2:
		return ir.CanonicalNaN
	}
	return rounded(bigArithmetic(op, x, y, z))
}

// bigArithmetic has enough bits for any sum of products to be exact.
func bigArithmetic(op ir.Op, x, y, z *big.Float) (result *big.Float) {
	defer func() {
		if r := recover(); r != nil {
			_, result = r.(big.ErrNaN), nil
		}
	}()
	fresh := func() *big.Float { return new(big.Float).SetPrec(640) }
	switch op {
	case ir.OpFAdd:
		return fresh().Add(x, y)
	case ir.OpFSub:
		return fresh().Sub(x, y)
	case ir.OpFMul:
		return fresh().Mul(x, y)
	case ir.OpFDiv:
		return fresh().Quo(x, y)
	case ir.OpSqrt:
		return fresh().Sqrt(x)
	case ir.OpFMA:
		return fresh().Add(fresh().Mul(x, y), z)
	case ir.OpFMS:
		return fresh().Sub(fresh().Mul(x, y), z)
	case ir.OpFNMA:
		return fresh().Sub(z, fresh().Mul(x, y))
	case ir.OpFNMS:
		return fresh().Sub(fresh().Neg(fresh().Mul(x, y)), z)
	}
	if x.IsInf() || x.IsInt() {
		return x
	}
	whole, _ := fresh().Abs(x).Int(nil)
	half := fresh().Sub(fresh().Abs(x), fresh().SetInt(whole)).Cmp(big.NewFloat(0.5))
	if op == ir.OpFloor && x.Signbit() || op == ir.OpCeil && !x.Signbit() || op == ir.OpRound && (half > 0 || half == 0 && whole.Bit(0) == 1) {
		whole.Add(whole, big.NewInt(1))
	}
	return fresh().Mul(fresh().SetInt(whole), big.NewFloat(float64(x.Sign())))
}
