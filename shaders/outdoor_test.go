package shaders_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/shaders"
)

var outdoorScenes = []string{"seascape", "mountains"}

// sceneWith gives a scene's source with other values for some parameters.
func sceneWith(t *testing.T, name string, values map[string]float64) string {
	t.Helper()
	found := 0
	source := parameter.ReplaceAllStringFunc(read(t, shaders.Scenes, name+".glsl"), func(line string) string {
		p := parameter.FindStringSubmatch(line)
		value, ok := values[p[2]]
		if !ok {
			return line
		}
		found++
		return strings.Replace(line, "= "+p[3]+";", fmt.Sprintf("= %s(%g);", p[1], value), 1)
	})
	if found != len(values) {
		t.Fatalf("%s lacks one of %v", name, values)
	}
	return source
}

// panorama gives the linear light from each direction of an equirectangular picture, from the bottom
// row up. `visit` also gets the pixel's height in degrees and its solid angle.
func panorama(t *testing.T, source string, rows int, visit func(light vec, height, solidAngle float64)) {
	t.Helper()
	source = strings.Replace(source, "void mainImage", "void unused", 1) + `
		void mainImage(out vec4 colour, vec2 at) {
			mainCubemap(colour, at, vec3(0), wkDirection(180.0 * at.x / iResolution.y, 180.0 * at.y / iResolution.y - 90.0));
		}`
	side := math.Pi / float64(rows)
	for i, light := range draw(t, source, 2*rows, rows, 0) {
		height := (float64(i/(2*rows))+0.5)*side - math.Pi/2
		visit(light, height*180/math.Pi, side*side*math.Cos(height))
	}
}

// No part of the sky turns white as the exposure opens, and the night is dim but not black.
func TestDuskFadesToNight(t *testing.T) {
	for _, name := range outdoorScenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := 1.0
			for _, height := range []float64{1, -3, -9.5, -10, -25} {
				s := summarise(draw(t, sceneWith(t, name, map[string]float64{"sunHeight": height}), 32, 18, 0), 1)
				within(t, fmt.Sprint("the mean of green at ", height), s.mean, 0.03, before)
				if height < -5 {
					within(t, fmt.Sprint("the most green at ", height), s.high, 0.06, 0.6)
				}
				before = s.mean
			}
		})
	}
}

// Light is in units where a white sheet that faces the sun above the air is 1, so the whole sun gives π
// times the share that gets through the air. From 60° up, about 0.85 of the green does.
func TestTheSunKeepsItsEnergyAtAnySize(t *testing.T) {
	for _, rows := range []int{32, 75} {
		var sun, sky float64
		source := sceneWith(t, "seascape", map[string]float64{"sunHeight": 60, "cover": 0})
		panorama(t, source, rows, func(light vec, height, solidAngle float64) {
			within(t, "green", light[1], 1e-4, 65504)
			if light[1] > 1 && height > 0 {
				sun += light[1] * solidAngle
			} else if height > 0 {
				sky += light[1] * solidAngle
			}
		})
		within(t, "the share of the sun's light", sun/math.Pi, 0.78, 0.92)
		within(t, "the sun against the sky", sun/sky, 3, 12)
	}
}

func TestFullCoverHidesTheSky(t *testing.T) {
	source := sceneWith(t, "seascape", map[string]float64{"sunHeight": 40, "cover": 1})
	panorama(t, source, 32, func(light vec, height, _ float64) {
		if height > 0 {
			within(t, "blue against red", light[2]/light[0], 0.9, 1.4)
			within(t, "green", light[1], 0.01, 0.5)
		}
	})
}

// Cumulus is bright and white, where the clear sky and its cirrus are dim and blue.
func TestCumulusIsOverheadToo(t *testing.T) {
	var cloud, sky float64
	for seed := range 4 {
		source := sceneWith(t, "seascape", map[string]float64{"sunHeight": 25, "seed": float64(seed)})
		panorama(t, source, 24, func(light vec, height, solidAngle float64) {
			if height > 40 {
				sky += solidAngle
				if light[0] > 0.12 && light[0] > 0.8*light[2] {
					cloud += solidAngle
				}
			}
		})
	}
	within(t, "the share of cumulus above 40°", cloud/sky, 0.1, 0.6)
}

func TestSeascapesSunDoesNotMoveItsClouds(t *testing.T) {
	t.Parallel()
	clouds := func(height, bearing float64) []vec {
		source := sceneWith(t, "seascape", map[string]float64{"sunHeight": height, "sunBearing": bearing})
		return draw(t, strings.Replace(source, "void mainImage", "void unused", 1)+
			"void mainImage(out vec4 c, vec2 at) { prepare(); c = vec4(cloudDepth(vec3(at.x - 16.0, 1.5, at.y - 16.0), 3)); }", 32, 32, 0)
	}
	low := clouds(3, 14)
	within(t, "the clouds' contrast", summarise(low, 0).deviation, 0.1, 2)
	if !slices.Equal(low, clouds(20, -90)) {
		t.Error("the sun changes the clouds' shapes")
	}
}
