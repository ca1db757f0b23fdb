// Package vscode obeys the directives of VS Code's shader-toy extension.
package vscode

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host has no format of its own: its directives work in any plain GLSL.
var Host = host.Host{Extend: extend}

func extend(b *host.Builder, p *host.Pass) error {
	keyboard := false
	for i, file := range p.Unit.Files {
		found, err := scan(file, p.Annotations)
		if err != nil {
			return err
		}
		p.Unit.Files[i].Text, keyboard = found.text, keyboard || found.keyboard
		for _, c := range found.channels {
			if c.source == "" {
				continue
			}
			if p.Inputs[c.sampler], err = c.input(b, p, filepath.Dir(file.Name)); errors.As(err, new(diag.List)) {
				return err // it is in the file that the line names
			} else if err != nil {
				return found.errorf(c.at, "%v", err)
			}
		}
	}
	if keyboard {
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
	bound := host.Channel{Sampler: c.sampler, Source: host.Beside(folder, name)}
	slices.SortStableFunc(c.settings, func(a, b setting) int { return strings.Compare(a.name, b.name) }) // MinFilter wins
	for _, s := range c.settings {
		value := strings.ToLower(s.value)
		if strings.Contains(value, "mipmap") {
			value = "mipmap"
		}
		value = strings.TrimSuffix(strings.Replace(value, "cubemap", "cube", 1), "2d")
		if value != "texture" && !bound.Set(value) {
			return host.Input{}, fmt.Errorf("%s::%s cannot be %q", c.sampler, s.name, s.value)
		}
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
