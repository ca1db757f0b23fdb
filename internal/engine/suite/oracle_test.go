package suite

import (
	"math"
	"sync/atomic"
	"testing"

	"github.com/welkin-gfx/welkin/internal/render"
)

// TestRandomProgramsAgainstOracle checks what the back ends have in common: lowering and masking. The
// programs are of integers alone, and their generator runs them itself, in Go, one pixel at a time.
func TestRandomProgramsAgainstOracle(t *testing.T) {
	var programs, varied, sloped atomic.Int64
	eachSeed(t, effort(6, 100), func(t *testing.T, seed uint64) {
		pixels := compareWithOracle(t, seed)
		programs.Add(1)
		if distinct(pixels) > len(pixels)/2 {
			varied.Add(1)
		}
		for _, p := range pixels {
			if p[1] != 0 {
				sloped.Add(1)
				break
			}
		}
	})
	n := programs.Load()
	t.Logf("of %d programs, %d vary and %d have derivatives that are not 0", n, varied.Load(), sloped.Load())
	if n >= 50 && (varied.Load() < n*8/10 || sloped.Load() < n/5) {
		t.Error("the programs are too dull to show much")
	}
}

func compareWithOracle(t *testing.T, seed uint64) []pixel {
	source, main := integerProgram(seed)
	frame, p := frameFor(seed), loaded(source)
	want := oracleDraw(main, frame)
	for _, s := range setups(seed) {
		if err := s.check(t, p, frame, want); err != nil {
			t.Fatalf("at frame %d: %v\n%s", frame.Index, err, source)
		}
	}
	return want
}

// A run is the state of one pixel.
type run struct {
	x, y, frame int32
	cells       map[string][]int32 // by name; there is no recursion, and no name is used twice
	trace       int32
	returned    int32
	discarded   bool

	// A moment names a point in the run by the calls and loop passes that led there. Two pixels are
	// active together at a derivative just if they reach it at the same moment.
	moment uint64
	slopes map[uint64]slope
}

// A slope is the argument of a derivative.
type slope struct {
	value    int32
	vertical bool
}

// within runs f at a moment that is nested in the present one.
func (r *run) within(site, pass int, f func()) {
	outer := r.moment
	r.moment = (outer^outer>>29)*0x9e3779b97f4a7c15 + uint64(site)<<20 + uint64(pass)
	f()
	r.moment = outer
}

func oracleDraw(main action, frame render.Frame) []pixel {
	runs := map[[2]int]*run{}
	at := func(x, y int) *run {
		r := runs[[2]int{x, y}]
		if r == nil {
			r = &run{x: int32(x), y: int32(y), frame: int32(frame.Index), cells: map[string][]int32{}, slopes: map[uint64]slope{}}
			runs[[2]int{x, y}] = r
			main(r)
		}
		return r
	}
	pixels := make([]pixel, frame.Width*frame.Height)
	for i := range pixels {
		x, y := i%frame.Width, i/frame.Width
		r := at(x, y)
		if r.discarded {
			continue
		}
		var sum int32
		for moment, own := range r.slopes {
			for other := range 2 {
				low, high := at(x&^1, y^other), at(x|1, y^other)
				if own.vertical {
					low, high = at(x^other, y&^1), at(x^other, y|1)
				}
				from, lowActive := low.slopes[moment]
				to, highActive := high.slopes[moment]
				if lowActive && highActive {
					sum += to.value - from.value
					break
				}
			}
		}
		pixels[i] = pixel{uint32(r.trace), uint32(sum), uint32(r.returned), math.Float32bits(1)}
	}
	return pixels
}
