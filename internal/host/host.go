// Package host turns what people save into passes for the renderer, and supplies what the shader's
// usual host would have: its uniforms, its macros, and the files that it includes.
package host

import (
	"github.com/welkin-gfx/welkin/internal/host/unity"
	"github.com/welkin-gfx/welkin/internal/lang"
)

// A Shader is all that is needed to draw a picture.
type Shader struct {
	Image Pass
}

// A Pass is one program.
type Pass struct {
	Unit lang.Unit
}

// Options says how to read a shader.
type Options struct {
	IncludeDirs []string
	Defines     []lang.Define
}

// uniforms may be used without being declared: those of Shadertoy, then those of glslCanvas.
const uniforms = `uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iGlobalTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform vec4 iMouse, iDate;
uniform int iFrame;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
uniform vec2 u_resolution, u_mouse;
uniform float u_time;
`

// Parse reads a shader from its file's contents.
func Parse(file lang.File, options Options) (*Shader, error) {
	if unity.Recognise(file.Name, file.Text) {
		return parseUnity(file, options)
	}
	return &Shader{Image: Pass{Unit: lang.Unit{
		Files:   []lang.File{file},
		Host:    uniforms,
		Defines: append([]lang.Define{{Name: "HW_PERFORMANCE", Value: "1"}}, options.Defines...),
		Include: options.include,
	}}}, nil
}
