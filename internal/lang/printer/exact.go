package printer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// helper returns the name of a function that applies a formula to each component of its operands, x and y.
// The formula is asked for each component's text, given theirs.
func (p *printer) helper(like string, result, operand *types.Type, operands int, formula func(i int, x, y string) string) string {
	parts := make([]string, result.Size)
	for i := range parts {
		selector := ""
		if result.Size > 1 {
			selector = "." + "xyzw"[i:i+1]
		}
		parts[i] = formula(i, "x"+selector, "y"+selector)
	}
	value := parts[0]
	if result.Size > 1 {
		value = call(result.Name, parts...)
	}
	params := []string{operand.Name + " x", operand.Name + " y"}[:operands]
	rest := call("", params...) + " { return " + value + "; }"
	if p.helpers[rest] == "" {
		p.helpers[rest] = p.names.madeUp(like)
		p.helperLines = append(p.helperLines, line{text: result.Name + " " + p.helpers[rest] + rest})
	}
	return p.helpers[rest]
}

// filled returns a formula that is a template with X and Y in it.
func filled(template string) func(int, string, string) string {
	return func(_ int, x, y string) string { return strings.NewReplacer("X", x, "Y", y).Replace(template) }
}

// all reports whether an expression is fixed, and each of its scalars passes a test.
func (p *printer) all(e tree.Expr, test func(bits uint32) bool) bool {
	scalars := p.scalars(e)
	return scalars != nil && !slices.ContainsFunc(scalars, func(bits uint32) bool { return !test(bits) })
}

// needsHelper reports whether an operation is a division of integers that GLSL may leave open.
func (p *printer) needsHelper(e *tree.Binary) bool {
	if e.Op != tree.Div && e.Op != tree.Rem || e.T.Kind == types.KindFloat {
		return false
	}
	return e.Op == tree.Rem && e.T.Kind == types.KindInt || !p.all(e.Y, func(bits uint32) bool { return int32(bits) > 0 })
}

func (w *writer) exactOperator(e *tree.Binary, x, y code) (code, bool) {
	if e.Op == tree.Shl || e.Op == tree.Shr {
		return infix(x, e.Op, w.shiftCount(e.Y, y)), true
	}
	if !w.needsHelper(e) {
		return code{}, false
	}
	like, template := "quotient", "Y == 0 ? -1 : Y == -1 ? -X : X / Y"
	switch {
	case e.T.Kind == types.KindUint:
		template = "Y == 0u ? 0xffffffffu : X " + e.Op.String() + " Y"
	case e.Op == tree.Rem:
		template = "Y == 0 ? -1 : Y == -1 ? 0 : X - X / Y * Y"
	}
	if e.Op == tree.Rem {
		like = "remainder"
	}
	spread := func(c code, t *types.Type) string {
		if t != e.T {
			return call(e.T.Name, c.within(assignment))
		}
		return c.within(assignment)
	}
	return atom(call(w.helper(like, e.T, e.T, 2, filled(template)), spread(x, e.X.Type()), spread(y, e.Y.Type()))), true
}

// shiftCount keeps the low five bits of a count.
func (p *printer) shiftCount(e tree.Expr, count code) code {
	if p.all(e, func(bits uint32) bool { return bits < 32 }) {
		return count
	}
	return infix(count, tree.BitAnd, literal(e.Type().Kind, 31))
}

func clamped(e *tree.Index, index string) string {
	count := e.X.Type().Parts()
	if e.Index.Type() == types.Uint {
		return fmt.Sprintf("min(%s, %du)", index, count-1)
	}
	return fmt.Sprintf("clamp(%s, 0, %d)", index, count-1)
}

// saturated converts floats to the nearest integers in range, and NaN to 0.
func (p *printer) saturated(to *types.Type, x string) string {
	like, template := "toInt", "X >= 2147483648.0 ? 2147483647 : X > -2147483648.0 ? int(X) : X < 0.0 ? int(0x80000000u) : 0"
	if to.Kind == types.KindUint {
		like, template = "toUint", "X >= 4294967296.0 ? 0xffffffffu : X > 0.0 ? uint(X) : 0u"
	}
	return call(p.helper(like, to, types.Vector(types.KindFloat, to.Rows), 1, filled(template)), x)
}

// smallPowers are those that a negative number can be raised to, by their exponents.
var smallPowers = [...]string{"1.0", "X", "X * X", "X * X * X", "(X * X) * (X * X)"}

// exactBuiltin returns the text of a call that drivers answer differently, or "" for any other.
func (w *writer) exactBuiltin(e *tree.Builtin, args []string) string {
	switch {
	case e.Name == "round":
		return call("roundEven", args...)
	case e.Name == "tanh":
		// Drivers divide one exponential by another, and both overflow.
		return call(w.helper("boundedTanh", e.T, e.T, 1, filled("abs(X) > 10.0 ? sign(X) : tanh(X)")), args...)
	case e.Name == "atan" && len(args) == 2:
		return call(w.helper("angleOf", e.T, e.T, 2, filled("X == 0.0 && Y == 0.0 ? 0.0 : atan(X, Y)")), args...)
	case e.Name == "pow":
		return w.exactPower(e, args[0])
	}
	return ""
}

func (w *writer) exactPower(e *tree.Builtin, base string) string {
	exponents := w.scalars(e.Args[1])
	small := func(bits uint32) bool {
		y := float64(math.Float32frombits(bits))
		return y == math.Trunc(y) && y >= 0 && y < float64(len(smallPowers))
	}
	if !slices.ContainsFunc(exponents, small) {
		return ""
	}
	return call(w.helper("power", e.T, e.T, 1, func(i int, x, _ string) string {
		if small(exponents[i]) {
			return filled(smallPowers[int(math.Float32frombits(exponents[i]))])(i, x, "")
		}
		return call("pow", x, floatText(exponents[i]))
	}), base)
}
