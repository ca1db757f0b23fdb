// Package files holds the one rule for which files a shader may read. A shader may come from anyone, and
// what it reads can reach a message, a picture, an export or a farm's job.
//
// A shader may read its own folder and below, the git repository or Unity project that holds it, and the
// folders and files that the user names. A link counts as the place that it leads to. Below an allowed
// folder, no part of a path may start with a dot.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// An FS is the way to every file that a shader names. Its paths are the system's, as the user spells them.
type FS interface {
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	ReadFile(path string) ([]byte, error)
	// Named returns the paths on the disk that an output must not overwrite.
	Named() []string
}

// ErrOutside is the error for a path that the rule forbids, whether or not there is a file there.
var ErrOutside = errors.New("outside the folders that a shader may read")

// Allowed lists the places that a shader may read. The zero value allows nothing.
type Allowed struct {
	Own     string // the shader's own folder, which also allows the project that holds it
	Folders []string
	Files   []string // each may also be a [Pattern]
}

// A Disk is the FS of this machine, confined to what is allowed. It holds nothing open, so it sees a folder
// that has been replaced. It is safe for concurrent use.
type Disk struct {
	allowed Allowed

	mutex sync.Mutex
	named map[string]bool
}

// NewDisk returns a Disk that has been asked for nothing yet.
func NewDisk(allowed Allowed) *Disk { return &Disk{allowed: allowed, named: map[string]bool{}} }

// Named returns the files that the user named, and every path that has been asked for and allowed. Some may
// not exist.
func (d *Disk) Named() []string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Concat(d.allowed.Files, slices.Sorted(maps.Keys(d.named)))
}

// Resolve returns the absolute path, without links, of a path that is allowed. The file need not exist.
func (d *Disk) Resolve(path string) (string, error) {
	folder, name, err := d.find(path)
	return filepath.Join(folder, name), err
}

// find returns the allowed folder in which a path lies, and the path's name within that folder.
func (d *Disk) find(path string) (folder, name string, err error) {
	outside := fmt.Errorf("%s is %w; allow its folder with -I", path, ErrOutside)
	if d.isOnStrangeVolume(path) {
		return "", "", outside
	}
	real, err := RealPath(path)
	if err != nil {
		return "", "", err
	}
	for folder := range d.folders {
		if name, err := filepath.Rel(folder, real); err != nil || !filepath.IsLocal(name) {
			continue
		} else if !isHidden(name) {
			return folder, name, nil
		}
		outside = fmt.Errorf("%s is %w, since a part of its path starts with a dot; allow a hidden folder with -I, or rename a hidden file", path, ErrOutside)
	}
	if d.namesNumbered(filepath.Split(path)) {
		return filepath.Dir(real), filepath.Base(real), nil
	}
	for _, file := range d.allowed.Files {
		if file, err := RealPath(file); err == nil && file == real {
			return filepath.Dir(real), filepath.Base(real), nil
		}
	}
	return "", "", outside
}

// namesNumbered reports whether a file is one of the numbered ones that the user has named.
func (d *Disk) namesNumbered(folder, name string) bool {
	return slices.ContainsFunc(d.patternsIn(folder), func(p *Pattern) bool {
		_, fits := p.mayName(name)
		return fits
	})
}

func (d *Disk) patternsIn(folder string) (patterns []*Pattern) {
	for _, file := range d.allowed.Files {
		if p, _ := ParsePattern(file); p != nil && p.Folder == filepath.Clean(folder) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// isOnStrangeVolume reports whether a path is on a Windows share that the user has not named. Merely looking
// at such a path would send the user's credentials to its host.
func (d *Disk) isOnStrangeVolume(path string) bool {
	const driveLetter = len("C:")
	volume := filepath.VolumeName(path)
	return len(volume) > driveLetter && !slices.ContainsFunc(slices.Concat([]string{d.allowed.Own}, d.allowed.Folders, d.allowed.Files, slices.Collect(d.folders)),
		func(place string) bool { return strings.EqualFold(filepath.VolumeName(place), volume) })
}

// folders yields the real paths of the allowed folders, as they are now. Projects are last, since they take longest to find.
func (d *Disk) folders(yield func(string) bool) {
	own := ""
	for i, folder := range append([]string{d.allowed.Own}, d.allowed.Folders...) {
		real, err := RealPath(folder)
		if folder == "" || err != nil {
			continue
		}
		if i == 0 {
			own = real
		}
		if !yield(real) {
			return
		}
	}
	if own != "" {
		slices.Values(projects(own))(yield)
	}
}

func isHidden(name string) bool {
	return name != "." && strings.Contains("/"+filepath.ToSlash(name), "/.")
}

// inRoot reads an allowed path through an os.Root, which holds even if a link is swapped in after the check.
func inRoot[T any](d *Disk, path string, read func(root *os.Root, name string) (T, error)) (result T, err error) {
	folder, name, err := d.find(path)
	if err != nil {
		return result, err
	}
	d.mutex.Lock()
	d.named[path] = true
	d.mutex.Unlock()
	root, err := os.OpenRoot(folder)
	if err == nil {
		defer root.Close()
		result, err = read(root, name)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = &fs.PathError{Op: "open", Path: path, Err: failure.Err}
	}
	return result, err
}

func (d *Disk) Stat(path string) (fs.FileInfo, error) { return inRoot(d, path, (*os.Root).Stat) }
func (d *Disk) ReadFile(path string) ([]byte, error)  { return inRoot(d, path, (*os.Root).ReadFile) }

// ReadDir lists a folder. Of one that is allowed only for its numbered files, it lists those.
func (d *Disk) ReadDir(path string) ([]fs.DirEntry, error) {
	if _, _, err := d.find(path); errors.Is(err, ErrOutside) && d.patternsIn(path) != nil {
		entries, err := os.ReadDir(path)
		return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !d.namesNumbered(path, e.Name()) }), err
	}
	return inRoot(d, path, func(root *os.Root, name string) ([]fs.DirEntry, error) {
		return fs.ReadDir(root.FS(), filepath.ToSlash(name))
	})
}
