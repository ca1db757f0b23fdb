package check

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// block checks a statement, with braces or without, in the present scope.
func (c *Checker) block(s syntax.Stmt) *tree.Block {
	block := &tree.Block{Placed: tree.Placed{At: s.Span()}}
	if braces, ok := s.(*syntax.Block); ok {
		block.List = make([]tree.Stmt, 0, len(braces.List))
		for _, inner := range braces.List {
			block.List = c.stmt(block.List, inner)
			if loop, ok := inner.(*syntax.Loop); ok && c.cg() {
				c.outliveLoop(loop, block.List[len(block.List)-1].(*tree.Loop))
			}
		}
		block.List = c.hoistLoopVariables(block.List)
	} else {
		block.List = c.stmt(nil, s)
	}
	return block
}

func (c *Checker) scopedBlock(s syntax.Stmt) *tree.Block {
	outer := c.open(s.Span())
	block := c.block(s)
	c.close(outer)
	return block
}

// joinedBody checks the body of a function or a loop. GLSL ES 3.00 gives it one scope with the
// parameters or the loop's variables; other versions let it hide them.
func (c *Checker) joinedBody(s syntax.Stmt) *tree.Block {
	if c.strict() {
		return c.block(s)
	}
	return c.scopedBlock(s)
}

// stmt checks a statement, and appends what it becomes to list.
func (c *Checker) stmt(list []tree.Stmt, statement syntax.Stmt) []tree.Stmt {
	placed := tree.Placed{At: statement.Span()}
	switch s := statement.(type) {
	case *syntax.Block:
		return append(list, c.scopedBlock(s))
	case *syntax.VarDecl:
		c.variables(s, func(v *tree.Var) { list = append(list, &tree.Declare{Placed: placed, Var: v}) })
	case *syntax.TypeDecl:
		c.typedef(s)
	case *syntax.PrecisionDecl:
		c.precisionDecl(s)
	case *syntax.ExprStmt:
		// A struct's name alone is a declaration of nothing.
		if s.X != nil && c.asType(s.X) == nil {
			return append(list, &tree.Eval{Placed: placed, X: c.expr(s.X)})
		}
	case *syntax.IfStmt:
		node := &tree.If{Placed: placed, Cond: c.condition(c.expr(s.Cond)), Then: c.scopedBlock(s.Then)}
		if s.Else != nil {
			node.Else = c.scopedBlock(s.Else)
		}
		return append(list, node)
	case *syntax.Loop:
		return append(list, c.loop(s))
	case *syntax.SwitchStmt:
		return append(list, c.switchStmt(s))
	case *syntax.Label:
		c.errorf(s.Span(), "a label must stand directly inside a switch")
	case *syntax.Jump:
		return c.jump(list, s)
	}
	return list
}

func (c *Checker) condition(x tree.Expr) tree.Expr {
	t := x.Type()
	if t == types.Bool || t == types.Invalid {
		return x
	}
	if c.cg() && t.IsScalar() {
		return c.convert(x, types.Bool)
	}
	report := c.errorf(x.Span(), "a condition must be a bool, not %s", t)
	if assign, ok := x.(*tree.Assign); ok && assign.Op == tree.NoOp {
		report.Hint("'=' assigns; to compare, write '=='")
	} else if t.IsScalar() {
		report.Hint("compare it with zero")
	} else if t.Kind == types.KindBool {
		report.Hint("use any() or all()")
	}
	return invalid(x)
}

func (c *Checker) loop(s *syntax.Loop) tree.Stmt {
	outer := c.open(s.Span())
	loop := &tree.Loop{Placed: tree.Placed{At: s.Span()}, TestLast: s.TestLast}
	c.loops++
	if s.TestLast {
		loop.Body = c.scopedBlock(s.Body)
	}
	if s.Init != nil {
		loop.Init = c.stmt(nil, s.Init)
	}
	if s.CondDecl != nil {
		c.variables(s.CondDecl, func(v *tree.Var) { loop.CondVar = v })
		loop.Cond = c.condition(ref(loop.CondVar, loop.CondVar.At))
	} else if s.Cond != nil {
		loop.Cond = c.condition(c.expr(s.Cond))
	}
	if s.Next != nil {
		loop.Next = c.expr(s.Next)
	}
	if !s.TestLast {
		loop.Body = c.joinedBody(s.Body)
	}
	c.loops--
	c.close(outer)
	return loop
}

