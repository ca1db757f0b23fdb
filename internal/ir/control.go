package ir

import "slices"

// A Label names a construct that is being built, for Break.
type Label struct {
	value *Value
	outer *Region
	start checkpoint
	edges [][]binding // for each of value.Breaks, the slots that it found changed

	firstEdges [2][]binding
}

// Func adds a function. The body leaves its results in the slots from results on, which start
// undefined, and may break from the label to return. A builder makes one function at a time.
func (b *Builder) Func(name string, params, results []Type, body func(params []*Value, results Slot, exit *Label)) *Func {
	f := &Func{Name: name}
	b.region = &Region{open: true}
	b.slots = slots{}
	for _, typ := range results {
		b.NewSlots(b.Undef(typ))
	}
	exit := b.begin(OpBlock)
	f.Root = exit.value
	b.top = b.enter(exit)
	f.Root.Body = b.top
	for i, typ := range params {
		f.Params = b.extend(f.Params, b.phi(OpParam, typ, i, b.top), len(params))
	}
	body(f.Params, 0, exit)
	b.leave(exit, b.top)
	for i, typ := range results {
		f.Root.Results = b.extend(f.Root.Results, b.phi(OpResult, typ, i, nil), len(results))
	}
	for i, jump := range f.Root.Breaks {
		jump.Inputs = slices.Clone(b.slots.values)
		for _, change := range exit.edges[i] {
			jump.Inputs[change.slot] = change.value
		}
	}
	f.Index, b.Program.Funcs = len(b.Program.Funcs), append(b.Program.Funcs, f)
	return f
}

// Call calls a function, and returns the call, which has the results.
func (b *Builder) Call(f *Func, args []*Value) *Value {
	b.charge(Merges, len(args))
	key, shared := keyOfCall(f, args), b.optimise && b.pureFuncs.isPure(f)
	if earlier := b.calls[key]; earlier != nil && earlier.Region.open && slices.Equal(earlier.Inputs, args) {
		return earlier
	}
	v := b.control(OpCall)
	if shared {
		b.calls[key] = v
	}
	v.Callee, v.Inputs = f, args
	for i, result := range f.Root.Results {
		v.Results = b.extend(v.Results, b.phi(OpResult, result.Type, i, b.region), len(f.Root.Results))
	}
	b.Program.add(b.region, v)
	return v
}

// Block builds a block. One that is only left at its end leaves no trace but its body.
func (b *Builder) Block(body func(exit *Label)) {
	exit := b.begin(OpBlock)
	region := b.enter(exit)
	exit.value.Body, region.loop = region, exit.outer.loop
	if n := len(b.spare); n > 0 {
		region.Code, b.spare = b.spare[n-1], b.spare[:n-1]
	}
	body(exit)
	if b.region == region && len(exit.value.Breaks) == 0 {
		// The commonest block needs no jump.
		b.charge(Instructions, 1)
		b.charge(Merges, b.slots.keep(exit.start))
		b.dissolve(exit, region.Code)
		return
	}
	b.leave(exit, region)
	if breaks := exit.value.Breaks; len(breaks) != 1 || breaks[0].Region != region {
		b.join(exit)
		return
	}
	b.dissolve(exit, region.Code[:len(region.Code)-1])
	for _, change := range exit.edges[0] {
		b.Set(change.slot, change.value)
	}
}

// dissolve puts a block's code in its place.
func (b *Builder) dissolve(exit *Label, code []*Value) {
	b.region = exit.outer
	b.Adopt(code)
	b.spare, exit.value.Body.Code, exit.value.Body.open = append(b.spare, code[:0]), nil, false
}

// Adopt appends instructions that have been taken out of another region.
func (b *Builder) Adopt(code []*Value) {
	b.Program.reserve(b.region, len(code))
	b.region.Code = append(b.region.Code, code...)
	for _, v := range code {
		if v.Region = b.region; v.Control != nil {
			for _, result := range v.Results {
				result.Region = b.region
			}
		}
	}
}

// If builds a two-way branch; either arm may be nil. When the first arm ends by jumping away, the
// second follows the If instead of standing in it.
func (b *Builder) If(cond *Value, then, otherwise func()) {
	run := func(arm func()) {
		if arm != nil {
			arm()
		}
	}
	if cond.Op == OpConst {
		if cond.Aux == 0 {
			then = otherwise
		}
		run(then)
		return
	}
	exit := b.begin(OpIf)
	v := exit.value
	v.Args[0] = cond
	v.Body = b.enter(exit)
	run(then)
	jumped := !b.Reachable()
	b.leave(exit, v.Body)

	exit.start = b.slots.begin()
	v.Else = b.enter(exit)
	if !jumped {
		run(otherwise)
	}
	b.leave(exit, v.Else)
	b.join(exit)
	if jumped {
		run(otherwise)
	}
}

// Loop builds a loop, whose body repeats if it reaches its end. Carried lists the slots that one pass
// may set and a later one read.
func (b *Builder) Loop(site *Site, carried []Slot, body func(exit *Label)) *Value {
	exit := b.begin(OpLoop)
	v := exit.value
	v.Site, v.Body = site, b.enter(exit)
	v.Body.loop = v.Body
	b.charge(Merges, len(carried))
	for i, slot := range carried {
		first := b.Get(slot)
		v.Inputs, v.Params = b.extend(v.Inputs, first, len(carried)), b.extend(v.Params, b.phi(OpParam, first.Type, i, v.Body), len(carried))
		b.Set(slot, v.Params[i])
	}
	body(exit)
	if b.Reachable() {
		repeat := b.jump(OpRepeat, v)
		for _, slot := range carried {
			repeat.Inputs = b.extend(repeat.Inputs, b.Get(slot), len(carried))
		}
	}
	b.leave(exit, v.Body)
	b.join(exit)
	return v
}

