package opt

import (
	"math"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// shareRoots finds the least of several distances by their squares, in place, and then takes one root. Voronoi cells
// and unions of spheres are written as
//
//	d = min(d, length(p - a) - r); d = min(d, length(p - b) - r);
//
// A rounded root never falls as its square grows, and nor does what is done to it here, so no bit changes. It
// is done only to distances that nothing else uses.
func shareRoots(p *ir.Program) {
	// Few programs have a minimum of any root, and this is much quicker than counting uses.
	found := false
	if p.MayHave(ir.OpSqrt) {
		p.Walk(func(v *ir.Value) {
			found = found || isMinimum(v) && (rootIn(v.Args[0]) != nil || rootIn(v.Args[1]) != nil)
		})
	}
	if !found {
		return
	}
	s := rootSharer{uses: make([]int32, p.NumValues)}
	p.Walk(func(v *ir.Value) { v.Operands(func(x *ir.Value) { s.uses[x.ID]++ }) })
	changed := false
	p.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isMinimum(v) {
			return nil
		}
		for i := range 2 {
			if shared := s.share(b, v.Args[i], v.Args[1-i]); shared != nil {
				for len(s.uses) < p.NumValues {
					s.uses = append(s.uses, 1)
				}
				s.uses[shared.ID], changed = s.uses[v.ID], true
				return shared
			}
		}
		return nil
	})
	if changed {
		p.Prune()
	}
}

type rootSharer struct{ uses []int32 }

// isMinimum reports whether v is the lesser of two numbers, in whichever order they are given.
func isMinimum(v *ir.Value) bool {
	return (v.Op == ir.OpMinNum || v.Op == ir.OpFMin && v.Args[1].Is(ir.NotNaN)) && v.Args[0].Is(ir.NotMinusZero) && v.Args[1].Is(ir.NotMinusZero)
}

// rootIn returns the root in sqrt(s), sqrt(s) - radius or sqrt(s) * scale, or nil if v is none of those.
func rootIn(v *ir.Value) *ir.Value {
	if scale := v.Args[1]; v.Op == ir.OpFSub || v.Op == ir.OpFMul && scale.IsFinite() && scale.Is(ir.NotNegative|ir.NotPlusZero|ir.NotMinusZero) {
		v = v.Args[0]
	}
	if v.Op != ir.OpSqrt || !v.Args[0].Is(ir.NotNegative) {
		return nil
	}
	return v
}

// square returns what is under a distance's root, or nil if v is no distance, or if something else uses it or its root.
func (s rootSharer) square(v *ir.Value) *ir.Value {
	if root := rootIn(v); root != nil && s.uses[v.ID] == 1 && s.uses[root.ID] == 1 {
		return root.Args[0]
	}
	return nil
}

// share returns min(earlier, next) with one root fewer, or nil.
func (s rootSharer) share(b *ir.Builder, earlier, next *ir.Value) *ir.Value {
	square := s.square(next)
	if square == nil {
		return nil
	}
	isLikeNext := func(v *ir.Value) bool { return v.Op == next.Op && v.Args[1] == next.Args[1] && s.square(v) != nil }
	nearer := func(other *ir.Value) *ir.Value {
		root := b.Sqrt(b.Op2(ir.OpMinNum, other, square))
		if next.Op == ir.OpSqrt {
			return root
		}
		return b.Op2(next.Op, root, next.Args[1])
	}
	if isLikeNext(earlier) {
		return nearer(s.square(earlier))
	}
	if !isMinimum(earlier) || s.uses[earlier.ID] != 1 {
		return nil
	}
	for i, like := range earlier.Args[:2] {
		if !isLikeNext(like) {
			continue
		}
		rest, other := earlier.Args[1-i], s.square(like)
		if rest.Is(ir.NotNaN) && !other.Is(ir.NotNaN) {
			// Beside a number, infinity loses as a NaN does, and it spares the later squares their tests for NaN.
			other = b.FMin(other, b.Float(float32(math.Inf(1))))
		}
		return b.Op2(ir.OpMinNum, rest, nearer(other))
	}
	return nil
}
