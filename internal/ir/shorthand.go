package ir

// Shorthand for the ops that formulas are written in.

func (b *Builder) FAdd(x, y *Value) *Value    { return b.Op2(OpFAdd, x, y) }
func (b *Builder) FSub(x, y *Value) *Value    { return b.Op2(OpFSub, x, y) }
func (b *Builder) FMul(x, y *Value) *Value    { return b.Op2(OpFMul, x, y) }
func (b *Builder) FDiv(x, y *Value) *Value    { return b.Op2(OpFDiv, x, y) }
func (b *Builder) FMA(x, y, z *Value) *Value  { return b.Op3(OpFMA, x, y, z) }
func (b *Builder) FMS(x, y, z *Value) *Value  { return b.Op3(OpFMS, x, y, z) }
func (b *Builder) FNMA(x, y, z *Value) *Value { return b.Op3(OpFNMA, x, y, z) }
func (b *Builder) FMin(x, y *Value) *Value    { return b.Op2(OpFMin, x, y) }
func (b *Builder) FMax(x, y *Value) *Value    { return b.Op2(OpFMax, x, y) }
func (b *Builder) Sqrt(x *Value) *Value       { return b.Op1(OpSqrt, x) }
func (b *Builder) Floor(x *Value) *Value      { return b.Op1(OpFloor, x) }
func (b *Builder) Canon(x *Value) *Value      { return b.Op1(OpCanon, x) }
func (b *Builder) Neg(x *Value) *Value        { return b.Op1(OpNeg, x) }
func (b *Builder) Abs(x *Value) *Value        { return b.Op1(OpAbs, x) }
func (b *Builder) FToI(x *Value) *Value       { return b.Op1(OpFToI, x) }
func (b *Builder) IToF(x *Value) *Value       { return b.Op1(OpIToF, x) }

func (b *Builder) Add(x, y *Value) *Value    { return b.Op2(OpAdd, x, y) }
func (b *Builder) Sub(x, y *Value) *Value    { return b.Op2(OpSub, x, y) }
func (b *Builder) Mul(x, y *Value) *Value    { return b.Op2(OpMul, x, y) }
func (b *Builder) And(x, y *Value) *Value    { return b.Op2(OpAnd, x, y) }
func (b *Builder) Or(x, y *Value) *Value     { return b.Op2(OpOr, x, y) }
func (b *Builder) Xor(x, y *Value) *Value    { return b.Op2(OpXor, x, y) }
func (b *Builder) AndNot(x, y *Value) *Value { return b.Op2(OpAndNot, x, y) }
func (b *Builder) IMin(x, y *Value) *Value   { return b.Op2(OpIMin, x, y) }
func (b *Builder) IMax(x, y *Value) *Value   { return b.Op2(OpIMax, x, y) }

func (b *Builder) Shl(x *Value, count int) *Value { return b.Op2(OpShl, x, b.Int(count)) }
func (b *Builder) Shr(x *Value, count int) *Value { return b.Op2(OpShr, x, b.Int(count)) }
func (b *Builder) Sar(x *Value, count int) *Value { return b.Op2(OpSar, x, b.Int(count)) }

func (b *Builder) FEq(x, y *Value) *Value { return b.Op2(OpFEq, x, y) }
func (b *Builder) FLt(x, y *Value) *Value { return b.Op2(OpFLt, x, y) }
func (b *Builder) FLe(x, y *Value) *Value { return b.Op2(OpFLe, x, y) }
func (b *Builder) Eq(x, y *Value) *Value  { return b.Op2(OpEq, x, y) }
func (b *Builder) Lt(x, y *Value) *Value  { return b.Op2(OpLt, x, y) }

// ULt is x < y, unsigned.
func (b *Builder) ULt(x, y *Value) *Value {
	return b.Lt(b.Xor(x, b.Uint(signBit)), b.Xor(y, b.Uint(signBit)))
}

func (b *Builder) IsNaN(x *Value) *Value { return b.Op2(OpFNe, x, x) }

// Not inverts a mask, or every bit of a word.
func (b *Builder) Not(x *Value) *Value { return b.Xor(x, b.Const(x.Type, True)) }

func (b *Builder) Select(cond, yes, no *Value) *Value { return b.Op3(OpSelect, cond, yes, no) }

// MaskToWord gives a mask's bits as a word, for memory and shuffles. WordToMask undoes it.
func (b *Builder) MaskToWord(x *Value) *Value { return b.Select(x, b.Uint(True), b.Uint(0)) }
func (b *Builder) WordToMask(x *Value) *Value { return b.Lt(x, b.Uint(0)) }
