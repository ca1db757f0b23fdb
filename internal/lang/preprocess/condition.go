package preprocess

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A condition is an #if whose #endif is yet to come.
type condition struct {
	word    syntax.Token
	live    bool // the present group is compiled
	settled bool // no later group can be
	skipped bool // it lies in a group that is not compiled
	sawElse bool
}

func (p *Preprocessor) skipping() bool {
	return len(p.conditions) > 0 && !p.conditions[len(p.conditions)-1].live
}

// conditional carries out a directive of the #if family, and reports whether it was one.
func (p *Preprocessor) conditional(name string, word syntax.Token, rest []syntax.Token) bool {
	switch name {
	case "if", "ifdef", "ifndef":
		if len(p.conditions) == syntax.MaxDepth {
			p.log.Limitf(word.At, "#if is nested deeper than the limit of %d levels", syntax.MaxDepth)
		}
		skipped := p.skipping()
		live := !skipped && p.holds(name, word, rest)
		p.conditions = append(p.conditions, condition{word: word, live: live, settled: live || skipped, skipped: skipped})
		return true
	case "elif", "else", "endif":
	default:
		return false
	}
	if len(p.conditions) == p.input().conditions {
		p.log.Errorf(word.At, "this #%s has no #if", name)
		return true
	}
	c := &p.conditions[len(p.conditions)-1]
	if name != "elif" && !c.skipped {
		p.noMore(word, rest)
	}
	switch {
	case name == "endif":
		p.conditions = p.conditions[:len(p.conditions)-1]
	case c.sawElse:
		p.log.Errorf(word.At, "this #%s comes after #else", name).Note(c.word.At, "the #%s is here", p.names.Spell(c.word))
	default:
		c.sawElse = name == "else"
		c.live = !c.settled && (c.sawElse || p.holds(name, word, rest))
		c.settled = c.settled || c.live
	}
	return true
}

func (p *Preprocessor) holds(name string, word syntax.Token, rest []syntax.Token) bool {
	if name == "ifdef" || name == "ifndef" {
		if !p.hasName(word, rest) {
			return false
		}
		p.noMore(word, rest[1:])
		return (p.macro(rest[0].Sym) != nil) == (name == "ifdef")
	}
	p.inCondition = true
	e := p.evaluator(word, rest)
	p.inCondition = false
	value := e.expression(1, true)
	e.finish()
	return value != 0
}

// isDefined reads the operand of the operator defined, and returns the answer as a token.
func (p *Preprocessor) isDefined(operator syntax.Token) syntax.Token {
	name := p.read()
	bracketed := name.Kind == syntax.LParen
	if bracketed {
		name = p.read()
	}
	if name.Kind != syntax.Ident || bracketed && p.read().Kind != syntax.RParen {
		p.log.Fatalf(operator.At, "expected defined(NAME)")
	}
	if p.macro(name.Sym) == nil {
		return p.numberAt(operator, "0")
	}
	return p.numberAt(operator, "1")
}

// An evaluator works out the 32-bit integer expression of a directive.
type evaluator struct {
	p           *Preprocessor
	word        syntax.Token
	tokens      []syntax.Token
	needsMacros bool // a name that is no macro is an error, rather than 0
	depth       int
	failed      bool
}

func (p *Preprocessor) evaluator(word syntax.Token, line []syntax.Token) evaluator {
	return evaluator{p: p, word: word, tokens: p.expanded(line, word.At), needsMacros: p.Dialect.Strict()}
}

func (e *evaluator) fail(at diag.Span, format string, args ...any) diag.Report {
	if e.failed {
		return diag.Report{}
	}
	e.failed, e.tokens = true, nil
	return e.p.log.Errorf(at, format, args...)
}

func (e *evaluator) finish() {
	if len(e.tokens) > 0 {
		e.unexpected(e.tokens[0])
	}
}

func (e *evaluator) unexpected(t syntax.Token) {
	e.fail(t.At, "unexpected '%.40s' in #%s", e.p.names.Spell(t), e.p.names.Spell(e.word))
}

