package x86

import "encoding/binary"

// General registers.
const (
	rax, rcx, rdx, rbx, rsi, rdi    = 0, 1, 2, 3, 6, 7
	r8, r9, r10, r11, r12, r13, r15 = 8, 9, 10, 11, 12, 13, 15
)

// An opcode is a VEX or EVEX instruction, less its operands.
type opcode struct {
	name   string
	prefix byte // 0 to 3: none, 66, F3, F2
	table  byte // 1 to 3: 0F, 0F38, 0F3A
	code   byte
	w      byte
}

var (
	vmovups      = &opcode{"vmovups", 0, 1, 0x10, 0}
	vmovupsStore = &opcode{"vmovups", 0, 1, 0x11, 0}
	vmovdStore   = &opcode{"vmovd", 1, 1, 0x7e, 0}
	vmovqStore   = &opcode{"vmovq", 1, 1, 0x7e, 1}
	vpextrq      = &opcode{"vpextrq", 1, 3, 0x16, 1}
	vbroadcastss = &opcode{"vbroadcastss", 1, 2, 0x18, 0}
	vaddps       = &opcode{"vaddps", 0, 1, 0x58, 0}
	vmulps       = &opcode{"vmulps", 0, 1, 0x59, 0}
	vsubps       = &opcode{"vsubps", 0, 1, 0x5c, 0}
	vminps       = &opcode{"vminps", 0, 1, 0x5d, 0}
	vdivps       = &opcode{"vdivps", 0, 1, 0x5e, 0}
	vmaxps       = &opcode{"vmaxps", 0, 1, 0x5f, 0}
	vsqrtps      = &opcode{"vsqrtps", 0, 1, 0x51, 0}
	vcmpps       = &opcode{"vcmpps", 0, 1, 0xc2, 0}
	vroundps     = &opcode{"vroundps", 1, 3, 0x08, 0} // vrndscaleps in EVEX
	vcvtdq2ps    = &opcode{"vcvtdq2ps", 0, 1, 0x5b, 0}
	vcvttps2dq   = &opcode{"vcvttps2dq", 2, 1, 0x5b, 0}
	vfmadd132ps  = &opcode{"vfmadd132ps", 1, 2, 0x98, 0}
	vpermilps    = &opcode{"vpermilps", 1, 3, 0x04, 0}
	vblendvps    = &opcode{"vblendvps", 1, 3, 0x4a, 0}
	vblendmps    = &opcode{"vblendmps", 1, 2, 0x65, 0}
	vtestps      = &opcode{"vtestps", 1, 2, 0x0e, 0}

	vpaddd   = &opcode{"vpaddd", 1, 1, 0xfe, 0}
	vpsubd   = &opcode{"vpsubd", 1, 1, 0xfa, 0}
	vpmulld  = &opcode{"vpmulld", 1, 2, 0x40, 0}
	vpand    = &opcode{"vpand", 1, 1, 0xdb, 0}
	vpandn   = &opcode{"vpandn", 1, 1, 0xdf, 0}
	vpor     = &opcode{"vpor", 1, 1, 0xeb, 0}
	vpxor    = &opcode{"vpxor", 1, 1, 0xef, 0}
	vpshiftd = &opcode{"vpshiftd", 1, 1, 0x72, 0} // the register field says which shift
	vpsrlvd  = &opcode{"vpsrlvd", 1, 2, 0x45, 0}
	vpsravd  = &opcode{"vpsravd", 1, 2, 0x46, 0}
	vpsllvd  = &opcode{"vpsllvd", 1, 2, 0x47, 0}
	vpminsd  = &opcode{"vpminsd", 1, 2, 0x39, 0}
	vpminud  = &opcode{"vpminud", 1, 2, 0x3b, 0}
	vpmaxsd  = &opcode{"vpmaxsd", 1, 2, 0x3d, 0}
	vpmaxud  = &opcode{"vpmaxud", 1, 2, 0x3f, 0}
	vpcmpeqd = &opcode{"vpcmpeqd", 1, 1, 0x76, 0}
	vpcmpgtd = &opcode{"vpcmpgtd", 1, 1, 0x66, 0}

	vunpcklps      = &opcode{"vunpcklps", 0, 1, 0x14, 0}
	vunpckhps      = &opcode{"vunpckhps", 0, 1, 0x15, 0}
	vshufps        = &opcode{"vshufps", 0, 1, 0xc6, 0}
	vshuff32x4     = &opcode{"vshuff32x4", 1, 3, 0x23, 0}
	vbroadcastf128 = &opcode{"vbroadcastf128", 1, 2, 0x1a, 0} // vbroadcastf32x4 in EVEX
	vinsertf128    = &opcode{"vinsertf128", 1, 3, 0x18, 0}    // vinsertf32x4 in EVEX

	vrangeps    = &opcode{"vrangeps", 1, 3, 0x50, 0}
	vscalefps   = &opcode{"vscalefps", 1, 2, 0x2c, 0}
	vgetmantps  = &opcode{"vgetmantps", 1, 3, 0x26, 0}
	vgetexpps   = &opcode{"vgetexpps", 1, 2, 0x42, 0}
	vfixupimmps = &opcode{"vfixupimmps", 1, 3, 0x54, 0}

	vpgatherdd  = &opcode{"vpgatherdd", 1, 2, 0x90, 0}
	vpscatterdd = &opcode{"vpscatterdd", 1, 2, 0xa0, 0}

	// For division through doubles. EVEX sets W on those that read doubles.
	vcvtdq2pd     = &opcode{"vcvtdq2pd", 2, 1, 0xe6, 0}
	vcvttpd2dq    = &opcode{"vcvttpd2dq", 1, 1, 0xe6, 1}
	vdivpd        = &opcode{"vdivpd", 1, 1, 0x5e, 1}
	vextracti128  = &opcode{"vextracti128", 1, 3, 0x39, 0}
	vinserti128   = &opcode{"vinserti128", 1, 3, 0x38, 0}
	vextracti64x4 = &opcode{"vextracti64x4", 1, 3, 0x3b, 1}
	vinserti64x4  = &opcode{"vinserti64x4", 1, 3, 0x3a, 1}

	kmovw      = &opcode{"kmovw", 0, 1, 0x90, 0}
	kmovwStore = &opcode{"kmovw", 0, 1, 0x91, 0}
	kandw      = &opcode{"kandw", 0, 1, 0x41, 0}
	kandnw     = &opcode{"kandnw", 0, 1, 0x42, 0}
	korw       = &opcode{"korw", 0, 1, 0x45, 0}
	kxnorw     = &opcode{"kxnorw", 0, 1, 0x46, 0}
	kxorw      = &opcode{"kxorw", 0, 1, 0x47, 0}
	kortestw   = &opcode{"kortestw", 0, 1, 0x98, 0}
	vmxcsr     = &opcode{"vmxcsr", 0, 1, 0xae, 0} // the register field is 2 to load, 3 to store
)

