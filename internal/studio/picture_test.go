package studio_test

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/engine/interp"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/studio"
)

func openText(t *testing.T, text string, channels ...host.Channel) *client {
	inFolder(t, "a.glsl", text)
	return open(t, serve(t, studio.Config{Input: "a.glsl", Host: host.Options{Channels: channels}}), "a.glsl")
}

func (c *client) retype(text string) { c.t.Helper(); c.edit(map[string]string{"a.glsl": text}) }

func TestNoShaderHoldsUpTheNextEdit(t *testing.T) {
	loop := func(test string) string {
		return "float f(float x) { for (int i = 0; " + test + "; i++) x = sin(x); return x; }\n" + flat("f(at.x + at.y)")
	}
	c := openText(t, flat("1.0"))
	c.display(object{"width": 1024, "height": 1024})
	c.retype(loop("x < 1e9"))
	c.until(func() bool { return len(c.frame().Problems) > 0 })
	if p := c.frame().Problems[0]; p.Line != 1 || p.Severity != "error" || c.picture.Width != 0 {
		t.Errorf("an endless loop gives %+v", c.frame())
	}
	// At full size this would take minutes.
	c.retype(loop("i < 200000"))
	c.until(func() bool { return c.frame().Serial == c.build.Serial })
	if c.picture.Width == 0 || c.picture.Width > 256 {
		t.Errorf("the draft is %d wide", c.picture.Width)
	}
	c.retype(flat("2.0"))
	c.red(2)
}

// A stallingEngine holds up one compilation when it is told to.
type stallingEngine struct {
	interp.Engine
	stall            *atomic.Bool
	stalled, release chan struct{}
}

func newStallingEngine() stallingEngine {
	return stallingEngine{stall: new(atomic.Bool), stalled: make(chan struct{}), release: make(chan struct{})}
}

func (e stallingEngine) Load(p *ir.Program) (engine.Code, error) {
	if e.stall.Swap(false) {
		close(e.stalled)
		<-e.release
	}
	return e.Engine.Load(p)
}

func TestASlowCompilationIsOvertaken(t *testing.T) {
	inFolder(t, "a.glsl", flat("1.0"))
	slow := newStallingEngine()
	defer close(slow.release)
	c := open(t, serve(t, studio.Config{Input: "a.glsl", Render: render.Options{Device: &cpu.Device{Engine: slow}}}), "a.glsl")
	slow.stall.Store(true)
	c.send(map[string]string{"a.glsl": flat("2.0")}, "")
	<-slow.stalled
	c.retype(flat("3.0"))
	c.red(3)
}

func TestFramesWaitForThePage(t *testing.T) {
	c := openText(t, flat("float(iFrame)"))
	c.rest(0)
	c.noPainting = true
	frames := 0
	for index := 1; index <= 50; index++ {
		c.tell("seek", index)
		c.tell("hello", nil)
		for m := c.receive(); m.ID == 0; m = c.receive() {
			if m.News == "picture" {
				frames++
			}
		}
	}
	c.noPainting = false
	c.tell("painted", nil)
	if c.red(50); frames > 2 {
		t.Errorf("%d frames were sent to a page that painted none", frames)
	}
}

type traced struct {
	Colour []float64
	Notes  []struct {
		Line   int
		Text   string
		Weight float64
	}
}

func (t traced) line(number int) (text string, weight float64) {
	for _, note := range t.Notes {
		if note.Line == number {
			return note.Text, note.Weight
		}
	}
	return "", 0
}

func (c *client) trace(x, y int) traced {
	c.t.Helper()
	return decoded[traced](c.get("trace", object{"file": "a.glsl", "x": x, "y": y}))
}

