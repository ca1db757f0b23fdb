package ir

import "math"

// A Builder appends instructions to a program, and always folds constants.
//
// One that optimises also simplifies each instruction, shares it with an equal one that is still
// visible, and places it outside every loop that it does not depend on. A pass is therefore a walk that
// feeds one program through a Builder into another.
type Builder struct {
	Program  *Program
	optimise bool
	// Charge, if set, is told of all the work that is done. It stops the building by a panic.
	Charge func(work Work, amount int)

	top    *Region // the current function's outermost region
	region *Region // nil after a jump
	// Most instructions are the first whose newest argument is what it is. Those are kept by its ID, which is
	// much quicker than the table that has the others.
	firstUsers []*Value
	seen       valueTable
	calls      map[callKey]*Value // of pure functions
	pureFuncs  pureFuncs
	slots      slots

	spare [][]*Value // the emptied Code of blocks that left no trace
}

// Work is a kind of thing that a builder does.
type Work int

const (
	Instructions Work = iota
	// Merges are values that pass through calls, jumps and joins. They grow as slots times jumps, so a
	// small source can ask for a great many.
	Merges
	Folds // of constants
)

func (b *Builder) charge(work Work, amount int) {
	if b.Charge != nil {
		b.Charge(work, amount)
	}
}

func (b *Builder) newValue(op Op, typ Type) *Value {
	b.charge(Instructions, op.Size())
	return b.Program.NewValue(op, typ)
}

// NewBuilder returns a builder that adds to p.
func NewBuilder(p *Program, optimise bool) *Builder {
	return &Builder{Program: p, optimise: optimise, seen: valueTable{room: p.likelySize / 6}, calls: map[callKey]*Value{}, pureFuncs: pureFuncs{}}
}

// Reachable reports whether control can arrive at the next instruction. If not, none may be added.
func (b *Builder) Reachable() bool { return b.region != nil }

func (b *Builder) Const(typ Type, bits uint32) *Value { return b.Program.Leaf(OpConst, typ, 0, bits) }
func (b *Builder) Uint(n uint32) *Value               { return b.Const(Word, n) }
func (b *Builder) Int(n int) *Value                   { return b.Const(Word, uint32(n)) }
func (b *Builder) Float(x float32) *Value             { return b.Const(Word, math.Float32bits(x)) }
func (b *Builder) Bool(holds bool) *Value             { return b.Const(Mask, truth(holds)) }
func (b *Builder) Undef(typ Type) *Value              { return b.Program.Leaf(OpUndef, typ, 0, 0) }

// Uniform is a word at a known place in a buffer.
func (b *Builder) Uniform(buffer int32, offset uint32) *Value {
	if table := b.Program.Table; buffer == TableBuffer {
		return b.Uint(table[min(int(offset), len(table)-1)])
	}
	return b.Program.Leaf(OpUniform, Word, buffer, offset)
}

// Read is the word at offset+index in a buffer.
func (b *Builder) Read(buffer int32, offset uint32, index *Value) *Value {
	if index.Op == OpConst {
		return b.Uniform(buffer, offset+index.Aux)
	}
	return b.pure(OpRead, Word, buffer, offset, index, nil, nil)
}

// Input is a word that the caller gives each lane.
func (b *Builder) Input(plane int) *Value {
	return b.pure(OpInput, Word, 0, uint32(plane), nil, nil, nil)
}

// Output hands a word back for each lane.
func (b *Builder) Output(plane int, x *Value) { b.Pinned(OpOutput, None, 0, uint32(plane), x, nil) }

// Shuffle rearranges each quad: lane i takes the value of lane from[i].
func (b *Builder) Shuffle(x *Value, from [4]uint32) *Value {
	return b.pure(OpShuffle, Word, 0, from[0]|from[1]<<2|from[2]<<4|from[3]<<6, x, nil, nil)
}

// Declare starts the life of a variable.
func (b *Builder) Declare(variable int32) { b.Pinned(OpDeclare, None, variable, 0, nil, nil) }

// Load reads a variable; index may be nil.
func (b *Builder) Load(typ Type, variable int32, offset uint32, index *Value) *Value {
	offset, index = b.address(variable, offset, index)
	return b.Pinned(OpLoad, typ, variable, offset, index, nil)
}

// Store writes a variable; index may be nil.
func (b *Builder) Store(variable int32, offset uint32, index, x *Value) {
	offset, index = b.address(variable, offset, index)
	b.Pinned(OpStore, None, variable, offset, index, x)
}

func (b *Builder) address(variable int32, offset uint32, index *Value) (uint32, *Value) {
	if index == nil || index.Op != OpConst {
		return offset, index
	}
	return min(offset+index.Aux, uint32(b.Program.Vars[variable].Size-1)), nil
}

