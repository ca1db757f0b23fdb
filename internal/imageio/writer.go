package imageio

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Format is a file format that can be written, named by its extension.
type Format string

const (
	PNG  Format = ".png"
	EXR  Format = ".exr" // always RGBA: float32 with every bit kept, or half floats
	JPEG Format = ".jpg"
	HDR  Format = ".hdr" // Radiance RGBE
	KTX2 Format = ".ktx2"
	DDS  Format = ".dds"
	R16  Format = ".r16" // heights for a terrain
)

// IsTexture reports whether a format heeds [TextureOptions].
func (f Format) IsTexture() bool { return f == KTX2 || f == DDS }

var formats = []struct {
	Format
	newEncoder func(w io.Writer, width, height int, options Options) (encoder, error)
}{
	{PNG, newPNGEncoder},
	{EXR, newEXREncoder},
	{JPEG, newJPEGEncoder},
	{HDR, newHDREncoder},
	{KTX2, containerWriter(writeKTX2).newEncoder},
	{DDS, containerWriter(writeDDS).newEncoder},
	{R16, newR16Encoder},
}

// FormatOf returns the format that path's extension names, in any case.
func FormatOf(path string) (Format, error) {
	extension := strings.Replace(strings.ToLower(filepath.Ext(path)), ".jpeg", string(JPEG), 1)
	var known []string
	for _, f := range formats {
		if extension == string(f.Format) {
			return f.Format, nil
		}
		known = append(known, string(f.Format))
	}
	return "", fmt.Errorf("cannot tell the format of %s: end its name with %s", path, strings.Join(known, " or "))
}

// Channels says which of a picture's channels a file keeps.
type Channels int

const (
	RGB  Channels = iota // alpha is dropped, or in an EXR kept as a plain number; the colour stays as it is
	RGBA                 // alpha is opacity: straight in a PNG, and premultiplied in an EXR
	Grey                 // R alone
)

// Options shape a file, as far as its format allows. The zero value gives a PNG of opaque 8-bit RGB.
type Options struct {
	Channels Channels
	Depth    int // bits to a channel: 8 or 16 in a PNG, 32 or 16 in an EXR, 8, 16 or 32 in a texture, with 0 for the first
	Quality  int // of a JPEG, from 1 to 100, with 0 for DefaultQuality
	// Quick halves the time that a PNG takes, for a larger file.
	Quick   bool
	Texture TextureOptions
}

// An encoder is the part of a Writer that knows a format. It is given every
// row once, in order, and then finished.
type encoder interface {
	encodeRow(row Picture) error
	finish() error
}

// Writer encodes one picture, strip by strip. The file does not depend on how
// the picture was cut into strips.
type Writer struct {
	encoder  encoder
	width    int
	rowsLeft int
}

// MaxWriterSide keeps a block of OpenEXR rows within its 32-bit size field.
const MaxWriterSide = 1 << 22

// NewWriter begins a picture on w. An OpenEXR file opens with an index of what
// follows, so unless w can seek it is held in memory, compressed, until Close. So is a KTX2 or DDS file.
func NewWriter(w io.Writer, format Format, width, height int, options Options) (*Writer, error) {
	if width < 1 || height < 1 || width > MaxWriterSide || height > MaxWriterSide {
		return nil, fmt.Errorf("cannot write a picture of %dx%d: each side must be from 1 to %d", width, height, MaxWriterSide)
	}
	for _, f := range formats {
		if f.Format == format {
			encoder, err := f.newEncoder(w, width, height, options)
			if err != nil {
				return nil, err
			}
			return &Writer{encoder, width, height}, nil
		}
	}
	return nil, fmt.Errorf("cannot write the format %q", format)
}

// WriteRows adds a strip below the rows written so far. It does not retain
// the strip's pixels.
func (w *Writer) WriteRows(strip Picture) error {
	if strip.Width != w.width || strip.Height > w.rowsLeft {
		return fmt.Errorf("a strip of %dx%d does not fit the %dx%d left to write", strip.Width, strip.Height, w.width, w.rowsLeft)
	}
	if len(strip.Bytes)+len(strip.Floats) != 4*strip.Width*strip.Height {
		return fmt.Errorf("a strip of %dx%d holds %d bytes and %d floats", strip.Width, strip.Height, len(strip.Bytes), len(strip.Floats))
	}
	for y := range strip.Height {
		if err := w.encoder.encodeRow(strip.Rows(y, y+1)); err != nil {
			return err
		}
		w.rowsLeft--
	}
	return nil
}

// Close ends the picture, and leaves the underlying writer open. A Writer that
// is abandoned need not be closed.
func (w *Writer) Close() error {
	if w.rowsLeft > 0 {
		return fmt.Errorf("the picture lacks its last %d rows", w.rowsLeft)
	}
	return w.encoder.finish()
}

// Encode writes a whole picture to w.
func Encode(w io.Writer, format Format, p Picture, options Options) error {
	writer, err := NewWriter(w, format, p.Width, p.Height, options)
	if err != nil {
		return err
	}
	if err := writer.WriteRows(p); err != nil {
		return err
	}
	return writer.Close()
}

func writeAll(w io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
