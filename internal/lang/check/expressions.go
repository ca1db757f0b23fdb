package check

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

type spanned interface{ Span() diag.Span }

// invalid stands in for an expression whose error has been reported.
func invalid(e spanned) tree.Expr { return &tree.Typed{At: e.Span(), T: types.Invalid} }

func isInvalid(x tree.Expr) bool { return x.Type() == types.Invalid }

func anyInvalid(xs ...tree.Expr) bool { return slices.ContainsFunc(xs, isInvalid) }

// typed returns the place and the type of an expression, which is constant if all its operands are.
func typed(e spanned, t *types.Type, operands ...tree.Expr) tree.Typed {
	varies := slices.ContainsFunc(operands, func(x tree.Expr) bool { return !x.IsConst() })
	return tree.Typed{At: e.Span(), T: t, Const: !varies}
}

func ref(v *tree.Var, at diag.Span) tree.Expr {
	v.Used = true
	return &tree.Ref{Typed: tree.Typed{At: at, T: v.Type, Const: v.Storage == tree.Const}, Var: v}
}

func (c *Checker) expr(expression syntax.Expr) tree.Expr {
	switch e := expression.(type) {
	case *syntax.Literal:
		return &tree.Literal{Typed: typed(e, e.Type), Bits: e.Bits}
	case *syntax.Name:
		if s := c.resolve(e.Sym, e.Span(), varSymbol); s != nil {
			return c.use(s, e)
		}
	case *syntax.Unary:
		return c.unary(e)
	case *syntax.Binary:
		if e.Op.Kind >= syntax.Assign {
			return c.assign(e)
		}
		return c.binary(e)
	case *syntax.Choice:
		return c.choice(e)
	case *syntax.Sequence:
		return c.sequence(e)
	case *syntax.Cast:
		return c.cast(e)
	case *syntax.Call:
		return c.call(e)
	case *syntax.Index:
		return c.index(e)
	case *syntax.Select:
		return c.selector(e)
	}
	return invalid(expression)
}

func (c *Checker) exprs(list []syntax.Expr) []tree.Expr {
	xs := make([]tree.Expr, len(list))
	for i, e := range list {
		xs[i] = c.expr(e)
	}
	return xs
}

func (c *Checker) choice(e *syntax.Choice) tree.Expr {
	if c.cg() {
		return c.cgChoice(e)
	}
	cond, x, y := c.condition(c.expr(e.Cond)), c.expr(e.Then), c.expr(e.Else)
	if anyInvalid(cond, x, y) {
		return invalid(e)
	}
	x, y = c.convert(x, y.Type()), c.convert(y, x.Type())
	switch {
	case !types.Identical(x.Type(), y.Type()):
		report := c.errorf(y.Span(), "the two results of '?:' have different types: %s and %s", x.Type(), y.Type())
		c.adviseOperands(report, x, y)
	case x.Type().IsOpaque():
		c.errorf(e.Span(), "'?:' cannot choose between samplers")
	default:
		return &tree.Choice{Typed: typed(e, x.Type(), cond, x, y), Cond: cond, Then: x, Else: y}
	}
	return invalid(e)
}

func (c *Checker) sequence(e *syntax.Sequence) tree.Expr {
	list := c.exprs(e.List)
	if anyInvalid(list...) {
		return invalid(e)
	}
	node := &tree.Sequence{Typed: typed(e, list[len(list)-1].Type(), list...), List: list}
	node.Const = node.Const && !c.strict()
	return node
}

func (c *Checker) index(e *syntax.Index) tree.Expr {
	if e.Index == nil {
		c.errorf(e.Span(), "these brackets need an index")
		return invalid(e)
	}
	if name, ok := e.X.(*syntax.Name); ok && c.dialect == syntax.Loose && c.Names.Text(name.Sym) == "gl_FragData" {
		if n, t := c.constantInteger(e.Index, "the index of gl_FragData"); n != 0 && t != types.Invalid {
			c.errorf(e.Index.Span(), "gl_FragData has only the element 0")
		}
		return ref(c.builtinVariable("gl_FragColor"), e.Span())
	}
	x := c.expr(e.X)
	c.indices++
	index := c.whole(c.expr(e.Index))
	c.indices--
	if anyInvalid(x, index) {
		return invalid(e)
	}
	if c.cg() && c.structs[x.Type()].row {
		x = c.translator(x).part(x, 0)
	}
	t := x.Type()
	if t.Kind != types.KindArray && !t.IsVector() && !t.IsMatrix() {
		c.errorf(e.Span(), "%s cannot be indexed: it is not an array, a vector or a matrix", t)
		return invalid(e)
	}
	if index.Type() != types.Int && index.Type() != types.Uint {
		c.adviseConversion(c.errorf(index.Span(), "an index must be an int or a uint, not %s", index.Type()), index, types.Int)
		return invalid(e)
	}
	elem, count := t.Indexed()
	if index.IsConst() && elem.Holds(types.KindSampler) {
		tree.MarkMustBeConst(index)
	}
	if c.indices < checkedIndexDepth {
		if n, known := c.integer(index); known && (n < 0 || n >= int64(count)) {
			c.errorf(index.Span(), "the index %d is outside %s, whose indices are 0 to %d", n, t, count-1)
			return invalid(e)
		}
	}
	if c.strict() && !index.IsConst() && t.Kind == types.KindArray {
		whole, ok := x.(*tree.Ref)
		if elem.Kind == types.KindSampler || c.structs[elem].block || ok && whole.Var.Storage == tree.Output {
			c.notConstant(index, "an index into samplers, blocks or outputs")
		}
	}
	return &tree.Index{Typed: typed(e, elem, x, index), X: x, Index: index}
}

