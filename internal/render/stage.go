package render

import (
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A lane's inputs are its pixel's centre.
const xPlane, yPlane = 0, 1

// sizeBuffer holds the picture's width and height, as floats.
const sizeBuffer = ir.TextureBuffer

// A stage connects a shader to the planes of a batch. The outputs are four floats, or one word of four bytes.
type stage struct{ floats bool }

func (stage) Input(b mathlib.Builder, v *tree.Var) []*ir.Value {
	x, y := b.Input(xPlane), b.Input(yPlane)
	switch v.Name {
	case "gl_FragCoord":
		return []*ir.Value{x, y, b.Float(0.5), b.Float(1)}
	case "gl_FrontFacing":
		return []*ir.Value{b.Bool(true)}
	case "v_texcoord":
		if v.Type.IsVector() && v.Type.Kind == types.KindFloat {
			return []*ir.Value{b.FDiv(x, b.Uniform(sizeBuffer, 0)), b.FDiv(y, b.Uniform(sizeBuffer, 1))}
		}
	}
	return nil
}

func (s stage) Output(b mathlib.Builder, colour [4]*ir.Value, discarded *ir.Value) {
	packed := b.Uint(0)
	for i, component := range colour {
		if s.floats {
			b.Output(i, b.Select(discarded, b.Float(0), component))
		} else {
			packed = b.Or(packed, b.Shl(b.Normalised(component, 0, 255), 8*i))
		}
	}
	if !s.floats {
		b.Output(0, b.Select(discarded, b.Uint(0), packed))
	}
}
