// Package probe paints a value from inside a shader.
//
// The shader runs as it was written, with a call added at the spot, which hands the value to probe.glsl.
// That keeps it as the pixel's result, and the optimiser drops whatever only the colour needed.
package probe

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/field"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

//go:embed probe.glsl
var instrumentSource string

// A Visit chooses among a pixel's visits to a spot. From 1 up it is a visit's number.
type Visit int

// These are numbered as in probe.glsl.
const (
	First Visit = -1 - iota
	Last
	Min
	Max
	Sum
	Count
)

var visitNames = []string{"first", "last", "min", "max", "sum", "count"}

// ParseVisit reads a Visit's name or number.
func ParseVisit(text string) (Visit, error) {
	if i := slices.Index(visitNames, text); i >= 0 {
		return First - Visit(i), nil
	}
	if n, err := strconv.ParseInt(text, 10, 32); err == nil && n > 0 {
		return Visit(n), nil
	}
	return 0, fmt.Errorf("%q is not first, last, min, max, sum, count, or a visit's number from 1 up", text)
}

func (v Visit) String() string {
	if v > 0 {
		return strconv.Itoa(int(v))
	}
	return visitNames[First-v]
}

func (v Visit) phrase() string {
	if v > 0 {
		return "visit " + v.String()
	}
	return [...]string{"first visit", "last visit", "least of all visits", "greatest of all visits", "sum of all visits", "number of visits"}[First-v]
}

// Options are the choices of a probe.
type Options struct {
	Visit Visit
	Range *[2]float64 // to paint; nil for an automatic one
	// PNG, if set, is given the painted value by Run. That is quicker than to draw and encode it afterwards.
	PNG io.Writer
}

// A Result is one value, for every pixel.
type Result struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Function   string `json:"function"`
	Expression string `json:"expression"`
	Type       string `json:"type"`
	Visit      string `json:"visit"`
	*field.Field

	place, moment string
}

// Run looks at one spot.
func Run(ctx context.Context, subject *lab.Subject, spot *lab.Spot, options Options) (*Result, error) {
	if !spot.IsPlain() && options.Visit != Count {
		return nil, fmt.Errorf("'%s' is a %s, and only scalars and vectors can be painted%s", spot.Label, spot.Type, example(spot))
	}
	inspector, err := mount(ctx, subject, []*lab.Spot{spot}, options.Visit)
	if err != nil {
		return nil, err
	}
	result, err := read(ctx, subject, inspector, 0, spot, options)
	if err != nil || options.PNG == nil {
		return result, err
	}
	return result, result.layout().WritePNG(options.PNG)
}

func example(spot *lab.Spot) string {
	switch spot.Type.Kind {
	case types.KindStruct:
		return fmt.Sprintf(": name a part of it, such as %s.%s", spot.Label, spot.Type.Fields[0].Name)
	case types.KindSampler:
		return ""
	}
	return fmt.Sprintf(": name a part of it, such as %s[0]", spot.Label)
}

func mount(ctx context.Context, subject *lab.Subject, spots []*lab.Spot, visit Visit) (*cpu.Inspector, error) {
	instrument := lab.NewInstrument(instrumentSource, lab.Define("VISIT", int(visit)), lab.Define("SPOTS", len(spots)), lab.Define("NEVER", fmt.Sprint(field.Never, "u")))
	pass := spots[0].Pass
	return subject.Attach(ctx, pass, instrument, pass.Observe(spots, func(i int, value tree.Expr) []tree.Stmt {
		if visit == Count {
			value = lab.Float(0)
		}
		return []tree.Stmt{instrument.Call("visit", lab.Int(i), lab.Widen(value))}
	}))
}

func read(ctx context.Context, subject *lab.Subject, inspector *cpu.Inspector, i int, spot *lab.Spot, options Options) (*Result, error) {
	picture, err := inspector.Picture(ctx, i)
	if err != nil {
		return nil, err
	}
	t, measure := spot.Type, field.New
	if options.PNG != nil {
		measure = field.Unbinned
	}
	if options.Visit == Count {
		t = types.Int
	}
	return &Result{
		File: spot.At.File, Line: spot.At.Line, Function: spot.Func.Name, Expression: spot.Label, Type: t.Name, Visit: options.Visit.String(),
		Field:  measure(picture, t.Size, options.Range),
		place:  subject.Place(spot.At.File, spot.At.Line).String(),
		moment: options.Visit.phrase(),
	}, nil
}

func (r *Result) context() string {
	return fmt.Sprintf("%s after line %s, in %s; %s", r.Type, r.place, r.Function, r.moment)
}

// Print writes the figures and the histogram.
func (r *Result) Print(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", r.Expression, r.context())
	r.Field.Print(w)
}

// layout is the painted value, with its legend.
func (r *Result) layout() *sheet.Layout { return r.Layout(r.Expression, r.context(), field.Sea) }
