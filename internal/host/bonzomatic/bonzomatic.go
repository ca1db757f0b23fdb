// Package bonzomatic supplies the uniforms and the textures of Bonzomatic, the live-coding tool.
package bonzomatic

import (
	"fmt"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/portable"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host has no format of its own.
var Host = host.Host{
	Uniforms: uniform.Names{"fGlobalTime": uniform.Time, "v2Resolution": uniform.Resolution, "fFrameTime": uniform.TimeDelta},
	Extend:   extend,
}

// oneRow samples a texture of one row as a sampler1D is sampled.
const oneRow = `vec4 texture(sampler2D row, float x) { return texture(row, vec2(x, 0.5)); }
vec4 texture1D(sampler2D row, float x) { return texture(row, vec2(x, 0.5)); }
vec4 textureLod(sampler2D row, float x, float lod) { return textureLod(row, vec2(x, 0.5), lod); }
vec4 texelFetch(sampler2D row, int x, int lod) { return texelFetch(row, ivec2(x, 0), lod); }
`

// bins is the width of the spectrum, which ends at 22 kHz.
const bins = 1024

// integrate draws texFFTIntegrated, to which each frame adds its spectrum.
const integrate = `uniform sampler2D texFFT, sum;
void main() { ivec2 bin = ivec2(gl_FragCoord.xy); gl_FragColor = vec4(texelFetch(sum, bin, 0).r + texelFetch(texFFT, bin, 0).r, 0, 0, 1); }`

func extend(b *host.Builder, p *host.Pass) error {
	if !p.Mentions("fGlobalTime") && !p.Mentions("v2Resolution") {
		return nil
	}
	p.Unit.Host += oneRow + "vec2 out_texcoord = gl_FragCoord.xy / iResolution.xy;\n"
	p.Unit.Defines = append(p.Unit.Defines, lang.Define{Name: "sampler1D", Value: "sampler2D"})
	// The template declares every texture, whether or not the shader goes on to read it.
	reads := func(sampler string) bool {
		_, bound := p.Inputs[sampler]
		return !bound && p.Uses(sampler)
	}
	b.Aliases["texFFT"] = []string{"texFFT", "texFFTSmoothed"}
	tune := b.Listen("texFFT", texture.Repeat, magnitudes)
	b.Listen("texFFTSmoothed", texture.Repeat, magnitudes)
	p.Inputs["texFFT"], p.Inputs["texFFTSmoothed"] = tune, tune
	if reads("texFFTIntegrated") {
		sum := b.NewOwnPass(lang.File{Name: "<texFFTIntegrated>", Text: []byte(integrate)}, "", nil)
		sum.Label, sum.Size = "texFFTIntegrated", func(param.Settings) string { return fmt.Sprintf("vec2(%d, 1)", bins) }
		sum.Inputs["texFFT"], sum.Inputs["sum"] = p.Inputs["texFFT"], host.Input{Buffer: sum}
		p.Inputs[sum.Label], b.Buffers = host.Input{Buffer: sum, Filter: texture.Linear}, append(b.Buffers, sum)
	}
	if reads("texPreviousFrame") {
		p.Inputs["texPreviousFrame"], p.Bytes = host.Input{Buffer: p, Filter: texture.Linear}, true
	}
	for _, sampler := range []string{"texChecker", "texNoise", "texTex1", "texTex2", "texTex3", "texTex4"} {
		if reads(sampler) {
			p.Inputs[sampler] = b.Placeholder(sampler, texture.Repeat)
		}
	}
	return nil
}

// magnitudes undoes the spectrum's decibels. Bonzomatic gives a sine of amplitude 1 the magnitude 1, where the
// Blackman window of the spectrum gives it 0.21.
func magnitudes(spectrum, _ []float32) []float32 {
	row := make([]float32, bins)
	for i, level := range spectrum {
		if level > 0 {
			row[i] = float32(portable.Pow(10, (float64(70*float64(level))-100)/20) / 0.21)
		}
	}
	return row
}
