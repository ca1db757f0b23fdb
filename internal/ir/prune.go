package ir

import (
	"math"
	"slices"
)

// Prune removes, in place, all that no output depends on: instructions, parameters, results, stores
// to words that are never read, whole constructs, calls and functions. A loop with no known bound is
// kept, since it may be the one that never ends. So is main's signature.
//
// Everything starts dead, and life spreads backwards from the outputs: to operands, from an instruction
// to the construct around it, and from a construct to the jumps that leave it.
func (p *Program) Prune() {
	m := marker{
		work:   make([]*Value, 0, 128),
		live:   make([]bool, p.NumValues),
		owners: make([]*Value, p.NumValues),
		stores: make([][]*Value, len(p.Vars)),
		calls:  make([][]*Value, len(p.Funcs)),
		words:  map[word][]*Value{},
		roots:  make(map[*Value]*Func, len(p.Funcs)),
		pure:   pureFuncs{},
	}
	main := p.Main()
	m.mark(main.Root)
	m.markAll(main.Params)
	m.markAll(main.Root.Results)
	for _, f := range slices.Backward(p.Funcs) {
		if f == main || m.calls[f.Index] != nil {
			m.survey(f)
		}
	}
	for len(m.work) > 0 {
		v := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		for _, arg := range &v.Args {
			if arg != nil {
				m.mark(arg)
			}
		}
		if v.Region != nil {
			m.mark(v.Region.Owner)
		}
		if !v.Op.IsPure() {
			m.spread(v)
		}
	}

	p.Funcs = slices.DeleteFunc(p.Funcs, func(f *Func) bool { return !m.live[f.Root.ID] })
	// A call is swept while its callee still has its whole signature.
	for i, f := range slices.Backward(p.Funcs) {
		f.Index, f.Params = i, renumber(m.keep(f.Params, f.Params))
		m.sweepConstruct(f.Root)
	}
}

// A word is one of a variable's.
type word struct {
	variable int32
	offset   uint32
}

// anyWord is the offset for a store with an index, and for a declaration. Every load of the variable needs those.
const anyWord = math.MaxUint32

type marker struct {
	live   []bool
	work   []*Value
	owners []*Value // of each parameter and result
	// Stores stay in these until a load marks them.
	stores [][]*Value // by variable
	words  map[word][]*Value
	calls  [][]*Value // of each function
	roots  map[*Value]*Func
	pure   pureFuncs
}

func (m *marker) mark(v *Value) {
	if !m.live[v.ID] {
		m.live[v.ID] = true
		m.work = append(m.work, v)
	}
}

func (m *marker) markAll(values []*Value) {
	for _, v := range values {
		m.mark(v)
	}
}

func (m *marker) survey(f *Func) {
	m.roots[f.Root] = f
	m.own(f.Root, f.Params, f.Root.Results)
	f.Root.Body.Walk(func(v *Value) {
		switch {
		case v.Op == OpOutput, v.Op == OpLoop && v.Trips == 0:
			m.mark(v)
		case v.Op == OpStore, v.Op == OpDeclare:
			at := word{v.Space, v.Aux}
			if v.Op == OpDeclare || v.Args[0] != nil {
				at.offset = anyWord
			}
			m.stores[v.Space], m.words[at] = append(m.stores[v.Space], v), append(m.words[at], v)
		case v.Op == OpCall:
			m.calls[v.Callee.Index] = append(m.calls[v.Callee.Index], v)
		}
		if v.Control != nil {
			m.own(v, v.Params, v.Results)
		}
	})
}

func (m *marker) own(owner *Value, params, results []*Value) {
	for _, phi := range params {
		m.owners[phi.ID] = owner
	}
	for _, phi := range results {
		m.owners[phi.ID] = owner
	}
}

// spread marks what an instruction needs besides its arguments.
func (m *marker) spread(v *Value) {
	switch owner := m.owners[v.ID]; {
	case v.Op == OpLoad && v.Args[0] != nil:
		m.markAll(m.stores[v.Space])
		m.stores[v.Space] = nil
	case v.Op == OpLoad:
		for _, at := range [...]word{{v.Space, v.Aux}, {v.Space, anyWord}} {
			m.markAll(m.words[at])
			delete(m.words, at)
		}
	case v.Op == OpCall:
		m.mark(v.Callee.Root)
		for i, param := range v.Callee.Params {
			if m.live[param.ID] {
				m.mark(v.Inputs[i])
			}
		}
	case v.Op.IsConstruct():
		m.markAll(v.Breaks)
		if v.Op == OpLoop && v.Repeat() != nil {
			m.mark(v.Repeat())
		}
		if f := m.roots[v]; f != nil && m.calls[f.Index] != nil && !m.pure.isPure(f) {
			m.markAll(m.calls[f.Index])
		}
	case v.Op == OpResult:
		if m.mark(owner); owner.Op == OpCall {
			m.mark(owner.Callee.Root.Results[v.Aux])
		}
		for _, jump := range owner.Breaks {
			m.mark(jump.Inputs[v.Aux])
		}
	case v.Op == OpParam && owner.Op == OpLoop:
		m.mark(owner.Inputs[v.Aux])
		if repeat := owner.Repeat(); repeat != nil {
			m.mark(repeat.Inputs[v.Aux])
		}
	case v.Op == OpParam:
		for _, call := range m.calls[m.roots[owner].Index] {
			if m.live[call.ID] {
				m.mark(call.Inputs[v.Aux])
			}
		}
	}
}

func (m *marker) sweep(r *Region) {
	r.Code = slices.DeleteFunc(r.Code, func(v *Value) bool { return !m.live[v.ID] })
	for _, v := range r.Code {
		if v.Op.IsConstruct() {
			m.sweepConstruct(v)
		} else if v.Op == OpCall {
			v.Inputs, v.Results = m.keep(v.Inputs, v.Callee.Params), renumber(m.keep(v.Results, v.Callee.Root.Results))
		}
	}
}

func (m *marker) sweepConstruct(v *Value) {
	for _, jump := range v.Breaks {
		jump.Inputs = m.keep(jump.Inputs, v.Results)
	}
	v.Results = renumber(m.keep(v.Results, v.Results))
	if v.Op == OpLoop {
		if repeat := v.Repeat(); repeat != nil {
			repeat.Inputs = m.keep(repeat.Inputs, v.Params)
		}
		v.Inputs = m.keep(v.Inputs, v.Params)
		v.Params = renumber(m.keep(v.Params, v.Params))
	}
	m.sweep(v.Body)
	if v.Else != nil {
		m.sweep(v.Else)
	}
}

// keep returns the values whose phi is live.
func (m *marker) keep(values, phis []*Value) []*Value {
	kept := values[:0]
	for i, v := range values {
		if m.live[phis[i].ID] {
			kept = append(kept, v)
		}
	}
	return kept
}

func renumber(phis []*Value) []*Value {
	for i, v := range phis {
		v.Aux = uint32(i)
	}
	return phis
}
