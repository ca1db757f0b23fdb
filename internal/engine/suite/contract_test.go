package suite

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/shadertest"
)

const contractNames = `#define FLOAT(bits) H(uintBitsToFloat(bits))
#define NAN FLOAT(0x7fc00000u)
#define INF FLOAT(0x7f800000u)
#define DENORMAL FLOAT(0x00400000u)
`

// TestContract runs the files of testdata/contract, with their operands known at each stage in turn.
//
// A file has declarations, a line "// ---", and then statements. One that reads "expression => value"
// states the expression's bits, as a float, an int, a uint (in hexadecimal, for a float's too) or a bool.
func TestContract(t *testing.T) {
	files, _ := filepath.Glob("testdata/contract/*.glsl")
	if len(files) == 0 {
		t.Fatal("no files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			declarations, body, _ := strings.Cut(string(text), "// ---")
			var statements string
			var claims []string
			var want []uint32
			for line := range strings.Lines(body) {
				if expression, value, ok := strings.Cut(line, " => "); ok {
					claims, want = append(claims, strings.TrimSpace(line)), append(want, parseBits(t, strings.Fields(value)[0]))
					line = "put(" + expression + ");\n"
				}
				statements += line
			}
			for _, stage := range effort([]stage{varying}, stages) {
				for i, got := range stage.evaluate(t, contractNames+declarations, statements, len(want)) {
					if got != want[i] {
						t.Errorf("%s: %s, but got %#x (%d, %g)", stage.name, claims[i], got, int32(got), float(got))
					}
				}
			}
		})
	}
}

func parseBits(t *testing.T, text string) uint32 {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return uint32(n)
	}
	if bits, ok := map[string]uint32{"false": 0, "true": 1, "nan": 0x7fc00000}[text]; ok {
		return bits
	}
	x, err := strconv.ParseFloat(text, 32)
	if err != nil {
		t.Fatal(err)
	}
	return math.Float32bits(float32(x))
}

func mainImage(body string) string {
	return "void mainImage(out vec4 o, vec2 p) {\n" + body + "\n}\n"
}

