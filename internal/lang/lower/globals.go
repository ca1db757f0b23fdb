package lower

import "github.com/welkin-gfx/welkin/internal/lang/tree"

// defineGlobals gives the globals their values, in order. An initialiser may call a function that uses a global whose
// turn has not come. That one is defined before all the others, with its value if that is a constant, or else as zero.
func (l *lowerer) defineGlobals(globals []*tree.Var, inputs []value) {
	early := usedBeforeTheirTurn(globals)
	waits := func(v *tree.Var) bool { return early[v] && v.Init != nil && !v.Init.IsConst() }
	for _, v := range globals {
		if l.at = v.At; waits(v) {
			l.globals[v] = l.define(v, nil, true)
		} else if early[v] {
			l.defineGlobal(v, inputs)
		}
	}
	for _, v := range globals {
		if l.at = v.At; waits(v) {
			l.store(whole(l.globals[v], v.Type), l.initial(v))
		} else if !early[v] {
			l.defineGlobal(v, inputs)
		}
	}
}

func (l *lowerer) defineGlobal(v *tree.Var, inputs []value) {
	switch {
	case v.Storage == tree.Const || v.Storage == tree.Uniform:
	case !v.Used && (v.Init == nil || v.Init.IsConst()):
	case v.Storage == tree.Input:
		given := l.stage.Input(l.Builder, v, inputs)
		scalars := l.zeros(v.Type)
		copy(scalars, given)
		l.globals[v] = l.newVariable(v.Name, v.Type, scalars)
	default:
		l.globals[v] = l.define(v, l.initial(v), true)
	}
}

// usedBeforeTheirTurn finds the globals that their own initialiser, or an earlier one, can reach.
func usedBeforeTheirTurn(globals []*tree.Var) map[*tree.Var]bool {
	early, used, called := map[*tree.Var]bool{}, map[*tree.Var]bool{}, map[*tree.Func]bool{}
	var visit func(tree.Node) bool
	visit = func(node tree.Node) bool {
		if ref, ok := node.(*tree.Ref); ok {
			used[ref.Var] = true
		} else if call, ok := node.(*tree.Call); ok && !called[call.Func] {
			called[call.Func] = true
			tree.Walk(call.Func.Body, visit)
		}
		return true
	}
	for _, v := range globals {
		if v.Init != nil && !v.Init.IsConst() {
			tree.Walk(v.Init, visit)
		}
		if used[v] && v.Storage != tree.Const && v.Storage != tree.Uniform {
			early[v] = true
		}
	}
	return early
}
