package studio_test

import (
	"encoding/base64"
	"image/png"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/welkin-gfx/welkin/internal/studio"
)

// drop lets go of a file over a part of the page.
func (p *page) drop(selector, name, content string) {
	p.t.Helper()
	p.await(`(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], %q));
		return !$(%q).dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})()`, base64.StdEncoding.EncodeToString([]byte(content)), name, selector)
}

// replaceText types over the whole of the open tab.
func (p *page) replaceText(text string) {
	p.t.Helper()
	p.await(`$(".cm-content").focus() ?? true`)
	p.press("a", kb.ModifierCtrl)
	p.press(kb.Backspace + text)
}

// renderedRed returns the red of a corner of what the command draws.
func renderedRed(arguments ...string) uint32 {
	drawn := must(exec.Command("welkin", append([]string{"render", "--size", "2x2", "-o", "-"}, arguments...)...).Output())
	red, _, _, _ := must(png.Decode(strings.NewReader(string(drawn)))).At(0, 0).RGBA()
	return red >> 8
}

func TestInTheBrowserFromABlankPage(t *testing.T) {
	installCommand(t)
	inFolder(t, "old.glsl", flat("9.0"), "only included.glsl", "float f;", "my_ 云.png", "another's")
	url := run(t)
	p := visit(t, url)
	p.await(`text("#own a") === "old.glsl" && $("#own canvas").getContext("2d").getImageData(0, 0, 1, 1).data[0] === 9`)
	p.click("#new-card")
	p.press("old" + kb.Enter)
	p.says("#new-error", "already exists")
	p.press("er" + kb.Enter)
	p.says("#title", "older.glsl")
	p.pause()
	p.await(`text("#problems") === ""`)

	p.replaceText("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + texture(iChannel1, p).b / 25.5; }")
	p.drop("#picture", "my' 云.png", textureOf(t, 20))
	p.shows(20)
	p.await(`$(".slot canvas").getContext("2d").getImageData(0, 0, 1, 1).data[0] === 20`)
	p.choose(".slot [name=filter]", "mipmap")
	p.choose(".slot [name=filter]", "nearest")
	p.choose(".slot [name=wrap]", "mirror")
	p.choose(".slot:nth-child(2) [name=source]", "*buffer")
	p.says("#tabs", "older-pass.glsl")
	p.shows(25) // the new buffer's blue is a half
	p.click("#add-table")
	p.says(".cm-line", "#pragma welkin pass table")
	p.press("s", kb.ModifierCtrl)
	p.says("#saved", "Saved")
	p.await(`atRest() && text("#problems") === ""`)

	const lines = `#iChannel0 "file://my_ 云-2.png"
#iChannel0::MinFilter "Nearest"
#iChannel0::MagFilter "Nearest"
#iChannel0::WrapMode "Mirror"
#iChannel1 "file://older-pass.glsl"
`
	if !strings.HasPrefix(read("older.glsl"), lines) || read("my_ 云.png") != "another's" {
		t.Errorf("the shader is %q, and the other file has %q", read("older.glsl"), read("my_ 云.png"))
	}
	if red := renderedRed("older.glsl"); red != 25 {
		t.Errorf("welkin render gives a red of %d", red)
	}
	p.choose(".slot [name=filter]", "mipmap")
	p.choose(".slot:nth-child(2) [name=source]", "")
	p.shows(20)
	p.choose(".slot [name=source]", "")
	p.shows(0)
	p.await(`!text(".cm-line").includes("#iChannel0")`)
}

func TestInTheBrowserAFolderOfTabsGainsChannels(t *testing.T) {
	const image = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + texture(iChannel1, p) + texture(iChannel2, p).b / 25.5; }"
	inFolder(t, "tabs/Image.glsl", image, "tabs/A.glsl", flat("9.0"))
	p := visitPaused(t, serve(t, studio.Config{Input: "tabs"}))
	p.shows(9)
	// The panel is closed, and the buffer must keep channel 0.
	p.drop("#picture", "first.png", textureOf(t, 20))
	p.shows(29)
	p.choose(".slot:nth-child(3) [name=source]", "*buffer")
	p.shows(34)

	// The picked file is padded, so that it is sent in two parts.
	p.await(`($("#channel-file").click = () => {}) && true`)
	p.choose(".slot:nth-child(2) [name=source]", "*file")
	p.await(`(() => {
		const picked = new DataTransfer();
		picked.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0)), new Uint8Array(5 << 20)], "large.png"));
		return Object.assign($("#channel-file"), {files: picked.files}).dispatchEvent(new Event("change"));
	})()`, base64.StdEncoding.EncodeToString([]byte(textureOf(t, 40))))
	p.shows(54)
	if read("tabs/large.png") != textureOf(t, 40)+string(make([]byte, 5<<20)) {
		t.Error("the picked file was not copied whole")
	}
	p.drop(".slot:nth-child(2)", "last.png", textureOf(t, 60))
	p.shows(74)

	p.click("#new")
	p.press("common" + kb.Enter)
	p.says("#new-error", "would become a tab")
}

func TestInTheBrowserAClipAndASongAreDropped(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip(err)
	}
	// The clip's red is 30 for a second, and then 90. The song's waveform adds 32.
	clip := must(exec.Command("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=4x4:r=1:d=2,format=gbrp,geq=r=30+60*N:g=0:b=0",
		"-c:v", "ffv1", "-f", "matroska", "-").Output())
	song := steadySound(3, 160)
	p := visitText(t, "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + max(texelFetch(iChannel1, ivec2(9, 1), 0).r - 128.0 / 255.0, 0.0); }")
	p.seek("0.5")
	p.drop("#picture", "My Clip.MKV", string(clip))
	p.shows(30)
	p.drop("#picture", "歌.wav", song)
	p.shows(62)
	p.seek("1.5")
	p.shows(122)
	p.await(`$("[data-command=sound]").checkVisibility()`)

	p.press("s", kb.ModifierCtrl)
	p.says("#saved", "Saved")
	if read("My Clip.MKV") != string(clip) || read("歌.wav") != song {
		t.Error("the files were not copied whole")
	}
	installCommand(t)
	if red := renderedRed("a.glsl", "--time", "1.5"); red != 122 {
		t.Errorf("welkin render gives a red of %d", red)
	}
}

