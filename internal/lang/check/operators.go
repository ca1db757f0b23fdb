package check

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

var binaryOps = [...]tree.Op{
	syntax.Plus: tree.Add, syntax.Minus: tree.Sub, syntax.Star: tree.Mul, syntax.Slash: tree.Div, syntax.Percent: tree.Rem,
	syntax.Shl: tree.Shl, syntax.Shr: tree.Shr, syntax.Amp: tree.BitAnd, syntax.Pipe: tree.BitOr, syntax.Caret: tree.BitXor,
	syntax.Less: tree.Less, syntax.LessEqual: tree.LessEqual, syntax.Greater: tree.Greater, syntax.GreaterEqual: tree.GreaterEqual,
	syntax.Equal: tree.Equal, syntax.NotEqual: tree.NotEqual, syntax.AndAnd: tree.And, syntax.OrOr: tree.Or, syntax.XorXor: tree.Xor,
}

var unaryOps = [...]tree.Op{
	syntax.Plus: tree.Plus, syntax.Minus: tree.Neg, syntax.Not: tree.Not, syntax.Tilde: tree.BitNot, syntax.Inc: tree.Add, syntax.Dec: tree.Sub,
}

func isShift(op tree.Op) bool { return op == tree.Shl || op == tree.Shr }

func (c *Checker) unary(e *syntax.Unary) tree.Expr {
	x := c.expr(e.X)
	t := x.Type()
	if c.cg() && t.Cols == 1 {
		switch m := c.translator(e); {
		case e.Op.Kind == syntax.Not:
			return m.not(m.asKind(x, types.KindBool))
		case t.Kind == types.KindBool && e.Op.Kind != syntax.Inc && e.Op.Kind != syntax.Dec:
			x = m.asKind(x, types.KindInt)
			t = x.Type()
		}
	}
	op, fits := unaryOps[e.Op.Kind], numeric(t)
	switch op {
	case tree.Not:
		fits = t == types.Bool
	case tree.BitNot:
		fits = t.IsInteger()
	}
	switch {
	case t == types.Invalid:
	case !fits:
		report := c.errorf(e.Op.At, "'%s' cannot be applied to %s", c.Names.Spell(e.Op), t)
		if op == tree.Not && t.Kind == types.KindBool {
			report.Hint("use not()")
		}
	case op != tree.Add && op != tree.Sub:
		return &tree.Unary{Typed: typed(e, t, x), Op: op, X: x}
	case c.write(x):
		return &tree.Step{Typed: tree.Typed{At: e.Span(), T: t}, Op: op, Postfix: e.Postfix, Target: x}
	}
	return invalid(e)
}

func (c *Checker) binary(e *syntax.Binary) tree.Expr {
	op, left, right := binaryOps[e.Op.Kind], c.expr(e.X), c.expr(e.Y)
	if anyInvalid(left, right) {
		return invalid(e)
	}
	if c.cg() {
		return c.translator(e).cgBinary(e.Op, op, left, right)
	}
	x, y := left, right
	if !isShift(op) {
		x, y = c.promote(left, right.Type()), c.promote(right, left.Type())
	}
	t := resultOf(op, x.Type(), y.Type())
	if t == nil {
		c.badOperands(e.Op, op, left, right)
		return invalid(e)
	}
	return &tree.Binary{Typed: typed(e, t, x, y), Op: op, OpAt: e.Op.At, X: x, Y: y}
}

// resultOf returns the type of x op y, or nil if there is no such operation.
func resultOf(op tree.Op, x, y *types.Type) *types.Type {
	fits := false
	switch op {
	case tree.And, tree.Or, tree.Xor:
		fits = x == types.Bool && y == types.Bool
	case tree.Equal, tree.NotEqual:
		fits = types.Identical(x, y) && x != types.Void && !x.IsOpaque()
	case tree.Less, tree.LessEqual, tree.Greater, tree.GreaterEqual:
		fits = x == y && x.IsScalar() && numeric(x)
	case tree.Shl, tree.Shr:
		if x.IsInteger() && y.IsInteger() && (y.IsScalar() || x.Rows == y.Rows) {
			return x
		}
	case tree.Rem, tree.BitAnd, tree.BitOr, tree.BitXor:
		if x.IsInteger() {
			return arithmetic(op, x, y)
		}
	default:
		return arithmetic(op, x, y)
	}
	if fits {
		return types.Bool
	}
	return nil
}

