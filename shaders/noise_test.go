package shaders_test

import (
	"fmt"
	"math"
	"testing"
)

// eachNoise runs a test for every noise in every dimension. In decls, NOISE and GRAD name the
// noise, T is its type of point, and place(u) is a point within 40 cells of the origin.
func eachNoise(t *testing.T, test func(t *testing.T, noise, decls string)) {
	for _, noise := range []string{"Value", "Perlin", "Simplex", "Cellular"} {
		for axes := 2; axes <= 4; axes++ {
			t.Run(fmt.Sprintf("%s%dD", noise, axes), func(t *testing.T) {
				t.Parallel()
				test(t, noise, fmt.Sprintf("#define NOISE wk%s\n#define GRAD wk%[1]sGrad\n#define T vec%d\n#define AXES %[2]d\n", noise, axes)+
					"T place(vec4 u) { return T(80.0 * u - 40.0); }\n")
			})
		}
	}
}

func TestNoiseRangeMeanAndSeeds(t *testing.T) {
	eachNoise(t, func(t *testing.T, noise, decls string) {
		results := sample(t, 1<<15, decls, "T p = place(u); return vec4(NOISE(p), NOISE(p, 1), NOISE(p + 3.0), 0);")
		s := summarise(results, 0)
		spans(t, "value", s, -1, 1, 0.9)
		within(t, "the deviation", s.deviation, 0.28, 0.5)
		if noise != "Cellular" {
			near(t, "the mean", s.mean, 0, 0.02)
		}
		near(t, "the correlation between seeds", correlation(results, 0, 1), 0, 0.04)
		near(t, "the correlation three cells apart", correlation(results, 0, 2), 0, 0.04)
	})
}

// Each row of samples walks a line through several cells; a seam would be a step far steeper than
// the noise. Odd rows have a period, and cross its border.
func TestNoiseIsContinuous(t *testing.T) {
	eachNoise(t, func(t *testing.T, _, decls string) {
		const walk, stride, steepest = 2048, 0.002, 12
		results := sample(t, 16*walk, decls, fmt.Sprintf(`
			int line = i / %d;
			T along = normalize(T(wkRandom(line, 1) - 0.5)), p = T(wkRandom(line, 2)) + along * (float(i %% %[1]d) * %g - 2.0);
			return vec4(NOISE(p, 0, T(line %% 2 * 3)));`, walk, stride))
		for i := range results {
			if i%walk != 0 {
				near(t, fmt.Sprint("the step to sample ", i), results[i][0]-results[i-1][0], 0, steepest*stride)
			}
		}
	})
}

func TestNoiseRepeats(t *testing.T) {
	eachNoise(t, func(t *testing.T, _, decls string) {
		results := sample(t, 1<<12, decls, `
			T p = 0.25 * place(u), period = T(vec4(5.0, 7.3, 1.0, 4.0)), loop = T(0), lap = T(0);
			loop[AXES - 1] = 6.0;
			lap.x = 6.0;
			T laps = floor(T(v) * 5.0) - 2.0;
			float looped = NOISE(p, 3, loop);
			return vec4(NOISE(p + laps * period, 3, period) - NOISE(p, 3, period), NOISE(p + loop, 3, loop) - looped,
				looped, NOISE(p + lap, 3, loop));`)
		for _, result := range results {
			near(t, "the change over whole periods", result[0], 0, 2e-4)
			near(t, "the change over one loop of the last axis", result[1], 0, 2e-4)
		}
		near(t, "the correlation along an axis with no period", correlation(results, 2, 3), 0, 0.2)
	})
}

// slopesAgree takes an exact derivative in channel 0 and a finite difference in channel 1. A share
// of the samples may straddle a crease, where the difference means nothing.
func slopesAgree(t *testing.T, results []vec, creased float64) {
	t.Helper()
	size := summarise(results, 0).deviation
	within(t, "the typical slope", size, 0.02, 10)
	var wrong float64
	for _, result := range results {
		if math.Abs(result[0]-result[1]) > 0.02*size {
			wrong++
		}
	}
	within(t, "the share of slopes that differ", wrong/float64(len(results)), 0, creased)
}

