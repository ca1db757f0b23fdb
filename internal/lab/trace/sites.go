package trace

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// The kinds of event, and two more kinds of site that only shape them.
const (
	assignKind    = "assign"
	branchKind    = "branch"
	callKind      = "call"
	returnKind    = "return"
	loopKind      = "loop"
	iterationKind = "iteration"
	foldKind      = "fold"
	jumpKind      = "jump"
	nanKind       = "nan"
	infinityKind  = "infinity"

	resultKind  = "result" // a call has come back
	loopEndKind = "loop end"
)

// A site is a place that logs its values.
type site struct {
	kind   string
	at     diag.Span // zero if there is no source to show
	name   string
	values []value
	// of is the function or the loop that the site opens, continues or closes.
	of any
}

type value struct {
	name string
	t    *types.Type
}

type sites struct {
	pass       *lab.Pass
	instrument lab.Instrument
	library    bool
	list       []site
	listed     map[tree.Node]bool // the nodes whose events are logged
	births     map[tree.Expr]bool
}

func newSites(pass *lab.Pass, instrument lab.Instrument, library bool) *sites {
	s := &sites{pass: pass, instrument: instrument, library: library, listed: map[tree.Node]bool{}, births: map[tree.Expr]bool{}}
	for _, v := range pass.Program.Globals {
		if v.Storage == tree.Global && !v.Implicit {
			s.findBirths(v.Init)
		}
	}
	for _, f := range pass.Reached() {
		if pass.Shows(f) {
			s.findBirths(f.Body)
		}
		if s.enters(f) {
			for _, node := range tree.Find[tree.Node](f.Body) {
				s.listed[node] = true
			}
		}
	}
	return s
}

func (s *sites) enters(f *tree.Func) bool { return s.pass.Owns(f) || s.library && s.pass.Shows(f) }

func (s *sites) add(new site) tree.Expr {
	s.list = append(s.list, new)
	return lab.Int(len(s.list) - 1)
}

// log adds a site, and returns the statements that put its values in the log, three scalars to a record.
func (s *sites) log(new site, names []string, values ...tree.Expr) (puts []tree.Stmt) {
	var scalars []tree.Expr
	for i, x := range values {
		new.values, scalars = append(new.values, value{names[i], x.Type()}), append(scalars, scalarsOf(x)...)
	}
	number := s.add(new)
	for len(scalars) == 0 || len(scalars)%3 != 0 {
		scalars = append(scalars, lab.Float(0))
	}
	for three := range slices.Chunk(scalars, 3) {
		puts = append(puts, s.instrument.Call("put", number, three[0], three[1], three[2]))
	}
	return puts
}

// logValue is log for the one value of an expression that has no effects.
func (s *sites) logValue(kind string, at diag.Span, name string, x tree.Expr) tree.Stmt {
	return &tree.Eval{X: s.tap(site{kind: kind, at: at}, name, x)}
}

func (s *sites) tap(new site, name string, x tree.Expr) tree.Expr {
	return lab.Tap(x, func(value tree.Expr) []tree.Stmt { return s.log(new, []string{name}, value) })
}

func (s *sites) rewrite() tree.Rewrite {
	return tree.Rewrite{Expr: s.expr, Stmt: s.stmt, Func: func(old, fresh *tree.Func) {
		if !s.enters(old) {
			return
		}
		var names []string
		var values []tree.Expr
		for _, param := range old.Params {
			if param.Storage != tree.Out && param.Type.Kind != types.KindSampler {
				names, values = append(names, param.Name), append(values, lab.Ref(param))
			}
		}
		entry := s.log(site{kind: callKind, at: old.At, name: old.Name, of: old}, names, values...)
		fresh.Body.List = slices.Concat([]tree.Stmt{s.instrument.Call("enter")}, entry, fresh.Body.List)
	}}
}

