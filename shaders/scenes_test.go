package shaders_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/shaders"
)

var update = flag.Bool("update", false, "redraw the golden pictures")

func eachScene(t *testing.T, test func(t *testing.T, name, source string)) {
	for _, file := range files(t, shaders.Scenes) {
		name := strings.TrimSuffix(file, ".glsl")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name, read(t, shaders.Scenes, file))
		})
	}
}

// drawForScreen is draw as for a PNG, so that a scene in real units exposes itself.
func drawForScreen(t *testing.T, source string, width, height int, time float64) (pixels []vec) {
	t.Helper()
	options := render.Options{Floats: true, Sampling: render.Sampling{Clamped: true}}
	floats := shadertest.Draw(t, source, shadertest.Size(width, height).AtTime(time), options).Floats
	for i := range width * height {
		p := floats[4*((height-1-i/width)*width+i%width):]
		pixels = append(pixels, vec{float64(p[0]), float64(p[1]), float64(p[2]), float64(p[3])})
	}
	return pixels
}

func TestGoldenPictures(t *testing.T) {
	eachScene(t, func(t *testing.T, name, source string) {
		const width, height = 96, 54
		got := image.NewNRGBA(image.Rect(0, 0, width, height))
		for i, pixel := range drawForScreen(t, source, width, height, 2.5) {
			for c, value := range pixel {
				got.Pix[got.PixOffset(i%width, height-1-i/width)+c] = byte(math.Round(255 * min(max(value, 0), 1)))
			}
		}
		path := "testdata/" + name + ".png"
		if *update {
			var file bytes.Buffer
			if err := png.Encode(&file, got); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := png.Decode(strings.NewReader(read(t, os.DirFS("."), path)))
		if err != nil {
			t.Fatal(err)
		}
		for i := range width * height {
			if x, y := i%width, i/width; got.At(x, y) != color.NRGBAModel.Convert(want.At(x, y)) {
				t.Fatalf("pixel %d,%d is %v, want %v; if that is meant, run with -update and look at %s", x, y, got.At(x, y), want.At(x, y), path)
			}
		}
	})
}

var parameter = regexp.MustCompile(`(?m)^(?:uniform|const) (\w+) (\w+) = (.*); // \[(?:colour|(\S+), (\S+))\] [A-Z].*\.$`)

// withSkyParameters writes out the parameters that a scene gets from sky.glsl or ocean.glsl, with their defaults as numbers.
func withSkyParameters(t *testing.T, source string) string {
	include, parameters := "#include <welkin/sky.glsl>", read(t, shaders.Library, "sky-parameters.glsl")
	if ocean := "#include <welkin/ocean.glsl>"; strings.Contains(source, ocean) {
		include, parameters = ocean, parameters+read(t, shaders.Library, "ocean-parameters.glsl")
	}
	for _, macro := range regexp.MustCompile(`#define (WK_\w+) (vec3\(.*?\)|\S+)`).FindAllStringSubmatch(source+parameters, -1) {
		parameters = strings.Replace(parameters, "= "+macro[1]+";", "= "+macro[2]+";", 1)
	}
	return strings.Replace(source, include, parameters+include, 1)
}

func TestParametersAreDescribed(t *testing.T) {
	gallery := read(t, os.DirFS("../docs"), "gallery.md")
	eachScene(t, func(t *testing.T, name, source string) {
		if !regexp.MustCompile(`^// [A-Z].*\.\n`).MatchString(source) {
			t.Error("the first line is not a description")
		}
		source = withSkyParameters(t, source)
		parameters := parameter.FindAllStringSubmatch(source, -1)
		if len(parameters) != strings.Count(source, "// [") || !strings.Contains(source, "\nuniform int seed = ") {
			t.Error("a parameter's comment is malformed, or there is no seed")
		}
		for _, p := range parameters {
			if !strings.Contains(gallery, "`"+p[2]+"`") {
				t.Errorf("the gallery does not name %s", p[2])
			}
			if p[1] != "vec3" {
				within(t, p[2], number(t, p[3]), number(t, p[4]), number(t, p[5]))
			}
		}
	})
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// An hour in, on a tall picture, with parameters at the ends of their ranges, there is still a
// picture: no NaN, and not one flat colour. The camera stays, since a close-up of water may well be flat.
func TestScenesAtTheirLimits(t *testing.T) {
	eachScene(t, func(t *testing.T, name, source string) {
		source = withSkyParameters(t, source)
		for end := range 2 {
			extreme := parameter.ReplaceAllStringFunc(source, func(line string) string {
				p := parameter.FindStringSubmatch(line)
				if p[1] == "vec3" || strings.HasPrefix(p[2], "camera") {
					return line
				}
				return strings.Replace(line, "= "+p[3]+";", fmt.Sprintf("= %s(%s);", p[1], p[4+end]), 1)
			})
			s := summarise(drawForScreen(t, extreme, 20, 32, 3600), 1)
			within(t, "the mean of green", s.mean, 0.02, 0.98)
			if name == "waves" && end == 0 {
				near(t, "the deviation of a sea with no wind and no swell", s.deviation, 0, 1e-4)
				continue
			}
			within(t, "its deviation", s.deviation, 0.01, 0.5)
		}
	})
}

func TestSumsHasHeadings(t *testing.T) {
	const width, height, want = 270, 216, `
#...#..###...###...####.#####.
##..#.#...#...#...#.....#.....
#.#.#.#...#...#....###..####..
#..##.#...#...#.......#.#.....
#...#..###...###..####..#####.`
	pixels := draw(t, read(t, shaders.Scenes, "sums.glsl"), width, height, 0)
	var got strings.Builder
	for y := height - 3; y > height-8; y-- {
		got.WriteByte('\n')
		for _, pixel := range pixels[y*width+10:][:30] {
			got.WriteByte(".#"[int(math.Round(pixel[0]))])
		}
	}
	if got.String() != want {
		t.Errorf("the first heading is%s", &got)
	}
}

func TestLibraryIsDocumented(t *testing.T) {
	manual := read(t, os.DirFS("../docs"), "library.md")
	public := regexp.MustCompile(`\b(?:[wW]k[A-Z]\w*|WK_\w*[A-Z])\b`)
	var library string
	for _, file := range files(t, shaders.Library) {
		source := read(t, shaders.Library, file)
		library += source
		// Each file stands alone, and may be included twice.
		draw(t, strings.Repeat("#include <welkin/"+file+">\n", 2)+"void mainImage(out vec4 c, vec2 p) { c = vec4(1); }", 2, 2, 0)
		for _, name := range public.FindAllString(source, -1) {
			if !strings.HasSuffix(name, "_GLSL") && !regexp.MustCompile("`"+name+`\b`).MatchString(manual) {
				t.Errorf("the manual lacks %s, from %s", name, file)
			}
		}
	}
	for _, name := range public.FindAllString(manual, -1) {
		if !strings.Contains(library, name) {
			t.Errorf("the library lacks %s, from the manual", name)
		}
	}
	for _, example := range regexp.MustCompile("(?s)```glsl\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		within(t, "an example's contrast", summarise(draw(t, example[1], 32, 32, 0), 0).deviation, 0.03, 0.5)
	}
}
