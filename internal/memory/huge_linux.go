package memory

import "golang.org/x/sys/unix"

// adviseHugePages changes no contents, so it does not matter whose the bytes are, or whether the advice is taken.
func adviseHugePages(start, bytes uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, bytes, unix.MADV_HUGEPAGE)
}

// populate takes the page faults of some memory in advance. It too changes no contents.
func populate(start, bytes uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, bytes, unix.MADV_POPULATE_WRITE)
}
