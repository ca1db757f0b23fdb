package mathlib_test

import (
	"fmt"
	"math"
	"testing"
)

const (
	tiny    = 0x1p-126
	largest = math.MaxFloat32
	// As a lower bound, this stands for every size from tiny up, with either sign.
	bothSigns = -1
)

var nan, inf = math.NaN(), math.Inf(1)

// A subject is a function and its float64 counterpart.
type subject struct {
	build function
	exact func(x, y float64) float64
}

func of(build func(builder, value) value, exact func(float64) float64) subject {
	return subject{unary(build), func(x, _ float64) float64 { return exact(x) }}
}

func powerOf(exponent float32) subject {
	return of(func(b builder, x value) value { return b.Pow(x, b.Float(exponent)) },
		func(x float64) float64 { return math.Pow(x, float64(exponent)) })
}

func dividedBy(divisor float32) subject {
	return of(func(b builder, x value) value { return b.Div(x, b.Float(divisor)) }, func(x float64) float64 { return x / float64(divisor) })
}

var subjects = map[string]subject{
	"sin": of(builder.Sin, math.Sin), "cos": of(builder.Cos, math.Cos), "tan": of(builder.Tan, math.Tan),
	"asin": of(builder.Asin, math.Asin), "acos": of(builder.Acos, math.Acos), "atan": of(builder.Atan, math.Atan),
	"sinh": of(builder.Sinh, math.Sinh), "cosh": of(builder.Cosh, math.Cosh), "tanh": of(builder.Tanh, math.Tanh),
	"asinh": of(builder.Asinh, math.Asinh), "acosh": of(builder.Acosh, math.Acosh), "atanh": of(builder.Atanh, math.Atanh),
	"exp2": of(builder.Exp2, math.Exp2), "exp": of(builder.Exp, math.Exp),
	"log2": of(builder.Log2, func(x float64) float64 { return math.Log(x) * math.Log2E }), "log": of(builder.Log, math.Log),
	"atan2": {builder.Atan2, math.Atan2}, "pow": {builder.Pow, math.Pow},
	"pow5": powerOf(5), "pow64": powerOf(64), "div3": dividedBy(3), "div255": dividedBy(255), "div-0.7": dividedBy(-0.7),
}

// A measure says how far a result is from the exact one.
type measure struct {
	name  string
	apart func(got, exact float64) float64
}

var (
	absolute = measure{"absolute", func(got, exact float64) float64 { return math.Abs(got - exact) }}
	ulps     = measure{"ulps", func(got, exact float64) float64 {
		unit := math.Float64frombits(math.Float64bits(exact)>>52&0x7ff<<52) * 0x1p-23
		return math.Abs(got-exact) / max(unit, 0x1p-149)
	}}
	// Beside a pole, the least change in an angle moves its tangent without bound.
	asAngle = measure{"as an angle", func(got, exact float64) float64 { return math.Abs((got - exact) / (1 + got*exact)) }}
)

// A bound holds from lo to hi. The second argument, if any, is random.
type bound struct {
	name    string
	lo, hi  float64
	measure measure
	limit   float64
	second  func(x float64, dice uint32) float64
}

func between(lo, hi float64) func(float64, uint32) float64 {
	return func(_ float64, dice uint32) float64 { return lo + (hi-lo)*float64(dice)/(1<<32) }
}

// around gives a number of either sign, within a factor of 256 of x.
func around(x float64, dice uint32) float64 {
	return math.Copysign(x, float64(int32(dice<<31))) * math.Exp2(between(-8, 8)(x, dice))
}

