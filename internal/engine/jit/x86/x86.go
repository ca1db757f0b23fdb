// Package x86 turns a masked program into machine code, for AVX2 with FMA or for AVX-512.
//
//	                AVX2          AVX-512
//	lanes           8             16
//	values          ymm0-14       zmm0-14, zmm16-31
//	masks           as values     k1-6
//	scratch         ymm15         zmm15, k7
//	pool entries    8 words       1 word, broadcast
//
//	rbx  the arena's base      r12  fuel
//	rdi  this packet's lanes   rax, rdx  scratch
//	rcx, rsi, r8-11, r13, r15  windows on the arena, for AVX2
package x86

import (
	"github.com/welkin-gfx/welkin/internal/engine/jit/abi"
	"github.com/welkin-gfx/welkin/internal/engine/jit/regalloc"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/spmd"
)

// An ISA is an instruction set.
type ISA struct {
	Lanes, Vectors, Masks int
}

var (
	AVX2   = ISA{Lanes: 8, Vectors: 15}
	AVX512 = ISA{Lanes: 16, Vectors: 31, Masks: 6}
)

const (
	scratch     = 15
	scratchMask = 7
	fuel        = r12

	// Round to nearest, no exceptions, and denormals read and written as zero.
	floatMode = 0x9fc0
)

type emitter struct {
	assembler
	ISA
	abi.Routine
	program *ir.Program
	listing *regalloc.Listing
	varying []bool
	wide    bool  // AVX-512
	vector  int32 // bytes

	entries   map[entryKey]operand
	bundles   regalloc.Bundles
	places    [regalloc.Kinds][]operand // of each Loc
	variables []int32
	windowed  int32 // offsets in the arena
	staging   int32
	links     int32
	functions []int32 // labels
	suspend   int32
}

// Generate compiles a program whose Canons have been placed. Only AVX-512 can do what Select chooses.
func Generate(p *ir.Program, isa ISA) *abi.Routine {
	e := &emitter{
		ISA: isa, program: p, varying: spmd.Varying(p), wide: isa.Masks > 0, vector: int32(4 * isa.Lanes),
		entries: make(map[entryKey]operand, 64), variables: make([]int32, len(p.Vars)),
	}
	e.Pool = make([]abi.Entry, 0, 64)
	e.bundles = regalloc.FindBundles(p, e.isScattered, 1)
	e.listing = regalloc.Allocate(p, regalloc.Target{Vectors: isa.Vectors, Masks: isa.Masks, Temps: e.temps, Overwrites: overwrites, Bundles: e.bundles})
	e.code, e.labels = make([]byte, 0, 10*len(e.listing.Code)+1024), make([]int32, e.listing.Labels)
	for range p.Funcs {
		e.functions = append(e.functions, e.newLabel())
	}

	e.Size = abi.Alignment
	e.staging = e.reserve(2) // first, for its short displacement
	e.placeOperands()
	e.links = e.reserve((8*len(p.Funcs) + int(e.vector) - 1) / int(e.vector))
	e.coroutine(e.reserve(isa.Vectors + isa.Masks))
	for i := range e.listing.Code {
		e.instruction(&e.listing.Code[i])
	}
	e.Code, e.Start, e.Routine.Lanes = e.link(), int(e.labels[e.functions[p.Main().Index]]), isa.Lanes*p.Parts
	routine := e.Routine
	return &routine
}

// reserve sets aside room for some vectors in the arena, and returns its offset.
func (e *emitter) reserve(vectors int) int32 {
	offset := e.Size
	e.Size += vectors * int(e.vector)
	return int32(offset)
}

