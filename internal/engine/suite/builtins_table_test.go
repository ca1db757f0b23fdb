package suite

import (
	"math"
	"slices"
)

// A builtin is an entry of chapter 8 of the GLSL ES 3.00 specification.
//
// In a signature the result comes first. F, I, U and B are the scalar or vector of floats, ints, uints
// and bools that has one size throughout; in lower case they are vectors only. M is any matrix, T its
// transpose, C and R its column and row, and Q a square one. An out parameter starts with &.
type builtin struct {
	name, signatures string
	formula          formula
	tolerance        float64  // relative to the result, or to 1 if that is more
	domains          []domain // for each parameter; the last serves for the rest
}

// A formula takes each argument's scalars, and returns the result's and then an out parameter's.
type formula func(args []operand) []float64

type operand struct {
	scalars []float64
	rows    int
}

// A domain draws one scalar.
type domain func(w *writer, scalar string) float64

const exact, rounding = 0, 3e-6

func within(lo, hi float64) domain {
	return func(w *writer, _ string) float64 { return float64(float32(lo + (hi-lo)*w.Float64())) }
}

func oneOf(values ...float64) domain {
	return func(w *writer, _ string) float64 { return pick(w, values...) }
}

// few makes ties likely, and tells signed comparisons from unsigned ones.
func few(w *writer, scalar string) float64 {
	return pick(w, map[string][]float64{
		"float": {-2.5, -0.25, 0, 1.75}, "int": {-2e9, -3, 0, 7}, "uint": {0, 5, 3e9, 4e9}, "bool": {0, 1},
	}[scalar]...)
}

var (
	small    = within(-3, 3)
	positive = within(0.01, 9)
	unit     = within(-0.99, 0.99)
	halves   = oneOf(-2.5, -1.75, -1.5, -1, -0.5, -0.25, 0.25, 0.5, 0.75, 1.5, 2, 2.5, 3.25)
	// No half of these words is an infinite or NaN binary16, and no whole is such a float.
	words = oneOf(0x3c00c000, 0x00013555, 0x7bff83ff, 0x40490bdb, 0x80008001, 0xc2f60000, 0x12345678)
)

func componentwise(f func(x ...float64) float64) formula {
	return func(args []operand) (result []float64) {
		for i := range len(slices.MaxFunc(args, func(a, b operand) int { return len(a.scalars) - len(b.scalars) }).scalars) {
			var x []float64
			for _, arg := range args {
				x = append(x, arg.scalars[i%len(arg.scalars)])
			}
			result = append(result, f(x...))
		}
		return result
	}
}

func each1(f func(x float64) float64) formula {
	return componentwise(func(x ...float64) float64 { return f(x[0]) })
}

func each2(f func(x, y float64) float64) formula {
	return componentwise(func(x ...float64) float64 { return f(x[0], x[1]) })
}

func each3(f func(x, y, z float64) float64) formula {
	return componentwise(func(x ...float64) float64 { return f(x[0], x[1], x[2]) })
}

func relation(holds func(x, y float64) bool) formula {
	return each2(func(x, y float64) float64 { return number(holds(x, y)) })
}

func number(holds bool) float64 { return float64(truth(holds)) }

func clamp(x, lo, hi float64) float64 { return min(max(x, lo), hi) }

func dot(x, y operand) (sum float64) {
	for i := range x.scalars {
		sum += x.scalars[i] * y.scalars[i]
	}
	return sum
}

// combine is a*x + b*y.
func combine(a float64, x operand, b float64, y operand) []float64 {
	return each2(func(x, y float64) float64 { return a*x + b*y })([]operand{x, y})
}

func packed(half func(float64) float64) formula {
	return func(a []operand) []float64 {
		return []float64{float64(uint32(int64(half(a[0].scalars[0])))&0xffff | uint32(int64(half(a[0].scalars[1])))<<16)}
	}
}

func unpacked(half func(uint16) float64) formula {
	return func(a []operand) []float64 {
		word := uint32(a[0].scalars[0])
		return []float64{half(uint16(word)), half(uint16(word >> 16))}
	}
}

// eliminate is Gauss-Jordan elimination. It returns the inverse and the determinant.
func eliminate(m operand) (inverse []float64, determinant float64) {
	n, determinant := m.rows, 1.0
	var lines [][]float64
	for i := range n {
		lines = append(lines, slices.Concat(m.scalars[i*n:][:n], make([]float64, n)))
		lines[i][n+i] = 1
	}
	for i, line := range lines {
		pivot := line[i]
		determinant *= pivot
		for k := range line {
			line[k] /= pivot
		}
		for j, other := range lines {
			if factor := other[i]; j != i {
				copy(other, combine(1, operand{scalars: other}, -factor, operand{scalars: line}))
			}
		}
	}
	for _, line := range lines {
		inverse = append(inverse, line[n:]...)
	}
	return inverse, determinant
}

func entry(name, signatures string, tolerance float64, f formula, domains ...domain) builtin {
	return builtin{name, signatures, f, tolerance, domains}
}

