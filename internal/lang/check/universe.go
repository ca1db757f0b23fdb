package check

import (
	"math"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

const (
	maxDrawBuffers = 4
	minTexelOffset = -8
	maxTexelOffset = 7
)

var builtinVariables = [...]struct {
	name, typ string
	storage   tree.Storage
	value     int32 // of a constant: the least that the specification allows
	looseOnly bool
}{
	{name: "gl_FragCoord", typ: "vec4", storage: tree.Input},
	{name: "gl_FrontFacing", typ: "bool", storage: tree.Input},
	{name: "gl_PointCoord", typ: "vec2", storage: tree.Input},
	{name: "gl_FragDepth", typ: "float", storage: tree.Output},
	{name: "gl_FragColor", typ: "vec4", storage: tree.Output, looseOnly: true},
	{name: "gl_DepthRange", storage: tree.Uniform},
	{"gl_MaxVertexAttribs", "int", tree.Const, 16, false},
	{"gl_MaxVertexUniformVectors", "int", tree.Const, 256, false},
	{"gl_MaxVertexOutputVectors", "int", tree.Const, 16, false},
	{"gl_MaxFragmentInputVectors", "int", tree.Const, 15, false},
	{"gl_MaxVertexTextureImageUnits", "int", tree.Const, 16, false},
	{"gl_MaxCombinedTextureImageUnits", "int", tree.Const, 32, false},
	{"gl_MaxTextureImageUnits", "int", tree.Const, 16, false},
	{"gl_MaxFragmentUniformVectors", "int", tree.Const, 224, false},
	{"gl_MaxDrawBuffers", "int", tree.Const, maxDrawBuffers, false},
	{"gl_MinProgramTexelOffset", "int", tree.Const, minTexelOffset, false},
	{"gl_MaxProgramTexelOffset", "int", tree.Const, maxTexelOffset, false},
	{"gl_MaxVaryingVectors", "int", tree.Const, 15, true},
}

// predeclared returns the meaning that the language gives a name, or nil.
func (c *Checker) predeclared(sym syntax.Sym) *symbol {
	if c.universe[sym] == nil {
		c.universe[sym] = c.predeclare(c.Names.Text(sym))
	}
	return c.universe[sym]
}

func (c *Checker) predeclare(name string) *symbol {
	if c.cg() {
		return cgPredeclare(name)
	}
	if modern := modernName(name); modern != "" && !c.strict() {
		name = modern
	}
	if name == "gl_DepthRangeParameters" {
		return &symbol{kind: typeSymbol, typ: depthRange}
	}
	if strings.HasPrefix(name, "gl_") {
		if v := c.builtinVariable(name); v != nil {
			return &symbol{kind: varSymbol, variable: v}
		}
	} else if t := types.Named(name); t != nil {
		return &symbol{kind: typeSymbol, typ: t}
	} else if overloads := builtinOverloads(name); overloads != nil {
		return &symbol{kind: funcSymbol, overloads: overloads}
	}
	return nil
}

var depthRange = types.Struct("gl_DepthRangeParameters", []types.Field{
	{Name: "near", Type: types.Float}, {Name: "far", Type: types.Float}, {Name: "diff", Type: types.Float},
})

// builtinVariable returns one of the language's variables, and adds it to the program if it is new.
func (c *Checker) builtinVariable(name string) *tree.Var {
	for _, v := range c.builtinVars {
		if v.Name == name {
			return v
		}
	}
	for _, b := range builtinVariables {
		if b.name != name || b.looseOnly && c.strict() {
			continue
		}
		v := &tree.Var{Name: name, Type: types.Named(b.typ), Storage: b.storage, Implicit: true}
		switch b.storage {
		case tree.Const:
			v.Init = literal(types.Int, uint32(b.value))
		case tree.Uniform:
			zero, one := literal(types.Float, 0), literal(types.Float, math.Float32bits(1))
			v.Type = depthRange
			v.Init = &tree.Construct{Typed: tree.Typed{T: depthRange, Const: true}, Args: []tree.Expr{zero, one, one}}
		}
		c.builtinVars = append(c.builtinVars, v)
		return v
	}
	return nil
}

func literal(t *types.Type, bits uint32) *tree.Literal {
	return &tree.Literal{Typed: tree.Typed{T: t, Const: true}, Bits: bits}
}

// modernName returns what GLSL ES 3.00 calls a name of GLSL ES 1.00, its extensions or old desktop
// GLSL, and "" for any other name.
func modernName(name string) string {
	if name == "gl_FragDepthEXT" {
		return "gl_FragDepth"
	}
	for _, old := range [...]string{"texture2D", "texture3D", "textureCube"} {
		if rest, ok := strings.CutPrefix(name, old); ok {
			switch rest = strings.TrimSuffix(strings.TrimSuffix(rest, "EXT"), "ARB"); rest {
			case "", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad":
				return "texture" + rest
			}
		}
	}
	return ""
}

func (c *Checker) predeclaredNames(kind symbolKind) []string {
	if c.cg() {
		return cgPredeclaredNames(kind)
	}
	var names []string
	switch kind {
	case varSymbol:
		for _, v := range builtinVariables {
			names = append(names, v.name)
		}
		names = append(names, "true", "false", "break", "continue", "discard", "return")
	case typeSymbol:
		for _, t := range types.Predeclared {
			names = append(names, t.Name)
		}
		// A slip in one of these reads as a type before a name.
		names = append(names, "return", "else", "const", "uniform", "struct", "out", "inout")
	case funcSymbol:
		for _, b := range builtins {
			names = append(names, b.name)
		}
	}
	return names
}
