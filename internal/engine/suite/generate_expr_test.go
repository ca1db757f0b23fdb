package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var vectorPrefixes = map[string]string{"float": "vec", "int": "ivec", "uint": "uvec", "bool": "bvec"}

func vectorOf(scalar string, size int) string {
	if size == 1 {
		return scalar
	}
	return vectorPrefixes[scalar] + strconv.Itoa(size)
}

// shape takes a scalar or vector type apart. The size of any other is 0.
func shape(typ string) (scalar string, size int) {
	for scalar, prefix := range vectorPrefixes {
		if typ == scalar {
			return scalar, 1
		} else if len(typ) == len(prefix)+1 && strings.HasPrefix(typ, prefix) {
			return scalar, int(typ[len(prefix)] - '0')
		}
	}
	return "", 0
}

// elements says what indexing a type yields. The count is 0 if it cannot be indexed.
func elements(typ string) (elem string, count int) {
	if elem, rest, ok := strings.Cut(typ, "["); ok {
		return elem, int(rest[0] - '0')
	}
	if strings.HasPrefix(typ, "mat") {
		return "vec" + typ[len(typ)-1:], int(typ[3] - '0')
	}
	if scalar, size := shape(typ); size > 1 {
		return scalar, size
	}
	return "", 0
}

// holds reports whether fields, indices and swizzles lead from one type to another.
func holds(outer, inner string) bool {
	outerScalar, outerSize := shape(outer)
	innerScalar, innerSize := shape(inner)
	if outer == inner || outerSize > 0 {
		return outer == inner || outerScalar == innerScalar && outerSize > innerSize
	}
	if elem, count := elements(outer); count > 0 {
		return holds(elem, inner)
	}
	return slices.ContainsFunc(fields[outer], func(field [2]string) bool { return holds(field[1], inner) })
}

// place returns part of a variable, favouring the newest.
func (g *generator) place(typ string, written bool, depth int) (string, bool) {
	var fit []variable
	for _, v := range g.scope {
		if holds(v.typ, typ) && (v.uniform || !g.uniform) && (!written || v.writable && v.uniform == g.uniform) {
			fit = append(fit, v)
		}
	}
	if fit == nil {
		return "", false
	}
	v := fit[max(g.IntN(len(fit)), g.IntN(len(fit)))]
	text, at := v.name, v.typ
	for at != typ && !isVector(at) {
		if elem, count := elements(at); count > 0 {
			text, at = text+g.index(count, depth), elem
		} else if field := pick(g.writer, fields[at]...); holds(field[1], typ) {
			text, at = text+"."+field[0], field[1]
		}
	}
	_, have := shape(at)
	_, want := shape(typ)
	switch {
	case have > 1 && want == 1 && g.oneIn(4):
		if g.oneIn(3) {
			_, letters := g.swizzle(have, have)
			text += "." + letters
		}
		text += g.index(have, depth)
	case have > 1 && (want < have || g.oneIn(3)):
		_, letters := g.swizzle(have, want)
		text += "." + letters
	}
	return text, true
}

func isVector(typ string) bool {
	_, size := shape(typ)
	return size > 1
}

// index is constant, uniform or varying, and may be out of range.
func (g *generator) index(count, depth int) string {
	if depth < 0 || g.oneIn(3) {
		return fmt.Sprintf("[%d]", g.IntN(count))
	}
	defer func(was bool) { g.uniform = was }(g.uniform)
	g.uniform = g.uniform || g.oneIn(3)
	// Adding iMouse.z, which is zero, keeps a bad index from being a constant, which the checker refuses.
	form := pick(g.writer, "[%[1]s %% %[2]d + int(iMouse.z)]", "[uint(%[1]s) %% %[2]du + uint(iMouse.z)]", "[%[1]s + int(iMouse.z)]")
	return fmt.Sprintf(form, g.expr("int", depth-1), count+1)
}

// stored is an expression whose floats mostly stay small, however often they are fed back.
func (g *generator) stored(typ string) string {
	text := g.expr(typ, 1+g.IntN(3))
	if scalar, _ := shape(typ); scalar == "float" {
		return fmt.Sprintf(pick(g.writer, "%s", "%s", "clamp(%s, -3., 3.)", "fract(%s)", "sin(%s)"), text)
	}
	return text
}

