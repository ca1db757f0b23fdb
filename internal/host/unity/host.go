package unity

import (
	"cmp"
	"fmt"
	"maps"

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
	maps.Copy(b.Image.Inputs, sceneInputs(shader.Grabbed))
	for name, description := range cameraParameters {
		b.Image.Annotations[name] = []param.Annotation{{At: shader.Start, Description: description, Exposed: true}}
	}
	for _, p := range shader.Properties {
		if shape, isTexture := shapes[p.Kind]; !isTexture {
			b.Image.Annotations[p.Name] = []param.Annotation{p.Annotation}
		} else if _, ofScene := b.Image.Inputs[p.Name]; !ofScene {
			b.Image.Inputs[p.Name] = standIn(p.Name, shape, p.Default, "a material or a script would bind a picture")
		}
	}
	return nil
}

// standIn returns a texture of one colour, which warns if it is sampled.
func standIn(name string, shape texture.Shape, colour []float64, inUnity string) host.Input {
	input := host.Flat(shape, [4]float32{float32(colour[0]), float32(colour[1]), float32(colour[2]), float32(colour[3])})
	looks := cmp.Or(map[[3]float64]string{{}: "black", {1, 1, 1}: "white", {1, 0, 0}: "red", {0.5, 0.5, 1}: "flat"}[[3]float64(colour)], "grey")
	input.Warning = fmt.Sprintf("in Unity, %s to %s; here it is %s until you bind one with --channel %[2]s=FILE", inUnity, name, looks)
	return input
}
