package shaders_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/shaders"
)

// drawSea draws opensea's own numbers, from the top row down, under settings written as name=value.
func drawSea(t *testing.T, more string, width, height int, settings ...string) (pixels []vec) {
	t.Helper()
	source := read(t, shaders.Scenes, "opensea.glsl")
	if more != "" {
		source = "#define mainImage unused\n" + source + "#undef mainImage\n" + more
	}
	floats := shadertest.Draw(t, source, shadertest.Size(width, height).AtTime(3), render.Options{Floats: true}, settings...).Floats
	for i := 0; i < len(floats); i += 4 {
		pixels = append(pixels, vec{float64(floats[i]), float64(floats[i+1]), float64(floats[i+2]), float64(floats[i+3])})
	}
	return pixels
}

// survey runs body at side² places `p`, scattered over 20 km of the open sea.
func survey(t *testing.T, side int, body string, settings ...string) []vec {
	t.Helper()
	return drawSea(t, `vec4 probe(vec2 p) {`+body+`}
		void mainImage(out vec4 c, vec2 at) {
			vec4 u = wkRandom(ivec2(at), 5);
			c = probe(2e4 * (u.xy - 0.5) + u.zw);
		}`, side, side, settings...)
}

func TestOpenSeaHeights(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ wind, fetch, swell float64 }{{10, 100, 0}, {25, 300, 0}, {12, 3, 0}, {8, 50, 2}} {
		heights := survey(t, 128, "return vec4(seaHeight(p));", fmt.Sprint("wind=", c.wind), fmt.Sprint("fetch=", c.fetch), fmt.Sprint("swell=", c.swell))
		got, want := 4*summarise(heights, 0).deviation, math.Hypot(jonswapHeight(c.wind, c.fetch, 1000), c.swell)
		t.Logf("%v: %.3f m, against %.3f m", c, got, want)
		near(t, fmt.Sprint("the significant height at ", c), got, want, 0.06*want)
	}
}

// The same variance must come out whether the waves are drawn as shapes, or are too small to see.
func TestSlopesAreCoxAndMunks(t *testing.T) {
	t.Parallel()
	for _, wind := range []float64{0, 3, 7, 14, 25} {
		results := survey(t, 128, `
			Wk_Water water = wk_waterAt(p, 1.0);
			Wk_Slopes near = wk_slopesAt(water, 0.001, wk_gust(p, 0.001)), far = wk_slopesAt(water, 3.0, wk_gust(p, 3.0));
			return vec4(near.mean * near.mean + near.variance, dot(far.mean, far.mean) + far.variance.x + far.variance.y, dot(near.mean, near.mean));`,
			fmt.Sprint("wind=", wind))
		along, across := summarise(results, 0).mean, summarise(results, 1).mean
		far, drawn, want := summarise(results, 2).mean, summarise(results, 3).mean, coxMunk(wind)
		t.Logf("%g m/s, over Cox and Munk's: %.2f near, %.2f far, %.2f as shapes; along over across %.2f", wind, (along+across)/want, far/want, drawn/want, along/across)
		near(t, fmt.Sprint("the variance close up at ", wind), (along+across)/want, 1, 0.15)
		near(t, fmt.Sprint("the variance far off at ", wind), far/want, 1, 0.15)
		within(t, fmt.Sprint("the share that is drawn as shapes at ", wind), drawn/want, 0.75, 1.15)
		if wind >= 7 {
			near(t, "the variance along the wind over that across it", along/across, 0.00316*wind/(0.003+0.00192*wind), 0.4)
		}
	}
}

