package x86

import (
	"math"

	"github.com/welkin-gfx/welkin/internal/engine/jit/regalloc"
	"github.com/welkin-gfx/welkin/internal/ir"
)

// plain lists the ops that are one instruction, or one and an immediate.
var plain = [ir.NumOps]*opcode{
	ir.OpFAdd: vaddps, ir.OpFSub: vsubps, ir.OpFMul: vmulps, ir.OpFDiv: vdivps, ir.OpFMin: vminps, ir.OpFMax: vmaxps,
	ir.OpSqrt: vsqrtps, ir.OpFToI: vcvttps2dq, ir.OpIToF: vcvtdq2ps,
	ir.OpAdd: vpaddd, ir.OpSub: vpsubd, ir.OpMul: vpmulld, ir.OpAnd: vpand, ir.OpOr: vpor, ir.OpXor: vpxor,
	ir.OpShl: vpsllvd, ir.OpShr: vpsrlvd, ir.OpSar: vpsravd,
	ir.OpIMin: vpminsd, ir.OpIMax: vpmaxsd, ir.OpUMin: vpminud, ir.OpUMax: vpmaxud, ir.OpEq: vpcmpeqd,
}

var (
	roundings = [ir.NumOps]byte{ir.OpRound: 8, ir.OpFloor: 9, ir.OpCeil: 10, ir.OpTrunc: 11}
	shifts    = [ir.NumOps]byte{ir.OpShr: 2, ir.OpSar: 4, ir.OpShl: 6}
	// Each comparison's predicate, and the one for its operands exchanged.
	predicates = [ir.NumOps]*[2]byte{
		ir.OpFEq: {0, 0}, ir.OpFNe: {4, 4}, ir.OpFLt: {1, 14}, ir.OpFLe: {2, 13}, ir.OpFNotLt: {5, 10}, ir.OpFNotLe: {6, 9},
	}
)

func (e *emitter) temps(v *ir.Value) int {
	switch {
	case v.Op == ir.OpDiv:
		return 2
	case e.bundles.Of(v) != nil:
		return e.bundles[v].Temps(v)
	case (v.Op == ir.OpRead || v.Op == ir.OpLoad || v.Op == ir.OpStore) && e.isScattered(v):
		return 1
	}
	return 0
}

func (e *emitter) compute(in *regalloc.Instr) {
	v := in.Value
	dst, x, y, z := e.operand(in.Dst).reg(), e.operand(in.Src[0]), e.operand(in.Src[1]), e.operand(in.Src[2])
	switch op := v.Op; {
	case !op.IsLanewise():
		e.transfer(in, dst, x, y)
	case v.Aux != 0:
		e.marked(v, dst, x, y, z)
	case e.wide && v.Type == ir.Mask && !op.IsComparison():
		e.maskLogic(op, dst, x.reg(), y.reg(), z.reg())
	case op.IsFused():
		e.fused(op, dst, x, y, z)
	case op == ir.OpSelect:
		e.choose(v, dst, x, y, z)
	case shifts[op] != 0 && v.Args[1].Op == ir.OpConst:
		e.shift(op, dst, x, byte(min(v.Args[1].Aux, 32)))
	case roundings[op] != 0:
		e.op(vroundps, dst, 0, x)
		e.bytes(roundings[op])
	case predicates[op] != nil:
		e.compare(op, 0, dst, x, y)
	case op == ir.OpLt:
		e.op(vpcmpgtd, dst, e.inRegister(y), x)
	case op == ir.OpAndNot:
		e.op(vpandn, dst, e.inRegister(y), x)
	case op == ir.OpNeg:
		e.op(vpxor, dst, e.inRegister(x), e.constant(signBit))
	case op == ir.OpAbs:
		e.op(vpand, dst, e.inRegister(x), e.constant(signBit-1))
	case op == ir.OpCanon:
		e.canon(dst, x)
	case op == ir.OpDiv:
		e.divide(dst, e.inRegister(x), e.inRegister(y), vectorRegister(int32(in.Temps[0])), vectorRegister(int32(in.Temps[1])))
	case op.Arity() == 1:
		e.op(plain[op], dst, 0, x)
	case op.IsCommutative() && (x.memory() || !y.memory() && x.reg() < y.reg()): // a low last register saves a byte
		e.op(plain[op], dst, y.reg(), x)
	default:
		e.op(plain[op], dst, e.inRegister(x), y)
	}
}

