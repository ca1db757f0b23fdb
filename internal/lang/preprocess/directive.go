package preprocess

import (
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

var directives = []string{
	"define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif",
	"include", "version", "extension", "pragma", "line", "error",
}

// line returns the rest of the line, unexpanded.
func (p *Preprocessor) line() []syntax.Token {
	var tokens []syntax.Token
	for in := p.input(); !in.AtLineEnd(); {
		t := in.Next()
		p.spend(1, t.At)
		tokens = append(tokens, t)
	}
	return tokens
}

// expanded returns part of a directive with its macros expanded.
func (p *Preprocessor) expanded(tokens []syntax.Token, at diag.Span) []syntax.Token {
	mark := p.expandOntoScratch(tokens, at).from
	tokens, p.scratch = slices.Clone(p.scratch[mark:]), p.scratch[:mark]
	return tokens
}

// directive carries out the line after a '#'.
func (p *Preprocessor) directive() {
	if p.input().AtLineEnd() {
		return
	}
	word := p.input().Next()
	name := p.names.Spell(word)
	cg := p.Dialect == syntax.Cg
	if (name == "include" || cg && name == "include_with_pragmas") && !p.skipping() {
		p.includeFile(word)
		return
	}
	rest := p.line()
	if p.conditional(name, word, rest) || p.skipping() {
		return
	}
	if cg && (name == "version" || name == "extension" || name == "warning") {
		p.log.Warnf(word.At, "#%s %.500s", name, p.spell(rest))
		return
	}
	switch name {
	case "define":
		p.define(word, rest, false)
	case "undef":
		if p.hasName(word, rest) && p.mayChange(rest[0]) {
			p.setMacro(rest[0].Sym, nil)
			p.noMore(word, rest[1:])
		}
	case "version":
		p.version(word, rest)
	case "extension":
		p.extension(word, rest)
	case "line":
		p.setLine(word, rest)
	case "error":
		p.log.Errorf(word.At, "#error %.500s", p.spell(rest))
	case "pragma":
		if len(rest) == 1 && p.spell(rest) == "once" {
			p.once[p.input().file.Name] = true
		} else if len(rest) > 0 && p.names.Spell(rest[0]) == "welkin" {
			p.Pragmas = append(p.Pragmas, p.expandInParentheses(rest))
		} else if len(rest) > 0 && p.names.Spell(rest[0]) == "glslify" && strings.Contains(p.spell(rest), "require") {
			p.log.Errorf(rest[0].At, "this shader needs glslify to gather its modules").As(diag.Unsupported).
				Hint("run it first, as in: npx glslify shader.glsl -o whole.glsl")
		}
	default:
		p.log.Errorf(word.At, "unknown directive #%.40s", name).Suggest(name, directives)
	}
}

// expandInParentheses expands the macros in a pragma's expressions. Its own words, such as "linear" and "size",
// are left alone, since a shader may well have macros with those names.
func (p *Preprocessor) expandInParentheses(line []syntax.Token) (expanded []syntax.Token) {
	depth, first := 0, 0
	for i, t := range line {
		if t.Kind == syntax.RParen && depth > 0 {
			if depth--; depth == 0 {
				expanded = append(expanded, p.expanded(line[first:i], t.At)...)
			}
		}
		if depth == 0 {
			expanded, first = append(expanded, t), i+1
		}
		if t.Kind == syntax.LParen {
			depth++
		}
	}
	return expanded
}

func (p *Preprocessor) spell(tokens []syntax.Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&syntax.Spaced != 0 {
			text.WriteByte(' ')
		}
		text.WriteString(p.names.Spell(t))
	}
	return text.String()
}

// pedantic reports what only the strict dialect refuses.
func (p *Preprocessor) pedantic(at diag.Span, format string, args ...any) diag.Report {
	if p.Dialect.Strict() {
		return p.log.Errorf(at, format, args...)
	}
	return p.log.Warnf(at, format, args...)
}

func (p *Preprocessor) noMore(word syntax.Token, rest []syntax.Token) {
	if len(rest) > 0 {
		p.pedantic(rest[0].At, "unexpected '%.40s' at the end of #%s", p.names.Spell(rest[0]), p.names.Spell(word))
	}
}