func TestNoiseGradients(t *testing.T) {
	eachNoise(t, func(t *testing.T, noise, decls string) {
		results := sample(t, 1<<12, decls, `
			T p = 0.1 * place(u), along = normalize(T(v - 0.5)), period = T(i % 2) * T(vec4(2.6, 4.0, 3.3, 5.0)), gradient;
			GRAD(p, 2, period, gradient);
			return vec4(dot(gradient, along), (NOISE(p + 0.001 * along, 2, period) - NOISE(p - 0.001 * along, 2, period)) / 0.002, 0, 0);`)
		slopesAgree(t, results, map[string]float64{"Cellular": 0.01}[noise])
	})
}

// Noise at whole coordinates is the bare hash, where any pattern in it is plainest.
func TestLatticeHasNoPattern(t *testing.T) {
	for _, lag := range []string{"vec3(1, 0, 0)", "vec3(0, 1, 0)", "vec3(0, 0, 1)", "vec3(1, 1, 0)", "vec3(16, 0, 0)", "vec3(0, 256, 0)"} {
		results := sample(t, 1<<15, "", `
			vec3 p = vec3(i & 31, (i >> 5) & 31, i >> 10) - 16.0;
			return vec4(wkValue(p), wkValue(p + `+lag+`), 0, 0);`)
		near(t, "the correlation at "+lag, correlation(results, 0, 1), 0, 0.025)
		near(t, "the deviation", summarise(results, 0).deviation, 1/math.Sqrt(3), 0.01)
	}
}

func TestRandomIsUniformAndIndependent(t *testing.T) {
	results := sample(t, 1<<15, "", "return wkRandom(ivec2(i & 255, i >> 8) - 64, 5);")
	for a := range 4 {
		s := summarise(results, a)
		spans(t, "number", s, 0, 1, 0.999)
		near(t, "the mean", s.mean, 0.5, 0.007)
		near(t, "the deviation", s.deviation, 1/math.Sqrt(12), 0.004)
		for b := range a {
			near(t, "the correlation", correlation(results, a, b), 0, 0.025)
		}
	}
}

// Following the gradient back by the distance must land on the point itself.
func TestCellsFindTheirPoint(t *testing.T) {
	results := sample(t, 1<<12, "", `
		vec3 p = 20.0 * u.xyz - 10.0;
		WkCells here = wkCells(p, 4), there = wkCells(p - here.nearest * here.gradient.xyz, 4);
		return vec4(here.nearest, here.second, there.nearest, there.id - here.id);`)
	for _, result := range results {
		within(t, "the second distance", result[1], result[0], 1)
		if result[0] < 1 {
			near(t, "the distance at the point", result[2], 0, 1e-4)
			near(t, "the change of id", result[3], 0, 0)
		}
	}
}

func TestCurlHasNoDivergence(t *testing.T) {
	for _, axes := range []int{2, 3} {
		results := sample(t, 1<<10, fmt.Sprintf("#define T vec%d\n#define AXES %[1]d", axes), `
			T p = T(8.0 * u - 4.0);
			vec2 sums = vec2(0);
			for (int a = 0; a < AXES; a++) {
				T h = T(0);
				h[a] = 0.001;
				float slope = (wkCurl(p + h, 1)[a] - wkCurl(p - h, 1)[a]) / 0.002;
				sums += vec2(slope, abs(slope));
			}
			return vec4(sums, 0, 0);`)
		terms := summarise(results, 1).mean
		within(t, "the size of the divergence's terms", terms, 1, 30)
		within(t, "the divergence", summarise(results, 0).deviation, 0, 0.01*terms)
	}
}

func TestSumsOverOwnNoise(t *testing.T) {
	results := sample(t, 256, `
		#define MINE sin(p.x) * cos(p.y)
		WK_DEFINE_FBM(plain, vec2, MINE)
		WK_DEFINE_TURBULENCE(absolute, vec2, MINE)
		WK_DEFINE_RIDGED(ridged, vec2, MINE)
		WK_DEFINE_MARBLE(sine, vec2, MINE)`, `
		WkOctaves o = WkOctaves(4, 0.6, 1.9, 0.4, vec4(1, 2, 0, 0));
		vec2 p = 5.0 * u.xy;
		return vec4(plain(p, 0, o), absolute(p, 0, o), ridged(p, 0, o), sine(p, 0, o));`)
	agree(t, results, 1e-4, func(u, _ vec) (want vec) {
		x, y := 5*u[0], 5*u[1]
		sin, cos := math.Sincos(0.4)
		for _, weight := range []float64{1, 0.6, 0.36, 0.216} {
			n := math.Sin(x) * math.Cos(y)
			want = want.plus(vec{n, math.Abs(n), math.Pow(1-math.Abs(n), 2)}.times(weight / 2.176))
			x, y = 1.9*(cos*x-sin*y)+1, 1.9*(sin*x+cos*y)+2
		}
		want[3] = math.Sin(2 * math.Pi * (5*u[0] + 1.2*want[1]))
		return want
	})
}

