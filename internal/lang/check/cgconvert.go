package check

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// What conversions cost when an overload is chosen. Any number of one kind cost less than one of the next.
const (
	widening   int64 = 1 << (10 * iota) // bool to int to uint to float
	narrowing                           // the other way
	spreading                           // a scalar to all components, or a float4 to a float2x2 and back
	truncation                          // dropping components
	impossible
)

// maxSpread bounds the scalars of a struct or an array that a cast fills.
const maxSpread = 1024

func conversionCost(from, to *types.Type) int64 {
	var cost int64
	switch {
	case types.Identical(from, to):
		return 0
	case !plain(from) || !plain(to):
		return impossible
	case from.Kind < to.Kind:
		cost = widening
	case from.Kind > to.Kind:
		cost = narrowing
	}
	switch {
	case from.Cols == to.Cols && from.Rows == to.Rows:
		return cost
	case from.IsScalar() || from.Size == to.Size && from.IsMatrix() != to.IsMatrix():
		return cost + spreading
	case to.IsScalar() || from.IsMatrix() == to.IsMatrix() && from.Cols >= to.Cols && from.Rows >= to.Rows:
		return cost + truncation
	}
	return impossible
}

// as returns x as the type t, if Cg converts it, and otherwise as it is.
func (m translator) as(x tree.Expr, t *types.Type) tree.Expr {
	switch cost := conversionCost(x.Type(), t); {
	case cost == 0 || cost == impossible:
		return x
	case t.IsMatrix() && x.Type().IsScalar():
		return m.once("spread "+t.Name, spreadOver(t), x)
	}
	return &tree.Construct{Typed: typed(m, t, x), Args: []tree.Expr{x}, Implicit: true}
}

// withKind returns the type of t's shape with other components. Only floats make matrices.
func withKind(t *types.Type, kind types.Kind) *types.Type {
	if t.IsMatrix() {
		return t
	}
	return types.Vector(kind, t.Rows)
}

func (m translator) asKind(x tree.Expr, kind types.Kind) tree.Expr {
	return m.as(x, withKind(x.Type(), kind))
}

// whole turns a float or a bool into an int, where Cg wants an index.
func (c *Checker) whole(x tree.Expr) tree.Expr {
	if c.cg() && x.Type().IsScalar() && !x.Type().IsInteger() {
		return c.convert(x, types.Int)
	}
	return x
}

// spreadOver gives every scalar of a t the same value.
func spreadOver(t *types.Type) formula {
	return func(m translator, x ...tree.Expr) tree.Expr {
		if t.Cols == 1 {
			return m.as(x[0], t)
		}
		parts := make([]tree.Expr, t.Parts())
		for i := range parts {
			parts[i] = spreadOver(t.Part(i))(m, x...)
		}
		return m.construct(t, parts...)
	}
}

// common returns the type to which operands are brought: the smallest shape that is not a scalar, and
// the widest kind, at least least. It returns nil if there is none.
func common(least types.Kind, operands ...tree.Expr) *types.Type {
	shape := types.Float
	for _, x := range operands {
		switch t := x.Type(); {
		case !plain(t):
			return nil
		case t.IsScalar():
		case shape.IsScalar():
			shape = t
		case shape.IsMatrix() != t.IsMatrix():
			return nil
		default:
			shape = types.Matrix(min(shape.Cols, t.Cols), min(shape.Rows, t.Rows))
		}
		least = max(least, x.Type().Kind)
	}
	return withKind(shape, least)
}

func (c *Checker) cast(e *syntax.Cast) tree.Expr {
	s, x := c.resolve(e.Type.Sym, e.Type.At, typeSymbol), c.expr(e.X)
	if s == nil || s.typ == types.Invalid || isInvalid(x) {
		return invalid(e)
	}
	return c.translator(e).cast(x, s.typ)
}

