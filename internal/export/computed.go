package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Shadertoy and glslCanvas have only buffers of floats, which have the picture's size and are drawn once in a frame. So
// a computed texture becomes a buffer for each of its steps, or else its function is called for each texel that is read.

// A smaller texture lies in the corner of a buffer. It may be as large as Shadertoy's usual smallest preview.
const cornerWidth, cornerHeight = 640, 360

// bufferRules says what a host's buffers can do.
type bufferRules struct {
	host    string
	count   int
	samples func(texture.Filter, texture.Wrap) bool
}

// A computed says how a computed texture is exported. If it is neither called nor has buffers, no texel of it is read.
type computed struct {
	*shader.Pass
	filter  texture.Filter
	wrap    texture.Wrap
	stem    string // ends the names of the functions that stand for it
	called  bool
	buffers []*host.Pass // one for each step
}

// plan decides how each computed texture is exported, and lists the buffers.
func (x *exporter) plan(rules bufferRules) error {
	x.rules = rules
	needed := map[int]*shader.Pass{}
	for _, p := range x.program.All() {
		if p.Declared == nil {
			addDrawn(needed, p)
		}
	}
	// A buffer suits a texture of the picture's size best, so its function is called only if the buffers run out.
	for _, sparing := range []bool{false, true} {
		x.computed, x.buffers = nil, nil
		for _, p := range x.program.Passes {
			if p.Declared == nil && p.Size != nil {
				return fmt.Errorf("%s of %s has a size of its own, which a buffer on %s cannot; --to html can draw it", p.Name, x.shader.Name, rules.host)
			} else if p.Declared == nil {
				x.buffers = append(x.buffers, p.Unit.Source)
				continue
			}
			c := &computed{Pass: p, stem: plainName(p.Declared.Sampler.Name)}
			c.filter, _ = texture.FilterNamed(cmp.Or(p.Declared.Filter, "linear"))
			c.wrap, _ = texture.WrapNamed(cmp.Or(p.Declared.Wrap, "clamp"))
			for slices.ContainsFunc(x.computed, func(o *computed) bool { return o.Unit == p.Unit && o.stem == c.stem }) {
				c.stem += "2"
			}
			if x.computed = append(x.computed, c); needed[p.Order] != nil {
				if err := x.place(c, sparing); err != nil {
					return err
				}
				x.buffers = append(x.buffers, c.buffers...)
			}
		}
		if x.flatBuffers() <= rules.count {
			x.warnOfComputed()
			return nil
		}
	}
	return fmt.Errorf("%s needs %d buffers, with one for each step of a computed texture, and %s has room for %d; --to html takes any number",
		x.shader.Name, x.flatBuffers(), rules.host, rules.count)
}

func (x *exporter) flatBuffers() int {
	return len(slices.DeleteFunc(slices.Clone(x.buffers), func(p *host.Pass) bool { return p.Cube }))
}

// place makes a texture a call or buffers, or says why it can be neither.
func (x *exporter) place(c *computed, sparing bool) error {
	steps, noBuffer := x.bufferSteps(c)
	noCall := x.whyNotCalled(c)
	switch {
	case noCall == "" && (noBuffer != "" || sparing || !c.fillsPicture()):
		c.called = true
	case noBuffer == "":
		for range steps {
			c.buffers = append(c.buffers, &host.Pass{Label: c.Name})
		}
	default:
		if noCall != noBuffer {
			noBuffer += "; nor can its function be called for each lookup, since " + noCall
		}
		return diag.List{c.Unit.Sources.Errorf(diag.Unsupported, c.Declared.At,
			"%s cannot hold the computed texture '%s' in a buffer, since %s; --to html can draw it", x.rules.host, c.Declared.Sampler.Name, noBuffer)}
	}
	return nil
}

// trialSizes are pictures at which a size or a number of steps is worked out, to learn how it follows the picture's.
var trialSizes = [][2]int{{cornerWidth, cornerHeight}, {801, 1451}, {4096, 2160}}

func (c *computed) fillsPicture() bool {
	return !c.Declared.Volume && !slices.ContainsFunc(trialSizes, func(size [2]int) bool {
		layout, _, err := c.Plan(size[0], size[1])
		return err != nil || layout.Width != size[0] || layout.Height != size[1]
	})
}

// bufferSteps returns how many buffers a texture would take, or else why it cannot be in any.
func (x *exporter) bufferSteps(c *computed) (count int, whyNot string) {
	switch {
	case c.Unit.Source == x.shader.Sound:
		return 0, "a sound cannot read one"
	case c.Declared.Volume:
		return 0, "it is a volume"
	case c.Discards:
		return 0, "it discards"
	case c.filter == texture.Mipmap && !(c.fillsPicture() && x.rules.samples(c.filter, c.wrap)):
		return 0, "it has mipmaps"
	}
	for _, size := range trialSizes {
		layout, steps, err := c.Plan(size[0], size[1])
		switch {
		case err != nil || layout.Width > size[0] || layout.Height > size[1]:
			return 0, fmt.Sprintf("it is %dx%d when the picture, and so a buffer, is %dx%d", layout.Width, layout.Height, size[0], size[1])
		case count != 0 && steps != count:
			return 0, "its number of steps follows the picture's size"
		case steps > x.rules.count:
			return 0, fmt.Sprintf("each of its %d steps would take one of the %d", steps, x.rules.count)
		}
		count = steps
	}
	return count, ""
}

