package imageio

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want || err != nil {
		t.Errorf("%s holds %q (error: %v), want %q", path, got, err, want)
	}
}

func wantEntries(t *testing.T, folder string, want int) {
	t.Helper()
	if entries, _ := os.ReadDir(folder); len(entries) != want {
		t.Errorf("the folder holds %v, want %d entries", entries, want)
	}
}

func TestWriteFileIsWholeOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "天 空.png"
	failing := func(w io.Writer) error { return errors.Join(writing("half")(w), errFull) }

	must(t, CheckWritable(path))
	wantError(t, WriteFile(path, failing), "full")
	wantEntries(t, ".", 0)

	must(t, WriteFile(path, writing("old")))
	must(t, CheckWritable(path))
	wantError(t, WriteFile(path, failing), "full")
	wantContent(t, path, "old")

	must(t, WriteFile(path, func(w io.Writer) error {
		defer wantContent(t, path, "old")
		return writing("new")(w)
	}))
	wantContent(t, path, "new")
	wantEntries(t, ".", 1)
}

func TestAFailedRenameKeepsTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	// No system renames a file over a folder.
	err := WriteFile("a.png", func(w io.Writer) error { return errors.Join(writing("hours")(w), os.Mkdir("a.png", 0o777)) })
	kept, _ := filepath.Glob("a.kept-*.png")
	if len(kept) != 1 {
		t.Fatalf("%v: found %v", err, kept)
	}
	wantError(t, err, "the finished file is kept as "+kept[0])
	wantContent(t, kept[0], "hours")
	wantEntries(t, ".", 2)
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	folder := t.TempDir()
	for path, want := range map[string]string{
		folder:                                 "it is a folder",
		"":                                     "the name is empty",
		filepath.Join(folder, "none", "a.png"): "the folder " + filepath.Join(folder, "none") + " does not exist",
	} {
		wantError(t, CheckWritable(path), "cannot write "+path+": "+want)
		wantError(t, WriteFile(path, writing("x")), "cannot write "+path+": "+want)
	}
	path := filepath.Join(folder, "a.png")
	err := WriteFile(path, func(w io.Writer) error {
		w.(*output).file.Close()
		return writing("x")(w)
	})
	wantError(t, err, "cannot write "+path+": "+os.ErrClosed.Error())
}
