package syntax

import "github.com/welkin-gfx/welkin/internal/lang/types"

// atDeclaration tells a declaration from an expression, which may also begin with a type.
func (p *parser) atDeclaration() bool {
	switch kind := p.tok.Kind; {
	case kind >= Invariant || kind == Struct || kind == Precision || kind == Typedef:
		return true
	case kind != Ident && kind != TypeName:
		return false
	}
	at := p.at + 1
	for depth := 0; depth > 0 || p.kindAt(at) == LBracket; at++ {
		switch p.kindAt(at) {
		case LBracket:
			depth++
		case RBracket:
			depth--
		case Semicolon, EOF:
			return false
		}
	}
	if p.tok.Kind == TypeName {
		return p.kindAt(at) != LParen
	}
	if p.atWord("unsigned") && p.kindAt(at) == TypeName || p.atTemplate() {
		return true
	}
	// In the loose dialect uint is no keyword, but uint, a; still declares a.
	return p.kindAt(at) == Ident || p.qualifierHere(false) != Ident ||
		p.kindAt(at) == Comma && p.dialect != Cg && types.Named(p.names.Text(p.tok.Sym)) != nil
}

// external parses what may stand outside functions.
func (p *parser) external() Stmt {
	p.attributes()
	next := p.kindAt(p.at + 1)
	switch stray := isStatementWord(p.tok.Kind) || p.tok.Kind == Ident && (next == Dot || next.assigns()); {
	case (stray || p.tok.Kind == RBrace) && p.damaged:
		// An earlier error has likely upset the count of braces.
		p.startRecovery()
	case stray:
		p.fail(p.tok.At, "a statement must be inside a function").Hint("is there a '}' too many above, or a type missing here?")
	case p.tok.Kind == RBrace:
		p.fail(p.tok.At, "this '}' closes nothing")
	case p.atWord("cbuffer"):
		return p.constantBuffer()
	}
	return p.declaration(true)
}

func (p *parser) declaration(global bool) Stmt {
	start := p.tok
	if start.Kind == Typedef {
		return p.typedef()
	}
	if p.accept(Precision) {
		if p.tok.Kind != PrecisionLevel {
			p.unexpected("'highp', 'mediump' or 'lowp'")
		}
		spec := p.typeSpec(Qualifiers{Words: []Token{p.next()}})
		p.semicolon()
		return &PrecisionDecl{stmt{p.since(start)}, spec}
	}
	qualifiers := p.qualifiers(global)
	if n := len(qualifiers.Words); n > 0 && global && p.dialect != Cg {
		if p.tok.Kind == Ident && p.kindAt(p.at+1) == LBrace {
			return p.blockDecl(start, qualifiers)
		}
		if p.tok.Kind == Semicolon || n == 1 && start.Kind == Invariant && p.tok.Kind == Ident && p.kindAt(p.at+1) != Ident {
			decl := &QualifierDecl{Qualifiers: qualifiers}
			for more := p.tok.Kind == Ident; more; more = p.accept(Comma) {
				decl.Names = append(decl.Names, p.name())
			}
			p.semicolon()
			decl.at = p.since(start)
			return decl
		}
	}
	spec := p.typeSpec(qualifiers)
	if global && p.tok.Kind == Ident && p.kindAt(p.at+1) == LParen && (spec.Fields == nil || p.tok.Flags&LineStart == 0) {
		return p.function(start, spec)
	}
	decl := &VarDecl{Type: spec}
	// The grammar lets the first name be left out. A struct that lacks its ';' also ends up here.
	nameless := p.tok.Kind == Semicolon || p.tok.Kind == Comma ||
		spec.Fields != nil && p.tok.Flags&LineStart != 0 && p.atDeclaration()
	for more := !nameless || p.accept(Comma); more; more = p.accept(Comma) {
		d := p.declarator()
		if p.accept(Assign) {
			d.Init = p.initialiser()
		} else if p.tok.Kind == LParen && spec.Name.Kind == TypeName {
			p.unexpected("'=' or ';'").Hint("write %s = %s(...)", p.names.Spell(d.Name), p.names.Spell(spec.Name))
		} else if p.tok.Kind == LParen {
			p.unexpected("'=' or ';'").Suggest(p.names.Spell(spec.Name), []string{"return", "else"})
		}
		decl.Vars = append(decl.Vars, d)
	}
	p.semicolon()
	decl.at = p.since(start)
	return decl
}

func (p *parser) declarator() Declarator {
	return Declarator{Name: p.name(), Array: p.arraySize(), Semantic: p.semantic()}
}

func (p *parser) arraySize() *ArraySize {
	if p.tok.Kind != LBracket {
		return nil
	}
	size := p.brackets()
	if p.tok.Kind == LBracket && p.dialect == Cg {
		p.enter()
		size.Inner = p.arraySize()
		p.leave()
	} else if p.tok.Kind == LBracket {
		p.fail(p.tok.At, "GLSL ES has no arrays of arrays").Hint("use one array, and index it with row * width + column")
	}
	return &size
}

