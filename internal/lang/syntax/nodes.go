package syntax

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// An Expr is an expression as written. Parentheses leave no node.
type Expr interface {
	Span() diag.Span
	levels() int32
}

type expr struct {
	at     diag.Span
	height int32 // of the tree under it
}

func (e *expr) Span() diag.Span { return e.at }
func (e *expr) levels() int32   { return e.height }

type (
	// A Literal has the invalid type if its error has been reported.
	Literal struct {
		expr
		Bits uint32
		Type *types.Type
	}

	// A Name may stand for a variable, a function or a type.
	Name struct {
		expr
		Sym Sym
	}

	// A Unary is also ++ or --.
	Unary struct {
		expr
		Op      Token
		Postfix bool
		X       Expr
	}

	// A Binary is also an assignment.
	Binary struct {
		expr
		Op   Token
		X, Y Expr
	}

	Choice struct {
		expr
		Cond, Then, Else Expr
	}

	Sequence struct {
		expr
		List []Expr
	}

	// A Call is also a constructor, or x.length().
	Call struct {
		expr
		Callee Expr
		Args   []Expr
	}

	// An Index is also an array type before a constructor's arguments, where Index may be nil.
	Index struct {
		expr
		X, Index Expr
	}

	// A Select is a field or a swizzle.
	Select struct {
		expr
		X    Expr
		Name Token
	}

	// A Cast is Cg's (Type)X.
	Cast struct {
		expr
		Type Token
		X    Expr
	}

	// A Braces is an initialiser list.
	Braces struct {
		expr
		List []Expr
	}
)

// A Stmt is a statement or a declaration.
type Stmt interface{ Span() diag.Span }

type stmt struct{ at diag.Span }

func (s *stmt) Span() diag.Span { return s.at }

type (
	// A Block outside a function is a cbuffer.
	Block struct {
		stmt
		List []Stmt
	}

	// An ExprStmt without X is the empty statement.
	ExprStmt struct {
		stmt
		X Expr
	}

	IfStmt struct {
		stmt
		Cond       Expr
		Then, Else Stmt
	}

	// A Loop is a for, a while or a do.
	Loop struct {
		stmt
		Init     Stmt
		CondDecl *VarDecl // in place of Cond
		Cond     Expr
		Next     Expr
		Body     Stmt
		TestLast bool
	}

	SwitchStmt struct {
		stmt
		Value Expr
		Body  *Block
	}

	// A Label without a Value is default.
	Label struct {
		stmt
		Value Expr
	}

	// A Jump is a break, a continue, a discard or a return.
	Jump struct {
		stmt
		Keyword Token
		Value   Expr
	}

	// A VarDecl declares any number of variables, fields or, one at a time, parameters.
	VarDecl struct {
		stmt
		Type TypeSpec
		Vars []Declarator
	}

	// A FuncDecl without a Body is a prototype.
	FuncDecl struct {
		stmt
		Result   TypeSpec
		Name     Token
		Params   []*VarDecl
		Semantic Token // of the result
		Body     *Block
	}

	// A TypeDecl is a typedef.
	TypeDecl struct {
		stmt
		Type TypeSpec
		Declarator
	}

	// A BlockDecl is a uniform block. Its Instance may have no name.
	BlockDecl struct {
		stmt
		Qualifiers Qualifiers
		Name       Token
		Members    []*VarDecl
		Instance   Declarator
	}

	// A QualifierDecl has no type: layout(std140) uniform; or invariant colour;
	QualifierDecl struct {
		stmt
		Qualifiers Qualifiers
		Names      []Token
	}

	PrecisionDecl struct {
		stmt
		Type TypeSpec
	}
)

// Qualifiers are the words before a type, in the order written.
type Qualifiers struct {
	Words  []Token
	Layout []LayoutItem
}

// A LayoutItem is name or name = value.
type LayoutItem struct {
	Name  Token
	Value Expr
}

// A TypeSpec is a type as written, with its qualifiers.
type TypeSpec struct {
	Qualifiers
	Name   Token      // the word struct, for one without a name
	Fields []*VarDecl // of a struct defined here
	Array  *ArraySize
}

// An ArraySize is a pair of brackets. Len is nil if they are empty.
type ArraySize struct {
	At    diag.Span
	Len   Expr
	Inner *ArraySize // the next pair, in Cg
}

// A Declarator is one name of a declaration. A parameter's may be missing: its Sym is then 0.
type Declarator struct {
	Name     Token
	Array    *ArraySize
	Init     Expr // of a parameter, its default
	Semantic Token
}
