package unity

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/check"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// glslNames are the macros of a GLSLPROGRAM's fragment shader. They give what old desktop GLSL has built in.
var glslNames = []lang.Define{
	{Name: "FRAGMENT", Value: "1"},
	{Name: "gl_Position", Value: "welkin_position"}, {Name: "gl_Vertex", Value: "vec4(welkin_corner - 0.5, 0, 1)"},
	{Name: "gl_MultiTexCoord0", Value: "vec4(welkin_corner, 0, 1)"}, {Name: "gl_MultiTexCoord1", Value: "gl_MultiTexCoord0"},
	{Name: "gl_Normal", Value: "vec3(0, 0, -1)"}, {Name: "gl_TexCoord", Value: "welkin_texCoord"},
	{Name: "gl_FrontColor", Value: "welkin_frontColour"}, {Name: "gl_Color", Value: "welkin_frontColour"},
	{Name: "gl_ModelViewProjectionMatrix", Value: "welkin_objectToClip"}, {Name: "gl_ModelViewMatrix", Value: "welkin_objectToView()"},
	{Name: "gl_ProjectionMatrix", Value: "welkin_viewToClip()"}, {Name: "gl_NormalMatrix", Value: "transpose(mat3(welkin_viewToObject()))"},
	{Name: "ftransform()", Value: "(welkin_objectToClip * gl_Vertex)"},
}

const vertexDirectives = "#undef FRAGMENT\n#define VERTEX 1\n#define attribute in\n#undef gl_Color\n#define gl_Color vec4(1)\n"

var versionLine = syntax.Pattern(`(?m)^[ \t]*#[ \t]*version\b.*`)

// addGLSL compiles a GLSLPROGRAM twice, as Unity does: with VERTEX defined, and then with FRAGMENT.
func (r *reader) addGLSL(unit *lang.Unit, pass *block, p pipeline) {
	// All else is blanked, so that the code keeps its lines. A #version line could no longer come first.
	text := blanked(r.file.Text)
	for _, code := range pass.code() {
		copy(text[code.start:], versionLine().ReplaceAllFunc(r.file.Text[code.start:code.end], blanked))
	}
	unit.Files, unit.Defines, unit.Link = []lang.File{{Name: r.file.Name, Text: text}}, glslNames, p.linkGLSL
	unit.Libraries = []string{builtin("program.glsl"), declarations(r.properties, syntax.Loose)}
	if bytes.Contains(text, []byte("VERTEX")) {
		unit.Vertex = &lang.Vertex{File: unit.Files[0], Directives: vertexDirectives, Link: interpolate}
	}
}

func blanked(text []byte) []byte {
	blank := slices.Clone(text)
	for i, c := range blank {
		if c != '\n' && c != '\r' {
			blank[i] = ' '
		}
	}
	return blank
}

// interpolate runs the vertex shader at the quad's corners, and leaves each of its outputs interpolated for the pixel.
func interpolate(outputs []*tree.Var) string {
	var declare, save, blend strings.Builder
	vec4 := types.Named("vec4")
	builtIn := []*tree.Var{{Name: "welkin_frontColour", Type: vec4}}
	for i := range 8 {
		builtIn = append(builtIn, &tree.Var{Name: fmt.Sprintf("welkin_texCoord[%d]", i), Type: vec4})
	}
	for i, v := range append(builtIn, outputs...) {
		t, each, name := v.Type, "", v.Name
		at := func(corner any) string { return fmt.Sprintf("welkin_at%d[%v]", i, corner) }
		if t.Kind == types.KindArray {
			t, each, name = t.Elem, fmt.Sprintf("for (int welkin_k = 0; welkin_k < %d; welkin_k++) ", t.Len), name+"[welkin_k]"
			at = func(corner any) string { return fmt.Sprintf("welkin_at%d[4 * welkin_k + %v]", i, corner) }
		}
		if t.Kind == types.KindFloat { // any other keeps the last corner's value
			fmt.Fprintf(&declare, "%s welkin_at%d[%d];\n", t.Name, i, 4*max(v.Type.Len, 1))
			fmt.Fprintf(&save, "%s%s = %s;\n", each, at("welkin_i"), name)
			fmt.Fprintf(&blend, "%s%s = %s;\n", each, name, bilinear(at(0), at(1), at(2), at(3)))
		}
	}
	return fmt.Sprintf(`bool welkin_interpolate() {
%sfor (int welkin_i = 0; welkin_i < 4; welkin_i++) {
welkin_corner = vec2(welkin_i %% 2, welkin_i / 2);
main();
%s}
vec2 welkin_uv = gl_FragCoord.xy / iResolution.xy;
%sreturn true;
}
bool welkin_interpolated = welkin_interpolate();
`, &declare, &save, &blend)
}

// linkGLSL writes a main that calls the fragment shader's own, and blends what that gives.
func (p pipeline) linkGLSL(shader lang.Linker) string {
	l := p.newLinker(shader)
	own := l.Functions()
	i := slices.IndexFunc(own, func(f check.Signature) bool { return f.Name == "main" })
	if i < 0 {
		if !l.ForExpression {
			l.Log.Errorf(l.place(p.fragment.at), "this GLSLPROGRAM has no main for FRAGMENT").As(diag.NoEntry)
		}
		return ""
	}
	stages := []*tree.Func{own[i].Func}
	if vertex, ok := l.Function("welkin_interpolate"); ok {
		stages = append(stages, vertex.Func)
	}
	l.setScene(stages)
	colour := ""
	for _, r := range tree.Reach[*tree.Ref](own[i].Body) {
		if colour == "" && r.Var.Storage == tree.Output && r.Var.Type.Element().Name == "vec4" {
			if colour = r.Var.Name; r.Var.Type.Kind == types.KindArray {
				colour += "[0]"
			}
		}
	}
	// Until the new main is declared, the name is the shader's own.
	l.line("void welkin_fragment() { main(); }\nvoid main() { welkin_fragment();")
	if p.blend != "" && colour != "" {
		l.line("%s = welkin_blend(%[1]s, %s);", colour, p.blend)
	}
	return l.text.String() + "}"
}
