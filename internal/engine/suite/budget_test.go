package suite

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// A pass through a loop is priced by its size. So BALLAST, which never runs, spends the budget in few passes.
var ballast = "#define BALLAST if (iMouse.z > 0.) { " + strings.Repeat("o = sin(o + p.x); ", 300) + "}\n"

func skipWhenEmulated(t *testing.T) {
	if testing.Short() {
		t.Skip("spends the whole budget many times")
	}
}

func TestEndlessLoopIsBlamed(t *testing.T) {
	skipWhenEmulated(t)
	cases := map[string]string{
		"in one pixel": `
			for (int i = 0; i < 9; i++) o.x += p.x;
			while (p.x == 10.5) { BALLAST } // blamed`,
		"around a bounded loop": `
			do { // blamed
				for (int i = 0; i < 200; i++) { o.y++; BALLAST } // the optimiser would leave an idle loop at once
			} while (p.x > 0.);`,
		"inside a bounded loop": `
			for (int i = 0; i < 200; i++)
				for (float t = 0.; t < 1.; t *= 2.) { BALLAST } // blamed`,
		"of the first quad, though a packet meets another first": `
			while (p.x > 2.) { BALLAST }
			while (p.x < 2.) { BALLAST } // blamed`,
	}
	for name, body := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := ballast + mainImage(body)
			line := 1 + strings.Count(source[:strings.Index(source, "// blamed")], "\n")
			for _, s := range budgetSetups() {
				_, err := s.draw(t, loaded(source), shadertest.Size(35, 2))
				if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("test.glsl:%d:", line)) || !strings.Contains(err.Error(), "16777216 steps") {
					t.Errorf("%v: want an error at line %d, got %v", s, line, err)
				}
			}
		})
	}
}

// budgetSetups are all optimised, since it is the optimiser that finds which loops have bounds. The widest
// interpreter would take too long.
func budgetSetups() (chosen []setup) {
	for _, s := range setups(0) {
		if !s.unoptimised && s.label != "interp lanes=128" {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

// Two quads of one packet each take a loop of their own. Together they pass the budget long before either does.
func TestBudgetIsForEachQuad(t *testing.T) {
	skipWhenEmulated(t)
	t.Parallel()
	source := ballast + mainImage(`
		if (p.x < 2.) for (int i = 0; i < iFrame; i++) { o.x++; BALLAST }
		else for (int i = 0; i < iFrame; i++) { o.x--; BALLAST }`)
	for _, s := range budgetSetups() {
		price := 0
		s.inspect = func(p *ir.Program) {
			p.Walk(func(v *ir.Value) {
				if v.Op == ir.OpRepeat {
					price = max(price, int(v.Aux))
				}
			})
		}
		if _, err := shadertest.Compile(source, s.options()); err != nil {
			t.Fatal(err)
		}
		most := engine.Budget / price
		pixels, err := s.draw(t, loaded(source), shadertest.Size(4, 1).AtIndex(most))
		if err != nil || float(pixels[0][0]) != float32(most) || float(pixels[3][0]) != -float32(most) {
			t.Errorf("%v: %d passes of %d steps gave %v, %v", s, most, price, pixels, err)
		}
		if _, err := s.draw(t, loaded(source), shadertest.Size(4, 1).AtIndex(most+1)); err == nil {
			t.Errorf("%v: %d passes of %d steps were allowed", s, most+1, price)
		}
	}
}

// The JIT leaves its code now and then to look at the context, and must come back with every register.
func TestMillionsOfSteps(t *testing.T) {
	t.Parallel()
	passes := effort(50_000, 2_000_000)
	source := mainImage("uint h = uint(p.x); for (int i = int(p.x); i < iFrame; i++) h = h * 5u + 1u; o.x = uintBitsToFloat(h);")
	want := make([]pixel, 3)
	for x := range want {
		want[x][0] = uint32(x)
		for range passes - x {
			want[x][0] = want[x][0]*5 + 1
		}
	}
	for _, s := range budgetSetups() {
		if err := s.check(t, loaded(source), shadertest.Size(3, 1).AtIndex(passes), want); err != nil {
			t.Error(err)
		}
	}
}

// An impatient context ends once it has been asked a few times.
type impatient struct {
	context.Context
	asked atomic.Int32
}

func (c *impatient) Err() error {
	if c.asked.Add(1) > 8 {
		return context.Canceled
	}
	return nil
}

func TestCancellation(t *testing.T) {
	t.Parallel()
	source := mainImage("while (iFrame == 0 && p.x > 0.) o.y++; o.x = p.x;")
	for _, s := range setups(0) {
		r, err := shadertest.Compile(source, s.options())
		if err != nil {
			t.Fatal(err)
		}
		frame, picture := shadertest.Size(35, 1), r.NewPicture(35, 1)
		if err := r.Draw(&impatient{Context: t.Context()}, frame, picture); !errors.Is(err, context.Canceled) {
			t.Errorf("%v: got %v", s, err)
		}
		if err := r.Draw(t.Context(), frame.AtIndex(1), picture); err != nil || [2]float32(picture.Floats[4*34:]) != [2]float32{34.5, 0} {
			t.Errorf("%v: the next frame is %v, %v", s, picture.Floats, err)
		}
	}
}

// Each loop walks to the picture's far side, so it never ends for a helper that starts beyond it.
func TestHelpersPastTheEdgeCannotSpendTheBudget(t *testing.T) {
	t.Parallel()
	const walk = `
		for (int x = int(p.x); x != int(iResolution.x) - 1; x++) o.x++;
		for (int y = int(p.y); y != int(iResolution.y) - 1; y++) o.y++;`
	for _, size := range effort([][2]int{{3, 3}}, [][2]int{{17, 3}, {4, 3}, {3, 1}, {1, 2}}) {
		width, height := size[0], size[1]
		for _, derives := range []bool{false, true} {
			source := mainImage(walk + map[bool]string{true: "o.zw = vec2(dFdx(o.x), dFdy(o.y)) + 2.0;"}[derives])
			for i, got := range drawEverywhere(t, source, shadertest.Size(width, height)) {
				want := [4]int{width - 1 - i%width, height - 1 - i/width}
				if derives {
					want[2], want[3] = 2-min(width-1, 1), 2-min(height-1, 1)
				}
				for c := range want {
					if float(got[c]) != float32(want[c]) {
						t.Fatalf("pixel %d of %dx%d is %v, want %v", i, width, height, got, want)
					}
				}
			}
		}
	}
}

func TestEndlessLoopAtTheEdgeIsReported(t *testing.T) {
	skipWhenEmulated(t)
	t.Parallel()
	source := ballast + mainImage("while (p.x == 2.5) { BALLAST } o = dFdx(o);")
	for _, s := range budgetSetups() {
		if _, err := s.draw(t, loaded(source), shadertest.Size(3, 1)); err == nil || !strings.Contains(err.Error(), "endless") {
			t.Errorf("%v: got %v", s, err)
		}
	}
}
