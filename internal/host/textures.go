package host

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/media/standin"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Media is the texels of an input that no pass draws.
type Media struct {
	Name  string
	Shape texture.Shape
	Flip  bool // each picture's bottom row is at v = 0
	// Load returns the layers, and a warning if they only stand in for what was asked for.
	Load func() (layers []imageio.Picture, warning string, err error)
	// Open, if set, reads the file, and starts another core on decoding it. It returns nil for a file that needs Load.
	Open func() *Decoding
	// NewPlayer, if set, may follow Load. Its player gives the one layer anew for each moment.
	NewPlayer func() media.Player
	File      string // what is played, if it is a file
	Plays     bool   // its iChannelTime runs
	// Clip, if set, opens the user's video, song or numbered pictures.
	Clip func() (*media.Clip, error)
	// Numbered says that it is a picture for each frame. Its player is given the frame's number, and not the time.
	Numbered bool
	SoundRow bool // it is sound in the one row that a host makes of it
	Audio    bool // its two rows are a spectrum and a waveform

	Supplied bool        // it is a picture or a video of the user's, and neither a stand-in nor a sound
	Colour   *[4]float32 // set if it is made of this one colour
	Keyboard bool
}

// Flat returns an input that is one colour all over.
func Flat(shape texture.Shape, colour [4]float32) Input {
	layers := []imageio.Picture{{Width: 1, Height: 1, Floats: colour[:]}}
	if shape == texture.Cube {
		layers = slices.Repeat(layers, texture.CubeFaces)
	}
	return Input{Media: &Media{Name: "a flat colour", Shape: shape, Colour: &colour, Load: func() ([]imageio.Picture, string, error) { return layers, "", nil }}}
}

// oneChannelTextures are how the names begin of the stock textures that Shadertoy uploads with one channel.
var oneChannelTextures = []string{"0a405623", "0c7bf5fe", "85a6d686", "ad56fba9"}

// MayBeRedOnly reports whether Shadertoy would upload a file with one channel, if that is all that it has.
// Any other grey file, such as a photograph, fills red, green and blue.
func MayBeRedOnly(path string, shape texture.Shape) bool {
	name := filepath.Base(path)
	return shape == texture.Volume || media.IsAudio(path) || slices.Contains(oneChannelTextures, name[:min(len(name), 8)])
}

// redOnly changes a grey picture in place to (r, 0, 0, 1), as a texture with one channel reads.
func redOnly(p imageio.Picture) imageio.Picture {
	for i := 0; p.Grey && i < 4*p.Width*p.Height; i += 4 {
		if p.Floats != nil {
			p.Floats[i+1], p.Floats[i+2] = 0, 0
		} else {
			p.Bytes[i+1], p.Bytes[i+2] = 0, 0
		}
	}
	if p.Smaller != nil {
		redOnly(*p.Smaller)
	}
	return p
}

// A MediaKey is all that tells one texture from another, so that samplers can share them.
type MediaKey struct {
	Path          string
	Faces         [texture.CubeFaces]string // the files of a cubemap, if they do not follow from the Path
	Kind          string                    // of generated media; empty for a file
	Shape         texture.Shape
	Flip, RedOnly bool
	clip          bool // it is played, as video or audio
}

// Shared returns the media of a key, which load supplies the first time.
func (b *Builder) Shared(key MediaKey, load loader) *Media {
	if b.media[key] == nil {
		b.media[key] = &Media{Name: key.Path, Shape: key.Shape, Flip: key.Flip, Supplied: key.Kind == "" && !media.IsAudio(key.Path), Load: func() ([]imageio.Picture, string, error) {
			if kept := b.Options.Cache.get(key); kept != nil {
				return kept()
			}
			layers, warning, err := load()
			if err != nil {
				return nil, "", err
			}
			for i := 0; key.RedOnly && i < len(layers); i++ {
				redOnly(layers[i])
			}
			if key.Shape == texture.Cube && key.Flip {
				// A cube turned upside down has its top at the bottom.
				layers[2], layers[3] = layers[3], layers[2]
			}
			b.Options.Cache.put(key, layers, warning)
			return layers, warning, nil
		}}
	}
	return b.media[key]
}

// NoteMediaFile adds a file, or the faces of a cubemap, to the shader's Files.
func (b *Builder) NoteMediaFile(key MediaKey) {
	if key.Faces[0] != "" {
		b.mediaFiles = append(b.mediaFiles, key.Faces[:]...)
		return
	}
	b.mediaFiles = append(b.mediaFiles, (&Channel{Source: key.Path, Cube: key.Shape == texture.Cube}).Files()...)
}

// FileMedia returns the media of a picture, a video or a sound file.
func (b *Builder) FileMedia(key MediaKey) *Media {
	b.NoteMediaFile(key)
	if b.isClip(key) {
		return b.clipMedia(key)
	}
	m := b.Shared(key, func() ([]imageio.Picture, string, error) {
		layers, err := b.Options.readLayers(key)
		return layers, "", err
	})
	if key.Shape == texture.Flat && b.Options.Cache == nil {
		m.Open = func() *Decoding { return b.Options.startDecoding(key) }
	}
	return m
}

