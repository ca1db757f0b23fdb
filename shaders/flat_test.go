package shaders_test

import (
	"math"
	"testing"
)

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
