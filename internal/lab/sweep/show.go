package sweep

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/welkin-gfx/welkin/internal/lab/sheet"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// Page lays the cells out, with their labels.
func (r *Result) Page() *sheet.Canvas {
	s := sheet.Sheet{Title: filepath.Base(r.subject.Program.Shader.Name), Columns: len(r.Axes[0].Values), Subtitle: "Varying " + r.resolved[0].about}
	const longestRow = 4
	if len(r.Axes) == 2 {
		s.ColumnLabels, s.RowLabels = r.labels(0), r.labels(1)
		s.Subtitle += " across, and " + r.resolved[1].about + " down"
	} else if s.Columns > longestRow {
		s.Columns = int(math.Ceil(math.Sqrt(float64(s.Columns))))
	}
	if r.Axes[0].Kind != "time" && r.Axes[len(r.Axes)-1].Kind != "time" {
		s.Subtitle += fmt.Sprintf(", at %.4g s", r.subject.Frame.Time)
	}
	for _, cell := range r.Cells {
		shown := sheet.Cell{Remark: cell.remark()}
		if len(r.Axes) == 1 {
			shown.Label = r.caption(cell)
		}
		if cell.Error == "" {
			shown.Picture = sheet.Opaque(cell.Picture)
		}
		s.Cells = append(s.Cells, shown)
	}
	return s.Draw()
}

func (r *Result) labels(axis int) (labels []string) {
	for _, value := range r.Axes[axis].Values {
		labels = append(labels, diag.OneLine(r.resolved[axis].label(value)))
	}
	return labels
}

func (c Cell) remark() string {
	switch {
	case c.Error != "":
		return c.Error
	case c.Identical:
		return "as written"
	}
	return fmt.Sprintf("change %.3g", c.Change)
}

// Print lists the cells, with how far each is from the shader as written.
func (r *Result) Print(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, cell := range r.Cells {
		fmt.Fprintln(table, strings.Join(append(r.cellLabels(cell), cell.remark()), "\t"))
	}
	table.Flush()
}

func (r *Result) cellLabels(cell Cell) []string {
	labels := make([]string, len(r.resolved))
	for i, k := range r.resolved {
		labels[i] = diag.OneLine(k.label(cell.Values[i]))
	}
	return labels
}

func (r *Result) caption(cell Cell) string { return strings.Join(r.cellLabels(cell), " and ") }
