package lower

import (
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A term is an operand. One that is written as a product, directly under a sum or a difference, is
// kept as its two factors, so that they can fuse.
type term struct {
	typ     *types.Type
	scalars []value
	factor  []value
}

func (l *lowerer) term(under tree.Op, e tree.Expr) term {
	if product, ok := e.(*tree.Binary); ok && (under == tree.Add || under == tree.Sub) && product.Fuses() {
		return term{product.T, l.expr(product.X), l.expr(product.Y)}
	}
	return term{typ: e.Type(), scalars: l.expr(e)}
}

func (l *lowerer) binary(op tree.Op, x, y term) []value {
	size, kind := max(x.typ.Size, y.typ.Size), x.typ.Kind
	switch {
	case x.factor != nil || y.factor != nil:
		return l.fused(op, size, x, y)
	case op.IsLinearProduct(x.typ, y.typ):
		return l.linearProduct(x, y)
	case op == tree.Equal || op == tree.NotEqual:
		all, i := l.Bool(true), 0
		for part := range x.typ.Scalars() {
			all = l.And(all, l.equal(part.Kind, x.scalars[i], y.scalars[i]))
			i++
		}
		if op == tree.NotEqual {
			all = l.Not(all)
		}
		return []value{all}
	}
	return each(size, func(v ...value) value { return l.scalarOp(op, kind, v[0], v[1]) }, x.scalars, y.scalars)
}

// fused adds or subtracts with one rounding. Of two products it fuses the second.
func (l *lowerer) fused(op tree.Op, size int, x, y term) []value {
	fusion := ir.OpFMA
	if y.factor == nil {
		if x, y = y, x; op == tree.Sub {
			fusion = ir.OpFMS
		}
	} else if op == tree.Sub {
		fusion = ir.OpFNMA
	}
	if x.factor != nil {
		x.scalars = each(x.typ.Size, func(v ...value) value { return l.FMul(v[0], v[1]) }, x.scalars, x.factor)
	}
	return each(size, func(v ...value) value { return l.Op3(fusion, v[0], v[1], v[2]) }, y.scalars, y.factor, x.scalars)
}

func (l *lowerer) unary(op tree.Op, kind types.Kind, x value) value {
	switch {
	case op == tree.Plus:
		return x
	case op != tree.Neg:
		return l.Not(x)
	case kind == types.KindFloat:
		return l.Neg(x)
	}
	return l.Sub(l.Int(0), x)
}

var (
	floatOps   = [...]ir.Op{tree.Add: ir.OpFAdd, tree.Sub: ir.OpFSub, tree.Mul: ir.OpFMul}
	integerOps = [...]ir.Op{
		tree.Add: ir.OpAdd, tree.Sub: ir.OpSub, tree.Mul: ir.OpMul,
		tree.BitAnd: ir.OpAnd, tree.BitOr: ir.OpOr, tree.BitXor: ir.OpXor, tree.Xor: ir.OpXor,
	}
)

func (l *lowerer) scalarOp(op tree.Op, kind types.Kind, x, y value) value {
	signed := kind == types.KindInt
	switch {
	case op >= tree.Less && op <= tree.NotEqual:
		return l.compare(op, kind, x, y)
	case kind == types.KindFloat && op == tree.Div:
		return l.Div(x, y)
	case kind == types.KindFloat:
		return l.Op2(floatOps[op], x, y)
	case op == tree.Div && signed:
		return l.IntDiv(x, y)
	case op == tree.Div:
		return l.UintDiv(x, y)
	case op == tree.Rem && signed:
		return l.IntRem(x, y)
	case op == tree.Rem:
		return l.UintRem(x, y)
	case op == tree.Shl || op == tree.Shr:
		shift := ir.OpShl
		if op == tree.Shr {
			if shift = ir.OpShr; signed {
				shift = ir.OpSar
			}
		}
		// GPUs use the count's low five bits.
		return l.Op2(shift, x, l.And(y, l.Int(31)))
	}
	return l.Op2(integerOps[op], x, y)
}

func (l *lowerer) equal(kind types.Kind, x, y value) value {
	switch kind {
	case types.KindFloat:
		return l.FEq(x, y)
	case types.KindBool:
		return l.Not(l.Xor(x, y))
	}
	return l.Eq(x, y)
}

func (l *lowerer) compare(op tree.Op, kind types.Kind, x, y value) value {
	switch op {
	case tree.Equal:
		return l.equal(kind, x, y)
	case tree.NotEqual:
		return l.Not(l.equal(kind, x, y))
	case tree.Greater:
		return l.compare(tree.Less, kind, y, x)
	case tree.GreaterEqual:
		return l.compare(tree.LessEqual, kind, y, x)
	case tree.LessEqual:
		if kind == types.KindFloat {
			return l.FLe(x, y)
		}
		return l.Not(l.compare(tree.Less, kind, y, x))
	}
	switch kind {
	case types.KindFloat:
		return l.FLt(x, y)
	case types.KindInt:
		return l.Lt(x, y)
	}
	return l.ULt(x, y)
}
