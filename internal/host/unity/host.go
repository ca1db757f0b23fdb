package unity

import (
	"fmt"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host reads ShaderLab or bare Cg. Its prelude works out Unity's variables from Shadertoy's uniforms.
var Host = host.Host{Recognise: func(s host.Source) bool { return Recognise(s.Name, s.Text) }, Read: read}

func read(b *host.Builder, source host.Source) error {
	b.Image = b.NewPass("")
	shader, err := Load(source.File, Options{Defines: b.Options.Defines, Include: b.Image.Unit.Include})
	if err != nil {
		return err
	}
	b.Image.Unit, b.Image.Defines, b.Image.Channels = shader.Unit, shader.Defines, nil
	shapes := map[Kind]texture.Shape{Texture2D: texture.Flat, Texture3D: texture.Volume, TextureCube: texture.Cube}
	for _, p := range shader.Properties {
		if shape, isTexture := shapes[p.Kind]; isTexture {
			colour := [4]float32{float32(p.Default[0]), float32(p.Default[1]), float32(p.Default[2]), float32(p.Default[3])}
			input := host.Flat(shape, colour)
			if colour == [4]float32{} {
				input.Warning = fmt.Sprintf("the texture %s is black until you bind a picture with --channel %[1]s=FILE", p.Name)
			}
			b.Image.Inputs[p.Name] = input
		} else {
			b.Image.Annotations[p.Name] = []param.Annotation{p.Annotation}
		}
	}
	return nil
}
