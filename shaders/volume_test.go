package shaders_test

import (
	"math"
	"math/cmplx"
	"testing"
)

func TestFogDoesNotDependOnStepLength(t *testing.T) {
	results := sample(t, 256, `
		float hidden(int steps, float growth) {
			vec4 seen = vec4(0);
			for (int i = 0; i < steps; i++) {
				vec2 span = vec2(i, i + 1) / float(steps);
				span *= 6.0 * span;
				seen = wkComposite(seen, vec3(0.5), wkFogDepth(span.x, span.y, 0.1, growth));
			}
			return seen.r + 0.5 * seen.a;
		}`, `
		return vec4(hidden(1, u.x - 0.5), hidden(7, u.x - 0.5), hidden(200, u.x - 0.5), hidden(3, 0.0));`)
	agree(t, results, 1e-4, func(u, _ vec) vec {
		want := 1 - math.Exp(-integrate(0, 6, func(s float64) float64 { return 0.1 * math.Exp((u[0]-0.5)*s) }))
		return vec{want, want, want, 1 - math.Exp(-0.6)}
	})
}

func TestShaftsAgainstAnEvenMarch(t *testing.T) {
	// The lamp shines upwards only.
	results := sample(t, 128, "", `
		WkShaft shaft = wkShaft(vec3(1, 2, 0) + 3.0 * heading(u.xy), heading(v.xy), 0.5, 2.5, vec3(1, 2, 0));
		float lit = 0.0;
		for (int k = 0; k < 200; k++) lit += step(0.0, wkShaftDirection(shaft, (float(k) + 0.5) / 200.0).y) / 200.0;
		return vec4(shaft.glow, shaft.glow * lit, 0, 0);`)
	agree(t, results, 0.005, func(u, v vec) (want vec) {
		for channel, floor := range []float64{math.Inf(-1), 0} {
			want[channel] = integrate(0.5, 2.5, func(s float64) float64 {
				if p := heading(u[0], u[1]).times(3).plus(heading(v[0], v[1]).times(s)); p[1] > floor {
					return 1 / p.dot(p)
				}
				return 0
			})
		}
		return want
	})
}

func TestInversionFractal(t *testing.T) {
	results := sample(t, 256, "", "return vec4(wkInversionFractal(u.xyz - 0.5, 3, 0.8), 0, 0, 0);")
	agree(t, results, 2e-3, func(u, _ vec) (want vec) {
		p := vec{u[0] - 0.5, u[1] - 0.5, u[2] - 0.5}
		z := p
		for range 3 {
			fold := func(x float64) float64 { return 0.8*math.Abs(x)/(z.dot(z)+1e-4) - 0.8 }
			squared := cmplx.Pow(complex(fold(z[1]), fold(z[2])), 2)
			z = vec{imag(squared), fold(z[0]), real(squared)}
			want[0] += math.Exp(-22*math.Abs(z.dot(p))) / 3
		}
		return want
	})
}

func TestSunlightAgainstIntegration(t *testing.T) {
	results := sample(t, 128, "", `
		float angle = 1.5 * u.x * u.x;
		return vec4(wkSunlight(vec3(cos(angle), sin(angle), 0), 5.0 * u.y, 2.0), 0);`)
	agree(t, results, 0.025, func(u, _ vec) (want vec) {
		const earth = 6371
		sin, cos := math.Sincos(1.5 * u[0] * u[0])
		mass := func(density func(height float64) float64) float64 {
			return integrate(0, 30, func(root float64) float64 {
				s := root * root
				return 2 * root * density(math.Hypot(s*cos, earth+5*u[1]+s*sin)-earth)
			})
		}
		air := mass(func(h float64) float64 { return math.Exp(-h / 8) })
		dust := mass(func(h float64) float64 { return math.Exp(-h / 1.2) })
		ozone := mass(func(h float64) float64 { return max(1-math.Abs(h-22)/15, 0) / 15 })
		for c, rayleigh := range []float64{5.8e-3, 13.6e-3, 33.1e-3} {
			want[c] = math.Exp(-rayleigh*air - 2*0.0088*dust - []float64{0.024, 0.028, 0.0013}[c]*ozone)
		}
		return want
	})
}

func TestSkyIsBlueAndSunsetRed(t *testing.T) {
	results := sample(t, 1024, "", `
		vec3 noon = vec3(0, 0.8, 0.6), dusk = normalize(vec3(0, 0.02, 1));
		vec3 overhead = wkAtmosphere(vec3(0, 1, 0), noon, 1.0), sunset = wkAtmosphere(dusk, dusk, 1.0);
		vec3 anywhere = wkAtmosphere(heading(u.xy), heading(v.xy), 0.2 + 5.0 * u.z);
		return vec4(overhead.b / overhead.r, sunset.r / sunset.b, min(anywhere.r, min(anywhere.g, anywhere.b)), 0);`)
	within(t, "blue over red at noon", results[0][0], 2, 5.8)
	within(t, "red over blue at sunset", results[0][1], 3, 100)
	within(t, "the least light", summarise(results, 2).low, 0, 1e-3)
}

func TestSea(t *testing.T) {
	const decls = "WkSea sea(vec2 p, float blur) { return wkSea(p, 1, 16, 20.0, 0.06, blur, 7.0); }"
	slopesAgree(t, sample(t, 1024, decls, `
		vec2 p = 100.0 * u.xy, along = normalize(v.xy - 0.5);
		return vec4(dot(sea(p, 0.0).slope, along), (sea(p + 0.02 * along, 0.0).height - sea(p - 0.02 * along, 0.0).height) / 0.04, 0, 0);`), 0)

	results := sample(t, 1<<13, decls, `
		WkSea sharp = sea(2000.0 * u.xy, 0.0), blurred = sea(2000.0 * u.xy, 50.0);
		return vec4(sharp.height, dot(sharp.slope, sharp.slope), blurred.roughness, abs(blurred.height) + sharp.roughness);`)
	spans(t, "height", summarise(results, 0), -1.25*0.06*20, 1.25*0.06*20, 0.5)
	slope := math.Sqrt(summarise(results, 1).mean)
	near(t, "the roughness that stands for blurred waves", results[0][2], slope, 0.05*slope)
	near(t, "what should have faded", summarise(results, 3).high, 0, 0)
}

// Deep water carries a wave of length L in the time √(2πL/g).
func TestWavesMoveAtTheirTrueSpeed(t *testing.T) {
	results := sample(t, 256, "float height(vec2 p, float time) { return wkSea(p, 0, 1, 30.0, 0.05, 0.0, time).height; }", `
		float period = sqrt(WK_TAU * 30.0 / 9.81);
		vec2 p = 100.0 * u.xy;
		return vec4(height(p, 0.0), height(p, period), height(p, 0.5 * period), wkWaveLayer(50.0 * u.x, 0, 50.0 * u.y));`)
	near(t, "the correlation after a period", correlation(results, 0, 1), 1, 1e-4)
	within(t, "the correlation after half of one", correlation(results, 0, 2), -1, -0.9)
	spans(t, "wkWaveLayer", summarise(results, 3), -1, 1, 0.85)
}
