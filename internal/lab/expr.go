package lab

import (
	"math"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// Part returns a struct's field, or an element of an array, a matrix or a vector.
func Part(x tree.Expr, i int) tree.Expr {
	typed := tree.Typed{T: x.Type().Part(i)}
	if x.Type().Kind == types.KindStruct {
		return &tree.Member{Typed: typed, X: x, Field: i}
	}
	return &tree.Index{Typed: typed, X: x, Index: Int(i)}
}

// Int returns a literal.
func Int(n int) tree.Expr {
	return &tree.Literal{Typed: tree.Typed{T: types.Int, Const: true}, Bits: uint32(n)}
}

// Float returns a literal.
func Float(x float32) tree.Expr {
	return &tree.Literal{Typed: tree.Typed{T: types.Float, Const: true}, Bits: math.Float32bits(x)}
}

// Ref names a variable.
func Ref(v *tree.Var) tree.Expr { return &tree.Ref{Typed: tree.Typed{At: v.At, T: v.Type}, Var: v} }

// Make calls a constructor.
func Make(t *types.Type, args ...tree.Expr) tree.Expr {
	return &tree.Construct{Typed: tree.Typed{T: t}, Args: args}
}

// Widen makes a vec4 of a scalar or a vector, with zeros after it.
func Widen(x tree.Expr) tree.Expr {
	return Make(types.Vector(types.KindFloat, 4), x, Float(0), Float(0), Float(0))
}

// Tap returns x, with statements that run just after it and see its value.
func Tap(x tree.Expr, then func(value tree.Expr) []tree.Stmt) tree.Expr {
	v := &tree.Var{Name: "tapped", Type: x.Type()}
	return &tree.Tap{Typed: tree.Typed{At: x.Span(), T: x.Type()}, X: x, Var: v, Then: then(Ref(v))}
}

// Writes reports whether an expression itself assigns anything, or with calls set, may call what does.
func Writes(x tree.Expr, calls bool) bool {
	return calls && tree.Find[*tree.Call](x) != nil || outerWrites(x) != nil
}
