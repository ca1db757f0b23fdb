package tree

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// A Node is an Expr or a Stmt.
type Node interface{ Span() diag.Span }

// Walk calls visit for node and, while visit returns true, for the nodes under it, in source order.
// It enters the initialisers of declarations, but not the bodies of called functions.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	switch n := node.(type) {
	case *Unary:
		Walk(n.X, visit)
	case *Binary:
		walkAll(visit, n.X, n.Y)
	case *Assign:
		walkAll(visit, n.Target, n.Value)
	case *Step:
		Walk(n.Target, visit)
	case *Choice:
		walkAll(visit, n.Cond, n.Then, n.Else)
	case *Sequence:
		walkAll(visit, n.List...)
	case *Construct:
		walkAll(visit, n.Args...)
	case *Call:
		walkAll(visit, n.Args...)
	case *Builtin:
		walkAll(visit, n.Args...)
	case *Index:
		walkAll(visit, n.X, n.Index)
	case *Member:
		Walk(n.X, visit)
	case *Swizzle:
		Walk(n.X, visit)
	case *Tap:
		Walk(n.X, visit)
		walkAll(visit, n.Then...)
	case *Block:
		walkAll(visit, n.List...)
	case *Declare:
		Walk(n.Var.Init, visit)
	case *Eval:
		Walk(n.X, visit)
	case *If:
		walkAll[Node](visit, n.Cond, n.Then)
		if n.Else != nil {
			Walk(n.Else, visit)
		}
	case *Loop:
		walkAll(visit, n.Init...)
		if n.CondVar != nil {
			Walk(n.CondVar.Init, visit)
		}
		walkAll[Node](visit, n.Cond, n.Next, n.Body)
	case *Switch:
		Walk(n.Value, visit)
		for _, c := range n.Cases {
			walkAll(visit, c.Body...)
		}
	case *Return:
		Walk(n.Value, visit)
	}
}

func walkAll[N Node](visit func(Node) bool, nodes ...N) {
	for _, node := range nodes {
		Walk(node, visit)
	}
}

// Find returns the nodes of one type among some nodes and those under them, in the order of Walk.
func Find[N Node](roots ...Node) (found []N) {
	walkAll(func(node Node) bool {
		if n, ok := node.(N); ok {
			found = append(found, n)
		}
		return true
	}, roots...)
	return found
}

// Reach is Find, but goes on into every function that is called, once.
func Reach[N Node](roots ...Node) (found []N) {
	seen := map[*Func]bool{}
	for queue := slices.Clip(roots); len(queue) > 0; queue = queue[1:] {
		Walk(queue[0], func(node Node) bool {
			if call, ok := node.(*Call); ok && !seen[call.Func] && call.Func.Body != nil {
				seen[call.Func], queue = true, append(queue, call.Func.Body)
			}
			if n, ok := node.(N); ok {
				found = append(found, n)
			}
			return true
		})
	}
	return found
}

// Reachable is Reach from a program's main and the initialisers of its globals.
func Reachable[N Node](p *Program) []N { return Reach[N](p.Code(p.Main)...) }

// Parts returns the expressions directly under a node.
func Parts(node Node) (parts []Expr) {
	Walk(node, func(inner Node) bool {
		if x, ok := inner.(Expr); ok && inner != node {
			parts = append(parts, x)
		}
		return inner == node
	})
	return parts
}

// Names reports whether code names a variable that passes a test.
func Names(test func(*Var) bool, roots ...Node) bool {
	return slices.ContainsFunc(Find[*Ref](roots...), func(ref *Ref) bool { return test(ref.Var) })
}

// Code returns the bodies of some functions, and then the initialisers of the program's globals.
func (p *Program) Code(functions ...*Func) (roots []Node) {
	for _, f := range functions {
		roots = append(roots, f.Body)
	}
	for _, v := range p.Globals {
		roots = append(roots, v.Init)
	}
	return roots
}

// Reached returns the functions that a program can call.
func (p *Program) Reached() map[*Func]bool {
	reached := map[*Func]bool{p.Main: true}
	for _, call := range Reachable[*Call](p) {
		reached[call.Func] = true
	}
	return reached
}

// MarkMustBeConst marks the constants that an expression names, and those from which they are worked out.
// Only the front end calls it.
func MarkMustBeConst(x Expr) {
	for queue := []Expr{x}; len(queue) > 0; queue = queue[1:] {
		for _, ref := range Find[*Ref](queue[0]) {
			if ref.Var.Storage == Const && !ref.Var.MustBeConst {
				ref.Var.MustBeConst, queue = true, append(queue, ref.Var.Init)
			}
		}
	}
}
