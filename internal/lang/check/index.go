package check

import (
	"cmp"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// The functions in this file fill in Config.Index, and are called only if there is one.

var storageWords = map[tree.Storage]string{tree.Const: "const ", tree.Uniform: "uniform ", tree.Input: "in ", tree.Output: "out ", tree.Out: "out ", tree.InOut: "inout "}

func (c *Checker) declaration(v *tree.Var) string {
	if v.Type == types.Invalid {
		return v.Name
	}
	return strings.TrimSpace(storageWords[v.Storage] + c.spell(v.Type) + " " + v.Name)
}

func (c *Checker) indexVariable(v *tree.Var, at diag.Span) {
	s := index.Symbol{Name: v.Name, Kind: index.Variable, At: at, Scope: c.scope.at, Declaration: c.declaration(v)}
	if v.Storage == tree.Const {
		s.Kind = index.Constant
	}
	if (v.Storage == tree.Const || v.Storage == tree.Uniform) && v.Init != nil && !c.Log.Sources.IsSynthetic(v.Init.Span()) {
		// An expression's span leaves out the parentheses at its ends.
		if value := diag.OneLine(c.Log.Sources.Text(v.Init.Span())); value != "" && len(value) <= 60 && strings.Count(value, "(") == strings.Count(value, ")") {
			s.Declaration += " = " + value
		}
	}
	c.Index.Declare(v, s)
}

func (c *Checker) indexDeclaration(name syntax.Token, s *symbol) {
	switch text := c.text(name); s.kind {
	case varSymbol:
		c.indexVariable(s.variable, name.At)
	case typeSymbol:
		declaration := "struct " + text
		if s.typ != types.Invalid && s.typ.Name != text {
			declaration = "typedef " + c.spell(s.typ) + " " + text
		}
		c.Index.Declare(s, index.Symbol{Name: text, Kind: index.Type, At: name.At, Scope: c.scope.at, Declaration: declaration, Fields: c.Index.Fields[s.typ]})
	}
}

// indexUse records a variable or a type. Which function a name means is known only once its arguments are.
func (c *Checker) indexUse(at diag.Span, s *symbol) {
	if s.kind != varSymbol {
		c.Index.Use(at, s)
	} else if !c.Index.Use(at, s.variable) {
		c.Index.Declare(s.variable, index.Symbol{Name: s.variable.Name, Declaration: c.declaration(s.variable)})
		c.Index.Use(at, s.variable)
	}
}

func (c *Checker) functionSymbol(name string, result *types.Type, params []string) index.Symbol {
	return index.Symbol{Name: name, Kind: index.Function, Params: params, Declaration: c.spell(result) + " " + name + "(" + strings.Join(params, ", ") + ")"}
}

func (c *Checker) indexFunction(d *syntax.FuncDecl, f *function, written *tree.Func) {
	params := make([]string, len(written.Params))
	for i, v := range written.Params {
		params[i] = c.declaration(v)
	}
	s := c.functionSymbol(written.Name, written.Result, params)
	if s.At = d.Name.At; d.Body != nil {
		s.Whole = d.Span()
	}
	c.Index.Declare(f, s)
}

func (c *Checker) indexCall(e *syntax.Call, o *overload) {
	if o.user != nil {
		c.Index.Use(e.Callee.Span(), o.user)
		return
	}
	params := make([]string, len(o.params))
	for i, t := range o.params {
		params[i] = c.spell(t)
	}
	c.Index.Uses = append(c.Index.Uses, index.Use{At: e.Callee.Span(), Symbol: new(c.functionSymbol(o.name, o.result, params))})
}

func (c *Checker) indexFields(t *types.Type, members []field) {
	for i, m := range members {
		s := index.Symbol{Name: c.text(m.name), Kind: index.Field, At: m.name.At, Declaration: c.spell(m.typ) + " " + c.text(m.name)}
		c.Index.Fields[t] = append(c.Index.Fields[t], c.Index.Declare(&t.Fields[i], s))
	}
}

func (c *Checker) indexSelection(e *syntax.Select, t *types.Type) {
	c.Index.Selections = append(c.Index.Selections, index.Selection{Value: e.X.Span(), Name: e.Name.At, Type: t})
	name := c.text(e.Name)
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			c.Index.Use(e.Name.At, &t.Fields[i])
		}
	}
	if (t.IsVector() || t.IsScalar()) && len(name) > 0 && len(name) <= 4 {
		swizzle := &index.Symbol{Name: name, Kind: index.Field, Declaration: c.spell(types.Vector(t.Kind, len(name))) + " " + name}
		c.Index.Uses = append(c.Index.Uses, index.Use{At: e.Name.At, Symbol: swizzle})
	}
}

// Predeclared returns the names that a dialect has by itself, without their declarations.
func Predeclared(dialect syntax.Dialect) (symbols []*index.Symbol) {
	c := Checker{dialect: dialect}
	for i, kind := range []symbolKind{varSymbol, typeSymbol, funcSymbol} {
		for _, name := range c.predeclaredNames(kind) {
			s := &index.Symbol{Name: name, Kind: []index.Kind{index.Variable, index.Type, index.Function}[i]}
			if dialect.IsKeyword(name) && !dialect.IsTypeName(name) {
				s.Kind = index.Keyword
			}
			symbols = append(symbols, s)
		}
	}
	for name := range strings.FieldsSeq("if for while do switch case default in") {
		symbols = append(symbols, &index.Symbol{Name: name, Kind: index.Keyword})
	}
	return symbols
}

// ModernName returns what GLSL ES 3.00 calls a built-in of Cg or of an older GLSL.
func ModernName(name string) string { return cmp.Or(modernName(name), glslNames[name], name) }
