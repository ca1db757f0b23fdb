package check

import (
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// builtins gives the signatures of the built-in functions, between bars: the result's type, and then
// the parameters'. A signature stands for all the ways to fill in its placeholders:
//
//	vec#      float, vec2, vec3 or vec4; likewise ivec#, uvec# and bvec#
//	vecR vecC vec2, vec3 or vec4; R and C are also the rows and columns of matCxR, matRxC and matRxR
//	*         nothing, i or u, before a sampler and what it yields
//
// A parameter after & is out, one after = is a constant texel offset, and a last one after ? is optional.
var builtins = [...]struct{ name, signatures string }{
	{"radians", unary}, {"degrees", unary},
	{"sin", unary}, {"cos", unary}, {"tan", unary}, {"asin", unary}, {"acos", unary}, {"atan", unary + "|" + binary},
	{"sinh", unary}, {"cosh", unary}, {"tanh", unary}, {"asinh", unary}, {"acosh", unary}, {"atanh", unary},
	{"pow", binary}, {"exp", unary}, {"log", unary}, {"exp2", unary}, {"log2", unary},
	{"sqrt", unary}, {"inversesqrt", unary},

	{"abs", unary + "|ivec# ivec#"}, {"sign", unary + "|ivec# ivec#"},
	{"floor", unary}, {"trunc", unary}, {"round", unary}, {"roundEven", unary}, {"ceil", unary}, {"fract", unary},
	{"mod", binary + "|vecR vecR float"},
	{"modf", "vec# vec# &vec#"},
	{"min", extreme}, {"max", extreme},
	{"clamp", ternary + "|vecR vecR float float|ivec# ivec# ivec# ivec#|ivecR ivecR int int|" +
		"uvec# uvec# uvec# uvec#|uvecR uvecR uint uint"},
	{"mix", ternary + "|vecR vecR vecR float|vec# vec# vec# bvec#"},
	{"step", binary + "|vecR float vecR"},
	{"smoothstep", ternary + "|vecR float float vecR"},
	{"isnan", "bvec# vec#"}, {"isinf", "bvec# vec#"},
	{"floatBitsToInt", "ivec# vec#"}, {"floatBitsToUint", "uvec# vec#"},
	{"intBitsToFloat", "vec# ivec#"}, {"uintBitsToFloat", "vec# uvec#"},
	{"packSnorm2x16", "uint vec2"}, {"packUnorm2x16", "uint vec2"}, {"packHalf2x16", "uint vec2"},
	{"unpackSnorm2x16", "vec2 uint"}, {"unpackUnorm2x16", "vec2 uint"}, {"unpackHalf2x16", "vec2 uint"},

	{"length", "float vec#"}, {"distance", "float vec# vec#"}, {"dot", "float vec# vec#"}, {"cross", "vec3 vec3 vec3"},
	{"normalize", unary}, {"faceforward", ternary}, {"reflect", binary}, {"refract", "vec# vec# vec# float"},

	{"matrixCompMult", "matCxR matCxR matCxR"}, {"outerProduct", "matCxR vecR vecC"}, {"transpose", "matRxC matCxR"},
	{"determinant", "float matRxR"}, {"inverse", "matRxR matRxR"},

	{"lessThan", ordering}, {"lessThanEqual", ordering}, {"greaterThan", ordering}, {"greaterThanEqual", ordering},
	{"equal", ordering + "|bvecR bvecR bvecR"}, {"notEqual", ordering + "|bvecR bvecR bvecR"},
	{"any", "bool bvecR"}, {"all", "bool bvecR"}, {"not", "bvecR bvecR"},

	{"dFdx", unary}, {"dFdy", unary}, {"fwidth", unary},

	{"textureSize", "ivec2 *sampler2D int|ivec3 *sampler3D int|ivec2 *samplerCube int|ivec3 *sampler2DArray int|" +
		"ivec2 sampler2DShadow int|ivec2 samplerCubeShadow int|ivec3 sampler2DArrayShadow int"},
	{"texture", "*vec4 *sampler2D vec2 ?float|*vec4 *sampler3D vec3 ?float|*vec4 *samplerCube vec3 ?float|" +
		"*vec4 *sampler2DArray vec3 ?float|float sampler2DShadow vec3 ?float|float samplerCubeShadow vec4 ?float|" +
		"float sampler2DArrayShadow vec4"},
	{"textureProj", "*vec4 *sampler2D vec3 ?float|*vec4 *sampler2D vec4 ?float|*vec4 *sampler3D vec4 ?float|" +
		"float sampler2DShadow vec4 ?float"},
	{"textureLod", "*vec4 *sampler2D vec2 float|*vec4 *sampler3D vec3 float|*vec4 *samplerCube vec3 float|" +
		"*vec4 *sampler2DArray vec3 float|float sampler2DShadow vec3 float"},
	{"textureOffset", "*vec4 *sampler2D vec2 =ivec2 ?float|*vec4 *sampler3D vec3 =ivec3 ?float|" +
		"*vec4 *sampler2DArray vec3 =ivec2 ?float|float sampler2DShadow vec3 =ivec2 ?float"},
	{"texelFetch", "*vec4 *sampler2D ivec2 int|*vec4 *sampler3D ivec3 int|*vec4 *sampler2DArray ivec3 int"},
	{"texelFetchOffset", "*vec4 *sampler2D ivec2 int =ivec2|*vec4 *sampler3D ivec3 int =ivec3|" +
		"*vec4 *sampler2DArray ivec3 int =ivec2"},
	{"textureProjOffset", "*vec4 *sampler2D vec3 =ivec2 ?float|*vec4 *sampler2D vec4 =ivec2 ?float|" +
		"*vec4 *sampler3D vec4 =ivec3 ?float|float sampler2DShadow vec4 =ivec2 ?float"},
	{"textureLodOffset", "*vec4 *sampler2D vec2 float =ivec2|*vec4 *sampler3D vec3 float =ivec3|" +
		"*vec4 *sampler2DArray vec3 float =ivec2|float sampler2DShadow vec3 float =ivec2"},
	{"textureProjLod", "*vec4 *sampler2D vec3 float|*vec4 *sampler2D vec4 float|*vec4 *sampler3D vec4 float|" +
		"float sampler2DShadow vec4 float"},
	{"textureProjLodOffset", "*vec4 *sampler2D vec3 float =ivec2|*vec4 *sampler2D vec4 float =ivec2|" +
		"*vec4 *sampler3D vec4 float =ivec3|float sampler2DShadow vec4 float =ivec2"},
	{"textureGrad", "*vec4 *sampler2D vec2 vec2 vec2|*vec4 *sampler3D vec3 vec3 vec3|*vec4 *samplerCube vec3 vec3 vec3|" +
		"*vec4 *sampler2DArray vec3 vec2 vec2|float sampler2DShadow vec3 vec2 vec2|" +
		"float samplerCubeShadow vec4 vec3 vec3|float sampler2DArrayShadow vec4 vec2 vec2"},
	{"textureGradOffset", "*vec4 *sampler2D vec2 vec2 vec2 =ivec2|*vec4 *sampler3D vec3 vec3 vec3 =ivec3|" +
		"*vec4 *sampler2DArray vec3 vec2 vec2 =ivec2|float sampler2DShadow vec3 vec2 vec2 =ivec2|" +
		"float sampler2DArrayShadow vec4 vec2 vec2 =ivec2"},
	{"textureProjGrad", "*vec4 *sampler2D vec3 vec2 vec2|*vec4 *sampler2D vec4 vec2 vec2|" +
		"*vec4 *sampler3D vec4 vec3 vec3|float sampler2DShadow vec4 vec2 vec2"},
	{"textureProjGradOffset", "*vec4 *sampler2D vec3 vec2 vec2 =ivec2|*vec4 *sampler2D vec4 vec2 vec2 =ivec2|" +
		"*vec4 *sampler3D vec4 vec3 vec3 =ivec3|float sampler2DShadow vec4 vec2 vec2 =ivec2"},
}

const (
	unary    = "vec# vec#"
	binary   = "vec# vec# vec#"
	ternary  = "vec# vec# vec# vec#"
	extreme  = binary + "|vecR vecR float|ivec# ivec# ivec#|ivecR ivecR int|uvec# uvec# uvec#|uvecR uvecR uint"
	ordering = "bvecR vecR vecR|bvecR ivecR ivecR|bvecR uvecR uvecR"
)

// builtinOverloads returns all the overloads of a built-in function, or nil if there is none.
func builtinOverloads(name string) []overload {
	for i := range builtins {
		if builtins[i].name != name {
			continue
		}
		overloads := make([]overload, 0, 4*(1+strings.Count(builtins[i].signatures, "|")))
		for signature := range strings.SplitSeq(builtins[i].signatures, "|") {
			overloads = instantiate(overloads, name, signature)
		}
		return overloads
	}
	return nil
}

// A substitution is one choice for the placeholders of a signature.
type substitution struct {
	prefix     string
	cols, rows int
}

// instantiate appends the overloads that a signature stands for.
func instantiate(overloads []overload, name, signature string) []overload {
	prefixes, cols, rows := []string{""}, []int{0}, []int{0}
	switch {
	case strings.Contains(signature, "*"):
		prefixes = []string{"", "i", "u"}
	case strings.Contains(signature, "#"):
		rows = []int{1, 2, 3, 4}
	case strings.Contains(signature, "CxR"):
		cols, rows = []int{2, 3, 4}, []int{2, 3, 4}
	case strings.Contains(signature, "R"):
		rows = []int{2, 3, 4}
	}
	words := strings.Split(signature, " ")
	for _, prefix := range prefixes {
		for _, c := range cols {
			for _, r := range rows {
				overloads = substitution{prefix, c, r}.apply(overloads, name, words)
			}
		}
	}
	return overloads
}

func (f substitution) apply(overloads []overload, name string, words []string) []overload {
	o := overload{name: name, result: f.typeOf(words[0]), params: make([]*types.Type, 0, len(words)-1)}
	for _, word := range words[1:] {
		switch word[0] {
		case '&':
			o.out, word = uint8(len(o.params)), word[1:]
		case '=':
			o.offset, word = uint8(len(o.params)), word[1:]
		case '?':
			overloads, word = append(overloads, o), word[1:]
		}
		o.params = append(o.params, f.typeOf(word))
	}
	return append(overloads, o)
}

func (f substitution) typeOf(word string) *types.Type {
	switch word {
	case "vec#", "vecR":
		return types.Vector(types.KindFloat, f.rows)
	case "ivec#", "ivecR":
		return types.Vector(types.KindInt, f.rows)
	case "uvec#", "uvecR":
		return types.Vector(types.KindUint, f.rows)
	case "bvec#", "bvecR":
		return types.Vector(types.KindBool, f.rows)
	case "vecC":
		return types.Vector(types.KindFloat, f.cols)
	case "matCxR":
		return types.Matrix(f.cols, f.rows)
	case "matRxC":
		return types.Matrix(f.rows, f.cols)
	case "matRxR":
		return types.Matrix(f.rows, f.rows)
	}
	if word[0] == '*' {
		return types.Named(f.prefix + word[1:])
	}
	return types.Named(word)
}
