package lang

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

const (
	// LayerUniform names the int that says which slice of a volume is being drawn, which face of a cube, or
	// which block of sound.
	LayerUniform = "welkin_layer"
	// MaxPasses is how many passes one unit may declare.
	MaxPasses = 64
)

// A Pass is a computed texture, which the shader declares as in
//
//	#pragma welkin pass table = drawTable size(256, 64) linear clamp
type Pass struct {
	At      diag.Span // the sampler's name in the pragma
	Sampler *tree.Var
	Volume  bool
	// Texel calls the pass's function for the texel at gl_FragCoord, in the slice that LayerUniform gives.
	Texel tree.Expr
	// Size holds two or three numbers in all, or is nil. Steps may be nil.
	Size  []tree.Expr
	Steps tree.Expr
	// Feedback is set if the first step sees the previous frame, as does a pass with no steps.
	Feedback bool
	// Filter, Wrap and Format are the pragma's words for those, or else empty.
	Filter, Wrap, Format string
}

// passWords gives each word of the pragma its kind. A pass takes one word of each kind.
var passWords = []struct{ word, kind string }{
	{"size", "size"}, {"steps", "number of steps"}, {"feedback", "feedback"},
	{"nearest", "filter"}, {"linear", "filter"}, {"mipmap", "filter"},
	{"repeat", "wrap"}, {"clamp", "wrap"}, {"mirror", "wrap"}, {"half", "format"}, {"byte", "format"},
}

// declarePasses checks the pragmas after the whole shader, so that they may name what is declared below them.
func (c *compilation) declarePasses() {
	if len(c.preprocessor.Pragmas) == 0 || len(c.log.Errors) > 0 {
		return
	}
	c.log.Blame = diag.Span{}
	if c.Dialect != Cg {
		c.implicit("<pass>", "uniform int "+LayerUniform+";", "", syntax.Loose)
	}
	for _, line := range c.preprocessor.Pragmas {
		r := pragmaReader{compilation: c, tokens: line[1:], last: line[0]}
		p := r.pass()
		c.log.StopIfFailed()
		if c.passes = append(c.passes, p); len(c.passes) > MaxPasses {
			c.log.Limitf(p.At, "there are more passes than the limit of %d", MaxPasses)
		}
	}
}

// A pragmaReader reads one line, and stops the compilation at its first error.
type pragmaReader struct {
	*compilation
	tokens []syntax.Token
	last   syntax.Token
}

func (r *pragmaReader) errorf(at diag.Span, format string, args ...any) diag.Report {
	return r.log.Errorf(at, format, args...).As(diag.Pass)
}

func (r *pragmaReader) expect(kind syntax.Kind, what string) syntax.Token {
	if len(r.tokens) > 0 {
		r.last = r.tokens[0]
	}
	if len(r.tokens) == 0 || r.last.Kind != kind {
		r.errorf(r.last.At, "expected %s", what).Hint("for example: #pragma welkin pass table = drawTable size(256, 64) linear clamp").Stop()
	}
	r.tokens = r.tokens[1:]
	return r.last
}

func (r *pragmaReader) pass() *Pass {
	if word := r.expect(syntax.Ident, "'pass'"); r.names.Spell(word) != "pass" {
		r.errorf(word.At, "unknown pragma '%.40s'", r.names.Spell(word)).Hint("the only one is #pragma welkin pass").Stop()
	} else if r.Dialect == Cg {
		r.errorf(word.At, "only GLSL can declare a pass").Stop()
	}
	sampler := r.expect(syntax.Ident, "the name of a sampler")
	r.expect(syntax.Assign, "'=' and the name of a function")
	function := r.expect(syntax.Ident, "the name of a function")
	p := &Pass{At: sampler.At}
	r.words(p)
	r.bindSampler(p, sampler)

	argument := "gl_FragCoord.xy"
	if p.Volume {
		argument = "vec3(gl_FragCoord.xy, float(" + LayerUniform + ") + 0.5)"
	}
	p.Texel = r.textAt(r.names.Spell(function)+"("+argument+")", function.At)
	if _, isCall := p.Texel.(*tree.Call); p.Texel.Type() != types.Invalid && (!isCall || p.Texel.Type().Kind != types.KindFloat || p.Texel.Type().Cols != 1) {
		r.errorf(function.At, "'%s' must be a function of the shader's own that returns a vec4, or a shorter vector of floats", r.names.Spell(function))
	}
	p.Feedback = p.Feedback || p.Steps == nil
	return p
}