const (
	extremes  = "F F F|f f float|I I I|i i int|U U U|u u uint"
	orderings = "b f f|b i i|b u u"
)

var builtins = []builtin{
	entry("radians", "F F", rounding, each1(func(x float64) float64 { return x * math.Pi / 180 }), within(-720, 720)),
	entry("degrees", "F F", rounding, each1(func(x float64) float64 { return x * 180 / math.Pi }), small),
	entry("sin", "F F", rounding, each1(math.Sin), within(-20, 20)),
	entry("cos", "F F", rounding, each1(math.Cos), within(-20, 20)),
	entry("tan", "F F", rounding, each1(math.Tan), within(1.7, 4.6)),
	entry("asin", "F F", rounding, each1(math.Asin), unit),
	entry("acos", "F F", rounding, each1(math.Acos), unit),
	entry("atan", "F F", rounding, each1(math.Atan), small),
	entry("atan", "F F F", rounding, each2(math.Atan2), small),
	entry("sinh", "F F", rounding, each1(math.Sinh), small),
	entry("cosh", "F F", rounding, each1(math.Cosh), small),
	entry("tanh", "F F", rounding, each1(math.Tanh), small),
	entry("asinh", "F F", rounding, each1(math.Asinh), small),
	entry("acosh", "F F", rounding, each1(math.Acosh), within(1, 9)),
	entry("atanh", "F F", rounding, each1(math.Atanh), unit),

	entry("pow", "F F F", rounding, each2(math.Pow), positive, small),
	entry("exp", "F F", rounding, each1(math.Exp), small),
	entry("log", "F F", rounding, each1(math.Log), positive),
	entry("exp2", "F F", rounding, each1(math.Exp2), small),
	entry("log2", "F F", rounding, each1(math.Log2), positive),
	entry("sqrt", "F F", exact, each1(math.Sqrt), positive),
	entry("inversesqrt", "F F", rounding, each1(func(x float64) float64 { return 1 / math.Sqrt(x) }), positive),

	entry("abs", "F F|I I", exact, each1(math.Abs), few),
	entry("sign", "F F|I I", exact, each1(func(x float64) float64 { return number(x > 0) - number(x < 0) }), few),
	entry("floor", "F F", exact, each1(math.Floor), halves),
	entry("trunc", "F F", exact, each1(math.Trunc), halves),
	entry("round", "F F", exact, each1(math.RoundToEven), halves),
	entry("roundEven", "F F", exact, each1(math.RoundToEven), halves),
	entry("ceil", "F F", exact, each1(math.Ceil), halves),
	entry("fract", "F F", exact, each1(func(x float64) float64 { return x - math.Floor(x) }), small),
	entry("mod", "F F F|f f float", rounding, each2(func(x, y float64) float64 { return x - y*math.Floor(x/y) }), within(-9, 9), halves),
	entry("modf", "F F &F", exact, func(a []operand) []float64 {
		return append(each1(func(x float64) float64 { return x - math.Trunc(x) })(a), each1(math.Trunc)(a)...)
	}, small),
	entry("min", extremes, exact, each2(math.Min), few),
	entry("max", extremes, exact, each2(math.Max), few),
	entry("clamp", "F F F F|f f float float|I I I I|i i int int|U U U U|u u uint uint", exact, each3(clamp), few),
	entry("mix", "F F F F|f f f float", rounding, each3(func(x, y, a float64) float64 { return x*(1-a) + y*a }), small),
	entry("mix", "F F F B", exact, each3(func(x, y, a float64) float64 { return []float64{x, y}[int(a)] }), small, small, few),
	entry("step", "F F F|f float f", exact, relation(func(edge, x float64) bool { return !(x < edge) }), few),
	entry("smoothstep", "F F F F|f float float f", rounding, each3(func(lo, hi, x float64) float64 {
		t := clamp((x-lo)/(hi-lo), 0, 1)
		return t * t * (3 - 2*t)
	}), within(-2, -1), within(1, 2), small),
	entry("isnan", "B F", exact, each1(func(x float64) float64 { return number(math.IsNaN(x)) }), oneOf(1, math.NaN(), math.Inf(1))),
	entry("isinf", "B F", exact, each1(func(x float64) float64 { return number(math.IsInf(x, 0)) }), oneOf(3e38, math.NaN(), math.Inf(1), math.Inf(-1))),
	entry("floatBitsToInt", "I F", exact, each1(func(x float64) float64 { return float64(int32(math.Float32bits(float32(x)))) }), small),
	entry("floatBitsToUint", "U F", exact, each1(func(x float64) float64 { return float64(math.Float32bits(float32(x))) }), small),
	entry("intBitsToFloat", "F I", exact, each1(func(x float64) float64 { return float64(float(uint32(x))) }), words),
	entry("uintBitsToFloat", "F U", exact, each1(func(x float64) float64 { return float64(float(uint32(x))) }), words),

	entry("packSnorm2x16", "uint vec2", exact, packed(func(x float64) float64 { return math.RoundToEven(clamp(x, -1, 1) * 32767) }), halves),
	entry("packUnorm2x16", "uint vec2", exact, packed(func(x float64) float64 { return math.RoundToEven(clamp(x, 0, 1) * 65535) }), oneOf(-1, 0.125, 0.5, 0.75, 2)),
	entry("packHalf2x16", "uint vec2", exact, packed(func(x float64) float64 {
		fraction, exponent := math.Frexp(math.Abs(x))
		return number(x < 0)*0x8000 + float64(exponent+14)*1024 + math.RoundToEven((2*fraction-1)*1024)
	}), within(-500, 500)),
	entry("unpackSnorm2x16", "vec2 uint", exact, unpacked(func(n uint16) float64 { return clamp(float64(int16(n))/32767, -1, 1) }), words),
	entry("unpackUnorm2x16", "vec2 uint", exact, unpacked(func(n uint16) float64 { return float64(n) / 65535 }), words),
	entry("unpackHalf2x16", "vec2 uint", exact, unpacked(func(n uint16) float64 {
		exponent := int(n >> 10 & 31)
		return (1 - 2*float64(n>>15)) * math.Ldexp(number(exponent > 0)+float64(n&1023)/1024, max(exponent, 1)-15)
	}), words),

	entry("length", "float F", rounding, func(a []operand) []float64 { return []float64{math.Sqrt(dot(a[0], a[0]))} }, small),
	entry("distance", "float F F", rounding, func(a []operand) []float64 {
		apart := operand{scalars: combine(1, a[0], -1, a[1])}
		return []float64{math.Sqrt(dot(apart, apart))}
	}, small),
	entry("dot", "float F F", rounding, func(a []operand) []float64 { return []float64{dot(a[0], a[1])} }, small),
	entry("cross", "vec3 vec3 vec3", rounding, func(a []operand) []float64 {
		x, y := a[0].scalars, a[1].scalars
		return []float64{x[1]*y[2] - y[1]*x[2], x[2]*y[0] - y[2]*x[0], x[0]*y[1] - y[0]*x[1]}
	}, small),
	entry("normalize", "F F", rounding, func(a []operand) []float64 { return combine(1/math.Sqrt(dot(a[0], a[0])), a[0], 0, a[0]) }, small),
	entry("faceforward", "F F F F", exact, func(a []operand) []float64 { return combine(2*number(dot(a[2], a[1]) < 0)-1, a[0], 0, a[0]) }, halves, few),
	entry("reflect", "F F F", rounding, func(a []operand) []float64 { return combine(1, a[0], -2*dot(a[1], a[0]), a[1]) }, unit),
	entry("refract", "F F F float", rounding, func(a []operand) []float64 {
		eta, cosine := a[2].scalars[0], dot(a[1], a[0])
		k := 1 - eta*eta*(1-cosine*cosine)
		if k < 0 {
			return make([]float64, len(a[0].scalars))
		}
		return combine(eta, a[0], -(eta*cosine + math.Sqrt(k)), a[1])
	}, unit, unit, oneOf(0.5, 0.75, 1.5)),

	entry("matrixCompMult", "M M M", exact, each2(func(x, y float64) float64 { return x * y }), small),
	entry("outerProduct", "M C R", exact, func(a []operand) (m []float64) {
		for _, r := range a[1].scalars {
			m = append(m, combine(r, a[0], 0, a[0])...)
		}
		return m
	}, small),
	entry("transpose", "T M", exact, func(a []operand) []float64 {
		m, rows := a[0].scalars, a[0].rows
		transposed := make([]float64, len(m))
		for i, x := range m {
			transposed[i%rows*(len(m)/rows)+i/rows] = x
		}
		return transposed
	}, small),
	entry("determinant", "float Q", rounding, func(a []operand) []float64 {
		_, determinant := eliminate(a[0])
		return []float64{determinant}
	}, unit),
	entry("inverse", "Q Q", rounding, func(a []operand) []float64 {
		inverse, _ := eliminate(a[0])
		return inverse
	}, unit),

	entry("lessThan", orderings, exact, relation(func(x, y float64) bool { return x < y }), few),
	entry("lessThanEqual", orderings, exact, relation(func(x, y float64) bool { return x <= y }), few),
	entry("greaterThan", orderings, exact, relation(func(x, y float64) bool { return x > y }), few),
	entry("greaterThanEqual", orderings, exact, relation(func(x, y float64) bool { return x >= y }), few),
	entry("equal", orderings+"|b b b", exact, relation(func(x, y float64) bool { return x == y }), few),
	entry("notEqual", orderings+"|b b b", exact, relation(func(x, y float64) bool { return x != y }), few),
	entry("any", "bool b", exact, func(a []operand) []float64 { return []float64{slices.Max(a[0].scalars)} }, oneOf(0, 0, 0, 1)),
	entry("all", "bool b", exact, func(a []operand) []float64 { return []float64{slices.Min(a[0].scalars)} }, oneOf(0, 1, 1, 1)),
	entry("not", "b b", exact, each1(func(x float64) float64 { return 1 - x }), few),
}
