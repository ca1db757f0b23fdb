package imageio

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/webp"
)

// Decode reads a PNG, JPEG, WebP or OpenEXR file, told by its content. The
// name is only for messages. Texels are as stored: no gamma, colour profile or
// orientation tag is applied, and the colour under a clear texel survives.
// OpenEXR and 16-bit PNG come as Floats, the rest as Bytes.
func Decode(name string, data []byte) (Picture, error) {
	var (
		format string
		p      Picture
		err    error
	)
	switch {
	case hasAt(data, 0, pngSignature):
		format = "PNG"
		p, err = decodeWith(data, png.DecodeConfig, png.Decode, fullRange)
	case hasAt(data, 0, "\xff\xd8\xff"):
		format = "JPEG"
		p, err = decodeWith(data, jpeg.DecodeConfig, jpeg.Decode, fullRange)
	case hasAt(data, 0, "RIFF") && hasAt(data, 8, "WEBP"):
		format = "WebP"
		p, err = decodeWebP(data)
	case hasAt(data, 0, exrSignature):
		format = "OpenEXR"
		p, err = decodeEXR(data)
	case len(data) == 0:
		return Picture{}, fmt.Errorf("%s: the file is empty", name)
	default:
		return Picture{}, fmt.Errorf("%s: not a PNG, JPEG, WebP or OpenEXR picture: it begins %q", name, data[:min(len(data), 16)])
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("it is cut short")
	}
	if err != nil {
		return Picture{}, fmt.Errorf("%s: cannot read this %s file: %w", name, format, err)
	}
	return p, nil
}

func hasAt(data []byte, at int, text string) bool {
	return len(data) >= at && bytes.HasPrefix(data[at:], []byte(text))
}

func decodeWebP(data []byte) (Picture, error) {
	const flagsAt, animated = 20, 1 << 1
	if hasAt(data, 12, "VP8X") && len(data) > flagsAt && data[flagsAt]&animated != 0 {
		return Picture{}, errors.New("it is animated; save one frame of it")
	}
	return decodeWith(data, webp.DecodeConfig, webp.Decode, studioRange)
}

// decodeWith runs a library's decoder, once the declared size has passed.
func decodeWith(data []byte, config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error), levels yCbCrRange) (Picture, error) {
	size, err := config(bytes.NewReader(data))
	if err != nil {
		return Picture{}, err
	}
	if err := checkSize(int64(size.Width), int64(size.Height)); err != nil {
		return Picture{}, err
	}
	decoded, err := decode(bytes.NewReader(data))
	if err != nil {
		return Picture{}, err
	}
	return fromImage(decoded, levels), nil
}

// fromImage takes the texels of a freshly decoded image, whose origin is zero.
// It stays clear of color.Color's RGBA method wherever there is alpha, since
// that premultiplies. The decoders use image.RGBA and RGBA64 only when opaque.
func fromImage(decoded image.Image, levels yCbCrRange) Picture {
	p := Picture{Width: decoded.Bounds().Dx(), Height: decoded.Bounds().Dy()}
	switch m := decoded.(type) {
	case *image.NRGBA:
		p.Bytes = m.Pix
	case *image.RGBA:
		p.Bytes = m.Pix
	case *image.NRGBA64:
		p.Floats = unitFloats(m.Pix)
	case *image.RGBA64:
		p.Floats = unitFloats(m.Pix)
	case *image.Gray16:
		p.Grey = true
		p.Floats = make([]float32, 0, 4*p.Width*p.Height)
		for _, v := range unitFloats(m.Pix) {
			p.Floats = append(p.Floats, v, v, v, 1)
		}
	case *image.Gray:
		p.Grey = true
		p.fill(func(x, y int) color.NRGBA {
			v := m.GrayAt(x, y).Y
			return color.NRGBA{v, v, v, 255}
		})
	case *image.YCbCr:
		p.fill(levels.sampler(m))
	case *image.NYCbCrA:
		colourAt := levels.sampler(&m.YCbCr)
		p.fill(func(x, y int) color.NRGBA {
			c := colourAt(x, y)
			c.A = m.A[m.AOffset(x, y)]
			return c
		})
	case *image.Paletted:
		var palette [256]color.NRGBA
		for i, c := range m.Palette {
			palette[i] = color.NRGBAModel.Convert(c).(color.NRGBA) // entries with alpha are NRGBA already
		}
		p.fill(func(x, y int) color.NRGBA { return palette[m.ColorIndexAt(x, y)] })
	default: // CMYK
		p.fill(func(x, y int) color.NRGBA { return color.NRGBAModel.Convert(m.At(x, y)).(color.NRGBA) })
	}
	return p
}

func (p *Picture) fill(at func(x, y int) color.NRGBA) {
	p.Bytes = make([]uint8, 0, 4*p.Width*p.Height)
	for y := range p.Height {
		for x := range p.Width {
			c := at(x, y)
			p.Bytes = append(p.Bytes, c.R, c.G, c.B, c.A)
		}
	}
}

// unitFloats maps big-endian 16-bit samples to 0..1.
func unitFloats(samples []byte) []float32 {
	floats := make([]float32, len(samples)/2)
	for i := range floats {
		floats[i] = float32(int(samples[2*i])<<8|int(samples[2*i+1])) / 65535
	}
	return floats
}
