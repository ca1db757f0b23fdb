package check

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// structFacts is what the checker knows of a struct, beyond its type.
type structFacts struct {
	depth     int
	block     bool // it is the type of a uniform block
	row       bool // it holds one row of an array of arrays
	semantics []Semantic
}

// unsized reports whether t is an array that waits for an initialiser to give its length.
func unsized(t *types.Type) bool { return t.Kind == types.KindArray && t.Len == 0 }

// typeOf returns the type that a specifier names or defines.
func (c *Checker) typeOf(spec *syntax.TypeSpec) *types.Type {
	t := types.Invalid
	if spec.Fields != nil {
		t = c.structType(spec)
	} else if s := c.resolve(spec.Name.Sym, spec.Name.At, typeSymbol); s != nil {
		t = s.typ
	}
	return c.arrayOf(t, spec.Array)
}

// arrayOf applies a pair of brackets, if there is one, to a type.
func (c *Checker) arrayOf(elem *types.Type, size *syntax.ArraySize) *types.Type {
	switch {
	case size == nil || elem == types.Invalid:
		return elem
	case size.Inner != nil:
		return c.arrayOf(c.arrayOf(elem, size.Inner), &syntax.ArraySize{At: size.At, Len: size.Len})
	case elem.Kind == types.KindArray && c.cg():
		return c.arrayOf(c.rowOf(elem, size.At), size)
	case elem.Kind == types.KindArray:
		c.errorf(size.At, "GLSL ES has no arrays of arrays")
	case elem == types.Void:
		c.errorf(size.At, "an array cannot hold void")
	case size.Len == nil:
		return types.Array(elem, 0)
	default:
		n, t := c.constantInteger(size.Len, "the size of an array")
		if t == types.Invalid {
			break
		}
		if n > 0 {
			return c.array(elem, n, size.Len.Span())
		}
		c.errorf(size.Len.Span(), "the size of an array must be at least 1, not %d", n)
	}
	return types.Invalid
}

func (c *Checker) array(elem *types.Type, n int64, at diag.Span) *types.Type {
	if n*int64(elem.Size) > maxTypeSize {
		c.errorf(at, "%s[%d] is larger than the limit of %d scalars in one value", elem, n, maxTypeSize).As(diag.Limit)
		return types.Invalid
	}
	return types.Array(elem, int(n))
}

// complete checks that a variable, a field or a parameter can have the type.
func (c *Checker) complete(t *types.Type, name syntax.Token) *types.Type {
	switch {
	case t == types.Void:
		c.errorf(name.At, "only a function can have the type void")
	case unsized(t):
		c.errorf(name.At, "this array needs a size")
	default:
		return t
	}
	return types.Invalid
}

func (c *Checker) structType(spec *syntax.TypeSpec) *types.Type {
	for _, member := range spec.Fields {
		if member.Type.Fields != nil {
			c.pedantic(member.Type.Name.At, "a struct cannot be defined inside another")
		}
		c.allow(member.Type.Qualifiers, "a field", syntax.PrecisionLevel)
	}
	t := c.newStruct(spec.Name, c.fields(spec.Fields), structFacts{semantics: c.fieldSemantics(spec.Fields)})
	if spec.Name.Kind != syntax.Struct {
		c.declare(spec.Name, &symbol{kind: typeSymbol, typ: t})
	}
	return t
}

// A field is a member of a struct or of a uniform block.
type field struct {
	name syntax.Token
	typ  *types.Type
}

func (c *Checker) fields(members []*syntax.VarDecl) []field {
	var fields []field
	for _, member := range members {
		base := c.typeOf(&member.Type)
		c.checkPrecision(&member.Type, base)
		for _, d := range member.Vars {
			if len(fields) == maxFields {
				c.Log.Limitf(d.Name.At, "there are more fields here than the limit of %d", maxFields)
			}
			if i := slices.IndexFunc(fields, func(f field) bool { return f.name.Sym == d.Name.Sym }); i >= 0 {
				c.errorf(d.Name.At, "there are two fields called '%s'", c.text(d.Name)).Note(fields[i].name.At, "the first is here")
				continue
			}
			c.checkName(d.Name)
			fields = append(fields, field{d.Name, c.complete(c.arrayOf(base, d.Array), d.Name)})
		}
	}
	return fields
}

func (c *Checker) newStruct(name syntax.Token, members []field, facts structFacts) *types.Type {
	fields := make([]types.Field, len(members))
	for i, m := range members {
		if m.typ == types.Invalid {
			return types.Invalid
		}
		fields[i] = types.Field{Name: c.text(m.name), Type: m.typ}
		facts.depth = max(facts.depth, c.structs[m.typ.Element()].depth+1)
	}
	t := types.Struct(c.text(name), fields)
	switch {
	case facts.depth > maxStructDepth:
		c.errorf(name.At, "structs are nested deeper than the limit of %d levels", maxStructDepth).As(diag.Limit)
	case t.Size > maxTypeSize:
		c.errorf(name.At, "'%s' is larger than the limit of %d scalars in one value", t, maxTypeSize).As(diag.Limit)
	default:
		if c.structs[t] = facts; c.Index != nil {
			c.indexFields(t, members)
		}
		return t
	}
	return types.Invalid
}

// A typeSet holds the types that a precision statement can name, a bit for each.
type typeSet uint32

// precisionClass returns the type whose default precision t takes, and its bit.
// It returns nil if t has no precision.
func precisionClass(t *types.Type) (*types.Type, typeSet) {
	switch t = t.Element(); t.Kind {
	case types.KindFloat:
		return types.Float, 1
	case types.KindInt, types.KindUint:
		return types.Int, 2
	case types.KindSampler:
		return t, 4 << slices.Index(types.Samplers[:], t)
	}
	return nil, 0
}

func (c *Checker) precisionDecl(d *syntax.PrecisionDecl) {
	t := c.typeOf(&d.Type)
	if class, bit := precisionClass(t); class == t {
		c.scope.precision |= bit
	} else if t != types.Invalid {
		c.pedantic(d.Type.Name.At, "only float, int and samplers have a default precision, not %s", t)
	}
}

// checkPrecision checks that a declaration has a precision if, and only if, its type needs one.
// Precision has no other effect: every float has 32 bits.
func (c *Checker) checkPrecision(spec *syntax.TypeSpec, t *types.Type) {
	if !c.strict() || t == types.Invalid {
		return
	}
	word, given := find(spec.Qualifiers, syntax.PrecisionLevel)
	class, bit := precisionClass(t)
	switch {
	case given && class == nil:
		c.errorf(word.At, "%s cannot have a precision", t)
	case given || class == nil || (c.scope.precision|c.unsetPrecision)&bit != 0:
	case class != types.Int && class.Name != "sampler2D" && class.Name != "samplerCube":
		c.errorf(spec.Name.At, "no precision is set for %s", class).Hint("after the #version line, add: precision highp %s;", class)
		c.unsetPrecision |= bit
	}
}
