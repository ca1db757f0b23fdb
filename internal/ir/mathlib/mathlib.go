// Package mathlib builds the maths functions out of IR ops, so that every back end gets the same bits
// from them and none needs to know them.
//
// Each is a range reduction and a minimax polynomial. Some do integer work on a float's bits without
// ir.OpBits. That is sound because each yields a NaN whenever it meets one, whatever its bits, and ends
// in arithmetic. The measured errors are in docs/numerics.md.
package mathlib

import (
	"math"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A Builder is an ir.Builder that knows more functions.
type Builder struct{ *ir.Builder }

type value = *ir.Value

const (
	signBit      = 1 << 31
	mantissaBits = 23
	// Adding this to a float below 2^22 rounds it to an integer, and leaves that integer in the low bits.
	roundingBias = 0x1.8p23
)

var infinity = float32(math.Inf(1))

// polynomial evaluates c[0] + c[1]*x + ... by Horner's rule.
func (b Builder) polynomial(x value, c ...float32) value {
	sum := b.Float(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = b.FMA(sum, x, b.Float(c[i]))
	}
	return sum
}

// withSignOf gives a magnitude the sign of x.
func (b Builder) withSignOf(magnitude, x value) value {
	return b.Canon(b.Xor(magnitude, b.And(x, b.Uint(signBit))))
}

// Min ignores a NaN, as GPUs do.
func (b Builder) Min(x, y value) value { return b.extreme(ir.OpMinNum, x, y) }

// Max ignores a NaN, as GPUs do.
func (b Builder) Max(x, y value) value { return b.extreme(ir.OpMaxNum, x, y) }

func (b Builder) extreme(op ir.Op, x, y value) value {
	if x.Op == ir.OpConst {
		x, y = y, x
	}
	return b.Op2(op, x, y)
}

// Clamp takes NaN to lo.
func (b Builder) Clamp(x, lo, hi value) value { return b.Min(b.Max(x, lo), hi) }

// Div multiplies by the reciprocal of a constant y, held in two floats (after Brisebarre, Muller and
// Raina). That is several times faster than dividing, and unlike one float, it leaves a whole quotient
// whole. The parts have one sign, so that infinities and zeros come through.
func (b Builder) Div(x, y value) value {
	reciprocal := 1 / float64(math.Float32frombits(y.Aux))
	high := math.Float64frombits(math.Float64bits(reciprocal) &^ (1<<(52-mantissaBits) - 1))
	if size := math.Abs(reciprocal); y.Op != ir.OpConst || !(size > 0x1p-40 && size < 0x1p40) || high == reciprocal {
		return b.FDiv(x, y)
	}
	return b.FMA(x, b.Float(float32(high)), b.FMul(x, b.Float(float32(reciprocal-high))))
}

// Mix is exactly x at 0 and exactly y at 1.
func (b Builder) Mix(x, y, t value) value { return b.FMA(t, y, b.FNMA(t, x, x)) }

func (b Builder) Fract(x value) value { return b.FSub(x, b.Floor(x)) }
