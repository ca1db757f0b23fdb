package shaders_test

import (
	"math"
	"testing"
)

func TestFormulas(t *testing.T) {
	for expression, want := range map[string]vec{
		"wkRemap(3.0, vec2(1, 2), vec2(10, 0)), wkRamp(4.0, 2.0, 2.5), wkRamp(0.0, 1.0, 7.0), 0": {-10, 0.75, 1},
		"wkRotation(0.5 * WK_PI) * vec2(1, 0), wkCentred(vec2(400, 0), vec2(400, 200))":          {0, 1, 1, -0.5},
		"wkRotation(WK_TAU / 3.0, normalize(vec3(1))) * vec3(1, 2, 3), 0":                        {3, 1, 2},

		"wkCutOut(vec2(1, 2), vec2(0.25, 0.5)), 0": {0.25, 0.375, 0.375},
		"wkCutOut(vec2(-1, 2), vec2(1)), 0":        {0, 1, 0},
		"wkCutOut(vec2(WK_MISS), vec2(1)), 0":      {0, 0, 1},

		"wkFresnel(vec3(0, 1, 0), vec3(0, 1, 0), 0.02), wkFresnel(vec3(0, 1, 0), vec3(0.866, 0.5, 0), 0.0), 0, 0": {0.02, 1.0 / 32},
		"wkAttenuation(0.0, 2.0), wkAttenuation(2.0, 2.0), wkHorizonGlow(-0.2, 0.1), 0":                           {1, 0.5, 0.25},
		"wkDensityStep(-2.0, 1.0, 3.0), wkDensityStep(-0.5, 1.0, 3.0), wkDensityStep(0.5, 1.0, 3.0), 0":           {3, 2, 1},
		"wkDensityLight(1.0, 0.9, 0.2), wkDensityLight(1.0, 1.1, 0.2), wkOpaque(vec4(0.99)), wkOpaque(vec4(1))":   {0.5, 0, 0, 1},

		"wkPalette(1.0 / 3.0), wkLuminance(vec3(1))":                                                  {0.25, 1, 0.25, 1},
		"wkToSrgb(vec3(0.001, 0.18, 2.0)), wkSaturation(vec3(0.8, 0.4, 0.2))":                         {0.01292, 0.46136, 1, 0.75},
		"wkFromSrgb(vec3(0.02, 0.5, 1.0)), 0":                                                         {0.001548, 0.21404, 1},
		"wkVignette(vec2(0.5), 0.3), wkVignette(vec2(0, 1), 0.3), wkToneMap(vec3(0.18)).r, 0":         {1, 0.7, 0.18},
		"wkToneMap(vec3(1e6, 0, 0)), wkToneMap(vec3(-1)).r":                                           {1, 1, 1, 0},
		"wkChecker(vec2(0.5)), wkChecker(vec2(1.5, 0.5)), wkChecker(vec2(-0.5)), wkChecker(v.xy*1e6)": {0, 1, 0, 0.5},
	} {
		t.Run(expression, func(t *testing.T) {
			agree(t, sample(t, 2*sampleWidth, "", "return vec4("+expression+");"), 1e-3, func(_, _ vec) vec { return want })
		})
	}
}

func TestCheckerAgainstSupersampling(t *testing.T) {
	results := sample(t, 256, "", "return vec4(wkChecker(20.0 * u.xy - 10.0, vec2(0.05 + 4.0 * v.x * v.x, 0), vec2(0, 0.05 + 2.0 * v.y)), 0, 0, 0);")
	agree(t, results, 0.015, func(u, v vec) (want vec) {
		const n = 200
		for i := range n * n {
			x := 20*u[0] - 10 + (0.05+4*v[0]*v[0])*((float64(i%n)+0.5)/n-0.5)
			y := 20*u[1] - 10 + (0.05+2*v[1])*((float64(i/n)+0.5)/n-0.5)
			want[0] += float64(int(math.Floor(x)+math.Floor(y))&1) / (n * n)
		}
		return want
	})
}

func TestShapeAreas(t *testing.T) {
	results := sample(t, 1<<15, "", `
		vec2 p = 4.0 * u.xy - 2.0;
		float cloud = wkDiscCloud(p, i & 7, 0.01), outside = float(abs(p.x) > 1.1 || abs(p.y - 0.55) > 0.56);
		return 16.0 * vec4(wkDisc(p, 1.0, 0.1), wkCorona(p, 1.0, 9, 2.0, 0.01), cloud, cloud * outside);`)
	near(t, "the disc's area", summarise(results, 0).mean, math.Pi, 0.02)
	near(t, "the corona's area", summarise(results, 1).mean, math.Pi*(1+(0.155*0.155+0.045*0.045)/2), 0.02)
	within(t, "the cloud's area", summarise(results, 2).mean, 0.9, 1.6)
	near(t, "cloud outside its box", summarise(results, 3).high, 0, 0)
}

func TestVividMixKeepsSaturation(t *testing.T) {
	results := sample(t, 256, "", `
		vec3 a = vec3(0.9, 0.2, 0.1), b = vec3(0.1, 0.8, 0.4), vivid = wkVividMix(a, b, u.x);
		return vec4(wkSaturation(vivid), distance(wkVividMix(a, b, 0.0), a), distance(wkVividMix(a, b, 1.0), b), max(vivid.r, vivid.g));`)
	agree(t, results, 1e-4, func(u, _ vec) vec {
		return vec{8.0/9 + u[0]*(7.0/8-8.0/9), 0, 0, max(0.9-0.8*u[0], 0.2+0.6*u[0])}
	})
}

func TestToneMapRises(t *testing.T) {
	results := sample(t, 256, "", "return vec4(wkToneMap(vec3(1.0, 0.5, 0.1) * exp2(float(i) / 16.0 - 8.0)), 0);")
	for i := 1; i < len(results); i++ {
		for c := range 3 {
			within(t, "the next brighter value", results[i][c], results[i-1][c]+1e-7, 1)
		}
	}
}

// Over an 8 by 8 patch, a dithered and rounded grey averages to the grey itself.
func TestDitherRemovesBands(t *testing.T) {
	results := sample(t, 256, "", `
		float sum = 0.0;
		for (int k = 0; k < 64; k++) sum += floor(255.0 * wkDither(vec3(u.x), floor(4000.0 * v.xy) + vec2(k & 7, k >> 3) + 0.5).g + 0.5);
		return vec4(sum / 64.0, 0, 0, 0);`)
	agree(t, results, 0.07, func(u, _ vec) vec { return vec{255 * u[0]} })
}
