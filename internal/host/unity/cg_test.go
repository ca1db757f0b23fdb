package unity_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// values are pieces of Cg, and the colours that they give. Text before a '|' stands outside frag. Where
// there is no return, the piece is an expression. z is a zero that the compiler cannot see through.
var values = []struct {
	code string
	want [4]float64
}{
	// Conversions.
	{"2", [4]float64{2, 2, 2, 2}},
	{"float2 a = float4(1, 2, 3, 4); float b = a.yx; int c = -2.9; bool d = 0.5; return float4(a.y, b, c, d);", [4]float64{2, 2, -2, 1}},
	{"float4(float3(1, 2, 3) + float2(10, 20), true + true, 1 / 2)", [4]float64{11, 22, 2, 0}},
	{"float4((int)2.7, (float)1 / 2, -true, ((half2)3).y)", [4]float64{2, 0.5, -1, 3}},
	{"float4(1.5h, 2.f, 43758545312 * 1e-10, 3000000000 * 1e-9)", [4]float64{1.5, 2, 4.3758545312, 3}},
	{"float s = 3; return float4(1.0.xx, s.xx * 2 .x);", [4]float64{1, 1, 6, 6}},
	{"int i = 7; i *= 0.5; float f = 1; f += float3(2, 3, 4); float2 v = 1; v -= float4(1, 2, 3, 4); return float4(i, f, v);", [4]float64{3, 3, 0, -1}},
	{"unsigned int u = 0xffffffff; min16float m = 2; float a[3] = {4, 5, 6}; return float4(u >> 30, m, a[1.9 + z], -1 >> 30u);", [4]float64{3, 2, 5, -1}},
	{"struct S { float2 a; int b[2]; float2x2 m; }; | S s = (S)0, t = (S)(2.5 + z); return float4(s.a.y, t.a.y, t.b[1], t.m[0][1]);", [4]float64{0, 2.5, 2, 2.5}},
	{"float f(out float3 a, inout int b) { a = float3(1, 2, 3); return b++; } | float2 a; float b = 2.5; int w; float r = f(a, b) + modf(4.25, w); return float4(a.y, b, w, r);", [4]float64{2, 3, 4, 2.25}},

	{"float2 u = float2(1, 2) + z; float a[4] = {3, u * 2, 5}; float4 c; c = {a[2], a[3], u}; return c;", [4]float64{4, 5, 1, 2}},
	{"static const int a[3] = {float2(1, 2), 3}; | float b[a[1]]; float2x2 m = {1, 2, 3, 4}; float3x3 q = {0, m, m}; return float4(q[1], a[1]);", [4]float64{3, 4, 1, 2}},
	{"vector<float, 3> a = 1; matrix<half, 2, 3> m = 2; return float4(mul(m, a), ((vector)3).xx);", [4]float64{6, 6, 3, 3}},
	{"float3 vector = {1, 2, 3}; float sample(float linear) { return linear; } | float matrix = 4, unsigned = 1; unsigned *= 2; return float4((vector).xy, sample(matrix), matrix < unsigned);", [4]float64{1, 2, 4, 0}},

	// Operators.
	{"float4(fmod(-0.25, 1), fmod(z - 0.25, 1), 5.5 % -2, -7 % 3)", [4]float64{-0.25, -0.25, 1.5, -1}},
	{"float4 v = float4(1, 2, 3, 4) + z; v %= 3; return v;", [4]float64{1, 2, 0, 1}},
	{"float4(1, 2, 3, 4) + z > 2", [4]float64{0, 0, 1, 1}},
	{"float4(1, 2, 3, 4) == float4(1, 0, 3, 0) ? 10 : float4(5, 6, 7, 8) + z", [4]float64{10, 6, 10, 8}},
	{"float4(bool2(1, 0) && float2(3, 3), !float2(0, 2) || z)", [4]float64{1, 0, 1, 0}},
	{"float4(int2(1, 0) ? int2(3, 4) : 7, z ? 1 : float2(2, 3))", [4]float64{3, 7, 2, 3}},
	{"static int n; float next() { return ++n; } | float a = fmod(next() + 4, 3); float2 b = float2(1, 0) ? next() : 0; float2x2 m = next(); return float4(a, b.x, m._m01, n);", [4]float64{2, 2, 3, 3}},
	{"int k = 0; int a[2] = {5, 5}; a[k++] *= 0.5; return float4(a[0], a[1], k, 0);", [4]float64{2, 5, 1, 0}},

	// Matrices.
	{"float2x3 m = float2x3(1, 2, 3, 4, 5, 6); return float4(m[1], m._m01);", [4]float64{4, 5, 6, 2}},
	{"float2x3 m = {1, 2, 3, 4, 5, 6}; return float4(mul(m, float3(1, 10, 100)), mul(float2(1, 10), m).xz);", [4]float64{321, 654, 41, 63}},
	{"float2x3 a = {1, 2, 3, 4, 5, 6}; float3x2 b = {7, 8, 9, 10, 11, 12}; return mul(a, b);", [4]float64{58, 64, 139, 154}},
	{"float2x2 a = {1, 2, 3, 4}; a *= a; return a * float2x2(1, 1, 1, 2) + 1;", [4]float64{2, 5, 10, 33}},
	{"float3x3 m = {1, 2, 3, 4, 5, 6, 7, 8, 9}; return float4(mul(m, float2(1, 10)), mul(float3(1, 2, 3), float3(4, 5, 6)));", [4]float64{21, 54, 87, 32}},
	{"float3x3 m = {{1, 2, 3}, float3(4, 5, 6), 7, 8, 9}; return mul(2, transpose((float2x2)m));", [4]float64{2, 8, 4, 10}},
	{"float2x2 m = 1; m._m00_m11 = float2(5, 6); m._12 = 2; m._21_12 *= 3; return m._m11_m10_m01_m00;", [4]float64{6, 3, 6, 5}},
	{"float2x2 m = {-1, 2, -3, 4}; return float4(abs(m)[1], lerp(m, 0, 0.5)._m01, determinant(m));", [4]float64{3, 4, 1, 2}},

	// Intrinsics.
	{"float4(saturate(float2(-1, 2)), rsqrt(4 + z), rcp(8))", [4]float64{0, 1, 0.5, 0.125}},
	{"float4(frac(-0.25), lerp(2, 4, 0.25), atan2(1, -1), mad(2, 3, 4))", [4]float64{0.75, 2.5, 3 * math.Pi / 4, 10}},
	{"float4(log10(1000 + z), ldexp(3, 2), round(2.5), sign(-3.5) / 2)", [4]float64{3, 12, 2, 0}},
	{"float2 s, c; sincos(float2(1, 2), s, c); return float4(s, c);", [4]float64{math.Sin(1), math.Sin(2), math.Cos(1), math.Cos(2)}},
	{"float2 e, f = frexp(float2(-12, z), e); return float4(f, e);", [4]float64{-0.75, 0, 4, 0}},
	{"float w, f = modf(-2.75, w); return float4(f, w, isfinite(float2(1, 1 / z)));", [4]float64{-0.75, -2, 1, 0}},
	{"lit(0.5, 0.25, 2) + 10 * lit(-1, 0.5, 2)", [4]float64{11, 0.5, 0.0625, 11}},
	{"dst(float4(0, 4, 5, 0), float4(0, 0.5, 0, 7))", [4]float64{1, 2, 5, 7}},
	{"float4(asuint(1.0) >> 23, asfloat(0x40400000), f32tof16(1), f16tof32(0xc000))", [4]float64{127, 3, 0x3c00, -2}},
	{"float4(countbits(0xf0f1), reversebits(0x60000000), firstbitlow(40), firstbithigh(40))", [4]float64{9, 6, 3, 5}},
	{"float4(any(float2(0, 2)), all(int3(1, 0, 1)), all(float2(1, 2) > z), dot(int2(1, 2), int2(3, 4)) / 2)", [4]float64{1, 0, 1, 5}},
	{"float4(max(1, 2.5), min(7, 9) / 2, smoothstep(0, float2(2, 4), 1))", [4]float64{2.5, 3, 0.5, 0.15625}},
	{"float4(ddx(uv.x * 3), ddy(uv.y * 5), ddy(uv.x), fwidth(uv.x))", [4]float64{3, 5, 0, 1}},
	{"clip(float2(1, z)); return 1;", [4]float64{1, 1, 1, 1}},
	{"clip(float2(1, z - 1)); return 1;", [4]float64{}},

	// Declarations.
	{"inline float f(float a, float2 b = float2(2, 3), int c = 4) { return a * b.y + c; } | return float4(f(1), f(1, 5), f(1, 5, 0), 0);", [4]float64{7, 9, 5, 0}},
	{"float f(float a) { return 1; } float f(float2 a) { return 2; } float f(int a) { return 3; } half f(half a) { return 1; } | return float4(f(1.), f(float3(1, 1, 1).xy), f(1), f(int2(1, 1)));", [4]float64{1, 2, 3, 2}},
	{"float frac(float x) { return 9; } float lerp(float a, float b) { return 8; } | return float4(frac(1), frac(float2(1.5, 0)).x, lerp(0, 1), lerp(0, 4, 0.5));", [4]float64{9, 0.5, 8, 2}},
	{"float vec2 = 1, mix = 2, highp = 3, sample = 4; float length = length(float2(3, 4)); return float4(vec2, mix + highp, sample, length);", [4]float64{1, 5, 4, 5}},
	{"typedef float2 pair; typedef struct { pair p; } S; cbuffer B : register(b0) { float k = 3; } const int N = 2; | S s = {1, 2}; float a[N] = {k, 4}; return float4(s.p, a[0], a[1]);", [4]float64{1, 2, 3, 4}},
	{"static const float k[2][3] = {{1, 2, 3}, {4, 5, 6}}; static float2 v[] = {1, 2, 3, 4}; | return float4(k[1][z], k[0][2], v[1]);", [4]float64{4, 3, 3, 4}},
	{"float t; float u = 2; void twice(in out float x) { x *= 2; } int count() { static int n = 5; return n++; } | t = 4; twice(u); count(); return float4(t, u, count(), 0);", [4]float64{4, 4, 6, 0}},
	{"float s = 0; [unroll] for (int i = 0; i < 3; i++) s += i; [loop] for (int i = 0; i < 9; i++) [branch] if (i == 4) break; return float4(s, i, 0, 0);", [4]float64{3, 4, 0, 0}},
}

