package param

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// macroBody returns the setting as the body of a macro whose old one looked like a t. A macro has no type, so
// numbers are written the way that the old body was: 2 becomes 2.0 in place of 1.5.
func (s *setting) macroBody(t *types.Type, dialect syntax.Dialect) (string, error) {
	if given, _ := splitConstructor(s.text); s.numbers == nil || given != nil {
		return s.text, nil
	}
	switch size := len(s.numbers); {
	case t.IsVector() || t.IsMatrix():
	case size == 1:
		return s.literal(s.numbers[0], t.Kind, s.text), nil
	case size > 4:
		return "", errors.New("a vector has at most 4 numbers")
	default:
		t = types.Vector(types.KindFloat, size)
	}
	numbers := s.fit(t.Size)
	if numbers == nil {
		return "", fmt.Errorf("it is a %s, which is %d numbers", dialect.TypeName(t), t.Size)
	}
	texts := make([]string, t.Size)
	for i, x := range numbers {
		texts[i] = s.literal(x, t.Kind, floatText(x))
	}
	return dialect.TypeName(t) + "(" + strings.Join(texts, ",") + ")", nil
}

// IsWholeLiteral reports whether text is an integer as a shader writes one.
func IsWholeLiteral(text string) bool {
	t := apparentType(text, syntax.Loose)
	return t.IsScalar() && t.IsInteger()
}

// apparentType returns the type of a body that is one literal or one constructor, whatever brackets and
// signs stand around it. Any other is taken for a float if it has a point, and is otherwise invalid.
func apparentType(body string, dialect syntax.Dialect) *types.Type {
	body = strings.TrimLeft(body, "(+-")
	if t, _ := splitConstructor(body); t != nil {
		return t
	}
	switch literal := strings.TrimRight(body, ")"); {
	case literal == "true" || literal == "false":
		return types.Bool
	case strings.Contains(literal, "."):
		return types.Float
	case literal != "" && unicode.IsDigit(rune(literal[0])):
		if t, _, err := syntax.ParseNumber(literal, dialect); err == nil {
			return t
		}
	}
	return types.Invalid
}

// literal writes one of the setting's numbers as a scalar of that kind, or else as the text given.
func (s *setting) literal(x float64, kind types.Kind, text string) string {
	switch {
	case s.track == nil:
	case s.track.whole && kind != types.KindFloat && kind != types.KindInvalid:
		x = math.Round(x)
	case !s.track.whole && kind != types.KindBool:
		kind = types.KindFloat // also in a frame where it happens to be whole
	}
	switch whole := x == math.Trunc(x); {
	case kind == types.KindBool:
		text = strconv.FormatBool(x != 0)
	case kind == types.KindFloat:
		text = floatText(x)
	case kind == types.KindInt && whole:
		text = strconv.FormatFloat(x, 'f', 0, 64)
	case kind == types.KindUint && whole:
		text = strconv.FormatFloat(x, 'f', 0, 64) + "u"
	}
	if math.Signbit(x) {
		return "(" + text + ")"
	}
	return text
}

func floatText(x float64) string { return strconv.FormatFloat(x, 'e', -1, 32) }
