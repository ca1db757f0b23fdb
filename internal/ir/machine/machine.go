// Package machine runs a masked program directly, over any number of lanes. It is the meaning of the
// masked form, as ir.Apply is of each op. The interpreter and each frame's prologue both run on it.
package machine

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A Machine runs one packet at a time.
type Machine struct {
	Input, Output func(v *ir.Value, lanes []uint32)
	// Tick is told of each Repeat and Call, and stops the run by returning false.
	Tick func(*ir.Value) bool
	// Executed counts the instructions that have run.
	Executed int

	program   *ir.Program
	lanes     int
	words     []uint32 // each value's lanes, by ID
	variables [][]uint32
	buffers   [][]uint32
	leaves    []*ir.Value
	staged    []uint32
}

// halt is the jump that unwinds a stopped run.
var halt = &ir.Value{Control: &ir.Control{}}

// New returns a machine for that many lanes.
func New(p *ir.Program, lanes int) *Machine {
	m := &Machine{program: p, lanes: lanes, words: make([]uint32, p.NumValues*lanes), variables: make([][]uint32, len(p.Vars))}
	listed := make([]bool, p.NumValues)
	p.Walk(func(v *ir.Value) {
		if (v.Op == ir.OpLoad || v.Op == ir.OpStore) && m.variables[v.Space] == nil {
			m.variables[v.Space] = make([]uint32, p.Vars[v.Space].Size*lanes)
		}
		v.Operands(func(x *ir.Value) {
			if x.Op.IsLeaf() && !listed[x.ID] {
				listed[x.ID], m.leaves = true, append(m.leaves, x)
			}
		})
	})
	return m
}

// Bind gives the buffers, of which none is empty.
func (m *Machine) Bind(buffers [][]uint32) {
	m.buffers = buffers
	for _, leaf := range m.leaves {
		word, lanes := leaf.Word(buffers), m.of(leaf)
		for i := range lanes {
			lanes[i] = word
		}
	}
}

// Run runs main, and reports whether it finished.
func (m *Machine) Run() bool { return m.construct(m.program.Main().Root) == nil }

func (m *Machine) of(v *ir.Value) []uint32 {
	if v == nil {
		return nil
	}
	return m.words[int(v.ID)*m.lanes:][:m.lanes]
}

// pass copies all at once, since a loop's parameters may trade values.
func (m *Machine) pass(from, to []*ir.Value) {
	m.staged = m.staged[:0]
	for _, v := range from {
		m.staged = append(m.staged, m.of(v)...)
	}
	for i, v := range to {
		copy(m.of(v), m.staged[i*m.lanes:])
	}
}

// construct returns the jump that left it for an outer one, if any.
func (m *Machine) construct(v *ir.Value) *ir.Value {
	region := v.Body
	if v.Op == ir.OpIf && !slices.Contains(m.of(v.Args[0]), ir.True) {
		region = v.Else
	}
	m.pass(v.Inputs, v.Params)
	for {
		switch jump := m.region(region); {
		case jump.Target != v:
			return jump
		case jump.Op == ir.OpBreak:
			m.pass(jump.Inputs, v.Results)
			return nil
		case !m.Tick(jump):
			return halt
		default:
			m.pass(jump.Inputs, v.Params)
		}
	}
}

// region returns the jump that ended it.
func (m *Machine) region(r *ir.Region) *ir.Value {
	for _, v := range r.Code {
		m.Executed += v.Op.Size()
		switch {
		case v.Op.IsLanewise():
			ir.Apply(v.Op, m.of(v), m.of(v.Args[0]), m.of(v.Args[1]), m.of(v.Args[2]))
		case v.Op.IsConstruct():
			if jump := m.construct(v); jump != nil {
				return jump
			}
		case v.Op == ir.OpCall:
			m.pass(v.Inputs, v.Callee.Params)
			if !m.Tick(v) || m.construct(v.Callee.Root) != nil {
				return halt
			}
			m.pass(v.Callee.Root.Results, v.Results)
		case v.Control != nil:
			return v
		default:
			m.move(v)
		}
	}
	panic("machine: a region has no end")
}

func (m *Machine) move(v *ir.Value) {
	result, x := m.of(v), m.of(v.Args[0])
	// word finds what a lane addresses among size words.
	word := func(lane, size int) int { return int(min(uint64(v.Aux)+uint64(x[lane]), uint64(size-1))) }
	switch v.Op {
	case ir.OpInput:
		m.Input(v, result)
	case ir.OpOutput:
		m.Output(v, x)
	case ir.OpShuffle:
		for i := range result {
			result[i] = x[i&^3|int(v.Aux>>(i&3*2)&3)]
		}
	case ir.OpRead:
		buffer := m.buffers[v.Space]
		for i := range result {
			result[i] = buffer[word(i, len(buffer))]
		}
	case ir.OpLoad:
		variable, size := m.variables[v.Space], m.program.Vars[v.Space].Size
		if x == nil {
			copy(result, variable[int(v.Aux)*m.lanes:])
		}
		for i := range x {
			result[i] = variable[word(i, size)*m.lanes+i]
		}
	case ir.OpStore:
		variable, size, stored := m.variables[v.Space], m.program.Vars[v.Space].Size, m.of(v.Args[1])
		if x == nil {
			copy(variable[int(v.Aux)*m.lanes:], stored)
		}
		for i := range x {
			variable[word(i, size)*m.lanes+i] = stored[i]
		}
	}
}
