package ir

import "sort"

// compareSquares takes the root out of a test such as length(p) < 2. or length(p) - 2. < .01, or returns nil. The new
// bound is not the constant's square but the very float at which the test's result changes, so no result does.
func (b *Builder) compareSquares(op Op, x, y *Value) *Value {
	distance, limit := x, y
	if x.Op == OpConst {
		distance, limit = y, x
	}
	root, radius := distance, uint32(0)
	if distance.Op == OpFSub && distance.Args[1].IsFinite() {
		root, radius = distance.Args[0], distance.Args[1].Aux
	}
	if limit.Op != OpConst || root.Op != OpSqrt || !root.Args[0].Is(NotNegative) {
		return nil
	}
	holds := func(square uint32) bool {
		left, right := Fold(OpFSub, Fold(OpSqrt, square, 0, 0), radius, 0), limit.Aux
		if distance == y {
			left, right = right, left
		}
		return Fold(op, left, right, 0) == True
	}
	atZero, atNaN := holds(0), holds(CanonicalNaN)
	if holds(infinity) == atZero {
		return nil
	}
	// The bits of positive floats are in the order of their values.
	bound := b.Int(sort.Search(infinity, func(square int) bool { return holds(uint32(square)) != atZero }))
	test, left, right := OpFLe, bound, root.Args[0]
	if atZero != atNaN {
		test, left, right = OpFLt, right, left
	}
	if atNaN {
		test = test.Opposite()
	}
	// This is not simplified again, or each test would work its way down a long chain of roots.
	return b.pure(test, Mask, 0, 0, left, right, nil)
}
