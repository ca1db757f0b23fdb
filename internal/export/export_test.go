package export

import (
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/shaders"
)

var moment = render.Frame{Width: 32, Height: 18, Rate: 2}.AtIndex(3)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileOf(text string) lang.File { return lang.File{Name: "test.glsl", Text: []byte(text)} }

func sceneFile(name string) lang.File { return lang.File{Name: name, Text: must(scene.Source(name))} }

func exported(t *testing.T, file lang.File, options host.Options, format Format, settings ...string) string {
	t.Helper()
	text, _, err := Export(must(shader.Compile(must(hosts.Read(host.Source{File: file}, options)), shader.Spec{Goal: shader.ForEverything, Settings: must(param.Parse(settings...))})), format)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func drawn(t *testing.T, file lang.File, options host.Options, floats bool, settings ...string) imageio.Picture {
	t.Helper()
	r, err := shadertest.Renderer(must(hosts.Read(host.Source{File: file}, options)), render.Options{Floats: floats}, settings...)
	if err != nil {
		t.Fatalf("%v\n%s", err, file.Text)
	}
	picture := r.NewPicture(moment.Width, moment.Height)
	if err := r.Draw(t.Context(), moment, picture); err != nil {
		t.Fatal(err)
	}
	return picture
}

// readsBack checks that each export draws what the shader does, to the bit.
func readsBack(t *testing.T, file lang.File, options host.Options, formats ...Format) {
	t.Helper()
	readsBackWith(t, file, options, nil, formats...)
}

func readsBackWith(t *testing.T, file lang.File, options host.Options, settings []string, formats ...Format) {
	t.Helper()
	// An export is for a screen, which is what wkClamped then says.
	floats := !strings.Contains(string(file.Text), "wkClamped")
	want := drawn(t, file, options, floats, settings...)
	for _, format := range formats {
		text := exported(t, file, options, format, settings...)
		got := drawn(t, fileOf(text), host.Options{}, floats)
		if !slices.Equal(got.Bytes, want.Bytes) || !slices.EqualFunc(got.Floats, want.Floats, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }) {
			t.Errorf("this draws another picture:\n%s", text)
		}
	}
}

// wholeLibrary returns a shader that calls every function of the library.
func wholeLibrary(t *testing.T) lang.File {
	var text strings.Builder
	for _, name := range must(fs.Glob(shaders.Library, "*.glsl")) {
		// The library's computed textures need more than buffers, so the files that declare them are left out.
		include := fmt.Sprintf("#include <welkin/%s>\n", name)
		unit := must(hosts.Read(host.Source{File: fileOf(include + "void main() {}")}, host.Options{})).Image.Unit
		unit.Evaluate = lower.Constants(nil)
		if len(must(lang.Compile(unit)).Passes) == 0 {
			text.WriteString(include)
		}
	}
	unit := must(hosts.Read(host.Source{File: fileOf(text.String() + "void main() {}")}, host.Options{})).Image.Unit
	unit.Evaluate = lower.Constants(nil)
	functions := slices.DeleteFunc(must(lang.Compile(unit)).Program.Functions, func(f *tree.Func) bool { return !strings.HasPrefix(f.Name, "wk") })
	if len(functions) < 100 {
		t.Fatalf("the library has only %d functions", len(functions))
	}
	text.WriteString("void main() {\ngl_FragColor = vec4(1.0);\n")
	for _, f := range functions {
		var args []string
		text.WriteString("{ ")
		for i, v := range f.Params {
			if v.Type.Name == "sampler2D" {
				args = append(args, "iChannel0")
				continue
			}
			args = append(args, fmt.Sprint("a", i))
			fmt.Fprintf(&text, "%s a%d; ", v.Type, i)
		}
		fmt.Fprintf(&text, "%s(%s); }\n", f.Name, strings.Join(args, ", "))
	}
	return fileOf(text.String() + "}\n")
}

// onePassScenes leaves out those with computed textures, which need more than buffers.
func onePassScenes() []string {
	return slices.DeleteFunc(scene.Names(), func(name string) bool {
		return len(must(shadertest.Load(string(sceneFile(name).Text))).Passes) > 0
	})
}

func TestScenesReadBack(t *testing.T) {
	for _, name := range onePassScenes() {
		t.Run(name, func(t *testing.T) { readsBack(t, sceneFile(name), host.Options{}, Shadertoy, GLSL) })
		t.Run(name+" with every parameter set", func(t *testing.T) {
			var settings []string
			for _, p := range must(shader.DescribeScene(name)).Parameters {
				value := "#b37a41"
				if p.Range != nil {
					// A seventh of the way from the default to the top of the range.
					x := p.Default[0] + (p.Range[1]-p.Default[0])/7
					if p.Type != "float" {
						x = math.Ceil(x)
					}
					value = fmt.Sprint(x)
				}
				settings = append(settings, p.Name+"="+value)
			}
			readsBackWith(t, sceneFile(name), host.Options{}, settings, Shadertoy, GLSL)
		})
	}
}

func TestAwkwardProgramsReadBack(t *testing.T) {
	for _, path := range must(filepath.Glob("../lang/printer/testdata/*sl")) {
		t.Run(filepath.Base(path), func(t *testing.T) { readsBack(t, must(host.ReadFile(path)), host.Options{}, Shadertoy, GLSL) })
	}
}

