package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A target is what a host gives a shader.
type target struct {
	// values has what the host can give of what welkin's uniforms mean.
	values map[uniform.Meaning]value
	// names are those that the host declares, or sets if they are declared.
	names []string
	// keepsUniforms is set if a page can set a uniform of the shader's own.
	keepsUniforms bool
	// sizeOf returns a vec3 with the size of what a pass has bound to a sampler.
	sizeOf func(j *job, sampler string) string
}

// A macro keeps the shader's own name for something that the host has under another.
type macro struct{ name, text string }

func (j *job) macroLines() string {
	return linesOf(j.macros, func(m macro) string { return "#define " + m.name + " " + m.text })
}

// reserved lists the names that the printer must leave alone.
func (j *job) reserved() []string {
	names := slices.Clone(j.target.names)
	for _, v := range j.Program.Globals {
		if v.Used && (v.Storage == tree.Uniform && j.isHosts(v) || v.IsTexcoord()) {
			names = append(names, v.Name)
		}
	}
	return names
}

// isHosts reports whether a uniform gets its value from the host. One that has been set keeps that value instead.
func (j *job) isHosts(v *tree.Var) bool {
	meaning, samplers := j.Meaning(v.Name)
	_, known := j.target.values[meaning]
	return (v.Type.Cols == 1 || v.Type.Kind == types.KindArray && v.Type.Elem.Cols == 1) && j.settings.Words(v) == nil &&
		(len(samplers) == 0 && known || len(samplers) > 1 || len(samplers) == 1 && (isBound(j.Inputs[samplers[0]]) || j.emulated(samplers[0]) != nil))
}

// keeper is the function that assigns each of the former uniforms to itself. A variable that is never assigned counts
// as a constant, and pow and division are worked out differently for those.
const keeper = "keepAsVariables"

// withDefaults makes ordinary variables of the uniforms that nothing will set.
func (j *job) withDefaults(program *tree.Program, needed []*tree.Var) *tree.Program {
	keep := &tree.Func{Name: keeper, Result: types.Void, Body: new(tree.Block)}
	program = tree.Rewrite{Var: func(old, v *tree.Var) {
		if v.Storage != tree.Uniform || j.isHosts(v) {
			return
		}
		meaning, _ := j.Meaning(v.Name)
		switch set := j.settings.Words(v); {
		case set != nil:
			v.Init = param.Literal(v.Type, set, v.At)
		case v.Type.IsScalar() && (meaning == uniform.Clamped || meaning == uniform.Alpha || meaning == uniform.Half || meaning == uniform.Step):
			// An export is drawn on an opaque screen, and each step is a pass of its own.
			truth := 0.0
			if meaning == uniform.Step {
				truth = float64(j.step)
			} else if meaning == uniform.Clamped && j.isImage {
				truth = 1
			}
			v.Storage, v.Init = tree.Const, param.Literal(v.Type, shader.Words(v.Type, nil, truth), v.At)
			return
		case v.Init == nil && (j.target.keepsUniforms || v.Type.Cols == 0):
			return
		}
		if j.live {
			return
		}
		if v.Storage = tree.Global; v.Init != nil && slices.Contains(needed, old) {
			ref := &tree.Ref{Typed: tree.Typed{T: v.Type}, Var: v}
			v.Written, keep.Body.List = true, append(keep.Body.List, &tree.Eval{X: &tree.Assign{Typed: ref.Typed, Target: ref, Value: ref}})
		}
	}}.Apply(program)
	if len(keep.Body.List) > 0 {
		call := &tree.Eval{X: &tree.Call{Typed: tree.Typed{T: types.Void}, Func: keep}}
		program.Main.Body.List = slices.Insert(program.Main.Body.List, 0, tree.Stmt(call))
		program.Functions = slices.Insert(program.Functions, max(slices.Index(program.Functions, program.Main), 0), keep)
	}
	return program
}

func (j *job) uniform(v *tree.Var) string {
	if !j.isHosts(v) {
		return ""
	}
	meaning, samplers := j.Meaning(v.Name)
	given, known := j.target.values[meaning]
	switch {
	case len(samplers) == 1:
		given = value{"vec3", j.sizeOf(samplers[0])}
	case known && len(samplers) <= len(host.ChannelNames):
	case meaning == uniform.InputSizes:
		given = j.eachChannel("vec3", j.sizeOf)
	default:
		given = j.eachChannel("float", func(sampler string) string {
			if media := j.Inputs[sampler].Media; media != nil && media.Plays {
				return j.target.values[uniform.Time].text
			}
			return "0.0"
		})
	}
	return j.standIn(v.Name, given.as(v.Type))
}

func (j *job) sizeOf(sampler string) string {
	if isFlat(j.Inputs[sampler]) {
		return "vec3(1.0)"
	} else if c := j.emulated(sampler); c != nil && c.Declared.Volume {
		return "vec3(" + j.sizeCall(c) + ")"
	} else if c != nil {
		return "vec3(" + j.sizeCall(c) + ", 1)"
	}
	return j.target.sizeOf(j, sampler)
}

func (j *job) eachChannel(typ string, text func(sampler string) string) value {
	var items []string
	for _, sampler := range j.Channels {
		items = append(items, text(sampler))
	}
	typ = fmt.Sprintf("%s[%d]", typ, len(items))
	return value{typ, typ + "(" + strings.Join(items, ", ") + ")"}
}

func (j *job) input(v *tree.Var) string {
	size := j.target.values[uniform.Resolution].as(types.Named("vec2"))
	switch {
	case v.Name == pictureSize.Name:
		j.noteUniforms(size)
		return size
	case v.IsTexcoord():
		if j.draws != nil && !j.draws.fillsPicture() {
			size = "vec2(" + j.sizeCall(j.draws) + ")"
		}
		return j.standIn(v.Name, value{"vec2", "(gl_FragCoord.xy / " + size + ")"}.as(v.Type))
	}
	return printer.WindowInput(v, "gl_FragCoord", size)
}

var word = regexp.MustCompile(`\w+`)

// noteUniforms records the host's uniforms that some GLSL names.
func (j *job) noteUniforms(text string) {
	for _, used := range word.FindAllString(text, -1) {
		if slices.Contains(j.target.names, used) && !slices.Contains(j.uniforms, used) {
			j.uniforms = append(j.uniforms, used)
		}
	}
}

// standIn returns what to print for one of the shader's names, which has a value in the host's terms.
func (j *job) standIn(name, text string) string {
	j.noteUniforms(text)
	switch i := slices.IndexFunc(j.macros, func(m macro) bool { return m.name == name }); {
	case word.FindString(text) == text, slices.Contains(j.target.names, name), i >= 0 && j.macros[i].text != text:
		return text
	case i < 0:
		j.macros = append(j.macros, macro{name, text})
	}
	return name
}
