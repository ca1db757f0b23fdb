// Package printer writes a checked program out as GLSL that any driver or browser takes, or as HLSL for Unity.
//
// The text means what the tree means, whatever dialect that was read from. Variables start at zero,
// conversions are written out, and a product stays under the sum that it fuses with. Where GLSL lacks a
// construct or leaves an order open, part of an expression moves into statements before it (order.go).
// Samplers are traced to their uniforms while printing (samplers.go). Only what main reaches is printed.
//
// What differs between the languages is left to a speller (glsl.go, hlsl.go). For HLSL, the tree is first rewritten
// without the constructs that it lacks (hlslrewrite.go).
//
// Names that begin with "welkin_" are left to the caller.
package printer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// header asks for GLSL ES 3.00. The text also keeps within WebGL 2's further rules.
const header = "#version 300 es\nprecision highp float;\nprecision highp int;\n"

// Options says how to print. The GLSL that a hook returns is pasted at each use, so it must bind as
// tightly as a name, and may use only GLSL's names, the Reserved ones, and those that begin with "welkin_".
type Options struct {
	// Exact adds code that gives welkin's answers where GLSL leaves them open. Otherwise the text is for people.
	Exact bool
	// HLSL asks for that language, for people. The hooks then return HLSL, and Sampler must name every texture that
	// is bound. For a texture T, the caller declares samplerT, and T_TexelSize if it is flat, as Unity has them.
	HLSL bool
	// Sources explains the program's spans.
	Sources *diag.Sources
	// Entry is the name that the program's main takes. It is "main" if empty.
	Entry string
	// SecondEntry, if set, names a function that a host may call in place of main. Nothing in the program may call it.
	SecondEntry string
	// Kept names functions that are printed under those names even if nothing calls them, for the caller's own code.
	Kept     []string
	Reserved []string
	// IsReserved, if set, reserves more names. It is not asked about those that end in _2 or the like.
	IsReserved func(name string) bool

	// Input returns what stands for an input, or "" for zero.
	Input func(v *tree.Var) string
	// Uniform, if set, returns what stands for a uniform, or "" to have it declared.
	Uniform func(v *tree.Var) string
	// Sampler, if set, is asked once about each sampler in use, by a name such as "lights[1].shadow". It
	// returns what stands for it, or "" to have it declared. One that is not bound reads as opaque black.
	Sampler func(name string, use tree.Expr) (glsl string, bound bool)
	// Unbound, if set, gives unbound samplers another colour.
	Unbound func(name string) [4]float32
	// Lookup, if set, may return a function for a sampler that is not bound. That gives the code for each call of a
	// built-in on it, from the arguments that follow the sampler.
	Lookup func(sampler string) func(call *tree.Builtin, args []string) string
	// Output, if set, is a vec4 of the caller's. The program's output is kept there, if that is a vec4 too.
	Output string

	// FlagDiscards makes a discard set [Shader.Discarded], in place of ending the pixel.
	FlagDiscards bool
	// MaxSteps, if set, ends a pixel's loops after that many passes in all, and sets [Shader.Endless].
	// Loops that plainly count a short way are not charged, so that drivers can still unroll them.
	MaxSteps int
	// ChargeNested also charges for the short loops inside a loop, so that no nesting of them can run for long.
	ChargeNested bool
}

// A Shader is a printed program. A whole one is Header, the caller's declarations, Source, and then the
// caller's main, if Entry is not that.
type Shader struct {
	// Heading is comments for the top of a file: the author's own opening, and any on authors and licences.
	Heading string
	Header  string // the #version line and the precisions
	Source  string

	Uniforms []Uniform // those that Source declares, but for samplers
	Samplers []Sampler // likewise

	// These are expressions, for after the entry has run.
	Colour    string // a vec4
	Discarded string // a bool
	Endless   string // an int: 0, or one more than the place in Loops of the loop that ran out of steps
	Loops     []diag.Span
}

