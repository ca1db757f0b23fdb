package host

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// WithoutComments returns a text of the same length, with plain spaces in place of its comments and its
// pasted spaces. A quoted string on one line, such as "file://a.png", stays as it is.
func WithoutComments(text []byte) []byte {
	code := bytes.Clone(text)
	upTo := func(from int, ends string) int {
		if n := bytes.IndexAny(text[from:], ends); n >= 0 {
			return from + n
		}
		return len(text)
	}
	for i := 0; i < len(text); {
		end := i
		switch rest := text[i:]; {
		case rest[0] == '"' || rest[0] == '\'':
			i = upTo(i+1, string(rest[:1])+"\r\n") + 1
		case bytes.HasPrefix(rest, []byte("//")):
			end = upTo(i, "\r\n")
		case bytes.HasPrefix(rest, []byte("/*")):
			end = len(text)
			if n := bytes.Index(rest[2:], []byte("*/")); n >= 0 {
				end = i + n + 4
			}
		case rest[0] < utf8.RuneSelf:
			i++
		default:
			r, size := utf8.DecodeRune(rest)
			if end += size; !syntax.IsPastedSpace(r) {
				i = end
			}
		}
		for ; i < end; i++ {
			code[i] = ' '
		}
	}
	return code
}

// Places returns where a name stands in a file outside its comments, up to so many times.
func Places(text []byte, name string, limit int) (offsets []int) {
	if !bytes.Contains(text, []byte(name)) {
		return nil
	}
	code := WithoutComments(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(code) && (code[i] == '_' || code[i] < utf8.RuneSelf && (unicode.IsLetter(rune(code[i])) || unicode.IsDigit(rune(code[i]))))
	}
	for at := 0; len(offsets) < limit; at += len(name) {
		next := bytes.Index(code[at:], []byte(name))
		if next < 0 {
			break
		} else if at += next; !inWord(at-1) && !inWord(at+len(name)) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// Mentions reports whether a name stands in any of the pass's own files, outside their comments.
func (p *Pass) Mentions(name string) bool {
	return slices.ContainsFunc(p.Unit.Files, func(file lang.File) bool { return Places(file.Text, name, 1) != nil })
}

// Uses reports whether a name that the pass declares stands anywhere else in its last file.
func (p *Pass) Uses(name string) bool {
	return len(Places(p.Unit.Files[len(p.Unit.Files)-1].Text, name, 2)) == 2
}

// Provide adds declarations to the prelude, if the pass mentions the name that they are for.
func (p *Pass) Provide(name, glsl string) bool {
	if !p.Mentions(name) {
		return false
	}
	p.Unit.Host += glsl + "\n"
	return true
}

var bareUniforms = syntax.Pattern(`\buniform\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+(\w+(?:\s*,\s*\w+)*)\s*;`)

// Declares returns the type of a uniform that the pass's own files declare with no value, or else "".
func (p *Pass) Declares(name string) string {
	for _, file := range p.Unit.Files {
		if !bytes.Contains(file.Text, []byte(name)) || !bytes.Contains(file.Text, []byte("uniform")) {
			continue
		}
		for _, m := range bareUniforms().FindAllSubmatch(WithoutComments(file.Text), -1) {
			if slices.Contains(strings.FieldsFunc(string(m[2]), func(r rune) bool { return r == ',' || syntax.IsSpace(r) }), name) {
				return string(m[1])
			}
		}
	}
	return ""
}

// A Locator turns offsets in one file into places for messages and parameters.
type Locator struct {
	diag.Sources
	base diag.Pos
}

// NewLocator takes a decoded file.
func NewLocator(file lang.File) *Locator {
	l, source := new(Locator), &diag.File{Name: file.Name, Text: file.Text}
	l.Add(source)
	l.base = source.Base
	return l
}

func (l *Locator) span(start, end int) diag.Span {
	return diag.Span{Start: l.base + diag.Pos(start), End: l.base + diag.Pos(end)}
}

// ErrorAt returns a diag.List about the text between two offsets.
func (l *Locator) ErrorAt(start, end int, format string, args ...any) error {
	return diag.List{l.Errorf(diag.Input, l.span(start, end), format, args...)}
}

// Parameter describes one that asks for a control, from the offset of its name and those of its value, which may be empty.
func (l *Locator) Parameter(name, start, end int) param.Annotation {
	a := param.Annotate(&l.Sources, l.base+diag.Pos(name), l.span(start, end))
	a.Exposed = true
	return a
}

// SameName reports whether two names of a pass differ only in spelling, as "Buffer A", "Buf A", "buffer_a" and "A" do.
func SameName(a, b string) bool {
	plain := strings.NewReplacer(" ", "", "_", "", "-", "", "buffer", "", "buf", "", "cubemap", "cube").Replace
	return a != "" && b != "" && plain(strings.ToLower(a)) == plain(strings.ToLower(b))
}
