package shaders_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/shaders"
)

// pixelOf gives the direction of a pixel's centre, and its exact solid angle. Rows count from the top. The plain view
// faces north, and sees 90° from top to bottom.
func pixelOf(projection host.Projection, column, row, width, height int) (direction vec, solidAngle float64) {
	x, y, w, h := float64(column)+0.5, float64(row)+0.5, float64(width), float64(height)
	if projection == host.Equirect || projection == host.EquirectX {
		centre := map[host.Projection]float64{host.EquirectX: 90}[projection]
		return compass(centre+360*x/w-180, 90-180*y/h), 2 * math.Pi / w * (math.Cos(math.Pi*(y-0.5)/h) - math.Cos(math.Pi*(y+0.5)/h))
	}
	s, t, face := (2*x-w)/h, 2*y/h-1, 4
	if projection == host.CubeStrip {
		s, face = 2*math.Mod(x, h)/h-1, column/height
	}
	corner := func(ds, dt float64) float64 {
		return math.Atan((s + ds/h) * (t + dt/h) / vec{s + ds/h, t + dt/h, 1}.length())
	}
	direction = []vec{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}[face]
	return direction.times(1 / direction.length()), corner(1, 1) + corner(-1, -1) - corner(1, -1) - corner(-1, 1)
}

// lighting returns a function that draws a picture, and adds up the green that it casts on a surface with each normal.
func lighting(t *testing.T, source string, projection host.Projection, sampling render.Sampling, settings ...string) func(render.Frame, ...vec) []float64 {
	t.Helper()
	set, err := param.Parse(settings...)
	if err != nil {
		t.Fatal(err)
	}
	program, err := shader.Load(shader.Spec{Source: shadertest.Source(source), Projection: projection, Settings: set})
	if err != nil {
		t.Fatal(err)
	}
	r, err := render.New(program, render.Options{Floats: true, Sampling: sampling})
	if err != nil {
		t.Fatal(err)
	}
	return func(frame render.Frame, normals ...vec) []float64 {
		picture, sums := r.NewPicture(frame.Width, frame.Height), make([]float64, len(normals))
		if err := r.Draw(t.Context(), frame, picture); err != nil {
			t.Fatal(err)
		}
		for i := range frame.Width * frame.Height {
			if green := float64(picture.Floats[4*i+1]); green != 0 {
				direction, solidAngle := pixelOf(projection, i%frame.Width, i/frame.Width, frame.Width, frame.Height)
				for k, normal := range normals {
					sums[k] += green * solidAngle * max(direction.dot(normal), 0)
				}
			}
		}
		return sums
	}
}

var up = vec{0, 1}

func TestADiscGivesItsLightAtAnySize(t *testing.T) {
	t.Parallel()
	// As bearing and height. They include the pole, the seam, and a cube's edges and corner.
	suns := [][2]float64{{20, 0.9}, {-33, 4}, {8, 17}, {0, 30}, {180, 40}, {-179, 61}, {100, 84}, {0, 90}, {45, 20}, {90, 45}, {45, 35.26}, {137, 33}}
	places := ""
	for _, sun := range suns {
		places += fmt.Sprintf("vec2(%g, %g), ", sun[0], sun[1])
	}
	source := `#include <welkin/disc.glsl>
		vec4 disc(WkView view) {
			vec2 sun = vec2[](` + places + `vec2(0))[int(iTime)];
			return vec4(wkSunDisc(view, wkDirection(sun.x, sun.y), 0.005) / WK_PI);
		}
		void mainCubemap(out vec4 c, vec2 at, vec3 origin, vec3 direction) { c = disc(wkPanoramaView(direction)); }
		void mainImage(out vec4 c, vec2 at) { c = disc(wkView(0.0, 0.0, 90.0, at, iResolution.xy)); }`
	for _, c := range []struct {
		projection host.Projection
		samples    int
		sizes      [][2]int
	}{
		{host.Equirect, 1, [][2]int{{16, 8}, {15, 7}, {33, 16}, {20, 40}, {64, 9}, {64, 32}, {600, 300}}},
		{host.EquirectX, 4, [][2]int{{18, 8}, {31, 15}}},
		{host.CubeStrip, 1, [][2]int{{48, 8}, {42, 7}, {96, 16}, {900, 150}}},
		{host.CubeStrip, 4, [][2]int{{48, 8}}},
		{"", 1, [][2]int{{16, 8}, {15, 9}, {64, 36}, {200, 200}}},
	} {
		light := lighting(t, source, c.projection, render.Sampling{Samples: c.samples})
		for _, size := range c.sizes {
			for i, sun := range suns {
				if c.projection == "" && i > 3 {
					break // The rest are out of view.
				}
				toSun, tolerance := compass(sun[0], sun[1]), 0.012
				got := light(shadertest.Size(size[0], size[1]).AtTime(float64(i)), toSun, up)
				if size[1] > 100 {
					tolerance = 0.025 // Here it is a small soft disc, which the pixels at a pole or a corner sample unevenly.
				}
				what := fmt.Sprintf("%q at %v, with the sun at %v: the light ", c.projection, size, sun)
				near(t, what+"on a surface that faces it", got[0], 1, tolerance)
				// A plain view's rows need not follow the horizon, so only a panorama looks after a light that is within a row of it.
				if c.projection != "" || sun[1] > 90/float64(size[1]) {
					near(t, what+"on level ground", got[1]/toSun[1], 1, tolerance)
				}
			}
		}
	}
}

