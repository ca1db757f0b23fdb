package arm64

import (
	"math/rand/v2"
	"testing"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// TestGrainsHold works out random expressions, and holds each value to its grain.
func TestGrainsHold(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	word := func() uint32 {
		exponents := []uint32{0, 1, 2, 24, 25, 48, 49, 50, 64, 103, 126, 127, 128, 151, 255}
		mantissas := []uint32{0, 0, 1, 0x400000, 0x7fffff, dice.Uint32N(1 << 23)}
		return dice.Uint32()&signBit | exponents[dice.IntN(len(exponents))]<<23 | mantissas[dice.IntN(len(mantissas))]
	}
	for range 5000 {
		const count = 24
		p, s, words := ir.NewProgram(), make(grains, count), make([]uint32, count)
		var values []*ir.Value
		for i := range count {
			v := p.NewValue(ir.OpFAdd+ir.Op(dice.IntN(int(ir.OpIToF-ir.OpFAdd+1))), ir.Word)
			switch {
			case i < 3:
				v.Op, words[i] = ir.OpInput, word()
			case i < 6:
				words[i] = word()
				v.Op, v.Aux = ir.OpConst, words[i]
			default:
				var operands [3]uint32
				for k := range v.Op.Arity() {
					v.Args[k] = values[dice.IntN(i)]
					operands[k] = words[v.Args[k].ID]
				}
				words[i] = ir.Fold(v.Op, operands[0], operands[1], operands[2])
				s.add(v)
			}
			values = append(values, v)
			if size := words[i] &^ signBit; size >= smallest && size < 0x7f800000 && !exact(0).SetMantExp(exact(words[i]), -int(s.of(v))).IsInt() {
				t.Fatalf("%s gave %08x, with a grain of %d", v.Op, words[i], s.of(v))
			}
		}
	}
}

func TestAResultIsWhatAnyBreakPasses(t *testing.T) {
	b := ir.NewBuilder(ir.NewProgram(), false)
	var chosen *ir.Value
	b.Func("main", nil, nil, func([]*ir.Value, ir.Slot, *ir.Label) {
		slot := b.NewSlots(b.Float(0))
		b.If(b.WordToMask(b.Input(0)), func() { b.Set(slot, b.Float(0.25)) }, nil)
		chosen = b.Get(slot)
	})
	s := make(grains, b.Program.NumValues)
	b.Program.Walk(func(v *ir.Value) { s.add(v) })
	if got := s.of(chosen); chosen.Op != ir.OpResult || got != -2 {
		t.Errorf("the %s of 0 or 0.25 has a grain of %d", chosen.Op, got)
	}
}
