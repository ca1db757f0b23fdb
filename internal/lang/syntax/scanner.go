package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// MaxTokenLength bounds a name or a number, as GLSL ES does.
const MaxTokenLength = 1024

// ByteOrderMark is UTF-8's.
const ByteOrderMark = "\xef\xbb\xbf"

// A Scanner reads the tokens of one file. It decodes nothing, so comments may be in any encoding
// that leaves ASCII alone.
type Scanner struct {
	log   *diag.Log
	names *Names
	text  string // with continued lines joined, and no zero-width characters
	at    int
	flags Flags // of the next token, so far

	base    diag.Pos // plus an offset in text is a position, until the next splice
	splices []splice
}

// A splice is where a backslash and a line end, or a zero-width character, were taken out.
type splice struct{ at, length int32 }

// NewScanner starts at the top of a text whose first byte has the position base.
func NewScanner(log *diag.Log, names *Names, text string, base diag.Pos) Scanner {
	s := Scanner{log: log, names: names, base: base, flags: LineStart}
	s.text, s.splices = spliced(text)
	return s
}

func spliced(text string) (string, []splice) {
	if !strings.Contains(text, `\`) && !slices.ContainsFunc([]rune(zeroWidth), func(r rune) bool { return strings.ContainsRune(text, r) }) {
		return text, nil // these searches are much quicker than the loop
	}
	var joined strings.Builder
	var splices []splice
	doubleByte := !utf8.ValidString(text)
	copied := 0
	for at, r := range text {
		length := 0
		switch {
		case r == '\\':
			rest := strings.TrimPrefix(strings.TrimPrefix(text[at+1:], "\r"), "\n")
			if length = len(text) - at - len(rest); length == 1 || doubleByte && endsInLeadByte(text[:at]) {
				continue
			}
		case r < utf8.RuneSelf || !strings.ContainsRune(zeroWidth, r):
			continue
		default:
			length = utf8.RuneLen(r)
		}
		joined.WriteString(text[copied:at])
		splices, copied = append(splices, splice{int32(joined.Len()), int32(length)}), at+length
	}
	if splices == nil {
		return text, nil
	}
	joined.WriteString(text[copied:])
	return joined.String(), splices
}

// endsInLeadByte reports whether text stops halfway through a character of GBK, Big5 or Shift JIS,
// whose second byte may equal a backslash.
func endsInLeadByte(text string) bool {
	high := 0
	for high < len(text) && text[len(text)-1-high] >= utf8.RuneSelf {
		high++
	}
	return high%2 == 1
}

// span returns the positions of text[start:s.at]. Calls come in the order of the text.
func (s *Scanner) span(start int) diag.Span {
	s.passSplices(start)
	from := s.base + diag.Pos(start)
	s.passSplices(s.at - 1)
	return diag.Span{Start: from, End: s.base + diag.Pos(s.at)}
}

func (s *Scanner) passSplices(offset int) {
	for len(s.splices) > 0 && int(s.splices[0].at) <= offset {
		s.base += diag.Pos(s.splices[0].length)
		s.splices = s.splices[1:]
	}
}

func (s *Scanner) peek(ahead int) byte {
	if s.at+ahead < len(s.text) {
		return s.text[s.at+ahead]
	}
	return 0
}

// AtLineEnd skips white space and comments, and reports whether the line has no more tokens.
func (s *Scanner) AtLineEnd() bool {
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c == ' ' || c == '\t' || c == '\v' || c == '\f':
			s.at++
		case c == '\n' || c == '\r':
			return true
		case c == '/' && s.peek(1) == '/':
			for s.at < len(s.text) && s.text[s.at] != '\n' && s.text[s.at] != '\r' {
				s.at++
			}
		case c == '/' && s.peek(1) == '*':
			s.at += 2
			length := strings.Index(s.text[s.at:], "*/")
			if length < 0 {
				s.log.Fatalf(s.span(s.at-2), "this comment is never closed with '*/'")
			}
			s.at += length + 2
		case c < utf8.RuneSelf:
			return false
		default:
			r, size := utf8.DecodeRuneInString(s.text[s.at:])
			if !IsPastedSpace(r) {
				return false
			}
			s.at += size
		}
		s.flags |= Spaced
	}
	return true
}

// Next returns the next token, and at the end EOF for ever.
func (s *Scanner) Next() Token {
	for s.AtLineEnd() && s.at < len(s.text) {
		s.at++
		s.flags = LineStart | Spaced
	}
	start, token := s.at, Token{Flags: s.flags}
	s.flags = 0
	switch c := s.peek(0); {
	case s.at == len(s.text):
	case isLetter(c):
		token.Kind = Ident
		for s.at < len(s.text) && (isLetter(s.text[s.at]) || isDigit(s.text[s.at])) {
			s.at++
		}
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		token.Kind = Number
		s.number()
	default:
		token.Kind = s.punctuation()
	}
	token.At = s.span(start)
	if token.Kind != EOF && token.Kind <= Number {
		token.Sym = s.names.Intern(s.text[start:s.at])
	}
	return token
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 || c == '_' }
func isDigit(c byte) bool  { return c-'0' < 10 }

// number takes all that might belong to a number, so that 1e and 2x are one bad token each.
func (s *Scanner) number() {
	hex := s.peek(1)|0x20 == 'x'
	for s.at++; ; s.at++ {
		c := s.peek(0)
		sign := (c == '+' || c == '-') && !hex && s.text[s.at-1]|0x20 == 'e'
		if !sign && !isDigit(c) && !isLetter(c) && c != '.' {
			return
		}
	}
}

// extended gives the punctuation that some punctuation becomes with one more character, or else EOF.
// Every prefix of an operator is an operator, and EOF stands for the empty one.
var extended = func() (table [len(punctuation)][256]Kind) {
	for kind := Hash; kind <= CaretAssign; kind++ {
		text := punctuation[kind]
		prefix, last := text[:len(text)-1], text[len(text)-1]
		table[slices.Index(punctuation[:], prefix)][last] = kind
	}
	return table
}()

// punctuation takes the longest that comes next, or else one illegal character.
func (s *Scanner) punctuation() (kind Kind) {
	for ; extended[kind][s.peek(0)] != EOF; s.at++ {
		kind = extended[kind][s.peek(0)]
	}
	if kind == EOF {
		_, size := utf8.DecodeRuneInString(s.text[s.at:])
		s.at += size
		return Illegal
	}
	return kind
}

// Quoted reads the rest of a string, after its opening quote was a token. A line's end closes it too.
func (s *Scanner) Quoted() string {
	text := s.text[s.at:]
	if end := strings.IndexAny(text, "\"\r\n"); end >= 0 {
		text = text[:end]
	}
	if s.at += len(text); s.peek(0) == '"' {
		s.at++
	}
	return text
}

// FileName reads "name" or <name>, as after #include. The name is empty if neither comes next.
func (s *Scanner) FileName() (name string, at diag.Span) {
	if s.AtLineEnd() || s.peek(0) != '"' && s.peek(0) != '<' {
		return "", at
	}
	closer := byte('"')
	if s.peek(0) == '<' {
		closer = '>'
	}
	start, rest := s.at, s.text[s.at+1:]
	length := strings.IndexAny(rest, string(closer)+"\r\n")
	if length < 0 || rest[length] != closer {
		return "", at
	}
	s.at += length + 2
	return rest[:length], s.span(start)
}
