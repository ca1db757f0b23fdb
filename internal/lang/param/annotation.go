package param

import (
	"bytes"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// An Annotation is what the user's text says of a parameter. In GLSL, a comment gives its range and its meaning:
//
//	uniform float cover = 0.5; // [0, 1] how much of the sky is cloud
//	const vec3 tint = vec3(1, 0.9, 0.8); // [colour] of the light
type Annotation struct {
	At          diag.Location // of the name
	Range       []float64     // the least and the greatest value, or nil
	Colour      bool
	Description string
	// Numerals are the numbers of the value, unless it is other code. An editor changes the value by rewriting them.
	Numerals []Numeral

	// The rest are set only by a host that has its own way to declare parameters.
	Exposed bool // the declaration asks for a control, even if it gives no range
	Whole   bool // only integers make sense, though its type may be float
	Selects bool // its value also chooses which code is compiled
}

// A Numeral is a number, true or false, as it is written.
type Numeral struct {
	At   diag.Location
	Text string
}

// Value returns the number that the numeral stands for.
func (n Numeral) Value() float64 { return append(sourceNumbers(n.Text), 0)[0] }

// longestText bounds what is read of a line or a value, so that a minified shader takes linear time.
const longestText = 1000

const numeralPattern = `(?:\btrue|\bfalse|[-+]?(?:\b\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fFuU]?)`

var (
	comment    = syntax.Pattern(`(?://|/\*)\s*(\[[^\]]*\])?(?:\s*\*/\s*//)?\s*(.*?)\s*(?:\*/.*)?$`)
	numeral    = syntax.Pattern(numeralPattern)
	suffix     = syntax.Pattern(`([\d.])[fFuU]\b`)
	plainValue = syntax.Pattern(`^(?:(?:[biu]?vec|color|float|half|fixed|u?int|bool)[234]?\s*\(|\s|[({])*` +
		numeralPattern + `(?:\s*,\s*` + numeralPattern + `)*(?:\s|[)}])*$`)
)

// sourceNumbers is [Numbers] for a shader's own text, where a number may have a suffix.
func sourceNumbers(text string) []float64 { return Numbers(suffix().ReplaceAllString(text, "$1")) }

// Annotate reads the comment on the line of a parameter's name, and the numerals of its value, which may be empty.
func Annotate(sources *diag.Sources, name diag.Pos, value diag.Span) Annotation {
	a := Annotation{At: sources.Locate(name)}
	value = sources.Written(value)
	if text := sources.Text(value); len(text) <= longestText && plainValue().MatchString(text) {
		for _, at := range numeral().FindAllStringIndex(text, -1) {
			a.Numerals = append(a.Numerals, Numeral{sources.Locate(value.Start + diag.Pos(at[0])), text[at[0]:at[1]]})
		}
	}
	line := sources.RestOfLine(name)
	m := comment().FindSubmatch(line[:min(len(line), longestText)])
	if m == nil {
		return a
	}
	mark := strings.Trim(string(m[1]), "[] \t")
	a.Colour, a.Description = mark == "colour" || mark == "color", string(m[2])
	if ends := sourceNumbers(mark); len(ends) == 2 && ends[0] <= ends[1] {
		a.Range = ends
	} else if !a.Colour {
		a.Description = strings.TrimSpace(string(m[1]) + " " + a.Description)
	}
	return a
}

// Annotation reads what the user's text says of the parameter.
func (d *Declaration) Annotation(sources *diag.Sources) Annotation {
	var value diag.Span
	if d.Init != nil {
		value = d.Init.Span()
	} else if d.IsMacro() {
		body := sources.RestOfLine(d.At.End)
		body, _, _ = bytes.Cut(body, []byte("//"))
		body, _, _ = bytes.Cut(body, []byte("/*"))
		value = diag.Span{Start: d.At.End, End: d.At.End + diag.Pos(len(body))}
	}
	return Annotate(sources, d.At.Start, value)
}

// RangeBetween returns the least range that holds two bounds, each a number or a vector, or nil if they are other code.
func RangeBetween(low, high string) []float64 {
	lows, highs := sourceNumbers(low), sourceNumbers(high)
	if lows == nil || highs == nil {
		return nil
	}
	all := append(lows, highs...)
	return []float64{slices.Min(all), slices.Max(all)}
}