func (c *Checker) selector(e *syntax.Select) tree.Expr {
	x, name := c.expr(e.X), c.text(e.Name)
	if c.Index != nil {
		c.indexSelection(e, x.Type())
	}
	switch t := x.Type(); {
	case t == types.Invalid || name == "":
	case t.Kind == types.KindStruct:
		if i := slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == name }); i >= 0 {
			return &tree.Member{Typed: typed(e, t.Fields[i].Type, x), X: x, Field: i}
		}
		var names []string
		for _, f := range t.Fields {
			names = append(names, f.Name)
		}
		c.errorf(e.Name.At, "'%s' has no field '%s'", t, name).Suggest(name, names)
	case t.IsMatrix() && c.cg():
		return c.matrixMembers(e, x)
	case t.IsVector() || t.IsScalar() && !c.strict():
		if components := c.components(t, e.Name); components != nil {
			return &tree.Swizzle{Typed: typed(e, types.Vector(t.Kind, len(components)), x), X: x, Components: components}
		}
	default:
		report := c.errorf(e.Name.At, "%s has no field '%s'", t, name)
		if t.Kind == types.KindArray && name == "length" && !c.cg() {
			report.Hint("write .length()")
		}
	}
	return invalid(e)
}

// components reads a swizzle of the type t. It returns nil after an error.
func (c *Checker) components(t *types.Type, swizzle syntax.Token) []int {
	const letters = "xyzwrgbastpq"
	name := c.text(swizzle)
	if strings.Trim(name, letters) != "" {
		report := c.errorf(swizzle.At, "%s has no field '%s'", t, name)
		if builtinOverloads(name) != nil {
			report.Hint("write %s(value)", name)
		} else {
			report.Hint("its components are .%s, or .%s", letters[:t.Rows], letters[4:4+t.Rows])
		}
		return nil
	}
	if len(name) > 4 {
		c.errorf(swizzle.At, "a swizzle has at most 4 components")
		return nil
	}
	components, set := make([]int, len(name)), strings.IndexByte(letters, name[0])/4
	for i := range components {
		at := strings.IndexByte(letters, name[i])
		if at/4 != set {
			c.errorf(swizzle.At, "'%s' mixes letters from xyzw, rgba and stpq; keep to one set", name)
			return nil
		}
		if components[i] = at % 4; components[i] >= t.Rows {
			c.errorf(swizzle.At, "%s has no component '%c'", t, name[i])
			return nil
		}
	}
	return components
}

// write checks that x can be assigned to, and marks its variable.
func (c *Checker) write(x tree.Expr) bool {
	c.effects++
	if x.Type().IsOpaque() {
		c.errorf(x.Span(), "a sampler cannot be changed")
		return false
	}
	for part := x; ; {
		switch p := part.(type) {
		case *tree.Index:
			part = p.X
		case *tree.Member:
			part = p.X
		case *tree.Swizzle:
			for i, component := range p.Components {
				if slices.Contains(p.Components[:i], component) {
					c.errorf(p.At, "a swizzle that repeats a component cannot be changed")
					return false
				}
			}
			part = p.X
		case *tree.Ref:
			return c.writeVar(p.Var, x.Span())
		default:
			c.errorf(x.Span(), "this is not a variable, so it cannot be changed")
			return false
		}
	}
}

func (c *Checker) writeVar(v *tree.Var, at diag.Span) bool {
	if c.cg() && v.Storage == tree.Uniform {
		c.makeWritable(v)
	}
	what := "const"
	switch {
	case v.Storage == tree.Uniform:
		what = "a uniform"
	case v.Storage == tree.Input:
		what = "an input"
	case v.Storage != tree.Const && !c.readOnly[v]:
		v.Written = true
		return true
	}
	c.errorf(at, "'%s' is %s, so it cannot be changed", v.Name, what).Note(c.visible(v.At), "copy it into a variable of your own")
	return false
}
