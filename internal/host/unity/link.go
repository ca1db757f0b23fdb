package unity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/check"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// maxPorts bounds the values that go into or out of a stage.
const maxPorts = 256

// A pipeline is how a pass is drawn. Its spans are those of the reader, which has only the one file.
type pipeline struct {
	file             *diag.File
	vertex, fragment stage
	blend            string    // the arguments of welkin_blend after the colour, if the pass blends
	skipped          diag.Span // the program of a second pass
}

type stage struct {
	name  string
	at    diag.Span
	named bool // by a pragma
}

// A port is a scalar, a vector or a matrix that goes into a stage or comes out.
type port struct {
	check.Semantic
	key     string // what it is matched by
	path    string // in main
	typ     *types.Type
	in, out bool
}

// A linker writes main.
type linker struct {
	lang.Linker
	pipeline
	whole *diag.File
	text  strings.Builder
	// numbered is set if each corner's z is its row in _FrustumCornersES, as the script that sets that matrix draws it.
	numbered bool
	// inClipSpace is set if the corners are at -1 and 1, as a post-processing stack draws them.
	inClipSpace bool
}

func (p pipeline) newLinker(shader lang.Linker) *linker {
	l := &linker{Linker: shader, pipeline: p}
	// The compiler has read only stretches of the file, and messages may point anywhere in it.
	l.whole = &diag.File{Name: p.file.Name, Text: p.file.Text}
	l.Log.Sources.Add(l.whole)
	if p.skipped.Start != 0 && !l.ForExpression {
		l.Log.Warnf(l.place(p.skipped), "only the first pass is drawn, and not this one")
	}
	return l
}

// link writes the main of a pass in Cg.
func (p pipeline) link(shader lang.Linker) string {
	l := p.newLinker(shader)
	if _, ok := l.Function(p.fragment.name); !ok && !p.fragment.named {
		p.fragment.name = cmp.Or(l.onlyPixelFunction(), p.fragment.name)
	}
	fragment, hasFragment := l.function(p.fragment, "fragment", !l.ForExpression)
	vertex, hasVertex := l.function(p.vertex, "vertex", p.vertex.named && !l.ForExpression)
	if !hasFragment {
		return ""
	}
	stages := []*tree.Func{fragment.Func}
	if hasVertex {
		stages = append(stages, vertex.Func)
	}
	if l.setScene(stages); l.ForExpression {
		return ""
	}
	l.Log.Blame = fragment.At
	l.line("void main() {")
	l.describeTextures(stages)
	l.line("float4 welkin_pixel = welkin_fragCoord();")
	l.line("float2 welkin_uv = welkin_pixel.xy / welkin_resolution.xy;")
	varying := func(p port) string { return l.attribute(p, "welkin_uv") }
	if hasVertex {
		l.inClipSpace = l.takesClipSpace(vertex)
		varying = l.corners(vertex)
	}
	l.shade(fragment, varying)
	l.line("}")
	return l.text.String()
}

func (l *linker) line(format string, args ...any) { fmt.Fprintf(&l.text, format+"\n", args...) }

// place moves a span from the reader's positions to the compiler's.
func (l *linker) place(at diag.Span) diag.Span {
	shift := l.whole.Base - l.file.Base
	return diag.Span{Start: at.Start + shift, End: at.End + shift}
}

func (l *linker) function(s stage, role string, needed bool) (check.Signature, bool) {
	f, ok := l.Function(s.name)
	if !ok && needed {
		var names []string
		for _, other := range l.Functions() {
			names = append(names, other.Name)
		}
		report := l.Log.Errorf(l.place(s.at), "the %s function '%s' is not defined", role, s.name).Suggest(s.name, names)
		if !s.named {
			report.As(diag.NoEntry).Hint("name it with #pragma fragment, or define it: float4 frag(float2 uv : TEXCOORD0) : SV_Target { ... }")
		}
	}
	return f, ok
}

