package ir

// pureFuncs remembers which functions are pure: their results depend on their arguments alone, they write
// nothing, and they are known to end. A call of one may be shared or dropped, like any other pure instruction.
type pureFuncs map[*Func]bool

func (known pureFuncs) isPure(f *Func) bool {
	pure, found := known[f]
	if found {
		return pure
	}
	pure = true
	f.Root.Body.Walk(func(v *Value) {
		switch {
		case !pure || v.Op.IsPure():
		case v.Op == OpCall:
			pure = known.isPure(v.Callee)
		default:
			pure = v.Control != nil && (v.Op != OpLoop || v.Trips != 0)
		}
	})
	known[f] = pure
	return pure
}

// A callKey is a function and a hash of its arguments.
type callKey struct {
	callee *Func
	hash   uint64
}

func keyOfCall(f *Func, args []*Value) callKey {
	key := callKey{callee: f}
	for _, arg := range args {
		key.hash = (key.hash + idOf(arg)) * golden
	}
	return key
}
