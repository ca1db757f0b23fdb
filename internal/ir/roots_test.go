package ir

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Each test is tried at the floats on both sides of its bound, where one that is out by an ulp would show.
func TestComparedRootsKeepEveryResult(t *testing.T) {
	dice, rewritten := rand.New(rand.NewPCG(5, 6)), 0
	constant := func() uint32 {
		if special := []uint32{0, signBit, 1, 0x00800000, 0x7f7fffff, infinity, CanonicalNaN}; dice.IntN(4) == 0 {
			return special[dice.IntN(len(special))]
		}
		return math.Float32bits(float32(math.Ldexp(dice.Float64()-0.2, dice.IntN(40)-20)))
	}
	for range 2000 {
		op, radius, limit, flipped := OpFLt+Op(dice.IntN(4)), constant(), constant(), dice.IntN(2) == 0
		compare := func(b *Builder, square *Value) *Value {
			x, y := b.FSub(b.Sqrt(b.Abs(square)), b.Uint(radius)), b.Uint(limit)
			if flipped {
				x, y = y, x
			}
			return b.Op2(op, x, y)
		}
		b := NewBuilder(NewProgram(), true)
		b.Func("main", nil, nil, func([]*Value, Slot, *Label) {
			test := compare(b, b.Input(0))
			bound, square := test.Args[0], test.Args[1]
			if bound.Op != OpConst {
				bound, square = square, bound
			}
			if square.Op != OpAbs {
				return
			}
			rewritten++
			for _, bits := range []uint32{bound.Aux - 1, bound.Aux, bound.Aux + 1, 0, 1, infinity, CanonicalNaN, dice.Uint32() >> 1} {
				operands := map[*Value]uint32{bound: bound.Aux, square: bits}
				if got, want := Fold(test.Op, operands[test.Args[0]], operands[test.Args[1]], 0), compare(b, b.Uint(bits)).Aux; got != want {
					t.Fatalf("%s of sqrt(%08x) - %08x and %08x, flipped %t, gave %08x", op, bits, radius, limit, flipped, got)
				}
			}
		})
	}
	if rewritten < 500 {
		t.Errorf("only %d tests lost their root", rewritten)
	}
}
