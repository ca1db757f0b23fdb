package suite

import (
	"fmt"
	"testing"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
)

// TestSumsOfConstants tries the rules that drop a zero from a sum, or take an exact product out of a fused op.
func TestSumsOfConstants(t *testing.T) {
	t.Parallel()
	// Zero, a denormal, the floats on each side of where a sum can underflow, and some whose products may be rounded.
	constants := []uint32{0, 1, 0x00800000, 0x0b800000, 0x0c000000, 0x0c800000, 0x3f000000, 0x3f7ffffe, 0x7f000000, 0x7f800000}
	var batch engine.Batch
	for lane := range engine.BatchLanes {
		batch.In[0][lane] = (constants[lane/6%len(constants)] + uint32(lane%3) - 1) ^ uint32(lane%2)*signBit
	}
	for _, c := range constants {
		for _, c := range []uint32{c, c | signBit} {
			compareIR(t, fmt.Sprintf("%08x", c), func(b mathlib.Builder) {
				x, zero := b.Input(0), b.Uint(0)
				b.Output(0, b.FAdd(b.FAdd(x, b.Uint(c)), zero))
				b.Output(1, b.FAdd(b.FAdd(x, zero), b.Uint(c)))
				for op := ir.OpFMA; op <= ir.OpFNMS; op++ {
					all := zero
					for _, factor := range constants {
						all = b.Add(b.Mul(all, b.Uint(31)), b.Op1(ir.OpBits, b.Op3(op, b.Uint(c), b.Uint(factor), x)))
					}
					b.Output(2+int(op-ir.OpFMA), all)
				}
			}, batch)
		}
	}
}
