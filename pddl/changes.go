package pddl

import (
	"iter"

	"github.com/fathom/fathom/pddl/internal/validate"
)

// A Change is what one step does to the state. Derived facts are left out, and so
// are effects that leave a fact or a value as it was.
type Change struct {
	// Deleted and Added hold facts such as "(on a b)".
	Deleted, Added []string
	Updated        []Update
}

// An Update is a change to the value of a fluent, such as "(fuel truck)". From and To
// are exact, as in "0.3" or "1/3". From is empty if the fluent had no value.
type Update struct {
	Fluent, From, To string
}

// Changes replays the plan that was found, and yields the index of each step with what it changes.
func (r Result) Changes() iter.Seq2[int, Change] {
	return func(yield func(int, Change) bool) {
		if r.task == nil {
			return
		}
		for i, difference := range validate.Differences(r.task, r.steps) {
			change := Change{Deleted: difference.Deleted, Added: difference.Added}
			for _, update := range difference.Updated {
				change.Updated = append(change.Updated, Update(update))
			}
			if !yield(i, change) {
				return
			}
		}
	}
}
