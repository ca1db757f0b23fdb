package lab

import (
	"context"
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// An Instrument is GLSL that measures a shader. A rewrite adds calls of its functions to the shader.
//
// Its source has a global vec4 called reading, which comes back in place of the colour. It may read the
// int query, which says what is wanted of this run, and the bool discarded. A discarded pixel may run on
// for its neighbours' derivatives, and the instrument must then take no notice of it. If it has a function
// finish(vec4), that is given the colour.
type Instrument struct{ program *tree.Program }

// NewInstrument compiles the lab's own GLSL, so an error in it is a bug.
func NewInstrument(source string, defines ...lang.Define) Instrument {
	const frame = "flat in int query; bool discarded; void discarding() { discarded = true; } void main() {}\n"
	checked, err := lang.Compile(lang.Unit{
		Files: []lang.File{{Name: "<instrument>", Text: []byte(frame + source)}}, Defines: defines, Evaluate: lower.Constants(nil),
	})
	if err != nil {
		panic(err)
	}
	// Positions are cleared, since they would be read as positions in the shader's source.
	return Instrument{tree.Rewrite{
		Stmt: func(_, fresh tree.Stmt) []tree.Stmt {
			switch s := fresh.(type) {
			case *tree.Declare:
				s.Placed = tree.Placed{}
			case *tree.Eval:
				s.Placed = tree.Placed{}
			case *tree.If:
				s.Placed = tree.Placed{}
			}
			return []tree.Stmt{fresh}
		},
		Func: func(_, fresh *tree.Func) { fresh.At = diag.Span{} },
		Var: func(_, fresh *tree.Var) {
			switch fresh.At = (diag.Span{}); fresh.Name {
			case "reading":
				fresh.Storage = tree.Output
			case "query":
				fresh.Name = shader.QueryInput
			}
		},
	}.Apply(checked.Program)}
}

// Define returns a macro for an instrument.
func Define(name string, value any) lang.Define {
	return lang.Define{Name: name, Value: fmt.Sprint(value)}
}

// Call returns a statement that calls one of the instrument's functions.
func (in Instrument) Call(name string, args ...tree.Expr) tree.Stmt {
	return &tree.Eval{X: in.CallExpr(name, args...)}
}

// CallExpr returns a call of one of the instrument's functions.
func (in Instrument) CallExpr(name string, args ...tree.Expr) tree.Expr {
	f := in.program.Function(name)
	return &tree.Call{Typed: tree.Typed{T: f.Result}, Func: f, Args: args}
}

// Attach joins an instrument to a pass, adds the instrument's calls by a rewrite, and returns the inspector that reads it.
func (s *Subject) Attach(ctx context.Context, pass *Pass, instrument Instrument, calls tree.Rewrite) (*cpu.Inspector, error) {
	joined := *pass.Program
	joined.Globals = slices.Concat(instrument.program.Globals, joined.Globals)
	if instrument.program.Function("finish") != nil {
		joined.Main = &tree.Func{Name: "welkin_main", At: joined.Main.At, Result: types.Void, Body: &tree.Block{List: []tree.Stmt{
			&tree.Eval{X: &tree.Call{Typed: tree.Typed{T: types.Void}, Func: joined.Main}}, instrument.Call("finish", colourOf(pass.Program)),
		}}}
	}
	rewrite := calls
	rewrite.Stmt = func(old, fresh tree.Stmt) []tree.Stmt {
		list := []tree.Stmt{fresh}
		if calls.Stmt != nil {
			list = calls.Stmt(old, fresh)
		}
		if _, discards := old.(*tree.Discard); discards {
			list = slices.Insert(list, slices.Index(list, fresh), instrument.Call("discarding"))
		}
		return list
	}
	rewrite.Var = func(old, fresh *tree.Var) {
		if old.Storage == tree.Output && !slices.Contains(instrument.program.Globals, old) {
			fresh.Storage = tree.Global
		}
	}
	attached := *pass.Result
	attached.Program = rewrite.Apply(&joined)
	inspecting, err := s.Program.Inspecting(pass.Compiled, &attached)
	if err != nil {
		return nil, err
	}
	return render.Inspect(ctx, inspecting, s.Options, s.Frame)
}

// colourOf returns a program's output as a vec4. Components that it lacks are those of opaque black.
func colourOf(program *tree.Program) tree.Expr {
	parts := []tree.Expr{Float(0), Float(0), Float(0), Float(1)}
	if output := program.Output(); output != nil {
		colour := Ref(output)
		if output.Type.Kind == types.KindArray {
			colour = Part(colour, 0)
		}
		parts = append([]tree.Expr{colour}, parts[colour.Type().Size:]...)
	}
	return Make(types.Vector(types.KindFloat, 4), parts...)
}
