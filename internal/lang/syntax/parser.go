package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// MaxDepth bounds the depth of a tree, so that every later stage may recurse over it.
const MaxDepth = 10_000

const maxQualifiers = 64

type parser struct {
	log     *diag.Log
	names   *Names
	dialect Dialect
	tokens  []Token
	splice  *Splice // may be nil
	at      int
	tok     Token // tokens[at], or EOF while recovering
	depth   int32
	exprs   []Expr // the lists being gathered, one above the other
	stmts   []Stmt

	recovering bool // after an error, until the parser has skipped to the next statement or declaration
	damaged    bool // some text is missing from the tree
}

// Parse returns the declarations in tokens, which end with EOF, and gives keywords their kinds.
// The tree is whole if every error, such as a missing semicolon, could be mended in place. Otherwise a broken
// statement has its parts up to the fault, and each name that it lacks is a token of the kind EOF.
func Parse(log *diag.Log, names *Names, dialect Dialect, tokens []Token, splice *Splice) (decls []Stmt, whole bool) {
	p := parser{log: log, names: names, dialect: dialect, tokens: tokens, splice: splice}
	p.markKeywords()
	p.seek(0)
	for p.tok.Kind != EOF {
		if p.accept(Semicolon) {
			continue
		}
		start := p.at
		decls = append(decls, p.external())
		if p.recovering {
			p.skipDeclaration(start)
		}
	}
	return decls, !p.damaged
}

// ParseExpression returns the one expression in tokens, as a statement.
func ParseExpression(log *diag.Log, names *Names, dialect Dialect, tokens []Token) *ExprStmt {
	p := parser{log: log, names: names, dialect: dialect, tokens: tokens}
	p.markKeywords()
	p.seek(0)
	x := p.expression()
	if p.accept(Semicolon); p.tok.Kind != EOF {
		p.unexpected("the end of the expression")
	}
	if p.damaged || len(log.Errors) > 0 {
		log.Stop()
	}
	return &ExprStmt{stmt{x.Span()}, x}
}

func (p *parser) markKeywords() {
	kinds := make([]Kind, p.names.Len())
	for i := range p.tokens {
		t := &p.tokens[i]
		if t.Kind != Ident {
			continue
		}
		if kinds[t.Sym] == 0 {
			word := p.names.Text(t.Sym)
			kinds[t.Sym] = p.dialect.kind(word)
			if len(word) > MaxTokenLength {
				p.log.Limitf(t.At, "this name is longer than the limit of %d characters", MaxTokenLength)
			}
		}
		t.Kind = kinds[t.Sym]
	}
}

func (p *parser) seek(at int) { p.at, p.tok, p.recovering = at, p.tokens[at], false }

// next consumes the current token and returns it.
func (p *parser) next() Token {
	t := p.tok
	if t.Kind != EOF {
		p.at++
		p.tok = p.tokens[p.at]
	}
	return t
}

func (p *parser) kindAt(at int) Kind { return p.tokens[min(at, len(p.tokens)-1)].Kind }

func (p *parser) accept(kind Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) previous() Token { return p.tokens[max(p.at-1, 0)] }

// since returns the span from start to the end of the last token consumed.
func (p *parser) since(start Token) diag.Span {
	return diag.Span{Start: start.At.Start, End: p.previous().At.End}
}

// afterPrevious returns the place just behind the last token consumed.
func (p *parser) afterPrevious() diag.Span {
	end := p.log.Sources.Written(p.previous().At).End
	return diag.Span{Start: end, End: end}
}

func (p *parser) enter() {
	p.depth++
	p.checkDepth(0)
}

func (p *parser) leave() { p.depth-- }

func (p *parser) checkDepth(height int32) {
	if p.depth+height > MaxDepth {
		p.log.Limitf(p.previous().At, "the code is nested or chained deeper than the limit of %d levels", MaxDepth)
	}
}

// fail reports an error, after which the parser must recover.
func (p *parser) fail(at diag.Span, format string, args ...any) diag.Report {
	if p.recovering {
		return diag.Report{}
	}
	p.startRecovery()
	return p.log.Errorf(at, format, args...)
}

func (p *parser) startRecovery() { p.recovering, p.damaged, p.tok.Kind = true, true, EOF }

// unexpected fails at the current token, which is not what was wanted.
func (p *parser) unexpected(wanted string) diag.Report {
	text := p.names.Spell(p.tok)
	switch p.tok.Kind {
	case EOF:
		return p.fail(p.afterPrevious(), "expected %s, but the file ends here", wanted)
	case Illegal:
		p.illegal(text)
	case Hash:
		p.fail(p.tok.At, "a directive must start its line with '#'")
	case Reserved:
		report := p.fail(p.tok.At, "'%s' is a reserved word in GLSL ES 3.00", text)
		if text == "varying" {
			report.Hint("write 'in', or remove the #version line")
		}
	default:
		return p.fail(p.tok.At, "expected %s, found '%s'", wanted, text)
	}
	return diag.Report{}
}

