package analysis

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// In the sources of these tests, ‸ is the cursor, and • marks each name that is expected.
var unmarked = strings.NewReplacer("‸", "", "•", "")

type project struct {
	*Workspace
	cursor diag.Location
	marks  []diag.Location
}

// newProject saves files, given as names and texts in turn, and opens the one with the cursor.
func newProject(t *testing.T, files ...string) (p project) {
	folder := filepath.Join(t.TempDir(), "我的 shaders")
	p.Workspace = NewWorkspace(host.Options{})
	for file := range slices.Chunk(files, 2) {
		path, text := filepath.Join(folder, file[0]), []byte(unmarked.Replace(file[1]))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, text, 0o644); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(strings.TrimPrefix(file[1], "\ufeff"), "\n") {
			for offset, r := range line {
				at := diag.Location{File: path, Line: i + 1, Column: utf8.RuneCountInString(unmarked.Replace(line[:offset])) + 1}
				if r == '•' {
					p.marks = append(p.marks, at)
				} else if r == '‸' {
					p.cursor, p.Workspace = at, p.With(path, text)
				}
			}
		}
	}
	slices.SortFunc(p.marks, compare)
	return p
}

func (p project) shader() *Shader { return p.ShaderOf(p.cursor.File) }

func (p project) expect(t *testing.T, ranges []Range) {
	t.Helper()
	var got []diag.Location
	for _, r := range ranges {
		got = append(got, r.Start)
	}
	if !slices.Equal(got, p.marks) {
		t.Errorf("got\n%v, want\n%v", got, p.marks)
	}
}

const draw = "void mainImage(out vec4 o, vec2 p) "

func TestRename(t *testing.T) {
	for name, files := range map[string][]string{
		"a local": {"m.glsl", "float a;\n" + draw + "{ /* 中文 😀 a */ float •a = a; { float a = 2.; o.a = a; } o.x = •‸a; }"},
		"closed files": {"m.glsl", "#include \"lib/noise.glsl\"\n" + draw + "{ o.x = •no‸ise(1.); }",
			"lib/noise.glsl", "\ufefffloat •noise(float);\r\nfloat •noise(float x) { return x; }\r\nfloat noise(vec2 x) { return •noise(x.x); }",
			"lib/more.glsl", "float more() { return •noise(2.); }",
			"other.FRAG", "#include \"lib/noise.glsl\"\n#include \"lib/more.glsl\"\n" + draw + "{ o.x = more(); }",
			"stranger.glsl", "float noise(float x) { return x; }"},
		"a Common tab":    {"Common.glsl", "const float •K = 1.;", "Buffer A.glsl", draw + "{ o = vec4(•K); }", "Image.glsl", draw + "{ o = vec4(•‸K); }"},
		"through a macro": {"m.glsl", "#define T (•t * 2.)\n#define U(t) t\nfloat f(float •t) { return T; }\nfloat g(float t) { return t; }\n" + draw + "{ float •‸t = 1.; o.x = T + U(•t); }"},
		"a macro":         {"m.glsl", "#ifndef •N\n#define •N 2\n#endif\n#if defined(•N) && •N > 1\n#define M •N\n#endif\nfloat a[•‸N];"},
		"its parameter":   {"m.glsl", "float x;\n#define SQ(y, •x) (•‸x * •x)\nfloat f() { return x; }"},
		"skipped code":    {"m.glsl", "float •‸line() { return 1.; }\n#line 3\n#if 0\nfloat g() { return •line() + s.line; }\n#endif\n#define UNUSED •line()"},
		"a field":         {"m.glsl", "struct A { float •x; }; struct B { float x; };\nfloat f(A a, B b, vec2 x) { return a.•‸x + b.x + x.x; }"},
		"a type":          {"m.glsl", "struct •A { float x; };\n•A f(•A a) { •A b[1] = •A[](•‸A(1.)); return b[0]; }"},
		"broken code":     {"m.glsl", "float •f() { return 1.; }\nfloat g() { float a = •f( ; if (a { •f(); }\n" + draw + "{ o.x = •‸f()"},
		"a pass":          {"m.glsl", "uniform sampler2D t;\n#pragma welkin pass t = •fill size(2, 2)\nvec4 •‸fill(vec2 p) { return p.xyxy; }\n" + draw + "{ o = texture(t, p); }"},
		"an #iUniform":    {"m.glsl", "#iUniform float •‸gain = 2. in {0., 4.}\n" + draw + "{ o = vec4(•gain); }"},
		"a Unity stage":   {"m.shader", unityShader("_Tint", "•‸paint")},
		"a property":      {"m.shader", unityShader("•‸_Tint", "paint")},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, files...)
			found, err := p.Rename(t.Context(), p.cursor, "renamed")
			if err != nil {
				t.Fatal(err)
			}
			p.expect(t, found.Ranges)
		})
	}
}

