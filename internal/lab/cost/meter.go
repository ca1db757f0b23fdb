package cost

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A counter counts the runs of a stretch of statements that a pixel runs all or none of.
type counter struct {
	number int
	work   int // of one run

	// These totals cover only the pixels that were counted.
	runs  float64
	most  float64 // in one pixel
	slots float64 // each packet's lanes, times the most runs in any of them
}

// A charge is the work that a statement adds to a counter.
type charge struct {
	*counter
	at   diag.Span
	in   *tree.Func
	work int
}

type loop struct {
	at                     diag.Span
	entries, body, longest *counter
}

// A meter puts counters in one pass.
type meter struct {
	weigher
	pass       *lab.Pass
	instrument lab.Instrument
	counters   []*counter
	charges    []charge
	loops      map[tree.Stmt]*loop
	starts     map[tree.Stmt]*counter // by the statement that each stretch begins with

	effects *tree.Analysis
}

func newMeter(pass *lab.Pass) *meter {
	m := &meter{
		weigher: weigher{map[tree.Expr]bool{}}, pass: pass, instrument: lab.NewInstrument(instrumentSource),
		loops: map[tree.Stmt]*loop{}, starts: map[tree.Stmt]*counter{}, effects: tree.NewAnalysis(),
	}
	for _, f := range pass.Reached() {
		m.list(f, f.Body.List, nil)
	}
	return m
}

func (m *meter) newCounter() *counter {
	m.counters = append(m.counters, &counter{number: len(m.counters)})
	return m.counters[len(m.counters)-1]
}

func (m *meter) charge(c *counter, f *tree.Func, at diag.Span, exprs ...tree.Expr) {
	work := 0
	for _, x := range exprs {
		work += m.weigh(x)
	}
	c.work += work
	m.charges = append(m.charges, charge{c, at, f, work})
}

// list meters statements, which begin in the stretch of c, if that is not nil.
func (m *meter) list(f *tree.Func, list []tree.Stmt, c *counter) {
	for _, stmt := range list {
		if c == nil {
			c = m.newCounter()
			m.starts[stmt] = c
		}
		switch s := stmt.(type) {
		case *tree.Block:
			m.list(f, s.List, c)
		case *tree.If:
			m.charge(c, f, s.At, s.Cond)
			if m.list(f, s.Then.List, nil); s.Else != nil {
				m.list(f, s.Else.List, nil)
			}
		case *tree.Switch:
			m.charge(c, f, s.At, s.Value)
			for _, one := range s.Cases {
				m.list(f, one.Body, nil)
			}
		case *tree.Loop:
			l := &loop{s.At, c, m.newCounter(), m.newCounter()}
			m.loops[s] = l
			m.list(f, s.Init, c)
			m.charge(l.body, f, s.At, s.Cond, s.Next)
			m.list(f, s.Body.List, l.body)
		default:
			m.charge(c, f, s.Span(), tree.Parts(s)...)
		}
		if m.mayLeave(stmt) {
			c = nil
		}
	}
}

// mayLeave reports whether a pixel that comes to a statement may not come to the next.
func (m *meter) mayLeave(s tree.Stmt) (leaves bool) {
	tree.Walk(s, func(node tree.Node) bool {
		switch n := node.(type) {
		case *tree.Break, *tree.Continue, *tree.Return, *tree.Discard:
			leaves = true
		case *tree.Call:
			leaves = leaves || m.effects.OfCall(n.Func).Discards
		}
		return !leaves
	})
	return leaves
}

func (m *meter) rewrite() tree.Rewrite {
	count := func(c *counter) tree.Stmt {
		return m.instrument.Call("count", lab.Int(c.number), lab.Float(float32(c.work)))
	}
	return tree.Rewrite{Stmt: func(old, fresh tree.Stmt) (list []tree.Stmt) {
		if c := m.starts[old]; c != nil {
			list = append(list, count(c))
		}
		if l := m.loops[old]; l != nil {
			iterations, body := &tree.Var{Name: "iterations", Type: types.Float, Written: true}, fresh.(*tree.Loop).Body
			body.List = slices.Insert(body.List, 0, count(l.body), m.instrument.Call("iterate", lab.Int(l.longest.number), lab.Ref(iterations)))
			list = append(list, &tree.Declare{Var: iterations})
		}
		return append(list, fresh)
	}}
}
