package shader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// show makes the image a viewer of the pass that the Spec names.
func (c *compiler) show() (err error) {
	if c.Shown, err = c.find(c.Spec.Pass); err != nil {
		return err
	} else if c.Shown == nil {
		c.Image = c.newPass(c.Shader.Image)
		return nil
	}
	var read []*Pass
	if c.Spec.Goal == ForEditor {
		for _, buffer := range c.Shader.Buffers {
			read = append(read, c.want(buffer))
		}
		// The image is not drawn, but the passes that it reads stay viewable.
		if err := c.compile(c.newPass(c.Shader.Image)); err != nil {
			c.Faults = append(c.Faults, err)
		}
	}
	var shapes []texture.Shape
	given := map[string]*Pass{}
	for i, p := range append(read, c.Shown) {
		shapes, given[host.ViewerSampler(i)] = append(shapes, p.form.Shape), p
	}
	c.Image = c.newPass(host.Viewer(shapes, c.Spec.Goal == ForEditor))
	c.Image.given = given
	// The image's parameters and channels are still the shader's, though they are not used.
	for _, input := range c.Shader.Image.Inputs {
		c.sampled[input.Channel] = true
	}
	if c.Spec.Goal != ForEditor {
		_, err = c.unit(c.Shader.Image)
	}
	return err
}

func isImage(name string) bool { return strings.EqualFold(name, "Image") }

// find returns the pass that a user's name stands for, and wants it. The image itself is nil.
func (c *compiler) find(name string) (*Pass, error) {
	if isImage(name) {
		return nil, nil
	}
	names := []string{"Image"}
	for _, buffer := range c.Shader.Buffers {
		if own := c.newPass(buffer).Name; name == own || host.SameName(name, buffer.Label) {
			return c.want(buffer), nil
		} else if buffer.Label != "" {
			names = append(names, own)
		}
	}
	for _, source := range append([]*host.Pass{c.Shader.Image}, c.Shader.Buffers...) {
		unit, err := c.unit(source)
		if err != nil {
			return nil, err
		}
		for _, declared := range unit.Passes {
			if own := c.newDeclared(unit, declared).Name; name == own || name == declared.Sampler.Name {
				return c.wantDeclared(unit, declared), nil
			} else {
				names = append(names, own)
			}
		}
	}
	if buffer := c.Shader.Image.Inputs[name].Buffer; buffer != nil {
		return c.want(buffer), nil
	}
	if near := diag.Suggest(name, names); near != "" {
		return nil, &NoSuchPass{fmt.Sprintf("%s has no pass %q; did you mean '%s'?", c.Shader.Name, name, near)}
	}
	return nil, &NoSuchPass{fmt.Sprintf("%s has no pass %q; it has %s", c.Shader.Name, name, strings.Join(names, ", "))}
}

// NoSuchPass is the error for a Spec.Pass that the shader lacks.
type NoSuchPass struct{ message string }

func (e *NoSuchPass) Error() string { return e.message }

// Viewable returns the names of the host's buffers, and of the declared passes that are drawn.
func (p *Program) Viewable() (names []string) {
	for _, buffer := range p.Shader.Buffers {
		if buffer.Label != "" && buffer.Label != "Image" && !slices.Contains(names, buffer.Label) {
			names = append(names, buffer.Label)
		}
	}
	for _, pass := range p.Passes {
		if pass.Declared != nil {
			names = append(names, pass.Name)
		}
	}
	return names
}

// PictureSize returns the size of the picture when the shader is told of another. They differ only if a pass is shown.
func (p *Program) PictureSize(width, height int) (int, int, error) {
	if p.Shown == nil {
		return width, height, nil
	}
	layout, _, err := p.Shown.Plan(width, height)
	return layout.Width * layout.Depth, layout.Height, err
}
