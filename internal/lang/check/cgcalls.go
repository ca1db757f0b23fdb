package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// cgFunction is what Cg adds to a function.
type cgFunction struct {
	defaults  []tree.Expr // of the last parameters
	semantics []Semantic
	spelling  string // of the parameters' types
	duplicate bool   // it differs from an earlier one only as half does from float, and is never called
}

func (c *Checker) spelling(d *syntax.FuncDecl) string {
	names := make([]string, len(d.Params))
	for i, param := range d.Params {
		names[i] = c.text(param.Type.Name)
	}
	return strings.Join(names, ",")
}

func (c *Checker) cgSignature(f *function, d *syntax.FuncDecl, written *tree.Func) {
	var defaults []tree.Expr
	for i, param := range d.Params {
		v := written.Params[i]
		switch init := param.Vars[0].Init; {
		case init != nil && v.Storage != tree.In:
			c.errorf(init.Span(), "an out parameter cannot have a default")
		case init != nil:
			x := c.assignable(c.initialiser(init, v.Type), v.Type, "the default of %[1]s '%[3]s' cannot be %[2]s", v.Name)
			if !isInvalid(x) && !repeatable(x) {
				x = c.defaultValue(x)
			}
			defaults = append(defaults, x)
		case len(defaults) > 0:
			c.errorf(v.At, "this parameter needs a default, since the one before has one")
			defaults = nil
		}
	}
	if len(defaults) > len(f.defaults) {
		f.defaults = defaults
	}
	if d.Body != nil {
		f.spelling = c.spelling(d)
		f.semantics = append(c.fieldSemantics(d.Params), c.semantic(d.Semantic, d.Name, d.Result.Qualifiers))
	}
}

// defaultValue names a long default, so that calls do not each repeat it.
func (c *Checker) defaultValue(x tree.Expr) tree.Expr {
	if !x.IsConst() {
		c.notConstant(x, "the default of a parameter")
		return invalid(x)
	}
	v := &tree.Var{Name: "welkin_default", At: x.Span(), Type: x.Type(), Storage: tree.Const, Init: x, Implicit: true}
	v.Name += strconv.Itoa(len(c.program.Globals))
	c.program.Globals = append(c.program.Globals, v)
	return ref(v, x.Span())
}

// cgCall checks a call of a function or a method. It returns nil for anything else.
func (c *Checker) cgCall(e *syntax.Call) tree.Expr {
	if method, ok := e.Callee.(*syntax.Select); ok {
		return c.textureMethod(e, method)
	}
	name, ok := e.Callee.(*syntax.Name)
	if !ok {
		return nil
	}
	// A variable hides no function: float distance = distance(a, b) is common.
	s := c.bindings[name.Sym]
	for s != nil && s.kind == varSymbol {
		s = s.hides
	}
	if s == nil {
		s = c.predeclared(name.Sym)
	}
	if s == nil || s.kind != funcSymbol {
		return nil
	}
	args := c.exprs(e.Args)
	if anyInvalid(args...) || slices.ContainsFunc(s.overloads, overload.broken) {
		return invalid(e)
	}
	best, rival, cost := cheapest(s.overloads, args)
	// The shader's own function goes before an intrinsic if it takes the arguments whole.
	if s.intrinsic != nil && cost >= narrowing {
		if x := c.translator(e).tryIntrinsic(c.Names.Text(name.Sym), s.intrinsic, args); x != nil {
			return x
		}
	}
	switch {
	case rival != nil:
		c.ambiguous(e, args, best, rival)
	case best != nil:
		defaults := best.user.defaults
		args = append(args, defaults[len(defaults)-(len(best.params)-len(args)):]...)
		outs := make([]*types.Type, len(args))
		for i, t := range best.params {
			if best.writes(i) {
				outs[i] = t
			}
		}
		return c.translator(e).convertingOuts(outs, func(_ translator, x ...tree.Expr) tree.Expr { return c.bind(e, best, x) }, args...)
	case len(s.overloads) > 0:
		c.noOverload(e, s.overloads, args)
	default:
		c.noIntrinsic(e, c.Names.Text(name.Sym), s.intrinsic, args)
	}
	return invalid(e)
}

