package trace

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

const (
	sourceWidth = 52
	nameWidth   = 40
)

// Print writes each event beside its source, then the births, and last the colour.
func (t *Trace) Print(w io.Writer) {
	t.printHeading(w)
	if len(t.Events) == 0 {
		fmt.Fprintln(w, "the entry point is a macro, and only the statements of functions are listed")
	}
	placeWidth, widest := 0, 0
	for _, e := range t.Events {
		placeWidth, widest = max(placeWidth, utf8.RuneCountInString(t.placeOf(e))), max(widest, utf8.RuneCountInString(withoutComment(e.Source)))
	}
	widest = min(widest, sourceWidth)
	var last Event
	for _, e := range t.Events {
		place, source := t.placeOf(e), lab.Clip(withoutComment(e.Source), widest)
		if e.File == last.File && e.Line == last.Line || e.Kind == iterationKind || e.Kind == foldKind {
			place, source = "", ""
		}
		if e.Kind != iterationKind && e.Kind != foldKind {
			last = *e
		}
		fmt.Fprintf(w, "%*s  %-*s  %s%s\n", placeWidth, place, widest, source, strings.Repeat("│ ", e.Depth), e.describe())
	}
	if t.Truncated {
		fmt.Fprintf(w, "the rest is cut, at the limit of %d records: try a smaller --call-depth, or --watch\n", maxRecords)
	}
	for _, e := range t.Births {
		fmt.Fprintf(w, "%s:%d:%d: %s\n", diag.OneLine(e.File), e.Line, e.Column, e.describe())
	}
	t.printColour(w)
}

func withoutComment(line string) string {
	code, _, _ := strings.Cut(line, "//")
	return strings.TrimSpace(code)
}

func (t *Trace) placeOf(e *Event) string { return t.subject.Place(e.File, e.Line).String() }

func (v Value) String() string {
	if v.Name == "" {
		return v.text
	}
	return lab.Clip(v.Name, nameWidth) + " = " + v.text
}

func joined(values []Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}

func (e *Event) describe() string {
	switch e.Kind {
	case branchKind:
		return lab.Clip(e.Values[0].Name, nameWidth) + " is " + e.Values[0].text
	case returnKind:
		return "return " + e.Values[0].text
	case jumpKind:
		return e.Name
	case loopKind:
		return "loop of " + diag.Count(e.Count, "iteration")
	case iterationKind:
		return "iteration " + strconv.Itoa(e.Count)
	case foldKind:
		return "… " + diag.Count(e.Count, "more iteration")
	case callKind:
		text := e.Name + "(…)"
		if e.entered {
			text = e.Name + "(" + joined(e.Values) + ")"
		}
		if e.Result != nil {
			text += " → " + e.Result.text
		}
		return text
	case nanKind, infinityKind:
		what := map[string]string{nanKind: "NaN", infinityKind: "infinity"}[e.Kind]
		text := fmt.Sprintf("%s born: %s gives %s", what, lab.Clip(e.Name, sourceWidth), e.Result.text)
		if named := slices.DeleteFunc(slices.Clone(e.Values), func(v Value) bool { return v.Name == "" }); len(named) > 0 {
			text += ", from " + joined(named)
		}
		return text
	}
	return joined(e.Values)
}

func (o *Outcome) printHeading(w io.Writer) {
	fmt.Fprintf(w, "pixel %d,%d from the bottom left, which is %[1]d,%[3]d from the top left\n", o.Pixel.X, o.Pixel.Y, o.height-1-o.Pixel.Y)
}

// printColour gives every figure that it takes to tell one float from the next.
func (o *Outcome) printColour(w io.Writer) {
	if o.Discarded {
		fmt.Fprintln(w, "the pixel is discarded")
		return
	}
	fmt.Fprintln(w, "colour =", lab.Tuple(o.Colour[:], func(x lab.Number) string {
		return strings.TrimPrefix(strconv.FormatFloat(float64(x), 'g', -1, 32), "+")
	}))
}
