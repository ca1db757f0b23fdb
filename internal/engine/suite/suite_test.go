// Package suite holds the tests that every back end must pass. A new one joins by being in
// backends.Available.
//
//	go test ./internal/engine/suite                                 # what CI runs
//	go test ./internal/engine/suite -short                          # small enough for an emulator
//	go test ./internal/engine/suite -run Random -seed 500 -seeds 2000
//	go test ./internal/engine/suite -run '^$' -fuzz FuzzRandomPrograms
package suite

import (
	"flag"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/engine/interp"
	"github.com/welkin-gfx/welkin/internal/engine/jit"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random program")
	seedCount = flag.Int("seeds", 0, "how many random programs each test draws, in place of its own number")
)

// The suite compiles thousands of programs and keeps none, so at its usual pace the collector would take much of the time.
func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(800)
	}
}

// effort chooses how much to do.
func effort[T any](short, full T) T {
	if testing.Short() {
		return short
	}
	return full
}

// A variant is a back end at one packet width.
type variant struct {
	engine.Engine
	label string
}

// A short run has only the fastest back end, which is the one that an emulator is there for.
func variants() (all []variant) {
	available := backends.Available()
	for _, e := range effort(available[:1], available) {
		switch e := e.(type) {
		case jit.Engine:
			for _, e.Parts = range effort([]int{1, 4}, []int{0, 1, 2, 4}) {
				all = append(all, variant{e, fmt.Sprintf("%s parts=%d", e.Name(), e.Parts)})
			}
		case interp.Engine:
			for _, e.Lanes = range effort([]int{0}, []int{0, 4, 128}) {
				all = append(all, variant{e, fmt.Sprintf("interp lanes=%d", e.Lanes)})
			}
		default:
			all = append(all, variant{e, e.Name()})
		}
	}
	return all
}

// A setup is one way to draw. All must give the same bits.
type setup struct {
	variant
	unoptimised bool
	threads     int
	inspect     func(*ir.Program) // if not nil, sees the masked and metered program
}

var reference = setup{variant: variant{interp.Engine{Lanes: 16}, "interp lanes=16"}, unoptimised: true, threads: 1}

// setups returns each variant, optimised and not. Odd and even turns swap which has three threads.
func setups(turn uint64) (all []setup) {
	for i, v := range variants() {
		threads := 1 + 2*int((turn+uint64(i))%2)
		all = append(all, setup{variant: v, threads: threads}, setup{variant: v, unoptimised: true, threads: 4 - threads})
	}
	return all
}

func (s setup) String() string {
	return fmt.Sprintf("%s optimised=%t threads=%d", s.label, !s.unoptimised, s.threads)
}

// Inspect verifies the program after each pass, until a target gives ops meanings of its own.
func (s setup) Inspect(pass string, p *ir.Program) {
	if pass == "select" || pass == "widen" {
		return
	}
	if err := p.Verify(); err != nil {
		panic(fmt.Errorf("after %s: %w", pass, err))
	}
	if s.inspect != nil && pass == "meter" {
		s.inspect(p)
	}
}

func (s setup) options() render.Options {
	return render.Options{Device: &cpu.Device{Engine: s, Unoptimised: s.unoptimised}, Threads: s.threads, Floats: true}
}

// A pixel is the bits of four floats.
type pixel [4]uint32

func (p pixel) String() string {
	return fmt.Sprintf("%08x (%g %g %g %g)", [4]uint32(p), float(p[0]), float(p[1]), float(p[2]), float(p[3]))
}

func float(bits uint32) float32 { return math.Float32frombits(bits) }

// A program is a source that goes through the front end once, however many setups draw it.
type program func() (*shader.Program, error)

func loaded(source string) program {
	return sync.OnceValues(func() (*shader.Program, error) { return shadertest.Load(source) })
}

// draw returns a frame's pixels, from the bottom row up. A panic is an error, so that its cause can be shrunk.
func (s setup) draw(t testing.TB, load program, frame render.Frame) (pixels []pixel, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	p, err := load()
	if err != nil {
		return nil, err
	}
	r, err := render.New(p, s.options())
	if err != nil {
		return nil, err
	}
	picture := r.NewPicture(frame.Width, frame.Height)
	if err := r.Draw(t.Context(), frame, picture); err != nil {
		return nil, err
	}
	pixels = make([]pixel, frame.Width*frame.Height)
	for i := range pixels {
		at := 4 * ((frame.Height-1-i/frame.Width)*frame.Width + i%frame.Width)
		for c := range pixels[i] {
			pixels[i][c] = math.Float32bits(picture.Floats[at+c])
		}
	}
	return pixels, nil
}

// check says how a setup's picture differs from the wanted one, if it does.
func (s setup) check(t testing.TB, load program, frame render.Frame, want []pixel) error {
	got, err := s.draw(t, load, frame)
	if err != nil {
		return fmt.Errorf("%v: %w", s, err)
	}
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("%v: pixel (%d, %d) of %dx%d is\n\t%v, want\n\t%v",
				s, i%frame.Width, i/frame.Width, frame.Width, frame.Height, got[i], want[i])
		}
	}
	return nil
}

// drawEverywhere returns the picture that all setups agree on.
func drawEverywhere(t testing.TB, source string, frame render.Frame) []pixel {
	t.Helper()
	p := loaded(source)
	want, err := reference.draw(t, p, frame)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	for _, s := range setups(0) {
		if err := s.check(t, p, frame, want); err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
	}
	return want
}

// eachSeed runs a parallel subtest for each seed, and waits for them.
func eachSeed(t *testing.T, count int, test func(t *testing.T, seed uint64)) {
	if *seedCount > 0 {
		count = *seedCount
	}
	t.Run("seed", func(t *testing.T) {
		for i := range uint64(count) {
			t.Run(fmt.Sprint(*firstSeed+i), func(t *testing.T) {
				t.Parallel()
				test(t, *firstSeed+i)
			})
		}
	})
}

// frameFor returns a frame of three tiles or more, whose last quads hang over its edges.
func frameFor(seed uint64) render.Frame {
	sizes := [][2]int{{35, 3}, {3, 37}, {33, 5}, {17, 17}}
	size := sizes[seed/2%uint64(effort(2, len(sizes)))]
	frame := shadertest.Size(size[0], size[1]).AtIndex(int(seed%97) + 3)
	frame.Mouse = [4]float64{1.25, -0.75, 0, 3}
	return frame
}