// cheapest returns the overload whose conversions cost least, and a rival that costs the same.
func cheapest(overloads []overload, args []tree.Expr) (best, rival *overload, least int64) {
	least = impossible
	for i := range overloads {
		o := &overloads[i]
		if len(args) > len(o.params) || len(args)+len(o.user.defaults) < len(o.params) {
			continue
		}
		var total int64
		for k, x := range args {
			cost := conversionCost(x.Type(), o.params[k])
			switch back := conversionCost(o.params[k], x.Type()); {
			case cost == 0 || !o.writes(k):
			case len(o.params) > maxConverted:
				cost = impossible
			case o.user.Params[k].Storage == tree.Out:
				cost = back
			default:
				cost = max(cost, back)
			}
			total += cost
		}
		if total < least {
			best, rival, least = o, nil, total
		} else if total == least && best != nil {
			rival = o
		}
	}
	return best, rival, least
}

// textureMethod checks texture.Sample(state, uv) and its kin.
func (c *Checker) textureMethod(e *syntax.Call, method *syntax.Select) tree.Expr {
	name, args := c.text(method.Name), append([]tree.Expr{c.expr(method.X)}, c.exprs(e.Args)...)
	f, known := textureMethods[name]
	switch t := args[0].Type(); {
	case anyInvalid(args...):
	case t.Kind == types.KindSampler && name == "GetDimensions":
		return c.translator(e).dimensions(args)
	case t.Kind != types.KindSampler || !known:
		c.errorf(method.Name.At, "%s has no method '%s'", t, name)
	default:
		given := args
		if len(args) > 1 && args[1].Type() == samplerState {
			given = slices.Delete(slices.Clone(args), 1, 2)
		}
		if x := c.translator(e).tryIntrinsic(name, &f, given); x != nil {
			return x
		}
		c.errorf(e.Span(), "'%s' of a %s cannot take (%s)", name, t, c.typeList(args[1:]))
	}
	return invalid(e)
}

// dimensions checks texture.GetDimensions(width, height) and its longer form, (level, width, height, levels).
// A volume has a depth after its height.
func (m translator) dimensions(args []tree.Expr) tree.Expr {
	sides, first := 2, 1
	if args[0].Type().Shape == types.Shape3D {
		sides = 3
	}
	if len(args) == sides+3 {
		first = 2
	}
	if first == 1 && len(args) != sides+1 || slices.ContainsFunc(args[1:], func(x tree.Expr) bool { return !x.Type().IsScalar() }) {
		m.errorf(m.at, "'GetDimensions' of a %s cannot take (%s)", args[0].Type(), m.typeList(args[1:]))
		return invalid(m)
	} else if slices.ContainsFunc(args[first:], func(out tree.Expr) bool { return !m.write(out) }) {
		return invalid(m)
	}
	return m.helper("dimensions", ^uint(0)<<first, args, func(x []tree.Expr) (*types.Type, tree.Stmt) {
		side := func(level tree.Expr, i int) tree.Expr {
			return m.swizzle(m.builtin("textureSize", types.Vector(types.KindInt, sides), x[0], m.as(level, types.Int)), i)
		}
		var stores []tree.Expr
		top := m.constant(types.Int, 0)
		level, longest := top, top
		if first == 2 {
			level = x[1]
		}
		for i, out := range x[first : first+sides] {
			stores, longest = append(stores, m.store(out, m.as(side(level, i), out.Type()))), m.apply("max", longest, side(top, i))
		}
		if out := x[len(x)-1]; first == 2 {
			levels := m.op(tree.Add, m.intrinsic("firstbithigh", longest), m.constant(types.Int, 1))
			stores = append(stores, m.store(out, m.as(levels, out.Type())))
		}
		return types.Void, &tree.Eval{Placed: tree.Placed{At: m.at}, X: m.then(stores...)}
	})
}

// An intrinsic is a function of Cg, as a formula in GLSL.
type intrinsic struct {
	// signatures, between bars, have a letter for each parameter. Those with the letters in generics
	// are all brought to one type; the others are in fixedParams.
	signatures string
	formula    formula
	repeats    bool // the formula names an operand more than once
}

