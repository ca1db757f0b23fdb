package ir

import "math/bits"

// A valueTable finds a leaf or a pure instruction by what it is, by open addressing.
type valueTable struct {
	entries []*Value
	used    int
	room    int // how many values to expect
}

const golden = 0x9e3779b97f4a7c15 // a multiplier that scatters bits

func idOf(v *Value) uint64 {
	if v == nil {
		return 0
	}
	return uint64(v.ID)
}

func (v *Value) is(op Op, typ Type, space int32, aux uint32, x, y, z *Value) bool {
	return v.Args[0] == x && v.Args[1] == y && v.Args[2] == z && v.Op == op && v.Aux == aux && v.Space == space && v.Type == typ
}

// find returns the entry that holds the value, or the empty one where it belongs.
func (t *valueTable) find(op Op, typ Type, space int32, aux uint32, x, y, z *Value) **Value {
	if 2*t.used >= len(t.entries) {
		t.grow()
	}
	hash := (uint64(op)|uint64(aux)<<8|uint64(space)<<40)*golden + (idOf(x) ^ idOf(y)<<21 ^ idOf(z)<<42)
	for i := (hash ^ hash>>32) * golden >> 32; ; i++ {
		entry := &t.entries[i&uint64(len(t.entries)-1)]
		v := *entry
		if v == nil {
			t.used++
			return entry
		}
		if v.is(op, typ, space, aux, x, y, z) {
			return entry
		}
	}
}

func (t *valueTable) grow() {
	old := t.entries
	*t = valueTable{entries: make([]*Value, max(4*len(old), 1<<bits.Len(uint(2*t.room)), 128))}
	for _, v := range old {
		if v != nil && (v.Region == nil || v.Region.open) {
			*t.find(v.Op, v.Type, v.Space, v.Aux, v.Args[0], v.Args[1], v.Args[2]) = v
		}
	}
}
