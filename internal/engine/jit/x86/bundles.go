package x86

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/engine/jit/abi"
	"github.com/welkin-gfx/welkin/internal/engine/jit/regalloc"
	"github.com/welkin-gfx/welkin/internal/ir"
)

// readBundled does all the reads of a bundle at the first. On Zen 3 that beats a gather even for a single read.
func (e *emitter) readBundled(b *regalloc.Bundle, in *regalloc.Instr, dst byte, index operand) {
	if in.Value != b.Reads[0] {
		return
	}
	last := e.program.Leaf(ir.OpUniform, ir.Word, in.Value.Space, b.Most)
	e.op(vpminud, scratch, e.inRegister(index), e.pooled(abi.ReadLimit, last))
	e.quad(movLoad, rdx, e.pooled(abi.ReadStart, last))
	rows := [4]byte{vectorRegister(int32(in.Temps[0])), vectorRegister(int32(in.Temps[1])), vectorRegister(int32(in.Temps[2])), dst}
	// One look ahead in each texture, for each part of the packet, also serves the reads near it.
	e.loadRows(rows, b.Number < e.program.Parts && in.Value.Space >= ir.TextureBuffer)

	// Each of these has two columns of two rows, interleaved.
	pairs := [2][2]byte{{rows[0], scratch}, {rows[2], rows[1]}}
	for i, pair := range pairs {
		e.op(vunpckhps, pair[1], rows[2*i], reg(rows[2*i+1]))
		if b.Most-b.Least >= 2 {
			e.op(vunpcklps, pair[0], rows[2*i], reg(rows[2*i+1]))
		}
	}
	for i, v := range slices.Backward(b.Reads) {
		e.op(vshufps, dst, pairs[0][b.Column(v)/2], reg(pairs[1][b.Column(v)/2]))
		if e.bytes([2]byte{0x44, 0xee}[b.Column(v)%2]); i > 0 {
			e.op(vmovupsStore, dst, 0, e.operand(b.Slots[b.Column(v)]))
		}
	}
}

// lookAhead is how far on, in bytes, the next batch is likely to read. Most textures of floats are read at about the
// pixel's own place, in more rows at once than a processor follows by itself.
const lookAhead = 256 + 48

// loadRows gives each row, in each quad, the four words of one of that quad's lanes. They end at rdx plus that lane's
// index in the scratch register. The indices cross to general registers in pairs, since a way through memory stalls.
func (e *emitter) loadRows(rows [4]byte, prefetch bool) {
	const rotateQuads = 0b00_11_10_01
	borrowed := windows[0]
	for quad := range byte(e.ISA.Lanes / 4) {
		if quad > 0 && e.wide {
			e.op(vshuff32x4, scratch, scratch, reg(scratch))
			e.bytes(rotateQuads)
		} else if quad > 0 {
			e.op(vextracti128, scratch, 0, reg(scratch))
			e.bytes(1)
		}
		for pair, move := range [2]*opcode{vmovqStore, vpextrq} {
			if e.vex(move, 0, scratch, 0, reg(rax)); move == vpextrq {
				e.bytes(1)
			}
			e.scalar(movLoad, borrowed, reg(rax))
			e.quad(shiftBy, shiftRight, reg(rax))
			e.bytes(32)
			if prefetch && quad%2 == 0 { // an odd quad lies beside the one before
				e.prefetch(at(rdx, lookAhead).plus(borrowed, 2))
			}
			for i, index := range [2]byte{borrowed, rax} {
				if row, words := rows[2*pair+i], at(rdx, -4*(regalloc.BundleWords-1)).plus(index, 2); quad == 0 {
					e.op(vbroadcastf128, row, 0, words)
				} else {
					e.op(vinsertf128, row, row, words)
					e.bytes(quad)
				}
			}
		}
	}
	if !e.wide {
		e.openWindow(0)
	}
}
