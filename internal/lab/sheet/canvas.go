// Package sheet draws the lab's pictures: text, colour scales, and labelled contact sheets.
package sheet

import (
	"image"
	"image/color"
	"image/draw"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// The colours of a page.
var (
	Paper  = color.RGBA{0x14, 0x17, 0x1c, 0xff}
	Rule   = color.RGBA{0x30, 0x36, 0x40, 0xff}
	Faint  = color.RGBA{0x93, 0x9c, 0xab, 0xff}
	Ink    = color.RGBA{0xe9, 0xec, 0xf1, 0xff}
	Accent = color.RGBA{0x6c, 0xc4, 0xff, 0xff}
	Dim    = color.RGBA{0x5a, 0x64, 0x74, 0xff} // for bars, which should not outshine a picture
	Alarm  = color.RGBA{0xff, 0x1f, 0xd0, 0xff} // for what is not a number
)

// A Style is a way to set text.
type Style struct {
	font   *typeface
	Size   int // in pixels
	Colour color.RGBA
}

type typeface struct {
	load func() (*opentype.Font, error)
}

func embedded(ttf []byte) *typeface {
	return &typeface{sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(ttf) })}
}

// The styles of a page.
var (
	Heading = Style{embedded(gomedium.TTF), 18, Ink}
	Code    = Style{embedded(gomono.TTF), 13, Ink}
	Remark  = Style{embedded(goregular.TTF), 13, Faint}
)

// In returns the style in another colour.
func (s Style) In(colour color.RGBA) Style {
	s.Colour = colour
	return s
}

// A Canvas is a picture being drawn.
type Canvas struct {
	*image.RGBA
	faces map[Style]font.Face
}

// NewCanvas returns a blank canvas.
func NewCanvas(width, height int) *Canvas {
	c := &Canvas{image.NewRGBA(image.Rect(0, 0, width, height)), map[Style]font.Face{}}
	c.Fill(c.Rect, Paper)
	return c
}

// Fill paints a rectangle.
func (c *Canvas) Fill(r image.Rectangle, colour color.RGBA) {
	draw.Draw(c.RGBA, r, image.NewUniform(colour), image.Point{}, draw.Src)
}

// Paste copies a picture, with its top left corner at x, y.
func (c *Canvas) Paste(x, y int, picture image.Image) {
	bounds := picture.Bounds()
	draw.Draw(c.RGBA, bounds.Sub(bounds.Min).Add(image.Pt(x, y)), picture, bounds.Min, draw.Src)
}

func (c *Canvas) face(style Style) font.Face {
	if style = style.In(Ink); c.faces[style] == nil {
		parsed, err := style.font.load()
		if err == nil {
			c.faces[style], err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(style.Size), DPI: 72, Hinting: font.HintingFull})
		}
		if err != nil {
			panic("the built-in font is damaged: " + err.Error())
		}
	}
	return c.faces[style]
}

// Width measures text.
func (c *Canvas) Width(style Style, text string) int {
	return font.MeasureString(c.face(style), text).Ceil()
}

// Fit shortens text to a width.
func (c *Canvas) Fit(style Style, text string, width int) string {
	runes := []rune(text)
	for n := min(len(runes), max(width, 0)); n > 0 && c.Width(style, text) > width; n-- {
		text = string(runes[:n-1]) + "…"
	}
	return text
}

// Text writes a line from x on the baseline y, and returns where it ends.
func (c *Canvas) Text(x, y int, style Style, text string) int {
	pen := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(style.Colour), Face: c.face(style), Dot: fixed.P(x, y)}
	pen.DrawString(text)
	return pen.Dot.X.Ceil()
}

// Picture returns the canvas as the encoders take it.
func (c *Canvas) Picture() imageio.Picture {
	return imageio.Picture{Width: c.Rect.Dx(), Height: c.Rect.Dy(), Bytes: c.Pix}
}

// Opaque returns a drawn picture as a screen shows it: clamped, and without alpha.
func Opaque(p imageio.Picture) *image.RGBA {
	shown := image.NewRGBA(image.Rect(0, 0, p.Width, p.Height))
	copy(shown.Pix, p.Bytes)
	for i, x := range p.Floats {
		shown.Pix[i] = uint8(imageio.Quantise(x, 255))
	}
	imageio.Picture{Bytes: shown.Pix}.MakeOpaque()
	return shown
}
