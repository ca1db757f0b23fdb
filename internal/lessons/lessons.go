// Package lessons holds four courses on shaders, in English and Simplified Chinese.
//
// A step's words are in its course's Go file, and its shader is steps/COURSE-N.glsl. The shaders have no prose, so
// both languages share them. Everything else is derived: the marked lines, the place of each exercise, and the pages
// under docs/lessons, which go test -update writes.
package lessons

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"
)

//go:embed steps/*.glsl
var shaders embed.FS

// A Text says one thing in each language. A line is a paragraph, and code stands between backticks.
type Text struct {
	English string `json:"en"`
	Chinese string `json:"zh-CN"`
}

// A Course builds one picture, a step at a time.
type Course struct {
	Name    string `json:"name"`
	Title   Text   `json:"title"`
	Summary Text   `json:"summary"`
	Steps   []Step `json:"steps"`
}

// A Step is one idea, a whole shader that shows it, and an exercise.
type Step struct {
	Title Text     `json:"title"`
	Body  Text     `json:"body"`
	Try   Exercise `json:"try"`

	// The rest is derived.
	Name   string `json:"name"` // such as noise-3, which a command takes as it would a scene's
	Source string `json:"source"`
	// Changes are the hunks of a unified diff from the step before, and Marked are the lines that they add, from 1.
	Changes string `json:"-"`
	Marked  []int  `json:"marked"`
}

// A Tool is what an exercise is done with.
type Tool string

// Each tool's comment says what its Subject is.
const (
	Slider Tool = "slider" // a parameter
	Sweep  Tool = "sweep"  // a parameter
	Probe  Tool = "probe"  // a variable
	Graph  Tool = "graph"  // a function of one float
)

// An Exercise is a step's one thing to try.
type Exercise struct {
	Tool    Tool   `json:"tool"`
	Subject string `json:"subject"`
	// From and To are the ends of a sweep or a graph, or of a slider's movement.
	From float64 `json:"from"`
	To   float64 `json:"to"`
	Text Text    `json:"text"`
	// Line is the last that declares or assigns the subject. It is derived, and is 0 if there is no such line.
	Line int `json:"line"`
}

// Courses returns the courses in their order. The caller must not change them.
var Courses = sync.OnceValue(func() []Course {
	courses := []Course{noise, orb, tunnel, sea}
	for _, course := range courses {
		for i := range course.Steps {
			step := &course.Steps[i]
			step.Name = fmt.Sprint(course.Name, "-", i+1)
			step.Source, step.Marked = string(Source(step.Name)), []int{}
			if i > 0 {
				step.Changes, step.Marked = compare(course.Steps[i-1].Source, step.Source)
			}
			step.Try.Line = step.subjectLine()
		}
	}
	return courses
})

// Source returns the shader of the step with that name, or nil.
func Source(name string) []byte {
	text, _ := shaders.ReadFile("steps/" + name + ".glsl")
	return text
}

// compare returns the hunks that turn one text into another, and the numbers of the new lines that are not blank.
func compare(before, after string) (hunks string, added []int) {
	unified := string(diff.Diff("before", []byte(before), "after", []byte(after)))
	hunks = unified[max(strings.Index(unified, "@@"), 0):]
	var number, ignored int
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d", &ignored, &ignored, &number) // the form is diff's own
		case '+':
			if line != "+\n" {
				added = append(added, number)
			}
			number++
		case ' ':
			number++
		}
	}
	return hunks, added
}

func (s *Step) subjectLine() (last int) {
	defines := regexp.MustCompile(` ` + regexp.QuoteMeta(s.Try.Subject) + `( \+?= |\(float )`)
	for i, line := range strings.Split(s.Source, "\n") {
		if defines.MatchString(line) {
			last = i + 1
		}
	}
	return last
}
