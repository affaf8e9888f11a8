// Package heuristic estimates and bounds the cost from a state to the goal.
//
// Every heuristic here works on the relaxation of package task, or on the
// operators themselves, and so takes conditional effects and derived atoms. One
// value serves one goroutine; what is shared between them is never changed.
package heuristic

import (
	"math"

	"github.com/fathom/fathom/pddl/internal/task"
)

// DeadEnd is the value of a state from which the goal provably cannot be reached.
const DeadEnd = math.MaxInt64

// Relaxed is a task with its relaxation.
type Relaxed struct {
	*task.Compiled
	Relaxation *task.Relaxation

	negatives []task.Atom // the basic atoms whose falsity the relaxation tracks
	unguarded []uint32    // the actions that need nothing
}

// NewRelaxed relaxes a task.
func NewRelaxed(c *task.Compiled) *Relaxed {
	r := &Relaxed{Compiled: c, Relaxation: task.Relax(c.Rules, false)}
	for atom := range task.Atom(c.Basic) {
		if r.Relaxation.Used[task.True(atom).Not()] {
			r.negatives = append(r.negatives, atom)
		}
	}
	for action := range r.Relaxation.Actions() {
		if len(r.Relaxation.Pre.At(action)) == 0 {
			r.unguarded = append(r.unguarded, action)
		}
	}
	return r
}

// A FactReader lists the facts of the relaxation that a state gives.
type FactReader struct {
	atoms []task.Atom
	facts []task.Literal
}

// Read returns the basic facts that hold in s. The result is good until the next call.
func (f *FactReader) Read(r *Relaxed, s task.State) []task.Literal {
	f.atoms, f.facts = r.TrueAtoms(s, f.atoms[:0]), f.facts[:0]
	for _, atom := range f.atoms {
		f.facts = append(f.facts, task.True(atom))
	}
	for _, atom := range r.negatives {
		if !r.Has(s, atom) {
			f.facts = append(f.facts, task.True(atom).Not())
		}
	}
	return f.facts
}
