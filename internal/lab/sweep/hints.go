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
func localHint(subject *lab.Subject, name string) string {
	for _, pass := range subject.Passes {
		for _, d := range tree.Reachable[*tree.Declare](pass.Program) {
			if d.Var.Name != name || !pass.IsOwn(d.At) {
				continue
			}
			for _, literal := range tree.Find[*tree.Literal](d.Var.Init) {
				if at := pass.Locate(literal.At); param.Numbers(pass.Text(literal.At)) != nil { // it does not come from a macro
					place := lab.Position{File: subject.Short(at.File), Line: at.Line, Column: at.Column}
					return fmt.Sprintf("vary the %s in its value, as in --vary %s=a,b,c", pass.Text(literal.At), place)
				}
			}
			return "move its declaration out of the function, or vary a number by its LINE:COLUMN"
		}
	}
	return ""
}
