// Package lower translates the typed tree into IR, a scalar at a time.
//
// All that affects a result's bits is decided here, from the source alone: which products fuse with
// which sums, and how each built-in is worked out. The optimiser then changes no bit, so two inlined
// copies of a hash always agree. Variables are plain loads and stores, for the optimiser to remove.
package lower

import (
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// The limits on a shader, past those of its budget.
const (
	maxExpanded  = 1 << 28 // instructions with every call expanded
	maxLoopDepth = 256     // through calls too
)

// A Stage is what stands around the shader.
type Stage struct {
	// Inputs is how many words each lane is given.
	Inputs int
	// Input makes the leading scalars of an input variable from those words. The rest are zero.
	Input func(b mathlib.Builder, v *tree.Var, words []*ir.Value) []*ir.Value
	// Sampler returns what is bound to the sampler of that name, or nil. The shader names it in use, and either
	// reads its texels or only asks for its size. An error is a diag.List, and ends the lowering.
	Sampler func(name string, use tree.Expr, reads bool) (*texture.Sampler, error)
	// Points says that the lanes are separate points, and not pixels. Derivatives are then zero, and the output
	// is left as it is, whatever its type.
	Points bool
}

// A Result is a lowered shader. The last function of its Program takes the stage's input words. It returns the
// four floats of the colour, or the words of a point's output, and then a mask that says whether it discarded.
type Result struct {
	Program      *ir.Program
	Uniforms     []Uniform // those that the code reads
	UniformWords int       // the size of ir.UniformBuffer
	Discards     bool      // the code can reach a discard
}

// A Uniform is a variable's place in ir.UniformBuffer. A bool is true there if it is not zero.
type Uniform struct {
	Var     *tree.Var
	Offset  int
	Default []uint32 // from its initialiser, if it has one
}

type value = *ir.Value

// A unit is the state that a program's functions share.
type unit struct {
	Result
	stage     Stage
	globals   map[*tree.Var]*storage
	instances map[instanceKey]*instance
	shared    map[*storage]int // the long arguments that instances use in place, numbered
	effects   map[*tree.Func]effects
	budget    *budget.Budget
	// helpers is set if a pixel that discards must run on, for its neighbours' derivatives.
	helpers   bool
	discarded int32 // a variable
}

func newUnit(b *budget.Budget) *unit {
	return &unit{
		budget:  b.OrNew(),
		Result:  Result{Program: ir.NewProgram()},
		globals: map[*tree.Var]*storage{}, instances: map[instanceKey]*instance{}, shared: map[*storage]int{},
		effects: map[*tree.Func]effects{},
	}
}

// A lowerer builds one function.
type lowerer struct {
	mathlib.Builder
	*unit
	source         *tree.Func
	locals         map[*tree.Var]*storage
	offsets        map[*tree.Var]int // of parameters that share their argument's storage
	at             diag.Span         // the current statement
	loops, deepest int               // how many loops are open here, and the most so far, through calls too
	callees        int               // instructions in the functions called so far, expanded

	result                ir.Slot
	exit, leave, nextPass *ir.Label // where return, break and continue go
}

func (u *unit) newLowerer() *lowerer {
	l := &lowerer{
		Builder: mathlib.Builder{Builder: ir.NewBuilder(u.Program, false)}, unit: u,
		locals: map[*tree.Var]*storage{}, offsets: map[*tree.Var]int{},
	}
	l.Charge = func(work ir.Work, amount int) {
		if work == ir.Folds {
			l.spend(budget.Scalars, amount)
		} else {
			l.spend(budget.Instructions, amount)
		}
	}
	return l
}

// spend refuses the shader, at the present statement, if it passes a limit.
func (l *lowerer) spend(kind budget.Kind, n int) {
	if err := l.budget.Spend(kind, n); err != nil {
		refuse(l.at, "%v", err)
	}
}

// A refusal unwinds the lowering of a shader that passes a limit, or of one that its stage refuses.
type refusal struct {
	at      diag.Span
	message string
	ofStage error
}

func refuse(at diag.Span, format string, args ...any) {
	panic(refusal{at: at, message: fmt.Sprintf(format, args...)})
}

func catch(lower func()) (refused *refusal) {
	defer func() {
		if r := recover(); r != nil {
			caught, ours := r.(refusal)
			if !ours {
				panic(r)
			}
			refused = &caught
		}
	}()
	lower()
	return nil
}

// Program lowers a checked shader. A nil budget is a new one. The error is a diag.List.
func Program(program *tree.Program, sources *diag.Sources, stage Stage, b *budget.Budget) (*Result, error) {
	l := newUnit(b).newLowerer()
	l.stage, l.at = stage, program.Main.At
	if r := catch(func() { l.entry(program) }); r != nil && r.ofStage != nil {
		return nil, r.ofStage
	} else if r != nil {
		return nil, diag.List{sources.Errorf(diag.Limit, r.at, "%s", r.message)}
	}
	return &l.Result, nil
}

func (l *lowerer) entry(program *tree.Program) {
	l.helpers = l.effectsOfCall(program.Main)&derives != 0
	l.Discards = l.effectsOfCall(program.Main)&discards != 0 ||
		slices.ContainsFunc(program.Globals, func(v *tree.Var) bool { return l.effectsOf(v.Init)&discards != 0 })
	output, words := program.Output(), 4
	if l.stage.Points {
		words = output.Type.Size
	}
	params, results := slices.Repeat([]ir.Type{ir.Word}, l.stage.Inputs), append(slices.Repeat([]ir.Type{ir.Word}, words), ir.Mask)
	l.Func("entry", params, results, func(inputs []value, first ir.Slot, _ *ir.Label) {
		l.at = program.Main.At
		l.discarded = l.newVariable("discarded", types.Bool, nil).space
		l.defineGlobals(program.Globals, inputs)
		l.at = program.Main.At
		l.call(&tree.Call{Typed: tree.Typed{At: program.Main.At, T: types.Void}, Func: program.Main})
		l.setAll(first, append(l.output(output), l.Load(ir.Mask, l.discarded, 0, nil)))
	})
}

// output reads the output variable. The components that a colour lacks are those of opaque black.
func (l *lowerer) output(output *tree.Var) []value {
	if l.stage.Points {
		scalars := slices.Clone(l.load(whole(l.storageOf(output), output.Type)))
		for i, x := range scalars {
			if x.Type == ir.Mask {
				scalars[i] = l.convert(x, types.KindBool, types.KindUint)
			}
		}
		return scalars
	}
	colour := []value{l.Float(0), l.Float(0), l.Float(0), l.Float(1)}
	if output != nil {
		p := whole(l.storageOf(output), output.Type.Element())
		copy(colour, l.convertAll(l.load(p), p.typ.Kind, types.KindFloat))
	}
	return colour
}
