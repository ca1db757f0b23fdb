package lower

import "github.com/welkin-gfx/welkin/internal/lang/tree"

// effects is what running some code may do besides yield a value.
type effects uint8

const (
	writes effects = 1 << iota
	writesLongGlobal
	discards
	derives // reads the other lanes of its quad
)

func (u *unit) effectsOfCall(f *tree.Func) effects {
	found, known := u.effects[f]
	if !known {
		found = u.effectsOf(f.Body)
		u.effects[f] = found
	}
	return found
}

func (u *unit) effectsOf(node tree.Node) (found effects) {
	tree.Walk(node, func(node tree.Node) bool {
		for _, target := range tree.Targets(node) {
			found |= writes
			if v := tree.Root(target); v != nil && v.Storage == tree.Global && hasLongArray(v.Type) {
				found |= writesLongGlobal
			}
		}
		switch n := node.(type) {
		case *tree.Discard:
			found |= discards
		case *tree.Builtin:
			if n.TakesDerivatives() {
				found |= derives
			}
		case *tree.Call:
			found |= u.effectsOfCall(n.Func)
		}
		return true
	})
	return found
}

// isCheap reports whether e is so cheap and harmless that it may as well be evaluated when not wanted.
func isCheap(e tree.Expr) bool {
	budget := 16
	tree.Walk(e, func(node tree.Node) bool {
		switch n := node.(type) {
		case *tree.Assign, *tree.Step, *tree.Call:
			budget = -1
		case *tree.Builtin:
			switch n.Name {
			case "abs", "min", "max", "floor", "fract", "clamp", "step", "dot", "any", "all":
			default:
				budget = -1
			}
		case tree.Expr:
			budget -= 1 + n.Type().Size/8
		}
		return budget >= 0
	})
	return budget >= 0
}