// An operand is a register, or memory at base + index<<scale + disp. It is packed into a word, which Go passes in
// one register: the register or base, the index, the scale, the flags, and four bytes of displacement.
type operand uint64

const (
	memoryFlag  operand = 1 << (24 + iota)
	wordFlag            // the memory is one word: a broadcast, a gathered element, a scalar
	indexedFlag         // it has an index
	vsibFlag            // the index is a vector
)

func reg(n byte) operand               { return operand(n) }
func at(base byte, disp int32) operand { return reg(base) | memoryFlag | operand(disp)<<32 }

func (o operand) plus(index, scale byte) operand {
	return o | operand(index)<<8 | operand(scale)<<16 | indexedFlag
}

// gathered addresses a word for each lane of the index vector.
func (o operand) gathered(index byte) operand { return o.plus(index, 2) | vsibFlag | wordFlag }

func (o operand) reg() byte    { return byte(o) }
func (o operand) index() byte  { return byte(o >> 8) }
func (o operand) scale() byte  { return byte(o >> 16) }
func (o operand) disp() int32  { return int32(o >> 32) }
func (o operand) memory() bool { return o&memoryFlag != 0 }
func (o operand) word() bool   { return o&wordFlag != 0 }
func (o operand) vsib() bool   { return o&vsibFlag != 0 }

// A masking is an EVEX write mask: a register from 1 to 7, and whether other lanes are zeroed.
type masking byte

const zeroing masking = 0x80

type assembler struct {
	code   []byte
	labels []int32
	uses   []labelUse
}

