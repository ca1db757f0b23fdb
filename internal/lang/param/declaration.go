package param

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A Declaration is a parameter as one pass has it, before any setting.
type Declaration struct {
	Name string
	At   diag.Span   // of the name
	Type *types.Type // of a macro, what its body looks like, which may be types.Invalid
	// Live is set for a uniform. Any other parameter is compiled in.
	Live bool
	Init tree.Expr // of a variable; it may be nil

	variable *tree.Var // nil for a macro
	body     string
	dialect  syntax.Dialect
}

// A Recorder applies settings to one compilation, and lists the parameters that it meets.
type Recorder struct {
	Settings Settings
	Declared []*Declaration
}

// Variable records a global, and gives it the value that is set for it, unless it is a uniform.
func (r *Recorder) Variable(v *tree.Var) {
	if v.Storage != tree.Const && v.Storage != tree.Uniform && v.Storage != tree.Global || v.Type == types.Invalid {
		return
	}
	r.Declared = append(r.Declared, &Declaration{Name: v.Name, At: v.At, Type: v.Type, Live: v.Storage == tree.Uniform, Init: v.Init, variable: v})
	if words := r.Settings.Words(v); words != nil && v.Storage != tree.Uniform {
		v.Init = Literal(v.Type, words, v.At)
	}
}

// Finish follows the checking. Cg makes an ordinary variable of a uniform that has no value and is written to.
func (r *Recorder) Finish() {
	for _, d := range r.Declared {
		if v := d.variable; d.Live && v.Storage == tree.Global && v.Init == nil {
			if d.Live = false; r.Settings.Words(v) != nil {
				v.Init = Literal(v.Type, r.Settings.Words(v), v.At)
			}
		}
	}
}

// Macro records a macro, and returns its new body if one is set.
func (r *Recorder) Macro(name string, at diag.Span, body string, dialect syntax.Dialect) (string, bool) {
	d := &Declaration{Name: name, At: at, Type: apparentType(body, dialect), body: body, dialect: dialect}
	r.Declared = append(r.Declared, d)
	// A macro that is set to its own name stays as it is written.
	if one := r.Settings.find(name); one != nil && one.text != name {
		body, err := one.macroBody(d.Type, dialect)
		return body, err == nil
	}
	return "", false
}

// Check says what is wrong with the value that is set for a parameter, if anything.
func (s Settings) Check(d *Declaration) (err error) {
	one := s.find(d.Name)
	switch {
	case one == nil:
	case d.IsMacro():
		_, err = one.macroBody(d.Type, d.dialect)
	default:
		_, err = one.words(d.Type)
	}
	if err != nil {
		return fmt.Errorf("cannot set %s to %q: %w", one.name, one.text, err)
	}
	return nil
}

// IsMacro tells a macro from a variable.
func (d *Declaration) IsMacro() bool { return d.variable == nil }

// IsVariable reports whether the parameter is a global that is neither a constant nor a uniform.
func (d *Declaration) IsVariable() bool {
	return !d.IsMacro() && !d.Live && d.variable.Storage == tree.Global
}

// IsWhole reports whether the parameter holds integers.
func (d *Declaration) IsWhole() bool { return d.Type.IsInteger() }

// MacroNumbers returns the numbers that a macro's body consists of, or nil if it is other code.
func (d *Declaration) MacroNumbers() []float64 {
	body := d.body
	for strings.HasPrefix(body, "(") && strings.HasSuffix(body, ")") {
		body = body[1 : len(body)-1]
	}
	written := setting{numbers: sourceNumbers(body)}
	if written.numbers == nil || d.Type == types.Invalid {
		return nil
	}
	return written.fit(d.Type.Size)
}

// Outside returns a number that is set for a parameter, at any of its keys, and that lies outside a range.
func (s Settings) Outside(name string, bounds []float64) (x float64, found bool) {
	one := s.find(name)
	if one == nil || bounds == nil {
		return 0, false
	}
	numbers := one.numbers
	if one.track != nil {
		numbers = slices.Concat(one.track.values...)
	}
	i := slices.IndexFunc(numbers, func(x float64) bool { return float32(x) < float32(bounds[0]) || float32(x) > float32(bounds[1]) })
	if i < 0 {
		return 0, false
	}
	return numbers[i], true
}
