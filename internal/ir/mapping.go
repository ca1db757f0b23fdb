package ir

// A Mapping takes the values of one program to those that a pass has made of them in the next.
type Mapping struct {
	to     *Program
	values []*Value
}

// NewMapping returns a mapping in which only leaves have a counterpart so far.
func NewMapping(from, to *Program) Mapping { return Mapping{to, make([]*Value, from.NumValues)} }

func (m *Mapping) Put(from, to *Value) { m.values[from.ID] = to }

// Of returns v's counterpart; that of nil is nil.
func (m *Mapping) Of(v *Value) *Value {
	if v == nil {
		return nil
	}
	if to := m.values[v.ID]; to != nil {
		return to
	}
	return m.leaf(v)
}

func (m *Mapping) leaf(v *Value) *Value {
	if v.Op.IsLeaf() {
		m.values[v.ID] = m.to.Leaf(v.Op, v.Type, v.Space, v.Aux)
	}
	return m.values[v.ID]
}

// Copy adds an instruction like v, with the counterparts of its arguments.
func (m *Mapping) Copy(b *Builder, v *Value) *Value {
	return b.Copy(v, m.Of(v.Args[0]), m.Of(v.Args[1]), m.Of(v.Args[2]))
}

// All returns the counterparts of the values.
func (m *Mapping) All(values []*Value) []*Value {
	mapped := make([]*Value, len(values))
	for i, v := range values {
		mapped[i] = m.Of(v)
	}
	return mapped
}

// Pass puts the counterparts of the values in the slots from first on.
func (m *Mapping) Pass(b *Builder, first Slot, values []*Value) {
	for i, v := range values {
		b.Set(first+Slot(i), m.Of(v))
	}
}

// Receive makes what the slots from first on hold the counterparts of the values.
func (m *Mapping) Receive(b *Builder, first Slot, values []*Value) {
	for i, v := range values {
		m.Put(v, b.Get(first+Slot(i)))
	}
}

// LoopSlots makes slots for a loop's parameters, and returns the first with those that really change.
func (m *Mapping) LoopSlots(b *Builder, loop *Value) (first Slot, carried []Slot) {
	first = b.NewSlots(m.All(loop.Inputs)...)
	if repeat := loop.Repeat(); repeat != nil {
		for i, next := range repeat.Inputs {
			if next != loop.Params[i] && next != loop.Inputs[i] {
				carried = append(carried, first+Slot(i))
			}
		}
	}
	return first, carried
}

// TypesOf returns the type of each value.
func TypesOf(values []*Value) []Type {
	types := make([]Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}
