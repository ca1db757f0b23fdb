package shader

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lint"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A compiler fills in one Program. A pass is added to Passes when it is first wanted, and has no IR until its turn comes.
type compiler struct {
	*Program
	reusable []*Unit // checked already, with the same text and settings
	budget   budget.Budget
	sampled  map[*host.Channel]bool
	early    map[*host.Pass]func() earlyCheck
	// overlaps is set if a renderer will follow, and can make its code while the pictures are decoded.
	overlaps bool
}

// newCompiler takes over a program that has its Spec, its Shader, its edit and its store.
func newCompiler(p *Program, reusable []*Unit) *compiler {
	*p = Program{Spec: p.Spec, Shader: p.Shader, edit: p.edit, store: p.store, declarations: make(map[string][]*param.Declaration, 48)}
	return &compiler{Program: p, reusable: reusable, sampled: map[*host.Channel]bool{}}
}

func (c *compiler) run() (_ *Program, err error) {
	shader, goal := c.Shader, c.Spec.Goal
	if goal == ForEverything {
		for _, buffer := range shader.Buffers {
			c.want(buffer)
		}
		err = c.compileWanted()
	}
	switch {
	case err != nil, goal == ForSound:
	case goal == ForValue:
		c.Image = c.newPass(cmp.Or(shader.Image, shader.Sound))
	case c.Spec.Pass != "":
		err = c.show()
	case shader.Image != nil:
		c.Image = c.newPass(shader.Image)
	}
	if shader.Sound != nil && (goal == ForSound || goal == ForFilm || goal == ForEverything) {
		c.Sound = c.newPass(shader.Sound)
	}
	for _, root := range []*Pass{c.Image, c.Sound} {
		if root != nil && err == nil {
			err = c.compile(root)
		}
	}
	if err != nil {
		return nil, err
	}
	if goal == ForEverything {
		for _, unit := range c.Units {
			for _, declared := range unit.Passes {
				c.wantDeclared(unit, declared)
			}
		}
	}
	if err := c.compileWanted(); err != nil {
		return nil, err
	}
	if goal == ForEditor {
		// A tab that nothing reads yet is being written, and needs its messages too.
		for _, source := range shader.Passes() {
			if _, err := c.unit(source); err != nil {
				c.Faults = append(c.Faults, err)
			}
		}
	}
	if (goal == ForValue || c.Shown != nil && goal != ForEditor) && c.checkSettings() != nil {
		// A setting may be meant for a buffer that the expression, or the pass that is shown, does not read.
		for _, source := range shader.Buffers {
			if _, err := c.unit(source); err != nil {
				return nil, err
			}
		}
	}
	if err := c.checkSettings(); err != nil && goal != ForEditor {
		return nil, err
	} else if err != nil {
		c.Faults = append(c.Faults, err)
	}
	c.warnOfIdleChannels()
	c.warnOfRanges()
	return c.Program, nil
}

// compileWanted compiles the passes that are wanted, and then those that they want.
func (c *compiler) compileWanted() error {
	for {
		slices.SortFunc(c.Passes, func(a, b *Pass) int { return a.Order - b.Order })
		next := slices.IndexFunc(c.Passes, func(p *Pass) bool { return p.IR == nil })
		if next < 0 {
			return nil
		} else if err := c.compile(c.Passes[next]); err != nil {
			return err
		}
	}
}

// newPass returns one of the host's passes, not yet compiled. The passes that its unit declares come just before it.
func (c *compiler) newPass(source *host.Pass) *Pass {
	all := c.Shader.Passes()
	place := slices.Index(all, source)
	if place < 0 {
		place = len(all) // a viewer
	}
	p := &Pass{Name: source.Label, Order: place*(lang.MaxPasses+1) + lang.MaxPasses, source: source}
	switch {
	case source == c.Shader.Sound:
		p.Name = "Sound"
	case place >= len(c.Shader.Buffers):
		p.Name = "Image"
	case p.Name == "" || p.Name == "Image" || slices.ContainsFunc(all[:place], func(other *host.Pass) bool { return other.Label == p.Name }):
		p.Name = fmt.Sprintf("%s %d", cmp.Or(p.Name, "buffer"), place)
	}
	p.form = texture.Layout{Format: texture.Floats, Mipmapped: needsMipmaps(c.Shader, host.Input{Buffer: source})}
	if source.Bytes {
		p.form.Format = texture.Bytes
	}
	if source.Cube {
		p.form.Shape, p.form.Half = texture.Cube, true
	}
	return p
}

// want returns the pass of one of the host's buffers, which will then be compiled.
func (c *compiler) want(source *host.Pass) *Pass { return c.add(c.newPass(source)) }

// wantDeclared is as want, for a pass that a unit declares.
func (c *compiler) wantDeclared(unit *Unit, declared *lang.Pass) *Pass {
	return c.add(c.newDeclared(unit, declared))
}

func (c *compiler) newDeclared(unit *Unit, declared *lang.Pass) *Pass {
	p := c.newPass(unit.Source)
	if p.Name += ":" + declared.Sampler.Name; unit.Source == c.Shader.Image {
		p.Name = declared.Sampler.Name
	}
	p.Order += slices.Index(unit.Passes, declared) - lang.MaxPasses
	p.Unit, p.Declared, p.Size = unit, declared, declared.Size
	p.form = texture.Layout{Format: texture.Floats, Half: declared.Format == "half", Mipmapped: declared.Filter == "mipmap"}
	if declared.Format == "byte" {
		p.form.Format = texture.Bytes
	}
	if declared.Volume {
		p.form.Shape = texture.Volume
	}
	return p
}

func (c *compiler) add(p *Pass) *Pass {
	if i := slices.IndexFunc(c.Passes, func(old *Pass) bool { return old.Order == p.Order }); i >= 0 {
		return c.Passes[i]
	}
	c.Passes = append(c.Passes, p)
	return p
}

