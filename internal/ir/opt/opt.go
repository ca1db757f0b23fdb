// Package opt optimises a program before it is masked. No pass changes a bit of any output.
//
// Most of the work is one pass, rebuild, which copies the program through an optimising ir.Builder and
// on the way inlines calls, turns variables into SSA values and unrolls loops. It runs again while that
// helps: unrolling makes indices constant, which frees arrays from memory, which bounds more loops.
package opt

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
)

const maxRounds = 4

// Optimise returns a new, faster program with the same outputs. It makes the code grow only as far as the
// budget allows. Where very many variables meet very many branches, it leaves them in memory.
func Optimise(p *ir.Program, b *budget.Budget) *ir.Program {
	outlined := chooseOutlined(p, b)
	for round := range maxRounds {
		chosen := choosePromoted(p, outlined)
		some := slices.Contains(chosen.promoted, true)
		if round >= 2 && !some || round == 1 && !some && !p.MayHave(ir.OpLoop) {
			break
		}
		r := newRebuilder(p, outlined, chosen, b)
		r.unroll = round > 0
		if !r.tryRebuild() {
			if round > 0 {
				break
			}
			r = newRebuilder(p, everyFunction(p), promotion{promoted: make([]bool, len(p.Vars))}, b)
			r.rebuild()
			r.Program.Prune()
			return r.Program
		}
		p = r.Program
		p.Prune()
		outlined = everyFunction(p)
	}
	leaveIdleLoops(p)
	shareRoots(p)
	return p
}

func everyFunction(p *ir.Program) []bool { return slices.Repeat([]bool{true}, len(p.Funcs)) }