// Each limit is a little above the worst error found, which docs/numerics.md lists.
var bounds = []bound{
	{"sin", bothSigns, math.Pi, ulps, 2.6, nil},
	{"sin", bothSigns, 1e6, absolute, 1.7e-7, nil},
	{"sin", bothSigns, 1e7, absolute, 4e-6, nil},
	{"cos", bothSigns, 1e6, absolute, 2.2e-7, nil},
	{"cos", bothSigns, 1e7, absolute, 2.3e-5, nil},
	{"tan", bothSigns, 1.57, ulps, 4, nil},
	{"tan", bothSigns, 1e6, asAngle, 1.6e-7, nil},
	{"asin", bothSigns, 1, ulps, 2.4, nil},
	{"acos", bothSigns, 1, ulps, 1.3, nil},
	{"atan", bothSigns, largest, ulps, 3.2, nil},
	{"atan2", bothSigns, 1e35, ulps, 3.5, around},
	{"exp2", bothSigns, 126, ulps, 2.6, nil},
	{"exp2", 126, 127.99999, ulps, 2.6, nil},
	{"exp", bothSigns, 1, ulps, 3, nil},
	{"exp", bothSigns, 87, ulps, 68, nil},
	{"log2", tiny, 0.5, ulps, 1.5, nil},
	{"log2", 0.5, 2, ulps, 4.5, nil},
	{"log2", 2, largest, ulps, 1.5, nil},
	{"log", tiny, 0.5, ulps, 2.4, nil},
	{"log", 0.5, 2, ulps, 4.6, nil},
	{"log", 2, largest, ulps, 2.4, nil},
	{"pow", 1.0 / 256, 256, ulps, 23, between(-3, 3)},
	{"pow", 0.5, 2, ulps, 200, between(-125, 125)},
	{"pow5", 1e-7, 1e7, ulps, 3, nil},
	{"pow64", 0.26, 3.9, ulps, 56, nil},
	{"div3", 1e-25, largest, ulps, 0.501, nil},
	{"div255", 1e-25, largest, ulps, 0.501, nil},
	{"div-0.7", 1e-25, 1e38, ulps, 0.501, nil},
	{"div255", 1e-35, 1e-25, ulps, 1.5, nil},
	{"sinh", bothSigns, 10, ulps, 10, nil},
	{"sinh", bothSigns, 89, ulps, 68, nil},
	{"cosh", bothSigns, 10, ulps, 10, nil},
	{"cosh", bothSigns, 89, ulps, 68, nil},
	{"tanh", bothSigns, largest, ulps, 9, nil},
	{"asinh", bothSigns, largest, ulps, 10, nil},
	{"acosh", 1, 2, absolute, 2.3e-7, nil},
	{"acosh", 2, largest, ulps, 2.4, nil},
	{"atanh", bothSigns, 0.99999994, ulps, 4, nil},
}

// TestAccuracy logs each worst error: run it with -v, and with a small -stride to measure.
func TestAccuracy(t *testing.T) {
	for _, b := range bounds {
		t.Run(fmt.Sprintf("%s to %.3g", b.name, b.hi), func(t *testing.T) {
			t.Parallel()
			s, lowest := subjects[b.name], b.lo
			if b.lo == bothSigns {
				lowest = -b.hi
			}
			var worst, worstX, worstY float64
			bench := newBench(t, s.build, func(xBits, yBits, result uint32) {
				x, y := floatOf(xBits), floatOf(yBits)
				if e := b.measure.apart(floatOf(result), s.exact(x, y)); !(e <= worst) && worst == worst {
					worst, worstX, worstY = e, x, y
				}
			})
			try := func(x, y uint32) {
				if b.second != nil {
					if y = bitsOf(b.second(floatOf(x), scramble(x))); math.Abs(floatOf(y)) < tiny {
						return
					}
				}
				bench.try(x, y)
			}
			sweep(bitsOf(max(b.lo, tiny)), bitsOf(b.hi), func(x uint32) {
				if try(x, 0); b.lo == bothSigns {
					try(x|1<<31, 0)
				}
			})
			bench.flush()
			t.Logf("%s, %.3g to %.3g: %.3g %s, at (%.9g, %.9g)", b.name, lowest, b.hi, worst, b.measure.name, worstX, worstY)
			if !(worst <= b.limit) {
				t.Errorf("the limit is %g", b.limit)
			}
		})
	}
}

// Shaders take sqrt(1 - s*s) and acos(c), so the least overshoot would be a NaN.
func TestNeverAboveOne(t *testing.T) {
	for name, reach := range map[string]float64{"sin": 1e26, "cos": 1e26, "tanh": largest} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bench := newBench(t, subjects[name].build, func(x, _, result uint32) {
				if result<<1 > math.Float32bits(1)<<1 {
					t.Fatalf("%s(%.9g) = %.9g", name, floatOf(x), floatOf(result))
				}
			})
			both := func(x uint32) { bench.try(x, 0); bench.try(x|1<<31, 0) }
			sweep(0, bitsOf(reach), both)
			for quarter := range 40 { // the peaks, closely
				for x := range uint32(2000) {
					both(bitsOf(float64(quarter+1)*math.Pi/2) + x - 1000)
				}
			}
			bench.flush()
		})
	}
}

