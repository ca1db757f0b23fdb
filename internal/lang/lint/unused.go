package lint

import (
	"fmt"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// effects records which functions discard or write to a global, so that each is walked once.
type effects map[*tree.Func]bool

// in reports whether node discards, or writes to a variable for which outlives is true.
func (known effects) in(node tree.Node, outlives func(*tree.Var) bool) (found bool) {
	tree.Walk(node, func(node tree.Node) bool {
		for _, target := range tree.Targets(node) {
			v := tree.Root(target)
			found = found || v == nil || outlives(v)
		}
		switch n := node.(type) {
		case *tree.Discard:
			found = true
		case *tree.Call:
			found = found || known.ofCall(n.Func)
		}
		return !found
	})
	return found
}

func (known effects) ofCall(f *tree.Func) bool {
	if _, ok := known[f]; !ok {
		known[f] = known.in(f.Body, func(v *tree.Var) bool { return v.Storage == tree.Global || v.Storage == tree.Output })
	}
	return known[f]
}

func anyVariable(*tree.Var) bool { return true }

func unusedResults(l *linter) {
	known := effects{}
	each(l, func(s *tree.Eval) {
		// A macro may be both a statement and a value, and a bare name or number computes nothing.
		_, fromMacro := l.sources.UseOf(s.At.Start)
		_, isName := s.X.(*tree.Ref)
		_, isNumber := s.X.(*tree.Literal)
		if fromMacro || isName || isNumber || s.X.Type() == types.Void || known.in(s.X, anyVariable) {
			return
		}
		var notes []diag.Note
		switch x := s.X.(type) {
		case *tree.Builtin:
			notes = append(notes, l.hint("%s() returns its result, and leaves its arguments as they were", x.Name))
		case *tree.Call:
			notes = append(notes, l.sources.Notef(x.Func.At, "'%s' only returns a value: it has no out or inout parameter", x.Func.Name))
		case *tree.Binary:
			if x.Op == tree.Equal {
				notes = append(notes, l.hint("'==' compares; to assign, write '='"))
			} else if x.Op <= tree.BitXor && tree.Root(x.X) != nil {
				notes = append(notes, l.hint("did you mean '%s='?", x.Op))
			}
		}
		l.warn(s.X.Span(), "this result is never used", notes...)
	})
}

// unusedVariables passes over constants and copies, which people keep at hand on purpose.
func unusedVariables(l *linter) {
	known := effects{}
	each(l, func(d *tree.Declare) {
		v := d.Var
		if _, fromMacro := l.sources.UseOf(v.At.Start); fromMacro || v.Used || v.Init == nil || v.Init.IsConst() || tree.Root(v.Init) != nil {
			return
		}
		if !known.in(v.Init, anyVariable) {
			l.warn(v.At, fmt.Sprintf("'%s' is worked out, but never used", v.Name))
		}
	})
}
