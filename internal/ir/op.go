package ir

// Op is what an instruction does. Apply defines those that work lane by lane.
// The order matters: passes and back ends test for a kind of op by its range.
type Op uint8

const (
	OpInvalid Op = iota

	// Leaves stand in no region.
	OpConst   // Aux
	OpUndef   // any bits: no active lane reads it
	OpUniform // word Aux of buffer Space

	// Float arithmetic. It reads and writes denormals as zero, and its only NaN is CanonicalNaN.
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFMA  // a*b + c, rounded once
	OpFMS  // a*b - c
	OpFNMA // -(a*b) + c
	OpFNMS // -(a*b) - c
	OpSqrt
	OpExp2   // compound; exact at the integers
	OpFMin   // a < b ? a : b
	OpFMax   // a > b ? a : b
	OpMinNum // compound; a if b is NaN, and otherwise OpFMin
	OpMaxNum
	OpFloor
	OpCeil
	OpTrunc
	OpRound // ties to even
	OpCanon // a, as arithmetic would have made it

	// These keep a float's other bits.
	OpNeg
	OpAbs
	OpBits // a itself, in a place where the shader can see every bit of it

	OpFToI    // towards zero; the lowest integer when out of range or NaN
	OpFToISat // compound; towards zero, saturating, and 0 for NaN
	OpIToF

	OpAdd
	OpSub
	OpMul
	OpDiv // signed; the lowest integer when there is no answer
	OpAnd // the four logical ops take words or masks
	OpOr
	OpXor
	OpAndNot // a &^ b
	OpShl    // a count above 31 shifts every bit out
	OpShr
	OpSar
	OpIMin
	OpIMax
	OpUMin
	OpUMax

	OpFEq
	OpFNe // true for NaN, like the two negations below
	OpFLt
	OpFLe
	OpFNotLt
	OpFNotLe
	OpEq
	OpLt // signed

	OpSelect // a ? b : c

	// Pure, but not lane by lane.
	OpShuffle // lane i of each quad takes lane Aux>>2i&3; a quad is bottom left, right, top left, right
	OpRead    // word Aux+a of buffer Space, or one of the buffer's last four if that is past its end
	OpInput   // plane Aux

	// These stay where they are.
	OpDerivX // only before masking
	OpDerivY
	OpDeclare // variable Space holds nothing of value here, and lives until this region ends
	OpLoad    // word Aux of variable Space, or with an index, word Aux+a, or at most its last
	OpStore   // b, likewise
	OpOutput  // a to plane Aux

	OpParam  // number Aux of a loop or a function
	OpResult // number Aux of a construct or a call
	OpBlock
	OpIf // on a
	OpLoop
	OpBreak
	OpRepeat // Aux is what one pass costs against the loop budget
	OpCall   // Aux likewise

	NumOps
)

type opInfo struct {
	name        string
	arity       int8
	cost        int8 // roughly, issue slots on a vector unit
	commutative bool // in its first two arguments
}

