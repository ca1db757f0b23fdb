package ir

import (
	"math"
	"math/rand/v2"
	"testing"
)

// trueFacts returns all that holds of a word.
func trueFacts(bits uint32) Facts {
	x, zero := float64(math.Float32frombits(bits)), bits&infinity == 0
	return NotNaN.when(x == x) | NotNegative.when(zero || !(x < 0)) |
		NotMinusZero.when(!zero || bits < signBit) | NotPlusZero.when(!zero || bits >= signBit) |
		NotTiny.when(zero || !(math.Abs(x) < math.Ldexp(1, tinyExponent))) |
		Canonical.when(Fold(OpCanon, bits, 0, 0) == bits) | Quiet.when(x == x || bits&CanonicalNaN == CanonicalNaN)
}

// TestFactsAndRulesHold builds random expressions through an optimising builder. Each value must have the bits that
// the ops asked for would give, and every fact that is claimed of it.
func TestFactsAndRulesHold(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	word := func() uint32 {
		exponents := []uint32{0, 0, 1, 2, 24, 25, 48, 49, 50, 64, 72, 73, 103, 126, 127, 127, 128, 151, 254, 255}
		mantissas := []uint32{0, 0, 0, 1, 0x400000, 0x7fffff, dice.Uint32N(1 << 23)}
		return dice.Uint32()&signBit | exponents[dice.IntN(len(exponents))]<<23 | mantissas[dice.IntN(len(mantissas))]
	}
	const inputs, rounds = 3, 16
	var claimed [8]int
	for range 4000 {
		type sample struct {
			*Value
			want [rounds]uint32
		}
		var samples []sample
		b := NewBuilder(NewProgram(), true)
		recent := func() sample { return samples[len(samples)-1-dice.IntN(min(len(samples), 2+dice.IntN(16)))] }
		apply := func(op Op, args ...sample) (s sample) {
			args = append(args[:op.Arity()], sample{}, sample{})
			s.Value = b.Op3(op, args[0].Value, args[1].Value, args[2].Value)
			Apply(op, s.want[:], args[0].want[:], args[1].want[:], args[2].want[:])
			return s
		}
		b.Func("main", nil, nil, func([]*Value, Slot, *Label) {
			for i := range 24 {
				var s sample
				switch {
				case i < inputs:
					s.Value = b.Input(i)
					for round := range s.want {
						s.want[round] = word()
					}
				case dice.IntN(5) == 0:
					s.Value = b.Uint(word())
					for round := range s.want {
						s.want[round] = s.Aux
					}
				case dice.IntN(5) == 0:
					x, y := recent(), recent()
					cond := apply(OpFEq+Op(dice.IntN(int(OpFNotLe-OpFEq+1))), x, y)
					s = apply(OpSelect, cond, []sample{x, y}[dice.IntN(2)], []sample{x, y, recent()}[dice.IntN(3)])
				default:
					s = apply(OpFAdd+Op(dice.IntN(int(OpIToF-OpFAdd+1))), recent(), recent(), recent())
				}
				samples = append(samples, s)
			}
		})
		for round := range rounds {
			got := make([]uint32, b.Program.NumValues)
			of := func(v *Value) uint32 {
				if v == nil || v.Op == OpConst {
					return auxOf(v)
				}
				return got[v.ID]
			}
			b.Program.Walk(func(v *Value) {
				if v.Op == OpInput {
					got[v.ID] = samples[v.Aux].want[round]
				} else if v.Op.IsLanewise() {
					got[v.ID] = Fold(v.Op, of(v.Args[0]), of(v.Args[1]), of(v.Args[2]))
				}
			})
			for _, s := range samples {
				if want := s.want[round]; of(s.Value) != want || s.Facts&^trueFacts(want) != 0 {
					t.Fatalf("%s is %08x with facts %08b, want %08x\n%s", s.Op, of(s.Value), s.Facts, want, b.Program)
				}
				for bit := range claimed {
					if !s.Op.IsLeaf() {
						claimed[bit] += int(s.Facts >> bit & 1)
					}
				}
			}
		}
	}
	for bit := 0; 1<<bit <= Quiet; bit++ {
		if claimed[bit] < 1000 {
			t.Errorf("fact %08b was claimed only %d times, which shows little", 1<<bit, claimed[bit])
		}
	}
}
