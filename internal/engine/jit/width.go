package jit

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/spmd"
)

// Longer turns spill less, and overlap less.
func longTurns(int) spmd.Turns { return spmd.Turns{Shortest: 8, Longest: 16} }

func shortTurns(parts int) spmd.Turns {
	if parts > 4 {
		return longTurns(parts)
	}
	return spmd.Turns{Shortest: 4, Longest: 10}
}

// suitsEightParts reports whether a program is short enough for eight copies to fit the processor's cache of decoded
// instructions. More of its parts then share the work on each axis. A branch costs more the wider a packet is,
// and a loop that lanes leave one by one, which carries a mask, costs more still.
func suitsEightParts(p *ir.Program, lanes int) bool {
	const longest, widestThatBranches, widestThatLoops = 256, 64, 32
	size, widest := 0, 8*lanes
	p.Walk(func(v *ir.Value) {
		if size += v.Op.Size(); v.Op == ir.OpIf {
			widest = min(widest, widestThatBranches)
		} else if v.Op == ir.OpLoop && slices.ContainsFunc(v.Params, func(x *ir.Value) bool { return x.Type == ir.Mask }) {
			widest = min(widest, widestThatLoops)
		}
	})
	return size <= longest && widest == 8*lanes
}

// affordable narrows the packet of a long program, to bound its code and the time that it takes to compile.
// It does the same for one with large arrays, of which each lane on each thread has a copy.
func affordable(parts int, p *ir.Program) int {
	const mostWidened, mostPaired, mostVariableWords = 52000, 40000, 1 << 16
	size := p.Size()
	if size > mostPaired || p.VariableWords() > mostVariableWords {
		return 1
	}
	for parts > 2 && parts*size > mostWidened {
		parts /= 2
	}
	return parts
}

func always(parts int) func(*ir.Program) int { return func(*ir.Program) int { return parts } }

// partsForAVX2 weighs what more parts gain, which is the time that one would spend waiting for its own
// results, against what they cost, which is spilling. Its figures were fitted to timings of public shaders.
func partsForAVX2(p *ir.Program) int {
	const longEnoughToSpill = 650
	m := model{varying: spmd.Varying(p), values: make([]timing, p.NumValues), calls: make([]float64, len(p.Funcs))}
	m.calls[p.Main().Index] = 1
	for _, f := range slices.Backward(p.Funcs) {
		m.run(f.Root.Body, m.calls[f.Index])
	}
	if m.distant > m.stalls && m.position > longEnoughToSpill {
		return 2
	}
	return 4
}

// A model is a processor that starts one instruction a cycle, and can look a short way ahead.
type model struct {
	varying       []bool
	values        []timing
	calls         []float64
	window        [16]int32 // when each of the latest instructions started
	position, now int32

	// Each is weighted by how often its instruction may run.
	stalls  float64
	distant float64 // operands that were last touched too long ago to be in a register
}

type timing struct{ ready, touched int32 }

func (m *model) run(r *ir.Region, often float64) {
	const usualTrips, mostTrips = 16, 24
	for _, v := range r.Code {
		switch {
		case v.Op == ir.OpCall:
			m.calls[v.Callee.Index] += often
		case v.Op == ir.OpBlock:
			m.run(v.Body, often)
		case v.Op == ir.OpIf:
			m.run(v.Body, often*0.6)
			m.run(v.Else, often*0.4)
		case v.Op == ir.OpLoop && v.Trips == 0:
			m.run(v.Body, often*usualTrips)
		case v.Op == ir.OpLoop:
			m.run(v.Body, often*float64(min(v.Trips, mostTrips)))
		case v.Control == nil && m.varying[v.ID]:
			m.issue(v, often)
		}
	}
}

func (m *model) issue(v *ir.Value, often float64) {
	const near = 8
	m.position++
	oldest := &m.window[int(m.position)%len(m.window)]
	start := max(m.now, *oldest)
	m.stalls, m.now = m.stalls+float64(often*float64(start-m.now)), start+1
	for _, arg := range v.Args {
		if arg != nil && m.varying[arg.ID] {
			operand := &m.values[arg.ID]
			if start = max(start, operand.ready); m.position-operand.touched > near {
				m.distant += often
			}
			operand.touched = m.position
		}
	}
	*oldest, m.values[v.ID] = start, timing{start + latency(v.Op), m.position}
}

func latency(op ir.Op) int32 {
	switch {
	case op == ir.OpRead:
		return 20
	case op == ir.OpFDiv || op == ir.OpSqrt:
		return 12
	case op == ir.OpFMin || op == ir.OpFMax || op == ir.OpCanon:
		return 1
	case op.IsArithmetic() || op == ir.OpFToI || op == ir.OpIToF || op == ir.OpMul:
		return 4
	}
	return 1
}
