package shaders_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

var skyPaths = flag.Int("paths", 3000, "how many paths the reference sky traces for each direction and colour")

// referenceAir is one colour of the atmosphere that docs/nature.md describes, traced photon by photon. It shares
// the constants with the shader, and nothing else: it has no tables, and every bounce has its true phase function.
// Points are in kilometres from the Earth's centre.
type referenceAir struct{ air, dust, ozone, ground float64 }

const (
	groundRadius, airRadius = 6360.0, 6460.0
	dustAlbedo, dustForward = 0.8, 0.7
)

var referenceColours = [3]referenceAir{
	{6.68e-3, 0.0571 / 1.2, 2.60e-3, 0.06}, {13.15e-3, 0.0651 / 1.2, 1.67e-3, 0.072}, {30.6e-3, 0.0769 / 1.2, 0, 0.034},
}

// at returns what air and dust scatter at a point, and all that is lost there, per kilometre.
func (a referenceAir) at(p vec) (air, dust, lost float64) {
	height := p.length() - groundRadius
	air, dust = a.air*math.Exp(-max(height/9.6, (height-3.1)/6.45)), a.dust*math.Exp(-height/1.2)
	return air, dustAlbedo * dust, air + dust + a.ozone*max(1-math.Abs(height-25)/15, 0)
}

func airExit(p, direction vec) (distance float64, grounded bool) {
	b := p.dot(direction)
	if square := b*b - p.dot(p) + groundRadius*groundRadius; b < 0 && square > 0 {
		return -b - math.Sqrt(square), true
	}
	return -b + math.Sqrt(b*b-p.dot(p)+airRadius*airRadius), false
}

// walk follows a ray until its optical depth is limit, or else to its end. It returns how far it went, and the depth.
func (a referenceAir) walk(p, direction vec, limit float64, steps int) (distance, depth float64) {
	end, _ := airExit(p, direction)
	for i := 1; i <= steps; i++ {
		stride := end*float64(i*i)/float64(steps*steps) - distance
		_, _, lost := a.at(p.plus(direction.times(distance + stride/2)))
		if depth+lost*stride > limit {
			return distance + (limit-depth)/lost, limit
		}
		distance, depth = distance+stride, depth+lost*stride
	}
	return distance, depth
}

func (a referenceAir) sunlight(p, toSun vec, steps int) float64 {
	if _, grounded := airExit(p, toSun); grounded {
		return 0
	}
	_, depth := a.walk(p, toSun, math.Inf(1), steps)
	return math.Exp(-depth)
}

func airPhase(cosine float64) float64 { return 3 / (16 * math.Pi) * (1 + cosine*cosine) }

func dustPhase(cosine float64) float64 {
	const g = dustForward
	return (1 - g*g) / (4 * math.Pi * math.Pow(1+g*g-2*g*cosine, 1.5))
}

// dustTurn turns a direction towards another, by the angle that this share of dustPhase lies beyond.
func dustTurn(direction, towards vec, share float64) vec {
	const g = dustForward
	cosine := (1 + g*g - math.Pow((1-g*g)/(1-g+2*g*share), 2)) / (2 * g)
	aside := towards.plus(direction.times(-towards.dot(direction)))
	return direction.times(cosine).plus(aside.times(math.Sqrt(max(1-cosine*cosine, 0)) / aside.length()))
}

// path follows one photon back from the eye, and adds the sun's light at each bounce. A photon bound for space is
// made to scatter first, and weighs that much less. first, from 0 to 1, says how deep the first bounce is.
func (a referenceAir) path(p, direction, toSun vec, first float64, random *rand.Rand) (light float64) {
	const steps = 32
	for weight, chance := 1.0, first; weight > 1e-3; chance = random.Float64() {
		end, grounded := airExit(p, direction)
		if !grounded {
			_, whole := a.walk(p, direction, math.Inf(1), steps)
			weight, chance = weight*(1-math.Exp(-whole)), chance*(1-math.Exp(-whole))
		}
		distance, _ := a.walk(p, direction, -math.Log(1-chance), steps)
		p = p.plus(direction.times(distance * (1 - 1e-6)))
		next := heading(random.Float64(), random.Float64())
		if up := p.times(1 / p.length()); grounded && distance > end*(1-1e-9) {
			weight *= a.ground
			light += weight * a.sunlight(p, toSun, steps) * max(up.dot(toSun), 0) / math.Pi
			direction = up.plus(next).times(1 / up.plus(next).length()) // Lambert's law.
			continue
		}
		air, dust, lost := a.at(p)
		cosine := direction.dot(toSun)
		light += weight * (air*airPhase(cosine) + dust*dustPhase(cosine)) / lost * a.sunlight(p, toSun, steps)
		if weight *= (air + dust) / lost; random.Float64() < dust/(air+dust) {
			next = dustTurn(direction, next, random.Float64())
		} else {
			weight *= 4 * math.Pi * airPhase(direction.dot(next))
		}
		direction = next
	}
	return light
}

