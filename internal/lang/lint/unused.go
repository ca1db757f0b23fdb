package lint

import (
	"fmt"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

func unusedResults(l *linter) {
	effects := tree.NewAnalysis()
	each(l, func(s *tree.Eval) {
		// A macro may be both a statement and a value, and a bare name or number computes nothing.
		_, fromMacro := l.sources.UseOf(s.At.Start)
		_, isName := s.X.(*tree.Ref)
		_, isNumber := s.X.(*tree.Literal)
		if fromMacro || isName || isNumber || s.X.Type() == types.Void || tree.Targets(s.X) != nil || !effects.Of(s.X).None() {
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
	effects := tree.NewAnalysis()
	each(l, func(d *tree.Declare) {
		v := d.Var
		if _, fromMacro := l.sources.UseOf(v.At.Start); fromMacro || v.Used || v.Init == nil || v.Init.IsConst() || tree.Root(v.Init) != nil {
			return
		}
		if effects.Of(v.Init).None() {
			l.warn(v.At, fmt.Sprintf("'%s' is worked out, but never used", v.Name))
		}
	})
}
