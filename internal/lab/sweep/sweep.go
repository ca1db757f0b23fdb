// Package sweep draws a shader with one or two things varied, side by side.
//
// Each cell is what an edit by hand would draw. A parameter is set as --set would set it; a literal or
// an operator is replaced in the text, so it may stand in a macro, an #if or an array's size; and a
// function's calls are redirected to a stand-in, which the checker fits to them as it would any call.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/diff"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Result is a sheet. The first axis runs across it, and the second down.
type Result struct {
	Axes  []Axis `json:"axes"`
	Cells []Cell `json:"cells"` // a row at a time
	// Warnings name the axes that a setting has overridden.
	Warnings []string `json:"warnings,omitempty"`

	subject  *lab.Subject
	resolved []*resolvedAxis
}

// A Cell is the shader with one value from each axis.
type Cell struct {
	Values []string `json:"values"`
	// Change is diff's score against the shader as written, and Identical says that no bit differs.
	Change    float64 `json:"change"`
	Identical bool    `json:"identical"`
	// Error says why there is no picture.
	Error   string          `json:"error,omitempty"`
	Picture imageio.Picture `json:"-"`
}

// A resolvedAxis is an axis whose target has been found in the shader.
type resolvedAxis struct {
	kind  string
	about string                    // for the sheet's title
	label func(value string) string // for a row or a column
	apply func(v *variant, value string) error
	whole bool // it holds an integer
	// isIn, if set, reports whether a token seems to be part of a parameter's value.
	isIn func(parameter string) bool
}

// A variant is all that sets one cell's shader apart.
type variant struct {
	frame    render.Frame
	settings param.Settings
	splices  []splice
	swaps    []swap
	library  bool
}

// Run draws the cells, and calls done after each. A value that does not compile is an error, but one that never ends leaves only its cell empty.
func Run(ctx context.Context, subject *lab.Subject, axes []Axis, done func()) (*Result, error) {
	if err := CheckAxes(axes, subject.Frame.Width, subject.Frame.Height); err != nil {
		return nil, err
	}
	r := &Result{Axes: slices.Clone(axes), Cells: []Cell{{}}, subject: subject}
	for i, axis := range axes {
		k, err := findAxis(subject, axis.What)
		if err != nil {
			return nil, err
		}
		r.resolved, r.Axes[i].Kind = append(r.resolved, k), k.kind
		if k.whole {
			r.Axes[i].Values = axis.Rounded().Values
		}
		var cells []Cell
		for _, value := range r.Axes[i].Values {
			for _, cell := range r.Cells {
				cells = append(cells, Cell{Values: append(slices.Clone(cell.Values), value)})
			}
		}
		r.Cells = cells
	}
	// Every cell is checked first, so that a typo in the last value is reported before any drawing.
	for _, cell := range r.Cells {
		if _, _, err := r.compile(cell); err != nil {
			return nil, err
		}
	}
	// The shader as written may be the one that never ends.
	original, noOriginal := lab.Draw(ctx, subject.Original, subject.Frame)
	for i := range r.Cells {
		cell := &r.Cells[i]
		renderer, frame, err := r.compile(*cell)
		if err != nil {
			return nil, err
		}
		picture, err := lab.Draw(ctx, renderer, frame)
		var endless diag.List
		switch {
		case errors.As(err, &endless):
			cell.Error, cell.Change = r.subject.Endless(endless), 1
		case err != nil:
			return nil, err
		case noOriginal != nil:
			cell.Picture, cell.Change = picture, 1
		default:
			cell.Picture, cell.Change, cell.Identical = picture, diff.Shown(original, picture).Score, diff.SameBits(original, picture)
		}
		done()
	}
	r.findOverrides()
	return r, nil
}

// Valid returns the values of an axis with which the shader compiles.
func Valid(subject *lab.Subject, axis Axis) (values []string) {
	k, err := findAxis(subject, axis.What)
	if err != nil {
		return nil
	}
	r := &Result{Axes: []Axis{axis}, subject: subject, resolved: []*resolvedAxis{k}}
	for _, value := range axis.Values {
		if _, _, err := r.compile(Cell{Values: []string{value}}); err == nil {
			values = append(values, value)
		}
	}
	return values
}

