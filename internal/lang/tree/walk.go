package tree

// A Node is an Expr or a Stmt.
type Node any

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

// Reach visits every node that running node may come to, in the functions that it calls too.
func Reach(node Node, visit func(Node)) { reach([]Node{node}, visit) }

// Reach visits every node that running the program may come to, once.
func (p *Program) Reach(visit func(Node)) {
	roots := []Node{p.Main.Body}
	for _, v := range p.Globals {
		roots = append(roots, v.Init)
	}
	reach(roots, visit)
}

// Reached returns the functions that a program can call.
func (p *Program) Reached() map[*Func]bool {
	reached := map[*Func]bool{p.Main: true}
	p.Reach(func(node Node) {
		if call, ok := node.(*Call); ok {
			reached[call.Func] = true
		}
	})
	return reached
}

func reach(queue []Node, visit func(Node)) {
	seen := map[*Func]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		Walk(queue[0], func(node Node) bool {
			if call, ok := node.(*Call); ok && !seen[call.Func] && call.Func.Body != nil {
				seen[call.Func], queue = true, append(queue, call.Func.Body)
			}
			visit(node)
			return true
		})
	}
}

// MarkMustBeConst marks the constants that an expression names, and those from which they are worked out.
// Only the front end calls it.
func MarkMustBeConst(x Expr) {
	for queue := []Expr{x}; len(queue) > 0; queue = queue[1:] {
		Walk(queue[0], func(node Node) bool {
			if ref, ok := node.(*Ref); ok && ref.Var.Storage == Const && !ref.Var.MustBeConst {
				ref.Var.MustBeConst, queue = true, append(queue, ref.Var.Init)
			}
			return true
		})
	}
}
