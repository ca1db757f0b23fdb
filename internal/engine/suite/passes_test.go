package suite

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// A recorder keeps each pass's program, and its text at the time.
type recorder struct {
	engine.Engine
	programs map[string]*ir.Program
	texts    map[string]string
}

func record(e engine.Engine) recorder {
	return recorder{e, map[string]*ir.Program{}, map[string]string{}}
}

func (r recorder) Inspect(pass string, p *ir.Program) {
	r.programs[pass], r.texts[pass] = p, fmt.Sprint(p.NumValues, "\n", p)
}

func lowered(t *testing.T, source string) *ir.Program {
	r, options := record(reference.Engine), reference.options()
	options.Device = &cpu.Device{Engine: r, Unoptimised: reference.unoptimised}
	if _, err := shadertest.Compile(source, options); err != nil {
		t.Fatal(err)
	}
	r.programs["lower"].InputBits = nil // these tests' batches are not tiles
	return r.programs["lower"]
}

// spent returns a budget with nothing left for optimising.
func spent() *budget.Budget {
	b := new(budget.Budget)
	b.Take(budget.Growth, b.Left(budget.Growth))
	b.Take(budget.Analysis, b.Left(budget.Analysis))
	return b
}

// Many variables that meet many jumps make the optimiser give up, once it has no budget.
var manyMerges = func() string {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "a[%d] += sin(iTime); if (a[%[1]d] > p.x) break; ", i)
	}
	return mainImage("float a[60]; for (int i = 0; i < iFrame; i++) { " + text.String() + "} o.x = a[0] + a[59];")
}()

var inlinedAndUnrolled = "float f(float x) { for (int i = 0; i < 4; i++) x = exp2(sin(x + iTime)); return x; }\n" +
	mainImage("o = vec4(f(p.x), f(p.y), f(p.x + p.y), int(p.x * 3.));")

func TestCompileLeavesItsInputAlone(t *testing.T) {
	t.Parallel()
	for _, source := range []string{inlinedAndUnrolled, manyMerges} {
		p := lowered(t, source)
		want := fmt.Sprint(p.NumValues, p.Vars, p)
		for _, s := range setups(0) {
			for _, b := range []*budget.Budget{nil, spent()} {
				if _, err := engine.Compile(s, p, !s.unoptimised, b); err != nil || fmt.Sprint(p.NumValues, p.Vars, p) != want {
					t.Fatalf("%v changed the program, with the error %v", s, err)
				}
			}
		}
	}
}

func TestASpentBudgetStopsGrowthAndChangesNoBit(t *testing.T) {
	t.Parallel()
	for _, source := range []string{inlinedAndUnrolled, manyMerges} {
		p := lowered(t, source)
		var outputs [][engine.Planes][engine.BatchLanes]uint32
		var sizes []int
		for _, b := range []*budget.Budget{nil, spent()} {
			r, batch := record(variants()[0].Engine), scrambledBatch()
			kernel, err := engine.Compile(r, p, true, b)
			if err != nil {
				t.Fatal(err)
			}
			worker := kernel.NewWorker()
			worker.Bind(kernel.Buffers([]uint32{3, 3}))
			if err := engine.Run(t.Context(), kernel, worker, &batch, engine.BatchLanes); err != nil {
				t.Fatal(err)
			}
			outputs, sizes = append(outputs, batch.Out), append(sizes, r.programs["optimise"].Size())
		}
		if outputs[0] != outputs[1] || sizes[1] > p.Size() || sizes[0] == sizes[1] {
			t.Errorf("%d instructions became %v, and the outputs agree: %t", p.Size(), sizes, outputs[0] == outputs[1])
		}
	}
}

func TestABuiltInStaysOneOpUntilTheTargetChooses(t *testing.T) {
	t.Parallel()
	p := lowered(t, inlinedAndUnrolled)
	for _, v := range variants() {
		r, names := record(v.Engine), engine.PassNames()
		if _, err := engine.Compile(r, p, true, nil); err != nil {
			t.Fatal(err)
		}
		for pass, text := range r.texts {
			want := slices.Index(names, pass) < slices.Index(names, "expand")
			if strings.Contains(text, "= exp2 ") != want || strings.Contains(text, "= ftoisat ") != want {
				t.Errorf("%s, after %s:\n%s", v.label, pass, text)
			}
		}
	}
}

func TestOnlyPureCallsAreSharedAndDropped(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under an emulator, and the same for every back end")
	}
	t.Parallel()
	const calls = "float a = f(p.x); f(p.y); if (p.y > 3.) o.y = f(p.x) + f(a); o.z = f(a); o.x = a + g;"
	for effect, want := range map[string]int{
		"":                            3, // f(a) in the branch cannot serve the one after it
		"g += x;":                     5,
		"x += dFdx(x);":               5,
		"while (x > 2.) { x -= 1.; }": 5,
	} {
		source := "float g; float f(float x) { " + effect + strings.Repeat("x = sin(x) + 2.;", 300) + " return x; }\n" + mainImage(calls)
		r := record(reference.Engine)
		if _, err := engine.Compile(r, lowered(t, source), true, nil); err != nil {
			t.Fatal(err)
		}
		if got := strings.Count(r.texts["optimise"], "call f"); got != want {
			t.Errorf("with %q, %d calls are left, want %d", effect, got, want)
		}
		drawEverywhere(t, source, frameFor(1))
	}
}

func TestGlobalsPassThroughRealCalls(t *testing.T) {
	t.Parallel()
	source := `float time, glow; bool hit; vec2 at; float list[32];
		float f(float x) {
			if (x > 9.) { hit = true; return at.y; }
			glow += x * tan(time); list[int(x) & 31] = x;` + strings.Repeat("x = sin(x) + 2.;", 300) + `return x;
		}
		float g(float x) { for (int i = 0; i < iFrame + 2; i++) { at.y += f(x + glow); if (hit) break; } return f(x);` + "}\n" +
		mainImage("time = iTime * 2.; o.x = f(p.x); if (p.y > 3.) o.y = g(p.y); o.zw = vec2(g(p.x) + glow + list[1], hit);")
	r := record(reference.Engine)
	if _, err := engine.Compile(r, lowered(t, source), true, nil); err != nil {
		t.Fatal(err)
	}
	kernel := r.programs["mask"]
	if len(kernel.Funcs) < 2 || kernel.VariableWords() != 32 {
		t.Errorf("of %d functions, %d words are in memory; want only the list's", len(kernel.Funcs), kernel.VariableWords())
	}
	if !strings.Contains(r.texts["optimise"], "fdiv") || strings.Contains(r.texts["mask"], "fdiv") {
		t.Error("the tangent of the time did not leave for the prologue")
	}
	drawEverywhere(t, source, frameFor(1))
}
