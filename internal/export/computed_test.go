package export

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// withTable returns a shader whose image looks up the computed texture t, inside its edges and beyond them.
func withTable(words, texel, lookup string) lang.File {
	sides := "2"
	if strings.Contains(words, "vec3") {
		sides = "3"
	}
	return fileOf("uniform float gain = 0.3;\nfloat count;\nuniform vec2 tResolution;\nuniform sampler" + sides + "D t;\n#pragma welkin pass t = draw " + words + `
		vec4 own(sampler` + sides + "D s, vec" + sides + ` p) { return texture(s, p / vec` + sides + `(textureSize(s, 0))); }
		vec4 draw(vec` + sides + " p) { vec4 c = sin(dot(p, p) * gain + vec4(0, 1, 2, iTime)); " + texel + `; return c; }
		void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy * 3.1 - 1.03; c = ` + lookup + "; }")
}

// computedCases gives each shader the number of buffers that it takes on Shadertoy.
var computedCases = map[string]struct {
	lang.File
	buffers int
}{
	"clamp":   {withTable("size(7, 5)", "", "texture(t, uv) + tResolution.xyxy"), 0},
	"repeat":  {withTable("size(1000, 5) repeat nearest half", "", "textureLodOffset(t, uv, 2.0, ivec2(2, -1))"), 0},
	"mirror":  {withTable("size(iResolution.xy / 3.0) mirror", "", "textureProj(t, vec3(uv, 0.8)) + own(t, p)"), 0},
	"fetch":   {withTable("size(7, 5) byte", "", "texelFetch(t, ivec2(p) - 2, 0) + texelFetchOffset(t, ivec2(p), 0, ivec2(1))"), 0},
	"volume":  {withTable("size(vec3(3, 4, 5)) repeat", "", "texture(t, vec3(uv, uv.x * uv.y))"), 0},
	"size":    {withTable("size(9, 5) mipmap", "", "vec4(textureSize(t, 0), textureSize(t, 1))"), 0},
	"whole":   {withTable("", "", "texture(t, uv)"), 1},
	"nearest": {withTable("nearest mirror byte", "c += 0.5 * own(t, p + 1.0)", "texture(t, uv)"), 1},
	"global":  {withTable("size(7, 5) repeat", "c += count++", "texture(t, uv) + count++"), 1},
	"steps":   {withTable("size(7, 5) steps(3)", "c += own(t, p.yx) + float(wkStep)", "texture(t, uv)"), 3},
	"running": {withTable("steps(2) feedback", "c += 0.5 * own(t, p + 1.0)", "texture(t, uv)"), 2},
	"chain": {fileOf(`uniform sampler2D a, _a, b, c, d, e;
		#pragma welkin pass a = drawA size(4, 4)
		#pragma welkin pass _a = drawB size(6, 3)
		#pragma welkin pass b = drawC
		#pragma welkin pass c = drawC
		#pragma welkin pass d = drawC
		#pragma welkin pass e = drawC
		vec2 drawA(vec2 p) { return p * iTime; }
		vec3 drawB(vec2 p) { return texture(a, p / 5.0).yxw; }
		float drawC(vec2 p) { return texture(_a, p / 20.0).x; }
		void mainImage(out vec4 o, vec2 p) { p /= 30.0; o = texture(b, p) + texture(c, p) + texture(d, p) + texture(e, p); }`), 1},
}

func TestComputedTexturesReadBack(t *testing.T) {
	for name, c := range computedCases {
		t.Run(name, func(t *testing.T) {
			want := drawn(t, c.File, host.Options{}, true).Floats
			for _, format := range []Format{ShadertoyJSON, GLSL} {
				text := exported(t, c.File, host.Options{}, format)
				if got := strings.Count(text, `"type": "buffer"`); format == ShadertoyJSON && got != c.buffers {
					t.Errorf("it takes %d buffers, and not %d", got, c.buffers)
				}
				// The sampler takes a coordinate within 1/512 of a texel's centre to be that centre.
				if !slices.EqualFunc(drawn(t, fileOf(text), host.Options{}, true).Floats, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.01 }) {
					t.Errorf("this draws another picture:\n%s", text)
				}
			}
		})
	}
}

func TestComputedTexturesThatShadertoyCannotHold(t *testing.T) {
	for want, file := range map[string]lang.File{
		"since it has mipmaps;":                          withTable("size(8, 8) mipmap", "", "texture(t, uv)"),
		"it is 700x8 when the picture.*it has steps":     withTable("size(700, 8) steps(2)", "", "texture(t, uv)"),
		"each of its 5 steps":                            withTable("steps(5)", "", "texture(t, uv)"),
		"its number of steps follows the picture's size": withTable("steps(iResolution.x / 600.0)", "", "texture(t, uv)"),
		"it is a volume.*it is read a frame late":        withTable("size(vec3(4))", "c += own(t, p)", "texture(t, uv.xyx)"),
		"it is a volume.*the global 'count'":             withTable("size(vec3(4))", "count++", "texture(t, uv.xyx)"),
		"it is a volume.*derivatives":                    withTable("size(vec3(4))", "c = dFdx(c)", "texture(t, uv.xyx)"),
		"since it discards;":                             withTable("", "if (p.x > 3.0) discard", "texture(t, uv)"),
	} {
		_, _, err := Export(must(shader.Load(shader.Spec{Source: shadertest.Source(string(file.Text)), Goal: shader.ForEverything})), Shadertoy)
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