// onlyPixelFunction returns the name of the function whose result is marked as a colour, if there is just one.
func (l *linker) onlyPixelFunction() string {
	var found []string
	for _, f := range l.Functions() {
		if name, _ := split(f.Semantics[len(f.Params)].Name); name == "SV_TARGET" || name == "COLOR" {
			found = append(found, f.Name)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func declare(t *types.Type, name string) string {
	if t.Kind == types.KindArray {
		return fmt.Sprintf("%s %s[%d]", lang.Cg.TypeName(t.Elem), name, t.Len)
	}
	return lang.Cg.TypeName(t) + " " + name
}

// ports lists what a function takes and gives, in variables whose names begin with prefix.
func (l *linker) ports(f check.Signature, prefix string) []port {
	var all []port
	for i, v := range f.Params {
		all = l.flatten(all, port{f.Semantics[i], v.Name, fmt.Sprint(prefix, i), v.Type, v.Storage != tree.Out, v.Storage != tree.In})
	}
	if f.Result != types.Void {
		all = l.flatten(all, port{Semantic: f.Semantics[len(f.Params)], path: prefix, typ: f.Result, out: true})
	}
	return all
}

func (l *linker) flatten(all []port, p port) []port {
	if len(all) == maxPorts {
		l.Log.Limitf(p.At, "a stage has more inputs and outputs than the limit of %d", maxPorts)
	}
	switch t := p.typ; t.Kind {
	case types.KindSampler:
		l.Log.Fatalf(p.At, "a sampler cannot pass between stages: declare it outside the functions")
	case types.KindStruct:
		for i, field := range t.Fields {
			all = l.flatten(all, port{l.Fields(t)[i], field.Name, p.path + "." + field.Name, field.Type, p.in, p.out})
		}
	case types.KindArray:
		for i := range t.Len {
			item := p
			item.key, item.path, item.typ = fmt.Sprint(p.key, "[", i), fmt.Sprintf("%s[%d]", p.path, i), t.Elem
			if name, number := split(p.Name); name != "" {
				item.Name = fmt.Sprint(name, number+i)
			}
			all = l.flatten(all, item)
		}
	default:
		if name, number := split(p.Name); name != "" {
			p.key = fmt.Sprint(":", name, number)
		}
		all = append(all, p)
	}
	return all
}

// split divides TEXCOORD1 into its name and its number, which is 0 if none is written.
func split(semantic string) (name string, number int) {
	name = strings.TrimRight(semantic, "0123456789")
	number, _ = strconv.Atoi(semantic[len(name):])
	return name, number
}

// call declares a function's arguments, gives the inputs their values, and calls it.
func (l *linker) call(f check.Signature, prefix string, value func(port) string) []port {
	args := make([]string, len(f.Params))
	for i, v := range f.Params {
		args[i] = fmt.Sprint(prefix, i)
		l.line("%s;", declare(v.Type, args[i]))
	}
	ports := l.ports(f, prefix)
	for _, p := range ports {
		if p.in {
			l.line("%s = %s;", p.path, value(p))
		}
	}
	if f.Result != types.Void {
		l.line("%s =", declare(f.Result, prefix))
	}
	l.line("%s(%s);", f.Name, strings.Join(args, ", "))
	return slices.DeleteFunc(ports, func(p port) bool { return !p.out })
}

// attribute returns what the quad has at a place, as Unity's own Quad does.
func (l *linker) attribute(p port, uv string) string {
	if p.typ.IsMatrix() {
		return "0"
	}
	switch name, _ := split(p.Name); name {
	case "POSITION":
		if l.inClipSpace {
			return "float4(2 * " + uv + " - 1, 0, 1)"
		} else if l.numbered {
			return fmt.Sprintf("float4(%s - 0.5, lerp(3 - %[1]s.x, %[1]s.x, %[1]s.y), 1)", uv)
		}
		return "float4(" + uv + " - 0.5, 0, 1)"
	case "TEXCOORD", "":
		return "float4(" + uv + ", 0, 1)"
	case "COLOR":
		return "1"
	case "NORMAL":
		return "float4(0, 0, -1, 0)"
	case "TANGENT":
		return "float4(1, 0, 0, -1)"
	case "SV_INSTANCEID":
		return "0"
	}
	l.Log.Errorf(p.At, "%s needs a mesh, and welkin draws one flat quad", p.Name).
		Hint("the quad has POSITION, TEXCOORDn, COLOR, NORMAL and TANGENT")
	return "0"
}

// takesClipSpace reports whether a vertex function has only a position to go by, and does not project it.
func (l *linker) takesClipSpace(vertex check.Signature) bool {
	used := l.uses([]*tree.Func{vertex.Func})
	_, projects := used["UNITY_MATRIX_MVP"]
	_, projectsView := used["welkin_viewToClip"]
	return !projects && !projectsView && !slices.ContainsFunc(l.ports(vertex, ""), func(p port) bool { return p.in && p.key != ":POSITION0" })
}

// describeTextures sets name_TexelSize and name_ST for the textures that are not properties, as Unity does for
// one that a script binds.
func (l *linker) describeTextures(stages []*tree.Func) {
	for _, name := range slices.Sorted(maps.Keys(l.uses(stages))) {
		v := l.Variable(name)
		if v == nil || v.Storage != tree.Uniform || v.Init != nil || !v.Type.IsVector() || l.IsSet(name) {
			continue
		}
		cut := max(strings.LastIndexByte(name, '_'), 0)
		switch texture := l.Variable(name[:cut]); {
		case texture == nil || texture.Type.Name != "sampler2D":
		case name[cut:] == "_TexelSize":
			l.line("%s = welkin_texelSize(%s);", name, texture.Name)
		case name[cut:] == "_ST":
			l.line("%s = float4(1, 1, 0, 0);", name)
		}
	}
}

// writtenGlobals returns the globals that a function names, that any code changes, and that main can see.
func (l *linker) writtenGlobals(f *tree.Func) []*tree.Var {
	var found []*tree.Var
	seen := map[*tree.Var]bool{}
	for _, r := range tree.Reach[*tree.Ref](f.Body) {
		if r.Var.Storage == tree.Global && r.Var.Written && !seen[r.Var] && l.Variable(r.Var.Name) == r.Var {
			found, seen[r.Var] = append(found, r.Var), true
		}
	}
	return found
}

// corners runs the vertex function four times. It returns a function that interpolates an output.
func (l *linker) corners(vertex check.Signature) func(port) string {
	// A vertex sees neither another's changes to globals, nor does a pixel.
	changed := l.writtenGlobals(vertex.Func)
	for i, v := range changed {
		l.line("%s = %s;", declare(v.Type, fmt.Sprint("welkin_saved", i)), v.Name)
	}
	var outputs [4][]port
	for corner := range outputs {
		uv := fmt.Sprintf("float2(%d, %d)", corner&1, corner>>1)
		outputs[corner] = l.call(vertex, fmt.Sprintf("welkin_corner%d_", corner), func(p port) string { return l.attribute(p, uv) })
		for i, v := range changed {
			l.line("%s = welkin_saved%d;", v.Name, i)
		}
	}
	return func(p port) string {
		i := slices.IndexFunc(outputs[0], func(out port) bool { return out.key == p.key })
		if i < 0 {
			l.Log.Errorf(p.At, "the vertex function '%s' has no output for this input of the fragment function", vertex.Name)
			return "0"
		}
		from := outputs[0][i]
		value := from.path
		if from.typ.Kind == types.KindFloat && !from.Flat && !p.Flat {
			value = bilinear(from.path, outputs[1][i].path, outputs[2][i].path, outputs[3][i].path)
		}
		if from.typ != p.typ && (from.typ.IsMatrix() || p.typ.IsMatrix()) {
			l.Log.Errorf(p.At, "this input is %s, but the vertex function's output is %s", p.typ, from.typ)
		}
		return widen(value, from.typ, p.typ.Rows)
	}
}

// bilinear interpolates four corners at welkin_uv, in a form that is exact for constants and for the uv itself.
func bilinear(corners ...any) string {
	return fmt.Sprintf("%[1]s + (%[2]s - %[1]s) * welkin_uv.x + ((%[3]s - %[1]s) + ((%[4]s - %[3]s) - (%[2]s - %[1]s)) * welkin_uv.x) * welkin_uv.y", corners...)
}

// widen gives a vector the components that it lacks, from (0, 0, 0, 1).
func widen(value string, t *types.Type, size int) string {
	if t.Rows >= size {
		return value
	}
	return fmt.Sprintf("float4(%s, %s)", value, strings.Join([]string{"0", "0", "0", "1"}[t.Rows:], ", "))
}

func (l *linker) shade(fragment check.Signature, varying func(port) string) {
	outputs := l.call(fragment, "welkin_fragment", func(p port) string {
		switch name, _ := split(p.Name); {
		case p.typ.IsMatrix():
		case name == "SV_POSITION" || name == "POSITION" || name == "VPOS" || name == "WPOS":
			return "welkin_pixel"
		case name == "VFACE" || name == "SV_ISFRONTFACE":
			return "1"
		case name == "SV_PRIMITIVEID" || name == "SV_SAMPLEINDEX":
			return "0"
		}
		return varying(p)
	})
	i := slices.IndexFunc(outputs, func(p port) bool {
		return (p.key == ":SV_TARGET0" || p.key == ":COLOR0" || p.key == "") && !p.typ.IsMatrix()
	})
	if i < 0 {
		l.Log.Fatalf(fragment.At, "'%s' gives no colour: it needs a result such as float4, marked : SV_Target", fragment.Name)
	}
	l.line("welkin_colour = %s;", widen(outputs[i].path, outputs[i].typ, 4))
	if l.blend != "" {
		l.line("welkin_colour = welkin_blend(welkin_colour, %s);", l.blend)
	}
}
