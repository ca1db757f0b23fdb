package regalloc

import (
	"cmp"
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// An edge is a jump to the end of a construct. Its moves are known only once all such jumps are.
type edge struct {
	state  state
	inputs []*ir.Value
	jump   int // in jumps
	at     int32
}

func (a *allocator) function(f *ir.Func) {
	a.measure(f)
	a.at, a.jumps, a.passes, a.writes = 0, a.jumps[:0], a.passes[:0], a.writes[:0]
	a.adopt(&state{})
	// Callers reach the parameters and results in slots that are theirs alone.
	for _, v := range slices.Concat(f.Params, f.Root.Results) {
		a.memory(v)
		a.spillOf(v).home = a.newSlot(v.Type)
	}
	firstInstr, firstSpill := len(a.Code), len(a.spills)
	a.emit(Instr{Action: Enter, N: int32(f.Index)})
	a.region(f.Root.Body)
	a.advance()
	a.connect(f.Root, &state{})
	a.emit(Instr{Action: Return, N: int32(f.Index)})
	a.assignSlots(a.spills[firstSpill:])
	a.finish(firstInstr, len(a.spills)-firstSpill)
}

func (a *allocator) region(r *ir.Region) {
	for _, v := range r.Code {
		a.advance()
		switch v.Op {
		case ir.OpBreak:
			a.leave(v, Instr{Action: Jump})
		case ir.OpRepeat:
			l := a.loops[v.Target]
			a.jump(Instr{Action: Jump, N: l.label, Value: v}, a.reconcile(&a.state, &l.header, v.Inputs, v.Target.Params))
		case ir.OpCall:
			a.call(v)
		case ir.OpBlock:
			a.region(v.Body)
			a.join(v)
		case ir.OpIf:
			a.branch(v)
			a.join(v)
		case ir.OpLoop:
			a.enter(v)
			a.region(v.Body)
			a.loop = a.loop.outer
			a.join(v)
		default:
			a.compute(v)
		}
	}
}

func (a *allocator) leave(jump *ir.Value, instr Instr) {
	a.edges[jump.Target] = append(a.edges[jump.Target], &edge{a.state, jump.Inputs, len(a.jumps), a.at})
	a.jump(instr, nil)
}

func (a *allocator) jump(instr Instr, moves []move) {
	a.jumps = append(a.jumps, jump{at: len(a.Code), moves: moves})
	a.emit(instr)
}

func isJump(r *ir.Region) bool { return r.Code[0].Op == ir.OpBreak }

// arms returns a construct's regions in the order of the listing: an arm that is nothing but a jump is first.
func arms(v *ir.Value) (first, second *ir.Region) {
	if v.Else != nil && isJump(v.Else) && (!isJump(v.Body) || v.Body.Last().Target == v) {
		return v.Else, v.Body
	}
	return v.Body, v.Else
}

// branch lays out an If. An arm that is nothing but a jump becomes the conditional jump itself.
func (a *allocator) branch(v *ir.Value) {
	cond := v.Args[0]
	if a.registerOf(cond) == none {
		a.load(cond, 0)
	}
	test := Instr{Action: JumpIfNone, Src: [3]Loc{a.locate(cond)}}
	before := a.state
	first, second := arms(v)
	if isJump(first) {
		if first == v.Body {
			test.Action = JumpIfAny
		}
		a.advance()
		a.leave(first.Last(), test)
	} else {
		test.N = a.newLabel()
		a.emit(test)
		a.adopt(&before)
		a.region(first)
		a.emit(Instr{Action: Label, N: test.N})
	}
	a.adopt(&before)
	a.region(second)
}

// join ends a construct. A value stays in a register if it has one on every path; the last path, which
// needs no jump, chooses which.
func (a *allocator) join(v *ir.Value) {
	a.advance()
	edges := a.edges[v]
	if len(edges) == 0 {
		return
	}
	last := edges[len(edges)-1]
	var joined state
	for r, held := range last.state {
		if held == nil || a.info[held.ID].end <= a.at || a.info[held.ID].start > edges[0].at {
			continue
		}
		if !slices.ContainsFunc(edges, func(e *edge) bool { return e.state[r] != held && !slices.Contains(e.state[:], held) }) {
			joined[r] = held
		}
	}
	a.adopt(&joined)
	a.placePhis(v.Results, last.inputs, &last.state)
	for _, phi := range v.Results {
		a.writes = append(a.writes, write{phi, span{edges[0].at, a.at}})
	}
	joined = a.state
	a.connect(v, &joined)
}

func (a *allocator) connect(v *ir.Value, to *state) {
	label := a.newLabel()
	for _, e := range a.edges[v] {
		j := &a.jumps[e.jump]
		a.Code[j.at].N, j.moves = label, a.reconcile(&e.state, to, e.inputs, v.Results)
	}
	delete(a.edges, v)
	a.emit(Instr{Action: Label, N: label})
}

// placePhis gives registers to the phis that are wanted soonest, where their inputs are if it can.
func (a *allocator) placePhis(phis, inputs []*ir.Value, from *state) {
	if len(phis) == 0 {
		return
	}
	order := make([]int, len(phis))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, k int) int { return cmp.Compare(a.distance(phis[i]), a.distance(phis[k])) })
	var placed uint64
	room := [...]int{vectors: a.Vectors - 3, masks: a.Masks - 2}
	var later []*ir.Value
	for _, i := range order {
		phi := phis[i]
		c, r := a.classOf(phi), slices.Index(from[:], inputs[i])
		switch {
		case room[c] <= 0 || r == none && a.countFree(c) <= len(later)+2 && a.distance(phi) > soon:
			continue
		case r != none && a.state[r] == nil:
			a.occupy(r, phi)
			placed |= 1 << r
		default:
			later = append(later, phi)
		}
		room[c]--
	}
	for _, phi := range later {
		r := a.hinted(phi)
		if r == none || a.state[r] != nil {
			r = a.take(a.classOf(phi), placed)
		}
		a.occupy(r, phi)
		placed |= 1 << r
	}
}

