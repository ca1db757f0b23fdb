package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// cgState is the part of a Checker that only Cg uses.
type cgState struct {
	outermost int // the level of the first layer in Cg
	helpers   map[string]*tree.Func
	rows      map[string]*types.Type
	scattered map[tree.Expr]matrixCells
	outlived  map[*tree.Loop]bool // code after the loop uses its variable
}

func (c *Checker) cg() bool { return c.dialect == syntax.Cg }

// startCg forgets GLSL's predeclared names. All later layers are in Cg.
func (c *Checker) startCg() {
	clear(c.universe)
	c.cgState = cgState{c.scope.level + 1, map[string]*tree.Func{}, map[string]*types.Type{}, map[tree.Expr]matrixCells{}, map[*tree.Loop]bool{}}
	c.Log.Respell = func(arg any) any {
		if t, ok := arg.(*types.Type); ok {
			return c.spell(t)
		}
		return arg
	}
}

// samplerState holds nothing of use: a texture is sampled as it was bound.
var samplerState = types.Struct("SamplerState", []types.Field{{Name: "unused", Type: types.Int}})

func cgPredeclare(name string) *symbol {
	if name == samplerState.Name {
		return &symbol{kind: typeSymbol, typ: samplerState}
	}
	if t := syntax.CgType(name); t != nil {
		return &symbol{kind: typeSymbol, typ: t}
	}
	if f, ok := intrinsics()[name]; ok {
		return &symbol{kind: funcSymbol, intrinsic: &f}
	}
	return nil
}

func cgPredeclaredNames(kind symbolKind) []string {
	switch kind {
	case funcSymbol:
		return slices.Sorted(maps.Keys(intrinsics()))
	case typeSymbol:
		names := []string{"void", "sampler2D", "sampler3D", "samplerCUBE", "return", "else", "const", "static", "uniform", "struct"}
		for _, scalar := range []string{"float", "half", "fixed", "int", "uint", "bool"} {
			names = append(names, scalar, scalar+"2", scalar+"3", scalar+"4")
		}
		return append(names, "float2x2", "float3x3", "float4x4")
	}
	return []string{"true", "false", "break", "continue", "discard", "return"}
}

// cgAdviceOn knows the names that people bring from GLSL.
func cgAdviceOn(name string) string {
	cg := map[string]string{
		"mix": "lerp", "fract": "frac", "inversesqrt": "rsqrt", "dFdx": "ddx", "dFdy": "ddy",
		"texture": "tex2D", "texture2D": "tex2D", "textureLod": "tex2Dlod",
	}[name]
	if t := types.Named(name); t != nil && syntax.Cg.TypeName(t) != name {
		cg = syntax.Cg.TypeName(t)
	}
	switch {
	case name == "mod":
		return "write x - y * floor(x / y); Cg's fmod differs for a negative x"
	case cg != "":
		return "Cg calls it '" + cg + "'"
	}
	return ""
}

// cgAllow checks the only qualifiers that Cg is particular about.
func (c *Checker) cgAllow(q syntax.Qualifiers, what string, kinds []syntax.Kind) {
	if word, ok := find(q, syntax.In, syntax.Out, syntax.InOut); ok && !slices.Contains(kinds, word.Kind) {
		c.errorf(word.At, "'%s' cannot qualify %s", c.text(word), what)
	}
}

func (c *Checker) typedef(d *syntax.TypeDecl) {
	t := c.arrayOf(c.typeOf(&d.Type), d.Array)
	if old := c.bindings[d.Name.Sym]; old == nil || old.typ != t {
		c.declare(d.Name, &symbol{kind: typeSymbol, typ: t})
	}
}

// identity returns a key that only identical types share.
func identity(t *types.Type) string { return fmt.Sprintf("%p[%d]", t.Element(), t.Len) }

// rowOf wraps an array in a struct, so that it can be the element of another.
func (c *Checker) rowOf(array *types.Type, at diag.Span) *types.Type {
	key := identity(array)
	if c.rows[key] == nil {
		name := syntax.Token{At: at, Sym: c.Names.Intern(fmt.Sprintf("%s_row%d", c.spell(array.Elem), array.Len))}
		items := field{syntax.Token{At: at, Sym: c.Names.Intern("items")}, c.complete(array, name)}
		c.rows[key] = c.newStruct(name, []field{items}, structFacts{row: true})
	}
	return c.rows[key]
}

