package column

import "unsafe"

// hugePage is the size from which a table gains by huge pages.
const hugePage = 2 << 20

// Table returns a zeroed slice for a table that is read in random order. A large
// one asks for huge pages: with small ones, nearly every lookup would also miss
// the processor's cache of addresses.
func Table[T any](n int) []T {
	table := make([]T, n)
	if size := n * int(unsafe.Sizeof(table[0])); size >= hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(table))), size))
	}
	return table
}
