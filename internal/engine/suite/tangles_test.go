package suite

import (
	"fmt"
	"testing"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
)

// A tangle is a random program of the runs of ops that the optimiser or a back end rewrites. They feed each other and share
// their parts far more often than a random shader's do.
type tangle struct {
	mathlib.Builder
	dice         *writer
	words, masks []*ir.Value
}

// recent favours the last few values.
func (g *tangle) recent(values []*ir.Value) *ir.Value {
	return values[len(values)-1-g.dice.IntN(min(len(values), pick(g.dice, 2, 4, 64)))]
}

func (g *tangle) word() *ir.Value {
	if !g.dice.oneIn(4) {
		return g.recent(g.words)
	}
	const half, one, infinity = 0x3f000000, 0x3f800000, 0x7f800000
	return g.Uint(pick[uint32](g.dice, 0, 0, 1, half, one, infinity, infinity+1, ir.CanonicalNaN) | pick[uint32](g.dice, 0, signBit))
}

func (g *tangle) mask() *ir.Value {
	var m *ir.Value
	switch choice := g.dice.IntN(8); {
	case choice == 0 && len(g.masks) > 0:
		return g.recent(g.masks)
	case choice == 1:
		m = g.Op2(pick(g.dice, ir.OpAnd, ir.OpAndNot, ir.OpOr), g.mask(), g.mask())
	case choice == 2:
		m = g.IsNaN(g.word())
	default:
		m = g.Op2(pick(g.dice, ir.OpFEq, ir.OpFNe, ir.OpFLt, ir.OpFLe, ir.OpFNotLt, ir.OpFNotLe), g.word(), g.word())
	}
	g.masks = append(g.masks, m)
	return m
}

func (g *tangle) grow(steps int) {
	for range steps {
		x := g.step()
		g.words = append(g.words, x)
	}
}

// branch returns x, or where a mask holds, what some more steps come to.
func (g *tangle) branch(x *ir.Value) *ir.Value {
	result := g.NewSlots(x)
	g.If(g.mask(), func() {
		inner := *g
		inner.grow(1 + g.dice.IntN(4))
		g.Set(result, inner.recent(inner.words))
	}, nil)
	return g.Get(result)
}

// nearest returns the least of some distances, which mostly have one form.
func (g *tangle) nearest(least, radius *ir.Value) *ir.Value {
	forms := []func(x, y *ir.Value) *ir.Value{g.FSub, g.FSub, g.FMul, g.FAdd, func(x, _ *ir.Value) *ir.Value { return x }}
	usual := pick(g.dice, forms...)
	for i := range 2 + g.dice.IntN(4) {
		x := g.word()
		distance := pick(g.dice, usual, usual, usual, pick(g.dice, forms...))(g.Sqrt(pick(g.dice, g.Abs(x), g.FMul(x, x), g.Abs(x), x)), radius)
		if i == 0 && g.dice.oneIn(2) {
			least = distance
		} else if g.dice.oneIn(2) {
			least = g.Min(least, distance)
		} else {
			least = g.Min(distance, least)
		}
	}
	return least
}

func (g *tangle) step() *ir.Value {
	x, y := g.word(), g.word()
	choose := func(x, y *ir.Value) *ir.Value {
		if g.dice.oneIn(2) {
			x, y = y, x
		}
		return g.Select(g.mask(), x, y)
	}
	switch g.dice.IntN(15) {
	case 0, 1:
		return choose(x, y)
	case 2, 3:
		return choose(g.Op2(pick(g.dice, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFMin, ir.OpFMax), x, y), pick(g.dice, x, y))
	case 4:
		x, y = g.Op1(ir.OpBits, x), g.Op1(ir.OpBits, y)
		return choose(g.Op2(pick(g.dice, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpXor, ir.OpShl, ir.OpSar, ir.OpUMin), x, y), pick(g.dice, x, y))
	case 5, 6:
		return pick(g.dice, g.Min, g.Max)(x, y)
	case 7:
		return pick(g.dice, g.Exp2, g.Log2, g.FloatToInt, g.Sin, g.Tanh, g.Atan)(x)
	case 8:
		return g.Op3(pick(g.dice, ir.OpFMA, ir.OpFNMS), x, y, g.word())
	case 9:
		g.words = append(g.words, g.FDiv(g.word(), y))
		return g.FDiv(x, y)
	case 10:
		return pick(g.dice, g.FAdd, g.FSub, g.FMul, g.Pow)(x, y)
	case 11:
		return g.branch(x)
	case 12, 13:
		return g.nearest(pick(g.dice, x, g.Float(2)), y)
	}
	return pick(g.dice, g.Abs, g.Neg, g.Floor, g.Sqrt, g.Canon)(x)
}

func TestTangledIdioms(t *testing.T) {
	t.Parallel()
	eachSeed(t, effort(20, 300), func(t *testing.T, seed uint64) {
		var batch engine.Batch
		dice := newWriter(^seed)
		for plane := range batch.In {
			for lane := range batch.In[plane] {
				batch.In[plane][lane] = pick(dice, pick(dice, edges...), 0) | pick[uint32](dice, 0, signBit)
			}
		}
		compareIR(t, fmt.Sprint("seed ", seed), func(b mathlib.Builder) {
			g := &tangle{Builder: b, dice: newWriter(seed), words: []*ir.Value{b.Input(0), b.Input(1), b.Input(2)}}
			g.grow(pick(g.dice, 4, 8, 16, 64))
			for plane := range 1 + g.dice.IntN(engine.Planes) {
				// A Canon hides from the ops before it that their bits are seen, and so frees them to be rewritten.
				x := g.recent(g.words)
				b.Output(plane, pick(g.dice, x, b.Canon(x)))
			}
		}, batch)
	})
}
