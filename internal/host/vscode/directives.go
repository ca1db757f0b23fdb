package vscode

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// directives are what one file asks of the extension.
type directives struct {
	// text has the directives turned into GLSL, or blanked. Every line keeps its number.
	text        []byte
	channels    [10]channel
	keyboard    bool
	annotations map[string][]param.Annotation // of the #iUniform lines, by name
	sources     diag.Sources
}

// A channel is all the #iChannel lines about one sampler.
type channel struct {
	sampler, source string
	at              diag.Span
	settings        []setting
}

type setting struct{ name, value string }

var (
	directiveLine = syntax.Pattern(`(?m)(?:^|\r)[ \t]*(#)[ \t]*(i(?:Channel|Uniform|Keyboard)(?:[^\r\n]*\S)?)`)
	channelLine   = syntax.Pattern(`^(iChannel\d)(?:::(\w+))?\s+["']([^"']+)["']\s*;?$`)
	uniformLine   = syntax.Pattern(`^iUniform\s+(\w+)\s+(\w+)\s*(?:=\s*(.*?))?\s*(?:\bin\s*\{\s*((?:\w+\s*\([^)]*\)|[^,}])*),?\s*([^}]*)\})?\s*(?:\bstep\b.*?)?;?$`)
)

// scan reads a file, and adds its uniforms to annotations. The error is a diag.List.
func scan(file lang.File, annotations map[string][]param.Annotation) (*directives, error) {
	f, text := &directives{text: file.Text, annotations: annotations}, file.Text
	if !bytes.Contains(text, []byte("#iC")) && !bytes.Contains(text, []byte("#iU")) && !bytes.Contains(text, []byte("#iK")) {
		return f, nil
	}
	code, source, done := host.WithoutComments(text), &diag.File{Name: file.Name, Text: text}, 0
	f.sources.Add(source)
	f.text = nil
	for _, m := range directiveLine().FindAllSubmatchIndex(code, -1) {
		glsl, err := f.directive(string(code[m[4]:m[5]]), diag.Span{Start: source.Base + diag.Pos(m[2]), End: source.Base + diag.Pos(m[5])})
		if err != nil {
			return nil, err
		}
		f.text, done = append(append(f.text, text[done:m[2]]...), glsl...), m[5]
	}
	f.text = append(f.text, text[done:]...)
	return f, nil
}

func (f *directives) errorf(at diag.Span, format string, args ...any) error {
	return diag.List{f.sources.Errorf(diag.Input, at, format, args...)}
}

// directive takes note of one, given without its #, and returns the GLSL that takes its place.
func (f *directives) directive(directive string, at diag.Span) (glsl string, err error) {
	switch {
	case strings.HasPrefix(directive, "iChannel"):
		m := channelLine().FindStringSubmatch(directive)
		if m == nil && strings.ContainsAny(directive, syntax.CurlyQuotes) {
			return "", f.errorf(at, `this line has curly quotes; type straight ones, as in #iChannel0 "file://picture.png"`)
		}
		if m == nil {
			return "", f.errorf(at, `expected #iChannel0 "file://picture.png", or a setting such as #iChannel0::WrapMode "Repeat"`)
		}
		if c := &f.channels[m[1][len("iChannel")]-'0']; m[2] == "" {
			c.sampler, c.source, c.at = m[1], m[3], at
		} else {
			c.settings = append(c.settings, setting{m[2], m[3]})
		}
	case strings.HasPrefix(directive, "iUniform"):
		m := uniformLine().FindStringSubmatch(directive)
		if m == nil {
			return "", f.errorf(at, "expected #iUniform float name = 1.0 in { 0.0, 5.0 }")
		}
		asGLSL := strings.NewReplacer("color3", "vec3").Replace
		glsl = fmt.Sprintf("uniform %s %s = %[1]s(%[3]s);", asGLSL(m[1]), m[2], asGLSL(cmp.Or(m[3], m[4], "0")))
		base, places := at.End-diag.Pos(len(directive)), uniformLine().FindStringSubmatchIndex(directive)
		a := param.Annotate(&f.sources, base+diag.Pos(places[4]), diag.Span{Start: base + diag.Pos(places[6]), End: base + diag.Pos(places[7])})
		if bounds := param.RangeBetween(asGLSL(m[4]), asGLSL(strings.TrimSpace(m[5]))); bounds != nil {
			a.Range = bounds
		}
		a.Exposed, a.Colour = true, a.Colour || m[1] == "color3"
		f.annotations[m[2]] = append(f.annotations[m[2]], a)
	default:
		f.keyboard = true
	}
	return glsl, nil
}
