package spmd

import "github.com/welkin-gfx/welkin/internal/ir"

// instruction copies an instruction that is not control flow. Those that depend on which lanes are
// active are spelt out in ops that do not.
func (m *masker) instruction(v *ir.Value) *ir.Value {
	if v.Op.IsPure() || v.Op == ir.OpOutput {
		return m.values.Copy(m.Builder, v)
	}
	x, y := m.values.Of(v.Args[0]), m.values.Of(v.Args[1])
	switch v.Op {
	case ir.OpLoad:
		word := m.Load(ir.Word, v.Space, v.Aux, x)
		if v.Type == ir.Mask {
			return m.WordToMask(word)
		}
		return word
	case ir.OpStore:
		word := y
		if word.Type == ir.Mask {
			word = m.MaskToWord(word)
		}
		// Each lane has its own copy of a variable, so an idle one can write back what it has.
		if active := m.Get(m.active); !active.IsConst(ir.True) {
			word = m.Select(active, word, m.Load(ir.Word, v.Space, v.Aux, x))
		}
		m.Store(v.Space, v.Aux, x, word)
	case ir.OpDerivX:
		return m.derivative(x, [4]uint32{1, 1, 3, 3}, [4]uint32{0, 0, 2, 2}, [4]uint32{2, 3, 0, 1})
	case ir.OpDerivY:
		return m.derivative(x, [4]uint32{2, 3, 2, 3}, [4]uint32{0, 1, 0, 1}, [4]uint32{1, 0, 3, 2})
	}
	return nil
}

// derivative is the difference between two lanes of the quad if both are active; if not, that of the
// quad's other two; and failing that, 0.
func (m *masker) derivative(x *ir.Value, high, low, opposite [4]uint32) *ir.Value {
	difference := m.FSub(m.Shuffle(x, high), m.Shuffle(x, low))
	active := m.Get(m.active)
	if active.IsConst(ir.True) {
		return difference
	}
	lanes := m.MaskToWord(active)
	both := m.And(m.Shuffle(lanes, high), m.Shuffle(lanes, low))
	other := m.Shuffle(m.And(difference, both), opposite)
	return m.Canon(m.Select(m.WordToMask(both), difference, other))
}
