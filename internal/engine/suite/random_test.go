package suite

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/render"
)

// TestRandomPrograms holds every setup to the unoptimised interpreter.
func TestRandomPrograms(t *testing.T) {
	var programs, varied, finite, calling atomic.Int64
	eachSeed(t, effort(4, 100), func(t *testing.T, seed uint64) {
		pixels, calls := compareRandomProgram(t, seed)
		programs.Add(1)
		if distinct(pixels) > len(pixels)/2 {
			varied.Add(1)
		}
		if finiteShare(pixels) > 0.9 {
			finite.Add(1)
		}
		if calls {
			calling.Add(1)
		}
	})
	n := programs.Load()
	t.Logf("of %d programs, %d vary, %d are finite and %d keep real calls", n, varied.Load(), finite.Load(), calling.Load())
	if n > 1 && *seedCount == 0 && (varied.Load() < n*8/10 || finite.Load() < n*8/10 || calling.Load() <= n/10) {
		t.Error("the programs are too dull to show much")
	}
}

func FuzzRandomPrograms(f *testing.F) {
	f.Add(uint64(1 << 32))
	f.Fuzz(func(t *testing.T, seed uint64) {
		compareRandomProgram(t, seed)
		compareWithOracle(t, seed)
	})
}

// TestRegressions draws programs on which the setups once disagreed.
func TestRegressions(t *testing.T) {
	files, _ := filepath.Glob("testdata/regressions/*.glsl")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for seed := range effort[uint64](2, 8) {
				drawEverywhere(t, string(source), frameFor(seed))
			}
		})
	}
}

// compareRandomProgram returns the picture, and whether any call outlived the optimiser.
func compareRandomProgram(t *testing.T, seed uint64) (want []pixel, calls bool) {
	source, frame := randomProgram(seed), frameFor(seed)
	program := loaded(source)
	want, err := reference.draw(t, program, frame)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	for _, s := range setups(seed) {
		s.inspect = func(p *ir.Program) { calls = calls || !s.unoptimised && len(p.Funcs) > 1 }
		if err := s.check(t, program, frame, want); err != nil {
			t.Logf("%v\n%s", err, source)
			source = shrink(source, func(source string) bool { return disagreement(t, s, source, frame) != nil })
			t.Fatalf("shrunk, at frame %d: %v\n%s", frame.Index, disagreement(t, s, source, frame), source)
		}
	}
	return want, calls
}

// disagreement is nil for a program that the reference cannot draw.
func disagreement(t *testing.T, s setup, source string, frame render.Frame) error {
	if want, err := reference.draw(t, loaded(source), frame); err == nil {
		return s.check(t, loaded(source), frame, want)
	}
	return nil
}

// shrink drops lines, blocks and pairs of braces for as long as the program still fails.
func shrink(source string, fails func(string) bool) string {
	lines := slices.Collect(strings.Lines(source))
	for before := 0; len(lines) != before; {
		before = len(lines)
		for i := len(lines) - 1; i >= 0; i-- {
			end := i
			for depth := 0; end < len(lines)-1; end++ {
				if depth += strings.Count(lines[end], "{") - strings.Count(lines[end], "}"); depth <= 0 {
					break
				}
			}
			if without := slices.Concat(lines[:i], lines[end+1:]); fails(strings.Join(without, "")) {
				lines = without
			} else if end > i {
				if opened := slices.Concat(lines[:i], lines[i+1:end], lines[end+1:]); fails(strings.Join(opened, "")) {
					lines = opened
				}
			}
		}
	}
	return strings.Join(lines, "")
}

func distinct(pixels []pixel) int {
	seen := map[pixel]bool{}
	for _, p := range pixels {
		seen[p] = true
	}
	return len(seen)
}

func finiteShare(pixels []pixel) float64 {
	count := 0
	for _, p := range pixels {
		for _, bits := range p {
			if math.Abs(float64(float(bits))) <= math.MaxFloat32 {
				count++
			}
		}
	}
	return float64(count) / float64(4*len(pixels))
}
