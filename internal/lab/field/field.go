// Package field measures and paints a value that every pixel has.
package field

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
)

// Never is the bits of the NaN that marks a pixel with no value. Arithmetic does not make it.
const Never = 0x7fc1ab1e

// A Field is a scalar or a vector for each pixel.
type Field struct {
	picture imageio.Picture
	// Reached counts the pixels that have a value.
	Reached    int          `json:"reached"`
	Pixels     int          `json:"pixels"`
	Components []*Component `json:"components"`
}

// A Component is one number of a field. All but the counts of NaN and infinity are over its finite
// values, and are zero if it has none.
type Component struct {
	Name      string     `json:"name"`
	Min       lab.Number `json:"min"`
	Max       lab.Number `json:"max"`
	Mean      lab.Number `json:"mean"`
	Finite    int        `json:"finite"`
	NaN       int        `json:"nan"`
	Infinite  int        `json:"infinite"`
	Histogram Histogram  `json:"histogram"`

	index int
}

// A Histogram has even bins from Low to High, which is also the range that is painted. Its first and last
// bins hold the values beyond.
type Histogram struct {
	Low    lab.Number `json:"low"`
	High   lab.Number `json:"high"`
	Counts []int      `json:"counts"`
}

const bins = 64

// New measures a picture of floats, of which each pixel uses the first size. If a range is given, it
// takes the place of the automatic one.
func New(picture imageio.Picture, size int, given *[2]float64) *Field {
	f := &Field{picture: picture, Pixels: picture.Width * picture.Height}
	var group sync.WaitGroup
	for i := range size {
		c := &Component{Name: "xyzw"[i : i+1], index: i}
		f.Components = append(f.Components, c)
		group.Go(func() {
			low, high := c.autoRange(c.measure(picture.Floats))
			if given != nil {
				low, high = given[0], given[1]
			}
			c.count(picture.Floats, low, high)
		})
	}
	group.Wait()
	f.Reached = f.Components[0].Finite + f.Components[0].NaN + f.Components[0].Infinite
	return f
}

func isFinite(x float32) bool { return x-x == 0 }

// measure returns a sorted sample of the finite values.
func (c *Component) measure(floats []float32) (sample []float32) {
	const sampleSize = 4096
	stride, due := len(floats)/4/sampleSize|1, 1
	low, high, sum := float32(math.Inf(1)), float32(math.Inf(-1)), 0.0
	for i := c.index; i < len(floats); i += 4 {
		switch x := floats[i]; {
		case isFinite(x):
			if x < low {
				low = x
			}
			if x > high {
				high = x
			}
			c.Finite++
			sum += float64(x)
			if due--; due == 0 {
				sample, due = append(sample, x), stride
			}
		case x == x:
			c.Infinite++
		case math.Float32bits(x) != Never:
			c.NaN++
		}
	}
	if c.Finite > 0 {
		c.Min, c.Max, c.Mean = lab.Number(low), lab.Number(high), lab.Number(sum/float64(c.Finite))
	}
	slices.Sort(sample)
	return sample
}

// autoRange is from the least value to the greatest, unless a few far ones would flatten the rest.
func (c *Component) autoRange(sample []float32) (low, high float64) {
	const tail, spread = 100, 0.75
	low, high = float64(c.Min), float64(c.Max)
	if n := len(sample); n > tail {
		from, to := float64(sample[n/tail]), float64(sample[n-1-n/tail])
		if to > from && from-low > spread*(to-from) {
			low = from
		}
		if to > from && high-to > spread*(to-from) {
			high = to
		}
	}
	return low, high
}

func (c *Component) count(floats []float32, low, high float64) {
	counts, scale := make([]int, bins), 0.0
	if high > low {
		scale = bins / (high - low)
	}
	if c.Min == c.Max {
		counts[step((float64(c.Min)-low)*scale, bins)], floats = c.Finite, nil
	}
	for i := c.index; i < len(floats); i += 4 {
		if x := floats[i]; isFinite(x) {
			counts[step((float64(x)-low)*scale, bins)]++
		}
	}
	c.Histogram = Histogram{lab.Number(low), lab.Number(high), counts}
}

