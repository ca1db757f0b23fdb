package export

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// page defines run, which compiles a fragment shader in WebGL 2. Given a size, it returns the pixels too, top row first.
const page = `
const gl = new OffscreenCanvas(64, 64).getContext("webgl2", {antialias: false, premultipliedAlpha: false});
function run(source, width, height, time) {
	const compile = (kind, text) => { const s = gl.createShader(kind); gl.shaderSource(s, text); gl.compileShader(s); return s; };
	const fragment = compile(gl.FRAGMENT_SHADER, source);
	if (!gl.getShaderParameter(fragment, gl.COMPILE_STATUS)) return {Log: gl.getShaderInfoLog(fragment) || "no log"};
	if (!width) return {};
	const program = gl.createProgram();
	gl.attachShader(program, fragment);
	gl.attachShader(program, compile(gl.VERTEX_SHADER,
		"#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"));
	gl.linkProgram(program);
	if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return {Log: gl.getProgramInfoLog(program) || "no log"};
	gl.useProgram(program);
	gl.uniform2f(gl.getUniformLocation(program, "u_resolution"), width, height);
	gl.uniform3f(gl.getUniformLocation(program, "iResolution"), width, height, 1);
	for (const name of ["u_time", "iTime"]) gl.uniform1f(gl.getUniformLocation(program, name), time);
	gl.viewport(0, 0, width, height);
	gl.clear(gl.COLOR_BUFFER_BIT);
	gl.drawArrays(gl.TRIANGLES, 0, 3);
	const bytes = new Uint8Array(4 * width * height);
	for (let y = 0; y < height; y++) gl.readPixels(0, height - 1 - y, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes, 4 * width * y);
	return {Pixels: Array.from(bytes)};
}
gl !== null`

// asShadertoy puts a tab where Shadertoy does: after its declarations, and a main that starts the colour at no zero.
const asShadertoy = `#version 300 es
precision highp float;
precision highp int;
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform vec4 iMouse, iDate;
uniform int iFrame;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
void mainImage(out vec4 c, in vec2 f);
out vec4 shadertoy_out_color;
void main() { vec4 color = vec4(1e20); mainImage(color, gl_FragCoord.xy); shadertoy_out_color = color; }
`

// fineSines replaces the software driver's sines, whose error grows with each octave that they turn, by Taylor's series.
const fineSines = `#define SINE(T) T sine(T x) { T n = round(x / 3.14159265); x = x - 3.140625 * n - 9.6765359e-4 * n; T q = x * x; \
	return (1.0 - 2.0 * mod(n, 2.0)) * x * (1.0 - q / 6.0 * (1.0 - q / 20.0 * (1.0 - q / 42.0 * (1.0 - q / 72.0 * (1.0 - q / 110.0))))); }
SINE(float) SINE(vec2) SINE(vec3) SINE(vec4)
#define cosine(x) sine((x) + 1.57079633)
`

// withFineSines leaves constants alone: the browser's compiler works those out, and they may call no function of ours.
func withFineSines(code string) string {
	return fineSines + regexp.MustCompile(`\bconst [^;\n]*=[^;]*;|\b(sin|cos)\(`).ReplaceAllStringFunc(code, func(found string) string {
		return cmp.Or(map[string]string{"sin(": "sine(", "cos(": "cosine("}[found], found)
	})
}

// coarseDerivatives makes welkin take one difference for a whole quad, as the browser's renderer does. GLSL allows both
// that and welkin's difference for each row and column.
const coarseDerivatives = `
vec2 coarseX(vec2 v) { return dFdx(v) - float(int(gl_FragCoord.y) % 2) * dFdy(dFdx(v)); }
vec2 coarseY(vec2 v) { return dFdy(v) - float(int(gl_FragCoord.x) % 2) * dFdx(dFdy(v)); }
vec3 coarseY(vec3 v) { return vec3(coarseY(v.xy), coarseY(v.zz).x); }
`

func withCoarseDerivatives(file lang.File) lang.File {
	file.Text = []byte(coarseDerivatives + strings.NewReplacer("dFdx(", "coarseX(", "dFdy(", "coarseY(").Replace(string(file.Text)))
	return file
}

