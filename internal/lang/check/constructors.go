package check

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// asType returns the type that an expression such as vec3 or float[2] names, or nil.
func (c *Checker) asType(expression syntax.Expr) *types.Type {
	switch e := expression.(type) {
	case *syntax.Name:
		if s := c.lookup(e.Sym); s != nil {
			if c.Index != nil && s.kind == typeSymbol {
				c.indexUse(e.Span(), s)
			}
			return s.typ
		}
	case *syntax.Index:
		if elem := c.asType(e.X); elem != nil {
			return c.arrayOf(elem, &syntax.ArraySize{At: e.Span(), Len: e.Index})
		}
	}
	return nil
}

func (c *Checker) construct(e syntax.Expr, t *types.Type, args []tree.Expr) tree.Expr {
	if t == types.Invalid || anyInvalid(args...) {
		return invalid(e)
	}
	if c.cg() && plain(t) && len(args) == 1 && c.converts(args[0].Type(), t) {
		return c.translator(e).cast(args[0], t)
	}
	valid := false
	switch {
	case t == types.Void || t.IsOpaque():
		c.errorf(e.Span(), "%s has no constructor", c.spell(t))
	case len(args) == 0:
		c.errorf(e.Span(), "the constructor of %s needs arguments", c.spell(t))
	case plain(t):
		valid = c.fills(e.Span(), t, args)
	default:
		if unsized(t) {
			t = c.array(t.Elem, int64(len(args)), e.Span())
		}
		valid = t != types.Invalid && c.composes(e.Span(), t, args)
	}
	if !valid {
		return invalid(e)
	}
	return &tree.Construct{Typed: typed(e, t, args...), Args: args}
}

// composes checks, and converts, the arguments for an array or a struct.
func (c *Checker) composes(at diag.Span, t *types.Type, args []tree.Expr) bool {
	if count := t.Parts(); count != len(args) {
		c.errorf(at, "the constructor of %s takes %s, but is given %d", t, diag.Count(count, "argument"), len(args))
		return false
	}
	for i := range args {
		if args[i] = c.assignable(args[i], t.Part(i), "%[3]s needs %[1]s here, not %[2]s", t.Name); isInvalid(args[i]) {
			return false
		}
	}
	return true
}

// fills checks the arguments for a scalar, a vector or a matrix.
func (c *Checker) fills(at diag.Span, t *types.Type, args []tree.Expr) bool {
	given := 0
	for _, x := range args {
		from := x.Type()
		switch {
		case !plain(from):
			c.errorf(x.Span(), "%s cannot be made from %s", t, from)
		case from.IsMatrix() && t.IsMatrix() && len(args) > 1:
			c.errorf(x.Span(), "a matrix made from a matrix takes no other arguments")
		case given >= t.Size || c.cg() && given+from.Size > t.Size:
			c.errorf(x.Span(), "too many arguments: %s has %s, and is given (%s)", t, diag.Count(t.Size, "component"), c.typeList(args))
		default:
			given += from.Size
			continue
		}
		return false
	}
	if first := args[0].Type(); given >= t.Size || len(args) == 1 && (first.IsScalar() || first.IsMatrix() && t.IsMatrix()) {
		return true
	}
	c.errorf(at, "%s needs %d components, but (%s) has only %d", t, t.Size, c.typeList(args), given)
	return false
}
