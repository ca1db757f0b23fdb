package regalloc

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A jump is an instruction of Code, and the moves that must come with it.
type jump struct {
	at    int
	moves []move
}

// A move is part of a jump. If it has a pass, it gives a phi its value.
type move struct {
	to, from Loc
	pass
}

// resolve turns a slot's index in spills into its number. It has no branch, since none could be predicted.
func (a *allocator) resolve(l Loc) Loc {
	isSlot := int32(l>>1&^l) & 1
	return l ^ a.renumbering[isSlot*(l.N()+1)]
}

// finish completes the function that starts at Code[first], with its slots, at most so many stores, and the
// moves of its jumps. The moves of a conditional jump go after the function, out of the way.
func (a *allocator) finish(first, stores int) {
	spare := a.newSlot(ir.Word)
	added := stores
	a.renumbering = slices.Grow(a.renumbering, len(a.spills)+1-len(a.renumbering))
	for i := len(a.renumbering) - 1; i < len(a.spills); i++ {
		home := a.spills[i].home
		a.renumbering = append(a.renumbering, home^home.numbered(int32(i)))
	}
	for i := range a.jumps {
		j := &a.jumps[i]
		j.moves = a.sequencer.order(a.placed(j.moves), spare)
		added += len(j.moves)
	}
	// The function is moved up by as much as it can grow, and then rewritten in place.
	end := len(a.Code)
	a.Code = slices.Grow(a.Code, added)
	work := a.Code[first+added : end+added]
	copy(work, a.Code[first:])
	a.Code = a.Code[:first]
	var detours []Instr
	jumps := a.jumps
	for i := range work {
		instr := &work[i]
		if len(jumps) > 0 && jumps[0].at == first+i {
			moves := jumps[0].moves
			if jumps = jumps[1:]; instr.Action == Jump {
				if a.Code = appendMoves(a.Code, moves); work[i+1].Action == Label && work[i+1].N == instr.N {
					continue
				}
			} else if len(moves) > 0 {
				label := a.newLabel()
				detours = append(appendMoves(append(detours, Instr{Action: Label, N: label}), moves), Instr{Action: Jump, N: instr.N})
				instr.N = label
			}
		}
		dst, src := a.resolve(instr.Dst), a.resolve(instr.Src[0])
		if instr.Action != Move || dst != src && src.Kind() != Nowhere {
			a.Code = append(a.Code, *instr)
			done := &a.Code[len(a.Code)-1]
			done.Dst, done.Src[0], done.Src[1], done.Src[2] = dst, src, a.resolve(instr.Src[1]), a.resolve(instr.Src[2])
		}
		if v := instr.Value; v != nil && dst.Kind() == Register {
			if s := a.spillOf(v); s != nil {
				store := a.add(Move, nil)
				store.Dst, store.Src[0] = s.home, dst
			}
		}
	}
	a.Code = append(a.Code, detours...)
}

func appendMoves(code []Instr, moves []move) []Instr {
	for _, m := range moves {
		code = append(code, Instr{Action: Move, Dst: m.to, Src: [3]Loc{m.from}})
	}
	return code
}

// placed returns the moves between registers and slots that some moves between values come to.
func (a *allocator) placed(moves []move) []move {
	needed := make([]move, 0, len(moves))
	add := func(to, from Loc) {
		if from = a.resolve(from); (to.Kind() != from.Kind() || to.N() != from.N()) && from.Kind() != Nowhere {
			needed = append(needed, move{to: to, from: from})
		}
	}
	for _, m := range moves {
		if m.to.Kind() == Register {
			add(m.to, m.from)
		}
		if m.phi != nil && a.spillOf(m.phi) != nil && !a.sharesSlot(m.pass) {
			add(a.spillOf(m.phi).home, m.from)
		}
	}
	return needed
}

// A sequencer orders moves that are meant all at once, so that none overwrites what another has yet to read.
type sequencer struct{ places []place }

type place struct {
	readers int32
	waiting *move // to write here
}

func (s *sequencer) place(l Loc) *place {
	index := int(l.N())
	switch l.Kind() {
	case Leaf:
		index = maxRegisters // nothing is moved to a leaf, so one place does for all
	case Slot:
		index += maxRegisters + 1
	}
	return &s.places[index]
}

// order is given a spare slot that is later than all others.
func (s *sequencer) order(moves []move, spare Loc) []move {
	if len(moves) < 2 {
		return moves
	}
	s.places = append(s.places, make([]place, maxRegisters+2+int(spare.N())-len(s.places))...)
	for _, m := range moves {
		s.place(m.from).readers++
	}
	ordered := make([]move, 0, len(moves))
	// try makes a move if nothing has yet to read its destination, and then any move that waited for it.
	try := func(to *place) {
		for to.waiting != nil && to.readers == 0 {
			m := to.waiting
			ordered, to.waiting = append(ordered, *m), nil
			to = s.place(m.from)
			to.readers--
		}
	}
	for i := range moves {
		to := s.place(moves[i].to)
		to.waiting = &moves[i]
		try(to)
	}
	// Only cycles are left. One value waits in the spare slot while its cycle turns.
	for i := range moves {
		if m := &moves[i]; s.place(m.to).waiting != nil {
			from := s.place(m.from)
			spare = newLoc(Slot, m.from.Type(), spare.N())
			ordered, m.from = append(ordered, move{to: spare, from: m.from}), spare
			s.place(spare).readers++
			from.readers--
			try(from)
		}
	}
	return ordered
}
