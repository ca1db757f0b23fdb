// Package preprocess carries out directives and expands macros, from files to tokens.
//
// Tokens are read from a stack of pending ones, and when that is empty from the innermost open file.
// Expanding a macro pushes its replacement, and the macro is busy until the last of that has been
// read; its name, met meanwhile, becomes inert for good. An argument is expanded on the same stack,
// above an EOF that keeps it from reading on. Every token that a macro moves is paid for from one
// budget, which bounds time and memory whatever the input.
package preprocess

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

const (
	expansionCost    = 3   // in tokens, for the record of each use of a macro
	maxArgumentDepth = 256 // macro calls in the arguments of macro calls
	maxParameters    = 256
	maxIncludeDepth  = 64
)

// A File is a named source text.
type File struct {
	Name string
	Text []byte
	// Start is where the code begins in a Text that opens with another language, and has no byte-order mark.
	Start int
}

// An Includer finds and reads the file that #include names in the file called from.
type Includer func(name, from string) (File, error)

// A Preprocessor holds the macros of one translation unit.
type Preprocessor struct {
	// Dialect is what the #version line asks for, or Cg.
	Dialect syntax.Dialect
	// Override, if set, may give another body to each macro without parameters as it is defined.
	Override func(name string, at diag.Span, body string, dialect syntax.Dialect) (string, bool)
	// Pragmas holds the tokens of each "#pragma welkin" line, from the word "welkin" on.
	Pragmas [][]syntax.Token
	// Mark, if set, is the start of the token at which Aside finds the macros.
	Mark   diag.Pos
	marked []*macro
	// Index, if set, is told of each macro and its uses.
	Index *index.Index

	log     *diag.Log
	names   *syntax.Names
	include Includer
	budget  *budget.Budget

	inputs     []*input // open files, the innermost last
	queue      []File   // those to read after the outermost
	conditions []condition
	once       map[string]bool
	sawAny     bool // a directive or a token
	sawCode    bool

	macros      []*macro // by the Sym of their names
	pending     []syntax.Token
	active      []activation
	scratch     []syntax.Token // the arguments of the calls in progress
	bounds      []argument
	depth       int // of arguments being expanded
	defined     syntax.Sym
	inCondition bool
}

// An input is an open file.
type input struct {
	syntax.Scanner
	file       *diag.File
	last       diag.Pos // the start of the latest token
	conditions int      // how many were open outside it
	lineShift  int      // set by #line
	number     int      // set by #line
}

// New returns a preprocessor with the language's own macros. include and b may be nil.
func New(log *diag.Log, names *syntax.Names, include Includer, b *budget.Budget) *Preprocessor {
	p := &Preprocessor{log: log, names: names, include: include, budget: b.OrNew(), defined: names.Intern("defined"), once: map[string]bool{}}
	p.predefine("__LINE__", "")
	p.predefine("__FILE__", "")
	p.predefine("__VERSION__", "300")
	p.predefine("GL_ES", "1")
	p.predefine("GL_FRAGMENT_PRECISION_HIGH", "1")
	return p
}

// UseCg sets the dialect to Cg, which has none of GLSL's macros.
func (p *Preprocessor) UseCg() {
	p.Dialect = syntax.Cg
	for sym, m := range p.macros {
		if m != nil && m.builtin && m.value != "" {
			p.macros[sym] = nil
		}
	}
}

// Run returns the tokens of the files, read in order, and then EOF.
func (p *Preprocessor) Run(files []File) []syntax.Token {
	size := 0
	for _, file := range files {
		size += len(file.Text)
	}
	p.queue = files[1:]
	p.open(&diag.File{Name: files[0].Name, Text: files[0].Text}, files[0].Start)
	return p.drain(make([]syntax.Token, 0, min(size/2+16, 1<<16)))
}

// Synthetic returns the tokens of a text that is not the user's, and then EOF. It has no directives,
// and no macro touches it but the one called macro, if that is not empty.
func (p *Preprocessor) Synthetic(name, text, macro string) []syntax.Token {
	p.open(&diag.File{Name: name, Text: []byte(text), Synthetic: true}, 0)
	tokens := make([]syntax.Token, 0, len(text)/4+2)
	for more := true; more; {
		t := p.input().Next()
		if macro == "" || p.names.Text(t.Sym) != macro {
			t.Flags |= syntax.Inert
		}
		tokens, more = append(tokens, t), t.Kind != syntax.EOF
	}
	if macro != "" {
		p.push(tokens)
		tokens = p.drain(tokens[:0])
	}
	p.inputs = p.inputs[:len(p.inputs)-1]
	return tokens
}

// Definition returns where the macro of that name is defined, if there is one.
func (p *Preprocessor) Definition(name string) (diag.Span, bool) {
	if m := p.macro(p.names.Intern(name)); m != nil {
		return m.at, true
	}
	return diag.Span{}, false
}