func TestSums(t *testing.T) {
	for axes := 2; axes <= 4; axes++ {
		decls := fmt.Sprintf(`#define T vec%d
			const T PERIOD = T(vec4(4.0, 6.5, 3.0, 5.0));
			vec4 sums(T p, T period) {
				WkOctaves o = wkOctaves(3, 0.5, 2.3);
				return vec4(wkFbm(p, 1, period, o), wkTurbulence(p, 1, period, o), wkRidged(p, 1, period, o), wkMarble(p, 1, period, o));
			}`, axes)
		t.Run(fmt.Sprintf("%dD", axes), func(t *testing.T) {
			t.Parallel()
			results := sample(t, 1<<13, decls, "return sums(T(80.0 * u), T(0));")
			for channel, low := range []float64{-1, 0, 0, -1} {
				spans(t, fmt.Sprint("sum ", channel), summarise(results, channel), low, 1, 0.65)
			}

			results = sample(t, 1<<10, decls, "T p = T(4.0 * u); return sums(p + PERIOD * (floor(T(v) * 3.0) - 1.0), PERIOD) - sums(p, PERIOD);")
			agree(t, results, 1e-3, func(_, _ vec) vec { return vec{} })

			slopesAgree(t, sample(t, 1<<10, decls, `
				T p = T(4.0 * u), along = normalize(T(v - 0.5)), gradient;
				WkOctaves o = wkOctaves(3, 0.6, 1.8);
				wkFbmGrad(p, 1, o, gradient);
				return vec4(dot(gradient, along), (wkFbm(p + 0.001 * along, 1, o) - wkFbm(p - 0.001 * along, 1, o)) / 0.002, 0, 0);`), 0)
		})
	}
}

func TestWarp(t *testing.T) {
	results := sample(t, 1<<10, "", `
		vec2 p = 4.0 * u.xy, period = vec2(4, 5);
		WkOctaves o = wkOctaves(3);
		WkWarp warp = wkWarp(p, 0, o, 0.8, v.xy);
		float tiled = wkWarp(p, 0, period, o, 0.8, v.xy).value;
		return vec4(warp.value - wkFbm(p + 0.8 * warp.second, 0, o), wkWarp(p + period, 0, period, o, 0.8, v.xy).value - tiled, warp.second);`)
	for _, result := range results {
		near(t, "the difference from the sum at the pushed point", result[0], 0, 1e-4)
		near(t, "the change over a period", result[1], 0, 1e-3)
	}
	within(t, "the size of the push", summarise(results, 2).deviation, 0.1, 0.5)
	near(t, "the correlation of the push's axes", correlation(results, 2, 3), 0, 0.3)
}

func TestCloudFields(t *testing.T) {
	results := sample(t, 1<<13, "", `
		float time = 100.0 * v.x;
		return vec4(wkCloudShape(60.0 * u.xy, 0, time), wkCloudLight(60.0 * u.xy, 0, time),
			wkSkyDome(heading(u.xy), 0, 5, time), wkGridNoise(60.0 * u.xyz, 0, 4, 0.3, time));`)
	for channel, want := range []struct {
		name      string
		low, mean float64
	}{{"wkCloudShape", -1, 0}, {"wkCloudLight", 0, 0.5}, {"wkSkyDome", 0, 0.5}, {"wkGridNoise", 0, 0.48}} {
		s := summarise(results, channel)
		spans(t, want.name, s, want.low, 1, 0.6)
		near(t, "the mean of "+want.name, s.mean, want.mean, 0.03)
	}
	near(t, "the correlation of shape and light", correlation(results, 0, 1), 0, 0.05)
}
