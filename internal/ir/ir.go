// Package ir is the compiler's intermediate form: scalar SSA with structured control flow.
//
// A value is one 32-bit word or one truth value for each lane, and a lane is a pixel. A vec3 is
// three values. Words have no type of their own: the op says whether it reads a float or an integer.
//
// Control flow is three nested constructs. A Block runs its body; an If runs one of two arms; a Loop
// runs its body until something breaks out. A Break leaves an enclosing construct and gives that
// construct's results their values; only an arm's last instruction may name an If. A Repeat ends a
// loop's body and gives its parameters their next values. A value is visible only in its own
// region and those within it, so all that leaves a construct does so as a result.
//
// A program is in one of two forms. As lowered, it says what a single lane does. Once Masked, it says
// what a packet of lanes does together: every lane goes the same way, an If takes its first arm when
// its condition holds in any lane, and selects keep the lanes apart.
package ir

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// Type is the class of a value.
type Type uint8

const (
	None Type = iota
	Word
	Mask // a truth value: all bits set, or none
)

// A Value is an instruction, and the name of what it yields.
type Value struct {
	Op     Op
	Type   Type
	Fixed  bool // a pure function of constants and buffers, so the same all through a frame
	Facts  Facts
	ID     int32
	Aux    uint32 // a constant's bits, an offset, a plane, a pattern or a weight: see each op. A JIT may mark a lanewise op here
	Space  int32  // which variable, buffer or part of a packet
	Args   [3]*Value
	Region *Region // nil for a leaf
	*Control
}

// Control is the rest of a construct, a jump or a call.
type Control struct {
	Body, Else *Region
	Inputs     []*Value // what a jump or call passes, or a loop's first parameter values
	Params     []*Value // of a loop
	Results    []*Value
	Breaks     []*Value // every Break that names this construct
	Target     *Value   // of a jump
	Callee     *Func
	Site       *Site // of a loop
	Trips      int   // if not 0, the loop's body starts at most this many times
}

// A Site is a loop's place in the source.
type Site struct {
	At diag.Span
}

// A Region is a straight run of instructions. Its last is a jump, or a construct with no way out
// but jumps to outer ones.
type Region struct {
	Code  []*Value
	Owner *Value

	// Only while building.
	open   bool
	depth  int32
	parent *Region
	loop   *Region // the innermost loop body that reaches this region through blocks alone
}

// Last returns the region's final instruction.
func (r *Region) Last() *Value { return r.Code[len(r.Code)-1] }

// OnlyBreaks reports whether the region does nothing but break from that construct.
func (r *Region) OnlyBreaks(from *Value) bool {
	return r.Code[0].Op == OpBreak && r.Code[0].Target == from
}

// Walk visits every instruction in the region and below it, in order.
func (r *Region) Walk(visit func(*Value)) {
	for _, v := range r.Code {
		visit(v)
		if v.Op.IsConstruct() {
			v.Body.Walk(visit)
			if v.Else != nil {
				v.Else.Walk(visit)
			}
		}
	}
}

// Size counts the region's own instructions, with each compound op as its formula.
func (r *Region) Size() (size int) {
	for _, v := range r.Code {
		size += v.Op.Size()
	}
	return size
}

// Operands visits every value that the instruction itself reads.
func (v *Value) Operands(visit func(*Value)) {
	for _, arg := range &v.Args {
		if arg != nil {
			visit(arg)
		}
	}
	if v.Control != nil {
		for _, input := range v.Inputs {
			visit(input)
		}
	}
}

// Replace changes each operand x of the instruction to with(x).
func (v *Value) Replace(with func(*Value) *Value) {
	for i, arg := range &v.Args {
		if arg != nil {
			v.Args[i] = with(arg)
		}
	}
	if v.Control != nil {
		for i, input := range v.Inputs {
			v.Inputs[i] = with(input)
		}
	}
}

// Repeat returns the jump that ends a loop's body, or nil if the body never reaches its end.
func (v *Value) Repeat() *Value {
	if last := v.Body.Last(); last.Op == OpRepeat {
		return last
	}
	return nil
}

