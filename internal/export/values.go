package export

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A value is code in a host's terms, and the name of its type in GLSL.
type value struct{ typ, text string }

// verbatimPrefix begins the name of an input that stands for the code in the rest of its name.
const verbatimPrefix = "="

// verbatim returns an expression that is printed as some text, which must bind as tightly as a name.
func verbatim(typ, text string) tree.Expr {
	v := &tree.Var{Name: verbatimPrefix + text, Type: types.Named(typ), Storage: tree.Input, Used: true}
	return &tree.Ref{Typed: tree.Typed{T: v.Type}, Var: v}
}

// fitted makes a value of a type from some vectors. As in the renderer, scalars are dropped from the end, or zeros added.
func fitted(t *types.Type, parts []tree.Expr) tree.Expr {
	construct := func(t *types.Type, args ...tree.Expr) tree.Expr {
		return &tree.Construct{Typed: tree.Typed{T: t}, Args: args}
	}
	first := parts[0].Type()
	if t.Cols == 1 && t.Size <= first.Size {
		return construct(t, parts[0])
	}
	if t.Elem == first && t.Len == len(parts) {
		return construct(t, parts...)
	}
	var scalars, elements []tree.Expr
	for _, part := range parts {
		for i := range part.Type().Size {
			scalars = append(scalars, &tree.Swizzle{Typed: tree.Typed{T: types.Vector(first.Kind, 1)}, X: part, Components: []int{i}})
		}
	}
	scalars = append(scalars, slices.Repeat([]tree.Expr{verbatim("int", "0")}, max(t.Size-len(scalars), 0))...)[:t.Size]
	if t.Kind != types.KindArray {
		return construct(t, scalars...)
	}
	for some := range slices.Chunk(scalars, t.Elem.Size) {
		elements = append(elements, construct(t.Elem, some...))
	}
	return construct(t, elements...)
}

// padded matches a host's vector that has been given more components.
var padded = regexp.MustCompile(`^vec[34]\((\w+), [\d., ]+\)$`)

// as returns the GLSL of a value that has been fitted to a type.
func (v value) as(t *types.Type) string {
	if v.typ == t.Name {
		return v.text
	}
	if m := padded.FindStringSubmatch(v.text); m != nil && t.Name == "vec2" {
		return m[1]
	}
	elem, length, isArray := strings.Cut(v.typ, "[")
	if !isArray {
		return spelled(fitted(t, []tree.Expr{verbatim(v.typ, v.text)}))
	}
	count, _ := strconv.Atoi(strings.TrimSuffix(length, "]"))
	parts := make([]tree.Expr, count)
	for i := range parts {
		parts[i] = verbatim(elem, fmt.Sprintf("%s[%d]", v.text, i))
	}
	return spelled(fitted(t, parts))
}

// spelled returns the GLSL of what fitted has made from verbatim parts.
func spelled(e tree.Expr) string {
	switch e := e.(type) {
	case *tree.Swizzle:
		if e.X.Type().IsScalar() {
			return spelled(e.X)
		}
		return spelled(e.X) + "." + "xyzw"[e.Components[0]:][:1]
	case *tree.Construct:
		var args []string
		for _, arg := range e.Args {
			args = append(args, spelled(arg))
		}
		if from := e.Args[0].Type(); from.IsVector() && from.Kind == e.T.Kind {
			return args[0] + "." + "xyzw"[:e.T.Size]
		}
		return e.T.Name + "(" + strings.Join(args, ", ") + ")"
	}
	return strings.TrimPrefix(e.(*tree.Ref).Var.Name, verbatimPrefix)
}
