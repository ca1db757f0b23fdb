package sweep_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/lab/diff"
	"github.com/welkin-gfx/welkin/internal/lab/labtest"
	"github.com/welkin-gfx/welkin/internal/lab/sweep"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

const source = `#define OCTAVES 3
const float scale = 0.3;
float wave(vec2 p) { return sin(p.x) * sin(p.y); }
float plain(vec2 p) {
    float sum = 0.0, weights[OCTAVES], a = 0.5;
    for (int i = 0; i < OCTAVES; i++) { weights[i] = a; /* 增益 */ a *= 0.5; }
    for (int i = 0; i < OCTAVES; i++) { sum += weights[i] * wave(p); p = p * 2.0 - 1.0; }
    return sum;
}
void main() { gl_FragColor = vec4(plain(gl_FragCoord.xy * scale + iTime)); }
float creased(vec2 p) { return abs(wave(p)); }
float doubled(vec2 p) { return plain(p) + plain(2.0 * p); }
`

var frame = shadertest.Size(12, 8)

func run(t *testing.T, text string, vary ...string) (*sweep.Result, error) {
	var axes []sweep.Axis
	for _, v := range vary {
		axis, err := sweep.ParseAxis(v)
		if err != nil {
			return nil, err
		}
		axes = append(axes, axis)
	}
	return sweep.Run(t.Context(), labtest.Open(t, text, frame), axes, func() {})
}

func TestACellIsWhatAnEditByHandDraws(t *testing.T) {
	const (
		library    = "#include <welkin/noise.glsl>\n#define"
		prototypes = "float creased(vec2 p); float doubled(vec2 p); float plain("
	)
	for _, c := range []struct {
		vary, edits []string
	}{
		{[]string{"scale=0.7"}, []string{"0.3", "0.7"}},
		{[]string{"OCTAVES=5"}, []string{"OCTAVES 3", "OCTAVES 5"}},
		{[]string{"time=1.5"}, []string{"iTime", "1.5"}},
		{[]string{"6:71=0.2"}, []string{"*= 0.5", "*= 0.2"}},
		{[]string{"test.glsl:6:73=-1"}, []string{"*= 0.5", "*= -1.0"}},
		{[]string{"1:17=6"}, []string{"OCTAVES 3", "OCTAVES 6"}},
		{[]string{"7:76=-", "7:78=1.0+a"}, []string{"p * 2.0 -", "p - (1.0+a) -"}},
		{[]string{"sin=cos"}, []string{"sin(", "cos("}},
		{[]string{"wave=creased"}, []string{"float plain(", prototypes, "* wave(p)", "* creased(p)"}},
		{[]string{"wave=wkFbm(p, 1, wkOctaves(2))"}, []string{"#define", library, "* wave(p)", "* wkFbm(p, 1, wkOctaves(2))"}},
		{[]string{"plain=doubled", "wave=wkPerlin"}, []string{"#define", library, "float plain(", prototypes, "vec4(plain", "vec4(doubled", "* wave(p)", "* wkPerlin(p)"}},
	} {
		want := shadertest.Draw(t, strings.NewReplacer(c.edits...).Replace(source), frame, render.Options{Floats: true})
		for _, text := range []string{source, "\xef\xbb\xbf" + strings.ReplaceAll(source, "\n", "\r\n")} {
			got, err := run(t, text, c.vary...)
			if err != nil {
				t.Errorf("%s: %v", c.vary, err)
			} else if cell := got.Cells[0]; !diff.SameBits(cell.Picture, want) || cell.Identical || cell.Change == 0 {
				t.Errorf("%s: the cell is %v from the edited copy, and %v from the original", c.vary, diff.Shown(cell.Picture, want).Score, cell.Change)
			}
		}
	}
}

func TestThreeNoisesUnderThreeSums(t *testing.T) {
	const text = `#include <welkin/sums.glsl>
void main() { gl_FragColor = vec4(wkFbm(0.2 * gl_FragCoord.xy, 0, wkOctaves(3))); }`
	sums, noises := []string{"wkFbm", "wkTurbulence", "wkRidged"}, []string{"wkSimplex", "wkValue", "wkPerlin"}
	got, err := run(t, text, "wkFbm="+strings.Join(sums, ","), "wkSimplex="+strings.Join(noises, ","))
	if err != nil {
		t.Fatal(err)
	}
	for i, cell := range got.Cells {
		byHand := fmt.Sprintf("#include <welkin/noise.glsl>\nWK_DEFINE_%s(sum, vec2, %s(p, seed, period))\n%s",
			strings.ToUpper(sums[i%3][2:]), noises[i/3], strings.Replace(text, "wkFbm", "sum", 1))
		if !diff.SameBits(cell.Picture, shadertest.Draw(t, byHand, frame, render.Options{Floats: true})) || cell.Identical != (i == 0) {
			t.Errorf("%v is not what the library's macro draws", cell.Values)
		}
	}
	if sheet := got.Page().Picture(); len(got.Cells) != 9 || sheet.Width < 3*frame.Width {
		t.Errorf("%d cells, on a sheet %d wide", len(got.Cells), sheet.Width)
	}
}