// unit returns the checked text of one of the host's passes.
func (c *compiler) unit(source *host.Pass) (*Unit, error) {
	same := func(u *Unit) bool { return u.Source == source }
	if i := slices.IndexFunc(c.Units, same); i >= 0 {
		return c.Units[i], nil
	}
	var u *Unit
	if i := slices.IndexFunc(c.reusable, same); i >= 0 {
		u = c.reusable[i]
	} else {
		var err error
		if u, err = c.check(source); err != nil {
			return nil, err
		}
	}
	c.Units = append(c.Units, u)
	c.declare(u.declared)
	return u, nil
}

// text returns all that goes into one of the host's passes.
func (c *compiler) text(source *host.Pass) lang.Unit {
	text := source.Unit
	if source.Defines != nil {
		text.Defines = source.Defines(c.Spec.Settings)
	}
	if source.Size != nil {
		text.Size = source.Size(c.Spec.Settings)
	}
	text.InterceptIncludes(c.store.include)
	if c.edit.Text != nil {
		text = c.edit.Text(source, text)
	}
	if c.Spec.Goal == ForValue && source == c.Image.source {
		text.Expression = c.Spec.Expression.declared()
	} else if source == c.Shader.Image && c.Spec.Goal != ForEditor && c.Spec.Pass != "" && !isImage(c.Spec.Pass) {
		text.Expression = Expression{}.declared() // the image is not drawn, so it needs no entry point
	}
	return text
}

func (c *compiler) check(source *host.Pass) (u *Unit, err error) {
	u = &Unit{Source: source, Text: c.text(source)}
	if u.Result, u.declared, err = c.checkUnit(u); err != nil {
		return nil, hinted(err, u.Text)
	}
	for _, d := range u.declared {
		if a, given := u.hostAnnotation(d); given && a.Selects {
			d.Live = false
		}
	}
	c.warn(u.Warnings...)
	c.warn(lint.Typos(u.Program, u.Sources)...)
	// A size that follows the picture's can be checked only when a frame is drawn.
	for _, declared := range u.Passes {
		if !u.isRelative(declared.Size...) && !u.isRelative(declared.Steps) {
			if _, _, err := c.newDeclared(u, declared).Plan(1, 1); err != nil {
				return nil, err
			}
		}
	}
	return u, nil
}

func check(text lang.Unit, settings param.Settings, b *budget.Budget) (*lang.Result, []*param.Declaration, error) {
	text.Budget, text.Evaluate, text.Parameters = b, lower.Constants(b), &param.Recorder{Settings: settings}
	checked, err := lang.Compile(text)
	return checked, text.Parameters.Declared, err
}

// WithAside checks a pass again, with one more expression among its statements.
func (p *Program) WithAside(pass *Pass, aside lang.Aside) (*lang.Result, error) {
	text := pass.Unit.Text
	text.Aside = &aside
	checked, _, err := check(text, p.Spec.Settings, new(budget.Budget))
	if err != nil {
		return nil, err
	}
	return pass.codeIn(checked), nil
}

// codeIn returns the pass's own code, out of some checking of its unit.
func (p *Pass) codeIn(unit *lang.Result) *lang.Result {
	if p.Declared == nil {
		return unit
	}
	own := *unit
	own.Program, own.Entry = unit.Program.Computing(unit.Passes[slices.Index(p.Unit.Passes, p.Declared)].Texel), ""
	return &own
}

// attach gives a pass its unit, and the size that the unit has for it.
func (c *compiler) attach(p *Pass) (err error) {
	if p.Unit, err = c.unit(p.source); err == nil && p.Declared == nil {
		p.Size = p.Unit.Size
	}
	return err
}

func (c *compiler) compile(p *Pass) (err error) {
	if err := c.attach(p); err != nil {
		return err
	}
	code := p.codeIn(p.Unit.Result)
	if c.edit.Tree != nil {
		if code, err = c.edit.Tree(p, code); err != nil {
			return err
		}
	}
	return c.lower(p, code)
}

func (c *compiler) lower(p *Pass, code *lang.Result) error {
	s := &stage{compiler: c, pass: p, unbound: map[string]bool{}, points: c.Spec.Goal == ForValue && p == c.Image}
	if p.Declared != nil {
		// The passes of a unit share its tokens, but each goes through its code again.
		nodes := len(code.Program.Globals) + len(code.Program.Functions) + len(tree.Reachable[tree.Node](code.Program))
		if err := c.budget.Spend(budget.PassNodes, nodes); err != nil {
			return diag.List{p.Unit.Sources.Errorf(diag.Limit, p.Declared.At, "%v", err)}
		}
	}
	if p.Checked, p.Tree = code, code.Program; p.Declared != nil || s.points {
		p.Tree = p.Tree.Pruned()
		// A file with no entry point may leave prototypes undefined.
		for _, call := range tree.Reachable[*tree.Call](p.Tree) {
			if call.Func.Undefined {
				return diag.List{code.Sources.Errorf(diag.Semantic, call.At, "'%s' is called, but never defined", call.Func.Name)}
			}
		}
	}
	lowered, err := lower.Program(p.Tree, code.Sources, lower.Stage{Inputs: InputWords, Input: s.input, Sampler: s.sampler, Points: s.points}, &c.budget)
	if err != nil {
		return err
	}
	p.IR, p.UniformWords, p.Digest = lowered.Program, lowered.UniformWords, sync.OnceValue(lowered.Program.Digest)
	p.Discards = lowered.Discards
	for _, u := range lowered.Uniforms {
		if err := s.addUniform(u); err != nil {
			return err
		}
	}
	c.warnOfBlankOutput(p)
	return nil
}
