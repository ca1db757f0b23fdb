package lint

import (
	"fmt"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// A components is a set of a vector's components. Other types are all or nothing.
type components uint8

const allComponents components = 0xF

// A flow follows a function in the order in which it first runs. Whatever may have been set, on any
// path, counts as set.
type flow struct {
	*linter
	unset map[*tree.Var]components
	// loop is the outermost loop whose later passes are not yet accounted for.
	loop *tree.Loop
	runs bool // the function is ever called
}

func unsetVariables(l *linter) {
	f := &flow{linter: l, unset: map[*tree.Var]components{}}
	for _, v := range l.program.Globals {
		if v.Storage == tree.Global && v.Init == nil && !v.Written && !v.Implicit {
			f.unset[v] = allComponents
		}
	}
	reached := l.program.Reached()
	for _, function := range l.program.Functions {
		// Code that passes share may read a global that only its own pass sets.
		f.runs = reached[function]
		for _, param := range function.Params {
			if param.Storage == tree.Out {
				f.unset[param] = allComponents
			}
		}
		f.run(function.Body)
	}
}

func (f *flow) run(node tree.Node) { tree.Walk(node, f.visit) }

func (f *flow) visit(node tree.Node) bool {
	switch n := node.(type) {
	case *tree.Declare:
		if n.Var.Init == nil {
			f.unset[n.Var] = allComponents
		}
		return true
	case *tree.Ref:
		f.read(n)
	case *tree.Swizzle:
		if _, direct := n.X.(*tree.Ref); !direct {
			return true
		}
		f.read(n)
	case *tree.Assign:
		if !clears(n) {
			if f.run(n.Value); n.Op != tree.NoOp {
				f.run(n.Target)
			}
		}
		f.set(n.Target)
	case *tree.Call, *tree.Builtin:
		// An inout parameter is often only written, so passing one is not taken as a read.
		for _, target := range tree.Targets(n) {
			f.set(target)
		}
		return true
	case *tree.Loop:
		for _, s := range n.Init {
			f.run(s)
		}
		outermost := f.loop == nil
		if outermost {
			f.loop = n
		}
		if n.TestLast {
			f.run(n.Body)
			f.run(n.Cond)
		} else {
			f.run(n.Cond)
			f.run(n.Body)
			f.run(n.Next)
		}
		if outermost {
			f.loop = nil
		}
	case *tree.If:
		f.branch(n.Cond, n.Then)
		if n.Else != nil {
			f.run(n.Else)
		}
	case *tree.Choice:
		f.branch(n.Cond, n.Then, n.Else)
	case *tree.Switch:
		f.branch(n.Value)
		return true
	case *tree.Binary:
		if n.Op != tree.And && n.Op != tree.Or {
			return true
		}
		f.branch(n.X, n.Y)
	default:
		return true
	}
	return false
}

// branch follows code that may not run until a later pass of a loop, by when all of the loop has run.
func (f *flow) branch(condition tree.Expr, arms ...tree.Node) {
	if f.run(condition); f.loop != nil {
		tree.Walk(f.loop, func(node tree.Node) bool {
			// A variable that is only ever updated, as by +=, never gets a first value.
			assign, isAssign := node.(*tree.Assign)
			if _, isStep := node.(*tree.Step); !isStep && (!isAssign || assign.Op == tree.NoOp) {
				for _, target := range tree.Targets(node) {
					f.set(target)
				}
			}
			return true
		})
		f.loop = nil
	}
	for _, arm := range arms {
		f.run(arm)
	}
}

// clears reports whether a is x *= 0 or x -= x, which are written to give x a first value.
func clears(a *tree.Assign) bool {
	switch value := asWritten(a.Value).(type) {
	case *tree.Literal:
		return a.Op == tree.Mul && value.Bits == 0
	case *tree.Ref:
		return a.Op == tree.Sub && value.Var == tree.Root(a.Target)
	}
	return false
}

func touched(e tree.Expr) components {
	swizzle, ok := e.(*tree.Swizzle)
	if !ok {
		if ref, ok := e.(*tree.Ref); ok && ref.T.Cols == 1 {
			return 1<<ref.T.Rows - 1
		}
		return allComponents
	}
	if _, direct := swizzle.X.(*tree.Ref); !direct {
		return allComponents
	}
	var set components
	for _, i := range swizzle.Components {
		set |= 1 << i
	}
	return set
}

func (f *flow) set(target tree.Expr) { f.unset[tree.Root(target)] &^= touched(target) }

func (f *flow) read(e tree.Expr) {
	v, wanted := tree.Root(e), touched(e)
	if f.unset[v]&wanted != wanted || v.Storage == tree.Global && !f.runs {
		return
	}
	what, advice := fmt.Sprintf("'%s'", v.Name), "give it a value here; it is zero in welkin and WebGL, but may be anything elsewhere"
	if f.unset[v] != allComponents {
		what = "this part of " + what
	}
	if v.Storage == tree.Out {
		advice = "an out parameter brings no value in: set it first, or make it inout"
	}
	delete(f.unset, v)
	f.warn(e.Span(), what+" is read before it is set", f.sources.Notef(v.At, "%s", advice))
}
