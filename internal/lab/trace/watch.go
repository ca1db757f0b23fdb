package trace

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// A Watch is some values at each of a pixel's visits to a line.
type Watch struct {
	Outcome
	Watches []*Series `json:"watches"`

	place string
}

// A Series is one expression's values, a visit at a time.
type Series struct {
	File       string         `json:"file"`
	Line       int            `json:"line"`
	Expression string         `json:"expression"`
	Type       string         `json:"type"`
	Values     [][]lab.Number `json:"values"`

	texts []string
}

// RunWatch follows a pixel's visits to some spots.
func RunWatch(ctx context.Context, subject *lab.Subject, spots []*lab.Spot, pixel Pixel) (*Watch, error) {
	w := &Watch{place: subject.Place(spots[0].At.File, spots[0].At.Line).String()}
	for _, spot := range spots {
		s := &sites{pass: spot.Pass, instrument: newInstrument(Options{Unfolded: true, Depth: -1}, nil)}
		rewrite := spot.Pass.Observe([]*lab.Spot{spot}, func(_ int, value tree.Expr) []tree.Stmt { return s.log(site{}, []string{""}, value) })
		observe := rewrite.Stmt
		rewrite.Stmt = func(old, fresh tree.Stmt) []tree.Stmt {
			list := observe(old, fresh)
			if _, discards := old.(*tree.Discard); discards {
				return append(list[:len(list)-1], s.stmt(old, fresh)...)
			}
			return list
		}
		inspector, err := subject.Attach(ctx, spot.Pass, s.instrument, rewrite)
		if err != nil {
			return nil, err
		}
		truncated := w.Truncated
		log, err := w.read(ctx, inspector, pixel)
		if err != nil {
			return nil, err
		}
		series := &Series{File: spot.At.File, Line: spot.At.Line, Expression: spot.Label, Type: spot.Type.Name, Values: [][]lab.Number{}}
		for len(log) > 0 {
			values, records := s.list[log[0].integer(0)].decode(log)
			if records == 0 {
				break
			}
			series.Values, series.texts, log = append(series.Values, values[0].Scalars), append(series.texts, values[0].text), log[records:]
		}
		w.Watches, w.Truncated = append(w.Watches, series), w.Truncated || truncated
	}
	return w, nil
}

// Print writes a row for each visit, with a bar for each scalar.
func (w *Watch) Print(out io.Writer) {
	w.printHeading(out)
	var text strings.Builder
	table, visits := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), 0
	heading, bars := "visit", make([][]string, len(w.Watches))
	for i, series := range w.Watches {
		heading, visits, bars[i] = heading+"\t"+series.Expression+"\t", max(visits, len(series.Values)), series.bars()
	}
	if visits == 0 {
		fmt.Fprintf(out, "it never gets to line %s\n", w.place)
	} else {
		fmt.Fprintln(table, heading)
	}
	for visit := range visits {
		fmt.Fprintf(table, "%5d", visit+1)
		for i, series := range w.Watches {
			if visit < len(series.texts) {
				fmt.Fprintf(table, "\t%s\t%s", series.texts[visit], bars[i][visit])
			} else {
				fmt.Fprint(table, "\t\t")
			}
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
	if w.Truncated {
		fmt.Fprintf(out, "the rest is cut, at the limit of %d records\n", maxRecords)
	}
	w.printColour(out)
}

// bars plots a scalar sideways, from an axis at zero.
func (s *Series) bars() []string {
	const width = 20
	bars := make([]string, len(s.Values))
	if len(s.Values) < 2 || len(s.Values[0]) > 1 {
		return bars
	}
	values := s.component(0)
	low, high := sheet.Extent(values)
	low, high = min(low, 0), max(high, 0)
	column := func(x float64) int { return int(math.Round((x - low) / (high - low) * width)) }
	for i, x := range values {
		if low < high && x-x == 0 {
			zero, end := column(0), column(x)
			bars[i] = strings.Repeat(" ", min(zero, end)) + strings.Repeat("━", max(zero-end, 0)) + "│" + strings.Repeat("━", max(end-zero, 0))
		}
	}
	return bars
}

func (s *Series) component(i int) []float64 {
	values := make([]float64, len(s.Values))
	for visit, scalars := range s.Values {
		values[visit] = float64(scalars[i])
	}
	return values
}

// Page plots each expression over the visits.
func (w *Watch) Page() *sheet.Canvas {
	plot := sheet.Plot{Title: fmt.Sprintf("Pixel %d,%d after line %s", w.Pixel.X, w.Pixel.Y, w.place)}
	for _, series := range w.Watches {
		panel := sheet.Panel{Label: series.Expression}
		for i := 0; len(series.Values) > 0 && i < min(len(series.Values[0]), 4); i++ {
			panel.Curves = append(panel.Curves, series.component(i))
		}
		plot.Panels, plot.Subtitle = append(plot.Panels, panel), diag.Count(len(series.Values), "visit")+", from left to right"
	}
	return plot.Draw()
}
