package standin

import (
	"fmt"

	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/sfnt"
	fontfixed "golang.org/x/image/math/fixed"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// The atlas has the layout of Otavio Good's: 16x16 cells in Latin-1 order from
// the top left, with symbols in place of the control codes.
const (
	cellSize   = 64
	emSize     = 50
	penX, penY = 17, 49 // the left end of the baseline, from the cell's top left

	symbols = "⏮⏪⏴⏺⏹⏵⏸⏩⏭♩♪♫♬♭♮♯" + "←↑→↓↔↕↖↗↘↙↺↻★☻  " // from code 0
	greek   = "αβγδεθλμξπρστφψω" + "ΓΔΘΛΠΣΦΨΩ∞ƒ∘∫∂∇√" // from code 128
)

// lookalikes make symbols that Go Mono lacks from those that it has, turned
// clockwise. The cell of any other that it lacks is left empty.
var lookalikes = map[rune]struct {
	glyph rune
	turns fixed
}{
	'⏴': {'◄', 0}, '⏺': {'●', 0}, '⏹': {'■', 0}, '⏵': {'►', 0}, '⏪': {'«', 0}, '⏩': {'»', 0}, '⏸': {'=', one / 4},
	'↖': {'←', one / 8}, '↗': {'→', -one / 8}, '↘': {'→', one / 8}, '↙': {'←', -one / 8},
	'♬': {'♫', 0}, '♯': {'#', 0}, '★': {'*', 0}, '∘': {'◦', 0}, '∇': {'Δ', one / 2},
}

// fontAtlas holds coverage in R, and in A the distance to the outline, in
// cells, plus 0.5: less inside a glyph and more outside. G and B hold the
// distance's gradient, rightwards and downwards, with 0.5 for none.
func fontAtlas() imageio.Picture {
	font, err := sfnt.Parse(gomonobold.TTF)
	if err != nil {
		panic(fmt.Sprint("the built-in font is damaged: ", err))
	}
	var characters [256]rune
	for code := range characters {
		characters[code] = rune(code)
	}
	copy(characters[0:], []rune(symbols))
	copy(characters[128:], []rune(greek))

	atlas := imageio.NewPicture(16*cellSize, 16*cellSize, false)
	for code, character := range characters {
		field := distanceField(outlineOf(font, character))
		at := func(x, y int) fixed { return field[min(max(y, 0), cellSize-1)][min(max(x, 0), cellSize-1)] }
		for y := range cellSize {
			for x := range cellSize {
				*texelAt(atlas, code%16*cellSize+x, code/16*cellSize+y) = texel{
					toByte(one/2 - at(x, y)),
					toByte(one/2 + (at(x+1, y)-at(x-1, y))/4),
					toByte(one/2 + (at(x, y+1)-at(x, y-1))/4),
					toByte(one/2 + at(x, y)/cellSize),
				}
			}
		}
	}
	return atlas
}

// outlineOf returns a character's contours, placed in its cell, as chains of
// closely spaced points.
func outlineOf(font *sfnt.Font, character rune) [][]point {
	var turns fixed
	if like, ok := lookalikes[character]; ok {
		character, turns = like.glyph, like.turns
	}
	glyph, err := font.GlyphIndex(nil, character)
	if err != nil || glyph == 0 {
		return nil
	}
	segments, err := font.LoadGlyph(nil, glyph, fontfixed.I(emSize), nil)
	if err != nil {
		return nil
	}
	fromPen := func(p fontfixed.Point26_6) point {
		return point{penX*one + ratio(int(p.X), 64), penY*one + ratio(int(p.Y), 64)}
	}
	bounds := segments.Bounds()
	centre := fromPen(bounds.Min).towards(fromPen(bounds.Max), one/2)
	cos, sin := sine(turns+one/4), sine(turns)
	place := func(p fontfixed.Point26_6) point {
		x, y := fromPen(p).x-centre.x, fromPen(p).y-centre.y
		return point{centre.x + x.times(cos) - y.times(sin), centre.y + x.times(sin) + y.times(cos)}
	}

	var contours [][]point
	for _, segment := range segments {
		control, last := place(segment.Args[0]), len(contours)-1
		switch segment.Op { // TrueType has no cubics
		case sfnt.SegmentOpMoveTo:
			contours = append(contours, []point{control})
		case sfnt.SegmentOpLineTo:
			from := contours[last][len(contours[last])-1]
			contours[last] = appendCurve(contours[last], from.towards(control, one/2), control)
		case sfnt.SegmentOpQuadTo:
			contours[last] = appendCurve(contours[last], control, place(segment.Args[1]))
		}
	}
	return contours
}
