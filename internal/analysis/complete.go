package analysis

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/check"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Completion is a name that could stand at a place.
type Completion struct {
	Description
	Kind index.Kind `json:"-"`
	// Include is the library's file that the shader must include for it, if it has not, at the start of IncludeLine.
	Include     string `json:"include,omitempty"`
	IncludeLine int    `json:"includeLine,omitempty"`
}

// beforeNewName matches the code before a name that the user may be making up.
var beforeNewName = syntax.Pattern(`(#\s*(define|undef|ifn?def)|\b(struct|void|(bool|u?int|float|half|fixed|[iub]?vec|mat)[2-4x]*))\s+$|\bdefined(\s|\()+$`)

// Completions returns the names that could finish the word before a place, those of the innermost scope first.
func (s *Shader) Completions(at diag.Location) (completions []Completion) {
	before, _ := s.around(at)
	if at.Line < 1 || at.Line > len(s.Lines(at.File)) || s.inComment(at) {
		return nil
	}
	lead := strings.TrimRightFunc(before, isWordCharacter)
	w := word{text: before[len(lead):], before: strings.TrimSpace(lead)}
	if w.text != "" && !isName(w.text) || !w.isCode() || beforeNewName().MatchString(lead) {
		return nil
	}
	if w.isField() {
		at.Column = utf8.RuneCountInString(lead[:strings.LastIndexByte(lead, '.')]) + 1
		return s.members(at, w.text)
	}
	var names []string
	byName := map[string][]meaning{}
	add := func(m meaning) {
		if old := byName[m.Name]; old == nil {
			names = append(names, m.Name)
		} else if m.Kind != index.Function || old[0].Kind != index.Function {
			return
		}
		byName[m.Name] = append(byName[m.Name], m)
	}
	var first *unit
	for u, pos := range s.unitsAt(at) {
		if first == nil {
			first = u
		}
		for _, symbol := range slices.Backward(u.Symbols) {
			if symbol.At.Start != 0 && !strings.HasPrefix(symbol.Name, "welkin_") && !strings.HasPrefix(symbol.Name, "wk_") && u.sees(symbol, pos) {
				add(meaning{symbol, u})
			}
		}
	}
	if first == nil {
		return nil
	}
	for _, symbol := range check.Predeclared(first.Dialect) {
		for _, form := range builtinNamed(symbol.Name).forms {
			add(meaning{Symbol: form})
		}
		add(meaning{Symbol: symbol})
	}
	declared := len(names)
	if first.Dialect != lang.Cg {
		for _, m := range library() {
			if old := byName[m.Name]; old == nil || old[0].unit == m.unit {
				add(m)
			}
		}
	}
	line := s.includeLine(at)
	for i, name := range names {
		m := byName[name][0]
		c := Completion{Description: describe(byName[name]), Kind: m.Kind}
		if i >= declared {
			c.Include, c.IncludeLine = m.unit.Sources.Locate(m.At.Start).File, line
		}
		completions = append(completions, c)
	}
	return completions
}

func (s *Shader) includeLine(at diag.Location) int {
	return shader.IncludeLine(lang.File{Text: []byte(strings.Join(s.Lines(at.File), "\n"))}, at.Line)
}

// members returns the fields or the components of the value before a dot.
func (s *Shader) members(dot diag.Location, typed string) (completions []Completion) {
	for u, pos := range s.unitsAt(dot) {
		for _, selection := range u.Selections {
			end, name := u.Sources.Written(selection.Value).End, u.Sources.Written(selection.Name).Start
			if end > pos || name <= pos {
				continue
			}
			t := selection.Type
			for _, field := range u.Fields[t] {
				completions = append(completions, Completion{Description: describe([]meaning{{field, u}}), Kind: index.Field})
			}
			if t.IsVector() {
				for _, name := range swizzles(typed, t.Rows) {
					completions = append(completions, Completion{Description: Description{Name: name, Declarations: []string{}}, Kind: index.Field})
				}
			}
			return completions
		}
	}
	return nil
}

// swizzles returns the usual ones for a vector of some size, and first the one that has been typed, if it is valid.
func swizzles(typed string, size int) (names []string) {
	for _, letters := range []string{"xyzw"[:size], "rgba"[:size]} {
		if typed != "" && len(typed) <= 4 && strings.Trim(typed, letters) == "" && !strings.HasPrefix(letters, typed) && len(typed) > 1 {
			names = slices.Insert(names, 0, typed)
		}
		names = append(names, strings.Split(letters, "")...)
		for n := 2; n <= size; n++ {
			names = append(names, letters[:n])
		}
	}
	return names
}