func unityShader(property, function string) string {
	return fmt.Sprintf(`Shader "A" { Properties { %[1]s ("Tint", Color) = (1, 1, 1, 1) }
SubShader { Pass { CGPROGRAM
#pragma vertex vert_img
#pragma fragment %[2]s
#include "UnityCG.cginc"
float4 %[1]s;
float4 %[2]s(v2f_img i) : SV_Target { return %[1]s * i.uv.x; }
ENDCG } } }`, property, function)
}

func TestRenameRefuses(t *testing.T) {
	for _, c := range [][3]string{
		{"float b; float f() { float ‸a = 1.; return a + b; }", "b", "confuse"},
		{"float ‸a; float f() { float b = 1.; return a + b; }", "b", "confuse"},
		{"float ‸a, b;", "b", "already declared"},
		{"float ‸a;", "for", "cannot be a name"},
		{"float ‸a;", "a b", "cannot be a name"},
		{"float f() { return ‸iTime; }", "t", "belongs to"},
		{"float f() { return ‸sin(1.); }", "t", "belongs to"},
		{"#include <welkin/noise.glsl>\nfloat f() { return ‸wkPerlin(vec2(1)); }", "t", "belongs to"},
		{"void ‸mainImage(out vec4 o, vec2 p) { o = p.xyxy; }", "paint", "entry point"},
		{"uniform float ‸u_time;\n" + draw + "{ o = vec4(u_time); }", "t", "nothing sets"},
		{"#define GET(n) n##1\nfloat ‸a1; float f() { return GET(a); }", "b", "not declared"},
	} {
		p := newProject(t, "m.glsl", c[0])
		if _, err := p.Rename(t.Context(), p.cursor, c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[2])
		}
	}
}

func TestDefinitions(t *testing.T) {
	for _, files := range [][]string{
		{"m.glsl", "float f(vec2 x); float f(float x) { return x; } float •f(vec2 x) { return 1.; } float g = f‸(vec2(1));"},
		{"m.glsl", "#include \"no.glsl\"\n#include \"a.glsl\"\nfloat g() { return ‸f(", "a.glsl", "#define MAKE(n) float n() { return 1.; }\nMAKE(•f)"},
		{"m.glsl", "#iUniform float •gain = 2.\nfloat f() { return ‸gain; }"},
		{"m.glsl", "#include \"‸a.glsl\"", "a.glsl", "•float a;"},
	} {
		p := newProject(t, files...)
		p.expect(t, p.shader().Definitions(p.cursor))
	}
}

func TestHover(t *testing.T) {
	for source, want := range map[string]string{
		"// Twice x,\n// exactly.\nfloat f(float x, out int y) { return x; }\nvoid g() { int y; ‸f(1., y); }": "[float f(float x, out int y)] Twice x,\nexactly.",
		"/** How high.\n */\nconst float H = 2.5; float g = ‸H;":                                              "[const float H = 2.5] How high.",
		"uniform vec3 sun; // Where it is.\nvec3 g() { return su‸n; }":                                        "[uniform vec3 sun] Where it is.",
		"float g() { return ‸iTime; }":                                                                        "[uniform float iTime] Seconds since the start.",
		"vec2 g = ‸max(vec2(1), 0.);":                                                                         "[vec2 max(vec2, float) max(x, y)] The greater.",
		"vec2 g = vec3(1).‸zx;":                                                                               "[vec2 zx] ",
		"#define SQ(x) ((x) * (x))\nfloat g = ‸SQ(2.);":                                                       "[#define SQ(x) ((x) * (x))] ",
		"float4 frag() : SV_Target { return ‸rsqrt(2); }":                                                     "[rsqrt(x)] 1 / sqrt(x).",
		`/*{"INPUTS": [{"NAME": "gain", "TYPE": "float"}]}*/ void main() { gl_FragColor = vec4(‸TIME); }`:     "[uniform float TIME] Seconds since the start.",
		"float a; // ‸a": "[] ",
	} {
		p := newProject(t, "m.fs", source)
		if d, _, _ := p.shader().Hover(p.cursor); fmt.Sprint(d.Declarations, " ", d.Comment) != want {
			t.Errorf("%s: got %q, want %q", source, d, want)
		}
	}
}

