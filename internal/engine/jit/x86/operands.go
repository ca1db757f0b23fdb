package x86

import (
	"github.com/welkin-gfx/welkin/internal/engine/jit/abi"
	"github.com/welkin-gfx/welkin/internal/engine/jit/regalloc"
	"github.com/welkin-gfx/welkin/internal/ir"
)

// op emits a full-width vector instruction.
func (e *emitter) op(op *opcode, dst, v byte, o operand) {
	if e.wide {
		e.evex(op, 0, dst, v, o)
	} else {
		e.vex(op, 1, dst, v, o)
	}
}

func vectorRegister(n int32) byte {
	if n >= scratch {
		n++
	}
	return byte(n)
}

func (e *emitter) operand(l regalloc.Loc) operand { return e.places[l.Kind()][l.N()] }

// An entryKey names an entry of the pool by its kind and the ID of its value.
type entryKey uint64

func keyOf(entry abi.Entry) entryKey {
	if entry.Value == nil {
		return entryKey(entry.Kind)
	}
	return entryKey(entry.Kind) | entryKey(entry.Value.ID+1)<<8
}

func (e *emitter) pooled(kind abi.EntryKind, v *ir.Value) operand {
	entry := abi.Entry{Kind: kind, Value: v}
	if o, found := e.entries[keyOf(entry)]; found {
		return o
	}
	size := int(e.vector)
	if e.wide && kind == abi.ReadStart {
		size = 8
	} else if e.wide && kind != abi.LaneNumbers {
		size = 4
	}
	e.Below = (e.Below + 2*size - 1) / size * size
	o := at(rbx, int32(-e.Below))
	if size == 4 {
		o |= wordFlag
	}
	e.entries[keyOf(entry)] = o
	entry.Offset, entry.Words = o.disp(), int32(size/4)
	e.Pool = append(e.Pool, entry)
	return o
}

const signBit = 1 << 31

func (e *emitter) word(bits uint32) *ir.Value { return e.program.Leaf(ir.OpConst, ir.Word, 0, bits) }

func (e *emitter) constant(bits uint32) operand { return e.pooled(abi.Leaf, e.word(bits)) }

func (e *emitter) load(dst byte, from operand) {
	if from.word() {
		e.op(vbroadcastss, dst, 0, from)
	} else if !from.memory() && from.reg() > dst && !e.wide {
		e.op(vmovupsStore, from.reg(), 0, reg(dst)) // a byte shorter, if only from is past the eighth
	} else if from != reg(dst) {
		e.op(vmovups, dst, 0, from)
	}
}

// inRegister returns the operand's register, which is the scratch one if it was in memory.
func (e *emitter) inRegister(o operand) byte {
	if !o.memory() {
		return o.reg()
	}
	e.load(scratch, o)
	return scratch
}

func (e *emitter) move(to, from regalloc.Loc) {
	dst, src := e.operand(to), e.operand(from)
	switch isMask := e.wide && to.Type() == ir.Mask; {
	case !isMask && dst.memory():
		e.op(vmovupsStore, e.inRegister(src), 0, dst)
	case !isMask:
		e.load(dst.reg(), src)
	case !dst.memory():
		e.vex(kmovw, 0, dst.reg(), 0, src)
	case !src.memory():
		e.vex(kmovwStore, 0, src.reg(), 0, dst)
	default:
		e.vex(kmovw, 0, scratchMask, 0, src)
		e.vex(kmovwStore, 0, scratchMask, 0, dst)
	}
}