// generics gives the least kind of each generic parameter. In lower case the function works a component
// at a time, so takes matrices too, but for o, which is an out F. Three more letters leave an argument
// as it is: M for a matrix, S for a square one, and X for any scalar, vector or matrix.
var generics = map[rune]types.Kind{
	'f': types.KindFloat, 'F': types.KindFloat, 'o': types.KindFloat, 'n': types.KindInt, 'N': types.KindInt, 'U': types.KindUint,
}

var fixedParams = map[rune]string{
	'1': "float", '2': "float2", '3': "float3", '4': "float4", 'i': "int3", 'D': "sampler2D", 'V': "sampler3D", 'C': "samplerCUBE",
}

// intrinsic calls one that is known to take the arguments.
func (m translator) intrinsic(name string, args ...tree.Expr) tree.Expr {
	f := intrinsics()[name]
	return m.tryIntrinsic(name, &f, args)
}

// tryIntrinsic returns nil if no signature takes the arguments.
func (m translator) tryIntrinsic(name string, f *intrinsic, given []tree.Expr) tree.Expr {
	for signature := range strings.SplitSeq(f.signatures, "|") {
		params := parameterTypes(signature, given)
		if params == nil {
			continue
		}
		args, outs := slices.Clone(given), make([]*types.Type, len(given))
		for i, t := range params {
			if signature[i] == 'o' {
				outs[i] = t
			} else {
				args[i] = m.as(args[i], t)
			}
		}
		apply := f.formula
		if f.repeats {
			apply = func(m translator, x ...tree.Expr) tree.Expr { return m.once(name, f.formula, x...) }
		}
		switch {
		case strings.Contains(signature, "o"):
			// All parameters but the first are out.
			return m.convertingOuts(outs, func(m translator, x ...tree.Expr) tree.Expr {
				if slices.ContainsFunc(x[1:], func(out tree.Expr) bool { return !m.write(out) }) {
					return invalid(m)
				}
				return m.viaFunction(name, f.formula, ^uint(1), x...)
			}, args...)
		case params[0].IsMatrix() && strings.ContainsAny(signature, "fn"):
			return m.byParts(name, params[0], apply, args...)
		}
		return apply(m, args...)
	}
	return nil
}

// parameterTypes fills in a signature for some arguments. It returns nil if they do not fit.
func parameterTypes(signature string, args []tree.Expr) []*types.Type {
	if len(signature) != len(args) {
		return nil
	}
	var alike []tree.Expr
	for i, letter := range signature {
		if _, ok := generics[letter]; ok {
			alike = append(alike, args[i])
		}
	}
	params := make([]*types.Type, len(args))
	for i, letter := range signature {
		given := args[i].Type()
		t := syntax.CgType(fixedParams[letter])
		if kind, ok := generics[letter]; ok {
			if t = common(kind, alike...); t == nil || t.IsMatrix() && letter != 'f' && letter != 'n' {
				return nil
			} else if letter == 'U' {
				t = withKind(t, kind)
			}
		} else if letter == 'X' && plain(given) || letter == 'M' && given.IsMatrix() || letter == 'S' && given.IsMatrix() && given.Cols == given.Rows {
			t = given
		}
		if t == nil || conversionCost(given, t) == impossible || letter == 'o' && conversionCost(t, given) == impossible {
			return nil
		}
		params[i] = t
	}
	return params
}

func (c *Checker) noIntrinsic(e *syntax.Call, name string, f *intrinsic, args []tree.Expr) {
	report := c.errorf(e.Span(), "no overload of '%s' takes (%s)", name, c.typeList(args))
	for signature := range strings.SplitSeq(f.signatures, "|") {
		var params []string
		for _, letter := range signature {
			params = append(params, cmp.Or(fixedParams[letter], map[rune]string{
				'o': "out floatN", 'U': "uintN", 'M': "floatRxC", 'S': "floatNxN", 'X': "vector or matrix",
			}[letter], "floatN"))
		}
		report.Hint("there is %s(%s)", name, strings.Join(params, ", "))
	}
}