func compass(bearing, height float64) vec {
	sin, cos := math.Sincos(bearing * math.Pi / 180)
	rise, level := math.Sincos(height * math.Pi / 180)
	return vec{sin * level, rise, cos * level}
}

func TestAirTransmittanceMatchesAnIntegral(t *testing.T) {
	results := sample(t, 256, "", "return vec4(wkAirTransmittance(20.0 * u.x * u.x, 0.01 + 0.99 * u.y * u.y), 0.0);")
	agree(t, results, 0.002, func(u, _ vec) (want vec) {
		rise := 0.01 + 0.99*u[1]*u[1]
		for c, air := range referenceColours {
			want[c] = air.sunlight(vec{0, groundRadius + 20*u[0]*u[0]}, vec{math.Sqrt(1 - rise*rise), rise}, 1000)
		}
		return want
	})
}

// The shader's bounced light is the same at every bearing, which is least true at a low sun. The tolerances also
// hold the path tracer's own noise, which passes 10% in the Earth's shadow.
func TestClearSkyMatchesAPathTracer(t *testing.T) {
	sunInSpace := vec{14.61, 13.01, 12.51}
	views := [][2]float64{{0, 90}, {20, 30}, {90, 10}, {180, 30}, {180, 4}}
	directions := ""
	for _, view := range views {
		directions += fmt.Sprintf("wkDirection(%.1f, %.1f), ", view[0], view[1])
	}
	for _, sky := range []struct{ sun, metres, tolerance float64 }{{60, 2, 0.08}, {20, 2, 0.08}, {30, 8000, 0.05}, {3, 2, 0.16}, {-3, 2, 0.3}} {
		t.Run(fmt.Sprintf("sun at %v, from %v m", sky.sun, sky.metres), func(t *testing.T) {
			t.Parallel()
			// The top row is from the tables of one sun, and the bottom row from those that serve any.
			got := skyProbe(t, len(views), 2, fmt.Sprintf(`vec3 direction = vec3[](%svec3(0))[int(at.x)];
				if (at.y > 1.0) return wkClearSky(direction);
				return wk_sunInSpace * wkAirScatter(0.001 * cameraHeight, direction, wkSunDirection(), 1e4, 32).light;`, directions),
				fmt.Sprint("sunHeight=", sky.sun), "sunBearing=0", fmt.Sprint("cameraHeight=", sky.metres))
			paths := *skyPaths
			if sky.sun < 0 {
				paths *= 4 // In twilight few of them find the sun.
			}
			random, worst, mean := rand.New(rand.NewPCG(1, 2)), 0.0, 0.0
			for i, view := range views {
				for c, air := range referenceColours {
					want := 0.0
					for n := range paths {
						eye := vec{0, groundRadius + sky.metres/1000}
						want += sunInSpace[c] / float64(paths) * air.path(eye, compass(view[0], view[1]), compass(0, sky.sun), (float64(n)+0.5)/float64(paths), random)
					}
					near(t, fmt.Sprintf("channel %d towards %v, over the reference", c, view), got[i][c]/want, 1, sky.tolerance)
					near(t, "the same with no table of the sun's, over that", got[len(views)+i][c]/got[i][c], 1, 0.02)
					worst, mean = max(worst, math.Abs(got[i][c]/want-1)), mean+math.Abs(got[i][c]/want-1)/float64(3*len(views))
				}
			}
			within(t, "the mean error", mean, 0, 0.4*sky.tolerance)
			t.Logf("mean error %.1f%%, worst %.1f%%", 100*mean, 100*worst)
		})
	}
}
