package check

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

func find(q syntax.Qualifiers, kinds ...syntax.Kind) (syntax.Token, bool) {
	for _, word := range q.Words {
		if slices.Contains(kinds, word.Kind) {
			return word, true
		}
	}
	return syntax.Token{}, false
}

func has(q syntax.Qualifiers, kinds ...syntax.Kind) bool {
	_, ok := find(q, kinds...)
	return ok
}

// rank gives the order in which qualifiers are written. Those of one rank exclude each other.
func rank(kind syntax.Kind) syntax.Kind {
	if kind >= syntax.Uniform && kind <= syntax.InOut {
		return syntax.Uniform
	}
	return kind
}

// allow checks that the qualifiers of what is being declared are among kinds, and in order.
func (c *Checker) allow(q syntax.Qualifiers, what string, kinds ...syntax.Kind) {
	if c.cg() {
		c.cgAllow(q, what, kinds)
		return
	}
	for i, word := range q.Words {
		if !slices.Contains(kinds, word.Kind) {
			c.errorf(word.At, "'%s' cannot qualify %s", c.text(word), what)
			return
		}
		for _, earlier := range q.Words[:i] {
			switch {
			case rank(earlier.Kind) == rank(word.Kind):
				c.errorf(word.At, "'%s' cannot be used together with '%s'", c.text(word), c.text(earlier))
				return
			case rank(earlier.Kind) > rank(word.Kind) && c.strict():
				c.errorf(word.At, "'%s' must come before '%s'", c.text(word), c.text(earlier))
				return
			}
		}
	}
}

// storageOf checks the qualifiers of a variable.
func (c *Checker) storageOf(q syntax.Qualifiers) tree.Storage {
	const precision = syntax.PrecisionLevel
	switch {
	case c.fn != nil:
		c.allow(q, "a local variable", syntax.Const, precision)
		if !has(q, syntax.Const) {
			return tree.Local
		}
	case has(q, syntax.Uniform):
		c.allow(q, "a uniform", syntax.Uniform, syntax.Layout, precision)
		c.layout(q, "a uniform outside a block")
		return tree.Uniform
	case has(q, syntax.In, syntax.Varying):
		c.allow(q, "an input", syntax.Invariant, syntax.Interpolation, syntax.Layout, syntax.Centroid, syntax.In, syntax.Varying, precision)
		c.layout(q, "an input")
		if word, ok := find(q, syntax.Invariant); ok {
			c.pedantic(word.At, "'invariant' cannot qualify an input")
		}
		return tree.Input
	case has(q, syntax.Out):
		c.allow(q, "an output", syntax.Invariant, syntax.Layout, syntax.Out, precision)
		c.layout(q, "an output", "location")
		return tree.Output
	default:
		c.allow(q, "a global variable", syntax.Const, precision)
		if !has(q, syntax.Const) {
			return tree.Global
		}
	}
	return tree.Const
}

var blockLayouts = []string{"shared", "packed", "std140", "row_major", "column_major"}

// layout checks that the items of a layout qualifier are among known. The loose dialect passes over
// the rest, such as binding, since uniforms are bound by name.
func (c *Checker) layout(q syntax.Qualifiers, what string, known ...string) {
	if !c.strict() {
		return
	}
	for _, item := range q.Layout {
		name := c.text(item.Name)
		_, isLiteral := item.Value.(*syntax.Literal)
		switch {
		case !slices.Contains(known, name):
			c.errorf(item.Name.At, "layout(%s) cannot qualify %s", name, what).Suggest(name, known)
		case name == "location" && !isLiteral:
			c.errorf(item.Name.At, "'location' needs a number, as in location = 0")
		case name != "location" && item.Value != nil:
			c.errorf(item.Name.At, "'%s' takes no value", name)
		}
	}
}

func (c *Checker) qualifierDecl(d *syntax.QualifierDecl) {
	if len(d.Names) == 0 {
		if !has(d.Qualifiers, syntax.Layout) || !has(d.Qualifiers, syntax.Uniform) {
			c.errorf(d.Span(), "this declares nothing")
			return
		}
		c.allow(d.Qualifiers, "a default layout", syntax.Layout, syntax.Uniform)
		c.layout(d.Qualifiers, "a uniform block", blockLayouts...)
	}
	for _, name := range d.Names {
		switch s := c.resolve(name.Sym, name.At, varSymbol); {
		case s == nil:
		case s.variable.Storage != tree.Output:
			c.pedantic(name.At, "only an output can be invariant")
		case s.variable.Used:
			c.pedantic(name.At, "'%s' must be made invariant before it is used", c.text(name))
		}
	}
}

// checkInterface checks the type of a variable against its storage.
func (c *Checker) checkInterface(v *tree.Var, q syntax.Qualifiers) {
	t := v.Type.Element()
	switch {
	case t == types.Invalid || v.Storage == tree.Uniform:
	case t.IsOpaque():
		c.errorf(v.At, "a sampler must be a uniform or a parameter")
	case v.Storage == tree.Output && (t.Cols != 1 || t.Kind == types.KindBool):
		c.errorf(v.At, "an output cannot have the type %s", v.Type)
	case v.Storage == tree.Input && c.strict():
		parts := []types.Field{{Type: t}}
		if t.Kind == types.KindStruct && t == v.Type {
			parts = t.Fields
		}
		word, interpolated := find(q, syntax.Interpolation)
		for _, part := range parts {
			if kind := part.Type.Kind; kind == types.KindBool || kind > types.KindFloat {
				c.errorf(v.At, "an input cannot have the type %s", v.Type)
			} else if kind != types.KindFloat && (!interpolated || c.text(word) != "flat") {
				c.errorf(v.At, "an input that holds integers must be 'flat'")
			}
		}
	}
}

// An output is one that the shader declares.
type output struct {
	*tree.Var
	placed bool // by layout(location)
}

func (c *Checker) addOutput(v *tree.Var, q syntax.Qualifiers) {
	out := output{Var: v}
	for _, item := range q.Layout {
		if c.text(item.Name) == "location" && item.Value != nil {
			location, _ := c.constantInteger(item.Value, "a location")
			v.Location, out.placed = int(max(min(location, maxDrawBuffers), -1)), true
		}
	}
	if !c.implicit {
		c.outputs = append(c.outputs, out)
	}
}

// placeOutputs gives each output without a location the first that is free.
func (c *Checker) placeOutputs() {
	var holders [maxDrawBuffers]*tree.Var
	for _, placed := range [...]bool{true, false} {
		for _, out := range c.outputs {
			if out.placed != placed {
				continue
			}
			if !placed {
				out.Location = slices.Index(holders[:], nil)
				if len(c.outputs) > 1 {
					c.pedantic(out.At, "with several outputs, each needs a layout(location = N)")
				}
			}
			end := out.Location + max(out.Type.Len, 1)
			if out.Location < 0 || end > maxDrawBuffers {
				c.errorf(out.At, "'%s' does not fit in the locations of outputs, which are 0 to %d", out.Name, maxDrawBuffers-1)
				continue
			}
			for i := out.Location; i < end; i++ {
				if holders[i] != nil {
					c.errorf(out.At, "location %d has two outputs", i).Note(holders[i].At, "the other is here")
				}
				holders[i] = out.Var
			}
		}
	}
}