func TestMouseAndKeyboard(t *testing.T) {
	c := openText(t, `#iKeyboard
void mainImage(out vec4 colour, vec2 at) {
	vec4 mouse = iMouse;
	vec3 a = vec3(texelFetch(iChannel0, ivec2(65, 0), 0).r, texelFetch(iChannel0, ivec2(65, 1), 0).r, texelFetch(iChannel0, ivec2(65, 2), 0).r);
	ivec4 b = ivec4(isKeyDown(Key_A), isKeyPressed(Key_A), isKeyToggled(Key_A), isKeyReleased(Key_A));
	colour = mouse + a.xyzz + vec4(b);
}`, host.Channel{Sampler: "0", Source: "keyboard"})
	c.rest(0)
	index := 0
	expect := func(want string) {
		t.Helper()
		c.rest(index)
		found := c.trace(0, 0)
		var got []string
		for line := 3; line <= 5; line++ {
			text, _ := found.line(line)
			got = append(got, text)
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("in frame %d, %s; want %s", index, got, want)
		}
	}
	// The edit tells when the input before it has been drawn.
	act := func(x, y float64, down bool) {
		c.tell("pointer", object{"x": x, "y": y, "down": down})
		c.tell("key", object{"code": 65, "down": down})
		c.edit(nil)
	}
	step := func() { index++; c.tell("step", 1) }
	expect("mouse = (0, 0, 0, 0); a = (0, 0, 0); b = (0, 0, 0, 0)")
	act(0.25, 0.75, true)
	expect("mouse = (4, 6, 4, 6); a = (1, 1, 1); b = (1, 1, 1, 0)")
	step()
	expect("mouse = (4, 6, 4, -6); a = (1, 0, 1); b = (1, 0, 1, 0)")
	act(1, 0.5, false)
	expect("mouse = (15, 4, -4, -6); a = (0, 0, 1); b = (0, 0, 1, 1)")
	step()
	expect("mouse = (15, 4, -4, -6); a = (0, 0, 1); b = (0, 0, 1, 0)")
}

// counter adds something to its red each frame.
func counter(more string) string {
	return "#iChannel0 \"self\"\n" + flat("255.0 * texelFetch(iChannel0, ivec2(at), 0).r + "+more)
}

func TestFeedbackKeepsItsPast(t *testing.T) {
	c := openText(t, counter("1.0"))
	expect := func(index int, level float64) {
		t.Helper()
		c.rest(index)
		if drawn, traced := float64(c.picture.pixels[0]), 255*c.trace(0, 0).Colour[0]; drawn != level || math.Abs(traced-level) > 0.01 {
			t.Fatalf("frame %d is drawn as %v and traced as %v, want %v", index, drawn, traced, level)
		}
	}
	c.tell("seek", 9)
	expect(9, 10)
	c.retype(counter("3.0"))
	expect(9, 12)
	c.tell("step", 2)
	expect(11, 18)
	c.display(object{"probe": object{"file": "a.glsl", "line": 3, "expression": "255.0 * colour.r", "visit": "last"}})
	c.until(func() bool { return c.frame().Legend.Components != nil || c.frame().NoProbe != "" })
	if f := c.frame(); f.NoProbe != "" || math.Abs(f.Legend.Components[0].Max-18) > 0.01 {
		t.Fatalf("probed %+v", f)
	}
	// Going back, or to another size, plays the text as it now is from the start.
	c.display(object{})
	c.tell("step", -1)
	expect(10, 33)
	c.retype(counter("1.0"))
	expect(10, 31)
	c.display(object{"width": 8, "height": 8})
	c.until(func() bool { return c.picture.Width == 8 })
	expect(10, 11)

	// Playing skips no frame, and pausing loses none.
	c.retype(counter("(iFrame == 10 ? 100.0 : 0.0)"))
	expect(10, 110)
	c.retype(counter("(iFrame == 10 ? 100.0 : 0.25)"))
	expect(10, 110)
	c.display(object{"width": 8, "height": 8, "playing": true})
	c.until(func() bool { return c.frame().Index > 20 })
	c.display(object{"width": 8, "height": 8})
	c.until(func() bool { return c.frame().Final })
	if got, want := 255*c.trace(0, 0).Colour[0], 110+0.25*float64(c.frame().Index-10); math.Abs(got-want) > 0.01 {
		t.Errorf("paused at frame %d with %v, want %v", c.frame().Index, got, want)
	}
}

