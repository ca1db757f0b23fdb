package probe_test

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/labtest"
	"github.com/welkin-gfx/welkin/internal/lab/probe"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

func try(t testing.TB, source string, frame render.Frame, line, expression string, visit probe.Visit) (*probe.Result, error) {
	t.Helper()
	subject := labtest.Open(t, source, frame)
	at, err := lab.ParsePosition(line)
	if err != nil {
		t.Fatal(err)
	}
	spot, err := subject.Find(at, "", expression)
	if err != nil {
		return nil, err
	}
	return probe.Run(t.Context(), subject, spot, probe.Options{Visit: visit})
}

func sameBits(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

// The sine makes any change in rounding show.
const ridges = `float noise(vec2 p) { return fract(sin(p.x * 12.9 + p.y * 78.2) * 43758.5); }
void main() {
	vec2 uv = gl_FragCoord.xy / 7.0;
	float r = 0.0, weight = 0.8, power = 3.0;
	for (int i = 0; i < 8; i++) {
		r += weight * pow(noise(uv), power) + dFdx(uv.y * uv.x);
		uv = mat2(1.6, 1.2, -1.2, 1.6) * uv + 0.3;
		weight *= 0.7;
	}
	r = r * r;
	gl_FragColor = vec4(r, uv, 1.0);
}`

func TestAProbeHasTheBitsOfACopyEditedToShowIt(t *testing.T) {
	frame := shadertest.Size(37, 21)
	edited := strings.Replace(ridges, "r = r * r;", "gl_FragColor = vec4(r, r, r, 1.0); return;", 1)
	want := shadertest.Draw(t, edited, frame, render.Options{Floats: true})
	for line, expression := range map[string]string{"9": "r", "6": "", "8": "r"} {
		got, err := try(t, ridges, frame, line, expression, probe.Last)
		if err != nil || !slices.EqualFunc(got.Raw().Floats, want.Floats, sameBits) {
			t.Errorf("line %s differs from the edited copy; error: %v", line, err)
		}
	}
}

const walk = `#define TWICE(x) (2.0 * (x))
float calls; float square(float x) {
	calls++;
	return x * x;
}
void main()
{
	float n = floor(gl_FragCoord.x), sum = 0.0;
	for (float i = 0.0; i < n; i++) {
		float v = square(i - 1.0) + 1.0;
		if (v > 1.5)
			sum += v;
		else {
			continue;
		}
	}
	for (int k = 0; k < 3; k++) { sum += 10.0; }
	if (n == 2.0) discard;
	gl_FragColor = vec4(sum, calls, dFdx(n), 1.0);
}
#undef TWICE
#define sum 99.0`

func TestLinesAndVisits(t *testing.T) {
	// The pixels make 0 to 4 trips, on which v is 2, 1, 2, 5.
	const never = -999
	for _, c := range []struct {
		line, expression string
		visit            probe.Visit
		want             [5]float32
	}{
		{"10", "", probe.First, [5]float32{never, 2, 2, 2, 2}},
		{"10", "", probe.Last, [5]float32{never, 2, 1, 2, 5}},
		{"10", "", 2, [5]float32{never, never, 1, 1, 1}},
		{"10", "", probe.Min, [5]float32{never, 2, 1, 1, 1}},
		{"10", "", probe.Max, [5]float32{never, 2, 2, 2, 5}},
		{"10", "", probe.Sum, [5]float32{never, 2, 3, 5, 10}},
		{"10", "", probe.Count, [5]float32{0, 1, 2, 3, 4}},
		{"2", "x", probe.Last, [5]float32{never, -1, 0, 1, 2}},
		{"4", "", probe.Last, [5]float32{never, 1, 0, 1, 4}},
		{"4", "calls", probe.Last, [5]float32{never, 1, 2, 3, 4}},
		{"8", "", probe.Last, [5]float32{}},
		{"8:8", "", probe.Last, [5]float32{0, 1, 2, 3, 4}},
		{"9", "", probe.Last, [5]float32{never, 0, 1, 2, 3}},
		{"11", "", probe.Last, [5]float32{never, 1, 0, 1, 1}},
		{"11", "v", probe.Count, [5]float32{0, 1, 2, 3, 4}},
		{"12", "v", probe.Count, [5]float32{0, 1, 1, 2, 3}},
		{"13", "i", probe.Last, [5]float32{never, never, 1, 1, 1}},
		{"16", "TWICE(sum)", probe.Last, [5]float32{0, 4, 4, 8, 18}},
		{"17", "sum", probe.First, [5]float32{10, 12, 12, 14, 19}},
		{"17", "k", probe.Sum, [5]float32{3, 3, 3, 3, 3}},
		// The discarded pixel runs on for its neighbour's derivative, but does not count.
		{"19", "n", probe.Last, [5]float32{0, 1, never, 3, 4}},
		// The probe's own call of square leaves no trace in calls.
		{"10", "square(0.0) + calls", probe.Last, [5]float32{never, 2, 3, 4, 5}},
	} {
		result, err := try(t, walk, shadertest.Size(5, 1), c.line, c.expression, c.visit)
		if err != nil {
			t.Errorf("line %s, %q: %v", c.line, c.expression, err)
			continue
		}
		var got [5]float32
		for i, pixel := range slices.Collect(slices.Chunk(result.Raw().Floats, 4)) {
			if got[i] = pixel[0]; pixel[3] == 0 {
				got[i] = never
			}
		}
		if got != c.want {
			t.Errorf("line %s, %q, visit %v: got %v, want %v", c.line, c.expression, c.visit, got, c.want)
		}
	}
}

func TestGolfedLoopsAssignInTheirHeaders(t *testing.T) {
	result, err := try(t, "void mainImage(out vec4 O, vec2 u) {\nfor (float i; i++ < 3.;\nO.x += i,\nO.y = 9.);\n}", shadertest.Size(1, 1), "3", "", probe.Sum)
	if err != nil || result.Expression != "O.x" || result.Components[0].Max != 1+3+6 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAnExpressionIsReadWhereTheDefaultValueIs(t *testing.T) {
	for _, c := range []struct {
		code, line, expression string
		visits, sum            lab.Number
	}{
		{"for (int i = 0; i < 4; i++) s += 1.;", "3", "s", 4, 1 + 2 + 3 + 4},
		{"for (int i = 0; i < 4; i++) s += 1.;", "3", "i", 4, 0 + 1 + 2 + 3},
		{"for (int i = 0; i < 4; i++) { s += 1.; }", "3:10", "s", 4, 0 + 1 + 2 + 3},
		{"for (int i = 0; i < 4; i++) if (i > 1) s++;", "3", "s", 2, 1 + 2},
		{"if (s > 0.) s = 2.;", "3", "s", 0, 0},
		{"if (s > 0.) {} else if (++s > 5.) {\n}", "3", "s", 1, 1},
		{"#define TWO(x) x x\nTWO(s += 1.;)", "4", "s", 1, 2},
		{"#define TWO(x) x x\nTWO(s++;)", "4", "s", 1, 2},
		{"s = 2., s = 3.;", "3:1", "s", 1, 2},
		{"for (float i = 0.; i < 3.; i += 1.) {\ns += 5.; }", "3", "s + i", 3, 6 + 12 + 18},
		{"for (float i = 0.; i++ < 3.; s += i);", "3", "s + i", 3, 2 + 5 + 9},
		{"for (float i = 0.; i++ < 3.; s += i) {}", "3", "bump()", 3, 1 + 1 + 1},
		{"for (s = 7.; s < 9.; s++) {\n}", "3", "s", 1, 7},
		{"for (int i = 0; i < 2; i++) {\nfor (; s < 3.; s += 1.) {} }", "3", "s", 2, 0 + 3},
	} {
		source := "float s = 0., g = 0.; float bump() { return ++g; }\nvoid main() {\n" + c.code + "\ngl_FragColor = vec4(s); }"
		read := func(expression string, visit probe.Visit) lab.Number {
			result, err := try(t, source, shadertest.Size(1, 1), c.line, expression, visit)
			if err != nil {
				t.Errorf("%s, %q: %v", c.code, expression, err)
				return -1
			}
			return result.Components[0].Max
		}
		if plain, named := read("", probe.Count), read(c.expression, probe.Count); plain != c.visits || named != c.visits {
			t.Errorf("%s has %v visits, and %v with %q; want %v", c.code, plain, named, c.expression, c.visits)
		} else if sum := read(c.expression, probe.Sum); c.visits > 0 && sum != c.sum {
			t.Errorf("%s: the sum of %q is %v; want %v", c.code, c.expression, sum, c.sum)
		}
	}
}

func TestMistakesOfferTheNearestChoices(t *testing.T) {
	source := walk + "\nfloat idle() {\nreturn 1.0;\n}"
	for _, c := range [][3]string{
		{"1", "", "no statement on line 1; the nearest are:\n      2 | float calls;"},
		{"900", "n", "     20 | }"},
		{"16", "", "name an expression"},
		{"24", "", "'idle', which the shader never calls"},
		{"16", "v", "'main' has sum, n\n  note: the nearest line with 'v' in scope is 15"},
		{"16", "sun", "did you mean 'sum'"},
		{"16", "sum +", "<expression>:1:6: error"},
		{"16", "n) + (n", "expected the end of the expression"},
		{"16", "sum++", "changes a variable"},
		{"16", "mat2(n)", "such as mat2(n)[0]"},
		{"3", "square(1.0)", "calls itself"},
	} {
		if _, err := try(t, source, shadertest.Size(2, 2), c[0], c[1], probe.Last); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("line %s, %q: got %v; want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestALineInAMacroSaysSo(t *testing.T) {
	for source, want := range map[string]string{
		"#define mainImage(O, U) \\\n O = vec4(U.x); \\\n O *= 0.5":                                  "in the macro 'mainImage', which stands for the whole entry point",
		"#define ALL void mainImage(out vec4 O, vec2 U) { \\\n O = vec4(U.x); \\\n O *= 0.5; }\nALL": "in the macro 'ALL', whose code counts as being where the macro is used, as in --line 4",
	} {
		if _, err := try(t, source, shadertest.Size(2, 2), "2", "", probe.Last); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

// The picture has many blocks to measure, and many strips to paint. A small one is magnified.
func TestAStreamedPageIsTheDrawnOne(t *testing.T) {
	for _, frame := range []render.Frame{shadertest.Size(300, 601), shadertest.Size(7, 5)} {
		subject := labtest.Open(t, "void main() {\nvec2 p = gl_FragCoord.xy;\nif (p.x > 1.0) {\ngl_FragColor = vec4(p, sqrt(p.y - 2.0), 1);\n}\n}", frame)
		spot, err := subject.Find(lab.Position{Line: 4}, "", "")
		if err != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		streamed, errStreamed := probe.Run(t.Context(), subject, spot, probe.Options{Visit: probe.Last, PNG: &file})
		drawn, errDrawn := probe.Run(t.Context(), subject, spot, probe.Options{Visit: probe.Last})
		page, err := imageio.Decode("page", file.Bytes())
		if err := errors.Join(errStreamed, errDrawn, err); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(page.Bytes, drawn.Page().Pix) || !reflect.DeepEqual(streamed.Components, drawn.Components) {
			t.Errorf("at %dx%d the two differ", frame.Width, frame.Height)
		}
		y, z, across, counted := streamed.Components[1], streamed.Components[2], frame.Width-1, 0
		for _, n := range y.Histogram.Counts {
			counted += n
		}
		if rows := lab.Number(frame.Height); y.Min != 0.5 || y.Max != rows-0.5 || y.Mean != rows/2 || counted != across*frame.Height || z.NaN != 2*across {
			t.Errorf("got %+v and %+v", y, z)
		}
	}
}

func TestFiguresAndMarks(t *testing.T) {
	result, err := try(t, `void main() {
		float x = floor(gl_FragCoord.x);
		if (x < 6.0) x = x == 4.0 ? 1.0 / (x - 4.0) : x == 5.0 ? sqrt(-x) : 2.0 * x - 2.0;
	}`, shadertest.Size(7, 1), "3", "", probe.Last)
	if err != nil {
		t.Fatal(err)
	}
	c := result.Components[0]
	if c.Min != -2 || c.Max != 4 || c.Mean != 1 || c.NaN != 1 || c.Infinite != 1 || result.Reached != 6 {
		t.Errorf("got %+v, with %d reached", c, result.Reached)
	}
	for _, bin := range []int{0, 21, 42, 63} {
		if c.Histogram.Counts[bin] != 1 {
			t.Errorf("bin %d of %v should hold one pixel", bin, c.Histogram.Counts)
		}
	}
	painted := result.Paint(nil)
	below, zero, above := painted.RGBAAt(0, 0), painted.RGBAAt(1, 0), painted.RGBAAt(2, 0)
	if below.B <= below.R || above.R <= above.B || max(zero.R, zero.G, zero.B) > 32 {
		t.Errorf("-2, 0 and 2 should be blue, dark and orange, not %v, %v and %v", below, zero, above)
	}
	infinite, nan, never := painted.RGBAAt(4, 0), painted.RGBAAt(5, 0), painted.RGBAAt(6, 0)
	if infinite.G <= infinite.B || nan.G >= min(nan.R, nan.B) || never.B-never.R > 16 {
		t.Errorf("the marks should be green, magenta and grey, not %v, %v and %v", infinite, nan, never)
	}
}

func TestStepsShowOutArguments(t *testing.T) {
	const source = `float march(float x, out float glow) { glow = 3.0 * x; return x + 1.0; }
void main() {
	float glow, whole;
	float t = march(2.0, glow);
	t = 0.5 * march(t, glow) + modf(7.25, whole);
	gl_FragColor = vec4(t + glow);
}`
	frame := shadertest.Size(2, 2)
	subject := labtest.Open(t, source, frame)
	steps, err := probe.RunSteps(t.Context(), subject, subject.Passes[0], subject.Passes[0].Entry(), probe.Options{Visit: probe.Last})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range steps.Steps {
		got = append(got, step.Expression+"="+step.Components[0].Mean.String())
	}
	if got, want := strings.Join(got, " "), "t=3 glow=6 t=2.25 glow=9 whole=7 gl_FragColor=11.25"; got != want {
		t.Errorf("the steps are %s; want %s", got, want)
	}
	// A line is still about its assignment, unless a column says otherwise.
	for position, want := range map[string]string{"4": "t", "4:23": "glow", "5": "t"} {
		if result, err := try(t, source, frame, position, "", probe.Last); err != nil || result.Expression != want {
			t.Errorf("%s gives %v, %v; want %s", position, result, err, want)
		}
	}
}

func TestEachStepIsItsOwnProbe(t *testing.T) {
	frame := shadertest.Size(16, 9)
	subject := labtest.Open(t, ridges, frame)
	steps, err := probe.RunSteps(t.Context(), subject, subject.Passes[0], subject.Passes[0].Entry(), probe.Options{Visit: probe.Last})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, step := range steps.Steps {
		names = append(names, step.Expression)
		alone, err := try(t, ridges, frame, lab.Position{Line: step.Line}.String(), step.Expression, probe.Last)
		if err != nil || alone.Components[0].Mean != step.Components[0].Mean {
			t.Errorf("%s on line %d differs from a probe of it; error: %v", step.Expression, step.Line, err)
		}
	}
	if got, want := strings.Join(names, " "), "uv r weight power i r uv weight r gl_FragColor"; got != want {
		t.Errorf("the steps are %s; want %s", got, want)
	}
}

func TestALineIsProbedInThePassThatRunsIt(t *testing.T) {
	const isf = `/*{"ISFVSN": "2", "PASSES": [{"TARGET": "first"}, {}]}*/
void main() {
	if (PASSINDEX == 0) {
		gl_FragColor = vec4(0.25);
	} else {
		gl_FragColor = IMG_THIS_PIXEL(first);
	}
}`
	subject := labtest.Open(t, isf, shadertest.Size(2, 2))
	for line, want := range map[int]string{4: "first", 6: "Image"} {
		if spot, err := subject.Find(lab.Position{Line: line}, "", ""); err != nil || spot.Pass.Compiled.Name != want {
			t.Errorf("line %d is not probed in the pass %s: %v", line, want, err)
		}
	}
	if pass, err := subject.Pass("first"); err != nil || pass.Compiled.Name != "first" {
		t.Errorf("the target does not name its pass: %v", err)
	}
}
