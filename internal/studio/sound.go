package studio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/render"
)

const (
	blockSamples = host.SoundSide * host.SoundSide
	songRoute    = "song/"
)

// sound returns a block of what mainSound plays, as floats: left and right for each sample.
func (s *session) sound(j job, block int32) ([]byte, error) {
	spec, err := s.player.next()
	if err != nil {
		return nil, err
	}
	first := int(block) * blockSamples
	if first < 0 || first+blockSamples > render.MaxSoundSeconds*render.SampleRate {
		return nil, fmt.Errorf("a sound ends at %d seconds", render.MaxSoundSeconds)
	}
	program, err := spec.build.soundProgram()
	if err != nil {
		return nil, err
	} else if program.Sound == nil {
		return nil, errors.New("the shader has no sound")
	}
	sound, err := render.NewSound(program, s.config.Render)
	if err != nil {
		return nil, err
	}
	var data []byte
	err = sound.Stream(j, first, blockSamples, func(samples [][2]float32) (err error) {
		data, err = binary.Append(data, binary.LittleEndian, samples)
		return err
	})
	return data, err
}

// A song is a file that the page may play.
type song struct {
	disk *files.Disk
	path string
}

// offerSongs gives a route to each song that is bound to a channel, even one that is not sampled. A file that changes
// gets a new route.
func (s *Server) offerSongs(b *build) {
	if !b.Works {
		return
	}
	for _, pass := range b.program.Shader.Passes() {
		for _, input := range pass.Inputs {
			if input.Media == nil || !media.IsAudio(input.Media.File) {
				continue
			}
			info, err := b.snapshot.disk.Stat(input.Media.File)
			if err != nil {
				continue
			}
			if route := songRoute + versionOf(fmt.Append(nil, input.Media.File, info.ModTime())); !slices.Contains(b.Songs, route) {
				s.songs.Store(route, song{b.snapshot.disk, input.Media.File})
				b.Songs = append(b.Songs, route)
			}
		}
	}
}

func (s *Server) serveSong(w http.ResponseWriter, r *http.Request, route string) {
	if found, offered := s.songs.Load(route); offered {
		song := found.(song)
		if real, err := destination(song.disk, song.path); err == nil {
			http.ServeFile(w, r, real)
			return
		}
	}
	http.NotFound(w, r)
}