// No bit cast stands between these values and the picture.
func TestOutputBits(t *testing.T) {
	source := mainImage("float zero = p.x - p.x; o = vec4(zero / zero, sqrt(-p.x), uintBitsToFloat(0xff800001u + uint(p.x)), intBitsToFloat(1 + int(p.x)));")
	for x, got := range drawEverywhere(t, source, shadertest.Size(3, 1)) {
		if want := (pixel{0x7fc00000, 0x7fc00000, 0xff800001 + uint32(x), 1 + uint32(x)}); got != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}

func TestBytes(t *testing.T) {
	source := `const float levels[9] = float[9](-1., 0., .49 / 255., .51 / 255., .5, 254.49 / 255., 254.51 / 255., 1., 1e30);` +
		mainImage("o = vec4(levels[int(p.x)], sqrt(-p.x), p.x / 0., .2); if (p.x > 9.) discard;")
	var want []uint8
	for _, red := range []uint8{0, 0, 0, 1, 128, 254, 255, 255, 255} {
		want = append(want, red, 0, 255, 51)
	}
	want = append(want, 0, 0, 0, 0)
	for _, s := range setups(0) {
		options := s.options()
		options.Floats = false
		if got := shadertest.Draw(t, source, shadertest.Size(10, 1), options).Bytes; string(got) != string(want) {
			t.Errorf("%v: got %v, want %v", s, got, want)
		}
	}
}

// Each case gives (dFdx, dFdy) of a value that is, in the first quad,
//
//	100  1000
//	  1    10
//
// for the pixels (0, 0), (1, 0), (0, 1) and (1, 1). One that never takes them has (-1, -1), and a discarded one (0, 0).
func TestDerivativeRule(t *testing.T) {
	const prelude = `
		#define TAKE o.xy = vec2(dFdx(v), dFdy(v))
		void take(inout vec4 o, float v) { TAKE; }
		void drop(bool unwanted) { if (unwanted) discard; }
	`
	const (
		all            = "[9 99] [9 990] [900 99] [900 990]"
		withoutFirst   = "[-1 -1] [900 990] [900 990] [900 990]"
		withoutLast    = "[9 99] [9 99] [9 99] [-1 -1]"
		firstDiscarded = "[0 0] [9 990] [900 99] [900 990]"
	)
	for body, want := range map[string]string{
		"TAKE;":                       all,
		"if (iTime == 0.) TAKE;":      all,
		"if (n != 0) TAKE;":           withoutFirst,
		"if (n == 0) return; TAKE;":   withoutFirst,
		"if (n != 3) take(o, v);":     withoutLast,
		"n != 3 && (TAKE).x > 0.;":    withoutLast,
		"if (n < 2) TAKE;":            "[9 0] [9 0] [-1 -1] [-1 -1]",
		"if (n % 2 == 1) TAKE;":       "[-1 -1] [0 990] [-1 -1] [0 990]",
		"if (n == 0 || n == 3) TAKE;": "[0 0] [-1 -1] [-1 -1] [0 0]",
		"if (n < 2) TAKE; else TAKE;": "[9 0] [9 0] [900 0] [900 0]",

		"o.xy = n == 3 ? o.xy : vec2(dFdx(v), dFdy(v));":              withoutLast,
		"vec2 d = vec2(dFdx(v), dFdy(v)); if (n == 1) o.xy = d;":      "[-1 -1] [9 990] [-1 -1] [-1 -1]",
		"switch (n) { case 0: o.z = 1.; case 1: case 2: TAKE; }":      withoutLast,
		"for (int i = 0; i < n; i++) TAKE;":                           "[-1 -1] [900 990] [900 0] [0 0]",
		"for (int i = 0; i < 2; i++) { if (n == 3) continue; TAKE; }": withoutLast,
		"for (int i = 0; ; i++) if (i == n) { TAKE; break; }":         "[0 0] [0 0] [0 0] [0 0]",
		"for (int i = 0; i < 9; i++) if (i == n) break; TAKE;":        all,
		"v = 0.; for (int i = 0; i < n; i++) v++; TAKE;":              "[1 2] [1 2] [1 2] [1 2]",

		"if (n == 0) discard; TAKE;":                             firstDiscarded,
		"drop(n == 0); take(o, v);":                              firstDiscarded,
		"float w = v; v = 0.; drop(n == 0); v = w; TAKE;":        firstDiscarded,
		"for (int i = 0; n == 0; i++) if (i > 5) discard; TAKE;": firstDiscarded,
	} {
		source := prelude + mainImage("int n = int(p.x) + 2 * int(p.y); float v = float[4](1., 10., 100., 1000.)[n]; o = vec4(-1);\n"+body)
		// In the smaller pictures, the missing pixels run as helpers.
		for _, size := range effort([][2]int{{2, 2}}, [][2]int{{2, 2}, {1, 1}, {2, 1}}) {
			var got []string
			for _, p := range drawEverywhere(t, source, shadertest.Size(size[0], size[1])) {
				got = append(got, fmt.Sprint([]float32{float(p[0]), float(p[1])}))
			}
			if !strings.HasPrefix(want, strings.Join(got, " ")) {
				t.Errorf("%s at %v: got %s, want %s", body, size, got, want)
			}
		}
	}
}

func TestQuadsStartAtEvenCoordinates(t *testing.T) {
	const width, height = 19, 35
	for i, got := range drawEverywhere(t, mainImage("o.xy = vec2(dFdx(p.x * p.x), dFdy(p.y * p.y));"), shadertest.Size(width, height)) {
		// Between the centres e + 0.5 and e + 1.5, a square rises by 2e + 2.
		if x, y := i%width, i/width; float(got[0]) != float32(2*(x&^1)+2) || float(got[1]) != float32(2*(y&^1)+2) {
			t.Fatalf("pixel (%d, %d) is %v", x, y, got)
		}
	}
}

// The files of the contract are strict GLSL, in which an initial value cannot call a function.
func TestAnInitialValueMayReachALaterGlobal(t *testing.T) {
	source := `float bare(); float own(); float constant(); float computed(); float count();
		vec4 early = vec4(bare(), constant(), computed(), count());
		float self = own() + 1.;
		float unset, preset = 1., later = self + 2., calls;
		float bare() { return unset; }
		float own() { return self; }
		float constant() { return preset; }
		float computed() { return later; }
		float count() { return ++calls; }
	` + mainImage("preset = 5.; o = p.x < 1. ? early : vec4(self, constant(), computed(), count());")
	pixels := drawEverywhere(t, source, shadertest.Size(2, 1))
	for x, want := range [][4]float32{{0, 1, 0, 1}, {1, 5, 3, 2}} {
		if got := pixels[x]; [4]float32{float(got[0]), float(got[1]), float(got[2]), float(got[3])} != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}
