package studio_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/welkin-gfx/welkin/internal/studio"
)

func TestInTheBrowserEnterStartsALine(t *testing.T) {
	p := visitText(t, simple)
	enter := func() {
		p.await("await new Promise((go) => setTimeout(go, 200, true))") // the editor ignores Enter just after its list opens
		p.await(`!$(".cm-content").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", cancelable: true}))`)
	}
	p.await(`$(".cm-content").focus() ?? true`)
	p.press(kb.End, kb.ModifierCtrl)
	for _, c := range []struct{ typed, offered string }{{"#ifdef FAST", ""}, {"struct Ray", ""}, {"fbti", "floatBitsToInt"}, {"else", "else"}} {
		p.press(c.typed)
		p.says(".cm-tooltip-autocomplete", c.offered)
		enter()
		p.await(`text(".cm-line").split("\n").at(-2).trim() === %q`, c.typed)
	}
	p.press("smoothst")
	p.says(".cm-tooltip-autocomplete", "smoothstep")
	enter()
	p.await(`text(".cm-line").endsWith("smoothstep")`)
}

func TestInTheBrowserACompletedNameCompiles(t *testing.T) {
	const include = "#include <welkin/colour.glsl>\n"
	const body = "void main() {\n\tfloat red = 1.0;\n\tcolour = vec4(red / 255.0, 0.0, 0.0, 1.0);\n}\n"
	for name, files := range map[string][]string{
		"a header":     {"t/Image.glsl", "/* By\n   me */\n\n#version 300 es\n#ifdef GL_ES\nprecision highp float;\n#endif\nout vec4 colour;\n" + body},
		"another pass": {"t/Image.glsl", "#ifdef NEVER\n" + include + "#endif\nout vec4 colour;\n" + body, "t/A.glsl", include + flat("1.0")},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, files...)
			p := visitPaused(t, serve(t, studio.Config{Input: "t"}))
			p.extend("+wkLumin")
			p.says("#problems", "'wkLumin' is not declared")
			p.click(".cm-tooltip-autocomplete [aria-selected]")
			p.press("(vec3(4.))")
			p.shows(5)
			p.await(`!/^#include[^]*precision/m.test(text(".cm-line"))`)
		})
	}
}

func TestInTheBrowserALateCompletionStaysOutOfAnotherTab(t *testing.T) {
	inFolder(t, "a.glsl", "#include \"b.glsl\"\n"+simple, "b.glsl", "// notes")
	p := visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
	p.await(`(() => {
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (message) {
			if (!String(message).includes('"complete"')) return send.call(this, message);
			window.release = () => {
				this.addEventListener("message", async ({data}) => {
					const text = typeof data === "string" ? data : await new Response(data).text();
					if (text.includes("wkLuminance")) setTimeout(() => requestAnimationFrame(() => window.answered = true), 100);
				});
				send.call(this, message);
			};
		};
		return true;
	})()`)
	p.extend("+wk")
	p.await(`window.release`)
	p.await(`($("#tabs button:last-child").click(), release(), true)`)
	p.await(`window.answered`)
	p.await(`!$(".cm-tooltip-autocomplete")`)
}

func TestInTheBrowserSavingKeepsTheTimeAndTellsTheTruth(t *testing.T) {
	inFolder(t)
	server := must(studio.Listen(studio.Config{Input: "<stdin>", Text: []byte(simple)}))
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- server.Serve(ctx) }()
	p := visitPaused(t, server.URL())
	p.seek("5")
	p.press("s", kb.ModifierCtrl)
	p.press("b" + kb.Enter)
	p.says("#title", "b.glsl")
	p.await(`atRest() && $("#picture").dataset.index === "300"`)

	// The second save is asked for before the first is answered, and is of other text.
	p.await(`[60, 70].map((level) => {
		Object.assign($("input[type=range][name=level]"), {value: level}).dispatchEvent(new Event("input"));
		$("[data-command=save]").click();
	})`)
	p.shows(80)
	p.says("#saved", "Saved")
	if !strings.Contains(read("b.glsl"), "level = 70.0") {
		t.Errorf("the file has %q", read("b.glsl"))
	}

	stop()
	check(t, <-done)
	p.says("#stopped", "No text is unsaved")
	p.extend("+1.")
	p.says("#stopped", "open b.glsl")
}

