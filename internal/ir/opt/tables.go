package opt

import (
	"cmp"
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// In a loop over particles or lights, much of the work is the same for every pixel, though not for every pass:
//
//	for (int i = 0; i < 200; i++) { vec2 at = orbit(i, iTime); glow += .01 / length(p - at); }
//
// So the prologue runs that part of the loop, and leaves a table with a row for each pass. The pixels' loop counts its
// passes, and reads the table. A counter is a parameter that starts from, and is stepped by, nothing but
// uniforms and counters. The counted values are the counters and what is worked out from them and uniforms.

const (
	readCost = 5 // at an index that all lanes share
	// A table has to save at least so much in each pass.
	leastSaving = 12
	// The prologue is interpreted, on one thread, and takes as long as some fifty packets would. So a loop that pixels
	// may skip or leave early gets only a small table. All tables together are held to maxPrologueWork.
	maxDoubtfulWork = 1 << 14
	// A chain of parameters takes a sweep for each link to rule out.
	maxCounterSweeps = 4
)

type tabulator struct {
	kernel   *ir.Program
	exported []*ir.Value // what the words of the PrologueBuffer are in the prologue
	values   []counted   // by ID
	order    []*ir.Value // the counted values
	changed  bool
	work     int
	words    int
}

type counted struct {
	loop     *ir.Value // the innermost whose counter it depends on, or nil if it is not counted
	position int32     // in order
	cost     int16
	ruledOut bool  // as a counter
	needed   bool  // by the pixels' code
	visitor  int32 // the number of the last table whose plan met it
}

// A table is some counted values of one loop.
type table struct {
	columns []*ir.Value
	loops   []*ir.Value // all whose counters they depend on, from the outermost
	code    []*ir.Value // all that they depend on, in order
	rows    int
	first   int // word
}

// tabulate builds the tables of the kernel's loops into its prologue, and makes the kernel read them. They follow the
// exported values in the PrologueBuffer, whose size it returns.
func tabulate(kernel *ir.Program, prologue *ir.Builder, exported []*ir.Value) (words int) {
	t := &tabulator{kernel: kernel, exported: exported, words: len(exported)}
	if !kernel.MayHave(ir.OpLoop) || !t.findCounted() {
		return t.words
	}
	tables := t.chooseTables()
	for _, table := range tables {
		t.fill(prologue, table)
	}
	passes := map[*ir.Value]*ir.Value{}
	for _, table := range tables {
		t.read(table, passes)
	}
	return t.words
}

func (t *tabulator) isLeafOrCounted(v *ir.Value) bool {
	return v.Op.IsLeaf() || t.values[v.ID].loop != nil
}

// findCounted supposes each parameter to be a counter until it finds otherwise.
func (t *tabulator) findCounted() bool {
	t.values = make([]counted, t.kernel.NumValues)
	for range maxCounterSweeps {
		t.order, t.changed = t.order[:0], false
		for _, f := range t.kernel.Funcs {
			t.sweep(f.Root.Body, false)
		}
		if !t.changed {
			return true
		}
	}
	return false
}

func (t *tabulator) count(v, loop *ir.Value) {
	info := &t.values[v.ID]
	if info.loop, info.needed = loop, false; loop != nil {
		info.position, t.order = int32(len(t.order)), append(t.order, v)
	}
}

func (t *tabulator) sweep(r *ir.Region, inLoop bool) {
	for _, v := range r.Code {
		if !inLoop && v.Control == nil {
			continue
		}
		var loop *ir.Value
		known := v.Op.IsPure()
		v.Operands(func(x *ir.Value) {
			// A construct is numbered before those inside it.
			if of := t.values[x.ID].loop; of != nil && (loop == nil || of.ID > loop.ID) {
				loop = of
			} else if of == nil && !x.Op.IsLeaf() {
				known = false
			}
		})
		if loop != nil && !known {
			v.Operands(func(x *ir.Value) { t.values[x.ID].needed = true })
			loop = nil
		}
		t.count(v, loop)
		switch {
		case v.Op == ir.OpLoop:
			t.sweepLoop(v)
		case v.Op.IsConstruct():
			if t.sweep(v.Body, inLoop); v.Else != nil {
				t.sweep(v.Else, inLoop)
			}
		}
	}
}

func (t *tabulator) sweepLoop(loop *ir.Value) {
	for i, param := range loop.Params {
		if loop.Trips > 0 && loop.Repeat() != nil && !t.values[param.ID].ruledOut && t.isLeafOrCounted(loop.Inputs[i]) {
			t.count(param, loop)
		} else {
			t.count(param, nil)
		}
	}
	t.sweep(loop.Body, true)
	for i, param := range loop.Params {
		if t.isLeafOrCounted(param) && !t.isLeafOrCounted(loop.Repeat().Inputs[i]) {
			t.values[param.ID].ruledOut, t.changed = true, true
		}
	}
}

func uniformCost(v *ir.Value) int {
	if v.Op == ir.OpRead {
		return readCost
	}
	return v.Op.Cost()
}

func (t *tabulator) chooseTables() (tables []*table) {
	// A table holds words, so a mask is left to be worked out from its operands.
	for _, v := range slices.Backward(t.order) {
		if v.Type == ir.Mask && t.values[v.ID].needed {
			v.Operands(func(x *ir.Value) { t.values[x.ID].needed = true })
		}
	}
	ofLoop := map[*ir.Value]*table{}
	for _, v := range t.order {
		info, cost := &t.values[v.ID], uniformCost(v)
		v.Operands(func(x *ir.Value) {
			if of := &t.values[x.ID]; of.loop == info.loop {
				cost += int(of.cost)
			}
		})
		if info.cost = int16(min(cost, readCost+1)); cost <= readCost || !info.needed || v.Type == ir.Mask {
			continue
		}
		if ofLoop[info.loop] == nil {
			ofLoop[info.loop] = &table{}
			tables = append(tables, ofLoop[info.loop])
		}
		info.cost, ofLoop[info.loop].columns = 0, append(ofLoop[info.loop].columns, v)
	}
	number := int32(0)
	return slices.DeleteFunc(tables, func(table *table) bool {
		number++
		return t.work > maxPrologueWork || !t.plan(table, number)
	})
}

// plan finds what a table's columns depend on, and gives it its words if it can be afforded.
func (t *tabulator) plan(table *table, number int32) bool {
	add := func(v *ir.Value) {
		if info := &t.values[v.ID]; info.loop != nil && info.visitor != number {
			info.visitor, table.code = number, append(table.code, v)
		}
	}
	for _, column := range table.columns {
		add(column)
	}
	saving, innermost := -readCost*len(table.columns), t.values[table.columns[0].ID].loop
	for i := 0; i < len(table.code); i++ {
		v := table.code[i]
		if t.values[v.ID].loop == innermost {
			saving += uniformCost(v)
		}
		if v.Operands(add); v.Op == ir.OpParam {
			loop := v.Region.Owner
			add(loop.Inputs[v.Aux])
			add(loop.Repeat().Inputs[v.Aux])
			if !slices.Contains(table.loops, loop) {
				table.loops = append(table.loops, loop)
			}
		}
	}
	t.work += len(table.code)
	slices.SortFunc(table.loops, func(x, y *ir.Value) int { return cmp.Compare(x.ID, y.ID) })
	slices.SortFunc(table.code, func(x, y *ir.Value) int { return cmp.Compare(t.values[x.ID].position, t.values[y.ID].position) })
	table.rows = 1
	most := maxPrologueWork - t.work
	for _, loop := range table.loops {
		table.rows = min(table.rows*loop.Trips, maxPrologueWork)
		if !runsInFull(loop) {
			most = min(most, maxDoubtfulWork)
		}
	}
	work := table.rows * (len(table.code) + len(table.columns))
	if work > most || saving < leastSaving {
		return false
	}
	table.first, t.words, t.work = t.words, t.words+table.rows*len(table.columns), t.work+work
	return true
}

// runsInFull guesses whether most pixels take every pass of a loop.
func runsInFull(loop *ir.Value) bool {
	for v := loop.Region.Owner; v.Region != nil; v = v.Region.Owner {
		if v.Op != ir.OpLoop || len(v.Breaks) != 1 {
			return false
		}
	}
	return len(loop.Breaks) == 1
}

// fill builds the loops that output a table's rows.
func (t *tabulator) fill(b *ir.Builder, table *table) {
	copies := map[*ir.Value]*ir.Value{}
	of := func(v *ir.Value) *ir.Value {
		switch {
		case v == nil || !v.Op.IsLeaf():
			return copies[v]
		case v.Op == ir.OpUniform && v.Space == ir.PrologueBuffer:
			return t.exported[v.Aux]
		}
		return b.Program.Leaf(v.Op, v.Type, v.Space, v.Aux)
	}
	var nest func(loops []*ir.Value)
	nest = func(loops []*ir.Value) {
		if len(loops) == 0 {
			for i, column := range table.columns {
				b.Output(table.first+i*table.rows, copies[column])
			}
			return
		}
		loop := loops[0]
		var counters, code []*ir.Value
		carried := []ir.Slot{b.NewSlots(b.Int(0))}
		for _, v := range table.code {
			if t.values[v.ID].loop == loop && v.Op == ir.OpParam {
				counters, carried = append(counters, v), append(carried, b.NewSlots(of(loop.Inputs[v.Aux])))
			} else if t.values[v.ID].loop == loop {
				code = append(code, v)
			}
		}
		b.Loop(loop.Site, carried, func(exit *ir.Label) {
			b.If(b.Eq(b.Get(carried[0]), b.Int(loop.Trips)), func() { b.Break(exit) }, nil)
			b.Set(carried[0], b.Add(b.Get(carried[0]), b.Int(1)))
			for i, counter := range counters {
				copies[counter] = b.Get(carried[i+1])
			}
			for _, v := range code {
				copies[v] = b.Copy(v, of(v.Args[0]), of(v.Args[1]), of(v.Args[2]))
			}
			nest(loops[1:])
			for i, counter := range counters {
				b.Set(carried[i+1], of(loop.Repeat().Inputs[counter.Aux]))
			}
		})
	}
	nest(table.loops)
}

// read turns a table's columns into reads of it, in place. Passes has the parameter that counts each loop's.
func (t *tabulator) read(table *table, passes map[*ir.Value]*ir.Value) {
	constant := func(n int) *ir.Value { return t.kernel.Leaf(ir.OpConst, ir.Word, 0, uint32(n)) }
	add := func(loop *ir.Value, at int, op ir.Op, x, y *ir.Value) *ir.Value {
		v := t.kernel.NewValue(op, ir.Word)
		v.Args[0], v.Args[1], v.Region = x, y, loop.Body
		loop.Body.Code = slices.Insert(loop.Body.Code, at, v)
		return v
	}
	var row *ir.Value
	last := table.loops[len(table.loops)-1]
	for i, loop := range table.loops {
		if passes[loop] == nil {
			pass, repeat := t.kernel.NewValue(ir.OpParam, ir.Word), loop.Repeat()
			pass.Aux, pass.Region, passes[loop] = uint32(len(loop.Params)), loop.Body, pass
			loop.Params, loop.Inputs = append(loop.Params, pass), append(loop.Inputs, constant(0))
			repeat.Inputs = append(repeat.Inputs, add(loop, len(loop.Body.Code)-1, ir.OpAdd, pass, constant(1)))
		}
		if i == 0 {
			row = passes[loop]
		} else {
			row = add(last, 2*i-1, ir.OpAdd, add(last, 2*i-2, ir.OpMul, row, constant(loop.Trips)), passes[loop])
		}
	}
	for i, v := range table.columns {
		v.Op, v.Space, v.Aux, v.Args = ir.OpRead, ir.PrologueBuffer, uint32(table.first+i*table.rows), [3]*ir.Value{row}
	}
}
