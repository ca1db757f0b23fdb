package ir

import "unsafe"

// A slab hands out zero values from chunks, which is quicker than allocating each. They are freed together.
type slab[T any] struct {
	free []T
	made int // bytes
}

// take returns room for n values.
func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		// All slabs have chunks of the same few sizes, since the runtime's first use of each is slow.
		const header = 8
		bytes := 1 << 10
		if s.made >= 128<<10 {
			bytes = 64 << 10
		} else if s.made >= 2<<10 {
			bytes = 8 << 10
		}
		count := (bytes - header) / int(unsafe.Sizeof(s.free[0]))
		if s.made += bytes; n > count {
			return make([]T, n)
		}
		s.free = make([]T, count)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) new() *T { return &s.take(1)[0] }

// slabs hold a program's parts, whichever builder makes them.
type slabs struct {
	values   slab[Value]
	controls slab[Control]
	regions  slab[Region]
	labels   slab[Label]
	lists    slab[*Value]
	bindings slab[binding]
}
