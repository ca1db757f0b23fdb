package tree

// Root returns the variable that an expression is part of, or nil.
func Root(e Expr) *Var {
	switch e := e.(type) {
	case *Ref:
		return e.Var
	case *Member:
		return Root(e.X)
	case *Swizzle:
		return Root(e.X)
	case *Index:
		return Root(e.X)
	}
	return nil
}

// Targets returns what node itself writes to: the left of an assignment, or the out and inout
// arguments of a call.
func Targets(node Node) (targets []Expr) {
	switch n := node.(type) {
	case *Assign:
		return []Expr{n.Target}
	case *Step:
		return []Expr{n.Target}
	case *Builtin:
		if n.Name == "modf" {
			return n.Args[1:]
		}
	case *Call:
		for i, param := range n.Func.Params {
			if param.Storage != In {
				targets = append(targets, n.Args[i])
			}
		}
	}
	return targets
}
