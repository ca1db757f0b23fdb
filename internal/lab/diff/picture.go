package diff

import (
	"image"
	"image/color"
	"math"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab/field"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
)

// faintest is where the least difference lies on the ramp, whose dark end would be lost among the greys.
const faintest = 48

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
			colour = field.Heat[faintest+int(math.Round(min(1, float64(gap)/r.Largest)*(255-faintest)))]
		}
		picture.SetRGBA(x, y, colour)
	}
	return picture
}
