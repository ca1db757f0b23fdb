package lessons_test

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lessons"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

var update = flag.Bool("update", false, "write docs/lessons")

const (
	docs  = "../../docs/lessons"
	stale = "%s is out of date: run go test ./internal/lessons -update, and look at the result"
)

// stored returns a file of the docs, after writing it if that was asked for.
func stored(t *testing.T, name string, fresh []byte) []byte {
	path := filepath.Join(docs, name)
	if *update {
		if err := os.WriteFile(path, fresh, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf(stale, name)
	}
	return data
}

// command does a step's exercise without the studio.
func command(step lessons.Step) string {
	switch try := step.Try; try.Tool {
	case lessons.Probe:
		return fmt.Sprintf("welkin probe %s --line %d %s -o try.png", step.Name, try.Line, try.Subject)
	case lessons.Graph:
		return fmt.Sprintf("welkin eval %s '%s(x)' --vary x=%v..%v -o try.png", step.Name, try.Subject, try.From, try.To)
	default:
		return fmt.Sprintf("welkin sweep %s --vary %s=%v..%v:6 -o try.png", step.Name, try.Subject, try.From, try.To)
	}
}

// changes returns the hunks of a unified diff that leads to a step from the one before.
func changes(course lessons.Course, i int) string {
	unified := string(diff.Diff("", []byte(course.Steps[i-1].Source), "", []byte(course.Steps[i].Source)))
	return unified[strings.Index(unified, "@@"):]
}

func TestThePagesAreUpToDate(t *testing.T) {
	for _, suffix := range []string{".md", ".zh-CN.md"} {
		either := func(english, chinese string) string {
			if suffix == ".md" {
				return english
			}
			return chinese
		}
		pages := template.Must(template.New("").Funcs(template.FuncMap{
			"either": either,
			"say": func(text lessons.Text) string {
				return strings.ReplaceAll(either(text.English, text.Chinese), "\n", "\n\n")
			},
			"suffix":  func() string { return suffix },
			"number":  func(i int) int { return i + 1 },
			"last":    func(course lessons.Course) lessons.Step { return course.Steps[len(course.Steps)-1] },
			"command": command,
			"changes": changes,
		}).ParseFiles("testdata/pages.tmpl"))
		check := func(name, form string, data any) {
			var page bytes.Buffer
			if err := pages.ExecuteTemplate(&page, form, data); err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(stored(t, name+suffix, page.Bytes()), page.Bytes()) {
				t.Errorf(stale, name+suffix)
			}
		}
		check("README", "index", lessons.Courses())
		for _, course := range lessons.Courses() {
			check(course.Name, "course", course)
		}
	}
}

func TestThePicturesAreUpToDate(t *testing.T) {
	eachStep(t, func(t *testing.T, step lessons.Step) {
		var file bytes.Buffer
		picture := shadertest.Draw(t, step.Source, shadertest.Size(480, 270).AtTime(seconds), render.Options{})
		if err := imageio.Encode(&file, imageio.JPEG, picture, imageio.Options{Quality: 85}); err != nil {
			t.Fatal(err)
		}
		// Pixels are compared, since another release of Go may round a JPEG differently.
		name := "images/" + step.Name + ".jpg"
		got, want := must(imageio.Decode(name, stored(t, name, file.Bytes()))).Bytes, must(imageio.Decode(name, file.Bytes())).Bytes
		var levels float64
		for i := range min(len(got), len(want)) {
			levels += math.Abs(float64(got[i]) - float64(want[i]))
		}
		if len(got) != len(want) || levels/float64(len(want)) > 0.1 {
			t.Errorf(stale, name)
		}
	})
}
