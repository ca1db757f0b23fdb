package diff_test

import (
	"math"
	"testing"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab/diff"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// Pictures here are one pixel wide.
func floats(samples ...float32) imageio.Picture {
	return imageio.Picture{Width: 1, Height: len(samples) / 4, Floats: samples}
}

func bytes(samples ...uint8) imageio.Picture {
	return imageio.Picture{Width: 1, Height: len(samples) / 4, Bytes: samples}
}

func TestScores(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for name, c := range map[string]struct {
		a, b imageio.Picture
		want float64
	}{
		"the largest channel":   {bytes(0, 0, 0, 255), bytes(51, 102, 0, 255), 0.4},
		"the mean of pixels":    {bytes(0, 0, 0, 255, 9, 9, 9, 255), bytes(255, 0, 0, 255, 9, 9, 9, 255), 0.5},
		"alpha":                 {bytes(0, 0, 0, 255), bytes(0, 0, 0, 204), 0.2},
		"floats beside bytes":   {floats(7, -1, nan, 0.501), bytes(255, 0, 0, 128), 0},
		"floats above white":    {floats(3, 0, 0, 1), floats(3.25, 0, 0, 1), 0.25},
		"at most 1":             {floats(3, 0, 0, 1), floats(inf, 0, 0, 1), 1},
		"a NaN beside a number": {floats(nan, 0, 0, 1), floats(0, 0, 0, 1), 1},
		"like beside like":      {floats(nan, inf, 0, 1), floats(nan, inf, 0, 1), 0},
	} {
		if got, err := diff.Pictures(c.a, c.b); err != nil || got.Score != c.want {
			t.Errorf("%s: got %+v, %v; want %v", name, got, err, c.want)
		}
	}
	if got := diff.Shown(floats(2, nan, 0.25, 0), floats(3, -1, 0.5, 1)); got.Score != 0.25 {
		t.Errorf("as shown, got %v", got.Score)
	}
}

func TestFloatsRoundAsTheRendererDoes(t *testing.T) {
	const halves = "void main() { gl_FragColor = vec4(gl_FragCoord.x / 255.0); }"
	frame := shadertest.Size(256, 1)
	got, err := diff.Pictures(shadertest.Draw(t, halves, frame, render.Options{}), shadertest.Draw(t, halves, frame, render.Options{Floats: true}))
	if err != nil || got.Differing != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestThePictureShowsEvenOneLevel(t *testing.T) {
	a := bytes(255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255)
	result, _ := diff.Pictures(a, bytes(255, 255, 255, 255, 1, 0, 0, 255, 0, 200, 0, 255))
	picture := result.Picture(a)
	same, slight, largest := picture.RGBAAt(0, 0), picture.RGBAAt(0, 1), picture.RGBAAt(0, 2)
	if same.R != same.B || same.R > 60 || slight.R == slight.B || largest.G < 240 || result.LargestAt != [2]int{0, 0} || result.Differing != 2 {
		t.Errorf("got %v, %v, %v and %+v", same, slight, largest, result)
	}
}

func TestDetailAndFlatness(t *testing.T) {
	draw := func(grey string) imageio.Picture {
		return shadertest.Draw(t, "void main() { vec2 p = gl_FragCoord.xy; gl_FragColor = vec4("+grey+"); }", shadertest.Size(8, 8), render.Options{Floats: true})
	}
	flat, slope, chequers := draw("2.0 + p.x"), draw("(p.x + p.y) / 16.0"), draw("0.25 * mod(p.x + p.y, 2.0)")
	if diff.Detail(flat) != 0 || diff.Detail(slope) != 0 || diff.Detail(chequers) != 0.25 || !diff.IsFlat(flat) || diff.IsFlat(slope) {
		t.Errorf("the details are %v, %v and %v", diff.Detail(flat), diff.Detail(slope), diff.Detail(chequers))
	}
}
