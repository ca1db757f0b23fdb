package ablate

import (
	"cmp"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// rewrite makes the trial's change as an edit to the source would.
func (t *Trial) rewrite() tree.Rewrite {
	return tree.Rewrite{
		Expr: func(old, fresh tree.Expr) tree.Expr { return cmp.Or(t.replace[old], fresh) },
		Stmt: func(old, fresh tree.Stmt) []tree.Stmt {
			if _, out := t.replace[old]; out {
				return nil
			}
			return []tree.Stmt{fresh}
		},
	}
}

// switched makes one program of many trials, each behind a test of [render.Frame.Variant]. Variant 0 is the
// original, and n is trials[n-1]. Mutation testing calls this a mutant schema (Untch, Offutt and Harrold).
//
//	x += 0.5;   becomes   if (variant != 1) x += variant == 2 ? 0.55 : 0.5;
func switched(trials []*Trial, passes []*lab.Pass) tree.Rewrite {
	variant := &tree.Var{Name: host.VariantUniform, Type: types.Int, Storage: tree.Uniform, Implicit: true, Used: true}
	test := func(op tree.Op, trial int) tree.Expr {
		return &tree.Binary{Typed: tree.Typed{T: types.Bool}, Op: op, X: lab.Ref(variant), Y: lab.Int(trial + 1)}
	}
	changedBy := map[tree.Node][]int{}
	for i, t := range trials {
		for node := range t.replace {
			changedBy[node] = append(changedBy[node], i)
		}
	}
	isGlobal := map[*tree.Var]bool{}
	for _, pass := range passes {
		for _, v := range pass.Program.Globals {
			isGlobal[v] = true
		}
	}
	varies := map[*tree.Var]bool{variant: true}
	return tree.Rewrite{
		Globals: []*tree.Var{variant},
		Expr: func(old, fresh tree.Expr) tree.Expr {
			for _, i := range changedBy[old] {
				with := trials[i].replace[old]
				if fresh.Type() == types.Void { // a call in a, b, c
					fresh = &tree.Sequence{Typed: tree.Typed{At: old.Span(), T: with.Type()}, List: []tree.Expr{fresh, with}}
				} else if !types.Identical(fresh.Type(), with.Type()) { // the 2 in vec2(2), which is nudged to 2.2
					fresh = lab.Make(with.Type(), fresh)
				}
				fresh = &tree.Choice{Typed: tree.Typed{At: old.Span(), T: with.Type()}, Cond: test(tree.Equal, i), Then: with, Else: fresh}
			}
			return fresh
		},
		Stmt: func(old, fresh tree.Stmt) []tree.Stmt {
			for _, i := range changedBy[old] {
				fresh = &tree.If{Placed: tree.Placed{At: old.Span()}, Cond: test(tree.NotEqual, i), Then: &tree.Block{List: []tree.Stmt{fresh}}}
			}
			return []tree.Stmt{fresh}
		},
		// A constant that depends on the variant becomes a variable.
		Var: func(old, fresh *tree.Var) {
			if old.Storage != tree.Const {
				return
			}
			varies[old] = varies[old] || tree.Names(func(v *tree.Var) bool { return varies[v] }, fresh.Init)
			if varies[old] && isGlobal[old] {
				fresh.Storage = tree.Global
			} else if varies[old] {
				fresh.Storage = tree.Local
			}
		},
	}
}
