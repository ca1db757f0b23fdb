package host

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// A Host is a program whose shaders welkin runs. Any field may be empty.
type Host struct {
	// Recognise reports whether a decoded source is in the host's own format, and Read makes the passes of one.
	Recognise func(Source) bool
	Read      func(*Builder, Source) error

	// People mix the conventions of several hosts in one file, so plain GLSL gets the following from all of them.

	Prelude  string     // declares what a shader may use undeclared
	Entry    lang.Entry // is tried first in the shaders that the host reads
	Uniforms uniform.Names
	Samplers []string // how the names begin of those that a digit in a Channel stands for
	// Extend obeys what a pass's files ask of the host, as with a comment or a directive.
	Extend func(*Builder, *Pass) error
	// Finish is called for each pass once all its samplers are bound.
	Finish func(*Builder, *Pass)
}

// MaxBuffers bounds the passes of a shader.
const MaxBuffers = 32

// A Builder is a shader that a host is putting together.
type Builder struct {
	*Shader
	Options Options
	// Aliases gives the samplers that a name in a Channel stands for. Any other name is a sampler's own.
	Aliases map[string][]string
	// Sampling has the Filter and the Wrap, if any, for a Channel that gives none.
	Sampling Channel
	// ByPath holds the passes that have a file to themselves.
	ByPath map[string]*Pass

	hosts   []*Host
	plain   Pass          // what each pass of plain GLSL starts from
	scanned budget.Budget // counts the files that are held and scanned before any is compiled
	media   map[MediaKey]*Media
	sounds  map[string]*soundView // by sampler
}

// Build reads a decoded source with the first of the hosts that recognises it.
func Build(hosts []*Host, s Source, options Options) (*Shader, error) {
	if options.Files == nil {
		options.Files = files.NewDisk(options.Allowed(s))
	}
	b := &Builder{
		Shader: &Shader{Name: s.Name, disk: options.Files}, Options: options, Aliases: map[string][]string{}, ByPath: map[string]*Pass{},
		hosts: hosts, plain: Pass{Uniforms: uniform.Names{}, Channels: ChannelNames[:]}, media: map[MediaKey]*Media{}, sounds: map[string]*soundView{},
	}
	var own *Host
	for _, h := range hosts {
		unit := &b.plain.Unit
		place := len(unit.Entries)
		if own == nil && h.Recognise != nil && h.Recognise(s) {
			own, place = h, 0
		}
		if unit.Host += h.Prelude; h.Entry.Name != "" {
			unit.Entries = slices.Insert(unit.Entries, place, h.Entry)
		}
		maps.Copy(b.plain.Uniforms, h.Uniforms)
		for i := 0; i < 10 && len(options.Channels) > 0; i++ {
			for _, prefix := range h.Samplers {
				digit := strconv.Itoa(i)
				b.Aliases[digit] = append(b.Aliases[digit], prefix+digit)
			}
		}
	}
	if err := own.Read(b, s); err != nil {
		return nil, err
	}
	return b.finish()
}

// ReadFile reads and decodes one more of the shader's own files.
func (b *Builder) ReadFile(path string) (file lang.File, err error) {
	if file, err = b.Options.ReadSource(path); err != nil {
		return file, err
	}
	if file.Text, err = syntax.Decode(file.Text); err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// NewPass returns a pass of plain GLSL.
func (b *Builder) NewPass(name string, files ...lang.File) *Pass {
	p := b.plain
	p.Name, p.Inputs, p.Annotations, p.Uniforms = name, map[string]Input{}, map[string][]param.Annotation{}, maps.Clone(p.Uniforms)
	p.Unit.Files, p.Unit.Include, p.Unit.Host = files, b.Options.include, p.Unit.Host+"uniform int wkStep;\n"
	p.Unit.Defines = append([]lang.Define{{Name: "HW_PERFORMANCE", Value: "1"}}, b.Options.Defines...)
	return &p
}

// NewOwnPass returns a pass for a host whose shaders know only its own prelude and uniforms.
func (b *Builder) NewOwnPass(file lang.File, prelude string, uniforms uniform.Names) *Pass {
	p := b.NewPass("", file)
	p.Unit.Host, p.Unit.Defines, p.Unit.Entries, p.Uniforms, p.Channels = prelude, slices.Clip(b.Options.Defines), []lang.Entry{lang.OwnMain}, uniforms, nil
	return p
}

// Extend lets every host obey what the pass's files ask of it.
func (b *Builder) Extend(p *Pass) (err error) {
	file := p.Unit.Files[len(p.Unit.Files)-1] // any before it are common to all passes
	if err := b.scanned.Spend(budget.SourceBytes, len(file.Text)); err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	for _, h := range b.hosts {
		if h.Extend != nil && err == nil {
			err = h.Extend(b, p)
		}
	}
	return err
}

func (b *Builder) finish() (*Shader, error) {
	for _, channel := range b.Options.Channels {
		if err := b.bindChannel(&channel); err != nil {
			return nil, err
		}
	}
	for _, p := range b.Passes() {
		for sampler, input := range p.Inputs {
			if view := b.sounds[sampler]; view != nil && input.Media != nil && input.Media.Audio {
				p.Inputs[sampler] = view.of(input)
			}
			if input.Buffer != nil && input.Buffer == b.Image {
				b.feedImageBack()
			} else if input.Buffer != nil && !slices.Contains(b.Buffers, input.Buffer) {
				return nil, fmt.Errorf("%s: %s is bound to a sound, which draws nothing to read", b.Name, sampler)
			}
		}
		for _, h := range b.hosts {
			if h.Finish != nil {
				h.Finish(b, p)
			}
		}
	}
	return b.Shader, nil
}

// feedImageBack makes a buffer of the image, so that passes can read it, and an image that shows that buffer.
func (b *Builder) feedImageBack() {
	const show = "uniform sampler2D picture0;\nvoid main() {\ngl_FragColor = texelFetch(picture0, ivec2(gl_FragCoord.xy), 0);\n}"
	b.Buffers = append(b.Buffers, b.Image)
	b.Image = &Pass{Inputs: map[string]Input{"picture0": {Buffer: b.Image}}, Unit: lang.Unit{Files: []lang.File{{Name: "<feedback>", Text: []byte(show)}}}}
}