// enter starts a loop. Values from outside keep only the registers that the loop's own can spare.
func (a *allocator) enter(v *ir.Value) {
	l, before := a.loops[v], a.state
	a.advance()
	a.loop = l
	a.adopt(&before)
	var outside []*ir.Value
	for _, held := range a.state[:a.Vectors] {
		if held != nil {
			outside = append(outside, held)
		}
	}
	slices.SortStableFunc(outside, func(x, y *ir.Value) int { return cmp.Compare(a.distance(x), a.distance(y)) })
	for _, held := range outside[min(max(a.Vectors-1-l.pressure, 0), len(outside)):] {
		a.release(a.registerOf(held))
	}
	a.placePhis(v.Params, v.Inputs, &before)
	l.header, l.label = a.state, a.newLabel()
	a.jump(Instr{Action: Jump, N: l.label}, a.reconcile(&before, &l.header, v.Inputs, v.Params))
	a.emit(Instr{Action: Label, N: l.label, Value: v})
	for _, phi := range v.Params {
		a.writes = append(a.writes, write{phi, span{l.start - 1, l.end}})
	}
}

// call passes everything through the callee's slots, and keeps no register.
func (a *allocator) call(v *ir.Value) {
	for i, input := range v.Inputs {
		a.emit(Instr{Action: Move, Dst: a.memory(v.Callee.Params[i]), Src: [3]Loc{a.locate(input)}})
	}
	a.adopt(&state{})
	a.emit(Instr{Action: Call, N: int32(v.Callee.Index), Value: v})
	for i, result := range v.Results {
		if a.info[result.ID].end > a.at {
			r := a.take(a.classOf(result), 0)
			a.emit(Instr{Action: Move, Dst: a.occupy(r, result), Src: [3]Loc{a.memory(v.Callee.Root.Results[i])}, Value: result})
		}
	}
}

// reconcile returns the moves, all at once, that take one state to another and give phis their inputs.
func (a *allocator) reconcile(from, to *state, inputs, phis []*ir.Value) []move {
	moves := make([]move, 0, len(phis))
	find := func(s *state, v *ir.Value) Loc {
		if r := slices.Index(s[:], v); r != none {
			return registerLoc(r, v)
		}
		return a.memory(v)
	}
	for r, v := range to {
		if v != nil && from[r] != v && !slices.Contains(phis, v) {
			moves = append(moves, move{to: registerLoc(r, v), from: find(from, v)})
		}
	}
	for i, phi := range phis {
		moves = append(moves, move{find(to, phi), find(from, inputs[i]), pass{inputs[i], phi}})
		a.passes = append(a.passes, pass{inputs[i], phi})
	}
	return moves
}
