// Package shader turns what a user says about a shader, its [Spec], into a compiled [Program]. Every command, the
// Go package, the studio and the farm compile through it.
//
// A Program holds each pass's tree and IR, the graph of which pass reads which, the parameters, and the warnings.
// It needs no device and never changes, so any number of goroutines and renderers may share it.
//
// Passes are compiled from the picture backwards, each as a compiled one is found to sample it. So a buffer or a
// library's table that nothing reads is never lowered, and its faults do not count.
package shader

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
)

// A Spec is all that a user says about a shader.
type Spec struct {
	Source host.Source
	// Options give the defines, the channels, and the files that the shader may read.
	host.Options
	Settings param.Settings
	// Optional names the settings for which the shader need have no parameter.
	Optional   []string
	Projection host.Projection
	// Pass, if set, names the pass that the picture shows in place of the image.
	Pass string

	Goal       Goal
	Expression Expression // for the goal ForValue
}

// A Goal is what a Program is for, and so which passes it needs.
type Goal uint8

const (
	ForPicture Goal = iota
	ForSound
	// ForFilm is the picture, and the sound if there is one.
	ForFilm
	// ForEverything compiles every pass, even one that nothing reads. An image that has only mainCubemap or mainVR is
	// compiled as a projection would have it.
	ForEverything
	// ForEditor is the picture, with the other tabs checked too. A fault that does not stop the picture goes into
	// Program.Faults. While a Pass is shown, every buffer runs on, and only the first layer of the pass is seen.
	ForEditor
	// ForValue is the Expression, in place of the image. The shader needs no entry point.
	ForValue
)

// An Expression is code that sees all of the image's globals, functions and macros.
type Expression struct {
	Text string // if it is empty, the shader is only checked
	// Inputs are variables that only the Text sees, and that are given anew for each point.
	Inputs []Input
}

// An Input is a float, or a vector of Size floats.
type Input struct {
	Name string
	Size int
}

// MaxInputs is how many floats an Expression's inputs may hold in all.
const MaxInputs = 6

func (e Expression) declared() *lang.Expression {
	declared := &lang.Expression{Text: cmp.Or(e.Text, "0")}
	for _, input := range e.Inputs {
		declared.Declarations += fmt.Sprintf("in %s %s;\n", [...]string{1: "float", "vec2", "vec3", "vec4"}[input.Size], input.Name)
	}
	return declared
}

// Load reads and compiles a shader. An error in its source is a diag.List.
func Load(spec Spec) (*Program, error) {
	parsed, err := hosts.Read(spec.Source, spec.Options)
	if err != nil {
		return nil, err
	}
	return Compile(parsed, spec)
}

// Compile is the second half of [Load], for a caller that changes what the host has read.
func Compile(parsed *host.Shader, spec Spec) (*Program, error) {
	switch {
	case spec.Goal == ForSound && parsed.Sound == nil:
		return nil, fmt.Errorf("%s has no sound: it does not define mainSound", parsed.Name)
	case parsed.Image == nil && (spec.Goal == ForPicture || spec.Goal == ForFilm || spec.Goal == ForEditor):
		return nil, fmt.Errorf("%s has sound but no picture: write it to a .wav file", parsed.Name)
	case spec.Pass != "" && spec.Projection != "":
		return nil, errors.New("a pass is written as it is stored, so it cannot have a projection")
	}
	projected, err := parsed.Projected(spec.Projection)
	if err != nil {
		return nil, err
	}
	c := newCompiler(&Program{Spec: spec, Shader: projected, store: newStore()}, nil)
	c.overlaps = spec.Goal == ForPicture || spec.Goal == ForFilm
	if spec.Goal != ForSound && spec.Goal != ForValue {
		c.checkAhead()
	}
	p, err := c.run()
	switch {
	case spec.Projection != "" || !needsProjection(parsed, err):
		return p, err
	case spec.Goal != ForEverything:
		return nil, hintAtProjection(err)
	}
	spec.Projection = host.Equirect
	return Compile(parsed, spec)
}
