package host

import (
	"sync"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A Cache keeps decoded still pictures from one reading of a shader to the next. It does not see files
// change. A nil Cache keeps nothing.
type Cache struct {
	mutex   sync.Mutex
	entries map[MediaKey]loader
}

type loader = func() (layers []imageio.Picture, warning string, err error)

// maxCacheEntries bounds the cache, which gains a stand-in for each keystroke while a file's name is typed.
const maxCacheEntries = 32

// get returns a loader of what has been kept for a key, or nil.
func (c *Cache) get(key MediaKey) loader {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.entries[key]
}

func (c *Cache) put(key MediaKey, layers []imageio.Picture, warning string) {
	if c == nil || key.clip { // loading a clip also opens it for its player
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil || len(c.entries) == maxCacheEntries {
		c.entries = map[MediaKey]loader{}
	}
	c.entries[key] = func() ([]imageio.Picture, string, error) { return layers, warning, nil }
}
