package ir

// Facts say what is known of a value when it is read as a float, with a denormal as a zero. They hold in every active
// lane, whatever the inputs and uniforms are, so an Undef has them all. The builder works them out from the operands'.
type Facts uint8

const (
	NotNaN Facts = 1 << iota
	// NotNegative allows -0 and NaN.
	NotNegative
	NotMinusZero
	NotPlusZero
	// NotTiny is a zero, or at least 2^tinyExponent in size. No sum with it underflows.
	NotTiny
	// Canonical has bits that arithmetic could have made: no denormal, and no NaN but CanonicalNaN.
	Canonical
	// Quiet is no signalling NaN, even in machine code, where a Canon, an FMin or an FMax may pass one on.
	Quiet

	signClear = NotNegative | NotMinusZero // or it is a NaN
	notZero   = NotMinusZero | NotPlusZero
)

// The exact value of x*y + z is a multiple of the last place of z, or else of the product's 48 bits, which are
// then about as large as z. So with a z of this size it is 0 or a normal number.
const tinyExponent = -126 + 48

// Is reports whether all those facts are known of v.
func (v *Value) Is(facts Facts) bool { return v.Facts&facts == facts }

func (f Facts) when(holds bool) Facts {
	if holds {
		return f
	}
	return 0
}

// negated returns the facts of -x, as an operand of arithmetic.
func (f Facts) negated() Facts {
	return f&(NotNaN|NotTiny|Quiet) | NotPlusZero.when(f&NotMinusZero != 0) | NotMinusZero.when(f&NotPlusZero != 0)
}

func exponentOf(bits uint32) int { return int(bits&infinity>>mantissaBits) - 127 }

func factsOfLeaf(v *Value) Facts {
	if v.Op != OpConst {
		return (^Facts(0)).when(v.Op == OpUndef)
	}
	size, negative, zero := v.Aux&^signBit, v.Aux >= signBit, v.Aux&infinity == 0
	if size > infinity {
		return signClear | notZero | NotTiny | (Canonical | Quiet).when(v.Aux == CanonicalNaN)
	}
	return NotNaN | Quiet | Canonical.when(!zero || size == 0) | NotTiny.when(zero || exponentOf(size) >= tinyExponent) |
		NotNegative.when(zero || !negative) | NotMinusZero.when(!zero || !negative) | NotPlusZero.when(!zero || negative)
}

// IsFinite reports whether v is a constant that is neither infinite nor NaN.
func (v *Value) IsFinite() bool { return v.Op == OpConst && v.Aux&infinity != infinity }

func factsOf(v *Value) Facts {
	const computed = Canonical | Quiet
	x, y, z := v.Args[0], v.Args[1], v.Args[2]
	switch v.Op {
	case OpFAdd:
		return computed | factsOfSum(x.Facts, y.Facts) | factsOfOffset(x, y)
	case OpFSub:
		return computed | factsOfSum(x.Facts, y.Facts.negated()) | factsOfOffset(x, y)
	case OpFMul:
		return computed | signOfProduct(x, y) | NotNaN.when(x.Is(NotNaN) && (x == y || y.IsFinite() && y.Is(notZero)))
	case OpFDiv:
		return computed | signClear.when(x.Is(signClear) && y.Is(signClear))
	case OpFMA, OpFMS, OpFNMA, OpFNMS:
		return computed | NotMinusZero.when(z.Is(NotTiny|notZero)) | signOfProduct(x, y).when(v.Op == OpFMA && z.Is(NotNegative))
	case OpSqrt:
		return computed | NotNegative | NotTiny | x.Facts&notZero | NotNaN.when(x.Is(NotNaN|NotNegative))
	case OpExp2:
		return computed | signClear | x.Facts&NotNaN
	case OpFMin, OpFMax:
		return Canonical | x.Facts&y.Facts | y.Facts&(NotNaN|Quiet) | signClear.when(v.Op == OpFMax && y.Is(signClear))
	case OpMinNum, OpMaxNum:
		return Canonical | x.Facts&y.Facts | (NotNaN | Quiet).when(x.Is(NotNaN) || y.Is(NotNaN))
	case OpFloor, OpCeil, OpTrunc, OpRound:
		return computed | NotTiny | x.Facts&(NotNaN|NotNegative) | NotMinusZero.when(x.Is(signClear) || v.Op == OpFloor && x.Is(NotMinusZero))
	case OpCanon:
		return Canonical | x.Facts
	case OpNeg:
		return x.Facts.negated() | Canonical.when(x.Is(Canonical|NotNaN))
	case OpAbs:
		return signClear | x.Facts&^NotPlusZero | NotPlusZero.when(x.Is(notZero))
	case OpIToF:
		return computed | NotNaN | NotMinusZero | NotTiny
	case OpSelect:
		return y.Facts & z.Facts
	}
	return 0
}

// factsOfSum goes by this: a sum is -0 only if both terms are, or if it is negative and underflows.
func factsOfSum(x, y Facts) Facts {
	both, either := x&y, x|y
	return both&NotNegative | NotNaN.when(both&(NotNaN|NotNegative) == NotNaN|NotNegative) |
		NotMinusZero.when(either&NotMinusZero != 0 && (either&NotTiny != 0 || both&NotNegative != 0))
}

// factsOfOffset returns what follows from a constant term in a sum or a difference.
func factsOfOffset(x, y *Value) Facts {
	if x.Op == OpConst {
		x, y = y, x
	}
	if !y.IsFinite() {
		return 0
	}
	return x.Facts&NotNaN | NotTiny.when(exponentOf(y.Aux) >= tinyExponent+mantissaBits+1)
}

func signOfProduct(x, y *Value) Facts {
	return signClear.when(x == y || x.Is(signClear) && y.Is(signClear))
}

// TiesAgree reports whether an instruction for which -0 is less than +0 settles a tie as the minimum or maximum v
// does: for its second operand.
func (v *Value) TiesAgree() bool {
	low, high := v.Args[0], v.Args[1]
	if v.Op == OpFMax || v.Op == OpMaxNum {
		low, high = high, low
	}
	return low.Is(NotMinusZero) || high.Is(NotPlusZero)
}

// equalMeansSame reports whether x and y cannot be zeros of different signs.
func equalMeansSame(x, y *Value) bool {
	return (x.Is(NotMinusZero) || y.Is(NotPlusZero)) && (y.Is(NotMinusZero) || x.Is(NotPlusZero))
}