func TestFoamCoverOfTheOpenSea(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ wind, fetch float64 }{{7, 200}, {10, 200}, {15, 200}, {20, 200}, {28, 200}, {15, 3}} {
		results := survey(t, 320, `
			Wk_Water water = wk_waterAt(p, 1.0);
			float density = wk_foamDensity(water, 0.02), opacity = wk_foamOpacity(wk_laces(water.rests[2], 0.02), density, 0.02);
			return vec4(density, opacity > 0.1, opacity, wk_foamOpacity(vec3(1.0), density, 9.0));`, fmt.Sprint("wind=", c.wind), fmt.Sprint("fetch=", c.fetch))
		density, white := summarise(results, 0).mean/monahan(c.wind), summarise(results, 1).mean/monahan(c.wind)
		change := summarise(results, 3).mean / summarise(results, 2).mean
		t.Logf("%v, over Monahan's: a density of %.2f, and %.2f shows; far foam is %.2f of near", c, density, white, change)
		near(t, fmt.Sprint("the density at ", c), density, 1, 0.3)
		near(t, fmt.Sprint("the share that shows white at ", c), white, 1, 0.3)
		near(t, fmt.Sprint("far foam over near at ", c), change, 1, 0.3)
	}
}

// A plain tile would match itself exactly, one span away.
func TestNoCascadeRepeats(t *testing.T) {
	t.Parallel()
	results := survey(t, 128, `
		float span = wk_cascade(1).span.x;
		return vec4(wk_arrivedAt(wk_arrived1, 1, p).y, wk_arrivedAt(wk_arrived1, 1, p + vec2(span, 0)).y,
			wk_arrivedAt(wk_arrived1, 1, p + vec2(0, span)).y, wk_arrivedAt(wk_arrived1, 1, p + vec2(span, -span)).y);`)
	for neighbour := 1; neighbour < 4; neighbour++ {
		t.Log(correlation(results, 0, neighbour))
		near(t, fmt.Sprint("the correlation with neighbour ", neighbour), correlation(results, 0, neighbour), 0, 0.5)
	}
}

// A boat must float on the sea that is drawn, so a slow march against seaHeight must find what a pixel sees.
func TestPixelsSeeSeaHeight(t *testing.T) {
	t.Parallel()
	results := drawSea(t, `void mainImage(out vec4 c, vec2 at) {
		WkView view = wkView(wkDirection(11.0 * at.x, -4.0 - 2.6 * at.y), 0.0005);
		float reach = 0.0;
		while (8.0 + reach * view.direction.y > seaHeight(reach * view.direction.xz)) reach += 0.01;
		c = vec4(wk_seaInPixel(view).reach, reach, 0, 0);
	}`, 32, 32, "wind=14", "cameraHeight=8")
	astray := 0
	for _, r := range results {
		if math.Abs(r[0]/r[1]-1) > 0.01 {
			astray++
		}
	}
	within(t, "the share of pixels more than 1% out", float64(astray)/float64(len(results)), 0, 0.02)
}

// From high up no wave shows, and the glitter is Cox and Munk's formula. Only the sun's light is counted.
func TestGlitterFromAbove(t *testing.T) {
	t.Parallel()
	const wind, height = 6.0, 60.0
	results := drawSea(t, `void mainImage(out vec4 c, vec2 at) {
		vec3 toEye = wkDirection(180.0, 35.0 + 10.0 * at.x);
		vec2 p = 3e4 * wkRandom(ivec2(at), 1).xy;
		Wk_Water water = wk_waterAt(p, 0.0);
		Wk_Weather dark = Wk_Weather(1.0, 0.0, 0.0, Wk_Lamp(wkDirection(0.0, 60.0), vec3(0.0))), lit = dark;
		lit.lamp.illuminance = vec3(1.0);
		c = vec4(wk_seaLight(water, lit, toEye, 50.0, 0.5) - wk_seaLight(water, dark, toEye, 50.0, 0.5), 1.0);
	}`, 5, 256, fmt.Sprint("wind=", wind), "cover=0")
	for column := range 5 {
		var got float64
		for row := range 256 {
			got += results[row*5+column][0] / 256
		}
		eye := (40 + 10*float64(column)) * math.Pi / 180
		tilt, incidence := (eye-height*math.Pi/180)/2, (math.Pi-eye-height*math.Pi/180)/2
		refracted := math.Asin(math.Sin(incidence) / 1.34)
		fresnel := (math.Pow(math.Sin(incidence-refracted)/math.Sin(incidence+refracted), 2) + math.Pow(math.Tan(incidence-refracted)/math.Tan(incidence+refracted), 2)) / 2
		along, across := 0.00316*wind, 0.003+0.00192*wind // the sun is across the wind
		chance := math.Exp(-0.5*math.Pow(math.Tan(tilt), 2)/across) / (2 * math.Pi * math.Sqrt(along*across))
		want := fresnel * chance / (4 * math.Sin(eye) * math.Pow(math.Cos(tilt), 4))
		t.Logf("from %.0f°: %.4f, against %.4f", eye*180/math.Pi, got, want)
		near(t, "the glitter over Cox and Munk's", got/want, 1, 0.2)
	}
}

