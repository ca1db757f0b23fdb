package syntax

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// ParseNumber returns the type and the bits of a Number token.
func ParseNumber(text string, dialect Dialect) (*types.Type, uint32, error) {
	if len(text) > MaxTokenLength {
		return nil, 0, fmt.Errorf("this number is longer than the limit of %d characters", MaxTokenLength)
	}
	if dialect == Cg {
		if t, bits := cgNumber(text); t != nil {
			return t, bits, nil
		}
		if whole := strings.TrimRight(text, "lL"); whole != "" {
			text = whole
		}
	}
	hex := len(text) > 1 && text[0] == '0' && text[1]|0x20 == 'x'
	if !hex && strings.ContainsAny(text, ".eEfF") {
		bits, err := parseFloat(text, dialect)
		return types.Float, bits, err
	}
	t, digits, base := types.Int, text, 10
	if text[len(text)-1]|0x20 == 'u' {
		t, digits = types.Uint, text[:len(text)-1]
	}
	if hex {
		digits, base = digits[2:], 16
	} else if digits[0] == '0' {
		base = 8
	}
	value, err := strconv.ParseUint(digits, base, 32)
	switch {
	case err == nil:
		return t, uint32(value), nil
	case errors.Is(err, strconv.ErrRange):
		return nil, 0, fmt.Errorf("%s does not fit in 32 bits; a float needs a decimal point", text)
	case base == 8 && strings.Trim(digits, "0123456789") == "":
		return nil, 0, fmt.Errorf("%s starts with 0, so it is octal and cannot have the digit 8 or 9", text)
	}
	return nil, 0, notANumber(text)
}

func parseFloat(text string, dialect Dialect) (uint32, error) {
	digits := text
	if text[len(text)-1]|0x20 == 'f' {
		digits = text[:len(text)-1]
		if !dialect.Strict() {
			digits = strings.TrimSuffix(strings.TrimSuffix(digits, "l"), "L")
		}
	}
	// Beyond the range of a float the value is an infinity, as GLSL says.
	value, err := strconv.ParseFloat(digits, 32)
	if errors.Is(err, strconv.ErrSyntax) || strings.Contains(digits, "_") {
		return 0, notANumber(text)
	}
	if dialect.Strict() && !strings.ContainsAny(digits, ".eE") {
		return 0, fmt.Errorf("a float needs a decimal point: write %s.0", digits)
	}
	return math.Float32bits(float32(value)), nil
}

func notANumber(text string) error {
	return fmt.Errorf("'%s' is not a number, and a name cannot start with a digit", text)
}
