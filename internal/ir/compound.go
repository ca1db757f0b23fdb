package ir

import "math"

// A compound op is a built-in that some processor does in fewer instructions than its formula has ops. It
// stays one op until the target has chosen between its own form and the formula here. Apply gives the
// same bits as either.

const (
	mantissaBits = 23
	// Adding this to a whole float leaves, in the low bits, the exponent field of 2 to that power.
	exponentBias              = 0x1.8p23 + 127
	lowestPower, highestPower = -127, 128
)

// exp2Series is a minimax polynomial for 2^x from 0 to 1, with its highest power first.
var exp2Series = [...]float32{1.8669525e-03, 9.017481e-03, 5.5799514e-02, 2.401646e-01, 6.931513e-01, 1}

// formula spells out a compound op in simple ones.
func (b *Builder) formula(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	switch v.Op {
	case OpMinNum, OpMaxNum:
		return b.Canon(b.Select(b.IsNaN(y), x, b.Op2(v.Op.Unguarded(), x, y)))
	case OpFToISat:
		saturated := b.Select(b.FLe(b.Float(0x1p31), x), b.Int(math.MaxInt32), b.FToI(x))
		return b.Select(b.IsNaN(x), b.Int(0), saturated)
	}
	x = b.FMin(b.Float(highestPower), b.FMax(b.Float(lowestPower), x)) // in this order they let NaN through
	whole := b.Floor(x)
	scale := b.Shl(b.FAdd(whole, b.Float(exponentBias)), mantissaBits)
	return b.FMul(b.Exp2OfFraction(b.FSub(x, whole)), scale)
}

// Exp2OfFraction is OpExp2 for an x from 0 to 1.
func (b *Builder) Exp2OfFraction(x *Value) *Value {
	sum := b.Float(exp2Series[0])
	for _, c := range exp2Series[1:] {
		sum = b.FMA(sum, x, b.Float(c))
	}
	return sum
}

func exp2(bits uint32) uint32 {
	x := min(max(wide(bits), lowestPower), highestPower)
	if x != x {
		return CanonicalNaN
	}
	whole := math.Floor(x)
	fraction, sum := narrow(x-whole), math.Float32bits(exp2Series[0])
	for _, c := range exp2Series[1:] {
		sum = fused(sum, fraction, math.Float32bits(c))
	}
	return narrow(wide(sum) * wide(uint32(whole-lowestPower)<<mantissaBits))
}

func saturatedInteger(x float64) uint32 {
	if x != x {
		return 0
	}
	return uint32(int32(min(max(x, math.MinInt32), math.MaxInt32)))
}

// Expand replaces each compound op, in place, with what native builds for it. Where native is nil or
// returns nil, the op gets its formula.
func (p *Program) Expand(native func(*Builder, *Value) *Value) {
	p.Rewrite(func(b *Builder, v *Value) *Value {
		if v.Op.Size() == 1 {
			return nil
		}
		if native != nil {
			if own := native(b, v); own != nil {
				return own
			}
		}
		return b.formula(v)
	})
}
