package diff

import (
	"image"
	"image/color"
	"math"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
)

// embers runs from the least difference to the largest. Its first colour stands out from any dim grey.
var embers = [...][3]float64{{60, 20, 110}, {150, 35, 115}, {225, 80, 60}, {250, 170, 30}, {255, 250, 200}}

// Picture shows where the pictures differ, brightest at the largest difference. Pixels that are the
// same show a dim grey copy of under, which is one of the two.
func (r *Result) Picture(under imageio.Picture) *image.RGBA {
	picture := sheet.Opaque(under)
	for i, gap := range r.gaps {
		x, y := i%r.Width, i/r.Width
		was := picture.RGBAAt(x, y)
		grey := uint8((int(was.R) + 2*int(was.G) + int(was.B)) / 20)
		colour := color.RGBA{grey, grey, grey, 0xff}
		if gap > 0 {
			colour = ember(float64(gap) / r.Largest)
		}
		picture.SetRGBA(x, y, colour)
	}
	return picture
}

func ember(share float64) color.RGBA {
	along := min(share, 1) * float64(len(embers)-1)
	stop := min(int(along), len(embers)-2)
	channel := func(c int) uint8 {
		return uint8(math.Round(embers[stop][c] + (along-float64(stop))*(embers[stop+1][c]-embers[stop][c])))
	}
	return color.RGBA{channel(0), channel(1), channel(2), 0xff}
}
