package shaders_test

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCompassCamera(t *testing.T) {
	// The middle of the top edge is half the field of view above the pitch, on the same bearing.
	results := sample(t, 256, "", `
		WkView top = wkView(720.0 * u.x - 360.0, 180.0 * u.y - 90.0, 5.0 + 135.0 * u.z, vec2(150, 200), vec2(300, 200));
		return vec4(top.direction, top.pixel);`)
	agree(t, results, 1e-5, func(u, _ vec) vec {
		half := (5 + 135*u[2]) * math.Pi / 360
		east, north := math.Sincos(4 * math.Pi * u[0])
		up, level := math.Sincos(math.Pi*(u[1]-0.5) + half)
		return vec{east * level, up, north * level, math.Sin(half) / 100}
	})
	// Facing east, south is on the right.
	right := sample(t, 64, "", "return vec4(wkView(90.0, 0.0, 90.0, vec2(200, 150), vec2(200, 300)).direction, 0);")
	agree(t, right, 1e-5, func(_, _ vec) vec { return vec{math.Sqrt(0.5), 0, -math.Sqrt(0.5)} })
}

func TestPathCameraFollowsThePath(t *testing.T) {
	results := sample(t, 1024, "", `
		float z = 500.0 * u.x;
		vec3 eye;
		mat3 camera = wkPathCamera(z, 3, 2.0, 4.0, eye);
		vec3 later = eye + camera[2] * 4.0 / camera[2].z;
		return vec4(distance(eye, vec3(2.0 * wkPath(z, 3), z)), distance(later.xy, 2.0 * wkPath(z + 4.0, 3)), wkPath(z, 3));`)
	near(t, "the eye's distance from the path", summarise(results, 0).high, 0, 1e-4)
	near(t, "the target's distance from the path", summarise(results, 1).high, 0, 1e-3)
	spans(t, "x", summarise(results, 2), -1, 1, 0.8)
	spans(t, "y", summarise(results, 3), -1, 1, 0.8)
}

func TestHits(t *testing.T) {
	results := sample(t, 1024, "", `
		vec3 origin = 4.0 * u.xyz - 2.0, direction = heading(v.xy);
		vec2 hits = wkHitSphere(origin, direction, vec4(0.5, 0, 0, 1.5));
		float plane = wkHitPlane(origin, direction, vec3(7, 0.5, 0), vec3(0, 1, 0));
		return vec4(hits.x == WK_MISS ? vec2(-99) : hits, plane == WK_MISS ? 0.0 : atan(plane), 0);`)
	agree(t, results, 1e-3, func(u, v vec) vec {
		origin, direction := vec{4*u[0] - 2.5, 4*u[1] - 2, 4*u[2] - 2}, heading(v[0], v[1])
		want := vec{-99, -99, max(math.Atan((0.5-origin[1])/direction[1]), 0)}
		b := origin.dot(direction)
		if discriminant := b*b - origin.dot(origin) + 2.25; discriminant >= 0 {
			want[0], want[1] = -b-math.Sqrt(discriminant), -b+math.Sqrt(discriminant)
		}
		return want
	})
}

func TestCubeMap(t *testing.T) {
	results := sample(t, 1024, "", "return vec4(wkCubeMap(3.0 * heading(u.xy)), 0);")
	agree(t, results, 1e-4, func(u, _ vec) vec {
		d, axis := heading(u[0], u[1]), 0
		for a := range 3 {
			if math.Abs(d[a]) > math.Abs(d[axis]) {
				axis = a
			}
		}
		return vec{d[(axis+1)%3] / d[axis], d[(axis+2)%3] / d[axis], float64(2*axis) + 0.5 - math.Copysign(0.5, d[axis])}
	})
}

// blocked is the share of random rays from the origin that meet a unit sphere.
func blocked(centre vec, ray func(anyWay vec) vec) float64 {
	const rays = 20000
	random := rand.New(rand.NewPCG(1, 2))
	var hits float64
	for range rays {
		direction := ray(heading(random.Float64(), random.Float64()))
		if along := centre.dot(direction) / direction.length(); along > 0 && centre.dot(centre)-along*along < 1 {
			hits++
		}
	}
	return hits / rays
}

func TestSphereOcclusionAgainstMonteCarlo(t *testing.T) {
	results := sample(t, 128, "", "return vec4(wkSphereOcclusion(vec3(0), heading(v.xy), vec4((1.02 + u.z) * heading(u.xy), 1)), 0, 0, 0);")
	agree(t, results, 0.012, func(u, v vec) vec {
		// A normal plus an even direction is spread as the cosine.
		return vec{blocked(heading(u[0], u[1]).times(1.02+u[2]), heading(v[0], v[1]).plus)}
	})
}

func TestSphereShadowAgainstMonteCarlo(t *testing.T) {
	results := sample(t, 128, "", "return vec4(wkSphereShadow(vec3(0), vec3(0, 1, 0), vec4(2.0 * u.x, 4.0 + 2.0 * u.y, 0, 1), 0.08), 0, 0, 0);")
	agree(t, results, 0.1, func(u, _ vec) vec {
		return vec{1 - blocked(vec{2 * u[0], 4 + 2*u[1]}, func(d vec) vec {
			onDisc := math.Sqrt((d[1]+1)/2) / math.Hypot(d[0], d[2])
			return vec{0.08 * onDisc * d[0], 1, 0.08 * onDisc * d[2]}
		})}
	})
}

func TestLightIsConserved(t *testing.T) {
	results := sample(t, 1<<16, "", `
		vec3 d = heading(u.xy), up = vec3(0, 1, 0);
		return 4.0 * vec4(wkDiffuse(up, d), WK_PI * wkPhase(d.y, 0.6), WK_PI * d.y * wkPhase(d.y, 0.6), wkSpecular(up, d, vec3(0.6, 0.8, 0), 0.2));`)
	near(t, "diffuse light under an even sky", summarise(results, 0).mean, 1, 0.005)
	near(t, "the phase function's integral", summarise(results, 1).mean, 1, 0.005)
	near(t, "its mean cosine", summarise(results, 2).mean, 0.6, 0.005)
	within(t, "a highlight under an even sky", summarise(results, 3).mean, 0.88, 1)
}
