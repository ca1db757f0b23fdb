package diag

import (
	"slices"
	"unicode/utf8"
)

// A Use is one use of a macro, as seen from a token that came out of its body.
type Use struct {
	Expansion Expansion
	Macro     *Macro
	Call      Span // the macro's name and arguments, which may lie in the body of another
	Token     Span // in the definition
}

// UseOf returns the use of a macro that made the token at pos, unless the token stands in a file.
func (s *Sources) UseOf(pos Pos) (Use, bool) {
	if pos < firstExpanded {
		return Use{}, false
	}
	e, token := s.unexpand(pos)
	return Use{Expansion(e.base), e.macro, e.call, token}, true
}

// RestOfLine returns the text from where the user would look for pos to the end of that line.
func (s *Sources) RestOfLine(pos Pos) []byte {
	_, line, offset := s.lineAt(pos)
	return line[offset:]
}

// Compare orders two positions as a reader would meet them, if each included file stood in place of its #include.
func (s *Sources) Compare(a, b Pos) int {
	path := func(pos Pos) (includes []Pos) {
		for pos != 0 {
			pos = s.Written(Span{pos, pos}).Start
			includes, pos = append(includes, pos), s.fileAt(pos).IncludedAt.Start
		}
		slices.Reverse(includes)
		return includes
	}
	return slices.Compare(path(a), path(b))
}

// Spelled returns where the token at span is written out, which for text that a macro made is in its definition.
func (s *Sources) Spelled(span Span) Span {
	if use, expanded := s.UseOf(span.Start); expanded {
		return use.Token
	}
	return span
}

// Find is the inverse of Locate, in the first reading of the file that reaches the place. It returns 0 if none does.
func (s *Sources) Find(at Location) Pos {
	for _, file := range s.files {
		if file.Name != at.File || at.Line < 1 || at.Line > file.Line(len(file.Text)) {
			continue
		}
		offset := int(file.lineStarts[at.Line-1])
		for column := 1; column < at.Column && offset < len(file.Text) && file.Text[offset] != '\n'; column++ {
			_, size := utf8.DecodeRune(file.Text[offset:])
			offset += size
		}
		return file.Base + Pos(offset)
	}
	return 0
}
