package check

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A function is one of the program's own, and its place in the graph of calls.
type function struct {
	*tree.Func
	level     int
	returns   bool // it has a return statement
	calls     []callSite
	firstCall diag.Span
	height    int  // the longest chain of calls from it, once known
	visiting  bool // it is on the path being searched
	cgFunction
}

type callSite struct {
	callee *function
	at     diag.Span
}

func (c *Checker) function(d *syntax.FuncDecl) {
	c.allow(d.Result.Qualifiers, "the result of a function", c.resultQualifiers()...)
	result := c.typeOf(&d.Result)
	c.checkPrecision(&d.Result, result)
	if unsized(result) {
		result = c.complete(result, d.Result.Name)
	} else if result.IsOpaque() {
		c.errorf(d.Result.Name.At, "a function cannot return a sampler")
	}
	if len(d.Params) > maxParameters {
		c.Log.Limitf(d.Name.At, "'%s' has more parameters than the limit of %d", c.text(d.Name), maxParameters)
	}
	written := &tree.Func{Name: c.text(d.Name), At: d.Name.At, Result: result, Params: make([]*tree.Var, len(d.Params))}
	for i, param := range d.Params {
		written.Params[i] = c.parameter(param)
	}
	if written.Name == "main" && !c.cg() && (result != types.Void && result != types.Invalid || len(d.Params) > 0) {
		c.errorf(d.Name.At, "main must be declared as void main()")
	}
	f := c.declareFunction(d, written)
	if c.cg() {
		c.cgSignature(f, d, written)
	}

	if c.Index != nil && d.Name.Kind != syntax.EOF {
		c.indexFunction(d, f, written)
	}

	outer := c.open(d.Span())
	for i, param := range d.Params {
		if name := param.Vars[0].Name; name.Sym != 0 {
			c.declare(name, &symbol{kind: varSymbol, variable: written.Params[i]})
		}
	}
	if d.Body != nil {
		*f.Func, c.fn = *written, f
		f.Body, c.fn = c.joinedBody(d.Body), nil
		c.checkReturns(f)
		if !f.duplicate {
			c.program.Functions = append(c.program.Functions, f.Func)
		}
		if f.Name == "main" {
			c.program.Main = f.Func
		}
	}
	c.close(outer)
}

func (c *Checker) resultQualifiers() []syntax.Kind {
	if c.strict() {
		return []syntax.Kind{syntax.PrecisionLevel}
	}
	return []syntax.Kind{syntax.PrecisionLevel, syntax.Const}
}

func (c *Checker) checkReturns(f *function) {
	if f.returns || f.Result == types.Void || f.Result == types.Invalid {
		return
	}
	report := c.Log.Warnf
	if c.strict() {
		report = c.Log.Errorf
	}
	report(f.At, "'%s' should return %s, but has no return statement", f.Name, f.Result)
}

func (c *Checker) parameter(d *syntax.VarDecl) *tree.Var {
	q, declarator := d.Type.Qualifiers, d.Vars[0]
	c.allow(q, "a parameter", syntax.Const, syntax.In, syntax.Out, syntax.InOut, syntax.PrecisionLevel)
	if d.Type.Fields != nil {
		c.pedantic(d.Type.Name.At, "a struct cannot be defined in a parameter")
	}
	t := c.complete(c.arrayOf(c.typeOf(&d.Type), declarator.Array), declarator.Name)
	c.checkPrecision(&d.Type, t)
	v := c.newVar(declarator.Name, t, tree.In)
	if has(q, syntax.Const) {
		c.readOnly[v] = true
	}
	if word, ok := find(q, syntax.Out, syntax.InOut); ok {
		if v.Storage = tree.Out; word.Kind == syntax.InOut || has(q, syntax.In) {
			v.Storage = tree.InOut
		}
		if c.readOnly[v] || t.IsOpaque() {
			c.errorf(word.At, "a const or a sampler cannot be an '%s' parameter", c.text(word))
		}
	}
	return v
}

