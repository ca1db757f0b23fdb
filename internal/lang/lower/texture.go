package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// samplerOf returns a sampler's place among the uniforms.
func (l *lowerer) samplerOf(sampler value, e tree.Expr) int {
	if sampler.Op != ir.OpConst {
		refuse(e.Span(), "the choice of sampler must be a constant")
	}
	return int(sampler.Aux)
}

// samplerName spells the sampler at a place among the uniforms, as in "lights[1].shadow".
func (l *lowerer) samplerName(place int) string {
	i, exact := slices.BinarySearchFunc(l.Uniforms, place, func(u Uniform, place int) int { return u.Offset - place })
	if !exact {
		i--
	}
	name, t, offset := l.Uniforms[i].Var.Name, l.Uniforms[i].Var.Type, place-l.Uniforms[i].Offset
	for t.Kind == types.KindArray || t.Kind == types.KindStruct {
		if t.Kind == types.KindArray {
			name, t, offset = fmt.Sprintf("%s[%d]", name, offset/t.Elem.Size), t.Elem, offset%t.Elem.Size
			continue
		}
		field := t.Fields[slices.IndexFunc(t.Fields, func(f types.Field) bool { return offset < f.Offset+f.Type.Size })]
		name, t, offset = name+"."+field.Name, field.Type, offset-field.Offset
	}
	return name
}

// texture lowers the texture functions. Each part of a function's name stands for arguments, in that order.
func (l *lowerer) texture(e *tree.Builtin, args [][]value) []value {
	sampler, err := l.stage.Sampler(l.samplerName(l.samplerOf(args[0][0], e.Args[0])), e.Args[0], e.Name != "textureSize")
	switch {
	case err != nil:
		panic(refusal{ofStage: err})
	case sampler == nil:
		return l.unbound(e)
	case e.Name == "textureSize":
		return sampler.Size(l.Builder, args[1][0])
	}
	lookup, rest := texture.Lookup{At: args[1]}, args[2:]
	fetches := strings.HasPrefix(e.Name, "texelFetch")
	if strings.Contains(e.Name, "Proj") {
		last := len(lookup.At) - 1
		lookup.At = each(last, func(x ...value) value { return l.FDiv(x[0], x[1]) }, lookup.At[:last], lookup.At[last:])
	}
	if fetches || strings.Contains(e.Name, "Lod") {
		lookup.Lod, rest = rest[0][0], rest[1:]
	}
	if strings.Contains(e.Name, "Grad") {
		lookup.DX, lookup.DY, rest = rest[0], rest[1], rest[2:]
	}
	if strings.Contains(e.Name, "Offset") {
		lookup.Offset, rest = rest[0], rest[1:]
	}
	if len(rest) > 0 {
		lookup.Bias = rest[0][0]
	}

	if fetches {
		if lookup.Offset != nil {
			lookup.At = each(len(lookup.At), func(x ...value) value { return l.Add(x[0], x[1]) }, lookup.At, lookup.Offset)
		}
		return sampler.Fetch(l.Builder, lookup.At, lookup.Lod)
	}
	if sampler.Filter.NeedsLevel() && e.TakesDerivatives() {
		for _, x := range lookup.At {
			lookup.DX, lookup.DY = append(lookup.DX, l.quadDerivative(ir.OpDerivX, x)), append(lookup.DY, l.quadDerivative(ir.OpDerivY, x))
		}
	}
	return sampler.Sample(l.Builder, lookup)
}

// quadDerivative is the same all over a quad, which so has one level of detail, as on GPUs.
func (l *lowerer) quadDerivative(op ir.Op, x value) value {
	d := l.derivative(op, x)
	if d.Op == ir.OpConst {
		return d
	}
	return l.Shuffle(d, [4]uint32{})
}

// unbound answers for a sampler with nothing bound, which stands for one texel of opaque black.
func (l *lowerer) unbound(e *tree.Builtin) []value {
	if e.Name == "textureSize" {
		return slices.Repeat([]value{l.Int(1)}, e.T.Size)
	}
	result := l.zeros(e.T)
	if len(result) == 4 {
		result[3] = l.convert(l.Int(1), types.KindInt, e.T.Kind)
	}
	return result
}
