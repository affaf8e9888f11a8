// Package column holds long arrays in chunks. Growing one copies nothing beyond
// its first chunk, and the collector skips chunks of pointer-free elements.
package column

import (
	"unsafe"

	"github.com/fathom/fathom/internal/budget"
)

const (
	chunkShift = 13
	chunkLen   = 1 << chunkShift
	// The first chunk starts short and doubles, so that a small search stays cheap.
	firstLen = 32
)

// A Column is an array of T that grows at its end.
type Column[T any] struct {
	chunks   [][]T
	len, cap uint32
	budget   *budget.Budget
}

// Make returns an empty column that reports its memory to b.
func Make[T any](b *budget.Budget) Column[T] { return Column[T]{budget: b} }

// Len returns the number of elements.
func (c *Column[T]) Len() uint32 { return c.len }

// At returns the address of element i. It is good until the next Append.
func (c *Column[T]) At(i uint32) *T { return &c.chunks[i>>chunkShift][i%chunkLen] }

// Append adds an element, and returns its index.
func (c *Column[T]) Append(element T) uint32 {
	i := c.len
	if i == c.cap {
		c.grow()
	}
	c.len++
	c.chunks[i>>chunkShift][i%chunkLen] = element
	return i
}

// Truncate keeps the first n elements, and the memory of the others for reuse.
func (c *Column[T]) Truncate(n uint32) { c.len = n }

func (c *Column[T]) grow() {
	more := min(max(c.cap, firstLen), chunkLen)
	var element T
	c.budget.Charge(int(more) * int(unsafe.Sizeof(element)))
	if c.cap == 0 || c.cap >= chunkLen {
		c.chunks = append(c.chunks, make([]T, more))
	} else {
		longer := make([]T, c.cap+more)
		copy(longer, c.chunks[0])
		c.chunks[0] = longer
	}
	c.cap += more
	if c.cap >= maxLen {
		c.budget.Halt(budget.Memory)
	}
}

// maxLen leaves the top bit of an index free for a flag, with room to spare for
// what is appended before the halt takes effect.
const maxLen = 1<<31 - 1<<24
