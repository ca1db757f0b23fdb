package lower

import (
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// builtinOps are the functions of one float that are a single op.
var builtinOps = map[string]ir.Op{
	"sqrt": ir.OpSqrt, "floor": ir.OpFloor, "ceil": ir.OpCeil, "trunc": ir.OpTrunc, "round": ir.OpRound, "roundEven": ir.OpRound,
	"floatBitsToInt": ir.OpBits, "floatBitsToUint": ir.OpBits,
}

// libraryFunctions are the functions of one float that mathlib has.
var libraryFunctions = map[string]func(mathlib.Builder, value) value{
	"sin": mathlib.Builder.Sin, "cos": mathlib.Builder.Cos, "tan": mathlib.Builder.Tan,
	"asin": mathlib.Builder.Asin, "acos": mathlib.Builder.Acos,
	"sinh": mathlib.Builder.Sinh, "cosh": mathlib.Builder.Cosh, "tanh": mathlib.Builder.Tanh,
	"asinh": mathlib.Builder.Asinh, "acosh": mathlib.Builder.Acosh, "atanh": mathlib.Builder.Atanh,
	"exp": mathlib.Builder.Exp, "exp2": mathlib.Builder.Exp2, "log": mathlib.Builder.Log, "log2": mathlib.Builder.Log2,
	"fract": mathlib.Builder.Fract,
}

func (l *lowerer) builtin(e *tree.Builtin) []value {
	if e.Name == "modf" {
		x, target := l.expr(e.Args[0]), l.place(e.Args[1])
		whole := each(len(x), func(v ...value) value { return l.Op1(ir.OpTrunc, v[0]) }, x)
		l.store(target, whole)
		return each(len(x), func(v ...value) value { return l.FSub(v[0], v[1]) }, x, whole)
	}
	args := make([][]value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = l.expr(arg)
	}
	first := e.Args[0].Type()
	if first.Kind == types.KindSampler {
		return l.texture(e, args)
	}
	if result := l.wholeBuiltin(e.Name, first, args); result != nil {
		return result
	}
	if op, ok := builtinOps[e.Name]; ok {
		return each(e.T.Size, func(x ...value) value { return l.Op1(op, x[0]) }, args...)
	}
	if f := libraryFunctions[e.Name]; f != nil {
		return each(e.T.Size, func(x ...value) value { return f(l.Builder, x[0]) }, args...)
	}
	return each(e.T.Size, func(x ...value) value {
		if result := l.commonBuiltin(e.Name, first.Kind, x); result != nil {
			return result
		}
		return l.floatBuiltin(e.Name, x)
	}, args...)
}

// wholeBuiltin lowers the functions that do not work a component at a time, and returns nil for others.
func (l *lowerer) wholeBuiltin(name string, t *types.Type, args [][]value) []value {
	x, last := args[0], args[len(args)-1]
	switch name {
	case "length":
		return []value{l.length(x)}
	case "distance":
		return []value{l.length(each(len(x), func(v ...value) value { return l.FSub(v[0], v[1]) }, args...))}
	case "dot":
		return []value{l.dot(x, last)}
	case "cross":
		return l.cross(x, last)
	case "normalize":
		if len(x) == 1 {
			return []value{l.FDiv(x[0], l.Abs(x[0]))}
		}
		return l.scale(x, l.FDiv(l.Float(1), l.length(x)))
	case "faceforward":
		facing := l.FLt(l.dot(last, args[1]), l.Float(0))
		return each(len(x), func(v ...value) value { return l.Select(facing, v[0], l.Neg(v[0])) }, x)
	case "reflect":
		return l.reflect(x, last)
	case "refract":
		return l.refract(x, args[1], last[0])
	case "outerProduct":
		var columns []value
		for _, factor := range last {
			columns = append(columns, l.scale(x, factor)...)
		}
		return columns
	case "transpose":
		return transpose(x, t.Rows)
	case "determinant":
		return []value{l.determinant(x, t.Rows)}
	case "inverse":
		return l.inverse(x, t)
	case "any":
		return []value{l.reduce(ir.OpOr, x)}
	case "all":
		return []value{l.reduce(ir.OpAnd, x)}
	}
	return l.packing(name, x)
}

func (l *lowerer) reduce(op ir.Op, x []value) value {
	result := x[0]
	for _, v := range x[1:] {
		result = l.Op2(op, result, v)
	}
	return result
}

func (l *lowerer) packing(name string, x []value) []value {
	pack := func(half func(value) value) []value {
		return []value{l.Or(l.And(half(x[0]), l.Uint(0xffff)), l.Shl(half(x[1]), 16))}
	}
	unpack := func(half func(value) value) []value { return []value{half(l.Shl(x[0], 16)), half(x[0])} }
	switch name {
	case "packSnorm2x16":
		return pack(func(v value) value { return l.Normalised(v, -1, math.MaxInt16) })
	case "packUnorm2x16":
		return pack(func(v value) value { return l.Normalised(v, 0, math.MaxUint16) })
	case "packHalf2x16":
		return pack(l.FloatToHalf)
	case "unpackSnorm2x16":
		return unpack(func(v value) value { return l.FMax(l.FDiv(l.IToF(l.Sar(v, 16)), l.Float(math.MaxInt16)), l.Float(-1)) })
	case "unpackUnorm2x16":
		return unpack(func(v value) value { return l.FDiv(l.IToF(l.Shr(v, 16)), l.Float(math.MaxUint16)) })
	case "unpackHalf2x16":
		return unpack(func(v value) value { return l.HalfToFloat(l.Shr(v, 16)) })
	}
	return nil
}

// commonBuiltin lowers one component of the functions that take more than floats, and returns nil for others.
func (l *lowerer) commonBuiltin(name string, kind types.Kind, x []value) value {
	isFloat := kind == types.KindFloat
	switch name {
	case "abs":
		if isFloat {
			return l.Abs(x[0])
		}
		return l.IMax(x[0], l.Sub(l.Int(0), x[0]))
	case "sign":
		if isFloat {
			zero := l.Float(0)
			return l.Select(l.FLt(x[0], zero), l.Float(-1), l.Select(l.FLt(zero, x[0]), l.Float(1), zero))
		}
		return l.IMin(l.IMax(x[0], l.Int(-1)), l.Int(1))
	case "min":
		return l.extreme(kind, l.Min, ir.OpIMin, ir.OpUMin, x[0], x[1])
	case "max":
		return l.extreme(kind, l.Max, ir.OpIMax, ir.OpUMax, x[0], x[1])
	case "clamp":
		return l.commonBuiltin("min", kind, []value{l.commonBuiltin("max", kind, x), x[2]})
	case "mix":
		if x[2].Type == ir.Mask {
			return l.Select(x[2], x[1], x[0])
		}
		return l.Mix(x[0], x[1], x[2])
	case "not":
		return l.Not(x[0])
	case "intBitsToFloat", "uintBitsToFloat":
		return x[0]
	}
	if i := slices.Index(tree.Relations, name); i >= 0 {
		return l.compare(tree.Less+tree.Op(i), kind, x[0], x[1])
	}
	return nil
}

func (l *lowerer) extreme(kind types.Kind, float func(x, y value) value, signed, unsigned ir.Op, x, y value) value {
	switch kind {
	case types.KindFloat:
		return float(x, y)
	case types.KindInt:
		return l.Op2(signed, x, y)
	}
	return l.Op2(unsigned, x, y)
}

func (l *lowerer) floatBuiltin(name string, args []value) value {
	x, y := args[0], args[len(args)-1]
	switch name {
	case "radians":
		return l.FMul(x, l.Float(math.Pi/180))
	case "degrees":
		return l.FMul(x, l.Float(180/math.Pi))
	case "atan":
		if len(args) == 2 {
			return l.Atan2(x, y)
		}
		return l.Atan(x)
	case "pow":
		return l.Pow(x, y)
	case "inversesqrt":
		return l.FDiv(l.Float(1), l.Sqrt(x))
	case "mod":
		return l.FNMA(y, l.Floor(l.Div(x, y)), x)
	case "step":
		return l.Select(l.FLe(x, y), l.Float(1), l.Float(0))
	case "smoothstep":
		// The edges are usually fixed, so the reciprocal leaves the pixel's work.
		t := l.Clamp(l.FMul(l.FSub(y, x), l.FDiv(l.Float(1), l.FSub(args[1], x))), l.Float(0), l.Float(1))
		return l.FMul(l.FMul(t, t), l.FMA(t, l.Float(-2), l.Float(3)))
	case "isnan":
		return l.IsNaN(x)
	case "isinf":
		return l.FEq(l.Abs(x), l.Float(float32(math.Inf(1))))
	case "matrixCompMult":
		return l.FMul(x, y)
	case "dFdx":
		return l.derivative(ir.OpDerivX, x)
	case "dFdy":
		return l.derivative(ir.OpDerivY, x)
	case "fwidth":
		return l.FAdd(l.Abs(l.derivative(ir.OpDerivX, x)), l.Abs(l.derivative(ir.OpDerivY, x)))
	}
	panic("lower: no built-in " + name)
}

func (l *lowerer) derivative(op ir.Op, x value) value {
	if x.Op == ir.OpConst || l.stage.Points {
		return l.Float(0)
	}
	return l.Pinned(op, ir.Word, 0, 0, x, nil)
}
