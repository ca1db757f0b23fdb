package arm64

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
	"github.com/welkin-gfx/welkin/internal/ir/spmd"
)

type formula func(b mathlib.Builder, x, y *ir.Value) *ir.Value

// prepared returns the lanewise ops that are left of a formula.
func prepared(f formula) (ops []*ir.Value) {
	b := ir.NewBuilder(ir.NewProgram(), true)
	b.Func("main", nil, nil, func([]*ir.Value, ir.Slot, *ir.Label) {
		b.Output(0, f(mathlib.Builder{Builder: b}, b.Input(0), b.Input(1)))
	})
	b.Program.Expand(Native)
	spmd.PlaceCanons(b.Program)
	Select(b.Program)
	b.Program.Walk(func(v *ir.Value) {
		if v.Op.IsLanewise() && v.Op != ir.OpCanon {
			ops = append(ops, v)
		}
	})
	return ops
}

// The engine's suite shows that these keep their bits. This shows that they are found.
func TestIdiomsAreFound(t *testing.T) {
	type (
		builder = mathlib.Builder
		value   = *ir.Value
	)
	for name, c := range map[string]struct {
		formula formula
		count   int
		marks   uint32 // of the last op
	}{
		"int(x)":             {func(b builder, x, _ value) value { return b.FloatToInt(x) }, 1, native},
		"max(x, 0.)":         {func(b builder, x, _ value) value { return b.Max(x, b.Float(0)) }, 1, ignoresNaN | xMaySignal},
		"min(x - 1., y + x)": {func(b builder, x, y value) value { return b.Min(b.FSub(x, b.Float(1)), b.FAdd(y, x)) }, 3, ignoresNaN},
		"x * y":              {func(b builder, x, y value) value { return b.FMul(x, y) }, 1, nearUnderflow},
		"x * floor(y)":       {func(b builder, x, y value) value { return b.FMul(x, b.Floor(y)) }, 2, 0},
		"x * y + 1e-3":       {func(b builder, x, y value) value { return b.FMA(x, y, b.Float(1e-3)) }, 1, 0},
		"x * y + 1e-33":      {func(b builder, x, y value) value { return b.FMA(x, y, b.Float(1e-33)) }, 1, nearUnderflow},
	} {
		if ops := prepared(c.formula); len(ops) != c.count || ops[len(ops)-1].Aux != c.marks {
			t.Errorf("%s has %d ops, and marks %b", name, len(ops), ops[len(ops)-1].Aux)
		}
	}
}

func exact(bits uint32) *big.Float {
	return new(big.Float).SetPrec(640).SetFloat64(float64(math.Float32frombits(bits)))
}

// A product is in the window if the IR gives the smallest normal number for less than that.
func TestConstantsThatReachTheWindow(t *testing.T) {
	dice, reaching := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		k := float32(math.Ldexp(1+dice.Float64(), -dice.IntN(40)-1))
		factor, nearest, want := math.Float32bits(k), math.Float32bits(0x1p-126/k), false
		for x := nearest - 2; x <= nearest+2; x++ {
			want = want || ir.Fold(ir.OpFMul, x, factor, 0) == smallest && exact(0).Mul(exact(x), exact(factor)).Cmp(exact(smallest)) < 0
		}
		if reachesWindow(&ir.Value{Op: ir.OpConst, Aux: factor}) != want {
			t.Fatalf("for %g, want %t", k, want)
		}
		if want {
			reaching++
		}
	}
	if reaching < 1000 || reaching > 4000 {
		t.Errorf("%d constants reach it, which shows little", reaching)
	}
}
