package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A pass that reads more textures than WebGL 2 has units for reads some of its tables as layers of array textures. Each
// table is still drawn into a texture of its own, which the player copies to its layer when it changes.

// maxPaddedSide limits the tables that share an array with those of other sizes, since each layer is as large as the largest.
const maxPaddedSide = 512

// A webArray is a sampler2DArray of a [webCode].
type webArray struct {
	Name string `json:"name"`
	Size [3]int `json:"size"`
	Wrap string `json:"wrap"`

	layers []*layer
}

// A layer is a table's place in an array.
type layer struct {
	shader.Binding
	array         *webArray
	index         int
	width, height int
	// padded says that the table has only a corner of the layer, and so that code must wrap its coordinates.
	// The player follows its last column and row with its first, for a filter to blend where it repeats.
	padded bool
}

// arraysFor returns as few arrays as bring a pass within maxTextures, or as come nearest to that.
func arraysFor(p *shader.Pass) []*webArray {
	type kind struct {
		texture.Layout
		texture.Filter
		texture.Wrap
	}
	var arrays []*webArray
	byKind := map[kind]*webArray{}
	for _, b := range p.Bindings {
		if b.Pass == nil || !b.Pass.HasFixedSize() {
			continue
		}
		layout, _, err := b.Pass.Plan(1, 1)
		if err != nil || layout.Shape != texture.Flat {
			continue // a bad size is reported with the table's own pass
		}
		l, k, border := &layer{Binding: b, width: layout.Width, height: layout.Height}, kind{layout, b.Filter, b.Wrap}, 0
		if l.padded = !layout.Mipmapped && !b.Filter.NeedsLevel() && max(l.width, l.height) <= maxPaddedSide; l.padded {
			k.Width, k.Height, k.Wrap, border = 0, 0, texture.Clamp, 1
		}
		if byKind[k] == nil {
			byKind[k] = &webArray{Name: fmt.Sprint("welkin_array", len(arrays)), Wrap: k.Wrap.String()}
			arrays = append(arrays, byKind[k])
		}
		a := byKind[k]
		l.array, l.index, a.layers = a, len(a.layers), append(a.layers, l)
		a.Size = [3]int{max(a.Size[0], l.width+border), max(a.Size[1], l.height+border), len(a.layers)}
	}
	slices.SortStableFunc(arrays, func(a, b *webArray) int { return len(b.layers) - len(a.layers) })
	units := len(p.Bindings)
	for i, a := range arrays {
		if units <= maxTextures || len(a.layers) == 1 {
			return arrays[:i]
		}
		units -= len(a.layers) - 1
	}
	return arrays
}

func layerOf(arrays []*webArray, sampler string) *layer {
	for _, a := range arrays {
		if i := slices.IndexFunc(a.layers, func(l *layer) bool { return l.Name == sampler }); i >= 0 {
			return a.layers[i]
		}
	}
	return nil
}

// arrayDeclarations returns the GLSL that the lookups in some arrays rest on.
func arrayDeclarations(arrays []*webArray) string {
	if len(arrays) == 0 {
		return ""
	}
	return linesOf(arrays, func(a *webArray) string { return "uniform highp sampler2DArray " + a.Name + ";" }) +
		`vec2 welkin_projected(vec3 at) { return at.xy / at.z; }
vec2 welkin_projected(vec4 at) { return at.xy / at.w; }
ivec2 welkin_inside(ivec2 at, ivec2 size) { return at.x < size.x && at.y < size.y ? at : ivec2(-1); }
vec2 welkin_clamp(vec2 at, vec2 size) { return clamp(at * size, vec2(0.5), size - 0.5); }
vec2 welkin_repeat(vec2 at, vec2 size) { return fract(at - 0.5 / size) * size + 0.5; }
vec2 welkin_mirror(vec2 at, vec2 size) { return welkin_clamp(1.0 - abs(mod(at, 2.0) - 1.0), size); }
`
}

// lookup returns the GLSL for a call of a built-in on the table. The arguments are those after the sampler.
func (l *layer) lookup(call *tree.Builtin, args []string) string {
	size := fmt.Sprintf("vec2(%d, %d)", l.width, l.height)
	if call.Name == "textureSize" {
		return fmt.Sprintf("max(i%s >> (%s), 1)", size, args[0])
	}
	name, at, rest, offset := call.Name, args[0], slices.Clone(args[1:]), "ivec2(0)"
	if strings.Contains(name, "Proj") {
		name, at = strings.Replace(name, "Proj", "", 1), "welkin_projected("+at+")"
	}
	if i := slices.IndexFunc(call.Args[2:], func(e tree.Expr) bool { return e.Type() == types.Named("ivec2") }); i >= 0 && l.padded {
		name, offset = strings.TrimSuffix(name, "Offset"), rest[i]
		rest = slices.Delete(rest, i, i+1)
	}
	place := "vec3"
	if strings.HasPrefix(name, "texelFetch") {
		if place = "ivec3"; l.padded {
			at = fmt.Sprintf("welkin_inside((%s) + (%s), i%s)", at, offset, size)
		}
	} else if l.padded {
		at = fmt.Sprintf("welkin_%s((%s) + vec2(%s) / %s, %[4]s) / vec2(%d, %d)", l.Wrap, at, offset, size, l.array.Size[0], l.array.Size[1])
	}
	return fmt.Sprintf("%s(%s)", name, strings.Join(append([]string{l.array.Name, fmt.Sprintf("%s(%s, %d)", place, at, l.index)}, rest...), ", "))
}
