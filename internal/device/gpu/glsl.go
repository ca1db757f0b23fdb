package gpu

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// header begins our own fragment shaders.
const header = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"

// vertexShader makes one triangle that covers the viewport. Two would shade the quads on their seam twice.
const vertexShader = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }\n"

// placeUniform holds where the framebuffer's corner is in the picture, with a sample's shift, and then the picture's size.
const placeUniform = "welkin_place"

// translate returns a pass's fragment shader. With maxSteps, a loop that runs out puts its number in storage buffer 0.
func translate(pass *shader.Pass, maxSteps int) (text string, printed *printer.Shader, err error) {
	printed, err = printer.Print(pass.Tree, printer.Options{
		Exact: true, Sources: pass.Checked.Sources, Entry: "welkin_main",
		FlagDiscards: true, MaxSteps: maxSteps,
		Input:   func(v *tree.Var) string { return printer.WindowInput(v, "welkin_fragCoord", placeUniform+".zw") },
		Sampler: func(name string, _ tree.Expr) (string, bool) { return "", samplerIndex(pass, name) >= 0 },
	})
	if err != nil {
		return "", nil, err
	}
	head, report := printed.Header, ""
	if len(printed.Loops) > 0 {
		head = strings.Replace(head, "300 es", "310 es", 1) + "layout(std430, binding = 0) writeonly buffer welkin_Report { int welkin_endlessLoop; };\n"
		report = fmt.Sprintf("if ((%s) != 0) welkin_endlessLoop = %[1]s;", printed.Endless)
	}
	return fmt.Sprintf(`%suniform vec4 %s;
layout(location = 0) out vec4 welkin_result;
vec4 welkin_fragCoord;
%s
void main() {
	welkin_fragCoord = vec4(gl_FragCoord.xy + %[2]s.xy, 0.5, 1.0);
	welkin_main();
	%[4]s
	if (%s) discard;
	welkin_result = %s;
}
`, head, placeUniform, printed.Source, report, printed.Discarded, printed.Colour), printed, nil
}

func samplerIndex(pass *shader.Pass, name string) int {
	return slices.IndexFunc(pass.Bindings, func(b shader.Binding) bool { return b.Name == name })
}
