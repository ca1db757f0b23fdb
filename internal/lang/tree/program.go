// Package tree is the typed tree: a shader after checking, with every name resolved and every
// conversion written out. It has GLSL's meaning whatever dialect it was read from.
//
// The checker hands over only trees without errors and without recursion. Nodes are never changed
// afterwards, so a rewrite copies the nodes on its path and shares the rest.
package tree

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A Program is one checked fragment shader.
type Program struct {
	Globals   []*Var  // in the order of their initialisation, the language's and the host's first
	Functions []*Func // those with a body, in source order
	Main      *Func
}

// Output returns the variable that holds the colour, or nil if the shader writes none.
func (p *Program) Output() (output *Var) {
	for _, v := range p.Globals {
		if v.Storage == Output && v.Written && v.Location == 0 && v.Name != "gl_FragDepth" {
			output = v
		}
	}
	return output
}

// Function returns the first function of a name, or nil.
func (p *Program) Function(name string) *Func {
	if i := slices.IndexFunc(p.Functions, func(f *Func) bool { return f.Name == name }); i >= 0 {
		return p.Functions[i]
	}
	return nil
}

// Storage says where a variable's value comes from, and how long it lives.
type Storage uint8

const (
	Local   Storage = iota
	Global          // each pixel has its own, set from Init before main
	Const           // global or local; Init is a constant expression
	Uniform         // bound by name; Init, if any, is a constant expression for when nothing is bound
	Input           // gl_FragCoord and its kin, and declared varyings; bound by name
	Output          // gl_FragColor, gl_FragDepth, and declared outputs
	In              // parameters
	Out
	InOut
)

// A Var is a variable or a parameter.
type Var struct {
	Name     string
	At       diag.Span // the name in its declaration
	Type     *types.Type
	Storage  Storage
	Init     Expr // nil: it starts at zero
	Location int  // of an Output
	Implicit bool // declared by the language or the host, not by the shader
	Used     bool // some expression names it
	Written  bool // some expression assigns to it, or passes it as out or inout
	// MustBeConst is set if its value goes where the language needs a constant, as in an array's size or a case label.
	MustBeConst bool
}

// A Func is a function of the shader's own.
type Func struct {
	Name   string
	At     diag.Span // the name in its definition
	Params []*Var
	Result *types.Type
	Body   *Block
	// Undefined marks a prototype that a library leaves for its user to define. Its Body is empty, and must not be run.
	Undefined bool
}

// IsTexcoord reports whether an input is the one that runs from 0 to 1 across what is drawn.
func (v *Var) IsTexcoord() bool {
	return v.Name == "v_texcoord" && v.Type.IsVector() && v.Type.Kind == types.KindFloat
}
