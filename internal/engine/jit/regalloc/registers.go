package regalloc

import (
	"math/bits"
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

const (
	FirstMask    = 32
	maxRegisters = 40
	none         = -1
)

// A state says which value is in each register.
type state [maxRegisters]*ir.Value

type class uint8

const vectors, masks class = 0, 1

func (a *allocator) classOf(v *ir.Value) class {
	if v.Type == ir.Mask && a.Masks > 0 {
		return masks
	}
	return vectors
}

// registers returns a bit for each register of a class.
func (a *allocator) registers(c class) uint64 {
	if c == masks {
		return (1<<uint(a.Masks) - 1) << FirstMask
	}
	return 1<<uint(a.Vectors) - 1
}

func registerLoc(r int, v *ir.Value) Loc { return newLoc(Register, v.Type, int32(r)) }

func (a *allocator) registerOf(v *ir.Value) int { return int(a.info[v.ID].register) - 1 }

func (a *allocator) occupy(r int, v *ir.Value) Loc {
	a.state[r], a.info[v.ID].register = v, int8(r+1)
	a.taken |= 1 << (r & 63)
	return registerLoc(r, v)
}

func (a *allocator) release(r int) {
	if r != none && a.state[r] != nil {
		a.vacate(r, &a.info[a.state[r].ID])
	}
}

// vacate is release for a caller that knows what the register holds.
func (a *allocator) vacate(r int, held *valueInfo) {
	held.register, a.state[r] = 0, nil
	a.taken &^= 1 << (r & 63)
}

// adopt makes s the present state, without the values that have died.
func (a *allocator) adopt(s *state) {
	for a.taken != 0 {
		a.release(bits.TrailingZeros64(a.taken))
	}
	for r, v := range s {
		if v != nil && a.info[v.ID].end > a.at {
			a.occupy(r, v)
		}
	}
}

// memory returns a value's place in memory, and so sees to it that the value is there.
func (a *allocator) memory(v *ir.Value) Loc {
	info := &a.info[v.ID]
	switch {
	case v.Op == ir.OpUndef:
		info.cheapness = 3
		return newLoc(Nowhere, v.Type, 0)
	case v.Op.IsLeaf():
		if info.memory == 0 {
			a.Leaves = append(a.Leaves, v)
			info.memory, info.cheapness = int32(len(a.Leaves)), 3
		}
		return newLoc(Leaf, v.Type, info.memory-1)
	case info.memory == 0:
		a.spills = append(a.spills, spill{home: newLoc(Slot, v.Type, 0), life: span{info.start, info.end}})
		info.memory, info.cheapness = int32(len(a.spills)), 1
	}
	return newLoc(Slot, v.Type, info.memory-1)
}

func (a *allocator) locate(v *ir.Value) Loc {
	if r := a.registerOf(v); r != none {
		return registerLoc(r, v)
	}
	return a.memory(v)
}

func (a *allocator) countFree(c class) int { return bits.OnesCount64(a.registers(c) &^ a.taken) }

// take returns a free register outside the locked set, evicting a value if it must.
func (a *allocator) take(c class, locked uint64) int {
	allowed := a.registers(c) &^ locked
	if free := allowed &^ a.taken; free != 0 {
		return bits.TrailingZeros64(free)
	}
	victim, latest := none, int64(-1)
	for ; allowed != 0; allowed &= allowed - 1 {
		r := bits.TrailingZeros64(allowed)
		v := a.state[r]
		if distance := int64(a.distance(v)) << (a.info[v.ID].cheapness & 3); distance > latest {
			victim, latest = r, distance
		}
	}
	a.release(victim)
	return victim
}

// soon is the distance within which a value that is read from memory is worth a free register.
const soon = 24

// hasRoom reports whether such a value should be loaded, rather than used from memory. With 32 registers that
// pays even if another must make way: a processor may load only one vector of 512 bits in a cycle.
func (a *allocator) hasRoom() bool { return a.Vectors > 16 || a.countFree(vectors) > 3 }

// storedBy returns the earlier read, if any, that leaves this one's word in its slot.
func (a *allocator) storedBy(v *ir.Value) *ir.Value {
	if b := a.Bundles.Of(v); b != nil && v != b.Reads[0] {
		return b.Reads[0]
	}
	return nil
}

func (a *allocator) compute(v *ir.Value) {
	if v.Op == ir.OpRead && a.storedBy(v) != nil {
		a.info[v.ID].start = a.info[a.storedBy(v).ID].start
		a.add(Compute, v).Dst = a.memory(v)
		return
	}
	var locked uint64
	var src [3]Loc
	complete := true
	for i, arg := range &v.Args {
		if arg == nil {
			continue
		}
		if r := a.registerOf(arg); r != none {
			locked, src[i] = locked|1<<(r&63), registerLoc(r, arg)
		} else {
			complete = false
		}
	}
	if !complete {
		locked = a.fetch(v, &src, locked)
	}
	instr := a.add(Compute, v)
	instr.Src[0], instr.Src[1], instr.Src[2] = src[0], src[1], src[2]

	temps := a.Temps(v)
	for i := range temps {
		r := a.take(vectors, locked)
		instr.Temps[i], locked = uint8(r), locked|1<<r
	}
	overwrites := v.Aux != 0 && a.Overwrites != nil && a.Overwrites(v)
	if temps == 0 && !overwrites {
		locked = 0
	}
	info, class, fused := &a.info[v.ID], a.classOf(v), v.Op.IsFused()
	reuse, hint := none, none
	if info.passed != 0 {
		hint = a.hinted(v)
	}
	for i, loc := range &src {
		if loc.Kind() != Register {
			continue
		}
		// A fused op overwrites an operand, which may as well be a constant that is not needed soon.
		arg, r := v.Args[i], int(loc.N())
		if held := &a.info[arg.ID]; held.end <= a.at || fused && reuse == none && arg.Op.IsLeaf() && a.distance(arg) >= soon {
			if a.vacate(r, held); temps == 0 && (i == 0 || !overwrites) && (r >= FirstMask) == (class == masks) && (reuse == none || r == hint) {
				reuse = r
			}
		}
	}
	if v.Type != ir.None {
		r := hint
		if r == none || a.state[r] != nil || locked>>uint(r)&1 != 0 || (fused || overwrites) && reuse != none {
			r = reuse
		}
		if r == none {
			r = a.take(class, locked)
		}
		if instr.Dst = a.occupy(r, v); info.end <= a.at {
			a.release(r)
		}
	}
}

// fetch finds places for the operands that are not in the locked registers, and locks any that it loads. One operand
// may stay in memory: the one that will not be wanted again for longest.
func (a *allocator) fetch(v *ir.Value, src *[3]Loc, locked uint64) uint64 {
	stays, latest := none, int32(0)
	for i, arg := range &v.Args {
		if arg != nil && src[i] == 0 && a.classOf(arg) == vectors {
			if distance := a.distance(arg); distance >= latest {
				stays, latest = i, distance
			}
		}
	}
	if stays != none {
		arg := v.Args[stays]
		isImmediate := arg.Op == ir.OpConst && (stays == 1 && v.Op >= ir.OpShl && v.Op <= ir.OpSar || v.Op == ir.OpSelect && arg.Aux == 0)
		if v.Args[(stays+1)%3] == arg || v.Args[(stays+2)%3] == arg || !isImmediate && latest < soon && a.hasRoom() {
			stays = none
		}
	}
	for i, arg := range &v.Args {
		switch {
		case arg == nil || src[i] != 0:
		case i == stays:
			src[i] = a.memory(arg)
		default:
			r := a.registerOf(arg)
			if r == none {
				r = a.load(arg, locked)
			}
			locked, src[i] = locked|1<<(r&63), registerLoc(r, arg)
		}
	}
	return locked
}

// hinted returns the register that would spare a move when v is handed to a phi.
func (a *allocator) hinted(v *ir.Value) int {
	for range 4 {
		passed := a.info[v.ID].passed
		if passed == 0 {
			return none
		}
		jump, i := a.handovers[passed-1].jump, a.handovers[passed-1].input
		if jump.Op == ir.OpRepeat {
			return slices.Index(a.loops[jump.Target].header[:], jump.Target.Params[i])
		}
		if edges := a.edges[jump.Target]; len(edges) > 0 {
			if r := slices.Index(edges[0].state[:], edges[0].inputs[i]); r != none && a.classOf(edges[0].inputs[i]) == a.classOf(v) {
				return r
			}
		}
		v = jump.Target.Results[i]
	}
	return none
}

func (a *allocator) load(v *ir.Value, locked uint64) int {
	r := a.take(a.classOf(v), locked)
	instr := a.add(Move, nil)
	instr.Dst, instr.Src[0] = a.occupy(r, v), a.memory(v)
	return r
}
