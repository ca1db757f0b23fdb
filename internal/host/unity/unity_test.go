package unity_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/host/unity"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// messages returns a shader's errors or, if it has none, its warnings.
func messages(source string) string {
	r, err := shadertest.Compile(source, render.Options{})
	if err != nil {
		return err.Error()
	}
	return r.Program().Warnings.Error()
}

// lab frames a program. Its first line is the file's second.
func lab(properties, state, code string) string {
	return `Shader "A/B" { Properties { ` + properties + ` } SubShader { Pass { ` + state + " CGPROGRAM\n" + code + "\nENDCG } } }"
}

const white = "\nfloat4 frag() : SV_Target { return 1; }"

// passes are shaders, and the colour of the pixel (1, 2) in a 4x8 picture, whose uv is (0.375, 0.3125), after 2 seconds.
var passes = []struct {
	name, source string
	want         [4]float64
}{
	{"time", lab("", "", "float4 frag() : COLOR { return _Time; }"), [4]float64{0.1, 2, 4, 6}},
	{"sines", lab("", "", "float4 _SinTime; float4 frag() : COLOR { return float4(_SinTime.xw, _CosTime.yz); }"),
		[4]float64{math.Sin(0.25), math.Sin(2), math.Cos(0.5), math.Cos(1)}},
	{"screen", lab("", "", "float4 frag() : COLOR { return _ScreenParams; }"), [4]float64{4, 8, 1.25, 1.125}},
	{"a port's own clock", lab("", "", "float iTime; float4 frag() : COLOR { iTime = _Time.y * 3; return float4(iTime, _Time.yyy); }"), [4]float64{6, 2, 2, 2}},
	{"bare", "fixed4 frag(v2f i) : SV_Target { return fixed4(i.uv, i.vertex.xy); }", [4]float64{0.375, 0.3125, 1.5, 2.5}},
	{"bare HLSL", "float4 main(float4 p : SV_Position) : SV_Target { return p; }", [4]float64{1.5, 2.5, 0.5, 1}},
	{"vertex", lab(`_T ("", 2D) = "" {}`, "", `#pragma vertex v
		#pragma fragment main
		#include "UnityCG.cginc"
		struct Out { float4 p : SV_POSITION; float2 uv : TEXCOORD; UNITY_FOG_COORDS(1); float4 screen : texcoord2; };
		struct In { float4 screen : TEXCOORD2; float2 uv : TEXCOORD0; };
		float4 _T_ST;
		Out v(appdata_full a) { Out o; o.p = mul(UNITY_MATRIX_MVP, a.vertex); o.uv = TRANSFORM_TEX(a.texcoord, _T) * 8 - a.color; o.screen = ComputeScreenPos(o.p); return o; }
		half4 main(In i) : SV_Target0 { return half4(i.uv, i.screen.xy / i.screen.w); }`), [4]float64{2, 1.5, 0.375, 0.3125}},
	{"only the corners are run", lab("", "", `float scale = 2;
		float4 vert(float4 p : POSITION, inout float2 uv : TEXCOORD0, out float2 taps[2] : TEXCOORD1) : SV_POSITION {
			scale *= 2; uv = uv * uv * scale; taps[0] = 0; taps[1] = p.xy; return UnityObjectToClipPos(p); }
		void frag(float2 uv : TEXCOORD0, float2 tap : TEXCOORD2, float4 at : VPOS, out float4 c : COLOR) { c = float4(uv.x, tap.x, at.y, scale); }`),
		[4]float64{1.5, -0.125, 2.5, 2}},
	{"properties", lab(`[Header(Look, feel)] [HDR] _C ("c", Color) = (.25, 1, -2) _R("r", range(0, 9)) = 3.5 _N ("http://n", Int) = 4.5`, "",
		"fixed2 _C; uniform half _R; int _N; float4 frag() : COLOR { _R += 1; return float4(_C, _R, _N); }"), [4]float64{0.25, 1, 4.5, 4}},
	{"default textures", lab(`_W ("", 2D) = "white" {} _B ("", 2D) = "bump" {} _C ("", Cube) = "" {} _V ("", 3D) = "red" {}`, "",
		`sampler2D _W, _B; samplerCUBE _C; sampler3D _V;
		float4 frag() : COLOR { return float4(tex2D(_W, 0.3).a, tex2D(_B, 9).b * 2, texCUBE(_C, 1).g, tex3D(_V, 0).r * 3); }`), [4]float64{1, 2, 0.5, 3}},
	{"custom render texture", lab("", "", `#include "UnityCustomRenderTexture.cginc"
		#pragma vertex CustomRenderTextureVertexShader
		float4 frag(v2f_customrendertexture i) : COLOR { return float4(i.globalTexcoord, _CustomRenderTextureHeight); }`), [4]float64{0.375, 0.3125, 0, 8}},
	{"variants", lab(`[Toggle] _Big ("", Float) = 1 [KeywordEnum(Dry, Very Wet)] _Air ("", Float) = 1`, "", `#pragma multi_compile A B
		#pragma multi_compile __ C
		#pragma shader_feature D
		#pragma shader_feature_local _BIG_ON
		#pragma multi_compile _AIR_DRY _AIR_VERY_WET
		#if A && !defined(B) && !C && !D && _BIG_ON && _AIR_VERY_WET && !_AIR_DRY`+white+"\n#endif"), [4]float64{1, 1, 1, 1}},
	{"blend", lab("", "Blend SrcAlpha OneMinusSrcAlpha", "float4 frag() : COLOR { return float4(1, 2, 3, 0.5); }"), [4]float64{0.5, 1, 1.5, 0.5}},
	{"includes and passes", `Shader "x" { SubShader { Pass { ColorMask 0 Stencil { Pass Replace } }
		Pass { Tags { "LightMode" = "ShadowCaster" } CGPROGRAM broken ENDCG }
		Pass { CGPROGRAM /* ENDCG */ float3 frag() : COLOR { return K; } ENDCG } }
		CGINCLUDE static const float K = 5; ENDCG HLSLINCLUDE broken ENDHLSL
		SubShader { Pass { CGPROGRAM broken ENDCG } } Fallback "Diffuse" }`, [4]float64{5, 5, 5, 1}},
	{"a post-processing stack's corners", lab("", "", `float4 vert(float3 p : POSITION, out float2 uv : TEXCOORD0) : SV_POSITION { uv = (p.xy + 1) / 2; return float4(p, 1); }
		float4 frag(float2 uv : TEXCOORD0) : COLOR { return uv.xyxy; }`), [4]float64{0.375, 0.3125, 0.375, 0.3125}},
	{"a mesh's corners", lab("", "", `float4 vert(float3 p : POSITION, out float2 uv : TEXCOORD0) : SV_POSITION { uv = p.xy + 0.5; return UnityObjectToClipPos(p); }
		float4 frag(float2 uv : TEXCOORD0) : COLOR { return uv.xyxy; }`), [4]float64{0.375, 0.3125, 0.375, 0.3125}},
	{"digits", lab("", "", "float4 frag() : COLOR { return float4(255 * EncodeFloatRGBA(0.5).xy, DecodeFloatRG(float2(51, 102) / 255), DecodeFloatRGBA(EncodeFloatRGBA(0.3))); }"),
		[4]float64{127, 127, 0.2 + 0.4/255, 0.3}},
	{"depth and normal", lab("", "", `float4 frag() : COLOR { float d; float3 n; float4 packed = EncodeDepthNormal(0.25, float3(0.6, 0, 0.8));
		DecodeDepthNormal(packed, d, n); return float4(n.xz, d, packed.x); }`), [4]float64{0.6, 0.8, 0.25, 0.5 + 0.5/3/1.7777}},
	{"HDR", lab(`_S ("", Cube) = "" {}`, "", `half4 _S_HDR; float4 frag() : COLOR { float4 m = UnityEncodeRGBM(float3(1, 2, 3), 8);
		return float4(DecodeHDR(m, float4(8, 1, 0, 1)).xz, 255 * m.a, DecodeHDR(0.5, _S_HDR).x); }`), [4]float64{1, 3, 96, 0.5}},
	{"GLSL", `Shader "x" { Properties { _C ("", Color) = (1, 2, 3, 0.5) _S ("", Float) = 5 } SubShader { Pass { Blend [_S] OneMinusSrcAlpha GLSLPROGRAM
		#version 120
		#include "UnityCG.glslinc"
		uniform vec4 _Time;
		varying vec2 taps[2];
		#ifdef VERTEX
		attribute vec4 Tangent;
		uniform vec2 _C;
		void main() { taps[1] = gl_Vertex.xy * _C.y * Tangent.x; gl_TexCoord[0] = gl_MultiTexCoord0; gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }
		#endif
		#ifdef FRAGMENT
		uniform vec4 _C;
		void main() { gl_FragColor = vec4(taps[1].x, gl_TexCoord[0].y, _Time.y, 1) * _C; }
		#endif
		ENDGLSL } } }`, [4]float64{-0.125, 0.3125, 3, 0.5}},
	{"scriptable pipeline", `Shader "x" { Properties { _Tint ("", Color) = (1, 2, 3, 4) } SubShader { Pass { HLSLPROGRAM
		#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
		CBUFFER_START(UnityPerMaterial) real4 _Tint; CBUFFER_END
		struct V { float4 cs : SV_POSITION; float3 ws : TEXCOORD0; };
		V vert(float4 os : POSITION) { VertexPositionInputs p = GetVertexPositionInputs(os.xyz); V v = {p.positionCS, p.positionWS}; return v; }
		half4 frag(V v) : SV_Target { return _Tint * half4(v.ws - _WorldSpaceCameraPos, PI); }
		ENDHLSL } } }`, [4]float64{-0.125, -0.375, 3, 4 * math.Pi}},
}

