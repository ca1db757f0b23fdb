package shaders_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/shaders"
)

// skyShader wraps a body that returns a vec3. It sees its pixel `at`, and `view`, of a panorama of the upper half of
// the sky whose pixels all have the same solid angle.
const skyShader = `#include <welkin/sky.glsl>
vec3 probe(vec2 at, WkView view) { %s }
void mainImage(out vec4 colour, vec2 at) {
    vec2 uv = at / iResolution.xy;
    colour = vec4(probe(at, wkView(wkDirection(360.0 * uv.x, degrees(asin(uv.y))), 0.01)), 1.0);
}`

// skyPixels returns a shader's own numbers, from the top row down.
func skyPixels(t *testing.T, source string, frame render.Frame, sampling render.Sampling, settings ...string) (pixels []vec) {
	t.Helper()
	floats := shadertest.Draw(t, source, frame, render.Options{Floats: true, Sampling: sampling}, settings...).Floats
	for p := range slices.Chunk(floats, 4) {
		pixels = append(pixels, vec{float64(p[0]), float64(p[1]), float64(p[2])})
	}
	return pixels
}

func skyProbe(t *testing.T, width, height int, body string, settings ...string) []vec {
	t.Helper()
	return skyPixels(t, fmt.Sprintf(skyShader, body), shadertest.Size(width, height), render.Sampling{}, settings...)
}

// discLight adds up the green of a close-up of the sun or the moon, less the sky. It also returns the brightest red,
// and the solid angle that is more than half as bright.
func discLight(t *testing.T, side int, sampling render.Sampling, settings ...string) (illuminance, peak, solidAngle float64) {
	const fov = 5
	settings = append(settings, "cover=0", "cameraPitch=60", fmt.Sprint("cameraFov=", fov))
	pixels := skyPixels(t, read(t, shaders.Scenes, "skybox.glsl"), shadertest.Size(side, side), sampling, settings...)
	pixel, peak := math.Pow(2*math.Tan(fov*math.Pi/360)/float64(side), 2), summarise(pixels, 0).high
	for _, p := range pixels {
		illuminance += (p[1] - pixels[0][1]) * pixel
		if p[0] > peak/2 {
			solidAngle += pixel
		}
	}
	return illuminance, peak, solidAngle
}

func TestSunKeepsItsSizeAndEnergy(t *testing.T) {
	t.Parallel()
	sun := []string{"sunHeight=60", "sunBearing=0"}
	want := 13.01 * referenceColours[1].sunlight(vec{0, groundRadius + 0.08}, compass(0, 60), 1000)
	coarse, _, _ := discLight(t, 9, render.Sampling{}, sun...)
	fine, peak, solidAngle := discLight(t, 200, render.Sampling{}, sun...)
	half, halfPeak, _ := discLight(t, 200, render.Sampling{Half: true}, sun...)
	near(t, "the light of a coarse picture", coarse/want, 1, 0.02)
	near(t, "the light of a fine picture", fine/want, 1, 0.01)
	near(t, "the light in half floats", half/want, 1, 0.01)
	near(t, "the sun's width in degrees", 2*math.Sqrt(solidAngle/math.Pi)*180/math.Pi, 0.533, 0.01)
	within(t, "its radiance", peak, 150_000, 220_000)
	within(t, "its radiance in half floats", halfPeak, 50_000, 65_000)
}

// A full moon gives about a quarter of a lux, and a half moon about a tenth of that.
func TestMoonHasItsPhase(t *testing.T) {
	t.Parallel()
	night := []string{"sunHeight=-40", "moonHeight=60", "moonBearing=0"}
	full, _, _ := discLight(t, 200, render.Sampling{}, append(night, "moonPhase=1")...)
	half, _, halfAngle := discLight(t, 200, render.Sampling{}, append(night, "moonPhase=0.5")...)
	within(t, "a full moon's lux", 1e4*full, 0.2, 0.32)
	within(t, "a half moon's share of that", half/full, 0.07, 0.12)
	near(t, "the share of its disc that is lit", halfAngle/(math.Pi*0.0045*0.0045), 0.5, 0.08)
}

const cloudOpacity = "return vec3(wk_marchClouds(view.direction, view.pixel, wk_layerSpan(view.direction.y)).opacity);"

