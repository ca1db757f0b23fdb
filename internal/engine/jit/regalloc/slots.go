package regalloc

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A pass is one value that a jump hands to a phi.
type pass struct{ input, phi *ir.Value }

// A write is when a phi is given its values, from the first jump that does so to the last.
type write struct {
	phi *ir.Value
	span
}

// A spill is a value that has a slot. Some values share one, so that handing one to another takes no instruction.
type spill struct {
	home Loc
	life span
	// The sharers of a slot form a list, and the first of them has the rest of these.
	first, next *spill
	sharers     int
	held        span // while the slot is theirs
}

// maxSharers keeps the search for overlaps linear.
const maxSharers = 32

func (a *allocator) newSlot(typ ir.Type) Loc {
	a.Slots++
	return newLoc(Slot, typ, int32(a.Slots-1))
}

// spillOf returns nil for a value that has no slot. The pointer lasts until the next value is spilled.
func (a *allocator) spillOf(v *ir.Value) *spill {
	if index := a.info[v.ID].memory; index != 0 && !v.Op.IsLeaf() {
		return &a.spills[index-1]
	}
	return nil
}

func (a *allocator) firstSharer(v *ir.Value) *spill {
	if s := a.spillOf(v); s != nil {
		return s.first
	}
	return nil
}

func (a *allocator) sharesSlot(p pass) bool {
	s := a.firstSharer(p.phi)
	return s != nil && s == a.firstSharer(p.input)
}

// merge takes in the other's sharers, if no two are ever live together.
func (s *spill) merge(other *spill) {
	if s.sharers+other.sharers > maxSharers {
		return
	}
	last := s
	for x := s; x != nil; last, x = x, x.next {
		for y := other; y != nil; y = y.next {
			if x.life.start < y.life.end && y.life.start < x.life.end || x.life.start == y.life.start {
				return
			}
		}
	}
	for y := other; y != nil; y = y.next {
		y.first = s
	}
	last.next, s.sharers = other, s.sharers+other.sharers
	s.held = span{min(s.held.start, other.held.start), max(s.held.end, other.held.end)}
}

// assignSlots gives a phi the slot of its inputs where it can. Beyond that, it lets values use one slot
// in turn, to keep the frame in the cache.
func (a *allocator) assignSlots(spills []spill) {
	for i := range spills {
		s := &spills[i]
		s.first, s.sharers, s.held = s, 1, s.life
	}
	for _, w := range a.writes {
		if s := a.spillOf(w.phi); s != nil {
			s.held = span{w.start, max(s.life.end, w.end)}
		}
	}
	for _, p := range a.passes {
		if s, other := a.firstSharer(p.phi), a.firstSharer(p.input); s != nil && other != nil && s != other {
			s.merge(other)
		}
	}
	// Each key is a position and then an index, since integers are the quickest to sort.
	byStart, byEnd := make([]uint64, 0, len(spills)), make([]uint64, 0, len(spills))
	for i := range spills {
		if s := &spills[i]; s.first == s {
			byStart, byEnd = append(byStart, uint64(s.held.start)<<32|uint64(i)), append(byEnd, uint64(s.held.end)<<32|uint64(i))
		}
	}
	slices.Sort(byStart)
	slices.Sort(byEnd)
	var free []int32
	for _, key := range byStart {
		s := &spills[uint32(key)]
		for ; int32(byEnd[0]>>32) < s.held.start; byEnd = byEnd[1:] {
			free = append(free, spills[uint32(byEnd[0])].home.N())
		}
		var slot int32
		if n := len(free); n > 0 {
			slot, free = free[n-1], free[:n-1]
		} else {
			slot = a.newSlot(ir.Word).N()
		}
		for ; s != nil; s = s.next {
			s.home = s.home.numbered(slot)
		}
	}
}
