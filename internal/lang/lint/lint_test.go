package lint_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lint"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/shaders"
)

func check(t *testing.T, name string, text []byte, off ...diag.Code) diag.List {
	t.Helper()
	result, err := lang.Compile(lang.Unit{
		Files: []lang.File{{Name: name, Text: text}}, Evaluate: lower.Constants(nil),
		Host: "uniform vec3 iResolution; uniform float iTime; uniform vec4 iMouse; uniform int iFrame, wkStep;",
		Include: func(name, _ string) (lang.File, error) {
			text, err := fs.ReadFile(shaders.Library, strings.TrimPrefix(name, "welkin/"))
			return lang.File{Name: name, Text: text}, err
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return lint.Check(result.Program, result.Sources, off)
}

// Each file is named for a rule. A line that must be warned of ends in a comment with part of the message.
func TestRules(t *testing.T) {
	for _, rule := range lint.Rules {
		name := string(rule.Code)
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("testdata", name+".glsl"))
			if err != nil {
				t.Fatal(err)
			}
			got := map[int]string{}
			isOurs := func(w diag.Diagnostic) bool { return w.Code == rule.Code }
			for _, w := range check(t, name, text) {
				if isOurs(w) {
					got[w.Location.Line] += w.Message
				}
			}
			for i, line := range strings.Split(string(text), "\n") {
				_, want, wanted := strings.Cut(line, "// WARN ")
				if message := got[i+1]; wanted != (message != "") || !strings.Contains(message, want) {
					t.Errorf("line %d: %s\ngot %q", i+1, line, message)
				}
			}
			if len(got) == 0 || slices.ContainsFunc(check(t, name, text, rule.Code), isOurs) {
				t.Error("the rule must speak, unless it is switched off")
			}
			excused := regexp.MustCompile(`// WARN .*`).ReplaceAll(text, []byte("// welkin: no-warn other, "+name))
			if slices.ContainsFunc(check(t, name, excused), isOurs) {
				t.Error("a comment did not switch it off")
			}
		})
	}
}

func TestScenesAreQuiet(t *testing.T) {
	names, _ := fs.Glob(shaders.Scenes, "*")
	for _, name := range names {
		text, _ := fs.ReadFile(shaders.Scenes, name)
		for _, w := range check(t, name, text) {
			t.Error(w)
		}
	}
}

func TestOneHabitDoesNotBuryTheRest(t *testing.T) {
	var text strings.Builder
	text.WriteString("void main() {\n")
	for i := range 100 {
		fmt.Fprintf(&text, "float idle%d = 2.0 * iTime;\n", i)
	}
	text.WriteString("float x; gl_FragColor = vec4(x); }")
	if warnings := check(t, "habit", []byte(text.String())); len(warnings) != 21 || warnings[20].Code != "unset" {
		t.Errorf("got %d warnings", len(warnings))
	}
}
