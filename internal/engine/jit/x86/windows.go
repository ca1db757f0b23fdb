package x86

import (
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/engine/jit/abi"
	"github.com/welkin-gfx/welkin/internal/engine/jit/regalloc"
	"github.com/welkin-gfx/welkin/internal/ir"
)

// Most shaders overflow the cache of decoded instructions, and then run only as fast as their bytes are
// fetched. A displacement takes one byte instead of four if it is within 128 of a register. EVEX scales
// that reach, but VEX does not: it is eight vectors. So each spare register opens a window on eight more,
// and those that are used most are put there.
var windows = [...]byte{rcx, rsi, r8, r9, r10, r11, r13, r15}

const windowBytes = 256

func (e *emitter) openWindows() {
	for i := range windows {
		e.openWindow(i)
	}
}

func (e *emitter) openWindow(i int) {
	e.quad(lea, windows[i], at(rbx, e.windowed+int32(i)*windowBytes+windowBytes/2))
}

// byDemand orders the slots and the leaves that are used, the most used first. The lower half of each word is a slot,
// or past those, an index in leaves.
func (e *emitter) byDemand() (order []uint64, leaves []*ir.Value) {
	const passesOfALoop, callsOfAFunction = 8, 64
	leaves = append(slices.Clip(e.listing.Leaves), e.word(signBit), e.word(signBit-1))
	// Registers are counted too, which is quicker than to tell them apart.
	var uses [regalloc.Kinds][]float32
	for kind, places := range e.places {
		uses[kind] = make([]float32, len(places)+2)
	}
	neg, abs := &uses[regalloc.Leaf][len(leaves)-2], &uses[regalloc.Leaf][len(leaves)-1]
	var weight float32
	for i := range e.listing.Code {
		in := &e.listing.Code[i]
		second := in.Src[1]
		switch {
		case in.Action == regalloc.Enter:
			if weight = callsOfAFunction; e.isMain(in.N) {
				weight = 1
			}
		case in.Value == nil:
		case in.Action == regalloc.Label:
			weight *= passesOfALoop
		case in.Action == regalloc.Jump:
			weight /= passesOfALoop
		case in.Value.Op == ir.OpNeg:
			*neg += weight
		case in.Value.Op == ir.OpAbs:
			*abs += weight
		case shifts[in.Value.Op] != 0 && second.Kind() == regalloc.Leaf:
			second = 0 // an immediate
		}
		uses[in.Dst.Kind()][in.Dst.N()] += weight
		uses[in.Src[0].Kind()][in.Src[0].N()] += weight
		uses[second.Kind()][second.N()] += weight
		uses[in.Src[2].Kind()][in.Src[2].N()] += weight
	}
	// Positive floats sort as their bits do, and integers are the quickest to sort.
	keys := make([]uint64, 0, e.listing.Slots+len(leaves))
	for i, n := range slices.Concat(uses[regalloc.Slot][:e.listing.Slots], uses[regalloc.Leaf]) {
		if n != 0 {
			keys = append(keys, uint64(^math.Float32bits(n))<<32|uint64(i))
		}
	}
	slices.Sort(keys)
	return keys, leaves
}

const unplaced = ^operand(0)

// placeOperands lays out the slots and the leaves.
func (e *emitter) placeOperands() {
	registers, slots := make([]operand, regalloc.FirstMask+e.Masks), slices.Repeat([]operand{unplaced}, e.listing.Slots)
	for r := range registers {
		if registers[r] = reg(vectorRegister(int32(r))); r >= regalloc.FirstMask {
			registers[r] = reg(byte(r - regalloc.FirstMask + 1))
		}
	}
	e.places = [...][]operand{
		regalloc.Nowhere: {at(rbx, e.staging)}, regalloc.Register: registers,
		regalloc.Slot: slots, regalloc.Leaf: make([]operand, len(e.listing.Leaves)),
	}
	if e.windowed = int32(e.Size); !e.wide {
		e.fillWindows()
	}
	for i := range slots {
		if slots[i] == unplaced {
			slots[i] = at(rbx, e.reserve(1))
		}
	}
	for i, leaf := range e.listing.Leaves {
		e.places[regalloc.Leaf][i] = e.pooled(abi.Leaf, leaf)
	}
}

func (e *emitter) fillWindows() {
	order, leaves := e.byDemand()
	for _, key := range order {
		slot, entry := int(uint32(key)), abi.Entry{Kind: abi.Leaf}
		if slot >= e.listing.Slots {
			entry.Value = leaves[slot-e.listing.Slots]
		}
		if _, placed := e.entries[keyOf(entry)]; placed {
			continue
		}
		used := int32(e.Size) - e.windowed
		if used == int32(len(windows))*windowBytes {
			return
		}
		offset, o := e.reserve(1), at(windows[used/windowBytes], used%windowBytes-windowBytes/2)
		if entry.Value == nil {
			e.places[regalloc.Slot][slot] = o
			continue
		}
		e.entries[keyOf(entry)] = o
		entry.Offset, entry.Words = offset, e.vector/4
		e.Pool = append(e.Pool, entry)
	}
}
