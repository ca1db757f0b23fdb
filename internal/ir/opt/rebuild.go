package opt

import (
	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
)

// A rebuilder copies a program, walking an inlined function or an unrolled body once for each copy.
// Results, parameters and the words of promoted variables all travel in the builder's slots.
type rebuilder struct {
	*ir.Builder
	from     *ir.Program
	values   ir.Mapping
	funcs    []*ir.Func
	outlined []bool
	promotion
	cells   []ir.Slot // of each promoted variable, while it is in scope
	stores  map[*ir.Region][]cell
	targets map[*ir.Value]target

	budget *budget.Budget
	unroll bool
	folds  []bool // scratch for affordsUnrolling, by ID
	growth int    // instructions that unrolling may still add
}

// A target is where the jumps to one construct of the old program go.
type target struct {
	exit            *ir.Label // nil for an If, whose arms just end
	results, params ir.Slot
}

func newRebuilder(p *ir.Program, outlined []bool, chosen promotion, b *budget.Budget) *rebuilder {
	to := p.Successor()
	return &rebuilder{
		Builder: ir.NewBuilder(to, true), from: p, values: ir.NewMapping(p, to),
		funcs: make([]*ir.Func, len(p.Funcs)), outlined: outlined, promotion: chosen,
		cells: make([]ir.Slot, len(p.Vars)), stores: map[*ir.Region][]cell{}, targets: map[*ir.Value]target{},
		budget: b, growth: unrollGrowth,
	}
}

// tooManyMerges is the panic by which a rebuilder gives up.
type tooManyMerges struct{}

// tryRebuild rebuilds the program, unless its values would be too many to merge. Each merged value may
// become a select, so those beyond the program's own size count as growth.
func (r *rebuilder) tryRebuild() (done bool) {
	defer func() {
		if problem := recover(); problem != nil && problem != (tooManyMerges{}) {
			panic(problem)
		}
	}()
	free := r.from.NumValues
	r.Charge = func(work ir.Work, amount int) {
		if work != ir.Merges {
			return
		}
		if free -= amount; free < 0 {
			if !r.budget.Take(budget.Growth, -free) {
				panic(tooManyMerges{})
			}
			free = 0
		}
	}
	r.rebuild()
	return true
}

func (r *rebuilder) rebuild() {
	for i, f := range r.from.Funcs {
		if r.outlined[i] {
			r.funcs[i] = r.function(f)
		}
	}
}

func (r *rebuilder) function(f *ir.Func) *ir.Func {
	used, written := r.sharedWith(f)
	paramTypes, resultTypes := withTypesOf(ir.TypesOf(f.Params), used), withTypesOf(ir.TypesOf(f.Root.Results), written)
	return r.Func(f.Name, paramTypes, resultTypes, func(params []*ir.Value, results ir.Slot, _ *ir.Label) {
		for i, param := range f.Params {
			r.values.Put(param, params[i])
		}
		declared := map[int32]bool{}
		for i, word := range used {
			if !declared[word.variable] {
				declared[word.variable] = true
				r.declare(word.variable)
			}
			r.Set(r.slotOf(word.cell), params[len(f.Params)+i])
		}
		if r.construct(f.Root, f.Root.Results); !r.Reachable() {
			return
		}
		r.values.Pass(r.Builder, results, f.Root.Results)
		for i, word := range written {
			r.Set(results+ir.Slot(len(f.Root.Results)+i), r.Get(r.slotOf(word.cell)))
		}
	})
}

func (r *rebuilder) region(region *ir.Region) {
	for _, v := range region.Code {
		switch {
		case !r.Reachable():
			return
		case v.Control != nil:
			r.control(v)
		case v.Op >= ir.OpDeclare && v.Op <= ir.OpStore && r.promoted[v.Space]:
			r.access(v)
		default:
			r.values.Put(v, r.values.Copy(r.Builder, v))
		}
	}
}

