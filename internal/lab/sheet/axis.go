package sheet

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"
)

// Dim is for bars, which should not outshine a picture.
var Dim = color.RGBA{0x5a, 0x64, 0x74, 0xff}

// Ticks returns round numbers from low to high, about as many as wanted.
func Ticks(low, high float64, wanted int) (ticks []float64) {
	rough := (high - low) / float64(max(wanted, 2))
	if !(rough > 0) {
		return []float64{low}
	}
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	switch ratio := rough / step; {
	case ratio > 7:
		step *= 10
	case ratio > 3:
		step *= 5
	case ratio > 1.5:
		step *= 2
	}
	first := math.Ceil(low / step)
	for i := 0.0; i <= 20+2*float64(wanted) && (first+i)*step <= high; i++ {
		ticks = append(ticks, (first+i)*step)
	}
	return ticks
}

// PasteInto copies a picture to fill a rectangle. It blends no pixels, so that every colour is a true one.
func (c *Canvas) PasteInto(r image.Rectangle, picture image.Image) {
	if r.Size() == picture.Bounds().Size() {
		c.Paste(r.Min.X, r.Min.Y, picture)
		return
	}
	draw.NearestNeighbor.Scale(c.RGBA, r, picture, picture.Bounds(), draw.Src, nil)
}
