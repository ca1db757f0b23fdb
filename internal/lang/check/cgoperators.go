package check

import (
	"regexp"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

func isRelation(op tree.Op) bool { return op >= tree.Less && op <= tree.NotEqual }

// operandType returns the type in which Cg works out x op y, or nil if it cannot.
func operandType(op tree.Op, x, y tree.Expr) *types.Type {
	t := common(types.KindInt, x, y)
	switch {
	case t == nil || t.IsMatrix() && op > tree.Rem:
		return nil
	case op >= tree.And:
		return withKind(t, types.KindBool)
	case op < tree.Shl || op > tree.BitXor:
		return t
	case !t.IsInteger():
		return nil
	case isShift(op):
		return withKind(t, max(x.Type().Kind, types.KindInt))
	}
	return t
}

// operand brings x to the type t, but leaves a scalar one, which GLSL's arithmetic spreads itself.
func (m translator) operand(x tree.Expr, t *types.Type) tree.Expr {
	if x.Type().IsScalar() {
		return m.asKind(x, t.Kind)
	}
	return m.as(x, t)
}

func (m translator) cgBinary(written syntax.Token, op tree.Op, x, y tree.Expr) tree.Expr {
	t := operandType(op, x, y)
	switch {
	case t == nil:
		report := m.errorf(written.At, "'%s' cannot be applied to %s and %s", m.Names.Spell(written), x.Type(), y.Type())
		if op == tree.Mul && plain(x.Type()) && plain(y.Type()) {
			report.Hint("for the product of a matrix and a vector, write mul(a, b)")
		}
		return invalid(m)
	case isRelation(op):
		return m.compare(op, m.as(x, t), m.as(y, t))
	case op >= tree.And:
		return m.byParts(op.String(), t, func(m translator, x ...tree.Expr) tree.Expr { return m.op(op, x[0], x[1]) }, m.operand(x, t), m.operand(y, t))
	case op == tree.Rem && t.Kind == types.KindFloat:
		return m.intrinsic("fmod", x, y)
	case op == tree.Mul && x.Type().IsMatrix() && y.Type().IsMatrix():
		return m.apply("matrixCompMult", m.as(x, t), m.as(y, t))
	case isShift(op):
		x = m.as(x, t)
	}
	node := m.op(op, m.operand(x, t), m.operand(y, t)).(*tree.Binary)
	node.OpAt = written.At
	return node
}

// compare compares values of one type, a component at a time.
func (m translator) compare(op tree.Op, x, y tree.Expr) tree.Expr {
	if t := x.Type(); t.IsVector() {
		return m.builtin(tree.Relations[op-tree.Less], withKind(t, types.KindBool), x, y)
	}
	return m.op(op, x, y)
}

// pick is cond ? x : y, a component at a time.
func (m translator) pick(cond, x, y tree.Expr) tree.Expr {
	one := func(m translator, x ...tree.Expr) tree.Expr {
		return &tree.Choice{Typed: typed(m, x[1].Type(), x...), Cond: x[0], Then: x[1], Else: x[2]}
	}
	if cond.Type().IsScalar() {
		return one(m, cond, x, y)
	}
	return m.byParts("?:", x.Type(), one, cond, x, y)
}

func (c *Checker) cgChoice(e *syntax.Choice) tree.Expr {
	m, cond, x, y := c.translator(e), c.expr(e.Cond), c.expr(e.Then), c.expr(e.Else)
	if cond.Type().Cols != 1 {
		cond = c.condition(cond)
	}
	if anyInvalid(cond, x, y) {
		return invalid(e)
	}
	cond = m.asKind(cond, types.KindBool)
	switch t := common(types.KindBool, cond, x, y); {
	case t != nil:
		return m.pick(m.operand(cond, types.Vector(types.KindBool, t.Rows)), m.as(x, t), m.as(y, t))
	case cond.Type().IsScalar() && types.Identical(x.Type(), y.Type()) && !x.Type().IsOpaque():
		return m.pick(cond, x, y)
	}
	c.errorf(e.Span(), "'?:' cannot choose by %s between %s and %s", cond.Type(), x.Type(), y.Type())
	return invalid(e)
}

func (c *Checker) cgAssign(e *syntax.Binary, target, value tree.Expr) tree.Expr {
	m, t, op := c.translator(e), target.Type(), tree.NoOp
	cells, scattered := c.scattered[target]
	variable := target
	if scattered {
		variable = cells.matrix
	}
	if !c.write(variable) {
		return invalid(e)
	}
	direct := true
	if e.Op.Kind == syntax.Assign {
		value = c.assignable(value, t, "cannot %[3]s %[2]s to %[1]s", "assign")
	} else {
		op = binaryOps[e.Op.Kind.Operator()]
		result := m.cgBinary(e.Op, op, target, value)
		if isInvalid(result) || isInvalid(c.assignable(result, t, "cannot %[3]s %[2]s to %[1]s", "assign")) {
			return invalid(e)
		}
		// GLSL's own operator serves if the target takes part as it is.
		binary, ok := result.(*tree.Binary)
		if direct = ok && binary.X == target && binary.T == t; direct {
			value = binary.Y
		}
	}
	switch {
	case isInvalid(value):
		return invalid(e)
	case direct && !scattered:
		return &tree.Assign{Typed: tree.Typed{At: e.Span(), T: t}, Op: op, OpAt: e.Op.At, Target: target, Value: value}
	}
	return m.viaFunction(cells.name+op.String()+"=", func(m translator, x ...tree.Expr) tree.Expr {
		old, value := x[0], x[1]
		if scattered {
			old = cells.read(m, x[0])
		}
		if op != tree.NoOp {
			value = m.as(m.cgBinary(e.Op, op, old, value), t)
		}
		if scattered {
			return m.viaFunction("scatter "+cells.name, cells.write, 1, x[0], value)
		}
		return m.store(old, value)
	}, 1, variable, value)
}

// matrixCells are members of a matrix from several rows, which GLSL has no one name for.
type matrixCells struct {
	matrix     tree.Expr
	name       string
	rows, cols []int
}

func (cells matrixCells) read(m translator, x ...tree.Expr) tree.Expr {
	parts := make([]tree.Expr, len(cells.rows))
	for i := range parts {
		parts[i] = m.part(m.part(x[0], cells.rows[i]), cells.cols[i])
	}
	return m.construct(types.Vector(types.KindFloat, len(parts)), parts...)
}

func (cells matrixCells) write(m translator, x ...tree.Expr) tree.Expr {
	var steps []tree.Expr
	for i := range cells.rows {
		steps = append(steps, m.store(m.part(m.part(x[0], cells.rows[i]), cells.cols[i]), m.part(x[1], i)))
	}
	return m.then(append(steps, x[1])...)
}

var matrixSwizzle = regexp.MustCompile(`^((_m[0-3]{2}){1,4}|(_[1-4]{2}){1,4})$`)

// matrixMembers checks m._m01_m11, which counts from 0, and m._12_22, which counts from 1.
func (c *Checker) matrixMembers(e *syntax.Select, x tree.Expr) tree.Expr {
	m, t, cells := c.translator(e), x.Type(), matrixCells{matrix: x, name: c.text(e.Name)}
	valid, oneRow := matrixSwizzle.MatchString(cells.name), true
	width, first := len("_11"), byte('1')
	if valid && cells.name[1] == 'm' {
		width, first = len("_m00"), '0'
	}
	for end := width; valid && end <= len(cells.name); end += width {
		row, col := int(cells.name[end-2]-first), int(cells.name[end-1]-first)
		cells.rows, cells.cols = append(cells.rows, row), append(cells.cols, col)
		valid, oneRow = row < t.Cols && col < t.Rows, oneRow && row == cells.rows[0]
	}
	switch {
	case !valid:
		c.errorf(e.Name.At, "%s has no field '%s'", t, cells.name).
			Hint("its members are ._m00 to ._m%d%d, or ._11 to ._%d%d", t.Cols-1, t.Rows-1, t.Cols, t.Rows)
		return invalid(e)
	case oneRow:
		return m.swizzle(m.part(x, cells.rows[0]), cells.cols...)
	}
	result := m.once(cells.name, cells.read, x)
	c.scattered[result] = cells
	return result
}
