package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// hlsl spells HLSL as Unity compiles it. A column of GLSL's is a row here, so indices and constructors stay as they
// are, and only products have their operands exchanged.
type hlsl struct{}

func (hlsl) typeName(t *types.Type) string { return syntax.Cg.TypeName(t) }
func (hlsl) globalQualifier() string       { return "static " }

func (hlsl) literal(kind types.Kind, bits uint32) code {
	c := literal(kind, bits)
	c.text = strings.Replace(c.text, "uintBitsToFloat", "asfloat", 1)
	return c
}

// hlslWord matches the keywords, types and intrinsics that GLSL lacks.
var hlslWord = syntax.Pattern(`^((?i:asm|decl|pass|technique(10|11)?|(pixel|vertex|geometry|compute|hull|domain)shader|texture([123]D|Cube)(MS)?(Array)?)|` +
	`(bool|u?int|dword|half|fixed|float|double|real|min1[026](float|u?int))([1-4](x[1-4])?)?|vector|matrix|string|[su]norm|` +
	`auto|catch|char|(const|dynamic|reinterpret|static)_cast|delete|explicit|friend|mutable|new|operator|private|protected|signed|` +
	`throw|try|typename|virtual|export|NULL|[ct]buffer|column_major|compile(_fragment)?|fxgroup|groupshared|globallycoherent|` +
	`(line|triangle)(adj)?|point|linear|nointerpolation|packoffset|register|(pixel|vertex)fragment|stateblock(_state)?|` +
	`sampler(_state|CUBE|RECT)?|(Sampler(Comparison)?|Blend|DepthStencil|Rasterizer)State|(Input|Output)Patch|(Point|Line|Triangle)Stream|` +
	`(RW|Append|Consume|Constant|Texture)?(Structured|ByteAddress)?Buffer|` +
	`abort|as(double|float|u?int)|atan2|clip|countbits|dd[xy](_coarse|_fine)?|dst|errorf|f16tof32|f32tof16|firstbit(high|low)|fmod|frac|` +
	`isfinite|lerp|lit|log10|mad|msad4|mul|noise|printf|rcp|reversebits|rsqrt|saturate|select|and|or|sincos|tex([123]D|CUBE)(bias|grad|lod|proj)?)$`)

func (hlsl) reserves(name string) bool { return hlslWord().MatchString(name) }

func cast(to string, x code) code {
	return code{text: "(" + to + ")" + x.within(prefix), level: prefix}
}

func braces(items []code) code { return atom("{" + strings.Join(texts(items), ", ") + "}") }

// parameter names the parameters of a helper.
func parameter(i int) string {
	if i < 3 {
		return "xyz"[i : i+1]
	}
	return fmt.Sprint("p", i)
}

// define returns the name of a helper, which is printed when first asked for. Its parameters are x, y, z, p3 and so
// on. The last of its lines is the value to return.
func (p *printer) define(like string, result *types.Type, params []*types.Type, lines ...string) string {
	if p.helperCalls++; p.helpers[like] == "" {
		p.helpers[like] = p.names.madeUp(like)
	}
	declarators := make([]string, len(params))
	for i, t := range params {
		declarators[i] = p.declarator(t, parameter(i))
	}
	head := p.typeName(result) + " " + call(p.helpers[like], declarators...)
	if p.helpers[head] == "" {
		var text page
		if len(p.helperLines) > 0 {
			text.linef("")
		}
		text.openf("%s", head)
		for _, l := range lines[:len(lines)-1] {
			text.linef("%s", l)
		}
		text.linef("return %s;", lines[len(lines)-1])
		text.close("")
		p.helpers[head], p.helperLines = p.helpers[like], append(p.helperLines, text.lines...)
	}
	return p.helpers[like]
}

// component spells one scalar of a variable, counted as a constructor does.
func component(name string, t *types.Type, i int) string {
	switch {
	case t.IsMatrix():
		return fmt.Sprintf("%s[%d][%d]", name, i/t.Rows, i%t.Rows)
	case t.IsVector():
		return name + "." + "xyzw"[i:i+1]
	}
	return name
}

// byComponents spells a value from a formula for each of its scalars.
func (h hlsl) byComponents(t *types.Type, formula func(i int) string) string {
	parts := make([]string, t.Size)
	for i := range parts {
		parts[i] = formula(i)
	}
	return call(h.typeName(t), parts...)
}

