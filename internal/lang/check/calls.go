package check

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// An overload is one signature of a function.
type overload struct {
	name   string
	result *types.Type
	params []*types.Type
	user   *function // nil for a built-in
	// Which of a built-in's parameters is out, and which is a texel offset. The first never is.
	out, offset uint8
}

func (o overload) sameParams(other overload) bool {
	return slices.EqualFunc(o.params, other.params, types.Identical)
}

// broken reports whether the declaration had an error.
func (o overload) broken() bool {
	return o.result == types.Invalid || slices.Contains(o.params, types.Invalid)
}

func (o *overload) writes(i int) bool {
	if o.user != nil {
		return o.user.Params[i].Storage != tree.In
	}
	return i > 0 && i == int(o.out)
}

func (c *Checker) signature(o *overload) string {
	params := make([]string, len(o.params))
	for i, t := range o.params {
		if params[i] = c.spell(t); o.writes(i) {
			params[i] = "out " + params[i]
		}
	}
	return o.name + "(" + strings.Join(params, ", ") + ")"
}

func (c *Checker) call(e *syntax.Call) tree.Expr {
	if c.cg() {
		if x := c.cgCall(e); x != nil {
			return x
		}
	}
	if t := c.asType(e.Callee); t != nil {
		return c.construct(e, t, c.exprs(e.Args))
	}
	switch callee := e.Callee.(type) {
	case *syntax.Select:
		return c.method(e, callee)
	case *syntax.Name:
		s, args := c.resolve(callee.Sym, callee.Span(), funcSymbol, typeSymbol), c.exprs(e.Args)
		if s == nil || anyInvalid(args...) {
			break
		}
		if o := c.choose(e, s.overloads, args); o != nil {
			return c.bind(e, o, args)
		}
	default:
		if x := c.expr(callee); !isInvalid(x) {
			c.errorf(x.Span(), "%s is not a function", x.Type())
		}
	}
	return invalid(e)
}

// method checks x.length(), the only one.
func (c *Checker) method(e *syntax.Call, callee *syntax.Select) tree.Expr {
	effects := c.effects
	x, name := c.expr(callee.X), c.text(callee.Name)
	t := x.Type()
	switch {
	case t == types.Invalid:
	case name != "length" || t.Kind != types.KindArray && (c.strict() || !t.IsVector() && !t.IsMatrix()):
		report := c.errorf(callee.Name.At, "%s has no method '%s'", t, name)
		if builtinOverloads(name) != nil {
			report.Hint("write %s(value)", name)
		}
	case len(e.Args) > 0:
		c.errorf(e.Args[0].Span(), ".length() takes no arguments")
	default:
		length := &tree.Literal{Typed: typed(e, types.Int), Bits: uint32(t.Parts())}
		if c.effects == effects {
			return length
		}
		return &tree.Sequence{Typed: tree.Typed{At: e.Span(), T: types.Int}, List: []tree.Expr{x, length}}
	}
	return invalid(e)
}

// firstMismatch returns the first argument that an overload cannot take. If there is none, it returns how many
// arguments have a parameter.
func (c *Checker) firstMismatch(o *overload, args []tree.Expr) int {
	paired := min(len(args), len(o.params))
	for i, x := range args[:paired] {
		if !types.Identical(x.Type(), o.params[i]) && (!c.converts(x.Type(), o.params[i]) || o.writes(i)) {
			return i
		}
	}
	return paired
}

// choose picks the overload for a call. As in desktop GLSL, one that needs conversions has to need
// fewer than each of its rivals, and none that the rival does not.
func (c *Checker) choose(e *syntax.Call, overloads []overload, args []tree.Expr) *overload {
	for i := range overloads {
		if slices.EqualFunc(overloads[i].params, args, func(t *types.Type, x tree.Expr) bool { return types.Identical(t, x.Type()) }) {
			return &overloads[i]
		}
	}
	var viable []*overload
	var best *overload
	for i := range overloads {
		o := &overloads[i]
		if o.broken() {
			return nil
		}
		if len(o.params) == len(args) && c.firstMismatch(o, args) == len(args) {
			if viable = append(viable, o); best == nil || isBetterOverload(o, best, args) {
				best = o
			}
		}
	}
	if best == nil {
		c.noOverload(e, overloads, args)
	}
	for _, rival := range viable {
		if rival != best && !isBetterOverload(best, rival, args) {
			c.ambiguous(e, args, best, rival)
			return nil
		}
	}
	return best
}

func (c *Checker) ambiguous(e *syntax.Call, args []tree.Expr, a, b *overload) {
	c.errorf(e.Span(), "this call with (%s) could mean %s or %s", c.typeList(args), c.signature(a), c.signature(b)).
		Hint("convert the arguments to say which")
}

func isBetterOverload(a, b *overload, args []tree.Expr) bool {
	better := false
	for i, x := range args {
		exactA, exactB := types.Identical(a.params[i], x.Type()), types.Identical(b.params[i], x.Type())
		if exactB && !exactA {
			return false
		}
		better = better || exactA && !exactB
	}
	return better
}

