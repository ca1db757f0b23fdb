package tree

import "slices"

// A Rewrite makes a changed copy of a program, and leaves the original alone.
//
// Each hook is optional, and sees nodes from the leaves up: old is the original's node, and fresh is a
// copy whose children have been rewritten, which the hook may change or return. All that hooks see and
// make names the original's Vars and Funcs; a second pass then points every name at its copy.
//
// Var.Written and Var.Used steer lowering, so they are kept as they were. A hook that adds a write or a
// use sets them.
type Rewrite struct {
	Expr func(old, fresh Expr) Expr
	// Stmt returns what stands in place of a member of a list. It is not called for the Block that is
	// the body of a Func, an If or a Loop.
	Stmt func(old, fresh Stmt) []Stmt
	Var  func(old, fresh *Var)
	Func func(old, fresh *Func)
	// Globals are added before the program's own.
	Globals []*Var
}

// Apply returns the copy. It may be called from many goroutines on one program.
func (r Rewrite) Apply(p *Program) *Program {
	p = clone(p)
	p.Globals = slices.Concat(r.Globals, p.Globals)
	hooked := newCopier(r, nil)
	hooked.program(p)
	return newCopier(Rewrite{}, hooked).program(p)
}

// A copier makes one pass over a program. In the second pass, first is the copier that ran the hooks.
type copier struct {
	Rewrite
	first *copier
	vars  map[*Var]*Var
	funcs map[*Func]*Func
}

func newCopier(r Rewrite, first *copier) *copier {
	return &copier{r, first, map[*Var]*Var{}, map[*Func]*Func{}}
}

func clone[T any](node *T) *T {
	fresh := *node
	return &fresh
}

func mapped[T any](list []T, f func(T) T) []T {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = f(item)
	}
	return list
}

func (c *copier) program(old *Program) *Program {
	return &Program{mapped(old.Globals, c.variable), mapped(old.Functions, c.function), c.function(old.Main)}
}

func (c *copier) variable(old *Var) *Var {
	if old == nil {
		return nil
	}
	if c.vars[old] == nil {
		v := clone(old)
		if c.first != nil && c.first.vars[old] != nil {
			v = c.first.vars[old]
		}
		c.vars[old] = v
		if v.Init = c.expr(v.Init); c.Var != nil {
			c.Var(old, v)
		}
	}
	if c.first == nil {
		return old
	}
	return c.vars[old]
}

func (c *copier) function(old *Func) *Func {
	if c.funcs[old] == nil {
		f := clone(old)
		if c.first != nil && c.first.funcs[old] != nil {
			f = c.first.funcs[old]
		}
		c.funcs[old] = f
		if f.Params, f.Body = mapped(f.Params, c.variable), c.block(f.Body); c.Func != nil && f.Body != nil {
			c.Func(old, f)
		}
	}
	if c.first == nil {
		return old
	}
	return c.funcs[old]
}

func (c *copier) expr(old Expr) Expr {
	var fresh Expr
	switch e := old.(type) {
	case nil:
		return nil
	case *Literal:
		fresh = clone(e)
	case *Ref:
		fresh = &Ref{e.Typed, c.variable(e.Var)}
	case *Unary:
		fresh = &Unary{e.Typed, e.Op, c.expr(e.X)}
	case *Binary:
		fresh = &Binary{e.Typed, e.Op, e.OpAt, c.expr(e.X), c.expr(e.Y)}
	case *Assign:
		fresh = &Assign{e.Typed, e.Op, e.OpAt, c.expr(e.Target), c.expr(e.Value)}
	case *Step:
		fresh = &Step{e.Typed, e.Op, e.Postfix, c.expr(e.Target)}
	case *Choice:
		fresh = &Choice{e.Typed, c.expr(e.Cond), c.expr(e.Then), c.expr(e.Else)}
	case *Sequence:
		fresh = &Sequence{e.Typed, mapped(e.List, c.expr)}
	case *Construct:
		fresh = &Construct{e.Typed, mapped(e.Args, c.expr), e.Implicit}
	case *Call:
		fresh = &Call{Typed: e.Typed, Args: mapped(e.Args, c.expr), Func: c.function(e.Func)}
	case *Builtin:
		fresh = &Builtin{e.Typed, e.Name, mapped(e.Args, c.expr)}
	case *Index:
		fresh = &Index{e.Typed, c.expr(e.X), c.expr(e.Index)}
	case *Member:
		fresh = &Member{e.Typed, c.expr(e.X), e.Field}
	case *Swizzle:
		fresh = &Swizzle{e.Typed, c.expr(e.X), e.Components}
	case *Tap:
		fresh = &Tap{e.Typed, c.expr(e.X), c.variable(e.Var), c.stmts(e.Then)}
	default:
		panic("tree: Rewrite does not know this kind of expression")
	}
	if c.Expr == nil {
		return fresh
	}
	return c.Expr(old, fresh)
}

func (c *copier) block(old *Block) *Block {
	if old == nil {
		return nil
	}
	return &Block{old.Placed, c.stmts(old.List)}
}

func (c *copier) stmts(list []Stmt) []Stmt {
	fresh := make([]Stmt, 0, len(list))
	for _, old := range list {
		if c.Stmt == nil {
			fresh = append(fresh, c.stmt(old))
		} else {
			fresh = append(fresh, c.Stmt(old, c.stmt(old))...)
		}
	}
	return fresh
}

func (c *copier) stmt(old Stmt) Stmt {
	switch s := old.(type) {
	case *Block:
		return c.block(s)
	case *Declare:
		return &Declare{s.Placed, c.variable(s.Var)}
	case *Eval:
		return &Eval{s.Placed, c.expr(s.X)}
	case *If:
		return &If{s.Placed, c.expr(s.Cond), c.block(s.Then), c.block(s.Else)}
	case *Loop:
		return &Loop{s.Placed, c.stmts(s.Init), c.variable(s.CondVar), c.expr(s.Cond), c.expr(s.Next), c.block(s.Body), s.TestLast}
	case *Switch:
		return &Switch{s.Placed, c.expr(s.Value), mapped(s.Cases, func(one Case) Case {
			return Case{one.Labels, one.Default, c.stmts(one.Body)}
		})}
	case *Return:
		return &Return{s.Placed, c.expr(s.Value)}
	}
	return old // a jump has nothing in it
}
