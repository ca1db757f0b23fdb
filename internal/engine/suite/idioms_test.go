package suite

import (
	"fmt"
	"testing"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/engine/jit"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
)

// compareIR holds each JIT to the unoptimised interpreter, on a batch of inputs.
func compareIR(t *testing.T, name string, build func(mathlib.Builder), batch engine.Batch) {
	t.Helper()
	run := func(s setup) engine.Batch {
		b := ir.NewBuilder(ir.NewProgram(), false)
		b.Func("main", nil, nil, func([]*ir.Value, ir.Slot, *ir.Label) { build(mathlib.Builder{Builder: b}) })
		kernel, err := engine.Compile(s, b.Program, !s.unoptimised, nil)
		if err != nil {
			t.Fatalf("%v, %s: %v", s, name, err)
		}
		worker := kernel.NewWorker()
		worker.Bind(kernel.Buffers(nil))
		result := batch
		if err := engine.Run(t.Context(), kernel, worker, &result, engine.BatchLanes); err != nil {
			t.Fatalf("%v, %s: %v", s, name, err)
		}
		return result
	}
	want := run(reference)
	for _, s := range setups(0) {
		if e, ok := s.Engine.(jit.Engine); !ok || e.Parts == 0 {
			continue
		}
		for plane, words := range run(s).Out {
			for lane, word := range words {
				if in, want := &batch.In, want.Out[plane][lane]; word != want {
					t.Fatalf("%v, %s: output %d of (%08x, %08x, %08x) is %08x, want %08x", s, name, plane, in[0][lane], in[1][lane], in[2][lane], word, want)
				}
			}
		}
	}
}

// An origin makes an operand of which a back end may know something: its sign, that it is a number, or that it is whole.
type origin func(b mathlib.Builder, x *ir.Value) *ir.Value

func constantOrigin(bits uint32) origin {
	return func(b mathlib.Builder, _ *ir.Value) *ir.Value { return b.Uint(bits) }
}

var origins = []origin{
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return x },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.Abs(x) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.Neg(b.Abs(x)) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.Canon(x) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.FSub(x, b.Float(1)) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.Neg(b.FSub(x, b.Float(1))) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.FMul(x, x) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.Sqrt(x) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.Floor(x) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.IToF(x) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.Max(x, b.Float(0)) },
	func(b mathlib.Builder, x *ir.Value) *ir.Value { return b.FMin(b.Float(0), x) },
	constantOrigin(0), constantOrigin(signBit), constantOrigin(signBit | 1), constantOrigin(0x3f7ffffe), constantOrigin(0x7f800001),
}

// TestIdioms tries the runs of ops that a back end may do in fewer instructions, where it knows enough.
func TestIdioms(t *testing.T) {
	t.Parallel()
	words := []uint32{0, 1, 0x00800001, 0x3f7ffffe, 0x3f800000, 0x4f000000, 0x7f800001, 0x7fc00000}
	var batch engine.Batch
	for lane := range engine.BatchLanes {
		for plane, n := range []int{lane % 16, lane / 16, lane * 7 % 16} {
			batch.In[plane][lane] = words[n/2] | uint32(n%2)<<31
		}
	}
	for i, first := range origins {
		for k, second := range origins {
			if (i+k)%effort(3, 1) != 0 {
				continue
			}
			name := fmt.Sprintf("origins %d and %d", i, k)
			compareIR(t, name, func(b mathlib.Builder) {
				x, y := first(b, b.Input(0)), second(b, b.Input(1))
				// An FMin that is also an output gets a Canon, which would hide it from the search for Min.
				for plane, v := range []*ir.Value{b.Min(x, y), b.Max(x, y), b.FMin(y, x), b.FMax(y, x), b.FMul(x, y), b.FloatToInt(x)} {
					b.Output(plane, v)
				}
			}, batch)
			compareIR(t, name+", compared", func(b mathlib.Builder) {
				x, y, z := first(b, b.Input(0)), second(b, b.Input(1)), b.Input(2)
				unequal, atLeast, above := b.Not(b.FEq(x, y)), b.Not(b.FLt(x, y)), b.Not(b.FLe(x, z))
				for plane, mask := range []*ir.Value{unequal, b.And(atLeast, b.WordToMask(z)), b.AndNot(b.FLt(y, z), atLeast), b.And(above, unequal)} {
					b.Output(plane, b.Select(mask, b.Int(3), z))
				}
				b.Output(4, b.FMA(x, y, z))
				b.Output(5, b.FMS(x, z, y))
			}, batch)
		}
	}
}

// edges has the ends of each class of float, and numbers whose powers and quotients reach those ends.
var edges = []uint32{
	0, 1, 0x007fffff, 0x00800000, 0x00800001, 0x00ffffff, 0x0c000001, 0x33000000, 0x3f000000, 0x3f7fffff, 0x3f800000, 0x3f800001,
	0x3fffffff, 0x40000000, 0x40400000, 0x42fbffff, 0x42fc0000, 0x42fc0001, 0x42fe0000, 0x42ffffff, 0x43000000, 0x43010000, 0x4b000001,
	0x4f000000, 0x7e800000, 0x7e800001, 0x7f000000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff,
}

