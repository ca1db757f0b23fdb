package check

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A Semantic says what a parameter, a result or a field carries between the stages of a pipeline.
type Semantic struct {
	Name string    // in upper case; empty if none is written
	At   diag.Span // of the semantic, or else of what lacks one
	Flat bool      // it is not interpolated
}

// A Signature is a function with its semantics.
type Signature struct {
	*tree.Func
	Semantics []Semantic // of the parameters, and last of the result
}

// A Linker shows a host the Cg that has been checked so far.
type Linker struct {
	Log *diag.Log
	c   *Checker
}

// Linker returns a view of the latest layer and those around it.
func (c *Checker) Linker() Linker { return Linker{c.Log, c} }

// Function returns the last defined function of that name that the shader can see.
func (l Linker) Function(name string) (Signature, bool) {
	for _, f := range slices.Backward(l.c.functions) {
		if f.Name == name && f.Body != nil {
			return Signature{f.Func, f.semantics}, true
		}
	}
	return Signature{}, false
}

// Functions returns the shader's own functions.
func (l Linker) Functions() []Signature {
	var own []Signature
	for _, f := range l.c.functions {
		if f.level == l.c.scope.level && f.Body != nil {
			own = append(own, Signature{f.Func, f.semantics})
		}
	}
	return own
}

// Variable returns the one that a name means outside all functions, or nil.
func (l Linker) Variable(name string) *tree.Var {
	if sym := l.c.Names.Intern(name); int(sym) < len(l.c.bindings) && l.c.bindings[sym] != nil {
		return l.c.bindings[sym].variable
	}
	return nil
}

// HostVariable returns the outermost variable of a name, which the host must have declared.
func (l Linker) HostVariable(name string) *tree.Var {
	s := l.c.bindings[l.c.Names.Intern(name)]
	for s.hides != nil {
		s = s.hides
	}
	return s.variable
}

// Fields returns the semantics of a struct's fields.
func (l Linker) Fields(t *types.Type) []Semantic {
	if semantics := l.c.structs[t].semantics; len(semantics) == len(t.Fields) {
		return semantics
	}
	return make([]Semantic, len(t.Fields))
}

func (c *Checker) semantic(name, owner syntax.Token, q syntax.Qualifiers) Semantic {
	s := Semantic{strings.ToUpper(c.text(name)), name.At, has(q, syntax.Interpolation)}
	if name.Sym == 0 {
		s.At = owner.At
	}
	return s
}

// fieldSemantics returns the semantics of fields or of parameters.
func (c *Checker) fieldSemantics(members []*syntax.VarDecl) []Semantic {
	if !c.cg() {
		return nil
	}
	var semantics []Semantic
	for _, member := range members {
		for _, d := range member.Vars {
			semantics = append(semantics, c.semantic(d.Semantic, d.Name, member.Type.Qualifiers))
		}
	}
	return semantics
}
