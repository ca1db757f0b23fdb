//go:build !linux

package memory

func adviseHugePages(start, bytes uintptr) {}
func populate(start, bytes uintptr)        {}