// StandIn returns generated media that take the place of a file, with a warning.
func (b *Builder) StandIn(name string, shape texture.Shape, warning string) *Media {
	key := MediaKey{Path: name, Kind: "texture", Shape: shape, Flip: shape == texture.Flat}
	return b.Shared(key, func() ([]imageio.Picture, string, error) { return StandInLayers(key), warning, nil })
}

// Placeholder returns a generated photograph for a sampler that the user is expected to bind.
func (b *Builder) Placeholder(sampler string, wrap texture.Wrap) Input {
	return Input{Filter: texture.Linear, Wrap: wrap, Media: b.StandIn(sampler, texture.Flat, fmt.Sprintf(
		"nothing is bound to '%s', so a stand-in takes its place; bind a picture with --channel %[1]s=FILE", sampler))}
}

// StandInLayers returns the texels of a stand-in, which its name decides.
func StandInLayers(key MediaKey) []imageio.Picture {
	switch key.Shape {
	case texture.Cube:
		return standin.Cubemap(key.Path)
	case texture.Volume:
		return standin.Volume()
	}
	return []imageio.Picture{standin.Photograph(key.Path)}
}

// Tune returns the spectrum and the waveform of a small tune, which takes the place of a sound file, with a warning.
func (b *Builder) Tune(key MediaKey, warning string) *Media {
	key.Flip, key.RedOnly = false, true
	m := b.Shared(key, func() ([]imageio.Picture, string, error) { return []imageio.Picture{standin.Music(0)}, warning, nil })
	m.Plays, m.Audio, m.NewPlayer = true, true, func() media.Player {
		return func(_ context.Context, seconds float64) (imageio.Picture, error) {
			return redOnly(standin.Music(seconds)), nil
		}
	}
	return m
}

// faceNames are the usual words for a cubemap's faces, in their order.
var faceNames = []string{"px nx py ny pz nz", "posx negx posy negy posz negz", "e w u d n s", "east west up down north south"}

// faceFiles returns the files of a cubemap: path with {} replaced by each face's name, or else path and
// five more with _1 to _5 added.
func (o Options) faceFiles(path string) (files []string) {
	if !strings.Contains(path, "{}") {
		extension := filepath.Ext(path)
		files = []string{path}
		for face := 1; face < texture.CubeFaces; face++ {
			files = append(files, fmt.Sprintf("%s_%d%s", strings.TrimSuffix(path, extension), face, extension))
		}
		return files
	}
	found := slices.IndexFunc(faceNames, func(names string) bool {
		_, err := o.Files.Stat(strings.ReplaceAll(path, "{}", strings.Fields(names)[0]))
		return err == nil
	})
	return namedFaces(path, faceNames[max(found, 0)])
}

// FaceFiles returns the files to write for a path with {} in it. They are the first that a channel looks for.
func FaceFiles(path string) []string { return namedFaces(path, faceNames[0]) }

func namedFaces(path, names string) (files []string) {
	for name := range strings.FieldsSeq(names) {
		files = append(files, strings.ReplaceAll(path, "{}", name))
	}
	return files
}

// storedShape returns the shape that a KTX2 or DDS file declares. Any other file is flat.
func (o Options) storedShape(path string) (texture.Shape, error) {
	if format, _ := imageio.FormatOf(path); !format.IsTexture() {
		return texture.Flat, nil
	}
	data, _ := o.readOrdinary(path, imageio.MaxFileBytes) // loading it reports any error
	shape, err := imageio.ShapeOf(path, data)
	return texture.Shape(shape), err
}

func (o Options) readLayers(key MediaKey) (layers []imageio.Picture, err error) {
	files, shape := []string{key.Path}, key.Shape
	if key.Faces[0] != "" {
		files = key.Faces[:]
	} else if shape == texture.Cube {
		files = o.faceFiles(key.Path)
	}
	for _, file := range files {
		data, err := o.readOrdinary(file, imageio.MaxFileBytes)
		if err != nil {
			return nil, err
		}
		if stored, _ := imageio.ShapeOf(file, data); shape != texture.Flat && shape == texture.Shape(stored) {
			return imageio.DecodeTexture(file, data)
		} else if shape == texture.Volume {
			return standin.DecodeVolume(file, data)
		}
		p, err := imageio.Decode(file, data)
		if err != nil {
			return nil, err
		}
		if layers = append(layers, p); shape != texture.Cube {
			break
		}
		switch first := layers[0]; {
		case p.Width != p.Height:
			return nil, fmt.Errorf("%s is %dx%d, but a cubemap's faces are square", file, p.Width, p.Height)
		case p.Width*p.Height > imageio.MaxPixels/texture.CubeFaces:
			return nil, fmt.Errorf("%s is %dx%d, and the limit for a cubemap is %d pixels in all", file, p.Width, p.Height, imageio.MaxPixels)
		case p.Width != first.Width || (p.Floats == nil) != (first.Floats == nil):
			return nil, fmt.Errorf("%s differs from %s in size or depth, but a cubemap's faces are alike", file, files[0])
		}
	}
	return layers, nil
}
