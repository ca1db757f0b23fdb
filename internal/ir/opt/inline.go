package opt

import "github.com/welkin-gfx/welkin/internal/ir"

// Inlining is all or nothing for each function. Everything is inlined if the whole then fits the budget.
// If not, a function with several callers stays a function once it is larger than a threshold, and the
// threshold falls until the whole fits. The last threshold keeps the code linear in the source.
const (
	inlineBudget   = 10000
	firstThreshold = 4096
	lastThreshold  = 128
)

// chooseOutlined says which functions stay functions.
func chooseOutlined(p *ir.Program) []bool {
	own := make([]int, len(p.Funcs))
	callees := make([][]int, len(p.Funcs))
	callers := make([]int, len(p.Funcs))
	for i, f := range p.Funcs {
		f.Root.Body.Walk(func(v *ir.Value) {
			if v.Op == ir.OpCall {
				callees[i] = append(callees[i], v.Callee.Index)
				callers[v.Callee.Index]++
			} else if v.Op != ir.OpLoad && v.Op != ir.OpStore && v.Op != ir.OpDeclare || v.Args[0] != nil {
				own[i]++
			}
		})
	}
	outlined := make([]bool, len(p.Funcs))
	size := make([]int, len(p.Funcs))
	for threshold := inlineBudget; ; threshold = min(threshold/2, firstThreshold) {
		total := 0
		for i := range p.Funcs {
			size[i] = own[i]
			for _, callee := range callees[i] {
				if !outlined[callee] {
					size[i] += size[callee]
				}
			}
			if outlined[i] = callers[i] == 0 || callers[i] > 1 && size[i] > threshold; outlined[i] {
				total += size[i]
			}
		}
		if total <= inlineBudget || threshold <= lastThreshold {
			return outlined
		}
	}
}