// A labelUse is a 32-bit distance to a label, from its own end.
type labelUse struct{ at, label int32 }

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }
func (a *assembler) int32(n int32)   { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

// put appends the lowest n bytes of a word.
func (a *assembler) put(word uint64, n int) {
	a.code = binary.LittleEndian.AppendUint64(a.code, word)
	a.code = a.code[:len(a.code)-8+n]
}

// modRM encodes the operands, for put. EVEX counts a one-byte displacement in units of the memory operand, 1<<unit.
func modRM(r byte, o operand, unit uint8) (word uint64, n int) {
	word, n = uint64(r&7<<3|o.reg()&7), 1
	if !o.memory() {
		return word | 0xc0, n
	}
	if o&indexedFlag != 0 {
		word, n = uint64(r&7<<3|4)|uint64(o.scale()<<6|o.index()&7<<3|o.reg()&7)<<8, 2
	}
	if short := int8(o.disp() >> unit); int32(short)<<unit == o.disp() {
		return word | 0x40 | uint64(short)<<(8*n), n + 1
	}
	return word | 0x80 | uint64(o.disp())<<(8*n), n + 4
}

// vex encodes op r, v, o. Long is 1 for 256 bits.
func (a *assembler) vex(op *opcode, long, r, v byte, o operand) {
	extensions := r>>3<<7 | o.index()>>3<<6 | o.reg()>>3<<5
	tail := ^v&15<<3 | long<<2 | op.prefix
	if op == vmovqStore || op == vpextrq { // no other op here needs W in this form
		tail |= 0x80
	}
	word, n := 0xc4|uint64(^extensions&0xe0|op.table)<<8|uint64(tail)<<16|uint64(op.code)<<24, 4
	if short := 0xc5 | uint64(^extensions&0x80|tail)<<8 | uint64(op.code)<<16; extensions&0x60|tail&0x80|op.table == 1 {
		word, n = short, 3
	}
	a.put(word, n)
	a.put(modRM(r, o, 0))
}

// evex encodes op r{mask}, v, o at 512 bits.
func (a *assembler) evex(op *opcode, mask masking, r, v byte, o operand) {
	x, top, unit, last := o.reg()>>4, v>>4, uint8(6), 0x40|byte(mask)
	if o.memory() {
		x = o.index() >> 3 & 1
	}
	if o.vsib() {
		top = o.index() >> 4
	}
	if o.word() {
		unit = 2
		if !o.vsib() && op != vbroadcastss {
			last |= 0x10
		}
	}
	a.code = append(a.code, 0x62, ^(r>>3&1<<7|x<<6|o.reg()>>3&1<<5|r>>4<<4)&0xf0|op.table, op.w<<7|^v&15<<3|4|op.prefix, last|^top&1<<3, op.code)
	a.put(modRM(r, o, unit))
}

// scalar encodes a one-byte opcode on the first eight 32-bit general registers; quad does so on 64-bit ones.
func (a *assembler) scalar(code, r byte, o operand) { a.bytes(code); a.put(modRM(r, o, 0)) }

func (a *assembler) quad(code, r byte, o operand) {
	a.bytes(0x48 | r>>3<<2 | o.reg()>>3)
	a.scalar(code, r, o)
}

// One-byte opcodes. The last three take their operation from the register field.
const (
	movStore, movLoad, compare, lea    = 0x89, 0x8b, 0x3b, 0x8d
	withImmediate, shiftBy, indirect   = 0x81, 0xc1, 0xff
	add, subtract, compareWith, jumpTo = 0, 5, 7, 4
	shiftLeft, shiftRight              = 4, 5
)

// prefetch asks for a cache line, and never faults.
func (a *assembler) prefetch(o operand) { a.bytes(0x0f); a.scalar(0x18, 1, o) }

// Conditions of a jump.
const always, below, zero, notZero, notSign = 0, 0x82, 0x84, 0x85, 0x89

func (a *assembler) newLabel() int32 {
	a.labels = append(a.labels, 0)
	return int32(len(a.labels) - 1)
}

func (a *assembler) mark(label int32) { a.labels[label] = int32(len(a.code)) }

func (a *assembler) refer(label int32) {
	a.uses = append(a.uses, labelUse{int32(len(a.code)), label})
	a.int32(0)
}

func (a *assembler) jump(condition byte, label int32) {
	if condition == always {
		a.bytes(0xe9)
	} else {
		a.bytes(0x0f, condition)
	}
	a.refer(label)
}

// addressOf puts a label's address in a general register.
func (a *assembler) addressOf(r byte, label int32) {
	a.bytes(0x48, 0x8d, r<<3|5)
	a.refer(label)
}

func (a *assembler) link() []byte {
	for _, use := range a.uses {
		binary.LittleEndian.PutUint32(a.code[use.at:], uint32(a.labels[use.label]-use.at-4))
	}
	return a.code
}
