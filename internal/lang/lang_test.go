package lang_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

const host = "uniform vec3 iResolution; uniform float iTime; uniform sampler2D iChannel0; float hosted() { return iTime; }"

// evaluate stands in for the engine, with the few integer operations that these tests use.
func evaluate(x tree.Expr) []uint32 {
	switch x := x.(type) {
	case *tree.Literal:
		return []uint32{x.Bits}
	case *tree.Ref:
		return evaluate(x.Var.Init)
	case *tree.Unary:
		if value := evaluate(x.X); value != nil && x.Op == tree.Neg {
			return []uint32{-value[0]}
		}
	case *tree.Binary:
		if literal, ok := x.Y.(*tree.Literal); ok && x.Op == tree.Add {
			if value := evaluate(x.X); value != nil {
				return []uint32{value[0] + literal.Bits}
			}
		}
	}
	return nil
}

// unit makes a shader called a.glsl. The rest are the names and texts of files that it may include.
func unit(source string, files ...string) lang.Unit {
	return lang.Unit{
		Files: []lang.File{{Name: "a.glsl", Text: []byte(source)}}, Host: host, Evaluate: evaluate,
		Include: func(name, _ string) (lang.File, error) {
			if i := slices.Index(files, name); i >= 0 && i%2 == 0 {
				return lang.File{Name: name, Text: []byte(files[i+1])}, nil
			}
			return lang.File{}, fs.ErrNotExist
		},
	}
}

func compile(t *testing.T, u lang.Unit) *lang.Result {
	t.Helper()
	result, err := lang.Compile(u)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// diagnostics returns the errors or, if there are none, the warnings.
func diagnostics(u lang.Unit) diag.List {
	result, err := lang.Compile(u)
	if list, ok := errors.AsType[diag.List](err); ok {
		return list
	}
	return result.Warnings
}

// shaders returns the shaders in testdata by file and line. Lines of --- part them, and each is padded
// to keep its line numbers.
func shaders(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.glsl")
	if len(paths) == 0 {
		t.Fatal("no test files")
	}
	all := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		line := 0
		for chunk := range strings.SplitSeq(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n---\n") {
			all[fmt.Sprintf("%s:%d", filepath.Base(path), line+1)] = strings.Repeat("\n", line) + chunk
			line += strings.Count(chunk, "\n") + 2
		}
	}
	return all
}

// TestFiles wants one diagnostic for each line that ends in "//! text", and none for any other.
// The text is a regular expression for the message, followed by its notes.
func TestFiles(t *testing.T) {
	for name, source := range shaders(t) {
		t.Run(name, func(t *testing.T) {
			wanted := map[int]string{}
			for i, line := range strings.Split(source, "\n") {
				if _, pattern, ok := strings.Cut(line, "//! "); ok {
					wanted[i+1] = pattern
				}
			}
			for _, d := range diagnostics(unit(source)) {
				text := d.Severity.String() + ": " + d.Message
				for _, note := range d.Notes {
					text += "; " + note.Message
				}
				pattern, ok := wanted[d.Location.Line]
				if !ok || !regexp.MustCompile(pattern).MatchString(text) || d.Severity == diag.Warning && !strings.HasPrefix(pattern, "warning") {
					t.Errorf("wanted %q, got\n%s", pattern, d)
				}
				delete(wanted, d.Location.Line)
			}
			for line, pattern := range wanted {
				t.Errorf("line %d: wanted %q, got nothing", line, pattern)
			}
		})
	}
}

