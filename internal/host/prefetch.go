package host

import (
	"sync"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// These bound what is spent on media that may never be sampled.
const maxPrefetched, maxPrefetchedBytes, maxPrefetchedPixels = 8, 4 << 20, 2 << 20

// PrefetchMedia starts to load the small pictures that are bound, side by side, so that their Load has less to do.
func (s *Shader) PrefetchMedia() {
	started := map[*Media]bool{}
	for _, p := range s.Passes() {
		for _, input := range p.Inputs {
			if m := input.Media; m != nil && m.prefetch != nil && !started[m] && len(started) < maxPrefetched {
				started[m] = true
				go m.prefetch()
			}
		}
	}
}

// prefetching returns what loads some media early, if that is safe, and a loader that takes over the result.
func (o Options) prefetching(key MediaKey, load loader) (prefetch func(), _ loader) {
	// Any FS but a Disk may record what is read, or serve one goroutine.
	if _, plain := o.Files.(*files.Disk); !plain || o.Cache != nil || key.clip || key.Shape != texture.Flat {
		return nil, load
	}
	early := load // generated media are small
	if key.Kind == "" {
		early = func() ([]imageio.Picture, string, error) {
			data, _ := o.readOrdinary(key.Path, maxPrefetchedBytes)
			p, err := imageio.DecodeSmall(key.Path, data, maxPrefetchedPixels)
			return []imageio.Picture{p}, "", err
		}
	}
	var once sync.Once
	ready := make(chan loader, 1)
	prefetch = func() {
		once.Do(func() {
			if layers, warning, err := early(); err == nil {
				ready <- func() ([]imageio.Picture, string, error) { return layers, warning, nil }
			}
		})
	}
	return prefetch, func() ([]imageio.Picture, string, error) {
		once.Do(func() {}) // this waits for a prefetch that has begun, and cancels any other
		select {
		case loaded := <-ready:
			return loaded()
		default:
			return load()
		}
	}
}
