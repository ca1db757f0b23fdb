// Package transition reads the shaders of gl-transitions.
package transition

import (
	"bytes"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host takes a file that defines transition, and no other entry point.
var Host = host.Host{Recognise: recognise, Read: read}

const prelude = `uniform vec2 welkin_picture;
uniform sampler2D from, to;
uniform float progress = 0.5;
float ratio = welkin_picture.x / welkin_picture.y;
vec4 getFromColor(vec2 uv) { return texture(from, uv); }
vec4 getToColor(vec2 uv) { return texture(to, uv); }
`

// maxControls bounds the uniforms that are described, since finding the column of each takes time on a long line.
const maxControls = 1024

var entry = lang.Entry{Name: "transition", Main: `layout(location = 0) out vec4 welkin_colour;
in vec2 v_texcoord;
void main() { welkin_colour = transition(v_texcoord); }`}

var (
	definition  = syntax.Pattern(`\bvec4\s+transition\s*\([^,)]*\)`)
	otherEntry  = syntax.Pattern(`\bvoid\s+main(?:Image)?\s*\(|#\s*define\s+mainImage\b`)
	declaration = syntax.Pattern(`\buniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+(\w+(?:\s*,\s*\w+)*)\s*;`)
	word        = syntax.Pattern(`\w+`)
	// A default is in a comment after the name, or else after the whole declaration.
	comment = syntax.Pattern(`^[ \t]*(?://|/\*)[ \t]*=[ \t]*(true|false|[-+]?[\d.]+(?:[eE][-+]?\d+)?|\w+[ \t]*\([-+\w., \t]*\))[ \t]*(?:\*/|;|//)*[ \t]*(?://)?[ \t]*([^\r\n]*)`)
)

func recognise(s host.Source) bool {
	if !bytes.Contains(s.Text, []byte("transition")) {
		return false
	}
	code := host.WithoutComments(s.Text)
	return definition().Match(code) && !otherEntry().Match(code)
}

func read(b *host.Builder, source host.Source) error {
	p := b.NewOwnPass(source.File, prelude, uniform.Names{"welkin_picture": uniform.Resolution})
	b.Image, b.Filter, b.Progress, p.Unit.Entries = p, true, "progress", []lang.Entry{entry}
	b.Aliases, b.Sampling = map[string][]string{"0": {"from"}, "1": {"to"}}, host.Channel{Filter: new(texture.Linear), Wrap: new(texture.Clamp)}
	p.Inputs["from"], p.Inputs["to"] = b.Placeholder("from", texture.Clamp), b.Placeholder("to", texture.Clamp)

	text, code, locator := source.Text, host.WithoutComments(source.Text), host.NewLocator(source.File)
	p.Annotations[b.Progress] = []param.Annotation{{
		At: locator.Parameter(definition().FindIndex(code)[0], 0, 0).At, Range: []float64{0, 1}, Description: "How far the transition has gone.",
	}}
	// The compiler sees each default as the uniform's value, on the same line.
	var rewritten []byte
	done := 0
	for _, m := range declaration().FindAllSubmatchIndex(code, -1) {
		typ := string(code[m[2]:m[3]])
		for _, at := range word().FindAllIndex(code[m[4]:m[5]], -1) {
			start, end := m[4]+at[0], m[4]+at[1]
			name := string(code[start:end])
			if typ == "sampler2D" {
				p.Inputs[name] = b.Placeholder(name, texture.Clamp)
				continue
			}
			for _, from := range []int{end, m[1]} {
				const longestComment = 400
				if c := comment().FindSubmatchIndex(text[from:min(from+longestComment, len(text))]); c != nil {
					rewritten, done = fmt.Appendf(append(rewritten, text[done:end]...), " = %s(%s)", typ, text[from+c[2]:from+c[3]]), end
					if len(p.Annotations) > maxControls {
						break
					}
					a := locator.Parameter(start, from+c[2], from+c[3])
					if a.Description = ""; from == m[1] {
						a.Description = string(text[from+c[4] : from+c[5]])
					}
					p.Annotations[name] = append(p.Annotations[name], a)
					break
				}
			}
		}
	}
	p.Unit.Files[0].Text = append(rewritten, text[done:]...)
	return nil
}
