package studio_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/welkin-gfx/welkin/internal/studio"
)

const simple = `const float level = 40.0; // [0, 200] How red it is.
void mainImage(out vec4 colour, vec2 at) {
    float across = floor(at.x);
    /* 😀 */ float red = level + 10.0;
    colour = vec4(red / 255.0, across / 1000.0, 0.0, 1.0);
}
`

// visitPaused stops the picture, which spares a busy machine.
func visitPaused(t *testing.T, url string) *page {
	p := visit(t, url)
	p.pause()
	return p
}

func (p *page) pause() {
	p.t.Helper()
	p.await(`$("#picture").dataset.index`)
	p.press(kb.Enter, kb.ModifierCtrl)
	p.await("atRest()")
}

func (p *page) reload() {
	p.t.Helper()
	if p.firefox != nil {
		check(p.t, p.firefox.call("browsingContext.reload", object{"context": p.firefox.context, "wait": "complete"}, nil))
	} else {
		p.do(chromedp.Reload())
	}
	p.pause()
}

func (p *page) shows(level int) { p.t.Helper(); p.await("atRest() && red() === %d", level) }

// extend adds to the sum that makes the red.
func (p *page) extend(text string) {
	p.clickAt(p.word("float", "float red"))
	p.press(kb.End + kb.ArrowLeft + text)
}

func TestInTheBrowserEditing(t *testing.T) {
	inFolder(t, "a.glsl", simple)
	p := visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
	p.shows(50)
	p.extend("+5.")
	p.shows(55)

	p.press("+qq ")
	p.says("#problems", "'qq' is not declared")
	p.await(`text(".cm-lintRange-error") === "qq"`)
	p.says("#badge", "Last picture that worked")
	p.shows(55)
	p.press(strings.Repeat(kb.Backspace, 3) + "1.")
	p.shows(56)
	p.await(`text("#problems, #badge") === ""`)

	// Completing a name of the library's includes its file.
	p.press("+wkLumin")
	p.says(".cm-tooltip-autocomplete [aria-selected]", "wkLuminance")
	p.says("#problems", "'wkLumin' is not declared") // the list of problems may scroll the editor
	p.click(".cm-tooltip-autocomplete [aria-selected]")
	p.says(".cm-line", "wkLuminance")
	p.press("(vec3(4.))")
	p.shows(60)
	p.says(".cm-line", "#include <welkin/colour.glsl>")

	p.drag(p.place("input[type=range][name=level]"), 400)
	p.says(".cm-line", "level = 200.0;")
	p.shows(220)
	p.drag(p.word("10.0", "float red"), -50)
	p.says(".cm-line", "level + 5.0+")
	p.shows(215)
	p.press(kb.ArrowUp, kb.ModifierAlt)
	p.says(".cm-line", "level + 5.1+")
}

func TestInTheBrowserTheLab(t *testing.T) {
	inFolder(t, "a.glsl", simple)
	p := visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
	p.click("[data-command=probe]")
	p.clickAt(p.word("across", "float across"))
	p.says("#probe-card", "mean 319.5")
	p.await("atRest() && red() !== 50")
	p.clickAt(p.word("red", "float red"))
	p.says("#probe-card", "always 50")
	p.press("p", kb.ModifierAlt)
	p.shows(50)

	p.clickAt(point{100, 200})
	p.says(".values", "across = 100")
	p.press(kb.ArrowRight)
	p.says(".values", "across = 101")
	p.says("#trace-card", "0.1961  0.101  0  1")

	p.click("[data-command=cost]")
	p.says(".figure", "%")
	p.click("[data-command=ablate]")
	p.says("#shade-card", "line 5")

	p.clickAt(p.word("10.0", "float red"))
	p.press("n", kb.ModifierAlt)
	p.says("#menu", "Sweep from 5 to 15")
	p.press(kb.Enter)
	p.await(`$("#cells button:last-child canvas").getContext("2d").getImageData(0, 0, 1, 1).data[0] === 55`)
	p.click("#cells button:last-child")
	p.shows(55)
	p.says(".values", "red = 55")
}

func TestInTheBrowserSaving(t *testing.T) {
	const name = "<img src=x>.glsl"
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	with := func(sum string) string { return windows(strings.Replace(simple, "10.0", sum, 1)) }
	onDisk := func(sum string) {
		t.Helper()
		if got := read(name); got != with(sum) {
			t.Fatalf("the file has %q, want the sum %s", got, sum)
		}
	}
	inFolder(t, name, with("10.0"))
	url := serve(t, studio.Config{Input: name})
	p, other := visitPaused(t, url), visitPaused(t, url)
	p.says("#tabs", name)
	p.extend("+1.")
	p.shows(51)
	p.reload()
	p.shows(51)
	onDisk("10.0")
	p.press("s", kb.ModifierCtrl)
	p.says("#saved", "Saved")
	onDisk("10.0+1.")
	other.shows(51)

	// Another editor saves while there is unsaved text.
	p.extend("+2.")
	p.shows(53)
	write(t, name, with("30.0"))
	other.shows(70)
	p.says("#banner", "changed on disk")
	p.press("s", kb.ModifierCtrl)
	p.reload()
	p.says("#banner", "changed on disk")
	p.shows(53)
	onDisk("30.0")
	p.click("[name=keep-mine]")
	p.says("#saved", "Saved")
	onDisk("10.0+1.+2.")

	other.shows(53)
	other.extend("+4.")
	other.shows(57)
	write(t, name, with("0.0"))
	other.click("[name=take-theirs]")
	other.shows(40)
	other.says("#saved", "Saved")
}

