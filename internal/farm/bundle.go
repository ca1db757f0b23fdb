package farm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/welkin-gfx/welkin/internal/files"
)

// A file is what the submitter found at a path. The path is only a key: no worker takes it to its own disk.
type file struct {
	Path    text    `json:"path"`
	Kind    string  `json:"kind"`
	Blob    string  `json:"blob,omitempty"`    // if the file was read
	Entries []entry `json:"entries,omitempty"` // if the folder was listed
}

type entry struct {
	Name text   `json:"name"`
	Kind string `json:"kind"`
}

// Absent files are recorded too, because a search for a file must skip the same paths on a worker.
const (
	kindFile, kindFolder, kindOther = "file", "folder", "other"
	kindAbsent, kindUnreadable      = "absent", "unreadable"
)

func kindOf(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return kindFile
	case mode.IsDir():
		return kindFolder
	}
	return kindOther
}

// keyOf normalises a path, so that its key is the same on every system.
func keyOf(name string) text { return text(path.Clean(strings.ReplaceAll(name, `\`, "/"))) }

// blobs are named by their contents.
type blobs struct {
	named map[string][]byte
	bytes int
}

var errBundleSize = fmt.Errorf("a job for a farm carries at most %d GiB of sources and media, with video counted as decoded frames", maxBundleBytes>>30)

func blobName(data []byte) string { return fmt.Sprintf("blob/%x", sha256.Sum256(data)) }

func (b *blobs) add(data []byte) (name string, _ error) {
	name = blobName(data)
	if _, has := b.named[name]; has {
		return name, nil
	}
	if b.bytes+len(data) > maxBundleBytes {
		return "", errBundleSize
	}
	if b.named == nil {
		b.named = map[string][]byte{}
	}
	b.named[name], b.bytes = data, b.bytes+len(data)
	return name, nil
}

// A Recorder wraps a [files.FS] and records what is read from it. Each file is read only once, so every
// caller sees the same contents.
type Recorder struct {
	disk  files.FS
	files map[text]file
	blobs blobs
}

// NewRecorder returns an empty Recorder. A job can carry only what disk lets it read.
func NewRecorder(disk files.FS) *Recorder { return &Recorder{disk: disk, files: map[text]file{}} }

func (r *Recorder) Stat(name string) (fs.FileInfo, error) {
	info, err := r.disk.Stat(name)
	f := r.files[keyOf(name)]
	switch {
	case err == nil:
		f.Kind = kindOf(info.Mode())
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, files.ErrOutside): // A search goes on past both.
		f.Kind = kindAbsent
	default:
		f.Kind = kindUnreadable
	}
	r.files[keyOf(name)] = f
	return info, err
}

func (r *Recorder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := r.disk.ReadDir(name)
	if err == nil {
		f := file{Kind: kindFolder}
		for _, e := range entries {
			f.Entries = append(f.Entries, entry{text(e.Name()), kindOf(e.Type())})
		}
		r.files[keyOf(name)] = f
	}
	return entries, err
}

func (r *Recorder) ReadFile(name string) ([]byte, error) {
	f := r.files[keyOf(name)]
	if f.Blob == "" {
		data, err := r.disk.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if f.Blob, err = r.blobs.add(data); err != nil {
			return nil, err
		}
		f.Kind = kindFile
		r.files[keyOf(name)] = f
	}
	return slices.Clone(r.blobs.named[f.Blob]), nil
}

// Named returns every path that has been asked for.
func (r *Recorder) Named() (paths []string) {
	for key := range r.files {
		paths = append(paths, string(key))
	}
	return paths
}

// list leaves out the entries of a folder that were never looked at. Their names are private, and
// frames that are written to the folder must not change the job's ID.
func (r *Recorder) list() (list []file) {
	for _, key := range slices.Sorted(maps.Keys(r.files)) {
		f := r.files[key]
		f.Path, f.Entries = key, slices.DeleteFunc(slices.Clone(f.Entries), func(e entry) bool {
			return r.files[keyOf(string(key+"/"+e.Name))].Kind == ""
		})
		list = append(list, f)
	}
	return list
}

// A bundle holds the files that a Recorder saw. They are the only [files.FS] that a worker's compiler has.
type bundle struct {
	files map[text]file
	blobs *blobs
}

func newBundle(list []file, blobs *blobs) bundle {
	b := bundle{map[text]file{}, blobs}
	for _, f := range list {
		b.files[f.Path] = f
	}
	return b
}

// errNotCarried is not fs.ErrNotExist, because a search would then go on, and could find a different file
// from the one that the submitter found.
var errNotCarried = errors.New("the job does not carry it; a farm has only the files that the submitter's own compiling read")

func (b bundle) find(name string) (f file, err error) {
	switch f = b.files[keyOf(name)]; f.Kind {
	case kindFile, kindFolder, kindOther:
		return f, nil
	case kindAbsent:
		err = fs.ErrNotExist
	case kindUnreadable:
		err = fs.ErrPermission
	default:
		err = errNotCarried
	}
	return f, fmt.Errorf("%s: %w", name, err)
}

func (b bundle) Stat(name string) (fs.FileInfo, error) {
	f, err := b.find(name)
	if err != nil {
		return nil, err
	}
	return fileInfo{entry{text(path.Base(string(f.Path))), f.Kind}, len(b.blobs.named[f.Blob])}, nil
}

func (bundle) Named() []string { return nil }

func (b bundle) ReadDir(name string) (entries []fs.DirEntry, _ error) {
	f, err := b.find(name)
	for _, e := range f.Entries {
		entries = append(entries, fs.FileInfoToDirEntry(fileInfo{entry: e}))
	}
	return entries, err
}

func (b bundle) ReadFile(name string) ([]byte, error) {
	f, err := b.find(name)
	if err == nil && f.Blob == "" {
		err = fmt.Errorf("%s: %w", name, errNotCarried)
	}
	return slices.Clone(b.blobs.named[f.Blob]), err
}

type fileInfo struct {
	entry entry
	size  int
}

func (i fileInfo) Name() string     { return string(i.entry.Name) }
func (i fileInfo) Size() int64      { return int64(i.size) }
func (i fileInfo) IsDir() bool      { return i.Mode().IsDir() }
func (fileInfo) ModTime() time.Time { return time.Time{} }
func (fileInfo) Sys() any           { return nil }

func (i fileInfo) Mode() fs.FileMode {
	return map[string]fs.FileMode{kindFolder: fs.ModeDir, kindOther: fs.ModeIrregular}[i.entry.Kind]
}
