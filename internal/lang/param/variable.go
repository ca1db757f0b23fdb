package param

import (
	"errors"
	"fmt"
	"math"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// Words returns the value that is set for a variable, or nil if none is set that fits it.
func (s Settings) Words(v *tree.Var) []uint32 {
	if one := s.find(v.Name); one != nil {
		words, _ := one.words(v.Type)
		return words
	}
	return nil
}

func (s *setting) words(t *types.Type) (words []uint32, err error) {
	numbers := s.fit(t.Size)
	switch {
	case t.Kind == types.KindSampler:
		return nil, fmt.Errorf("it is a %s, which is bound to a channel and not set", t)
	case t.IsOpaque():
		return nil, errors.New("it holds a sampler, which is bound to a channel and not set")
	case numbers == nil && t == types.Bool:
		return nil, errors.New("a value of type bool is true or false")
	case numbers == nil && t.IsScalar():
		return nil, fmt.Errorf("a value of type %s is one number", t)
	case numbers == nil && t.Kind == types.KindFloat && t.IsVector() && t.Rows > 2:
		return nil, fmt.Errorf("a value of type %s is %d numbers with commas between them, or a colour such as #ff8800", t, t.Size)
	case numbers == nil || t.IsMatrix() && len(s.numbers) == 1:
		return nil, fmt.Errorf("a value of type %s is %d numbers with commas between them", t, t.Size)
	}
	for part := range t.Scalars() {
		x := numbers[len(words)]
		if part.Kind == types.KindFloat {
			words = append(words, math.Float32bits(float32(x)))
			continue
		}
		if s.track != nil {
			x = math.Round(x)
		}
		if lowest, highest := wholeRange(part.Kind); x != math.Trunc(x) || x < lowest || x > highest {
			return nil, fmt.Errorf("a value of type %s is whole, from %.0f to %.0f", part, lowest, highest)
		}
		words = append(words, uint32(int64(x)))
	}
	return words, nil
}

func wholeRange(kind types.Kind) (lowest, highest float64) {
	switch kind {
	case types.KindBool:
		return 0, 1
	case types.KindUint:
		return 0, math.MaxUint32
	}
	return math.MinInt32, math.MaxInt32
}

// Literal returns a constant expression of any type, from its words.
func Literal(t *types.Type, words []uint32, at diag.Span) tree.Expr {
	construct := &tree.Construct{Typed: tree.Typed{At: at, T: t, Const: true}}
	for i := range t.Len + len(t.Fields) {
		part := t.Part(i)
		construct.Args, words = append(construct.Args, Literal(part, words[:part.Size], at)), words[part.Size:]
	}
	for _, bits := range words {
		construct.Args = append(construct.Args, &tree.Literal{Typed: tree.Typed{At: at, T: types.Vector(t.Kind, 1), Const: true}, Bits: bits})
	}
	return construct
}
