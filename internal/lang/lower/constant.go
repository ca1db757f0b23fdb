package lower

import (
	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// Constants returns a function that gives the words of an expression by the engine's own arithmetic, or nil if they are
// not constant. It remembers the constants that it has met, so it serves one compilation. A nil budget is a new one.
func Constants(b *budget.Budget) func(tree.Expr) []uint32 { return newUnit(b).constant }

// ConstantsWith is Constants for expressions that may also name the variables whose words are given.
func ConstantsWith(given map[*tree.Var][]uint32) func(tree.Expr) []uint32 {
	u := newUnit(nil)
	for v, words := range given {
		scalars := u.newLowerer().zeros(v.Type)
		for i, zero := range scalars {
			scalars[i] = u.Program.Leaf(ir.OpConst, zero.Type, 0, words[i])
		}
		u.globals[v] = heldIn(scalars)
	}
	return u.constant
}

func (u *unit) constant(e tree.Expr) (words []uint32) {
	var scalars []value
	l := u.newLowerer()
	if catch(func() { l.Func("", nil, nil, func([]value, ir.Slot, *ir.Label) { scalars = l.expr(e) }) }) != nil {
		return nil
	}
	for _, x := range scalars {
		switch {
		case x.Op != ir.OpConst:
			return nil
		case x.Type == ir.Mask:
			words = append(words, x.Aux&1)
		default:
			words = append(words, x.Aux)
		}
	}
	return words
}
