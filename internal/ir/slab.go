package ir

// A slab hands out zero values from chunks, which is quicker than allocating each. They are freed together.
type slab[T any] struct {
	free []T
	made int
}

// take returns room for n values.
func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		// Few sizes are used, since the runtime's first use of each is slow. One less leaves room for its header.
		size := 15
		if s.made >= 2048 {
			size = 1024
		} else if s.made >= 30 {
			size = 127
		}
		s.free, s.made = make([]T, max(size, n)), s.made+size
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
