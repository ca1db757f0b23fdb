package lower

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A storage is where a run of scalars is kept.
type storage struct {
	kind     storageKind
	space    int32
	base     int
	values   []value
	constant bool     // values are all constants
	table    *storage // a copy of constant values in the table buffer, once one is needed
	global   bool
}

type storageKind uint8

const (
	inValues storageKind = iota // something that never changes needs no memory
	inVariable
	inBuffer
)

// A variable larger than this is zeroed by a loop.
const maxUnrolledClear = 256

func heldIn(values []value) *storage {
	varies := slices.ContainsFunc(values, func(v value) bool { return v.Op != ir.OpConst })
	return &storage{kind: inValues, values: values, constant: !varies}
}

// storageOf finds a variable. Constants and uniforms get their storage when first used.
func (l *lowerer) storageOf(v *tree.Var) *storage {
	if s := l.locals[v]; s != nil {
		return s
	}
	if l.globals[v] == nil {
		if v.Storage == tree.Uniform {
			l.globals[v] = l.newUniform(v)
		} else {
			l.globals[v] = heldIn(l.expr(v.Init))
		}
	}
	return l.globals[v]
}

func (l *lowerer) newUniform(v *tree.Var) *storage {
	uniform := Uniform{Var: v, Offset: l.UniformWords}
	if err := l.budget.Spend(budget.UniformWords, v.Type.Size); err != nil {
		refuse(v.At, "%v", err)
	}
	l.UniformWords += v.Type.Size
	for _, scalar := range l.initial(v) {
		uniform.Default = append(uniform.Default, scalar.Aux)
	}
	l.Uniforms = append(l.Uniforms, uniform)
	return &storage{kind: inBuffer, space: ir.UniformBuffer, base: uniform.Offset}
}

// initial evaluates a variable's initialiser. Nil stands for zeros.
func (l *lowerer) initial(v *tree.Var) []value {
	if v.Init == nil {
		return nil
	}
	return l.expr(v.Init)
}

// define makes the storage for a variable. Other functions can see a global, so its value cannot stay in SSA.
func (l *lowerer) define(v *tree.Var, initial []value, global bool) *storage {
	if !v.Written && initial != nil {
		if s := heldIn(initial); s.constant || !global && !hasLongArray(v.Type) {
			return s
		}
	}
	s := l.newVariable(v.Name, v.Type, initial)
	s.global = global
	return s
}

func (l *lowerer) newVariable(name string, t *types.Type, initial []value) *storage {
	if err := l.budget.Spend(budget.VariableWords, t.Size); err != nil {
		refuse(l.at, "%v, and '%s' needs %d", err, name, t.Size)
	}
	program := l.unit.Program
	s := &storage{kind: inVariable, space: int32(len(program.Vars))}
	program.Vars = append(program.Vars, ir.Var{Size: t.Size})
	l.Declare(s.space)
	switch {
	case initial != nil:
		l.store(whole(s, t), initial)
	case t.Size <= maxUnrolledClear:
		l.store(whole(s, t), l.zeros(t))
	default:
		counter := l.NewSlots(l.Int(0))
		l.Loop(&ir.Site{At: l.at}, []ir.Slot{counter}, func(exit *ir.Label) {
			l.If(l.Eq(l.Get(counter), l.Int(t.Size)), func() { l.Break(exit) }, nil)
			l.Store(s.space, 0, l.Get(counter), l.Int(0))
			l.Set(counter, l.Add(l.Get(counter), l.Int(1)))
		}).Trips = t.Size + 1
	}
	return s
}

// addressable returns storage with the same contents that can be indexed at run time.
func (l *lowerer) addressable(s *storage) *storage {
	switch {
	case s.kind != inValues:
		return s
	case !s.constant:
		return l.newVariable("a temporary array", types.Array(types.Uint, len(s.values)), s.values)
	case s.table == nil:
		l.spend(budget.TableWords, len(s.values))
		program := l.unit.Program
		s.table = &storage{kind: inBuffer, space: ir.TableBuffer, base: len(program.Table)}
		for _, v := range s.values {
			program.Table = append(program.Table, v.Aux)
		}
	}
	return s.table
}

func classOf(kind types.Kind) ir.Type {
	if kind == types.KindBool {
		return ir.Mask
	}
	return ir.Word
}

func (l *lowerer) zeros(t *types.Type) []value {
	l.spend(budget.Scalars, t.Size)
	zeros := make([]value, 0, t.Size)
	for part := range t.Scalars() {
		zeros = append(zeros, l.Const(classOf(part.Kind), 0))
	}
	return zeros
}

// hasLongArray reports whether the type holds an array that is indexed through memory.
func hasLongArray(t *types.Type) bool {
	if t.Kind == types.KindArray {
		return t.Len > maxChoices || hasLongArray(t.Elem)
	}
	return slices.ContainsFunc(t.Fields, func(f types.Field) bool { return hasLongArray(f.Type) })
}
