package search

import "github.com/fathom/fathom/internal/budget"

// atomNumbers numbers a problem's atoms from 0, in the order that they appear,
// as the novelty tables need them.
type atomNumbers[S any] struct {
	list   func(S, []Atom) []Atom
	listed []Atom
	// Both hold an atom's number plus one. The usual small atoms skip the map.
	small [][]uint32
	large map[Atom]uint32
	count uint32

	budget *budget.Budget
}

const (
	smallVariables = 1 << 12
	smallValues    = 1 << 10
	mapEntryBytes  = 48
)

func (n *atomNumbers[S]) of(s S, numbers []uint32) []uint32 {
	n.listed = n.list(s, n.listed[:0])
	for _, atom := range n.listed {
		var number uint32
		if uint(atom.Variable) < uint(len(n.small)) && uint(atom.Value) < uint(len(n.small[atom.Variable])) {
			number = n.small[atom.Variable][atom.Value]
		}
		if number == 0 {
			number = n.lookUp(atom)
		}
		numbers = append(numbers, number-1)
	}
	return numbers
}

func (n *atomNumbers[S]) lookUp(atom Atom) uint32 {
	if uint(atom.Variable) < smallVariables && uint(atom.Value) < smallValues {
		if missing := atom.Variable + 1 - len(n.small); missing > 0 {
			n.small = append(n.small, make([][]uint32, missing)...)
		}
		values := &n.small[atom.Variable]
		if missing := atom.Value + 1 - len(*values); missing > 0 {
			*values = append(*values, make([]uint32, missing)...)
			n.budget.Charge(4 * missing)
		}
		n.count++
		(*values)[atom.Value] = n.count
		return n.count
	}
	number := n.large[atom]
	if number == 0 {
		if n.large == nil {
			n.large = map[Atom]uint32{}
		}
		n.count++
		number, n.large[atom] = n.count, n.count
		n.budget.Charge(mapEntryBytes)
	}
	return number
}
