package ir

import "math"

const (
	signBit  = 1 << 31
	infinity = 0x7f800000

	// CanonicalNaN is the one NaN that arithmetic yields.
	CanonicalNaN = 0x7fc00000
	// True is a Mask that holds.
	True = math.MaxUint32
)

// Apply is the definition of every lanewise op: it sets dst[i] from a[i], b[i] and c[i]. The constant
// folder and the interpreter call it, and each JIT is tested against it.
func Apply(op Op, dst, a, b, c []uint32) {
	switch op {
	case OpFAdd:
		for i := range dst {
			dst[i] = narrow(wide(a[i]) + wide(b[i]))
		}
	case OpFSub:
		for i := range dst {
			dst[i] = narrow(wide(a[i]) - wide(b[i]))
		}
	case OpFMul:
		for i := range dst {
			dst[i] = narrow(wide(a[i]) * wide(b[i]))
		}
	case OpFDiv:
		for i := range dst {
			dst[i] = narrow(wide(a[i]) / wide(b[i]))
		}
	case OpFMA:
		for i := range dst {
			dst[i] = fused(a[i], b[i], c[i])
		}
	case OpFMS:
		for i := range dst {
			dst[i] = fused(a[i], b[i], c[i]^signBit)
		}
	case OpFNMA:
		for i := range dst {
			dst[i] = fused(a[i]^signBit, b[i], c[i])
		}
	case OpFNMS:
		for i := range dst {
			dst[i] = fused(a[i]^signBit, b[i], c[i]^signBit)
		}
	case OpSqrt:
		for i := range dst {
			dst[i] = narrow(math.Sqrt(wide(a[i])))
		}
	case OpExp2:
		for i := range dst {
			dst[i] = exp2(a[i])
		}
	case OpFMin:
		for i := range dst {
			dst[i] = narrow(wide(choose(truth(wide(a[i]) < wide(b[i])), a[i], b[i])))
		}
	case OpFMax:
		for i := range dst {
			dst[i] = narrow(wide(choose(truth(wide(a[i]) > wide(b[i])), a[i], b[i])))
		}
	case OpMinNum, OpMaxNum:
		for i := range dst {
			x, y := wide(a[i]), wide(b[i])
			if y != y || op == OpMinNum && x < y || op == OpMaxNum && x > y {
				y = x
			}
			dst[i] = narrow(y)
		}
	case OpFloor:
		for i := range dst {
			dst[i] = narrow(math.Floor(wide(a[i])))
		}
	case OpCeil:
		for i := range dst {
			dst[i] = narrow(math.Ceil(wide(a[i])))
		}
	case OpTrunc:
		for i := range dst {
			dst[i] = narrow(math.Trunc(wide(a[i])))
		}
	case OpRound:
		for i := range dst {
			dst[i] = narrow(math.RoundToEven(wide(a[i])))
		}
	case OpCanon:
		for i := range dst {
			dst[i] = narrow(wide(a[i]))
		}
	case OpNeg:
		for i := range dst {
			dst[i] = a[i] ^ signBit
		}
	case OpAbs:
		for i := range dst {
			dst[i] = a[i] &^ signBit
		}
	case OpBits:
		for i := range dst {
			dst[i] = a[i]
		}
	case OpFToI:
		for i := range dst {
			dst[i] = integer(wide(a[i]))
		}
	case OpFToISat:
		for i := range dst {
			dst[i] = saturatedInteger(wide(a[i]))
		}
	case OpIToF:
		for i := range dst {
			dst[i] = math.Float32bits(float32(int32(a[i])))
		}
	case OpAdd:
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	case OpSub:
		for i := range dst {
			dst[i] = a[i] - b[i]
		}
	case OpMul:
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	case OpDiv:
		for i := range dst {
			dst[i] = integer(float64(int32(a[i])) / float64(int32(b[i])))
		}
	case OpAnd:
		for i := range dst {
			dst[i] = a[i] & b[i]
		}
	case OpOr:
		for i := range dst {
			dst[i] = a[i] | b[i]
		}
	case OpXor:
		for i := range dst {
			dst[i] = a[i] ^ b[i]
		}
	case OpAndNot:
		for i := range dst {
			dst[i] = a[i] &^ b[i]
		}
	case OpShl:
		for i := range dst {
			dst[i] = a[i] << b[i]
		}
	case OpShr:
		for i := range dst {
			dst[i] = a[i] >> b[i]
		}
	case OpSar:
		for i := range dst {
			dst[i] = uint32(int32(a[i]) >> b[i])
		}
	case OpIMin:
		for i := range dst {
			dst[i] = uint32(min(int32(a[i]), int32(b[i])))
		}
	case OpIMax:
		for i := range dst {
			dst[i] = uint32(max(int32(a[i]), int32(b[i])))
		}
	case OpUMin:
		for i := range dst {
			dst[i] = min(a[i], b[i])
		}
	case OpUMax:
		for i := range dst {
			dst[i] = max(a[i], b[i])
		}
	case OpFEq:
		for i := range dst {
			dst[i] = truth(wide(a[i]) == wide(b[i]))
		}
	case OpFNe:
		for i := range dst {
			dst[i] = truth(wide(a[i]) != wide(b[i]))
		}
	case OpFLt:
		for i := range dst {
			dst[i] = truth(wide(a[i]) < wide(b[i]))
		}
	case OpFLe:
		for i := range dst {
			dst[i] = truth(wide(a[i]) <= wide(b[i]))
		}
	case OpFNotLt:
		for i := range dst {
			dst[i] = ^truth(wide(a[i]) < wide(b[i]))
		}
	case OpFNotLe:
		for i := range dst {
			dst[i] = ^truth(wide(a[i]) <= wide(b[i]))
		}
	case OpEq:
		for i := range dst {
			dst[i] = truth(a[i] == b[i])
		}
	case OpLt:
		for i := range dst {
			dst[i] = truth(int32(a[i]) < int32(b[i]))
		}
	case OpSelect:
		for i := range dst {
			dst[i] = choose(a[i], b[i], c[i])
		}
	default:
		panic("ir: " + op.String() + " is not lanewise")
	}
}

