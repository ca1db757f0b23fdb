package host

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A Channel binds a sampler from outside the shader. What it leaves nil suits the source.
type Channel struct {
	Pass    string           // empty for the image, and for every pass made from the image's file
	Sampler string           // a name, or a digit for the host's sampler with that number
	Source  string           // a file, a buffer's name, "self" or "keyboard"
	Picture *imageio.Picture // if set, it is what is bound, and Source only names it
	Filter  *texture.Filter
	Wrap    *texture.Wrap
	Flip    *bool
	Cube    bool
}

// ChannelNames are the numbered samplers of plain GLSL.
var ChannelNames = [...]string{"iChannel0", "iChannel1", "iChannel2", "iChannel3"}

const channelOptions = "nearest, linear, mipmap, repeat, clamp, mirror, flip, noflip and cube"

// ParseChannel reads [PASS:]SAMPLER=SOURCE[,OPTION]...
func ParseChannel(text string) (Channel, error) {
	var c Channel
	c.Sampler, c.Source, _ = strings.Cut(text, "=")
	if pass, sampler, found := strings.Cut(c.Sampler, ":"); found {
		c.Pass, c.Sampler = pass, sampler
	}
	// Options are taken from the end, so that a file's name may have commas.
	parts := strings.Split(c.Source, ",")
	count := len(parts)
	for count > 1 && new(Channel).set(parts[count-1]) {
		count--
	}
	for _, option := range parts[count:] {
		c.set(option)
	}
	switch c.Source = strings.Join(parts[:count], ","); {
	case c.Sampler == "" || c.Source == "":
		return c, errors.New("expected a sampler and its source, as in 0=photo.jpg or u_noise=noise.png,nearest")
	case count > 1 && filepath.Ext(parts[count-1]) == "":
		return c, fmt.Errorf("%q is not an option; they are %s", parts[count-1], channelOptions)
	}
	return c, nil
}

// set applies an option, and reports whether there is one of that name.
func (c *Channel) set(option string) bool {
	if filter, ok := texture.FilterNamed(option); ok {
		c.Filter = &filter
	} else if wrap, ok := texture.WrapNamed(option); ok {
		c.Wrap = &wrap
	} else if option == "flip" || option == "noflip" {
		c.Flip = new(option == "flip")
	} else if option == "cube" {
		c.Cube = true
	} else {
		return false
	}
	return true
}

// ChannelName returns how the command line names one of the pass's samplers.
func (p *Pass) ChannelName(sampler string) string {
	if slices.Contains(p.Channels, sampler) {
		sampler = strings.TrimPrefix(sampler, "iChannel")
	}
	return strings.TrimPrefix(p.Name+":"+sampler, ":")
}

func or[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

// Reading returns the channel's input for a buffer, and Showing that for media. The defaults are Shadertoy's.
func (c *Channel) Reading(buffer *Pass) Input {
	return Input{Buffer: buffer, Filter: or(c.Filter, texture.Linear), Wrap: or(c.Wrap, texture.Clamp)}
}

func (c *Channel) Showing(media *Media) Input {
	if media.Plays {
		return Input{Media: media, Filter: or(c.Filter, texture.Linear), Wrap: or(c.Wrap, texture.Clamp)}
	}
	return Input{Media: media, Filter: or(c.Filter, texture.Mipmap), Wrap: or(c.Wrap, texture.Repeat)}
}

// FileInput returns the input of a channel whose source is a file.
func (b *Builder) FileInput(c *Channel) (_ Input, err error) {
	key := MediaKey{Path: c.Source}
	if key.Shape, err = b.Options.storedShape(c.Source); err != nil {
		return Input{}, err
	}
	if c.Cube || strings.Contains(c.Source, "{}") {
		key.Shape = texture.Cube
	} else if strings.EqualFold(filepath.Ext(c.Source), ".bin") {
		key.Shape = texture.Volume
	}
	key.RedOnly = strings.HasPrefix(c.Sampler, "iChannel") && MayBeRedOnly(c.Source, key.Shape)
	key.Flip = or(c.Flip, key.Shape == texture.Flat && !media.IsAudio(c.Source))
	return c.Showing(b.FileMedia(key)), nil
}

// passesCalled returns the passes that a name on the command line stands for.
func (b *Builder) passesCalled(name string) []*Pass {
	if SameName(name, "Image") {
		name = ""
	}
	exact := slices.ContainsFunc(b.Passes(), func(p *Pass) bool { return p.Name == name })
	return slices.DeleteFunc(b.Passes(), func(p *Pass) bool { return p.Name != name && (exact || !SameName(p.Name, name)) })
}

func (b *Builder) bindChannel(channel *Channel) error {
	passes := b.passesCalled(channel.Pass)
	if len(passes) == 0 {
		return fmt.Errorf("cannot bind %s: %s has no pass called %q", channel.Source, b.Name, channel.Pass)
	}
	samplers, isAlias := b.Aliases[channel.Sampler]
	if !isAlias {
		samplers = []string{channel.Sampler}
	}
	channel.Sampler = samplers[0]
	b.Channels = append(b.Channels, channel)
	for _, sampler := range samplers {
		named := *channel
		named.Sampler, named.Filter, named.Wrap = sampler, cmp.Or(named.Filter, b.Sampling.Filter), cmp.Or(named.Wrap, b.Sampling.Wrap)
		for _, p := range passes {
			input, err := b.channelInput(&named, p)
			if err != nil {
				return fmt.Errorf("cannot bind %s: %w", channel.Sampler, err)
			}
			input.Channel = channel
			p.Inputs[sampler] = input
		}
	}
	return nil
}

func (b *Builder) channelInput(c *Channel, p *Pass) (Input, error) {
	switch named := b.passesCalled(c.Source); {
	case c.Picture != nil:
		load := func() ([]imageio.Picture, string, error) { return []imageio.Picture{*c.Picture}, "", nil }
		return c.Showing(&Media{Name: c.Source, Flip: or(c.Flip, true), Supplied: true, Load: load}), nil
	case c.Source == "self" && p != b.Sound:
		return c.Reading(p), nil
	case c.Source == "keyboard":
		return Input{Media: b.Keyboard(KeyReleased), Filter: or(c.Filter, texture.Nearest), Wrap: or(c.Wrap, texture.Clamp)}, nil
	case len(named) == 1 && named[0] != b.Sound:
		return c.Reading(named[0]), nil
	}
	// A wrong name should be an error even if the sampler's is wrong too.
	if _, err := b.Options.stat(b.Options.faceFiles(c.Source)[0]); err != nil && b.Options.numbered(c.Source) == nil {
		return Input{}, err
	}
	return b.FileInput(c)
}

// Files returns those that the channel could read if its source is a file.
func (c *Channel) Files() (paths []string) {
	switch {
	case strings.Contains(c.Source, "{}"):
		return namedFaces(c.Source, strings.Join(faceNames, " "))
	case c.Cube:
		return Options{}.faceFiles(c.Source)
	}
	return []string{c.Source}
}
