package printer

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// literal spells a scalar so that it reads back to the same bits.
func literal(kind types.Kind, bits uint32) code {
	text := ""
	switch {
	case kind == types.KindBool:
		text = strconv.FormatBool(bits != 0)
	case kind == types.KindUint:
		text = fmt.Sprintf("%du", bits)
	case kind == types.KindFloat:
		text = floatText(bits)
	case bits == 1<<31:
		text = "int(0x80000000u)"
	default:
		text = strconv.Itoa(int(int32(bits)))
	}
	if text[0] == '-' {
		return code{text: text, level: prefix}
	}
	return atom(text)
}

func floatText(bits uint32) string {
	const leastNormal = 0x1p-126
	x := float64(math.Float32frombits(bits))
	switch size := math.Abs(x); {
	case x != 0 && !(leastNormal <= size && size <= math.MaxFloat32):
		return fmt.Sprintf("uintBitsToFloat(0x%08xu)", bits)
	case x != 0 && (size < 1e-5 || size > 1<<32):
		return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(x, 'e', -1, 32))
	case x == math.Trunc(x):
		return strconv.FormatFloat(x, 'f', 1, 32)
	}
	return strconv.FormatFloat(x, 'f', -1, 32)
}

// isFixed reports whether lowering finds an expression constant. That takes in variables that are never written.
func (p *printer) isFixed(e tree.Expr) bool {
	fixed := true
	tree.Walk(e, func(node tree.Node) bool {
		switch n := node.(type) {
		case *tree.Assign, *tree.Step, *tree.Call, *tree.Tap:
			fixed = false
		case *tree.Ref:
			fixed = fixed && p.isFixedVar(n.Var)
		}
		return fixed && !node.(tree.Expr).IsConst()
	})
	return fixed
}

func (p *printer) isFixedVar(v *tree.Var) bool {
	fixed, known := p.fixedVars[v]
	if !known {
		fixed = v.Storage <= tree.Const && !v.Written && v.Init != nil && p.isFixed(v.Init)
		p.fixedVars[v] = fixed
	}
	return fixed
}

// scalars returns the bits of a fixed scalar, vector or matrix, and nil for anything else.
func (p *printer) scalars(e tree.Expr) []uint32 {
	if e.Type().Cols == 0 || !p.isFixed(e) {
		return nil
	}
	return p.constant(e)
}

// value spells a scalar, a vector or a matrix by its bits.
func (w *writer) value(t *types.Type, scalars []uint32) code {
	if t.IsScalar() {
		return w.speller.literal(t.Kind, scalars[0])
	}
	args, same := make([]code, len(scalars)), t.IsVector()
	for i, bits := range scalars {
		args[i], same = w.speller.literal(t.Kind, bits), same && bits == scalars[0]
	}
	if same {
		args = args[:1]
	}
	return w.speller.construct(w, t, slices.Repeat([]*types.Type{types.Vector(t.Kind, 1)}, len(args)), args)
}

// fixedIndex returns an index that is fixed, after clamping.
func (p *printer) fixedIndex(e *tree.Index) (int, bool) {
	bits := p.scalars(e.Index)
	if bits == nil {
		return 0, false
	}
	index := int64(bits[0])
	if e.Index.Type() == types.Int {
		index = int64(int32(bits[0]))
	}
	return int(min(max(index, 0), int64(e.X.Type().Parts()-1))), true
}

// chosen returns the side that a choice takes, if its condition is fixed.
func (p *printer) chosen(e *tree.Choice) tree.Expr {
	switch bits := p.scalars(e.Cond); {
	case bits == nil:
		return nil
	case bits[0] != 0:
		return e.Then
	}
	return e.Else
}
