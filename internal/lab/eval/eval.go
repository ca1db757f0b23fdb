// Package eval works out an expression over a shader's globals, functions and passes, once or along a range.
package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/welkin-gfx/welkin/internal/lab/sweep"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// The points of a range. The usual number is one more than a power of two, so that round values are among them.
const usualPoints, maxPoints = 513, 1 << 17

// ParseAxis reads what to vary, as a sweep would, but with enough points for a smooth curve.
func ParseAxis(text string) (sweep.Axis, error) {
	axis, err := sweep.ParseAxisOf(text, usualPoints, maxPoints)
	if err == nil && !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(axis.What) {
		err = fmt.Errorf("%q is not a name, such as x, time or a parameter's", axis.What)
	}
	return axis, err
}

// A Result is an expression's value at each point. Without an axis there is one.
type Result struct {
	Expression string
	Type       *types.Type
	Values     [][]float64
	// Axis is the name that was varied, and At holds its value at each point.
	Axis string
	At   [][]float64
	// Warnings are those that the expression adds to its shader's, when it is evaluated along an axis.
	Warnings diag.List
}

// Once evaluates the Expression of a program with the goal shader.ForValue.
func Once(ctx context.Context, program *shader.Program, options render.Options, frame render.Frame) (*Result, error) {
	r, evaluator, err := start(program, options)
	if err != nil {
		return nil, err
	}
	return r, r.add(ctx, evaluator, frame, nil, 1)
}

// Along evaluates an expression at each value of an axis. The axis is the time, or a parameter of the shader, or else
// a new variable that the expression may use.
func Along(ctx context.Context, checked *shader.Program, text string, axis sweep.Axis, options render.Options, frame render.Frame) (*Result, error) {
	name, expression := axis.What, shader.Expression{Text: text}
	if checked.IsWhole(name) {
		axis = axis.Rounded()
	}
	at, inputs, err := numbersOf(axis)
	if err != nil {
		return nil, err
	}
	if !checked.Has(name) {
		expression.Inputs = []shader.Input{{Name: name, Size: len(at[0])}}
	}
	program, err := checked.Evaluating(expression)
	if err != nil {
		return nil, err
	}
	r, evaluator, err := start(program, options)
	if err != nil {
		return nil, err
	}
	r.Warnings = slices.DeleteFunc(slices.Clone(program.Warnings), func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(checked.Warnings, func(old diag.Diagnostic) bool { return old.Note == d.Note })
	})
	if r.Axis, r.At = name, at; name != "time" && expression.Inputs != nil {
		return r, r.add(ctx, evaluator, frame, inputs, len(at))
	}
	var earlier feedback
	for i, value := range axis.Values {
		moment, input := frame, inputs[i*len(at[0]):][:len(expression.Inputs)]
		switch {
		case name != "time":
			err = set(evaluator, program, name+"="+value)
		case len(at[i]) != 1 || !frame.CanReach(at[i][0]):
			err = fmt.Errorf("a time is a number of seconds, up to %.0f", frame.MaxTime())
		default:
			moment = frame.AtTime(at[i][0])
			err = earlier.prepare(ctx, evaluator, moment)
		}
		if err != nil {
			return nil, err
		}
		if err := r.add(ctx, evaluator, moment, input, 1); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// feedback is a shader's state after a whole frame. A point between two frames is no step on the way to a later one,
// so each point starts from the frame before its own, and a range runs through the frames only once.
type feedback struct {
	state *render.State
	next  int // the frame that follows the state
}

func (f *feedback) prepare(ctx context.Context, evaluator *render.Renderer, moment render.Frame) (err error) {
	if evaluator.FeedsBack() && moment.Index > 0 && moment.Index != f.next {
		evaluator.StartFrom(f.state)
		if err := evaluator.Advance(ctx, moment.AtIndex(moment.Index-1)); err != nil {
			return err
		}
		f.next = moment.Index
		f.state, err = evaluator.State()
	}
	evaluator.StartFrom(f.state)
	return err
}

func set(evaluator *render.Renderer, program *shader.Program, assignment string) error {
	settings, err := program.Spec.Settings.With(assignment)
	if err != nil {
		return err
	}
	changed, err := program.With(settings)
	if err != nil {
		return err
	} else if changed.Image.Tree.Output().Type.Name != program.Image.Tree.Output().Type.Name {
		return fmt.Errorf("with %s the expression has another type", assignment)
	}
	evaluator.SetProgram(changed)
	evaluator.Rewind()
	return nil
}

// numbersOf returns an axis's values, and the same as one list of floats.
func numbersOf(axis sweep.Axis) (at [][]float64, inputs []float32, err error) {
	for _, value := range axis.Values {
		numbers := param.Numbers(value)
		if at = append(at, numbers); numbers == nil || len(numbers) > 4 {
			return nil, nil, fmt.Errorf("cannot make %s %s: a value is a number, a vector or a colour", axis.What, strconv.Quote(value))
		} else if len(numbers) != len(at[0]) {
			return nil, nil, errors.New("the values to vary must all have the same number of components")
		}
		for _, x := range numbers {
			inputs = append(inputs, float32(x))
		}
	}
	return at, inputs, nil
}

func start(program *shader.Program, options render.Options) (*Result, *render.Renderer, error) {
	evaluator, err := render.New(program, options)
	return &Result{Expression: program.Spec.Expression.Text, Type: program.Image.Tree.Output().Type}, evaluator, err
}

func (r *Result) add(ctx context.Context, evaluator *render.Renderer, frame render.Frame, inputs []float32, points int) error {
	results, words := make([]float32, points*r.Type.Size), make([]uint32, r.Type.Size)
	if err := evaluator.Evaluate(ctx, frame, inputs, results); err != nil {
		return err
	}
	for point := range points {
		for i := range words {
			words[i] = math.Float32bits(results[point*len(words)+i])
		}
		r.Values = append(r.Values, r.Type.Numbers(words))
	}
	return nil
}
