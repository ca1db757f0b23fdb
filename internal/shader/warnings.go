package shader

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// appendNew drops repeats, since passes share their source and their media.
func appendNew(list diag.List, more ...diag.Diagnostic) diag.List {
	for _, d := range more {
		if !slices.ContainsFunc(list, func(old diag.Diagnostic) bool { return old.Note == d.Note }) {
			list = append(list, d)
		}
	}
	return list
}

func (p *Program) warn(warnings ...diag.Diagnostic) {
	for _, d := range warnings {
		if p.canWarn() {
			p.Warnings = appendNew(p.Warnings, d)
		}
	}
}

func (p *Program) canWarn() bool { return len(p.Warnings) < diag.MaxErrors }

func (s *stage) warnOfUnbound(p *Pass, sampler string, at diag.Span) {
	if !s.unbound[sampler] && s.canWarn() {
		s.unbound[sampler] = true
		s.warn(p.Checked.Sources.Warnf(diag.Channel, at, "nothing is bound to '%s', so it reads as black; bind a picture with --channel %s=FILE", sampler, p.source.ChannelName(sampler)))
	}
}

func (c *compiler) warnIfUnset(p *Pass, u Uniform) {
	if c.canWarn() && c.isUnset(u) {
		warning := p.Checked.Sources.Warnf(diag.UnsetUniform, u.Var.At, "nothing sets the uniform '%s', so it is zero; give it a value with --set %[1]s=VALUE", u.Var.Name)
		warning.Subject = u.Var.Name
		c.warn(warning)
	}
}

func (c *compiler) warnOfBlankOutput(p *Pass) {
	if p.Tree.Output() == nil {
		c.warn(p.Checked.Sources.Warnf(diag.BlankPicture, p.Tree.Main.At,
			"nothing is written to gl_FragColor or to an output, so the picture is black; where there is a main, mainImage runs only if main calls it"))
	}
}

func (c *compiler) warnOfIdleChannels() {
	for _, channel := range c.Shader.Channels {
		if !c.sampled[channel] && c.Spec.Goal != ForValue {
			c.warn(diag.Warnf(diag.Channel, "%s is bound to %s, but nothing that is drawn samples it", channel.Sampler, channel.Source))
		}
	}
}
