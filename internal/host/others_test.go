package host_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

const fade = `uniform float a, b; // = 0.25; // both at once
uniform vec2 c /* = vec2(3, -4.0) */, d /*= vec2(1.) */;
uniform bool on; // = 1
vec4 transition(vec2 uv) {
	vec4 from = getFromColor(uv + vec2(0, 1)), to = getToColor(uv - vec2(0, 1));
	return vec4(from.r + to.b, progress, on ? a + b + c.y + d.y : 0.0, ratio * uv.x);
}`

func TestTransition(t *testing.T) {
	j := job{width: 4, files: files{"s": fade, "a.png": redOverBlue}, channels: []string{"from=a.png", "1=a.png"}}
	j.expect(t, rgba{2, 0.5, -2.5, 0.5}, "")
	j.settings = []string{"progress=1", "b=1.25"}
	j.expect(t, rgba{2, 1, -1.5, 0.5}, "")
	job{files: files{"s": "vec4 transition(vec2 uv) { return vec4(iResolution.x); }\n" + drawing("transition(U)")}}.expect(t, rgba{1, 1, 1, 1}, "")
}

func TestProgressRunsOverAFilm(t *testing.T) {
	film := render.Film{First: shadertest.Size(1, 1).AtIndex(10), Frames: 5}
	for setting, want := range map[string][]float32{"a=0": {0, 0.25, 1}, "progress=0.75": {0.75, 0.75, 0.75}} {
		for i, k := range []int{0, 1, 4} {
			if got := shadertest.Draw(t, fade, film.Frame(k), render.Options{Floats: true, Film: film}, setting).Floats[1]; got != want[i] {
				t.Errorf("with %s, frame %d has the progress %v", setting, k, got)
			}
		}
	}
}

func TestSandbox(t *testing.T) {
	job{frame: 30, width: 4, files: files{"s": `uniform float time; uniform highp vec2 mouse, resolution, surfaceSize; varying vec2 surfacePosition;
		void main() { gl_FragColor = vec4(time, mouse.x * resolution.x, surfaceSize.x, surfacePosition.x); }`}}.expect(t, rgba{0.5, 2, 4, -1.5}, "")
	// The previous frame is as the screen showed it.
	job{frame: 1, files: files{"s": `uniform sampler2D backbuffer;
		void main() { vec4 c = texture2D(backbuffer, vec2(0.5)); gl_FragColor = vec4(5, -5, c.r == 1.0, c.g == 0.0); }`}}.expect(t, rgba{1, 0, 1, 1}, "")
	// A uniform with a value is the shader's own, and an unread backbuffer rounds nothing.
	job{frame: 30, files: files{"s": "uniform float time = 3.0; uniform sampler2D backbuffer;\n" + drawing("vec4(time)")}}.expect(t, rgba{3, 3, 3, 3}, "")
}

func TestBonzomatic(t *testing.T) {
	source := func(body string) files {
		return files{"s": `#version 410 core
			uniform float fGlobalTime, fFrameTime; uniform vec2 v2Resolution;
			uniform sampler1D texFFT; uniform sampler1D texFFTIntegrated; uniform sampler2D texPreviousFrame;
			in vec2 out_texcoord; layout(location = 0) out vec4 out_color;
			void main(void) { out_color = ` + body + "; }"}
	}
	job{frame: 30, width: 2, files: source("vec4(fGlobalTime, round(1 / fFrameTime), v2Resolution.x, out_texcoord.x)")}.expect(t, rgba{0.5, 60, 2, 0.25}, "")
	sum := float32(0)
	for frame := range 3 {
		row, messages := job{frame: frame, files: source("vec4(texture(texFFT, 1 + 2.5 / 1024).r, texelFetch(texFFTIntegrated, 2, 0).r, 0, 1)")}.run(t)
		if len(row) == 0 {
			t.Fatal(messages)
		}
		if sum += row[0][0]; row[0][0] <= 0 || row[0][1] != sum {
			t.Errorf("frame %d has %v, and the bins so far add up to %v", frame, row, sum)
		}
	}
}

