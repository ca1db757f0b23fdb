package shader

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A Parameter is a global or a macro of the shader's own whose value is numbers.
type Parameter struct {
	Name string
	Type *types.Type
	// Default is the value in the source, whatever is set. A uniform that has none is zeros.
	Default []float64
	param.Annotation
	// Live is set for a uniform, which can change with no compiling, unless it also selects code.
	Live bool
	// Bare is set for a uniform that has no value in the source.
	Bare bool
	// Variable is set for a global that is neither a constant nor a uniform.
	Variable bool
	// Repeated is set if the name is declared in more than one place, as it may be by two tabs. This is the first.
	Repeated bool
}

// maxParameterSize keeps a table of constants from being listed as a parameter. It can still be set.
const maxParameterSize = 16

// Parameters lists the parameters in the order of their declarations. The library's are left out, unless their
// comments mark them with a range or as a colour.
func (p *Program) Parameters() (list []Parameter) {
	places := map[string]int{} // in the list
	constant := lower.Constants(nil)
	for _, unit := range p.Units {
		// Macros are recorded in an earlier stage than variables.
		inText := func(a, b *param.Declaration) int { return unit.Sources.Compare(a.At.Start, b.At.Start) }
		for _, d := range slices.SortedStableFunc(slices.Values(unit.declared), inText) {
			if !d.IsMacro() && !slices.Contains(p.declarations[d.Name], d) {
				continue
			}
			if i, seen := places[d.Name]; seen {
				list[i].Repeated = list[i].Repeated || list[i].At != unit.annotation(d).At
			} else if parameter, ok := unit.describe(d, constant); ok {
				places[d.Name], list = len(list), append(list, parameter)
			}
		}
	}
	return list
}

// IsMarked reports whether the author has marked the parameter out as one to change.
func (p Parameter) IsMarked() bool { return p.Range != nil || p.Colour || p.Exposed }

// hostAnnotation returns what the host says of a parameter that it has declared, in its prelude or by rewriting a line.
func (u *Unit) hostAnnotation(d *param.Declaration) (param.Annotation, bool) {
	for _, a := range u.Source.Annotations[d.Name] {
		if at := u.Sources.Locate(d.At.Start); u.Sources.IsSynthetic(d.At) && !d.IsMacro() || at.File == a.At.File && at.Line == a.At.Line {
			return a, true
		}
	}
	return param.Annotation{}, false
}

// annotation returns what the user's text says of a parameter. It is zero for one that the user has not written.
func (u *Unit) annotation(d *param.Declaration) param.Annotation {
	if a, given := u.hostAnnotation(d); given || u.Sources.IsSynthetic(d.At) {
		return a
	}
	return d.Annotation(u.Sources)
}

func (u *Unit) describe(d *param.Declaration, constant func(tree.Expr) []uint32) (Parameter, bool) {
	p := Parameter{Name: d.Name, Type: d.Type, Annotation: u.annotation(d), Live: d.Live, Bare: d.Live && d.Init == nil, Variable: d.IsVariable()}
	meaning, _ := u.Source.Meaning(d.Name)
	switch {
	case d.Type.Size > maxParameterSize || d.Type.IsOpaque():
	case p.At.Line == 0, host.IsBuiltIn(p.At.File) && !p.IsMarked():
	case d.IsMacro():
		p.Default = d.MacroNumbers()
	case p.Bare && meaning == uniform.None:
		p.Default = make([]float64, d.Type.Size)
	case d.Init != nil && d.Init.IsConst():
		if words := constant(d.Init); words != nil {
			p.Default = d.Type.Numbers(words)
		}
	}
	// What looks like the value may not be it, as in an octal number or the argument of a macro.
	for i, n := range p.Numerals {
		if i >= len(p.Default) || float32(n.Value()) != float32(p.Default[i]) {
			p.Numerals = nil
		}
	}
	return p, p.Default != nil
}

func (c *compiler) declare(declared []*param.Declaration) {
	seen := make(map[string]bool, len(declared))
	for _, d := range slices.Backward(declared) {
		// A macro that gives a default under #ifndef may have a uniform's name, and is still compiled in.
		if !seen[d.Name] {
			// The list so far may be shared with another program.
			seen[d.Name], c.declarations[d.Name] = true, append(slices.Clip(c.declarations[d.Name]), d)
		} else if d.IsMacro() {
			c.declarations[d.Name] = append(c.declarations[d.Name], d)
		}
	}
}

// Settable returns every name that can be set, the host's and the library's too, in alphabetical order.
func (p *Program) Settable() []string { return slices.Sorted(maps.Keys(p.declarations)) }

// Has reports whether a name can be set.
func (p *Program) Has(name string) bool { return p.declarations[name] != nil }

// IsLive reports whether a name is a uniform in every pass that has it.
func (p *Program) IsLive(name string) bool {
	return p.Has(name) && !slices.ContainsFunc(p.declarations[name], func(d *param.Declaration) bool { return !d.Live })
}

// IsWhole reports whether a parameter holds integers.
func (p *Program) IsWhole(name string) bool {
	return slices.ContainsFunc(p.declarations[name], (*param.Declaration).IsWhole)
}

// MaySteer reports whether a parameter is a macro that an #if could test.
func (p *Program) MaySteer(name string) bool {
	return slices.ContainsFunc(p.declarations[name], func(d *param.Declaration) bool { return d.IsMacro() && d.Type.Kind != types.KindFloat })
}

// NoSuchParameter is the error for a setting whose name the shader lacks.
type NoSuchParameter struct{ Name, near string }

func (e *NoSuchParameter) Error() string {
	if e.near != "" {
		return fmt.Sprintf("the shader has no parameter %q; did you mean '%s'?", e.Name, e.near)
	}
	return fmt.Sprintf("the shader has no global constant, macro or uniform called %q", e.Name)
}

// checkSettings reports the settings that do not apply.
func (p *Program) checkSettings() error {
	var errs []error
	for _, name := range p.Spec.Settings.Names() {
		var err error
		if !p.Has(name) && !slices.Contains(p.Spec.Optional, name) {
			err = &NoSuchParameter{name, diag.Suggest(name, p.Settable())}
		}
		for _, d := range p.declarations[name] {
			if err == nil {
				err = p.Spec.Settings.Check(d)
			}
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// warnOfRanges warns of each setting that lies outside the range of its parameter.
func (p *Program) warnOfRanges() {
	for _, unit := range p.Units {
		for _, d := range unit.declared {
			if p.Spec.Settings.Text(d.Name) == "" {
				continue
			}
			bounds := unit.annotation(d).Range
			if x, outside := p.Spec.Settings.Outside(d.Name, bounds); outside {
				warning := diag.Warnf(diag.Parameter, "%s is set to %v, which is outside its range of %v to %v", d.Name, x, bounds[0], bounds[1])
				warning.Subject = d.Name
				p.warn(warning)
			}
		}
	}
}

// Unset returns the uniforms that are read, and that neither the shader, a setting nor a host gives a value.
func (p *Program) Unset() (names []string) {
	seen := map[string]bool{}
	for _, pass := range p.All() {
		for _, u := range pass.Uniforms {
			if p.isUnset(u) && !seen[u.Var.Name] {
				seen[u.Var.Name], names = true, append(names, u.Var.Name)
			}
		}
	}
	return names
}

func (p *Program) isUnset(u Uniform) bool {
	return u.Default == nil && u.Meaning == uniform.None && !u.Var.Type.IsOpaque() && p.Spec.Settings.Text(u.Var.Name) == ""
}
