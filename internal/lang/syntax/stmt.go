package syntax

import "github.com/welkin-gfx/welkin/internal/lang/diag"

func (p *parser) block() *Block {
	open, mark := p.expect(LBrace), len(p.stmts)
	for p.tok.Kind != RBrace && p.tok.Kind != EOF {
		if p.isFunctionAt(p.at) {
			p.log.Errorf(p.tokens[p.at+1].At, "a function cannot be declared inside another").
				Note(open.At, "is the '}' for this '{' missing?")
			p.log.StopUnlessTolerant()
			return p.unclosedBlock(open, mark)
		}
		start := p.at
		if s := p.statement(); p.splice.appliesTo(s) {
			p.stmts = append(p.stmts, p.splice.around(s)...)
		} else {
			p.stmts = append(p.stmts, s)
		}
		if p.recovering {
			p.skipStatement(start)
		}
	}
	if p.close(open, RBrace); p.recovering {
		return p.unclosedBlock(open, mark)
	}
	return &Block{stmt{p.since(open)}, take(&p.stmts, mark)}
}

// unclosedBlock ends a block just before the current token.
func (p *parser) unclosedBlock(open Token, mark int) *Block {
	return &Block{stmt{diag.Span{Start: open.At.Start, End: p.tok.At.Start}}, take(&p.stmts, mark)}
}

// body parses the statement that an if, an else or a loop governs.
func (p *parser) body() (s Stmt) {
	if p.tok.Kind == LBrace {
		s = p.block()
	} else {
		s = p.statement()
	}
	if p.splice.appliesTo(s) {
		return &Block{stmt{s.Span()}, p.splice.around(s)}
	}
	return s
}

func (p *parser) statement() Stmt {
	p.enter()
	defer p.leave()
	p.attributes()
	start := p.tok
	switch start.Kind {
	case LBrace:
		return p.block()
	case If:
		p.next()
		s := &IfStmt{Cond: p.parenthesised(), Then: p.body()}
		if p.accept(Else) {
			s.Else = p.body()
		}
		s.at = p.since(start)
		return s
	case For, While, Do:
		return p.loop()
	case Switch:
		p.next()
		value, body := p.parenthesised(), p.block()
		return &SwitchStmt{stmt{p.since(start)}, value, body}
	case Case, Default:
		var value Expr
		if p.next().Kind == Case {
			value = p.expression()
		}
		p.expect(Colon)
		return &Label{stmt{p.since(start)}, value}
	case Break, Continue, Discard, Return:
		var value Expr
		if p.next().Kind == Return && p.tok.Kind != Semicolon && p.tok.Kind != RBrace {
			value = p.expression()
		}
		p.semicolon()
		return &Jump{stmt{p.since(start)}, start, value}
	case Else:
		p.fail(start.At, "this 'else' follows no 'if'").Hint("an 'if' governs one statement, or several in { }")
	}
	return p.simpleStatement()
}

func (p *parser) simpleStatement() Stmt {
	if p.atDeclaration() {
		return p.declaration(false)
	}
	start := p.tok
	var x Expr
	if start.Kind != Semicolon {
		x = p.expression()
	}
	p.semicolon()
	return &ExprStmt{stmt{p.since(start)}, x}
}

func (p *parser) parenthesised() Expr {
	open := p.expect(LParen)
	x := p.expression()
	p.close(open, RParen)
	return x
}

func (p *parser) loop() Stmt {
	start, loop := p.next(), &Loop{}
	if start.Kind == Do {
		loop.TestLast, loop.Body = true, p.body()
		if !p.accept(While) {
			p.unexpected("'while'")
		}
		loop.Cond = p.parenthesised()
		p.semicolon()
		loop.at = p.since(start)
		return loop
	}
	open := p.expect(LParen)
	if start.Kind == While {
		p.condition(loop)
	} else {
		loop.Init = p.simpleStatement()
		if p.tok.Kind != Semicolon {
			p.condition(loop)
		}
		p.expect(Semicolon)
		if p.tok.Kind != RParen {
			loop.Next = p.expression()
		}
	}
	p.close(open, RParen)
	loop.Body = p.body()
	loop.at = diag.Span{Start: start.At.Start, End: loop.Body.Span().End}
	return loop
}

func (p *parser) condition(loop *Loop) {
	if !p.atDeclaration() {
		loop.Cond = p.expression()
		return
	}
	start := p.tok
	spec, name := p.typeSpec(p.qualifiers(false)), p.name()
	p.expect(Assign)
	init := p.assignment()
	loop.CondDecl = &VarDecl{stmt{p.since(start)}, spec, []Declarator{{Name: name, Init: init}}}
}