func (e *emitter) compare(op ir.Op, within masking, dst byte, x, y operand) {
	predicate := predicates[op][0]
	if x.memory() {
		x, y, predicate = y, x, predicates[op][1]
	}
	if e.wide {
		e.evex(vcmpps, within, dst, x.reg(), y)
	} else {
		e.op(vcmpps, dst, x.reg(), y)
	}
	e.bytes(predicate)
}

func (e *emitter) shift(op ir.Op, dst byte, x operand, count byte) {
	e.op(vpshiftd, shifts[op], dst, reg(e.inRegister(x)))
	e.bytes(count)
}

// fused picks among the three forms, which differ in the operand that they overwrite and the one that
// may be in memory.
func (e *emitter) fused(op ir.Op, dst byte, x, y, z operand) {
	const form132, form213, form231 = 0x00, 0x10, 0x20
	emit := func(form, v byte, o operand) {
		instruction := *vfmadd132ps
		instruction.code += form + 2*byte(op-ir.OpFMA)
		e.op(&instruction, dst, v, o)
	}
	if y == reg(dst) || x.memory() {
		x, y = y, x
	}
	switch {
	case z == reg(dst):
		emit(form231, x.reg(), y)
	case x == reg(dst) && y.memory():
		emit(form132, z.reg(), y)
	case x == reg(dst):
		emit(form213, y.reg(), z)
	case y.memory():
		e.load(dst, y)
		emit(form213, x.reg(), z)
	default:
		e.load(dst, z)
		emit(form231, x.reg(), y)
	}
}

func (e *emitter) choose(v *ir.Value, dst byte, cond, yes, no operand) {
	switch {
	case e.wide && v.Args[2].IsConst(0):
		e.evex(vblendmps, masking(cond.reg())|zeroing, dst, scratch, yes)
	case e.wide:
		e.evex(vblendmps, masking(cond.reg()), dst, e.inRegister(no), yes)
	case v.Args[2].IsConst(0):
		e.op(vpand, dst, e.inRegister(cond), yes)
	case v.Args[1].IsConst(0):
		e.op(vpandn, dst, e.inRegister(cond), no)
	default:
		mask := e.inRegister(cond)
		e.op(vblendvps, dst, e.inRegister(no), yes)
		e.bytes(mask << 4)
	}
}

func (e *emitter) maskLogic(op ir.Op, dst, x, y, z byte) {
	switch op {
	case ir.OpAnd:
		e.vex(kandw, 1, dst, x, reg(y))
	case ir.OpOr:
		e.vex(korw, 1, dst, x, reg(y))
	case ir.OpXor:
		e.vex(kxorw, 1, dst, x, reg(y))
	case ir.OpAndNot:
		e.vex(kandnw, 1, dst, y, reg(x))
	case ir.OpSelect:
		e.maskLogic(ir.OpAnd, scratchMask, x, y, 0)
		e.maskLogic(ir.OpAndNot, dst, z, x, 0)
		e.maskLogic(ir.OpOr, dst, dst, scratchMask, 0)
	}
}

// canon flushes a denormal by multiplying, and replaces a NaN.
func (e *emitter) canon(dst byte, x operand) {
	const unordered = 3
	e.op(vmulps, dst, e.inRegister(x), e.constant(math.Float32bits(1)))
	if e.wide {
		e.op(vcmpps, scratchMask, dst, reg(dst))
		e.bytes(unordered)
		e.evex(vblendmps, scratchMask, dst, dst, e.constant(ir.CanonicalNaN))
		return
	}
	e.op(vcmpps, scratch, dst, reg(dst))
	e.bytes(unordered)
	e.op(vblendvps, dst, dst, e.constant(ir.CanonicalNaN))
	e.bytes(scratch << 4)
}

// divide works in doubles, which hold any quotient of two words exactly enough, half a vector at a time.
func (e *emitter) divide(dst, x, y, s, t byte) {
	extract, insert := vextracti128, vinserti128
	if e.wide {
		extract, insert = vextracti64x4, vinserti64x4
	}
	half := func(to, x, y byte) {
		e.op(vcvtdq2pd, s, 0, reg(x))
		e.op(vcvtdq2pd, t, 0, reg(y))
		e.op(vdivpd, s, s, reg(t))
		e.op(vcvttpd2dq, to, 0, reg(s))
	}
	half(dst, x, y)
	e.op(extract, x, 0, reg(s))
	e.bytes(1)
	e.op(extract, y, 0, reg(t))
	e.bytes(1)
	half(s, s, t)
	e.op(insert, dst, dst, reg(s))
	e.bytes(1)
}
