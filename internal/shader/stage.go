package shader

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// The input words of a pixel. Those of a point are its Expression's inputs, in order.
const (
	XWord, YWord = 0, 1 // the pixel's centre
	QueryWord    = 2
	InputWords   = MaxInputs
)

// QueryInput names the int input by which code from [Program.Inspecting] learns what it is being asked for.
const QueryInput = "welkin_query"

// SizeBuffer is the IR buffer that holds the width and the height of what is drawn, as floats. The textures follow it.
const SizeBuffer = ir.TextureBuffer

// A stage binds the inputs, the samplers and the uniforms of a pass as it is lowered.
type stage struct {
	*compiler
	pass    *Pass
	unbound map[string]bool // the samplers that have been warned of
	points  bool            // the pass is an Expression
}

func (s *stage) input(b mathlib.Builder, v *tree.Var, words []*ir.Value) []*ir.Value {
	x, y := words[XWord], words[YWord]
	if s.points {
		for _, input := range s.Spec.Expression.Inputs {
			if v.Implicit && v.Name == input.Name {
				return words[:input.Size]
			}
			words = words[input.Size:]
		}
		x, y = b.Float(0.5), b.Float(0.5)
	}
	switch v.Name {
	case "gl_FragCoord":
		return []*ir.Value{x, y, b.Float(0.5), b.Float(1)}
	case QueryInput:
		return words[QueryWord:][:1]
	case "gl_FrontFacing":
		return []*ir.Value{b.Bool(true)}
	}
	if v.IsTexcoord() {
		return []*ir.Value{b.FDiv(x, b.Uniform(SizeBuffer, 0)), b.FDiv(y, b.Uniform(SizeBuffer, 1))}
	}
	s.warn(s.pass.Checked.Sources.Warnf(diag.UnsetUniform, v.At, "no vertex shader sets '%s', so it is zero; the picture's coordinates are in v_texcoord", v.Name))
	return nil
}

// declaration returns the pragma that draws a sampler, unless the user has bound something else to it.
func (s *stage) declaration(sampler string) *lang.Pass {
	passes := s.pass.Unit.Passes
	i := slices.IndexFunc(passes, func(p *lang.Pass) bool { return p.Sampler.Name == sampler })
	if i < 0 || s.pass.source.Inputs[sampler].Channel != nil {
		return nil
	}
	return passes[i]
}

func (s *stage) sampler(name string, use tree.Expr, reads bool) (*texture.Sampler, error) {
	p := s.pass
	if i := slices.IndexFunc(p.Bindings, func(b Binding) bool { return b.Name == name }); i >= 0 {
		p.Bindings[i].Reads = p.Bindings[i].Reads || reads
		return &p.Bindings[i].Sampler, nil
	}
	b, typ := Binding{Name: name, Reads: reads, Source: Source{Pass: p.given[name]}}, use.Type().Name
	input, bound := p.source.InputOf(name, typ)
	sources := p.Checked.Sources
	blame := func(code diag.Code, err error) error { return diag.List{sources.Errorf(code, use.Span(), "%v", err)} }
	switch declared := s.declaration(name); {
	case b.Pass != nil:
	case declared != nil:
		b.Pass = s.wantDeclared(p.Unit, declared)
		b.Filter, _ = texture.FilterNamed(cmp.Or(declared.Filter, "linear"))
		b.Wrap, _ = texture.WrapNamed(cmp.Or(declared.Wrap, "clamp"))
	case !bound:
		s.warnOfUnbound(p, name, use.Span())
		return nil, nil
	case typ != input.Shape().SamplerType():
		what := cmp.Or(input.Media, &host.Media{Name: "a buffer"}).Name
		return nil, blame(diag.Input, fmt.Errorf("'%s' is a %s, but it is bound to %s, which is %v and needs a %s", name, typ, what, input.Shape(), input.Shape().SamplerType()))
	default:
		if s.sampled[input.Channel] = true; input.Warning != "" {
			s.warn(diag.Warnf(diag.Channel, "%s", input.Warning))
		}
		var err error
		if b.Filter, b.Wrap = input.Filter, input.Wrap; input.Buffer != nil {
			b.Pass = s.want(input.Buffer)
		} else if b.Picture, err = s.load(input.Media, blame); err != nil {
			return nil, err
		}
	}
	layout := b.form()
	b.Buffer, b.Shape, b.Format = SizeBuffer+1+int32(len(p.Bindings)), layout.Shape, layout.Format
	p.Bindings = append(p.Bindings, b)
	return &b.Sampler, nil
}

func (s Source) form() texture.Layout {
	if s.Pass != nil {
		return s.Pass.form
	}
	return s.Picture.Layout
}

// addUniform finds what a uniform means. One that gives the sizes of inputs does not make their passes run.
func (s *stage) addUniform(lowered lower.Uniform) (err error) {
	p, u := s.pass, Uniform{Uniform: lowered}
	var samplers []string
	u.Meaning, samplers = p.source.Meaning(u.Var.Name)
	for _, sampler := range samplers {
		var source Source
		switch input, declared := p.source.Inputs[sampler], s.declaration(sampler); {
		case declared != nil:
			source.Pass = s.newDeclared(p.Unit, declared)
		case input.Buffer != nil:
			if source.Pass = s.newPass(input.Buffer); input.Buffer.Size != nil {
				if err := s.attach(source.Pass); err != nil {
					return err
				}
			}
		case input.Media != nil && u.Meaning == uniform.InputTimes:
			source.Picture = &Picture{Media: input.Media}
		case input.Media != nil:
			if source.Picture, err = s.load(input.Media, func(_ diag.Code, err error) error { return err }); err != nil {
				return err
			}
		case len(samplers) == 1:
			u.Meaning = uniform.None // its name only happens to end as a size's does
		}
		u.Inputs = append(u.Inputs, source)
	}
	p.Uniforms = append(p.Uniforms, u)
	s.warnIfUnset(p, u)
	return nil
}

// needsMipmaps reports whether any sampler has the same buffer or media bound with mipmaps. One that is not read
// counts too, since a texture outlasts a change of settings, after which it may be.
func needsMipmaps(shader *host.Shader, of host.Input) bool {
	for _, p := range shader.Passes() {
		for _, input := range p.Inputs {
			if input.Filter.HasMipmaps() && input.Buffer == of.Buffer && input.Media == of.Media {
				return true
			}
		}
	}
	return false
}
