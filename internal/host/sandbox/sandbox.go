// Package sandbox sets the uniforms of GLSL Sandbox.
package sandbox

import (
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host has no format of its own. Its names are common words, so each counts only where it is declared as it is there.
var Host = host.Host{Extend: extend}

func extend(_ *host.Builder, p *host.Pass) error {
	if p.Declares("time") == "float" {
		p.Uniforms["time"] = uniform.Time
	}
	if p.Declares("resolution") == "vec2" {
		p.Uniforms["resolution"] = uniform.Resolution
	}
	if p.Declares("mouse") == "vec2" {
		p.Unit.Host += "vec2 mouse = u_mouse == vec2(0.0) ? vec2(0.5) : u_mouse / u_resolution;\n" // it starts in the middle
	}
	if p.Declares("surfaceSize") == "vec2" {
		p.Unit.Host += "vec2 surfaceSize = u_resolution / u_resolution.y;\n"
	}
	p.Provide("surfacePosition", "vec2 surfacePosition = (gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y;")
	if _, bound := p.Inputs["backbuffer"]; !bound && p.Declares("backbuffer") == "sampler2D" && p.Uses("backbuffer") {
		p.Inputs["backbuffer"], p.Bytes = host.Input{Buffer: p, Wrap: texture.Clamp}, true
	}
	return nil
}
