// Package index is the front end's record of names for an editor: what each declares, where it can be seen, and what
// each use means. An ordinary compilation has no index, and so spends nothing on one.
package index

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A Kind is the sort of thing that a name stands for.
type Kind uint8

const (
	Variable Kind = iota
	Constant
	Function
	Type
	Field
	Macro
	Keyword
)

// A Symbol is one thing with a name. Each overload of a function is its own symbol.
type Symbol struct {
	Name string
	Kind Kind
	At   diag.Span // the name in its definition; zero for the language's own
	// Scope is the code round it that can see it, from At on. It is zero for a global.
	Scope diag.Span
	// Whole is a function's definition.
	Whole diag.Span
	// Declaration is how it would be declared, as in "float noise(vec2 p)".
	Declaration string
	Params      []string // each is a part of the Declaration
	Fields      []*Symbol
}

// A Use is a name in the code, which may be that of a declaration.
type Use struct {
	At     diag.Span
	Symbol *Symbol
}

// A Selection is a value, and the token after its dot.
type Selection struct {
	Value, Name diag.Span
	Type        *types.Type
}

// An Index is of one unit.
type Index struct {
	Sources    *diag.Sources
	Dialect    syntax.Dialect
	Symbols    []*Symbol // in the order of their declarations
	Uses       []Use
	Selections []Selection
	// Fields has those of each struct.
	Fields map[*types.Type][]*Symbol

	byKey map[any]*Symbol
}

// New returns an empty index.
func New() *Index { return &Index{Fields: map[*types.Type][]*Symbol{}, byKey: map[any]*Symbol{}} }

// Declare records a declaration. The key is the pointer by which its stage knows the thing. A key that comes again
// is the same symbol, as when a function follows its prototype.
func (x *Index) Declare(key any, declared Symbol) *Symbol {
	s := x.byKey[key]
	if s == nil {
		s = new(Symbol)
		x.byKey[key], x.Symbols = s, append(x.Symbols, s)
	}
	if s.Whole == (diag.Span{}) {
		*s = declared
	}
	x.Use(declared.At, key)
	return s
}

// Use records a use of what has been declared with a key, and reports whether there is such a thing.
func (x *Index) Use(at diag.Span, key any) bool {
	s := x.byKey[key]
	if s != nil && at.Start != 0 {
		x.Uses = append(x.Uses, Use{at, s})
	}
	return s != nil
}