func TestTheTraceIsOfThePictureShown(t *testing.T) {
	const ripple = "vec4(0.5 + 0.5 * sin(at.xyx * 0.3 + iTime + iResolution.x + iMouse.x + %s), 1.0)"
	tab := func(channels, more string) string {
		return channels + "\nvoid mainImage(out vec4 colour, vec2 at) {\n\tvec2 uv = at / iResolution.xy;\n" + more + "\n}\n"
	}
	inFolder(t,
		"t/Buffer A.glsl", tab(`#iChannel0 "file://Buffer B.glsl"`, "colour = "+fmt.Sprintf(ripple, "texture(iChannel0, uv.yx).rgb")+";"),
		"t/Buffer B.glsl", tab(`#iChannel0 "file://Buffer A.glsl"`, "if (iFrame > 2 && at.x < 8.0) discard;\ncolour = texture(iChannel0, uv * 0.9);"),
		"t/Image.glsl", tab("#iChannel0 \"file://Buffer A.glsl\"\n#iChannel0::MinFilter \"LinearMipMapLinear\"\n#iChannel1 \"file://Buffer B.glsl\"",
			"colour = 0.5 * (textureLod(iChannel0, uv, 1.5) + texture(iChannel1, uv));"))
	c := open(t, serve(t, studio.Config{Input: "t"}), "t")
	for index := 1; index < 6; index++ {
		c.tell("pointer", object{"x": 0.15 * float64(index), "down": true})
		c.tell("step", 1)
		c.rest(index)
	}
	for _, view := range []string{"", "Buffer A"} {
		c.view(nil, view)
		c.rest(5)
		for _, at := range [][2]int{{1, 2}, {12, 7}} {
			colour := decoded[traced](c.get("trace", object{"x": at[0], "y": at[1]})).Colour
			for i, level := range c.picture.pixels[4*(16*(7-at[1])+at[0]):][:3] {
				if math.Round(255*colour[i]) != float64(level) {
					t.Errorf("in %q, pixel %v is traced as %v, but its channel %d is drawn as %d", view, at, colour, i, level)
				}
			}
		}
	}
}

// sweep returns the red of each cell's first pixel.
func (c *client) sweep(line, column int, values ...string) (reds []byte) {
	c.tell("sweep", object{"file": "a.glsl", "line": line, "column": column, "values": values})
	for m := c.receive(); !m.Done; m = c.receive() {
		if m.Width > 0 && m.ID > 0 {
			reds = append(reds, m.pixels[0])
		}
	}
	return reds
}

func TestShadingsAndSweeps(t *testing.T) {
	c := openText(t, `float wave(float x) {
	return sin(x) * cos(2.0 * x) * sin(3.0 * x);
}
void mainImage(out vec4 colour, vec2 at) {
	float once = wave(at.x), sum = 0.0;
	for (int i = 0; i < 3; i++)
		sum += wave(at.y + float(i));
	colour.rgb = vec3(0.2, once, once);
	colour.a = sum;
}`)
	c.rest(0)
	cost, ablated := decoded[traced](c.get("cost", object{"file": "a.glsl"})), decoded[traced](c.get("ablate", object{}))
	for line, want := range map[int]float64{2: 1, 5: 0.25, 7: 0.75} {
		if _, share := cost.line(line); math.Abs(share-want) > 0.1 {
			t.Errorf("line %d has %v of the cost, want about %v", line, share, want)
		}
	}
	_, needed := ablated.line(8)
	if text, _ := ablated.line(7); needed < 0.3 || text != "unseen" {
		t.Errorf("ablate: %+v", ablated.Notes)
	}
	if text, _ := c.trace(0, 0).line(6); !strings.HasPrefix(text, "3 iterations") {
		t.Errorf("beside the loop: %q", text)
	}
	if reds := c.sweep(8, 20, "0", "0.4", "1"); string(reds) != "\x00\x66\xff" {
		t.Errorf("the sweep's reds are %v", reds)
	}
}

func TestASweepHasThePagesSettings(t *testing.T) {
	c := openText(t, "uniform float gain;\n"+flat("2.0 * gain"))
	c.tell("edit", object{"settings": []string{"gain=10"}})
	c.red(20)
	if reds := c.sweep(3, 17, "1", "3"); string(reds) != "\x0a\x1e" {
		t.Errorf("the sweep's reds are %v", reds)
	}
}