func TestGhostty(t *testing.T) {
	job{settings: []string{"iCurrentCursor=1,2,3,4"}, files: files{"s": drawing(
		"vec4(iCurrentCursor.w, iPreviousCursor.z > 0.0, iCurrentCursorStyle == CURSORSTYLE_BLOCK, round(255.0 * iPalette[17].b))")}}.expect(t, rgba{4, 1, 1, 95}, "")
}

func TestGlslifyIsNamed(t *testing.T) {
	if _, messages := (job{files: files{"s": "#pragma glslify: f = require(./f.glsl)\n" + drawing("f()")}}).run(t); !strings.Contains(messages, "npx glslify") {
		t.Errorf("got %q", messages)
	}
}

func TestBufferSizesInComments(t *testing.T) {
	job{width: 10, files: files{"s": `uniform sampler2D u_buffer0; // 16x3
		uniform sampler2D u_buffer1; // 0.5
		uniform vec2 u_buffer1Resolution;
		void main() {
		#if defined(BUFFER_0) || defined(BUFFER_1)
			gl_FragColor = vec4(gl_FragCoord.xy + 0.5, 0, 0);
		#else
			gl_FragColor = vec4(texture2D(u_buffer0, vec2(1)).xy, u_buffer1Resolution);
		#endif
		}`}}.expect(t, rgba{16, 3, 5, 1}, "")
}

func TestFiltersOfTheEditorExtension(t *testing.T) {
	// The texture is blue and then red. Its smaller level is half of each.
	const magnified, minified = "textureLod(iChannel0, vec2(0.625), 0.0).r", "textureLod(iChannel0, vec2(0.625), 0.75).r"
	for filters, want := range map[[2]string][2]float32{
		{"Linear", "Nearest"}: {1, 0.75}, {"Nearest", "Linear"}: {0.75, 1}, {"NearestMipMapNearest", "Nearest"}: {1, 0.5},
		{"NearestMipMapLinear", "Linear"}: {0.75, 0.625}, {"LinearMipMapLinear", "Nearest"}: {1, 0.5625}, {}: {0.75, 0.75},
	} {
		head := "#iChannel0 \"file://a.png\"\n"
		if filters[0] != "" {
			head += fmt.Sprintf("#iChannel0::MinFilter %q\n#iChannel0::MagFilter %q\n", filters[0], filters[1])
		}
		row, messages := job{files: files{"a.png": redOverBlue, "s": head + drawing("vec4("+magnified+", "+minified+", 0, 1)")}}.run(t)
		if len(row) == 0 || math.Abs(float64(row[0][0]-want[0]))+math.Abs(float64(row[0][1]-want[1])) > 0.005 {
			t.Errorf("%v gives %v and %q, want %v", filters, row, messages, want)
		}
	}
	job{files: files{"a.png": redOverBlue, "s": "#StrictCompatibility\n#iKeyboard\n#iChannel7 \"file://a.png\"\nvoid main() {}\n" +
		drawing("vec4(SHADER_TOY, Key_Comma, iChannelResolution[7].y, iMouseButton.x)")}}.expect(t, rgba{1, 188, 2, 0}, "")
}

func TestChannelsOfTabs(t *testing.T) {
	job{channels: []string{"1=a.png"}, files: files{"a.png": redOverBlue, "s": drawing(
		"vec4(iCh1.size.y, texelFetch(iCh1.sampler, ivec2(0), 0).b, iCh1.loaded, iCh2.loaded)")}}.expect(t, rgba{2, 1, 1, 0}, "")
	job{files: files{
		"s/Common.glsl": "float side(samplerCube sky) { return float(textureSize(sky, 0).x > 0); }",
		"s/Image.glsl":  drawing("vec4(side(iChannel0), texture(iChannel1, vec3(1)).a, texelFetch(iChannel2, ivec3(0), 0).r >= 0.0, 1)"),
	}}.expect(t, rgba{1, 1, 1, 1}, "uses it as a sampler3D")
}
