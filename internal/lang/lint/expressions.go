package lint

import (
	"fmt"
	"math"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// droppedComponents leaves a lone argument alone: vec3(colour) is how one asks for the first three.
func droppedComponents(l *linter) {
	each(l, func(c *tree.Construct) {
		if c.Implicit || c.T.Cols == 0 || len(c.Args) < 2 {
			return
		}
		given := 0
		for _, arg := range c.Args {
			given += arg.Type().Size
		}
		if given <= c.T.Size {
			return
		}
		last := c.Args[len(c.Args)-1]
		kept := last.Type().Size - (given - c.T.Size)
		var notes []diag.Note
		if last.Type().IsVector() {
			notes = append(notes, l.hint("is a call such as dot() or length() missing? If not, write .%s after it", "xyzw"[:kept]))
		}
		l.warn(last.Span(), fmt.Sprintf("%s has room for only %d of this %s's %d components; the rest are dropped",
			c.T, kept, last.Type(), last.Type().Size), notes...)
	})
}

// hashGain is the factor from which a sine's error fills the whole of fract's range: GPUs promise
// about eleven bits.
const hashGain = 1000

func sineHashes(l *linter) {
	each(l, func(call *tree.Builtin) {
		if call.Name != "fract" {
			return
		}
		if gain := sineGain(call.Args[0], maxDefinitions); gain >= hashGain {
			l.warn(call.At, fmt.Sprintf("this hash magnifies the error of a sine %.0f times, so each GPU draws another pattern", gain),
				l.hint("the integer hashes in <welkin/hash.glsl> are the same everywhere"))
		}
	})
}

// maxDefinitions is how many variables are followed back to their initialisers.
const maxDefinitions = 3

// sineGain returns the constant by which e multiplies a sine or a cosine, or 0 if it has none.
func sineGain(e tree.Expr, follow int) float64 {
	switch e := asWritten(e).(type) {
	case *tree.Builtin:
		if e.Name == "sin" || e.Name == "cos" {
			return 1
		}
	case *tree.Ref:
		if follow > 0 && isFixed(e.Var) {
			return sineGain(e.Var.Init, follow-1)
		}
	case *tree.Binary:
		x, y := sineGain(e.X, follow), sineGain(e.Y, follow)
		switch {
		case e.Op == tree.Add || e.Op == tree.Sub:
			return max(x, y)
		case e.Op == tree.Mul && x > 0:
			return x * magnitude(e.Y, maxDefinitions)
		case e.Op == tree.Mul && y > 0:
			return y * magnitude(e.X, maxDefinitions)
		}
	}
	return 0
}

// magnitude returns the size of a number that is written out, or of a vector's first, or else 0.
func magnitude(e tree.Expr, follow int) float64 {
	switch e := e.(type) {
	case *tree.Literal:
		if e.T == types.Float {
			return float64(math.Float32frombits(e.Bits))
		}
		return float64(e.Bits)
	case *tree.Unary:
		return magnitude(e.X, follow)
	case *tree.Construct:
		return magnitude(e.Args[0], follow)
	case *tree.Ref:
		if follow > 0 && isFixed(e.Var) {
			return magnitude(e.Var.Init, follow-1)
		}
	}
	return 0
}

func isFixed(v *tree.Var) bool { return v.Init != nil && !v.Written && v.Storage != tree.Uniform }
