package search

import (
	"github.com/fathom/fathom/internal/budget"
	"github.com/fathom/fathom/internal/column"
)

// A store keeps states by value.
type store[S any] struct {
	column.Column[S]
}

func (st *store[S]) At(i uint32) S { return *st.Column.At(i) }

// A keyedStore also counts what its states point to, by the length of their keys.
type keyedStore[S any] struct {
	store[S]
	key     func(S, []byte) []byte
	scratch []byte
	charged uint32 // the states up to here are counted; later ones take over their share
	budget  *budget.Budget
}

func (st *keyedStore[S]) Append(s S) uint32 {
	i := st.store.Append(s)
	if i == st.charged {
		st.charged++
		st.scratch = st.key(s, st.scratch[:0])
		st.budget.Charge(len(st.scratch))
	}
	return i
}
