package studio

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
)

// maxUploadBytes bounds a file that is dropped on the page.
const maxUploadBytes = 256 << 20

const bufferTemplate = `// A buffer. It is drawn before the pass that reads it, and holds any four floats for each pixel.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = fragCoord / iResolution.xy;
    fragColor = vec4(uv, 0.5, 1.0);
}
`

// A channel describes what one of a pass's iChannels reads. The page changes it by editing the #iChannel lines.
type channel struct {
	Index  int    `json:"index"`
	Source string `json:"source"`
	Filter string `json:"filter"`
	Wrap   string `json:"wrap"`
	Read   bool   `json:"read"`  // the code samples it
	Fixed  bool   `json:"fixed"` // by --channel
}

// channelChoices are what a file's channels could read, as its #iChannel lines would name them.
type channelChoices struct {
	IsPass  bool     `json:"isPass"` // and not only included
	Media   []string `json:"media"`
	Buffers []string `json:"buffers"`
}

func isMedia(name string) bool {
	return media.IsVideo(name) || media.IsAudio(name) || slices.Contains(imageio.Extensions, strings.ToLower(filepath.Ext(name)))
}

// channels sends each bound channel of a file's pass, with a small picture if it has one.
func (s *session) channels(j job, file string) (channelChoices, error) {
	choices := channelChoices{Media: []string{}, Buffers: []string{}}
	spec, err := s.player.next()
	if err != nil {
		return choices, err
	}
	program, folder := spec.build.program, filepath.Dir(file)
	for _, pass := range program.Shader.Passes() {
		own := pass.Unit.Files[len(pass.Unit.Files)-1].Name
		if own == file && !choices.IsPass {
			choices.IsPass = true
			spec.build.sendChannels(j, pass)
		}
		name, err := filepath.Rel(folder, own)
		if name = filepath.ToSlash(name); err == nil && own != file && slices.Contains(program.Shader.Buffers, pass) && !slices.Contains(choices.Buffers, name) {
			choices.Buffers = append(choices.Buffers, name)
		}
	}
	const mostListed = 200
	entries, _ := s.editor.project.disk.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); isMedia(name) && plainName(name) == name && len(choices.Media) < mostListed {
			choices.Media = append(choices.Media, name)
		}
	}
	return choices, nil
}

func (b *build) sendChannels(j job, pass *host.Pass) {
	for i, sampler := range host.ChannelNames {
		input, bound := pass.Inputs[sampler]
		if !bound {
			continue
		}
		c, m := channel{Index: i, Filter: input.Filter.String(), Wrap: input.Wrap.String(), Fixed: input.Channel != nil}, message{}
		for _, compiled := range b.program.All() {
			for _, binding := range compiled.Bindings {
				c.Read = c.Read || binding.Name == sampler && compiled.Unit.Source.Name == pass.Name
			}
		}
		if input.Buffer != nil {
			c.Source = input.Buffer.Label
		} else if input.Media != nil {
			c.Source = filepath.Base(input.Media.Name)
			if layers, _, err := input.Media.Load(); err == nil {
				m = thumbnail(layers[0])
			}
		}
		m.Body = c
		j.send(m)
	}
}

// thumbnail returns a message with a grid of a picture's pixels.
func thumbnail(p imageio.Picture) message {
	const side = 192
	scale := max((max(p.Width, p.Height)+side-1)/side, 1)
	m := message{Width: max(p.Width/scale, 1), Height: max(p.Height/scale, 1)}
	for y := range m.Height {
		for x := range m.Width {
			at := 4 * scale * (y*p.Width + x)
			if p.Floats == nil {
				m.pixels = append(m.pixels, p.Bytes[at:at+4]...)
				continue
			}
			for _, level := range p.Floats[at : at+4] {
				m.pixels = append(m.pixels, uint8(imageio.Quantise(level, 255)))
			}
		}
	}
	return m
}

// plainName returns a name for a file that an #iChannel line can quote, and that means the same on any system.
func plainName(name string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`"'{}/\:*?<>|`, r) {
			return '_'
		}
		return r
	}, name), ". ")
}

// addBeside writes a file in the folder of an open one, and returns its name. It never replaces another. If reuse is
// set, a file there with the same name and bytes serves.
func (e *editor) addBeside(document, name string, data []byte, reuse bool) (string, error) {
	e.mutex.Lock()
	d, open := e.sent[document]
	e.mutex.Unlock()
	if !open || d.Library || e.project.text != nil && document == e.project.name {
		return "", errors.New("save the shader first, so that it has a folder")
	}
	e.project.working.reenter()
	extension := filepath.Ext(name)
	path := filepath.Join(filepath.Dir(document), name)
	for next := 2; ; next++ {
		info, err := os.Lstat(path)
		if err != nil {
			path, err := create(e.project.disk, path, writeBytes(data))
			return filepath.Base(path), err
		}
		if reuse && info.Mode().IsRegular() && info.Size() == int64(len(data)) {
			if old, err := e.project.disk.ReadFile(path); err == nil && bytes.Equal(old, data) {
				return filepath.Base(path), nil
			}
		}
		path = filepath.Join(filepath.Dir(document), fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), next, extension))
	}
}

// An uploadRequest holds one part of a file, since a message is far smaller than a film.
type uploadRequest struct {
	Beside string `json:"beside"` // a document
	Name   string `json:"name"`
	Size   int    `json:"size"`
	Offset int    `json:"offset"`
	Data   []byte `json:"data"`
}

// upload returns the file's name once it has the last part.
func (s *session) upload(r uploadRequest) (string, error) {
	name, earlier := plainName(r.Name), s.uploaded
	s.uploaded = nil
	switch {
	case !isMedia(name):
		return "", fmt.Errorf("%s is not a picture, a clip or a song that welkin reads", r.Name)
	case r.Size > maxUploadBytes:
		return "", fmt.Errorf("%s is past the limit of %d MB; move it into the shader's folder yourself, and choose it from the list", r.Name, maxUploadBytes>>20)
	case r.Offset != 0 && r.Offset != len(earlier) || r.Offset+len(r.Data) > r.Size:
		return "", fmt.Errorf("a part of %s has been lost; drop it again", r.Name)
	}
	data := append(earlier[:r.Offset], r.Data...)
	if len(data) < r.Size {
		s.uploaded = data
		return "", nil
	}
	return s.editor.addBeside(r.Beside, name, data, true)
}

// newBuffer writes the file of a buffer for a document to read, and returns its name.
func (s *session) newBuffer(beside string) (string, error) {
	stem := strings.TrimSuffix(filepath.Base(beside), filepath.Ext(beside))
	// "A-buffer" would be one more name for the tab A.
	return s.editor.addBeside(beside, plainName(stem+"-pass.glsl"), []byte(bufferTemplate), false)
}