// Fold is Apply for one lane.
func Fold(op Op, a, b, c uint32) uint32 {
	w := [4]uint32{0, a, b, c}
	Apply(op, w[0:1], w[1:2], w[2:3], w[3:4])
	return w[0]
}

// wide reads a float. A float64 holds enough bits that rounding one sum, product, quotient or root
// to it first never changes the float32 that follows.
func wide(bits uint32) float64 {
	if bits&infinity == 0 {
		bits &= signBit
	}
	return float64(math.Float32frombits(bits))
}

// narrow rounds to a float. As on x86, a result is denormal if it is still so once rounded to 24 bits.
func narrow(x float64) uint32 {
	const smallest = 0x1p-126 - 0x1p-151
	bits := math.Float32bits(float32(x))
	if x >= smallest || x <= -smallest {
		return bits
	}
	if x != x {
		return CanonicalNaN
	}
	return bits & signBit
}

// fused is a*b+c with one rounding. The product is exact in a float64, but the sum can land on a tie
// between two float32s that the true value is beside; then the sum's own error says which side.
func fused(a, b, c uint32) uint32 {
	const dropped, tie = 1<<29 - 1, 1 << 28
	product, addend := float64(wide(a)*wide(b)), wide(c)
	sum := product + addend
	if math.Float64bits(sum)&dropped == tie {
		part := sum - product
		if lost := (product - (sum - part)) + (addend - part); lost != 0 {
			sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
		}
	}
	return narrow(sum)
}

func integer(x float64) uint32 {
	if x > math.MinInt32 && x < math.MaxInt32+1 {
		return uint32(int32(x))
	}
	return signBit
}

func truth(holds bool) uint32 {
	if holds {
		return True
	}
	return 0
}

func choose(mask, yes, no uint32) uint32 { return mask&yes | no&^mask }
