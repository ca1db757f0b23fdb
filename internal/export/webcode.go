package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A webCode is a fragment shader of a [Description], and what the player must give it.
type webCode struct {
	Source   string       `json:"source"`
	Uniforms []webUniform `json:"uniforms"`
	Samplers []webSampler `json:"samplers"`
	Arrays   []*webArray  `json:"arrays,omitempty"`
	Counted  bool         `json:"counted,omitempty"`
}

// The steps that a draft's loops may take for a pixel, and for a texel of a table, which has fewer of them. These are
// far below welkin's own budget, since a GPU cannot be interrupted, and every pixel of the screen may take them all.
const pixelSteps, tableSteps = 1 << 15, 1 << 18

type webUniform struct {
	Value     numbers   `json:"value"`
	Meaning   string    `json:"meaning,omitempty"`
	Parameter string    `json:"parameter,omitempty"`
	Passes    []int     `json:"passes,omitempty"`
	Parts     []webPart `json:"parts"`
}

type webPart struct {
	Name   string `json:"name"`
	Call   string `json:"call"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
}

type webSampler struct {
	Name    string `json:"name"`
	From    string `json:"from"`
	Index   int    `json:"index"`
	Minify  int32  `json:"minify"`
	Magnify int32  `json:"magnify"`
	Wrap    string `json:"wrap"`
	Reads   string `json:"reads"`
	Layer   *int   `json:"layer,omitempty"`
}

// playerMeanings are those whose values the player works out.
var playerMeanings = map[uniform.Meaning]string{
	uniform.Resolution: "resolution", uniform.Time: "time", uniform.Frame: "frame", uniform.TimeDelta: "delta", uniform.FrameRate: "rate",
	uniform.Mouse: "mouse", uniform.Date: "date", uniform.Layer: "layer", uniform.Step: "step", uniform.InputSizes: "sizes", uniform.InputTimes: "times",
}

// printForWeb prints a pass's code, or other code of its unit, with welkin's answers where GLSL leaves them open.
func (d *describer) printForWeb(p *shader.Pass, program *tree.Program, arrays []*webArray) (*webCode, *printer.Shader, error) {
	fragCoord, maxSteps := "gl_FragCoord", 0
	if d.draft {
		if fragCoord, maxSteps = "vec4(floor(gl_FragCoord.xy * max(welkin_stride, 1.0)) + 0.5, gl_FragCoord.zw)", pixelSteps; p.HasFixedSize() {
			maxSteps = tableSteps
		}
	}
	printed, err := printer.Print(program, printer.Options{
		Exact: true, FlagDiscards: true, Sources: p.Unit.Sources, Entry: "welkin_main",
		MaxSteps: maxSteps, ChargeNested: d.draft,
		Input: func(v *tree.Var) string { return printer.WindowInput(v, fragCoord, "welkin_size") },
		Sampler: func(name string, _ tree.Expr) (string, bool) {
			return "", bindingOf(p, name) != nil && layerOf(arrays, name) == nil
		},
		Lookup: func(name string) func(*tree.Builtin, []string) string {
			if l := layerOf(arrays, name); l != nil {
				return l.lookup
			}
			return nil
		},
	})
	if err != nil {
		return nil, nil, err
	}
	printed.Header += arrayDeclarations(arrays)
	if d.draft {
		printed.Header += "uniform vec2 welkin_stride;\n"
		printed.Discarded = fmt.Sprintf("welkin_stride.x > 0.0 ? %s == 0 : %s", printed.Endless, printed.Discarded)
	}
	source := fmt.Sprintf(`%suniform vec2 welkin_size;
out vec4 welkin_result;
%s
void main() {
    welkin_main();
    if (%s) discard;
    welkin_result = %s;
}
`, printed.Header, printed.Source, printed.Discarded, printed.Colour)
	return &webCode{source, []webUniform{}, []webSampler{}, arrays, len(printed.Loops) > 0}, printed, nil
}

func bindingOf(p *shader.Pass, sampler string) *shader.Binding {
	if i := slices.IndexFunc(p.Bindings, func(b shader.Binding) bool { return b.Name == sampler }); i >= 0 {
		return &p.Bindings[i]
	}
	return nil
}

func (d *describer) code(p *shader.Pass) (*webCode, error) {
	code, printed, err := d.printForWeb(p, withLiveConstants(p.Tree, d.offered), arraysFor(p))
	if err != nil {
		return nil, err
	}
	d.checkCode(p, printed, code.Arrays)
	if p.Declared == nil {
		// Only the text for people has the comments on authors and licences, which must go wherever the code does.
		readable, err := printer.Print(p.Tree, printer.Options{
			Sources: p.Unit.Sources, Input: func(*tree.Var) string { return "" },
			Sampler: func(name string, _ tree.Expr) (string, bool) { return "", bindingOf(p, name) != nil },
		})
		if err != nil {
			return nil, err
		}
		code.Source = strings.Replace(code.Source, "\n", "\n"+readable.Heading, 1)
	}
	for _, u := range printed.Uniforms {
		code.Uniforms = append(code.Uniforms, d.uniform(p, u))
	}
	for _, declared := range printed.Samplers {
		code.Samplers = append(code.Samplers, d.sampler(p, *bindingOf(p, declared.Name), declared.Printed))
	}
	for _, array := range code.Arrays {
		for _, l := range array.layers {
			s := d.sampler(p, l.Binding, array.Name)
			s.Layer = &l.index
			code.Samplers = append(code.Samplers, s)
		}
	}
	return code, nil
}

// sampler says where the texels of one of a pass's bindings come from. The name is that of its uniform in the code.
func (d *describer) sampler(p *shader.Pass, b shader.Binding, name string) webSampler {
	s := webSampler{Name: name, From: "pass", Wrap: b.Wrap.String(), Reads: "now"}
	s.Minify, s.Magnify = b.Filter.GL()
	if b.Pass != nil {
		s.Index = d.indexOf(b.Pass)
	} else if s.From, s.Index = "picture", slices.Index(d.pictures, b.Picture); s.Index < 0 {
		s.Index, d.pictures = len(d.pictures), append(d.pictures, b.Picture)
	}
	if !b.Reads {
		s.Reads = "size"
	} else if p.ReadsLate(b) {
		s.Reads = "late"
	}
	return s
}

// measure returns code whose colour is a pass's size and its steps. The browser's GLSL then works them out for any
// picture, and the player needs no evaluator of its own.
func (d *describer) measure(p *shader.Pass) (*webCode, error) {
	declared := cmp.Or(p.Declared, new(lang.Pass))
	one := param.Literal(types.Float, shader.Words(types.Float, nil, 1), declared.At)
	args := slices.Clone(p.Size)
	if args == nil {
		args = []tree.Expr{one, one}
	}
	if !declared.Volume {
		args = append(args, one)
	}
	if args = append(args, declared.Steps); declared.Steps == nil {
		args[len(args)-1] = one
	}
	colour := &tree.Construct{Typed: tree.Typed{At: declared.At, T: types.Named("vec4")}, Args: args}
	code, printed, err := d.printForWeb(p, p.Unit.Program.Computing(colour).Pruned(), nil)
	if err != nil {
		return nil, err
	}
	for _, u := range printed.Uniforms {
		code.Uniforms = append(code.Uniforms, webUniform{Meaning: "resolution", Parts: partsOf(u)})
	}
	return code, nil
}

// uniform says where a uniform's value comes from. A setting comes first, then the host's value, and then the shader's own.
func (d *describer) uniform(p *shader.Pass, printed printer.Uniform) webUniform {
	v := printed.Var
	u := webUniform{Value: make(numbers, v.Type.Size), Parts: partsOf(printed)}
	var read shader.Uniform // it stays empty for a constant that has been made live
	if i := slices.IndexFunc(p.Uniforms, func(u shader.Uniform) bool { return u.Var.Name == v.Name && u.Var.At == v.At }); i >= 0 {
		read = p.Uniforms[i]
	}
	words := read.Default
	if set := d.program.Spec.Settings.Words(v); set != nil {
		words, read.Meaning = set, uniform.None
	} else if words == nil && v.Init != nil && v.Init.IsConst() {
		words = lower.Constants(nil)(v.Init)
	}
	if words != nil {
		u.Value = v.Type.Numbers(words)
	}
	u.Meaning = playerMeanings[read.Meaning]
	switch read.Meaning {
	case uniform.None:
		// Another tab may have the name for something else, and a uniform that selects code is compiled in too.
		if slices.ContainsFunc(d.offered, func(o shader.Parameter) bool { return o.Name == v.Name && o.Type.Name == v.Type.Name && !o.Selects }) {
			if u.Parameter = v.Name; d.values[v.Name] == nil {
				d.values[v.Name] = u.Value
			}
		}
	case uniform.Mouse:
		if v.Type.Size == 2 {
			u.Meaning = "pointer" // as glslCanvas has it
		}
	case uniform.SampleRate:
		u.Value[0] = render.SampleRate
	case uniform.Clamped:
		if p == d.program.Image {
			u.Value[0] = 1
		}
	case uniform.InputTimes:
		clear(u.Value)
		for i, input := range read.Inputs[:min(len(read.Inputs), len(u.Value))] {
			if input.Picture != nil && input.Picture.Media.Plays {
				u.Value[i] = 1
			}
		}
	case uniform.InputSizes:
		var sizes numbers
		for _, input := range read.Inputs {
			index, layout := -1, texture.Layout{}
			if input.Pass != nil {
				index = d.indexOf(input.Pass)
			} else if input.Picture != nil {
				layout = input.Picture.Layout
			}
			if layout.Shape == texture.Cube {
				layout.Depth = 1
			}
			u.Passes, sizes = append(u.Passes, index), append(sizes, float64(layout.Width), float64(layout.Height), float64(layout.Depth))
		}
		copy(u.Value, sizes)
	}
	return u
}

func partsOf(u printer.Uniform) []webPart {
	parts := []webPart{}
	for _, part := range u.Parts {
		t := part.Type
		call := fmt.Sprint(t.Rows, [...]string{types.KindBool: "i", types.KindInt: "i", types.KindUint: "ui", types.KindFloat: "f"}[t.Kind])
		if t.IsMatrix() && t.Cols == t.Rows {
			call = "Matrix" + call
		} else if t.IsMatrix() {
			call = fmt.Sprintf("Matrix%dx%s", t.Cols, call)
		}
		parts = append(parts, webPart{part.Name, call, part.Offset, t.Size * max(part.Count, 1)})
	}
	return parts
}