func program(code string) string {
	globals, body, ok := strings.Cut(code, " | ")
	if !ok {
		globals, body = "", code
	}
	if !strings.Contains(body, "return") {
		body = "return " + body + ";"
	}
	return fmt.Sprintf("%s\nfloat4 frag(float2 uv : TEXCOORD0) : SV_Target { float z = floor(uv.x / 9); %s }", globals, body)
}

func near(t *testing.T, got [4]float32, want [4]float64) {
	t.Helper()
	for i := range got {
		if !(math.Abs(float64(got[i])-want[i]) <= 2e-6*max(1, math.Abs(want[i]))) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestValues(t *testing.T) {
	for _, test := range values {
		t.Run(test.code, func(t *testing.T) {
			near(t, shadertest.Pixels(t, program(test.code), shadertest.Size(1, 1))[0], test.want)
		})
	}
}

func TestCgAndGLSLGiveTheSameBits(t *testing.T) {
	for _, pair := range []struct{ cg, glsl string }{
		{"frac(sin(dot(uv, float2(12.9898, 78.233))) * 43758.5453)", "vec4(fract(sin(dot(uv, vec2(12.9898, 78.233))) * 43758.5453))"},
		{"fixed4(lerp(half3(1, .2, .3), uv.x, uv.y) * 3 + uv.y, rsqrt(uv.x))", "vec4(mix(vec3(1, .2, .3), vec3(uv.x), uv.y) * 3. + uv.y, inversesqrt(uv.x))"},
		{"mul(float2x2(uv.x, -uv.y, .3, .7), uv).xyxy", "(mat2(uv.x, .3, -uv.y, .7) * uv).xyxy"},
		{"mul(uv.xyx, mul(float3x2(uv, 1, 2, uv.yx), float2x4(uv, uv * 3, .1, .2, uv)))", "uv.xyx * (mat2x3(uv.x, 1, uv.y, uv.y, 2, uv.x) * mat4x2(uv.x, .1, uv.y, .2, uv.x * 3., uv.x, uv.y * 3., uv.y))"},
		{"float4(uv > .5 ? pow(uv, 2.2) : saturate(uv * 3 - .4), atan2(uv, uv.yx - .5))", "vec4(mix(clamp(uv * 3. - .4, 0., 1.), pow(uv, vec2(2.2)), greaterThan(uv, vec2(.5))), atan(uv, uv.yx - .5))"},
		{"float4(ddx(uv * uv.y), (uint2(uv * 999) * 1597334673u ^ 7) % 1000)", "vec4(dFdx(uv * uv.y), (uvec2(uv * 999.) * 1597334673u ^ 7u) % 1000u)"},
	} {
		frame := shadertest.Size(13, 7)
		cg := shadertest.Pixels(t, "#pragma vertex vert_img\nfloat4 frag(v2f_img i) : COLOR { float2 uv = i.uv; return "+pair.cg+"; }", frame)
		glsl := shadertest.Pixels(t, "void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy; c = "+pair.glsl+"; }", frame)
		if !slices.Equal(cg, glsl) || cg[0] == cg[len(cg)-1] {
			t.Errorf("%s\ngives %v, and GLSL %v", pair.cg, cg[:3], glsl[:3])
		}
	}
}

var mistakes = []struct{ code, want string }{
	{"float3 a = 1; float4 b = a; return b;", "cannot initialise float4 'b' with float3"},
	{"float2x2 m = 1; return m * uv;", "'*' cannot be applied to float2x2 and float2"},
	{"float4(1, 2, 3)", "float4 needs 4 components, but (int, int, int) has only 3"},
	{"float4(uv, uv.xyx)", "too many arguments"},
	{"float3 v = {1, 2}; return 0;", "float3 needs 3 components, but the braces hold 2"},
	{"cross(uv, uv).x", "there is cross(float3, float3)"},
	{"mix(0, 1, 2)", "Cg calls it 'lerp'"},
	{"vec3 v; return 0;", "Cg calls it 'float3'"},
	{"saturat(1)", "did you mean 'saturate'"},
	{"if (uv > 0) return 1; return 0;", "not bool2"},
	{"float2x2 m = 0; return m._m22;", "._m00 to ._m11"},
	{"struct S { float a; }; | return (S)uv;", "cannot cast float2 to S"},
	{"float f(float2 a) { return 1; } float f(float3 a) { return 2; } | return f(1.);", "could mean f(float2) or f(float3)"},
	{"float f(float a = 1, float b) { return a; } | return 0;", "needs a default"},
	{"float f(float a) { return f(a); } | return 0;", "Cg has no recursion"},
	{"void f(out float a) { int i; f(i); } | return 0;", "Cg has no recursion"},
	{"sincos(1, 2., z); return 0;", "not a variable"},
	{"sampler3D s; | return tex2D(s, uv);", "takes (sampler3D, float2)"},
	{"_Time.y = 1; return 0;", "cannot be changed"},
}

func TestMistakes(t *testing.T) {
	for _, test := range mistakes {
		if got := messages(program(test.code)); !strings.Contains(got, "error: ") || !strings.Contains(got, test.want) {
			t.Errorf("%s\nwanted %q, got\n%s", test.code, test.want, got)
		}
	}
}

// TestRandomExpressions mixes every operator and intrinsic with every shape and kind. Each is refused
// with a message, or gives the same bits with the optimiser and without.
func TestRandomExpressions(t *testing.T) {
	const locals = `float f = uv.x; float3 f3 = uv.xyx * 3; float4 f4 = -uv.xyxy; int i = 3 + z; int2 i2 = uv * -9; uint u = 5;
		uint3 u3 = f3 * 7; bool b = z; bool2 b2 = uv > z; float2x2 m = f4; float3x4 n = f; S s = (S)f;`
	leaves := strings.Fields("f uv f3 f4 i i2 u u3 b b2 m n 2 1.5 true s.a m._m10_m01 n[1] f3.zx s tex")
	forms := strings.Fields(`@+@ @-@ @*@ @/@ @%@ @<<@ @>>@ @&@ @^@ @<@ @==@ @&&@ @||@ @?@:@ -@ !@ ~@ @++ @=@ @+=@ @*=@ @%=@ @>>=@ @|=@
		@[@] @.x (int2)@ (bool)@ (float2x2)@ ((S)@).a float4(@,@) float2x2(@,@) abs(@) sign(@) saturate(@) frac(@) min(@,@) clamp(@,@,@)
		lerp(@,@,@) fmod(@,@) mad(@,@,@) ldexp(@,@) modf(@,@) frexp(@,@) sincos(@,@,@) isfinite(@) isnan(@) any(@) all(@) dot(@,@)
		length(@) cross(@,@) refract(@,@,@) lit(@,@,@) dst(@,@) mul(@,@) transpose(@) determinant(@) asuint(@) asint(@) f32tof16(@)
		f16tof32(@) countbits(@) reversebits(@) firstbitlow(@) firstbithigh(@) ddx(@) clip(@) tex2D(tex,@) tex2Dlod(@,@) tex.Load(@)`)
	random := rand.New(rand.NewPCG(1, 2))
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return leaves[random.IntN(len(leaves))]
		}
		form := forms[random.IntN(len(forms))]
		for strings.Contains(form, "@") {
			form = strings.Replace(form, "@", "("+expression(random.IntN(depth))+")", 1)
		}
		return form
	}
	const tries = 400
	accepted := 0
	for range tries {
		code := expression(2)
		source := program("struct S { int2 a; }; sampler2D tex; | " + locals + " return (float)(" + code + ") + f4 + m._m10 + i;")
		plain, err := shadertest.Try(t, source, shadertest.Size(2, 2), render.Options{Floats: true, Device: &cpu.Device{Engine: cpu.Best().Engine, Unoptimised: true}})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "test.glsl:") || strings.Contains(err.Error(), "vec") && !strings.Contains(err.Error(), "vector") {
				t.Errorf("%s: %v", code, err)
			}
			continue
		}
		accepted++
		fast := shadertest.Draw(t, source, shadertest.Size(2, 2), render.Options{Floats: true})
		if fmt.Sprint(fast.Floats) != fmt.Sprint(plain.Floats) {
			t.Errorf("%s gives %v, and unoptimised %v", code, fast.Floats, plain.Floats)
		}
	}
	if accepted < tries/3 {
		t.Errorf("only %d of %d were accepted", accepted, tries)
	}
}