func (m translator) cast(x tree.Expr, t *types.Type) tree.Expr {
	switch from := x.Type(); {
	case plain(t) && m.converts(from, t) && !(t.IsMatrix() && from.IsScalar()):
		return m.construct(t, x)
	case m.converts(from, t):
		return m.as(x, t)
	case !from.IsScalar() || t.Size == 0 || t.IsOpaque():
		m.errorf(m.at, "cannot cast %s to %s", from, t)
	case t.Size > maxSpread:
		m.errorf(m.at, "%s is larger than the limit of %d scalars that a cast fills", t, maxSpread).As(diag.Limit)
	default:
		return m.viaFunction("spread "+identity(t), spreadOver(t), 0, x)
	}
	return invalid(m)
}

// flatBraces checks a list in braces, whose values fill a t in order, whatever braces stand inside.
func (c *Checker) flatBraces(braces *syntax.Braces, t *types.Type) tree.Expr {
	values := c.flatten(nil, braces)
	if anyInvalid(values...) {
		return invalid(braces)
	}
	given := 0
	for _, x := range values {
		given += x.Type().Size
	}
	if unsized(t) {
		t = c.array(t.Elem, int64(max(given/t.Elem.Size, 1)), braces.Span())
	}
	switch {
	case t == types.Invalid:
	case given != t.Size:
		c.errorf(braces.Span(), "%s needs %d components, but the braces hold %d", t, t.Size, given)
	default:
		m, all := c.translator(braces), values
		if x := m.gather(t, &values); x != nil {
			return x
		}
		if t.Size <= maxSpread && !t.IsOpaque() && !slices.ContainsFunc(all, func(x tree.Expr) bool { return x.Type().IsOpaque() }) {
			return m.regrouped(t, all)
		}
		c.errorf(values[0].Span(), "this %s does not fit the part of %s that comes next", values[0].Type(), t)
	}
	return invalid(braces)
}

// regrouped fills a t from the scalars of values that straddle its parts, as in float a[4] = {uv, uv}.
func (m translator) regrouped(t *types.Type, values []tree.Expr) tree.Expr {
	regroup := func(m translator, x ...tree.Expr) tree.Expr {
		var scalars []tree.Expr
		for _, value := range x {
			scalars = m.scalars(scalars, value)
		}
		return m.gather(t, &scalars)
	}
	// A constant must stay one, and has no effects that repeating it would repeat.
	if !slices.ContainsFunc(values, func(x tree.Expr) bool { return !x.IsConst() || !repeatable(x) && !plainList(x) }) {
		return regroup(m, values...)
	}
	return m.viaFunction("regroup "+identity(t), regroup, 0, values...)
}

// plainList reports whether x is a constructor whose arguments are each small enough to repeat.
func plainList(x tree.Expr) bool {
	list, ok := x.(*tree.Construct)
	return ok && !slices.ContainsFunc(list.Args, func(arg tree.Expr) bool { return !repeatable(arg) })
}

func (m translator) scalars(list []tree.Expr, x tree.Expr) []tree.Expr {
	t := x.Type()
	if t.IsScalar() {
		return append(list, x)
	}
	for i := range t.Parts() {
		list = m.scalars(list, m.part(x, i))
	}
	return list
}

func (c *Checker) flatten(values []tree.Expr, e syntax.Expr) []tree.Expr {
	braces, ok := e.(*syntax.Braces)
	if !ok {
		return append(values, c.expr(e))
	}
	for _, item := range braces.List {
		values = c.flatten(values, item)
	}
	return values
}

// gather takes a t from the front of values, which hold enough scalars. It returns nil at one that does not fit.
func (m translator) gather(t *types.Type, values *[]tree.Expr) tree.Expr {
	take := func() tree.Expr {
		x := (*values)[0]
		*values = (*values)[1:]
		return x
	}
	if first := (*values)[0].Type(); first.Size == t.Size && m.converts(first, t) {
		return m.as(take(), t)
	}
	var parts []tree.Expr
	if plain(t) {
		for room := t.Size; room > 0; room -= parts[len(parts)-1].Type().Size {
			if next := (*values)[0].Type(); next.Cols != 1 || next.Size > room {
				return nil
			}
			parts = append(parts, take())
		}
	}
	for i := range t.Len + len(t.Fields) {
		if parts = append(parts, m.gather(t.Part(i), values)); parts[i] == nil {
			return nil
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return m.construct(t, slices.Clip(parts)...)
}
