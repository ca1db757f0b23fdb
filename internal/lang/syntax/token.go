// Package syntax turns bytes into tokens, and preprocessed tokens into a syntax tree.
//
// The scanner knows no keywords and gives numbers no values, because the preprocessor stands between
// it and the parser. The parser knows no declarations: two names in a row begin one. After a syntax
// error it sees only the end of input until it has unwound to a list of statements or declarations,
// and there it skips to the next of them.
package syntax

import "github.com/welkin-gfx/welkin/internal/lang/diag"

// Kind is the class of a token.
type Kind uint8

const (
	EOF     Kind = iota
	Illegal      // a character that the language has no use for
	Ident
	Number

	Hash
	HashHash
	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Dot
	Comma
	Colon
	Semicolon
	Question
	Not
	Tilde
	Inc
	Dec
	Plus
	Minus
	Star
	Slash
	Percent
	Shl
	Shr
	Amp
	Pipe
	Caret
	Less
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	AndAnd
	OrOr
	XorXor
	Assign
	PlusAssign // the compound assignments are in the order of their operators
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	ShlAssign
	ShrAssign
	AmpAssign
	PipeAssign
	CaretAssign

	// The parser gives these kinds to identifiers.
	TypeName
	Reserved
	True
	False
	Struct
	Precision
	Typedef
	If
	Else
	For
	While
	Do
	Switch
	Case
	Default
	Break
	Continue
	Discard
	Return
	Invariant // qualifiers from here on
	Interpolation
	Layout
	Centroid
	Const
	Uniform
	Varying
	In
	Out
	InOut
	PrecisionLevel
	Static
	Advice // a word of Cg that changes no result, such as inline
)

var punctuation = [...]string{
	Hash: "#", HashHash: "##", LParen: "(", RParen: ")", LBracket: "[", RBracket: "]", LBrace: "{", RBrace: "}",
	Dot: ".", Comma: ",", Colon: ":", Semicolon: ";", Question: "?", Not: "!", Tilde: "~", Inc: "++", Dec: "--",
	Plus: "+", Minus: "-", Star: "*", Slash: "/", Percent: "%", Shl: "<<", Shr: ">>", Amp: "&", Pipe: "|", Caret: "^",
	Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=", Equal: "==", NotEqual: "!=",
	AndAnd: "&&", OrOr: "||", XorXor: "^^", Assign: "=", PlusAssign: "+=", MinusAssign: "-=", StarAssign: "*=",
	SlashAssign: "/=", PercentAssign: "%=", ShlAssign: "<<=", ShrAssign: ">>=", AmpAssign: "&=", PipeAssign: "|=",
	CaretAssign: "^=",
}

func (k Kind) assigns() bool { return k >= Assign && k <= CaretAssign }

// Operator returns the operator of a compound assignment.
func (k Kind) Operator() Kind { return k - PlusAssign + Plus }

var precedences = [256]uint8{
	OrOr: 1, XorXor: 2, AndAnd: 3, Pipe: 4, Caret: 5, Amp: 6, Equal: 7, NotEqual: 7,
	Less: 8, LessEqual: 8, Greater: 8, GreaterEqual: 8, Shl: 9, Shr: 9, Plus: 10, Minus: 10,
	Star: 11, Slash: 11, Percent: 11,
}

// Precedence returns how tightly a binary operator binds, and 0 for any other token.
func (k Kind) Precedence() int { return int(precedences[k]) }

// Flags say what surrounds a token.
type Flags uint8

const (
	Spaced    Flags = 1 << iota // white space or a comment comes before it
	LineStart                   // it is the first of its line
	Inert                       // it is never expanded as a macro
)

// A Token holds no pointers, so that millions of them cost the collector nothing.
type Token struct {
	At    diag.Span
	Sym   Sym // the text of anything but punctuation
	Kind  Kind
	Flags Flags
}

// A Sym is a text's number in Names. Stages keep what they know of names in slices indexed by it.
type Sym int32

// Names interns the texts of one compilation. Sym 0 is the empty text.
type Names struct {
	texts []string
	syms  map[string]Sym
}

// NewNames returns a table with room for a typical shader.
func NewNames() *Names {
	const typical = 200
	return &Names{texts: make([]string, 1, typical), syms: make(map[string]Sym, typical)}
}

// Intern returns the Sym of a text.
func (n *Names) Intern(text string) Sym {
	sym, ok := n.syms[text]
	if !ok {
		sym = Sym(len(n.texts))
		n.texts = append(n.texts, text)
		n.syms[text] = sym
	}
	return sym
}

// Len returns a bound on the Syms made so far.
func (n *Names) Len() int { return len(n.texts) }

// Text returns the text of a Sym.
func (n *Names) Text(sym Sym) string { return n.texts[sym] }

// Spell returns the text of a token.
func (n *Names) Spell(t Token) string {
	if t.Kind >= Hash && t.Kind <= CaretAssign {
		return punctuation[t.Kind]
	}
	return n.texts[t.Sym]
}