func (p *parser) illegal(text string) {
	r, _ := utf8.DecodeRuneInString(text)
	switch narrow := width.Narrow.String(text); {
	case r == '\\':
		p.fail(p.tok.At, "a '\\' continues a line only as its last character").Hint("check for spaces after it")
	case r == '"' || r == '\'':
		p.fail(p.tok.At, "%s has no strings or characters", p.dialect.Language())
	case strings.ContainsRune(CurlyQuotes, r):
		p.fail(p.tok.At, "%s is a curly quote, as blogs and word processors make", text).Hint(`where quotes belong, type straight ones: "`)
	case r == '`':
		p.fail(p.tok.At, "'`' cannot stand outside a comment").Hint("a Markdown fence is passed over only if it is round the whole file")
	case r == 0:
		p.fail(p.tok.At, "the byte 0x00 cannot stand outside a comment").Hint("if this is UTF-16 with no byte-order mark, or UTF-32, save it as UTF-8").Stop()
	case r == utf8.RuneError:
		p.fail(p.tok.At, "the byte 0x%02X cannot stand outside a comment", text[0]).Hint("save the file as UTF-8")
	case r < ' ':
		p.fail(p.tok.At, "the byte 0x%02X cannot stand outside a comment", text[0])
	case unicode.IsSpace(r) || !unicode.IsGraphic(r):
		p.fail(p.tok.At, "the invisible character %U cannot stand outside a comment", r).Hint("type a plain space in its place")
	case narrow != text && len(narrow) == 1:
		p.fail(p.tok.At, "'%s' is a full-width character", text).Hint("write '%s'", narrow)
	default:
		p.fail(p.tok.At, "the character '%s' (%U) cannot stand outside a comment", text, r)
	}
}

func (p *parser) expect(kind Kind) Token {
	if p.tok.Kind != kind {
		p.unexpected("'" + punctuation[kind] + "'")
	}
	return p.next()
}

// close expects the bracket that matches open.
func (p *parser) close(open Token, kind Kind) {
	if !p.accept(kind) && !p.recovering {
		p.unexpected("'"+punctuation[kind]+"'").Note(open.At, "to match this '%s'", punctuation[open.Kind])
	}
}

// semicolon ends a statement. One that is missing at the end of a line is taken as read.
func (p *parser) semicolon() {
	switch {
	case p.accept(Semicolon) || p.recovering:
	case p.tok.Kind == RBrace || p.tok.Kind == EOF ||
		p.tok.Flags&LineStart != 0 && (p.tok.Kind == Ident || p.tok.Kind >= TypeName):
		p.log.Errorf(p.afterPrevious(), "expected ';' after '%s'", p.names.Spell(p.previous()))
	default:
		p.unexpected("';'")
	}
}

func (p *parser) name() Token {
	if p.tok.Kind >= TypeName && p.tok.Kind != Reserved {
		p.fail(p.tok.At, "expected a name, but '%s' is a keyword", p.names.Spell(p.tok))
	} else if p.tok.Kind != Ident {
		p.unexpected("a name")
	}
	return p.next()
}

// skipStatement goes to the end of the statement that began at start and had an error.
func (p *parser) skipStatement(start int) {
	failed, braces, inHeader := p.at, 0, 0
	for at := start; ; at++ {
		ends := false
		switch p.kindAt(at) {
		case EOF:
			p.skipToEnd()
			return
		case For:
			inHeader = 2
		case LBrace:
			braces, inHeader = braces+1, 0
		case RBrace:
			if braces == 0 {
				p.seek(at)
				return
			}
			braces--
			ends = true
		case Semicolon:
			ends = inHeader == 0
			inHeader = max(inHeader-1, 0)
		}
		if ends && braces == 0 && at >= failed && p.kindAt(at+1) != Else {
			p.seek(at + 1)
			return
		}
	}
}

// skipDeclaration goes to the next global declaration after the one that began at start.
func (p *parser) skipDeclaration(start int) {
	failed, braces := p.at, 0
	for at := start; p.kindAt(at) != EOF; at++ {
		kind := p.kindAt(at)
		if kind == LBrace {
			braces++
		} else if kind == RBrace {
			braces = max(braces-1, 0)
		}
		if braces > 0 || at < failed || kind != Semicolon && kind != RBrace {
			continue
		}
		// What follows a stray statement is likely the rest of a body, and no global.
		if p.isFunctionAt(at+1) || startsVariable(p.kindAt(start)) && startsVariable(p.kindAt(at+1)) {
			p.seek(at + 1)
			return
		}
	}
	p.skipToEnd()
}

func (p *parser) skipToEnd() {
	p.log.StopUnlessTolerant()
	p.seek(len(p.tokens) - 1)
}

// isFunctionAt looks for a type, a name, and the start of a list of parameters.
func (p *parser) isFunctionAt(at int) bool {
	isType := func(at int) bool { return p.kindAt(at) == TypeName || p.kindAt(at) == Ident }
	if !isType(at) || p.kindAt(at+1) != Ident || p.kindAt(at+2) != LParen {
		return false
	}
	first := p.kindAt(at + 3)
	return first == RParen || first >= Invariant || isType(at+3) && p.kindAt(at+4) == Ident ||
		first == TypeName && p.kindAt(at+4) != LParen
}

func startsVariable(kind Kind) bool { return kind == TypeName || kind == Struct || kind >= Invariant }

func isStatementWord(kind Kind) bool { return kind >= If && kind <= Return }

// take removes and returns the list that was gathered on a stack above mark.
func take[T any](stack *[]T, mark int) []T {
	list := append([]T(nil), (*stack)[mark:]...)
	*stack = (*stack)[:mark]
	return list
}
