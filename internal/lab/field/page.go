package field

import (
	"image"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
)

// The dimensions of a page's parts, in pixels.
const (
	leastWidth      = 560
	widestPart      = 320
	gutter          = 16
	histogramHeight = 36
	barHeight       = 10
	legendHeight    = histogramHeight + barHeight + 2*sheet.LineHeight + 4
)

// Layout puts the field under a title, and magnifies a small one. Beneath it come a vector's components, each on its own scale,
// then the scales with their histograms, and then a key to the marks.
func (f *Field) Layout(title, subtitle string, ramp *Ramp) *sheet.Layout {
	n, width := len(f.Components), max(f.picture.Width, leastWidth)
	zoom := max(leastWidth/max(f.picture.Width, f.picture.Height), 1)
	size := image.Pt(f.picture.Width, f.picture.Height).Mul(zoom)
	column := (width - (n-1)*gutter) / n
	part, legendTop := image.Pt(max(min(column, size.X/n, widestPart), 1), 0), gutter
	if n > 1 {
		part.Y = max(size.Y*part.X/size.X, 1)
		legendTop += part.Y + 8
	}
	key, keyHeight := f.key(), 0
	if len(key) > 0 {
		keyHeight = sheet.LineHeight + 8
	}
	return &sheet.Layout{
		Title: title, Subtitle: subtitle, Width: width, Size: size, Paint: f.painter(ramp).magnified(zoom),
		FooterHeight: legendTop + legendHeight + keyHeight + sheet.Margin - 6,
		Footer: func(footer *sheet.Canvas) {
			f.count()
			for i, c := range f.Components {
				x, paint := sheet.Margin+i*(column+gutter), f.componentPainter(c, ramp, part)
				for y := range part.Y {
					paint(footer.Pix[footer.PixOffset(x, gutter+y):], y)
				}
				f.legend(footer, c, ramp, x, legendTop, column)
			}
			drawKey(footer, key, sheet.Margin, legendTop+legendHeight+8)
		},
	}
}

func drawKey(page *sheet.Canvas, key []keyEntry, x, y int) {
	for _, entry := range key {
		if entry.mark != nil {
			for dy := range 14 {
				for dx := range 22 {
					page.SetRGBA(x+dx, y+dy, entry.mark.at(dx, dy))
				}
			}
			x += 29
		}
		x = page.Text(x, y+12, sheet.Remark, entry.text) + 22
	}
}

type keyEntry struct {
	mark *mark
	text string
}

func (f *Field) key() (key []keyEntry) {
	nan, infinite := 0, 0
	for _, c := range f.Components {
		nan, infinite = max(nan, c.NaN), max(infinite, c.Infinite)
	}
	if len(f.Components) == 2 && f.Reached > 0 && !f.IsFlat() {
		key = append(key, keyEntry{nil, "x is red, y is green, and each square is " + lab.Number(f.square()).String() + " wide"})
	}
	add := func(m *mark, name string, pixels int) {
		if pixels > 0 {
			key = append(key, keyEntry{m, name + ", " + f.share(pixels)})
		}
	}
	add(&nanMark, "NaN", nan)
	add(&infiniteMark, "infinite", infinite)
	add(&neverMark, "never got there", f.Pixels-f.Reached)
	return key
}

// legend draws a component's histogram, standing on its scale.
func (f *Field) legend(page *sheet.Canvas, c *Component, unsigned *Ramp, left, top, width int) {
	h := c.Histogram
	low, high := float64(h.Low), float64(h.High)
	s, ramp := c.colours(unsigned)
	base, most := top+histogramHeight, max(slices.Max(h.Counts), 1)
	baseline := base + barHeight + sheet.LineHeight
	caption := "mean " + c.Mean.String()
	if c.Finite == 0 {
		caption = "no finite value"
	} else if c.Min == c.Max {
		caption = "always " + c.Min.String()
	}
	x := left
	if len(f.Components) > 1 {
		x = page.Text(x, baseline+sheet.LineHeight, sheet.Code.In(sheet.Accent), c.Name) + 8
	}
	page.Text(x, baseline+sheet.LineHeight, sheet.Remark, caption)
	if c.Finite == 0 || low == high {
		return
	}
	for i, count := range h.Counts {
		from, to := left+i*width/bins, left+(i+1)*width/bins
		if to-from > 3 {
			to--
		}
		page.Fill(image.Rect(from, base-(count*histogramHeight+most-1)/most, to, base), sheet.Dim)
	}
	for x := range width {
		page.Fill(image.Rect(left+x, base+2, left+x+1, base+2+barHeight), ramp[s.level(low+(high-low)*(float64(x)+0.5)/float64(width))])
	}
	from, to := c.ends(low, high)
	free := page.Text(left, baseline, sheet.Code, from) + 10
	end := left + width - page.Width(sheet.Code, to)
	page.Text(end, baseline, sheet.Code, to)
	for _, tick := range sheet.Ticks(low, high, width/90) {
		text := lab.Number(tick).String()
		x, half := left+int((tick-low)/(high-low)*float64(width)), page.Width(sheet.Code, text)/2
		if x-half > free && x+half+10 < end {
			page.Fill(image.Rect(x, base+2+barHeight, x+1, base+6+barHeight), sheet.Faint)
			free = page.Text(x-half, baseline, sheet.Code.In(sheet.Faint), text) + 10
		}
	}
}