// The same clouds hide the sun, however far coarse pixels spread it.
func TestCloudsHideTheSameSunAtAnySize(t *testing.T) {
	t.Parallel()
	const source = `#include <welkin/sky.glsl>
		void mainCubemap(out vec4 c, vec2 at, vec3 origin, vec3 direction) { WkView view = wkPanoramaView(direction); c.rgb = wkSky(view) - wkCloudySky(view); }
		void mainImage(out vec4 c, vec2 at) { WkView view = wkView(100.0, 35.0, 1.0, at, iResolution.xy); c.rgb = wkSky(view) - wkCloudySky(view); }`
	coarse := lighting(t, source, host.Equirect, render.Sampling{})
	r, err := shadertest.Compile(source, render.Options{Floats: true})
	if err != nil {
		t.Fatal(err)
	}
	const side = 32
	var seen []float64
	for moment := range 8 {
		picture, want := r.NewPicture(side, side), 0.0
		if err := r.Draw(t.Context(), shadertest.Size(side, side).AtTime(300*float64(moment)), picture); err != nil {
			t.Fatal(err)
		}
		for p := range slices.Chunk(picture.Floats, 4) {
			want += float64(p[1]) * math.Pow(math.Pi/180/side, 2)
		}
		near(t, "the sun's light in a panorama", coarse(shadertest.Size(32, 16).AtTime(300*float64(moment)), compass(100, 35))[0], want, 0.2)
		seen = append(seen, want)
	}
	within(t, "the least of the sun", slices.Min(seen), 0, 1)
	within(t, "the most of the sun", slices.Max(seen), 7, 10)
}

func TestAPanoramaLightsTheGroundAlikeAtAnySize(t *testing.T) {
	for _, scene := range []string{"skybox", "seascape"} {
		t.Run(scene, func(t *testing.T) {
			t.Parallel()
			light := lighting(t, read(t, shaders.Scenes, scene+".glsl"), host.Equirect, render.Sampling{}, "cover=0", "sunHeight=50")
			want := light(shadertest.Size(128, 64), up)[0]
			for _, size := range [][2]int{{32, 16}, {16, 8}, {15, 7}} {
				near(t, fmt.Sprint("the share at ", size), light(shadertest.Size(size[0], size[1]), up)[0]/want, 1, 0.015)
			}
		})
	}
}

func TestAnOvercastLightsTheGroundAlikeAtAnySize(t *testing.T) {
	t.Parallel()
	light := lighting(t, read(t, shaders.Scenes, "skybox.glsl"), host.Equirect, render.Sampling{}, "cover=1")
	near(t, "the share at 16x8", light(shadertest.Size(16, 8), up)[0]/light(shadertest.Size(96, 48), up)[0], 1, 0.05)
}
