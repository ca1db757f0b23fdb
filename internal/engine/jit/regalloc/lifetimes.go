package regalloc

import "github.com/welkin-gfx/welkin/internal/ir"

// A loop is a range of positions. Each instruction has one, and a construct a second for its end.
type loop struct {
	start, end int32
	outer      *loop
	pressure   int // the most vectors live in it at once, of those that it makes
	header     state
	label      int32
	visitors   []*valueInfo // made outside it, and so live to its end
}

type span struct{ start, end int32 }

// A use is a position where a value is read, and that of the value's next use.
type use struct{ id, at, next int32 }

// A handover is one input of a jump.
type handover struct {
	jump  *ir.Value
	input int
}

// measure numbers a function's instructions, and finds where each value is used and how long it lives.
func (a *allocator) measure(f *ir.Func) {
	a.at, a.loops, a.uses = 0, map[*ir.Value]*loop{}, a.spareUses[:0]
	a.define(f.Params)
	a.measureRegion(f.Root.Body)
	a.at++
	a.define(f.Root.Results)
	for i := len(a.uses) - 1; i >= 0; i-- {
		u := &a.uses[i]
		info := &a.info[u.id]
		u.next, info.nextUse = info.nextUse, u.at
	}
	a.uses = append(a.uses, use{at: far})
	a.spareUses = a.uses
	a.measurePressure(f)
}

func (a *allocator) define(values []*ir.Value) {
	for _, v := range values {
		a.info[v.ID] = valueInfo{start: a.at, end: a.at, nextUse: far}
	}
}

func (a *allocator) measureRegion(r *ir.Region) {
	for _, v := range r.Code {
		a.at++
		if v.Op != ir.OpRead || a.storedBy(v) == nil {
			for _, arg := range &v.Args {
				if arg != nil {
					a.recordUse(arg)
				}
			}
		}
		if v.Control == nil {
			info := &a.info[v.ID]
			info.start, info.end, info.nextUse = a.at, a.at, far
			continue
		}
		for i, input := range v.Inputs {
			if a.recordUse(input); v.Target != nil {
				a.handovers = append(a.handovers, handover{v, i})
				a.info[input.ID].passed = int32(len(a.handovers))
			}
		}
		if v.Op.IsConstruct() {
			a.measureConstruct(v)
		}
		a.define(v.Results)
	}
}

func (a *allocator) measureConstruct(v *ir.Value) {
	if v.Op == ir.OpLoop {
		a.at++
		a.loop = &loop{start: a.at, outer: a.loop}
		a.loops[v] = a.loop
		a.define(v.Params)
	}
	first, second := arms(v)
	if a.measureRegion(first); second != nil {
		a.measureRegion(second)
	}
	if v.Op == ir.OpLoop {
		for _, info := range a.loop.visitors {
			info.end = a.at
		}
		a.loop.end, a.loop = a.at, a.loop.outer
	}
	a.at++
}

// recordUse extends a value's life to here, or to the end of the outermost loop that uses it without making it.
func (a *allocator) recordUse(v *ir.Value) {
	info := &a.info[v.ID]
	a.uses = append(a.uses, use{id: v.ID, at: a.at})
	info.nextUse, info.lastUse = far, 0 // a leaf has those of an earlier function
	if info.end == far {
		return
	}
	info.end = a.at
	if l := a.loop; l != nil && l.start > info.start {
		for l.outer != nil && l.outer.start > info.start {
			l = l.outer
		}
		info.end, l.visitors = far, append(l.visitors, info)
	}
}

func (a *allocator) measurePressure(f *ir.Func) {
	if len(a.loops) == 0 {
		return
	}
	live := make([]int32, a.at+2)
	count := func(values ...*ir.Value) {
		for _, v := range values {
			if v.Type != ir.None && a.classOf(v) == vectors {
				live[a.info[v.ID].start]++
				live[a.info[v.ID].end]--
			}
		}
	}
	count(f.Params...)
	f.Root.Body.Walk(func(v *ir.Value) {
		if count(v); v.Control != nil {
			count(v.Params...)
			count(v.Results...)
		}
	})
	for i := range live[1:] {
		live[i+1] += live[i]
	}
	for _, l := range a.loops {
		for _, count := range live[l.start:l.end] {
			l.pressure = max(l.pressure, int(count-live[l.start-1]))
		}
	}
}

const far = 1 << 28

// advance moves to the next position.
func (a *allocator) advance() {
	a.at++
	uses := a.uses
	for ; uses[0].at <= a.at; uses = uses[1:] {
		info := &a.info[uses[0].id]
		info.lastUse, info.nextUse = uses[0].at, uses[0].next
	}
	a.uses = uses
}

// distance says how soon a value is next wanted, after the present position.
func (a *allocator) distance(v *ir.Value) int32 {
	info := &a.info[v.ID]
	next := info.nextUse
	switch l := a.loop; {
	case l == nil || next <= l.end:
		return next - a.at
	case info.start < l.start && info.lastUse > l.start:
		return l.end - a.at + info.lastUse - l.start
	}
	return far + next
}
