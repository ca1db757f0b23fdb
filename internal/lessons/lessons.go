// Package lessons holds four courses on shaders, in English and Simplified Chinese.
//
// A course's words are in its Go file. Its shaders are in its .steps file, where each line of GLSL is written once,
// after the first and the last step that have it:
//
//	1-1   |     vec3 colour = vec3(random(floor(p)));
//	2-3   |     vec3 colour = vec3(noise(p));
//	1-10  |     fragColor = vec4(colour, 1.0);
//
// The shaders have no prose, so both languages share them. Everything else is derived: each step's whole shader, its
// marked lines, the place of its exercise, and the pages under docs/lessons, which go test -update writes.
package lessons

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed *.steps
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
	Source string `json:"-"`
	Marked []int  `json:"marked"` // the lines that are new or changed, counted from 1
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
		code, err := shaders.ReadFile(course.Name + ".steps")
		if err != nil {
			panic(err) // It is embedded.
		}
		for i := range course.Steps {
			step := &course.Steps[i]
			step.Name = fmt.Sprint(course.Name, "-", i+1)
			step.Source, step.Marked = shaderAt(string(code), i+1)
			step.Try.Line = step.subjectLine()
		}
	}
	return courses
})

// Source returns the shader of the step with that name, or nil.
func Source(name string) []byte {
	for _, course := range Courses() {
		if i := slices.IndexFunc(course.Steps, func(s Step) bool { return s.Name == name }); i >= 0 {
			return []byte(course.Steps[i].Source)
		}
	}
	return nil
}

// shaderAt returns a step's shader from a .steps file, and the numbers of the lines that the step before lacks.
func shaderAt(code string, step int) (source string, marked []int) {
	var lines []string
	marked = []int{}
	for line := range strings.Lines(code) {
		margin, text, _ := strings.Cut(line, "|")
		var first, last int
		if _, err := fmt.Sscanf(margin, "%d-%d", &first, &last); err != nil {
			panic("a line of a course has no range of steps: " + line)
		}
		if step < first || step > last {
			continue
		}
		lines = append(lines, strings.TrimPrefix(text, " "))
		if first == step && step > 1 && strings.TrimSpace(text) != "" {
			marked = append(marked, len(lines))
		}
	}
	return strings.Join(lines, ""), marked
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
