package printer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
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
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileOf(source string) lang.File { return lang.File{Name: "test.glsl", Text: []byte(source)} }

func printed(source string, options printer.Options) (*printer.Shader, error) {
	unit := must(hosts.Read(host.Source{File: fileOf(source)}, host.Options{})).Image.Unit
	unit.Evaluate = lower.Constants(nil)
	checked := must(lang.Compile(unit))
	options.Sources, options.Input = checked.Sources, func(v *tree.Var) string { return v.Name }
	return printer.Print(checked.Program, options)
}

// survives draws a shader as it is and as printed in each way, and returns the bits that all agree on.
func survives(t *testing.T, file lang.File, options host.Options) []uint32 {
	t.Helper()
	program, frame := must(shadertest.Program(must(hosts.Read(host.Source{File: file}, options)))), shadertest.Size(12, 8).AtIndex(7)
	bitsOf := func(picture imageio.Picture, err error) (bits []uint32) {
		if err != nil {
			t.Fatal(err)
		}
		for _, x := range picture.Floats {
			bits = append(bits, math.Float32bits(x))
		}
		return bits
	}
	picture := imageio.NewPicture(frame.Width, frame.Height, true)
	want := bitsOf(picture, must(render.New(program, render.Options{Floats: true})).Draw(t.Context(), frame, picture))
	for _, options := range []printer.Options{{}, {Exact: true, FlagDiscards: true, MaxSteps: 1 << 24}} {
		if got := bitsOf(shadertest.DrawReprinted(t.Context(), program, options, frame)); !slices.Equal(got, want) {
			t.Errorf("printed with %+v, it draws %x..., not %x...", options, got[:4], want[:4])
		}
	}
	return want
}

func TestScenesSurvive(t *testing.T) {
	for _, name := range scene.Names() {
		t.Run(name, func(t *testing.T) { survives(t, lang.File{Name: name, Text: must(scene.Source(name))}, host.Options{}) })
	}
}

// The export's tests run the same programs in a browser.
func TestAwkwardProgramsSurvive(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*sl")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if bits := survives(t, must(host.ReadFile(path)), host.Options{}); bits[2] == 0 {
				t.Errorf("the check on line %.0f fails", 255*math.Float32frombits(bits[0]))
			}
		})
	}
}

func TestProductsFuseAsWritten(t *testing.T) {
	for _, sum := range []string{
		"a * b + c", "c - a * b", "float(a * b) + c", "(a * b).x + c", "(c, a * b) + c", "a * b + (a = c)", "(c += a * (c = b))",
		"vec2(a * b, 1.0).x + c", "SQUARE + c", "-(a * b) + c",
	} {
		survives(t, fileOf(`#define SQUARE (1.1 * 1.1)
			void main() { float a = gl_FragCoord.x * 1.1, b = gl_FragCoord.y / 0.7, c = -a * b / 1.001; gl_FragColor = vec4(`+sum+`); }`), host.Options{})
	}
}

func TestOrderHoldsAmongManyVariables(t *testing.T) {
	var declarations, sum strings.Builder
	for i := range 300 {
		fmt.Fprintf(&declarations, "float v%d = 1.0; v%[1]d++;", i)
		fmt.Fprintf(&sum, "v%d + ", i)
	}
	text := must(printed("void main() {"+declarations.String()+"gl_FragColor.x = "+sum.String()+"(v0 = 0.0); }", printer.Options{})).Source
	if !strings.Contains(text, "float held = v0 + v1 + ") || !strings.Contains(text, "held + (v0 = 0.0);") {
		t.Errorf("the sum is not worked out before the assignment:\n%s", text[len(text)-3000:])
	}
}

func TestFloatsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	bits := []uint32{0, 1 << 31, 1, 0x007fffff, 0x00800000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc12345, 0x4f000000, 0x4f800001}
	for len(bits) < 12*8*4 {
		bits = append(bits, random.Uint32())
	}
	var pixels []string
	for four := range slices.Chunk(bits, 4) {
		pixels = append(pixels, fmt.Sprintf("uintBitsToFloat(uvec4(%du, %du, %du, %du))", four[0], four[1], four[2], four[3]))
	}
	source := "void main() { gl_FragColor = vec4[](" + strings.Join(pixels, ", ") + ")[int(gl_FragCoord.x) + 12 * (7 - int(gl_FragCoord.y))]; }"
	if got := survives(t, fileOf(source), host.Options{}); !slices.Equal(got, bits) {
		t.Errorf("got %x, want %x", got, bits)
	}
}

func TestDiscardsSurvive(t *testing.T) {
	for _, colour := range []string{"vec4(n)", "vec4(dFdx(float(n)))"} {
		survives(t, fileOf(`int count(int n) { for (;; n++) { if (gl_FragCoord.x < 3.0) discard; if (n > 4) return n; } }
			void main() { int n = count(int(gl_FragCoord.x)); gl_FragColor = `+colour+`; }`), host.Options{})
	}
}

const samplers = `struct Light { float gain; sampler2D shadow; };
uniform Light lights[2];
uniform sampler2D plain, missing;
vec4 read(sampler2D image) { vec2 plain = gl_FragCoord.xy / 256.0; return texture(image, plain) + vec4(textureSize(image, 0), 0, 0); }
vec4 read(Light light) { return read(light.shadow) + light.gain; }
void main() { int second = 1; gl_FragColor = read(lights[second]) + read(plain) + read(missing); }`