// findOverrides warns of each axis that does nothing because a setting takes the place of its text.
func (r *Result) findOverrides() {
	for axis, k := range r.resolved {
		for _, name := range r.subject.Program.Spec.Settings.Names() {
			if k.isIn != nil && k.isIn(name) && r.isIdle(axis) {
				r.Warnings = append(r.Warnings, fmt.Sprintf("varying %s does nothing, since it is in the value of '%s', which --set replaces", k.about, name))
				break
			}
		}
	}
}

// isIdle reports whether the cells are the same all along an axis.
func (r *Result) isIdle(axis int) bool {
	across := len(r.Axes[0].Values)
	for i, cell := range r.Cells {
		first := r.Cells[[]int{i - i%across, i % across}[axis]]
		if cell.Error != first.Error || !diff.SameBits(cell.Picture, first.Picture) {
			return false
		}
	}
	return true
}

func findAxis(subject *lab.Subject, what string) (*resolvedAxis, error) {
	assigned := func(value string) string { return what + " = " + value }
	switch {
	case what == "time":
		return &resolvedAxis{kind: "time", about: what, label: assigned, apply: setTime}, nil
	case strings.Contains(what, ":") || what[0] >= '0' && what[0] <= '9':
		return tokenAxis(subject, what)
	}
	if k := functionAxis(subject, what); k != nil {
		return k, nil
	}
	set := func(v *variant, value string) (err error) {
		v.settings, err = v.settings.With(what + "=" + value)
		return err
	}
	return &resolvedAxis{kind: "parameter", about: what, label: assigned, apply: set, whole: subject.Program.IsWhole(what)}, nil
}

func setTime(v *variant, value string) error {
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || !v.frame.CanReach(seconds) {
		return fmt.Errorf("a time is a number of seconds, up to %.0f", v.frame.MaxTime())
	}
	v.frame = v.frame.AtTime(seconds)
	return nil
}

func (r *Result) compile(cell Cell) (*render.Renderer, render.Frame, error) {
	v := &variant{frame: r.subject.Frame, settings: r.subject.Program.Spec.Settings}
	for i, k := range r.resolved {
		if err := k.apply(v, cell.Values[i]); err != nil {
			return nil, v.frame, fmt.Errorf("cannot make %s %q: %w", r.Axes[i].What, cell.Values[i], err)
		}
		v.library = v.library || libraryName.MatchString(cell.Values[i])
	}
	program, err := v.apply(r.subject.Program)
	var failures diag.List
	switch {
	case errors.As(err, &failures):
		heading := diag.Errorf(diag.Parameter, "the shader does not compile with %s", r.caption(cell))
		if strings.HasPrefix(failures[0].Location.File, standInFile) {
			heading = heading.With(diag.Note{Message: "a value may also be an expression in the function's parameters, as in wkFbm(p, 0, wkOctaves(5))"})
		}
		return nil, v.frame, append(diag.List{heading}, failures...)
	case err != nil:
		return nil, v.frame, r.explain(err)
	}
	renderer, err := render.New(program, r.subject.Options)
	return renderer, v.frame, err
}

// apply returns the variant of a program.
func (v *variant) apply(program *shader.Program) (*shader.Program, error) {
	if !v.library && v.splices == nil && v.swaps == nil {
		return program.With(v.settings)
	}
	return program.Edited(shader.Edit{Text: v.editText, Tree: v.editTree}, v.settings)
}

func (v *variant) editText(pass *host.Pass, unit lang.Unit) lang.Unit {
	if v.library {
		unit.Host += library()
	}
	unit = applySplices(unit, v.splices)
	for i, s := range v.swaps {
		unit.Files = append(slices.Clip(unit.Files), s.standIns(i, pass))
	}
	return unit
}

func (v *variant) editTree(_ *shader.Pass, checked *lang.Result) (*lang.Result, error) {
	edited := *checked
	for i, s := range v.swaps {
		edited.Program = s.apply(i, &edited)
	}
	return &edited, nil
}
