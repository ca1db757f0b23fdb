package analysis

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Workspace is the disk as an editor sees it at one moment, with its open files. Its paths are absolute. It never
// changes, and is safe for concurrent use.
type Workspace struct {
	options host.Options
	open    map[string][]byte

	mutex   sync.Mutex
	shaders map[string]*Shader // by the path of a file or a folder
}

// NewWorkspace returns one with no open files. The options apply to every shader.
func NewWorkspace(options host.Options) *Workspace {
	return &Workspace{options: options, open: map[string][]byte{}, shaders: map[string]*Shader{}}
}

// Reread returns the workspace with nothing kept from the disk.
func (w *Workspace) Reread() *Workspace {
	next := NewWorkspace(w.options)
	maps.Copy(next.open, w.open)
	return next
}

// Without returns the workspace with a file closed.
func (w *Workspace) Without(path string) *Workspace {
	next := w.Reread()
	delete(next.open, path)
	return next
}

// With returns the workspace with a file open and holding some text. It keeps the shaders that the edit leaves alone.
func (w *Workspace) With(path string, text []byte) *Workspace {
	next := w.Reread()
	next.open[path] = text
	if _, wasOpen := w.open[path]; wasOpen {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		for name, s := range w.shaders {
			if s.hasReadAll.Load() && !s.spec.Files.(*overlay).hasRead(path) {
				next.shaders[name] = s
			}
		}
	}
	return next
}

// Open returns the paths of the open files, in order.
func (w *Workspace) Open() []string { return slices.Sorted(maps.Keys(w.open)) }

// disk returns what a render of a source may read.
func (w *Workspace) disk(source host.Source) *overlay {
	return newOverlay(w.options.Allowed(source), w.open)
}

func (w *Workspace) load(path string, folder bool) *Shader {
	w.mutex.Lock()
	s := w.shaders[path]
	w.mutex.Unlock()
	if s != nil {
		return s
	}
	spec := shader.Spec{Source: host.Source{File: lang.File{Name: path}, Folder: folder}, Options: w.options}
	spec.Files = w.disk(spec.Source)
	if !folder {
		file, _ := spec.ReadSource(path) // one that has gone since it was listed counts as empty
		spec.Source.Text = file.Text
	}
	s = Open(spec)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.shaders[path] = s
	return s
}

// own returns the shader that a file is by itself, or the folder of which it is a tab.
func (w *Workspace) own(path string) *Shader {
	name := filepath.Base(path)
	if shadertoy.RoleNamed(strings.TrimSuffix(name, filepath.Ext(name))) != shadertoy.NoRole {
		if folder := w.load(filepath.Dir(path), true); folder.err == nil && folder.Reads(path) {
			return folder
		}
	}
	return w.load(path, false)
}

// ShaderOf returns the shader in whose light a file is to be read. That is an open one that includes it, if there is
// one, since an include may use the names that come before it.
func (w *Workspace) ShaderOf(path string) *Shader {
	s := w.own(path)
	for _, other := range w.Open() {
		if outer := w.own(other); outer != s && outer.Reads(path) && !s.Reads(other) {
			s = outer
		}
	}
	return s
}
