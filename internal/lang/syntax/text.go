package syntax

import (
	"bytes"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// zeroWidth are the characters that web pages put anywhere, even inside a word, and that nobody can see:
// the zero-width space, the word joiner, a stray byte-order mark and the soft hyphen.
const zeroWidth = "\u200b\u2060\ufeff\u00ad"

// CurlyQuotes are what blogs and word processors make of quotation marks.
const CurlyQuotes = "“”„‘’"

// IsPastedSpace reports whether r is a space beyond ASCII, such as a no-break or an ideographic one, or a
// mark with no width.
func IsPastedSpace(r rune) bool {
	return r > unicode.MaxASCII && (unicode.Is(unicode.Zs, r) || r >= '\u200c' && r <= '\u200f' || strings.ContainsRune(zeroWidth, r))
}

// PlainSpaces returns text as the scanner sees it: with ordinary spaces, and no zero-width characters.
func PlainSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !IsPastedSpace(r):
			return r
		case strings.ContainsRune(zeroWidth, r):
			return -1
		}
		return ' '
	}, text)
}

// IsSpace reports whether r is white space of any kind.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || IsPastedSpace(r) }

// Decode returns the source text in a saved file. A byte-order mark chooses the encoding, and a Markdown
// fence round the whole is blanked, so that every line keeps its number.
func Decode(saved []byte) ([]byte, error) {
	text := bytes.Clone(saved)
	if len(saved) > 0 && saved[0] >= utf8.RuneSelf { // every mark starts so, and the decoder is slow to start
		var err error
		if text, _, err = transform.Bytes(encodings.BOMOverride(transform.Nop), saved); err != nil {
			return nil, err
		}
	}
	body := bytes.TrimFunc(text, IsSpace)
	if bytes.HasPrefix(body, []byte(`{\rtf`)) {
		return nil, errors.New("it is saved as rich text (RTF), and a shader is plain text; save it as plain text (in TextEdit: Format, Make Plain Text)")
	}
	for _, mark := range []string{"`", "~"} {
		if fence := []byte(strings.Repeat(mark, 3)); !bytes.HasPrefix(body, fence) || !bytes.HasSuffix(body, fence) {
			continue
		}
		if lineEnd := bytes.IndexAny(body, "\r\n"); lineEnd >= 0 {
			blank(body[len(bytes.TrimRight(body, mark)):])
			blank(body[:lineEnd])
		}
	}
	return text, nil
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}
