package ablate

import "github.com/welkin-gfx/welkin/internal/lang/tree"

// suppliers returns the nodes of a function that give a variable or the result its first value. Taking one
// out leaves a zero that the author never meant; taking out any other statement leaves the value so far.
func suppliers(f *tree.Func) map[tree.Node]bool {
	supplies, set := map[tree.Node]bool{}, map[*tree.Var]bool{}
	for _, param := range f.Params {
		set[param] = param.Storage != tree.Out
	}
	for _, node := range tree.Find[tree.Node](f.Body) {
		switch n := node.(type) {
		case *tree.Declare:
			supplies[n.Var.Init] = true
		case *tree.Assign:
			v := tree.Root(n.Target)
			supplies[n] = v != nil && !set[v] && isZero(v.Init) && n.Op == tree.NoOp && !tree.Names(func(read *tree.Var) bool { return read == v }, n.Value)
			// One part of a vector leaves the others to be supplied.
			if _, whole := n.Target.(*tree.Ref); whole && !isZero(n.Value) {
				set[v] = true
			}
		}
	}
	for _, s := range tree.Find[*tree.Eval](f.Body) {
		supplies[s] = supplies[s.X]
	}
	if last := len(f.Body.List) - 1; last >= 0 {
		if s, ok := f.Body.List[last].(*tree.Return); ok {
			supplies[s] = true
		}
	}
	return supplies
}
