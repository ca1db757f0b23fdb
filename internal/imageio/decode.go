package imageio

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bep/imagemeta"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/welkin-gfx/welkin/internal/ffmpeg"
)

// Extensions are those of the files that [Decode] reads.
var Extensions = strings.Fields(".png .apng .jpg .jpeg .webp .gif .bmp .tga .tif .tiff .exr .hdr .ktx2 .dds")

// Decode reads a picture, or the first frame of an animation. The content tells the format, except that
// a TGA file has no signature, and is known by its name. The picture is turned upright, but its texels are
// as stored: no gamma or colour profile is applied, and the colour under a clear texel survives.
// Files with more than 8 bits a sample come as Floats, the rest as Bytes.
func Decode(name string, data []byte) (Picture, error) {
	var (
		format string
		tags   imagemeta.ImageFormat // set if the format can have EXIF tags
		p      Picture
		err    error
	)
	switch {
	case hasAt(data, 0, pngSignature):
		format, tags = "PNG", imagemeta.PNG
		p, err = decodePNG(data)
	case hasAt(data, 0, "\xff\xd8\xff"):
		format, tags = "JPEG", imagemeta.JPEG
		p, err = decodeWith(data, jpeg.DecodeConfig, jpeg.Decode, fullRange)
	case isWebP(data):
		format, tags = "WebP", imagemeta.WebP
		p, err = decodeWebP(data)
	case hasAt(data, 0, "II*\x00") || hasAt(data, 0, "MM\x00*"):
		format, tags = "TIFF", imagemeta.TIFF
		p, err = decodeTIFF(data)
	case hasAt(data, 0, "GIF8"):
		format = "GIF"
		p, err = decodeGIF(data)
	case hasAt(data, 0, "BM"):
		format = "BMP"
		if p, err = decodeWith(data, bmp.DecodeConfig, bmp.Decode, fullRange); errors.Is(err, bmp.ErrUnsupported) {
			p, err = decodeWithFFmpeg(data, "bmp") // run-length coded, or 16 bits a pixel
		}
	case hasAt(data, 0, exrSignature):
		format = "OpenEXR"
		p, err = decodeEXR(data)
	case hasAt(data, 0, radianceSignature):
		format = "Radiance"
		p, err = decodeHDR(data)
	case isTexture(data):
		return decodeFlatTexture(name, data)
	case len(data) == 0:
		return Picture{}, fmt.Errorf("%s: the file is empty", name)
	case strings.EqualFold(filepath.Ext(name), ".tga"):
		format = "TGA"
		p, err = decodeTGA(data)
	default:
		return Picture{}, fmt.Errorf("%s: not a PNG, JPEG, WebP, GIF, BMP, TIFF, OpenEXR, Radiance, KTX2 or DDS picture: it begins %q", name, data[:min(len(data), 16)])
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("it is cut short")
	}
	if err != nil {
		return Picture{}, fmt.Errorf("%s: cannot read this %s file: %w", name, format, err)
	}
	if tags != imagemeta.ImageFormatAuto {
		p = exifOrientations[exifTag(data, tags, "Orientation")].apply(p)
	}
	return p, nil
}

// A Header tells what [Decode] will make of a file, unless the rest of it is damaged.
type Header struct {
	Width, Height int
	Floats        bool
}

// ReadHeader reads that of a PNG or a JPEG. It returns false for any other file, or one whose header is damaged.
func ReadHeader(data []byte) (Header, bool) {
	config, tags := png.DecodeConfig, imagemeta.PNG
	if !hasAt(data, 0, pngSignature) {
		config, tags = jpeg.DecodeConfig, imagemeta.JPEG
	}
	size, err := config(bytes.NewReader(data))
	if err != nil || CheckSize(int64(size.Width), int64(size.Height)) != nil {
		return Header{}, false
	}
	if exifOrientations[exifTag(data, tags, "Orientation")].transpose {
		size.Width, size.Height = size.Height, size.Width
	}
	model := size.ColorModel
	return Header{size.Width, size.Height, model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model}, true
}

const radianceSignature = "#?" // the name of any program may follow

// FloatFormat returns the format of an OpenEXR or a Radiance file, with the options that write one like it, or else "".
// The values cannot tell the depth: those of a flat 0.5 in full floats are halves too.
func FloatFormat(data []byte) (format Format, options Options) {
	if hasAt(data, 0, radianceSignature) {
		return HDR, options
	}
	header, err := readEXRHeader(&cursor{rest: data})
	if err != nil || !hasAt(data, 0, exrSignature) {
		return "", options
	}
	if slices.ContainsFunc(header.channels, func(c exrChannel) bool { return c.slot >= 0 && c.slot < 3 && c.sampleType == exrHalf }) {
		options.Depth = 16
	}
	if header.premultiplied {
		options.Channels = RGBA
	}
	return EXR, options
}