func TestSamplersKeepTheirBindings(t *testing.T) {
	survives(t, fileOf(samplers), host.Options{Channels: []host.Channel{{Sampler: "lights[1].shadow", Source: "keyboard"}, {Sampler: "plain", Source: "self"}}})

	var asked []string
	shader := must(printed(samplers, printer.Options{Exact: true, Sampler: func(name string, _ tree.Expr) (string, bool) {
		asked = append(asked, name)
		return map[string]string{"plain": "welkin_mine"}[name], name != "missing"
	}}))
	if want := []string{"lights[1].shadow", "plain", "missing"}; !slices.Equal(asked, want) {
		t.Errorf("asked about %q, want %q", asked, want)
	}
	if len(shader.Samplers) != 1 || shader.Samplers[0].Name != asked[0] || !strings.Contains(shader.Source, "texture(welkin_mine, ") {
		t.Errorf("declares %v in:\n%s", shader.Samplers, shader.Source)
	}
	if got, want := fmt.Sprint(shader.Uniforms[0].Parts), "[{lights[0].gain float 1 0} {lights[1].gain float 1 2}]"; got != want {
		t.Errorf("the parts are %s, want %s", got, want)
	}
	_, err := printed(strings.Replace(samplers, "second = 1", "second = iFrame", 1), printer.Options{})
	if err == nil || !strings.Contains(err.Error(), "test.glsl:6:") {
		t.Errorf("a sampler that varies gives %v", err)
	}
}

func TestEndlessLoopsEnd(t *testing.T) {
	const source = `void main() {
		for (int i = 0; i < 200; i++) gl_FragColor.x++;
		for (int i = 0; i < 2; i++) { gl_FragColor.y++; i = 0; }
		while (true) gl_FragColor.z++;
	}`
	shader := must(printed(source, printer.Options{Exact: true, MaxSteps: 50, Entry: "welkin_main"}))
	text := fmt.Sprintf("%s%sout vec4 colour; void main() { welkin_main(); colour = vec4(%s.xyz, %s); }", shader.Header, shader.Source, shader.Colour, shader.Endless)
	if got, want := shadertest.Pixels(t, text, shadertest.Size(1, 1))[0], [4]float32{200, 50, 0, 1}; got != want || len(shader.Loops) != 2 {
		t.Errorf("got %v, want %v, of %d loops in:\n%s", got, want, len(shader.Loops), text)
	}
}

func TestNestedShortLoopsAreCharged(t *testing.T) {
	const source = `void row() { for (int i = 0; i < 160; i++) gl_FragColor.x++; }
	void main() { for (int i = 0; i < 200; i++) for (int j = 0; j < 200; j++) row(); }`
	shader := must(printed(source, printer.Options{Exact: true, MaxSteps: 56, ChargeNested: true, Entry: "welkin_main"}))
	text := fmt.Sprintf("%s%sout vec4 colour; void main() { welkin_main(); colour = vec4(%s.xyz, %s); }", shader.Header, shader.Source, shader.Colour, shader.Endless)
	// Each row takes a step, and ten more for its 160 passes.
	if got, want := shadertest.Pixels(t, text, shadertest.Size(1, 1))[0], [4]float32{5 * 160, 0, 0, 1}; got != want {
		t.Errorf("got %v, want %v, in:\n%s", got, want, text)
	}
}

func TestReadableText(t *testing.T) {
	shader := must(printed("\ufeff/* By someone.\r\n * Terms: C:\\ */\r\n"+`
#define STEPS (4) // How many.
#define TWICE(x) (2. * (x))
// Licence of the unused.
float unused() { return 1.; }
const int seed = 0x1f; // Any.

// Adds it up.
float total(in vec3 c) {
	float sum = 0;

	// Each step.
	for (int i = 0, n = STEPS; i < n; ++i) { if ((i & seed) == 2) continue; sum += TWICE(c.r) + (c.g * c.b); }
	return ((sum)); /* done */
}
void main() { gl_FragColor = vec4(total(vec3(1, 2, 3))); }`, printer.Options{Output: "colour"}))
	const want = `// By someone.
// Terms: C:

// Licence of the unused.
const int STEPS = 4; // How many.

const int seed = 0x1F; // Any.

// Adds it up.
float total(vec3 c) {
    float sum = 0.0;

    // Each step.
    for (int i = 0, n = STEPS; i < n; ++i) {
        if ((i & seed) == 2) continue;
        sum += 2.0 * c.r + c.g * c.b;
    }
    return sum; // done
}

void main() {
    colour = vec4(total(vec3(1.0, 2.0, 3.0)));
}
`
	if got := shader.Heading + shader.Source; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestNamesLikeABuiltInsAreNumbered(t *testing.T) {
	for _, name := range []string{"memoryBarrier", "groupMemoryBarrier", "atomicCounter", "imageAtomicAdd"} {
		text := must(printed(fmt.Sprintf("void main() { float %s = 1.0; gl_FragColor.x = %[1]s; }", name), printer.Options{})).Source
		if !strings.Contains(text, name+"_2 = 1.0;") {
			t.Error(text)
		}
	}
}

func TestCommentsSwallowNoCode(t *testing.T) {
	for _, end := range []string{"", " ", "\u00a0", "\u3000", "\u2028", "\x0c", "\u00a0\\ "} {
		survives(t, fileOf(fmt.Sprintf("void main() {\n/* above \\%s*/\ngl_FragColor.x = 1.0; /* beside \\%[1]s*/\ngl_FragColor.y = 1.0;\n}", end)), host.Options{})
	}
}

func BenchmarkPrint(b *testing.B) {
	unit := must(hosts.Read(host.Source{File: fileOf(string(must(scene.Source("seascape"))))}, host.Options{})).Image.Unit
	unit.Evaluate = lower.Constants(nil)
	checked := must(lang.Compile(unit))
	for b.Loop() {
		must(printer.Print(checked.Program, printer.Options{
			Exact: true, Sources: checked.Sources, Input: func(v *tree.Var) string { return v.Name },
		}))
	}
}
