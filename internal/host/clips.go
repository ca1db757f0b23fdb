package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// isClip reports whether a file is to be played. Only its content tells an animated PNG or WebP from a still.
func (b *Builder) isClip(key MediaKey) bool {
	if media.IsVideo(key.Path) || media.IsAudio(key.Path) || b.Options.numbered(key.Path) != nil {
		return true
	}
	extension := strings.ToLower(filepath.Ext(key.Path))
	if b.Options.Cache.get(key) != nil || key.Shape != texture.Flat || extension != ".png" && extension != ".webp" {
		return false
	}
	data, _ := b.Options.readOrdinary(key.Path, imageio.MaxFileBytes) // loading it as a still reports any error
	return imageio.IsAnimated(data)
}

// numbered returns the pattern that a path such as in/%04d.exr stands for, unless there is a file of that very name.
func (o Options) numbered(path string) *files.Pattern {
	pattern, _ := files.ParsePattern(path) // any other path is looked for as it is
	if pattern == nil {
		return nil
	} else if _, err := o.Files.Stat(path); err == nil {
		return nil
	}
	return pattern
}

// Clips returns the videos, songs and numbered pictures that are bound, each file once: first those of the Channels, in
// their order, and then the shader's own. It leaves out any that cannot be opened, and returns the first such error.
func (s *Shader) Clips() (clips []*media.Clip, first error) {
	var inputs []Input
	for _, p := range s.Passes() {
		for _, sampler := range slices.Sorted(maps.Keys(p.Inputs)) {
			inputs = append(inputs, p.Inputs[sampler])
		}
	}
	place := func(input Input) uint { return uint(slices.Index(s.Channels, input.Channel)) } // none is last
	slices.SortStableFunc(inputs, func(a, b Input) int { return cmp.Compare(place(a), place(b)) })
	seen := map[string]bool{}
	for _, input := range inputs {
		if m := input.Media; m != nil && m.Clip != nil && !seen[m.Name] {
			clip, err := m.Clip()
			if seen[m.Name], first = true, cmp.Or(first, err); err == nil {
				clips = append(clips, clip)
			}
		}
	}
	return clips, first
}

// clipMedia returns the media of a video, a song or numbered pictures.
func (b *Builder) clipMedia(key MediaKey) *Media {
	key.clip = true
	pattern := b.Options.numbered(key.Path)
	open := sync.OnceValues(func() (*media.Clip, error) {
		if pattern != nil && key.Shape == texture.Flat {
			return media.OpenNumbered(b.Options.Files, *pattern, func(path string) (imageio.Picture, error) {
				data, err := b.Options.readOrdinary(path, imageio.MaxFileBytes)
				if err != nil {
					return imageio.Picture{}, err
				}
				return imageio.Decode(path, data)
			})
		}
		if info, err := b.Options.Files.Stat(key.Path); err != nil {
			return nil, err
		} else if !info.Mode().IsRegular() || key.Shape != texture.Flat {
			return nil, fmt.Errorf("%s cannot be played: it must be an ordinary file, bound as a 2D texture", key.Path)
		}
		if !files.IsOnDisk(b.Options.Files) {
			return nil, fmt.Errorf("%s cannot be played: video and sound are read only from the disk", key.Path)
		}
		return media.Open(key.Path)
	})
	m := b.Shared(key, func() ([]imageio.Picture, string, error) {
		clip, err := open()
		if err != nil {
			return nil, "", err
		}
		return []imageio.Picture{clip.First}, "", nil
	})
	if m.NewPlayer != nil {
		return m
	}
	if m.Clip, m.Plays, m.Numbered = open, true, pattern != nil; !m.Numbered {
		m.File = key.Path
	}
	m.Audio = media.IsAudio(key.Path)
	m.NewPlayer = func() media.Player {
		clip, _ := open() // Load has succeeded
		play := clip.NewPlayer()
		return func(ctx context.Context, seconds float64) (imageio.Picture, error) {
			p, err := play(ctx, seconds)
			if key.RedOnly {
				redOnly(p)
			}
			return p, err
		}
	}
	return m
}
