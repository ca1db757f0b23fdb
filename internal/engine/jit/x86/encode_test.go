package x86

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A listing holds instructions twice: as our bytes, and as text for an assembler.
type listing struct {
	emitter
	text []string
}

func (l *listing) want(format string, args ...any) {
	l.text = append(l.text, fmt.Sprintf(format, args...))
}

// name spells the instructions that are called otherwise in their EVEX forms.
func (l *listing) name(op *opcode) string {
	switch {
	case l.wide && op == vroundps:
		return "vrndscaleps"
	case l.wide && (op == vbroadcastf128 || op == vinsertf128):
		return strings.Replace(op.name, "128", "32x4", 1)
	case l.wide && (op == vpand || op == vpandn || op == vpor || op == vpxor):
		return op.name + "d"
	}
	return op.name
}

func (l *listing) vectors(r, v, m byte) {
	full, half, size := "ymm", "xmm", "ymmword"
	if l.wide {
		full, half, size = "zmm", "ymm", "zmmword"
	}
	name := func(n byte) string { return fmt.Sprint(full, n) }
	sources := map[string]operand{name(m): reg(m), size + " ptr [rbx+rax*4+128]": at(rbx, 128).plus(rax, 2)}
	for _, window := range windows {
		sources[fmt.Sprintf("%s ptr [%s-96]", size, generalNames[window])] = at(window, -96)
	}
	for _, disp := range []int32{4, 64, -128, 508, 512, 8128, 8192, -8256, 1 << 24} {
		sources[fmt.Sprintf("%s ptr [rdi%+d]", size, disp)] = at(rdi, disp)
		if l.wide {
			sources[fmt.Sprintf("dword ptr [rbx%+d]{1to16}", disp)] = at(rbx, disp) | wordFlag
		}
	}
	compared := name(r)
	if l.wide {
		compared = fmt.Sprint("k", r&7)
	}
	for text, o := range sources {
		for _, op := range []*opcode{
			vaddps, vmulps, vsubps, vminps, vdivps, vmaxps, vfmadd132ps, vpaddd, vpsubd, vpmulld,
			vpand, vpandn, vpor, vpxor, vpsrlvd, vpsravd, vpsllvd, vpminsd, vpminud, vpmaxsd, vpmaxud,
			vunpcklps, vunpckhps,
		} {
			l.op(op, r, v, o)
			l.want("%s %s, %s, %s", l.name(op), name(r), name(v), text)
		}
		for _, op := range []*opcode{vsqrtps, vcvtdq2ps, vcvttps2dq} {
			l.op(op, r, 0, o)
			l.want("%s %s, %s", op.name, name(r), text)
		}
		for _, op := range []*opcode{vroundps, vpermilps} {
			l.op(op, r, 0, o)
			l.bytes(9)
			l.want("%s %s, %s, 9", l.name(op), name(r), text)
		}
		l.op(vshufps, r, v, o)
		l.bytes(0x44)
		l.want("vshufps %s, %s, %s, 0x44", name(r), name(v), text)
		to := r
		if l.wide {
			to = r & 7
			l.evex(vblendmps, 3|zeroing, r, v, o)
			l.want("vblendmps %s{k3}{z}, %s, %s", name(r), name(v), text)
			l.evex(vaddps, 5, r, v, o)
			l.want("vaddps %s{k5}, %s, %s", name(r), name(v), text)
			l.compare(ir.OpFLt, 6, to, reg(v), o)
			l.want("vcmpltps %s{k6}, %s, %s", compared, name(v), text)
			for _, op := range []*opcode{vrangeps, vfixupimmps} {
				l.op(op, r, v, o)
				l.bytes(4)
				l.want("%s %s, %s, %s, 4", op.name, name(r), name(v), text)
			}
			l.op(vscalefps, r, v, o)
			l.want("vscalefps %s, %s, %s", name(r), name(v), text)
			l.op(vgetexpps, r, 0, o)
			l.want("vgetexpps %s, %s", name(r), text)
			l.op(vgetmantps, r, 0, o)
			l.bytes(0)
			l.want("vgetmantps %s, %s, 0", name(r), text)
		} else {
			l.op(vblendvps, r, v, o)
			l.bytes(m << 4)
			l.want("vblendvps %s, %s, %s, %s", name(r), name(v), text, name(m))
		}
		for _, op := range []*opcode{vpcmpeqd, vpcmpgtd} {
			l.op(op, to, v, o)
			l.want("%s %s, %s, %s", op.name, compared, name(v), text)
		}
		l.op(vcmpps, to, v, o)
		l.bytes(14)
		l.want("vcmpgtps %s, %s, %s", compared, name(v), text)
		if l.load(r, o); o.word() {
			l.want("vbroadcastss %s, %s", name(r), strings.TrimSuffix(text, "{1to16}"))
			continue
		}
		l.want("vmovups %s, %s", name(r), text)
		l.op(vmovupsStore, r, 0, o)
		l.want("vmovups %s, %s", text, name(r))
	}
	for field, shift := range map[byte]string{2: "vpsrld", 4: "vpsrad", 6: "vpslld"} {
		l.op(vpshiftd, field, r, reg(m))
		l.bytes(23)
		l.want("%s %s, %s, 23", shift, name(r), name(m))
	}
	l.op(vcvtdq2pd, r, 0, reg(m))
	l.want("vcvtdq2pd %s, %s%d", name(r), half, m)
	l.op(vcvttpd2dq, r, 0, reg(m))
	l.want("vcvttpd2dq %s%d, %s", half, r, name(m))
	l.op(vdivpd, r, v, reg(m))
	l.want("vdivpd %s, %s, %s", name(r), name(v), name(m))
	l.op(vbroadcastf128, r, 0, at(rdx, -12).plus(rax, 2))
	l.want("%s %s, [rdx+rax*4-12]", l.name(vbroadcastf128), name(r))
	l.op(vinsertf128, r, v, at(rdx, -12).plus(rax, 2))
	l.bytes(1)
	l.want("%s %s, %s, [rdx+rax*4-12], 1", l.name(vinsertf128), name(r), name(v))
	extract, insert := vextracti128, vinserti128
	if l.wide {
		extract, insert = vextracti64x4, vinserti64x4
		l.op(vshuff32x4, r, v, reg(m))
		l.bytes(0x39)
		l.want("vshuff32x4 %s, %s, %s, 0x39", name(r), name(v), name(m))
		l.evex(vpgatherdd, 7, r, 0, at(rdx, 256).gathered(m))
		l.want("vpgatherdd %s{k7}, [rdx+%s*4+256]", name(r), name(m))
		l.evex(vpscatterdd, 7, r, 0, at(rbx, 4096).gathered(m))
		l.want("vpscatterdd [rbx+%s*4+4096]{k7}, %s", name(m), name(r))
	} else {
		l.op(vpgatherdd, r, v, at(rdx, 256).gathered(m))
		l.want("vpgatherdd %s, [rdx+%s*4+256], %s", name(r), name(m), name(v))
		l.op(vtestps, r, 0, reg(m))
		l.want("vtestps %s, %s", name(r), name(m))
	}
	l.op(extract, r, 0, reg(m))
	l.bytes(1)
	l.want("%s %s%d, %s, 1", extract.name, half, m, name(r))
	l.op(insert, r, v, reg(m))
	l.bytes(1)
	l.want("%s %s, %s, %s%d, 1", insert.name, name(r), name(v), half, m)
}