func (h hlsl) construct(w *writer, t *types.Type, from []*types.Type, args []code) code {
	name := w.typeName(t)
	switch {
	case t.Kind == types.KindArray:
		return w.keep(t, braces(args))
	case t.Kind == types.KindStruct:
		lines := []string{name + " made;"}
		for i, field := range w.structure(t).fields {
			lines = append(lines, "made."+field+" = "+parameter(i)+";")
		}
		return applied(w.define("make"+strings.ToUpper(name[:1])+name[1:], t, from, append(lines, "made")...), args...)
	case t.IsVector() && len(from) == 1 && from[0].IsScalar():
		return cast(name, args[0])
	case !slices.ContainsFunc(from, (*types.Type).IsMatrix) && (!t.IsMatrix() || len(from) > 1):
		return applied(name, args...)
	}
	var scalars []string
	for i, one := range from {
		for k := range one.Size {
			scalars = append(scalars, component(parameter(i), one, k))
		}
	}
	value := h.byComponents(t, func(i int) string {
		col, row, only := i/t.Rows, i%t.Rows, from[0]
		switch {
		case !t.IsMatrix() || len(from) > 1 || only.IsVector():
			return scalars[i]
		case col < only.Cols && row < only.Rows:
			return scalars[col*only.Rows+row]
		case col != row:
			return "0.0"
		case only.IsScalar():
			return "x"
		}
		return "1.0"
	})
	return applied(w.define("to"+strings.ToUpper(name[:1])+name[1:], t, from, value), args...)
}

func (h hlsl) operate(w *writer, e *tree.Binary, x, y code) code {
	switch t := e.X.Type(); {
	case e.Op.IsLinearProduct(e.X.Type(), e.Y.Type()):
		return applied("mul", y, x)
	case e.Op == tree.Xor:
		return infix(x, tree.NotEqual, y)
	case e.Op == tree.Equal:
		return h.equal(w, t, x, y)
	case e.Op == tree.NotEqual && t.IsVector():
		return applied("any", infix(x, e.Op, y))
	case e.Op == tree.NotEqual && !t.IsScalar():
		return code{text: "!" + h.equal(w, t, x, y).text, level: prefix}
	}
	return infix(x, e.Op, y)
}

// equal compares two whole values, where HLSL's == compares each component.
func (h hlsl) equal(w *writer, t *types.Type, x, y code) code {
	if t.IsScalar() {
		return infix(x, tree.Equal, y)
	}
	if t.IsVector() {
		return applied("all", infix(x, tree.Equal, y))
	}
	lines := []string{"bool same = true;"}
	compare := func(part *types.Type, selector string) string {
		return "same = same && " + h.equal(w, part, atom("x"+selector), atom("y"+selector)).text + ";"
	}
	for i, field := range t.Fields {
		lines = append(lines, compare(field.Type, "."+w.structure(t).fields[i]))
	}
	if t.Kind != types.KindStruct {
		part, count := t.Indexed()
		lines = append(lines, fmt.Sprintf("for (int i = 0; i < %d; i++) %s", count, compare(part, "[i]")))
	}
	// HLSL cannot tell overloads apart if their types hold the same scalars, so each type has its own name.
	like := "equal_" + strings.NewReplacer("[", "x", "]", "").Replace(w.typeName(t))
	return applied(w.define(like, types.Bool, []*types.Type{t, t}, append(lines, "same")...), x, y)
}

// initialiser prints the value in a declaration, the only place where HLSL can list the parts of an array or a struct.
func (w *writer) initialiser(e tree.Expr) string {
	if list, ok := e.(*tree.Construct); ok && w.HLSL && list.T.Cols == 0 && !types.Identical(list.T, list.Args[0].Type()) {
		if !list.Const {
			args, _ := w.arguments(list.Args, nil, nil)
			return braces(args).text
		}
		parts := make([]code, len(list.Args))
		for i, arg := range list.Args {
			parts[i] = atom(w.initialiser(arg))
		}
		return braces(parts).text
	}
	before := w.helperCalls
	c := w.expr(e)
	// Outside a function, glslang takes a call of the last helper for recursion. So such a constant becomes its value.
	if w.helperCalls > before && e.IsConst() {
		if bits := w.scalars(e); bits != nil {
			c = w.value(e.Type(), bits)
		}
	}
	return c.within(assignment)
}
