package tree

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// An Expr is an expression. Operands are evaluated from left to right. Parentheses leave no node.
type Expr interface {
	Span() diag.Span
	Type() *types.Type
	// IsConst reports whether it is a constant expression in the language's sense.
	IsConst() bool
}

// Typed is what every expression has.
type Typed struct {
	At    diag.Span
	T     *types.Type
	Const bool
}

func (t *Typed) Span() diag.Span   { return t.At }
func (t *Typed) Type() *types.Type { return t.T }
func (t *Typed) IsConst() bool     { return t.Const }

// Vary marks an expression as not constant. It is only for the fresh copies that a Rewrite makes.
func (t *Typed) Vary() { t.Const = false }

// Op is an operator.
type Op uint8

const (
	NoOp Op = iota
	Add
	Sub
	Mul
	Div
	Rem
	Shl
	Shr
	BitAnd
	BitOr
	BitXor
	Less
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	And
	Or
	Xor
	Plus
	Neg
	Not
	BitNot
)

var opNames = [...]string{
	Add: "+", Sub: "-", Mul: "*", Div: "/", Rem: "%", Shl: "<<", Shr: ">>", BitAnd: "&", BitOr: "|", BitXor: "^",
	Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=", Equal: "==", NotEqual: "!=",
	And: "&&", Or: "||", Xor: "^^", Plus: "+", Neg: "-", Not: "!", BitNot: "~",
}

func (op Op) String() string { return opNames[op] }

// Relations names the built-in functions that compare vectors, in the order of Less and the operators after it.
var Relations = []string{"lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual", "equal", "notEqual"}

type (
	// A Literal is a scalar, by its bits; true is 1.
	Literal struct {
		Typed
		Bits uint32
	}

	// A Ref names a variable.
	Ref struct {
		Typed
		Var *Var
	}

	Unary struct {
		Typed
		Op Op
		X  Expr
	}

	// A Binary has operands of one kind, except in shifts. Either may be a scalar beside a vector or
	// a matrix. Mul is the linear-algebra product where GLSL says so.
	Binary struct {
		Typed
		Op   Op
		OpAt diag.Span
		X, Y Expr
	}

	// An Assign is Target = Value, or with an Op, Target Op= Value.
	Assign struct {
		Typed
		Op            Op
		OpAt          diag.Span
		Target, Value Expr
	}

	// A Step is ++ (Op is Add) or -- (Op is Sub).
	Step struct {
		Typed
		Op      Op
		Postfix bool
		Target  Expr
	}

	// A Choice is Cond ? Then : Else.
	Choice struct {
		Typed
		Cond, Then, Else Expr
	}

	// A Sequence is the comma operator.
	Sequence struct {
		Typed
		List []Expr
	}

	// A Construct is a constructor of any type, or an implicit conversion.
	Construct struct {
		Typed
		Args     []Expr
		Implicit bool
	}

	// A Call has arguments of exactly its parameters' types.
	Call struct {
		Typed
		Func *Func
		Args []Expr
	}

	// A Builtin calls a built-in function by its GLSL ES 3.00 name: texture2D arrives as texture.
	// The arguments have exactly the types of one overload.
	Builtin struct {
		Typed
		Name string
		Args []Expr
	}

	// An Index selects from an array, a matrix or a vector.
	Index struct {
		Typed
		X, Index Expr
	}

	// A Member selects a struct's field by its number.
	Member struct {
		Typed
		X     Expr
		Field int
	}

	// A Swizzle selects components of a vector or a scalar.
	Swizzle struct {
		Typed
		X          Expr
		Components []int
	}

	// A Tap yields X, and first runs Then, in which Var has X's value. Only the lab makes them. X
	// passes through as it is, so that looking at a value changes no bit.
	Tap struct {
		Typed
		X    Expr
		Var  *Var
		Then []Stmt
	}
)

// IsLinearProduct reports whether x op y multiplies a matrix with a vector or another matrix.
func (op Op) IsLinearProduct(x, y *types.Type) bool {
	return op == Mul && (x.IsMatrix() || y.IsMatrix()) && !x.IsScalar() && !y.IsScalar()
}

// Fuses reports whether b is a product that is not rounded when a sum or a difference stands directly over it.
func (b *Binary) Fuses() bool {
	return b.Op == Mul && b.T.Kind == types.KindFloat && !b.Op.IsLinearProduct(b.X.Type(), b.Y.Type())
}

// TakesDerivatives reports whether the function reads the other pixels of its quad.
func (b *Builtin) TakesDerivatives() bool {
	switch b.Name {
	case "dFdx", "dFdy", "fwidth", "texture", "textureProj", "textureOffset", "textureProjOffset":
		return true
	}
	return false
}