// coroutine emits the way in, and the way out: to suspend, with rax the Repeat and rdx where to resume.
func (e *emitter) coroutine(saved int32) {
	eachRegister := func(vector, mask *opcode) {
		done := e.newLabel()
		e.scalar(withImmediate, compareWith, at(rbx, abi.Repeat))
		e.int32(0)
		e.jump(zero, done) // between packets, they hold nothing
		for i := range e.Vectors {
			e.op(vector, vectorRegister(int32(i)), 0, at(rbx, saved+int32(i)*e.vector))
		}
		for i := range e.Masks {
			e.vex(mask, 0, byte(i+1), 0, at(rbx, saved+int32(e.Vectors+i)*e.vector))
		}
		e.mark(done)
	}
	const loadMode, storeMode = 2, 3
	e.vex(vmxcsr, 0, storeMode, 0, at(rbx, abi.TheirMode))
	e.loadEAX(floatMode)
	e.scalar(movStore, rax, at(rbx, abi.OurMode))
	e.vex(vmxcsr, 0, loadMode, 0, at(rbx, abi.OurMode))
	eachRegister(vmovups, kmovw)
	e.quad(movLoad, fuel, at(rbx, abi.Fuel))
	e.quad(movLoad, rdi, at(rbx, abi.Lane))
	e.openWindows()
	e.scalar(indirect, jumpTo, at(rbx, abi.Resume))

	e.suspend = e.newLabel()
	e.mark(e.suspend)
	e.scalar(movStore, rax, at(rbx, abi.Repeat))
	e.quad(movStore, rdx, at(rbx, abi.Resume))
	e.quad(movStore, fuel, at(rbx, abi.Fuel))
	e.quad(movStore, rdi, at(rbx, abi.Lane))
	eachRegister(vmovupsStore, kmovwStore)
	e.vex(vmxcsr, 0, loadMode, 0, at(rbx, abi.TheirMode))
	e.bytes(0xc5, 0xf8, 0x77, 0xc3) // vzeroupper; ret
}

func (e *emitter) loadEAX(n int32) {
	e.bytes(0xb8)
	e.int32(n)
}

func (e *emitter) adjust(operation, r byte, by int32) {
	e.quad(withImmediate, operation, reg(r))
	e.int32(by)
}

// chargeAndJump spends fuel, then goes to the label: at once, or if none is left, on being resumed.
func (e *emitter) chargeAndJump(steps, label, repeat int32) {
	e.adjust(subtract, fuel, steps)
	e.jump(notSign, label)
	e.suspendAt(label, repeat)
}

func (e *emitter) suspendAt(label, repeat int32) {
	e.loadEAX(repeat)
	e.addressOf(rdx, label)
	e.jump(always, e.suspend)
}

func (e *emitter) isMain(function int32) bool { return int(function) == e.program.Main().Index }

func (e *emitter) instruction(in *regalloc.Instr) {
	switch in.Action {
	case regalloc.Compute:
		e.compute(in)
	case regalloc.Move:
		e.move(in.Dst, in.Src[0])
	case regalloc.Label:
		e.mark(in.N)
	case regalloc.Jump:
		if in.Value == nil {
			e.jump(always, in.N)
			return
		}
		e.Repeats = append(e.Repeats, in.Value)
		e.chargeAndJump(int32(in.Value.Aux), in.N, int32(len(e.Repeats)))
	case regalloc.JumpIfAny:
		e.testAndJump(notZero, in)
	case regalloc.JumpIfNone:
		e.testAndJump(zero, in)
	case regalloc.Call:
		// There is no recursion, so each function needs just one place for its way back.
		back := e.newLabel()
		e.adjust(subtract, fuel, int32(in.Value.Aux))
		e.addressOf(rax, back)
		e.quad(movStore, rax, at(rbx, e.links+8*in.N))
		e.jump(always, e.functions[in.N])
		e.mark(back)
	case regalloc.Enter:
		if e.mark(e.functions[in.N]); e.isMain(in.N) {
			e.quad(movStore, fuel, at(rbx, abi.FuelAtStart))
		}
	case regalloc.Return:
		if e.isMain(in.N) {
			e.nextPacket(e.functions[in.N])
		} else {
			e.scalar(indirect, jumpTo, at(rbx, e.links+8*in.N))
		}
	}
}

func (e *emitter) nextPacket(start int32) {
	more := e.newLabel()
	e.adjust(add, rdi, e.vector*int32(e.program.Parts))
	e.quad(compare, rdi, at(rbx, abi.End))
	e.jump(below, more)
	e.suspendAt(start, 0)
	e.mark(more)
	e.chargeAndJump(int32(1+len(e.listing.Code)/128), start, 0)
}

func (e *emitter) testAndJump(condition byte, in *regalloc.Instr) {
	mask := e.operand(in.Src[0])
	if e.wide {
		e.vex(kortestw, 0, mask.reg(), 0, mask)
	} else {
		e.vex(vtestps, 1, mask.reg(), 0, mask)
	}
	e.jump(condition, in.N)
}
