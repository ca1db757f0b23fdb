package analysis

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/check"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Description explains a name. It is plain text.
type Description struct {
	Name         string   `json:"name"`
	Declarations []string `json:"declarations"`
	Comment      string   `json:"comment"`
}

// builtinsText has a line for each built-in: how it is written, two spaces, and what it is.
//
//go:embed builtins.txt
var builtinsText string

type builtin struct {
	forms   []*index.Symbol
	comment string
}

var builtins = sync.OnceValue(func() map[string]builtin {
	all, parts := map[string]builtin{}, regexp.MustCompile(`(\w+)(?:\((.*)\)|\[.*)?$`)
	for line := range strings.Lines(builtinsText) {
		declaration, comment, _ := strings.Cut(strings.TrimSpace(line), "  ")
		match := parts.FindStringSubmatch(declaration)
		form, b := &index.Symbol{Name: match[1], Declaration: declaration}, all[match[1]]
		if match[2] != "" {
			form.Kind, form.Params = index.Function, strings.Split(match[2], ", ")
		}
		all[form.Name] = builtin{append(b.forms, form), cmp.Or(b.comment, comment)}
	}
	return all
})

// builtinNamed also knows a built-in by the name that it has in Cg or in older GLSL.
func builtinNamed(name string) builtin {
	if b, known := builtins()[name]; known {
		return b
	}
	b := builtins()[check.ModernName(name)]
	b.forms = slices.Clone(b.forms)
	for i, form := range b.forms {
		b.forms[i] = &index.Symbol{Name: name, Kind: form.Kind, Params: form.Params, Declaration: strings.Replace(form.Declaration, form.Name, name, 1)}
	}
	return b
}

// library has the public names of the shader library. The compiler reads it all, since macros write some of them.
var library = sync.OnceValue(func() (public []meaning) {
	u := Open(shader.Spec{Source: host.Library()}).units()[0]
	isPublic := regexp.MustCompile(`^([wW]k[A-Z]|WK_.*[^_]$)`).MatchString
	for _, symbol := range u.Symbols {
		if isPublic(symbol.Name) && !strings.HasSuffix(symbol.Name, "_GLSL") && symbol.Scope == (diag.Span{}) && !u.Sources.IsSynthetic(symbol.At) {
			public = append(public, meaning{symbol, u})
		}
	}
	return public
})

// outside returns the meanings of a name that the shader does not declare.
func outside(name string) (found []meaning) {
	for _, form := range builtinNamed(name).forms {
		found = append(found, meaning{Symbol: form})
	}
	if strings.HasPrefix(strings.ToLower(name), "wk") {
		for _, m := range library() {
			if m.Name == name {
				found = append(found, m)
			}
		}
	}
	return found
}

// comment returns the one above a declaration or at the end of its line, or else what we know of the name.
func (m meaning) comment() string {
	if m.unit == nil || m.unit.Sources.IsSynthetic(m.At) {
		if m.Kind == index.Field {
			return ""
		}
		return builtinNamed(m.Name).comment
	}
	at := m.unit.Sources.Locate(m.At.Start)
	lines := m.unit.shader.Lines(at.File)
	before, after := m.unit.shader.around(at)
	if at.Line > len(lines) || strings.Contains(before, "(") && m.Scope != (diag.Span{}) {
		return "" // the comment by a parameter is its function's
	}
	_, trailing, _ := strings.Cut(after, "//")
	comment := cmp.Or(commentAbove(lines[:at.Line-1]), strings.TrimSpace(trailing))
	if m.Kind != index.Function {
		comment = cmp.Or(strings.TrimSpace(trailing), comment)
	}
	switch {
	case comment != "" || m.Scope != (diag.Span{}):
	case host.InLibrary(at.File):
		comment = commentAbove(lines[:slices.IndexFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "// ") })])
	case strings.HasPrefix(m.Declaration, "uniform "):
		comment = builtins()[m.Name].comment
	}
	return comment
}

// commentAbove returns the text of the comment that some lines end with.
func commentAbove(lines []string) string {
	var text []string
	inBlock := false
	for _, line := range slices.Backward(lines) {
		line = strings.TrimSpace(line)
		inBlock = inBlock || text == nil && strings.HasSuffix(line, "*/") && strings.Index(line, "/*") <= 0
		if !inBlock && !strings.HasPrefix(line, "//") {
			break
		}
		text = append(text, strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(line, "*/"), "/*")))
		if inBlock && strings.Contains(line, "/*") {
			break
		}
	}
	slices.Reverse(text)
	return strings.TrimSpace(strings.Join(text, "\n"))
}

// describe explains several meanings of one name.
func describe(meanings []meaning) Description {
	d := Description{Name: meanings[0].Name, Declarations: []string{}}
	for _, m := range meanings {
		declaration := m.Declaration
		if m.Fields != nil {
			declaration += " {\n"
			for _, field := range m.Fields {
				declaration += "    " + field.Declaration + ";\n"
			}
			declaration += "}"
		}
		if declaration != "" && !slices.Contains(d.Declarations, declaration) {
			d.Declarations = append(d.Declarations, declaration)
		}
		if d.Comment == "" {
			d.Comment = m.comment()
		}
	}
	return d
}

// Hover explains the name at a place, and returns its range.
func (s *Shader) Hover(at diag.Location) (d Description, r Range, found bool) {
	w, found := s.nameAt(at)
	if !found {
		return d, r, false
	}
	meanings := s.meanings(w)
	if !w.isField() && (meanings == nil || meanings[0].Kind == index.Function && meanings[0].At.Start == 0) {
		meanings = append(meanings, outside(w.text)...) // a built-in's comment speaks of its parameters by name
	}
	if meanings == nil {
		return d, r, false
	}
	return describe(meanings), w.Range, true
}