// whyNotCalled says why a call of a texture's function, from the middle of another pass, would not give its texel.
func (x *exporter) whyNotCalled(c *computed) (why string) {
	if c.filter == texture.Mipmap {
		return "it has mipmaps"
	} else if c.Declared.Steps != nil {
		return "it has steps"
	}
	for _, p := range x.program.All() {
		for _, b := range p.Bindings {
			switch {
			case p.ReadsLate(b) && b.Pass.Order == c.Order:
				return "it is read a frame late"
			case p.Order != c.Order || !b.Reads:
			case p.ReadsLate(b):
				return fmt.Sprintf("it reads '%s' a frame late", b.Name)
			case b.Filter.NeedsLevel():
				return fmt.Sprintf("it reads the mipmaps of '%s'", b.Name)
			case x.computedNamed(c.Unit, b.Name) != nil && x.computedNamed(c.Unit, b.Name).called:
				return fmt.Sprintf("it calls that of '%s' in turn, which would multiply the work", b.Name)
			}
		}
	}
	for _, node := range tree.Reach[tree.Node](c.Tree.Code(c.function())...) {
		switch n := node.(type) {
		case *tree.Discard:
			why = "it discards"
		case *tree.Builtin:
			if n.Name == "dFdx" || n.Name == "dFdy" || n.Name == "fwidth" {
				why = "it takes derivatives"
			}
		case *tree.Ref:
			meaning, _ := c.Unit.Source.Meaning(n.Var.Name)
			ofPass := n.Var.Storage == tree.Uniform && (meaning == uniform.Step || meaning == uniform.Clamped)
			if ofPass || n.Var.Storage == tree.Input || n.Var.Storage == tree.Output {
				why = "it uses " + n.Var.Name
			} else if n.Var.Storage == tree.Global && n.Var.Written {
				why = fmt.Sprintf("it uses the global '%s', which is assigned to", n.Var.Name)
			}
		}
	}
	return why
}

func (c *computed) function() *tree.Func { return c.Declared.Texel.(*tree.Call).Func }

// computedNamed returns the texture that a unit draws into a sampler, unless the user has bound something else to that.
func (x *exporter) computedNamed(unit *shader.Unit, sampler string) *computed {
	for _, c := range x.computed {
		if c.Unit == unit && c.Declared.Sampler.Name == sampler && unit.Source.Inputs[sampler].Channel == nil {
			return c
		}
	}
	return nil
}

func (x *exporter) warnOfComputed() {
	for _, c := range x.computed {
		if c.called && tree.Reachable[*tree.Loop](c.Tree) != nil {
			x.warnf("'%s' is worked out again at each lookup, which is slower than a texture; --to html draws it once", c.Declared.Sampler.Name)
		} else if layout, _, _ := c.Plan(1, 1); c.buffers != nil && c.HasFixedSize() {
			x.warnf("'%s' lies in the corner of a buffer, so the picture must be at least %dx%d", c.Declared.Sampler.Name, layout.Width, layout.Height)
		}
	}
}

// bindComputed gives a job the buffers of the computed textures that its unit declares.
func (j *job) bindComputed() {
	source := *j.Pass
	source.Inputs, j.Pass = map[string]host.Input{}, &source
	maps.Copy(source.Inputs, j.unit.Source.Inputs)
	for _, declared := range j.unit.Passes {
		name := declared.Sampler.Name
		c := j.computedNamed(j.unit, name)
		if c == nil {
			continue
		}
		last := len(c.buffers) - 1
		if c == j.draws && j.step > 0 {
			last = j.step - 1
		} else if c == j.draws && !(c.Declared.Feedback && slices.ContainsFunc(c.Bindings, func(b shader.Binding) bool { return b.Name == name && b.Reads })) {
			last = -1 // the first step reads zeros, or nothing
		}
		if delete(source.Inputs, name); last >= 0 {
			source.Inputs[name] = host.Input{Buffer: c.buffers[last], Filter: texture.Linear, Wrap: texture.Clamp}
			if j.isNative(c) {
				source.Inputs[name] = host.Input{Buffer: c.buffers[last], Filter: c.filter, Wrap: c.wrap}
			}
		}
	}
}

// isNative reports whether the host's own sampling of a buffer gives a texture's values.
func (j *job) isNative(c *computed) bool {
	return isBound(j.Inputs[c.Declared.Sampler.Name]) && c.fillsPicture() && j.rules.samples(c.filter, c.wrap)
}