// selectBack selects so many characters before the semicolon of a line.
func (p *page) selectBack(word, line string, characters int) {
	p.clickAt(p.word(word, line))
	p.press(kb.End + kb.ArrowLeft)
	p.press(strings.Repeat(kb.ArrowLeft, characters), kb.ModifierShift)
}

func TestInTheBrowserGraph(t *testing.T) {
	p := visitText(t, `float twice(float a) { return 2.0 * a; }
void mainImage(out vec4 colour, vec2 at) {
	float x = at.x < 8.0 ? -1.0 : 3.0, k = 10.0;
	float y = twice(x) + k;
	colour = vec4(y);
}`)
	graphs := func(text string) { t.Helper(); p.await(`$(".plot").ariaLabel === %q`, text) }
	p.click("[data-command=graph]")
	p.selectBack("float", "float y", len("twice(x) + k"))
	graphs("twice(x) + k runs between 8 and 16, as x goes from -1 to 3")
	p.says("#graph-held", "k = 10")
	p.choose("#graph-to", "5")
	graphs("twice(x) + k runs between 8 and 20, as x goes from -1 to 5")

	p.clickAt(p.word("float", "float twice"))
	p.press(kb.Home + strings.Repeat(kb.ArrowRight, len("float ")))
	p.press(strings.Repeat(kb.ArrowRight, len("twice")), kb.ModifierShift)
	graphs("twice(a) runs between 0 and 2, as a goes from 0 to 1")
}

func TestInTheBrowserTheExportDialog(t *testing.T) {
	p := visitText(t, simple+"void mainCubemap(out vec4 c, vec2 at, vec3 origin, vec3 ray) { c = ray.xyzz; }")
	p.press("e", kb.ModifierCtrl)
	p.choose("#export-format", ".gif")
	p.choose("#export-rate", "60")
	p.choose("#export-loop", "loop")
	p.choose("#export-projection", "equirect")
	p.says("#command", "--size 2048x1024 --projection equirect --frame")
	p.says("#command", "--loop")
	p.says("#export-notes", "a GIF shows at most 50")
	p.choose("#export-format", ".shader")
	p.choose("#export-use", "skybox")
	p.says("#command", "welkin export a.glsl -o a.shader --to unity --skybox")
	p.choose("#export-format", ".html")
	p.says("#command", "--to html")
	p.click("#export-go")
	p.says("#export-status", "Wrote a.html")
}

func TestInTheBrowserAllHasANameAndCanBeReachedByKeyboard(t *testing.T) {
	p := visitText(t, counter("1.0")+"const vec3 tint = vec3(0.5); // [colour]\nconst float k = 0.5; // [0, 1]\n")
	for _, command := range []string{"channels", "probe", "cost"} {
		p.click("[data-command=" + command + "]")
	}
	p.checkControls("body")
	for _, button := range []string{"#new", "[data-command=export]"} {
		p.click(button)
		p.await(`$("dialog[open]") !== null`)
		p.checkControls("dialog[open]")
		p.press(kb.Escape)
	}
}

func TestInTheBrowserTheGalleryAndALessonCanBeUsedByKeyboard(t *testing.T) {
	inFolder(t, "a.glsl", flat("9.0"))
	p := visit(t, serve(t, studio.Config{}))
	p.says("#own a", "a.glsl")
	p.checkControls("#gallery")
	p.click("#courses a")
	p.await(`$("#lesson").checkVisibility() && $(".cm-content") !== null`)
	p.pause()
	p.checkControls("body")
}

// checkControls checks that each control in a part of the page has a name, and that Tab comes to it.
func (p *page) checkControls(within string) {
	p.t.Helper()
	all := `[...$("` + within + `").querySelectorAll("a, button, input, select, summary, progress, [tabindex], [contenteditable]")]`
	const hasName = `(e) => e.ariaLabel || e.labels?.length || e.matches("a, button, summary") && e.textContent.trim() || e.matches("[type=file][hidden], [tabindex='-1']")`
	if found := value[string](p, `%s.filter((e) => !(%s)(e)).map((e) => e.outerHTML).join("\n") || "none"`, all, hasName); found != "none" {
		p.t.Errorf("these have no name:\n%s", found)
	}

	// The arrow keys move within a group of radio buttons.
	const skipped = "progress, [tabindex='-1'], [type=radio]:not(:checked)"
	p.await(`window.unreached = new Set(%s.filter((e) => e.checkVisibility({visibilityProperty: true}) && !e.disabled && !e.matches(%q)))`, all, skipped)
	p.await(`[...unreached][0].focus() ?? addEventListener("focusin", ({target}) => unreached.delete(target)) ?? unreached.delete(document.activeElement)`)
	keys := kb.Tab
	if within == "body" {
		keys = kb.Escape + kb.Tab // Escape lets Tab leave the editor
	}
	p.press(strings.Repeat(keys, value[int](p, "unreached.size")+4))
	if found := value[string](p, `[...unreached].map((e) => e.outerHTML).join("\n") || "none"`); found != "none" {
		p.t.Errorf("Tab never came to these:\n%s", found)
	}
}
