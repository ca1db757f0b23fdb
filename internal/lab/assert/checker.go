package assert

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A checker rewrites the assertions of one pass, and words their failures.
type checker struct {
	pass       *lab.Pass
	instrument lab.Instrument
	assertions []assertion
}

type assertion struct {
	at     diag.Span
	values *types.Type // of the two that it compares, if it does
	near   bool
}

func newChecker(pass *lab.Pass) *checker {
	return &checker{pass: pass, instrument: lab.NewInstrument(instrumentSource, lab.Define("PARTS", parts), lab.Define("POINTS", Points),
		lab.Define("BOOL", int(types.KindBool)), lab.Define("INT", int(types.KindInt)), lab.Define("UINT", int(types.KindUint)))}
}

// isAssertion reports whether a node calls one of the library's assertions or Shadertoy's, and not the user's namesake.
func (c *checker) isAssertion(node tree.Node) bool {
	call, ok := node.(*tree.Call)
	return ok && slices.Contains([]string{"wkAssert", "wkAssertNear", "st_assert"}, call.Func.Name) && !c.pass.IsOwn(call.Func.At)
}

func (c *checker) rewrite(old, fresh tree.Expr) tree.Expr {
	if !c.isAssertion(old) {
		return fresh
	}
	call := fresh.(*tree.Call)
	a, operands := assertion{at: old.Span(), near: call.Func.Name == "wkAssertNear"}, slices.Clone(call.Args)
	comparison, _ := call.Args[0].(*tree.Binary)
	if a.near {
		a.values = operands[0].Type()
	} else if comparison != nil && comparesNumbers(comparison) {
		a.values, operands = comparison.X.Type(), append([]tree.Expr{comparison.X, comparison.Y}, operands[1:]...)
	}
	c.assertions = append(c.assertions, a)
	check := func(values []tree.Expr) tree.Stmt {
		holds, got, want, tolerance := values[0], lab.Widen(lab.Float(0)), lab.Widen(lab.Float(0)), lab.Float(0)
		if a.values != nil {
			got, want = asFloats(values[0]), asFloats(values[1])
		}
		if a.near {
			holds, tolerance = c.instrument.CallExpr("near", got, want, values[2]), values[2]
		} else if a.values != nil {
			holds = &tree.Binary{Typed: comparison.Typed, Op: comparison.Op, X: values[0], Y: values[1]}
		}
		return c.instrument.Call("check", lab.Int(len(c.assertions)), holds, got, want, tolerance)
	}
	// The last part keeps the type of the call, which has no value.
	return &tree.Sequence{Typed: call.Typed, List: []tree.Expr{tapAll(operands, nil, check), c.instrument.CallExpr("nothing")}}
}

func comparesNumbers(b *tree.Binary) bool {
	t := b.X.Type()
	return slices.Contains([]tree.Op{tree.Less, tree.LessEqual, tree.Greater, tree.GreaterEqual, tree.Equal, tree.NotEqual}, b.Op) &&
		(t.IsScalar() || t.IsVector()) && t.Kind != types.KindBool && types.Identical(t, b.Y.Type())
}

// tapAll works out each operand once, in order, and then runs a statement that sees their values.
func tapAll(operands, values []tree.Expr, then func(values []tree.Expr) tree.Stmt) tree.Expr {
	return lab.Tap(operands[0], func(value tree.Expr) []tree.Stmt {
		if values = append(values, value); len(operands) == 1 {
			return []tree.Stmt{then(values)}
		}
		return []tree.Stmt{&tree.Eval{X: tapAll(operands[1:], values, then)}}
	})
}

// asFloats returns a vec4 that has the bits of a scalar or a vector.
func asFloats(x tree.Expr) tree.Expr {
	if t := x.Type(); t.IsInteger() {
		x = &tree.Builtin{Typed: tree.Typed{T: types.Vector(types.KindFloat, t.Size)}, Name: types.Vector(t.Kind, 1).Name + "BitsToFloat", Args: []tree.Expr{x}}
	}
	return lab.Widen(x)
}

// failure words what the instrument has found.
func (c *checker) failure(found [][4]float32, heading string) error {
	a := c.assertions[int(found[0][0])-1]
	value := func(part int) string {
		return lab.Tuple(found[part][:a.values.Size], func(x float32) string {
			if a.values.IsInteger() {
				return fmt.Sprint(int64(types.Vector(a.values.Kind, 1).Numbers([]uint32{math.Float32bits(x)})[0]))
			}
			return text(x)
		})
	}
	detail := "the condition is false"
	if a.near {
		detail = fmt.Sprintf("got %s, want %s within %s", value(1), value(2), text(found[0][1]))
	} else if a.values != nil {
		detail = fmt.Sprintf("the left side is %s, and the right is %s", value(1), value(2))
	}
	return diag.List{c.pass.Sources.Errorf(diag.Assertion, a.at, "%s: %s", heading, detail)}
}

// text gives every figure that it takes to tell one float from the next.
func text(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }
