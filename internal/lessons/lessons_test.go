package lessons_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/welkin-gfx/welkin/internal/export"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/eval"
	"github.com/welkin-gfx/welkin/internal/lab/labtest"
	"github.com/welkin-gfx/welkin/internal/lab/probe"
	"github.com/welkin-gfx/welkin/internal/lab/sweep"
	"github.com/welkin-gfx/welkin/internal/lessons"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

const seconds = 2 // the moment of every picture

var small = shadertest.Size(64, 36).AtTime(seconds)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eachStep(t *testing.T, test func(*testing.T, lessons.Step)) {
	for _, course := range lessons.Courses() {
		for _, step := range course.Steps {
			t.Run(step.Name, func(t *testing.T) {
				t.Parallel()
				test(t, step)
			})
		}
	}
}

// wantVisibleChange wants two pictures of finite floats, with at least one number in 50 changed by 5 levels.
func wantVisibleChange(t *testing.T, what string, a, b imageio.Picture) {
	t.Helper()
	changed := 0
	for i := range a.Floats {
		gap := math.Abs(float64(a.Floats[i] - b.Floats[i]))
		if math.IsNaN(gap) || math.IsInf(gap, 0) {
			t.Fatalf("%s: pixel %d goes from %v to %v", what, i/4, a.Floats[i], b.Floats[i])
		} else if gap > 5.0/255 {
			changed++
		}
	}
	if changed*50 < len(a.Floats) {
		t.Errorf("%s changes only %d numbers of %d", what, changed, len(a.Floats))
	}
}

func TestEachStepChangesAFewLinesAndThePicture(t *testing.T) {
	for _, course := range lessons.Courses() {
		if n := len(course.Steps); n < 6 || n > 10 {
			t.Errorf("%s has %d steps", course.Name, n)
		}
		before := imageio.NewPicture(small.Width, small.Height, true)
		for i, step := range course.Steps {
			subject := labtest.Open(t, string(must(scene.Named(step.Name))), small)
			if found := append(subject.Program.Lint(nil), subject.Program.Warnings...); len(found) > 0 {
				t.Errorf("%s has warnings: %v", step.Name, found)
			}
			picture := must(lab.Draw(t.Context(), subject.Original, small))
			wantVisibleChange(t, step.Name, before, picture)
			before = picture
			if i == 0 {
				continue
			}
			if n := len(step.Marked); n < 1 || n > 20 {
				t.Errorf("%s marks %d lines", step.Name, n)
			}
			old := strings.Split(course.Steps[i-1].Source, "\n")
			for n, line := range strings.Split(step.Source, "\n") {
				if !slices.Contains(old, line) && !slices.Contains(step.Marked, n+1) {
					t.Errorf("line %d of %s is new, and is not marked", n+1, step.Name)
				}
			}
		}
	}
}

func TestEachExerciseWorks(t *testing.T) {
	eachStep(t, func(t *testing.T, step lessons.Step) {
		try := step.Try
		if try.Line == 0 {
			t.Fatalf("no line defines %s", try.Subject)
		}
		subject := labtest.Open(t, step.Source, small)
		switch try.Tool {
		case lessons.Slider, lessons.Sweep:
			parameters := subject.Program.Parameters()
			i := slices.IndexFunc(parameters, func(p shader.Parameter) bool { return p.Name == try.Subject })
			if i < 0 || len(parameters[i].Range) != 2 || try.From < parameters[i].Range[0] || try.To > parameters[i].Range[1] {
				t.Fatalf("%s has no slider that reaches from %v to %v", try.Subject, try.From, try.To)
			}
			axis := must(sweep.ParseAxis(fmt.Sprintf("%s=%v,%v", try.Subject, try.From, try.To)))
			cells := must(sweep.Run(t.Context(), subject, []sweep.Axis{axis}, func() {})).Cells
			wantVisibleChange(t, try.Subject, cells[0].Picture, cells[1].Picture)
		case lessons.Probe:
			spot := must(subject.Find(lab.Position{Line: try.Line}, "", try.Subject))
			result := must(probe.Run(t.Context(), subject, spot, probe.Options{Visit: must(probe.ParseVisit("last"))}))
			if first := result.Components[0]; first.Finite != result.Reached || first.Min == first.Max {
				t.Errorf("%s runs from %v to %v, and is finite at %d pixels of %d", try.Subject, first.Min, first.Max, first.Finite, result.Reached)
			}
		case lessons.Graph:
			axis := must(eval.ParseAxis(fmt.Sprintf("x=%v..%v", try.From, try.To)))
			values := must(eval.Along(t.Context(), subject.Program, try.Subject+"(x)", axis, subject.Options, small)).Values
			// Each of these curves runs between about 0 and 1.
			if rise := math.Abs(values[len(values)-1][0] - values[0][0]); !(rise > 0.9 && rise <= 1) {
				t.Errorf("%s changes by %v", try.Subject, rise)
			}
		default:
			t.Errorf("there is no tool %q", try.Tool)
		}
	})
}

func TestTheWordsMatchTheShader(t *testing.T) {
	code := regexp.MustCompile("`([^`]+)`")
	isChinese := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	// These show a form, or name what a later step will use.
	elsewhere := regexp.MustCompile(`^(mix\(a, b, t\)|smoothstep|welkin .*)$`)
	eachStep(t, func(t *testing.T, step lessons.Step) {
		for _, text := range []lessons.Text{step.Title, step.Body, step.Try.Text} {
			if text.English == "" || strings.ContainsFunc(text.English, isChinese) || !strings.ContainsFunc(text.Chinese, isChinese) {
				t.Errorf("a language is missing from %q", text)
			}
			for _, found := range code.FindAllStringSubmatch(text.English+text.Chinese, -1) {
				if !elsewhere.MatchString(found[1]) && !regexp.MustCompile(`\b`+regexp.QuoteMeta(found[1])+`\W`).MatchString(step.Source) {
					t.Errorf("the shader has no %s", found[0])
				}
			}
		}
		if name := "`" + step.Try.Subject + "`"; !strings.Contains(step.Try.Text.English, name) || !strings.Contains(step.Try.Text.Chinese, name) {
			t.Errorf("the exercise does not name %s", name)
		}
	})
}

func TestTheSeaBecomesAUnitySkybox(t *testing.T) {
	spec := shader.Spec{Source: shadertest.Source(string(lessons.Source("sea-10"))), Goal: shader.ForEverything, Projection: host.Equirect}
	text, _, warnings, err := export.Unity(must(shader.Load(spec)), export.UnityOptions{Skybox: true})
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	// Unity's quad shows the part of the sky that lies straight ahead.
	options := render.Options{Floats: true}
	wantVisibleChange(t, "_Cover", shadertest.Draw(t, text, small, options, "_Cover=0"), shadertest.Draw(t, text, small, options, "_Cover=1"))
}
