package check

import (
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// variables declares global or local variables, and hands each to add.
func (c *Checker) variables(d *syntax.VarDecl, add func(*tree.Var)) {
	if c.cg() {
		c.cgVariables(d, add)
		return
	}
	storage, base := c.storageOf(d.Type.Qualifiers), c.typeOf(&d.Type)
	if len(d.Vars) > 0 {
		c.checkPrecision(&d.Type, base)
	} else if unsized(base) {
		c.pedantic(d.Type.Array.At, "this array needs a size")
	}
	for _, declarator := range d.Vars {
		v := c.newVar(declarator.Name, c.arrayOf(base, declarator.Array), storage)
		if declarator.Init != nil && v.Type != types.Void {
			c.initialise(v, declarator.Init)
		} else if storage == tree.Const {
			c.errorf(v.At, "the constant '%s' needs a value", v.Name)
			v.Type = types.Invalid
		}
		v.Type = c.complete(v.Type, declarator.Name)
		c.checkInterface(v, d.Type.Qualifiers)
		if storage == tree.Output {
			c.addOutput(v, d.Type.Qualifiers)
		}
		c.declare(declarator.Name, &symbol{kind: varSymbol, variable: v})
		add(v)
	}
}

func (c *Checker) newVar(name syntax.Token, t *types.Type, storage tree.Storage) *tree.Var {
	// A golfed shader's locals may be declared by its macro, inside the wrapper.
	implicit := c.implicit && c.Log.Sources.IsSynthetic(name.At)
	return &tree.Var{Name: c.text(name), At: name.At, Type: t, Storage: storage, Implicit: implicit}
}

func (c *Checker) initialise(v *tree.Var, e syntax.Expr) {
	x := c.initialiser(e, v.Type)
	if t := x.Type(); unsized(v.Type) {
		switch {
		case t == types.Invalid:
			v.Type = t
		case t.Kind == types.KindArray:
			v.Type = types.Array(v.Type.Elem, t.Len)
		default:
			c.errorf(x.Span(), "cannot initialise the array '%s' with %s", v.Name, t)
			v.Type = types.Invalid
		}
	}
	v.Init = c.assignable(x, v.Type, "cannot initialise %[1]s '%[3]s' with %[2]s", v.Name)
	valid := v.Init.Type() != types.Invalid
	switch {
	case v.Storage == tree.Input || v.Storage == tree.Output:
		c.errorf(x.Span(), "an input or an output cannot have an initial value")
	case v.Storage == tree.Uniform && c.strict():
		c.errorf(x.Span(), "a uniform cannot have an initial value in GLSL ES 3.00")
	case !valid || v.Init.IsConst() || v.Storage == tree.Local:
	case v.Storage == tree.Uniform || c.strict():
		c.notConstant(x, "the initial value of '"+v.Name+"'")
		valid = false
	case v.Storage == tree.Const:
		// As in desktop GLSL, it is then a variable that cannot be written.
		c.readOnly[v], v.Storage = true, tree.Local
		if c.fn == nil {
			v.Storage = tree.Global
		}
	}
	if !valid && v.Storage == tree.Const {
		v.Type = types.Invalid
	}
}

// initialiser checks an expression, or a list in braces as a constructor of t.
func (c *Checker) initialiser(e syntax.Expr, t *types.Type) tree.Expr {
	braces, ok := e.(*syntax.Braces)
	if !ok {
		return c.expr(e)
	}
	if t == types.Invalid {
		return invalid(e)
	}
	if c.cg() {
		return c.flatBraces(braces, t)
	}
	if c.strict() {
		c.errorf(e.Span(), "GLSL ES 3.00 has no initialisers in braces").Hint("write a constructor: %s(...)", c.spell(t))
		return invalid(e)
	}
	if t.IsOpaque() {
		c.errorf(e.Span(), "%s cannot be given a value: a sampler is bound from outside", c.spell(t))
		return invalid(e)
	}
	if count := t.Parts(); count != len(braces.List) && !unsized(t) {
		c.errorf(e.Span(), "%s needs %d values in braces, not %d", t, count, len(braces.List))
		return invalid(e)
	}
	args := make([]tree.Expr, len(braces.List))
	for i, item := range braces.List {
		part := t.Part(i)
		args[i] = c.assignable(c.initialiser(item, part), part, "%[3]s needs %[1]s here, not %[2]s", c.spell(t))
	}
	return c.construct(e, t, args)
}

// spell returns a type as it is written, even if it is an array without a size.
func (c *Checker) spell(t *types.Type) string {
	if unsized(t) {
		return c.dialect.TypeName(t.Elem) + "[]"
	}
	return c.dialect.TypeName(t)
}

// uniformBlock declares a block's members as uniforms or, if it has an instance name, as one struct.
func (c *Checker) uniformBlock(d *syntax.BlockDecl) {
	if !has(d.Qualifiers, syntax.Uniform) {
		c.errorf(d.Name.At, "only uniforms can be declared in a block")
	} else {
		c.allow(d.Qualifiers, "a uniform block", syntax.Layout, syntax.Uniform)
	}
	c.layout(d.Qualifiers, "a uniform block", blockLayouts...)
	for _, member := range d.Members {
		c.allow(member.Type.Qualifiers, "a member of a block", syntax.Layout, syntax.Uniform, syntax.PrecisionLevel)
		c.layout(member.Type.Qualifiers, "a member of a block", "row_major", "column_major")
		if member.Type.Fields != nil {
			c.errorf(member.Type.Name.At, "a struct cannot be defined inside a block")
		}
	}
	uniforms := c.fields(d.Members)
	for _, member := range uniforms {
		if member.typ.IsOpaque() {
			c.errorf(member.name.At, "a uniform block cannot hold a sampler")
		}
	}
	c.declare(d.Name, &symbol{kind: blockSymbol})
	if name := d.Instance.Name; name.Sym != 0 {
		t := c.newStruct(d.Name, uniforms, structFacts{block: true})
		uniforms = []field{{name, c.complete(c.arrayOf(t, d.Instance.Array), name)}}
	}
	for _, uniform := range uniforms {
		v := c.newVar(uniform.name, uniform.typ, tree.Uniform)
		c.declare(uniform.name, &symbol{kind: varSymbol, variable: v})
		c.program.Globals = append(c.program.Globals, v)
	}
}
