package printer

import (
	"maps"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// A varSet is never changed once made, so that nodes can share one.
type varSet map[*tree.Var]bool

// A union of more than maxVars is taken to hold every variable, which is safe, and keeps the time linear.
const maxVars = 256

var everyVar = varSet{nil: true}

func (s varSet) has(v *tree.Var) bool { return s[v] || s[nil] }

func (s varSet) with(other varSet) varSet {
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

func (s varSet) meets(other varSet) bool {
	if len(s) > len(other) {
		s, other = other, s
	}
	for v := range s {
		if v == nil || other.has(v) {
			return true
		}
	}
	return false
}

// effects is what running some code does, besides yield a value.
type effects struct {
	uses, writes varSet // uses has only variables that can change, and has those in writes too
	discards     bool
	derives      bool // it reads the other pixels of its quad
}

func (e effects) with(other effects) effects {
	return effects{e.uses.with(other.uses), e.writes.with(other.writes), e.discards || other.discards, e.derives || other.derives}
}

// clashes reports whether it matters which of two runs first.
func (e effects) clashes(other effects) bool {
	return e.writes.meets(other.uses) || other.writes.meets(e.uses)
}

func (e effects) none() bool { return len(e.writes) == 0 && !e.discards }

// An analysis remembers the effects of expressions, and those that each function has on its callers.
type analysis struct {
	exprs map[tree.Expr]effects
	funcs map[*tree.Func]effects
}

func newAnalysis() *analysis { return &analysis{map[tree.Expr]effects{}, map[*tree.Func]effects{}} }

func (a *analysis) of(e tree.Expr) effects {
	found, known := a.exprs[e]
	if known {
		return found
	}
	tree.Walk(e, func(node tree.Node) bool {
		if child, ok := node.(tree.Expr); ok && child != e {
			found = found.with(a.of(child))
			return false
		}
		return true
	})
	for _, target := range tree.Targets(e) {
		written := varSet{tree.Root(target): true}
		found = found.with(effects{uses: written, writes: written})
	}
	switch e := e.(type) {
	case *tree.Ref:
		if e.Var.Written {
			found.uses = varSet{e.Var: true}
		}
	case *tree.Call:
		found = found.with(a.ofCall(e.Func))
	case *tree.Builtin:
		found.derives = found.derives || e.TakesDerivatives()
	}
	a.exprs[e] = found
	return found
}

// ofCode returns the effects of a statement on the variables that keep accepts.
func (a *analysis) ofCode(code tree.Stmt, keep func(*tree.Var) bool) effects {
	found := effects{uses: varSet{}, writes: varSet{}}
	gather := func(into, from varSet) {
		for v := range from {
			if v == nil || keep(v) {
				into[v] = true
			}
		}
	}
	tree.Walk(code, func(node tree.Node) bool {
		switch n := node.(type) {
		case *tree.Discard:
			found.discards = true
		case tree.Expr:
			own := a.of(n)
			found.discards, found.derives = found.discards || own.discards, found.derives || own.derives
			gather(found.uses, own.uses)
			gather(found.writes, own.writes)
			return false
		}
		return true
	})
	return found
}

func (a *analysis) ofCall(f *tree.Func) effects {
	found, known := a.funcs[f]
	if !known {
		found = a.ofCode(f.Body, func(v *tree.Var) bool { return v.Storage == tree.Global || v.Storage == tree.Output })
		a.funcs[f] = found
	}
	return found
}

// setsFirst reports whether statements plainly give all of a variable a value before anything can see it.
func (a *analysis) setsFirst(list []tree.Stmt, v *tree.Var) bool {
	for _, s := range list {
		if eval, ok := s.(*tree.Eval); ok && a.sets(eval.X, v) {
			return true
		}
		returns := false
		tree.Walk(s, func(node tree.Node) bool {
			_, found := node.(*tree.Return)
			returns = returns || found
			return !returns
		})
		if own := a.ofCode(s, func(other *tree.Var) bool { return other == v }); returns || own.discards || own.uses.has(v) {
			return false
		}
	}
	return false
}

func (a *analysis) sets(e tree.Expr, v *tree.Var) bool {
	whole := func(target tree.Expr) bool {
		ref, ok := target.(*tree.Ref)
		return ok && ref.Var == v
	}
	switch e := e.(type) {
	case *tree.Assign:
		return e.Op == tree.NoOp && whole(e.Target) && !a.of(e.Value).uses.has(v)
	case *tree.Call:
		sets := false
		for i, arg := range e.Args {
			if whole(arg) && e.Func.Params[i].Storage == tree.Out {
				sets = true
			} else if a.of(arg).uses.has(v) {
				return false
			}
		}
		return sets && !a.ofCall(e.Func).uses.has(v)
	}
	return false
}