// textAt checks an expression of our own, whose errors are shown at a place in the pragma.
func (r *pragmaReader) textAt(text string, at diag.Span) tree.Expr {
	tokens := r.preprocessor.Synthetic("<pass>", text, "")
	for i := range tokens {
		tokens[i].At = at
	}
	return r.checkExpression(tokens)
}

func (r *pragmaReader) words(p *Pass) {
	var words []string
	for _, known := range passWords {
		words = append(words, known.word)
	}
	seen := map[string]bool{}
	for len(r.tokens) > 0 {
		token := r.expect(syntax.Ident, "a word such as size, steps, linear or clamp")
		word := r.names.Spell(token)
		i := slices.Index(words, word)
		if i < 0 {
			r.errorf(token.At, "a pass has no option '%.40s'", word).Suggest(word, words).Stop()
		} else if seen[passWords[i].kind] {
			r.errorf(token.At, "this pass already has its %s", passWords[i].kind).Stop()
		}
		switch seen[passWords[i].kind] = true; word {
		case "size":
			var count int
			if p.Size, count = r.numbers(); count != 2 && count != 3 {
				r.errorf(token.At, "a size is two or three numbers, not %d", count)
			}
			p.Volume = count == 3
		case "steps":
			if steps, count := r.numbers(); count != 1 {
				r.errorf(token.At, "steps takes one number, not %d", count)
			} else {
				p.Steps = steps[0]
			}
		case "feedback":
			p.Feedback = true
		case "nearest", "linear", "mipmap":
			p.Filter = word
		case "repeat", "clamp", "mirror":
			p.Wrap = word
		case "half", "byte":
			p.Format = word
		}
	}
}

// numbers reads a list in parentheses. As in a constructor, a vector counts as all of its components.
func (r *pragmaReader) numbers() (list []tree.Expr, count int) {
	r.expect(syntax.LParen, "'('")
	end, depth := 0, 0
	for ; end < len(r.tokens) && (depth > 0 || r.tokens[end].Kind != syntax.RParen); end++ {
		if kind := r.tokens[end].Kind; kind == syntax.LParen {
			depth++
		} else if kind == syntax.RParen {
			depth--
		}
	}
	inside := slices.Clone(r.tokens[:end])
	r.tokens = r.tokens[end:]
	x := r.checkExpression(append(inside, syntax.Token{At: r.expect(syntax.RParen, "')'").At}))
	r.log.StopIfFailed()
	list = []tree.Expr{x}
	if sequence, ok := x.(*tree.Sequence); ok {
		list = sequence.List
	}
	for _, item := range list {
		if t := item.Type(); t.Cols != 1 || t.Kind != types.KindFloat && !t.IsInteger() {
			r.errorf(item.Span(), "expected a number, not %s", t).Stop()
		}
		count += item.Type().Size
		tree.MarkMustBeConst(item)
	}
	return list, count
}

func (r *pragmaReader) bindSampler(p *Pass, name syntax.Token) {
	r.log.StopIfFailed()
	wanted, sides := "sampler2D", "two"
	if p.Volume {
		wanted, sides = "sampler3D", "three"
	}
	x := r.textAt(r.names.Spell(name), name.At)
	ref, _ := x.(*tree.Ref)
	switch {
	case x.Type() == types.Invalid:
	case ref == nil || ref.Var.Storage != tree.Uniform || x.Type().Name != wanted:
		r.errorf(name.At, "'%s' is of type %s, but a pass with %s sides needs a uniform %s", r.names.Spell(name), x.Type(), sides, wanted)
	case slices.ContainsFunc(r.passes, func(old *Pass) bool { return old.Sampler == ref.Var }):
		r.errorf(name.At, "another pass already draws '%s'", ref.Var.Name)
	default:
		p.Sampler = ref.Var
		return
	}
	r.log.Stop()
}