func TestMessagesLeadThroughMacrosAndIncludes(t *testing.T) {
	u := unit("#include \"lib.glsl\"\nvoid main() {}\n",
		"lib.glsl", "#define HALF(x) (x * hlaf)\n#define QUARTER(x) HALF(x) / 2.0\nconst float half = 0.5;\n\tfloat q = QUARTER(1.0);\n")
	const want = `lib.glsl:4:12: error: 'hlaf' is not declared
    4 |     float q = QUARTER(1.0);
      |               ^~~~~~~~~~~~
  note: did you mean 'half'?
lib.glsl:2:20: note: from the macro 'QUARTER'
    2 | #define QUARTER(x) HALF(x) / 2.0
      |                    ^~~~~~~
lib.glsl:1:22: note: from the macro 'HALF'
    1 | #define HALF(x) (x * hlaf)
      |                      ^~~~
a.glsl:1:10: note: included from here
    1 | #include "lib.glsl"
      |          ^~~~~~~~~~`
	if got := diagnostics(u).Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	const source = "#version 300 es\n// COMMENT\n#define ONE \\\n 1\nvoid main() {\n  int a = ON\\\nE + oops; /* COMMENT */\n}\n"
	for name, text := range map[string]string{
		"clean":                     source,
		"BOM":                       "\xef\xbb\xbf" + source,
		"CRLF":                      strings.ReplaceAll(source, "\n", "\r\n"),
		"CR":                        strings.ReplaceAll(source, "\n", "\r"),
		"UTF-8":                     strings.ReplaceAll(source, "COMMENT", "云层"),
		"GBK":                       strings.ReplaceAll(source, "COMMENT", "\xd4\xc6\xb2\xe3"),
		"GBK ending in a backslash": strings.ReplaceAll(source, "COMMENT", "\xd4\xc6\xd5\x5c"),
	} {
		got := diagnostics(unit(text))
		if len(got) != 1 || got[0].Location.String() != "a.glsl:7:5" || got[0].Message != "'oops' is not declared" {
			t.Errorf("%s:\n%v", name, got)
		}
	}
	for _, text := range []string{"\xff\xfex\x00 \x00y\x00;\x00", "\xfe\xff\x00x\x00 \x00y\x00;"} {
		if got, want := diagnostics(unit(text)).Error(), diagnostics(unit("x y;")).Error(); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if got := diagnostics(unit("v\x00o\x00i\x00")).Error(); !strings.Contains(got, "UTF-16") || strings.Contains(got, "\x00") {
		t.Errorf("UTF-16 with no mark gives %q", got)
	}
}

func TestFilesKeepTheirNamesAndLines(t *testing.T) {
	u := unit("")
	u.Files = []lang.File{
		{Name: "Common", Text: []byte("#define K 2.0\nfloat f() { return K; } // no line end")},
		{Name: "Image", Text: []byte("void main() {\n f(K); }")},
	}
	if got := diagnostics(u); len(got) != 1 || got[0].Location.String() != "Image:2:2" {
		t.Error(got)
	}
}

func TestDefines(t *testing.T) {
	u := unit("#if N != 3\n#error\n#endif\nvoid main() { float a[N]; a[0] = SQ(BAD); }")
	u.Defines = []lang.Define{{Name: "N", Value: "3"}, {Name: "SQ(x)", Value: "((x) * (x))"}, {Name: "BAD", Value: "1.0"}}
	compile(t, u)
	u.Defines[2].Value = "oops"
	if got := diagnostics(u); len(got) != 1 || got[0].Location.String() != "a.glsl:4:37" {
		t.Error(got)
	}
}

func TestEntriesAreTriedInOrder(t *testing.T) {
	u := unit("vec2 mainSound(float t) { return vec2(t); } void mainImage(out vec4 c, vec2 p) {}")
	u.Entries = []lang.Entry{lang.OwnMain, {Name: "mainSound", Main: "out vec2 s; void main() { s = mainSound(iTime); }"}, lang.MainImage}
	result := compile(t, u)
	if result.Entry != "mainSound" || result.Program.Main.Name != "main" {
		t.Errorf("entered by %s", result.Entry)
	}
}

func TestGlobals(t *testing.T) {
	program := compile(t, unit(`
		uniform Block { float loose; };
		uniform Named { float a, b; } named;
		const int n = 2;
		float iTime, table[n + 1];
		const float late = hosted();
		varying vec2 uv;
		out vec4 second;
		layout(location = 0) out vec4 first;
		void set(out float x) {}
		void main() { set(table[0]); first.x = iTime + gl_FragCoord.x; }`)).Program
	storages := [...]string{tree.Global: "global", tree.Const: "const", tree.Uniform: "uniform", tree.Input: "in", tree.Output: "out"}
	var got []string
	for _, v := range program.Globals {
		got = append(got, fmt.Sprintf("%s %s %s @%d implicit=%t used=%t written=%t", storages[v.Storage], v.Type, v.Name, v.Location, v.Implicit, v.Used, v.Written))
	}
	want := []string{
		"in vec4 gl_FragCoord @0 implicit=true used=true written=false",
		"uniform vec3 iResolution @0 implicit=true used=false written=false",
		"uniform float iTime @0 implicit=true used=true written=false",
		"uniform sampler2D iChannel0 @0 implicit=true used=false written=false",
		"uniform float loose @0 implicit=false used=false written=false",
		"uniform Named named @0 implicit=false used=false written=false",
		"const int n @0 implicit=false used=true written=false",
		"global float iTime @0 implicit=false used=true written=false",
		"global float[3] table @0 implicit=false used=true written=true",
		"global float late @0 implicit=false used=false written=false",
		"in vec2 uv @0 implicit=false used=false written=false",
		"out vec4 second @1 implicit=false used=false written=false",
		"out vec4 first @0 implicit=false used=true written=true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// show writes an expression with its structure and its conversions made plain.
func show(x tree.Expr) string {
	list := func(xs []tree.Expr) string {
		var parts []string
		for _, x := range xs {
			parts = append(parts, show(x))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	switch x := x.(type) {
	case *tree.Literal:
		return fmt.Sprintf("%x", x.Bits)
	case *tree.Ref:
		return x.Var.Name
	case *tree.Unary:
		return fmt.Sprintf("(%s%s)", x.Op, show(x.X))
	case *tree.Step:
		return fmt.Sprintf("step(%s, %s, %t)", x.Op, show(x.Target), x.Postfix)
	case *tree.Binary:
		return fmt.Sprintf("(%s %s %s)", show(x.X), x.Op, show(x.Y))
	case *tree.Assign:
		return fmt.Sprintf("(%s %s= %s)", show(x.Target), x.Op, show(x.Value))
	case *tree.Choice:
		return "choice" + list([]tree.Expr{x.Cond, x.Then, x.Else})
	case *tree.Sequence:
		return list(x.List)
	case *tree.Construct:
		return x.T.Name + list(x.Args)
	case *tree.Call:
		return "own." + x.Func.Name + list(x.Args)
	case *tree.Builtin:
		return x.Name + list(x.Args)
	case *tree.Swizzle:
		return fmt.Sprint(show(x.X), x.Components)
	case *tree.Index:
		return "index" + list([]tree.Expr{x.X, x.Index})
	}
	return "?"
}

func TestExpressions(t *testing.T) {
	const prefix = "float f; int i; uint u; bool b; vec2 v; ivec2 iv; mat3x2 m; float a[3]; float round(float x) { return x; }\nvoid main() {\n"
	for source, want := range map[string]string{
		"i + i * i - i":           "int ((i + (i * i)) - i)",
		"i << i + i & i | i ^ i":  "int (((i << (i + i)) & i) | (i ^ i))",
		"b || b ^^ b && i < i":    "bool (b || (b ^^ (b && (i < i))))",
		"i = i += -i++":           "int (i = (i += (-step(+, i, true))))",
		"b ? i : b ? f : f":       "float choice(b, float(i), choice(b, f, f))",
		"f *= i":                  "float (f *= float(i))",
		"iv * f":                  "vec2 (vec2(iv) * f)",
		"i + u":                   "uint (uint(i) + u)",
		"i << u":                  "int (i << u)",
		"v * m":                   "vec3 (v * m)",
		"m * transpose(m)":        "mat2 (m * transpose(m))",
		"outerProduct(v, v.xxy)":  "mat3x2 outerProduct(v, v[0 0 1])",
		"m[i].ts":                 "vec2 index(m, i)[1 0]",
		"max(i, u)":               "uint max(uint(i), u)",
		"max(iv, i)":              "ivec2 max(iv, i)",
		"clamp(v, i, i)":          "vec2 clamp(v, float(i), float(i))",
		"round(i)":                "float own.round(float(i))",
		"round(v)":                "vec2 round(v)",
		"texture2D(iChannel0, v)": "vec4 texture(iChannel0, v)",
		"gl_FragData[0]":          "vec4 gl_FragColor",
		"a.length()":              "int 3",
		"(a = a).length()":        "int ((a = a), 3)",
		"float[](f, i)":           "float[2] float[2](f, float(i))",
		"0xE+017, 4294967295":     "int ((e + f), ffffffff)",
		"1.5f, .5, 2e1, 1e39":     "float (3fc00000, 3f000000, 41a00000, 7f800000)",
	} {
		result := compile(t, unit(prefix+source+"; }"))
		x := result.Program.Main.Body.List[0].(*tree.Eval).X
		if got := x.Type().Name + " " + show(x); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
		if from, to := result.Sources.Locate(x.Span().Start), result.Sources.Locate(x.Span().End); from.Column != 1 || to.Column != len(source)+1 {
			t.Errorf("%s: spans %s to %s", source, from, to)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	text, err := os.ReadFile("testdata/typical.glsl")
	if err != nil {
		b.Fatal(err)
	}
	u := unit(string(text))
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := lang.Compile(u); err != nil {
			b.Fatal(err)
		}
	}
}

// FuzzCompile wants either errors with places, or a tree that is typed throughout.
func FuzzCompile(f *testing.F) {
	for _, source := range shaders(f) {
		f.Add(strings.TrimLeft(source, "\n"))
	}
	f.Fuzz(func(t *testing.T, source string) {
		result, err := lang.Compile(unit(source, "self", source))
		if list, ok := errors.AsType[diag.List](err); ok {
			if len(list) == 0 || list[0].Location.Line == 0 || strings.ContainsAny(list.Error(), "\x00\x1b\r") || strings.Contains(list[0].Message, "<invalid>") {
				t.Fatalf("%q", list)
			}
			return
		}
		if result.Program.Main == nil {
			t.Fatal("no main")
		}
		typed := func(node tree.Node) bool {
			if x, ok := node.(tree.Expr); ok && (x.Type().Kind == 0 || x.Type().Size == 0 && x.Type().Name != "void") {
				t.Fatalf("%s has the type %s", result.Sources.Locate(x.Span().Start), x.Type())
			}
			return true
		}
		for _, v := range result.Program.Globals {
			tree.Walk(v.Init, typed)
		}
		for _, function := range result.Program.Functions {
			tree.Walk(function.Body, typed)
		}
	})
}