func TestExactCases(t *testing.T) {
	const pi = math.Pi
	minusZero := math.Copysign(0, -1)
	// Each is x, y if there is one, and the result.
	cases := map[string][][]float64{
		"sin":     {{0, 0}, {pi / 2, 1}, {-pi / 2, -1}, {1e-20, 1e-20}, {inf, nan}, {-inf, nan}, {nan, nan}},
		"cos":     {{0, 1}, {pi, -1}, {2 * pi, 1}, {inf, nan}, {nan, nan}},
		"tan":     {{0, 0}, {inf, nan}, {nan, nan}},
		"asin":    {{0, 0}, {1, pi / 2}, {-1, -pi / 2}, {1.0000001, nan}, {-2, nan}, {nan, nan}},
		"acos":    {{1, 0}, {0, pi / 2}, {-1, pi}, {1.0000001, nan}, {-2, nan}, {nan, nan}},
		"atan":    {{0, 0}, {inf, pi / 2}, {-inf, -pi / 2}, {nan, nan}},
		"atan2":   {{0, 0, 0}, {0, 1, 0}, {1, 0, pi / 2}, {-1, 0, -pi / 2}, {0, -1, pi}, {minusZero, -1, pi}, {1, inf, 0}, {nan, 1, nan}, {1, nan, nan}},
		"exp2":    {{128, inf}, {1e30, inf}, {inf, inf}, {-126.5, 0}, {-127, 0}, {-1e30, 0}, {-inf, 0}, {nan, nan}},
		"exp":     {{0, 1}, {89, inf}, {-88, 0}, {-inf, 0}, {nan, nan}},
		"log2":    {{0, -inf}, {minusZero, -inf}, {1e-40, -inf}, {-1, nan}, {-inf, nan}, {inf, inf}, {nan, nan}},
		"log":     {{1, 0}, {0, -inf}, {-1, nan}, {inf, inf}},
		"pow":     {{2, 10, 1024}, {4, -0.5, 0.5}, {1, 1e30, 1}, {7, 0, 1}, {0, 2.2, 0}, {0, -1, inf}, {0, 0, nan}, {-2, 2, nan}, {inf, 2, inf}},
		"pow5":    {{3, 243}, {0, 0}, {-1, nan}},
		"div-0.7": {{0, minusZero}, {minusZero, 0}, {inf, -inf}, {3e38, -inf}, {nan, nan}},
		"sinh":    {{0, 0}, {100, inf}, {-100, -inf}, {nan, nan}},
		"cosh":    {{0, 1}, {100, inf}, {-inf, inf}, {nan, nan}},
		"tanh":    {{0, 0}, {50, 1}, {1e30, 1}, {-inf, -1}, {nan, nan}},
		"asinh":   {{0, 0}, {inf, inf}, {-inf, -inf}, {nan, nan}},
		"acosh":   {{1, 0}, {0.5, nan}, {-2, nan}, {-1e6, nan}, {inf, inf}, {nan, nan}},
		"atanh":   {{0, 0}, {1, inf}, {-1, -inf}, {2, nan}, {nan, nan}},
	}
	for n := -126.0; n < 128; n++ {
		cases["exp2"] = append(cases["exp2"], []float64{n, math.Exp2(n)})
		cases["log2"] = append(cases["log2"], []float64{math.Exp2(n), n})
	}
	for name, list := range cases {
		var got uint32
		bench := newBench(t, subjects[name].build, func(_, _, result uint32) { got = result })
		for _, c := range list {
			args, want := c[:len(c)-1], c[len(c)-1]
			bench.try(bitsOf(args[0]), bitsOf(args[len(args)-1]))
			if bench.flush(); got != bitsOf(want) {
				t.Errorf("%s%v = %.9g (%08x), want %.9g", name, args, floatOf(got), got, want)
			}
		}
	}
}

// Otherwise floor(x / 3.) and mod(x, 289.) would slip at their multiples.
func TestWholeQuotientsStayWhole(t *testing.T) {
	for divisor := 1.0; divisor <= 300; divisor++ {
		bench := newBench(t, dividedBy(float32(divisor)).build, func(x, _, got uint32) {
			if exact := floatOf(x) / divisor; math.Floor(floatOf(got)) != math.Floor(exact) || exact == math.Floor(exact) && floatOf(got) != exact {
				t.Fatalf("%g / %g = %.9g", floatOf(x), divisor, floatOf(got))
			}
		})
		for i := range uint32(500) {
			multiple := float64(int32(scramble(i))>>(17+i%14)) * divisor
			for x := multiple - 1; x <= multiple+1; x++ {
				bench.try(bitsOf(x), 0)
			}
		}
		bench.flush()
	}
}