// Break jumps to the end of an enclosing construct.
func (b *Builder) Break(exit *Label) {
	changes := b.slots.changes(exit.start)
	changes = append(b.Program.bindings.take(len(changes))[:0], changes...)
	// Masking will merge what a jump carries at every construct that it leaves.
	b.charge(Merges, len(changes)*int(b.region.depth-exit.outer.depth))
	exit.value.Breaks = append(exit.value.Breaks, b.jump(OpBreak, exit.value))
	exit.edges = append(exit.edges, changes)
}

func (b *Builder) jump(op Op, target *Value) *Value {
	v := b.control(op)
	v.Target = target
	b.Program.add(b.region, v)
	b.region = nil
	return v
}

func (b *Builder) control(op Op) *Value {
	v := b.newValue(op, None)
	v.Control = b.Program.controls.new()
	return v
}

// extend appends to a list that will have at most so many values.
func (b *Builder) extend(list []*Value, v *Value, most int) []*Value {
	if list == nil {
		list = b.Program.lists.take(most)[:0]
	}
	return append(list, v)
}

func (b *Builder) phi(op Op, typ Type, number int, region *Region) *Value {
	v := b.newValue(op, typ)
	v.Aux, v.Region = uint32(number), region
	return v
}

func (b *Builder) begin(op Op) *Label {
	exit := b.Program.labels.new()
	exit.value, exit.outer, exit.start = b.control(op), b.region, b.slots.begin()
	exit.value.Breaks, exit.edges = b.Program.lists.take(2)[:0], exit.firstEdges[:0]
	return exit
}

func (b *Builder) enter(exit *Label) *Region {
	b.region = b.Program.regions.new()
	*b.region = Region{Code: b.Program.lists.take(2)[:0], Owner: exit.value, open: true, depth: exit.outer.depth + 1, parent: exit.outer}
	return b.region
}

func (b *Builder) leave(exit *Label, region *Region) {
	if b.Reachable() {
		b.Break(exit)
	}
	region.open = false
	b.slots.rewind(exit.start)
}

// join ends a construct. Each slot that some jump found changed becomes a result, unless all agree on
// a value that is still visible.
func (b *Builder) join(exit *Label) {
	v, s := exit.value, &b.slots
	conds := b.bareChoice(v)
	if conds == nil {
		b.Program.add(exit.outer, v)
	}
	if len(v.Breaks) == 0 {
		return
	}
	b.region = exit.outer

	changed := make([]Slot, 0, 16)
	arriving := make([]*Value, 0, 32) // a row for each changed slot, with a column for each jump
	width := len(v.Breaks)
	for column, edge := range exit.edges {
		for _, change := range edge {
			row := int(s.marks[change.slot])
			if row < 0 || row >= len(changed) || changed[row] != change.slot {
				b.charge(Merges, width)
				row = len(changed)
				s.marks[change.slot], changed = int32(row), append(changed, change.slot)
				for range width {
					arriving = append(arriving, s.values[change.slot])
				}
			}
			arriving[row*width+column] = change.value
		}
	}
	for row, slot := range changed {
		values := arriving[row*width:][:width]
		merged := agreed(values)
		if merged == nil && conds != nil {
			merged = values[width-1]
			for column, cond := range slices.Backward(conds) {
				merged = b.Select(cond, values[column], merged)
			}
		} else if merged == nil {
			merged = b.phi(OpResult, values[0].Type, len(v.Results), b.region)
			merged.Facts = values[0].Facts
			v.Results = b.extend(v.Results, merged, len(changed)-row)
			for column, jump := range v.Breaks {
				jump.Inputs = b.extend(jump.Inputs, values[column], len(changed)-row)
				merged.Facts &= values[column].Facts
			}
		}
		b.Set(slot, merged)
	}
}

// bareChoice finds a construct that has nothing left in it but the choice of a jump, and returns the
// condition of each jump but the last. Selects then take its place, and can be shared and hoisted.
func (b *Builder) bareChoice(v *Value) (conds []*Value) {
	const most = 8
	switch {
	case !b.optimise || b.Program.Masked || len(v.Breaks) > most:
		return nil
	case v.Op == OpIf && v.Body.OnlyBreaks(v) && v.Else.OnlyBreaks(v):
		return []*Value{v.Args[0]}
	case v.Op != OpBlock || len(v.Body.Code) != len(v.Breaks) || v.Body.Last().Target != v:
		return nil
	}
	for _, test := range v.Body.Code[:len(v.Breaks)-1] {
		if test.Op != OpIf || !test.Body.OnlyBreaks(v) || !test.Else.OnlyBreaks(test) {
			return nil
		}
		conds = append(conds, test.Args[0])
	}
	return conds
}

// agreed returns the one visible value among those that are defined, or nil.
func agreed(values []*Value) *Value {
	only := values[0]
	for _, v := range values[1:] {
		if only.Op == OpUndef {
			only = v
		} else if v != only && v.Op != OpUndef {
			return nil
		}
	}
	if only.Region != nil && !only.Region.open {
		return nil
	}
	return only
}
