package analysis

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/check"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// A unit is the index of one pass.
type unit struct {
	*index.Index
	shader *Shader
	pass   *host.Pass
	// uses has each name's. A name in a macro's body has a use for each expansion.
	uses func() map[string][]index.Use
}

func newUnit(s *Shader, pass *host.Pass, names *index.Index) *unit {
	return &unit{names, s, pass, sync.OnceValue(func() map[string][]index.Use {
		uses, seen := map[string][]index.Use{}, map[index.Use]bool{}
		for _, use := range names.Uses {
			use.At = names.Sources.Spelled(use.At)
			if !seen[use] && !names.Sources.IsSynthetic(use.At) {
				seen[use] = true
				// The text is another where ## or a pragma has made the name.
				if text := names.Sources.Text(use.At); text == use.Symbol.Name || use.Symbol.At.Start == 0 && check.ModernName(text) == use.Symbol.Name {
					uses[text] = append(uses[text], use)
				}
			}
		}
		return uses
	})}
}

// unitsAt returns the units that have a place, each with its position there.
func (s *Shader) unitsAt(at diag.Location) iter.Seq2[*unit, diag.Pos] {
	return func(yield func(*unit, diag.Pos) bool) {
		for _, u := range slices.Backward(s.units()) {
			if pos := u.Sources.Find(at); pos != 0 && !yield(u, pos) {
				return
			}
		}
	}
}

// sees reports whether a symbol has been declared by a position, in a scope that is still open.
func (u *unit) sees(symbol *index.Symbol, pos diag.Pos) bool {
	if symbol.Scope != (diag.Span{}) && u.Sources.Compare(pos, u.Sources.Written(symbol.Scope).End) > 0 {
		return false
	}
	return symbol.Kind != index.Field && u.Sources.Compare(symbol.At.Start, pos) <= 0
}

// guess finds by scope alone what a name means where the compiler has not resolved it: in a group that an #if skips, a
// macro that is never used, a pragma, or broken code. It may be several overloads, or the fields of several structs.
func (u *unit) guess(name string, pos diag.Pos, isField bool) (found []*index.Symbol) {
	var later []*index.Symbol
	for _, symbol := range slices.Backward(u.Symbols) {
		switch {
		case symbol.Name != name || isField != (symbol.Kind == index.Field):
		case !isField && u.sees(symbol, pos):
			if found == nil || symbol.Kind == index.Function && found[0].Kind == index.Function {
				found = append(found, symbol)
			}
		case symbol.Scope == (diag.Span{}):
			later = append(later, symbol)
		}
	}
	if found == nil {
		found = later
	}
	slices.Reverse(found)
	return found
}

