package planner

import (
	"cmp"
	"math"
	"slices"
)

// A height is a bound that a prover has reached, and the work that it took.
type height struct {
	work  int64
	bound float64
}

const (
	// The share of the prover that is ahead is multiplied by the number of
	// boostWorks that it has done, up to mostBoost: an early lead says little.
	boostWork = 80_000_000
	mostBoost = 8
)

// climb notes and posts a prover's new bound.
func (w *worker) climb(bound float64) {
	if bound > w.heightAt(w.Work).bound {
		w.heights = append(w.heights, height{w.Work, bound})
		w.prove(bound)
	}
}

// heightAt returns the last height that was reached with no more than some work.
func (w *worker) heightAt(work int64) height {
	after, _ := slices.BinarySearchFunc(w.heights, work+1, func(h height, work int64) int { return cmp.Compare(h.work, work) })
	if after == 0 {
		return height{bound: math.Inf(-1)}
	}
	return w.heights[after-1]
}

// isAhead compares two provers at the work that both have done.
func (w *worker) isAhead(other *worker) bool {
	work := min(w.Work, other.Work)
	mine, theirs := w.heightAt(work), other.heightAt(work)
	return mine.bound > theirs.bound || mine.bound == theirs.bound && mine.work < theirs.work
}

// shareAmong returns the worker's share of the work, as the race stands.
func (w *worker) shareAmong(workers []*worker) int64 {
	if !w.races || slices.ContainsFunc(workers, func(other *worker) bool { return other.races && other.isAhead(w) }) {
		return w.share
	}
	return w.share * min(max(w.Work/boostWork, 1), mostBoost)
}
