package engine

import (
	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/opt"
	"github.com/welkin-gfx/welkin/internal/ir/spmd"
)

// A Target is what the last passes need to know of a back end that makes machine code.
type Target struct {
	// Native builds the target's own form of a compound op, or returns nil if it has none. It may be nil.
	Native func(*ir.Builder, *ir.Value) *ir.Value
	// Select marks the runs of ops that one instruction can do. It may be nil.
	Select func(*ir.Program)
	// Parts returns how many vectors to a packet suit a program, a power of two.
	Parts func(*ir.Program) int
	Lanes int // in a vector
	Turns func(parts int) spmd.Turns
}

// An Inspector is an Engine that is shown the program after each pass that runs. It must not change it.
type Inspector interface {
	Inspect(pass string, p *ir.Program)
}

// A compilation is a program on its way through the passes.
type compilation struct {
	*Kernel
	program  *ir.Program
	optimise bool
	target   *Target
	budget   *budget.Budget
}

func always(*compilation) bool           { return true }
func optimising(c *compilation) bool     { return c.optimise }
func forMachineCode(c *compilation) bool { return c.target != nil }

// passes lists what happens to a program, in order. None changes a bit of any output. "optimise" and
// "mask" may make a new program, and the others change the one that those made.
var passes = []struct {
	name string
	when func(*compilation) bool
	run  func(*compilation)
}{
	{"lower", always, func(*compilation) {}}, // only so that the input can be inspected
	{"optimise", optimising, func(c *compilation) { c.program = opt.Optimise(c.program, c.budget) }},
	{"prologue", optimising, func(c *compilation) { c.prologue, c.hoisted = opt.SplitPrologue(c.program) }},
	{"mask", always, (*compilation).mask},
	{"meter", always, func(c *compilation) { meter(c.program) }},
	{"expand", forMachineCode, func(c *compilation) { c.program.Expand(c.target.Native) }},
	{"canons", forMachineCode, func(c *compilation) { spmd.PlaceCanons(c.program) }},
	{"select", forMachineCode, (*compilation).selectInstructions},
	{"widen", forMachineCode, (*compilation).widen},
}

// PassNames returns the names of the passes, in order.
func PassNames() []string {
	var names []string
	for _, pass := range passes {
		names = append(names, pass.name)
	}
	return names
}

func (c *compilation) mask() {
	if c.optimise && spmd.NeedsNoMask(c.program) {
		c.program.Masked = true
	} else {
		c.program = spmd.Mask(c.program, c.optimise)
	}
	c.program.Walk(func(v *ir.Value) { c.ReadsNeighbours = c.ReadsNeighbours || v.Op == ir.OpShuffle })
}

func (c *compilation) selectInstructions() {
	if c.target.Select != nil {
		c.target.Select(c.program)
	}
}

// widen makes as many parts as suit the target, and as the budget can pay for.
func (c *compilation) widen() {
	size := c.program.Size()
	for parts := c.target.Parts(c.program); parts > 1; parts /= 2 {
		// These copies skip the earlier passes, so they take about half as long as other instructions.
		if c.budget.Take(budget.Growth, (parts-1)*size/2) {
			spmd.Widen(c.program, parts, c.target.Lanes, c.target.Turns(parts))
			return
		}
	}
}
