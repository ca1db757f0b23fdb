package export

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// mayVary returns a program's parameters, but for those that some pass needs to be constant.
func mayVary(program *shader.Program) []shader.Parameter {
	fixed := map[string]bool{}
	for _, unit := range program.Units {
		for _, v := range unit.Program.Globals {
			fixed[v.Name] = fixed[v.Name] || v.MustBeConst
		}
	}
	return slices.DeleteFunc(program.Parameters(), func(p shader.Parameter) bool { return fixed[p.Name] })
}

// withLiveConstants makes a uniform of each constant or global that is marked as a parameter, and variables of the
// constants that depend on those. One that the language needs to be constant, as for an array's size, stays so.
func withLiveConstants(program *tree.Program, parameters []shader.Parameter) *tree.Program {
	varies := map[*tree.Var]bool{}
	for _, v := range program.Globals {
		varies[v] = (v.Storage == tree.Const || v.Storage == tree.Global && !v.Written) && !v.MustBeConst && v.Type.Cols == 1 &&
			slices.ContainsFunc(parameters, func(p shader.Parameter) bool { return p.Name == v.Name && p.IsMarked() && !p.Repeated })
	}
	return tree.Rewrite{
		Var: func(old, v *tree.Var) {
			switch {
			case varies[old] && v.Init != nil && v.Init.IsConst():
				v.Storage = tree.Uniform
			case v.Storage == tree.Const && !v.Init.IsConst():
				if v.Storage, varies[old] = tree.Local, true; slices.Contains(program.Globals, old) {
					v.Storage = tree.Global
				}
			}
		},
		Expr: func(_, e tree.Expr) tree.Expr {
			if ref, ok := e.(*tree.Ref); ok && varies[ref.Var] || slices.ContainsFunc(tree.Parts(e), func(x tree.Expr) bool { return !x.IsConst() }) {
				e.(interface{ Vary() }).Vary()
			}
			return e
		},
	}.Apply(program)
}
