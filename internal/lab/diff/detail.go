package diff

import (
	"math"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// Detail returns how much fine detail a frame of floats has, as it is shown: the mean distance of a
// pixel from the middle of its four neighbours. A flat picture or an even slope has none.
func Detail(p imageio.Picture) float64 {
	if p.Width < 3 || p.Height < 3 {
		return 0
	}
	at := func(sample int) float64 { return float64(clamped(p.Floats[sample])) }
	sum, row := 0.0, 4*p.Width
	for y := 1; y < p.Height-1; y++ {
		for x := 1; x < p.Width-1; x++ {
			most := 0.0
			for i := y*row + 4*x; i%4 < 3; i++ {
				most = max(most, math.Abs(at(i)-(at(i-4)+at(i+4)+at(i-row)+at(i+row))/4))
			}
			sum += most
		}
	}
	return sum / float64((p.Width-2)*(p.Height-2))
}

// IsFlat reports whether a frame of floats shows as one colour.
func IsFlat(p imageio.Picture) bool {
	for i, x := range p.Floats {
		if i%4 < 3 && math.Abs(float64(clamped(x)-clamped(p.Floats[i%4]))) >= Level {
			return false
		}
	}
	return true
}