func (c *Checker) switchStmt(s *syntax.SwitchStmt) tree.Stmt {
	node := &tree.Switch{Placed: tree.Placed{At: s.Span()}, Value: c.whole(c.expr(s.Value))}
	t := node.Value.Type()
	if t != types.Int && t != types.Uint && t != types.Invalid {
		c.errorf(node.Value.Span(), "a switch needs an int or a uint, not %s", t)
		t = types.Invalid
	}
	outer := c.open(s.Span())
	c.switches++
	seen := map[int64]diag.Span{}
	var label *syntax.Label // the statement before, if it was one
	for _, statement := range s.Body.List {
		afterLabel := label != nil
		label, _ = statement.(*syntax.Label)
		if label == nil && len(node.Cases) == 0 {
			c.errorf(statement.Span(), "a statement in a switch must come after a label")
		}
		if label != nil && !afterLabel || len(node.Cases) == 0 {
			node.Cases = append(node.Cases, tree.Case{})
		}
		if last := &node.Cases[len(node.Cases)-1]; label != nil {
			c.label(last, label, t, seen)
		} else {
			last.Body = c.stmt(last.Body, statement)
		}
	}
	if label != nil {
		c.pedantic(label.Span(), "the last label needs a statement after it, such as break;")
	}
	c.switches--
	c.close(outer)
	return node
}

// label adds a label to a case of a switch on the type t.
func (c *Checker) label(to *tree.Case, label *syntax.Label, t *types.Type, seen map[int64]diag.Span) {
	key := int64(-1) // default
	if label.Value == nil {
		to.Default = true
	} else {
		value, given := c.constantInteger(label.Value, "a case label")
		if given == types.Invalid {
			return
		}
		if given != t && t != types.Invalid {
			c.pedantic(label.Value.Span(), "this label is %s, but the switch is on %s", given, t)
		}
		key, to.Labels = int64(uint32(value)), append(to.Labels, uint32(value))
	}
	if first, again := seen[key]; again {
		c.errorf(label.Span(), "this switch has the same label twice").Note(first, "the first is here")
	}
	seen[key] = label.Span()
}

func (c *Checker) jump(list []tree.Stmt, s *syntax.Jump) []tree.Stmt {
	placed := tree.Placed{At: s.Span()}
	switch s.Keyword.Kind {
	case syntax.Break:
		if c.loops+c.switches == 0 {
			c.errorf(s.Keyword.At, "'break' must be inside a loop or a switch")
		}
		return append(list, &tree.Break{Placed: placed})
	case syntax.Continue:
		if c.loops == 0 {
			c.errorf(s.Keyword.At, "'continue' must be inside a loop")
		}
		return append(list, &tree.Continue{Placed: placed})
	case syntax.Discard:
		return append(list, &tree.Discard{Placed: placed})
	}
	c.fn.returns = true
	node, result := &tree.Return{Placed: placed}, c.fn.Result
	if s.Value == nil {
		if result != types.Void && result != types.Invalid {
			c.errorf(s.Keyword.At, "'%s' must return a value of type %s", c.fn.Name, result)
		}
	} else if x := c.expr(s.Value); result != types.Void {
		node.Value = c.assignable(x, result, "'%[3]s' returns %[1]s, not %[2]s", c.fn.Name)
	} else if x.Type() == types.Void && !c.strict() {
		list = append(list, &tree.Eval{Placed: placed, X: x})
	} else if x.Type() != types.Invalid {
		c.errorf(x.Span(), "'%s' is void, so it cannot return a value", c.fn.Name)
	}
	return append(list, node)
}
