package lab

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// A Position is a place in the source as the user names it. An empty File is the picture's own, and a
// Column of 0 is the whole line.
type Position struct {
	File         string
	Line, Column int
}

// ParsePosition reads LINE, LINE:COLUMN, FILE:LINE or FILE:LINE:COLUMN.
func ParsePosition(text string) (Position, error) {
	fields := strings.Split(text, ":")
	var numbers []int
	for len(fields) > 0 && len(numbers) < 2 {
		n, err := strconv.Atoi(strings.TrimSpace(fields[len(fields)-1]))
		if err != nil {
			break
		}
		numbers, fields = slices.Insert(numbers, 0, n), fields[:len(fields)-1]
	}
	if len(numbers) == 0 || slices.Min(numbers) < 1 {
		return Position{}, fmt.Errorf("%q is not a position such as 12, 12:5 or noise.glsl:12; lines and columns count from 1", text)
	}
	numbers = append(numbers, 0)
	return Position{strings.Join(fields, ":"), numbers[0], numbers[1]}, nil
}

func (p Position) String() string {
	text := strconv.Itoa(p.Line)
	if p.File != "" {
		text = p.File + ":" + text
	}
	if p.Column > 0 {
		text += ":" + strconv.Itoa(p.Column)
	}
	return text
}

// Locate returns where a span starts.
func (p *Pass) Locate(span diag.Span) diag.Location { return p.Sources.Locate(span.Start) }

// LastLine returns the line on which a span ends.
func (p *Pass) LastLine(span diag.Span) int {
	return p.Sources.Locate(p.Sources.Written(span).End).Line
}

// Text returns a span's source on one line, safe for a terminal.
func (p *Pass) Text(span diag.Span) string { return diag.OneLine(p.Sources.Text(span)) }

// IsOwn reports whether a span is in the user's text: neither a host's nor the built-in library's.
func (p *Pass) IsOwn(span diag.Span) bool {
	file := p.Locate(span).File
	return !p.Sources.IsSynthetic(span) && !isSupplied(file) && !host.InLibrary(file)
}

// isSupplied reports whether a file is one that a host made up, such as <feedback>.
func isSupplied(file string) bool { return strings.HasPrefix(file, "<") && file != "<stdin>" }

// Home returns the name of the file that a Position without one is in.
func (s *Subject) Home() string {
	return s.Passes[max(0, slices.IndexFunc(s.Passes, func(p *Pass) bool { return !isSupplied(p.Name) }))].Name
}

// Short returns a file's name as a Position would have it: a tab's name, a base name, or for Home nothing.
func (s *Subject) Short(file string) string {
	if file == s.Home() {
		return ""
	}
	return diag.OneLine(shortName(file))
}

// Place returns a line of a file as the user would type it.
func (s *Subject) Place(file string, line int) Position {
	return Position{File: s.Short(file), Line: line}
}

// Endless summarises the error of a variant whose loop passed its budget.
func (s *Subject) Endless(err diag.List) string {
	at := err[0].Location
	switch {
	case at.Line == 0 || isSupplied(at.File):
		return "a loop never ends"
	case s.Short(at.File) == "":
		return fmt.Sprintf("the loop on line %d never ends", at.Line)
	}
	return fmt.Sprintf("the loop at %s never ends", s.Place(at.File, at.Line))
}

func shortName(file string) string {
	if open := strings.LastIndex(file, "["); open >= 0 && strings.HasSuffix(file, "]") {
		return file[open+1 : len(file)-1]
	}
	return filepath.Base(file)
}

// File returns the file that the user calls name, in any case, with or without its folder or its spaces;
// a tab goes by its own name. It also returns the passes that read it.
func (s *Subject) File(name string) (*diag.File, []*Pass, error) {
	name = cmp.Or(name, s.Home())
	var files []*diag.File
	var names []string
	readers := map[string][]*Pass{}
	for _, pass := range s.Passes {
		// A file may be listed several times, and the last entry has its whole text.
		for _, file := range slices.Backward(pass.Sources.Files()) {
			if file.Synthetic || isSupplied(file.Name) || slices.Contains(readers[file.Name], pass) {
				continue
			}
			if readers[file.Name] == nil {
				files, names = append(files, file), append(names, file.Name)
			}
			readers[file.Name] = append(readers[file.Name], pass)
		}
	}
	if i := slices.Index(names, name); i >= 0 {
		return files[i], readers[name], nil
	}
	fold := func(name string) string {
		return "/" + strings.ToLower(strings.ReplaceAll(path.Clean(filepath.ToSlash(name)), " ", ""))
	}
	files = slices.DeleteFunc(files, func(f *diag.File) bool {
		return !strings.HasSuffix(fold(f.Name), fold(name)) && fold(shortName(f.Name)) != fold(name)
	})
	for i := range names {
		names[i] = diag.OneLine(shortName(names[i]))
	}
	slices.Sort(names)
	switch len(files) {
	case 0:
		return nil, nil, fmt.Errorf("the shader has no file or tab %q; it has %s", name, Listed(names))
	case 1:
		return files[0], readers[files[0].Name], nil
	}
	return nil, nil, fmt.Errorf("%q could be %q or %q", name, files[0].Name, files[1].Name)
}

// Listed joins the first of some choices for a message.
func Listed(choices []string) string {
	const most = 16
	if len(choices) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(choices[:most], ", "), len(choices)-most)
	}
	return strings.Join(choices, ", ")
}

// A Choice is a valid position, and the text that is there.
type Choice struct {
	At   Position
	Text string
}

// NothingAt returns the error for a position that has no such thing as what, with the nearest choices.
func NothingAt(at Position, what string, choices []Choice) error {
	const shown, width = 3, 72
	message := fmt.Sprintf("there is no %s at %s", what, at)
	if at.File == "" && at.Column == 0 {
		message = fmt.Sprintf("there is no %s on line %d", what, at.Line)
	}
	gap := func(a, b int) int { return max(a-b, b-a) }
	inOrder := func(a, b Choice) int { return cmp.Or(a.At.Line-b.At.Line, a.At.Column-b.At.Column) }
	choices = slices.Clone(choices)
	slices.SortStableFunc(choices, func(a, b Choice) int {
		return cmp.Or(gap(a.At.Line, at.Line)-gap(b.At.Line, at.Line), gap(a.At.Column, at.Column)-gap(b.At.Column, at.Column), inOrder(a, b))
	})
	choices = slices.CompactFunc(choices, func(a, b Choice) bool { return a.At == b.At })
	choices = choices[:min(len(choices), shown)]
	slices.SortFunc(choices, inOrder)
	if len(choices) > 0 {
		message += "; the nearest are:"
	}
	for _, choice := range choices {
		message += fmt.Sprintf("\n%7s | %s", choice.At, Clip(diag.OneLine(choice.Text), width))
	}
	return errors.New(message)
}

// Clip shortens text to at most that many characters.
func Clip(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}
