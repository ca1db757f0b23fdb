package spmd

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A chain of loop-carried values needs a sweep for each link. After this many, all are taken to vary.
const maxSweeps = 8

// Varying reports, by ID, which values may differ between the active lanes of a packet.
//
// Before masking it also reports which constructs are divergent: an If whose condition varies, and a
// Block or Loop that some lanes may leave before others, because a Break to it lies inside something
// divergent. Their results vary, but a loop's counter need not: the lanes still in it agree.
func Varying(p *ir.Program) []bool {
	varying := make([]bool, p.NumValues)
	for id, bits := range laneBits(p) {
		varying[id] = bits != 0
	}
	return varying
}

const everyBit, quadBits uint8 = 0xff, 0b11

// laneBits refines Varying. It gives the bits of a lane's number on which each value may depend, so two lanes whose
// numbers agree in those hold the same value. Before masking, it tells only none from all.
func laneBits(p *ir.Program) []uint8 {
	if p.LaneBits != nil {
		return p.LaneBits
	}
	a := analysis{Program: p, bits: make([]uint8, p.NumValues)}
	for a.changed = true; a.changed; a.sweeps++ {
		a.changed = false
		for _, f := range slices.Backward(p.Funcs) {
			a.region(f.Root.Body, nil)
		}
	}
	return a.bits
}

type analysis struct {
	*ir.Program
	bits    []uint8
	sweeps  int
	changed bool
}

func everyBitIf(holds bool) uint8 {
	if holds {
		return everyBit
	}
	return 0
}

// mark records a fact that instructions already swept may depend on.
func (a *analysis) mark(v *ir.Value, bits uint8) {
	if bits&^a.bits[v.ID] != 0 {
		a.bits[v.ID], a.changed = a.bits[v.ID]|bits, true
	}
}

// passBack gives values to receivers that have been swept, and pass to those that are still ahead.
func (a *analysis) passBack(inputs, receivers []*ir.Value, also uint8) {
	for i, receiver := range receivers {
		a.mark(receiver, also|a.bits[inputs[i].ID])
	}
}

func (a *analysis) pass(inputs, receivers []*ir.Value, also uint8) {
	for i, receiver := range receivers {
		a.bits[receiver.ID] |= also | a.bits[inputs[i].ID]
	}
}

// region sweeps a region; split is the innermost divergent construct around it.
func (a *analysis) region(r *ir.Region, split *ir.Value) {
	allVary := everyBitIf(a.sweeps >= maxSweeps)
	for _, v := range r.Code {
		if v.Op.IsLanewise() || v.Op == ir.OpRead {
			bits := a.bits[v.Args[0].ID]
			if y := v.Args[1]; y != nil {
				bits |= a.bits[y.ID]
			}
			if z := v.Args[2]; z != nil {
				bits |= a.bits[z.ID]
			}
			a.bits[v.ID] = bits
			continue
		}
		switch v.Op {
		case ir.OpBreak:
			// A construct is numbered before those inside it.
			a.mark(v.Target, everyBitIf(split != nil && split.ID > v.Target.ID))
			if v.Target.Region == nil { // a function's callers come before it
				a.passBack(v.Inputs, v.Target.Results, a.bits[v.Target.ID])
			} else {
				a.pass(v.Inputs, v.Target.Results, a.bits[v.Target.ID])
			}
		case ir.OpRepeat:
			a.passBack(v.Inputs, v.Target.Params, allVary)
		case ir.OpCall:
			a.pass(v.Inputs, v.Callee.Params, allVary)
			a.passBack(v.Callee.Root.Results, v.Callee.Root.Results, allVary)
			a.pass(v.Callee.Root.Results, v.Results, 0)
		case ir.OpBlock, ir.OpIf, ir.OpLoop:
			a.bits[v.ID] |= everyBitIf(v.Op == ir.OpIf && !a.Masked && a.bits[v.Args[0].ID] != 0)
			a.pass(v.Inputs, v.Params, 0)
			inner := split
			if a.bits[v.ID] != 0 {
				inner = v
			}
			a.region(v.Body, inner)
			if v.Else != nil {
				a.region(v.Else, inner)
			}
		case ir.OpInput:
			if a.bits[v.ID] = everyBit; a.Masked && int(v.Aux) < len(a.InputBits) {
				a.bits[v.ID] = a.InputBits[v.Aux]
			}
		case ir.OpShuffle:
			if bits := a.bits[v.Args[0].ID]; bits != 0 {
				a.bits[v.ID] = bits | quadBits
			}
		case ir.OpLoad, ir.OpStore, ir.OpOutput, ir.OpDerivX, ir.OpDerivY:
			a.bits[v.ID] = everyBit
		}
	}
}
