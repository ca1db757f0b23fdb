package studio_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/welkin-gfx/welkin/internal/studio"
)

func TestMovingAUniformDoesNotWaitForTheCompiler(t *testing.T) {
	inFolder(t, "a.glsl", "uniform float level = 40.0;\nconst float more = 1.0;\n"+flat("level + more"))
	c := open(t, serve(t, studio.Config{Input: "a.glsl"}), "a.glsl")
	c.red(41)
	// This text does not compile, so only the setting can change the picture.
	move := func(setting string) {
		c.revision++
		c.tell("edit", object{"revision": c.revision, "drafts": object{"a.glsl": "broken"}, "moved": setting})
		c.until(func() bool { return c.build.Revision == c.revision })
	}
	move("level=70")
	c.red(71)
	move("more=5")
	move("level=80")
	c.red(81)
}

func TestISFHasControlsAndItsVertexShaderIsEdited(t *testing.T) {
	const vertex = "out float level; void main() { level = gain / 255.0; }"
	inFolder(t, "a.vs", vertex, "a.fs", `/*{"INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 40}]}*/
in float level; void main() { gl_FragColor = vec4(level); }`)
	c := open(t, serve(t, studio.Config{Input: "a.fs"}), "a.fs")
	if c.red(40); len(c.build.Controls) != 1 || c.build.Controls[0].Name != "gain" {
		t.Errorf("the controls are %+v", c.build.Controls)
	}
	c.edit(map[string]string{"a.vs": strings.Replace(vertex, "gain", "2.0 * gain", 1)})
	c.red(80)
}

func TestWhichParametersHaveControls(t *testing.T) {
	inFolder(t, "a.glsl", `#iUniform float gain in { 1.0, 2.0 }
#define PI 3.14159
#define COUNT 3
#define TWICE 1
#undef TWICE
#define TWICE 2
const vec3 skyColour = vec3(0.1, 0.2, 0.3), grey = vec3(0.5), sum = grey + grey;
const mat2 turn = mat2(1.0);
const bool on = true;
float scratch = 0.0;
uniform float unread, read, iTime;
uniform float endless = 1.0 / 0.0; // [0, 1]
`+flat("read + iTime"))
	c := open(t, serve(t, studio.Config{Input: "a.glsl"}), "a.glsl")
	var got []string
	for _, control := range c.build.Controls {
		got = append(got, control.Name+" "+control.Kind+strings.Repeat(" #", len(control.Numerals)))
	}
	if want := []string{"gain number", "COUNT whole #", "skyColour colour # # #", "grey number #", "on switch #", "read number"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInTheBrowserAControlFollowsItsNumberThroughBrokenText(t *testing.T) {
	inFolder(t, "a.glsl", "/* 😀 */ uniform float level = 40.0; // [0, 200]\n#iUniform float more = 1.0 in { 0.0, 20.0 }\n"+flat("level + more"))
	p := visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
	p.shows(41)
	p.clickAt(p.word("uniform", "float level"))
	p.press(kb.Home + "qq ")
	p.says("#badge", "Last picture that worked")
	p.drag(p.place("input[type=range][name=level]"), 400)
	p.says(".cm-line", "qq /* 😀 */ uniform float level = 200.0;")
	p.drag(p.place("input[type=range][name=more]"), 400)
	p.says(".cm-line", "more = 20.0 in")
	p.clickAt(p.word("uniform", "float level"))
	p.press(kb.Home + strings.Repeat(kb.Delete, 3))
	p.await(`text("#problems, #badge") === ""`)
	p.shows(220)
	p.press("e", kb.ModifierCtrl)
	p.says("#command", "--set level=200 --set more=20")
}

func TestInTheBrowserComputedTextures(t *testing.T) {
	inFolder(t, "a.glsl", `uniform float gain = 10.0; // [0, 20]
uniform sampler2D table, second;
#pragma welkin pass table = drawTable size(4, 2) nearest
#pragma welkin pass second = drawSecond size(1, 1)
vec4 drawTable(vec2 texel) {
    float entry = gain * (floor(texel.x) + 1.0);
    return vec4(entry / 255.0, 0.0, 0.0, 1.0);
}
vec4 drawSecond(vec2 texel) { return vec4(3.0 / 255.0); }
void mainImage(out vec4 colour, vec2 at) {
    colour = texelFetch(table, ivec2(3, 0), 0) + texture(second, at);
}
`)
	p := visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
	p.shows(43)
	p.click("#views button[value=table]")
	p.shows(10)
	p.await(`text("#problems") === ""`)
	p.drag(p.place("input[type=range][name=gain]"), 400)
	p.shows(20)
	p.clickAt(point{400, 200}) // in the third of the four columns
	p.says(".values", "entry = 60")
	p.says("#trace-card", "2, 1 from the bottom left, in table")
	p.click("#views button[value=second]")
	p.shows(3)
	p.click(`#views button[value=""]`)
	p.shows(83)
}
