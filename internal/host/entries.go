package host

import (
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

const (
	CubeSide = 1024
	// SoundSide is the side of a block of sound, which is drawn as a square with its samples in rows.
	SoundSide = 256
)

const partMain = "layout(location = 0) out vec4 welkin_colour;\nuniform int " + lang.LayerUniform + ";\nvoid main() {\n"

// faceDirections is the GLSL of the way to the point (s, t), each from -1 to 1, on each face of a cube.
const faceDirections = "vec3[6](vec3(1.0, -t, -s), vec3(-1.0, -t, s), vec3(s, 1.0, t), vec3(s, -1.0, -t), vec3(s, -t, 1.0), vec3(-s, -t, -1.0))"

// MainCubemap is the entry of a pass that draws the faces of a cube.
var MainCubemap = lang.Entry{Name: "mainCubemap", Main: partMain + fmt.Sprintf(`
	vec2 welkin_position = gl_FragCoord.xy;
	float s = gl_FragCoord.x / %[1]d.0 - 1.0, t = gl_FragCoord.y / %[1]d.0 - 1.0;
	vec3 welkin_origin = vec3(0.0), welkin_direction = normalize(%[3]s[%[2]s]);
	mainCubemap(welkin_colour, welkin_position, welkin_origin, welkin_direction);
}`, CubeSide/2, lang.LayerUniform, faceDirections)}

var soundByTimeAlone = syntax.Pattern(`\bvec2\s+mainSound\s*\([^,)]*\)`)

// MainSound returns the entry for a sound. Older ones take no sample number.
func MainSound(files []lang.File) lang.Entry {
	arguments := "welkin_sample, welkin_time"
	if slices.ContainsFunc(files, func(f lang.File) bool { return soundByTimeAlone().Match(WithoutComments(f.Text)) }) {
		arguments = "welkin_time"
	}
	return lang.Entry{Name: "mainSound", Main: partMain + fmt.Sprintf(`
	int welkin_sample = (%s * %d + int(gl_FragCoord.y)) * %[2]d + int(gl_FragCoord.x);
	float welkin_time = float(welkin_sample) / iSampleRate;
	welkin_colour = vec4(mainSound(%s), 0.0, 1.0);
}`, lang.LayerUniform, SoundSide, arguments)}
}