// IsConst reports whether v is the constant with these bits.
func (v *Value) IsConst(bits uint32) bool { return v.Op == OpConst && v.Aux == bits }

// A Func is a function. There is no recursion.
type Func struct {
	Name   string
	Index  int // in Program.Funcs
	Params []*Value
	Root   *Value // a Block: to break from it is to return, and its results are the function's
}

// A Var is a run of words of which each lane has its own.
type Var struct{ Size int }

// The buffers are read-only runs of words that all lanes share.
const (
	UniformBuffer  = iota // set by the host for each frame
	TableBuffer           // Program.Table
	PrologueBuffer        // what the prologue worked out for this frame
	TextureBuffer         // the first of the textures
)

// A Program is a whole shader.
type Program struct {
	Funcs  []*Func // callees before their callers, so main is last
	Vars   []Var
	Table  []uint32
	Masked bool
	Parts  int // how many vectors each varying value has been split over
	// InputBits is a promise about the first input planes: each depends on only these bits of its lane's number.
	InputBits []uint8
	// LaneBits says the same of every value, by ID, once the program has been widened.
	LaneBits []uint8

	NumValues  int // every ID is below this
	likelySize int // that of the program that this one is made from
	made       [NumOps]bool
	slabs
	leaves valueTable
}

// NewProgram returns an empty program.
func NewProgram() *Program { return &Program{Parts: 1} }

// Successor returns a program with p's storage and form but no code, for a pass to fill.
func (p *Program) Successor() *Program {
	next := NewProgram()
	next.likelySize, next.leaves.room = p.NumValues, p.leaves.used
	next.Vars, next.Table, next.Masked, next.Parts, next.InputBits = p.Vars, p.Table, p.Masked, p.Parts, p.InputBits
	return next
}

// Extension returns a program that shares p's functions, so that more can be added without changing p.
func (p *Program) Extension() *Program {
	next := *p
	next.Funcs, next.leaves.entries, next.slabs = slices.Clone(p.Funcs), slices.Clone(p.leaves.entries), slabs{}
	return &next
}

// Main returns the entry point.
func (p *Program) Main() *Func { return p.Funcs[len(p.Funcs)-1] }

// Walk visits every instruction of every function.
func (p *Program) Walk(visit func(*Value)) {
	for _, f := range p.Funcs {
		f.Root.Body.Walk(visit)
	}
}

// MayHave reports whether the program has ever made an instruction of an op. It saves a walk that would find none.
func (p *Program) MayHave(op Op) bool { return p.made[op] }

// Size counts the instructions of every function, with each compound op as its formula.
func (p *Program) Size() (size int) {
	p.Walk(func(v *Value) { size += v.Op.Size() })
	return size
}

// VariableWords returns the size of the variables that are still in memory, for one lane.
func (p *Program) VariableWords() (words int) {
	counted := make([]bool, len(p.Vars))
	p.Walk(func(v *Value) {
		if (v.Op == OpLoad || v.Op == OpStore) && !counted[v.Space] {
			counted[v.Space], words = true, words+p.Vars[v.Space].Size
		}
	})
	return words
}

// NewValue returns a value that is in no region yet.
func (p *Program) NewValue(op Op, typ Type) *Value {
	v := p.values.new()
	v.Op, v.Type, v.ID = op, typ, int32(p.NumValues)
	p.NumValues, p.made[op] = p.NumValues+1, true
	return v
}

// Leaf returns the program's one Const, Undef or Uniform of this description.
func (p *Program) Leaf(op Op, typ Type, space int32, aux uint32) *Value {
	entry := p.leaves.find(op, typ, space, aux, nil, nil, nil)
	v := *entry
	if v == nil {
		v = p.NewValue(op, typ)
		v.Space, v.Aux, v.Fixed = space, aux, true
		v.Facts = factsOfLeaf(v)
		*entry = v
	}
	return v
}

// Word returns the bits of a leaf.
func (v *Value) Word(buffers [][]uint32) uint32 {
	if v.Op == OpUniform {
		return buffers[v.Space][min(int(v.Aux), len(buffers[v.Space])-1)]
	}
	return v.Aux
}
