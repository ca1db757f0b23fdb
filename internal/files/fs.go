package files

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// Within returns the FS of an fs.FS, for a shader in the folder own. The shader may read all of it but what is hidden.
// Once ctx has ended, nothing more is read.
func Within(ctx context.Context, fsys fs.FS, own string) FS {
	return within{ctx, fsys, path.Clean(own)}
}

// IsOnDisk reports whether another program could open the FS's paths.
func IsOnDisk(fsys FS) bool {
	_, virtual := fsys.(within)
	return !virtual
}

type within struct {
	ctx  context.Context
	fsys fs.FS
	own  string
}

func inFS[T any](w within, name string, read func(fs.FS, string) (T, error)) (result T, err error) {
	clean := path.Clean(filepath.ToSlash(name))
	if err := w.ctx.Err(); err != nil {
		return result, err
	} else if !fs.ValidPath(clean) || clean != w.own && isHidden(strings.TrimPrefix(clean, w.own+"/")) {
		return result, fmt.Errorf("%s is %w", name, ErrOutside)
	}
	return read(w.fsys, clean)
}

func (w within) Stat(name string) (fs.FileInfo, error)      { return inFS(w, name, fs.Stat) }
func (w within) ReadDir(name string) ([]fs.DirEntry, error) { return inFS(w, name, fs.ReadDir) }
func (w within) ReadFile(name string) ([]byte, error)       { return inFS(w, name, fs.ReadFile) }
func (within) Named() []string                              { return nil }