// onEdges tries each pair of edges, with either sign.
func onEdges(t *testing.T, name string, build func(b mathlib.Builder, x, y *ir.Value) []*ir.Value) {
	t.Helper()
	signed := func(i int) uint32 { return edges[i/2%len(edges)] | uint32(i%2)<<31 }
	for first := 0; first < 4*len(edges)*len(edges); first += engine.BatchLanes {
		var batch engine.Batch
		for lane := range engine.BatchLanes {
			batch.In[0][lane], batch.In[1][lane] = signed(first+lane), signed((first+lane)/(2*len(edges)))
		}
		compareIR(t, name, func(b mathlib.Builder) {
			for plane, v := range build(b, b.Input(0), b.Input(1)) {
				b.Output(plane, v)
			}
		}, batch)
	}
}

func TestEdgesOfIdioms(t *testing.T) {
	t.Parallel()
	type (
		builder = mathlib.Builder
		value   = *ir.Value
	)
	onEdges(t, "powers", func(b builder, x, y value) []value {
		return []value{b.Exp2(x), b.Log2(y), b.Pow(x, y), b.Pow(x, b.Float(5)), b.Tanh(y)}
	})
	onEdges(t, "classes", func(b builder, x, y value) []value {
		zero, infinity := b.Float(0), b.Uint(0x7f800000)
		return []value{
			b.Select(b.FLt(zero, x), b.Float(1), b.Select(b.FLt(x, zero), b.Float(-1), zero)),
			b.Select(b.IsNaN(x), y, x),
			b.Select(b.FLe(x, zero), y, x),
			b.Select(b.FEq(b.Abs(x), infinity), b.Float(0.5), y),
			b.Select(b.FLt(y, zero), b.Uint(ir.CanonicalNaN), x),
			b.Select(b.FEq(y, zero), y, b.Uint(signBit)),
		}
	})
	onEdges(t, "masked ops", func(b builder, x, y value) []value {
		return []value{
			b.Canon(b.Select(b.FLt(x, y), b.FSub(x, y), x)),
			b.Canon(b.Select(b.FLe(x, y), x, b.FDiv(x, y))),
			b.Canon(b.Select(b.FLt(y, x), b.FSub(y, x), x)),
			b.Select(b.FEq(x, y), x, b.Add(y, x)),
			b.Select(b.AndNot(b.Lt(x, y), b.FLt(x, b.Float(2))), b.Op2(ir.OpShl, x, b.Int(3)), x),
			b.Select(b.And(b.FLe(b.Float(2), y), b.Lt(y, x)), x, y),
		}
	})
	onEdges(t, "quotients", func(b builder, x, y value) []value {
		return []value{b.FDiv(x, y), b.FDiv(b.Float(3), y), b.FDiv(y, y), b.FDiv(x, b.Float(0x1.8p126)), b.FDiv(x, b.Float(0))}
	})
}

func scrambledBatch() (batch engine.Batch) {
	for lane := range batch.In[0] {
		batch.In[0][lane] = uint32(lane) * 2654435761
	}
	return batch
}

func TestEveryShuffle(t *testing.T) {
	t.Parallel()
	for first := uint32(0); first < 256; first += 4 {
		compareIR(t, fmt.Sprint("patterns from ", first), func(b mathlib.Builder) {
			for low := range uint32(4) {
				b.Output(int(low), b.Shuffle(b.Input(0), [4]uint32{low, first >> 2 & 3, first >> 4 & 3, first >> 6}))
			}
		}, scrambledBatch())
	}
}

// Immediates run out: this has megabytes of code under one branch, and of variables before its constants.
func TestLongDistances(t *testing.T) {
	t.Parallel()
	const size, divisions = 1 << 19, 17000
	compareIR(t, "a large program", func(b mathlib.Builder) {
		b.Program.Vars = []ir.Var{{Size: size}, {Size: 8}}
		b.Declare(0)
		b.Declare(1)
		x := b.Input(0)
		index := b.Shr(x, 13)
		b.Store(1, 7, nil, x)
		b.Store(0, 0, index, x)
		b.If(b.Lt(x, b.Int(-2_000_000_000)), func() {
			y := x
			for i := range divisions {
				y = b.Xor(x, b.Op2(ir.OpDiv, y, b.Int(2*i+3)))
				x = b.Add(x, y)
			}
			b.Store(0, 0, index, x)
		}, func() {})
		b.Store(1, 0, b.And(index, b.Int(3)), b.Load(ir.Word, 0, 0, index))
		b.Output(0, b.Load(ir.Word, 1, 0, b.And(index, b.Int(3))))
		b.Output(1, b.Load(ir.Word, 1, 7, nil))
	}, scrambledBatch())
}
