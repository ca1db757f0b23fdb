package host_test

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/shadertest"
)

func isf(header, body string) string {
	return "/*{\"ISFVSN\": \"2\", " + header + "}*/\nvoid main() { " + body + " }\n"
}

func TestISFInputsAreParameters(t *testing.T) {
	source := isf(`"INPUTS": [
		{"NAME": "time", "TYPE": "float", "MIN": 2, "MAX": 6},
		{"NAME": "on", "TYPE": "bool", "DEFAULT": 1.0},
		{"NAME": "mode", "TYPE": "long", "LABEL": "Mode", "VALUES": [3, 7], "LABELS": ["few", "many"]},
		{"NAME": "iMouse", "TYPE": "point2D", "DEFAULT": [8, 9]},
		{"NAME": "max", "TYPE": "color", "DEFAULT": [0.5, 0.25, 1]},
		{"NAME": "bang", "TYPE": "event"},
	]`, "gl_FragColor = vec4(time, on && !bang ? mode : 0, iMouse.y, max.g + max.a);")
	job{frame: 5, files: files{"s": source}}.expect(t, rgba{4, 3, 9, 1.25}, "")
	job{files: files{"s": bom + strings.ReplaceAll(source, "\n", "\r\n\u3000")}, settings: []string{"mode=7", "time=5"}}.expect(t, rgba{5, 7, 9, 1.25}, "")

	program, err := shadertest.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range program.Parameters() {
		got = append(got, fmt.Sprintf("%s:%d %v %v %v %s", p.Name, p.At.Line, p.Live, p.Colour, p.Range, p.Description))
	}
	want := []string{
		"time:2 true false [2 6] ", "on:3 true false [] ", "mode:4 true false [3 7] Mode: 3 is few, 7 is many",
		"iMouse:5 true false [] ", "max:6 true true [] ", "bang:7 true false [] ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestISFUniformsAndImages(t *testing.T) {
	clock := files{"s": isf(`"INPUTS": []`, "gl_FragColor = vec4(TIMEDELTA > 0.0, FRAMEINDEX, DATE.y, isf_FragNormCoord.x * RENDERSIZE.x);")}
	job{files: clock, width: 4}.expect(t, rgba{0, 0, 1, 0.5}, "")
	job{files: clock, frame: 2}.expect(t, rgba{1, 2, 1, 0.5}, "")

	// Outside the picture is its edge, and pixels count from the bottom left.
	images := files{"a.png": redOverBlue, "s": isf(`"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}], "IMPORTED": {"own": {"PATH": "./a.png"}}`,
		"gl_FragColor = vec4(IMG_NORM_PIXEL(inputImage, vec2(1.25)).r, IMG_PIXEL(own, vec2(0.5)).b, IMG_SIZE(own).y, _inputImage_imgRect.w);")}
	job{files: images, channels: []string{"0=a.png"}}.expect(t, rgba{1, 1, 2, 2}, "")
	if _, messages := (job{files: images}).run(t); !strings.Contains(messages, "--channel inputImage=FILE") {
		t.Errorf("an unbound image gives %q", messages)
	}
	job{files: files{"r.png": column(color.NRGBA{255, 0, 0, 255}), "g.png": column(color.NRGBA{0, 255, 0, 255}), "s": isf(
		`"IMPORTED": [{"NAME": "sky", "TYPE": "cube", "PATH": ["r.png", "r.png", "g.png", "r.png", "r.png", "r.png"]}]`,
		"gl_FragColor = textureCube(sky, vec3(0, 1, 0));")}}.expect(t, rgba{0, 1, 0, 1}, "")
	job{files: files{"s": isf(`"INPUTS": [{"NAME": "bands", "TYPE": "audioFFT", "MAX": 4}, {"NAME": "wave", "TYPE": "audio"}]`,
		"gl_FragColor = vec4(IMG_SIZE(bands), IMG_SIZE(wave).x, IMG_PIXEL(bands, vec2(0.5)).g > IMG_PIXEL(bands, vec2(3.5)).g);")}}.expect(t, rgba{4, 1, 512, 1}, "a little tune")
}

func TestISFPasses(t *testing.T) {
	const count = `vec4 before = IMG_THIS_PIXEL(total); gl_FragColor = PASSINDEX == 0 ? vec4(before.r + 1.5, RENDERSIZE, 1.0) : vec4(before.rgb, RENDERSIZE.x);`
	const sized = `"INPUTS": [{"NAME": "rows", "TYPE": "long", "DEFAULT": 3}],
		"PASSES": [{"TARGET": "total", "PERSISTENT": true, "FLOAT": true, "WIDTH": "floor($WIDTH * 0.02)", "HEIGHT": "2 * $rows"}, {}]`
	for name, c := range map[string]struct {
		job
		header, body string
		want         rgba
	}{
		"persistent":    {job{frame: 3, width: 250}, sized, count, rgba{6, 5, 6, 250}},
		"a size is set": {job{settings: []string{"rows=4"}}, sized, count, rgba{1.5, 1, 8, 1}},
		"version 1": {job{frame: 1}, `"PERSISTENT_BUFFERS": {"total": {"WIDTH": 7, "FLOAT": true}}, "PASSES": [{"TARGET": "total"}, {}]`,
			strings.Replace(count, "THIS_PIXEL(total)", "NORM_PIXEL(total, vv_FragNormCoord)", 1), rgba{3, 7, 1, 1}},
		"temporary": {job{frame: 3}, `"PASSES": [{"TARGET": "total", "FLOAT": 1}, {}]`, count, rgba{1.5, 1, 1, 1}},
		"bytes":     {job{frame: 3, width: 2}, `"PERSISTENT_BUFFERS": ["total"], "PASSES": [{"TARGET": "total"}, {}]`, count, rgba{1, 1, 1, 2}},
		"one target twice": {job{frame: 1}, `"PASSES": [{"TARGET": "a", "FLOAT": true, "PERSISTENT": true}, {"TARGET": "a", "FLOAT": true}, {}]`,
			"gl_FragColor = IMG_THIS_PIXEL(a) * 2.0 + float(PASSINDEX);", rgba{12, 12, 12, 12}},
		"the last lasts": {job{frame: 2}, `"PASSES": [{"TARGET": "a", "FLOAT": true, "PERSISTENT": true}]`, "gl_FragColor = IMG_THIS_PIXEL(a) + 1.0;", rgba{3, 3, 3, 3}},
		"a discard is zero": {job{frame: 2}, `"PASSES": [{"TARGET": "a"}, {}]`,
			"if (PASSINDEX == 0 && FRAMEINDEX == 2) discard; gl_FragColor = IMG_THIS_PIXEL(a) + 1.0;", rgba{1, 1, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			c.files = files{"s": isf(c.header, c.body)}
			c.expect(t, c.want, "")
		})
	}
}

func TestISFVertexShader(t *testing.T) {
	const fragment = `/*{"INPUTS": [{"NAME": "far", "TYPE": "float", "DEFAULT": 1}, {"NAME": "left", "TYPE": "float", "DEFAULT": -1}]}*/
		#define K 5.0
		in float squared[2];
		in mat2 fixedValue;
		float f() { return K; }
		void main() { gl_FragColor = vec4(squared[1], isf_FragNormCoord.x, fixedValue[1][1], f()); }`
	const vertex = `#define K 3.0
		varying float squared[2];
		out mat2 fixedValue;
		float f() { return K; }
		void main() {
			vv_vertShaderInit();
			squared[1] = pow(2.0 * isf_FragNormCoord.x, 2.0);
			fixedValue = mat2(f());
			if (gl_Position.x > 0.0) gl_Position *= far; else gl_Position.x = left;
		}`
	for setting, want := range map[string][]rgba{
		"far=1":  {{1, 0.25, 3, 5}, {3, 0.75, 3, 5}}, // linear between the corners, and not worked out for each pixel
		"far=3":  {{0.4, 0.1, 3, 5}, {2, 0.5, 3, 5}}, // with perspective: (s / 3) / (1 - s + s / 3)
		"left=0": {{}, {2, 0.5, 3, 5}},
	} {
		row, messages := job{input: "a b.fs", width: 2, files: files{"a b.fs": fragment, "a b.vs": vertex}, settings: []string{setting}}.run(t)
		if !slices.EqualFunc(row, want, func(a, b rgba) bool {
			return slices.EqualFunc(a[:], b[:], func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-5 })
		}) {
			t.Errorf("%s gives %v and %q", setting, row, messages)
		}
	}
}