func TestInTheBrowserFromGalleryToFile(t *testing.T) {
	installCommand(t)
	inFolder(t)
	p := visit(t, run(t))
	p.click(`#scenes a[href$="=sky"]`)
	p.pause()
	p.drag(p.place("input[type=range][name=cover]"), 400)
	p.press("e", kb.ModifierCtrl)
	for _, field := range []string{"#export-width", "#export-height"} {
		p.click(field)
		p.press(kb.End + kb.Backspace + kb.Backspace)
	}
	p.says("#command", "--size 19x10")
	p.says("#command", "--set cover=1")
	p.click("#export-go")
	p.says("#export-status", "Wrote sky.png")
	repeats(t, value[string](p, `text("#command")`), "sky.png")

	p.press(kb.Escape)
	p.press("s", kb.ModifierCtrl)
	p.says("#copy-dialog", "no file of its own")
	p.press("dusk" + kb.Enter)
	p.says("#title", "dusk.glsl")
	p.says("#saved", "Saved")
	if !strings.Contains(read("dusk.glsl"), "cover = 1.0;") {
		t.Error("the copy lacks the change")
	}
}

func TestInTheBrowserInputAndBuffers(t *testing.T) {
	inFolder(t, "t/Image.glsl", flat("255.0 * texelFetch(iChannel0, ivec2(0), 0).r + 1.0"),
		"t/Buffer A.glsl", "#iKeyboard\n"+flat("iMouse.x + (isKeyToggled(Key_Space) ? 100.0 : 0.0)"))
	p := visitPaused(t, serve(t, studio.Config{Input: "t"}))
	p.drag(point{10, 200}, 20)
	p.shows(31)
	p.press(" ")
	p.shows(131)
	p.click("#views button:last-child")
	p.shows(130)
	p.click("[data-command=rewind]")
	p.click("[data-command=forward]")
	p.await(`atRest() && $("#picture").dataset.index === "1"`)
	p.click("#scrubber")
	p.await(`atRest() && Math.abs($("#time").value - 15) < 1 && Math.abs($("#picture").dataset.index - 900) < 60`)
}

func TestInTheBrowserOtherHostsHaveControls(t *testing.T) {
	inFolder(t, "a.shader", `Shader "Flat" {
	Properties {
		_Level ("How red", Range(0, 1)) = 0.2
		_Tint ("Tint", Color) = (1,1,1,1)
	}
	SubShader { Pass {
		CGPROGRAM
		#pragma vertex vert_img
		#pragma fragment frag
		#include "UnityCG.cginc"
		#define ON true
		float _Level; fixed4 _Tint;
		fixed4 frag(v2f_img i) : SV_Target { return ON ? _Level * _Tint : 0; }
		ENDCG
	} }
}`)
	p := visitPaused(t, serve(t, studio.Config{Input: "a.shader"}))
	p.shows(51)
	p.drag(p.place("input[type=range][name=_Level]"), 400)
	p.shows(255)
	p.await(`Object.assign($("[type=color]"), {value: "#80ff00"}).dispatchEvent(new Event("input"))`)
	p.says(".cm-line", "= (0.502,1.0,0.0,1)")
	p.shows(128)
	p.click("summary")
	p.click("input[name=ON]")
	p.shows(0)
}

func TestInTheBrowserABareUniformHasAControl(t *testing.T) {
	inFolder(t, "a.glsl", `#version 300 es
precision highp float;
uniform float u_time, gain; // [0, 100]
uniform vec2 shift;
out vec4 colour;
void main() { colour = vec4((gain + 10.0 * shift.y + shift.x + 1.0) / 255.0, u_time, 0.0, 1.0); }
`)
	p := visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
	p.shows(1)
	p.drag(p.place("input[type=range][name=gain]"), 400)
	p.click("summary")
	p.drag(p.place(`input[type=range][name="shift.y"]`), 400)
	p.shows(111)
	p.says("#saved", "Saved")
	p.await(`!$("[name=u_time]")`)
	p.clickAt(point{100, 200})
	p.says("#trace-card", "0.4353") // 111 / 255

	// The value goes when its uniform does.
	p.clickAt(p.word("uniform", "vec2 shift"))
	p.press(kb.Home + "const vec2 shift = vec2(2); //")
	p.shows(123)
	p.await(`!text("#problems").includes("shift")`)
	p.press("s", kb.ModifierCtrl)
	p.says("#saved", "Saved")
	p.press("e", kb.ModifierCtrl)
	p.await(`text("#command").endsWith("--set gain=100")`)
}
