package validate

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/fathom/fathom/pddl/internal/model"
)

// A Difference is what a step has changed, as PDDL writes it.
type Difference struct {
	Deleted, Added []string
	Updated        []Update
}

// An Update gives a fluent's values before and after a step. From is empty if it had none.
type Update struct {
	Fluent, From, To string
}

// Differences yields what each step of a valid plan changes. Effects that leave a
// fact or a value as it was are left out.
func Differences(task *model.Task, plan []Step) iter.Seq2[int, Difference] {
	return func(yield func(int, Difference) bool) {
		in := New(task)
		state := in.Start()
		for i, step := range plan {
			change := in.Try(state, step)
			var difference Difference
			slices.Sort(change.adds)
			slices.Sort(change.deletes)
			for _, slot := range slices.Compact(slices.Clone(change.deletes)) {
				if _, added := slices.BinarySearch(change.adds, slot); entry(state.facts, slot) && !added {
					difference.Deleted = append(difference.Deleted, in.factString(in.facts.keys[slot]))
				}
			}
			for _, slot := range slices.Compact(slices.Clone(change.adds)) {
				if !entry(state.facts, slot) {
					difference.Added = append(difference.Added, in.factString(in.facts.keys[slot]))
				}
			}
			for _, r := range change.results {
				if from, to := decimal(entry(state.values, r.slot)), decimal(r.value); from != to {
					difference.Updated = append(difference.Updated, Update{in.fluentString(in.fluents.keys[r.slot]), from, to})
				}
			}
			if state.Apply(change); !yield(i, difference) {
				return
			}
		}
	}
}

func decimal(n number) string {
	if !n.defined() {
		return ""
	}
	return model.Decimal(n.rat())
}

func (in *Interpreter) factString(k key) string {
	predicate, terms := k.decode()
	return in.task.AtomString(model.Atom{Predicate: predicate, Terms: terms}, nil)
}

func (in *Interpreter) fluentString(k key) string {
	function, terms := k.decode()
	return in.task.ExpressionString(&model.Expression{Operation: model.Lookup, Function: function, Terms: terms}, nil)
}

// decode undoes [Interpreter.encode].
func (k key) decode() (symbol int, terms []model.Term) {
	encoded := []byte(k)
	first, length := binary.Uvarint(encoded)
	for encoded = encoded[length:]; len(encoded) > 0; encoded = encoded[length:] {
		var object uint64
		object, length = binary.Uvarint(encoded)
		terms = append(terms, model.Term(object))
	}
	return int(first), terms
}
