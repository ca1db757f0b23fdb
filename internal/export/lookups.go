package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Where a host cannot sample a computed texture, functions of ours stand for the built-in ones. For the sampler
// table, they rest on welkin_size_table and, if it is called, welkin_draw_table. Those two are printed from the tree.

var underscores = regexp.MustCompile(`_+`)

// plainName returns a name that can follow an underscore. WebGL reserves names that have two in a row.
func plainName(name string) string { return strings.Trim(underscores.ReplaceAllString(name, "_"), "_") }

func (c *computed) named(job string) string { return "welkin_" + job + "_" + c.stem }

// sides is how many coordinates the texture has.
func (c *computed) sides() int {
	if c.Declared.Volume {
		return 3
	}
	return 2
}

// emulated returns the computed texture behind a sampler, if functions must stand for it.
func (j *job) emulated(sampler string) *computed {
	if c := j.computedNamed(j.unit, sampler); c != nil && !j.isNative(c) {
		return c
	}
	return nil
}

// addLookups gives the job's program the functions that its emulated textures rest on.
func (j *job) addLookups() {
	result, whole := *j.Result, *j.Program
	j.Result, result.Program = &result, &whole
	whole.Functions, whole.Globals = slices.Clone(whole.Functions), append(slices.Clip(whole.Globals), pictureSize)
	entries := []*tree.Func{whole.Main}
	for _, f := range whole.Functions {
		if j.isImage && f.Name == "mainCubemap" {
			entries = append(entries, f)
		}
	}
	add := func(name string, params []*tree.Var, value tree.Expr) {
		f := &tree.Func{Name: name, Params: params, Result: value.Type(), Body: &tree.Block{List: []tree.Stmt{&tree.Return{Value: value}}}}
		whole.Functions, entries, j.kept = append(whole.Functions, f), append(entries, f), append(j.kept, name)
	}
	need := func(c *computed, texels bool) {
		if !slices.Contains(j.kept, c.named("size")) {
			add(c.named("size"), nil, c.sizeExpression())
		}
		if texels && c.called && !slices.Contains(j.kept, c.named("draw")) {
			f := c.function()
			texel := &tree.Var{Name: "texel", Type: f.Params[0].Type, Storage: tree.In, Used: true}
			add(c.named("draw"), []*tree.Var{texel}, &tree.Call{Typed: tree.Typed{T: f.Result}, Func: f, Args: []tree.Expr{&tree.Ref{Typed: tree.Typed{T: texel.Type}, Var: texel}}})
		}
	}
	if j.draws != nil && !j.draws.fillsPicture() {
		need(j.draws, false)
	}
	for i := 0; i < len(entries) && j.unit.Passes != nil; i++ {
		for _, v := range globalsOf(&whole, entries[i]) {
			_, described := j.Meaning(v.Name)
			for _, sampler := range append(slices.Clip(described), v.Name) {
				if c := j.emulated(sampler); c != nil && v.Storage == tree.Uniform {
					need(c, sampler == v.Name)
				}
			}
		}
	}
}

// sizeExpression returns a texture's size in whole numbers.
func (c *computed) sizeExpression() tree.Expr {
	args := c.Declared.Size
	if args == nil {
		args = []tree.Expr{&tree.Ref{Typed: tree.Typed{T: pictureSize.Type}, Var: pictureSize}}
	}
	return &tree.Construct{Typed: tree.Typed{T: types.Vector(types.KindInt, c.sides())}, Args: args}
}

// pictureSize is an input of ours, which holds the picture's width and height.
var pictureSize = &tree.Var{Name: "welkin_picture", Type: types.Named("vec2"), Storage: tree.Input, Used: true}

// stored returns GLSL that rounds a vec4 as the texture's format does.
func (c *computed) stored(colour string) string {
	switch form := c.Form(); {
	case form.Format == texture.Bytes:
		return fmt.Sprintf("roundEven(clamp(%s, 0.0, 1.0) * 255.0) / 255.0", colour)
	case form.Half:
		return fmt.Sprintf("vec4(unpackHalf2x16(packHalf2x16(%s.xy)), unpackHalf2x16(packHalf2x16(%[1]s.zw)))", colour)
	}
	return colour
}

// define adds a function of ours to the text, unless it is there. Its body may name those that were defined before it.
func (j *job) define(heading string, body func() string) {
	if !slices.ContainsFunc(j.definitions, func(old string) bool { return strings.HasPrefix(old, heading) }) {
		text := heading + " {\n" + indented(body(), "    ") + "}\n"
		j.definitions = append(j.definitions, text)
	}
}

// announce declares a function before the shader's own, which call it.
func (j *job) announce(heading string) {
	if !slices.Contains(j.prototypes, heading) {
		j.prototypes = append(j.prototypes, heading)
	}
}

// sizeCall returns the GLSL of a texture's size.
func (j *job) sizeCall(c *computed) string {
	j.announce(fmt.Sprintf("ivec%d %s()", c.sides(), c.named("size")))
	return c.named("size") + "()"
}

