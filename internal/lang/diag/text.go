package diag

import "strings"

// Files returns every reading of a source text, in the order that they began.
func (s *Sources) Files() []*File { return s.files }

// Text returns what the user wrote for a span: for text that a macro made, the macro's use.
func (s *Sources) Text(span Span) string {
	if span.Start == 0 {
		return ""
	}
	span = s.Written(span)
	file := s.fileAt(span.Start)
	start := int(span.Start - file.Base)
	return string(file.Text[start:max(start, min(int(span.End-file.Base), len(file.Text)))])
}

// Lines returns the file's lines, without their ends, with tabs as spaces, and safe for a terminal.
func (f *File) Lines() []string {
	ends := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", strings.Repeat(" ", tabWidth))
	lines := strings.Split(strings.TrimSuffix(ends.Replace(string(f.Text)), "\n"), "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return lines
}

// OneLine returns text with each run of white space as one space, safe for a terminal.
func OneLine(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }
