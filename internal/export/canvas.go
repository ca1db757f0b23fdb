package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A declaration is one of the host's.
type declaration struct{ typ, name, comment string }

var canvasUniforms = []declaration{
	{typ: "vec2", name: "u_resolution"}, {typ: "float", name: "u_time"}, {typ: "float", name: "u_delta"},
	{typ: "int", name: "u_frame"}, {typ: "vec2", name: "u_mouse"}, {typ: "vec4", name: "u_date"},
}

var canvasValues = map[uniform.Meaning]value{
	uniform.Resolution: {"vec3", "vec3(u_resolution, 1.0)"}, uniform.Time: {"float", "u_time"}, uniform.TimeDelta: {"float", "u_delta"},
	uniform.FrameRate: {"float", "(1.0 / u_delta)"}, uniform.SampleRate: {"float", "44100.0"}, uniform.Frame: {"int", "u_frame"},
	uniform.Mouse: {"vec4", "vec4(u_mouse, 0.0, 0.0)"}, uniform.Date: {"vec4", "u_date"},
}

// A canvas is one file with all the passes in it, each under a macro, as glslCanvas and glslViewer take them.
type canvas struct {
	*exporter
	macro, prefix string        // of a buffer, and of its sampler
	textures      []canvasInput // by N in u_texN
	declared      []declaration // the samplers and sizes of the pass being printed
}

// A canvasInput is media, or else a sampler that is not bound.
type canvasInput struct {
	host.Input
	unbound string
}

func (x *exporter) canvas() (string, error) {
	switch {
	case x.shader.Image == nil:
		return "", fmt.Errorf("%s has sound but no picture; export it --to shadertoy", x.shader.Name)
	case slices.ContainsFunc(x.shader.Buffers, func(p *host.Pass) bool { return p.Cube }):
		return "", fmt.Errorf("%s draws a cubemap, which one GLSL file cannot; export it --to shadertoy", x.shader.Name)
	case x.shader.Sound != nil:
		x.warnf("the sound is left out; --to shadertoy keeps it")
	}
	err := x.plan(bufferRules{"a GLSL file", host.MaxBuffers, func(filter texture.Filter, wrap texture.Wrap) bool {
		return filter == texture.Linear && wrap == texture.Clamp
	}})
	if err != nil {
		return "", err
	}
	// The hosts run all of one kind of buffer before the other, so to keep their order, all are of one kind.
	c := &canvas{exporter: x, macro: "BUFFER_", prefix: "u_buffer", textures: make([]canvasInput, maxTextures)}
	for _, p := range x.buffers {
		for _, in := range x.newJob(p).Inputs {
			if in.Buffer == p {
				c.macro, c.prefix = "DOUBLE_BUFFER_", "u_doubleBuffer"
			}
		}
	}
	var header string
	var headings, parts []string
	for i, p := range append(slices.Clone(x.buffers), x.shader.Image) {
		head, heading, text, err := c.pass(p)
		if err != nil {
			return "", err
		}
		if header = head; !slices.Contains(headings, heading) {
			headings = append(headings, heading)
		}
		switch {
		case len(x.buffers) == 0:
			parts = append(parts, text)
		case i == 0:
			parts = append(parts, "#if defined("+c.macro+"0)\n", text)
		case p != x.shader.Image:
			parts = append(parts, fmt.Sprintf("#elif defined(%s%d)\n", c.macro, i), text)
		default:
			parts = append(parts, "#else\n", text, "#endif\n")
		}
	}
	// WebGL wants #version on the very first line.
	version, precisions, _ := strings.Cut(header, "\n")
	return version + "\n" + joined(slices.Concat(headings, []string{precisions}, parts)...), nil
}

func (c *canvas) pass(p *host.Pass) (header, heading, text string, err error) {
	c.declared = nil
	j := c.newJob(p)
	j.target = c.target()
	j.sampler = c.declare
	const output = "outColor"
	entry, program := "mainImage", j.fromOwnEntry()
	if program == nil {
		if entry, program = "main", j.Program; program.Output() == nil || program.Output().Type.Name != "vec4" || j.draws != nil || j.holdsBytes() {
			entry = "shade"
		}
	}
	printed, err := j.print(program, entry, output)
	if err != nil {
		return "", "", "", err
	}
	used := slices.DeleteFunc(slices.Clone(canvasUniforms), func(u declaration) bool { return !slices.Contains(j.uniforms, u.name) })
	declarations := linesOf(append(used, c.declared...), func(u declaration) string {
		return strings.TrimSpace(fmt.Sprintf("uniform %s %s; %s", u.typ, u.name, u.comment))
	})
	main := map[string]string{
		"mainImage": "void main() {\n    mainImage(" + output + ", gl_FragCoord.xy);\n}\n",
		"shade":     "void main() {\n" + j.shade(output, printed.Colour) + "}\n",
	}[entry]
	return printed.Header, printed.Heading, joined(startingValues(printed.Uniforms), declarations+"out vec4 "+output+";\n", j.macroLines(), printed.Source, main), nil
}

