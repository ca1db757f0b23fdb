package studio_test

import (
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/welkin-gfx/welkin/internal/studio"
)

func visitText(t *testing.T, text string) *page {
	inFolder(t, "a.glsl", text)
	return visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
}

// traces waits for the values beside the line that has some text, and returns those of its earlier visits.
func (p *page) traces(line, values string) string {
	p.t.Helper()
	const find = `[...document.querySelectorAll(".cm-line")].find((e) => e.textContent.includes(%q)).querySelector(".values")`
	p.await(find+".textContent === %q", line, values)
	return value[string](p, find+".title", line)
}

// weighs waits until Ablate has finished, and the figure beside a line passes a test in JavaScript.
func (p *page) weighs(line, test string) {
	p.t.Helper()
	p.await(`!$("#shade-card progress") && [...document.querySelectorAll(".figure")].some((figure) =>
		Math.abs(middle(figure.getBoundingClientRect())[1] - word(%q, %[1]q)[1]) < 8 && (%s))`, line, test)
}

func (p *page) seek(seconds string) {
	p.click("#time")
	p.press("a", kb.ModifierCtrl)
	p.press(seconds + kb.Enter)
}

func TestInTheBrowserTraceShowsTheLastVisit(t *testing.T) {
	p := visitText(t, `void mainImage(out vec4 colour, vec2 at) {
	float sum = 0.0, rare = 0.0;
	for (int i = 0; i < 100; i++) {
		if (i == 10) break;
		sum += float(i);
		if (i == 4 || i == 6)
			rare = sum;
	}
	colour = vec4(sum, rare, 0.0, 1.0);
}`)
	p.click("[data-command=trace]")
	p.traces("rare = sum", "rare = 21")
	p.traces("i == 10", "truebreak")
	if visits := p.traces("sum +=", "sum = 45"); visits != "sum = 0\nsum = 1\n…\nsum = 21\n…\nsum = 45" {
		t.Errorf("the visits are listed as %q", visits)
	}
}

func TestInTheBrowserTraceNeverMixesPixels(t *testing.T) {
	p := visitText(t, simple)
	p.clickAt(point{100, 200})
	p.traces("float across", "across = 100")
	p.extend("+qq ")
	p.says("#problems", "'qq' is not declared")
	p.clickAt(point{200, 200})
	p.says("#trace-card", "0.1961  0.2  0  1")
	if values := value[string](p, `text(".values") || "nothing"`); values != "nothing" {
		t.Errorf("beside another pixel's colour there is %q", values)
	}
	p.extend(strings.Repeat(kb.Backspace, 4))
	p.traces("float across", "across = 200")
}

func TestInTheBrowserAblateIsOfThePictureShown(t *testing.T) {
	p := visitText(t, `void mainImage(out vec4 colour, vec2 at) {
	colour = vec4(0.0, 0.0, 0.0, 1.0);
	if (iTime > 500.0) colour.r = 1.0;
	if (at.x > 320.0) colour.g = 1.0;
	if (iMouse.z > 0.0) colour.b = 1.0;
	float unused = at.y;
}`)
	const some, none = "figure.textContent > 0.2", `figure.textContent === "none"`
	p.click("[data-command=ablate]")
	p.weighs("iTime", none)
	p.weighs("320.0", some)
	p.weighs("iMouse", some+` && figure.title.includes("held")`)
	p.weighs("unused", none)
	p.seek("600")
	p.says("#shade-card", "at 600.00 s")
	p.weighs("iTime", some)
}

func TestInTheBrowserInputIsReleasedWhilePaused(t *testing.T) {
	installCommand(t)
	p := visitText(t, "#iKeyboard\n"+flat(
		"iMouse.x + (iMouse.z > 0.0 ? 100.0 : 0.0) + (iMouse.w > 0.0 ? 50.0 : 0.0) + (isKeyPressed(Key_A) ? 5.0 : 0.0) + (isKeyDown(Key_A) ? 2.0 : 0.0)"))
	p.mouse(input.DispatchMouseEventTypeMousePressed, point{10, 200})
	p.shows(160)
	p.mouse(input.DispatchMouseEventTypeMouseReleased, point{10, 200})
	p.shows(10)
	const key = `$("#picture").dispatchEvent(new KeyboardEvent(%q, {key: "a", keyCode: 65}))`
	p.await(key, "keydown")
	p.shows(17)
	p.await(key, "keyup")
	p.shows(10)

	// The export is three times as wide, and its button is up too.
	p.press("e", kb.ModifierCtrl)
	p.says("#command", "--mouse")
	p.click("#export-go")
	p.says("#export-status", "Wrote a.png")
	if red, _, _, _ := must(png.Decode(strings.NewReader(read("a.png")))).At(0, 0).RGBA(); red>>8 != 30 {
		t.Errorf("the export's red is %d, want 30", red>>8)
	}
	repeats(t, value[string](p, `text("#command")`), "a.png")
}

func TestInTheBrowserADraggedNumberKeepsItsDigits(t *testing.T) {
	p := visitText(t, "float hash(float x) { return 43758.5453 * x +\n2.50e-7 * x; }\n"+simple)
	from := p.word("43758.5453", "hash")
	moveBy := func(right float64) { p.mouse(input.DispatchMouseEventTypeMouseMoved, point{from[0] + right, from[1]}) }
	p.mouse(input.DispatchMouseEventTypeMousePressed, from)
	moveBy(10) // a tenth, to the nearest hundred
	p.says(".cm-line", "return 48158.5453 *")
	moveBy(0)
	p.mouse(input.DispatchMouseEventTypeMouseReleased, from)
	p.says(".cm-line", "return 43758.5453 *")
	p.says("#saved", "Saved")
	for _, c := range [][3]string{{"43758.5453", "hash", "44758.5453 *"}, {"2.50e-7", "e-7", "2.6e-7 *"}} {
		p.clickAt(p.word(c[0], c[1]))
		p.press(kb.ArrowUp, kb.ModifierAlt)
		p.says(".cm-line", c[2])
	}
}