var ops = [NumOps]opInfo{
	OpConst: {name: "const"}, OpUndef: {name: "undef"}, OpUniform: {name: "uniform"},

	OpFAdd: {"fadd", 2, 1, true}, OpFSub: {"fsub", 2, 1, false},
	OpFMul: {"fmul", 2, 1, true}, OpFDiv: {"fdiv", 2, 6, false},
	OpFMA: {"fma", 3, 1, true}, OpFMS: {"fms", 3, 1, true},
	OpFNMA: {"fnma", 3, 1, true}, OpFNMS: {"fnms", 3, 1, true},
	OpSqrt: {"sqrt", 1, 6, false}, OpExp2: {"exp2", 1, 12, false},
	OpFMin: {"fmin", 2, 1, false}, OpFMax: {"fmax", 2, 1, false},
	OpMinNum: {"minnum", 2, 3, false}, OpMaxNum: {"maxnum", 2, 3, false},
	OpFloor: {"floor", 1, 1, false}, OpCeil: {"ceil", 1, 1, false},
	OpTrunc: {"trunc", 1, 1, false}, OpRound: {"round", 1, 1, false},
	OpCanon: {"canon", 1, 0, false},
	OpNeg:   {"neg", 1, 1, false}, OpAbs: {"abs", 1, 1, false}, OpBits: {"bits", 1, 0, false},
	OpFToI: {"ftoi", 1, 1, false}, OpFToISat: {"ftoisat", 1, 6, false}, OpIToF: {"itof", 1, 1, false},

	OpAdd: {"add", 2, 1, true}, OpSub: {"sub", 2, 1, false},
	OpMul: {"mul", 2, 2, true}, OpDiv: {"div", 2, 24, false},
	OpAnd: {"and", 2, 1, true}, OpOr: {"or", 2, 1, true},
	OpXor: {"xor", 2, 1, true}, OpAndNot: {"andnot", 2, 1, false},
	OpShl: {"shl", 2, 1, false}, OpShr: {"shr", 2, 1, false}, OpSar: {"sar", 2, 1, false},
	OpIMin: {"imin", 2, 1, true}, OpIMax: {"imax", 2, 1, true},
	OpUMin: {"umin", 2, 1, true}, OpUMax: {"umax", 2, 1, true},

	OpFEq: {"feq", 2, 1, true}, OpFNe: {"fne", 2, 1, true},
	OpFLt: {"flt", 2, 1, false}, OpFLe: {"fle", 2, 1, false},
	OpFNotLt: {"fnotlt", 2, 1, false}, OpFNotLe: {"fnotle", 2, 1, false},
	OpEq: {"eq", 2, 1, true}, OpLt: {"lt", 2, 1, false},
	OpSelect: {"select", 3, 1, false},

	OpShuffle: {"shuffle", 1, 1, false}, OpRead: {"read", 1, 16, false}, OpInput: {"input", 0, 1, false},
	OpDerivX: {"derivx", 1, 4, false}, OpDerivY: {"derivy", 1, 4, false},
	OpDeclare: {name: "declare"}, OpLoad: {"load", 0, 1, false}, OpStore: {"store", 0, 2, false},
	OpOutput: {"output", 1, 1, false},

	OpParam: {name: "param"}, OpResult: {name: "result"},
	OpBlock: {name: "block"}, OpIf: {"if", 1, 2, false}, OpLoop: {"loop", 0, 2, false},
	OpBreak: {name: "break"}, OpRepeat: {name: "repeat"}, OpCall: {"call", 0, 8, false},
}

func (op Op) String() string { return ops[op].name }

// Arity is the number of arguments; loads and stores aside, it is fixed.
func (op Op) Arity() int { return int(ops[op].arity) }

// Cost is a rough price, in simple instructions.
func (op Op) Cost() int { return int(ops[op].cost) }

// Size is how many simple ops the op stands for. It is more than 1 only for a compound op.
func (op Op) Size() int {
	if op == OpExp2 || op == OpFToISat || op == OpMinNum || op == OpMaxNum {
		return op.Cost()
	}
	return 1
}

func (op Op) IsCommutative() bool { return ops[op].commutative }
func (op Op) IsLeaf() bool        { return op <= OpUniform }
func (op Op) IsArithmetic() bool  { return op >= OpFAdd && op <= OpCanon }
func (op Op) IsFused() bool       { return op >= OpFMA && op <= OpFNMS }
func (op Op) IsComparison() bool  { return op >= OpFEq && op <= OpLt }
func (op Op) IsLanewise() bool    { return op >= OpFAdd && op <= OpSelect }
func (op Op) IsConstruct() bool   { return op >= OpBlock && op <= OpLoop }

// readsFloats reports whether the op sees only the values of its arguments, and not their bits.
func (op Op) readsFloats() bool { return op.IsArithmetic() || op >= OpFEq && op <= OpFNotLe }

// Unguarded returns what is left of OpMinNum or OpMaxNum without its test for a NaN: OpFMin or OpFMax. For any
// other op it returns OpInvalid.
func (op Op) Unguarded() Op {
	if op != OpMinNum && op != OpMaxNum {
		return OpInvalid
	}
	return op - OpMinNum + OpFMin
}

var opposites = [NumOps]Op{
	OpFEq: OpFNe, OpFNe: OpFEq, OpFLt: OpFNotLt, OpFNotLt: OpFLt, OpFLe: OpFNotLe, OpFNotLe: OpFLe,
}

// Opposite returns the comparison of floats that holds where this one fails, or OpInvalid for any other op.
func (op Op) Opposite() Op { return opposites[op] }

// IsPure reports whether the op depends on its arguments alone, and so may run anywhere.
func (op Op) IsPure() bool { return op >= OpFAdd && op <= OpInput }
