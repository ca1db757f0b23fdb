package welkin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Function is one of a shader's GLSL functions, compiled to run over slices of points. It sees the shader's
// parameters, textures and passes, so it gives the very numbers that the picture is made from. It is safe for
// concurrent use.
type Function struct {
	inputs, results int
	program         *shader.Program
	evaluators      *pool
}

// Function compiles the function of that name whose arguments are so many numbers in all, from 0 to 6. That count
// picks among overloads: for wkPerlin(vec3) it is 3, as it would be for f(vec2, float). The function may be the
// shader's own, or from a file that it includes. To fix some arguments, write a function that passes them.
// After [Shader.With] has changed only uniforms, asking for the same function again compiles nothing.
func (s *Shader) Function(name string, inputs int) (*Function, error) {
	known, found := s.functions.Load(functionKey{name, inputs})
	if !found {
		compiled, err := s.compileFunction(name, inputs)
		if err != nil {
			return nil, err
		}
		known, _ = s.functions.LoadOrStore(functionKey{name, inputs}, compiled)
	}
	f := *known.(*Function)
	var err error
	if f.program, err = f.program.With(s.program.Spec.Settings); err != nil {
		return nil, exportError(err)
	}
	return &f, nil
}

type functionKey struct {
	name   string
	inputs int
}

func (s *Shader) compileFunction(name string, inputs int) (*Function, error) {
	found, err := findFunction(s.program.Image.Unit.Program, name, inputs)
	if err != nil {
		return nil, err
	}
	var expression shader.Expression
	var arguments []string
	spell := s.program.Image.Unit.Text.Dialect.TypeName
	for i, p := range found.Params {
		input := shader.Input{Name: fmt.Sprint("welkin_argument", i), Size: p.Type.Size}
		expression.Inputs, arguments = append(expression.Inputs, input), append(arguments, spell(p.Type)+"("+input.Name+")")
	}
	if expression.Text = name + "(" + strings.Join(arguments, ", ") + ")"; found.Result.Cols == 1 {
		expression.Text = spell(types.Vector(types.KindFloat, found.Result.Size)) + "(" + expression.Text + ")"
	}
	f := &Function{inputs: inputs, results: found.Result.Size}
	if f.program, err = s.program.Evaluating(expression); err == nil {
		f.evaluators, err = newPool(f.program, s.options)
	}
	if err != nil {
		return nil, exportError(err)
	}
	return f, nil
}

func findFunction(program *tree.Program, name string, inputs int) (found *tree.Func, _ error) {
	var names, overloads []string
	for _, f := range program.Functions {
		if names = append(names, f.Name); f.Name != name {
			continue
		}
		var params []string
		count, usable, floats := 0, f.Result != types.Void && (f.Result.Cols == 1 || holdsOnlyFloats(f.Result)), true
		for _, p := range f.Params {
			params, count = append(params, p.Type.Name), count+p.Type.Size
			usable, floats = usable && p.Storage == tree.In && p.Type.Cols == 1 && p.Type.Kind != types.KindSampler, floats && p.Type.Kind == types.KindFloat
		}
		if overloads = append(overloads, fmt.Sprintf("%s %s(%s)", f.Result, name, strings.Join(params, ", "))); usable && count == inputs && (found == nil || floats) {
			found = f
		}
	}
	switch near := diag.Suggest(name, slices.Compact(names)); {
	case overloads == nil && near != "":
		return nil, fmt.Errorf("the shader has no function %q; did you mean '%s'?", name, near)
	case overloads == nil:
		return nil, fmt.Errorf("the shader has no function %q", name)
	case inputs > shader.MaxInputs:
		return nil, fmt.Errorf("cannot give %s %d numbers: the limit is %d", name, inputs, shader.MaxInputs)
	case found == nil:
		return nil, fmt.Errorf("no form of %s takes %d numbers, as scalars and vectors, and returns numbers; the shader has %s", name, inputs, strings.Join(overloads, ", "))
	}
	return found, nil
}

func holdsOnlyFloats(t *types.Type) bool {
	return !t.Holds(types.KindInt) && !t.Holds(types.KindUint) && !t.Holds(types.KindBool)
}

// Results returns how many numbers the function gives for each point: 1 for a float, and 3 for a vec3.
func (f *Function) Results() int { return f.results }

// Eval calls the function for each point. Points holds the arguments of one point after another, and results gets
// [Function.Results] numbers for each. The frame gives iTime and the other uniforms; if it has no size, iResolution is
// 1280 by 720.
//
// Eval runs on the calling goroutine, so split a large job among several. While the frame stays the same, it
// allocates nothing. Its errors are those of [Shader.Image].
func (f *Function) Eval(ctx context.Context, frame Frame, points, results []float32) error {
	if len(results)%f.results != 0 || len(points) != len(results)/f.results*f.inputs {
		return fmt.Errorf("cannot evaluate %d numbers into %d: each point takes %d and gives %d", len(points), len(results), f.inputs, f.results)
	}
	frame.Width, frame.Height = cmp.Or(frame.Width, 1280), cmp.Or(frame.Height, 720)
	moment, _, err := frame.resolve()
	if err != nil {
		return err
	}
	r, err := f.evaluators.take(ctx, f.program, moment)
	if err != nil {
		return exportError(err)
	}
	defer f.evaluators.give(r)
	return exportError(r.Evaluate(ctx, moment, points, results))
}
