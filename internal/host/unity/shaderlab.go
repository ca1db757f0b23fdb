package unity

import (
	"bytes"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

const (
	maxNesting    = 16
	maxProperties = 1024
	maxAttribute  = 1 << 12 // bytes
	maxNames      = 1 << 19
	maxPragmaText = 1 << 16 // words in all
)

// A reader parses ShaderLab, with the scanner of the language inside it.
type reader struct {
	inShaderLab   bool // and not in its Cg, where the compiler judges the tokens
	log           diag.Log
	names         *syntax.Names
	file          *diag.File
	scanner       syntax.Scanner
	tok, previous token

	properties  []Property
	grabbed     []string // the textures of the GrabPasses
	pragmaWords int
}

type token struct {
	syntax.Token
	text   string
	quoted bool
}

// A block is a Shader, a Category, a SubShader or a Pass, or the whole file.
type block struct {
	word     token
	parent   *block
	children []*block
	includes []code
	program  *code
	tags     map[string]string // in lower case
	blend    *blend            // nil if the block has no Blend command
	blendOp  string            // empty if it has no BlendOp command
}

// A code is a stretch of Cg.
type code struct {
	keyword    string // that opens it; empty for a bare file
	at         diag.Span
	start, end int
	pragmas    []pragma
}

// A pragma is the words after #pragma. It has at least one.
type pragma []token

var codeEnds = map[string]string{
	"CGPROGRAM": "ENDCG", "CGINCLUDE": "ENDCG", "HLSLPROGRAM": "ENDHLSL", "HLSLINCLUDE": "ENDHLSL",
	"GLSLPROGRAM": "ENDGLSL", "GLSLINCLUDE": "ENDGLSL",
}

func newReader(file lang.File) *reader {
	for bytes.HasPrefix(file.Text, []byte(syntax.ByteOrderMark)) {
		file.Text = file.Text[len(syntax.ByteOrderMark):]
	}
	r := &reader{names: syntax.NewNames(), file: &diag.File{Name: file.Name, Text: file.Text}}
	r.log.Stage = diag.Syntax
	r.log.Sources.Add(r.file)
	r.rewind()
	return r
}

func (r *reader) rewind() {
	r.scanner = syntax.NewScanner(&r.log, r.names, string(r.file.Text), r.file.Base)
}

// advance moves on a token, and returns the one that it leaves.
func (r *reader) advance() token {
	r.previous, r.tok = r.tok, token{Token: r.scanner.Next()}
	if r.names.Len() > maxNames {
		r.log.Limitf(r.tok.At, "the file has more different names and numbers than the limit of %d", maxNames)
	}
	if r.tok.text = r.names.Spell(r.tok.Token); r.tok.text == `"` {
		r.tok.text, r.tok.quoted = r.scanner.Quoted(), true
	} else if r.tok.Kind == syntax.Illegal && r.inShaderLab && strings.ContainsAny(r.tok.text, "“”") {
		r.log.Fatalf(r.tok.At, `%s is a curly quote; type a straight one: "`, r.tok.text)
	}
	return r.previous
}

// is compares a word as ShaderLab does, without regard to case.
func (t token) is(word string) bool { return !t.quoted && strings.EqualFold(t.text, word) }

func (r *reader) accept(kind syntax.Kind) bool {
	if r.tok.Kind != kind {
		return false
	}
	r.advance()
	return true
}

func (r *reader) expect(kind syntax.Kind, what string) token {
	if r.tok.Kind == syntax.EOF {
		r.log.Fatalf(r.previous.At, "expected %s, but the file ends here", what)
	} else if r.tok.Kind != kind {
		r.log.Fatalf(r.tok.At, "expected %s, found '%.40s'", what, r.tok.text)
	}
	return r.advance()
}

func (r *reader) opensShaderLab() bool {
	ahead := r.scanner
	return r.tok.is("Shader") && r.names.Spell(ahead.Next()) == `"`
}

// document reads the file. If it has no ShaderLab, it is one program.
func (r *reader) document() *block {
	r.advance()
	root := &block{word: r.tok}
	if !r.opensShaderLab() {
		bare := r.code(token{}, "")
		if r.tok.Kind == syntax.EOF {
			root.program = &bare
			return root
		}
		r.rewind()
		r.advance()
	}
	r.inShaderLab = true
	r.contents(root, 0)
	return root
}

// contents reads up to the brace that closes a block. State that a flat picture has no use for is passed over.
func (r *reader) contents(b *block, depth int) {
	for r.tok.Kind != syntax.EOF && (r.tok.Kind != syntax.RBrace || depth == 0) {
		switch word := r.advance(); {
		case word.quoted:
		case word.is("Properties"):
			r.propertyList()
		case word.is("Tags") && r.tok.Kind == syntax.LBrace:
			r.tags(b)
		case word.is("Blend") && r.isForFirstTarget():
			b.blend = &blend{r.blendArgument(blendFactors), r.blendArgument(blendFactors)}
		case word.is("BlendOp") && r.isForFirstTarget():
			b.blendOp = r.blendArgument(blendOps)
		case word.is("GrabPass"):
			r.grabPass(depth)
		case codeEnds[word.text] != "":
			r.addCode(b, word)
		case word.is("Shader") && r.tok.quoted:
			r.advance()
			fallthrough
		case word.is("SubShader") || word.is("Category") || word.is("Pass") && r.tok.Kind == syntax.LBrace:
			child := &block{word: word, parent: b}
			b.children = append(b.children, child)
			r.nested(child, r.expect(syntax.LBrace, "'{'"), depth)
		case word.Kind == syntax.LBrace:
			r.nested(&block{}, word, depth)
		}
	}
}

func (r *reader) nested(b *block, open token, depth int) {
	if depth == maxNesting {
		r.log.Limitf(open.At, "blocks are nested deeper than the limit of %d", maxNesting)
	}
	if r.contents(b, depth+1); !r.accept(syntax.RBrace) {
		r.log.Fatalf(open.At, "this '{' is never closed")
	}
}

// grabPass notes the texture that would hold the picture behind the object.
func (r *reader) grabPass(depth int) {
	if open := r.tok; r.accept(syntax.LBrace) {
		name := "_GrabTexture"
		if r.tok.quoted {
			name = r.tok.text
		}
		r.grabbed = append(r.grabbed, name)
		r.nested(&block{}, open, depth)
	}
}

func (r *reader) tags(b *block) {
	if b.tags == nil {
		b.tags = map[string]string{}
	}
	for r.advance(); r.tok.Kind != syntax.RBrace && r.tok.Kind != syntax.EOF; {
		if key := r.advance(); key.quoted && r.accept(syntax.Assign) {
			b.tags[strings.ToLower(key.text)] = strings.ToLower(r.tok.text)
		}
	}
	r.expect(syntax.RBrace, "'}' after the tags")
}

func (r *reader) addCode(b *block, word token) {
	end := codeEnds[word.text]
	r.inShaderLab = false
	c := r.code(word, end)
	r.inShaderLab = true
	if r.tok.text != end {
		r.log.Fatalf(word.At, "this %s has no %s", word.text, end)
	}
	r.advance()
	if strings.HasSuffix(word.text, "INCLUDE") {
		b.includes = append(b.includes, c)
	} else if b.program == nil {
		b.program = &c
	}
}

// code reads up to the word end, or one that opens more code, and notes the pragmas on the way.
func (r *reader) code(open token, end string) code {
	c := code{keyword: open.text, at: open.At, start: max(int(open.At.End-r.file.Base), 0)}
	for r.tok.Kind != syntax.EOF && (r.tok.Kind != syntax.Ident || r.tok.text != end && codeEnds[r.tok.text] == "") {
		if r.advance().Kind != syntax.Hash || r.tok.text != "pragma" {
			continue
		}
		var words pragma
		for r.advance(); r.tok.Kind != syntax.EOF && r.tok.Flags&syntax.LineStart == 0; {
			if r.pragmaWords++; r.pragmaWords > maxPragmaText {
				r.log.Limitf(r.tok.At, "the pragmas are longer than the limit of %d words", maxPragmaText)
			}
			words = append(words, r.advance())
		}
		if len(words) > 0 {
			c.pragmas = append(c.pragmas, words)
		}
	}
	c.end = int(r.tok.At.Start - r.file.Base)
	return c
}
