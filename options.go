package welkin

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Options are the choices that are compiled into a shader. None of their memory is kept.
type Options struct {
	// Parameters give other values to global constants, variables, uniforms and macros, by name. A value
	// is a number, a bool, a slice or an array of those, a [color.Color], or a string as --set takes it.
	// A name that the shader lacks is an error.
	Parameters map[string]any
	// Channels bind samplers, by name: "iChannel0", "u_noise", "_MainTex", or "A:iChannel0" for Buffer A's.
	Channels map[string]Channel
	// Defines are macros, and their bodies.
	Defines map[string]string
	// IncludeDirs are searched for #include files, after the including file's own folder.
	IncludeDirs []string
	// MediaDir holds Shadertoy's textures, for a shader that was saved as JSON.
	MediaDir string
	// Projection, if set, draws every direction of the shader's mainCubemap or mainVR.
	Projection Projection
	// Threads is how many draw a frame. Zero means one for each core.
	Threads int
}

// A Projection lays every direction out in one picture. Y is up.
type Projection string

const (
	// Equirect has longitude across and latitude up, with +Z at the centre and +X to its right.
	Equirect Projection = "equirect"
	// Cube has the faces +X, -X, +Y, -Y, +Z and -Z side by side, so a frame is six times as wide as high.
	Cube Projection = "cube"
)

// A Channel is what a sampler reads: an Image, or else a Source. The bottom row is at v = 0.
type Channel struct {
	// Image is copied. One of 16 bits a component keeps them all.
	Image image.Image
	// Source is a file, the name of a buffer, or "self" for the pass's previous frame. It may end in
	// options, as --channel takes them: "sky_{}.png,cube".
	Source string
	Filter Filter
	Wrap   Wrap
}

// A Filter is how texels are blended. The zero one is Mipmap, but Linear for a buffer.
type Filter int

const (
	Nearest Filter = iota + 1
	Linear
	Mipmap
)

// A Wrap is what lies beyond a texture's edges. The zero one is Repeat, but Clamp for a buffer.
type Wrap int

const (
	Repeat Wrap = iota + 1
	Clamp
	Mirror
)

func (o *Options) reading() (host.Options, error) {
	reading := host.Options{IncludeDirs: o.IncludeDirs, MediaDir: o.MediaDir}
	for _, name := range slices.Sorted(maps.Keys(o.Defines)) {
		reading.Defines = append(reading.Defines, lang.Define{Name: name, Value: o.Defines[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(o.Channels)) {
		channel, err := o.Channels[name].binding(name)
		if err != nil {
			return reading, fmt.Errorf("cannot bind %s: %w", name, err)
		}
		reading.Channels = append(reading.Channels, channel)
	}
	return reading, nil
}

func (c Channel) binding(sampler string) (bound host.Channel, err error) {
	switch {
	case (c.Image == nil) == (c.Source == ""):
		return bound, errors.New("a channel has either an Image or a Source")
	case c.Filter < 0 || c.Filter > Mipmap || c.Wrap < 0 || c.Wrap > Mirror:
		return bound, errors.New("there is no such filter or wrap")
	case c.Image != nil:
		c.Source = "an image"
	}
	if bound, err = host.ParseChannel(sampler + "=" + c.Source); err != nil {
		return bound, err
	}
	if c.Filter != 0 {
		bound.Filter = new([...]texture.Filter{Nearest: texture.Nearest, Linear: texture.Linear, Mipmap: texture.Mipmap}[c.Filter])
	}
	if c.Wrap != 0 {
		bound.Wrap = new([...]texture.Wrap{Repeat: texture.Repeat, Clamp: texture.Clamp, Mirror: texture.Mirror}[c.Wrap])
	}
	if c.Image != nil {
		bound.Picture = new(imageio.Picture)
		*bound.Picture, err = imageio.Copy(c.Image)
	}
	return bound, err
}

func (o *Options) drawing() (render.Options, error) {
	drawing := render.Options{
		Engine: backends.Available()[0], Threads: o.Threads, Floats: true, Settings: new(param.Set), Projection: host.Projection(o.Projection),
	}
	if o.Threads < 0 {
		return drawing, fmt.Errorf("cannot draw on %d threads", o.Threads)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Parameters)) {
		text, ok := parameterText(o.Parameters[name])
		if !ok {
			return drawing, fmt.Errorf("cannot set %s to a %T: a parameter is numbers, bools, a colour or a string", name, o.Parameters[name])
		}
		if err := drawing.Settings.Add(name + "=" + text); err != nil {
			return drawing, err
		}
	}
	return drawing, nil
}

// parameterText writes a value as the command line would have it.
func parameterText(value any) (text string, ok bool) {
	if colour, isColour := value.(color.Color); isColour {
		c := color.NRGBAModel.Convert(colour).(color.NRGBA)
		if text = fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B); c.A < 255 {
			text += fmt.Sprintf("%02x", c.A)
		}
		return text, true
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		parts := make([]string, v.Len())
		for i := range parts {
			if parts[i], ok = parameterText(v.Index(i).Interface()); !ok {
				break
			}
		}
		return strings.Join(parts, ","), ok
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool:
		return fmt.Sprint(v.Bool()), true
	case v.CanFloat():
		return fmt.Sprint(v.Float()), true
	case v.CanInt():
		return fmt.Sprint(v.Int()), true
	case v.CanUint():
		return fmt.Sprint(v.Uint()), true
	}
	return "", false
}
