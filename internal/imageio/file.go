package imageio

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WriteFile gives path what write writes, whole or not at all: the bytes go to
// a temporary file beside it, which takes its place once write has succeeded.
// A new file's permissions follow the umask, an old file's are kept, and a
// symbolic link is written through. The writer is then an io.Seeker too.
// If only the last rename fails, the file is kept under a name that the error gives.
//
// What cannot be replaced, such as a FIFO or /dev/stdout, is written directly.
//
// An error from write is returned as it is; the others, the writer's among
// them, name path.
func WriteFile(path string, write func(io.Writer) error) error {
	return WriteFiles([]string{path}, func(writers []io.Writer) error { return write(writers[0]) })
}

// WriteFiles is [WriteFile] for files that belong together. None takes its name until all are safely on the disk.
func WriteFiles(paths []string, write func([]io.Writer) error) error {
	var outputs []*output
	var writers []io.Writer
	for _, path := range paths {
		o, err := openOutput(path)
		if err != nil {
			return err
		}
		defer o.discard()
		outputs, writers = append(outputs, o), append(writers, o)
	}
	if err := write(writers); err != nil {
		return err
	}
	for _, o := range outputs {
		if err := o.finish(); err != nil {
			return cannotWrite(o.path, err)
		}
	}
	var failures []error
	for _, o := range slices.Backward(outputs) {
		failures = append(failures, o.commit())
	}
	return errors.Join(failures...)
}

// WriteFileByName is [WriteFile] for a writer that opens the file itself, such
// as another program. It is given the name to write to.
func WriteFileByName(path string, write func(name string) error) error {
	if isStream(path) {
		return write(path)
	}
	return WriteFile(path, func(w io.Writer) error { return write(w.(*output).file.Name()) })
}

// keepAside saves a finished file that could not take path's name, as on Windows when a viewer has the old
// file open. It adds to the failure where the file now is.
func keepAside(temporary, path string, failure error) error {
	extension := filepath.Ext(path)
	kept := strings.TrimSuffix(path, extension) + ".kept-" + rand.Text()[:8] + extension
	if os.Rename(temporary, kept) != nil {
		kept = temporary
	}
	if _, err := os.Stat(kept); errors.Is(err, fs.ErrNotExist) {
		return failure // the folder was moved or deleted
	}
	return fmt.Errorf("%w; the finished file is kept as %s", failure, kept)
}

// CheckWritable returns the error that [WriteFile] would meet on opening path,
// so that a long render need not end in it. It leaves nothing changed.
func CheckWritable(path string) error {
	if isStream(path) { // opening a FIFO would wait for its reader, and closing would end it
		return nil
	}
	o, err := openOutput(path)
	if err == nil {
		o.discard()
	}
	return err
}

func isStream(path string) bool {
	to, _ := findDestination(path) // opening it reports the error
	return to.stream
}

// destination is what a path turns out to name.
type destination struct {
	stream bool        // it cannot be replaced
	target string      // the path with its links followed
	old    fs.FileInfo // nil for a new file
}

func findDestination(path string) (destination, error) {
	old, err := os.Stat(path) // also refuses a loop of links
	switch {
	case path == "":
		return destination{}, errors.New("the name is empty")
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return destination{}, err
	case old.IsDir():
		return destination{}, errors.New("it is a folder")
	case !old.Mode().IsRegular():
		return destination{stream: true}, nil
	}
	// Links are followed one by one, since the last may point to a file that
	// is yet to be made, and one on the way may stand for an open descriptor.
	for {
		folder, name := filepath.Split(path)
		resolved, err := filepath.EvalSymlinks(folder + ".")
		if errors.Is(err, fs.ErrNotExist) {
			return destination{}, fmt.Errorf("the folder %s does not exist", filepath.Clean(folder))
		} else if err != nil {
			return destination{}, err
		}
		if resolved == "/dev/fd" || strings.HasPrefix(resolved, "/proc/") && filepath.Base(resolved) == "fd" {
			return destination{stream: true}, nil
		}
		path = filepath.Join(resolved, name)
		target, err := os.Readlink(path)
		if err != nil {
			return destination{target: path, old: old}, nil
		}
		if path = target; !filepath.IsAbs(target) {
			path = resolved + string(filepath.Separator) + target // Join would fold a .. across a link
		}
	}
}

func (d destination) createTemporary() (*os.File, error) {
	mode := fs.FileMode(0o666)
	if d.old != nil {
		// A rename would get past a read-only file's protection.
		old, err := os.OpenFile(d.target, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		old.Close()
		mode = d.old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(d.target), temporaryStem(d.target)+"."+rand.Text()+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// cannotWrite puts the user's path in place of any that err names.
func cannotWrite(path string, err error) error {
	switch e := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		err = e.Err
	case *os.LinkError:
		err = e.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// An output is a stream, or a temporary file that is to replace its destination. Its errors name the user's path.
type output struct {
	destination
	path      string
	file      *os.File
	committed bool
}

func openOutput(path string) (o *output, err error) {
	o = &output{path: path}
	if o.destination, err = findDestination(path); o.stream {
		// Appending respects a shell's >> behind /dev/stdout.
		o.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	} else if err == nil {
		o.file, err = o.createTemporary()
	}
	return o, cannotWrite(path, err)
}

func (o *output) Write(data []byte) (int, error) {
	n, err := o.file.Write(data)
	return n, cannotWrite(o.path, err)
}

func (o *output) Seek(offset int64, whence int) (int64, error) {
	if o.stream { // every write goes to its end
		return 0, errors.ErrUnsupported
	}
	at, err := o.file.Seek(offset, whence)
	return at, cannotWrite(o.path, err)
}

// finish closes the file. A temporary one is first put safely on the disk.
func (o *output) finish() error {
	if o.stream {
		return o.file.Close()
	}
	if o.old != nil {
		// This restores what the umask took. A file system that has no
		// permissions refuses, which is no reason to lose the picture.
		_ = o.file.Chmod(o.old.Mode().Perm())
	}
	if err := o.file.Sync(); err != nil {
		return err
	}
	return o.file.Close()
}

// commit gives a finished file its name.
func (o *output) commit() error {
	if o.committed = true; o.stream {
		return nil
	}
	if err := os.Rename(o.file.Name(), o.target); err != nil {
		return keepAside(o.file.Name(), o.target, cannotWrite(o.path, err))
	}
	return nil
}

// discard removes a temporary file, unless it has been committed.
func (o *output) discard() {
	if o.file.Close(); !o.stream && !o.committed {
		os.Remove(o.file.Name())
	}
}
