package tree

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// Computing returns a program with p's globals and functions, whose output is the value of x.
func (p *Program) Computing(x Expr) *Program {
	typed := Typed{T: x.Type()}
	output := &Var{Name: "welkin_value", Type: x.Type(), Storage: Output, Implicit: true, Used: true, Written: true}
	assign := &Eval{X: &Assign{Typed: typed, Target: &Ref{typed, output}, Value: x}}
	main := &Func{Name: "welkin_compute", At: x.Span(), Result: types.Void, Body: &Block{List: []Stmt{assign}}}
	return &Program{Globals: append(slices.Clip(p.Globals), output), Functions: append(slices.Clip(p.Functions), main), Main: main}
}

// Pruned returns the program without the globals that cannot affect its output. A table must not depend on the
// time just because some other part of the shader starts a global from it. Any other code that is given counts
// as if main ran it.
func (p *Program) Pruned(also ...Node) *Program {
	writers, callers := p.initialiserEffects()
	// A part is needed if it may run or be read. It is a writer if running it may change a needed global: an
	// initialiser may do that, as a call for a random number does, and must then be kept.
	needed, isWriter := map[part]bool{}, map[part]bool{}
	var toWalk []part
	need := func(x part) {
		if !needed[x] {
			needed[x], toWalk = true, append(toWalk, x)
		}
	}
	need(p.Main)
	for _, code := range also {
		need(code)
	}
	for ; len(toWalk) > 0; toWalk = toWalk[1:] {
		Walk(codeOf(toWalk[0]), func(node Node) bool {
			if ref, ok := node.(*Ref); ok && ref.Var.Storage != Local {
				need(ref.Var)
			} else if call, ok := node.(*Call); ok {
				need(call.Func)
			}
			return true
		})
		for found := slices.Clone(writers[toWalk[0]]); len(found) > 0; found = found[1:] {
			if v, ok := found[0].(*Var); ok {
				need(v)
			} else if !isWriter[found[0]] {
				isWriter[found[0]], found = true, append(found, callers[found[0]]...)
			}
		}
	}
	pruned, output := *p, p.Output()
	pruned.Globals = slices.DeleteFunc(slices.Clone(p.Globals), func(v *Var) bool { return !needed[v] && v != output })
	return &pruned
}

// A part is a *Var, a *Func or a Node.
type part = any

// codeOf returns a variable's initialiser, a function's body or the node itself. It may be nil.
func codeOf(x part) Node {
	if v, ok := x.(*Var); ok {
		return v.Init
	} else if f, ok := x.(*Func); ok && f.Body != nil {
		return f.Body
	}
	node, _ := x.(Node)
	return node
}

// initialiserEffects goes through the globals' initialisers and the functions that those can reach. It returns which of
// them assign to each global, and which of them call each function.
func (p *Program) initialiserEffects() (writers, callers map[part][]part) {
	writers, callers = map[part][]part{}, map[part][]part{}
	var toWalk []part
	for _, v := range p.Globals {
		if v.Init != nil && !v.Init.IsConst() {
			toWalk = append(toWalk, v)
		}
	}
	for ; len(toWalk) > 0; toWalk = toWalk[1:] {
		Walk(codeOf(toWalk[0]), func(node Node) bool {
			for _, target := range Targets(node) {
				if v := Root(target); v != nil && v.Storage == Global {
					writers[v] = append(writers[v], toWalk[0])
				}
			}
			if call, ok := node.(*Call); ok {
				if callers[call.Func] == nil {
					toWalk = append(toWalk, call.Func)
				}
				callers[call.Func] = append(callers[call.Func], toWalk[0])
			}
			return true
		})
	}
	return writers, callers
}