func (p *Preprocessor) hasName(word syntax.Token, rest []syntax.Token) bool {
	if len(rest) > 0 && rest[0].Kind == syntax.Ident {
		return true
	}
	p.log.Errorf(word.At, "#%s needs the name of a macro", p.names.Spell(word))
	return false
}

var desktopVersions = []string{"110", "120", "130", "140", "150", "330", "400", "410", "420", "430", "440", "450", "460"}

func (p *Preprocessor) version(word syntax.Token, rest []syntax.Token) {
	if p.sawAny {
		p.log.Errorf(word.At, "#version must come before everything but comments")
		return
	}
	text := p.spell(rest)
	number, profile, _ := strings.Cut(text, " ")
	switch {
	case text == "300 es":
		p.Dialect = syntax.ES300
	case text == "100":
		for _, name := range webGL1Extensions {
			p.predefine(name, "1")
		}
	case text == "310 es" || text == "320 es":
	case slices.Contains(desktopVersions, number) && (profile == "" || profile == "core" || profile == "compatibility"):
		p.setMacro(p.names.Intern("GL_ES"), nil)
	default:
		p.log.Errorf(word.At, "unknown version '%.40s'", text).Hint("write #version 300 es, or leave the line out")
		return
	}
	p.predefine("__VERSION__", number)
}

// webGL1Extensions add to GLSL ES 1.00 what the loose dialect always has.
var webGL1Extensions = []string{"GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "GL_EXT_frag_depth"}

func (p *Preprocessor) extension(word syntax.Token, rest []syntax.Token) {
	if len(rest) != 3 || rest[0].Kind != syntax.Ident || rest[1].Kind != syntax.Colon ||
		!slices.Contains([]string{"require", "enable", "warn", "disable"}, p.names.Spell(rest[2])) {
		p.log.Errorf(word.At, "expected #extension NAME : require, enable, warn or disable")
		return
	}
	name, behaviour := p.names.Spell(rest[0]), p.names.Spell(rest[2])
	switch {
	case p.sawCode && p.Dialect.Strict():
		p.log.Errorf(word.At, "#extension must come before the code")
	case name == "all":
		if behaviour == "require" || behaviour == "enable" {
			p.log.Errorf(rest[2].At, "'all' takes only warn or disable")
		}
	case name == "GL_GOOGLE_include_directive" || !p.Dialect.Strict() && slices.Contains(webGL1Extensions, name):
	case behaviour == "require":
		p.pedantic(rest[0].At, "the extension %.80s is not supported", name)
	case behaviour != "disable":
		p.log.Warnf(rest[0].At, "the extension %.80s is not supported", name)
	}
}

// setLine carries out #line, which changes __LINE__ and __FILE__ but not the places in messages.
func (p *Preprocessor) setLine(word syntax.Token, rest []syntax.Token) {
	if i := slices.IndexFunc(rest, func(t syntax.Token) bool { return p.names.Spell(t) == `"` }); i > 0 && !p.Dialect.Strict() {
		rest = rest[:i]
	}
	e, in := p.evaluator(word, rest), p.input()
	e.needsMacros = true
	line := e.expression(1, true)
	if len(e.tokens) > 0 {
		in.number = int(e.expression(1, true))
	}
	e.finish()
	end := word
	if len(rest) > 0 {
		end = rest[len(rest)-1]
	}
	in.lineShift = int(line) - in.file.Line(int(end.At.Start-in.file.Base)) - 1
}

// place returns the value of __LINE__ or __FILE__ at t.
func (p *Preprocessor) place(m *macro, t syntax.Token) string {
	in := p.input()
	if m.Name == "__FILE__" {
		return strconv.Itoa(in.number)
	}
	offset := int(t.At.Start - in.file.Base)
	if offset < 0 || offset > len(in.file.Text) {
		offset = int(in.last - in.file.Base)
	}
	return strconv.FormatUint(uint64(uint32(in.file.Line(offset)+in.lineShift)), 10)
}
