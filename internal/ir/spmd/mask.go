// Package spmd turns a program for one lane into a program for a packet of lanes.
//
// The lanes that the source has active at a point are a mask. Pure instructions ignore it, and work on
// idle lanes too; only what is kept has to be chosen by it. A construct that is not divergent stays a
// real branch. A divergent one gathers its lanes as they arrive: each Break adds the present mask to
// the construct's arrivals, and selects its values into the construct's results. So
//
//	for (...) { d = map(t); if (d < eps) break; t += d; }    // and t is used afterwards
//
// becomes
//
//	loop {
//		d = map(t)
//		hit = active & (d < eps)
//		result = select(hit, t, result)    // t is captured for each lane as that lane leaves
//		active = active &^ hit
//		if no lane is active { break }
//		t += d                             // idle lanes run on, and nobody looks
//	}
//
// When every active lane has left, control goes to the innermost place where others may be waiting: the
// end of the current arm of a divergent If, or of a divergent Block or Loop. Cheap code runs without
// asking whether any lane wants it. A loop or a call never starts with an empty mask.
package spmd

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// cheap is the cost up to which running code costs less than a branch that is hard to predict.
const cheap = 10

// Mask returns the masked form of p.
func Mask(p *ir.Program, optimise bool) *ir.Program {
	to := p.Successor()
	to.Masked = true
	m := &masker{
		Builder: ir.NewBuilder(to, optimise), values: ir.NewMapping(p, to), varying: Varying(p),
		constructs: map[*ir.Value]*construct{},
	}
	for _, f := range p.Funcs {
		m.survey(f.Root)
		m.function(f, f == p.Main())
	}
	to.Prune()
	return to
}

// NeedsNoMask reports whether p means the same in both forms, since it only computes and outputs.
func NeedsNoMask(p *ir.Program) bool {
	code := p.Main().Root.Body.Code
	return len(p.Funcs) == 1 && code[len(code)-1].Op == ir.OpBreak &&
		!slices.ContainsFunc(code[:len(code)-1], func(v *ir.Value) bool { return !v.Op.IsPure() && v.Op != ir.OpOutput })
}

type masker struct {
	*ir.Builder
	values     ir.Mapping
	varying    []bool
	constructs map[*ir.Value]*construct
	funcs      []*ir.Func

	active   ir.Slot
	nonEmpty *ir.Value // the latest mask that is known to have a lane in it
	waiting  *ir.Label // where to go when no lane is active
}

type construct struct {
	cost    int
	escapes []*ir.Value // the divergent constructs outside it that lanes leave it for

	exit                     *ir.Label
	entering                 *ir.Value // the lanes that were active at its start
	results, arrived, params ir.Slot
}

func (m *masker) survey(v *ir.Value) {
	c := &construct{cost: v.Op.Cost()}
	m.constructs[v] = c
	escape := func(to *ir.Value) {
		if to != v && m.varying[to.ID] && !slices.Contains(c.escapes, to) {
			c.escapes = append(c.escapes, to)
		}
	}
	for _, region := range []*ir.Region{v.Body, v.Else} {
		if region == nil {
			continue
		}
		for _, inner := range region.Code {
			if inner.Op == ir.OpBreak {
				escape(inner.Target)
			} else if inner.Op.IsConstruct() {
				m.survey(inner)
				for _, to := range m.constructs[inner].escapes {
					escape(to)
				}
			}
		}
		c.cost += m.cost(region.Code)
	}
}

// cost prices a run of code, as far as it takes to tell whether it is cheap.
func (m *masker) cost(code []*ir.Value) (total int) {
	for _, v := range code {
		switch {
		case total > cheap || v.Op == ir.OpLoop || v.Op == ir.OpCall:
			return cheap + 1
		case v.Op.IsConstruct():
			total += m.constructs[v].cost
		case v.Op == ir.OpBreak && v.Target.Op != ir.OpIf:
			total += len(v.Inputs)
		default:
			total += v.Op.Cost()
		}
	}
	return total
}

// function gives every function but main its caller's mask, as a last parameter.
func (m *masker) function(f *ir.Func, isMain bool) {
	params := ir.TypesOf(f.Params)
	if !isMain {
		params = append(params, ir.Mask)
	}
	m.funcs = append(m.funcs, m.Func(f.Name, params, ir.TypesOf(f.Root.Results), func(params []*ir.Value, results ir.Slot, _ *ir.Label) {
		for i, param := range f.Params {
			m.values.Put(param, params[i])
		}
		m.nonEmpty = m.Bool(true)
		if !isMain {
			m.nonEmpty = params[len(f.Params)]
		}
		m.active = m.NewSlots(m.nonEmpty)
		m.construct(f.Root)
		if m.Reachable() {
			m.values.Pass(m.Builder, results, f.Root.Results)
		}
	}))
}

func (m *masker) region(r *ir.Region) {
	for i, v := range r.Code {
		if !m.Reachable() {
			return
		}
		switch v.Op {
		case ir.OpBlock, ir.OpIf, ir.OpLoop:
			m.construct(v)
			if m.Reachable() && len(m.constructs[v].escapes) > 0 && m.cost(r.Code[i+1:]) > cheap {
				m.leaveIfEmpty()
			}
		case ir.OpBreak:
			m.leave(v)
		case ir.OpRepeat:
			if len(m.constructs[v.Target].escapes) > 0 || m.varying[v.Target.ID] {
				m.leaveIfEmpty()
			}
			if m.Reachable() {
				m.values.Pass(m.Builder, m.constructs[v.Target].params, v.Inputs)
			}
		case ir.OpCall:
			args := append(m.values.All(v.Inputs), m.Get(m.active))
			for k, result := range m.Call(m.funcs[v.Callee.Index], args).Results {
				m.values.Put(v.Results[k], result)
			}
		default:
			m.values.Put(v, m.instruction(v))
		}
	}
}