func (r *rebuilder) slotOf(c cell) ir.Slot { return r.cells[c.variable] + ir.Slot(c.offset) }

func (r *rebuilder) declare(variable int32) {
	r.cells[variable] = r.NewSlots()
	for range r.from.Vars[variable].Size {
		r.NewSlots(r.Undef(ir.Word))
	}
}

func (r *rebuilder) access(v *ir.Value) {
	slot := r.slotOf(cell{v.Space, v.Aux})
	switch v.Op {
	case ir.OpDeclare:
		r.declare(v.Space)
	case ir.OpLoad:
		r.values.Put(v, r.Get(slot))
	case ir.OpStore:
		r.Set(slot, r.values.Of(v.Args[1]))
	}
}

func (r *rebuilder) control(v *ir.Value) {
	switch v.Op {
	case ir.OpBreak:
		to := r.targets[v.Target]
		r.values.Pass(r.Builder, to.results, v.Inputs)
		if to.exit != nil {
			r.Break(to.exit)
		}
	case ir.OpRepeat:
		r.values.Pass(r.Builder, r.targets[v.Target].params, v.Inputs)
	case ir.OpCall:
		r.call(v)
	default:
		r.construct(v, v.Results)
	}
}

func (r *rebuilder) call(v *ir.Value) {
	args := r.values.All(v.Inputs)
	if f := r.funcs[v.Callee.Index]; f != nil {
		used, written := r.sharedWith(v.Callee)
		for _, word := range used {
			args = append(args, r.Get(r.slotOf(word.cell)))
		}
		results := r.Call(f, args).Results
		for i, result := range v.Results {
			r.values.Put(result, results[i])
		}
		for i, word := range written {
			r.Set(r.slotOf(word.cell), results[len(v.Results)+i])
		}
		return
	}
	for i, param := range v.Callee.Params {
		r.values.Put(param, args[i])
	}
	r.construct(v.Callee.Root, v.Results)
}

func (r *rebuilder) construct(v *ir.Value, results []*ir.Value) {
	to := target{results: r.SlotsFor(results)}
	switch v.Op {
	case ir.OpBlock:
		r.Block(func(exit *ir.Label) {
			to.exit = exit
			r.targets[v] = to
			r.region(v.Body)
		})
	case ir.OpIf:
		r.targets[v] = to
		cond, then, otherwise := r.values.Of(v.Args[0]), v.Body, v.Else
		// The arm that jumps away goes first, so that the other is not nested.
		if then.Last().Target == v && otherwise.Last().Target != v {
			cond, then, otherwise = r.Not(cond), otherwise, then
		}
		r.If(cond, func() { r.region(then) }, func() { r.region(otherwise) })
	case ir.OpLoop:
		r.loop(v, to)
	}
	r.values.Receive(r.Builder, to.results, results)
}

func (r *rebuilder) loop(v *ir.Value, to target) {
	var carried []ir.Slot
	to.params, carried = r.values.LoopSlots(r.Builder, v)
	pass := func(exit *ir.Label) {
		to.exit = exit
		r.targets[v] = to
		r.values.Receive(r.Builder, to.params, v.Params)
		r.region(v.Body)
	}
	trips := v.Trips
	if r.unroll && v.Repeat() != nil && r.budget.Left(budget.Analysis) > 2*countingBudget {
		trips = countTrips(v, &r.values, r.budget)
	}
	if v.Repeat() == nil || trips > 0 && r.unroll && r.affordsUnrolling(v, trips) {
		r.Block(func(exit *ir.Label) {
			for k := 0; k < max(trips, 1) && r.Reachable(); k++ {
				pass(exit)
			}
			if r.Reachable() {
				// No lane gets here, but the builder could not fold the test that says so.
				r.Break(exit)
			}
		})
		return
	}
	for _, c := range r.storesIn(v.Body) {
		carried = append(carried, r.slotOf(c))
	}
	r.Loop(v.Site, carried, pass).Trips = trips
}