func (p *Preprocessor) drain(tokens []syntax.Token) []syntax.Token {
	for {
		t := p.next()
		if len(tokens) == cap(tokens) {
			tokens = slices.Grow(tokens, len(tokens))
		}
		if tokens = append(tokens, t); t.Kind == syntax.EOF {
			return tokens
		}
		p.charge(budget.Tokens, 1, t.At)
	}
}

// charge spends from the budget, and ends the run if that is used up.
func (p *Preprocessor) charge(kind budget.Kind, n int, at diag.Span) {
	if err := p.budget.Spend(kind, n); err != nil {
		p.log.Limitf(at, "%v", err)
	}
}

func (p *Preprocessor) input() *input { return p.inputs[len(p.inputs)-1] }

func (p *Preprocessor) open(file *diag.File, start int) {
	text, err := syntax.Decode(file.Text)
	if file.Text = text; len(text) > p.budget.Left(budget.SourceBytes) {
		file.Text = text[:min(len(text), 1<<10)]
	}
	p.log.Sources.Add(file)
	top := diag.Span{Start: file.Base, End: file.Base}
	p.charge(budget.SourceBytes, len(text), top)
	if err != nil {
		p.log.Errorf(top, "%v", err).As(diag.Input).Stop()
	}
	p.inputs = append(p.inputs, &input{
		Scanner: syntax.NewScanner(p.log, p.names, string(text[start:]), file.Base+diag.Pos(start)),
		file:    file, last: file.Base, conditions: len(p.conditions),
	})
}

// fromFile returns the next token of code, carrying out the directives before it.
func (p *Preprocessor) fromFile() syntax.Token {
	for {
		in := p.input()
		t := in.Next()
		in.last = t.At.Start
		switch {
		case t.Kind == syntax.Hash && t.Flags&syntax.LineStart != 0:
			p.directive()
			p.sawAny = true
		case t.Kind == syntax.EOF:
			if !p.nextFile() {
				return t
			}
		case !p.skipping():
			if p.sawAny, p.sawCode = true, true; t.At.Start == p.Mark {
				p.marked = slices.Clone(p.macros)
			}
			return t
		default:
			p.charge(budget.Tokens, 1, t.At)
		}
	}
}

// nextFile leaves a file that has ended, and reports whether there is more to read.
func (p *Preprocessor) nextFile() bool {
	if len(p.inputs) == 1 && len(p.queue) > 0 {
		next := p.queue[0]
		p.inputs, p.queue = p.inputs[:0], p.queue[1:]
		p.open(&diag.File{Name: next.Name, Text: next.Text}, next.Start)
		p.input().conditions = 0
		return true
	}
	if open := p.conditions[p.input().conditions:]; len(open) > 0 {
		word := open[len(open)-1].word
		p.log.Errorf(word.At, "this #%s has no #endif", p.names.Spell(word))
		p.log.StopUnlessTolerant()
		p.conditions = p.conditions[:p.input().conditions]
	}
	if len(p.inputs) == 1 {
		return false
	}
	p.inputs = p.inputs[:len(p.inputs)-1]
	return true
}

func (p *Preprocessor) includeFile(word syntax.Token) {
	from := p.input()
	name, at := from.FileName()
	if name == "" && p.log.Tolerant {
		p.line()
		return
	} else if name == "" {
		if rest := p.line(); len(rest) > 0 && strings.ContainsAny(p.names.Spell(rest[0]), syntax.CurlyQuotes) {
			p.log.Fatalf(rest[0].At, `this file name is in curly quotes; type straight ones, as in #include "noise.glsl"`)
		}
		p.log.Fatalf(word.At, `#include needs a file name, as in #include "noise.glsl"`)
	}
	p.noMore(word, p.line())
	if p.include == nil {
		p.log.Fatalf(at, "cannot include %q: this shader has no files beside it", name)
	}
	p.charge(budget.Includes, 1, at)
	file, err := p.include(name, from.file.Name)
	if err != nil {
		p.log.Errorf(at, "cannot include %q: %v", name, err)
		p.log.StopUnlessTolerant()
		return
	}
	if p.once[file.Name] {
		// Reading a file to no purpose costs much less than scanning it.
		p.charge(budget.SourceBytes, len(file.Text)/32, at)
		return
	}
	if len(p.inputs) > maxIncludeDepth {
		report := p.log.Errorf(at, "includes are nested deeper than the limit of %d", maxIncludeDepth).As(diag.Limit)
		if slices.ContainsFunc(p.inputs, func(in *input) bool { return in.file.Name == file.Name }) {
			report.Hint("%s includes itself; start it with #pragma once", file.Name)
		}
		p.log.Stop()
	}
	p.open(&diag.File{Name: file.Name, Text: file.Text, IncludedAt: at}, file.Start)
}