// declareFunction adds a function to the overloads of its name, or returns the one that an earlier
// prototype added.
func (c *Checker) declareFunction(d *syntax.FuncDecl, written *tree.Func) *function {
	f := &function{Func: written, level: c.scope.level}
	o := overload{name: f.Name, result: f.Result, params: make([]*types.Type, len(f.Params)), user: f}
	for i, param := range f.Params {
		o.params[i] = param.Type
	}
	s := c.bindings[d.Name.Sym]
	if s == nil || s.level != c.scope.level || s.kind != funcSymbol {
		s = &symbol{kind: funcSymbol}
		if outer := c.lookup(d.Name.Sym); c.cg() && outer != nil {
			s.overloads, s.intrinsic = slices.Clone(outer.overloads), outer.intrinsic
		} else if builtin := c.predeclared(d.Name.Sym); builtin != nil && builtin.kind == funcSymbol {
			c.pedantic(f.At, "'%s' is a built-in function, which GLSL ES 3.00 does not let you define again", f.Name)
			s.overloads = slices.Clone(builtin.overloads)
		}
		if !c.declare(d.Name, s) {
			return f
		}
	}
	switch i := slices.IndexFunc(s.overloads, o.sameParams); {
	case i >= 0 && s.overloads[i].user != nil && s.overloads[i].user.level == f.level && !o.broken():
		old := s.overloads[i].user
		if f.duplicate = c.cg() && old.Body != nil && old.spelling != c.spelling(d); !f.duplicate && c.agrees(old, written, d.Body != nil) {
			return old
		}
		return f
	case i >= 0:
		s.overloads[i] = o
	case len(s.overloads) == maxOverloads:
		c.Log.Limitf(f.At, "'%s' has more overloads than the limit of %d", f.Name, maxOverloads)
	default:
		s.overloads = append(s.overloads, o)
	}
	c.functions = append(c.functions, f)
	return f
}

// agrees checks a declaration against an earlier one with the same types of parameters.
func (c *Checker) agrees(old *function, again *tree.Func, hasBody bool) bool {
	var report diag.Report
	switch {
	case old.Result == types.Invalid:
		return false
	case old.Body != nil && hasBody:
		report = c.errorf(again.At, "'%s' is already defined with these parameters", again.Name)
	case !types.Identical(old.Result, again.Result):
		report = c.errorf(again.At, "'%s' returns %s here, but %s before", again.Name, again.Result, old.Result)
	case !slices.EqualFunc(old.Params, again.Params, func(a, b *tree.Var) bool {
		return a.Storage == b.Storage && (!c.strict() || c.readOnly[a] == c.readOnly[b])
	}):
		report = c.errorf(again.At, "the parameters of '%s' have other qualifiers than before", again.Name)
	default:
		return true
	}
	report.Note(old.At, "the earlier one is here")
	return false
}

// checkCalls finds functions that are called but never defined, and those that call themselves.
func (c *Checker) checkCalls() {
	valid := len(c.Log.Errors) == 0
	for _, f := range c.functions {
		if f.Body == nil && c.Library {
			f.Body, f.Undefined = &tree.Block{Placed: tree.Placed{At: f.At}}, true
		} else if f.Body == nil && f.firstCall.Start != 0 && valid {
			c.errorf(f.firstCall, "'%s' is called, but never defined", f.Name).Note(f.At, "this prototype has no body")
		}
		c.search(f, nil)
	}
}

// search goes depth first from f, which the calls in path led to.
func (c *Checker) search(f *function, path []callSite) {
	if f.height > 0 {
		return
	}
	f.visiting = true
	height := 1
	for _, call := range f.calls {
		if call.callee.visiting {
			c.recursion(path, call)
			continue
		}
		if len(path) < maxCallDepth {
			c.search(call.callee, append(path, call))
		}
		if height = max(height, call.callee.height+1); len(path)+max(height, 2) > maxCallDepth {
			c.Log.Limitf(call.at, "calls are nested deeper than the limit of %d", maxCallDepth)
		}
	}
	f.visiting, f.height = false, height
}

func (c *Checker) recursion(path []callSite, last callSite) {
	const shown = 6
	var through []string
	for _, call := range path[1+slices.IndexFunc(path, func(s callSite) bool { return s.callee == last.callee }):] {
		through = append(through, "'"+call.callee.Name+"'")
	}
	if len(through) > shown {
		through = append(through[:shown], "others")
	}
	route := ""
	if len(through) > 0 {
		route = " through " + strings.Join(through, ", ")
	}
	c.errorf(last.at, "'%s' calls itself%s, but %s has no recursion", last.callee.Name, route, c.dialect.Language()).Hint("use a loop")
}
