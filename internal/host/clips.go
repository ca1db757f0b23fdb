package host

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// isClip reports whether a file is to be played. Only its content tells an animated PNG or WebP from a still.
func (a *assembly) isClip(key mediaKey) bool {
	if media.IsVideo(key.path) || media.IsAudio(key.path) {
		return true
	}
	extension := strings.ToLower(filepath.Ext(key.path))
	if _, still := a.options.Cache.get(key); still || key.shape != texture.Flat || extension != ".png" && extension != ".webp" {
		return false
	}
	data, _ := a.options.readOrdinary(key.path, imageio.MaxFileBytes) // loading it as a still reports any error
	return imageio.IsAnimated(data)
}

// clipMedia returns the media of a video or audio file.
func (a *assembly) clipMedia(key mediaKey) *Media {
	key.clip = true
	open := sync.OnceValues(func() (*media.Clip, error) {
		if info, err := a.options.Files.Stat(key.path); err != nil {
			return nil, err
		} else if !info.Mode().IsRegular() || key.shape != texture.Flat {
			return nil, fmt.Errorf("%s cannot be played: it must be an ordinary file, bound as a 2D texture", key.path)
		}
		if !files.IsOnDisk(a.options.Files) {
			return nil, fmt.Errorf("%s cannot be played: video and sound are read only from the disk", key.path)
		}
		return media.Open(key.path)
	})
	m := a.shared(key, func() ([]imageio.Picture, string, error) {
		clip, err := open()
		if err != nil {
			return nil, "", err
		}
		return []imageio.Picture{clip.First}, "", nil
	})
	if m.NewPlayer != nil {
		return m
	}
	m.File, m.Plays = key.path, true
	m.NewPlayer = func() media.Player {
		clip, _ := open() // Load has succeeded
		play := clip.NewPlayer()
		return func(ctx context.Context, seconds float64) (imageio.Picture, error) {
			p, err := play(ctx, seconds)
			if key.redOnly {
				redOnly(p)
			}
			return p, err
		}
	}
	return m
}
