package ir

import "math/bits"

const (
	floatOne = 0x3f800000
	floatTwo = 0x40000000
	mantissa = 0x007fffff
)

// simplify returns something cheaper than op(x, y, z), or nil. Every rule keeps every bit of the
// result for every input: x+0 stays where it may turn -0 into 0, and x*0 always does.
func (b *Builder) simplify(op Op, x, y, z *Value) *Value {
	switch {
	case op == OpSelect:
		return b.simplifySelect(x, y, z)
	case op.IsComparison():
		return b.simplifyComparison(op, x, y)
	case op.IsFused():
		return b.simplifyFused(op, x, y, z)
	case op >= OpAnd && op <= OpAndNot:
		return b.simplifyLogic(op, x, y)
	case op >= OpAdd:
		return b.simplifyInteger(op, x, y)
	}
	return b.simplifyFloat(op, x, y)
}

func (b *Builder) simplifyFloat(op Op, x, y *Value) *Value {
	switch op {
	case OpFAdd:
		switch {
		case y.IsConst(signBit), y.IsConst(0) && x.Is(NotMinusZero):
			return b.Canon(x)
		case y.Is(NotMinusZero) && x.Op == OpFAdd && x.Args[1].IsConst(0):
			// This sum is the same for either zero. So the offsets of nested filters come to fewer texels.
			return b.FAdd(x.Args[0], y)
		case y.Op == OpNeg:
			return b.FSub(x, y.Args[0])
		case x.Op == OpNeg:
			return b.FSub(y, x.Args[0])
		}
	case OpFSub:
		switch {
		case y.IsConst(0):
			return b.Canon(x)
		case y.Op == OpNeg:
			return b.FAdd(x, y.Args[0])
		}
	case OpFMul:
		switch {
		case y.IsConst(floatOne):
			return b.Canon(x)
		case y.IsConst(floatTwo):
			return b.FAdd(x, x) // adders are less busy than multipliers, and it needs no constant
		case x.Op == OpNeg && (y.Op == OpNeg || y.Fixed):
			return b.FMul(x.Args[0], b.Neg(y))
		case x == y && x.Op == OpAbs:
			return b.FMul(x.Args[0], x.Args[0])
		}
	case OpFDiv:
		// The reciprocal of a power of two is exact, while it stays a normal number.
		if exponent := y.Aux &^ signBit >> 23; y.Op == OpConst && y.Aux&mantissa == 0 && exponent >= 1 && exponent <= 253 {
			return b.FMul(x, b.FDiv(b.Float(1), y))
		}
	case OpMinNum, OpMaxNum:
		// FMin and FMax already ignore a NaN in their first operand.
		if y.Is(NotNaN) {
			return b.Op2(op.Unguarded(), x, y)
		} else if x.Is(NotNaN) && equalMeansSame(x, y) {
			return b.Op2(op.Unguarded(), y, x)
		}
	case OpCanon:
		// Machine code mends a NaN that can be seen. That is cheaper after a choice than for each thing chosen.
		if x.Is(Canonical) && x.Op != OpSelect && x.Op != OpResult {
			return x
		}
	case OpFloor, OpCeil, OpTrunc, OpRound:
		if x.Op >= OpFloor && x.Op <= OpRound || x.Op == OpIToF {
			return x
		}
	case OpNeg:
		if x.Op == OpNeg {
			return x.Args[0]
		}
	case OpAbs:
		if x.Op == OpNeg || x.Op == OpAbs {
			return b.Abs(x.Args[0])
		} else if x.Is(Canonical | signClear) {
			return x
		}
	}
	return nil
}

// simplifyFused moves negations into the op, whose four forms are numbered by their two signs.
func (b *Builder) simplifyFused(op Op, x, y, z *Value) *Value {
	const negatesAddend, negatesProduct = 1, 2
	signs := op - OpFMA
	switch {
	case x.Op == OpConst && y.Op == OpConst && wide(Fold(OpFMul, x.Aux, y.Aux, 0)) == wide(x.Aux)*wide(y.Aux):
		// The product is exact, so there is only one rounding either way.
		product := b.FMul(x, y)
		if signs&negatesProduct != 0 {
			product = b.Neg(product)
		}
		if signs&negatesAddend != 0 {
			return b.FSub(product, z)
		}
		return b.FAdd(product, z)
	case x.Op == OpNeg:
		return b.Op3(OpFMA+(signs^negatesProduct), x.Args[0], y, z)
	case y.Op == OpNeg:
		return b.Op3(OpFMA+(signs^negatesProduct), x, y.Args[0], z)
	case z.Op == OpNeg:
		return b.Op3(OpFMA+(signs^negatesAddend), x, y, z.Args[0])
	case y.IsConst(floatOne | signBit):
		return b.Op3(OpFMA+(signs^negatesProduct), x, b.Float(1), z)
	case y.IsConst(floatOne) && op == OpFMA:
		return b.FAdd(x, z)
	case y.IsConst(floatOne) && op == OpFMS:
		return b.FSub(x, z)
	case y.IsConst(floatOne) && op == OpFNMA:
		return b.FSub(z, x)
	}
	return nil
}

