package engine

import (
	"math"

	"github.com/fathom/fathom/internal/novelty"
	"github.com/fathom/fathom/internal/queue"
)

// widthOrder is the key of best-first width search (Lipovetzky and Geffner, AAAI
// 2017): novelty, then estimate, then cost. A state's novelty is measured only
// against states with the same estimate, so progress makes everything new again.
// It needs Atoms, and prunes nothing.
type widthOrder[S any] struct {
	*graph[S]
	tables map[float64]*novelty.Table
	parent novelty.Parent
	// parentTable is the table that has seen the parent.
	parentTable *novelty.Table
	atoms       []uint32
}

// tableBytes is about what an empty table takes, with its entry in the map.
const tableBytes = 192

func newWidthOrder[S any](gr *graph[S]) *widthOrder[S] {
	return &widthOrder[S]{graph: gr, tables: map[float64]*novelty.Table{}}
}

func (w *widthOrder[S]) setParent(id ID) {
	s, n := w.nodes.states.At(id), w.nodes.At(id)
	w.atoms = w.Atoms(s, w.atoms[:0])
	w.parent.Set(w.atoms)
	w.parentTable = w.tables[level(w.promise(s, n.g, float64(n.h)))]
}

func (w *widthOrder[S]) key(s S, g, h float64) queue.Key {
	// The bound as stored, so that setParent finds the same table.
	promise := w.promise(s, g, float64(roundDown(h)))
	table := w.tables[level(promise)]
	if table == nil {
		width := 2
		if w.Width == 1 {
			width = 1
		}
		table = novelty.NewTable(width, w.budget)
		w.tables[level(promise)] = table
		w.budget.Charge(tableBytes)
	}
	w.atoms = w.Atoms(s, w.atoms[:0])
	fresh := w.atoms
	if table == w.parentTable {
		fresh = w.parent.Fresh(w.atoms)
	}
	return queue.MakeKey(promise, g).Behind(table.See(w.atoms, fresh))
}

// level rounds an estimate to 8 significant bits. If every state had an estimate
// of its own, every state would be novel.
func level(estimate float64) float64 {
	if math.IsNaN(estimate) {
		return 0
	}
	return math.Float64frombits(math.Float64bits(estimate) &^ (1<<45 - 1))
}
