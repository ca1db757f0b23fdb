package check

import (
	"fmt"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

func numeric(t *types.Type) bool { return t.Kind >= types.KindInt && t.Kind <= types.KindFloat }

// plain reports whether t is a scalar, a vector or a matrix.
func plain(t *types.Type) bool { return t.Cols > 0 }

// converts reports whether the dialect turns one type into another without being asked: in the
// loose one, int to uint and either to float.
func (c *Checker) converts(from, to *types.Type) bool {
	if c.cg() {
		return conversionCost(from, to) != impossible
	}
	return !c.strict() && from.IsInteger() && numeric(to) && from.Kind < to.Kind && to.Cols == 1 && from.Rows == to.Rows
}

// convert returns x as the type t, if the dialect converts it, and otherwise as it is.
func (c *Checker) convert(x tree.Expr, t *types.Type) tree.Expr {
	if c.cg() {
		return c.translator(x).as(x, t)
	}
	if !c.converts(x.Type(), t) {
		return x
	}
	return &tree.Construct{Typed: tree.Typed{At: x.Span(), T: t, Const: x.IsConst()}, Args: []tree.Expr{x}, Implicit: true}
}

// promote converts the components of x to the kind of other's.
func (c *Checker) promote(x tree.Expr, other *types.Type) tree.Expr {
	if t := x.Type(); t.IsInteger() && numeric(other) {
		return c.convert(x, types.Vector(other.Kind, t.Rows))
	}
	return x
}

// assignable returns x as a value of the type t. If it is not one, the message is made from t, the
// type of x, and subject.
func (c *Checker) assignable(x tree.Expr, t *types.Type, format, subject string) tree.Expr {
	x = c.convert(x, t)
	if types.Identical(x.Type(), t) {
		return x
	}
	if x.Type() != types.Invalid && t != types.Invalid {
		c.adviseConversion(c.errorf(x.Span(), format, t, x.Type(), subject), x, t)
	}
	return invalid(x)
}

// adviseConversion says how to make a t of x.
func (c *Checker) adviseConversion(report diag.Report, x tree.Expr, t *types.Type) {
	from := x.Type()
	number, isLiteral := x.(*tree.Literal)
	switch {
	case from.Name == t.Name:
		report.Hint("two different structs have this name")
	case !plain(from) || !plain(t):
	case isLiteral && from.IsInteger() && t == types.Float:
		report.Hint("write %d.0", number.Bits).Replace(fmt.Sprint(number.Bits), fmt.Sprint(number.Bits, ".0"))
	case isLiteral && from == types.Int && t == types.Uint:
		report.Hint("write %du", number.Bits).Replace(fmt.Sprint(number.Bits), fmt.Sprint(number.Bits, "u"))
	case from.IsScalar() || from.Size == t.Size || from.IsMatrix() && t.IsMatrix():
		report.Hint("convert the %s with %s(...)", from, t)
	case from.IsMatrix() || t.IsMatrix():
	case from.Rows > t.Rows:
		report.Hint("pick the components that you want, as in .%s", "xyzw"[:t.Rows])
	default:
		report.Hint("add what is missing with a constructor: %s(value, ...)", t)
	}
}
