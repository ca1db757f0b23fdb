package studio_test

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/studio"
)

func TestInTheBrowserEveryHostIsEditedAndTraced(t *testing.T) {
	const red = "\tfloat red = 20.0 + 30.0;\n"
	for file, source := range map[string]string{
		"isf.fs": `/*{"ISFVSN": "2", "INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 2}]}*/` +
			"\nvoid main() {\n" + red + "\tgl_FragColor = vec4(gain * red / 255.0, isf_FragNormCoord, 1.0);\n}\n",
		"transition.glsl": "vec4 transition(vec2 uv) {\n" + red + "\treturn vec4(red / 255.0, mix(getFromColor(uv), getToColor(uv), progress).gb, 1.0);\n}\n",
		"sandbox.frag":    "uniform float time;\nuniform vec2 resolution;\nvoid main() {\n" + red + "\tgl_FragColor = vec4(red / 255.0, gl_FragCoord.y / resolution.y, time, 1.0);\n}\n",
		"bonzomatic.glsl": "#version 410 core\nuniform float fGlobalTime;\nlayout(location = 0) out vec4 out_color;\nvoid main() {\n" + red + "\tout_color = vec4(red / 255.0, fGlobalTime, 0.0, 1.0);\n}\n",
		"ghostty.glsl":    "void mainImage(out vec4 colour, vec2 at) {\n" + red + "\tcolour = vec4(red / 255.0, step(at, iCurrentCursor.xy), 1.0);\n}\n",
	} {
		t.Run(file, func(t *testing.T) {
			inFolder(t, file, source)
			p := visitPaused(t, serve(t, studio.Config{Input: file}))
			p.shows(50)
			p.extend("+5.")
			p.shows(55)
			p.click("[data-command=trace]")
			p.traces("float red", "red = 55")
		})
	}
}