// cgVariables is variables for Cg, where a global is a uniform unless it is static or has a constant's value.
func (c *Checker) cgVariables(d *syntax.VarDecl, add func(*tree.Var)) {
	q := d.Type.Qualifiers
	c.allow(q, "a variable")
	base, static, global := c.typeOf(&d.Type), has(q, syntax.Static), c.fn == nil
	for _, declarator := range d.Vars {
		v, init := c.newVar(declarator.Name, c.arrayOf(base, declarator.Array), tree.Local), declarator.Init
		if has(q, syntax.Const) && init != nil {
			v.Storage = tree.Const
		}
		if init != nil && v.Type != types.Void {
			c.initialise(v, init)
		}
		v.Type = c.complete(v.Type, declarator.Name)
		s := &symbol{kind: varSymbol, variable: v}
		derived := c.implicit && v.Storage == tree.Global
		switch known := v.Init == nil || v.Init.IsConst(); {
		case v.Storage != tree.Local || c.readOnly[v]:
		case global && (!static || v.Type.IsOpaque()) && known && v.Type != samplerState:
			v.Storage = tree.Uniform
			c.adopt(declarator.Name, s)
		case global:
			v.Storage = tree.Global
		case static && !known:
			c.notConstant(v.Init, "the initial value of the static '"+v.Name+"'")
		case static:
			v.Storage = tree.Global
		}
		c.checkInterface(s.variable, q)
		c.declare(declarator.Name, s)
		switch {
		case derived:
			// A library's derived constant is worked out only where it is used.
			s.value = v.Init
		case s.variable != v:
		case v.Storage == tree.Global:
			c.program.Globals = append(c.program.Globals, v)
		default:
			add(v)
		}
	}
}

// adopt gives the uniform that s declares the value that the host has for its name, if there is one.
func (c *Checker) adopt(name syntax.Token, s *symbol) {
	v, host := s.variable, c.bindings[name.Sym]
	switch {
	case c.implicit || host == nil || host.kind != varSymbol || host.level == c.scope.level || v.Type == types.Invalid:
	case host.level < c.outermost:
		// The renderer binds it by name. It stays apart from the host's, which the libraries read.
	case types.Identical(host.variable.Type, v.Type):
		s.variable, s.value, s.adopted = host.variable, host.value, true
	case c.converts(host.variable.Type, v.Type):
		v.Storage, v.Init, s.adopted = tree.Global, c.convert(c.use(host, translator{at: name.At}), v.Type), true
	case v.Type.IsOpaque() || host.variable.Type.IsOpaque():
		c.errorf(name.At, "'%s' is declared as %s, but is supplied as %s", v.Name, v.Type, host.variable.Type)
	}
}

// makeWritable turns a uniform into a global that starts with its value, as Unity's compiler does.
func (c *Checker) makeWritable(v *tree.Var) {
	uniform := *v
	v.Storage = tree.Global
	// Without a host's value or its own, it is no more than a variable that lacks the word static.
	if v.Implicit || v.Init != nil {
		v.Init = ref(&uniform, v.At)
		c.builtinVars = append(c.builtinVars, &uniform)
	}
}

// use returns the value of a variable's name.
func (c *Checker) use(s *symbol, e spanned) tree.Expr {
	if s.value != nil {
		return c.translator(e).construct(s.value.Type(), s.value)
	}
	if s.loop != nil {
		c.outlived[s.loop] = true
	}
	return ref(s.variable, e.Span())
}

// outliveLoop keeps a for loop's variables in sight after it, as HLSL does, unless they would hide others.
func (c *Checker) outliveLoop(written *syntax.Loop, loop *tree.Loop) {
	decl, ok := written.Init.(*syntax.VarDecl)
	if !ok || len(decl.Vars) != len(loop.Init) {
		return
	}
	for i, d := range decl.Vars {
		if old := c.lookup(d.Name.Sym); old == nil || old.loop != nil {
			c.declare(d.Name, &symbol{kind: varSymbol, variable: loop.Init[i].(*tree.Declare).Var, loop: loop})
		}
	}
}

// hoistLoopVariables declares before their loops the variables that are used after them.
func (c *Checker) hoistLoopVariables(list []tree.Stmt) []tree.Stmt {
	if len(c.outlived) == 0 {
		return list
	}
	var hoisted []tree.Stmt
	for _, s := range list {
		if loop, ok := s.(*tree.Loop); ok && c.outlived[loop] {
			hoisted, loop.Init = append(hoisted, loop.Init...), nil
		}
		hoisted = append(hoisted, s)
	}
	return hoisted
}