func TestCoverRunsFromClearToOvercast(t *testing.T) {
	t.Parallel()
	clear := skyProbe(t, 64, 16, "return abs(wkCloudySky(view) / wkClearSky(view.direction) - 1.0);", "cover=0", "cirrus=1", "storm=1")
	within(t, "the most that no cover changes the sky", summarise(clear, 1).high, 0, 1e-4)
	// The wind brings other clouds at each moment, so the mean is over much of the field.
	for _, cover := range []float64{0.25, 0.5, 0.75} {
		r, err := shadertest.Compile(fmt.Sprintf(skyShader, cloudOpacity), render.Options{Floats: true}, fmt.Sprint("cover=", cover), "windBearing=57")
		if err != nil {
			t.Fatal(err)
		}
		const moments = 24
		picture, hidden := r.NewPicture(32, 16), 0.0
		for i := range moments {
			if err := r.Draw(t.Context(), shadertest.Size(32, 16).AtTime(600*float64(i)), picture); err != nil {
				t.Fatal(err)
			}
			for p := range slices.Chunk(picture.Floats, 4) {
				hidden += float64(p[0]) / (32 * 16 * moments)
			}
		}
		near(t, "the share of the sky that is hidden", hidden, cover, 0.1)
	}
	overcast := skyProbe(t, 128, 32, cloudOpacity, "cover=1")
	within(t, "the thinnest part of an overcast", summarise(overcast, 0).low, 1, 1)
}

func TestCloudsMoveWithTheWindAndNotWithTheSun(t *testing.T) {
	t.Parallel()
	morning := skyProbe(t, 64, 16, cloudOpacity, "sunHeight=10", "sunBearing=90")
	if night := skyProbe(t, 64, 16, cloudOpacity, "sunHeight=-40", "sunBearing=0"); !slices.Equal(morning, night) {
		t.Error("the sun changes the clouds' shapes")
	}
	within(t, "the clouds' contrast", summarise(morning, 0).deviation, 0.2, 0.5)

	// The wind aloft is 1.6 times that at 10 m, so in 100 s a wind of 10 m/s to the east carries shadows 1,600 m.
	shadows := func(east, time float64) []vec {
		body := fmt.Sprintf("return vec3(wkCloudShadow(vec3(300.0 * at.x + %.1f, 0.0, 300.0 * at.y)));", east)
		return skyPixels(t, fmt.Sprintf(skyShader, body), shadertest.Size(64, 64).AtTime(time), render.Sampling{}, "wind=10")
	}
	before, after := shadows(0, 0), shadows(1600, 100)
	within(t, "the shadows' contrast", summarise(before, 0).deviation, 0.2, 0.5)
	for i := range before {
		if math.Abs(before[i][0]-after[i][0]) > 0.01 {
			t.Fatalf("shadow %d was %v, and downwind is %v", i, before[i][0], after[i][0])
		}
	}
}

func TestAmbientLightIsTheSkyAddedUp(t *testing.T) {
	t.Parallel()
	for _, cover := range []string{"cover=0.5", "cover=1"} {
		pixels := skyProbe(t, 256, 64, `vec3 east = vec3(1, 0, 0);
			float ground = 0.5 * wkSkyAmbient(vec3(0, -1, 0)).g, sky = WK_TAU * wkCloudySky(view).g;
			return vec3(sky * view.direction.y / wkSkyAmbient(vec3(0, 1, 0)).g,
				(sky * wkDiffuse(east, view.direction) + ground) / wkSkyAmbient(east).g, view.direction.y * sky / WK_PI / wk_meanSky().g);`, cover)
		near(t, cover+": the sum over the ambient light, facing up", summarise(pixels, 0).mean, 1, 0.03)
		near(t, cover+": the same facing east", summarise(pixels, 1).mean, 1, 0.03)
		near(t, cover+": the sum over the estimate that lights the ground", summarise(pixels, 2).mean, 1, 0.3)
	}
}

func TestAerialPerspectiveMatchesAMarch(t *testing.T) {
	t.Parallel()
	ratios := skyProbe(t, 32, 32, `vec3 direction = wkDirection(11.0 * at.x, 0.6 * mod(7.0 * at.x, 32.0) - 1.0);
		float metres = 50.0 * at.y * at.y;
		WkAir air = wkAirScatter(0.001 * cameraHeight, direction, wkSunDirection(), 0.001 * metres, 200);
		return wkAerialPerspective(vec3(0.2), direction, metres) / (0.2 * air.through + wk_sunInSpace * air.light);`, "cover=0", "cameraHeight=1000")
	for c := range 3 {
		within(t, "the least ratio", summarise(ratios, c).low, 0.95, 1)
		within(t, "the greatest ratio", summarise(ratios, c).high, 1, 1.05)
	}
}