// expression evaluates operators that bind at least as tightly as precedence. What is not live is
// cut off by && or ||, and can have no errors of value.
func (e *evaluator) expression(precedence int, live bool) int32 {
	x := e.operand(live)
	for len(e.tokens) > 0 && e.tokens[0].Kind.Precedence() >= precedence && e.tokens[0].Kind != syntax.XorXor {
		op := e.tokens[0]
		e.tokens = e.tokens[1:]
		decided := op.Kind == syntax.AndAnd && x == 0 || op.Kind == syntax.OrOr && x != 0
		y := e.expression(op.Kind.Precedence()+1, live && !decided)
		if (op.Kind == syntax.Slash || op.Kind == syntax.Percent) && y == 0 {
			if y = 1; live {
				e.fail(op.At, "division by zero in #%s", e.p.names.Spell(e.word))
			}
		}
		x = operators[op.Kind](x, y)
	}
	return x
}

func (e *evaluator) operand(live bool) int32 {
	if len(e.tokens) == 0 {
		e.fail(e.word.At, "this #%s lacks a value", e.p.names.Spell(e.word))
		return 0
	}
	t := e.tokens[0]
	e.tokens = e.tokens[1:]
	if e.depth++; e.depth > syntax.MaxDepth {
		e.p.log.Limitf(t.At, "this expression is nested deeper than the limit of %d levels", syntax.MaxDepth)
	}
	defer func() { e.depth-- }()
	switch text := e.p.names.Spell(t); t.Kind {
	case syntax.Plus:
		return e.operand(live)
	case syntax.Minus:
		return -e.operand(live)
	case syntax.Tilde:
		return ^e.operand(live)
	case syntax.Not:
		return truth(e.operand(live) == 0)
	case syntax.LParen:
		x := e.expression(1, live)
		if len(e.tokens) == 0 || e.tokens[0].Kind != syntax.RParen {
			e.fail(t.At, "this '(' is not closed")
			return 0
		}
		e.tokens = e.tokens[1:]
		return x
	case syntax.Number:
		typ, bits, err := syntax.ParseNumber(text, e.p.Dialect)
		if err != nil {
			e.fail(t.At, "%v", err)
		} else if typ == types.Float {
			e.fail(t.At, "#%s works only with integers, and %s is a float", e.p.names.Spell(e.word), text)
		}
		return int32(bits)
	case syntax.Ident:
		if live && e.needsMacros {
			e.fail(t.At, "'%.80s' is not a macro", text).Suggest(text, e.p.MacroNames())
		}
	default:
		e.unexpected(t)
	}
	return 0
}

var operators = map[syntax.Kind]func(x, y int32) int32{
	syntax.Plus:         func(x, y int32) int32 { return x + y },
	syntax.Minus:        func(x, y int32) int32 { return x - y },
	syntax.Star:         func(x, y int32) int32 { return x * y },
	syntax.Slash:        func(x, y int32) int32 { return x / y },
	syntax.Percent:      func(x, y int32) int32 { return x % y },
	syntax.Shl:          func(x, y int32) int32 { return x << uint32(y) },
	syntax.Shr:          func(x, y int32) int32 { return x >> uint32(y) },
	syntax.Amp:          func(x, y int32) int32 { return x & y },
	syntax.Pipe:         func(x, y int32) int32 { return x | y },
	syntax.Caret:        func(x, y int32) int32 { return x ^ y },
	syntax.Less:         func(x, y int32) int32 { return truth(x < y) },
	syntax.LessEqual:    func(x, y int32) int32 { return truth(x <= y) },
	syntax.Greater:      func(x, y int32) int32 { return truth(x > y) },
	syntax.GreaterEqual: func(x, y int32) int32 { return truth(x >= y) },
	syntax.Equal:        func(x, y int32) int32 { return truth(x == y) },
	syntax.NotEqual:     func(x, y int32) int32 { return truth(x != y) },
	syntax.AndAnd:       func(x, y int32) int32 { return truth(x != 0 && y != 0) },
	syntax.OrOr:         func(x, y int32) int32 { return truth(x != 0 || y != 0) },
}

func truth(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
