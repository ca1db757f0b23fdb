package regalloc

import (
	"cmp"
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

type move struct{ to, from Loc }

func (a *allocator) newSlot(typ ir.Type) Loc {
	a.Slots++
	return Loc{Slot, typ, int32(a.Slots - 1)}
}

// assignSlots lets values share a slot when their lives do not touch, to keep the frame in the cache.
func (a *allocator) assignSlots() {
	byStart, byEnd := a.spilled, slices.Clone(a.spilled)
	end := func(info *valueInfo) int32 { return max(info.end, info.slotEnd) }
	slices.SortStableFunc(byStart, func(x, y *valueInfo) int { return cmp.Compare(x.start, y.start) })
	slices.SortStableFunc(byEnd, func(x, y *valueInfo) int { return cmp.Compare(end(x), end(y)) })
	var free []int32
	for _, info := range byStart {
		// A loop's parameters are written one position before they start.
		for end(byEnd[0]) < info.start-1 {
			free, byEnd = append(free, byEnd[0].home.N), byEnd[1:]
		}
		if n := len(free); n > 0 {
			info.home, free = Loc{Slot, info.value.Type, free[n-1]}, free[:n-1]
		} else {
			info.home = a.newSlot(info.value.Type)
		}
	}
}

func (a *allocator) resolve(l Loc) Loc {
	if l.Kind == Slot {
		return a.info[l.N].home
	}
	return l
}

// finish appends the function to the listing, with its slots, its stores and the moves of its jumps.
// The moves of a conditional jump go after the function, out of the way.
func (a *allocator) finish() {
	a.assignSlots()
	spare := a.newSlot(ir.Word)
	var detours []Instr
	for i, instr := range a.work {
		switch instr.Action {
		case Jump:
			a.Code = a.sequence(a.Code, a.moves[i], spare)
			if next := a.work[i+1]; next.Action == Label && next.N == instr.N {
				continue
			}
		case JumpIfAny, JumpIfNone:
			if moves := a.sequence(nil, a.moves[i], spare); len(moves) > 0 {
				label := a.newLabel()
				detours = append(append(append(detours, Instr{Action: Label, N: label}), moves...), Instr{Action: Jump, N: instr.N})
				instr.N = label
			}
		}
		instr.Dst = a.resolve(instr.Dst)
		for k, src := range instr.Src {
			instr.Src[k] = a.resolve(src)
		}
		if instr.Action != Move || instr.Dst != instr.Src[0] && instr.Src[0].Kind != Nowhere {
			a.Code = append(a.Code, instr)
		}
		if v := instr.Value; v != nil && instr.Dst.IsRegister() && a.info[v.ID].spilled {
			a.Code = append(a.Code, Instr{Action: Move, Dst: a.info[v.ID].home, Src: [3]Loc{instr.Dst}})
		}
	}
	a.Code = append(a.Code, detours...)
}

// sequence orders moves that are meant all at once, so that none overwrites what another has yet to read.
func (a *allocator) sequence(code []Instr, moves []move, spare Loc) []Instr {
	if len(moves) == 0 {
		return code
	}
	key := func(l Loc) Loc { return Loc{Kind: l.Kind, N: l.N} }
	var pending []move
	readers := map[Loc]int{}
	for _, m := range moves {
		if m.to, m.from = a.resolve(m.to), a.resolve(m.from); key(m.to) != key(m.from) && m.from.Kind != Nowhere {
			pending = append(pending, m)
			readers[key(m.from)]++
		}
	}
	for len(pending) > 0 {
		blocked := pending[:0]
		for _, m := range pending {
			if readers[key(m.to)] > 0 {
				blocked = append(blocked, m)
				continue
			}
			code = append(code, Instr{Action: Move, Dst: m.to, Src: [3]Loc{m.from}})
			readers[key(m.from)]--
		}
		if len(blocked) == len(pending) {
			// Only cycles are left. One value waits in the spare slot while its cycle turns.
			m := &blocked[0]
			spare.Type = m.from.Type
			code = append(code, Instr{Action: Move, Dst: spare, Src: [3]Loc{m.from}})
			readers[key(m.from)]--
			m.from = spare
		}
		pending = blocked
	}
	return code
}
