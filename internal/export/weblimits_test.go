package export

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

func TestScenesKeepWithinWebGL(t *testing.T) {
	declaration := regexp.MustCompile(`uniform \w+ [iu]?sampler`)
	for _, name := range scene.Names() {
		description, warnings, err := Describe(loaded(host.Source{File: sceneFile(name)}))
		if err != nil || warnings != nil && strings.Contains(warnings.Error(), "WebGL") {
			t.Fatalf("%s gives the error %v and the warnings %v", name, err, warnings)
		}
		for _, pass := range description.Passes {
			if count := len(declaration.FindAllString(pass.Code.Source, -1)); count > 16 {
				t.Errorf("the pass '%s' of %s declares %d samplers", pass.Name, name, count)
			}
		}
	}
}

// withManyTables returns a shader that adds up so many tables, each with the same options.
func withManyTables(count int, options string) string {
	var declarations, sum string
	for i := range count {
		declarations += fmt.Sprintf("uniform sampler2D t%d;\n#pragma welkin pass t%[1]d = fill %s\n", i, options)
		sum += fmt.Sprintf("c += texture(t%d, p);", i)
	}
	return declarations + "vec4 fill(vec2 p) { return p.xyxy; }\nvoid mainImage(out vec4 c, vec2 p) { " + sum + " }"
}

func TestPageWarnsPastWebGLsLimits(t *testing.T) {
	const matrices = "uniform mat4 list[%d]; void mainImage(out vec4 c, vec2 p) { c = list[int(p.x)][0]; }"
	const volume = "uniform sampler3D t;\n#pragma welkin pass t = fill size(2, 2, %d)\nvec4 fill(vec3 p) { return p.xyzz; }\n" +
		"void mainImage(out vec4 c, vec2 p) { c = texture(t, p.xyx); }"
	for source, want := range map[string]string{
		withManyTables(16, ""): "", withManyTables(17, ""): "'Image' needs 17 textures at once, and WebGL 2 promises only 16",
		withManyTables(17, "size(4, 4)"):   "",
		withManyTables(1, "size(2048, 1)"): "", withManyTables(1, "size(2049, 1)"): "'t0' needs 2049 texels",
		fmt.Sprintf(volume, 256): "", fmt.Sprintf(volume, 257): "'t' needs 257 texels",
		fmt.Sprintf(matrices, 55): "", fmt.Sprintf(matrices, 56): "'Image' needs 225 vectors",
	} {
		_, warnings, err := Describe(loaded(shadertest.Source(source)))
		if err != nil || (warnings == nil) != (want == "") || warnings != nil && !strings.Contains(warnings.Error(), want) {
			t.Errorf("got the error %v and the warnings %v, and not %q, for\n%s", err, warnings, want, source)
		}
	}
}

// Each band of rows shows one kind of lookup, and each band of columns one table. The coordinates run past both ends, and
// never fall on the line between two texels.
func TestTablesInArrays(t *testing.T) {
	source := `uniform float gain = 1.0;
		vec4 pattern(vec2 p, float n) { return gain * fract(vec4(p * vec2(0.37, 0.23), p.x * p.y * 0.11, 0) + 0.29 * n); }
		vec4 show(sampler2D t, vec2 p) {
			vec2 at = mod(p, vec2(4, 6)) * vec2(0.7731, 0.5317) - 1.3;
			ivec2 size = textureSize(t, 0);
			switch (int(p.y) / 6) {
			case 0: return textureLod(t, at, 0.0);
			case 1: return textureLodOffset(t, at, 1.0, ivec2(1, -2));
			case 2: return textureProjLod(t, vec4(at, 7, 2), 0.0);
			case 3: return textureProjGradOffset(t, vec3(at, 3), vec2(0), vec2(0), ivec2(-1, 1));
			case 4: return texelFetchOffset(t, size - ivec2(p) % ivec2(4, 6), 0, ivec2(1, 0));
			}
			return texture(t, at, -16.0) * float(size.x + size.y) / 24.0;
		}
		`
	var cases string
	for i := range 18 {
		options := fmt.Sprintf("size(%d, %d) %s", 5+i%4, 12-i%5, []string{"repeat", "clamp", "mirror"}[i%3])
		if i%2 == 1 {
			options += " nearest byte"
		}
		if i >= 12 {
			options = "size(8, 8) mipmap repeat"
		}
		source += fmt.Sprintf("uniform sampler2D t%d;\n#pragma welkin pass t%[1]d = fill%[1]d %s\nvec4 fill%[1]d(vec2 p) { return pattern(p, %[1]d.0); }\n", i, options)
		if cases += fmt.Sprintf("if (int(p.x) / 4 == %d) c += show(t%[1]d, p);\n", i); i < 13 {
			// These follow the picture's size, so they cannot be layers, and leave the others only three units.
			source += fmt.Sprintf("uniform sampler2D whole%d;\n#pragma welkin pass whole%[1]d = fill%[1]d\n", i)
			cases += fmt.Sprintf("c += 0.01 * texelFetch(whole%d, ivec2(p), 0);\n", i)
		}
	}
	program := loaded(shadertest.Source(source + "void mainImage(out vec4 c, vec2 p) {\n" + cases + "}"))
	p := newBrowser(t).open(t, pageOf(t, program), sixteenUnits)
	p.seek()
	p.shows(program, pageFrame, 2, 1)
	p.run(`welkin.set("gain", 0.5)`)
	p.shows(must(program.With(must(param.Parse("gain=0.5")))), pageFrame, 2, 1)
}
