package tree

import "maps"

// A VarSet is never changed once made, so that nodes can share one.
type VarSet map[*Var]bool

// A union of more than maxVars is taken to hold every variable, which is safe, and keeps the time linear.
const maxVars = 256

var everyVar = VarSet{nil: true}

func (s VarSet) Has(v *Var) bool { return s[v] || s[nil] }

func (s VarSet) With(other VarSet) VarSet {
	if len(s) < len(other) {
		s, other = other, s
	}
	if len(s) > maxVars || s[nil] || other[nil] {
		return everyVar
	}
	for v := range other {
		if !s[v] {
			s = maps.Clone(s)
			maps.Copy(s, other)
			break
		}
	}
	return s
}

func (s VarSet) meets(other VarSet) bool {
	if len(s) > len(other) {
		s, other = other, s
	}
	for v := range s {
		if v == nil || other.Has(v) {
			return true
		}
	}
	return false
}

// Effects is what running some code does, besides yield a value.
type Effects struct {
	Uses, Writes VarSet // Uses has only variables that can change, and has those in Writes too
	Discards     bool
	Derives      bool // it reads the other pixels of its quad
}

func (e Effects) With(other Effects) Effects {
	return Effects{e.Uses.With(other.Uses), e.Writes.With(other.Writes), e.Discards || other.Discards, e.Derives || other.Derives}
}

// Clashes reports whether it matters which of two runs first.
func (e Effects) Clashes(other Effects) bool {
	return e.Writes.meets(other.Uses) || other.Writes.meets(e.Uses)
}

func (e Effects) None() bool { return len(e.Writes) == 0 && !e.Discards }

// An Analysis remembers the effects of expressions, and those that each function has on its callers.
type Analysis struct {
	exprs map[Expr]Effects
	funcs map[*Func]Effects
}

func NewAnalysis() *Analysis { return &Analysis{map[Expr]Effects{}, map[*Func]Effects{}} }

func (a *Analysis) Of(e Expr) Effects {
	found, known := a.exprs[e]
	if known {
		return found
	}
	Walk(e, func(node Node) bool {
		if child, ok := node.(Expr); ok && child != e {
			found = found.With(a.Of(child))
			return false
		}
		return true
	})
	for _, target := range Targets(e) {
		written := VarSet{Root(target): true}
		found = found.With(Effects{Uses: written, Writes: written})
	}
	switch e := e.(type) {
	case *Ref:
		if e.Var.Written {
			found.Uses = VarSet{e.Var: true}
		}
	case *Call:
		found = found.With(a.OfCall(e.Func))
	case *Builtin:
		found.Derives = found.Derives || e.TakesDerivatives()
	}
	a.exprs[e] = found
	return found
}

// OfCode returns the effects of a statement on the variables that keep accepts.
func (a *Analysis) OfCode(code Stmt, keep func(*Var) bool) Effects {
	found := Effects{Uses: VarSet{}, Writes: VarSet{}}
	gather := func(into, from VarSet) {
		for v := range from {
			if v == nil || keep(v) {
				into[v] = true
			}
		}
	}
	Walk(code, func(node Node) bool {
		switch n := node.(type) {
		case *Discard:
			found.Discards = true
		case Expr:
			own := a.Of(n)
			found.Discards, found.Derives = found.Discards || own.Discards, found.Derives || own.Derives
			gather(found.Uses, own.Uses)
			gather(found.Writes, own.Writes)
			return false
		}
		return true
	})
	return found
}

func (a *Analysis) OfCall(f *Func) Effects {
	found, known := a.funcs[f]
	if !known {
		found = a.OfCode(f.Body, func(v *Var) bool { return v.Storage == Global || v.Storage == Output })
		a.funcs[f] = found
	}
	return found
}
