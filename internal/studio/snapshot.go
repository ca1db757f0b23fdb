package studio

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A snapshot is the project at one moment, with unsaved text laid over it. It can be parsed many times,
// from many goroutines, and a file that it has once read stays the same.
type snapshot struct {
	*project
	drafts   map[string]string
	settings []string // the command line's, then the page's
	options  host.Options
	input    host.Source
	failure  error // from reading the input

	mutex   sync.Mutex
	sources []lang.File     // the other texts, in the order that they were read
	library map[string]bool // those among them that are built in
	touched map[string]bool // every path that was asked for, even if it does not exist
}

func (p *project) read(e edit, keys func() *host.Keys, media *host.Cache) *snapshot {
	p.working.reenter()
	r := &snapshot{
		project: p, drafts: e.Drafts, settings: slices.Concat(p.config.Settings, e.Settings), options: p.config.Host,
		input: host.Source{File: lang.File{Name: p.name}, Folder: p.folder}, library: map[string]bool{}, touched: map[string]bool{},
	}
	r.options.Files, r.options.Edited, r.options.Keys, r.options.Cache = r, r.edited, keys, media
	if p.folder {
		return r
	}
	if p.text == nil {
		r.touch(p.name)
	}
	data, err := p.main()
	if _, edited := e.Drafts[p.name]; err == nil || edited && errors.Is(err, fs.ErrNotExist) {
		data, err = p.withDrafts(data, e.Drafts)
	}
	r.input.Text, r.failure = data, err
	return r
}

// load compiles the snapshot, with a pass on view if one is named.
func (r *snapshot) load(goal shader.Goal, view string) (*shader.Program, error) {
	return r.loadAs(shader.Spec{Goal: goal, Pass: view})
}

// loadAs compiles the snapshot for what a spec says.
func (r *snapshot) loadAs(spec shader.Spec) (*shader.Program, error) {
	settings, err := param.Parse(r.settings...)
	if err := cmp.Or(r.failure, err); err != nil {
		return nil, err
	}
	spec.Source, spec.Options, spec.Settings = r.input, r.options, settings
	return shader.Load(spec)
}

func (r *snapshot) edited(file lang.File) []byte {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if i := slices.IndexFunc(r.sources, func(f lang.File) bool { return f.Name == file.Name }); i >= 0 {
		return r.sources[i].Text
	}
	draft, edited := r.drafts[file.Name]
	if r.library[file.Name] = !r.touched[file.Name]; edited && !r.library[file.Name] {
		file.Text = []byte(draft)
	}
	r.sources = append(r.sources, file)
	return file.Text
}

func (r *snapshot) touch(path string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.touched[path] = true
}

func (r *snapshot) Stat(path string) (fs.FileInfo, error) {
	r.touch(path)
	return r.disk.Stat(path)
}

func (r *snapshot) ReadDir(path string) ([]fs.DirEntry, error) {
	r.touch(path)
	return r.disk.ReadDir(path)
}

func (r *snapshot) ReadFile(path string) ([]byte, error) { return r.disk.ReadFile(path) }

// Named returns every path that has been asked for. [host.Shader.Files] lists them.
func (r *snapshot) Named() []string {
	_, _, touched := r.filesRead()
	return append(touched, r.allowed().Files...)
}

// filesRead returns what has been read so far: the files of source, the library's documents, and all paths.
func (r *snapshot) filesRead() (files []string, library []document, touched []string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, file := range r.sources {
		if r.library[file.Name] {
			library = append(library, document{Name: file.Name, Label: filepath.Base(file.Name), Text: string(file.Text), Version: "built in", Library: true})
		} else if file.Name != filepath.Clean(r.name) {
			files = append(files, file.Name)
		}
	}
	return files, library, slices.Collect(maps.Keys(r.touched))
}
