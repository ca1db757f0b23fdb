// Package regalloc lays a masked program out as a list of instructions, and gives each value a place.
//
// It makes one pass in program order. When it needs a register, it takes the one whose value is wanted
// latest (Belady's rule), counting a use on the loop's next pass as near and one after the loop as far.
// A value that is ever evicted is stored once, where it is made; from then on its slot serves as a
// memory operand, so paths that join need agree on registers alone. Constants and uniforms have a place
// in memory from the start.
//
// An instruction has at most one operand in memory, in any position. The target keeps a scratch
// register of each class for the cases that it cannot encode.
package regalloc

import "github.com/welkin-gfx/welkin/internal/ir"

// A Target describes a machine's registers.
type Target struct {
	Vectors int
	// Masks is the number of mask registers, or 0 if masks are kept in vectors.
	Masks int
	// Temps returns how many spare vectors an instruction needs, at most 3. One that needs any also gets
	// a destination apart from its operands.
	Temps func(*ir.Value) int
	// Overwrites, if not nil, reports whether an op with a mark in its Aux leaves its result in place of its first operand.
	// It then gets that operand's register if the operand dies, and never another's.
	Overwrites func(*ir.Value) bool
	Bundles    Bundles
}

// Kind is the sort of place that a Loc is.
type Kind uint8

const (
	Nowhere  Kind = iota // an undefined value
	Register             // vectors are numbered from 0, and masks from FirstMask
	Slot
	Leaf // N indexes Listing.Leaves
	Kinds
)

// A Loc is a place for a value: a Kind, the value's type, and a number.
type Loc uint32

func newLoc(kind Kind, typ ir.Type, n int32) Loc { return Loc(kind) | Loc(typ)<<2 | Loc(n)<<4 }

func (l Loc) Kind() Kind    { return Kind(l & 3) }
func (l Loc) Type() ir.Type { return ir.Type(l >> 2 & 3) }
func (l Loc) N() int32      { return int32(l >> 4) }

func (l Loc) numbered(n int32) Loc { return l&15 | Loc(n)<<4 }

// Action is what an Instr does.
type Action uint8

const (
	Compute    Action = iota // Value, from Src to Dst
	Move                     // Src[0] to Dst
	Label                    // of a loop if Value is set
	Jump                     // charges for Value, if that is a Repeat
	JumpIfAny                // of Src[0]
	JumpIfNone               //
	Call                     // Value
	Enter                    // the start of function N
	Return                   // from function N
)

// An Instr is one step of the listing.
type Instr struct {
	Action Action
	Temps  [3]uint8
	N      int32 // a label or a function
	Dst    Loc
	Src    [3]Loc
	Value  *ir.Value
}

// A Listing is an allocated program.
type Listing struct {
	Code   []Instr
	Labels int
	Slots  int
	Leaves []*ir.Value
}

// Allocate lays out a program.
func Allocate(p *ir.Program, target Target) *Listing {
	a := &allocator{Target: target, Listing: &Listing{}, info: make([]valueInfo, p.NumValues), edges: map[*ir.Value][]*edge{}}
	a.Code = make([]Instr, 0, p.NumValues+p.NumValues/2)
	a.spareUses = make([]use, 0, 2*p.NumValues+p.NumValues/4)
	a.renumbering = []Loc{0}
	a.spills = make([]spill, 0, p.NumValues/4)
	for _, f := range p.Funcs {
		a.function(f)
	}
	target.Bundles.findSlots(a.Code)
	return a.Listing
}

// A valueInfo is kept small and free of pointers, since there is one for every value of a widened program.
type valueInfo struct {
	start, end int32
	nextUse    int32 // the nearest position ahead
	lastUse    int32 // the latest position behind
	// Each of these is one more than an index, or 0 for none.
	passed   int32 // in handovers: the latest jump that gives the value to a phi
	memory   int32 // in spills, or for a leaf in Leaves
	register int8
	// cheapness is how many times its distance is doubled when a register is wanted. What is already in memory
	// costs nothing to drop.
	cheapness uint8
}

type allocator struct {
	Target
	*Listing
	info   []valueInfo
	spills []spill
	state  state
	taken  uint64 // a bit for each register that state fills
	at     int32
	loop   *loop
	edges  map[*ir.Value][]*edge

	// These are of the present function. Until it is finished, its Code knows a slot by its index in spills, and
	// lacks the moves of its jumps.
	loops     map[*ir.Value]*loop
	uses      []use // those that are still ahead
	handovers []handover
	jumps     []jump
	passes    []pass
	writes    []write

	renumbering []Loc // after a zero, the bits in which each spill's Loc differs from its home
	spareUses   []use
	sequencer   sequencer
}

func (a *allocator) newLabel() int32 {
	a.Labels++
	return int32(a.Labels - 1)
}

func (a *allocator) emit(instr Instr) { a.Code = append(a.Code, instr) }

// add emits an instruction that the caller fills in, which is much quicker than copying one. The pointer lasts until the next.
func (a *allocator) add(action Action, v *ir.Value) *Instr {
	a.Code = append(a.Code, Instr{})
	instr := &a.Code[len(a.Code)-1]
	instr.Action, instr.Value = action, v
	return instr
}
