package export

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

var pageFrame = render.Frame{Width: 72, Height: 36, Rate: 60}.AtIndex(12)

func init() { stillFrame.Width, stillFrame.Height = pageFrame.Width, pageFrame.Height }

func loaded(source host.Source, channels ...string) *shader.Program {
	spec := shader.Spec{Source: source, Goal: shader.ForEverything}
	spec.Keys = func() *host.Keys { return new(host.Keys) }
	for _, text := range channels {
		spec.Channels = append(spec.Channels, must(host.ParseChannel(text)))
	}
	return must(shader.Load(spec))
}

func pageOf(t *testing.T, program *shader.Program) string {
	t.Helper()
	var text strings.Builder
	file, _, err := HTML("", program, true)
	if err == nil {
		err = file.Write(t.Context(), &text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// A pageTab is a browser's tab with a page. Its reader prefers reduced motion, so the page starts paused.
type pageTab struct {
	*testing.T
	ctx context.Context
}

// open loads a page after a script of the test's. The page's panel is there, but is not seen.
func (b browser) open(t *testing.T, page, before string) pageTab {
	t.Helper()
	ctx, stop := chromedp.NewContext(b, chromedp.WithNewWindow(true))
	t.Cleanup(stop)
	if before != "" {
		page = strings.Replace(page, "<title>", "<script>"+before+"</script><title>", 1)
	}
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(page+"<style>details { display: none }</style>"), 0o666); err != nil {
		t.Fatal(err)
	}
	p := pageTab{t, ctx}
	p.do(chromedp.EmulateViewport(int64(pageFrame.Width), int64(pageFrame.Height)))
	must(chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}},
	}))
	p.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	return p
}

func (p pageTab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

const scriptHelpers = `
const $ = (selector) => document.querySelector(selector);
const frames = async (count) => { while (count--) await new Promise(requestAnimationFrame); };
const until = async (holds) => {
	for (const end = Date.now() + 60000; !holds(); await frames(1)) if (Date.now() > end) throw new Error("never: " + holds);
};
const assert = (holds) => { if (!holds()) throw new Error("not so: " + holds); };
await welkin.ready;
`

func evaluate[T any](p pageTab, script string) T {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T]("(async () => {"+scriptHelpers+script+"})()", chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatal(err)
	}
	return result
}

// run runs a script, and waits for what it changes to be drawn.
func (p pageTab) run(script string) {
	p.Helper()
	evaluate[bool](p, script+"; await frames(2); return true")
}

func (p pageTab) seek() {
	p.Helper()
	p.run(fmt.Sprintf("await welkin.seek(%g); if (welkin.error) throw welkin.error", pageFrame.Time))
}

func (p pageTab) screen() imageio.Picture {
	return must(imageio.Decode("screen.png", must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot()))))
}

// shows checks that a share of the screen's pixels are within so many levels of welkin's.
func (p pageTab) shows(program *shader.Program, frame render.Frame, levels int, share float64) {
	p.Helper()
	r := must(render.New(program, render.Options{}))
	want, got := r.NewPicture(frame.Width, frame.Height), p.screen()
	if err := r.Draw(p.Context(), frame, want); err != nil {
		p.Fatal(err)
	}
	var far []int
	for i := range frame.Width * frame.Height {
		if slices.ContainsFunc([]int{4 * i, 4*i + 1, 4*i + 2}, func(k int) bool {
			return max(got.Bytes[k], want.Bytes[k])-min(got.Bytes[k], want.Bytes[k]) > uint8(levels)
		}) {
			far = append(far, i)
		}
	}
	if float64(len(far)) > (1-share)*float64(frame.Width*frame.Height) {
		i := far[0]
		p.Errorf("%d pixels are more than %d levels from welkin's; the first, in column %d and row %d, is %v and not %v",
			len(far), levels, i%frame.Width, i/frame.Width, got.Bytes[4*i:][:3], want.Bytes[4*i:][:3])
	}
}

// sixteenUnits makes the software renderer, which has more texture units, refuse what most real devices would.
const sixteenUnits = `{ const gl = WebGL2RenderingContext.prototype, active = gl.activeTexture;
	gl.activeTexture = function (unit) { if (unit >= this.TEXTURE16) throw new Error("more than 16 textures"); active.call(this, unit); }; }`