func (g *generator) condition() string {
	defer func(was bool) { g.uniform = was }(g.uniform)
	if g.uniform = g.uniform || g.oneIn(4); !g.uniform && g.oneIn(3) {
		return fmt.Sprintf("((xy.%s + %s & %d) != 0)", pick(g.writer, "x", "y"), g.expr("int", 0), pick(g.writer, 1, 2, 3, 4, 8))
	}
	return g.expr("bool", 2)
}

// In these forms $ is the wanted type; F, I, U and B are the floats, ints, uints and bools of its size;
// and a type between < and > is itself. Each stands for a random expression, but @ is just the type's name.
var (
	floatForms = split(`($ + $)|($ - $)|($ * $)|($ * $ + $)|($ - $ * $)|($ * <float> - $ * $)|(-$)|($ + $)|($ * <float>)|
		($ / (1. + abs($)))|($ / 4.)|abs($)|min($, $)|max($, <float>)|clamp($, $, $)|mix($, $, <float>)|mix($, $, B)|
		floor($)|ceil($)|trunc($)|round($)|fract($)|sign($)|mod($, 1.7)|step($, $)|smoothstep(-1., 2., $)|
		sin($)|cos($)|atan($, $)|tanh($)|sqrt(abs($))|exp(-abs($))|log2(1. + abs($))|pow(abs($), @(2))|
		@(I % 17)|@(U >> 28)|@(B)|reflect($, $)`)
	edgeForms = split(`($ / $)|sqrt($)|log($)|pow($, $)|exp2($ * 60.)|asin($)|tan($)|inversesqrt($)|normalize($)|
		($ * 1e-38)|($ * 1e38)|($ * 0.)|($ * 1.)|($ + 0.)|($ - 0.)|(-0. - $)|uintBitsToFloat(U)|intBitsToFloat(I)|@(U)`)
	derivativeForms = split(`dFdx($)|dFdy($)|fwidth($)`)
	integerForms    = split(`($ + $)|($ - $)|($ * $)|($ / $)|($ % $)|($ / @(4))|($ % @(7))|($ & $)|($ ^ $)|($ ¦ $)|(~$)|(-$)|
		($ << <int>)|($ >> U)|($ >> 3)|min($, $)|max($, $)|clamp($, $, $)|@(F * 9.)|@(F * 9.)|@(B)|@(I)|@(U)|@(floatBitsToUint(F))`)
	forms = map[string][]string{
		"float": split(`dot(<vec3>, <vec3>)|length(<vec2>)|determinant(<mat2>)|unpackHalf2x16(<uint> & 0xbfffu).x`),
		"vec2":  split(`(<mat2> * $)|($ * <mat2>)|unpackSnorm2x16(<uint>)`),
		"vec3":  split(`(<mat3> * $)|cross($, $)|vec3(<vec2>, <float>)`),
		"int":   split(`abs($)|sign($)`),
		"uint":  split(`packHalf2x16(<vec2>)|packUnorm2x16(<vec2>)`),
		"mat2":  split(`($ * $)|transpose($)|mat2(<vec4>)|mat2(<mat3>)|($ * .5 - $)`),
		"mat3":  split(`outerProduct(<vec3>, <vec3>)|mat3(<mat2>)|matrixCompMult($, $)`),
		"bool": split(`(<float> < <float>)|(<float> >= <float>)|(fract(<float>) > .4)|(<float> <= <float>)|(<float> == <float>)|
			(<float> != <float>)|(<int> < <int>)|(<int> % 3 == 0)|(<uint> >= <uint>)|((<int> & 1) != 0)|(!$)|($ && $)|($ ¦¦ $)|($ ^^ $)|
			($ == $)|any(<bvec3>)|all(<bvec3>)|isnan(<float>)|isinf(<float>)|(<ivec2> != <ivec2>)|(<S> == <S>)|bool(<float>)`),
		"bvec3": split(`lessThan(F, F)|greaterThanEqual(I, I)|notEqual($, $)|not($)|isnan(F)`),
	}
	placeholder = regexp.MustCompile(`<\w+>|[$@]|\b[FIUB]\b`)
)

// split reads a list of forms, in which ¦ stands for the bar that parts them.
func split(list string) (items []string) {
	for item := range strings.SplitSeq(list, "|") {
		items = append(items, strings.ReplaceAll(strings.TrimSpace(item), "¦", "|"))
	}
	return items
}