// step clamps x to a whole number below n.
func step(x float64, n int) int {
	switch {
	case x >= float64(n):
		return n - 1
	case x > 0:
		return int(x)
	}
	return 0
}

// IsFlat reports whether every pixel that has a value has the same finite one.
func (f *Field) IsFlat() bool {
	return !slices.ContainsFunc(f.Components, func(c *Component) bool { return c.Finite == 0 || c.Finite < f.Reached || c.Min != c.Max })
}

// Range describes the values in a few words.
func (f *Field) Range() string {
	if f.Reached == 0 {
		return "never reached"
	}
	if f.IsFlat() {
		return "always " + lab.Tuple(f.Components, func(c *Component) string { return c.Min.String() })
	}
	var parts []string
	low, high, nan, infinite := math.Inf(1), math.Inf(-1), 0, 0
	for _, c := range f.Components {
		if nan, infinite = nan+c.NaN, infinite+c.Infinite; c.Finite > 0 {
			low, high = min(low, float64(c.Min)), max(high, float64(c.Max))
		}
	}
	if low <= high {
		parts = append(parts, fmt.Sprintf("%v to %v", lab.Number(low), lab.Number(high)))
	}
	if nan > 0 {
		parts = append(parts, "NaN")
	}
	if infinite > 0 {
		parts = append(parts, "infinite")
	}
	return strings.Join(parts, ", ")
}

// Raw returns the values as a colour: a scalar as grey, and with 0 for a missing z and 1 for a missing w.
// A pixel with no value is NaN, with an alpha of 0 unless the field is a vec4.
func (f *Field) Raw() imageio.Picture {
	raw := f.picture
	if len(f.Components) == 4 {
		return raw
	}
	raw.Floats = slices.Clone(raw.Floats)
	for pixel := range slices.Chunk(raw.Floats, 4) {
		never := math.Float32bits(pixel[0]) == Never
		if len(f.Components) == 1 {
			pixel[1], pixel[2] = pixel[0], pixel[0]
		}
		if pixel[3] = 1; never {
			pixel[3] = 0
		}
	}
	return raw
}

// Print writes each component's figures and histogram.
func (f *Field) Print(w io.Writer) {
	if f.Reached < f.Pixels {
		fmt.Fprintf(w, "%d of %d pixels (%s) never got there\n", f.Pixels-f.Reached, f.Pixels, f.share(f.Pixels-f.Reached))
	}
	for _, c := range f.Components {
		name, indent := "", ""
		if len(f.Components) > 1 {
			name, indent = c.Name+"  ", "   "
		}
		var figures []string
		if c.Finite > 0 {
			figures = append(figures, fmt.Sprintf("min %v   max %v   mean %v", c.Min, c.Max, c.Mean))
		}
		if c.NaN > 0 {
			figures = append(figures, fmt.Sprintf("NaN in %d pixels (%s)", c.NaN, f.share(c.NaN)))
		}
		if c.Infinite > 0 {
			figures = append(figures, fmt.Sprintf("infinite in %d pixels (%s)", c.Infinite, f.share(c.Infinite)))
		}
		if len(figures) > 0 {
			fmt.Fprintln(w, name+strings.Join(figures, "   "))
		}
		if h := c.Histogram; c.Min < c.Max {
			low, high := c.ends(float64(h.Low), float64(h.High))
			fmt.Fprintf(w, "%s%s %s %s\n", indent, low, sparkline(h.Counts), high)
		}
	}
}

func (f *Field) share(pixels int) string { return lab.Percent(float64(pixels) / float64(f.Pixels)) }

// ends labels a range, and shows where values lie beyond it.
func (c *Component) ends(low, high float64) (from, to string) {
	if from = lab.Number(low).String(); float64(c.Min) < low {
		from = "≤" + from
	}
	if to = lab.Number(high).String(); float64(c.Max) > high {
		to = "≥" + to
	}
	return from, to
}

func sparkline(counts []int) string {
	levels, most := []rune(" ▁▂▃▄▅▆▇█"), max(slices.Max(counts), 1)
	line := make([]rune, len(counts))
	for i, n := range counts {
		line[i] = levels[(n*(len(levels)-1)+most-1)/most]
	}
	return string(line)
}

// Forget lets the pixels go, and keeps the figures.
func (f *Field) Forget() { f.picture.Floats = nil }