// Pinned adds an instruction that is never moved or shared.
func (b *Builder) Pinned(op Op, typ Type, space int32, aux uint32, x, y *Value) *Value {
	v := b.newValue(op, typ)
	v.Space, v.Aux, v.Args[0], v.Args[1] = space, aux, x, y
	b.Program.add(b.region, v)
	return v
}

func (b *Builder) Op1(op Op, x *Value) *Value    { return b.Op3(op, x, nil, nil) }
func (b *Builder) Op2(op Op, x, y *Value) *Value { return b.Op3(op, x, y, nil) }

// Op3 applies a lanewise op; arguments that it does not take are nil.
func (b *Builder) Op3(op Op, x, y, z *Value) *Value {
	typ := x.Type
	if op == OpSelect {
		typ = y.Type
	} else if op.IsComparison() {
		typ = Mask
	}
	if x.Op == OpConst && (y == nil || y.Op == OpConst) && (z == nil || z.Op == OpConst) {
		b.charge(Folds, op.Size())
		return b.Const(typ, Fold(op, x.Aux, auxOf(y), auxOf(z)))
	}
	if b.optimise {
		if op.readsFloats() {
			x, y, z = withoutCanon(x), withoutCanon(y), withoutCanon(z)
		}
		if op.IsCommutative() && precedes(y, x) {
			x, y = y, x
		}
		if simpler := b.simplify(op, x, y, z); simpler != nil {
			return simpler
		}
	}
	return b.pure(op, typ, 0, 0, x, y, z)
}

func auxOf(v *Value) uint32 {
	if v == nil {
		return 0
	}
	return v.Aux
}

// withoutCanon serves an op that reads v as a float, and so does what a Canon would.
func withoutCanon(v *Value) *Value {
	if v != nil && v.Op == OpCanon {
		return v.Args[0]
	}
	return v
}

// precedes orders the arguments of a commutative op, with a constant last.
func precedes(x, y *Value) bool {
	if (x.Op == OpConst) != (y.Op == OpConst) {
		return y.Op == OpConst
	}
	return x.ID < y.ID
}

// Copy adds an instruction like v, which is not a construct, a jump or a call, with other arguments.
func (b *Builder) Copy(v *Value, x, y, z *Value) *Value {
	switch {
	case v.Op.IsLanewise():
		return b.Op3(v.Op, x, y, z)
	case v.Op == OpRead:
		return b.Read(v.Space, v.Aux, x)
	case v.Op.IsPure():
		return b.pure(v.Op, v.Type, v.Space, v.Aux, x, y, z)
	case v.Op == OpLoad || v.Op == OpStore:
		offset, index := b.address(v.Space, v.Aux, x)
		return b.Pinned(v.Op, v.Type, v.Space, offset, index, y)
	}
	return b.Pinned(v.Op, v.Type, v.Space, v.Aux, x, y)
}

func (b *Builder) pure(op Op, typ Type, space int32, aux uint32, x, y, z *Value) *Value {
	var entry **Value
	if b.optimise {
		if entry = b.find(op, typ, space, aux, x, y, z); *entry != nil && (*entry).Region.open {
			return *entry
		}
	}
	v := b.newValue(op, typ)
	v.Space, v.Aux, v.Fixed = space, aux, op != OpInput
	v.Args[0], v.Args[1], v.Args[2] = x, y, z
	deepest := int32(0)
	for _, arg := range &v.Args {
		if arg != nil {
			v.Fixed = v.Fixed && arg.Fixed
			if arg.Region != nil {
				deepest = max(deepest, arg.Region.depth)
			}
		}
	}
	if v.Facts = factsOf(v); v.Is(NotNaN) {
		v.Facts |= Quiet
	}
	home := b.region
	if b.optimise {
		*entry = v
		if v.Fixed {
			home = b.top
		}
		for home.loop != nil && home.loop.depth > deepest {
			home = home.loop.parent
		}
	}
	b.Program.add(home, v)
	return v
}

// find returns the entry that holds such an instruction, or the empty one where it belongs.
func (b *Builder) find(op Op, typ Type, space int32, aux uint32, x, y, z *Value) **Value {
	newest := int(max(idOf(x), idOf(y), idOf(z)))
	if newest >= len(b.firstUsers) {
		b.firstUsers = append(b.firstUsers, make([]*Value, max(newest+64, b.Program.likelySize))...)
	}
	if first := &b.firstUsers[newest]; *first == nil || (*first).is(op, typ, space, aux, x, y, z) {
		return first
	}
	return b.seen.find(op, typ, space, aux, x, y, z)
}

func (p *Program) add(r *Region, v *Value) {
	v.Region = r
	p.reserve(r, 1)
	r.Code = append(r.Code, v)
}

// reserve makes room for more instructions, in larger steps than append would take.
func (p *Program) reserve(r *Region, more int) {
	if n := len(r.Code) + more; n > cap(r.Code) {
		r.Code = append(p.lists.take(14 + 2*n)[:0], r.Code...)
	}
}
