// Package host describes a shader as passes for the renderer, with what its usual host would have supplied: its
// uniforms, its macros, its textures, and the files that it includes. Large media are read only once a pass needs them.
//
// Each host is a [Host] in a folder below this one, and a row of the table in package hosts.
package host

import (
	"cmp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A Shader is all that is needed to draw a picture, or to play a sound.
type Shader struct {
	Name         string
	Buffers      []*Pass // they draw into textures, in this order, before the image
	Image, Sound *Pass   // one may be nil
	Channels     []*Channel
	// Filter is set if the shader works on pictures that are bound to it, and so takes the first one's size by default.
	Filter bool
	// Progress names the parameter that takes a transition from 0 to 1, if the shader is one.
	Progress string

	disk       files.FS
	mediaFiles []string
}

// Files returns the paths of the shader's sources and media, whether or not a pass samples them. Includes
// are listed once the passes have been compiled. Some of the paths may not exist.
func (s *Shader) Files() []string {
	return slices.Concat([]string{s.Name}, s.mediaFiles, s.disk.Named())
}

// Passes returns them all, in order.
func (s *Shader) Passes() []*Pass {
	return slices.DeleteFunc(append(slices.Clone(s.Buffers), s.Image, s.Sound), func(p *Pass) bool { return p == nil })
}

// A Pass is one program.
type Pass struct {
	// Name is what a Channel calls it. It is empty for those that a Channel with no Pass applies to.
	Name string
	// Label is what people call a buffer: "Buffer A", "BUFFER_0", or its file's name. One that a host has made up has none.
	Label    string
	Unit     lang.Unit
	Inputs   map[string]Input // by the samplers' names
	Cube     bool             // it draws the faces of a cubemap
	Uniforms uniform.Names    // those that its host sets
	Channels []string         // the numbered samplers, which its host declares
	// Size, if set, gives GLSL for a buffer's width and height under some settings. It may name the picture's size.
	Size   func(param.Settings) string
	Bytes  bool // as a buffer, it holds 0 to 1 in eight bits
	Clears bool // a texel that it discards is zero, and does not keep what it held
	// FirstUnit names the input of a sampler that has none of its own, if there is such. GL starts
	// every sampler on the first texture unit, and Shadertoy leaves the shader's own there.
	FirstUnit string
	// Annotations describe the parameters that are declared in the host's own way, which the compiler sees rewritten.
	// A name has several if it is declared in several branches of an #if.
	Annotations map[string][]param.Annotation
	// Defines, if set, gives the Unit's under some settings.
	Defines func(param.Settings) []lang.Define
}

// VariantUniform names an int by which the lab chooses among changes that it has compiled into one program.
const VariantUniform = "welkin_variant"

// ownUniforms are set in the shaders of every host.
var ownUniforms = uniform.Names{
	"wkClamped": uniform.Clamped, "wkAlpha": uniform.Alpha, "wkStep": uniform.Step, lang.LayerUniform: uniform.Layer,
	"wkHalf": uniform.Half, VariantUniform: uniform.Variant,
}

// Meaning returns what a uniform of that name holds, and the samplers that it describes, if any.
func (p *Pass) Meaning(name string) (meaning uniform.Meaning, samplers []string) {
	meaning = cmp.Or(ownUniforms[name], p.Uniforms[name])
	if sampler, found := strings.CutSuffix(name, "Resolution"); found && meaning == uniform.None {
		return uniform.InputSizes, []string{sampler}
	} else if meaning == uniform.InputSizes || meaning == uniform.InputTimes {
		return meaning, p.Channels
	}
	return meaning, nil
}

// InputOf returns what a sampler with that name and GLSL type reads, if anything.
func (p *Pass) InputOf(sampler, typ string) (Input, bool) {
	if input, bound := p.Inputs[sampler]; bound || slices.Contains(p.Channels, sampler) {
		return input, bound
	}
	if first, bound := p.Inputs[p.FirstUnit]; bound && typ == first.Shape().SamplerType() {
		return first, true
	}
	return Input{}, false
}

// An Input is what a sampler reads: a buffer, or else media.
type Input struct {
	Buffer  *Pass
	Media   *Media
	Filter  texture.Filter
	Wrap    texture.Wrap
	Channel *Channel // if one of the options' made it
	Warning string   // for when it is sampled
}

func (in Input) Shape() texture.Shape {
	switch {
	case in.Media != nil:
		return in.Media.Shape
	case in.Buffer != nil && in.Buffer.Cube:
		return texture.Cube
	}
	return texture.Flat
}

// Options says how to read a shader.
type Options struct {
	IncludeDirs []string
	Defines     []lang.Define
	Channels    []Channel
	MediaDir    string // holds Shadertoy's media, by their base names
	ShaderID    string // picks one from an export of several

	// The rest are for an editor, and may be nil.
	Files  files.FS               // takes the place of the disk and its rule
	Edited func(lang.File) []byte // gives the text to use for each source file that is read, the library's too
	Keys   func() *Keys           // gives the keyboard for the frame being drawn
	Cache  *Cache
}
