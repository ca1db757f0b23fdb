package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops the compilation.
type Severity uint8

const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string { return [...]string{Error: "error", Warning: "warning"}[s] }

// A Note is a message, and the place that it is about, if any. Its text is safe for a terminal.
type Note struct {
	Location Location
	End      Location // just past the last character of the place
	Message  string
	Source   string // the line, or a window on it
	Marker   string // a caret and tildes, to be printed under Source
}

// A Diagnostic is an error or a warning. It needs no Sources to be printed.
type Diagnostic struct {
	Severity Severity
	Code     Code
	Subject  string // the name that it is about, where its Code says so
	Note
	Notes []Note
	Fix   *Fix // nil unless one edit is sure to be what the notes advise
}

// A Fix puts Text in place of all from Location to just before End.
type Fix struct {
	Title         string
	Location, End Location
	Text          string
}

// Has reports whether an error is a List with a diagnostic of some code.
func Has(err error, code Code) bool {
	list, _ := errors.AsType[List](err)
	return slices.ContainsFunc(list, func(d Diagnostic) bool { return d.Code == code })
}

// Notef makes a note. With the zero span it is a hint that points at nothing.
func (s *Sources) Notef(span Span, format string, args ...any) Note {
	note := Note{Message: printable(fmt.Sprintf(format, args...))}
	if span.Start != 0 {
		span = s.Written(span)
		location, line, offset := s.lineAt(span.Start)
		note.Location, note.End = location, location
		if span.End > span.Start && s.fileAt(span.End) == s.fileAt(span.Start) {
			note.End, _, _ = s.lineAt(span.End)
		}
		note.Source, note.Marker = excerpt(line, offset, int(span.End-span.Start))
	}
	return note
}

// maxTrail is how many macros, and how many includes, a diagnostic names.
const maxTrail = 4

// Errorf makes an error, with notes for the macros and includes that lead to its place.
func (s *Sources) Errorf(code Code, span Span, format string, args ...any) Diagnostic {
	d := Diagnostic{Code: code, Note: s.Notef(span, format, args...)}
	if span.Start == 0 {
		return d
	}
	frames := s.frames(span)
	for _, f := range frames[max(1, len(frames)-maxTrail):] {
		d.Notes = append(d.Notes, s.Notef(f.span, "from the macro '%s'", f.macro.Name))
	}
	file := s.fileAt(frames[0].span.Start)
	for depth := 0; file.IncludedAt.Start != 0 && depth < maxTrail; depth++ {
		d.Notes = append(d.Notes, s.Notef(file.IncludedAt, "included from here"))
		file = s.fileAt(file.IncludedAt.Start)
	}
	return d
}

// Warnf is like Errorf, but makes a warning.
func (s *Sources) Warnf(code Code, span Span, format string, args ...any) Diagnostic {
	d := s.Errorf(code, span, format, args...)
	d.Severity = Warning
	return d
}

// Errorf makes an error that points at no place.
func Errorf(code Code, format string, args ...any) Diagnostic {
	return new(Sources).Errorf(code, Span{}, format, args...)
}

// Warnf makes a warning that points at no place.
func Warnf(code Code, format string, args ...any) Diagnostic {
	return new(Sources).Warnf(code, Span{}, format, args...)
}

// With returns the diagnostic with more notes, ahead of those that it had.
func (d Diagnostic) With(notes ...Note) Diagnostic {
	d.Notes = slices.Concat(notes, d.Notes)
	return d
}

func (d Diagnostic) String() string {
	var text strings.Builder
	d.write(&text, d.Severity.String())
	for _, note := range d.Notes {
		text.WriteByte('\n')
		note.write(&text, "note")
	}
	return text.String()
}

func (n Note) write(text *strings.Builder, label string) {
	if n.Location.Line == 0 {
		if label == "note" {
			text.WriteString("  ")
		}
		fmt.Fprintf(text, "%s: %s", label, n.Message)
		return
	}
	fmt.Fprintf(text, "%s: %s: %s\n", printable(n.Location.String()), label, n.Message)
	number := fmt.Sprintf("%5d", n.Location.Line)
	fmt.Fprintf(text, "%s | %s\n%*s | %s", number, n.Source, len(number), "", n.Marker)
}

// A List is the diagnostics of one run. As an error it prints them all, with no final newline.
type List []Diagnostic

func (l List) Error() string {
	texts := make([]string, len(l))
	for i, d := range l {
		texts[i] = d.String()
	}
	return strings.Join(texts, "\n")
}
