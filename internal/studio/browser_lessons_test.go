package studio_test

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/welkin-gfx/welkin/internal/lessons"
	"github.com/welkin-gfx/welkin/internal/studio"
)

func TestInTheBrowserALessonIsFollowed(t *testing.T) {
	inFolder(t)
	p := visit(t, serve(t, studio.Config{}))
	p.says("#courses", "From a random number to clouds")
	p.await(`$("#courses canvas").width > 16`)
	p.click("#courses a")
	p.says("#lesson h2", "A random number")
	p.click("#lesson [rel=next]")
	p.says("#lesson h2", "Join the dots")
	p.await(`document.activeElement === $("#lesson")`)
	p.click("#lesson [name=try]")
	p.says("#probe-card h3", "f vec2")

	// The marks stay with their lines through an edit, a reload and a reset.
	p.click("#lesson nav a:nth-child(3)")
	p.says("#lesson h2", "Smooth the creases")
	const marked = "float ease(float t) {\n    return t * t * (3.0 - 2.0 * t);\n}\n    f = vec2(ease(f.x), ease(f.y));"
	p.await(`text(".cm-line.new") === %q`, marked)
	p.await(`$("#picture").dataset.index`)
	p.click("#lesson [name=try]")
	p.says("#graph-title", "ease(t)")
	p.await(`!$(".cm-content").focus()`)
	p.press(kb.Home, kb.ModifierCtrl)
	p.press("// mine" + kb.Enter)
	p.says("#saved", "Unsaved")
	p.await(`text(".cm-line.new") === %q`, marked)
	p.do(chromedp.Reload())
	p.await(`text(".cm-line.new") === %q && text("#saved").includes("Unsaved")`, marked)
	p.click("#lesson [name=reset]")
	p.await(`text(".cm-line.new") === %q && $("#lesson [name=reset]").disabled`, marked)

	p.click("#lesson [rel=next]")
	p.says("#lesson h2", "Add up the octaves")
	p.pause()
	p.click("#lesson [name=try]")
	p.await(`text("#cells button:not(.waiting)") === "1\n2\n3\n4\n5\n6"`)

	p.click("#lesson [rel=next]")
	p.says("#controls", "warp")
	p.await(`!$("#lesson [name=try]").focus()`)
	p.press(kb.Enter + kb.End)
	p.says("#saved", "Unsaved")
	p.click("#lesson [name=keep]")
	p.press(kb.Enter)
	p.says("#title", "my-noise-5.glsl")
	saved, err := os.ReadFile("my-noise-5.glsl")
	check(t, err)
	if want := strings.Replace(string(lessons.Source("noise-5")), "warp = 3.0", "warp = 6.0", 1); string(saved) != want {
		t.Errorf("the file holds\n%s", saved)
	}
}

func TestInTheBrowserLessonsAreInItsLanguage(t *testing.T) {
	inFolder(t)
	p := visit(t, serve(t, studio.Config{Input: "sea-1"}))
	p.says("#lesson[lang=en] h2", "One sine wave")
	_, err := chromedp.Call(p.ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Chromium", AcceptLanguage: "fr,zh-CN,en"})
	check(t, err)
	p.do(chromedp.Reload())
	p.says("#lesson[lang=zh-CN] h2", "一条正弦波")
	p.click("#lesson [name=language]")
	p.click("#lesson [rel=next]")
	p.says("#lesson[lang=en] h2", "Make it travel")
}