// qualifierHere returns the kind of qualifier that the current token is, or Ident if it is none.
func (p *parser) qualifierHere(global bool) Kind {
	if p.tok.Kind >= Invariant {
		return p.tok.Kind
	}
	if p.tok.Kind != Ident {
		return Ident
	}
	kind, next := p.dialect.softQualifier(p.names.Text(p.tok.Sym)), p.kindAt(p.at+1)
	if kind == Layout && global && next == LParen ||
		kind != Layout && (next >= Invariant || next == TypeName || next == Ident && p.kindAt(p.at+2) == Ident) {
		return kind
	}
	return Ident
}

func (p *parser) qualifiers(global bool) Qualifiers {
	var q Qualifiers
	for kind := p.qualifierHere(global); kind != Ident; kind = p.qualifierHere(global) {
		p.limitQualifiers(&q)
		word := p.next()
		word.Kind = kind
		q.Words = append(q.Words, word)
		if kind != Layout {
			continue
		}
		open := p.expect(LParen)
		for more := true; more; more = p.accept(Comma) {
			p.limitQualifiers(&q)
			item := LayoutItem{Name: p.name()}
			if p.accept(Assign) {
				item.Value = p.binary(1)
			}
			q.Layout = append(q.Layout, item)
		}
		p.close(open, RParen)
	}
	return q
}

func (p *parser) limitQualifiers(q *Qualifiers) {
	if len(q.Words)+len(q.Layout) == maxQualifiers {
		p.log.Limitf(p.previous().At, "there are more qualifiers here than the limit of %d", maxQualifiers)
	}
}

func (p *parser) typeSpec(qualifiers Qualifiers) TypeSpec {
	spec := TypeSpec{Qualifiers: qualifiers, Name: p.tok}
	if p.cgTypeSpec(&spec) {
		return spec
	}
	switch p.tok.Kind {
	case Struct:
		p.next()
		if p.tok.Kind != LBrace {
			spec.Name = p.name()
		}
		spec.Fields = p.members()
	case Ident, TypeName:
		if p.kindAt(p.at+1) == LParen {
			p.fail(p.tok.At, "expected a type and a name before '('").Hint("a function that returns nothing has the type 'void'")
		}
		p.next()
	default:
		p.unexpected("a type")
	}
	spec.Array = p.arraySize()
	return spec
}

// members parses the braces of a struct or a uniform block.
func (p *parser) members() []*VarDecl {
	p.enter()
	defer p.leave()
	open := p.expect(LBrace)
	var members []*VarDecl
	p.straySemicolons()
	for more := true; more; more = p.tok.Kind != RBrace && p.tok.Kind != EOF {
		start := p.tok
		member := &VarDecl{Type: p.typeSpec(p.qualifiers(true))}
		for more := true; more; more = p.accept(Comma) {
			member.Vars = append(member.Vars, p.declarator())
		}
		if p.tok.Kind == Assign {
			p.fail(p.tok.At, "a field cannot have an initial value")
		} else if p.tok.Kind == LParen && p.dialect == Cg {
			p.fail(p.tok.At, "functions inside a struct are not supported").Hint("move it out, and pass the struct as a parameter")
		}
		p.semicolon()
		p.straySemicolons()
		member.at = p.since(start)
		members = append(members, member)
	}
	p.close(open, RBrace)
	return members
}

func (p *parser) blockDecl(start Token, qualifiers Qualifiers) Stmt {
	decl := &BlockDecl{Qualifiers: qualifiers, Name: p.next(), Members: p.members()}
	if p.tok.Kind == Ident {
		decl.Instance = p.declarator()
	}
	p.semicolon()
	decl.at = p.since(start)
	return decl
}

func (p *parser) function(start Token, result TypeSpec) Stmt {
	decl := &FuncDecl{Result: result, Name: p.next()}
	if open := p.next(); !p.emptyList() {
		for more := true; more; more = p.accept(Comma) {
			decl.Params = append(decl.Params, p.parameter())
		}
		p.close(open, RParen)
	}
	if decl.Semantic = p.semantic(); p.tok.Kind == LBrace {
		decl.Body = p.block()
	} else if !p.accept(Semicolon) {
		p.unexpected("'{' or ';'")
	}
	if decl.at = p.since(start); decl.Body != nil {
		decl.at.End = decl.Body.at.End // one that is not closed runs past its last token
	}
	return decl
}

func (p *parser) parameter() *VarDecl {
	start := p.tok
	spec := p.typeSpec(p.qualifiers(false))
	d := Declarator{Name: Token{At: spec.Name.At}}
	if p.tok.Kind != Comma && p.tok.Kind != RParen {
		d = p.declarator()
	}
	if p.dialect == Cg && p.accept(Assign) {
		d.Init = p.initialiser()
	}
	return &VarDecl{stmt{p.since(start)}, spec, []Declarator{d}}
}
