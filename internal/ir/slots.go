package ir

import "slices"

// A Slot is a variable that exists only while building: it names whichever value was last put in it.
// Where paths join, the builder makes a result or a parameter of each slot that differs. A slot
// lasts until the end of the region in which it was made.
type Slot int32

// slots keeps an undo log, so that a jump costs what changed since its construct began, not what exists.
type slots struct {
	values  []*Value
	log     []undo  // for the slots that are older than the innermost construct, once for each construct
	logged  []int32 // for each slot, the epoch in which it was last logged
	marks   []int32 // scratch, for each slot
	older   Slot    // how many slots are older than the innermost construct
	epoch   int32   // numbers the innermost construct
	epochs  int32   // how many there have been
	mark    int32
	changed []binding // scratch
}

type binding struct {
	slot  Slot
	value *Value
}

// An undo is a slot's state before a construct first set it.
type undo struct {
	binding
	logged int32
}

// A checkpoint is the state of the slots as a construct begins.
type checkpoint struct {
	count, older Slot
	logged       int
	epoch        int32
}

// NewSlots makes a slot for each of the values, and returns the first. The others follow it.
func (b *Builder) NewSlots(values ...*Value) Slot {
	s := &b.slots
	first := Slot(len(s.values))
	s.values = append(s.values, values...)
	for len(s.logged) < len(s.values) {
		s.logged, s.marks = append(s.logged, 0), append(s.marks, 0)
	}
	return first
}

// SlotsFor makes an undefined slot for each of the values, which may belong to another program.
func (b *Builder) SlotsFor(values []*Value) Slot {
	first := b.NewSlots()
	for _, v := range values {
		b.NewSlots(b.Undef(v.Type))
	}
	return first
}

func (b *Builder) Get(slot Slot) *Value { return b.slots.values[slot] }

func (b *Builder) Set(slot Slot, v *Value) { b.slots.set(slot, v) }

func (s *slots) set(slot Slot, v *Value) {
	if slot < s.older && s.logged[slot] != s.epoch {
		s.log = append(s.log, undo{binding{slot, s.values[slot]}, s.logged[slot]})
		s.logged[slot] = s.epoch
	}
	s.values[slot] = v
}

func (s *slots) begin() checkpoint {
	c := checkpoint{count: Slot(len(s.values)), older: s.older, logged: len(s.log), epoch: s.epoch}
	s.epochs++
	s.older, s.epoch = c.count, s.epochs
	return c
}

// rewind puts every slot back as it was at c.
func (s *slots) rewind(c checkpoint) {
	for _, old := range slices.Backward(s.log[c.logged:]) {
		s.values[old.slot], s.logged[old.slot] = old.value, old.logged
	}
	s.log, s.values, s.older, s.epoch = s.log[:c.logged], s.values[:c.count], c.older, c.epoch
}

// keep ends the construct that began at c, with the slots as they are. It returns how many have changed.
func (s *slots) keep(c checkpoint) int {
	changes := s.changes(c)
	s.rewind(c)
	for _, change := range changes {
		s.set(change.slot, change.value)
	}
	return len(changes)
}

// changes returns the present values of the slots that existed at c and have been set since. They last until the next call.
func (s *slots) changes(c checkpoint) []binding {
	changed := s.changed[:0]
	s.mark--
	for _, entry := range s.log[c.logged:] {
		if entry.slot < c.count && s.marks[entry.slot] != s.mark {
			s.marks[entry.slot] = s.mark
			changed = append(changed, binding{entry.slot, s.values[entry.slot]})
		}
	}
	s.changed = changed
	return changed
}
