package main

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

const noiseWidth, noiseHeight = 192, 128

func noiseFile(t *testing.T, name string, flags ...string) []byte {
	path := filepath.Join(t.TempDir(), name)
	if out, err := exec.Command("welkin", append([]string{"noise", "-o", path, "--size", "192x128", "--octaves", "2"}, flags...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	data, _ := os.ReadFile(path)
	return data
}

// noise returns a reader of the map's components, which wraps at its edges.
func noise(t *testing.T, flags ...string) func(x, y, component int) float64 {
	picture, err := imageio.Decode("map.exr", noiseFile(t, "map.exr", flags...))
	if err != nil {
		t.Fatal(err)
	}
	return func(x, y, component int) float64 {
		return float64(picture.Floats[4*(y%picture.Height*picture.Width+x%picture.Width)+component])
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

func TestTerrainChunksShareTheirEdges(t *testing.T) {
	const side, row = 33, 2 * 33
	chunk := func(offset string) []byte { return noiseFile(t, "chunk.r16", "--size", "33x33", "--offset", offset) }
	here, right, below := chunk("-1,700"), chunk("0,700"), chunk("-1,701")
	if len(here) != side*row || bytes.Equal(here, right) || !bytes.Equal(here[(side-1)*row:], below[:row]) {
		t.Fatal("the chunk below does not continue this one")
	}
	for y := range side {
		if !bytes.Equal(here[(y+1)*row-2:][:2], right[y*row:][:2]) {
			t.Errorf("row %d does not meet the chunk to the right", y)
		}
	}
}

func TestEvenChunksAreHalvesOfAWiderPicture(t *testing.T) {
	whole, right := noiseFile(t, "a.r16", "--size", "32x8", "--scale", "4"), noiseFile(t, "b.r16", "--size", "16x8", "--scale", "2", "--offset", "1,0")
	for y := range 8 {
		if !bytes.Equal(whole[64*y+32:][:32], right[32*y:][:32]) {
			t.Errorf("row %d differs", y)
		}
	}
}

func TestNoiseVolumeTiles(t *testing.T) {
	const side = 48
	slices, err := imageio.DecodeTexture("v.dds", noiseFile(t, "v.dds", "--size", "48x48x48", "--scale", "2"))
	if err != nil || len(slices) != side {
		t.Fatal(len(slices), err)
	}
	at := func(p [3]int) float64 { return float64(slices[p[2]%side].Floats[4*(p[1]%side*side+p[0]%side)]) }
	for axis := range 3 {
		var steps [2]float64 // inside, and across the edge
		for i := range side * side * side {
			p := [3]int{i % side, i / side % side, i / side / side}
			next := p
			next[axis]++
			steps[next[axis]/side] = max(steps[next[axis]/side], math.Abs(at(next)-at(p)))
		}
		if steps[0] == 0 || steps[1] > 1.1*steps[0] {
			t.Errorf("axis %d: steps of %v", axis, steps)
		}
	}
}

// A texture's slices are drawn one below another, and a picture's side by side.
func TestNoiseVolumeIsTheSameInEveryFormat(t *testing.T) {
	const width, height, depth = 5, 3, 4
	slices, err := imageio.DecodeTexture("v.ktx2", noiseFile(t, "v.ktx2", "--size", "5x3x4"))
	if err != nil {
		t.Fatal(err)
	}
	strip := noise(t, "--size", "5x3x4")
	for i := range width * height * depth {
		x, y, z := i%width, i/width%height, i/width/height
		if got, want := float64(slices[z].Floats[4*(y*width+x)]), strip(z*width+x, y, 0); got != want {
			t.Fatalf("texel %d,%d,%d is %v, and not %v", x, y, z, got, want)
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
