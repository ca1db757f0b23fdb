package field

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"runtime"
	"sync"

	"github.com/welkin-gfx/welkin/internal/lab/sheet"
)

// A Ramp is the colours of a scale, from its low end up.
type Ramp [256]color.RGBA

func newRamp(stops ...uint32) *Ramp {
	ramp := new(Ramp)
	for i := range ramp {
		at := float64(i) / float64(len(ramp)-1) * float64(len(stops)-1)
		k := min(int(at), len(stops)-2)
		channel := func(shift int) uint8 {
			from, to := float64(uint8(stops[k]>>shift)), float64(uint8(stops[k+1]>>shift))
			return uint8(from + (to-from)*(at-float64(k)) + 0.5)
		}
		ramp[i] = color.RGBA{channel(16), channel(8), channel(0), 0xff}
	}
	return ramp
}

// Each ramp grows steadily lighter away from its zero, so that it reads without its hues.
var (
	Sea       = newRamp(0x0a0e27, 0x1c3566, 0x1d6386, 0x26928f, 0x62bb8a, 0xbddc94, 0xfdf9d6)
	Heat      = newRamp(0x08060f, 0x35134d, 0x7b1f5c, 0xbf3a48, 0xec7430, 0xfbbb4a, 0xfff8d0)
	diverging = newRamp(0xd6f1ff, 0x62b4ee, 0x2a6db5, 0x1c3560, 0x111216, 0x5c271c, 0xb4521f, 0xf09a3e, 0xffecc2)
)

// A mark is striped in two colours, so that no scale can be mistaken for it.
type mark [2]color.RGBA

var (
	nanMark      = mark{sheet.Alarm, {0xff, 0x9c, 0xec, 0xff}}
	infiniteMark = mark{{0x1f, 0xe8, 0x4a, 0xff}, {0xb4, 0xff, 0xc0, 0xff}}
	neverMark    = mark{{0x3a, 0x3d, 0x44, 0xff}, {0x50, 0x54, 0x5c, 0xff}}
)

func (m *mark) at(x, y int) color.RGBA { return m[(x+y)/4%2] }

func markOf(x float32) *mark {
	switch {
	case x == x:
		return &infiniteMark
	case math.Float32bits(x) == Never:
		return &neverMark
	}
	return &nanMark
}

// A scale takes a range of values to 256 levels.
type scale struct{ zero, gain float64 }

// newScale puts 0 in the middle of a range that has both signs.
func newScale(low, high float64) (s scale, signed bool) {
	if signed = low < 0 && high > 0; signed {
		high = max(-low, high)
		low = -high
	}
	if low == high {
		return scale{low - 1, 128}, false
	}
	return scale{low, 256 / (high - low)}, signed
}

func (s scale) level(x float64) int { return step((x-s.zero)*s.gain, 256) }

func (s scale) byte(x float32) uint8 { return uint8(s.level(float64(x))) }

// colours returns how a component is painted alone.
func (c *Component) colours(unsigned *Ramp) (scale, *Ramp) {
	s, signed := newScale(float64(c.Histogram.Low), float64(c.Histogram.High))
	if signed {
		return s, diverging
	}
	return s, unsigned
}

// Paint shows a scalar on a ramp, and a vector's x, y and z as red, green and blue. A vec2 is usually a
// place, so it is chequered too, which shows how it is scaled and bent.
func (f *Field) Paint(ramp *Ramp) *image.RGBA {
	if len(f.Components) == 1 {
		return f.paintComponent(f.Components[0], ramp, 1)
	}
	var scales [3]scale
	for i, c := range f.Components[:min(len(f.Components), 3)] {
		scales[i] = f.channelScale(c)
	}
	perSquare := 1 / f.square()
	painted := image.NewRGBA(image.Rect(0, 0, f.picture.Width, f.picture.Height))
	eachRow(f.picture.Height, func(y int) {
		row, into := f.picture.Floats[y*painted.Stride:], painted.Pix[y*painted.Stride:]
		for x := range f.picture.Width {
			pixel := (*[4]float32)(row[4*x:])
			colour := color.RGBA{R: scales[0].byte(pixel[0]), G: scales[1].byte(pixel[1]), B: scales[2].byte(pixel[2])}
			if len(f.Components) == 2 {
				odd := int(math.Floor(float64(pixel[0])*perSquare)+math.Floor(float64(pixel[1])*perSquare)) & 1
				soft := func(level uint8) uint8 { return uint8((40 + int(level)*3/4) * (8 - odd) / 8) }
				colour.R, colour.G, colour.B = soft(colour.R), soft(colour.G), soft(150)
			}
			for _, value := range pixel {
				if !isFinite(value) {
					if colour = markOf(value).at(x, y); value != value {
						break
					}
				}
			}
			set(into[4*x:], colour)
		}
	})
	return painted
}

func set(pixel []uint8, colour color.RGBA) {
	pixel[0], pixel[1], pixel[2], pixel[3] = colour.R, colour.G, colour.B, 0xff
}

// eachRow shares rows out among the cores.
func eachRow(rows int, paint func(y int)) {
	var group sync.WaitGroup
	threads := runtime.GOMAXPROCS(0)
	for thread := range threads {
		group.Go(func() {
			for y := thread * rows / threads; y < (thread+1)*rows/threads; y++ {
				paint(y)
			}
		})
	}
	group.Wait()
}

// square returns the side of a vec2's squares: the power of ten that gives from 3 to 30 across.
func (f *Field) square() float64 {
	span := 0.0
	for _, c := range f.Components {
		span = max(span, float64(c.Histogram.High-c.Histogram.Low))
	}
	return math.Pow(10, math.Floor(math.Log10(cmp.Or(span, 1)/3)))
}

// channelScale leaves what may be a colour as it is, and stretches any other vector a component at a time.
func (f *Field) channelScale(c *Component) scale {
	low, high, isColour := 0.0, 0.0, len(f.Components) > 2
	for _, other := range f.Components[:min(len(f.Components), 3)] {
		low, high = min(low, float64(other.Histogram.Low)), max(high, float64(other.Histogram.High))
	}
	switch {
	case isColour && low == 0 && high > 0.5 && high < 1.5:
		return scale{0, 256}
	case isColour && low == 0 && high > 0:
		return scale{0, 256 / high}
	}
	s, _ := newScale(float64(c.Histogram.Low), float64(c.Histogram.High))
	return s
}

// paintComponent takes one pixel in so many, each way.
func (f *Field) paintComponent(c *Component, unsigned *Ramp, stride int) *image.RGBA {
	s, ramp := c.colours(unsigned)
	painted := image.NewRGBA(image.Rect(0, 0, max(f.picture.Width/stride, 1), max(f.picture.Height/stride, 1)))
	eachRow(painted.Rect.Dy(), func(y int) {
		row, into := f.picture.Floats[4*y*stride*f.picture.Width+c.index:], painted.Pix[y*painted.Stride:]
		for x := range painted.Rect.Dx() {
			var colour color.RGBA
			if value := row[4*x*stride]; isFinite(value) {
				colour = ramp[s.level(float64(value))]
			} else {
				colour = markOf(value).at(x, y)
			}
			set(into[4*x:], colour)
		}
	})
	return painted
}
