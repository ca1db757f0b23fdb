package studio_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var (
	errNoBrowser = errors.New("neither Chromium nor Chrome is on the PATH")
	closeBrowser = func() {}
)

// browser starts one for all the tests.
var browser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.StartTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
		for _, flag := range []string{
			"headless", "disable-gpu", "enable-unsafe-swiftshader", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update",
			"disable-sync", "disable-dev-shm-usage",
		} {
			options = append(options, chromedp.Flag(flag, true))
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, cancel := chromedp.NewContext(allocator)
		closeBrowser = func() { cancel(); release() }
		return ctx, chromedp.Do(ctx)
	}
	return nil, errNoBrowser
})

// A page is a tab of the browser, worked with the mouse and the keyboard.
type page struct {
	t       testing.TB
	ctx     context.Context
	firefox *firefox // if it is not Chromium's
}

// visit opens a tab. Any error in its console, such as a breach of its security policy, fails the test.
func visit(t testing.TB, url string) *page {
	if strings.Contains(t.Name(), "InFirefox") {
		return visitInFirefox(t, url)
	}
	parent, err := browser()
	if errors.Is(err, errNoBrowser) {
		t.Skip(err)
	}
	check(t, err)
	ctx, cancel := chromedp.NewContext(parent, chromedp.WithNewWindow(true))
	p := &page{t: t, ctx: ctx}
	p.do(chromedp.EmulateViewport(1280, 720))
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for m, err := range messages {
			if err == nil && (m.Type == "error" || m.IsException()) {
				t.Errorf("in the console: %v", m)
			}
		}
	})
	t.Cleanup(func() { cancel(); listening.Wait() })
	p.do(chromedp.Navigate(url))
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	check(p.t, chromedp.Do(p.ctx, steps...))
}

// helpers are in scope for every expression that a test gives.
const helpers = `
const $ = (selector) => document.querySelector(selector);
const text = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility()).map((e) => e.textContent).join("\n");
const atRest = () => $("#picture").dataset.final === "true";
const red = () => $("#picture").getContext("2d").getImageData(0, 0, 1, 1).data[0];
const middle = (box) => [box.x + box.width / 2, box.y + box.height / 2];
// A tooltip stands off the screen until a frame has measured it, so a place must hold for one, and be hit.
const place = async (selector) => {
	const find = () => middle($(selector).getBoundingClientRect());
	$(selector).scrollIntoView({block: "nearest"});
	const at = find();
	await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
	return String(at) === String(find()) && $(selector).contains(document.elementFromPoint(...at)) && at;
};
const word = (wanted, line) => {
	const walker = document.createTreeWalker([...document.querySelectorAll(".cm-line")].find((e) => e.textContent.includes(line)), NodeFilter.SHOW_TEXT);
	while (walker.nextNode() && !walker.currentNode.data.includes(wanted));
	const [range, at] = [new Range(), walker.currentNode.data.indexOf(wanted)];
	range.setStart(walker.currentNode, at);
	range.setEnd(walker.currentNode, at + wanted.length);
	return middle(range.getBoundingClientRect());
};
`

// value waits until an expression has a value that is not false, through any reloading of the page.
func value[T any](p *page, format string, args ...any) T {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	script := `(async () => {` + helpers + `
		for (const end = Date.now() + 1000; Date.now() < end; await new Promise((go) => setTimeout(go, 5))) {
			try { const value = ` + expression + `; if (value) return value; } catch {}
		}
		throw new Error("not yet: " + text("#problems, #banner, #stopped, .card, dialog") + $("#drawer").title);
	})()`
	for deadline := time.Now().Add(patience); ; {
		var result T
		var err error
		if p.firefox != nil {
			err = p.firefox.evaluate(script, &result)
		} else {
			result, err = chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
		}
		if err == nil {
			return result
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s: %v", expression, err)
		}
	}
}

func (p *page) await(format string, args ...any) {
	p.t.Helper()
	value[bool](p, "Boolean("+format+")", args...)
}

func (p *page) says(selector, text string) {
	p.t.Helper()
	p.await("text(%q).includes(%q)", selector, text)
}

type point = [2]float64

func (p *page) place(selector string) point {
	p.t.Helper()
	return value[point](p, "$(%q).checkVisibility() && await place(%[1]q)", selector)
}

// word finds some text in the editor, on the first line that has some other.
func (p *page) word(text, line string) point {
	p.t.Helper()
	return value[point](p, "word(%q, %q)", text, line)
}

func (p *page) mouse(kind input.DispatchMouseEventType, at point) {
	if p.firefox != nil {
		check(p.t, p.firefox.mouse(kind, at))
		return
	}
	p.do(chromedp.MouseEvent(kind, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1), func(m *input.DispatchMouseEventParams) {
		if kind != input.DispatchMouseEventTypeMouseReleased {
			m.Buttons = 1
		}
	}))
}

func (p *page) drag(from point, right float64) {
	p.mouse(input.DispatchMouseEventTypeMousePressed, from)
	for step := 1.0; step <= 4 && right != 0; step++ {
		p.mouse(input.DispatchMouseEventTypeMouseMoved, point{from[0] + right*step/4, from[1]})
	}
	p.mouse(input.DispatchMouseEventTypeMouseReleased, point{from[0] + right, from[1]})
}

func (p *page) clickAt(at point) { p.drag(at, 0) }

func (p *page) click(selector string) { p.t.Helper(); p.clickAt(p.place(selector)) }

func (p *page) press(keys string, modifiers ...chromedp.Modifier) {
	if p.firefox != nil {
		check(p.t, p.firefox.press(keys, modifiers))
		return
	}
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// choose gives a field a value, as the browser's own list or picker would.
func (p *page) choose(selector, value string) {
	p.t.Helper()
	p.await(`["input", "change"].map((kind) => Object.assign($(%q), {value: %q}).dispatchEvent(new Event(kind, {bubbles: true})))`, selector, value)
}
