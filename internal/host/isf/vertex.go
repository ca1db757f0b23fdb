package isf

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

//go:embed vertex.glsl
var vertexPrelude string

// covered runs the fragment shader only where the quad lies. Until this main is declared, the name is the shader's own.
var covered = lang.Entry{Name: "main", Main: `void welkin_fragment() { main(); }
void main() { if (welkin_covered) welkin_fragment(); else discard; }`}

// findVertexShader looks for a .vs file with the shader's name.
func (r *reader) findVertexShader() error {
	for _, extension := range []string{".vs", ".VS", ".vert"} {
		path := strings.TrimSuffix(r.Name, filepath.Ext(r.Name)) + extension
		if _, err := r.Options.Files.Stat(path); err != nil || path == r.Name {
			continue
		}
		file, err := r.ReadFile(path)
		unit := &r.whole.Unit
		unit.Vertex, unit.Host, r.code = &lang.Vertex{File: file, Link: link}, unit.Host+vertexPrelude, slices.Concat(r.code, file.Text)
		unit.Entries = []lang.Entry{covered}
		return err
	}
	return nil
}

// link runs the vertex shader at the quad's corners, and leaves each of its outputs interpolated for the pixel.
func link(outputs []*tree.Var) string {
	var declare, save, blend strings.Builder
	for i, v := range append(outputs, &tree.Var{Name: "isf_FragNormCoord", Type: types.Named("vec2")}) {
		t, count, name := v.Type, 1, v.Name
		if t.Kind == types.KindArray {
			t, count, name = t.Elem, t.Len, name+"[welkin_k]"
		}
		if t.Kind != types.KindFloat {
			continue // it keeps the last corner's value
		}
		each := fmt.Sprintf("for (int welkin_k = 0; welkin_k < %d; welkin_k++)", count)
		at := func(corner any) string { return fmt.Sprintf("welkin_at%d[4 * welkin_k + %v]", i, corner) }
		fmt.Fprintf(&declare, "%s welkin_at%d[%d];\n", t.Name, i, 4*count)
		fmt.Fprintf(&save, "%s %s = %s;\n", each, at("welkin_i"), name)
		// Differences keep a value exact where all corners agree on it.
		fmt.Fprintf(&blend, "%s %s = %s + welkin_w.y * (%s - %[3]s) + welkin_w.z * (%[5]s - %[3]s) + welkin_w.w * (%[6]s - %[3]s);\n", each, name, at(0), at(1), at(2), at(3))
	}
	return fmt.Sprintf(`bool welkin_rasterise() {
vec4 welkin_corners[4];
%sfor (int welkin_i = 0; welkin_i < 4; welkin_i++) {
welkin_corner = vec2(welkin_i %% 2, welkin_i / 2);
isf_vertShaderInit();
main();
welkin_corners[welkin_i] = welkin_position;
%s}
vec4 welkin_w = welkin_weights(welkin_corners);
%sreturn welkin_w != vec4(0.0);
}
bool welkin_covered = welkin_rasterise();
`, &declare, &save, &blend)
}
