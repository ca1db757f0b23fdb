package mathlib

import (
	"math"
)

// Pi as the sum of two floats.
const (
	piHigh = 0x1.921fb6p1
	piLow  = math.Pi - piHigh
)

// reduce writes x as n*pi + r, by Cody and Waite's method, and returns r, its square, and the sign bit
// of (-1)^n. Sine and cosine of one angle share it.
//
// Past about 1e7 the quotient is too coarse and r is no longer small. Clearing the top bit of its exponent
// then takes it to almost 0, and so keeps the polynomials in range for one cheap op. That would also
// turn a NaN into a number, so the square keeps one factor as it was.
func (b Builder) reduce(x value) (r, square, sign value) {
	biased := b.FMA(x, b.Float(1/math.Pi), b.Float(roundingBias))
	n := b.FSub(biased, b.Float(roundingBias))
	raw := b.FMA(n, b.Float(-piLow), b.FMA(n, b.Float(-piHigh), x))
	r = b.And(raw, b.Uint(^uint32(1<<30)))
	return r, b.FMul(r, raw), b.Shl(biased, 31)
}

// sinOverX is sin(r)/r, from the square of r. The coefficients are nudged so that no sine rounds to above 1.
func (b Builder) sinOverX(square value) value {
	return b.polynomial(square, 1, -1.6666657e-01, 8.333017e-03, -1.9806052e-04, 2.5969293e-06)
}

func (b Builder) Sin(x value) value {
	r, square, sign := b.reduce(x)
	return b.FMul(b.Xor(r, sign), b.sinOverX(square))
}

func (b Builder) Cos(x value) value {
	_, square, sign := b.reduce(x)
	return b.Canon(b.Xor(b.polynomial(square, 1, -4.9999914e-01, 4.1663453e-02, -1.3851683e-03, 2.309514e-05), sign))
}

// Tan takes its cosine as the sine of the complement, which stays accurate near the poles.
func (b Builder) Tan(x value) value {
	r, square, _ := b.reduce(x)
	complement := b.fromHalfPi(b.Abs(r))
	return b.FDiv(b.FMul(r, b.sinOverX(square)), b.FMul(complement, b.sinOverX(b.FMul(complement, complement))))
}

func (b Builder) fromHalfPi(x value) value {
	return b.FAdd(b.FSub(b.Float(piHigh/2), x), b.Float(piLow/2))
}

// arcsine returns asin|x| where |x| is small, and otherwise half of acos|x|.
func (b Builder) arcsine(x value) (angle, small value) {
	size := b.Abs(x)
	small = b.FLe(size, b.Float(0.5))
	folded := b.FMA(size, b.Float(-0.5), b.Float(0.5))
	t, square := b.Select(small, size, b.Sqrt(folded)), b.Select(small, b.FMul(x, x), folded)
	tail := b.polynomial(square, 1.6666752e-01, 7.4953094e-02, 4.546915e-02, 2.4184778e-02, 4.2158306e-02)
	return b.FMA(b.FMul(t, square), tail, t), small
}

func (b Builder) Asin(x value) value {
	angle, small := b.arcsine(x)
	return b.withSignOf(b.Select(small, angle, b.FMA(angle, b.Float(-2), b.Float(math.Pi/2))), x)
}

func (b Builder) Acos(x value) value {
	angle, small := b.arcsine(x)
	large := b.FAdd(angle, angle)
	large = b.Select(b.FLt(x, b.Float(0)), b.FSub(b.Float(math.Pi), large), large)
	return b.Select(small, b.FSub(b.Float(math.Pi/2), b.withSignOf(angle, x)), large)
}

// octant returns the angle of (x, y), which are not negative.
func (b Builder) octant(y, x value) value {
	steep := b.FLt(x, y)
	// Each picks its second argument when either is NaN, so one of the two is then NaN.
	near, far := b.FMin(x, y), b.FMax(y, x)
	t := b.FDiv(near, b.FMax(b.Float(0x1p-126), far))
	square := b.FMul(t, t)
	tail := b.polynomial(square, -3.3332393e-01, 1.9974229e-01, -1.4041407e-01, 9.968682e-02, -6.020597e-02, 2.4736002e-02, -4.823059e-03)
	angle := b.FMA(b.FMul(t, square), tail, t)
	return b.Select(steep, b.FSub(b.Float(math.Pi/2), angle), angle)
}

func (b Builder) Atan(x value) value { return b.withSignOf(b.octant(b.Abs(x), b.Float(1)), x) }

// Atan2 is 0 at the origin. A zero's sign is ignored, so that the negative x axis is always +pi.
func (b Builder) Atan2(y, x value) value {
	zero := b.Float(0)
	angle := b.octant(b.Abs(y), b.Abs(x))
	angle = b.Select(b.FLt(x, zero), b.FSub(b.Float(math.Pi), angle), angle)
	return b.Canon(b.Xor(angle, b.Select(b.FLt(y, zero), b.Uint(signBit), b.Uint(0))))
}
