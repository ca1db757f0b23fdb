package main

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

const noiseWidth, noiseHeight = 192, 128

// noise returns a reader of the map's components, which wraps at its edges.
func noise(t *testing.T, flags ...string) func(x, y, component int) float64 {
	path := filepath.Join(t.TempDir(), "map.exr")
	if out, err := exec.Command("welkin", append([]string{"noise", "-o", path, "--size", "192x128", "--octaves", "2"}, flags...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	data, _ := os.ReadFile(path)
	picture, err := imageio.Decode(path, data)
	if err != nil {
		t.Fatal(err)
	}
	return func(x, y, component int) float64 {
		return float64(picture.Floats[4*(y%noiseHeight*noiseWidth+x%noiseWidth)+component])
	}
}

// On a tile, the step across an edge is no larger than the steps inside.
func TestNoiseTiles(t *testing.T) {
	for _, name := range []string{"value", "perlin", "simplex", "cellular"} {
		for _, sum := range []string{"fbm", "turbulence", "ridged", "marble"} {
			height := noise(t, "--noise", name, "--sum", sum, "--tile")
			var inside, across float64
			for y := range noiseHeight {
				for x := range noiseWidth {
					h := height(x, y, 0)
					if h < 0 || h > 1 {
						t.Fatalf("%s %s: a height of %v", name, sum, h)
					}
					if step := max(math.Abs(height(x+1, y, 0)-h), math.Abs(height(x, y+1, 0)-h)); x == noiseWidth-1 || y == noiseHeight-1 {
						across = max(across, step)
					} else {
						inside = max(inside, step)
					}
				}
			}
			if inside == 0 || across > 1.1*inside {
				t.Errorf("%s %s: steps of %v inside and %v across the edges", name, sum, inside, across)
			}
		}
	}
}

func TestNormalsFollowHeights(t *testing.T) {
	height, normal := noise(t, "--noise", "perlin", "--scale", "2"), noise(t, "--noise", "perlin", "--scale", "2", "--normal", "--relief", "0.5")
	const pixelsPerHeight = 0.5 * noiseWidth / 2
	for y := 1; y < noiseHeight-1; y++ {
		for x := 1; x < noiseWidth-1; x++ {
			// Rows run down the file, and y runs up.
			want := [2]float64{height(x-1, y, 0) - height(x+1, y, 0), height(x, y+1, 0) - height(x, y-1, 0)}
			for axis := range want {
				if got := (normal(x, y, axis) - 0.5) / (normal(x, y, 2) - 0.5); math.Abs(got-want[axis]/2*pixelsPerHeight) > 0.01 {
					t.Fatalf("at %d,%d the normal leans %v on axis %d, and the heights %v", x, y, got, axis, want[axis]/2*pixelsPerHeight)
				}
			}
		}
	}
}
