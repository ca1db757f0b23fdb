package diag

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"sync"
	"unicode/utf8"
)

// Sources gives meaning to the positions of one compilation.
//
// Positions below firstExpanded are bytes of files, laid end to end. Each expansion of a macro takes
// two positions above it for every token of the macro's body: the token's start and its end. Tokens
// from a macro's arguments keep the positions that they had.
//
// The zero value is empty. Once nothing more is added, it may be read from many goroutines.
type Sources struct {
	files      []*File
	expansions []expansion
	expanded   Pos // positions given to expansions so far
}

const firstExpanded Pos = 1 << 30

// A File is one reading of a source text.
type File struct {
	Name       string
	Text       []byte
	Synthetic  bool // written by welkin or a host, so the user cannot open it
	IncludedAt Span
	Base       Pos // of Text[0]; set by Add

	findLines  sync.Once
	lineStarts []int32
	// marks let a column be found without counting from the start of a long line.
	marks []mark
}

// A mark is the offset of a character in a file, and the number of characters before it.
type mark struct{ offset, characters int }

const markSpacing = 512 // bytes

// A Macro is what messages need to know of a macro's definition.
type Macro struct {
	Name string
	Body []Span // one for each token
}

type expansion struct {
	macro *Macro
	base  Pos
	call  Span
}

// Add gives the file its positions.
func (s *Sources) Add(file *File) {
	file.Base = 1
	if n := len(s.files); n > 0 {
		last := s.files[n-1]
		file.Base = last.Base + Pos(len(last.Text)) + 1
	}
	s.files = append(s.files, file)
}

// An Expansion is one use of a macro.
type Expansion Pos

// Expand records a use of a macro.
func (s *Sources) Expand(macro *Macro, call Span) Expansion {
	base := firstExpanded + s.expanded
	s.expanded += Pos(2 * len(macro.Body))
	if n := len(s.expansions); n == cap(s.expansions) {
		s.expansions = slices.Grow(s.expansions, n) // append grows a long slice by only a quarter
	}
	s.expansions = append(s.expansions, expansion{macro, base, call})
	return Expansion(base)
}

// Token returns the span that the body's i'th token has in this expansion.
func (e Expansion) Token(i int) Span {
	start := Pos(e) + Pos(2*i)
	return Span{start, start + 1}
}

// unexpand returns the expansion that pos lies in, and the token of the definition that it copies.
func (s *Sources) unexpand(pos Pos) (*expansion, Span) {
	e := &s.expansions[sort.Search(len(s.expansions), func(i int) bool { return s.expansions[i].base > pos })-1]
	return e, e.macro.Body[(pos-e.base)/2]
}

func (s *Sources) fileAt(pos Pos) *File {
	return s.files[sort.Search(len(s.files), func(i int) bool { return s.files[i].Base > pos })-1]
}

// A frame is a stretch of a file, and the macro in whose definition it lies, if any.
type frame struct {
	span  Span
	macro *Macro
}

// frames returns the places that a span comes from: first where the user would look, then the
// definitions of the macros that led from there to the span's first token.
func (s *Sources) frames(span Span) []frame {
	var frames []frame
	for span.Start >= firstExpanded {
		e, token := s.unexpand(span.Start)
		spelled, end := token, e.call.End
		if other, last := s.endIn(span.End); other == e {
			spelled.End = last.End
		} else {
			end = span.End
		}
		frames = append(frames, frame{spelled, e.macro})
		span = Span{e.call.Start, end}
	}
	for span.End >= firstExpanded {
		e, _ := s.unexpand(span.End)
		span.End = e.call.End
	}
	frames = append(frames, frame{span: span})
	slices.Reverse(frames)
	if i := slices.IndexFunc(frames, func(f frame) bool { return !s.fileAt(f.span.Start).Synthetic }); i > 0 {
		return frames[i:]
	}
	return frames
}

func (s *Sources) endIn(end Pos) (*expansion, Span) {
	if end < firstExpanded {
		return nil, Span{}
	}
	return s.unexpand(end)
}

// A Location is a place as an editor names it. Lines and columns count from 1, and a column is a
// character. #line directives do not move it.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

// Locate returns where the user would look for pos: for text that a macro made, the macro's use.
func (s *Sources) Locate(pos Pos) Location {
	if pos == 0 {
		return Location{}
	}
	location, _, _ := s.lineAt(pos)
	return location
}

// Written returns the stretch of a file where the user would look for span. Its ends can be given to
// Locate, and compared with those of other written spans.
func (s *Sources) Written(span Span) Span {
	if span.Start < firstExpanded && span.End < firstExpanded {
		return span
	}
	return s.frames(span)[0].span
}

// FileOf returns the file where the user would look for pos, and the offset in its text.
func (s *Sources) FileOf(pos Pos) (file *File, offset int) {
	pos = s.Written(Span{pos, pos}).Start
	file = s.fileAt(pos)
	return file, int(pos - file.Base)
}

// lineAt returns the location where the user would look for pos, its line, and its offset in the line.
func (s *Sources) lineAt(pos Pos) (location Location, line []byte, offset int) {
	file, at := s.FileOf(pos)
	number := file.Line(at)
	start := int(file.lineStarts[number-1])
	line = file.Text[start:]
	if number < len(file.lineStarts) {
		line = bytes.TrimRight(file.Text[start:file.lineStarts[number]], "\r\n")
	}
	offset = min(at-start, len(line))
	return Location{file.Name, number, file.charactersBefore(start+offset) - file.charactersBefore(start) + 1}, line, offset
}

func (f *File) charactersBefore(offset int) int {
	m := f.marks[sort.Search(len(f.marks), func(i int) bool { return f.marks[i].offset > offset })-1]
	return m.characters + utf8.RuneCount(f.Text[m.offset:offset])
}

// Line returns the number of the line that holds the byte at offset.
func (f *File) Line(offset int) int {
	f.findLines.Do(func() {
		f.lineStarts, f.marks = []int32{0}, []mark{{}}
		for i, c := range f.Text {
			if last := f.marks[len(f.marks)-1]; i >= last.offset+markSpacing && utf8.RuneStart(c) {
				f.marks = append(f.marks, mark{i, last.characters + utf8.RuneCount(f.Text[last.offset:i])})
			}
			if c == '\n' || c == '\r' && (i+1 == len(f.Text) || f.Text[i+1] != '\n') {
				f.lineStarts = append(f.lineStarts, int32(i+1))
			}
		}
	})
	return sort.Search(len(f.lineStarts), func(i int) bool { return int(f.lineStarts[i]) > offset })
}

// IsSynthetic reports whether span lies in text that the user cannot open.
func (s *Sources) IsSynthetic(span Span) bool {
	return span.Start == 0 || s.fileAt(s.Written(span).Start).Synthetic
}
