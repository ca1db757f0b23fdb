// Package abi is the agreement between generated code and the Go code that runs it.
//
// Generated code never touches the stack. All its memory is one arena for each worker:
//
//	pool | State | saved registers | spill slots | variables
//	     ^ base
//
// The code is a coroutine. It runs packets until it has spent its fuel, then saves its registers in
// the arena and returns, so that Go can collect garbage or notice Ctrl-C before calling it again.
package abi

import "github.com/welkin-gfx/welkin/internal/ir"

// Alignment is that of the arena's base.
const Alignment = 64

// State is what both sides read and write, at the arena's base.
type State struct {
	Resume      uintptr // where to go on
	Fuel        int64   // steps left before the next return
	FuelAtStart int64   // of the present packet
	Lane, End   uintptr // addresses in the batch's first input plane
	Repeat      int32   // one more than the index in Routine.Repeats where it stopped; 0 between packets
	FloatModes  [2]uint32
}

// A Routine is a program in machine code. It is entered at its first byte, with the arena's base.
type Routine struct {
	Code        []byte
	Start       int // where to Resume for a new packet
	Lanes       int // in a packet
	Below, Size int // bytes of arena before and after its base
	Pool        []Entry
	Repeats     []*ir.Value
}

// An Entry is part of the pool, filled whenever buffers are bound.
type Entry struct {
	Kind   EntryKind
	Offset int32 // from the base
	Words  int32
	Value  *ir.Value
}

// EntryKind says what fills an Entry.
type EntryKind uint8

const (
	Leaf        EntryKind = iota // the value's bits
	LaneNumbers                  // 0, 1, 2 ...
	ReadStart                    // the address that a Read's index counts from
	ReadLimit                    // the largest index that it may have
)
