package sweep

import (
	"errors"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// explain adds to the error of a name that is no parameter, since it may be a local variable's, or be meant as a function's.
func (r *Result) explain(err error) error {
	missing, ok := errors.AsType[*shader.NoSuchParameter](err)
	if !ok {
		return err
	}
	if hint := localHint(r.subject, missing.Name); hint != "" {
		return fmt.Errorf("'%s' is a local variable, which cannot be set from outside: %s", missing.Name, hint)
	}
	var called []string
	for _, pass := range r.subject.Passes {
		for _, f := range pass.Reached() {
			called = append(called, f.Name)
		}
	}
	if near := diag.Suggest(missing.Name, called); near != "" {
		return fmt.Errorf("%w; did you mean the function '%s'?", err, near)
	}
	return fmt.Errorf("%w (nor does it call a function of that name)", err)
}

// localHint says how to vary the local variable of some name, if there is one.
func localHint(subject *lab.Subject, name string) (hint string) {
	for _, pass := range subject.Passes {
		pass.Program.Reach(func(node tree.Node) {
			d, declares := node.(*tree.Declare)
			if !declares || d.Var.Name != name || !pass.IsOwn(d.At) || hint != "" {
				return
			}
			hint = "move its declaration out of the function, or vary a number by its LINE:COLUMN"
			if literal := firstLiteral(pass, d.Var.Init); literal != nil {
				at := pass.Locate(literal.At)
				place := lab.Position{File: subject.Short(at.File), Line: at.Line, Column: at.Column}
				hint = fmt.Sprintf("vary the %s in its value, as in --vary %s=a,b,c", pass.Text(literal.At), place)
			}
		})
	}
	return hint
}

// firstLiteral returns the first that is written in an expression, and does not come from a macro.
func firstLiteral(pass *lab.Pass, x tree.Expr) (first *tree.Literal) {
	tree.Walk(x, func(node tree.Node) bool {
		if literal, ok := node.(*tree.Literal); ok && first == nil && param.Numbers(pass.Text(literal.At)) != nil {
			first = literal
		}
		return true
	})
	return first
}
