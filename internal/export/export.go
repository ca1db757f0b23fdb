// Package export writes a shader out for another host: Shadertoy, Unity, a page that works as glslCanvas does, or a
// page with a player of our own.
//
// Each pass is checked as for drawing, so includes, macros and parameters are resolved, and is then printed.
// This package adds what differs between the hosts: the entry point, the uniforms, and where samplers are bound.
package export

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Format is a kind of file to write.
type Format uint8

const (
	Shadertoy     Format = iota // text to paste, a tab after another
	ShadertoyJSON               // all tabs with their inputs, as Shadertoy's own exports have them
	GLSL                        // a whole fragment shader
	LiveGLSL                    // the same, with its parameters as uniforms
)

// An exporter holds a shader whose passes have been checked.
type exporter struct {
	program  *shader.Program
	shader   *host.Shader
	live     bool // parameters stay uniforms
	warnings diag.List

	// These are for Shadertoy and GLSL.
	rules    bufferRules
	computed []*computed
	buffers  []*host.Pass // the shader's own, and those that stand for computed textures, in their order
}

// Export returns the text of a program that has the goal shader.ForEverything, and what the format cannot keep.
func Export(program *shader.Program, format Format) (text string, warnings diag.List, err error) {
	x := &exporter{program: program, shader: program.Shader, live: format == LiveGLSL}
	if format == GLSL || format == LiveGLSL {
		text, err = x.canvas()
	} else {
		text, err = x.shadertoy(format == ShadertoyJSON)
	}
	return text, x.warnings, err
}

// title returns a program's name, without its folder and its extension.
func title(program *shader.Program) string {
	name := filepath.Base(program.Shader.Name)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// addDrawn adds a pass, and those whose texels it needs, by their Order.
func addDrawn(drawn map[int]*shader.Pass, p *shader.Pass) {
	if p == nil || drawn[p.Order] != nil {
		return
	}
	drawn[p.Order] = p
	for _, b := range p.Bindings {
		if b.Reads {
			addDrawn(drawn, b.Pass)
		}
	}
}

// passesReadBy returns the passes whose texels or sizes a pass needs.
func passesReadBy(pass *shader.Pass) (read []*shader.Pass) {
	for _, b := range pass.Bindings {
		read = append(read, b.Pass)
	}
	for _, u := range pass.Uniforms {
		for _, source := range u.Inputs {
			read = append(read, source.Pass)
		}
	}
	return slices.DeleteFunc(read, func(p *shader.Pass) bool { return p == nil })
}

func (x *exporter) warnf(format string, args ...any) {
	w := diag.Warnf(diag.Unsupported, format, args...)
	if !slices.ContainsFunc(x.warnings, func(old diag.Diagnostic) bool { return old.Note == w.Note }) {
		x.warnings = append(x.warnings, w)
	}
}

// A job is one pass on its way to one host.
type job struct {
	*host.Pass
	*lang.Result
	*exporter
	settings param.Settings
	unit     *shader.Unit
	isImage  bool
	draws    *computed // the texture of which the pass is a step, if it is such
	step     int
	target   *target
	// sampler returns the host's name for a sampler of some type that is bound to in, or "" if it is to read as black.
	sampler func(name string, in host.Input, typ string) string

	uniforms                []string // the host's own that the text names
	macros                  []macro
	kept                    []string // the functions of the tree that only those below call
	prototypes, definitions []string // of the functions that stand for computed textures
}

// newJob takes one of the shader's own passes, or a buffer of a computed texture.
func (x *exporter) newJob(source *host.Pass) *job {
	j := &job{exporter: x, settings: x.program.Spec.Settings, isImage: source == x.shader.Image}
	var p *shader.Pass
	for _, own := range x.program.All() {
		if own.Declared == nil && own.Unit.Source == source {
			p = own
		}
	}
	for _, c := range x.computed {
		if step := slices.Index(c.buffers, source); step >= 0 {
			p, j.draws, j.step = c.Pass, c, step
		}
	}
	j.Pass, j.Result, j.unit = p.Unit.Source, p.Checked, p.Unit
	j.bindComputed()
	j.addLookups()
	return j
}

// print returns the text of a program that has been made from the pass's. That has the function entry in place of main.
func (j *job) print(program *tree.Program, entry, output string) (*printer.Shader, error) {
	colours := map[string][4]float32{}
	program, cubemap := j.withCubemap(program)
	second := ""
	if cubemap != nil {
		second = cubemap.Name
	}
	if j.live {
		program = withLiveConstants(program, mayVary(j.program))
	}
	var entries []tree.Node
	for _, f := range program.Functions {
		if f.Name == second || slices.Contains(j.kept, f.Name) {
			entries = append(entries, f.Body)
		}
	}
	printed, err := printer.Print(j.withDefaults(program, program.Pruned(entries...).Globals), printer.Options{
		Sources: j.Sources, Entry: entry, SecondEntry: second, Kept: j.kept, Output: output, Reserved: j.reserved(),
		Input: j.input, Uniform: j.uniform,
		Sampler: func(name string, use tree.Expr) (string, bool) {
			in, _ := j.InputOf(name, use.Type().Name)
			if colours[name] = colourOf(in); isFlat(in) || j.emulated(name) != nil {
				return "", false
			}
			text := j.sampler(name, in, use.Type().Name)
			return text, text != ""
		},
		Unbound: func(name string) [4]float32 { return colours[name] },
		Lookup: func(name string) func(*tree.Builtin, []string) string {
			if c := j.emulated(name); c != nil {
				return func(call *tree.Builtin, args []string) string { return j.lookup(c, call, args) }
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	const why = "// These were uniforms. Assigning them keeps a compiler from taking them for constants, which round differently.\n"
	source := strings.Replace(printed.Source, "void "+keeper+"(", why+"void "+keeper+"(", 1)
	if j.prototypes != nil {
		source = "// These stand for computed textures.\n" + linesOf(j.prototypes, func(p string) string { return p + ";" }) + "\n" + source
	}
	printed.Source = joined(append([]string{source}, j.definitions...)...)
	return printed, nil
}

// joined puts blank lines between the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// linesOf returns a line for each item.
func linesOf[T any](items []T, format func(T) string) string {
	var text strings.Builder
	for _, item := range items {
		fmt.Fprintln(&text, format(item))
	}
	return text.String()
}
