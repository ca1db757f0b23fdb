package arm64

import (
	"github.com/welkin-gfx/welkin/internal/engine/jit/abi"
	"github.com/welkin-gfx/welkin/internal/engine/jit/regalloc"
	"github.com/welkin-gfx/welkin/internal/ir"
)

func reg(r register) operand { return operand{reg: r} }

// zeros stands for the constant 0, which needs no place in the pool.
var zeros = at(pool, -1)

func (e *emitter) operand(l regalloc.Loc) operand {
	switch l.Kind() {
	case regalloc.Register:
		return reg(register(l.N()))
	case regalloc.Slot:
		return at(arena, e.slots+l.N()*vector)
	case regalloc.Leaf:
		if !e.leaves[l.N()].memory {
			e.leaves[l.N()] = e.leaf(e.listing.Leaves[l.N()])
		}
		return e.leaves[l.N()]
	}
	return zeros
}

func (e *emitter) leaf(v *ir.Value) operand {
	if v.IsConst(0) {
		return zeros
	}
	return e.pooled(abi.Leaf, v)
}

func (e *emitter) constant(bits uint32) operand {
	return e.leaf(e.program.Leaf(ir.OpConst, ir.Word, 0, bits))
}

func (e *emitter) pooled(kind abi.EntryKind, v *ir.Value) operand {
	entry := abi.Entry{Kind: kind, Value: v}
	o, found := e.entries[entry]
	if !found {
		offset := e.reserve(1)
		o = at(pool, offset-e.poolStart)
		e.entries[entry] = o
		e.Pool = append(e.Pool, abi.Entry{Kind: kind, Offset: offset, Words: Lanes, Value: v})
	}
	return o
}

func (e *emitter) load(dst register, from operand) {
	switch {
	case from == zeros:
		e.op(zero, dst, 0, 0)
	case from.memory:
		e.memory(loadVector, dst, from)
	case from.reg != dst:
		e.op(orr, dst, from.reg, from.reg)
	}
}

// inRegister returns the operand's register, which is the scratch one if it was in memory. The
// parts of a packet share one load of a pool entry.
func (e *emitter) inRegister(o operand) register {
	if !o.memory {
		return o.reg
	}
	if o != e.inScratch {
		if e.load(scratch, o); o.reg == pool {
			e.inScratch = o
		}
	}
	return scratch
}

// inSpare loads what an op needs besides its operands.
func (e *emitter) inSpare(o operand) register {
	e.load(spare, o)
	return spare
}

func (e *emitter) move(to, from operand) {
	if to.memory {
		e.memory(storeVector, e.inRegister(from), to)
	} else {
		e.load(to.reg, from)
	}
}
