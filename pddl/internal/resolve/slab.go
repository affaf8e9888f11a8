package resolve

// A slab cuts small slices from large ones, to save an allocation for each.
type slab[T any] struct{ free []T }

func (s *slab[T]) take(length int) []T {
	const chunk = 256
	if length > len(s.free) {
		if length > chunk/4 {
			return make([]T, length)
		}
		s.free = make([]T, chunk)
	}
	taken := s.free[:length:length]
	s.free = s.free[length:]
	return taken
}

func (s *slab[T]) clone(elements []T) []T {
	return append(s.take(len(elements))[:0], elements...)
}