// A Uniform is a variable for the caller to set. Its initial value is not printed.
type Uniform struct {
	Var   *tree.Var
	Name  string
	Parts []Part
}

// A Part is what one glUniform call sets: a scalar, a vector or a matrix, or an array of Count of them.
type Part struct {
	Name   string // for glGetUniformLocation
	Type   *types.Type
	Count  int
	Offset int // in the variable's scalars
}

// A Sampler is a uniform of its own, even if the program has it in an array or a struct.
type Sampler struct {
	Name, Printed string
	Type          *types.Type
	Use           tree.Expr // the first
}

// A printer holds what a program's functions share.
type printer struct {
	Options
	speller  speller
	shader   Shader
	program  *tree.Program
	entries  []*tree.Func // main is the last
	names    *names
	effects  *tree.Analysis
	constant func(tree.Expr) []uint32

	live      map[*tree.Var]bool // the globals that main needs
	globals   map[*tree.Var]*global
	structs   map[*types.Type]*structure
	instances map[instanceKey]*instance
	samplers  map[string]string // what stands for each; "" if it is unbound
	helpers   map[string]string // their names, by their code
	fixedVars map[*tree.Var]bool

	// Parts of the text, in their order.
	typeLines, helperLines, ownLines []line
	macroLines                       page

	commentaries map[string]*commentary // by file
	macros       map[string]string      // the constants that stand for macros, by their declarations
	naming       diag.Expansion         // the use of a macro whose constant is being declared

	guard       guard
	helperCalls int // how many have been printed in HLSL
}

// A refusal unwinds the printing of a program that cannot be run either.
type refusal struct{ diag.List }

// Print returns a program's text. The error is a diag.List.
func Print(program *tree.Program, options Options) (shader *Shader, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.List
		default:
			panic(r)
		}
	}()
	options.Entry = cmp.Or(options.Entry, "main")
	var language speller = glsl{}
	if options.HLSL {
		language, program = hlsl{}, rewriteForHLSL(program)
	}
	p := &printer{
		Options: options, speller: language, program: program, effects: tree.NewAnalysis(), constant: lower.Constants(nil),
		names:   newNames(program, append([]string{options.Entry, options.SecondEntry, options.Output}, options.Reserved...)),
		globals: map[*tree.Var]*global{}, structs: map[*types.Type]*structure{}, instances: map[instanceKey]*instance{},
		samplers: map[string]string{}, helpers: map[string]string{}, fixedVars: map[*tree.Var]bool{},
		commentaries: map[string]*commentary{}, macros: map[string]string{},
		shader: Shader{Discarded: "false", Endless: "0"},
	}
	p.names.alsoReserved = func(name string) bool {
		return language.reserves(name) || options.IsReserved != nil && options.IsReserved(name)
	}
	if f := program.Function(options.SecondEntry); f != nil {
		p.entries = append(p.entries, f)
	}
	p.entries = append(p.entries, program.Main)
	p.findLive()
	for _, entry := range slices.Backward(p.entries) {
		p.instance(entry, nil)
	}
	for _, f := range p.kept() {
		p.instance(f, nil)
	}
	p.shader.Colour = p.colour()
	p.shader.Source = p.source()
	p.shader.Heading, p.shader.Header = p.heading(), header
	return &p.shader, nil
}

func (p *printer) kept() []*tree.Func {
	return slices.DeleteFunc(slices.Clone(p.program.Functions), func(f *tree.Func) bool { return !slices.Contains(p.Kept, f.Name) })
}

func (p *printer) source() string {
	globals := p.globalLines()
	var text strings.Builder
	// In HLSL, the value of a constant may call a helper.
	for _, part := range append([][]line{p.typeLines, p.helperLines, p.macroLines.lines, globals, p.ownLines}, p.functionLines()...) {
		if len(part) > 0 && text.Len() > 0 {
			text.WriteByte('\n')
		}
		layOut(&text, part)
	}
	return text.String()
}