func isWordCharacter(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

func isName(word string) bool {
	return word != "" && word[0] > '9' && strings.TrimFunc(word, isWordCharacter) == ""
}

// code returns a file's lines without their comments. Each byte of a comment is a space.
func (s *Shader) code(file string) []string {
	text := []byte(strings.Join(s.Lines(file), "\n"))
	code := host.WithoutComments(text)
	for i, c := range text {
		if c == '\n' {
			code[i] = c
		}
	}
	return strings.Split(string(code), "\n")
}

// A word is a name as it stands in a file.
type word struct {
	Range
	text   string
	before string // the code before it on its line, without spaces at either end
}

func (w word) isField() bool { return strings.HasSuffix(w.before, ".") }

var (
	directiveWithoutNames = syntax.Pattern(`^\s*(include|version|extension|error)`)
	pragma                = syntax.Pattern(`^#\s*pragma\b`)
)

// isCode is false for a word in a string, and for a directive's own words.
func (w word) isCode() bool {
	directive, isDirective := strings.CutPrefix(w.before, "#")
	return strings.Count(w.before, `"`)%2 == 0 && !(isDirective && (directive == "" || directiveWithoutNames().MatchString(directive)))
}

// nameAt returns the name at a place, or just before it.
func (s *Shader) nameAt(at diag.Location) (w word, found bool) {
	before, after := s.around(at)
	start, end := len(strings.TrimRightFunc(before, isWordCharacter)), len(before)+len(after)-len(strings.TrimLeftFunc(after, isWordCharacter))
	if start == end {
		return w, false
	}
	code := s.code(at.File)[at.Line-1]
	at.Column = utf8.RuneCountInString(before[:start]) + 1
	w = word{wordAt(at, code[start:end]), code[start:end], strings.TrimSpace(code[:start])}
	return w, isName(w.text) && w.isCode()
}

// wordsIn returns each place where a name stands in a file's code.
func (s *Shader) wordsIn(file, name string) (words []word) {
	lines := s.Lines(file)
	for i, code := range s.code(file) {
		column, counted := 1, 0
		for _, offset := range host.Places([]byte(code), name, len(code)) {
			column, counted = column+utf8.RuneCountInString(lines[i][counted:offset]), offset
			w := word{wordAt(diag.Location{File: file, Line: i + 1, Column: column}, name), name, strings.TrimSpace(code[:offset])}
			if w.isCode() {
				words = append(words, w)
			}
		}
	}
	return words
}

// A meaning is a symbol, with the unit that explains its spans.
type meaning struct {
	*index.Symbol
	unit *unit // nil for a name of the language's own
}

// resolved returns what the compiler took a name to mean, at each place where it met it.
func (s *Shader) resolved(name string) map[diag.Location][]meaning {
	found := map[diag.Location][]meaning{}
	for _, u := range slices.Backward(s.units()) {
		for _, use := range u.uses()[name] {
			at := u.Sources.Locate(use.At.Start)
			found[at] = append(found[at], meaning{use.Symbol, u})
		}
	}
	return found
}

func (s *Shader) guessed(w word) (found []meaning) {
	for u, pos := range s.unitsAt(w.Start) {
		for _, symbol := range u.guess(w.text, pos, w.isField()) {
			// A pragma names functions. Its other words are its own, unless the compiler has resolved them.
			if symbol.Kind == index.Function || !pragma().MatchString(w.before) {
				found = append(found, meaning{symbol, u})
			}
		}
	}
	return found
}

func (s *Shader) meanings(w word) []meaning {
	if found := s.resolved(w.text)[w.Start]; found != nil {
		return found
	}
	return s.guessed(w)
}

// place returns where the user would look for a symbol's name, unless it has no place in a file.
func (m meaning) place() (Range, bool) {
	if m.unit == nil || m.unit.Sources.IsSynthetic(m.At) {
		return Range{}, false
	}
	sources := m.unit.Sources
	if at := sources.Spelled(m.At); sources.Text(at) == m.Name && !sources.IsSynthetic(at) {
		return m.unit.shader.nameNear(sources.Locate(at.Start), m.Name), true
	}
	return m.unit.rangeOf(m.At), true
}

// nameNear returns the range of a name that the compiler saw at a place. A host that rewrites a line, such as an
// #iUniform, may have moved it along.
func (s *Shader) nameNear(at diag.Location, name string) Range {
	if before, after := s.around(at); !strings.HasPrefix(after, name) {
		line := before + after
		if offsets := host.Places([]byte(line), name, 1); offsets != nil {
			at.Column = utf8.RuneCountInString(line[:offsets[0]]) + 1
		}
	}
	return wordAt(at, name)
}

func (u *unit) rangeOf(span diag.Span) Range {
	span = u.Sources.Written(span)
	r := Range{u.Sources.Locate(span.Start), u.Sources.Locate(span.End)}
	if r.End.File != r.Start.File || span.End < span.Start {
		r.End = r.Start
	}
	return r
}

// Definitions returns where the name at a place is defined. On an #include line, it returns the top of that file.
func (s *Shader) Definitions(at diag.Location) (places []Range) {
	for u := range s.unitsAt(at) {
		for _, file := range u.Sources.Files() {
			if from := u.Sources.Locate(file.IncludedAt.Start); from.File == at.File && from.Line == at.Line {
				return []Range{wordAt(diag.Location{File: file.Name, Line: 1, Column: 1}, "")}
			}
		}
	}
	if w, found := s.nameAt(at); found {
		for _, m := range s.meanings(w) {
			if place, found := m.place(); found && !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}
