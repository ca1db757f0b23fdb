package mathlib_test

import (
	"math"
	"sort"
	"testing"
)

var edgeWords = []uint32{
	0, 1, 2, 3, 7, 0xffff, 0x10000, 0xffffff, 0x1000001, 0x7ffffffe, 0x7fffffff, 0x80000000, 0x80000001, 0x80000081, 0xfffffffe, 0xffffffff,
	bitsOf(0.5), bitsOf(-0.5), bitsOf(1), bitsOf(-1), bitsOf(0x1p31) - 1, bitsOf(0x1p31), bitsOf(-0x1p31), bitsOf(-0x1p31) + 1,
	bitsOf(0x1p32) - 1, bitsOf(0x1p32), bitsOf(65504), bitsOf(65520) - 1, bitsOf(65520), bitsOf(0x1p-25), bitsOf(0x1p-25) + 1, bitsOf(inf), bitsOf(-inf),
}

func saturate(x uint32, lo, hi float64) uint32 {
	if math.IsNaN(floatOf(x)) {
		return 0
	}
	return uint32(int64(min(max(floatOf(x), lo), hi)))
}

func orAllOnes(divide func(x, y uint32) uint32) func(x, y uint32) uint32 {
	return func(x, y uint32) uint32 {
		if y == 0 {
			return math.MaxUint32
		}
		return divide(x, y)
	}
}

// halfSize is the value of a binary16 without its sign, taking the infinity as the next number, 65536.
func halfSize(half int) float64 {
	if half < 0x400 {
		return math.Ldexp(float64(half), -24)
	}
	return math.Ldexp(float64(half&0x3ff|0x400), half>>10-25)
}

func nearestHalf(x, _ uint32) uint32 {
	size := math.Abs(floatOf(x))
	if math.IsNaN(size) {
		return 0x7e00
	}
	half := sort.Search(0x7c00, func(half int) bool {
		middle := (halfSize(half) + halfSize(half+1)) / 2
		return size < middle || size == middle && half%2 == 0
	})
	return uint32(half) | x>>31<<15
}

func TestIntegerFunctions(t *testing.T) {
	for name, c := range map[string]struct {
		build function
		want  func(x, y uint32) uint32
	}{
		"FloatToInt":  {unary(builder.FloatToInt), func(x, _ uint32) uint32 { return saturate(x, math.MinInt32, math.MaxInt32) }},
		"FloatToUint": {unary(builder.FloatToUint), func(x, _ uint32) uint32 { return saturate(x, 0, math.MaxUint32) }},
		"UintToFloat": {unary(builder.UintToFloat), func(x, _ uint32) uint32 { return bitsOf(float64(x)) }},
		"FloatToHalf": {unary(builder.FloatToHalf), nearestHalf},
		"IntDiv":      {builder.IntDiv, orAllOnes(func(x, y uint32) uint32 { return uint32(int32(x) / int32(y)) })},
		"IntRem":      {builder.IntRem, orAllOnes(func(x, y uint32) uint32 { return uint32(int32(x) % int32(y)) })},
		"UintDiv":     {builder.UintDiv, orAllOnes(func(x, y uint32) uint32 { return x / y })},
		"UintRem":     {builder.UintRem, orAllOnes(func(x, y uint32) uint32 { return x % y })},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bench := newBench(t, c.build, func(x, y, got uint32) {
				if want := c.want(x, y); got != want {
					t.Fatalf("%s(%#x, %#x) = %#x, want %#x", name, x, y, got, want)
				}
			})
			for _, x := range edgeWords {
				for _, y := range edgeWords {
					bench.try(x, y)
				}
			}
			sweep(0, math.MaxUint32, func(x uint32) { bench.try(x, uint32(int32(scramble(x))>>(x%32))) })
			bench.flush()
		})
	}
}

func TestEveryHalf(t *testing.T) {
	widen := newBench(t, unary(builder.HalfToFloat), func(half, _, got uint32) {
		size := int(half & 0x7fff)
		want := bitsOf(halfSize(size))
		if size >= 0x7c00 {
			want = bitsOf(inf) | uint32(size&0x3ff)<<13
		}
		if want |= half >> 15 << 31; got != want {
			t.Fatalf("HalfToFloat(%#x) = %#x, want %#x", half, got, want)
		}
	})
	narrow := newBench(t, unary(builder.FloatToHalf), func(x, _, got uint32) {
		if want := nearestHalf(x, 0); got != want {
			t.Fatalf("FloatToHalf(%#x) = %#x, want %#x", x, got, want)
		}
	})
	for half := range 1 << 16 {
		if widen.try(uint32(half), 0); half < 0x7c00 {
			tie := bitsOf((halfSize(half) + halfSize(half+1)) / 2)
			for x := tie - 1; x <= tie+1; x++ {
				narrow.try(x, 0)
			}
		}
	}
	widen.flush()
	narrow.flush()
}
