package host

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/lang"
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

// Mentions reports whether a name stands in any of the pass's own files, outside their comments.
func (p *Pass) Mentions(name string) bool {
	return slices.ContainsFunc(p.Unit.Files, func(file lang.File) bool {
		return bytes.Contains(file.Text, []byte(name)) && regexp.MustCompile(`\b`+name+`\b`).Match(WithoutComments(file.Text))
	})
}

// SameName reports whether two names of a pass differ only in spelling, as "Buffer A", "Buf A", "buffer_a" and "A" do.
func SameName(a, b string) bool {
	plain := strings.NewReplacer(" ", "", "_", "", "-", "", "buffer", "", "buf", "", "cubemap", "cube").Replace
	return a != "" && b != "" && plain(strings.ToLower(a)) == plain(strings.ToLower(b))
}
