package export

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// UnityOptions says what kind of Unity shader to write.
type UnityOptions struct {
	URP bool // for the Universal Render Pipeline, and not the built-in one
	// Skybox draws mainCubemap round the camera. The program must have been compiled with a projection.
	Skybox bool
}

//go:embed unity.shader.tmpl
var unityTemplate string

// A unityShader is what the template is filled from.
type unityShader struct {
	UnityOptions
	Name, Heading, Source string
	Call, Colour          string // the statement that draws a pixel, and where it leaves the colour
	Properties            []property
	HasColours, Derives   bool
	GivesLight            bool // it asks whether the picture is clamped, and gives linear light if it is not

	*exporter
	job    *job
	tables []Table
	baked  map[string]bool // the globals whose values go into tables
}

// Unity returns a .shader file that draws a program's image, the tables that it reads, and what the file cannot keep.
func Unity(program *shader.Program, options UnityOptions) (text string, tables []Table, warnings diag.List, err error) {
	if program.Image == nil {
		return "", nil, nil, fmt.Errorf("%s has sound but no picture; export it --to shadertoy", program.Shader.Name)
	}
	if program, err = asMaterial(program); err != nil {
		return "", nil, nil, err
	}
	image := program.Image
	baked, err := bakedGlobals(image)
	if err != nil {
		return "", nil, nil, err
	}
	u := &unityShader{
		UnityOptions: options, baked: baked, Name: quotable(title(program)), exporter: &exporter{program: program, shader: program.Shader},
		job: &job{Pass: image.Unit.Source, Result: image.Checked, settings: program.Spec.Settings},
	}
	if program.Shader.Sound != nil {
		u.warnf("the sound is left out; --to shadertoy keeps it")
	}
	if err := u.print(); err != nil {
		return "", nil, nil, err
	}
	var file strings.Builder
	err = template.Must(template.New("unity").Parse(unityTemplate)).Execute(&file, u)
	return file.String(), u.tables, u.warnings, err
}

// asMaterial compiles a program again with WK_ONE_PASS, which asks it to do without passes that change. It loses the
// macro of its projection, since a skybox's pixels are those of the game's camera.
func asMaterial(program *shader.Program) (*shader.Program, error) {
	parsed, image, spec := *program.Shader, *program.Shader.Image, program.Spec
	image.Unit.Defines = slices.DeleteFunc(slices.Clone(image.Unit.Defines), func(d lang.Define) bool { return d.Name == spec.Projection.Macro() })
	image.Unit.Defines = append(image.Unit.Defines, lang.Define{Name: "WK_ONE_PASS", Value: "1"})
	parsed.Image, spec.Projection = &image, ""
	return shader.Compile(&parsed, spec)
}

// unityNames are those that the template declares, and unityName matches those of Unity's own files. The universal
// pipeline's files have hundreds more, which all begin with a capital.
var (
	unityNames = strings.Fields("vert frag Corner Fragment fromProject toProject pictureSize pixelCentre upward highRange")
	unityName  = syntax.Pattern(`^((?i:unity)|SHADER_|_[A-Z]|sampler_|appdata_|v2f_|glstate_|(De|En)code(Float|HDR|Depth|View|Lightmap)|` +
		`(Luminance|LinearEyeDepth|Linear01Depth|UnpackNormal|ParallaxOffset|IsGammaSpace|GammaToLinearSpace|LinearToGammaSpace|vert_img)$)`)
	// blockWord matches what opens or closes a program for ShaderLab, even in a comment.
	blockWord = regexp.MustCompile(`(END)(CG|HLSL|GLSL)|(CG|HLSL|GLSL)(PROGRAM|INCLUDE)`)
)

func (u *unityShader) print() error {
	j := u.job
	entry, program := j.Entry, j.fromOwnEntry()
	switch {
	case u.Skybox && (program == nil || entry != "mainCubemap"):
		return fmt.Errorf("%s cannot be a skybox: it needs a mainCubemap with the parameters that Shadertoy gives it", u.shader.Name)
	case u.Skybox:
		u.Call = "mainCubemap(colour, pixelCentre.xy, (float3)0.0, normalize(fragment.direction))"
	case entry == "mainCubemap":
		return fmt.Errorf("%s has mainCubemap but no mainImage; give --skybox", u.shader.Name)
	case program != nil:
		u.Call = "mainImage(colour, pixelCentre.xy)"
	default:
		entry, program, u.Call = "shade", j.Program, "shade()"
	}
	printed, err := printer.Print(u.withUnityValues(program), printer.Options{
		HLSL: true, Sources: j.Sources, Entry: entry, Reserved: unityNames,
		IsReserved: func(name string) bool {
			return unityName().MatchString(name) || u.URP && len(name) > 1 && name[0] >= 'A' && name[0] <= 'Z'
		},
		Input:   u.input,
		Sampler: func(name string, use tree.Expr) (string, bool) { return u.texture(name, use.Type()), true },
	})
	if err != nil {
		return err
	}
	if entry == "shade" {
		u.Colour = printed.Colour
	}
	harmless := func(text string) string { return blockWord.ReplaceAllString(text, "${1}${3}_${2}${4}") }
	u.Heading, u.Source = harmless(printed.Heading), indented(harmless(printed.Source), strings.Repeat(" ", 12))
	return nil
}

func indented(text, margin string) string {
	lines := strings.SplitAfter(text, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "")
}