// The table of running means stands for a march through the clouds' shadows, weighted as wk_litShare weighs it.
func TestShaftsMatchAMarch(t *testing.T) {
	t.Parallel()
	results := skyProbe(t, 256, 8, `vec3 direction = wkDirection(360.0 * at.x / 256.0, at.y);
		vec2 sum = vec2(0.0);
		for (float km = 0.01; km < 6.0; km += 0.02)
			sum += exp(-km * (1.0 / 20.0 + direction.y / 2.5)) * vec2(wkCloudShadow(vec3(0, cameraHeight, 0) + 1000.0 * km * direction), 1.0);
		float table = wk_litShare(direction, 6.0);
		return vec3(table, sum.x / sum.y, abs(table - sum.x / sum.y));`, "cover=0.6")
	within(t, "the shafts' contrast", summarise(results, 1).deviation, 0.1, 0.5)
	within(t, "their mean error", summarise(results, 2).mean, 0, 0.02)
}

// The parameters take values at, inside and just outside their ranges.
func TestSkyStaysFinite(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	program, err := shadertest.Load(read(t, shaders.Scenes, "skybox.glsl"))
	if err != nil {
		t.Fatal(err)
	}
	for range 6 {
		var settings []string
		for _, p := range program.Parameters() {
			if p.Range != nil && p.Name != "seed" {
				settings = append(settings, fmt.Sprintf("%s=%.4f", p.Name, nearRange(random, p.Default[0], p.Range[0], p.Range[1])))
			}
		}
		const body = `view.direction.y *= mod(at.x, 2.0) < 1.0 ? 1.0 : -1.0;
			return vec3(wkSky(view).r, wkSkyAmbient(view.direction).g, wkSkyExposure() * wkAerialPerspective(vec3(1), view.direction, 40.0 * at.x * at.x).b);`
		for _, p := range skyProbe(t, 48, 24, body, settings...) {
			if !(min(p[0], p[1], p[2]) >= 0) || math.IsInf(p.length(), 0) {
				t.Fatalf("a pixel is %v with %v", p, settings)
			}
		}
	}
}

// A frame of skybox should take no longer than one of seascape. "first" also compiles, and draws every table.
func BenchmarkSkybox(b *testing.B) {
	for _, c := range []struct {
		name, scene string
		settings    []string
	}{
		{"seascape", "seascape", nil}, {"fair", "skybox", nil}, {"overcast", "skybox", []string{"cover=1"}},
		{"storm", "skybox", []string{"storm=1", "cover=0.7"}}, {"night", "skybox", []string{"sunHeight=-30"}}, {"first", "skybox", nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			var r *render.Renderer
			frame := func(width, height, index int) {
				var err error
				if r == nil || c.name == "first" {
					if r, err = shadertest.Compile(read(b, shaders.Scenes, c.scene+".glsl"), render.Options{}, c.settings...); err != nil {
						b.Fatal(err)
					}
				}
				if err = r.Draw(b.Context(), shadertest.Size(width, height).AtIndex(index), r.NewPicture(width, height)); err != nil {
					b.Fatal(err)
				}
			}
			frame(2, 2, 0)
			for i := 1; b.Loop(); i++ {
				frame(1280, 720, i)
			}
		})
	}
}

// A device that cannot filter whole floats keeps the tables in half floats, which are exact only from 2⁻¹⁴ to 65504.
func TestSkyTablesFitHalfFloats(t *testing.T) {
	t.Parallel()
	const body = `vec2 uv = at / iResolution.xy;
		vec4 greens = vec4(textureLod(wk_skyTable, uv, 0.0).g, textureLod(wk_fadeTable, uv.xyy, 0.0).g,
			textureLod(wk_dome, uv, 0.0).g, textureLod(wk_ambientTable, vec2(uv.x, 0.8), 0.0).g);
		return vec3(min(min(greens.x, greens.y), min(greens.z, greens.w)), max(max(greens.x, greens.y), max(greens.z, greens.w)), 0);`
	for _, sun := range []string{"sunHeight=-4", "sunHeight=-30"} {
		pixels := skyProbe(t, 16, 8, body, sun, "moonHeight=-20", "cover=0")
		within(t, "the least with "+sun, summarise(pixels, 0).low, 0x1p-14, 1)
		within(t, "the most with "+sun, summarise(pixels, 1).high, 0x1p-14, 65504)
	}
}
