package export

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A Table is a computed texture that is the same in every frame, and so can be baked.
type Table struct {
	Property string // the material's name for it

	program *shader.Program
	pass    *shader.Pass
	sampler texture.Sampler
}

// changes says why a pass cannot be baked, or is "" if it can.
func changes(p *shader.Pass) string {
	switch {
	case p.Declared == nil:
		return "is drawn in every frame"
	case !p.HasFixedSize():
		return "follows the picture's size"
	case slices.ContainsFunc(p.Bindings, p.ReadsLate):
		return "reads the frame before"
	}
	for _, u := range p.Uniforms {
		if !slices.Contains([]uniform.Meaning{uniform.None, uniform.Layer, uniform.Step, uniform.InputSizes}, u.Meaning) {
			return "depends on " + u.Var.Name
		}
	}
	for _, b := range p.Bindings {
		if m := p.Unit.Source.Inputs[b.Name].Media; m != nil && (m.Plays || m.Keyboard) {
			return "reads " + mediaName(m)
		}
	}
	return ""
}

// bakedGlobals returns the names of the globals that go into the passes which the image needs. It is an error if one of
// those passes changes, since a material is drawn in a single pass.
func bakedGlobals(picture *shader.Pass) (map[string]bool, error) {
	names, seen := map[string]bool{}, map[*shader.Pass]bool{}
	for queue := passesReadBy(picture); len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if seen[p] {
			continue
		}
		if why := changes(p); why != "" {
			err := fmt.Errorf("the pass '%s' %s, so a Unity material cannot hold it; bake the picture instead, "+
				"with 'welkin render --loop' for a film or '--projection equirect' for a sky", p.Name, why)
			if p.Declared == nil {
				return nil, err
			}
			return nil, diag.List{p.Unit.Sources.Errorf(diag.Unsupported, p.Declared.At, "%v", err)}
		}
		if _, _, err := p.Plan(1, 1); err != nil {
			return nil, err
		}
		if p.Tree == nil {
			continue // only its size is read
		}
		for _, v := range p.Tree.Globals {
			names[v.Name] = true
		}
		seen[p], queue = true, append(queue, passesReadBy(p)...)
	}
	return names, nil
}

// draw returns the table's levels as RGBA, with x changing fastest and then y, from the bottom.
func (t Table) draw(ctx context.Context, layout texture.Layout) ([][]byte, error) {
	spec := t.program.Spec
	spec.Goal, spec.Projection, spec.Pass, spec.Optional = shader.ForPicture, "", t.pass.Name, t.program.Settable()
	program, err := shader.Compile(t.program.Shader, spec)
	if err != nil {
		return nil, err
	}
	r, err := render.New(program, render.Options{Floats: true, Resolution: image.Pt(1, 1)})
	if err != nil {
		return nil, err
	}
	// The picture has the slices side by side, and its top row first.
	width, height := layout.Width, layout.Height
	if err := render.CheckSize(width*layout.Depth, height); err != nil {
		return nil, fmt.Errorf("cannot bake '%s': %w", t.pass.Name, err)
	}
	picture := r.NewPicture(width*layout.Depth, height)
	if err := r.Draw(ctx, render.Frame{Width: picture.Width, Height: height, Rate: 1}, picture); err != nil {
		return nil, err
	}
	options := imageio.Options{Depth: 32, Texture: imageio.TextureOptions{Layers: layout.Depth, BottomFirst: true, Linear: true}}
	if layout.Format == texture.Bytes {
		options.Depth = 8
	}
	if layout.Shape == texture.Volume {
		options.Texture.Shape = imageio.Volume
	}
	if !t.sampler.Filter.HasMipmaps() {
		options.Texture.Mipmaps = imageio.NoMipmaps
	}
	return imageio.TextureLevels(picture, options)
}
