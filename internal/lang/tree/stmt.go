package tree

import "github.com/welkin-gfx/welkin/internal/lang/diag"

// A Stmt is a statement.
type Stmt interface {
	Span() diag.Span
	stmt()
}

// Placed is what every statement has.
type Placed struct{ At diag.Span }

func (p *Placed) Span() diag.Span { return p.At }
func (p *Placed) stmt()           {}

type (
	Block struct {
		Placed
		List []Stmt
	}

	// A Declare declares one local variable or constant.
	Declare struct {
		Placed
		Var *Var
	}

	// An Eval runs an expression for its effects.
	Eval struct {
		Placed
		X Expr
	}

	If struct {
		Placed
		Cond       Expr
		Then, Else *Block // Else may be nil
	}

	// A Loop is a for, a while or a do. Any part but the body may be missing.
	Loop struct {
		Placed
		Init     []Stmt
		CondVar  *Var // declared anew before each test, as in while (bool b = ...); Cond then names it
		Cond     Expr
		Next     Expr
		Body     *Block
		TestLast bool
	}

	Switch struct {
		Placed
		Value Expr
		Cases []Case
	}

	Break    struct{ Placed }
	Continue struct{ Placed }
	Discard  struct{ Placed }

	Return struct {
		Placed
		Value Expr // nil in a void function
	}
)

// A Case is a run of labels and the statements up to the next label, into which it falls.
type Case struct {
	Labels  []uint32
	Default bool
	Body    []Stmt
}
