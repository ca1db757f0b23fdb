package jit

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/spmd"
)

// chains builds that many independent runs of products, which advance together.
func chains(count, length int) *ir.Program {
	p := ir.NewProgram()
	p.Masked = true
	b := ir.NewBuilder(p, false)
	b.Func("main", nil, nil, func([]*ir.Value, ir.Slot, *ir.Label) {
		values := make([]*ir.Value, count)
		for i := range values {
			values[i] = b.Input(0)
		}
		for range length {
			for i, v := range values {
				values[i] = b.FMul(v, v)
			}
		}
		for _, v := range values {
			b.Output(0, v)
		}
	})
	return p
}

func TestPacketWidth(t *testing.T) {
	for _, c := range []struct {
		name                string
		count, length, want int
	}{
		{"a short chain", 1, 200, 8},
		{"one chain, which waits on itself", 1, 1000, 4},
		{"more chains than registers", 20, 50, 2},
		{"a chain too long to copy four times", 1, 20000, 2},
		{"a chain too long to copy", 1, 50000, 1},
	} {
		p := chains(c.count, c.length)
		if got := AVX2.Target().Parts(p); got != c.want {
			t.Errorf("%s has %d parts, want %d", c.name, got, c.want)
		}
	}
}

func TestAShortProgramThatBranchesHasAtMost64Lanes(t *testing.T) {
	p := ir.NewProgram()
	p.Masked = true
	b := ir.NewBuilder(p, false)
	b.Func("main", nil, nil, func([]*ir.Value, ir.Slot, *ir.Label) {
		b.If(b.IsNaN(b.Input(0)), func() { b.Output(0, b.Input(1)) }, nil)
	})
	for e, want := range map[Engine]int{NEON: 8, AVX2: 8, AVX512: 4} {
		if got := e.Target().Parts(p); got != want {
			t.Errorf("%s has %d parts, want %d", e.Name(), got, want)
		}
	}
}

func TestAShortProgramWithADivergentLoopHasAtMost32Lanes(t *testing.T) {
	p := ir.NewProgram()
	b := ir.NewBuilder(p, false)
	b.Func("main", nil, nil, func([]*ir.Value, ir.Slot, *ir.Label) {
		x := b.NewSlots(b.Input(0))
		b.Loop(nil, []ir.Slot{x}, func(exit *ir.Label) {
			b.If(b.IsNaN(b.Get(x)), func() { b.Break(exit) }, nil)
			b.Set(x, b.FMul(b.Get(x), b.Get(x)))
		})
		b.Output(0, b.Get(x))
	})
	for e, want := range map[Engine]int{NEON: 8, AVX2: 4} {
		if got := e.Target().Parts(spmd.Mask(p, true)); got != want {
			t.Errorf("%s has %d parts, want %d", e.Name(), got, want)
		}
	}
}