func TestScenesInPage(t *testing.T) {
	for _, name := range scene.Names() {
		t.Run(name, func(t *testing.T) {
			p := newBrowser(t).open(t, pageOf(t, loaded(host.Source{File: sceneFile(name)})), sixteenUnits)
			p.seek()
			p.shows(loaded(host.Source{File: withCoarseDerivatives(sceneFile(name))}), pageFrame, 6, 0.96)
		})
	}
}

// everyPass has a buffer, a cube, computed textures, a picture of bytes with clear texels, and one of floats.
func everyPass(t *testing.T) *shader.Program {
	channels := []string{"0=A", "A:0=self", "1=CubeA"}
	for i, format := range []imageio.Format{imageio.PNG, imageio.EXR} {
		picture := imageio.NewPicture(5, 3, true)
		for k := range picture.Floats {
			picture.Floats[k] = float32(k*7%11) / 10 * float32(1+2*i)
		}
		var file bytes.Buffer
		path, options := filepath.Join(t.TempDir(), "picture"+string(format)), imageio.Options{Channels: []imageio.Channels{imageio.RGBA, imageio.RGB}[i]}
		if err := imageio.Encode(&file, format, picture, options); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		channels = append(channels, fmt.Sprintf("%d=%s", 2+i, path))
	}
	return loaded(must(host.Open("testdata/passes")), channels...)
}

const knobs = `// </script><script>window.broken = true</script> <!-- <script> Licence: CC0
uniform float gain = 0.5; // [0, 1] </script><img src=x onerror="window.broken = true">
const int bands = 2; // [1, 8]
uniform bool turned = false;
const vec3 tint = vec3(1.0, 0.5, 0.25); // [colour]
const vec3 doubled = 2.0 * tint;
const float side = 4.0; // [1, 16]
uniform sampler2D table;
#pragma welkin pass table = fill size(side, 1)
vec4 fill(vec2 texel) { return vec4(gain * texel.x / side); }
void mainImage(out vec4 colour, vec2 position) {
	vec2 uv = position / iResolution.xy;
	colour.rgb = 0.5 * doubled * texture(table, turned ? uv.yx : uv).r + 0.05 * floor(uv.y * float(bands)) + 0.1 * iTime;
}`

// countDraws keeps the number of draws in window.draws.
const countDraws = `window.draws = 0;
{ const gl = WebGL2RenderingContext.prototype, draw = gl.drawArrays; gl.drawArrays = function (...args) { draws++; draw.apply(this, args); }; }`

