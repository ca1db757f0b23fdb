package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A translator builds the GLSL that one expression of Cg stands for. It trusts its operands' types.
type translator struct {
	*Checker
	at diag.Span
}

// A formula makes an expression of some operands.
type formula func(m translator, x ...tree.Expr) tree.Expr

func (c *Checker) translator(e spanned) translator { return translator{c, e.Span()} }

func (m translator) Span() diag.Span { return m.at }

func (m translator) constant(t *types.Type, bits uint32) tree.Expr {
	return &tree.Literal{Typed: typed(m, t), Bits: bits}
}

func (m translator) float(value float32) tree.Expr {
	return m.constant(types.Float, math.Float32bits(value))
}
func (m translator) uint(value uint32) tree.Expr { return m.constant(types.Uint, value) }

func (m translator) construct(t *types.Type, args ...tree.Expr) tree.Expr {
	return &tree.Construct{Typed: typed(m, t, args...), Args: args}
}

func (m translator) builtin(name string, t *types.Type, args ...tree.Expr) tree.Expr {
	return &tree.Builtin{Typed: typed(m, t, args...), Name: name, Args: args}
}

// apply calls a built-in function whose result has the type of its first argument.
func (m translator) apply(name string, args ...tree.Expr) tree.Expr {
	return m.builtin(name, args[0].Type(), args...)
}

func (m translator) op(op tree.Op, x, y tree.Expr) tree.Expr {
	return &tree.Binary{Typed: typed(m, resultOf(op, x.Type(), y.Type()), x, y), Op: op, OpAt: m.at, X: x, Y: y}
}

func (m translator) not(x tree.Expr) tree.Expr {
	if x.Type().IsVector() {
		return m.apply("not", x)
	}
	return &tree.Unary{Typed: typed(m, types.Bool, x), Op: tree.Not, X: x}
}

func (m translator) swizzle(x tree.Expr, components ...int) tree.Expr {
	return &tree.Swizzle{Typed: typed(m, types.Vector(x.Type().Kind, len(components)), x), X: x, Components: components}
}

// part returns a field, an element, a matrix's row or a vector's component. A scalar is its own every part.
func (m translator) part(x tree.Expr, i int) tree.Expr {
	if x.Type().IsScalar() {
		return x
	} else if x.Type().Kind == types.KindStruct {
		return &tree.Member{Typed: typed(m, x.Type().Part(i), x), X: x, Field: i}
	}
	return &tree.Index{Typed: typed(m, x.Type().Part(i), x), X: x, Index: m.constant(types.Int, uint32(i))}
}

func (m translator) store(target, value tree.Expr) tree.Expr {
	return &tree.Assign{Typed: tree.Typed{At: m.at, T: target.Type()}, OpAt: m.at, Target: target, Value: value}
}

func (m translator) then(list ...tree.Expr) tree.Expr {
	return &tree.Sequence{Typed: tree.Typed{At: m.at, T: list[len(list)-1].Type()}, List: list}
}

// repeatable reports whether x is so little that it may be written twice.
func repeatable(x tree.Expr) bool {
	const deepest = 3
	for range deepest {
		switch e := x.(type) {
		case *tree.Literal, *tree.Ref:
			return true
		case *tree.Swizzle:
			x = e.X
		case *tree.Member:
			x = e.X
		case *tree.Unary:
			x = e.X
		case *tree.Construct:
			if len(e.Args) > 1 {
				return false
			}
			x = e.Args[0]
		}
	}
	return false
}

// once applies a formula that names its operands more than once, and still evaluates each only once.
// The name and the operands' types must tell the formula from all others.
func (m translator) once(name string, f formula, args ...tree.Expr) tree.Expr {
	if slices.ContainsFunc(args, func(x tree.Expr) bool { return !repeatable(x) }) {
		return m.viaFunction(name, f, 0, args...)
	}
	// The constructor keeps a product inside from fusing with a sum outside, as the call would.
	x := f(m, args...)
	return m.construct(x.Type(), x)
}

