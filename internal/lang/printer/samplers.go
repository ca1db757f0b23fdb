package printer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A binding says which samplers a value holds. Drivers mishandle samplers in structs and arrays, so the
// printed text has them only as plain uniforms and plain parameters.
type binding struct {
	uniform string // a uniform or a part of one, as in "lights[1]"
	param   string // or else a parameter
}

// binding traces an expression's samplers to where they come from.
func (w *writer) binding(e tree.Expr) binding {
	switch e := e.(type) {
	case *tree.Ref:
		if b, isParam := w.bindings[e.Var]; isParam {
			return b
		}
		return binding{uniform: e.Var.Name}
	case *tree.Member:
		return binding{uniform: w.binding(e.X).uniform + "." + e.X.Type().Fields[e.Field].Name}
	case *tree.Index:
		if index, ok := w.fixedIndex(e); ok {
			return binding{uniform: fmt.Sprintf("%s[%d]", w.binding(e.X).uniform, index)}
		}
	case *tree.Sequence:
		return w.binding(e.List[len(e.List)-1])
	}
	panic(refusal{diag.List{w.Sources.Errorf(diag.Unsupported, e.Span(), "the choice of sampler must be a constant")}})
}

// sampler returns what stands for one sampler, or "" if it is unbound.
func (p *printer) sampler(b binding, use tree.Expr) string {
	if b.param != "" {
		return b.param
	}
	text, known := p.samplers[b.uniform]
	if known {
		return text
	}
	bound := true
	if p.Sampler != nil {
		text, bound = p.Sampler(b.uniform, use)
	}
	switch {
	case !bound:
		text = ""
	case text == "":
		// A function may be made to name a sampler that its source does not, so no local may have the name.
		if text = strings.NewReplacer("[", "_", "]", "", ".", "_").Replace(b.uniform); text == b.uniform && !p.names.ofLocals[text] {
			text = p.names.global(text, "")
		} else {
			text = p.names.madeUp(text)
		}
		p.ownLines = append(p.ownLines, line{text: fmt.Sprintf("uniform %s %s;", samplerType(use.Type()), text)})
		p.shader.Samplers = append(p.shader.Samplers, Sampler{b.uniform, text, use.Type(), use})
	}
	p.samplers[b.uniform] = text
	return text
}

func samplerType(t *types.Type) string { return "highp " + t.Name }

// unbound answers for a sampler with nothing behind it, which stands for one texel unless the caller has code for it.
func (w *writer) unbound(e *tree.Builtin, name string) code {
	if w.Lookup != nil && w.Lookup(name) != nil {
		args, _ := w.arguments(e.Args, nil, nil)
		return atom(w.Lookup(name)(e, texts(args[1:])))
	}
	for _, arg := range e.Args {
		w.effect(arg)
	}
	if e.Name == "textureSize" {
		return w.value(e.T, slices.Repeat([]uint32{1}, e.T.Size))
	}
	colour, bits := [4]float32{0, 0, 0, 1}, make([]uint32, e.T.Size)
	if w.Unbound != nil {
		colour = w.Unbound(name)
	}
	for i := range bits {
		if bits[i] = uint32(colour[i]); e.T.Kind == types.KindFloat {
			bits[i] = math.Float32bits(colour[i])
		}
	}
	return w.value(e.T, bits)
}