func (g *generator) expr(typ string, depth int) string {
	scalar, size := shape(typ)
	choices := forms[typ]
	switch n := g.IntN(24); {
	case depth <= 0 || n < 3:
		return g.leaf(typ, depth)
	case n == 3:
		return fmt.Sprintf("(%s ? %s : %s)", g.expr("bool", depth-1), g.expr(typ, depth-1), g.expr(typ, depth-1))
	case n < 7 && len(g.affordable(typ)) > 0:
		return g.call(pick(g.writer, g.affordable(typ)...), depth-1)
	case n == 7 && size > 0 && scalar != "bool" && g.indent > 0:
		if target, ok := g.place(typ, true, depth-1); ok {
			return fmt.Sprintf(pick(g.writer, "(%[1]s++)", "(--%[1]s)", "(%s = %s)"), target, g.expr(typ, depth-1))
		}
	case scalar == "float" && n < 10 && g.derivatives:
		choices = derivativeForms
	case scalar == "float" && n == 10 && g.edgeCases:
		choices = edgeForms
	case scalar == "float" && (n < 22 || choices == nil):
		choices = floatForms
	case (scalar == "int" || scalar == "uint") && (n < 22 || choices == nil):
		choices = integerForms
	}
	if choices == nil {
		return g.leaf(typ, depth)
	}
	return placeholder.ReplaceAllStringFunc(pick(g.writer, choices...), func(hole string) string {
		switch hole[0] {
		case '@':
			return typ
		case '$':
			return g.expr(typ, depth-1)
		case '<':
			return g.expr(hole[1:len(hole)-1], depth-1)
		}
		return g.expr(vectorOf(map[string]string{"F": "float", "I": "int", "U": "uint", "B": "bool"}[hole], size), depth-1)
	})
}

func (g *generator) leaf(typ string, depth int) string {
	if text, ok := g.place(typ, false, min(depth, 1)); ok && !g.oneIn(6) {
		return text
	}
	var parts []string
	for _, field := range fields[typ] {
		parts = append(parts, g.expr(field[1], 0))
	}
	elem, count := elements(typ)
	for range count {
		parts = append(parts, g.expr(elem, min(depth, 1)-1))
	}
	switch {
	case parts != nil:
		return typ + "(" + strings.Join(parts, ", ") + ")"
	case typ == "bool":
		return pick(g.writer, "true", "false", "(iFrame % 2 == 0)", "(iTime < .8)")
	case typ == "int":
		return pick(g.writer, "0", "1", "2", "3", "(-1)", "7", "32", "(-5)", "0x7fffffff", "0x80000000")
	case typ == "uint":
		return pick(g.writer, "0u", "1u", "2u", "5u", "31u", "0x9e3779b9u", "0x80000000u", "0xffffffffu")
	case g.edgeCases && g.oneIn(6):
		return "uintBitsToFloat(0x" + pick(g.writer, "7fc00000", "ffc12345", "7f800001", "7f800000", "ff800000",
			"1", "807fffff", "800000", "80000000", "7f7fffff", "4f000000") + "u)"
	}
	return pick(g.writer, "0.", "1.", "(-1.)", "2.", ".5", fmt.Sprintf("(%.3f)", g.NormFloat64()), fmt.Sprintf("%.2f", 3*g.Float64()))
}

// affordable lists the functions that there is still time to call, with that result if one is given.
func (g *generator) affordable(result string) (found []function) {
	for _, f := range g.functions {
		if (result == "" || f.result == result) && g.spent+g.repeats*f.cost < g.allowance {
			found = append(found, f)
		}
	}
	return found
}

func (g *generator) call(f function, depth int) string {
	g.spent += g.repeats * f.cost
	args := make([]string, len(f.params))
	for i, p := range f.params {
		var ok bool
		if !strings.HasSuffix(p.qualifier, "out") {
			args[i] = g.expr(p.typ, depth)
		} else if args[i], ok = g.place(p.typ, true, depth); !ok {
			args[i] = spareOf(p.typ)
		}
	}
	return f.name + "(" + strings.Join(args, ", ") + ")"
}

// spareOf names the global that takes an out argument when no variable in scope can.
func spareOf(typ string) string { return "spare_" + strings.NewReplacer("[", "", "]", "").Replace(typ) }
