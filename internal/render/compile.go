package render

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/memory"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// code is a compiled pass that the cache can point to.
type code struct{ device.Code }

type codeKey struct {
	device device.Device
	pass   *shader.Pass
	output device.Output
}

// compile makes the code of the root, and of some of the targets, side by side.
func (r *Renderer) compile(wanted func(*target) bool) error {
	g := r.graph
	todo := slices.DeleteFunc(append([]*target{g.root}, g.targets...), func(t *target) bool {
		return t.code != nil || !t.read || t != g.root && !wanted(t)
	})
	// The largest go first, so that the threads finish together.
	slices.SortStableFunc(todo, func(a, b *target) int { return b.weight() - a.weight() })
	errs := make([]error, len(todo))
	var taken atomic.Int32
	work := func() {
		for i := int(taken.Add(1)) - 1; i < len(todo); i = int(taken.Add(1)) - 1 {
			_, errs[i] = r.code(todo[i])
		}
	}
	var others sync.WaitGroup
	for range min(r.options.Threads, len(todo)) - 1 {
		others.Go(func() { memory.GrowStack(); work() })
	}
	work()
	others.Wait()
	return cmp.Or(errs...) // the same error, whichever came first
}

// weight decides a pass's share of the budget. Even a short pass may have much to unroll.
func (t *target) weight() int { return 4000 + t.IR.NumValues }

func (g *graph) budgetOf(pass *target) *budget.Budget {
	whole := g.root.weight()
	for _, t := range g.targets {
		if t.read {
			whole += t.weight()
		}
	}
	return budget.Share(pass.weight(), whole)
}

func (r *Renderer) code(t *target) (device.Code, error) {
	k := codeKey{r.options.Device, t.Pass, device.Texels}
	if t == r.graph.root {
		k.output = r.output
	}
	if t.code == nil {
		t.code = codes.get(k)
	}
	if t.code == nil {
		compiled, err := k.device.Compile(t.Pass, k.output, r.graph.budgetOf(t))
		if err != nil {
			return nil, err
		}
		t.code = &code{compiled}
		codes.put(k, t.code)
	}
	return t.code.Code, nil
}
