package lower

import (
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// Weigh returns roughly how many issue slots an expression's arithmetic takes, before any optimisation.
// Its variables are taken to be unknown. It must call no function and read no texture.
func Weigh(e tree.Expr) (slots int) {
	l := newUnit(nil).newLowerer()
	catch(func() {
		l.Func("", nil, nil, func([]value, ir.Slot, *ir.Label) {
			for _, r := range tree.Find[*tree.Ref](e) {
				if r.Var.Storage != tree.Const {
					l.locals[r.Var] = l.newVariable(r.Var.Name, r.Var.Type, nil)
				}
			}
			l.expr(e)
		}).Root.Body.Walk(func(v value) {
			if v.Op.IsLanewise() {
				slots += v.Op.Cost()
			}
		})
	})
	return slots
}
