package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/lang"
)

const maxFileBytes = 32 << 20

// ReadFile reads a source file.
func ReadFile(path string) (lang.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return lang.File{}, err
	}
	defer f.Close()
	return Read(path, f)
}

// Allowed returns the places that a shader may read: those that the options name, and its own.
func (o Options) Allowed(source Source) files.Allowed {
	allowed := o.Named()
	if allowed.Own = source.Name; !source.Folder {
		// The name of a scene or of standard input has no folder, and so gives the working one.
		allowed.Own, allowed.Files = filepath.Dir(source.Name), append(allowed.Files, source.Name)
	}
	return allowed
}

// Named returns the folders and files that the options name.
func (o Options) Named() files.Allowed {
	allowed := files.Allowed{Folders: append([]string{o.MediaDir}, o.IncludeDirs...)}
	for _, channel := range o.Channels {
		if channel.Picture == nil {
			allowed.Files = append(allowed.Files, channel.Files()...)
		}
	}
	return allowed
}

func (o Options) edited(file lang.File) lang.File {
	if o.Edited != nil {
		file.Text = o.Edited(file)
	}
	return file
}

// stat words a missing file as os.Open does, whatever the Files.
func (o Options) stat(path string) (fs.FileInfo, error) {
	info, err := o.Files.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = &fs.PathError{Op: "open", Path: path, Err: syscall.ENOENT}
	}
	return info, err
}

// readOrdinary reads a file that a shader names. A pipe or a device could keep us waiting for ever.
func (o Options) readOrdinary(path string, limit int64) ([]byte, error) {
	switch info, err := o.stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	case info.Size() > limit:
		return nil, tooLarge(path, limit)
	}
	return o.Files.ReadFile(path)
}

// ReadSource reads a source file as it would one that a shader names.
func (o Options) ReadSource(path string) (lang.File, error) {
	text, err := o.readOrdinary(path, maxFileBytes)
	if err != nil {
		return lang.File{}, err
	}
	return o.edited(lang.File{Name: path, Text: text}), nil
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s is too large: the limit for one file is %d MB", name, limit>>20)
}

// Beside returns the path that a name in a file stands for.
func Beside(folder, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}

// Read reads a source file that is already open.
func Read(name string, r io.Reader) (lang.File, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if len(text) > maxFileBytes {
		return lang.File{}, tooLarge(name, maxFileBytes)
	}
	return lang.File{Name: name, Text: text}, err
}

// include looks in the library, then beside the including file, then in the include folders.
func (o Options) include(name, from string) (lang.File, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if InLibrary(name) {
		file, err := ReadLibrary(name)
		return o.edited(file), err
	}
	folders := append([]string{filepath.Dir(from)}, o.IncludeDirs...)
	var refusal error
	for _, folder := range folders {
		if file, err := o.ReadSource(Beside(folder, name)); errors.Is(err, files.ErrOutside) {
			refusal = cmp.Or(refusal, err)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	if member, found := strings.CutPrefix(name, libraryPrefix); found {
		return lang.File{}, notInLibrary(member)
	}
	if refusal != nil {
		return lang.File{}, refusal
	}
	return lang.File{}, fmt.Errorf("it is not in %s; name its folder with -I", strings.Join(folders, " or "))
}

// A Source is a shader that is ready to be parsed: a file, or the Name alone of a Folder of tabs.
type Source struct {
	lang.File
	Folder bool
}

// Open reads a shader's file, or finds that the path is a folder.
func Open(path string) (Source, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return Source{File: lang.File{Name: path}, Folder: true}, nil
	}
	file, err := ReadFile(path)
	return Source{File: file}, err
}