// IsAnimated reports whether a file is a PNG or a WebP that has frames to play.
func IsAnimated(data []byte) bool {
	if !hasAt(data, 0, pngSignature) {
		return IsAnimatedWebP(data)
	}
	// A damaged file counts as a still, and Decode says what is wrong with it.
	info, _ := imagemeta.Decode(imagemeta.Options{R: bytes.NewReader(data), ImageFormat: imagemeta.PNG, Sources: imagemeta.CONFIG})
	return info.ImageConfig.FrameCount > 1
}

func hasAt(data []byte, at int, text string) bool {
	return len(data) >= at && bytes.HasPrefix(data[at:], []byte(text))
}

func decodePNG(data []byte) (Picture, error) {
	return decodeWith(data, png.DecodeConfig, png.Decode, fullRange)
}

func decodeGIF(data []byte) (Picture, error) {
	return decodeWith(data, gif.DecodeConfig, func(r io.Reader) (image.Image, error) {
		frame, err := gif.Decode(r)
		if err != nil {
			return nil, err
		}
		// A frame may cover only a part of the screen.
		size, _ := gif.DecodeConfig(bytes.NewReader(data)) // it has been read once already
		screen := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
		draw.Draw(screen, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
		return screen, nil
	}, fullRange)
}

func decodeTIFF(data []byte) (Picture, error) {
	const separatePlanes, blackIsZero = 2, 1
	tag := func(name string) uint16 { return exifTag(data, imagemeta.TIFF, name) }
	compression := tag("Compression")
	isFax, isJPEG := compression == 3 || compression == 4, compression == 6 || compression == 7
	_, err := tiff.DecodeConfig(bytes.NewReader(data))
	switch unsupported, _ := errors.AsType[tiff.UnsupportedError](err); {
	case unsupported == "sample format": // ffmpeg would take the samples for unsigned integers
		return Picture{}, errors.New("its samples are floats or signed; save it as an EXR, or with 8 or 16 bits")
	case isJPEG: // ffmpeg would give black
		return Picture{}, errors.New("it has JPEG compression; save it with LZW or ZIP compression")
	case unsupported != "", // CMYK, or grey with alpha
		tag("PlanarConfiguration") == separatePlanes,             // the library would mix the colours up
		isFax && tag("PhotometricInterpretation") == blackIsZero: // the library would swap black and white
		return decodeWithFFmpeg(data, "tiff")
	}
	return decodeWith(data, tiff.DecodeConfig, tiff.Decode, fullRange)
}

func decodeTGA(data []byte) (Picture, error) {
	const kindAt, depthAt, grey, runLength = 2, 16, 3, 8
	if len(data) > depthAt && data[kindAt]&^runLength == grey && data[depthAt] == 16 { // ffmpeg would take it for colour
		return Picture{}, errors.New("it is grey with alpha; save it as RGBA")
	}
	return decodeWithFFmpeg(data, "targa")
}

// decodeWithFFmpeg goes by way of PNG, which keeps a picture's depth, alpha and greyness.
func decodeWithFFmpeg(data []byte, decoder string) (Picture, error) {
	var file bytes.Buffer
	if err := ffmpeg.Convert(&file, data, decoder, MaxPixels, "-c:v png -compression_level 0 -f image2pipe"); err != nil {
		return Picture{}, err
	}
	return decodePNG(file.Bytes())
}

// decodeWith runs a library's decoder, once the declared size has passed.
func decodeWith(data []byte, config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error), levels yCbCrRange) (Picture, error) {
	size, err := config(bytes.NewReader(data))
	if err != nil {
		return Picture{}, err
	}
	if err := CheckSize(int64(size.Width), int64(size.Height)); err != nil {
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
// that premultiplies. The decoders use image.RGBA and RGBA64 only when opaque,
// or when the file itself is premultiplied.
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
		p.Bytes = levels.rgba(m)
	case *image.NYCbCrA:
		p.Bytes = levels.rgba(&m.YCbCr)
		for i := range p.Width * p.Height {
			p.Bytes[4*i+3] = m.A[m.AOffset(i%p.Width, i/p.Width)]
		}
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