func TestPage(t *testing.T) {
	b := newBrowser(t)
	program := loaded(shadertest.Source(knobs))
	page := pageOf(t, program)

	t.Run("every kind of pass", func(t *testing.T) {
		program := everyPass(t)
		p := b.open(t, pageOf(t, program), "")
		p.seek()
		p.shows(program, pageFrame, 1, 1)
		// Drawing the same frame again does not move feedback on, and a seek starts it afresh.
		p.run(`welkin.set("fade", 0.5)`)
		p.shows(program, pageFrame, 1, 1)
		p.seek()
		p.shows(must(program.With(must(param.Parse("fade=0.5")))), pageFrame, 1, 1)
	})
	t.Run("ISF with a vertex shader and a sized pass", func(t *testing.T) {
		program := loaded(must(host.Open("testdata/isf/trail.fs")))
		p := b.open(t, pageOf(t, program), "")
		p.seek()
		p.shows(program, pageFrame, 2, 0.99)
	})
	t.Run("controls", func(t *testing.T) {
		p := b.open(t, page, "")
		p.seek()
		p.run(`for (const [name, value] of Object.entries({gain: 0.8, bands: 5, tint: "#4080c0"})) {
				const input = $("input[name=" + name + "]");
				input.value = value;
				input.dispatchEvent(new Event("input"));
			}
			$("input[name=turned]").click()`)
		p.shows(must(program.With(must(param.Parse("gain=0.8", "bands=5", "tint=#4080c0", "turned=true")))), pageFrame, 1, 1)
		p.run(`welkin.set("gain", 0.25);
			assert(() => $("input[name=gain]").value === "0.25" && welkin.parameters.map((p) => p.name).join() === "gain,bands,turned,tint");
			for (const [name, value] of [["side", 1], ["gain", "much"], ["tint", [1, 2]]]) {
				assert(() => { try { welkin.set(name, value); } catch (error) { return error instanceof RangeError; } });
			}`)
	})
	t.Run("text stays text", func(t *testing.T) {
		source := shadertest.Source(knobs)
		source.Name = "<img src=x onerror=window.broken=true>.glsl"
		page := pageOf(t, loaded(source))
		if !strings.Contains(page, "Licence: CC0") {
			t.Error("the licence is lost")
		}
		b.open(t, page, "").run(`assert(() => !window.broken && !welkin.error && document.images.length === 1 && document.scripts.length === 1);
			assert(() => document.title.startsWith("<img") && $("span").title.startsWith("<") && performance.getEntriesByType("resource").length === 0)`)
	})
	t.Run("draws only what changes", func(t *testing.T) {
		b.open(t, page, countDraws).run(`await frames(5);
			assert(() => !welkin.playing && welkin.time === 0 && draws === 2);
			welkin.set("bands", 3); await frames(3);
			assert(() => draws === 3);
			welkin.set("gain", 1); await frames(3);
			assert(() => draws === 5);
			welkin.play(); await until(() => welkin.time > 0.1);
			$("div").style.display = "none"; await frames(5);
			const [time, before] = [welkin.time, draws]; await frames(5);
			assert(() => welkin.time === time && draws === before);
			$("div").style.display = ""; await until(() => welkin.time > time)`)
	})
	t.Run("date", func(t *testing.T) {
		program := loaded(shadertest.Source("void mainImage(out vec4 c, vec2 p) { c.rgb = fract(iDate.wxy / vec3(1, 7, 13)); }"))
		p := b.open(t, pageOf(t, program), countDraws)
		p.run(`await frames(5); dispatchEvent(new PointerEvent("pointermove")); await frames(3); assert(() => draws === 1)`)
		p.seek()
		p.shows(program, pageFrame, 1, 1)
	})
	t.Run("size", func(t *testing.T) {
		// The frames take as long as the test says.
		p := b.open(t, page, `window.interval = 100; let now = 0, real; const request = requestAnimationFrame;
			requestAnimationFrame = (f) => request((t) => { if (t !== real) now += interval; real = t; f(now); })`)
		p.do(chromedp.EmulateViewport(100, 40, chromedp.EmulateScale(2)))
		p.run(`await until(() => $("canvas").width === 200 && $("canvas").height === 80);
			welkin.play(); await until(() => $("canvas").width === 50);
			assert(() => $("canvas").clientWidth === 100);
			interval = 17; await until(() => $("canvas").width > 60)`)
	})
	t.Run("lost context", func(t *testing.T) {
		p := b.open(t, page, "")
		p.seek()
		p.run(`window.loser = $("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"); loser.loseContext(); await until(() => $("canvas").style.opacity === "0")`)
		p.shows(program, pageFrame.AtIndex(0), 6, 0.9)
		p.run(`welkin.set("gain", 1); loser.restoreContext(); await until(() => $("canvas").style.opacity === "")`)
		p.shows(must(program.With(must(param.Parse("gain=1")))), pageFrame, 1, 1)
	})
	t.Run("no WebGL", func(t *testing.T) {
		p := b.open(t, page, "HTMLCanvasElement.prototype.getContext = () => null")
		p.run(`await welkin.seek(1); assert(() => welkin.error.message.includes("no WebGL 2") && !$("details"))`)
		p.shows(program, pageFrame.AtIndex(0), 6, 0.9)
	})
	t.Run("mouse and keys", func(t *testing.T) {
		p := b.open(t, pageOf(t, loaded(shadertest.Source(`#iKeyboard
			void mainImage(out vec4 colour, vec2 position) {
				colour.rgb = position.x < 1.0 ? (iMouse.xyz + 100.0) / 255.0 : vec3(isKeyDown(Key_A), isKeyToggled(Key_A), u_mouse.x / 255.0);
			}`))), "")
		sees := func(want ...uint8) {
			t.Helper()
			p.run("")
			if got := p.screen().Bytes; !slices.Equal(slices.Concat(got[:3], got[4:7]), want) {
				t.Errorf("the shader sees %v, and not %v", got[:8], want)
			}
		}
		held := func(m *input.DispatchMouseEventParams) { m.Buttons = 1 }
		p.run("")
		p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, 10, 6, chromedp.ButtonLeft, held),
			chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 20, 16, chromedp.ButtonLeft, held))
		p.run(`dispatchEvent(new KeyboardEvent("keydown", {keyCode: 65}))`)
		sees(120, 120, 110, 255, 255, 20)
		p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, 20, 16, chromedp.ButtonLeft), chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 30, 5))
		p.run(`dispatchEvent(new KeyboardEvent("keyup", {keyCode: 65}))`)
		sees(120, 120, 90, 0, 255, 30)
	})
	t.Run("sound", func(t *testing.T) {
		p := b.open(t, pageOf(t, loaded(shadertest.Source(`void mainImage(out vec4 colour, vec2 position) { colour = vec4(1.0); }
			vec2 mainSound(int n, float time) { return vec2(float(n % 1000) / 1000.0, -time / 4.0); }`))),
			`window.blocks = []; const node = AudioBufferSourceNode.prototype, start = node.start;
			node.start = function (when, offset) { blocks.push({due: when - offset, buffer: this.buffer}); start.call(this, when, offset); }`)
		p.run(`welkin.play(); await frames(5); assert(() => welkin.muted && blocks.length === 0)`)
		p.do(chromedp.MouseClickXY(5, 5))
		// On a busy machine the sound may start again, so any two blocks that join will do.
		got := evaluate[[]float64](p, `welkin.muted = false;
			await until(() => blocks.length > 1 && Math.abs(blocks.at(-1).due - blocks.at(-2).due - 65536 / 44100) < 1e-6);
			return blocks.slice(-2).flatMap(({buffer}) => [buffer.getChannelData(0)[300], buffer.getChannelData(1)[300]])`)
		first := int(math.Round(-4 * got[1] * render.SampleRate / 65536))
		for i := range 2 {
			n := (first+i)*65536 + 300
			if left, right := float64(n%1000)/1000, max(-float64(n)/render.SampleRate/4, -1); math.Hypot(got[2*i]-left, got[2*i+1]-right) > 1e-6 {
				t.Errorf("sample %d is %v, and not %v, %v", n, got[2*i:][:2], left, right)
			}
		}
	})
}

