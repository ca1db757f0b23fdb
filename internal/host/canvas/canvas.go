// Package canvas reads a single file of GLSL, with the conventions of glslCanvas and glslViewer.
package canvas

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host takes any file.
var Host = host.Host{
	Recognise: func(host.Source) bool { return true },
	Read:      read,
	Prelude:   "uniform vec2 u_resolution, u_mouse;\nuniform float u_time;\n",
	Entry:     lang.OwnMain,
	Uniforms: uniform.Names{
		"u_resolution": uniform.Resolution, "u_time": uniform.Time, "u_frame": uniform.Frame, "u_delta": uniform.TimeDelta,
		"u_mouse": uniform.Mouse, "u_date": uniform.Date,
	},
	Samplers: []string{"u_tex", "u_texture_"},
	Extend:   extend,
}

var (
	size      = syntax.Pattern(`^(?:(\d{1,9})x(\d{1,9})|(\d{0,9}\.\d+|\d{1,9}))(?:\s|$)`)
	condition = syntax.Pattern(`(?m)(?:^|\r)[ \t]*#[ \t]*(?:el)?if[^\r\n]*`)
	macro     = syntax.Pattern(`\b(?:DOUBLE_)?BUFFER_\d{1,2}\b`)
	commented = syntax.Pattern(`(?m)(?:^|\r)[ \t]*uniform\s+sampler2D\s+(\w+)\s*;[ \t]*//[ \t]*([^\r\n]*\S)`)
	fileName  = syntax.Pattern(`\.(?i:png|jpe?g|webp|exr|hdr|bmp|tga|tiff?)$`)
)

func read(b *host.Builder, source host.Source) error {
	whole := b.NewPass("", source.File)
	b.ByPath[filepath.Clean(source.Name)] = whole
	if err := b.Extend(whole); err != nil {
		return err
	}
	macros := bufferMacros(source.Text)
	if len(macros) > host.MaxBuffers {
		return fmt.Errorf("%s has %d buffers, and the limit is %d", source.Name, len(macros), host.MaxBuffers)
	}
	// A buffer is the same file, compiled with a macro. It shares whole's inputs until all are bound.
	sizes := comments(source.Text)
	for _, name := range macros {
		p := new(*whole)
		p.Label, p.Unit.Defines = name, append(slices.Clone(p.Unit.Defines), lang.Define{Name: name, Value: "1"})
		sampler := strings.NewReplacer("DOUBLE_BUFFER_", "u_doubleBuffer", "BUFFER_", "u_buffer").Replace(name)
		p.Size = bufferSize(sizes[sampler])
		whole.Inputs[sampler], b.Buffers = host.Input{Buffer: p, Filter: texture.Linear, Wrap: texture.Clamp}, append(b.Buffers, p)
	}
	if whole.Mentions("mainSound") {
		b.Sound = new(*whole)
		b.Sound.Unit.Entries = []lang.Entry{host.MainSound(whole.Unit.Files)}
	}
	if b.Sound == nil || whole.Mentions("mainImage") || whole.Mentions("main") || whole.HasRays() {
		b.Image = whole
	}
	for _, p := range b.Passes() {
		p.Inputs = maps.Clone(p.Inputs)
	}
	return nil
}

// bufferMacros returns the macros of buffers that a text tests, in the order in which the buffers run.
func bufferMacros(text []byte) (macros []string) {
	if !bytes.Contains(text, []byte("BUFFER_")) {
		return nil
	}
	for _, line := range condition().FindAllString(string(host.WithoutComments(text)), -1) {
		macros = append(macros, macro().FindAllString(line, -1)...)
	}
	slices.SortFunc(macros, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return slices.Compact(macros)
}

// bufferSize reads a comment that begins with a size in pixels, such as 16x16, or with a share of the picture's.
func bufferSize(comment string) func(param.Settings) string {
	m := size().FindStringSubmatch(comment)
	if m == nil {
		return nil
	}
	glsl := fmt.Sprintf("vec2(%s.0, %s.0)", m[1], m[2])
	if share, _ := strconv.ParseFloat(m[3], 32); share == 1 {
		return nil
	} else if m[3] != "" {
		glsl = fmt.Sprintf("max(u_resolution * %e, 1.0)", share)
	}
	return func(param.Settings) string { return glsl }
}

// comments returns the comment after each sampler's declaration, by the sampler's name.
func comments(text []byte) map[string]string {
	found := map[string]string{}
	if bytes.Contains(text, []byte("sampler2D")) {
		code := host.WithoutComments(text)
		for _, m := range commented().FindAllSubmatchIndex(text, -1) {
			if code[m[2]] != ' ' {
				found[string(text[m[2]:m[3]])] = string(text[m[4]:m[5]])
			}
		}
	}
	return found
}

// extend binds the files that comments name.
func extend(b *host.Builder, p *host.Pass) error {
	for i := range 10 {
		// VS Code's glsl-canvas has the number last.
		if name := fmt.Sprint("u_textureResolution_", i); p.Mentions(name) {
			p.Unit.Defines = append(p.Unit.Defines, lang.Define{Name: name, Value: fmt.Sprint("u_texture_", i, "Resolution")})
		}
	}
	for _, file := range p.Unit.Files {
		for sampler, name := range comments(file.Text) {
			if !fileName().MatchString(name) && !media.IsVideo(name) {
				continue
			}
			// It is only a comment, unless there is such a file, or it names one that may not be looked at.
			path := host.Beside(filepath.Dir(file.Name), name)
			if _, err := b.Options.Files.Stat(path); err == nil || errors.Is(err, files.ErrOutside) {
				p.Inputs[sampler] = host.Input{Media: b.FileMedia(host.MediaKey{Path: path, Flip: true}), Filter: texture.Linear}
			}
		}
	}
	return nil
}
