package syntax

import (
	"math"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// cgKind returns what a word of Cg is, if that is not what it is in GLSL.
func cgKind(word string) (Kind, bool) {
	switch word {
	case "static":
		return Static, true
	case "nointerpolation":
		return Interpolation, true
	case "inline", "extern", "volatile", "row_major", "column_major":
		return Advice, true
	case "typedef":
		return Typedef, true
	case "precision", "invariant", "lowp", "mediump", "highp":
		return Ident, true
	}
	if word == "void" || cgNumeric(word) != nil {
		return TypeName, true
	}
	return Ident, types.Named(word) != nil
}

var cgScalars = [...]struct {
	name string
	kind types.Kind
}{
	{"float", types.KindFloat}, {"half", types.KindFloat}, {"fixed", types.KindFloat}, {"double", types.KindFloat},
	{"min16float", types.KindFloat}, {"min10float", types.KindFloat},
	{"int", types.KindInt}, {"min16int", types.KindInt}, {"min12int", types.KindInt},
	{"uint", types.KindUint}, {"min16uint", types.KindUint}, {"dword", types.KindUint}, {"bool", types.KindBool},
}

// cgNumeric reads names such as half, int2 and float3x4. Cg's rows are GLSL's columns, so indices and
// constructors mean the same in both, and only products have their operands exchanged.
func cgNumeric(word string) *types.Type {
	within := func(c, least byte) bool { return c >= least && c <= '4' }
	for _, scalar := range cgScalars {
		switch shape, ok := strings.CutPrefix(word, scalar.name); {
		case !ok:
		case shape == "":
			return types.Vector(scalar.kind, 1)
		case len(shape) == 1 && within(shape[0], '1'):
			return types.Vector(scalar.kind, int(shape[0]-'0'))
		case len(shape) == 3 && shape[1] == 'x' && within(shape[0], '2') && within(shape[2], '2') && scalar.kind == types.KindFloat:
			return types.Matrix(int(shape[0]-'0'), int(shape[2]-'0'))
		}
	}
	return nil
}

// CgType returns the type that Cg spells so, or nil.
func CgType(word string) *types.Type {
	switch word {
	case "void":
		return types.Void
	case "vector":
		return cgNumeric("float4")
	case "matrix":
		return cgNumeric("float4x4")
	case "sampler", "sampler1D", "sampler2D", "sampler2D_half", "sampler2D_float", "Texture2D":
		return types.Named("sampler2D")
	case "sampler3D", "sampler3D_half", "sampler3D_float", "Texture3D":
		return types.Named("sampler3D")
	case "samplerCUBE", "samplerCUBE_half", "samplerCUBE_float", "TextureCube":
		return types.Named("samplerCube")
	}
	return cgNumeric(word)
}

// TypeName returns a type as the dialect spells it.
func (d Dialect) TypeName(t *types.Type) string {
	switch {
	case d != Cg:
	case t.Kind == types.KindArray:
		return d.TypeName(t.Elem) + "[" + strconv.Itoa(t.Len) + "]"
	case t.IsMatrix():
		return "float" + strconv.Itoa(t.Cols) + "x" + strconv.Itoa(t.Rows)
	case t.IsVector():
		return types.Vector(t.Kind, 1).Name + strconv.Itoa(t.Rows)
	case t.Kind == types.KindSampler && t.Shape == types.ShapeCube:
		return "samplerCUBE"
	}
	return t.Name
}

// cgNumber reads the numbers that GLSL reads otherwise or not at all. It returns nil for the rest.
func cgNumber(text string) (*types.Type, uint32) {
	if strings.ContainsAny(text[:min(len(text), 2)], "xX") && len(text) > 2 {
		return nil, 0
	}
	if digits, ok := strings.CutSuffix(strings.ToLower(text), "h"); ok {
		if bits, err := parseFloat(digits, Cg); err == nil {
			return types.Float, bits
		}
	}
	// A whole number keeps its value, however large: hashes multiply floats by such.
	if text[0] != '0' && strings.Trim(text, "0123456789") == "" {
		switch value, _ := strconv.ParseFloat(text, 64); {
		case value > math.MaxUint32:
			return types.Float, math.Float32bits(float32(value))
		case value > math.MaxInt32:
			return types.Uint, uint32(value)
		}
	}
	return nil, 0
}

// numberSwizzle takes the swizzle off a number such as 1.0.xxx, which the scanner leaves whole.
func (p *parser) numberSwizzle(number Token) (digits string, swizzle Token) {
	text := p.names.Text(number.Sym)
	dot := strings.LastIndexByte(text, '.')
	if p.dialect != Cg || dot < 1 || dot == len(text)-1 || strings.Trim(text[dot+1:], "xr") != "" {
		return text, Token{}
	}
	return text[:dot], Token{At: number.At, Sym: p.names.Intern(text[dot+1:]), Kind: Ident}
}

// atCast tells (type)x from an expression in parentheses. A name is a type if an operand follows.
func (p *parser) atCast() bool {
	if p.dialect != Cg || p.tok.Kind != LParen || p.kindAt(p.at+2) != RParen {
		return false
	}
	switch p.kindAt(p.at + 3) {
	case Ident, Number, TypeName, True, False, LParen, Not, Tilde:
		return p.kindAt(p.at+1) == TypeName || p.kindAt(p.at+1) == Ident
	}
	return p.kindAt(p.at+1) == TypeName
}

func (p *parser) cast() Expr {
	start, name := p.next(), p.next()
	p.next()
	p.enter()
	x := p.unary()
	p.leave()
	return &Cast{p.over(start, x), name, x}
}

func (p *parser) atWord(word string) bool {
	return p.dialect == Cg && p.tok.Kind == Ident && p.names.Text(p.tok.Sym) == word
}

// attributes passes over [unroll], [loop] and the like, which change no result.
func (p *parser) attributes() {
	for p.dialect == Cg && p.tok.Kind == LBracket {
		p.brackets()
	}
}

// semantic reads ": TEXCOORD0", and passes over ": register(t0)".
func (p *parser) semantic() (name Token) {
	for p.dialect == Cg && p.accept(Colon) {
		if word := p.name(); p.tok.Kind == LParen {
			p.arguments()
		} else {
			name = word
		}
	}
	return name
}

// atTemplate tells vector<float, 3> and matrix<float, 2, 2> from a comparison of a variable with such a name.
func (p *parser) atTemplate() bool {
	return (p.atWord("vector") || p.atWord("matrix")) && p.kindAt(p.at+1) == Less && p.kindAt(p.at+2) == TypeName && p.kindAt(p.at+3) == Comma
}

// cgTypeSpec reads the ways to name a type that take more than a word, and reports whether it met one.
func (p *parser) cgTypeSpec(spec *TypeSpec) bool {
	next := p.kindAt(p.at + 1)
	switch {
	case p.dialect != Cg:
		return false
	case p.tok.Kind == Struct && next == Ident && p.kindAt(p.at+2) == Ident:
		p.next()
		spec.Name = p.next()
	case p.atWord("unsigned") && next == TypeName:
		p.next()
		spec.Name = p.next()
		spec.Name.Sym = p.names.Intern("u" + p.names.Text(spec.Name.Sym))
	case p.atTemplate():
		name := ""
		for p.seek(p.at + 2); p.tok.Kind == TypeName || p.tok.Kind == Number || p.tok.Kind == Comma; {
			if word := p.next(); word.Kind != Comma {
				name += p.names.Spell(word)
			} else if p.kindAt(p.at-2) == Number {
				name += "x"
			}
		}
		p.expect(Greater)
		spec.Name.Sym = p.names.Intern(name)
	case p.tok.Kind == Ident && next == Less && p.kindAt(p.at+2) == TypeName && p.kindAt(p.at+3) == Greater:
		// Texture2D<float> gives four components too, and the unwanted ones are dropped.
		p.seek(p.at + 4)
	default:
		return false
	}
	return true
}

func (p *parser) typedef() Stmt {
	start := p.next()
	decl := &TypeDecl{Type: p.typeSpec(p.qualifiers(false)), Declarator: p.declarator()}
	if decl.Type.Name.Kind == Struct {
		decl.Type.Name.Sym = decl.Name.Sym
	}
	p.semicolon()
	decl.at = p.since(start)
	return decl
}

// constantBuffer reads a cbuffer, whose members are plain globals.
func (p *parser) constantBuffer() Stmt {
	start, block := p.next(), &Block{}
	p.name()
	p.semantic()
	open := p.expect(LBrace)
	for p.tok.Kind != RBrace && p.tok.Kind != EOF {
		if !p.accept(Semicolon) {
			block.List = append(block.List, p.declaration(false))
		}
	}
	p.close(open, RBrace)
	block.at = p.since(start)
	return block
}

// straySemicolons passes over what macros that expand to nothing leave among a struct's fields.
func (p *parser) straySemicolons() {
	for p.dialect == Cg && p.accept(Semicolon) {
	}
}
