package cost

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/field"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

const (
	shownLines     = 10
	shownFunctions = 5
	textWidth      = 64
)

// Print writes the work, the hottest lines and functions, and the loops.
func (r *Report) Print(w io.Writer) {
	fmt.Fprintf(w, "work per pixel in %s, in issue slots\n", diag.OneLine(r.Pass))
	r.heat.Print(w)
	fmt.Fprintf(w, "lane occupancy: at most %s, in packets of %d pixels\n", lab.Percent(r.Occupancy), r.Lanes)
	if r.Sampled < r.Pixels {
		fmt.Fprintf(w, "occupancy and the tables are from %d of the %d pixels\n", r.Sampled, r.Pixels)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	if len(r.Lines) > 0 {
		fmt.Fprintln(table, "\nline\tshare\t\truns\tlanes\tsource")
	}
	for _, line := range r.Lines[:min(len(r.Lines), shownLines)] {
		bar := strings.Repeat("━", int(math.Ceil(10*line.Share/r.Lines[0].Share)))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", r.name(line.Place), lab.Percent(line.Share), bar, count(line.Runs), lab.Percent(line.Occupancy), lab.Clip(line.Text, textWidth))
	}
	if len(r.Functions) > 1 {
		fmt.Fprintln(table, "\nfunction\tshare\tcalls")
		for _, f := range r.Functions[:min(len(r.Functions), shownFunctions)] {
			fmt.Fprintf(table, "%s\t%s\t%s\n", f.Name, lab.Percent(f.Share), count(f.Calls))
		}
	}
	if len(r.Loops) > 0 {
		fmt.Fprintln(table, "\nloop\truns\tmean trips\tmost\tlanes\tsource")
	}
	for _, l := range r.Loops {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\n", r.name(l.Place), count(l.Runs), count(l.MeanTrips), l.MaxTrips, lab.Percent(l.Occupancy), lab.Clip(l.Text, textWidth))
	}
}

func count(mean float64) string {
	if mean < 1 {
		return strconv.FormatFloat(mean, 'g', 2, 64)
	}
	return strings.TrimSuffix(strconv.FormatFloat(mean, 'f', 1, 64), ".0")
}

func (r *Report) name(p Place) string {
	if p.Line == 0 {
		return "-"
	}
	return r.subject.Place(p.File, p.Line).String()
}

// Page paints each pixel's work.
func (r *Report) Page() *sheet.Canvas {
	subtitle := fmt.Sprintf("%s, in issue slots; lane occupancy at most %s", diag.OneLine(r.Pass), lab.Percent(r.Occupancy))
	return r.heat.Layout("Work per pixel", subtitle, field.Heat).Draw()
}
