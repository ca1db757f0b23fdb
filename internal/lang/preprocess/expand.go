package preprocess

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// An activation is a macro whose replacement lies on the pending stack above floor.
type activation struct {
	macro *macro
	floor int
}

// An argument is two stretches of the scratch stack: as written and, once needed, expanded.
type argument struct {
	raw, expanded stretch
	isExpanded    bool
}

type stretch struct{ from, to int }

func (p *Preprocessor) spend(tokens int, at diag.Span) { p.charge(budget.MacroTokens, tokens, at) }

// push makes tokens the next to be read.
func (p *Preprocessor) push(tokens []syntax.Token) {
	p.pending = append(p.pending, tokens...)
	slices.Reverse(p.pending[len(p.pending)-len(tokens):])
}

// read returns the next token, unexpanded.
func (p *Preprocessor) read() syntax.Token {
	for n := len(p.active); n > 0 && p.active[n-1].floor >= len(p.pending); n-- {
		p.active[n-1].macro.busy = false
		p.active = p.active[:n-1]
	}
	n := len(p.pending)
	if n == 0 {
		return p.fromFile()
	}
	t := p.pending[n-1]
	p.pending = p.pending[:n-1]
	if m := p.macro(t.Sym); m != nil && m.busy {
		t.Flags |= syntax.Inert
	}
	return t
}

// next returns the next token that no macro replaces.
func (p *Preprocessor) next() syntax.Token {
	for {
		t := p.read()
		m := p.macro(t.Sym)
		switch {
		case p.inCondition && t.Sym == p.defined:
			return p.isDefined(t)
		case m == nil || t.Flags&syntax.Inert != 0:
			return t
		case m.builtin && m.value == "":
			return p.numberAt(t, p.place(m, t))
		case m.builtin:
			return p.numberAt(t, m.value)
		case !p.expand(m, t):
			return t
		}
	}
}

func (p *Preprocessor) numberAt(t syntax.Token, text string) syntax.Token {
	t.Kind, t.Sym = syntax.Number, p.names.Intern(text)
	return t
}

// expand replaces a use of a macro. It declines the name of a function-like one without a '('.
func (p *Preprocessor) expand(m *macro, name syntax.Token) bool {
	scratchMark, boundsMark := len(p.scratch), len(p.bounds)
	defer func() { p.scratch, p.bounds = p.scratch[:scratchMark], p.bounds[:boundsMark] }()
	call := name.At
	if m.function {
		open := p.read()
		if open.Kind != syntax.LParen {
			p.pending = append(p.pending, open)
			return false
		}
		if call.End = p.collect(m, name); call.End == 0 {
			// The call is being typed, and what it has taken is the rest of the code.
			p.push(p.scratch[scratchMark:])
			p.pending = append(p.pending, open)
			return false
		}
		given := len(p.bounds) - boundsMark
		if given == 1 && len(m.params) == 0 && len(p.scratch) == scratchMark {
			given = 0
		}
		if given != len(m.params) {
			p.log.Errorf(call, "the macro '%s' takes %s, but is given %d", m.Name, diag.Count(len(m.params), "argument"), given).
				Note(m.at, "it is defined here")
			return true
		}
		p.expandArguments(m, boundsMark, call)
	}
	if p.Index != nil {
		p.Index.Use(name.At, m)
	}
	floor := len(p.pending)
	p.substitute(m, p.bounds[boundsMark:], call)
	if replacement := p.pending[floor:]; len(replacement) > 0 {
		replacement[0].Flags |= name.Flags
		slices.Reverse(replacement)
		m.busy = true
		p.active = append(p.active, activation{m, floor})
	}
	return true
}

