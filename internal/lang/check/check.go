// Package check resolves names and types, and turns a syntax tree into the typed tree.
//
// It makes one pass, since GLSL declares everything before its use. Scopes nest from the language's
// own names, which are made when first asked for, through the host's and the shader's, to those of
// the wrapper that calls the shader's entry point. An expression with an error has the invalid type,
// which silences every error that would follow from it.
//
// Cg shares the scopes, declarations and statements. Its conversions, operators and intrinsics, in the
// files whose names begin with cg, are written out as the GLSL that means the same.
package check

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

const (
	maxTypeSize    = 1 << 20 // scalars
	maxStructDepth = 64
	maxFields      = 1024
	maxParameters  = 256
	maxOverloads   = 256
	maxCallDepth   = 1000

	// Constant indices are checked against their range down to this depth of a[b[c[...]]], since each
	// check evaluates all that is inside. Any deeper are clamped, like indices that vary.
	checkedIndexDepth = 8
)

// Config is what a Checker works with.
type Config struct {
	Log   *diag.Log
	Names *syntax.Names
	// Evaluate returns the words of a constant expression, or nil if it cannot.
	Evaluate func(tree.Expr) []uint32
	// MacroNames adds to the candidates for "did you mean".
	MacroNames func() []string
	// Global, if set, sees each global variable as it is declared, and may give it another value.
	Global func(*tree.Var)
	// Library allows calls of a prototype, whose body the shader that includes the code is to give.
	Library bool
	// Index, if set, is told of each name.
	Index *index.Index
}

// A Checker checks one program, a layer of declarations at a time.
type Checker struct {
	Config
	dialect  syntax.Dialect
	implicit bool          // the layer is not the shader's own
	decls    []syntax.Stmt // of the layer

	bindings []*symbol // by Sym: the innermost meaning that a declaration gave
	universe []*symbol // by Sym: the language's meaning
	declared []syntax.Sym
	scope    scope

	unsetPrecision typeSet // reported already

	builtinVars []*tree.Var
	program     tree.Program
	functions   []*function
	outputs     []output
	structs     map[*types.Type]structFacts
	readOnly    map[*tree.Var]bool // declared const, but not constant expressions

	cgState

	fn              *function // being checked
	loops, switches int
	indices         int // the indices around the present expression
	effects         int // counts the expressions that may have side effects
}

// New returns a checker that knows only the language's own names.
func New(config Config) *Checker {
	return &Checker{Config: config, structs: map[*types.Type]structFacts{}, readOnly: map[*tree.Var]bool{}}
}

// Shader checks the shader's own declarations, in a scope inside all earlier ones.
func (c *Checker) Shader(decls []syntax.Stmt, dialect syntax.Dialect) {
	c.layer(decls, dialect, false)
	c.placeOutputs()
}

// Implicit checks declarations that a host supplies, in a scope inside all earlier ones.
func (c *Checker) Implicit(decls []syntax.Stmt, dialect syntax.Dialect) {
	c.layer(decls, dialect, true)
}

func (c *Checker) layer(decls []syntax.Stmt, dialect syntax.Dialect, implicit bool) {
	if dialect == syntax.Cg && !c.cg() {
		c.startCg()
	}
	c.decls, c.dialect, c.implicit = decls, dialect, implicit
	c.growBindings()
	c.open(diag.Span{})
	c.globals(decls)
}

// growBindings makes room for the names that have been scanned since it was last called.
func (c *Checker) growBindings() {
	more := make([]*symbol, c.Names.Len()-len(c.bindings))
	c.bindings, c.universe = append(c.bindings, more...), append(c.universe, more...)
}

func (c *Checker) globals(decls []syntax.Stmt) {
	for _, decl := range decls {
		switch d := decl.(type) {
		case *syntax.FuncDecl:
			c.function(d)
		case *syntax.VarDecl:
			c.variables(d, func(v *tree.Var) { c.program.Globals = append(c.program.Globals, v) })
		case *syntax.Block:
			c.globals(d.List)
		case *syntax.TypeDecl:
			c.typedef(d)
		case *syntax.BlockDecl:
			c.uniformBlock(d)
		case *syntax.QualifierDecl:
			c.qualifierDecl(d)
		case *syntax.PrecisionDecl:
			c.precisionDecl(d)
		}
	}
}

// Defines reports whether the latest layer defines a function of that name.
func (c *Checker) Defines(name string) bool {
	return slices.ContainsFunc(c.functions, func(f *function) bool {
		return f.Name == name && f.Body != nil && f.level == c.scope.level
	})
}

// Expression checks an expression that stands after all the layers so far, outside any function.
func (c *Checker) Expression(e syntax.Expr) tree.Expr {
	c.growBindings()
	return c.expr(e)
}

// Finish checks the calls between functions, and returns the program.
func (c *Checker) Finish() *tree.Program {
	c.checkCalls()
	program := c.program
	program.Globals = append(c.builtinVars, program.Globals...)
	return &program
}

func (c *Checker) strict() bool { return c.dialect.Strict() }

func (c *Checker) text(t syntax.Token) string { return c.Names.Text(t.Sym) }

func (c *Checker) errorf(at diag.Span, format string, args ...any) diag.Report {
	return c.Log.Errorf(at, format, args...)
}

// pedantic reports what only the strict dialect refuses.
func (c *Checker) pedantic(at diag.Span, format string, args ...any) {
	if c.strict() {
		c.errorf(at, format, args...)
	}
}

// integer returns the value of a constant int or uint.
func (c *Checker) integer(x tree.Expr) (int64, bool) {
	var words []uint32
	if literal, isLiteral := x.(*tree.Literal); isLiteral {
		words = []uint32{literal.Bits}
	} else if x.IsConst() {
		words = c.Evaluate(x)
	}
	switch {
	case words == nil:
		return 0, false
	case x.Type() == types.Int:
		return int64(int32(words[0])), true
	}
	return int64(words[0]), true
}

// constantInteger checks an expression that has to be a constant int or uint.
func (c *Checker) constantInteger(e syntax.Expr, role string) (value int64, t *types.Type) {
	x := c.expr(e)
	switch t = x.Type(); {
	case t == types.Invalid:
	case t != types.Int && t != types.Uint:
		c.errorf(x.Span(), "%s must be an int or a uint, not %s", role, t)
	case !x.IsConst():
		c.notConstant(x, role)
	default:
		if value, ok := c.integer(x); ok {
			tree.MarkMustBeConst(x)
			return value, t
		}
		c.errorf(x.Span(), "cannot work out %s", role)
	}
	return 0, types.Invalid
}

// notConstant reports an expression that had to be constant, and the part of it that is not.
func (c *Checker) notConstant(x tree.Expr, role string) {
	report, found := c.errorf(x.Span(), "%s must be a constant expression", role), false
	tree.Walk(x, func(node tree.Node) bool {
		if found {
			return false
		}
		switch n := node.(type) {
		case *tree.Ref:
			if found = !n.Const; found {
				report.Note(c.visible(n.Var.At), "'%s' is not a constant", n.Var.Name)
			}
		case *tree.Call:
			found = true
			report.Hint("a call to a function of your own, such as '%s', is never constant", n.Func.Name)
		}
		return !found
	})
}

// visible returns the span if the user can look at it, and otherwise nowhere.
func (c *Checker) visible(at diag.Span) diag.Span {
	if c.Log.Sources.IsSynthetic(at) {
		return diag.Span{}
	}
	return at
}
