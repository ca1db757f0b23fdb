// Package lang is the compiler's front end: it reads a fragment shader, and returns its typed tree.
//
// The stages are preprocess, syntax and check, and diag holds their messages. A program has three
// layers, each a scope inside the one before: the host's declarations, the shader, and a main that
// calls the shader's entry point if it has no main of its own.
package lang

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/lang/check"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/preprocess"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A File is a source text, and the Name that messages call it by.
type File = preprocess.File

// An Includer finds and reads the file that #include names.
type Includer = preprocess.Includer

// A Define is a macro from the command line or the host. Its Name may have parameters: "SQ(x)".
type Define struct{ Name, Value string }

// An Entry is a way into a shader.
type Entry struct {
	// Name is the function to look for, or else a macro.
	Name string
	// Main is the GLSL of a main that calls it, and of that main's outputs. It has no directives.
	// It is empty if Name is "main".
	Main string
}

// OwnMain and MainImage are the entries of a Unit that gives none.
var (
	OwnMain   = Entry{Name: "main"}
	MainImage = Entry{Name: "mainImage", Main: `layout(location = 0) out vec4 welkin_colour;
void main() {
	vec2 welkin_position = gl_FragCoord.xy;
	mainImage(welkin_colour, welkin_position);
}`}
)

// Cg is the Dialect of a Unit in Cg or HLSL.
const Cg = syntax.Cg

// A Unit is all that goes into one program.
type Unit struct {
	// Files are read in order, as one text. There is at least one, and the first may have a #version line.
	Files []File
	// Host is GLSL without directives that declares what the shader may use undeclared. The shader's
	// macros do not reach it, and the shader's declarations hide it. But in GLSL, a uniform or an input with no value
	// takes that of the variable that it hides, if they have one type. A uniform also takes the default of one
	// that it hides, which may be a longer vector.
	Host    string
	Defines []Define
	// Dialect is Cg, or else the #version line picks one of GLSL's.
	Dialect syntax.Dialect
	// Libraries are like Host, but in the Dialect. Each is a scope inside the one before.
	Libraries []string
	// Size, if set, is GLSL for the width and the height of what the unit draws. It sees only the Host.
	Size   string
	Vertex *Vertex // may be nil
	// Include must always give one file one Name. If it is nil, #include is an error.
	Include Includer
	// Evaluate returns the words of a constant expression, or nil if it cannot.
	Evaluate func(tree.Expr) []uint32
	// Budget is shared by all the passes of a shader. If it is nil, the unit has one to itself.
	Budget *budget.Budget
	// Parameters, if set, is shown each parameter as it is declared, and may override it.
	Parameters *param.Recorder
	// Entries are tried in order.
	Entries []Entry
	// Link, if set, takes the place of Entries. It returns a main in the Dialect, or logs why there is none.
	Link func(Linker) string
	// Expression, if set, takes the place of Entries and of Link's main.
	Expression *Expression
	Aside      *Aside // may be nil
}

// InterceptIncludes gives each #include to find, with the Includer that it would have had. A unit that
// cannot include stays so.
func (u *Unit) InterceptIncludes(find func(usual Includer, name, from string) (File, error)) {
	if usual := u.Include; usual != nil {
		u.Include = func(name, from string) (File, error) { return find(usual, name, from) }
	}
}

// A Result is a checked program.
type Result struct {
	Program  *tree.Program
	Sources  *diag.Sources // explains the program's spans
	Warnings diag.List
	Entry    string      // the Name of the entry that was found
	Passes   []*Pass     // those that the shader declares, in order
	Size     []tree.Expr // the Unit's, or nil
}

func newCompilation(unit Unit) *compilation {
	if len(unit.Entries) == 0 {
		unit.Entries = []Entry{OwnMain, MainImage}
	}
	unit.Budget = unit.Budget.OrNew()
	unit.Budget.StartPass()
	return &compilation{Unit: unit, names: syntax.NewNames()}
}

// Compile checks a shader. The error is a diag.List.
func Compile(unit Unit) (*Result, error) {
	c := newCompilation(unit)
	c.log.Run(c.run)
	if len(c.log.Errors) > 0 {
		return nil, c.log.Errors
	}
	// A copy, so that the result does not keep the tokens and the syntax tree alive.
	sources := c.log.Sources
	return &Result{Program: c.program, Sources: &sources, Warnings: c.log.Warnings, Entry: c.entry, Passes: c.passes, Size: c.size}, nil
}

type compilation struct {
	Unit
	log          diag.Log
	names        *syntax.Names
	preprocessor *preprocess.Preprocessor
	checker      *check.Checker
	program      *tree.Program
	entry        string
	passes       []*Pass
	size         []tree.Expr
	supplied     map[string]*tree.Var // the variables of the layers before the shader
	inShader     bool
	index        *index.Index // may be nil
}