func TestCompletions(t *testing.T) {
	const hit = "struct Hit { float t; vec3 n; }; Hit trace(vec2 p) { float inner; }\n"
	for _, c := range []struct{ source, want, unwanted string }{
		{hit + draw + "{ { float gone; } float near; ne‸\n float later; }", "near o p trace Hit iTime smoothstep vec3 for wkPerlin", "gone inner later t welkin_colour"},
		{hit + draw + "{ for (int i = 0; i < 2; i++) { float d = min(1., ‸", "i o", "inner"},
		{hit + "void f() { float mine; if (true) { ‸\n" + draw + "{}", "mine", "o"},
		{hit + draw + "{ float d = length(trace(p).‸\n return; }", "t n", "x o"},
		{hit + draw + "{ o.x = (trace(p).n * 2.).‸; }", "x xyz b", "w t"},
		{"#define R iResolution\n#define SQ(x) x*x\n" + draw + "{ o.x = SQ(R.x‸", "x xy z", "w"},
		{"#if 1\n" + draw + "{ o.‸", "w", "o"},
		{draw + "{ // o‸\n}", "", "o"},
		{draw + "{ float o‸", "", "o"},
		{strings.Replace(unityShader("_Tint", "paint"), "i.uv.x", "i.‸", 1), "uv pos", "x"},
		{strings.Replace(unityShader("_Tint", "paint"), "i.uv.x", "‸", 1), "_Tint _Time lerp i", "wkPerlin mix"},
		{`/*{"INPUTS": [{"NAME": "gain", "TYPE": "float"}]}*/ void main() { ‸ }`, "gain RENDERSIZE", "iTime"},
		{"#iUniform float speed = 1. in {0., 2.}\n" + draw + "{ ‸ }", "speed o", ""},
	} {
		p, offered := newProject(t, "m.fs", c.source), map[string]bool{}
		for _, completion := range p.shader().Completions(p.cursor) {
			offered[completion.Name] = true
		}
		for i, names := range []string{c.unwanted, c.want} {
			for name := range strings.FieldsSeq(names) {
				if offered[name] != (i == 1) {
					t.Errorf("%s: %s is offered: %v", c.source, name, offered[name])
				}
			}
		}
	}
}

func TestCompletionIncludesTheLibraryOnce(t *testing.T) {
	for source, want := range map[string]string{
		"#version 300 es\nprecision highp float;\nvoid f() { ‸ }": "welkin/perlin.glsl 3",
		"// A sky.\n#define WK_X 1\nvoid f() { ‸ }":               "welkin/perlin.glsl 3",
		"#include <welkin/noise.glsl>\nvoid f() { ‸ }":            " 0",
	} {
		p := newProject(t, "m.glsl", source)
		all := p.shader().Completions(p.cursor)
		c := all[slices.IndexFunc(all, func(c Completion) bool { return c.Name == "wkPerlin" })]
		if got := fmt.Sprint(c.Include, " ", c.IncludeLine); got != want || c.Comment == "" {
			t.Errorf("%s: got %+v, want %q", source, c, want)
		}
	}
}

func TestBuiltinsAreKnownToTheCompiler(t *testing.T) {
	known := map[string]bool{}
	for _, source := range []string{"uniform vec2 u_resolution, u_mouse; uniform float u_time; void f() { ‸ }", "float4 frag() : SV_Target { ‸ }", `/*{"INPUTS": []}*/ void main() { ‸ }`} {
		p := newProject(t, "m.fs", source)
		for _, c := range p.shader().Completions(p.cursor) {
			known[c.Name] = true
		}
	}
	for name, b := range builtins() {
		if !known[name] || b.comment == "" {
			t.Errorf("%s is unknown, or has no comment", name)
		}
	}
}

func TestCallAt(t *testing.T) {
	for source, want := range map[string]string{
		"float f(float a) { return a; } float f(float a, vec2 b) { return f(sin(1.), /* , */ ‸": "1 float f(float a, vec2 b)",
		"float g = mix(1., (2. + ‸":                    "1 mix(a, b, t)",
		"struct S { int a; }; S s = S(‸":               "0 S(int a)",
		"#define M(a, b) a\nfloat g = M(vec2(1, 2), ‸": "1 #define M(a, b) a",
	} {
		p := newProject(t, "m.glsl", source)
		if call, found := p.shader().CallAt(p.cursor); !found || fmt.Sprint(call.Argument, " ", call.Signatures[call.Likeliest].Declaration) != want {
			t.Errorf("%s: got %+v, want %s", source, call, want)
		}
	}
}

