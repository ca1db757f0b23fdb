// Package shadertoy reads Shadertoy's JSON, and folders with a file for each tab.
package shadertoy

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host is Shadertoy.
var Host = host.Host{
	Recognise: func(s host.Source) bool { return s.Folder || IsExport(s.Name, s.Text) },
	Read: func(b *host.Builder, s host.Source) error {
		if s.Folder {
			return fromFolder(b, s.Name)
		}
		return fromJSON(b, s.Text)
	},
	Finish:   func(_ *host.Builder, p *host.Pass) { declareChannels(p) },
	Samplers: []string{"iChannel"},
	Prelude: `uniform vec3 iResolution;
uniform float iTime, iGlobalTime, iTimeDelta, iFrameRate, iSampleRate;
uniform vec4 iMouse, iDate;
uniform int iFrame;
void st_assert(bool holds) {}
void st_assert(bool holds, int colour) {}
`,
	Entry: lang.MainImage,
	Uniforms: uniform.Names{
		"iResolution": uniform.Resolution, "iTime": uniform.Time, "iGlobalTime": uniform.Time, "iFrame": uniform.Frame,
		"iTimeDelta": uniform.TimeDelta, "iFrameRate": uniform.FrameRate, "iSampleRate": uniform.SampleRate,
		"iMouse": uniform.Mouse, "iDate": uniform.Date, "iChannelResolution": uniform.InputSizes, "iChannelTime": uniform.InputTimes,
	},
}

// IsExport reports whether a text is JSON: it opens with a bracket that no code begins with. Cg may begin
// with an attribute, such as [numthreads].
func IsExport(name string, text []byte) bool {
	text = bytes.TrimLeftFunc(text, syntax.IsSpace)
	inside, isList := bytes.CutPrefix(text, []byte("["))
	next, _ := utf8.DecodeRune(bytes.TrimLeftFunc(inside, syntax.IsSpace))
	return bytes.HasPrefix(text, []byte("{")) || isList && !unicode.IsLetter(next) && next != '_' || strings.EqualFold(filepath.Ext(name), ".json")
}

// TabName returns what messages call a tab of an export.
func TabName(export string, role Role) string { return export + "[" + role.String() + "]" }

// tabs holds something for each role in a Shadertoy shader.
type tabs[T any] [Sound + 1]*T

// addTabs makes a pass of each tab but Common.
func addTabs(b *host.Builder, files tabs[lang.File]) (passes tabs[host.Pass], err error) {
	for role := BufferA; role <= Sound; role++ {
		if files[role] == nil {
			continue
		}
		p := b.NewPass(role.Short(), *files[role])
		if common := files[Common]; common != nil {
			p.Unit.Files = []lang.File{*common, *files[role]}
		}
		p.Label, passes[role] = role.String(), p
		switch role {
		case Image:
			p.Name, b.Image = "", p
		case Sound:
			p.Unit.Entries, b.Sound = []lang.Entry{host.MainSound(p.Unit.Files)}, p
		case CubeA:
			p.Unit.Entries, p.Cube = []lang.Entry{host.MainCubemap}, true
			fallthrough
		default:
			b.Buffers = append(b.Buffers, p)
		}
	}
	if b.Image == nil && b.Sound == nil {
		err = fmt.Errorf("%s has no Image tab", b.Name)
	}
	return passes, err
}

func fromJSON(b *host.Builder, text []byte) error {
	found, err := Parse(text, b.Options.ShaderID)
	if err != nil {
		return fmt.Errorf("%s: %w", b.Name, err)
	}
	var files tabs[lang.File]
	for _, tab := range found {
		files[tab.Role] = &lang.File{Name: TabName(b.Name, tab.Role), Text: []byte(tab.Code)}
	}
	passes, err := addTabs(b, files)
	if err != nil {
		return err
	}
	for _, tab := range found {
		p := passes[tab.Role]
		if p == nil {
			continue
		}
		p.FirstUnit = host.ChannelNames[0]
		for _, raw := range tab.Inputs {
			sampler := host.ChannelNames[raw.Channel]
			input := host.Input{Buffer: passes[raw.Buffer], Filter: map[string]texture.Filter{"linear": texture.Linear, "mipmap": texture.Mipmap}[raw.Filter]}
			if raw.Wrap == "clamp" {
				input.Wrap = texture.Clamp
			}
			switch {
			case raw.Buffer == NoRole:
				if input.Media, err = findMedia(b, raw, p.ChannelName(sampler)); err != nil {
					return fmt.Errorf("%s: channel %d of its %v tab: %w", b.Name, raw.Channel, tab.Role, err)
				}
			case input.Buffer == nil:
				input = emptyBuffer(b, raw.Buffer)
				input.Warning = fmt.Sprintf("%s reads %v, but has no such tab, so it gets zeros", b.Name, raw.Buffer)
			}
			p.Inputs[sampler] = input
		}
	}
	return nil
}

// emptyBuffer stands for a buffer that no tab draws.
func emptyBuffer(b *host.Builder, role Role) host.Input {
	if role == CubeA {
		return host.Flat(texture.Cube, [4]float32{})
	}
	p := b.NewPass(role.Short(), lang.File{Name: "<empty buffer>", Text: []byte("void main() { gl_FragColor = vec4(0.0); }")})
	b.Buffers = slices.Insert(b.Buffers, 0, p)
	return host.Input{Buffer: p}
}

// TabExtensions are those of the files in a folder that may be tabs.
var TabExtensions = []string{".glsl", ".frag", ".fs", ".txt", ""}

// fromFolder reads a shader that is kept as a file for each tab.
func fromFolder(b *host.Builder, folder string) error {
	entries, err := b.Options.Files.ReadDir(folder)
	if err != nil {
		return err
	}
	var files tabs[lang.File]
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		role := RoleNamed(strings.TrimSuffix(entry.Name(), extension))
		if role == NoRole || entry.IsDir() || !slices.Contains(TabExtensions, strings.ToLower(extension)) {
			continue
		}
		file, err := b.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return err
		}
		if files[role] != nil {
			return fmt.Errorf("both %s and %s could be the %v tab; keep one", files[role].Name, file.Name, role)
		}
		files[role] = &file
	}
	passes, err := addTabs(b, files)
	if err != nil {
		return fmt.Errorf("%s is a folder with no Image.glsl in it; name a shader's file, or a folder of its tabs", folder)
	}
	for role, p := range passes {
		if p != nil {
			b.ByPath[files[role].Name] = p
		}
	}
	for _, p := range b.Passes() {
		// Files of tabs do not say what their channels were bound to.
		for i, sampler := range host.ChannelNames {
			if role := BufferA + Role(i); passes[role] != nil {
				p.Inputs[sampler] = host.Input{Buffer: passes[role], Filter: texture.Linear, Wrap: texture.Clamp, Warning: fmt.Sprintf(
					"%s does not say what %s reads, so it reads %v; choose with --channel or an #iChannel line", folder, sampler, role)}
			}
		}
		if err := b.Extend(p); err != nil {
			return err
		}
	}
	inferShapes(b, passes[CubeA])
	return nil
}
