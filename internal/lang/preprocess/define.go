package preprocess

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

type macro struct {
	diag.Macro
	at       diag.Span
	function bool
	params   []syntax.Sym
	body     []syntax.Token
	paramOf  []int16 // for each token of a function's body, the parameter that it names, or -1

	// A macro of the language has a value in place of a body, but for __LINE__ and __FILE__.
	builtin bool
	value   string

	external bool // defined by the host or on the command line
	busy     bool
}

func (p *Preprocessor) macro(name syntax.Sym) *macro {
	if int(name) < len(p.macros) {
		return p.macros[name]
	}
	return nil
}

func (p *Preprocessor) setMacro(name syntax.Sym, m *macro) {
	if missing := int(name) + 1 - len(p.macros); missing > 0 {
		p.macros = append(p.macros, make([]*macro, missing)...)
	}
	p.macros[name] = m
}

// MacroNames returns the names of the macros that are defined now.
func (p *Preprocessor) MacroNames() []string {
	var names []string
	for _, m := range p.macros {
		if m != nil {
			names = append(names, m.Name)
		}
	}
	return names
}

func (p *Preprocessor) predefine(name, value string) {
	p.setMacro(p.names.Intern(name), &macro{Macro: diag.Macro{Name: name}, builtin: true, value: value})
}

// Define defines a macro from outside the shader. Its name may have parameters: "SQ(x)".
func (p *Preprocessor) Define(name, value string) {
	tokens := p.Synthetic("<definition>", "define "+name+" "+value, "")
	p.define(tokens[0], tokens[1:len(tokens)-1], true)
}

// mayChange reports whether the shader may define or undefine a name.
func (p *Preprocessor) mayChange(name syntax.Token) bool {
	text, old := p.names.Spell(name), p.macro(name.Sym)
	switch {
	case name.Sym == p.defined || old != nil && old.builtin && (old.value == "" || p.Dialect.Strict()):
		p.log.Errorf(name.At, "'%s' is built in, and cannot be defined or undefined", text)
	case p.Dialect.Strict() && strings.HasPrefix(text, "GL_"):
		p.log.Errorf(name.At, "macro names that start with GL_ are reserved")
	case len(text) > syntax.MaxTokenLength:
		p.log.Errorf(name.At, "this name is longer than the limit of %d characters", syntax.MaxTokenLength).As(diag.Limit)
	default:
		return true
	}
	return false
}

func (p *Preprocessor) define(word syntax.Token, rest []syntax.Token, external bool) {
	if !p.hasName(word, rest) || !p.mayChange(rest[0]) {
		return
	}
	name := rest[0]
	m := &macro{Macro: diag.Macro{Name: p.names.Spell(name)}, at: name.At, body: rest[1:], external: external}
	if len(m.body) > 0 && m.body[0].Kind == syntax.LParen && m.body[0].Flags&syntax.Spaced == 0 && !p.parameters(m) {
		return
	}
	if p.Override != nil && !m.function {
		p.override(m)
	}
	m.Body = make([]diag.Span, len(m.body))
	for i, t := range m.body {
		m.Body[i] = t.At
		m.body[i].Flags &= syntax.Spaced
		if t.Kind == syntax.HashHash && (i == 0 || i == len(m.body)-1 || m.body[i-1].Kind == syntax.HashHash) {
			p.log.Errorf(t.At, "'##' needs something to join on each side")
			return
		}
		if m.function {
			m.paramOf = append(m.paramOf, int16(slices.Index(m.params, t.Sym)))
		}
	}
	if len(m.body) > 0 {
		m.body[0].Flags = 0
	}
	switch old := p.macro(name.Sym); {
	case old == nil || old.builtin || external || sameDefinition(old, m):
	case old.external:
		p.log.Warnf(name.At, "this replaces the definition of '%s' from outside the shader", m.Name).
			Hint("to let that one win, put this between #ifndef %s and #endif", m.Name)
	default:
		p.pedantic(name.At, "the macro '%s' is defined again, differently", m.Name).Note(old.at, "it was defined here")
	}
	if p.setMacro(name.Sym, m); p.Index != nil {
		p.indexMacro(m, rest)
	}
}

func (p *Preprocessor) override(m *macro) {
	var old strings.Builder
	for _, t := range m.body {
		old.WriteString(p.names.Spell(t))
	}
	if body, ok := p.Override(m.Name, m.at, old.String(), p.Dialect); ok {
		tokens := p.Synthetic("<setting>", body, "")
		m.body = tokens[:len(tokens)-1]
	}
}

// parameters moves the list in parentheses from the front of a macro's body.
func (p *Preprocessor) parameters(m *macro) bool {
	m.function = true
	list := m.body
	for i := 1; i < len(list); i++ {
		t, wantName := list[i], i%2 == 1
		switch {
		case t.Kind == syntax.RParen && (!wantName || i == 1):
			m.body = list[i+1:]
			return true
		case !wantName && t.Kind == syntax.Comma:
			continue
		case !wantName || t.Kind != syntax.Ident:
			p.log.Errorf(t.At, "unexpected '%.40s' among the parameters of '%s'", p.names.Spell(t), m.Name).
				Hint("if the '(' starts the macro's value, put a space before it")
		case slices.Contains(m.params, t.Sym):
			p.log.Errorf(t.At, "'%s' has two parameters of this name", m.Name)
		case len(m.params) == maxParameters:
			p.log.Errorf(t.At, "'%s' has more parameters than the limit of %d", m.Name, maxParameters).As(diag.Limit)
		default:
			m.params = append(m.params, t.Sym)
			continue
		}
		return false
	}
	p.log.Errorf(list[0].At, "the parameters of '%s' are not closed with ')'", m.Name)
	return false
}

func sameDefinition(a, b *macro) bool {
	return a.function == b.function && slices.Equal(a.params, b.params) &&
		slices.EqualFunc(a.body, b.body, func(s, t syntax.Token) bool {
			return s.Kind == t.Kind && s.Sym == t.Sym && s.Flags == t.Flags
		})
}