func (u *unityShader) input(v *tree.Var) string {
	switch text, given := strings.CutPrefix(v.Name, verbatimPrefix); {
	case given:
		return text
	case v.Name == "gl_FragCoord":
		return "pixelCentre"
	case v.Name == "gl_FrontFacing":
		return "true"
	case v.IsTexcoord():
		return "float4(pixelCentre.xy / pictureSize, 0.0, 0.0)." + "xyzw"[:v.Type.Size]
	}
	return ""
}

// withUnityValues makes each uniform a variable, which starts with a value of Unity's or of the material's.
func (u *unityShader) withUnityValues(program *tree.Program) *tree.Program {
	values, parameters := map[*tree.Var]tree.Expr{}, u.program.Parameters()
	var frozen []string
	parameters = slices.DeleteFunc(parameters, func(p shader.Parameter) bool {
		if u.baked[p.Name] && (p.Live || p.IsMarked()) {
			frozen = append(frozen, p.Name)
		}
		return u.baked[p.Name]
	})
	if frozen != nil {
		u.warnf("these parameters are baked into tables, so choose them with --set: %s", strings.Join(frozen, ", "))
	}
	program = withLiveConstants(program, parameters)
	for _, v := range program.Pruned().Globals {
		if v.Storage == tree.Uniform && !v.Type.IsOpaque() {
			i := slices.IndexFunc(parameters, func(p shader.Parameter) bool { return p.Name == v.Name })
			if values[v] = u.hostValue(v); values[v] == nil && i >= 0 {
				values[v] = u.parameter(v, parameters[i])
			}
		}
	}
	return tree.Rewrite{
		Var: func(old, v *tree.Var) {
			if v.Storage != tree.Uniform || v.Type.Kind == types.KindSampler {
				return
			}
			if set := u.job.settings.Words(v); set != nil {
				v.Init = param.Literal(v.Type, set, v.At)
			}
			v.Storage, v.Init = tree.Global, cmp.Or(values[old], v.Init)
		},
		Expr: func(_, e tree.Expr) tree.Expr {
			if call, ok := e.(*tree.Builtin); ok && call.Name == "dFdy" && !call.Const {
				u.Derives = true
				return &tree.Binary{Typed: call.Typed, Op: tree.Mul, X: e, Y: verbatim("float", "upward")}
			}
			return e
		},
	}.Apply(program)
}

var unityValues = map[uniform.Meaning]value{
	uniform.Resolution: {"vec3", "float3(pictureSize, 1.0)"}, uniform.Time: {"float", "_Time.y"},
	uniform.TimeDelta: {"float", "unity_DeltaTime.x"}, uniform.FrameRate: {"float", "unity_DeltaTime.y"},
	uniform.Frame: {"int", "int(round(_Time.y * 60.0))"}, uniform.SampleRate: {"float", "44100.0"},
	uniform.Date: {"vec4", "float4(2020.0, 0.0, 1.0, _Time.y)"}, uniform.Clamped: {"bool", "true"},
	uniform.Alpha: {"bool", "false"}, uniform.Half: {"bool", "false"}, uniform.Step: {"int", "0"},
}

// hostValue returns the value of a uniform that welkin would set, or nil for any other.
func (u *unityShader) hostValue(v *tree.Var) tree.Expr {
	meaning, samplers := u.job.Meaning(v.Name)
	if u.job.settings.Words(v) != nil || v.Type.Cols != 1 && (v.Type.Kind != types.KindArray || v.Type.Elem.Cols != 1) {
		return nil
	}
	var parts []tree.Expr
	if u.Skybox && (meaning == uniform.Clamped || meaning == uniform.Half) {
		// Unity's HDR targets hold no more than a half float does.
		u.GivesLight = u.GivesLight || meaning == uniform.Clamped
		parts = append(parts, verbatim("bool", map[uniform.Meaning]string{uniform.Clamped: "(!highRange)", uniform.Half: "highRange"}[meaning]))
	} else if given, known := unityValues[meaning]; known {
		parts = append(parts, verbatim(given.typ, given.text))
	} else if meaning == uniform.Mouse {
		parts = append(parts, verbatim("vec4", u.add(property{Label: "Mouse", Kind: "Vector", Default: "(0, 0, 0, 0)", Type: "float4"}, v.Name)))
	}
	for i, sampler := range samplers {
		var table *shader.Pass
		for _, read := range u.program.Image.Uniforms {
			if read.Var.Name == v.Name {
				table = read.Inputs[i].Pass
			}
		}
		in := u.job.Inputs[sampler]
		switch {
		case meaning == uniform.InputTimes:
			parts = append(parts, verbatim("float", map[bool]string{true: "_Time.y", false: "0.0"}[in.Media != nil && in.Media.Plays]))
		case table != nil:
			layout, _, _ := table.Plan(1, 1) // a bad size has been reported
			parts = append(parts, verbatim("vec3", fmt.Sprintf("float3(%d.0, %d.0, %d.0)", layout.Width, layout.Height, layout.Depth)))
		case in.Media != nil && in.Shape().SamplerType() == "sampler2D":
			parts = append(parts, verbatim("vec3", "float3("+u.texture(sampler, types.Named("sampler2D"))+"_TexelSize.zw, 1.0)"))
		case len(samplers) > 1:
			parts = append(parts, verbatim("vec3", "float3(0.0, 0.0, 0.0)"))
		}
	}
	if parts == nil {
		return nil
	}
	return fitted(v.Type, parts)
}
