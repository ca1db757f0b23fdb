package lower

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// expr evaluates an expression to its scalars, which the caller must not change.
func (l *lowerer) expr(e tree.Expr) []value {
	l.spend(budget.Scalars, e.Type().Size)
	switch e := e.(type) {
	case *tree.Literal:
		if e.T.Kind == types.KindBool {
			return []value{l.Bool(e.Bits != 0)}
		}
		return []value{l.Uint(e.Bits)}
	case *tree.Unary:
		return each(e.T.Size, func(x ...value) value { return l.unary(e.Op, e.T.Kind, x[0]) }, l.expr(e.X))
	case *tree.Binary:
		if e.Op == tree.And || e.Op == tree.Or {
			return l.shortCircuit(e)
		}
		return l.binary(e.Op, l.term(e.Op, e.X), l.term(e.Op, e.Y))
	case *tree.Assign:
		return l.assign(e)
	case *tree.Step:
		p := l.place(e.Target)
		old := l.load(p)
		one := l.convert(l.Int(1), types.KindInt, e.T.Kind)
		stepped := l.binary(e.Op, term{typ: e.T, scalars: old}, term{typ: types.Vector(e.T.Kind, 1), scalars: []value{one}})
		if l.store(p, stepped); e.Postfix {
			return old
		}
		return stepped
	case *tree.Choice:
		return l.choice(e)
	case *tree.Sequence:
		var last []value
		for _, item := range e.List {
			last = l.expr(item)
		}
		return last
	case *tree.Construct:
		return l.construct(e)
	case *tree.Call:
		return l.call(e)
	case *tree.Builtin:
		return l.builtin(e)
	case *tree.Tap:
		tapped := l.expr(e.X)
		l.locals[e.Var] = heldIn(tapped)
		l.stmts(e.Then)
		return tapped
	}
	return l.load(l.place(e))
}

// each applies f to the matching scalars of its operands, spreading those that have only one.
func each(size int, f func(x ...value) value, operands ...[]value) []value {
	results, x := make([]value, size), make([]value, len(operands))
	for i := range results {
		for k, operand := range operands {
			x[k] = operand[min(i, len(operand)-1)]
		}
		results[i] = f(x...)
	}
	return results
}

// assign reads the target of a compound assignment after its value, as GPU compilers do: golfed
// shaders change the target within the value.
func (l *lowerer) assign(e *tree.Assign) []value {
	p := l.place(e.Target)
	right := l.term(e.Op, e.Value)
	scalars := right.scalars
	if e.Op != tree.NoOp {
		scalars = l.binary(e.Op, term{typ: p.typ, scalars: l.load(p)}, right)
	}
	l.store(p, scalars)
	return scalars
}

func (l *lowerer) shortCircuit(e *tree.Binary) []value {
	left := l.expr(e.X)[0]
	op, undecided := ir.OpAnd, left
	if e.Op == tree.Or {
		op, undecided = ir.OpOr, l.Not(left)
	}
	if isCheap(e.Y) {
		return []value{l.Op2(op, left, l.expr(e.Y)[0])}
	}
	right := l.NewSlots(l.Bool(false))
	l.If(undecided, func() { l.Set(right, l.expr(e.Y)[0]) }, nil)
	return []value{l.Op2(op, left, l.Get(right))}
}

func (l *lowerer) choice(e *tree.Choice) []value {
	cond := l.expr(e.Cond)
	if cond[0].Op != ir.OpConst && isCheap(e.Then) && isCheap(e.Else) {
		return each(e.T.Size, func(x ...value) value { return l.Select(x[0], x[1], x[2]) }, cond, l.expr(e.Then), l.expr(e.Else))
	}
	chosen := l.zeros(e.T)
	first := l.NewSlots(chosen...)
	l.If(cond[0], func() { l.setAll(first, l.expr(e.Then)) }, func() { l.setAll(first, l.expr(e.Else)) })
	for i := range chosen {
		chosen[i] = l.Get(first + ir.Slot(i))
	}
	return chosen
}

func (l *lowerer) construct(e *tree.Construct) []value {
	t := e.T
	scalars := make([]value, 0, t.Size)
	for _, arg := range e.Args {
		if t.Kind == types.KindArray || t.Kind == types.KindStruct {
			scalars = append(scalars, l.expr(arg)...)
		} else {
			scalars = append(scalars, l.convertAll(l.expr(arg), arg.Type().Kind, t.Kind)...)
		}
	}
	from := e.Args[0].Type()
	switch {
	case t.IsVector() && len(scalars) == 1:
		return slices.Repeat(scalars, t.Size)
	case !t.IsMatrix() || len(e.Args) > 1 || from.IsVector():
		return scalars[:t.Size:t.Size]
	}
	// A matrix from a scalar is that diagonal. From a matrix, it is the identity with that in its corner.
	diagonal := l.Float(1)
	if from.IsScalar() {
		diagonal = scalars[0]
	}
	matrix := l.zeros(t)
	for col := range t.Cols {
		for row := range t.Rows {
			if from.IsMatrix() && col < from.Cols && row < from.Rows {
				matrix[col*t.Rows+row] = scalars[col*from.Rows+row]
			} else if col == row {
				matrix[col*t.Rows+row] = diagonal
			}
		}
	}
	return matrix
}

func (l *lowerer) convertAll(scalars []value, from, to types.Kind) []value {
	if from == to {
		return scalars
	}
	return each(len(scalars), func(x ...value) value { return l.convert(x[0], from, to) }, scalars)
}

func (l *lowerer) convert(x value, from, to types.Kind) value {
	switch {
	case from == to:
		return x
	case from == types.KindBool:
		return l.Select(x, l.convert(l.Int(1), types.KindInt, to), l.Int(0))
	case to == types.KindBool:
		return l.Not(l.equal(from, x, l.Int(0)))
	case from == types.KindFloat && to == types.KindInt:
		return l.FloatToInt(x)
	case from == types.KindFloat:
		return l.FloatToUint(x)
	case to == types.KindFloat && from == types.KindInt:
		return l.IToF(x)
	case to == types.KindFloat:
		return l.UintToFloat(x)
	}
	return x
}