func (c *Checker) typeList(args []tree.Expr) string {
	const shown = 12
	var names []string
	for _, x := range args[:min(len(args), shown)] {
		names = append(names, c.spell(x.Type()))
	}
	if len(args) > shown {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

// misshapen returns the name of a sampler among the arguments, if a call would be right with a cube or a volume in its place.
func (c *Checker) misshapen(candidates []*overload, args []tree.Expr) string {
	for i, arg := range args {
		sampler, named := arg.(*tree.Ref)
		if !named || arg.Type().Kind != types.KindSampler {
			continue
		}
		for _, o := range candidates {
			if len(o.params) != len(args) || o.params[i].Name != "samplerCube" && o.params[i].Name != "sampler3D" {
				continue
			}
			others := slices.Clone(args)
			if others[i] = (&tree.Ref{Typed: tree.Typed{T: o.params[i]}, Var: sampler.Var}); c.firstMismatch(o, others) == len(args) {
				return sampler.Var.Name
			}
		}
	}
	return ""
}

func (c *Checker) noOverload(e *syntax.Call, overloads []overload, args []tree.Expr) {
	candidates := make([]*overload, len(overloads))
	for i := range overloads {
		candidates[i] = &overloads[i]
	}
	slices.SortStableFunc(candidates, func(a, b *overload) int { return c.mismatchScore(a, args) - c.mismatchScore(b, args) })
	closest, at := candidates[0], e.Span()
	if closest.user != nil && c.Log.Sources.IsSynthetic(at) {
		c.errorf(closest.user.At, "'%s' is called with (%s), which these parameters cannot take", closest.name, c.typeList(args))
		return
	}
	wrong := c.firstMismatch(closest, args)
	var report diag.Report
	switch {
	case len(candidates) > 1:
		report = c.errorf(at, "no overload of '%s' takes (%s)", closest.name, c.typeList(args))
	case len(args) != len(closest.params):
		report = c.errorf(at, "'%s' takes %s, but is given %d", closest.name, diag.Count(len(closest.params), "argument"), len(args))
	default:
		report = c.errorf(args[wrong].Span(), "argument %d of '%s' must be %s, not %s",
			wrong+1, closest.name, closest.params[wrong], args[wrong].Type())
	}
	if sampler := c.misshapen(candidates, args); sampler != "" {
		report.About(diag.SamplerShape, sampler)
	}
	const shown = 3
	for _, o := range candidates[:min(len(candidates), shown)] {
		var declared diag.Span
		if o.user != nil {
			declared = c.visible(o.user.At)
		}
		report.Note(declared, "there is %s", c.signature(o))
	}
	if wrong < len(args) && len(args) == len(closest.params) && !closest.writes(wrong) {
		c.adviseConversion(report, args[wrong], closest.params[wrong])
	}
}

// mismatchScore orders overloads by how likely it is that a failed call meant them.
func (c *Checker) mismatchScore(o *overload, args []tree.Expr) int {
	score := 8 * max(len(args)-len(o.params), len(o.params)-len(args))
	for i := range min(len(args), len(o.params)) {
		switch from, to := args[i].Type(), o.params[i]; {
		case types.Identical(from, to):
		case from.IsInteger() && from.Rows == to.Rows:
			score++
		case from.IsScalar():
			score += 3
		default:
			score += 4
		}
	}
	return score
}

func (c *Checker) bind(e *syntax.Call, o *overload, args []tree.Expr) tree.Expr {
	if c.Index != nil {
		c.indexCall(e, o)
	}
	for i := range args {
		if args[i] = c.convert(args[i], o.params[i]); o.writes(i) && !c.write(args[i]) {
			return invalid(e)
		}
	}
	if f := o.user; f != nil {
		c.effects++
		if f.firstCall.Start == 0 {
			f.firstCall = e.Span()
		}
		if c.fn != nil {
			c.fn.calls = append(c.fn.calls, callSite{f, e.Span()})
		}
		return &tree.Call{Typed: tree.Typed{At: e.Span(), T: o.result}, Func: f.Func, Args: args}
	}
	if o.offset > 0 {
		c.texelOffset(args[o.offset])
	}
	// A sampler is never constant, and so neither is a texture lookup.
	return &tree.Builtin{Typed: typed(e, o.result, args...), Name: o.name, Args: args}
}

func (c *Checker) texelOffset(x tree.Expr) {
	if !x.IsConst() {
		c.notConstant(x, "a texel offset")
		return
	}
	tree.MarkMustBeConst(x)
	for _, word := range c.Evaluate(x) {
		if n := int32(word); n < minTexelOffset || n > maxTexelOffset {
			c.pedantic(x.Span(), "a texel offset must be from %d to %d", minTexelOffset, maxTexelOffset)
		}
	}
}
