// Package vscode obeys the directives of VS Code's shader-toy extension.
package vscode

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host has no format of its own: its directives work in any plain GLSL.
var Host = host.Host{Extend: extend}

func extend(b *host.Builder, p *host.Pass) error {
	words := map[string]bool{}
	for i, file := range p.Unit.Files {
		found, err := scan(file, p.Annotations, words)
		if err != nil {
			return err
		}
		p.Unit.Files[i].Text = found.text
		for _, c := range found.channels {
			if c.source == "" {
				continue
			}
			if p.Inputs[c.sampler], err = c.input(b, p, filepath.Dir(file.Name)); errors.As(err, new(diag.List)) {
				return err // it is in the file that the line names
			} else if err != nil {
				return found.ErrorAt(c.start, c.end, "%v", err)
			}
		}
	}
	if len(words) > 0 {
		p.Unit.Defines = slices.Insert(p.Unit.Defines, 0, lang.Define{Name: "SHADER_TOY", Value: "1"})
	}
	if words["StrictCompatibility"] {
		p.Unit.Entries = slices.DeleteFunc(slices.Clone(p.Unit.Entries), func(e lang.Entry) bool { return e == lang.OwnMain })
	}
	p.Provide("iMouseButton", "vec4 iMouseButton = vec4(iMouse.z > 0.0, 0.0, 0.0, 0.0);")
	p.Provide("iViewMatrix", "uniform mat4 iViewMatrix = mat4(1.0);")
	p.Provide("iGlobalFrame", "int iGlobalFrame = iFrame;")
	if words["iKeyboard"] {
		live := b.Options.Keys != nil
		if p.Unit.Host += keyboardDeclarations(live); live {
			p.Inputs[keyboardSampler] = host.Input{Media: b.Keyboard(len(host.Keys{}))}
		}
	}
	return nil
}

// input returns what the lines describe, in a file that lies in a folder.
func (c channel) input(b *host.Builder, p *host.Pass, folder string) (host.Input, error) {
	name := strings.TrimPrefix(c.source, "file://")
	bound := host.Channel{Sampler: c.sampler, Source: host.Beside(folder, name), Filter: new(texture.Linear)}
	for _, s := range c.settings {
		if !s.apply(&bound) {
			return host.Input{}, fmt.Errorf("%s::%s cannot be %q", c.sampler, s.name, s.value)
		}
	}
	if name != "self" {
		bound.Wrap = cmp.Or(bound.Wrap, new(texture.Repeat))
	}
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case name == "self":
		return bound.Reading(p), nil
	case strings.Contains(name, "://"):
		return bound.Showing(b.StandIn(name, map[bool]texture.Shape{true: texture.Cube}[bound.Cube], fmt.Sprintf(
			"%s is not fetched, so a stand-in takes its place; save it, and bind it with --channel %s=FILE", name, p.ChannelName(c.sampler)))), nil
	case extension == "" || !slices.Contains(shadertoy.TabExtensions, extension):
		return b.FileInput(&bound)
	}
	buffer, err := bufferFile(b, bound.Source)
	return bound.Reading(buffer), err
}

var minFilters = map[string]texture.Filter{
	"nearest": texture.Nearest, "linear": texture.MinifyLinear,
	"nearestmipmapnearest": texture.Levels, "linearmipmapnearest": texture.MinifyLinear | texture.Levels,
	"nearestmipmaplinear": texture.Levels | texture.BlendLevels, "linearmipmaplinear": texture.Mipmap &^ texture.MagnifyLinear,
}

// apply reports whether the setting is one that the extension has.
func (s setting) apply(c *host.Channel) (known bool) {
	switch value := strings.ToLower(s.value); strings.ToLower(s.name) {
	case "minfilter":
		filter, known := minFilters[value]
		*c.Filter = *c.Filter&texture.MagnifyLinear | filter
		return known
	case "magfilter":
		if *c.Filter &^= texture.MagnifyLinear; value == "linear" {
			*c.Filter |= texture.MagnifyLinear
		}
		return value == "linear" || value == "nearest"
	case "wrapmode":
		wrap, known := texture.WrapNamed(value)
		c.Wrap = &wrap
		return known
	case "type":
		c.Cube = value == "cubemap"
		return c.Cube || value == "texture2d"
	}
	return false
}

// bufferFile returns the pass of a shader that an #iChannel line names. It runs after those that it names itself.
func bufferFile(b *host.Builder, path string) (*host.Pass, error) {
	if p := b.ByPath[path]; p != nil {
		return p, nil
	}
	if len(b.ByPath) > host.MaxBuffers {
		return nil, fmt.Errorf("there are more buffers than the limit of %d", host.MaxBuffers)
	}
	file, err := b.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := b.NewPass(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), file)
	p.Label, b.ByPath[path] = p.Name, p
	err = b.Extend(p)
	b.Buffers = append(b.Buffers, p)
	return p, err
}
