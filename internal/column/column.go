// Package column holds long arrays in chunks. Growing one copies nothing, and the
// collector skips chunks of pointer-free elements.
package column

import (
	"unsafe"

	"github.com/fathom/fathom/internal/budget"
)

const (
	// chunkLen is small so that a small search stays cheap. A long column
	// allocates many chunks at once, up to slabBytes.
	chunkLen  = 64
	slabBytes = 4 << 20

	// maxLen leaves the top bit of an index free for a flag, with room to spare
	// for what is appended before a halt takes effect.
	maxLen = 1<<31 - 1<<24
)

// A Column is an array of T that grows at its end.
type Column[T any] struct {
	chunks []*[chunkLen]T
	len    uint32
	budget *budget.Budget
}

// Make returns an empty column that reports its memory to b.
func Make[T any](b *budget.Budget) Column[T] { return Column[T]{budget: b} }

// Len returns the number of elements.
func (c *Column[T]) Len() uint32 { return c.len }

// At returns the address of element i, which never changes.
func (c *Column[T]) At(i uint32) *T { return &c.chunks[i/chunkLen][i%chunkLen] }

// Append adds an element, and returns its index.
func (c *Column[T]) Append(element T) uint32 {
	i := c.len
	if int(i/chunkLen) == len(c.chunks) {
		c.grow()
	}
	c.len++
	c.chunks[i/chunkLen][i%chunkLen] = element
	return i
}

// Truncate keeps the first n elements, and the memory of the others for reuse.
func (c *Column[T]) Truncate(n uint32) { c.len = n }

func (c *Column[T]) grow() {
	var element T
	chunkBytes := chunkLen*int(unsafe.Sizeof(element)) + 8
	more := slabChunks(len(c.chunks), chunkBytes)
	c.budget.Charge(more * chunkBytes)
	if c.chunks == nil {
		c.chunks = make([]*[chunkLen]T, 0, 8)
	}
	for slab := Table[T](more * chunkLen); len(slab) > 0; slab = slab[chunkLen:] {
		c.chunks = append(c.chunks, (*[chunkLen]T)(slab))
	}
	if c.len >= maxLen {
		c.budget.Halt(budget.Memory)
	}
}

// slabChunks returns how many chunks to add: a small share of those there are,
// so that little lies unused.
func slabChunks(have, chunkBytes int) int { return max(min(have/16, slabBytes/chunkBytes), 1) }
