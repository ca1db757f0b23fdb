package shader

import (
	"sync"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/memory"
)

// An earlyCheck is that of a buffer's text, made with a small share of the budget.
type earlyCheck struct {
	result   *lang.Result // nil if it failed
	declared []*param.Declaration
	budget   *budget.Budget
}

// checkAhead has other cores check the buffers, before the compiler comes to them. Each check is small and has no effect,
// so one that is never wanted is dropped. One that fails is done again in its turn.
func (c *compiler) checkAhead() {
	c.early = map[*host.Pass]func() earlyCheck{}
	for _, source := range c.Shader.Buffers {
		text, settings := c.text(source), c.Spec.Settings
		text.Include = nil // a file is read only for a pass that is needed
		once := sync.OnceValue(func() earlyCheck {
			share := budget.Share(1, host.MaxBuffers)
			result, declared, _ := check(text, settings, share)
			return earlyCheck{result, declared, share}
		})
		c.early[source] = once
		go func() { memory.GrowStack(); once() }()
	}
}

// checkUnit is check, with the same result whether or not there was an early one.
func (c *compiler) checkUnit(u *Unit) (*lang.Result, []*param.Declaration, error) {
	if wait := c.early[u.Source]; wait != nil {
		if early := wait(); early.result != nil && c.budget.Absorb(early.budget) {
			return early.result, early.declared, nil
		}
	}
	return check(u.Text, c.Spec.Settings, &c.budget)
}
