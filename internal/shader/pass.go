package shader

import (
	"crypto/sha256"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// The limits on a declared pass.
const (
	maxSide   = 1 << 16
	maxTexels = 1 << 28
	maxSteps  = 1 << 16
)

// A Pass is one compiled function over the texels of a texture, or over the pixels of the picture.
type Pass struct {
	// Name is unique in its Program, and stays the same when the shader is edited.
	Name string
	// Order sorts the passes as they run. A pass gets this frame's texels from an earlier one, and the previous
	// frame's from itself or a later one.
	Order int
	Unit  *Unit
	// Declared is the pass's pragma, or nil if the pass is one of the host's.
	Declared *lang.Pass
	// Size holds the expressions for the sides of the pass's texture. It is nil if that has the picture's size.
	Size []tree.Expr
	// Checked is the pass's code. Tree is the same, without the globals that it does not need.
	Checked *lang.Result
	Tree    *tree.Program
	// IR takes InputWords words for each lane, and returns what [lower.Result] says.
	IR       *ir.Program
	Discards bool // it can reach a discard

	Uniforms     []Uniform // those that the code reads
	UniformWords int
	// Bindings are the samplers that the code names and that have something behind them, in the order of their
	// buffers. Any other sampler gives opaque black.
	Bindings []Binding
	// Digest is equal for two passes that work out the same from the same uniforms and textures.
	Digest func() [sha256.Size]byte

	source *host.Pass
	form   texture.Layout   // all but the size
	given  map[string]*Pass // what a viewer's samplers read
}

// A Uniform is one that a pass reads.
type Uniform struct {
	lower.Uniform
	Meaning uniform.Meaning
	// Inputs are what a uniform of sizes or of times describes.
	Inputs []Source
}

// A Source is what stands behind a sampler: a pass, or else a picture, or else nothing.
type Source struct {
	Pass    *Pass
	Picture *Picture
}

// A Binding is a sampler, by its name in the source, such as "lights[1].shadow".
type Binding struct {
	Name string
	texture.Sampler
	Source
	// Reads is false if the code only asks for the texture's size.
	Reads bool
}

// ReadsLate reports whether a binding of the pass gives it texels from the previous frame.
func (p *Pass) ReadsLate(b Binding) bool {
	if b.Pass == nil || !b.Reads {
		return false
	}
	return b.Pass.Order > p.Order || b.Pass.Order == p.Order && (p.Declared == nil || p.Declared.Feedback)
}

// Retains reports whether a discarded texel keeps what it held, as on Shadertoy. In a declared pass it is zero.
func (p *Pass) Retains() bool { return p.Discards && p.Declared == nil && !p.source.Clears }

// HasFixedSize reports whether the pass has a size of its own, which does not follow the picture's.
func (p *Pass) HasFixedSize() bool {
	return p.Size != nil && !p.Unit.isRelative(p.Size...)
}

// Form returns the layout of the pass's texture, without its size.
func (p *Pass) Form() texture.Layout { return p.form }

// Plan returns the layout of the pass's texture and its number of steps, for a picture of some size.
func (p *Pass) Plan(width, height int) (layout texture.Layout, steps int, err error) {
	layout, steps = p.form, 1
	layout.Width, layout.Height, layout.Depth = width, height, 1
	if layout.Shape == texture.Cube {
		layout.Width, layout.Height, layout.Depth = host.CubeSide, host.CubeSide, texture.CubeFaces
	}
	if p.Size != nil {
		sides, err := p.numbers(p.Size, width, height)
		if err != nil {
			return layout, 0, err
		}
		sides = append(sides, 1)
		if !(slices.Min(sides) >= 1 && slices.Max(sides) <= maxSide && sides[0]*sides[1]*sides[2] <= maxTexels) {
			size := fmt.Sprintf("%.0fx%.0f", sides[0], sides[1])
			if layout.Shape == texture.Volume {
				size += fmt.Sprintf("x%.0f", sides[2])
			}
			return layout, 0, p.errorf(p.Size[0].Span(), "the size of '%s' comes to %s, but each side must be from 1 to %d, with at most %d texels in all",
				p.samplerName(), size, maxSide, maxTexels)
		}
		layout.Width, layout.Height, layout.Depth = int(sides[0]), int(sides[1]), int(sides[2])
	}
	if p.Declared != nil && p.Declared.Steps != nil {
		count, err := p.numbers([]tree.Expr{p.Declared.Steps}, width, height)
		if err != nil {
			return layout, 0, err
		} else if !(count[0] >= 1 && count[0] <= maxSteps) {
			return layout, 0, p.errorf(p.Declared.Steps.Span(), "'%s' has %.0f steps, but the number must be from 1 to %d", p.Declared.Sampler.Name, count[0], maxSteps)
		}
		steps = int(count[0])
	}
	return layout, steps, nil
}

func (p *Pass) samplerName() string {
	if p.Declared != nil {
		return p.Declared.Sampler.Name
	}
	return p.Name
}

// numbers returns those of a size or of the steps, rounded down.
func (p *Pass) numbers(list []tree.Expr, width, height int) (numbers []float64, err error) {
	values := p.Unit.sizes.at(p.Unit, image.Pt(width, height))
	for _, x := range list {
		if values[x] == nil {
			return nil, p.errorf(x.Span(), "a pass's size and steps must be made of constants, macros, built-in functions and iResolution")
		}
		for _, number := range x.Type().Numbers(values[x]) {
			numbers = append(numbers, math.Floor(number))
		}
	}
	return numbers, nil
}

// sizes keeps the values of the expressions in a unit's pragmas, for the picture's size that was last asked about. They
// are worked out together, since they may share a long chain of constants.
type sizes struct {
	mutex   sync.Mutex
	picture image.Point
	values  map[tree.Expr][]uint32 // nil for an expression that is not constant
}

func (s *sizes) at(unit *Unit, picture image.Point) map[tree.Expr][]uint32 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.values != nil && s.picture == picture {
		return s.values
	}
	var expressions []tree.Expr
	given := map[*tree.Var][]uint32{}
	for _, declared := range append([]*lang.Pass{{Size: unit.Size}}, unit.Passes...) {
		for _, x := range append(slices.Clip(declared.Size), declared.Steps) {
			legal := x != nil
			tree.Walk(x, func(node tree.Node) bool {
				if ref, ok := node.(*tree.Ref); ok && unit.isResolution(ref.Var) {
					given[ref.Var] = Words(ref.Var.Type, nil, float64(picture.X), float64(picture.Y), 1)
				} else if _, calls := node.(*tree.Call); calls || tree.Targets(node) != nil || ok && !ref.Const {
					legal = false
				}
				return legal
			})
			if legal {
				expressions = append(expressions, x)
			}
		}
	}
	s.picture, s.values = picture, map[tree.Expr][]uint32{}
	constant := lower.ConstantsWith(given)
	for _, x := range expressions {
		s.values[x] = constant(x)
	}
	return s.values
}

func (u *Unit) isResolution(v *tree.Var) bool {
	meaning, _ := u.Source.Meaning(v.Name)
	return v.Storage == tree.Uniform && meaning == uniform.Resolution
}

// isRelative reports whether any of a pragma's expressions follows the picture's size.
func (u *Unit) isRelative(list ...tree.Expr) bool {
	return slices.ContainsFunc(list, func(x tree.Expr) bool { return tree.Names(u.isResolution, x) })
}

func (p *Pass) errorf(at diag.Span, format string, args ...any) error {
	return diag.List{p.Unit.Sources.Errorf(diag.Pass, at, format, args...)}
}

// Words writes numbers over the first words of a value, which is made if it is nil. A shader may declare a host's
// uniform with fewer components, or of another kind.
func Words(t *types.Type, words []uint32, numbers ...float64) []uint32 {
	if words == nil {
		words = make([]uint32, t.Size)
	}
	t = t.Element()
	for i, x := range numbers[:min(len(numbers), len(words))] {
		if words[i] = uint32(int64(x)); t.Kind == types.KindFloat {
			words[i] = math.Float32bits(float32(x))
		}
	}
	return words
}
