package printer

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// Drivers work out operands in any order. So an operand that clashes with a later one is put in a variable
// first, by a statement. Where that statement must not always run, the ?:, && or || round it becomes an if.
// The same turns into statements what WebGL bans from ?: and the comma operator.

// keep works out a value now, and returns its name.
func (w *writer) keep(t *types.Type, c code) code {
	if t == types.Void {
		w.statement(c)
		return code{}
	}
	name := w.temporary("held")
	w.linef("%s = %s;", w.declarator(t, name), c.within(assignment))
	return atom(name)
}

func (w *writer) statement(c code) {
	if c.text != "" {
		w.linef("%s;", c.text)
	}
}

// before prints an expression that must be worked out before the effects in later.
func (w *writer) before(e tree.Expr, later tree.Effects) code {
	c := w.expr(e)
	if w.effects.Of(e).Clashes(later) && e.Type().Kind != types.KindSampler {
		return w.keep(e.Type(), c)
	}
	return c
}

// effect runs an expression whose value is not wanted.
func (w *writer) effect(e tree.Expr) {
	switch {
	case w.effects.Of(e).None():
	case e.Type().Kind == types.KindSampler:
		for _, part := range tree.Parts(e) {
			w.effect(part)
		}
	default:
		w.statement(w.expr(e))
	}
}

// arguments prints the arguments of a call or a constructor. Those that are written stay places, unless
// two of them overlap: variables then stand in for them, and copyBack is to follow the call.
func (w *writer) arguments(args []tree.Expr, written []bool, callee *tree.Func) (codes []code, copyBack []line) {
	later := make([]tree.Effects, len(args))
	for i := len(args) - 1; i > 0; i-- {
		later[i-1] = later[i].With(w.effects.Of(args[i]))
	}
	var targets []tree.Expr
	var during tree.Effects
	if callee != nil {
		during = w.effects.OfCall(callee)
	}
	for i, isWritten := range written {
		if isWritten {
			root := tree.VarSet{tree.Root(args[i]): true}
			targets, during = append(targets, args[i]), during.With(tree.Effects{Uses: root, Writes: root})
		}
	}
	codes = make([]code, len(args))
	for i, arg := range args {
		if written == nil || !written[i] {
			codes[i] = w.before(arg, later[i])
			continue
		}
		stale := callee != nil && callee.Params[i].Storage == tree.InOut && later[i].Writes.Has(tree.Root(arg))
		if !stale && !slices.ContainsFunc(targets, func(other tree.Expr) bool { return other != arg && w.overlap(arg, other) }) {
			codes[i] = w.place(arg, later[i].With(during))
			continue
		}
		target := w.place(arg, later[i].With(during).With(w.effects.Of(arg)))
		codes[i] = w.keep(arg.Type(), target)
		copyBack = append(copyBack, line{text: target.text + " = " + codes[i].text + ";"})
	}
	return codes, copyBack
}

// overlap reports whether two places may share a scalar.
func (p *printer) overlap(a, b tree.Expr) bool {
	if tree.Root(a) != tree.Root(b) {
		return false
	}
	first, second := p.path(a), p.path(b)
	for i := range min(len(first), len(second)) {
		if first[i] != nil && second[i] != nil && !slices.ContainsFunc(first[i], func(k int) bool { return slices.Contains(second[i], k) }) {
			return false
		}
	}
	return true
}

// path returns the parts that each step from a variable to a place selects. It has nil where that is not known.
func (p *printer) path(e tree.Expr) [][]int {
	var x tree.Expr
	var parts []int
	switch e := e.(type) {
	case *tree.Member:
		x, parts = e.X, []int{e.Field}
	case *tree.Swizzle:
		x, parts = e.X, e.Components
	case *tree.Index:
		x = e.X
		if index, ok := p.fixedIndex(e); ok {
			parts = []int{index}
		}
	default:
		return nil
	}
	if _, swizzled := x.(*tree.Swizzle); swizzled {
		return p.path(x)
	}
	return append(p.path(x), parts)
}