func TestHostsDifferences(t *testing.T) {
	for name, source := range map[string]string{
		"canvas": `uniform vec2 u_resolution; uniform float u_time, u_frame, gain = 2.0, unset; varying vec3 v_texcoord;
			void main() { gl_FragColor = vec4(v_texcoord.xy * u_resolution, u_time * gain + unset, u_frame + v_texcoord.z); }`,
		"other types": `uniform vec4 iResolution; uniform ivec2 u_resolution; uniform float iFrame, iDate[5];
			void main() { gl_FragColor = iResolution + vec4(u_resolution, iFrame, iDate[3] + iDate[4]); }`,
		"the hosts' names": `struct S { float iResolution; }; float iMouse = 2.0, outColor = 3.0;
			void mainImage(out vec4 c, vec2 iDate) { float u_time = iTime * iFrameRate; c = vec4(S(iMouse).iResolution, iResolution.x, u_time, outColor * iDate.x); }`,
		"inout":         "void mainImage(inout vec4 c, inout vec2 p) { c.xy += p /= 2.0; }",
		"macro":         "#define mainImage(O, U) O.xy += U * iTime",
		"shared colour": "void tint() { gl_FragColor.g += 0.5; } void main() { tint(); if (gl_FragCoord.x > 9.0) return; tint(); }",
		"short colour":  "out vec2 colour; void main() { colour = gl_FragCoord.xy; if (colour.x > 9.0) discard; }",
		"no colour":     "void main() {}",
	} {
		t.Run(name, func(t *testing.T) { readsBack(t, fileOf(source), host.Options{}, Shadertoy, GLSL) })
	}
}

func TestUnitysClockIsPlain(t *testing.T) {
	file := fileOf("float4 frag(v2f i) : SV_Target { return float4(0.03 * _Time.y, 1 / _Time.x, _Time.w - 4.4 * i.uv.x, 0.1 + _Time.w); }")
	if text := exported(t, file, host.Options{}, Shadertoy); !strings.Contains(text, "vec4(0.03 * iTime, 1.0 / (iTime / 20.0), ") {
		t.Error(text)
	}
	readsBack(t, file, host.Options{}, Shadertoy, GLSL)
}

func TestBuffersReadBack(t *testing.T) {
	readsBack(t, fileOf(`uniform sampler2D u_buffer0, u_doubleBuffer0;
		void main() {
			vec2 uv = gl_FragCoord.xy / u_resolution;
		#if defined(BUFFER_0)
			gl_FragColor = vec4(uv, u_time, 1.0) + texture2D(u_doubleBuffer0, uv.yx);
		#elif defined(DOUBLE_BUFFER_0)
			gl_FragColor = 0.5 * texture2D(u_doubleBuffer0, uv + 0.1) + texture2D(u_buffer0, uv);
		#else
			gl_FragColor = texture2D(u_doubleBuffer0, uv) - 0.25 * texture2D(u_buffer0, uv);
		#endif
		}`), host.Options{}, ShadertoyJSON, GLSL)
	readsBack(t, fileOf("void mainImage(out vec4 c, vec2 p) { c = 0.1 + texture(iChannel2, p / iChannelResolution[2].yx); }"),
		host.Options{Channels: []host.Channel{{Sampler: "2", Source: "self"}}}, ShadertoyJSON, GLSL)
}

func TestFilesAreNotKnownByTheirNames(t *testing.T) {
	t.Chdir(t.TempDir())
	file := fileOf("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }")
	for _, name := range []string{"a flat colour", "the keyboard"} {
		err := imageio.WriteFile(name, func(w io.Writer) error {
			return imageio.Encode(w, imageio.PNG, imageio.NewPicture(2, 2, false), imageio.Options{})
		})
		if err != nil {
			t.Fatal(err)
		}
		text := exported(t, file, host.Options{Channels: []host.Channel{{Sampler: "0", Source: name}}}, ShadertoyJSON)
		if !strings.Contains(text, `"ctype": "texture"`) || !strings.Contains(text, "texture(iChannel0, p)") {
			t.Errorf("a picture called %q is exported as:\n%s", name, text)
		}
	}
	text := exported(t, file, host.Options{Channels: []host.Channel{{Sampler: "0", Source: "keyboard"}}}, ShadertoyJSON)
	if !strings.Contains(text, `"ctype": "keyboard"`) {
		t.Errorf("the keyboard is exported as:\n%s", text)
	}
}

func TestAFlatColourTakesNoChannel(t *testing.T) {
	file := lang.File{Name: "test.shader", Text: []byte(`Shader "Flat" {
		Properties { iChannel0 ("First", 2D) = "white" {} _Second ("Second", 2D) = "gray" {} }
		SubShader { Pass {
			CGPROGRAM
			#pragma vertex vert_img
			#pragma fragment frag
			#include "UnityCG.cginc"
			sampler2D iChannel0, _Second;
			float2 _SecondResolution;
			float4 frag(v2f_img i) : SV_Target { return tex2D(iChannel0, i.uv) * tex2D(_Second, i.uv) * _SecondResolution.x; }
			ENDCG
		} }
	}`)}
	if text := exported(t, file, host.Options{}, ShadertoyJSON); !strings.Contains(text, `"inputs": []`) {
		t.Error(text)
	}
	readsBack(t, file, host.Options{}, Shadertoy, GLSL)
}
