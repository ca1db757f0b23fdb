package unity

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// These are in the order of Unity's BlendMode and BlendOp enums, which is how a property names one.
var (
	blendFactors = []string{
		"Zero", "One", "DstColor", "SrcColor", "OneMinusDstColor", "SrcAlpha", "OneMinusSrcColor",
		"DstAlpha", "OneMinusDstAlpha", "SrcAlphaSaturate", "OneMinusSrcAlpha",
	}
	blendOps = []string{"Add", "Sub", "RevSub", "Min", "Max"}
)

// A blend has the factors of a Blend command's colour. Each is a number in blendFactors or the name of a
// property, and both are empty for Blend Off.
type blend struct{ source, destination string }

// isForFirstTarget reads the number of a render target, if there is one. Only the first target is drawn.
func (r *reader) isForFirstTarget() bool { return !r.accept(syntax.Number) || r.previous.text == "0" }

// blendArgument reads a property's name in brackets, or one of words, for which it returns the number.
func (r *reader) blendArgument(words []string) (argument string) {
	if r.accept(syntax.LBracket) && r.accept(syntax.Ident) {
		argument = r.previous.text
		r.accept(syntax.RBracket)
	} else if i := slices.IndexFunc(words, r.tok.is); i >= 0 {
		argument = strconv.Itoa(i)
		r.advance()
	}
	return argument
}

// blendArguments returns the factors and the operation for welkin_blend in host.glsl, as Cg or GLSL, or "" if the
// pass does not blend. A property is read as the shader runs, so setting it changes the blend.
func (r *reader) blendArguments(pass *block) string {
	var factors *blend
	var op string
	for b := pass; b != nil; b = b.parent {
		factors, op = cmp.Or(factors, b.blend), cmp.Or(op, b.blendOp)
	}
	if factors == nil || factors.source == "" {
		return ""
	}
	expression := func(argument, otherwise string) string {
		if _, err := strconv.Atoi(argument); err == nil {
			return argument
		} else if slices.ContainsFunc(r.properties, func(p Property) bool { return p.Name == argument && p.Kind <= Integer }) {
			return "int(" + argument + ")"
		}
		return otherwise
	}
	const one, zero, add = "1", "0", "0"
	return fmt.Sprintf("%s, %s, %s", expression(factors.source, one), expression(factors.destination, zero), expression(op, add))
}