func TestPageWarnsOfFixedParameters(t *testing.T) {
	_, warnings, err := Describe(loaded(shadertest.Source(knobs)))
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings.Error(), "'side' is not live") {
		t.Errorf("got %v and the warnings %v", err, warnings)
	}
}

func TestAConstantThatOneTabNeedsIsLiveInNone(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"Common.glsl":  "const int count = 2; // [1, 8]",
		"BufferA.glsl": "void mainImage(out vec4 c, vec2 p) { float list[count]; c.r = float(list.length()); }",
		"Image.glsl":   "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) / float(count); }",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if description, _, err := Describe(loaded(must(host.Open(folder)))); err != nil || len(description.Parameters) != 0 {
		t.Errorf("got %v and the error %v", description, err)
	}
}

func TestWhichWholeNumbersAreLive(t *testing.T) {
	for use, live := range map[string]bool{
		"for (int i = 0; i < twice; i++) c++;":                 true,
		"const int k = twice; c[k] = 1.0;":                     true,
		"float list[twice]; c.r = list[0] + float(count);":     false,
		"float list[int(float(count))]; c.r = float(count);":   false,
		"switch (iFrame) { case count: c.r = float(twice); }":  false,
		"c = textureOffset(iChannel0, p, ivec2(count));":       false,
		"c = texture(pictures[count], p) * float(count + 10);": false,
	} {
		description, warnings, err := Describe(loaded(shadertest.Source("const int count = 1; // [1, 8]\nconst int twice = 2 * count;\n" +
			"uniform sampler2D pictures[2];\nvoid mainImage(out vec4 c, vec2 p) { " + use + " }")))
		if err != nil || (len(description.Parameters) == 1) != live || (warnings == nil) != live {
			t.Errorf("%s gives %v, the warnings %v and the error %v", use, description, warnings, err)
		}
	}
}
