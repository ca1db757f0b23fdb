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
func (b *Builder) isClip(key MediaKey) bool {
	if media.IsVideo(key.Path) || media.IsAudio(key.Path) {
		return true
	}
	extension := strings.ToLower(filepath.Ext(key.Path))
	if b.Options.Cache.get(key) != nil || key.Shape != texture.Flat || extension != ".png" && extension != ".webp" {
		return false
	}
	data, _ := b.Options.readOrdinary(key.Path, imageio.MaxFileBytes) // loading it as a still reports any error
	return imageio.IsAnimated(data)
}

// clipMedia returns the media of a video or audio file.
func (b *Builder) clipMedia(key MediaKey) *Media {
	key.clip = true
	open := sync.OnceValues(func() (*media.Clip, error) {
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
	m.File, m.Plays = key.Path, true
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
