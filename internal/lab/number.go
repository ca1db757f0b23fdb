package lab

import (
	"math"
	"strconv"
	"strings"
)

// A Number is a shader's value in a report. JSON has no NaN or infinity, so there they are strings.
type Number float64

func (n Number) MarshalJSON() ([]byte, error) {
	x := float64(n)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return []byte(strconv.Quote(n.String())), nil
	case x == math.Trunc(x) && math.Abs(x) <= 1<<32:
		return strconv.AppendFloat(nil, x, 'f', 0, 64), nil
	case x == float64(float32(x)):
		return strconv.AppendFloat(nil, x, 'g', -1, 32), nil
	}
	return strconv.AppendFloat(nil, x, 'g', -1, 64), nil
}

// String gives four figures, or all those before the point if there are up to nine.
func (n Number) String() string {
	x := float64(n)
	if size := math.Abs(x); size >= 1000 && size < 1e9 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strings.TrimPrefix(strconv.FormatFloat(x, 'g', 4, 64), "+")
}

// Tuple writes one number bare, and several in parentheses.
func Tuple[T any](values []T, text func(T) string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = text(value)
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// Percent writes a share, and never rounds it to none or all.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "<0.1%"
	case share < 1 && share > 0.999:
		return ">99.9%"
	}
	return strings.TrimSuffix(strconv.FormatFloat(100*share, 'f', 1, 64), ".0") + "%"
}
