package vscode

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// directives are what one file asks of the extension.
type directives struct {
	// text has the directives turned into GLSL, or blanked. Every line keeps its number.
	text        []byte
	channels    [10]channel
	annotations map[string][]param.Annotation // of the #iUniform lines, by name
	*host.Locator
}

// A channel is all the #iChannel lines about one sampler.
type channel struct {
	sampler, source string
	start, end      int // of the line that names the source
	settings        []setting
}

type setting struct{ name, value string }

var (
	directiveLine = syntax.Pattern(`(?m)(?:^|\r)[ \t]*(#)[ \t]*((iChannel|iUniform|iKeyboard|iFirstPersonControls|StrictCompatibility)(?:[^\r\n]*\S)?)`)
	channelLine   = syntax.Pattern(`^(iChannel\d)(?:::(\w+))?\s+["']([^"']+)["']\s*;?$`)
	uniformLine   = syntax.Pattern(`^iUniform\s+(\w+)\s+(\w+)\s*(?:=\s*(.*?))?\s*(?:\bin\s*\{\s*((?:\w+\s*\([^)]*\)|[^,}])*),?\s*([^}]*)\})?\s*(?:\bstep\b.*?)?;?$`)
)

// scan reads a file, and adds its uniforms to annotations and the kinds of its directives to words. The error is a diag.List.
func scan(file lang.File, annotations map[string][]param.Annotation, words map[string]bool) (*directives, error) {
	f, text := &directives{text: file.Text, annotations: annotations}, file.Text
	if !slices.ContainsFunc([]string{"#iC", "#iU", "#iK", "#iF", "#St"}, func(s string) bool { return bytes.Contains(text, []byte(s)) }) {
		return f, nil
	}
	code, done := host.WithoutComments(text), 0
	f.text, f.Locator = nil, host.NewLocator(file)
	for _, m := range directiveLine().FindAllSubmatchIndex(code, -1) {
		words[string(code[m[6]:m[7]])] = true
		glsl, err := f.directive(string(code[m[4]:m[5]]), m[2], m[5])
		if err != nil {
			return nil, err
		}
		f.text, done = append(append(f.text, text[done:m[2]]...), glsl...), m[5]
	}
	f.text = append(f.text, text[done:]...)
	return f, nil
}

// directive takes note of one, given without its #, and returns the GLSL that takes its place.
func (f *directives) directive(directive string, start, end int) (glsl string, err error) {
	switch {
	case strings.HasPrefix(directive, "iChannel"):
		m := channelLine().FindStringSubmatch(directive)
		if m == nil && strings.ContainsAny(directive, syntax.CurlyQuotes) {
			return "", f.ErrorAt(start, end, `this line has curly quotes; type straight ones, as in #iChannel0 "file://picture.png"`)
		}
		if m == nil {
			return "", f.ErrorAt(start, end, `expected #iChannel0 "file://picture.png", or a setting such as #iChannel0::WrapMode "Repeat"`)
		}
		if c := &f.channels[m[1][len("iChannel")]-'0']; m[2] == "" {
			c.sampler, c.source, c.start, c.end = m[1], m[3], start, end
		} else {
			c.settings = append(c.settings, setting{m[2], m[3]})
		}
	case strings.HasPrefix(directive, "iUniform"):
		m := uniformLine().FindStringSubmatch(directive)
		if m == nil {
			return "", f.ErrorAt(start, end, "expected #iUniform float name = 1.0 in { 0.0, 5.0 }")
		}
		asGLSL := strings.NewReplacer("color3", "vec3").Replace
		glsl = fmt.Sprintf("uniform %s %s = %[1]s(%[3]s);", asGLSL(m[1]), m[2], asGLSL(cmp.Or(m[3], m[4], "0")))
		base, places := end-len(directive), uniformLine().FindStringSubmatchIndex(directive)
		a := f.Parameter(base+places[4], base+places[6], base+places[7])
		if bounds := param.RangeBetween(asGLSL(m[4]), asGLSL(strings.TrimSpace(m[5]))); bounds != nil {
			a.Range = bounds
		}
		a.Colour = a.Colour || m[1] == "color3"
		f.annotations[m[2]] = append(f.annotations[m[2]], a)
	}
	return glsl, nil
}
