package host

import (
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A Projection lays every direction out in one picture. The empty one is the shader's own view.
type Projection string

const (
	// Equirect has longitude across and latitude up, with +Z at the centre and +X to its right.
	Equirect Projection = "equirect"
	// EquirectX is Equirect turned a quarter, so that +X is at the centre, as Unity has it.
	EquirectX Projection = "equirect-x"
	// CubeStrip has the faces +X, -X, +Y, -Y, +Z and -Z side by side, each as a cubemap's file holds it.
	CubeStrip Projection = "cube"
)

const equirectRays = `
	vec2 welkin_position = gl_FragCoord.xy, welkin_angles = (welkin_position / iResolution.xy - 0.5) * radians(vec2(360.0, 180.0));
	vec3 welkin_direction = vec3(sin(welkin_angles.x), 0.0, cos(welkin_angles.x)) * cos(welkin_angles.y);
	welkin_direction.y = sin(welkin_angles.y);`

// rays holds the GLSL that finds a pixel's welkin_position and welkin_direction.
var rays = map[Projection]string{
	Equirect: equirectRays,
	EquirectX: equirectRays + `
	welkin_direction.xz = vec2(welkin_direction.z, -welkin_direction.x);`,
	CubeStrip: `
	int welkin_face = min(int(gl_FragCoord.x) / int(iResolution.y), 5);
	vec2 welkin_position = vec2(gl_FragCoord.x - float(welkin_face) * iResolution.y, iResolution.y - gl_FragCoord.y);
	float s = 2.0 * welkin_position.x / iResolution.y - 1.0, t = 2.0 * welkin_position.y / iResolution.y - 1.0;
	vec3 welkin_direction = normalize(` + faceDirections + `[welkin_face]);`,
}

// Macro returns the name that is defined to tell a shader how its pixels are laid out, or "" for its own view.
func (p Projection) Macro() string {
	return map[Projection]string{Equirect: "WK_PROJECTION_EQUIRECT", EquirectX: "WK_PROJECTION_EQUIRECT", CubeStrip: "WK_PROJECTION_CUBE"}[p]
}

// Check says what is wrong with a projection's name, if anything.
func (p Projection) Check() error {
	if p != "" && rays[p] == "" {
		return fmt.Errorf("there is no projection %q; they are %s, %s and %s", string(p), Equirect, EquirectX, CubeStrip)
	}
	return nil
}

// ShaderWidth returns the width that a shader is told of when it draws a picture of this size.
func (p Projection) ShaderWidth(width, height int) (int, error) {
	if p != CubeStrip {
		return width, nil
	}
	if width != texture.CubeFaces*height {
		return 0, fmt.Errorf("cannot draw a cube at %dx%d: its six square faces lie side by side, as in %dx%[2]d", width, height, texture.CubeFaces*height)
	}
	return height, nil
}

// Projected returns a shader whose image is all that s shows around the origin: by the image's own
// mainCubemap or mainVR, or else by its Cube A tab.
func (s *Shader) Projected(projection Projection) (*Shader, error) {
	if err := projection.Check(); err != nil || projection == "" {
		return s, err
	}
	if s.Image.Unit.Link != nil {
		return nil, fmt.Errorf("%s is a Unity shader, and a projection needs GLSL with mainCubemap or mainVR", s.Name)
	}
	image := *s.Image
	if i := slices.IndexFunc(s.Buffers, func(p *Pass) bool { return p.Cube }); i >= 0 && !image.HasRays() {
		image = s.Buffers[i].flattened()
	}
	entry := func(name, direction string) lang.Entry {
		return lang.Entry{Name: name, Main: fmt.Sprintf(`%s%s
	vec3 welkin_origin = vec3(0.0), welkin_ray = %s;
	%s(welkin_colour, welkin_position, welkin_origin, welkin_ray);
}`, partMain, rays[projection], direction, name)}
	}
	// A headset looks along -Z, with +X to the right.
	image.Unit.Entries = []lang.Entry{entry("mainCubemap", "welkin_direction"), entry("mainVR", "vec3(welkin_direction.xy, -welkin_direction.z)")}
	image.Unit.Defines = append(slices.Clone(image.Unit.Defines), lang.Define{Name: projection.Macro(), Value: "1"})
	projected := *s
	projected.Image = &image
	return &projected, nil
}

// HasRays reports whether a pass's own files name a function that a projection would call.
func (p *Pass) HasRays() bool {
	return p.Mentions("mainVR") || p.Mentions("mainCubemap")
}

// flattened returns a pass whose mainCubemap shows what a cube's pass draws. That is the pass itself, at
// any size and in full floats, unless it feeds back: then running it again would be a step too many.
func (p *Pass) flattened() Pass {
	for _, input := range p.Inputs {
		if input.Buffer == p {
			const show = "uniform samplerCube cube; void mainCubemap(out vec4 colour, vec2 position, vec3 origin, vec3 ray) { colour = texture(cube, ray); }"
			return Pass{
				Unit: lang.Unit{Files: []lang.File{{Name: "<cubemap>", Text: []byte(show)}}, Host: p.Unit.Host}, Uniforms: p.Uniforms,
				Inputs: map[string]Input{"cube": {Buffer: p, Filter: texture.Linear}},
			}
		}
	}
	flat := *p
	flat.Cube = false
	return flat
}