func (b *Builder) simplifyInteger(op Op, x, y *Value) *Value {
	if y.Op != OpConst {
		if x == y && op >= OpIMin {
			return x
		}
		return nil
	}
	switch n := y.Aux; {
	case n == 0 && (op == OpAdd || op == OpSub || op == OpShl || op == OpShr || op == OpSar):
		return x
	case op == OpSub:
		return b.Add(x, b.Uint(-n))
	case op == OpMul && n == 0:
		return y
	case op == OpMul && n&(n-1) == 0:
		return b.Shl(x, bits.TrailingZeros32(n))
	case op == OpDiv && int32(n) > 0 && n&(n-1) == 0:
		// A negative dividend is biased so that the shift rounds towards zero.
		return b.Sar(b.Add(x, b.And(b.Sar(x, 31), b.Uint(n-1))), bits.TrailingZeros32(n))
	case (op == OpAdd || op == OpMul) && x.Op == op && x.Args[1].Op == OpConst:
		return b.Op2(op, x.Args[0], b.Op2(op, x.Args[1], y))
	}
	return nil
}

// inverse returns what x is the negation of, or nil.
func inverse(x *Value) *Value {
	if x.Op == OpXor && x.Args[1].IsConst(True) {
		return x.Args[0]
	}
	return nil
}

func (b *Builder) simplifyLogic(op Op, x, y *Value) *Value {
	none, all := y.IsConst(0), y.IsConst(True)
	switch op {
	case OpAnd:
		switch {
		case none:
			return y
		case all || x == y:
			return x
		case inverse(y) != nil:
			return b.AndNot(x, inverse(y))
		case inverse(x) != nil:
			return b.AndNot(y, inverse(x))
		}
	case OpOr:
		switch {
		case all:
			return y
		case none || x == y:
			return x
		}
	case OpXor:
		switch {
		case none:
			return x
		case x == y:
			return b.Const(x.Type, 0)
		case y.Op == OpConst && x.Op == OpXor && x.Args[1].Op == OpConst:
			return b.Xor(x.Args[0], b.Xor(x.Args[1], y))
		case all && x.Op.Opposite() != OpInvalid:
			return b.Op2(x.Op.Opposite(), x.Args[0], x.Args[1])
		}
	case OpAndNot:
		switch {
		case none || x.IsConst(0):
			return x
		case all || x == y:
			return b.Const(x.Type, 0)
		case x.IsConst(True):
			return b.Not(y)
		case inverse(y) != nil:
			return b.And(x, inverse(y))
		}
	}
	return nil
}

func (b *Builder) simplifyComparison(op Op, x, y *Value) *Value {
	switch {
	case x == y && (op == OpEq || op == OpLt):
		return b.Bool(op == OpEq)
	case x == y && op == OpFNe && x.Is(NotNaN):
		return b.Bool(false)
	case x.Op == OpSelect && y.Op == OpConst && x.Args[1].Op == OpConst && x.Args[2].Op == OpConst:
		return b.Select(x.Args[0], b.Op2(op, x.Args[1], y), b.Op2(op, x.Args[2], y))
	case op >= OpFLt && op <= OpFNotLe:
		return b.compareSquares(op, x, y)
	}
	return nil
}

func (b *Builder) simplifySelect(cond, yes, no *Value) *Value {
	switch {
	case cond.IsConst(True) || no.Op == OpUndef || yes == no:
		return yes
	case cond.IsConst(0) || yes.Op == OpUndef:
		return no
	case inverse(cond) != nil:
		return b.Select(inverse(cond), no, yes)
	case yes.Op == OpSelect && yes.Args[0] == cond:
		return b.Select(cond, yes.Args[1], no)
	case no.Op == OpSelect && no.Args[0] == cond:
		return b.Select(cond, yes, no.Args[2])
	case yes.Type == Mask:
		return b.Or(b.And(cond, yes), b.AndNot(no, cond))
	case cond.Op == OpFLt && yes.Is(Canonical) && no.Is(Canonical):
		if low, high := cond.Args[0], cond.Args[1]; low == withoutCanon(yes) && high == withoutCanon(no) {
			return b.FMin(yes, no)
		} else if high == withoutCanon(yes) && low == withoutCanon(no) {
			return b.FMax(yes, no)
		}
	}
	return nil
}
