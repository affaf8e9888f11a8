package novelty

import (
	"math/bits"
	"slices"

	"github.com/fathom/fathom/internal/budget"
)

// Tuples knows the sets of atoms seen, up to any size, and the least cost at
// which each was (Shleyfman, Tuisov and Domshlak, IJCAI 2016). With one cost
// throughout it measures plain novelty.
//
// It is a trie in a hash table: a set is a shorter set and one atom more.
type Tuples struct {
	width  int
	slots  []tuple // open addressing, linear probing
	count  uint32
	sorted []uint32 // scratch
	budget *budget.Budget
}

type tuple struct {
	prefix, atom uint32
	id           uint32 // from 1; 0 marks a free slot, and is the empty set's id
	cost         float32
}

const tupleBytes = 16

// NewTuples returns an empty table for sets of up to width atoms.
func NewTuples(width int, b *budget.Budget) *Tuples {
	const slots = 256
	b.Charge(slots * tupleBytes)
	return &Tuples{width: width, slots: make([]tuple, slots), budget: b}
}

// See records a state reached at a cost, and reports whether some set of its
// atoms is new or cheaper than before.
func (t *Tuples) See(atoms []uint32, cost float64) bool {
	t.sorted = append(t.sorted[:0], atoms...)
	slices.Sort(t.sorted)
	return t.extend(0, slices.Compact(t.sorted), t.width, float32(cost))
}

// extend sees the sets made of prefix and up to room of the atoms.
func (t *Tuples) extend(prefix uint32, atoms []uint32, room int, cost float32) (isNew bool) {
	// One state can have more sets than any limit allows for.
	if t.budget.Stopped() {
		return false
	}
	for i, atom := range atoms {
		id, better := t.improve(prefix, atom, cost)
		if room > 1 && t.extend(id, atoms[i+1:], room-1, cost) || better {
			isNew = true
		}
	}
	return isNew
}

// improve records one set, and returns its id and whether it is new or cheaper.
func (t *Tuples) improve(prefix, atom uint32, cost float32) (id uint32, better bool) {
	slot := t.find(prefix, atom)
	if slot.id != 0 {
		better = cost < slot.cost
		if better {
			slot.cost = cost
		}
		return slot.id, better
	}
	if int(t.count) >= len(t.slots)/4*3 {
		if !t.grow() {
			return 0, false
		}
		slot = t.find(prefix, atom)
	}
	t.count++
	*slot = tuple{prefix, atom, t.count, cost}
	return t.count, true
}

func (t *Tuples) find(prefix, atom uint32) *tuple {
	mask := uint64(len(t.slots) - 1)
	high, low := bits.Mul64(uint64(prefix)<<32|uint64(atom), 0x9E3779B97F4A7C15)
	for i := (high ^ low>>32) & mask; ; i = (i + 1) & mask {
		if slot := &t.slots[i]; slot.id == 0 || slot.prefix == prefix && slot.atom == atom {
			return slot
		}
	}
}

func (t *Tuples) grow() bool {
	old := t.slots
	if !t.budget.Afford(2 * len(old) * tupleBytes) {
		return false
	}
	t.slots = make([]tuple, 2*len(old))
	for _, slot := range old {
		if slot.id != 0 {
			*t.find(slot.prefix, slot.atom) = slot
		}
	}
	t.budget.Release(len(old) * tupleBytes)
	return true
}
