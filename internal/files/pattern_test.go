package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestPatterns(t *testing.T) {
	for path, want := range map[string]string{
		"a/%05d.png": "00042.png", "%d_x.png": "42_x.png", "9%-%3d.exr": "9%-042.exr",
		"50%done.png": "", "a%20d.png": "", "%d/a.png": "",
	} {
		got := ""
		if p, _ := ParsePattern(path); p != nil {
			got = p.name(42)
		}
		if got != want {
			t.Errorf("frame 42 of %s is %q, want %q", path, got, want)
		}
	}
}

func TestNumberedFilesAllowNothingBesideThem(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"01.png", "02.png", "private.png"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	disk := NewDisk(Allowed{Files: []string{filepath.Join(folder, "%02d.png")}})
	if entries, err := disk.ReadDir(folder); err != nil || len(entries) != 2 {
		t.Errorf("the folder lists %v, %v", entries, err)
	}
	if _, err := disk.ReadFile(filepath.Join(folder, "02.png")); err != nil {
		t.Error(err)
	}
	if _, err := disk.ReadFile(filepath.Join(folder, "private.png")); !errors.Is(err, ErrOutside) {
		t.Errorf("reading another file gives %v", err)
	}
}
