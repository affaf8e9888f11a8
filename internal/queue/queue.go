// Package queue is the priority queue of every best-first search.
//
// It is a bucket queue that needs no range of keys. Items that share a key wait
// in a run, first in, first out, and a heap orders the runs. With whole-number
// costs there are few keys, so push and pop take constant time and an item takes
// under 5 bytes. Where all keys differ it is a plain heap, at 12 bytes an item.
package queue

import (
	"github.com/fathom/fathom/internal/budget"
	"github.com/fathom/fathom/internal/column"
)

// A Queue holds items below 2^31, and yields them least key first.
type Queue struct {
	heap column.Column[entry]
	runs runs
	// recent finds the run of a key. Forgetting a key costs only a heap entry
	// more, and the order among that key's items.
	recent [recentLen]struct {
		key Key
		run uint32 // with isRun set; 0 if only a single item had the key
	}
}

const (
	recentBits = 8
	recentLen  = 1 << recentBits
	isRun      = 1 << 31
	arity      = 4 // a shallow heap, with siblings side by side in memory
)

// An entry is a key, split to avoid padding, with a single item or a run.
type entry struct {
	high, low uint32
	ref       uint32
}

func (e entry) key() Key { return Key(e.high)<<32 | Key(e.low) }

// before puts a single item ahead of the run that formed behind it.
func (e entry) before(other entry) bool {
	a, b := e.key(), other.key()
	return a < b || a == b && e.ref < other.ref
}

func recentSlot(key Key) uint8 { return uint8(key * 0x9E3779B97F4A7C15 >> (64 - recentBits)) }

// New returns an empty queue that reports its memory to b.
func New(b *budget.Budget) *Queue {
	return &Queue{heap: column.Make[entry](b), runs: makeRuns(b)}
}

// Empty reports whether no item waits.
func (q *Queue) Empty() bool { return q.heap.Len() == 0 }

// Clear removes all items.
func (q *Queue) Clear() {
	q.heap.Truncate(0)
	q.runs.clear()
	clear(q.recent[:])
}

// Push adds an item.
func (q *Queue) Push(key Key, item uint32) {
	recent := &q.recent[recentSlot(key)]
	if recent.key != key {
		recent.key, recent.run = key, 0
		q.rise(entry{uint32(key >> 32), uint32(key), item})
		return
	}
	if recent.run == 0 {
		recent.run = q.runs.open() | isRun
		q.rise(entry{uint32(key >> 32), uint32(key), recent.run})
	}
	q.runs.push(recent.run&^isRun, item)
}

// MinKey returns the key of the next item. The queue must not be empty.
func (q *Queue) MinKey() Key { return q.heap.At(0).key() }

// Peek returns the next item. The queue must not be empty.
func (q *Queue) Peek() uint32 {
	ref := q.heap.At(0).ref
	if ref&isRun == 0 {
		return ref
	}
	return q.runs.peek(ref &^ isRun)
}

// Pop removes and returns the next item. The queue must not be empty.
func (q *Queue) Pop() uint32 {
	top := *q.heap.At(0)
	item := top.ref
	if top.ref&isRun != 0 {
		var more bool
		if item, more = q.runs.pop(top.ref &^ isRun); more {
			return item
		}
		if recent := &q.recent[recentSlot(top.key())]; recent.run == top.ref {
			recent.run = 0
		}
	}
	last := q.heap.Len() - 1
	q.heap.Truncate(last)
	if last > 0 {
		q.sink(*q.heap.At(last))
	}
	return item
}

// rise adds e to the heap.
func (q *Queue) rise(e entry) {
	i := q.heap.Append(e)
	hole := q.heap.At(i)
	for i > 0 {
		i = (i - 1) / arity
		parent := q.heap.At(i)
		if !e.before(*parent) {
			break
		}
		*hole, hole = *parent, parent
	}
	*hole = e
}

// sink puts e in the place of the top of the heap.
func (q *Queue) sink(e entry) {
	size := uint64(q.heap.Len())
	hole := q.heap.At(0)
	for first := uint64(1); first < size; {
		at, least := first, q.heap.At(uint32(first))
		for i := first + 1; i < min(first+arity, size); i++ {
			if child := q.heap.At(uint32(i)); child.before(*least) {
				at, least = i, child
			}
		}
		if !least.before(e) {
			break
		}
		*hole, hole = *least, least
		first = at*arity + 1
	}
	*hole = e
}