var generalNames = strings.Fields("rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15")

func (l *listing) masksAndScalars() {
	for _, window := range windows {
		l.quad(lea, window, at(rbx, 448))
		l.want("lea %s, [rbx+448]", generalNames[window])
	}
	for _, op := range []*opcode{kandw, kandnw, korw, kxnorw, kxorw} {
		l.vex(op, 1, 1, 7, reg(4))
		l.want("%s k1, k7, k4", op.name)
	}
	l.vex(kortestw, 0, 5, 0, reg(5))
	l.want("kortestw k5, k5")
	l.vex(kmovw, 0, 2, 0, at(rbx, -4))
	l.want("kmovw k2, [rbx-4]")
	l.vex(kmovwStore, 0, 6, 0, at(rbx, 640))
	l.want("kmovw [rbx+640], k6")
	l.vex(vmovdStore, 0, scratch, 0, reg(rax))
	l.want("vmovd eax, xmm15")
	l.vex(vmovqStore, 0, scratch, 0, reg(rax))
	l.want("vmovq rax, xmm15")
	l.vex(vpextrq, 0, scratch, 0, reg(rax))
	l.bytes(1)
	l.want("vpextrq rax, xmm15, 1")
	l.quad(shiftBy, shiftRight, reg(rax))
	l.bytes(32)
	l.want("shr rax, 32")
	l.prefetch(at(rdx, 304).plus(rcx, 2))
	l.want("prefetcht0 [rdx+rcx*4+304]")
	l.vex(vmxcsr, 0, 2, 0, at(rbx, 48))
	l.want("vldmxcsr [rbx+48]")
	l.quad(movLoad, fuel, at(rbx, 8))
	l.want("mov r12, [rbx+8]")
	l.scalar(movStore, rcx, at(rbx, 1024).plus(rax, 2))
	l.want("mov [rbx+rax*4+1024], ecx")
	l.adjust(subtract, fuel, 1000)
	l.want("sub r12, 1000")
	l.quad(compare, rdi, at(rbx, 32))
	l.want("cmp rdi, [rbx+32]")
	l.scalar(indirect, jumpTo, at(rbx, 16))
	l.want("jmp qword ptr [rbx+16]")
}

// An instruction may have several encodings, so ours and the GNU assembler's are compared once disassembled.
func TestEncodingAgainstAssembler(t *testing.T) {
	if _, err := exec.LookPath("objdump"); err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs GNU binutils for x86-64")
	}
	l := &listing{}
	for _, r := range [][3]byte{{0, 1, 2}, {8, 7, 15}, {3, 14, 9}, {15, 8, 0}} {
		l.vectors(r[0], r[1], r[2])
	}
	l.wide = true
	for _, r := range [][3]byte{{0, 1, 2}, {8, 16, 31}, {17, 31, 9}, {31, 8, 16}, {24, 23, 15}} {
		l.vectors(r[0], r[1], r[2])
	}
	l.masksAndScalars()

	var ours strings.Builder
	for _, b := range l.code {
		fmt.Fprintf(&ours, ".byte %d\n", b)
	}
	got, want := disassemble(t, ours.String()), disassemble(t, strings.Join(l.text, "\n"))
	if len(want) != len(l.text) {
		t.Fatalf("the assembler made %d instructions of %d", len(want), len(l.text))
	}
	for i := range want {
		if i >= len(got) || got[i] != want[i] {
			t.Fatalf("%s: ours reads as %q", l.text[i], got[min(i, len(got)-1)])
		}
	}
}

func disassemble(t *testing.T, source string) (instructions []string) {
	path := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(path+".s", []byte(".intel_syntax noprefix\n"+source+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("as", "-o", path+".o", path+".s").CombinedOutput(); err != nil {
		t.Fatalf("%v: %.600s", err, out)
	}
	out, err := exec.Command("objdump", "-d", "-Mintel", "--no-show-raw-insn", path+".o").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		if _, instruction, found := strings.Cut(line, ":\t"); found {
			instructions = append(instructions, instruction)
		}
	}
	return instructions
}
