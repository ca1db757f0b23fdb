package shader

import (
	"maps"
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lint"
	"github.com/welkin-gfx/welkin/internal/lang/param"
)

// A Program is a compiled shader.
type Program struct {
	Spec   Spec
	Shader *host.Shader // as its host read it
	// Passes are those that draw into textures, in the order in which they run.
	Passes []*Pass
	// Image is the picture's pass, or the Expression's. Either may be nil if the Goal does not need it.
	Image, Sound *Pass
	// Shown is the pass that Spec.Pass names, which the Image then shows.
	Shown *Pass
	// Units are the texts that have been checked, in the order in which they were needed.
	Units    []*Unit
	Warnings diag.List
	Faults   []error // only for the goal ForEditor

	edit  Edit
	store *store
	// declarations holds each unit's last declaration of a name. It hides any earlier one, such as the host's.
	declarations map[string][]*param.Declaration
}

// A Unit is the checked text of one of the host's passes, with all that it includes. It gives the Program that pass,
// and those that it declares.
type Unit struct {
	Source *host.Pass
	Text   lang.Unit
	*lang.Result

	declared []*param.Declaration
	sizes    sizes
}

// With returns the program under other settings. If they differ only in uniforms, nothing is compiled, and the
// result has the same passes.
func (p *Program) With(settings param.Settings) (*Program, error) {
	next := *p
	next.Spec.Settings = settings
	for _, name := range append(settings.Names(), p.Spec.Settings.Names()...) {
		if !p.IsLive(name) && settings.Text(name) != p.Spec.Settings.Text(name) && p.declarations[name] != nil {
			return newCompiler(&next, nil).run()
		}
	}
	if err := next.checkSettings(); err != nil && p.Spec.Goal != ForEditor {
		return nil, err
	}
	next.Warnings = slices.DeleteFunc(slices.Clone(p.Warnings), func(d diag.Diagnostic) bool {
		return d.Subject != "" && (d.Code == diag.Parameter || d.Code == diag.UnsetUniform && settings.Text(d.Subject) != "")
	})
	next.warnOfRanges()
	return &next, nil
}

// An Edit turns a shader into another, as the lab does. Its hooks may be nil, and may be called from many goroutines.
type Edit struct {
	// Text changes a unit before it is checked.
	Text func(*host.Pass, lang.Unit) lang.Unit
	// Tree returns what stands in place of a pass's code, which it must leave as it is. The pass has only its
	// name, its order and its unit so far.
	Tree func(*Pass, *lang.Result) (*lang.Result, error)
}

// Edited returns the program with an edit and some settings. No file is read twice, and unless the text or a
// setting has changed, nothing is parsed again.
func (p *Program) Edited(edit Edit, settings param.Settings) (*Program, error) {
	next := *p
	next.edit, next.Spec.Settings = edit, settings
	if edit.Text != nil || p.edit.Text != nil || slices.ContainsFunc(append(settings.Names(), p.Spec.Settings.Names()...), func(name string) bool {
		return settings.Text(name) != p.Spec.Settings.Text(name)
	}) {
		return newCompiler(&next, nil).run()
	}
	return newCompiler(&next, p.Units).run()
}

// Evaluating returns the program that has an expression in place of the image.
func (p *Program) Evaluating(expression Expression) (*Program, error) {
	next := *p
	next.Spec.Goal, next.Spec.Expression, next.Spec.Pass, next.Spec.Optional = ForValue, expression, "", append(p.Settable(), p.Spec.Optional...)
	return newCompiler(&next, nil).run()
}

// Inspecting returns a program whose Image is other code in the place of one of p's passes. The code sees the
// uniforms and the textures that the pass would, and no other pass reads what it draws.
func (p *Program) Inspecting(pass *Pass, code *lang.Result) (*Program, error) {
	next := *p
	c := newCompiler(&next, p.Units)
	c.Passes = slices.Clone(p.Passes)
	c.Image = &Pass{Name: pass.Name, Order: pass.Order, Unit: pass.Unit, Declared: pass.Declared, Size: pass.Size, source: pass.source, form: pass.form, given: pass.given}
	if err := c.lower(c.Image, code); err != nil {
		return nil, err
	}
	c.Units, c.declarations = slices.Clone(p.Units), maps.Clone(p.declarations)
	return c.Program, c.compileWanted()
}

// FilmSettings returns the settings for a film of so many frames. A transition runs from its start to its end over the
// film, unless its progress is set.
func (p *Program) FilmSettings(frames int) param.Settings {
	if name := p.Shader.Progress; frames > 1 && p.Has(name) && p.Spec.Settings.Text(name) == "" {
		moving, _ := p.Spec.Settings.With(name + "=0.0..1.0") // it is well formed
		return moving
	}
	return p.Spec.Settings
}

// Lint returns the likely slips in the source, but for those of some rules.
func (p *Program) Lint(off []diag.Code) (found diag.List) {
	for _, unit := range p.Units {
		found = appendNew(found, lint.Check(unit.Program, unit.Sources, off)...)
	}
	return found
}

// Findings returns the compiler's warnings, and then the linter's but for those of some rules.
func (p *Program) Findings(off []diag.Code) diag.List {
	// The linter gives its own again.
	return append(slices.DeleteFunc(slices.Clone(p.Warnings), func(d diag.Diagnostic) bool { return lint.IsRule(d.Code) }), p.Lint(off)...)
}

// All returns every pass that has been compiled, with the image first.
func (p *Program) All() []*Pass {
	return slices.DeleteFunc(slices.Concat([]*Pass{p.Image}, p.Passes, []*Pass{p.Sound}), func(pass *Pass) bool { return pass == nil })
}
