package cost

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A texture's real cost depends on its filter and on the caches, so these are round figures.
const (
	fetchWork  = 30
	sampleWork = 150
)

// A weigher weighs expressions. It caches which nodes are the same for every pixel.
type weigher struct{ uniform map[tree.Expr]bool }

// isUniform reports whether x plainly depends on uniforms and constants alone. The engine works such
// things out once a frame.
func (s weigher) isUniform(x tree.Expr) bool {
	uniform, known := s.uniform[x]
	if !known {
		switch n := x.(type) {
		case *tree.Ref:
			v := n.Var
			uniform = v.Storage == tree.Uniform || !v.Written && v.Init != nil && s.isUniform(v.Init)
		case *tree.Call:
		default:
			uniform = len(tree.Targets(x)) == 0 && !slices.ContainsFunc(tree.Parts(x), func(part tree.Expr) bool { return !s.isUniform(part) })
		}
		s.uniform[x] = uniform
	}
	return uniform
}

// weigh returns the work of an expression, without that of the functions that it calls.
func (s weigher) weigh(x tree.Expr) (work int) {
	if x == nil || s.isUniform(x) {
		return 0
	}
	// operand weighs a part, and returns what stands in for it.
	operand := func(part tree.Expr) tree.Expr {
		if work += s.weigh(part); part.IsConst() {
			return part
		}
		return lab.Ref(&tree.Var{Type: part.Type()})
	}
	// term keeps a product under a sum, with which it may fuse.
	term := func(part tree.Expr) tree.Expr {
		if product, ok := part.(*tree.Binary); ok && product.Op == tree.Mul && !s.isUniform(part) {
			return &tree.Binary{Typed: product.Typed, Op: tree.Mul, X: operand(product.X), Y: operand(product.Y)}
		}
		return operand(part)
	}
	operands := func() []tree.Expr {
		all := tree.Parts(x)
		for i := range all {
			all[i] = operand(all[i])
		}
		return all
	}
	var alone tree.Expr
	switch n := x.(type) {
	case *tree.Unary:
		alone = &tree.Unary{Typed: n.Typed, Op: n.Op, X: operand(n.X)}
	case *tree.Binary:
		alone = &tree.Binary{Typed: n.Typed, Op: n.Op, X: term(n.X), Y: term(n.Y)}
	case *tree.Assign:
		alone = &tree.Assign{Typed: n.Typed, Op: n.Op, Target: operand(n.Target), Value: term(n.Value)}
	case *tree.Construct:
		alone = &tree.Construct{Typed: n.Typed, Args: operands()}
	case *tree.Builtin:
		args := operands()
		switch {
		case args[0].Type().Kind != types.KindSampler:
			alone = &tree.Builtin{Typed: n.Typed, Name: n.Name, Args: args}
		case strings.HasPrefix(n.Name, "texelFetch"):
			work += fetchWork
		case n.Name != "textureSize":
			work += sampleWork
		}
	case *tree.Step, *tree.Choice:
		operands()
		work += x.Type().Size
	default:
		operands()
	}
	if alone != nil {
		work += lower.Weigh(alone)
	}
	return work
}
