package x86

import (
	"math/bits"

	"github.com/welkin-gfx/welkin/internal/engine/jit/abi"
	"github.com/welkin-gfx/welkin/internal/engine/jit/regalloc"
	"github.com/welkin-gfx/welkin/internal/ir"
)

// isScattered reports whether the lanes of a read, a load or a store may have different indices.
func (e *emitter) isScattered(v *ir.Value) bool { return v.Args[0] != nil && e.varying[v.Args[0].ID] }

// transfer emits the ops that move words. Each index is clamped here, in idle lanes too, so no
// program can reach outside its buffers and variables.
func (e *emitter) transfer(in *regalloc.Instr, dst byte, x, y operand) {
	v, temp := in.Value, vectorRegister(int32(in.Temps[0]))
	switch v.Op {
	case ir.OpShuffle:
		e.op(vpermilps, dst, 0, x)
		e.bytes(byte(v.Aux))
	case ir.OpInput:
		e.load(dst, at(rdi, abi.Plane(v, e.vector)))
	case ir.OpOutput:
		e.op(vmovupsStore, e.inRegister(x), 0, at(rdi, abi.Plane(v, e.vector)))
	case ir.OpRead:
		if b := e.bundles[v]; b != nil {
			e.readBundled(b, in, dst, x)
			return
		}
		word := e.program.Leaf(ir.OpUniform, ir.Word, v.Space, v.Aux)
		e.op(vpminud, scratch, e.inRegister(x), e.pooled(abi.ReadLimit, word))
		e.quad(movLoad, rdx, e.pooled(abi.ReadStart, word))
		if e.isScattered(v) {
			e.gather(dst, at(rdx, 0).gathered(scratch), temp)
			return
		}
		e.vex(vmovdStore, 0, scratch, 0, reg(rax))
		e.load(dst, at(rdx, 0).plus(rax, 2)|wordFlag)
	case ir.OpLoad:
		if from := e.element(v, x); from.vsib() {
			e.gather(dst, from, temp)
		} else {
			e.load(dst, from)
		}
	case ir.OpStore:
		if to := e.element(v, x); to.vsib() {
			e.load(temp, y)
			e.scatter(to, temp)
		} else {
			e.op(vmovupsStore, e.inRegister(y), 0, to)
		}
	}
}

// element addresses a word of a variable, which holds a vector for each.
func (e *emitter) element(v *ir.Value, index operand) operand {
	size := e.program.Vars[v.Space].Size
	if e.variables[v.Space] == 0 {
		e.variables[v.Space] = e.reserve(size)
	}
	first := at(rbx, e.variables[v.Space]+int32(v.Aux)*e.vector)
	if v.Args[0] == nil {
		return first
	}
	laneBits := byte(bits.TrailingZeros(uint(e.ISA.Lanes)))
	e.op(vpminud, scratch, e.inRegister(index), e.constant(uint32(size-1)-v.Aux))
	if e.isScattered(v) {
		e.shift(ir.OpShl, scratch, reg(scratch), laneBits)
		e.op(vpor, scratch, scratch, e.pooled(abi.LaneNumbers, nil))
		return first.gathered(scratch)
	}
	e.vex(vmovdStore, 0, scratch, 0, reg(rax))
	e.scalar(shiftBy, shiftLeft, reg(rax))
	e.bytes(laneBits)
	return first.plus(rax, 2)
}

func (e *emitter) gather(dst byte, from operand, temp byte) {
	e.op(vpxor, dst, dst, reg(dst)) // a gather merges, so it would wait for the old value
	if e.wide {
		e.vex(kxnorw, 1, scratchMask, 0, reg(0))
		e.evex(vpgatherdd, scratchMask, dst, 0, from)
		return
	}
	e.op(vpcmpeqd, temp, temp, reg(temp))
	e.op(vpgatherdd, dst, temp, from)
}

func (e *emitter) scatter(to operand, x byte) {
	if e.wide {
		e.vex(kxnorw, 1, scratchMask, 0, reg(0))
		e.evex(vpscatterdd, scratchMask, x, 0, to)
		return
	}
	indices, words := e.staging, e.staging+e.vector
	e.op(vmovupsStore, to.index(), 0, at(rbx, indices))
	e.op(vmovupsStore, x, 0, at(rbx, words))
	for lane := range int32(e.ISA.Lanes) {
		e.scalar(movLoad, rax, at(rbx, indices+4*lane))
		e.scalar(movLoad, rdx, at(rbx, words+4*lane))
		e.scalar(movStore, rdx, at(rbx, to.disp()).plus(rax, 2))
	}
}
