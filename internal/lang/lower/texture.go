package lower

import (
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// samplerOf returns a sampler's place among the uniforms.
func (l *lowerer) samplerOf(sampler value, e tree.Expr) int {
	if sampler.Op != ir.OpConst {
		refuse(e.Span(), "the choice of sampler must be a constant")
	}
	return int(sampler.Aux)
}

// texture lowers the texture functions. No sampler is bound, and an unbound one reads as opaque black.
func (l *lowerer) texture(e *tree.Builtin, args [][]value) []value {
	l.samplerOf(args[0][0], e.Args[0])
	result := l.zeros(e.T)
	if len(result) == 4 {
		result[3] = l.convert(l.Int(1), types.KindInt, e.T.Kind)
	}
	return result
}
