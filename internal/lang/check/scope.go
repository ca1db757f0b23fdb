package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

type symbolKind uint8

const (
	unknownSymbol symbolKind = iota // its error has been reported
	varSymbol
	typeSymbol
	funcSymbol
	blockSymbol
)

func (k symbolKind) String() string {
	return [...]string{"unknown", "a variable", "a type", "a function", "a uniform block"}[k]
}

// A symbol is one meaning of a name.
type symbol struct {
	kind      symbolKind
	level     int
	at        diag.Span
	hides     *symbol
	variable  *tree.Var
	typ       *types.Type
	overloads []overload

	// Cg's
	intrinsic *intrinsic
	adopted   bool       // it declares again what a library has
	value     tree.Expr  // stands for the variable at each use
	loop      *tree.Loop // that declared the variable, and has ended
}

// A scope is what has to be put back when an inner one closes.
type scope struct {
	level     int
	declared  int
	at        diag.Span // zero outside functions
	precision typeSet   // the types that were given a default precision
}

// open starts a scope over some code, and returns the outer one for close.
func (c *Checker) open(at diag.Span) scope {
	outer := c.scope
	c.scope.at = at
	c.scope.level++
	c.scope.declared = len(c.declared)
	return outer
}

func (c *Checker) close(outer scope) {
	for _, sym := range c.declared[c.scope.declared:] {
		c.bindings[sym] = c.bindings[sym].hides
	}
	c.declared, c.scope = c.declared[:c.scope.declared], outer
}

// declare gives a name a meaning in the present scope, and reports whether it could.
func (c *Checker) declare(name syntax.Token, s *symbol) bool {
	if name.Kind == syntax.EOF && c.Log.Tolerant { // the parser found no name
		return false
	}
	c.checkName(name)
	old := c.bindings[name.Sym]
	if old != nil && old.level == c.scope.level && old.loop == nil {
		report := c.errorf(name.At, "'%s' is already declared in this scope", c.text(name))
		if old.kind != unknownSymbol {
			report.Note(old.at, "as %s, here", old.kind)
		}
		// Later uses could mean either, so they get no errors of their own.
		*old = symbol{kind: unknownSymbol, level: old.level, hides: old.hides}
		return false
	}
	s.level, s.at, s.hides = c.scope.level, name.At, old
	c.bindings[name.Sym] = s
	c.declared = append(c.declared, name.Sym)
	if c.Global != nil && c.fn == nil && s.kind == varSymbol && !s.adopted {
		c.Global(s.variable)
	}
	if c.Index != nil {
		c.indexDeclaration(name, s)
	}
	return true
}

func (c *Checker) checkName(name syntax.Token) {
	if strings.HasPrefix(c.text(name), "gl_") && !c.cg() {
		c.errorf(name.At, "names that start with gl_ are reserved")
	}
}

func (c *Checker) lookup(sym syntax.Sym) *symbol {
	if s := c.bindings[sym]; s != nil {
		return s
	}
	return c.predeclared(sym)
}

// resolve looks up a name that has to be of one of the wanted kinds, the first being the most
// likely. It returns nil after an error.
func (c *Checker) resolve(sym syntax.Sym, at diag.Span, wanted ...symbolKind) *symbol {
	s, name := c.lookup(sym), c.Names.Text(sym)
	switch {
	case s == nil:
		c.undeclared(sym, at, wanted)
	case slices.Contains(wanted, s.kind):
		if c.Index != nil {
			c.indexUse(at, s)
		}
		return s
	case s.kind != unknownSymbol:
		report := c.errorf(at, "'%s' is %s, not %s", name, s.kind, wanted[0])
		if builtin := c.predeclared(sym); builtin != nil && builtin != s && builtin.kind == wanted[0] {
			report.Note(c.visible(s.at), "this declaration hides the built-in '%s'; give it another name", name)
		} else if c.visible(s.at).Start != 0 {
			report.Note(s.at, "it is declared here")
		}
	}
	return nil
}

func (c *Checker) undeclared(sym syntax.Sym, at diag.Span, wanted []symbolKind) {
	name := c.Names.Text(sym)
	if c.universe[sym] = (&symbol{kind: unknownSymbol}); c.Log.Tolerant {
		return
	}
	format := "'%s' is not declared"
	if wanted[0] == typeSymbol {
		format = "unknown type '%s'"
	}
	report := c.errorf(at, format, name).About(diag.Undeclared, name)
	if later, ok := c.globalNamed(sym); ok && later.Start > at.Start {
		report.Note(later, "it is declared here, but a name must be declared before it is used")
	} else if slices.Contains(c.MacroNames(), name) {
		report.Hint("'%s' is a macro, but is not expanded before its #define, inside itself, or without its arguments", name)
	} else if advice := c.adviceOn(name); advice != "" {
		report.Hint("%s", advice)
		if modern := cmp.Or(modernName(name), glslNames[name]); modern != "" && !c.cg() {
			report.Replace(name, modern)
		}
	} else {
		report.Suggest(name, c.namesOf(wanted))
	}
}

// globalNamed searches all of the layer, checked or not, for a function or a variable.
func (c *Checker) globalNamed(sym syntax.Sym) (diag.Span, bool) {
	for _, decl := range c.decls {
		switch d := decl.(type) {
		case *syntax.FuncDecl:
			if d.Name.Sym == sym {
				return d.Name.At, true
			}
		case *syntax.VarDecl:
			if i := slices.IndexFunc(d.Vars, func(v syntax.Declarator) bool { return v.Name.Sym == sym }); i >= 0 {
				return d.Vars[i].Name.At, true
			}
		}
	}
	return diag.Span{}, false
}

// namesOf returns the names in scope that are of the wanted kinds, the innermost first.
func (c *Checker) namesOf(wanted []symbolKind) []string {
	var names []string
	for _, sym := range slices.Backward(c.declared) {
		if slices.Contains(wanted, c.bindings[sym].kind) {
			names = append(names, c.Names.Text(sym))
		}
	}
	for _, kind := range wanted {
		names = append(names, c.predeclaredNames(kind)...)
	}
	return append(names, c.MacroNames()...)
}

// adviceOn knows the names that people bring from other shading languages.
func (c *Checker) adviceOn(name string) string {
	if c.cg() {
		return cgAdviceOn(name)
	}
	if modern := modernName(name); modern != "" {
		return "GLSL ES 3.00 calls it '" + modern + "'"
	}
	if glsl := glslNames[name]; glsl != "" {
		return "GLSL calls it '" + glsl + "'"
	}
	return glslAdvice[name]
}

// glslNames gives GLSL's word for each of Cg's that has one.
var glslNames = map[string]string{
	"lerp": "mix", "frac": "fract", "fmod": "mod", "atan2": "atan", "rsqrt": "inversesqrt",
	"ddx": "dFdx", "ddy": "dFdy", "tex2D": "texture",
	"double": "float", "float2": "vec2", "float3": "vec3", "float4": "vec4",
	"half": "float", "half2": "vec2", "half3": "vec3", "half4": "vec4",
}

var glslAdvice = map[string]string{
	"gl_FragColor": declareOutput, "gl_FragData": declareOutput,
	"saturate": "write clamp(x, 0.0, 1.0)", "mul": "write a * b",
}

const declareOutput = "with #version 300 es, declare an output in its place: out vec4 colour;"