func (m *masker) leaveIfEmpty() {
	if active := m.Get(m.active); active != m.nonEmpty {
		m.If(active, nil, func() { m.Break(m.waiting) })
		m.nonEmpty = active
	}
}

func (m *masker) leave(jump *ir.Value) {
	to := m.constructs[jump.Target]
	if !m.varying[jump.Target.ID] {
		m.values.Pass(m.Builder, to.results, jump.Inputs)
		if jump.Target.Op != ir.OpIf {
			m.Break(to.exit)
		}
		return
	}
	active := m.Get(m.active)
	for i, input := range jump.Inputs {
		slot := to.results + ir.Slot(i)
		if jump.Target.Op != ir.OpIf {
			m.Set(slot, m.selectWithin(to.entering, active, m.values.Of(input), m.Get(slot)))
			continue
		}
		// An If's own condition tells its arms apart, and is ready sooner than their masks.
		yes, no := m.values.Of(input), m.Get(slot)
		if jump.Region == jump.Target.Else {
			yes, no = no, yes
		}
		m.Set(slot, m.Select(m.values.Of(jump.Target.Args[0]), yes, no))
	}
	m.Set(to.arrived, m.Or(m.Get(to.arrived), active))
	m.Break(m.waiting)
}

// selectWithin is Select for a result that only the lanes of a mask will read. It need not tell the others apart.
func (m *masker) selectWithin(within, cond, yes, no *ir.Value) *ir.Value {
	switch x, y := cond.Args[0], cond.Args[1]; {
	case cond.Op == ir.OpAndNot && x == within:
		return m.Select(y, no, yes)
	case cond.Op == ir.OpAnd && x == within:
		return m.Select(y, yes, no)
	case cond.Op == ir.OpAnd && y == within:
		return m.Select(x, yes, no)
	}
	return m.Select(cond, yes, no)
}

func (m *masker) construct(v *ir.Value) {
	c := m.constructs[v]
	c.results, c.arrived = m.SlotsFor(v.Results), m.NewSlots(m.Bool(false))
	entering, nonEmpty, waiting := m.Get(m.active), m.nonEmpty, m.waiting
	c.entering = entering
	divergent := m.varying[v.ID]
	body := func(exit *ir.Label) {
		if c.exit = exit; divergent {
			m.waiting = exit
		}
		if v.Op == ir.OpLoop {
			m.values.Receive(m.Builder, c.params, v.Params)
			m.nonEmpty = m.Get(m.active)
		}
		m.region(v.Body)
	}
	switch {
	case v.Op == ir.OpBlock:
		m.Block(body)
	case v.Op == ir.OpLoop:
		m.Loop(v.Site, m.carried(v), body).Trips = v.Trips
	case divergent:
		m.divergentIf(v)
	default:
		m.uniformIf(v)
	}
	m.nonEmpty, m.waiting = nonEmpty, waiting
	if !m.Reachable() {
		return
	}
	m.values.Receive(m.Builder, c.results, v.Results)
	switch {
	case len(v.Breaks) == 0:
		m.Break(m.waiting)
	case len(c.escapes) == 0:
		m.Set(m.active, entering)
	case divergent:
		m.Set(m.active, m.Get(c.arrived))
	}
}

// carried returns the slots that a loop passes on: its own parameters, and if lanes may leave it one
// by one, the mask and what they leave behind.
func (m *masker) carried(loop *ir.Value) []ir.Slot {
	c := m.constructs[loop]
	var carried []ir.Slot
	c.params, carried = m.values.LoopSlots(m.Builder, loop)
	gathering := c.escapes
	if m.varying[loop.ID] {
		gathering = append([]*ir.Value{loop}, gathering...)
	}
	for _, v := range gathering {
		to := m.constructs[v]
		for i := range v.Results {
			carried = append(carried, to.results+ir.Slot(i))
		}
		carried = append(carried, to.arrived)
	}
	if len(gathering) > 0 {
		carried = append(carried, m.active)
	}
	return carried
}

func (m *masker) uniformIf(v *ir.Value) {
	cond, then, otherwise, nonEmpty := m.values.Of(v.Args[0]), v.Body, v.Else, m.nonEmpty
	if cond.Op == ir.OpXor && cond.Args[1].IsConst(ir.True) {
		cond, then, otherwise = cond.Args[0], otherwise, then
	}
	m.If(cond, func() { m.region(then) }, func() {
		m.nonEmpty = nonEmpty
		m.region(otherwise)
	})
}

// divergentIf runs both arms, the cheaper first: the first to yield a result needs no select.
func (m *masker) divergentIf(v *ir.Value) {
	cond, entering := m.values.Of(v.Args[0]), m.Get(m.active)
	arms := [2]*ir.Region{v.Body, v.Else}
	if m.cost(v.Else.Code) < m.cost(v.Body.Code) {
		arms[0], arms[1] = arms[1], arms[0]
	}
	nonEmpty := m.nonEmpty
	for _, arm := range arms {
		if !m.Reachable() {
			return
		}
		active := m.And(entering, cond)
		if arm == v.Else {
			active = m.AndNot(entering, cond)
		}
		run := func() {
			m.Block(func(exit *ir.Label) {
				m.waiting = exit
				m.Set(m.active, active)
				m.region(arm)
			})
		}
		if m.nonEmpty = nonEmpty; m.cost(arm.Code) <= cheap {
			run()
		} else {
			m.nonEmpty = active
			m.If(active, run, nil)
		}
	}
}
