package shaders_test

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/shaders"
)

// A vec is a GLSL vec4, or a shorter vector with zeros after it.
type vec [4]float64

func (a vec) plus(b vec) vec      { return vec{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]} }
func (a vec) times(k float64) vec { return vec{a[0] * k, a[1] * k, a[2] * k, a[3] * k} }
func (a vec) dot(b vec) float64   { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }

// spread gives the inputs of sample i. Its steps are the fractions of the square roots of primes,
// so the samples cover the unit cube evenly, and both languages get them exactly.
func spread(i int) (u, v vec) {
	for k, step := range [8]uint32{0x6A09E667, 0xBB67AE85, 0x3C6EF373, 0xA54FF53B, 0x510E527F, 0x9B05688D, 0x1F83D9AB, 0x5BE0CD19} {
		x := float64(uint32(i+1)*step>>8) / (1 << 24)
		if k < 4 {
			u[k] = x
		} else {
			v[k-4] = x
		}
	}
	return u, v
}

// heading turns two numbers in [0, 1) into an evenly spread direction, as its GLSL twin does.
func heading(a, b float64) vec {
	y := 2*a - 1
	sin, cos := math.Sincos(2 * math.Pi * b)
	return vec{math.Sqrt(1-y*y) * cos, y, math.Sqrt(1-y*y) * sin}
}

// draw gives a shader's own numbers, from the bottom row up.
func draw(t *testing.T, source string, width, height int, time float64) (pixels []vec) {
	t.Helper()
	for _, p := range shadertest.Pixels(t, source, shadertest.Size(width, height).AtTime(time)) {
		pixels = append(pixels, vec{float64(p[0]), float64(p[1]), float64(p[2]), float64(p[3])})
	}
	return pixels
}

const sampleWidth = 64

const sampleShader = `%s
%s
vec3 heading(vec2 u) {
    float y = 2.0 * u.x - 1.0;
    return vec3(sqrt(1.0 - y * y) * vec2(cos(WK_TAU * u.y), sin(WK_TAU * u.y)), y).xzy;
}
vec4 probe(int i, vec4 u, vec4 v) { %s }
void mainImage(out vec4 colour, vec2 at) {
    int i = int(at.y) * %d + int(at.x);
    uvec4 u = uint(i + 1) * uvec4(0x6A09E667u, 0xBB67AE85u, 0x3C6EF373u, 0xA54FF53Bu);
    uvec4 v = uint(i + 1) * uvec4(0x510E527Fu, 0x9B05688Du, 0x1F83D9ABu, 0x5BE0CD19u);
    colour = probe(i, vec4(u >> 8) / 16777216.0, vec4(v >> 8) / 16777216.0);
}`

// sample runs body, which sees the whole library, decls, and the i, u and v of spread, n times.
// n is a multiple of sampleWidth.
func sample(t *testing.T, n int, decls, body string) []vec {
	t.Helper()
	var includes strings.Builder
	for _, name := range files(t, shaders.Library) {
		fmt.Fprintf(&includes, "#include <welkin/%s>\n", name)
	}
	results := draw(t, fmt.Sprintf(sampleShader, &includes, decls, body, sampleWidth), sampleWidth, n/sampleWidth, 0)
	for i, result := range results {
		if size := result.length(); math.IsNaN(size) || math.IsInf(size, 0) {
			t.Fatalf("sample %d is %v", i, result)
		}
	}
	return results
}

func files(t testing.TB, folder fs.FS) []string {
	t.Helper()
	names, err := fs.Glob(folder, "*.glsl")
	if err != nil || len(names) == 0 {
		t.Fatalf("no GLSL files: %v", err)
	}
	return names
}

func read(t testing.TB, folder fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(folder, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type summary struct{ low, high, mean, deviation float64 }

func summarise(results []vec, channel int) summary {
	s := summary{low: math.Inf(1), high: math.Inf(-1)}
	var squares float64
	for _, result := range results {
		x := result[channel]
		s.low, s.high = min(s.low, x), max(s.high, x)
		s.mean += x / float64(len(results))
		squares += x * x / float64(len(results))
	}
	s.deviation = math.Sqrt(max(squares-s.mean*s.mean, 0))
	return s
}

func correlation(results []vec, a, b int) float64 {
	x, y := summarise(results, a), summarise(results, b)
	var sum float64
	for _, result := range results {
		sum += (result[a] - x.mean) * (result[b] - y.mean)
	}
	return sum / float64(len(results)) / (x.deviation * y.deviation)
}

func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Fatalf("%s is %g, want it in [%g, %g]", what, got, low, high)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	within(t, what, got, want-tolerance, want+tolerance)
}

// spans checks that a channel stays in a range, and covers at least a share of it.
func spans(t *testing.T, what string, s summary, low, high, share float64) {
	t.Helper()
	const rounding = 1e-6
	within(t, "the least "+what, s.low, low-rounding, high)
	within(t, "the greatest "+what, s.high, low, high+rounding)
	within(t, "the share of its range that "+what+" covers", (s.high-s.low)/(high-low), share, 1+2*rounding)
}

// agree checks every sample against a calculation in Go.
func agree(t *testing.T, results []vec, tolerance float64, want func(u, v vec) vec) {
	t.Helper()
	for i, got := range results {
		wanted := want(spread(i))
		if !(got.plus(wanted.times(-1)).length() <= tolerance) {
			t.Fatalf("sample %d is %v, want %v within %g", i, got, wanted, tolerance)
		}
	}
}

// integrate is the midpoint rule.
func integrate(from, to float64, f func(float64) float64) float64 {
	const steps = 2000
	var sum float64
	for i := range steps {
		sum += f(from + (to-from)*(float64(i)+0.5)/steps)
	}
	return sum * (to - from) / steps
}
