package trace

import (
	"math"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// maxScalars is how much of an array or a struct is logged.
const maxScalars = 18

// partsOf returns how many fields, elements or columns a type has, which for a scalar is none.
func partsOf(t *types.Type) int {
	if t.IsScalar() || t.Kind == types.KindSampler {
		return 0
	}
	return t.Parts()
}

// scalarsOf returns the leading scalars of x, each as a float that has its bits.
func scalarsOf(x tree.Expr) (scalars []tree.Expr) {
	var add func(x tree.Expr)
	add = func(x tree.Expr) {
		t := x.Type()
		for i := 0; i < partsOf(t) && len(scalars) < maxScalars; i++ {
			add(lab.Part(x, i))
		}
		switch {
		case partsOf(t) > 0:
		case t.Kind == types.KindSampler:
			scalars = append(scalars, lab.Float(0))
		case t.Kind == types.KindInt || t.Kind == types.KindUint:
			scalars = append(scalars, &tree.Builtin{Typed: tree.Typed{T: types.Float}, Name: t.Name + "BitsToFloat", Args: []tree.Expr{x}})
		default:
			scalars = append(scalars, lab.Make(types.Float, x))
		}
	}
	add(x)
	return scalars
}

// A Value is what a name held. Its Scalars are in the order of its fields, elements and columns.
type Value struct {
	Name    string       `json:"name,omitempty"`
	Type    string       `json:"type"`
	Scalars []lab.Number `json:"value"`

	text string
}

// decode takes a value from the front of some scalars, and returns the rest.
func (v value) decode(scalars []float32) (Value, []float32) {
	decoded := Value{Name: v.name, Type: v.t.Name}
	var read func(t *types.Type) string
	read = func(t *types.Type) string {
		if partsOf(t) == 0 {
			number, text := decodeScalar(t, scalars[len(decoded.Scalars)])
			decoded.Scalars = append(decoded.Scalars, number)
			return text
		}
		var parts []string
		for i := range partsOf(t) {
			if len(decoded.Scalars) == maxScalars {
				parts = append(parts, "…")
				break
			} else if t.Kind == types.KindStruct {
				parts = append(parts, t.Fields[i].Name+": "+read(t.Part(i)))
			} else {
				parts = append(parts, read(t.Part(i)))
			}
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	decoded.text = read(v.t)
	return decoded, scalars[len(decoded.Scalars):]
}

func decodeScalar(t *types.Type, x float32) (lab.Number, string) {
	whole := int64(math.Float32bits(x))
	switch t.Kind {
	case types.KindSampler:
		return 0, t.Name
	case types.KindBool:
		return lab.Number(x), strconv.FormatBool(x != 0)
	case types.KindFloat:
		return lab.Number(x), lab.Number(x).String()
	case types.KindInt:
		whole = int64(int32(whole))
	}
	return lab.Number(whole), strconv.FormatInt(whole, 10)
}

// decode takes a site's values from the front of a log, and says how many records they fill.
// It returns 0 if the log ends too soon.
func (s site) decode(log []record) (values []Value, records int) {
	size := 0
	for _, v := range s.values {
		size += min(v.t.Size, maxScalars)
	}
	if records = max((size+2)/3, 1); records > len(log) {
		return nil, 0
	}
	var scalars []float32
	for _, r := range log[:records] {
		scalars = append(scalars, r[1:]...)
	}
	values = make([]Value, len(s.values))
	for i, v := range s.values {
		values[i], scalars = v.decode(scalars)
	}
	return values, records
}
