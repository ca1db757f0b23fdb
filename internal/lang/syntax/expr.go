package syntax

import "github.com/welkin-gfx/welkin/internal/lang/types"

// over returns the span and the height of a node that began at start, ends here, and holds these operands.
func (p *parser) over(start Token, operands ...Expr) expr {
	e := expr{at: p.since(start)}
	for _, operand := range operands {
		if operand != nil {
			e.height = max(e.height, operand.levels()+1)
		}
	}
	p.checkDepth(e.height)
	return e
}

func (p *parser) expression() Expr {
	start := p.tok
	x := p.assignment()
	if p.tok.Kind != Comma {
		return x
	}
	mark := len(p.exprs)
	p.exprs = append(p.exprs, x)
	for p.accept(Comma) {
		x = p.assignment()
		p.exprs = append(p.exprs, x)
	}
	list := take(&p.exprs, mark)
	return &Sequence{p.over(start, list...), list}
}

func (p *parser) assignment() Expr {
	p.enter()
	start := p.tok
	x := p.binary(1)
	if p.accept(Question) {
		then := p.expression()
		p.expect(Colon)
		otherwise := p.assignment()
		p.leave()
		return &Choice{p.over(start, x, then, otherwise), x, then, otherwise}
	}
	if p.tok.Kind.assigns() {
		op := p.next()
		var y Expr
		if p.dialect == Cg && op.Kind == Assign {
			y = p.initialiser()
		} else {
			y = p.assignment()
		}
		p.leave()
		return &Binary{p.over(start, x, y), op, x, y}
	}
	p.leave()
	return x
}

// binary parses operators that bind at least as tightly as precedence.
func (p *parser) binary(precedence int) Expr {
	start := p.tok
	x := p.unary()
	for p.tok.Kind.Precedence() >= precedence {
		op := p.next()
		y := p.binary(op.Kind.Precedence() + 1)
		x = &Binary{p.over(start, x, y), op, x, y}
	}
	return x
}

func (p *parser) unary() Expr {
	start := p.tok
	switch start.Kind {
	case Plus, Minus, Not, Tilde, Inc, Dec:
		p.next()
		p.enter()
		x := p.unary()
		p.leave()
		return &Unary{expr: p.over(start, x), Op: start, X: x}
	}
	if p.atCast() {
		return p.cast()
	}
	x := p.primary()
	for {
		switch p.tok.Kind {
		case LParen:
			if _, ok := x.(*Literal); ok || p.previous().Kind == RParen {
				p.unexpected("an operator or ';'")
				return x
			}
			args := p.arguments()
			node := p.over(start, args...)
			node.height = max(node.height, x.levels()+1)
			x = &Call{node, x, args}
		case LBracket:
			index := p.brackets().Len
			x = &Index{p.over(start, x, index), x, index}
		case Dot:
			p.next()
			name := p.name()
			x = &Select{p.over(start, x), x, name}
		case Inc, Dec:
			op := p.next()
			x = &Unary{p.over(start, x), op, true, x}
		default:
			return x
		}
	}
}

func (p *parser) primary() Expr {
	t := p.tok
	switch t.Kind {
	case Ident, TypeName:
		p.next()
		return &Name{expr{at: t.At}, t.Sym}
	case True, False:
		p.next()
		literal := &Literal{expr: expr{at: t.At}, Type: types.Bool}
		if t.Kind == True {
			literal.Bits = 1
		}
		return literal
	case Number:
		p.next()
		digits, swizzle := p.numberSwizzle(t)
		typ, bits, err := ParseNumber(digits, p.dialect)
		if err != nil {
			p.log.Errorf(t.At, "%v", err)
			typ = types.Invalid
		}
		literal := &Literal{expr{at: t.At}, bits, typ}
		if swizzle.Sym != 0 {
			return &Select{p.over(t, literal), literal, swizzle}
		}
		return literal
	case LParen:
		if p.kindAt(p.at+1) == TypeName && p.kindAt(p.at+2) == RParen {
			p.fail(t.At, "GLSL has no casts").Hint("write %s(x)", p.names.Spell(p.tokens[p.at+1]))
			break
		}
		p.next()
		x := p.expression()
		p.close(t, RParen)
		return x
	}
	p.unexpected("an expression")
	return &Literal{expr: expr{at: t.At}, Type: types.Invalid}
}

// emptyList consumes the rest of () or (void).
func (p *parser) emptyList() bool {
	if p.tok.Kind == TypeName && p.kindAt(p.at+1) == RParen && p.names.Text(p.tok.Sym) == "void" {
		p.next()
	}
	return p.accept(RParen)
}

func (p *parser) arguments() []Expr {
	open := p.next()
	if p.emptyList() {
		return nil
	}
	mark := len(p.exprs)
	for more := true; more; more = p.accept(Comma) {
		x := p.assignment()
		p.exprs = append(p.exprs, x)
	}
	p.close(open, RParen)
	return take(&p.exprs, mark)
}

func (p *parser) brackets() ArraySize {
	open := p.next()
	var inside Expr
	if p.tok.Kind != RBracket {
		inside = p.expression()
	}
	p.close(open, RBracket)
	return ArraySize{At: p.since(open), Len: inside}
}

func (p *parser) initialiser() Expr {
	if p.tok.Kind != LBrace {
		return p.assignment()
	}
	open, mark := p.next(), len(p.exprs)
	p.enter()
	for more := true; more; more = p.accept(Comma) && p.tok.Kind != RBrace {
		x := p.initialiser()
		p.exprs = append(p.exprs, x)
	}
	p.leave()
	p.close(open, RBrace)
	list := take(&p.exprs, mark)
	return &Braces{p.over(open, list...), list}
}