// viaFunction makes a formula into a function, and calls it. Bit i of inouts says that it writes args[i].
func (m translator) viaFunction(name string, f formula, inouts uint, args ...tree.Expr) tree.Expr {
	return m.helper(name, inouts, args, func(params []tree.Expr) (*types.Type, tree.Stmt) {
		x := f(m, params...)
		return x.Type(), &tree.Return{Placed: tree.Placed{At: m.at}, Value: x}
	})
}

// helper calls a function of one statement, which it adds to the program when first asked.
func (m translator) helper(name string, inouts uint, args []tree.Expr, body func([]tree.Expr) (*types.Type, tree.Stmt)) tree.Expr {
	key := name
	for _, x := range args {
		key += identity(x.Type())
	}
	f := m.helpers[key]
	if f == nil {
		f = &tree.Func{Name: fmt.Sprintf("welkin_cg%d", len(m.helpers)), At: m.at}
		m.helpers[key] = f
		params := make([]tree.Expr, len(args))
		for i, x := range args {
			v := &tree.Var{Name: fmt.Sprint("p", i), At: m.at, Type: x.Type(), Storage: tree.In, Implicit: true}
			if inouts>>i&1 != 0 {
				v.Storage, v.Written = tree.InOut, true
			}
			f.Params, params[i] = append(f.Params, v), ref(v, m.at)
		}
		result, statement := body(params)
		f.Result, f.Body = result, &tree.Block{Placed: tree.Placed{At: m.at}, List: []tree.Stmt{statement}}
		m.program.Functions = append(m.program.Functions, f)
	}
	return &tree.Call{Typed: tree.Typed{At: m.at, T: f.Result}, Func: f, Args: args}
}

// maxConverted is the most parameters that a function may have, if its out arguments are to be converted.
const maxConverted = 32

// convertingOuts makes a call whose out arguments need not have their parameters' types: variables
// that do stand in for them. outs has the type of each parameter that is written, and nil for the rest.
func (m translator) convertingOuts(outs []*types.Type, call formula, args ...tree.Expr) tree.Expr {
	var inouts uint
	exact := true
	for i, t := range outs {
		if t != nil {
			inouts, exact = inouts|1<<i, exact && types.Identical(t, args[i].Type())
		}
	}
	if exact {
		return call(m, args...)
	}
	for i, t := range outs {
		if t != nil && !m.write(args[i]) {
			return invalid(m)
		}
	}
	return m.helper(fmt.Sprint("converting ", len(m.helpers)), inouts, args, func(x []tree.Expr) (*types.Type, tree.Stmt) {
		placed := tree.Placed{At: m.at}
		var before, after []tree.Stmt
		declare := func(name string, t *types.Type, init tree.Expr) tree.Expr {
			v := &tree.Var{Name: name, At: m.at, Type: t, Init: init, Implicit: true}
			before = append(before, &tree.Declare{Placed: placed, Var: v})
			return ref(v, m.at)
		}
		for i, t := range outs {
			if target := x[i]; t != nil {
				var init tree.Expr
				if m.converts(target.Type(), t) {
					init = m.as(target, t)
				}
				x[i] = declare(fmt.Sprint("out", i), t, init)
				after = append(after, &tree.Eval{Placed: placed, X: m.store(target, m.as(x[i], target.Type()))})
			}
		}
		result := call(m, x...)
		if result.Type() == types.Void {
			before = append(before, &tree.Eval{Placed: placed, X: result})
		} else {
			after = append(after, &tree.Return{Placed: placed, Value: declare("result", result.Type(), result)})
		}
		return result.Type(), &tree.Block{Placed: placed, List: append(before, after...)}
	})
}

// byParts applies a formula to each row of matrices or each component of vectors, and gathers a t.
func (m translator) byParts(name string, t *types.Type, f formula, args ...tree.Expr) tree.Expr {
	if t.IsScalar() {
		return f(m, args...)
	}
	return m.once("each "+name, func(m translator, x ...tree.Expr) tree.Expr {
		results := make([]tree.Expr, t.Parts())
		for i := range results {
			parts := make([]tree.Expr, len(x))
			for k := range x {
				parts[k] = m.part(x[k], i)
			}
			results[i] = f(m, parts...)
		}
		return m.construct(t, results...)
	}, args...)
}
