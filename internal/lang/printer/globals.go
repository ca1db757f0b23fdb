package printer

import (
	"fmt"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A global is what stands for a variable outside all functions.
type global struct {
	text    string
	callers bool // the text is the caller's, and needs no declaration
}

// findLive finds the globals that main reads or writes, and those whose initialisers do something.
func (p *printer) findLive() {
	var roots []tree.Node
	for _, entry := range append(p.kept(), p.entries...) {
		roots = append(roots, entry.Body)
	}
	for _, v := range p.program.Globals {
		if v.Init != nil && !p.effects.Of(v.Init).None() {
			roots = append(roots, &tree.Ref{Var: v})
		}
	}
	p.live = map[*tree.Var]bool{}
	for _, v := range p.program.Pruned(roots...).Globals {
		p.live[v] = true
	}
}

// global returns what stands for a variable, which will then be declared.
func (p *printer) global(v *tree.Var) string {
	if p.globals[v] == nil {
		text := ""
		switch {
		case v.Storage == tree.Input:
			text = p.Input(v)
		case v.Storage == tree.Uniform && p.Uniform != nil:
			text = p.Uniform(v)
		case v == p.program.Output() && v.Type == vec4:
			text = p.Output
		}
		if p.globals[v] = (&global{text, true}); text == "" {
			p.globals[v] = &global{text: p.names.global(v.Name, "")}
		}
	}
	return p.globals[v].text
}

// WindowInput is an [Options.Input] that gives the inputs the values that they have on the CPU. It takes the GLSL of a
// vec4 that stands for gl_FragCoord, and of a vec2 with the size of what is drawn.
func WindowInput(v *tree.Var, fragCoord, size string) string {
	switch {
	case v.Name == "gl_FragCoord":
		return fragCoord
	case v.Name == "gl_FrontFacing":
		return "true"
	case v.IsTexcoord():
		return fmt.Sprintf("%v(vec4(%s.xy / %s, 0.0, 0.0))", v.Type, fragCoord, size)
	}
	return ""
}

var vec4 = types.Vector(types.KindFloat, 4)

// startsLate reports whether a global gets its first value in main, since GLSL cannot give it where it is declared.
func (p *printer) startsLate(v *tree.Var) bool {
	switch {
	case v.Storage == tree.Const || v.Storage == tree.Uniform:
		return false
	case v.Init == nil:
		return p.isLong(v.Type) || v.Storage == tree.Global && !v.Written || v == p.program.Output() && v.Type == vec4 && p.Output != ""
	}
	return !v.Init.IsConst()
}

// startGlobals writes the first statements of an entry.
func (w *writer) startGlobals() {
	seen := tree.Effects{}
	for _, v := range w.program.Globals {
		if w.live[v] && v.Init != nil {
			seen = seen.With(w.effects.Of(v.Init))
		}
	}
	for _, v := range w.program.Globals {
		switch {
		case !w.live[v] || !w.startsLate(v):
		case v.Init != nil:
			w.linef("%s = %s;", w.global(v), w.expr(v.Init).within(assignment))
		case seen.Uses.Has(v) || !w.setsFirst(w.self.source.Body.List, v):
			w.clear(w.global(v), v.Type)
		}
	}
}

// globalLines declares the globals that the text names. It goes backwards, since an initialiser names earlier ones.
func (p *printer) globalLines() []line {
	w := p.newWriter()
	declarations := make([]string, len(p.program.Globals))
	arrays := make([][]line, len(declarations)) // those that an initialiser in HLSL needs to have names
	for i := len(declarations) - 1; i >= 0; i-- {
		if v := p.program.Globals[i]; p.globals[v] != nil && !p.globals[v].callers {
			arrays[i] = w.aside(func() { declarations[i] = w.globalDeclaration(v) })
		}
	}
	for i, v := range p.program.Globals {
		if declarations[i] == "" {
			continue
		}
		if name := p.globals[v].text; v.Storage == tree.Uniform {
			p.shader.Uniforms = append(p.shader.Uniforms, Uniform{v, name, p.parts(nil, name, v.Type, 0)})
		}
		for _, array := range arrays[i] {
			w.linef("%s%s", p.speller.globalQualifier(), array.text)
		}
		w.remarked(p.remarkAt(v.At), func() { w.linef("%s%s", p.speller.globalQualifier(), declarations[i]) })
	}
	return w.lines
}

func (w *writer) globalDeclaration(v *tree.Var) string {
	declarator := w.declarator(v.Type, w.global(v))
	switch {
	case v.Storage == tree.Uniform:
		return "uniform " + declarator + ";"
	case w.startsLate(v):
		return declarator + ";"
	case v.Init == nil:
		return declarator + " = " + w.zero(v.Type) + ";"
	case v.Storage == tree.Const:
		declarator = "const " + declarator
	}
	return declarator + " = " + w.initialiser(v.Init) + ";"
}

// colour spells the output as a vec4. Components that it lacks are those of opaque black.
func (p *printer) colour() string {
	output := p.program.Output()
	if output == nil {
		return p.typeName(vec4) + "(0.0, 0.0, 0.0, 1.0)"
	}
	text, t := p.global(output), output.Type
	if t.Kind == types.KindArray {
		text, t = text+"[0]", t.Elem
	}
	if t == vec4 {
		return text
	}
	return fmt.Sprintf("%s(%s%s)", p.typeName(vec4), text, [...]string{1: ", 0.0, 0.0, 1.0", 2: ", 0.0, 1.0", 3: ", 1.0", 4: ""}[t.Size])
}

// own declares a global of the printer's, and returns its name.
func (p *printer) own(t *types.Type, like string) string {
	name := p.names.madeUp(like)
	p.ownLines = append(p.ownLines, line{text: fmt.Sprintf("%s %s = %s;", t, name, p.zero(t))})
	return name
}
