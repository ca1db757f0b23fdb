package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/shaders"
)

const (
	maxFileBytes = 32 << 20
	// libraryPrefix begins the names of the files that are built in.
	libraryPrefix = "welkin/"
)

// ReadFile reads a source file.
func ReadFile(path string) (lang.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return lang.File{}, err
	}
	defer f.Close()
	return Read(path, f)
}

// readOrdinary reads a file that a shader names. A pipe or a device could keep us waiting for ever.
func readOrdinary(path string, limit int64) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	case info.Size() > limit:
		return nil, tooLarge(path, limit)
	}
	return os.ReadFile(path)
}

func readSource(path string) (lang.File, error) {
	text, err := readOrdinary(path, maxFileBytes)
	return lang.File{Name: path, Text: text}, err
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%s is too large: the limit for one file is %d MB", name, limit>>20)
}

// beside returns the path that a name in a file stands for.
func beside(folder, name string) string {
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
func (o Options) include(name string, _ bool, from string) (lang.File, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	member, inLibrary := strings.CutPrefix(name, libraryPrefix)
	if text, err := fs.ReadFile(shaders.Library, member); err == nil && inLibrary {
		return lang.File{Name: name, Text: text}, nil
	}
	folders := append([]string{filepath.Dir(from)}, o.IncludeDirs...)
	for _, folder := range folders {
		if file, err := readSource(beside(folder, name)); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	if inLibrary {
		members, _ := fs.Glob(shaders.Library, "*")
		if near := diag.Suggest(member, members); near != "" {
			return lang.File{}, fmt.Errorf("the library has no such file; did you mean <%s%s>?", libraryPrefix, near)
		}
		return lang.File{}, fmt.Errorf("the library has only %s", strings.Join(members, ", "))
	}
	return lang.File{}, fmt.Errorf("it is not in %s; name its folder with -I", strings.Join(folders, " or "))
}
