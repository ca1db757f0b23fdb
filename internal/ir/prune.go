package ir

import "slices"

// Prune removes, in place, all that no output depends on: instructions, parameters, results, stores
// to variables that are never read, whole constructs and functions. A loop with no known bound is
// kept, since it may be the one that never ends.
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
		roots:  make(map[*Value]*Func, len(p.Funcs)),
	}
	m.mark(p.Main().Root)
	reached := make([]bool, len(p.Funcs))
	reached[p.Main().Index] = true
	for _, f := range slices.Backward(p.Funcs) {
		if reached[f.Index] {
			m.survey(f, reached)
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
	for i, f := range p.Funcs {
		f.Index = i
		m.sweep(f.Root.Body)
	}
}

type marker struct {
	live   []bool
	work   []*Value
	owners []*Value   // of each loop parameter and result
	stores [][]*Value // of each variable, with its declarations
	calls  [][]*Value // of each function
	roots  map[*Value]*Func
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

func (m *marker) survey(f *Func, reached []bool) {
	m.roots[f.Root] = f
	f.Root.Body.Walk(func(v *Value) {
		switch {
		case v.Op == OpOutput, v.Op == OpLoop && v.Trips == 0:
			m.mark(v)
		case v.Op == OpStore, v.Op == OpDeclare:
			m.stores[v.Space] = append(m.stores[v.Space], v)
		case v.Op == OpCall:
			reached[v.Callee.Index] = true
			m.calls[v.Callee.Index] = append(m.calls[v.Callee.Index], v)
		}
		if v.Control != nil {
			for _, phi := range v.Params {
				m.owners[phi.ID] = v
			}
			for _, phi := range v.Results {
				m.owners[phi.ID] = v
			}
		}
	})
}

// spread marks what an instruction needs besides its arguments.
func (m *marker) spread(v *Value) {
	switch owner := m.owners[v.ID]; {
	case v.Op == OpLoad:
		m.markAll(m.stores[v.Space])
		m.stores[v.Space] = nil
	case v.Op == OpCall:
		m.markAll(v.Inputs)
		m.mark(v.Callee.Root)
	case v.Op.IsConstruct():
		m.markAll(v.Breaks)
		if v.Op == OpLoop && v.Repeat() != nil {
			m.mark(v.Repeat())
		}
		// A live function keeps its signature and all its calls.
		if f := m.roots[v]; f != nil {
			m.markAll(m.calls[f.Index])
			m.markAll(v.Results)
			for _, jump := range v.Breaks {
				m.markAll(jump.Inputs)
			}
		}
	case v.Op == OpResult && owner != nil:
		m.mark(owner)
		for _, jump := range owner.Breaks {
			m.mark(jump.Inputs[v.Aux])
		}
	case v.Op == OpParam && owner != nil:
		m.mark(owner.Inputs[v.Aux])
		if repeat := owner.Repeat(); repeat != nil {
			m.mark(repeat.Inputs[v.Aux])
		}
	}
}

func (m *marker) sweep(r *Region) {
	r.Code = slices.DeleteFunc(r.Code, func(v *Value) bool { return !m.live[v.ID] })
	for _, v := range r.Code {
		if !v.Op.IsConstruct() {
			continue
		}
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