// startingValues returns a comment with the values for a page to give the uniforms, as a JavaScript object. GLSL ES has
// no way to say them.
func startingValues(uniforms []printer.Uniform) string {
	var lines []string
	for _, u := range uniforms {
		if u.Var.Init == nil {
			continue
		}
		numbers := u.Var.Type.Numbers(lower.Constants(nil)(u.Var.Init))
		for _, part := range u.Parts {
			value := decimals(numbers[part.Offset:][:part.Count*part.Type.Size]...)
			if part.Count*part.Type.Size > 1 {
				value = "[" + value + "]"
			}
			lines = append(lines, fmt.Sprintf("//     %q: %s", part.Name, value))
		}
	}
	if lines == nil {
		return ""
	}
	return "// These uniforms are zero until the page sets them. Their values are:\n// {\n" + strings.Join(lines, ",\n") + "\n// }\n"
}

func (c *canvas) target() *target {
	t := &target{values: canvasValues, keepsUniforms: true, sizeOf: c.sizeOf}
	t.names = []string{"mainSound"} // welkin would take a file that names it for a sound
	for _, u := range canvasUniforms {
		t.names = append(t.names, u.name)
	}
	for i := range maxTextures {
		t.names = append(t.names, fmt.Sprint("u_tex", i), fmt.Sprint("u_tex", i, "Resolution"))
	}
	for i := range c.buffers {
		t.names = append(t.names, fmt.Sprint(c.prefix, i), fmt.Sprint(c.macro, i))
	}
	return t
}

// declare returns the host's name for a sampler, or "" if none is left.
func (c *canvas) declare(sampler string, in host.Input, typ string) string {
	u := declaration{typ: typ}
	if in.Buffer != nil {
		// A buffer's texels are floats, and a sampler's default precision is low.
		u.name = fmt.Sprint(c.prefix, slices.Index(c.buffers, in.Buffer))
		if in.Filter != texture.Linear || in.Wrap != texture.Clamp {
			c.warnf("%s should be sampled as (%s, %s), which the file cannot ask for: its host will take linear and clamp", u.name, in.Filter, in.Wrap)
		}
	} else if u.name = c.texture(sampler, in, typ); u.name == "" {
		c.warnf("there are more than %d textures, so '%s' reads as black", maxTextures, sampler)
		return ""
	} else if in.Media != nil {
		u.comment = "// " + describe(in, "")
	} else if u.name != sampler {
		u.comment = "// " + sampler
	}
	u.typ = "highp " + u.typ
	c.add(u)
	return u.name
}

func (c *canvas) add(u declaration) {
	if !slices.ContainsFunc(c.declared, func(old declaration) bool { return old.name == u.name }) {
		c.declared = append(c.declared, u)
	}
}

// texture returns the u_texN of an input. It keeps the N of iChannelN or u_texN if it can.
func (c *canvas) texture(sampler string, in host.Input, typ string) string {
	wanted := canvasInput{Input: host.Input{Media: in.Media, Filter: in.Filter, Wrap: in.Wrap}}
	if in.Media == nil {
		wanted.unbound = typ + " " + sampler
	}
	i := slices.Index(c.textures, wanted)
	for k, other := range c.textures {
		if i < 0 && other == (canvasInput{}) && (sampler == fmt.Sprint("iChannel", k) || sampler == fmt.Sprint("u_tex", k)) {
			i = k
		}
	}
	if i < 0 {
		if i = slices.Index(c.textures, canvasInput{}); i < 0 {
			return ""
		}
	}
	c.textures[i] = wanted
	return fmt.Sprint("u_tex", i)
}

func (c *canvas) sizeOf(j *job, sampler string) string {
	in := j.Inputs[sampler]
	if in.Buffer != nil {
		return canvasValues[uniform.Resolution].text
	}
	if in.Media == nil && !slices.ContainsFunc(j.Program.Globals, func(v *tree.Var) bool { return v.Name == sampler && v.Used }) {
		return "vec3(0.0)"
	}
	name := c.declare(sampler, in, in.Shape().SamplerType())
	switch {
	case name == "":
		return "vec3(0.0)"
	case in.Shape() == texture.Volume:
		return "vec3(textureSize(" + name + ", 0))"
	}
	c.add(declaration{typ: "vec2", name: name + "Resolution"})
	return "vec3(" + name + "Resolution, 1.0)"
}