func (c *compilation) run() {
	c.preprocessor = preprocess.New(&c.log, c.names, c.Include, c.Budget)
	c.checker = check.New(check.Config{Log: &c.log, Names: c.names, Evaluate: c.evaluate, MacroNames: c.preprocessor.MacroNames, Library: c.Expression != nil})
	c.checker.Global, c.checker.Index, c.supplied = c.global, c.index, map[string]*tree.Var{}
	c.implicit("<host>", c.Host, "", syntax.Loose)
	if c.Size != "" {
		c.size = []tree.Expr{c.checkExpression(c.preprocessor.Synthetic("<size>", c.Size, ""))}
	}
	if c.Dialect == Cg {
		c.preprocessor.UseCg()
	}
	for _, library := range c.Libraries {
		c.implicit("<library>", library, "", c.Dialect)
	}
	if c.Vertex != nil {
		c.vertex()
	}
	c.inShader = true
	c.define(c.preprocessor)
	if c.Aside != nil {
		c.preprocessor.Mark = c.Aside.Written
	}
	tokens := c.preprocessor.Run(c.Files)
	if len(c.log.Errors) > 0 {
		return
	}
	decls := c.parse(tokens, c.preprocessor.Dialect, c.splice())
	c.checker.Shader(decls, c.preprocessor.Dialect)
	switch {
	case c.Link != nil:
		c.link()
	case c.Expression != nil:
	case !c.enter() && len(c.log.Errors) == 0:
		c.noEntry(decls, tokens[max(len(tokens)-2, 0)].At)
	}
	c.declarePasses()
	value := c.expression()
	if c.program = c.checker.Finish(); value != nil {
		c.program = c.program.Computing(value)
	}
	if c.Parameters != nil {
		c.Parameters.Finish()
	}
}

// define starts a preprocessor on the unit's macros.
func (c *compilation) define(p *preprocess.Preprocessor) {
	if c.log.Stage, p.Index = diag.Preprocessor, c.index; c.Parameters != nil {
		p.Override = c.Parameters.Macro
	}
	for _, define := range c.Defines {
		p.Define(define.Name, define.Value)
	}
}

// global sees each global variable as it is declared.
func (c *compilation) global(v *tree.Var) {
	switch given := c.supplied[v.Name]; {
	case c.Dialect == Cg:
	case !c.inShader && (v.Storage == tree.Global || v.Storage == tree.Uniform && v.Init != nil):
		c.supplied[v.Name] = v
	case given == nil || v.Init != nil:
	case given.Storage == tree.Uniform && v.Storage == tree.Uniform:
		if t := v.Type; t.Cols == 1 && given.Type.Cols == 1 && t.Size <= given.Type.Size {
			v.Init = &tree.Construct{Typed: tree.Typed{At: v.At, T: t, Const: true}, Args: []tree.Expr{given.Init}}
		}
	case !types.Identical(v.Type, given.Type):
	case v.Storage == tree.Uniform || v.Storage == tree.Input:
		given.Used, v.Storage, v.Init = true, tree.Global, &tree.Ref{Typed: tree.Typed{At: v.At, T: v.Type}, Var: given}
	}
	if c.Parameters != nil {
		c.Parameters.Variable(v)
	}
}

// evaluate is Evaluate, but ends the run if the evaluator has used up the budget.
func (c *compilation) evaluate(e tree.Expr) []uint32 {
	words := c.Evaluate(e)
	if err := c.Budget.Err(); words == nil && err != nil {
		c.log.Limitf(e.Span(), "%v", err)
	}
	return words
}

func (c *compilation) parse(tokens []syntax.Token, dialect syntax.Dialect, splice *syntax.Splice) []syntax.Stmt {
	c.log.Stage = diag.Syntax
	decls, whole := syntax.Parse(&c.log, c.names, dialect, tokens, splice)
	if !whole {
		c.log.StopUnlessTolerant()
	}
	c.log.Stage = diag.Semantic
	return decls
}

// implicit checks a layer that is not the shader's own. The only macro that reaches it is the one named.
func (c *compilation) implicit(name, text, macro string, dialect syntax.Dialect) {
	c.checker.Implicit(c.parse(c.preprocessor.Synthetic(name, text, macro), dialect, nil), dialect)
}

func (c *compilation) link() {
	if len(c.log.Errors) > 0 {
		return
	}
	c.log.Stage = diag.Unsupported
	if main := c.Link(Linker{c.checker.Linker(), c.Expression != nil, c.Parameters}); len(c.log.Errors) == 0 && c.Expression == nil {
		c.implicit("<main>", main, "", c.Dialect)
	}
}

// enter finds the entry point, and checks its wrapper.
func (c *compilation) enter() bool {
	for _, entry := range c.Entries {
		macro := ""
		if !c.checker.Defines(entry.Name) {
			at, isMacro := c.preprocessor.Definition(entry.Name)
			if entry.Main == "" || !isMacro {
				continue
			}
			macro, c.log.Blame = entry.Name, at
		}
		if c.entry = entry.Name; entry.Main != "" {
			c.implicit("<main>", entry.Main, macro, syntax.Loose)
		}
		return true
	}
	return false
}

func (c *compilation) noEntry(decls []syntax.Stmt, end diag.Span) {
	var wanted []string
	for _, entry := range c.Entries {
		wanted = append(wanted, entry.Name)
	}
	message := "the shader has no entry point: it must define " + strings.Join(wanted, " or ")
	for _, decl := range decls {
		if f, ok := decl.(*syntax.FuncDecl); ok {
			if near := diag.Suggest(c.names.Text(f.Name.Sym), wanted); near != "" {
				c.log.Errorf(f.Name.At, "%s", message).As(diag.NoEntry).Hint("did you mean '%s'?", near)
				return
			}
		}
	}
	report := c.log.Errorf(end, "%s", message).As(diag.NoEntry)
	if slices.Contains(c.Entries, MainImage) {
		report.Hint("for example: void mainImage(out vec4 colour, vec2 position) { colour = vec4(1.0); }")
	}
}
