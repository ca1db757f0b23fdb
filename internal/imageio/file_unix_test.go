//go:build unix

package imageio

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	wantAfterWrite := func(want fs.FileMode) {
		must(t, WriteFile("a", writing("x")))
		if info, _ := os.Stat("a"); info.Mode() != want {
			t.Errorf("the mode is %v, want %v", info.Mode(), want)
		}
	}
	wantAfterWrite(0o640)
	must(t, os.Chmod("a", 0o606))
	wantAfterWrite(0o606)
}

func TestWhatIsReadOnlyIsRefused(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anything")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", []byte("old"), 0o444))
	must(t, os.Mkdir("folder", 0o555))
	for _, path := range []string{"file", "folder/a"} {
		wantError(t, CheckWritable(path), "cannot write "+path+": permission denied")
		wantError(t, WriteFile(path, writing("new")), "cannot write "+path+": permission denied")
	}
	wantContent(t, "file", "old")
}

func TestLinksAreWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("deep/er", 0o777))
	must(t, os.Symlink("deep/er", "short"))
	must(t, os.Symlink("../target", "short/second"))
	must(t, os.Symlink("short/second", "first"))
	for _, text := range []string{"made", "replaced"} {
		must(t, WriteFile("first", writing(text)))
		wantContent(t, "deep/target", text)
	}
	must(t, os.Symlink("loop", "loop"))
	wantError(t, WriteFile("loop", writing("x")), "cannot write loop: too many levels")
}

func TestFIFO(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("fifo", 0o666))
	must(t, CheckWritable("fifo"))
	done := make(chan error)
	go func() { done <- WriteFile("fifo", writing("through")) }()
	wantContent(t, "fifo", "through")
	must(t, <-done)
}

// /dev/stdout is such a link, when a shell has sent it to a file.
func TestALinkToADescriptorReachesTheOpenFile(t *testing.T) {
	t.Chdir(t.TempDir())
	file, err := os.Create("log")
	must(t, err)
	defer file.Close()
	must(t, writing("before, ")(file))
	must(t, os.Symlink(fmt.Sprint("/dev/fd/", file.Fd()), "stdout"))
	must(t, WriteFile("stdout", writing("after")))
	wantContent(t, "log", "before, after")
}
