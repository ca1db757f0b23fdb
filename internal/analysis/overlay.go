package analysis

import (
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/welkin-gfx/welkin/internal/files"
)

// An overlay is a shader's disk with the open files laid over it, even those that have never been saved.
type overlay struct {
	*files.Disk
	open map[string][]byte // by real path
	read sync.Map          // the real paths of the open files that have been asked for
}

func newOverlay(allowed files.Allowed, open map[string][]byte) *overlay {
	o := &overlay{Disk: files.NewDisk(allowed), open: map[string][]byte{}}
	for path, text := range open {
		if real, err := files.RealPath(path); err == nil {
			o.open[real] = text
		}
	}
	return o
}

// hasRead reports whether the text of an open file has been asked for.
func (o *overlay) hasRead(path string) bool {
	real, _ := files.RealPath(path)
	_, read := o.read.Load(real)
	return read
}

func (o *overlay) unsaved(path string) (text []byte, isOpen bool) {
	real, err := o.Resolve(path)
	if text, isOpen = o.open[real]; !isOpen || err != nil {
		return nil, false
	}
	o.read.Store(real, true)
	return text, true
}

func (o *overlay) Stat(path string) (fs.FileInfo, error) {
	if text, isOpen := o.unsaved(path); isOpen {
		return unsavedInfo{filepath.Base(path), len(text)}, nil
	}
	return o.Disk.Stat(path)
}

func (o *overlay) ReadFile(path string) ([]byte, error) {
	if text, isOpen := o.unsaved(path); isOpen {
		return text, nil
	}
	return o.Disk.ReadFile(path)
}

type unsavedInfo struct {
	name string
	size int
}

func (i unsavedInfo) Name() string     { return i.name }
func (i unsavedInfo) Size() int64      { return int64(i.size) }
func (unsavedInfo) Mode() fs.FileMode  { return 0o444 }
func (unsavedInfo) ModTime() time.Time { return time.Time{} }
func (unsavedInfo) IsDir() bool        { return false }
func (unsavedInfo) Sys() any           { return nil }