func arithmetic(op tree.Op, x, y *types.Type) *types.Type {
	switch {
	case !numeric(x) || x.Kind != y.Kind:
	case x.IsScalar():
		return y
	case y.IsScalar():
		return x
	case op != tree.Mul || x.IsVector() && y.IsVector():
		if x == y {
			return x
		}
	case x.IsVector():
		if x.Rows == y.Rows {
			return types.Vector(x.Kind, y.Cols)
		}
	case x.Cols == y.Rows:
		return types.Matrix(y.Cols, x.Rows)
	}
	return nil
}

func (c *Checker) badOperands(written syntax.Token, op tree.Op, x, y tree.Expr) {
	a, b := x.Type(), y.Type()
	report := c.errorf(written.At, "'%s' cannot be applied to %s and %s", c.Names.Spell(written), a, b)
	floats := numeric(a) && numeric(b) && !(a.IsInteger() && b.IsInteger())
	ordering := op >= tree.Less && op <= tree.GreaterEqual
	switch {
	case op == tree.Rem && floats:
		report.Hint("for floats, use mod(x, y)")
	case op == tree.BitXor && floats:
		report.Hint("for a power, use pow(x, y)")
	case ordering && a.IsVector() && numeric(a):
		report.Hint("compare vectors with %s()", tree.Relations[op-tree.Less])
	case ordering && a == types.Bool:
		report.Hint("for a range, write a < b && b < c")
	case op == tree.BitAnd && a == types.Bool && b == a, op == tree.BitOr && a == types.Bool && b == a:
		report.Hint("for bools, write %[1]s%[1]s", op)
	case written.Kind > syntax.Assign && numeric(a) && b.Cols == 1 && a.Kind != b.Kind && !isShift(op):
		c.adviseConversion(report, y, types.Vector(a.Kind, b.Rows))
	case op <= tree.NotEqual && !isShift(op):
		c.adviseOperands(report, x, y)
	}
}

// adviseOperands says how to bring two values to one type, by changing the lesser.
func (c *Checker) adviseOperands(report diag.Report, x, y tree.Expr) {
	a, b := x.Type(), y.Type()
	if a.Kind < b.Kind || a.Kind == b.Kind && a.IsScalar() {
		a, b, y = b, a, x
	}
	switch {
	case !numeric(a) || b.Cols != 1 || a == b:
	case a.Kind != b.Kind:
		c.adviseConversion(report, y, types.Vector(a.Kind, b.Rows))
	case a.IsVector():
		c.adviseConversion(report, y, a)
	}
}

func (c *Checker) assign(e *syntax.Binary) tree.Expr {
	target := c.expr(e.X)
	value := c.initialiser(e.Y, target.Type())
	if c.cg() && !anyInvalid(target, value) {
		return c.cgAssign(e, target, value)
	}
	if isInvalid(target) || !c.write(target) || isInvalid(value) {
		return invalid(e)
	}
	t := target.Type()
	node := &tree.Assign{Typed: tree.Typed{At: e.Span(), T: t}, OpAt: e.Op.At, Target: target, Value: value}
	if e.Op.Kind == syntax.Assign {
		if node.Value = c.assignable(value, t, "cannot %[3]s %[2]s to %[1]s", "assign"); isInvalid(node.Value) {
			return invalid(e)
		}
		return node
	}
	if node.Op = binaryOps[e.Op.Kind.Operator()]; !isShift(node.Op) {
		node.Value = c.promote(value, t)
	}
	switch result := resultOf(node.Op, t, node.Value.Type()); result {
	case t:
		return node
	case nil:
		c.badOperands(e.Op, node.Op, target, value)
	default:
		c.errorf(e.Op.At, "%s %s %s gives %s, which cannot be assigned to %[1]s", t, node.Op, value.Type(), result)
	}
	return invalid(e)
}
