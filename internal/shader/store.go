package shader

import (
	"fmt"
	"slices"
	"sync"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/memory"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// MaxTextureBytes bounds the memory of a shader's textures and buffers together.
const MaxTextureBytes = 4 << 30

// maxDecoding is how many of a shader's pictures may be decoded at once.
const maxDecoding = 8

// A store holds what a program has read. The programs that are made from it share it, so each file is read once, and
// stays the same for them even if it changes on the disk.
type store struct {
	mutex    sync.Mutex
	includes map[include]lang.File
	included []Included
	pictures []*Picture
	bytes    int // that the pictures will take as textures
}

type include struct{ name, from string }

// An Included is a file, and the Name that an #include gave for it.
type Included struct {
	Name string
	File lang.File
}

// A Picture is media that has been loaded.
type Picture struct {
	Media  *host.Media
	Layout texture.Layout
	// Layers waits for a picture that another core is decoding. That fails if the file is damaged past its header.
	Layers func() ([]imageio.Picture, error)

	warning string
}

func newStore() *store { return &store{includes: map[include]lang.File{}} }

func (s *store) include(usual lang.Includer, name, from string) (lang.File, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	file, found := s.includes[include{name, from}]
	if !found {
		var err error
		if file, err = usual(name, from); err != nil {
			return file, err
		}
		s.includes[include{name, from}], s.included = file, append(s.included, Included{name, file})
	}
	return file, nil
}

// load reads media once, however many samplers it has. Blame gives an error its place in the source.
func (c *compiler) load(media *host.Media, blame func(diag.Code, error) error) (*Picture, error) {
	s := c.store
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := slices.IndexFunc(s.pictures, func(p *Picture) bool { return p.Media == media })
	if i < 0 {
		p, err := openPicture(media, c.overlaps && len(s.pictures) < maxDecoding)
		if err != nil {
			return nil, blame(diag.Input, err)
		}
		decoded := p.Layers
		p.Layers = func() ([]imageio.Picture, error) {
			layers, err := decoded()
			if err != nil {
				return nil, blame(diag.Input, err)
			}
			return layers, nil
		}
		p.Layout.Mipmapped = needsMipmaps(c.Shader, host.Input{Media: media})
		bytes := p.Layout.Bytes()
		if err := CheckMemory(s.bytes+bytes, bytes); err != nil {
			return nil, blame(diag.Limit, fmt.Errorf("with %s the textures %w", media.Name, err))
		}
		i, s.pictures, s.bytes = len(s.pictures), append(s.pictures, p), s.bytes+bytes
	}
	if warning := s.pictures[i].warning; warning != "" {
		c.warn(diag.Warnf(diag.Channel, "%s", warning))
	}
	return s.pictures[i], nil
}

func openPicture(media *host.Media, mayDecodeLater bool) (*Picture, error) {
	if media.Open != nil && mayDecodeLater {
		if decoding := media.Open(); decoding != nil {
			return &Picture{Media: media, Layout: decoding.Layout, Layers: decoding.Layers}, nil
		}
	}
	layers, warning, err := media.Load()
	if err != nil {
		return nil, err
	}
	return &Picture{media, texture.LayoutOf(media.Shape, layers), func() ([]imageio.Picture, error) { return layers, nil }, warning}, nil
}

// AwaitPictures returns once every picture that has been read is decoded. Only a program for the goal ForPicture or
// ForFilm is made before that, and a renderer of it calls this.
func (p *Program) AwaitPictures() error {
	_, pictures := p.Read()
	for _, picture := range pictures {
		if _, err := picture.Layers(); err != nil {
			return err
		}
	}
	return nil
}

// CheckMemory returns an error, which continues a sentence, if textures of so many bytes are past the limit, or if
// this process cannot have those of them that are not yet allocated.
func CheckMemory(bytes, unallocated int) error {
	if bytes > MaxTextureBytes {
		return fmt.Errorf("would take %d MiB, and the limit is %d MiB", bytes>>20, MaxTextureBytes>>20)
	} else if !memory.HasRoom(unallocated) {
		return fmt.Errorf("would take %d MiB, which is more than the limit of this machine's memory allows", bytes>>20)
	}
	return nil
}

// Read returns the included files and the media that the program, and those made from it, have read so far.
func (p *Program) Read() ([]Included, []*Picture) {
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	return slices.Clone(p.store.included), slices.Clone(p.store.pictures)
}

// FirstInput returns the first 2D picture or clip that is bound by a channel and read. Failing that, and unless only
// channels count, it is the first that the shader binds from a file. It may be nil.
func (p *Program) FirstInput(onlyChannels bool) *Picture {
	_, pictures := p.Read()
	pictures = slices.DeleteFunc(pictures, func(picture *Picture) bool { return !picture.Media.Supplied || picture.Media.Shape != texture.Flat })
	for _, channel := range p.Shader.Channels {
		for _, picture := range pictures {
			if picture.Media.Name == channel.Source {
				return picture
			}
		}
	}
	if onlyChannels || len(pictures) == 0 {
		return nil
	}
	return pictures[0]
}