// lookup returns the GLSL for a call of a built-in on an emulated texture. The arguments are those after the sampler.
func (j *job) lookup(c *computed, call *tree.Builtin, args []string) string {
	n := c.sides()
	if call.Name == "textureSize" && args[0] == "0" {
		return j.sizeCall(c)
	} else if call.Name == "textureSize" {
		return fmt.Sprintf("max(%s >> (%s), 1)", j.sizeCall(c), args[0])
	}
	offset := fmt.Sprintf("ivec%d(0)", n)
	for i, arg := range call.Args[2:] {
		if t := arg.Type(); t.Kind == types.KindInt && t.IsVector() {
			offset = args[1+i]
		}
	}
	// With no mipmaps, a level of detail, a bias and gradients change nothing.
	name, params := "texture", fmt.Sprintf("vec%d at, ivec%[1]d offset", n)
	body := func() string { return j.filtered(c) }
	switch size := call.Args[1].Type().Size; {
	case strings.HasPrefix(call.Name, "texelFetch"):
		name, params, args = "texelFetch", fmt.Sprintf("ivec%d at, int level, ivec%[1]d offset", n), args[:2]
		body = func() string {
			return fmt.Sprintf("at += offset;\nif (level != 0 || clamp(at, ivec%d(0), %s - 1) != at) return vec4(0.0);\nreturn %s(at);\n", n, j.sizeCall(c), j.texel(c))
		}
	case strings.HasPrefix(call.Name, "textureProj"):
		name, params, args = "textureProj", fmt.Sprintf("vec%d scaled, ivec%d offset", size, n), args[:1]
		body = func() string {
			return fmt.Sprintf("vec%d at = scaled.%s / scaled[%d];\n", n, "xyz"[:n], size-1) + j.filtered(c)
		}
	default:
		args = args[:1]
	}
	heading := fmt.Sprintf("vec4 %s(%s)", c.named(name), params)
	j.announce(heading)
	j.define(heading, body)
	return fmt.Sprintf("%s(%s, %s)", c.named(name), strings.Join(args, ", "), offset)
}

// texel returns the name of the function that gives a texel inside the texture.
func (j *job) texel(c *computed) string {
	j.define(fmt.Sprintf("vec4 %s(ivec%d at)", c.named("texel"), c.sides()), func() string {
		name := c.Declared.Sampler.Name
		if c.called {
			padding := [...]string{1: ", 0.0, 0.0, 1.0", 2: ", 0.0, 1.0", 3: ", 1.0", 4: ""}[c.function().Result.Size]
			return fmt.Sprintf("vec4 colour = vec4(%s(vec%d(at) + 0.5)%s);\nreturn %s;\n", c.named("draw"), c.sides(), padding, c.stored("colour"))
		} else if in, bound := j.Inputs[name]; bound {
			return fmt.Sprintf("return texelFetch(%s, at, 0);\n", j.sampler(name, in, "sampler2D"))
		}
		return "return vec4(0.0);\n"
	})
	return c.named("texel")
}

// filtered returns the statements that sample a texture at "at", moved by "offset" texels.
func (j *job) filtered(c *computed) string {
	wrapped := map[texture.Wrap]string{
		texture.Clamp:  "clamp(%s, vecN(0.0), size - 1.0)",
		texture.Repeat: "mod(%s + 0.5, size)",
		texture.Mirror: "size - abs(mod(%s + 0.5, 2.0 * size) - size)",
	}[c.wrap]
	text := "vecN size = vecN(" + j.sizeCall(c) + ");\nat = at * size + vecN(offset);\n"
	if c.filter == texture.Nearest {
		text += "return " + j.texel(c) + "(ivecN(" + fmt.Sprintf(wrapped, "floor(at)") + "));\n"
	} else {
		// A loop keeps the texture's function from being copied for each corner.
		text += fmt.Sprintf(`vecN first = floor(at - 0.5), part = at - 0.5 - first;
vec4 sum = vec4(0.0);
for (int i = 0; i < %d; i++) {
    vecN corner = vecN(ivec3(i, i / 2, i / 4) %% 2), shares = mix(1.0 - part, part, corner);
    float weight = %s;
    if (weight > 0.0) sum += weight * %s(ivecN(%s));
}
return sum;
`, 1<<c.sides(), "shares.x * shares.y"+map[int]string{3: " * shares.z"}[c.sides()], j.texel(c), fmt.Sprintf(wrapped, "first + corner"))
	}
	return strings.NewReplacer("vecN(", fmt.Sprintf("vec%d(", c.sides()), "vecN ", fmt.Sprintf("vec%d ", c.sides())).Replace(text)
}

// shade returns the statements that run a pass's own main, printed as shade, and put its colour in a variable.
func (j *job) shade(output, colour string) string {
	text := "    shade();\n"
	if c := j.draws; c != nil {
		if colour = c.stored(colour); !c.fillsPicture() {
			// One more texel is drawn each way, so that the last quads are whole.
			text = fmt.Sprintf("    %s = vec4(0.0);\n    if (any(greaterThan(ivec2(gl_FragCoord.xy), %s()))) return;\n", output, c.named("size")) + text
		}
	} else if j.holdsBytes() {
		colour = "round(clamp(" + colour + ", 0.0, 1.0) * 255.0) / 255.0"
	}
	return text + "    " + output + " = " + colour + ";\n"
}

// holdsBytes reports whether the job draws one of the host's buffers that has to be rounded, since the target's has floats.
func (j *job) holdsBytes() bool { return j.Bytes && !j.isImage && j.draws == nil }
