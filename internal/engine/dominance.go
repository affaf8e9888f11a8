package engine

import "github.com/fathom/fathom/internal/column"

// dominance lists, for each group, the stored states that no other dominates.
//
// Dropping b for a is sound if a can finish whatever b can, as cheaply and in no
// more moves, and was reached as cheaply. The clause on moves keeps a state from
// blocking the very successor that its own best plan leads through.
type dominance[S any] struct {
	nodes     *nodes[S]
	dominates func(a, b S) bool
	group     func(s S) uint64
	lists     map[uint64]uint32 // from a group to its place in heads
	heads     column.Column[ID]
	next      column.Column[ID] // by node
}

// listBytes is about what an entry of lists takes.
const listBytes = 32

// newDominance returns nil if the space has no dominance rule.
func newDominance[S any](space *Space[S], ns *nodes[S]) *dominance[S] {
	if space.Dominates == nil {
		return nil
	}
	return &dominance[S]{
		nodes: ns, dominates: space.Dominates, group: space.Group, lists: map[uint64]uint32{},
		heads: column.Make[ID](ns.budget), next: column.Make[ID](ns.budget),
	}
}

// listOf returns the list for the group of s.
func (d *dominance[S]) listOf(s S) uint32 {
	var group uint64
	if d.group != nil {
		group = d.group(s)
	}
	list, known := d.lists[group]
	if !known {
		list = d.heads.Append(None)
		d.lists[group] = list
		d.nodes.budget.Charge(listBytes)
	}
	return list
}

// beaten reports whether a state of the list makes s, reached at cost g, needless.
func (d *dominance[S]) beaten(list uint32, s S, g float64) bool {
	for id := *d.heads.At(list); id != None; id = *d.next.At(id) {
		if d.nodes.At(id).g <= g && d.dominates(d.nodes.states.At(id), s) {
			return true
		}
	}
	return false
}

// enter puts a node at the head of its list. With evict, it takes out and closes
// the nodes that it makes needless.
func (d *dominance[S]) enter(list uint32, newcomer ID, evict bool) {
	for d.next.Len() <= newcomer {
		d.next.Append(None)
	}
	s, g := d.nodes.states.At(newcomer), d.nodes.At(newcomer).g
	head := d.heads.At(list)
	for link := head; *link != None; {
		id := *link
		n, next := d.nodes.At(id), d.next.At(id)
		switch {
		case id == newcomer: // reached again, more cheaply
			*link = *next
		case evict && g <= n.g && d.dominates(s, d.nodes.states.At(id)):
			n.close()
			*link = *next
		default:
			link = next
		}
	}
	*d.next.At(newcomer), *head = *head, newcomer
}

func (d *dominance[S]) clear() {
	d.nodes.budget.Release(len(d.lists) * listBytes)
	clear(d.lists)
	d.heads.Truncate(0)
	d.next.Truncate(0)
}
