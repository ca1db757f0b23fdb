// Package imageio moves pictures between memory and files.
//
// Going out, a [Writer] takes a picture in strips, top first, so that a poster
// never has to be in memory whole, and [WriteFile] lets a file appear only once
// it is complete. Coming in, [Decode] turns a picture file into texels, with the help
// of ffmpeg for a few formats. Neither direction applies gamma, and only an EXR written with [RGBA]
// is premultiplied: shaders keep data in pictures as often as they keep colours.
package imageio

import (
	"fmt"
	"math"
)

// Picture is a block of RGBA pixels with straight alpha, top row first.
// Exactly one of Bytes and Floats is set, with four values to a pixel.
type Picture struct {
	Width, Height int
	Bytes         []uint8
	Floats        []float32

	// Grey tells that the source has one channel. It is repeated in R, G and
	// B, and alpha is opaque.
	Grey bool

	// Smaller is the same layer in the next mipmap level, if the file has every level. A volume loses
	// slices from level to level, so only its first ones have it.
	Smaller *Picture
}

// NextLevel returns the next mipmap level of a texture's layers, or nil if they came with none.
func NextLevel(layers []Picture) (next []Picture) {
	for _, layer := range layers {
		if layer.Smaller != nil {
			next = append(next, *layer.Smaller)
		}
	}
	return next
}

// NewPicture returns a picture of zeros, in floats or in bytes.
func NewPicture(width, height int, floats bool) Picture {
	if floats {
		return Picture{Width: width, Height: height, Floats: make([]float32, 4*width*height)}
	}
	return Picture{Width: width, Height: height, Bytes: make([]uint8, 4*width*height)}
}

// Rows returns the rows from top up to but not including bottom, which share
// their pixels with p.
func (p Picture) Rows(top, bottom int) Picture {
	from, to := 4*p.Width*top, 4*p.Width*bottom
	p.Height = bottom - top
	if p.Floats != nil {
		p.Floats = p.Floats[from:to]
	} else {
		p.Bytes = p.Bytes[from:to]
	}
	return p
}

// AlphaRange returns the range that holds 1 and every pixel's alpha. Its ends are NaN if any alpha is.
func (p Picture) AlphaRange() (low, high float32) {
	low, high = 1, 1
	for i := 3; i < 4*p.Width*p.Height; i += 4 {
		if alpha := p.value(i); alpha != 1 {
			low, high = min(low, alpha), max(high, alpha)
		}
	}
	return low, high
}

// MakeOpaque sets every pixel's alpha to 1.
func (p Picture) MakeOpaque() {
	for i := 3; i < len(p.Floats); i += 4 {
		p.Floats[i] = 1
	}
	for i := 3; i < len(p.Bytes); i += 4 {
		p.Bytes[i] = 0xff
	}
}

// value returns sample i as a float, however the picture holds it.
func (p Picture) value(i int) float32 {
	if p.Floats != nil {
		return p.Floats[i]
	}
	return float32(p.Bytes[i]) / 255
}

// Quantise maps 0..1 to 0..full as GL does: clamped, NaN as 0, and the float32
// product rounded to the nearest integer, ties to even.
func Quantise(v, full float32) uint16 {
	if !(v > 0) {
		return 0
	}
	if v > 1 {
		v = 1
	}
	// At 2²³ a float32 has no fraction, so the sum rounds, and its low bits
	// are the integer. The conversion keeps the product from being fused.
	return uint16(math.Float32bits(float32(v*full) + 1<<23))
}

// The largest picture that [Decode] accepts.
const (
	MaxSide      = 16384
	MaxPixels    = 1 << 27
	MaxFileBytes = 1 << 30 // for its callers to check, before they read a file
)

// CheckSize judges a size that a file declares, before memory is spent on it.
func CheckSize(width, height int64) error {
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("it declares a size of %dx%d, which has no pixels", width, height)
	case width > MaxSide || height > MaxSide:
		return fmt.Errorf("it declares a size of %dx%d, and the limit is %d a side", width, height, MaxSide)
	case width*height > MaxPixels:
		return fmt.Errorf("it declares a size of %dx%d, and the limit is %d pixels", width, height, MaxPixels)
	}
	return nil
}