func TestAnEndlessCellLeavesTheRest(t *testing.T) {
	got, err := run(t, "void main() {\nfloat x = gl_FragCoord.x; while (x < 50.0) x += 1.0; gl_FragColor = vec4(x); }", "2:49=0,1")
	if err != nil || got.Cells[0].Error != "the loop on line 2 never ends" || !got.Cells[1].Identical {
		t.Fatalf("got %+v, %v", got, err)
	}
	got.Page()
}

func TestValues(t *testing.T) {
	for text, want := range map[string][]string{
		"a=0.1..0.4:4": {"0.1", "0.2", "0.3", "0.4"}, "a=1..-1": {"1", "0.5", "0", "-0.5", "-1"}, "a=0..1:4": {"0", "0.3333", "0.6667", "1"},
		"a=2..2:2": {"2", "2"}, "a=1000..1000.002:3": {"1000", "1000.001", "1000.002"}, "3:4=<=,==": {"<=", "=="},
		" a = vec2(1, 2), #ff8800": {"vec2(1, 2)", "#ff8800"},
		"a=#000000..#ff8002:3":     {"#000000", "#804001", "#ff8002"}, "a=#000000..#00000000:2": {"#000000ff", "#00000000"},
		"a=vec2(0, 1)..vec2(1, -1):3": {"vec2(0,1)", "vec2(0.5,0)", "vec2(1,-1)"}, "a=0..1,2:2": {"vec2(0,0)", "vec2(1,2)"},
		"a=#ff0000..float3(0):2": {"float3(1,0,0)", "float3(0,0,0)"}, "a=ivec2(0)..ivec2(1,4):4": {"ivec2(0,0)", "ivec2(0,1)", "ivec2(1,3)", "ivec2(1,4)"},
		"a=vec2(0)..vec3(1)": nil, "a=#ff00..#000000": nil, "a=vec3(1,2)..1": nil, "a=1,2,3,4,5..0": nil, "a=f(1)..2": nil,
		"a": nil, "=1": nil, "a=1,,2": nil, "a=f(1": nil, "a=)(": nil, "a=0...5": nil, "a=0..1:1": nil, "a=0..inf": nil, "a=0..1:1e9": nil,
	} {
		if got, err := sweep.ParseAxis(text); !slices.Equal(got.Values, want) || (err != nil) != (want == nil) {
			t.Errorf("%q gives %q, %v; want %q", text, got.Values, err, want)
		}
	}
}

func TestARangeOverAnIntegerIsRounded(t *testing.T) {
	const text = "#define N 2\nconst int seed = 1; const float gain = 1.;\nvoid main() { gl_FragColor = vec4(N + seed) * gain; }"
	for vary, want := range map[string]string{
		"seed=1..8:4": "1 3 6 8", "N=1..2": "1 2", "1:11=0..5:3": "0 3 5", "gain=0..5:3": "0 2.5 5", "N=1.0..2:3": "1 1.5 2", "N=N,3": "N 3",
	} {
		r, err := run(t, text, vary)
		if err != nil {
			t.Fatalf("%s: %v", vary, err)
		}
		if got := strings.Join(r.Axes[0].Values, " "); got != want || len(r.Cells) != len(r.Axes[0].Values) {
			t.Errorf("%s: %d cells of %s, want %s", vary, len(r.Cells), got, want)
		}
	}
}

func TestMessages(t *testing.T) {
	for vary, want := range map[string]string{
		"6:63=1":              "6:71 | a *= «0.5»",
		"99:1=1":              "no literal or operator at 99:1; the nearest are:\n  12:",
		"6=1":                 "named by LINE:COLUMN",
		"7:76=3":              "it is the operator *",
		"7:76=&&":             "'&&' cannot be applied to",
		"scal=1":              "did you mean 'scale'?",
		"plian=wave":          "did you mean the function 'plain'?",
		"wave=creasd":         "did you mean 'creased'?",
		"wave=wkFbm":          "may also be an expression",
		"time=soon":           "a number of seconds",
		"6:71=1 6:72=2":       "both axes vary the 0.5 at 6:71",
		"a=0..1:99 b=0..1:99": "the limit is 1024",
	} {
		if _, err := run(t, source, strings.Fields(vary)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", vary, err, want)
		}
	}
}
