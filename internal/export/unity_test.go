package export

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/shader"
)

func unityOf(file lang.File, media host.Options, options UnityOptions, settings ...string) (lang.File, error) {
	spec := shader.Spec{Goal: shader.ForEverything, Settings: must(param.Parse(settings...))}
	if options.Skybox {
		spec.Projection = host.Equirect
	}
	text, _, _, err := Unity(must(shader.Compile(must(hosts.Read(host.Source{File: file}, media)), spec)), options)
	return lang.File{Name: "export.shader", Text: []byte(text)}, err
}

var unityProgram = regexp.MustCompile(`(?s)#include "[^"]+"(.*?)END(CG|HLSL)`)

// passesGlslang compiles both stages of an export, as for a Linear project.
func passesGlslang(t *testing.T, file lang.File) {
	t.Helper()
	t.Run("glslang", func(t *testing.T) {
		if _, err := exec.LookPath("glslangValidator"); err != nil {
			t.Skip("glslangValidator is not on PATH")
		}
		path := filepath.Join(t.TempDir(), "export.hlsl")
		if err := os.WriteFile(path, append(must(os.ReadFile("testdata/unity.hlsl")), unityProgram.FindSubmatch(file.Text)[1]...), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, stage := range []string{"vert", "frag"} {
			if out, err := exec.Command("glslangValidator", "-D", "-V", "-Od", "-S", stage, "-e", stage, "-o", path+".spv", path).CombinedOutput(); err != nil {
				t.Fatalf("%s\n%s", out, file.Text)
			}
		}
	})
}

// colours returns a picture's red, green and blue, in levels.
func colours(t *testing.T, file lang.File, options host.Options, settings ...string) (levels []float64) {
	t.Helper()
	bytes := drawn(t, file, options, false, settings...).Bytes
	for i, level := range bytes {
		if len(bytes) == 3*moment.Width*moment.Height || i%4 < 3 {
			levels = append(levels, float64(level))
		}
	}
	return levels
}

func wantAlike(t *testing.T, got, want []float64, export lang.File) {
	t.Helper()
	for i := range want {
		if math.Abs(got[i]-want[i]) > 1 {
			t.Fatalf("column %d of row %d is %v, not %v:\n%s", i/3%moment.Width, i/3/moment.Width, got[i], want[i], export.Text)
		}
	}
}

func TestUnityDrawsTheSame(t *testing.T) {
	files := []lang.File{must(host.ReadFile("testdata/differences.glsl"))}
	for _, name := range []string{"cg.hlsl", "names.glsl", "order.glsl", "zeros.glsl"} {
		files = append(files, must(host.ReadFile("../lang/printer/testdata/"+name)))
	}
	for _, name := range onePassScenes() {
		files = append(files, sceneFile(name))
	}
	for _, file := range files {
		t.Run(filepath.Base(file.Name), func(t *testing.T) {
			want := colours(t, file, host.Options{})
			for _, urp := range []bool{false, true} {
				export := must(unityOf(file, host.Options{}, UnityOptions{URP: urp}))
				wantAlike(t, colours(t, export, host.Options{}), want, export)
				passesGlslang(t, export)
			}
		})
	}
}

func TestUnityTakesTheWholeLibrary(t *testing.T) {
	passesGlslang(t, must(unityOf(wholeLibrary(t), host.Options{}, UnityOptions{})))
}

func TestUnityProperties(t *testing.T) {
	file := fileOf(`uniform float sunHeight = 0.25; // [0, 1] The sun's height.
		uniform vec3 tint = vec3(0.2, 0.5, 0.9); // [colour]
		uniform int count = 2; // [1, 4] 层数
		uniform bool dim;
		const float gain = 0.5; // [0, 2]
		const float twice = 2.0 * gain;
		void mainImage(out vec4 c, vec2 p) { const float k = twice; c.rgb = k * tint * sunHeight * float(count) * (dim ? 0.5 : 1.0); }`)
	export := must(unityOf(file, host.Options{}, UnityOptions{}, "count=3"))
	for _, line := range []string{
		`[Tooltip(The suns height)] _SunHeight ("Sun Height", Range(0, 1)) = 0.25`, `_Tint ("Tint", Color) = (0.2, 0.5, 0.9, 1)`,
		`[IntRange] _Count ("Count", Range(1, 4)) = 3 // 层数`, `[ToggleUI] _Dim ("Dim", Float) = 0`, `_Gain ("Gain", Range(0, 2)) = 0.5`,
	} {
		if !strings.Contains(string(export.Text), line) {
			t.Errorf("there is no %s in\n%s", line, export.Text)
		}
	}
	wantAlike(t, colours(t, export, host.Options{}, "_SunHeight=0.4", "_Tint=#c08040", "_Dim=1", "_Gain=0.8"),
		colours(t, file, host.Options{}, "sunHeight=0.4", "tint=#c08040", "dim=true", "count=3", "gain=0.8"), export)
}

// A Linear project decodes a Color property from sRGB, and encodes what the shader returns.
func TestUnityInLinearSpace(t *testing.T) {
	file := fileOf("uniform vec3 tint = vec3(0.02, 0.5, 0.9); // [colour]\nvoid mainImage(out vec4 c, vec2 p) { c.rgb = tint * p.x / iResolution.x; }")
	export := must(unityOf(file, host.Options{}, UnityOptions{}))
	export.Text = []byte(strings.ReplaceAll(string(export.Text), "UNITY_COLORSPACE_GAMMA", "NOT_DEFINED"))
	decoded := func(x float64) float64 { return math.Pow((x+0.055)/1.055, 2.4) }
	light := drawn(t, export, host.Options{}, true, fmt.Sprintf("_Tint=%g,%g,%g,1", 0.02/12.92, decoded(0.5), decoded(0.9))).Floats
	var got []float64
	for i, x := range light {
		switch {
		case i%4 == 3:
		case x <= 0.0031308:
			got = append(got, 255*12.92*float64(x))
		default:
			got = append(got, 255*(1.055*math.Pow(float64(x), 1/2.4)-0.055))
		}
	}
	wantAlike(t, got, colours(t, file, host.Options{}), export)
}

// The host's quad lies in the plane z = 0, so the test moves it to where a face of the sky would be.
func TestUnitySkybox(t *testing.T) {
	const sky = "void mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) { c.rgb = origin + 0.5 + 0.5 * ray; }\n"
	want := colours(t, fileOf(sky+"void mainImage(out vec4 c, vec2 p) { mainCubemap(c, p, vec3(0), normalize(vec3(p / iResolution.xy - 0.5, 0.5))); }"), host.Options{})
	for _, urp := range []bool{false, true} {
		export := must(unityOf(fileOf(sky), host.Options{}, UnityOptions{Skybox: true, URP: urp}))
		passesGlslang(t, export)
		export.Text = []byte(strings.Replace(string(export.Text), "direction = corner.position.xyz", "direction = corner.position.xyz + float3(0, 0, 0.5)", 1))
		wantAlike(t, colours(t, export, host.Options{}), want, export)
	}
}

func TestUnitySkyboxInHDR(t *testing.T) {
	const asks = "uniform bool wkClamped; void mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) { c.r = wkClamped ? 0.5 : 7.0; }"
	const plain = "void mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) { c.r = 2.0; }"
	for _, c := range []struct {
		source, space, setting string
		want                   float64
	}{
		{asks, "LINEAR", "_HDR=1", 7}, {asks, "LINEAR", "_HDR=0", 0.214}, {asks, "UNITY_COLORSPACE_GAMMA", "_HDR=1", 0.5},
		{plain, "LINEAR", "_HDR=1", 4.954}, {plain, "LINEAR", "_HDR=0", 1},
	} {
		export := must(unityOf(fileOf(c.source), host.Options{}, UnityOptions{Skybox: true}))
		export.Text = []byte(strings.ReplaceAll(string(export.Text), "UNITY_COLORSPACE_GAMMA", c.space))
		if got := drawn(t, export, host.Options{}, true, c.setting).Floats[0]; math.Abs(float64(got)-c.want) > 0.001 {
			t.Errorf("got %v for %+v", got, c)
		}
	}
}

func TestUnityRefusals(t *testing.T) {
	for want, source := range map[string]string{
		"'table' depends on iTime": "#pragma welkin pass table = fill size(4, 4)\nuniform sampler2D table;\nvec4 fill(vec2 p) { return p.xyxy * iTime; }\n" +
			"void mainImage(out vec4 c, vec2 p) { c = texture(table, p); }",
		"give --skybox":                 "void mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) { c.rgb = ray; }",
		"texelFetch of a sampler3D can": "uniform highp sampler3D v; void mainImage(out vec4 c, vec2 p) { c = texelFetch(v, ivec3(p, 0), 0); }",
	} {
		if _, err := unityOf(fileOf(source), host.Options{}, UnityOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