func TestBadISF(t *testing.T) {
	for want, source := range map[string]files{
		"s:2:2: error: the ISF header is not JSON": {"s": "/*{\"INPUTS\": [\n oops]}*/ void main() {}"},
		"curly quotes":                         {"s": isf("“INPUTS”: []", "")},
		"is not closed":                        {"s": `/*{"INPUTS": [ */ void main() {}`},
		"INPUTS cannot be a JSON number":       {"s": isf(`"INPUTS": 3`, "")},
		"the TYPE of":                          {"s": isf(`"INPUTS": [{"NAME": "a", "TYPE": "text"}]`, "")},
		"cannot be a name":                     {"s": isf(`"INPUTS": [{"NAME": "a; void f() {}", "TYPE": "float"}]`, "")},
		"the PATH of":                          {"s": isf(`"IMPORTED": {"a": {}}`, "")},
		`cannot have "$b"`:                     {"s": isf(`"PASSES": [{"TARGET": "a", "WIDTH": "$b"}, {}]`, "")},
		"must be a number, or an equation":     {"s": isf(`"PASSES": [{"TARGET": "a", "WIDTH": "1 +"}, {}]`, "")},
		"each side must be":                    {"s": isf(`"PASSES": [{"TARGET": "a", "WIDTH": 1e9}, {}]`, "gl_FragColor = IMG_THIS_PIXEL(a);")},
		"the limit is 32":                      {"s": isf(`"PASSES": [`+strings.Repeat("{},", 33)+"]", "")},
		"s.vs:1:15: error":                     {"s": isf(`"INPUTS": []`, ""), "s.vs": "void main() { oops; }"},
		"the vertex shader has no entry point": {"s": isf(`"INPUTS": []`, ""), "s.vs": "\n"},
	} {
		if row, messages := (job{files: source}).run(t); row != nil || !strings.Contains(messages, want) {
			t.Errorf("got %q, want %q", messages, want)
		}
	}
}
