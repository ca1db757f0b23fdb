package analysis

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// A Colour is a constructor's numbers, such as those in vec3(0.9, 0.5, 0.2).
type Colour struct {
	Range
	RGBA [4]float64
}

var (
	colourConstructor = syntax.Pattern(`\b(?:vec|float|half|fixed)([34])\s*\(\s*([\d.]+f?(?:\s*,\s*[\d.]+f?){2,3})\s*\)`)
	colourWord        = syntax.Pattern(`(?i)col|rgb|tint|albedo`)
)

// Colours finds the constructors whose numbers all lie between 0 and 1. One with only zeros and ones is likelier to be
// a direction, unless its line speaks of colour.
func (s *Shader) Colours(file string) (colours []Colour) {
	lines := s.Lines(file)
	for i, code := range s.code(file) {
		named, column, counted := colourWord().MatchString(code), 1, 0
		for _, m := range colourConstructor().FindAllStringSubmatchIndex(code, -1) {
			column, counted = column+utf8.RuneCountInString(lines[i][counted:m[4]]), m[4]
			c := Colour{wordAt(diag.Location{File: file, Line: i + 1, Column: column}, lines[i][m[4]:m[5]]), [4]float64{3: 1}}
			numbers := strings.Split(code[m[4]:m[5]], ",")
			valid, likely := strconv.Itoa(len(numbers)) == code[m[2]:m[3]], named
			for k, number := range numbers {
				x, err := strconv.ParseFloat(strings.Trim(number, " \tf"), 64)
				c.RGBA[k], valid, likely = x, valid && err == nil && x <= 1, likely || x > 0 && x < 1
			}
			if valid && likely {
				colours = append(colours, c)
			}
		}
	}
	return colours
}

// SpellColour returns the numbers to put in place of a colour's, which start at a place. There are as many as before.
func (s *Shader) SpellColour(at diag.Location, rgba [4]float64) string {
	_, after := s.around(at)
	old, _, _ := strings.Cut(after, ")")
	numbers := make([]string, min(max(strings.Count(old, ",")+1, 3), 4))
	for i := range numbers {
		if numbers[i] = strconv.FormatFloat(math.Round(rgba[i]*1000)/1000, 'f', -1, 64); !strings.Contains(numbers[i], ".") {
			numbers[i] += ".0"
		}
	}
	return strings.Join(numbers, ", ")
}
