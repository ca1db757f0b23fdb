package probe

import (
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/field"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// The limits on a sheet of steps.
const (
	maxSteps       = 400
	maxSheetPixels = 1 << 27
)

// Steps are the values of a function's variables, in order.
type Steps struct {
	Function string    `json:"function"`
	Steps    []*Result `json:"steps"`
	// Skipped names the matrices, structs and arrays, which have no picture.
	Skipped []string `json:"skipped"`

	sheet sheet.Sheet
}

// RunSteps looks at what a function is given, at each assignment in it, and at what it returns.
func RunSteps(ctx context.Context, subject *lab.Subject, pass *lab.Pass, f *tree.Func, options Options) (*Steps, error) {
	steps := &Steps{Function: f.Name, Skipped: []string{}}
	spots := slices.DeleteFunc(pass.Spots(f), func(spot *lab.Spot) bool {
		if !spot.IsPlain() && !slices.Contains(steps.Skipped, spot.Label) {
			steps.Skipped = append(steps.Skipped, spot.Label)
		}
		return !spot.IsPlain() || spot.IsCondition()
	})
	switch frame := subject.Frame; {
	case len(spots) == 0:
		return nil, fmt.Errorf("'%s' has no scalar or vector to paint", f.Name)
	case len(spots) > maxSteps:
		return nil, fmt.Errorf("'%s' has %d steps, and the limit for one sheet is %d", f.Name, len(spots), maxSteps)
	case len(spots)*frame.Width*frame.Height > maxSheetPixels:
		return nil, fmt.Errorf("%d steps of %dx%d pass the limit of %d pixels for one sheet; give a smaller --size", len(spots), frame.Width, frame.Height, maxSheetPixels)
	}
	inspector, err := mount(ctx, subject, spots, options.Visit)
	if err != nil {
		return nil, err
	}
	shown := map[string]bool{}
	for i, spot := range spots {
		step, err := read(ctx, subject, inspector, i, spot, options)
		if err != nil {
			return nil, err
		}
		steps.Steps = append(steps.Steps, step)
		// A step with one flat value is shown only if its variable has no other step on the sheet.
		again := slices.ContainsFunc(spots[i+1:], func(later *lab.Spot) bool { return later.Label == spot.Label })
		if !step.IsFlat() || step.Reached < step.Pixels || !again && !shown[spot.Label] {
			steps.sheet.Cells, shown[spot.Label] = append(steps.sheet.Cells, step.cell(len(steps.Steps), spot, inspector.Width, inspector.Height)), true
		}
		step.DropPixels()
	}
	steps.sheet.Title = f.Name + ", step by step"
	steps.sheet.Subtitle = options.Visit.phrase() + "; each on its own scale, with x, y and z as red, green and blue"
	steps.sheet.Columns = int(math.Ceil(math.Sqrt(float64(len(steps.sheet.Cells)) * 1.6 * float64(inspector.Height+50) / float64(inspector.Width))))
	return steps, nil
}

func (r *Result) cell(number int, spot *lab.Spot, width, height int) sheet.Cell {
	var picture image.Image
	if r.IsFlat() && r.Reached == r.Pixels {
		card := sheet.NewCanvas(width, height)
		card.Fill(card.Rect, sheet.Rule)
		text := card.Fit(sheet.Heading, lab.Tuple(r.Components, func(c *field.Component) string { return c.Min.String() }), width-8)
		card.Text((width-card.Width(sheet.Heading, text))/2, height/2+6, sheet.Heading.In(sheet.Faint), text)
		picture = card
	} else {
		picture = r.Paint(field.Sea)
	}
	return sheet.Cell{Picture: picture, Label: spot.Source(), Remark: fmt.Sprintf("%d  ·  line %s  ·  %s", number, r.place, r.Range())}
}

// Print writes a line for each step.
func (s *Steps) Print(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "step\tline\ttype\tvalue\trange")
	for i, step := range s.Steps {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", i+1, step.place, step.Type, lab.Clip(step.Expression, 40), step.Range())
	}
	table.Flush()
	if len(s.Skipped) > 0 {
		fmt.Fprintf(w, "not scalars or vectors, so not painted: %s\n", lab.Listed(s.Skipped))
	}
}

// Page draws the sheet.
func (s *Steps) Page() *sheet.Canvas { return s.sheet.Draw() }