type browser struct{ context.Context }

func newBrowser(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("no browser has compiled the exports: that needs chromium on PATH, and no -short")
	}
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, chromedp.ExecPath(path), chromedp.Headless, chromedp.NoFirstRun,
		chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("disable-gpu-watchdog", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	if hasWebGL, err := chromedp.Run(ctx, chromedp.Evaluate[bool](page)); err != nil || !hasWebGL {
		t.Fatalf("chromium has no WebGL 2: %v", err)
	}
	return browser{ctx}
}

// run returns the pixels of a shader at the tests' moment. With a width of 0 it only compiles it.
func (b browser) run(t *testing.T, source string, width, height int) []int {
	t.Helper()
	type outcome struct {
		Log    string
		Pixels []int
	}
	call := fmt.Sprintf("run(%s, %d, %d, %g)", must(json.Marshal(source)), width, height, moment.Time)
	result, err := chromedp.Run(b, chromedp.Evaluate[outcome](call))
	if err != nil || result.Log != "" {
		t.Fatalf("%v %s\n%s", err, result.Log, source)
	}
	return result.Pixels
}

func TestInBrowser(t *testing.T) {
	b := newBrowser(t)
	for _, name := range onePassScenes() {
		t.Run(name, func(t *testing.T) {
			file := sceneFile(name)
			b.run(t, exported(t, file, host.Options{}, GLSL), 0, 0)
			got := b.run(t, asShadertoy+withFineSines(exported(t, file, host.Options{}, Shadertoy)), moment.Width, moment.Height)
			// The browser's roundings are its own, so a ray may now and then meet something else.
			far := 0
			for i, want := range drawn(t, withCoarseDerivatives(file), host.Options{}, false).Bytes {
				if d := got[i] - int(want); d < -2 || d > 2 {
					far++
				}
			}
			if far > len(got)/200 {
				t.Errorf("%d of %d numbers are more than 2 levels from welkin's", far, len(got))
			}
		})
	}
	for name, c := range computedCases {
		t.Run("computed "+name, func(t *testing.T) {
			text := exported(t, c.File, host.Options{}, GLSL)
			for _, macro := range regexp.MustCompile(`\w*BUFFER_\d`).FindAllString(text, -1) {
				b.run(t, strings.Replace(text, "\n", "\n#define "+macro+"\n", 1), 0, 0)
			}
			b.run(t, text, 0, 0)
		})
	}
	t.Run("library", func(t *testing.T) { b.run(t, exported(t, wholeLibrary(t), host.Options{}, GLSL), 0, 0) })
	for _, path := range must(filepath.Glob("../lang/printer/testdata/*sl")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file := must(host.ReadFile(path))
			sources := []string{exact(file)}
			if !strings.HasSuffix(path, "exact.glsl") {
				sources = append(sources, exported(t, file, host.Options{}, GLSL), asShadertoy+exported(t, file, host.Options{}, Shadertoy))
			}
			for _, source := range sources {
				if pixel := b.run(t, source, 1, 1); pixel[2] != 255 {
					t.Errorf("the check on line %d fails in:\n%s", pixel[0], source)
				}
			}
		})
	}
}

// exact prints a shader as for the GPU, so that the browser's compiler checks that text too.
func exact(file lang.File) string {
	p := must(hosts.Read(host.Source{File: file}, host.Options{})).Image
	p.Unit.Evaluate = lower.Constants(nil)
	j := &job{Pass: p, Result: must(lang.Compile(p.Unit)), exporter: new(exporter), isImage: true, target: shadertoyTarget(nil)}
	shader := must(printer.Print(j.withDefaults(j.Program, j.Program.Pruned().Globals), printer.Options{
		Exact: true, MaxSteps: 1000, Sources: j.Sources, Entry: "welkin_main",
		Input:   func(v *tree.Var) string { return v.Name },
		Sampler: func(string, tree.Expr) (string, bool) { return "", false },
		Unbound: func(string) [4]float32 { return [4]float32{1, 1, 1, 1} },
	}))
	return shader.Header + shader.Source + "out vec4 welkin_colour;\nvoid main() { welkin_main(); welkin_colour = " + shader.Colour + "; }\n"
}