func TestInTheBrowserTheTimeline(t *testing.T) {
	p := visitText(t, simple)
	for _, c := range []struct {
		typed      string
		index, end int
	}{{"1:30", 5400, 7200}, {"1,5", 90, 1800}, {"soon", 90, 1800}, {"1:00:00.5 s", 216030, 230400}} {
		p.seek(c.typed)
		p.await(`atRest() && $("#picture").dataset.index == %d && $("#scrubber").max == %d`, c.index, c.end)
	}
}

func TestInTheBrowserExportRunsOnce(t *testing.T) {
	p := visitText(t, simple)
	p.press("e", kb.ModifierCtrl)
	p.choose("#export-format", ".gif")
	p.choose("#export-seconds", "-1")
	p.choose("#export-format", ".png")
	p.says("#command", "a.png")
	at := p.place("#export-go")
	for count := 1; count <= 2; count++ {
		p.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(count)))
	}
	p.says("#export-status", "Wrote a.png")
	must(os.Stat("a.png"))
}

func TestInTheBrowserAltClickTracesOnce(t *testing.T) {
	p := visitText(t, flat("iMouse.x"))
	for _, kind := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
		p.do(chromedp.MouseEvent(kind, 100, 200, chromedp.ButtonLeft, chromedp.ButtonModifiers(kb.ModifierAlt)))
	}
	p.says("#trace-card", "100, ")
	p.clickAt(point{30, 200})
	p.shows(30)
	p.await(`!text("#trace-card")`)
}

func TestInTheBrowserASweepKeepsToValuesThatCompile(t *testing.T) {
	p := visitText(t, "float list[3];\n"+flat("float(list.length())"))
	p.clickAt(p.word("3", "list"))
	p.press("n", kb.ModifierAlt)
	p.says("#menu", "Sweep from 0 to 6")
	p.press(kb.Enter)
	p.await(`!$("#cells .waiting") && text("#cells button") === "1\n2\n4\n5\n6"`)
}

func TestInTheBrowserALibraryParameterIsSaved(t *testing.T) {
	p := visitText(t, "#define WK_COVER 0.1\n#include <welkin/ocean-parameters.glsl>\n"+flat("100.0 * cover + 10.0 * storm + waterColour.r"))
	p.choose("input[type=range][name=cover]", "0.5")
	p.choose("input[type=range][name=storm]", "0.5")
	p.choose("input[type=range][name=storm]", "1")
	p.choose("[type=color]", "#ff0000")
	p.shows(61)
	p.press("e", kb.ModifierCtrl)
	for _, setting := range []string{"cover=0.5", "storm=1", "waterColour=1,0,0"} {
		p.says("#command", "--set "+setting)
	}
	p.press(kb.Escape)
	p.press("s", kb.ModifierCtrl)
	p.says("#saved", "Saved")
	if want := "#define WK_COVER 0.5\n#define WK_STORM 1.0\n#define WK_WATER_COLOUR vec3(1.0, 0.0, 0.0)\n#include"; !strings.HasPrefix(read("a.glsl"), want) {
		t.Errorf("the file has %q", read("a.glsl"))
	}
	p.choose("[type=color]", "#000000")
	p.shows(60)
}

func TestInTheBrowserANarrowWindowCutsNothingOff(t *testing.T) {
	p := visitText(t, simple)
	for _, width := range []int64{700, 900} {
		p.do(chromedp.EmulateViewport(width, 720))
		const cramped = `[...document.querySelectorAll("button, input, select")].filter((e) => e.checkVisibility()).filter((e) => {
			const box = e.getBoundingClientRect();
			return box.right > innerWidth || box.width < (e.type === "range" ? 80 : 24) || e.scrollWidth > e.clientWidth + 1;
		}).map((e) => e.outerHTML).join("\n")`
		if found := value[string](p, "innerWidth === %d && (%s || 'none')", width, cramped); found != "none" {
			t.Errorf("at %d pixels, these are cramped or cut off:\n%s", width, found)
		}
	}
}