// collect reads a call's arguments onto the scratch stack, and returns the end of the call, or 0 if it has none.
func (p *Preprocessor) collect(m *macro, name syntax.Token) diag.Pos {
	from, depth := len(p.scratch), 0
	for {
		t := p.read()
		p.spend(1, name.At)
		switch {
		case t.Kind == syntax.EOF:
			p.log.Errorf(name.At, "the arguments of the macro '%s' are not closed with ')'", m.Name)
			p.log.StopUnlessTolerant()
			p.pending = append(p.pending, t)
			return 0
		case depth == 0 && (t.Kind == syntax.Comma || t.Kind == syntax.RParen):
			p.bounds = append(p.bounds, argument{raw: stretch{from, len(p.scratch)}})
			if from = len(p.scratch); t.Kind == syntax.RParen {
				return t.At.End
			}
			continue
		case t.Kind == syntax.LParen:
			if depth++; depth > syntax.MaxDepth {
				p.log.Limitf(t.At, "parentheses are nested deeper than the limit of %d levels", syntax.MaxDepth)
			}
		case t.Kind == syntax.RParen:
			depth--
		}
		t.Flags &^= syntax.LineStart
		p.scratch = append(p.scratch, t)
	}
}

// pasted reports whether the body's i'th token is an operand of ##.
func (m *macro) pasted(i int) bool {
	return i > 0 && m.body[i-1].Kind == syntax.HashHash || i+1 < len(m.body) && m.body[i+1].Kind == syntax.HashHash
}

// expandArguments expands those that the body uses other than beside ##.
func (p *Preprocessor) expandArguments(m *macro, first int, call diag.Span) {
	for i, param := range m.paramOf {
		if param < 0 || m.pasted(i) || p.bounds[first+int(param)].isExpanded {
			continue
		}
		raw := p.bounds[first+int(param)].raw
		expanded := p.expandOntoScratch(p.scratch[raw.from:raw.to], call)
		p.bounds[first+int(param)] = argument{raw, expanded, true}
	}
}

// expandOntoScratch expands tokens by themselves.
func (p *Preprocessor) expandOntoScratch(tokens []syntax.Token, at diag.Span) stretch {
	if p.depth++; p.depth > maxArgumentDepth {
		p.log.Limitf(at, "macro calls are nested deeper than the limit of %d levels", maxArgumentDepth)
	}
	from := len(p.scratch)
	p.pending = append(p.pending, syntax.Token{})
	p.push(tokens)
	for t := p.next(); t.Kind != syntax.EOF; t = p.next() {
		p.scratch = append(p.scratch, t)
	}
	p.depth--
	return stretch{from, len(p.scratch)}
}

// substitute appends a macro's replacement to the pending stack, in reading order.
func (p *Preprocessor) substitute(m *macro, args []argument, call diag.Span) {
	p.spend(expansionCost+len(m.body), call)
	if len(m.body) == 0 {
		return
	}
	expansion := p.log.Sources.Expand(&m.Macro, call)
	operandAt := len(p.pending) // where the left operand of a ## begins
	for i, t := range m.body {
		if t.Kind == syntax.HashHash {
			continue
		}
		t.At = expansion.Token(i)
		piece := []syntax.Token{t}
		if m.function && m.paramOf[i] >= 0 {
			arg := args[m.paramOf[i]]
			if m.pasted(i) {
				arg.expanded = arg.raw
			}
			piece = p.scratch[arg.expanded.from:arg.expanded.to]
			p.spend(len(piece), call)
		}
		if i == 0 || m.body[i-1].Kind != syntax.HashHash {
			operandAt = len(p.pending)
		} else if last := len(p.pending) - 1; last >= operandAt && len(piece) > 0 {
			p.pending[last] = p.paste(p.pending[last], piece[0], expansion.Token(i-1))
			piece = piece[1:]
		}
		p.pending = append(p.pending, piece...)
	}
}

func (p *Preprocessor) paste(left, right syntax.Token, at diag.Span) syntax.Token {
	text := p.names.Spell(left) + p.names.Spell(right)
	if len(text) > syntax.MaxTokenLength {
		p.log.Limitf(at, "'##' makes a token longer than the limit of %d characters", syntax.MaxTokenLength)
	}
	p.spend(len(text), at)
	if text != "/*" && text != "/*=" {
		scanner := syntax.NewScanner(p.log, p.names, text, 0)
		if t := scanner.Next(); p.names.Spell(t) == text {
			t.At, t.Flags = at, left.Flags&^syntax.Inert
			return t
		}
	}
	p.log.Errorf(at, "'##' makes '%s', which is not one token", text)
	return left
}
