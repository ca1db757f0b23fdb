// Package diff measures how far apart two pictures are.
//
// A pixel differs by the most that any of its channels does, where black to white is 1. The score is
// the mean of that over the picture.
package diff

import (
	"fmt"
	"io"
	"math"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// Level is one step of an 8-bit channel.
const Level = 1.0 / 255

// A Result says how two pictures differ.
type Result struct {
	Score     float64 `json:"score"`
	Largest   float64 `json:"largest"`
	LargestAt [2]int  `json:"largest_at"` // from the bottom left, as a shader counts
	Differing int     `json:"differing_pixels"`
	Width     int     `json:"width"`
	Height    int     `json:"height"`

	gaps []float32 // of each pixel
}

// Pictures compares all four channels. If either picture has 8 bits, the other is first rounded as a PNG
// would be. Otherwise numbers outside 0 to 1 count too, and a NaN is 1 away from all but a NaN.
func Pictures(a, b imageio.Picture) (*Result, error) {
	if a.Width != b.Width || a.Height != b.Height {
		return nil, fmt.Errorf("the pictures differ in size: %dx%d and %dx%d", a.Width, a.Height, b.Width, b.Height)
	}
	if a.Floats != nil && b.Floats != nil {
		return compare(a, 4, func(i int) float64 { return floatGap(float64(a.Floats[i]), float64(b.Floats[i])) }), nil
	}
	return compare(a, 4, func(i int) float64 { return math.Abs(rounded(a, i)-rounded(b, i)) / 255 }), nil
}

// Shown compares two frames of floats, of one size, as a screen shows them: clamped, and without alpha.
// They are not rounded, so that changes too small to see can still be ranked.
func Shown(a, b imageio.Picture) *Result {
	return compare(a, 3, func(i int) float64 { return math.Abs(float64(clamped(a.Floats[i])) - float64(clamped(b.Floats[i]))) })
}

// SameBits reports whether two frames of floats, of one size, are the same in every bit.
func SameBits(a, b imageio.Picture) bool {
	for i, x := range a.Floats {
		if math.Float32bits(x) != math.Float32bits(b.Floats[i]) {
			return false
		}
	}
	return true
}

func compare(shape imageio.Picture, channels int, gapAt func(sample int) float64) *Result {
	r := &Result{Width: shape.Width, Height: shape.Height, gaps: make([]float32, shape.Width*shape.Height)}
	for pixel := range r.gaps {
		gap := 0.0
		for channel := range channels {
			gap = max(gap, gapAt(4*pixel+channel))
		}
		if gap > r.Largest {
			r.Largest, r.LargestAt = gap, [2]int{pixel % r.Width, r.Height - 1 - pixel/r.Width}
		}
		if gap > 0 {
			r.Differing++
		}
		r.gaps[pixel] = float32(gap)
		r.Score += gap
	}
	r.Score /= float64(len(r.gaps))
	return r
}

func floatGap(x, y float64) float64 {
	switch gap := math.Abs(x - y); {
	case x == y || math.IsNaN(x) && math.IsNaN(y):
		return 0
	case gap < 1:
		return gap
	}
	return 1
}

// clamped takes a NaN to 0, as the renderer does.
func clamped(x float32) float32 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

func rounded(p imageio.Picture, sample int) float64 {
	if p.Floats == nil {
		return float64(p.Bytes[sample])
	}
	return float64(imageio.Quantise(p.Floats[sample], 255))
}

// Print describes the result to people.
func (r *Result) Print(w io.Writer) {
	if r.Differing == 0 {
		fmt.Fprintf(w, "score 0: all %dx%d pixels are the same\n", r.Width, r.Height)
		return
	}
	fmt.Fprintf(w, "score %.3g: %d of %dx%d pixels differ (%.3g%%), the most by %.3g at %d,%d\n", r.Score, r.Differing, r.Width, r.Height,
		100*float64(r.Differing)/float64(len(r.gaps)), r.Largest, r.LargestAt[0], r.LargestAt[1])
}