func TestPasses(t *testing.T) {
	for _, test := range passes {
		t.Run(test.name, func(t *testing.T) {
			near(t, shadertest.Pixels(t, test.source, shadertest.Size(4, 8).AtTime(2))[2*4+1], test.want)
			if warnings := messages(test.source); (warnings != "") != strings.Contains(test.name, "textures") {
				t.Error(warnings)
			}
		})
	}
}

func TestPropertiesCanBeSet(t *testing.T) {
	source := lab(`_C ("", Color) = (0, 1, 1, 1) _K ("", Float) = 1`, "", "fixed3 _C; float _K; float4 frag() : COLOR { return float4(_C, ++_K); }")
	picture := shadertest.Draw(t, source, shadertest.Size(1, 1), render.Options{Floats: true}, "_C=1,0,0,1", "_K=7")
	near(t, [4]float32(picture.Floats), [4]float64{1, 0, 0, 8})
	// A uniform with no value that the shader writes to is an ordinary variable.
	picture = shadertest.Draw(t, "float k; float4 frag() : COLOR { return ++k; }", shadertest.Size(1, 1), render.Options{Floats: true}, "k=2")
	near(t, [4]float32(picture.Floats), [4]float64{3, 3, 3, 3})
}

func TestIncludesAsTheyAreSaved(t *testing.T) {
	const mark, gbk = "\xef\xbb\xbf", "// \xba\xa3\xc0\xcb \xd5\x5c\r\n"
	project := t.TempDir()
	for name, text := range map[string]string{
		"Assets/海 浪/a.SHADER": mark + "Shader \"\xba\xa3\" {\r\n" + gbk + "SubShader { Pass { CGPROGRAM\r\n#pragma multi_compile LOW HIGH\r\n#include \"lib\\frame.cginc\"\r\n" +
			"float shade() { return LEVEL; }\r\nENDCG } } }",
		"Assets/海 浪/lib/frame.cginc": mark + "#include \"Assets/level.cginc\"\r\nfloat shade();\r\nfloat4 frag() : SV_Target { return shade(); }",
		"Assets/level.cginc":         gbk + "#if HIGH && !LOW\r\n#define LEVEL 3\r\n#endif",
	} {
		path := filepath.Join(project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	file, err := host.ReadFile(filepath.Join(project, "Assets/海 浪/a.SHADER"))
	if err != nil {
		t.Fatal(err)
	}
	near(t, onePixel(t, file, host.Options{Defines: []lang.Define{{Name: "HIGH", Value: "1"}}}), [4]float64{3, 3, 3, 3})
}

func onePixel(t *testing.T, file lang.File, options host.Options) [4]float32 {
	t.Helper()
	shader, err := hosts.Read(host.Source{File: file}, options)
	if err != nil {
		t.Fatal(err)
	}
	r, err := shadertest.Renderer(shader, render.Options{Floats: true})
	if err != nil {
		t.Fatal(err)
	}
	picture := r.NewPicture(1, 1)
	if err := r.Draw(t.Context(), shadertest.Size(1, 1), picture); err != nil {
		t.Fatal(err)
	}
	return [4]float32(picture.Floats)
}

func TestTextureFunctions(t *testing.T) {
	// Red is 1 in the top left texel alone, so it is 1/4 in the next level.
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 4))
	picture.SetNRGBA(0, 0, color.NRGBA{R: 255, A: 255})
	var encoded bytes.Buffer
	path := filepath.Join(t.TempDir(), "a.png")
	if err := errors.Join(png.Encode(&encoded, picture), os.WriteFile(path, encoded.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	for code, want := range map[string]float64{
		"tex2D(_T, at)": 1,
		"tex2D(_T, at + _T_TexelSize.xy * float2(0.5, 0))":                             0.5,
		"tex2Dproj(_T, float4(at * 3, 7, 3))":                                          1,
		"tex2Dlod(_T, float4(0.125, 0.75, 7, 1))":                                      0.25,
		"tex2Dbias(_T, float4(at + pixel / 8, 7, -9))":                                 1,
		"tex2Dgrad(_T, float2(0.125, 0.75), float2(0.25, 0), 0)":                       0.25,
		"_T.Sample(state, at)":                                                         1,
		"_T.SampleLevel(state, float2(0.125, 0.75), 1)":                                0.25,
		"_T.Load(int3(0, 3, 0))":                                                       1,
		"tex1D(_T, at.x) + tex1Dlod(_T, float4(0.125, 7, 7, 1))":                       0.125,
		"(_T.GetDimensions(pixel.x, pixel.y), pixel.x + pixel.y / 8)":                  8.5,
		"(_T.GetDimensions(1, at.x, at.y, pixel.x), at.x * 100 + at.y * 10 + pixel.x)": 424,
		"_T_TexelSize.z / _T_TexelSize.w":                                              2,
	} {
		source := lab(`_T ("", 2D) = "" {}`, "", "Texture2D<float4> _T; SamplerState state;\n"+
			"float4 frag(float2 pixel : VPOS) : COLOR { float2 at = {0.5 / 8, 3.5 / 4}; pixel -= 0.5; return "+code+"; }")
		got := onePixel(t, lang.File{Text: []byte(source)}, host.Options{Channels: []host.Channel{{Sampler: "_T", Source: path}}})[0]
		// Smaller levels are kept in bytes.
		if !(math.Abs(float64(got)-want) < 1.0/255) {
			t.Errorf("%s is %v, not %v", code, got, want)
		}
	}
	notAProperty := lab("", "", "sampler2D _T; float2 _T_TexelSize; float4 _T_ST; float4 frag() : COLOR { return float4(_T_TexelSize, _T_ST.yz); }")
	near(t, onePixel(t, lang.File{Text: []byte(notAProperty)}, host.Options{Channels: []host.Channel{{Sampler: "_T", Source: path}}}), [4]float64{0.125, 0.25, 1, 0})
}

var refusals = []struct{ source, want string }{
	{lab("", "", "\n  float4 frag() : COLOR { return oops; }"), ":3:34: error: 'oops' is not declared"},
	{"Shader \"s\" { SubShader {\nCGPROGRAM\n#pragma surface surf Lambert\nENDCG } }", ":3:9: error: this is a surface shader"},
	{lab("", "", "#pragma kernel k"), ":2:9: error: this is a compute shader"},
	{lab("", "", "#pragma geometry g"), ":2:9: error: a geometry stage needs a mesh"},
	{lab("", "", "float4 vert(uint n : SV_VertexID) : SV_POSITION { return n; }"+white), ":2:22: error: SV_VERTEXID needs a mesh"},
	{lab("", "", "float4 vert(appdata_base v) : SV_POSITION { return v.normal.x; }"+white), ":2:52: warning: this shader is meant for a mesh"},
	{lab("", "", `#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/RealtimeLights.hlsl"`), "part of Unity's render pipeline"},
	{lab("", "", `#include "gone.cginc"`), `:2:10: error: cannot include "gone.cginc"`},
	{`Shader "s" { SubShader { Pass { Color (1, 0, 0, 1) } } }`, "fixed-function"},
	{lab("", "", white+"\nENDCG } Pass { CGPROGRAM"), ":4:16: warning: only the first pass is drawn"},
	{lab(`_T ("", 2D) = "black" {}`, "", "float4 frag() : COLOR { return tex2D(_T, 0); }"), "picture to _T; here it is black until you bind"},
	{lab(`_T ("", 2D) = "white" {}`, "", "float4 frag() : COLOR { return tex2D(_T, 0); }"), "a material or a script would bind a picture to _T; here it is white"},
	{`Shader "s" { SubShader { GrabPass { "_B" } Pass { CGPROGRAM sampler2D _B; float4 frag() : COLOR { return tex2D(_B, 0); } ENDCG } } }`, "picture of the scene to _B"},
	{lab("", "", "float4 frag() : COLOR { return _FrustumCornersRay[0]; }"), "--set wkCameraPosition"},
	{lab("", "", "Texture2D _T; float4 frag() : COLOR { float w; _T.GetDimensions(w); return w; }"), "'GetDimensions' of a sampler2D cannot take (float)"},
	{`Shader "s" { SubShader { Pass { GLSLPROGRAM` + "\nvoid main() { oops; } ENDGLSL } } }", ":2:15: error: 'oops' is not declared"},
	{`Shader "s" { SubShader { Pass { GLSLPROGRAM ENDGLSL } } }`, "has no main"},
	{lab("", "", "#pragma fragment farg"+white), ":2:18: error: the fragment function 'farg' is not defined"},
	{lab("", "", "float4 vert() : SV_POSITION { return 0; }\nfloat4 frag(float2 uv : TEXCOORD3) : COLOR { return 0; }"), ":3:25: error: the vertex function 'vert' has no output"},
	{lab("", "", "float frag() : SV_Depth { return 0; }"), "gives no colour"},
	{lab(`_T ("", Cube) = "" {}`, "", "sampler2D _T;"+white), "declared as sampler2D, but is supplied as samplerCUBE"},
	{lab(`_A ("a" Float) = 1`, "", white), ":1:37: error: expected ','"},
	{`Shader "s" { SubShader { Pass { CGPROGRAM`, ":1:33: error: this CGPROGRAM has no ENDCG"},
	{`Shader "s" { SubShader {`, "never closed"},
	{`Shader "s" ` + strings.Repeat("{", 99), "limit of 16"},
}

func TestRefusals(t *testing.T) {
	for _, test := range refusals {
		if got := messages(test.source); !strings.Contains(got, test.want) {
			t.Errorf("%s\nwanted %q, got\n%s", test.source, test.want, got)
		}
	}
}

func TestWhatCannotRunNeedsNoScene(t *testing.T) {
	if got := messages(lab("", "", "sampler2D _CameraDepthTexture; float4 f() { return tex2D(_CameraDepthTexture, _WorldSpaceLightPos0); }"+white)); got != "" {
		t.Error(got)
	}
}

func TestRecognise(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       bool
	}{
		{"a.txt", "/* é */ shader \"x\" { SubShader {} }", true},
		{"-", "half4 pixel() : sv_target { return 0; } // SV_", true},
		{"a.glsl", "float4 frag(v2f i) : COLOR {}", true},
		{"a.HLSL", "", true},
		{"a.compute", "#pragma kernel Blur\n[numthreads(8, 8, 1)] void Blur() {}", true},
		{"a.shader", "void main() { gl_FragColor = vec4(1); }", false},
		{"a.glsl", "// from a CGPROGRAM\n#define float4 vec4\nfloat4 frag() {} void mainImage(out vec4 c, vec2 p) {}", false},
	} {
		if got := unity.Recognise(test.name, []byte(test.text)); got != test.want {
			t.Errorf("%s, %q: got %t", test.name, test.text, got)
		}
	}
}

func TestProperties(t *testing.T) {
	shader, err := readAsUnity(lab(`_R ("Reach", Range(-1, 2)) = .5 _T ("Map", 2D) = "bump" {}`, "", ""))
	if err != nil {
		t.Fatal(err)
	}
	r, bump := shader.Image.Annotations["_R"][0], shader.Image.Inputs["_T"].Media
	if !slices.Equal(r.Range, []float64{-1, 2}) || !slices.ContainsFunc(shader.Image.Unit.Libraries, func(code string) bool {
		return strings.Contains(code, "uniform float _R = 5.00000000000000000e-01;\nuniform sampler2D _T;")
	}) {
		t.Errorf("%+v", r)
	}
	if *bump.Colour != [4]float32{0.5, 0.5, 1, 0.5} {
		t.Errorf("%v", *bump.Colour)
	}
}

// readAsUnity reads a source whether or not it would be recognised.
func readAsUnity(source string) (*host.Shader, error) {
	always := host.Host{Recognise: func(host.Source) bool { return true }, Read: unity.Host.Read}
	return host.Build([]*host.Host{&always}, host.Source{File: lang.File{Name: "a.shader", Text: []byte(source)}}, host.Options{})
}

// FuzzCompile takes ShaderLab and Cg to machine code. An error must have a place that the user can open.
func FuzzCompile(f *testing.F) {
	for _, test := range values {
		f.Add(program(test.code))
	}
	for _, test := range mistakes {
		f.Add(program(test.code))
	}
	for _, test := range passes {
		f.Add(test.source)
	}
	for _, test := range refusals {
		f.Add(test.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		shader, err := readAsUnity(source)
		if err == nil {
			_, err = shadertest.Renderer(shader, render.Options{})
		}
		if list, ok := errors.AsType[diag.List](err); err != nil &&
			(!ok || list[0].Location.Line == 0 || list[0].Location.File == "<main>" || list[0].Location.File == "<library>" || strings.Contains(list[0].Message, "<invalid>")) {
			t.Fatal(err)
		}
	})
}

// Each layer, laid over black (or white, for a multiply), gives the opaque colour.
func TestBlendModes(t *testing.T) {
	const modes = `_S ("", Float) = 5 _D ("", Float) = 1 _Wild ("", Float) = 99`
	type colour = [4]float64
	for _, test := range []struct {
		state, colour string
		clamped       bool
		opaque, layer colour
	}{
		{"Blend Off", "1, .5, 0, .5", true, colour{1, .5, 0, .5}, colour{1, .5, 0, .5}},
		{"Blend SrcAlpha OneMinusSrcAlpha", "1, .5, 0, .5", true, colour{.5, .25, 0, .5}, colour{1, .5, 0, .5}},
		{"blend 0 srcalpha oneminussrcalpha, One One Blend 1 Off", "1, .5, 0, .5", true, colour{.5, .25, 0, .5}, colour{1, .5, 0, .5}},
		{"Blend One OneMinusSrcAlpha", ".25, .125, 0, .5", true, colour{.25, .125, 0, .5}, colour{.5, .25, 0, .5}},
		{"Blend One OneMinusSrcAlpha", ".5, .25, 0, .25", true, colour{.5, .25, 0, .25}, colour{1, .5, 0, .5}},
		{"Blend One OneMinusSrcAlpha", ".5, .25, 0, .25", false, colour{.5, .25, 0, .25}, colour{2, 1, 0, .25}},
		{"Blend One OneMinusSrcAlpha", ".5, .25, 0, 0", false, colour{.5, .25, 0, 0}, colour{1, .5, 0, .5}},
		{"Blend One One", ".5, .25, 0, 1", true, colour{.5, .25, 0, 1}, colour{1, .5, 0, .5}},
		{"Blend One One", "4, 2, 0, 0", false, colour{4, 2, 0, 0}, colour{4, 2, 0, 1}},
		{"Blend OneMinusDstColor One", "0, 0, 0, 1", true, colour{0, 0, 0, 1}, colour{}},
		{"Blend SrcAlpha One", ".5, .25, 0, .5", true, colour{.25, .125, 0, .5}, colour{1, .5, 0, .25}},
		{"Blend [_S] [_D]", ".5, .25, 0, .5", true, colour{.25, .125, 0, .5}, colour{1, .5, 0, .25}},
		{"Blend [_Wild] [_Absent]", "1, .5, 0, .5", true, colour{1, .5, 0, .5}, colour{1, .5, 0, .5}},
		{"Blend DstColor Zero", "1, .75, .5, 1", true, colour{1, .75, .5, 1}, colour{1, .5, 0, .5}},
		{"Blend Zero SrcColor", "1, 1, 1, 1", true, colour{1, 1, 1, 1}, colour{}},
		{"Blend One Zero", "1, .5, 0, .5", true, colour{1, .5, 0, .5}, colour{1, .5, 0, .5}},
		{"Blend DstColor SrcColor", ".5, .375, .25, 1", true, colour{1, .75, .5, 1}, colour{1, .5, 0, .5}},
		{"Blend Zero OneMinusSrcAlpha", "1, 0, 0, .25", true, colour{.75, .75, .75, .25}, colour{0, 0, 0, .25}},
		{"Blend SrcColor One", ".5, .25, 0, 1", true, colour{.25, .0625, 0, 1}, colour{1, .25, 0, .25}},
		{"BlendOp RevSub Blend One One", "0, .25, .5, 1", true, colour{1, .75, .5, 1}, colour{1, .5, 0, .5}},
		{"Blend SrcAlpha One BlendOp Max", ".5, .25, 0, .5", true, colour{.5, .25, 0, .5}, colour{1, .5, 0, .5}},
		{"Blend One One BlendOp Min", "1, .75, .5, 1", true, colour{1, .75, .5, 1}, colour{1, .5, 0, .5}},
	} {
		t.Run(test.state, func(t *testing.T) {
			source := lab(modes, test.state, "float4 frag() : COLOR { return float4("+test.colour+"); }")
			r, err := shadertest.Compile(source, render.Options{Floats: true})
			if err != nil {
				t.Fatal(err)
			}
			for alpha, want := range map[bool]colour{false: test.opaque, true: test.layer} {
				r.SetSampling(render.Sampling{Clamped: test.clamped, Alpha: alpha})
				picture := imageio.NewPicture(1, 1, true)
				if err := r.Draw(t.Context(), shadertest.Size(1, 1), picture); err != nil {
					t.Fatal(err)
				}
				near(t, [4]float32(picture.Floats), want)
			}
		})
	}
}