// The rows under the horizon must be what a picture with 25 times the pixels averages to.
func TestTheHorizonDoesNotAlias(t *testing.T) {
	t.Parallel()
	const width, height, finer = 96, 8, 5
	settings := []string{"cover=0", "sunHeight=30", "sunBearing=120", "cameraPitch=-0.3", "cameraFov=0.7", "wind=7"}
	coarse, fine := drawSea(t, "", width, height, settings...), drawSea(t, "", finer*width, finer*height, settings...)
	var squares float64
	for i, got := range coarse {
		var want float64
		for j := range finer * finer {
			want += fine[(i/width*finer+j/finer)*finer*width+i%width*finer+j%finer][1] / (finer * finer)
		}
		squares += math.Pow(got[1]/want-1, 2) / (width * height)
	}
	t.Log(math.Sqrt(squares))
	within(t, "the relative error", math.Sqrt(squares), 0, 0.1)
}

func TestSeasNeedNoEarlierFrame(t *testing.T) {
	for _, name := range []string{"waves", "opensea"} {
		program, err := shadertest.Load(read(t, shaders.Scenes, name+".glsl"))
		if err != nil {
			t.Fatal(err)
		}
		for _, pass := range program.Passes {
			for _, binding := range pass.Bindings {
				if pass.ReadsLate(binding) {
					t.Errorf("in %s, %s reads %s from the frame before", name, pass.Name, binding.Name)
				}
			}
		}
	}
}

func TestOpenSeaStaysFinite(t *testing.T) {
	t.Parallel()
	for _, settings := range [][]string{
		{"wind=0", "swell=0", "fetch=0", "depth=0", "swellPeriod=0", "choppiness=0", "cameraHeight=0", "sunHeight=90"},
		{"wind=36", "swell=10", "fetch=6000", "choppiness=2.4", "cameraHeight=0.5", "sunHeight=0"},
		{"wind=-5", "swell=-1", "depth=1", "cameraHeight=24000", "sunHeight=-90", "moonHeight=-90"},
	} {
		// The grid has both poles and the horizon.
		for i, p := range drawSea(t, "void mainImage(out vec4 c, vec2 at) { c = wkOcean(wkView(wkDirection(45.0 * floor(at.x), 11.25 * floor(at.y) - 90.0), 0.002)).rgbr; }", 8, 17, settings...) {
			within(t, fmt.Sprint("pixel ", i, " with ", settings), min(p[0], p[1], p[2]), 0, 1e6)
		}
	}
}

// A frame of opensea should take at most twice as long as seascape.
func BenchmarkSeas(b *testing.B) {
	for _, c := range []struct {
		name          string
		width, height int
	}{{"seascape", 640, 360}, {"opensea", 640, 360}, {"waves", 512, 512}} {
		b.Run(c.name, func(b *testing.B) {
			renderer, err := shadertest.Compile(read(b, shaders.Scenes, c.name+".glsl"), render.Options{})
			if err != nil {
				b.Fatal(err)
			}
			picture, time := renderer.NewPicture(c.width, c.height), 0.0
			next := func() {
				time += 0.25
				if err := renderer.Draw(b.Context(), shadertest.Size(c.width, c.height).AtTime(time), picture); err != nil {
					b.Fatal(err)
				}
			}
			next() // draws the tables
			for b.Loop() {
				next()
			}
		})
	}
}