func TestOutlineAndColours(t *testing.T) {
	p := newProject(t, "m.glsl", "‸#define •N 2\nstruct •S { int a; };\nvec3 •sky = /* 天 vec3(.1, .1, .1) */ vec3(0.25, .5, 1), •up = vec3(0, 1, 0);\nfloat •f(float x) { float y; }")
	var names []Range
	for _, g := range p.shader().Outline(p.cursor.File) {
		names = append(names, g.At)
	}
	p.expect(t, names)
	colours := p.shader().Colours(p.cursor.File)
	if len(colours) != 1 || colours[0].RGBA != [4]float64{0.25, 0.5, 1, 1} || colours[0].Start.Column != 42 {
		t.Fatalf("got %v", colours)
	}
	if got := p.shader().SpellColour(colours[0].Start, [4]float64{1, 1.0 / 3, 0, 1}); got != "1.0, 0.333, 0.0" {
		t.Errorf("got %s", got)
	}
}

func TestUnsavedIncludesCountButStayConfined(t *testing.T) {
	p := newProject(t, "a/m.glsl", "‸#include \"new.glsl\"\nconst float K = 1.;\n#include \"late.glsl\"\n"+draw+"{ o = vec4(f()); }", "a/late.glsl", "float g() { return K; }")
	folder := filepath.Dir(p.cursor.File)
	late := filepath.Join(folder, "late.glsl")
	w := p.With(late, []byte("float g() { return K; }")).With(filepath.Join(folder, "../secret.glsl"), []byte("float f() { return 1.; }"))
	for _, c := range [][2]string{{"float f() { return 1.; }", ""}, {"float h() { return 1.; }", "'f' is not declared"}, {`#include "../secret.glsl"`, "outside the folders"}} {
		w = w.With(filepath.Join(folder, "new.glsl"), []byte(c[0]))
		for _, path := range []string{p.cursor.File, late} {
			w.ShaderOf(path).Reads("")
		}
		if got := w.ShaderOf(late).Diagnostics().Error(); !strings.Contains(got, c[1]) || c[1] == "" && strings.Contains(got, "error") {
			t.Errorf("%s: got %s", c[0], got)
		}
	}
}

func TestNotes(t *testing.T) {
	p := newProject(t, "m.glsl", "‸// welkin: pixel 3,1\n"+draw+"{\nfloat x = p.x * 2.;\nfloat y = sin(p.y);\no = vec4(x, y, 0, 1);\n}")
	notes, err := p.shader().Notes(t.Context(), p.cursor.File, render.Frame{Width: 8, Height: 4, Rate: 60})
	if got := fmt.Sprint(notes); err != nil || !strings.Contains(got, " 3 x = 7 ") || !regexp.MustCompile(` 4 [5-9]\d\S*% of the work`).MatchString(got) {
		t.Errorf("got %v, %v", got, err)
	}
}

// Whatever is cut out of a shader, every question gets an answer.
func TestBrokenCodeNeverPanics(t *testing.T) {
	paths, _ := filepath.Glob("../../shaders/scenes/t*.glsl")
	sources := []string{unityShader("_Tint", "paint")}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(text))
	}
	random, token := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`\w+|\S`)
	for _, source := range sources {
		tokens := token.FindAllStringIndex(source, -1)
		for range 40 {
			i := random.IntN(len(tokens))
			end, other := tokens[min(i+random.IntN(4), len(tokens)-1)][1], tokens[random.IntN(len(tokens))]
			before := source[:tokens[i][0]]
			text := before + []string{"", source[end:], source[other[0]:other[1]] + " " + source[end:]}[random.IntN(3)]
			at := diag.Location{File: "m", Line: strings.Count(before, "\n") + 1, Column: len(before) - strings.LastIndexByte(before, '\n')}
			s := Open(shader.Spec{Source: host.Source{File: lang.File{Name: "m", Text: []byte(text)}}})
			s.Completions(at)
			s.Hover(at)
			s.CallAt(at)
			s.Definitions(at)
			s.Occurrences(at)
			for _, g := range s.Outline("m") {
				if g.Name == "" || compare(g.Whole.Start, g.At.Start) > 0 || compare(g.At.End, g.Whole.End) > 0 {
					t.Fatalf("%s\nhas the global %+v", text, g)
				}
			}
		}
	}
}