// detached prints an expression that may not be run, and returns its statements in place of writing them.
func (w *writer) detached(e tree.Expr) (c code, first []line) {
	if e != nil {
		first = w.aside(func() { c = w.expr(e) })
	}
	return c, first
}

// canSkip reports whether an operand may stay under ?:, && or ||. HLSL works out all of their operands.
func (w *writer) canSkip(e tree.Expr) bool { return !w.HLSL || w.effects.Of(e).None() }

func (w *writer) shortCircuit(e *tree.Binary) code {
	x := w.expr(e.X)
	y, first := w.detached(e.Y)
	if first == nil && w.canSkip(e.Y) {
		return infix(x, e.Op, y)
	}
	result := w.keep(types.Bool, x)
	if e.Op == tree.And {
		w.openf("if (%s)", result.text)
	} else {
		w.openf("if (!%s)", result.text)
	}
	w.add(first)
	w.linef("%s = %s;", result.text, y.within(assignment))
	w.close("")
	return result
}

func (w *writer) choice(e *tree.Choice) code {
	if e.T.Cols == 0 && e.Const {
		return w.expr(w.chosen(e))
	}
	cond := w.expr(e.Cond)
	yes, beforeYes := w.detached(e.Then)
	no, beforeNo := w.detached(e.Else)
	if e.T.Cols > 0 && beforeYes == nil && beforeNo == nil && w.canSkip(e.Then) && w.canSkip(e.Else) {
		return code{text: cond.within(logicalOr) + " ? " + yes.within(logicalOr) + " : " + no.within(conditional), level: conditional}
	}
	result := code{}
	if e.T != types.Void {
		result = atom(w.temporary("chosen"))
		w.linef("%s;", w.declarator(e.T, result.text))
	}
	side := func(first []line, c code) {
		if w.add(first); e.T == types.Void {
			w.statement(c)
		} else {
			w.linef("%s = %s;", result.text, c.within(assignment))
		}
	}
	w.openf("if (%s)", cond.text)
	side(beforeYes, yes)
	w.turnf("else")
	side(beforeNo, no)
	w.close("")
	return result
}

func (w *writer) sequence(e *tree.Sequence) code {
	if e.Const {
		return w.expr(e.List[len(e.List)-1])
	}
	var pending []code
	banned := false // the last item cannot stand beside a comma
	for _, item := range e.List {
		c, first := w.detached(item)
		afterBanned := banned
		if banned = item.Type() == types.Void || item.Type().Holds(types.KindArray); banned || afterBanned || first != nil {
			for _, earlier := range pending {
				w.statement(earlier)
			}
			pending = nil
		}
		w.add(first)
		pending = append(pending, c)
	}
	if len(pending) == 1 {
		return pending[0]
	}
	return code{text: strings.Join(texts(pending), ", "), level: comma}
}

// setsFirst reports whether statements plainly give all of a variable a value before anything can see it.
func (p *printer) setsFirst(list []tree.Stmt, v *tree.Var) bool {
	for _, s := range list {
		if eval, ok := s.(*tree.Eval); ok && p.sets(eval.X, v) {
			return true
		}
		returns := tree.Find[*tree.Return](s) != nil
		if own := p.effects.OfCode(s, func(other *tree.Var) bool { return other == v }); returns || own.Discards || own.Uses.Has(v) {
			return false
		}
	}
	return false
}

func (p *printer) sets(e tree.Expr, v *tree.Var) bool {
	whole := func(target tree.Expr) bool {
		ref, ok := target.(*tree.Ref)
		return ok && ref.Var == v
	}
	switch e := e.(type) {
	case *tree.Assign:
		return e.Op == tree.NoOp && whole(e.Target) && !p.effects.Of(e.Value).Uses.Has(v)
	case *tree.Call:
		sets := false
		for i, arg := range e.Args {
			if whole(arg) && e.Func.Params[i].Storage == tree.Out {
				sets = true
			} else if p.effects.Of(arg).Uses.Has(v) {
				return false
			}
		}
		return sets && !p.effects.OfCall(e.Func).Uses.Has(v)
	}
	return false
}