func (s *sites) expr(old, fresh tree.Expr) tree.Expr {
	if choice, ok := fresh.(*tree.Choice); ok && s.listed[old] && !old.IsConst() {
		choice.Cond = s.branch(old.(*tree.Choice).Cond, choice.Cond)
	}
	if s.births[old] {
		fresh = s.watchForBirth(old, fresh)
	}
	if call, ok := old.(*tree.Call); ok && (s.enters(call.Func) || s.listed[old] && s.pass.Shows(call.Func)) {
		fresh = lab.Tap(fresh, func(result tree.Expr) []tree.Stmt { return s.afterCall(call, result) })
	}
	if !s.listed[old] {
		return fresh
	}
	if assign, ok := old.(*tree.Assign); ok {
		return s.tap(site{kind: assignKind, at: assign.Target.Span()}, s.pass.Spell(assign.Target), fresh)
	}
	// What a call or a ++ leaves in its target is not its value, so the target is read again.
	for _, target := range tree.Targets(old) {
		if !lab.Writes(target, true) {
			fresh = lab.Tap(fresh, func(tree.Expr) []tree.Stmt {
				return []tree.Stmt{s.logValue(assignKind, target.Span(), s.pass.Spell(target), target)}
			})
		}
	}
	return fresh
}

func (s *sites) afterCall(call *tree.Call, result tree.Expr) (then []tree.Stmt) {
	if s.enters(call.Func) {
		then = append(then, s.instrument.Call("leave"))
	}
	back := site{kind: resultKind, name: call.Func.Name, of: call.Func}
	if s.listed[call] {
		back.at = call.At
	}
	if result.Type() == types.Void {
		return append(then, s.log(back, nil)...)
	}
	return append(then, s.log(back, []string{""}, result)...)
}

func (s *sites) branch(old, fresh tree.Expr) tree.Expr {
	return s.tap(site{kind: branchKind, at: old.Span()}, s.pass.Text(old.Span()), fresh)
}

func (s *sites) stmt(old, fresh tree.Stmt) []tree.Stmt {
	var before, after []tree.Stmt
	if _, discards := old.(*tree.Discard); discards {
		before = []tree.Stmt{s.instrument.Call("close", lab.Make(types.Bool, lab.Int(1)))}
	}
	if !s.listed[old] {
		return append(before, fresh)
	}
	jump := func(name string) {
		before = append(s.log(site{kind: jumpKind, at: old.Span(), name: name}, nil), before...)
	}
	switch n := fresh.(type) {
	case *tree.Declare:
		if n.Var.Init != nil && n.Var.Storage != tree.Const {
			after = []tree.Stmt{s.logValue(assignKind, n.Var.At, n.Var.Name, lab.Ref(n.Var))}
		}
	case *tree.If:
		n.Cond = s.branch(old.(*tree.If).Cond, n.Cond)
	case *tree.Switch:
		n.Value = s.branch(old.(*tree.Switch).Value, n.Value)
	case *tree.Loop:
		count, mark := &tree.Var{Name: "count", Type: types.Int, Written: true}, &tree.Var{Name: "mark", Type: types.Int, Written: true}
		before = append(s.log(site{kind: loopKind, at: n.At, of: old}, nil), &tree.Declare{Var: count}, &tree.Declare{Var: mark})
		iteration := s.add(site{kind: iterationKind, at: n.At, of: old, values: []value{{t: types.Int}}})
		n.Body.List = slices.Insert(n.Body.List, 0, s.instrument.Call("iterate", iteration, lab.Ref(count), lab.Ref(mark)))
		after = s.log(site{kind: loopEndKind, of: old}, nil)
	case *tree.Return:
		if n.Value == nil {
			jump("return")
		} else {
			n.Value = s.tap(site{kind: returnKind, at: n.At}, "", n.Value)
		}
	case *tree.Break:
		jump("break")
	case *tree.Continue:
		jump("continue")
	case *tree.Discard:
		jump("discard")
	}
	return slices.Concat(before, []tree.Stmt{fresh}, after)
}
