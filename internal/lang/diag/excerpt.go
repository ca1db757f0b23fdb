package diag

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	windowBytes = 120 // of a line that are shown
	tabWidth    = 4
	ellipsis    = "..."
)

// excerpt returns a line as it is shown, and the marker for length bytes of it from offset.
func excerpt(line []byte, offset, length int) (source, marker string) {
	from := max(0, min(offset-windowBytes/2, len(line)-windowBytes))
	for from > 0 && from < offset && !utf8.RuneStart(line[from]) {
		from++
	}
	var shown, under strings.Builder
	if from > 0 {
		shown.WriteString(ellipsis)
		under.WriteString(strings.Repeat(" ", len(ellipsis)))
	}
	at, column, marked := from, 0, false
	for at < len(line) && at < from+windowBytes {
		r, size := utf8.DecodeRune(line[at:])
		cells := cellsOf(shownAs(r))
		if r == '\t' {
			cells = tabWidth - column%tabWidth
			shown.WriteString(strings.Repeat(" ", cells))
		} else {
			shown.WriteRune(shownAs(r))
		}
		column += cells
		switch {
		case at < offset:
			under.WriteString(strings.Repeat(" ", cells))
		case !marked:
			marked = true
			under.WriteString("^" + strings.Repeat("~", max(0, cells-1)))
		case at < offset+length:
			under.WriteString(strings.Repeat("~", cells))
		}
		at += size
	}
	if !marked {
		under.WriteByte('^')
	}
	if at < len(line) {
		shown.WriteString(ellipsis)
	}
	return shown.String(), under.String()
}

// shownAs keeps control and direction characters from the terminal.
func shownAs(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return utf8.RuneError
}

func printable(text string) string { return strings.Map(shownAs, text) }

// cellsOf returns how many columns of a terminal a character takes.
func cellsOf(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
