package shadertoy

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// allChannels are those of VS Code's extension. Shadertoy's own four are always declared.
var allChannels = []string{"iChannel0", "iChannel1", "iChannel2", "iChannel3", "iChannel4", "iChannel5", "iChannel6", "iChannel7", "iChannel8", "iChannel9"}

// channelField matches a use of the struct that Shadertoy declares for each channel.
var channelField = syntax.Pattern(`\biCh([0-3])[ \t]*\.[ \t]*(sampler|size|time|loaded)\b`)

// declareChannels declares the numbered samplers of plain GLSL, to suit what they read.
func declareChannels(p *host.Pass) {
	if p.Channels == nil {
		return
	}
	for i, sampler := range allChannels {
		if input, bound := p.Inputs[sampler]; bound || i < len(host.ChannelNames) {
			p.Unit.Host += "uniform " + input.Shape().SamplerType() + " " + sampler + ";\n"
			p.Channels = slices.Clip(allChannels[:i+1])
		}
	}
	p.Unit.Host += fmt.Sprintf("uniform vec3 iChannelResolution[%d];\nuniform float iChannelTime[%[1]d];\n", len(p.Channels))
	p.Unit.Files = slices.Clone(p.Unit.Files) // passes may share them
	for i, file := range p.Unit.Files {
		if !slices.ContainsFunc([]string{"iCh0", "iCh1", "iCh2", "iCh3"}, func(s string) bool { return bytes.Contains(file.Text, []byte(s)) }) {
			continue
		}
		p.Unit.Files[i].Text = channelField().ReplaceAllFunc(file.Text, func(use []byte) []byte {
			m := channelField().FindSubmatch(use)
			_, bound := p.Inputs["iChannel"+string(m[1])]
			text := map[string]string{
				"sampler": "iChannel#", "size": "iChannelResolution[#]", "time": "iChannelTime[#]", "loaded": map[bool]string{true: "1", false: "0"}[bound],
			}[string(m[2])]
			return bytes.ReplaceAll([]byte(text), []byte("#"), m[1])
		})
	}
}

// inferShapes binds a cubemap or a volume to each channel of a folder of tabs that is sampled as one, and that nothing
// says more about. It learns which from the compiler's errors. The cube is the Cube A tab, if there is one.
func inferShapes(b *host.Builder, cube *host.Pass) {
	var spent budget.Budget
	for _, p := range b.Passes() {
		guessed := slices.DeleteFunc(slices.Clone(p.Channels), func(sampler string) bool {
			input, bound := p.Inputs[sampler]
			return bound && (input.Warning == "" || input.Buffer == nil) || !p.Mentions(sampler)
		})
		for len(guessed) > 0 {
			trial := *p
			declareChannels(&trial)
			trial.Unit.Budget, trial.Unit.Evaluate = &spent, lower.Constants(&spent)
			_, err := lang.Compile(trial.Unit)
			list, _ := errors.AsType[diag.List](err)
			i := slices.IndexFunc(list, func(d diag.Diagnostic) bool {
				return d.Code == diag.SamplerShape && slices.Contains(guessed, d.Subject)
			})
			if i < 0 {
				break
			}
			sampler, shape := list[i].Subject, texture.Cube
			if p.Inputs[sampler].Shape() == texture.Cube {
				shape, guessed = texture.Volume, slices.DeleteFunc(guessed, func(name string) bool { return name == sampler })
			}
			input, what := host.Input{Buffer: cube, Filter: texture.Linear}, "Cube A"
			if shape == texture.Volume || cube == nil {
				input, what = host.Input{Media: b.StandIn(fmt.Sprint(shape.SamplerType(), sampler), shape, ""), Filter: texture.Mipmap}, "a stand-in"
			}
			input.Warning = fmt.Sprintf("%s does not say what %s reads, but uses it as a %s, so it reads %s; choose with --channel or an #iChannel line",
				b.Name, sampler, shape.SamplerType(), what)
			p.Inputs[sampler] = input
		}
	}
}
