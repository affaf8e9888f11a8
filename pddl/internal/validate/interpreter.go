// Package validate checks plans by interpreting the model as it was written,
// in exact arithmetic. It shares nothing with the grounder, so that it can catch
// the grounder's mistakes.
package validate

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl/internal/model"
)

// A Step is an action, by its index in the task, with an object for each parameter.
type Step struct {
	Action  int
	Objects []model.Object
}

// An Interpreter gives a task its meaning. It is for one goroutine.
type Interpreter struct {
	task           *model.Task
	facts, fluents *slots
	functionOf     []int                 // by slot of a fluent
	rules          map[int][]*model.Rule // by predicate
	passes         map[int]*pass         // by stratum, while one runs
	queries        map[claim]*query
	static         []bool // by predicate
	tallies        *tallies
	// overflow, once set, is where a number passed maxBits. It was taken as
	// undefined, so no answer since can be trusted.
	overflow *source.Pos

	// These are reused, so that a step allocates next to nothing.
	buffer   []byte
	change   Change
	resultAt []int // by slot of a fluent; stale unless that result names the slot
}

// New returns an interpreter of the task.
func New(task *model.Task) *Interpreter {
	in := &Interpreter{
		task:    task,
		facts:   newSlots(len(task.Init)),
		fluents: newSlots(len(task.Values)),
		rules:   map[int][]*model.Rule{},
		passes:  map[int]*pass{},
		queries: map[claim]*query{},
		static:  staticPredicates(task),
	}
	for i, rule := range task.Rules {
		in.rules[rule.Predicate] = append(in.rules[rule.Predicate], &task.Rules[i])
	}
	return in
}

// encode returns the bytes of a key, which last until the next call.
func (in *Interpreter) encode(symbol int, terms []model.Term, binding []model.Object) []byte {
	encoded := binary.AppendUvarint(in.buffer[:0], uint64(symbol))
	for _, term := range terms {
		encoded = binary.AppendUvarint(encoded, uint64(term.Under(binding)))
	}
	in.buffer = encoded
	return encoded
}

func (in *Interpreter) appendFacts(facts []int, atoms []model.Atom, binding []model.Object) []int {
	for _, atom := range atoms {
		facts = append(facts, in.facts.of(in.encode(atom.Predicate, atom.Terms, binding)))
	}
	return facts
}

// fluent returns the slot of a function with its arguments.
func (in *Interpreter) fluent(function int, terms []model.Term, binding []model.Object) int {
	slot := in.fluents.of(in.encode(function, terms, binding))
	if slot == len(in.functionOf) {
		in.functionOf, in.resultAt = append(in.functionOf, function), append(in.resultAt, 0)
	}
	return slot
}

// Start returns the initial state.
func (in *Interpreter) Start() *State {
	state := &State{}
	for _, slot := range in.appendFacts(nil, in.task.Init, nil) {
		write(&state.facts, slot, true)
	}
	var terms []model.Term
	for _, value := range in.task.Values {
		terms = terms[:0]
		for _, object := range value.Objects {
			terms = append(terms, model.Term(object))
		}
		write(&state.values, in.fluent(value.Function, terms, nil), fromRat(value.Number))
	}
	return state
}

// IsGoal reports whether the goal holds in a state.
func (in *Interpreter) IsGoal(state *State) bool {
	return in.scope(state, in.task.Goal.Variables, nil).holds(&in.task.Goal.Formula)
}

// Holds reports whether an atom over objects is true in a state.
func (in *Interpreter) Holds(state *State, atom model.Atom) bool {
	return in.scope(state, nil, nil).holds(&model.Formula{Connective: model.Holds, Atom: atom})
}

// Value returns the value of an expression over objects, or nil if it is undefined.
func (in *Interpreter) Value(state *State, e *model.Expression) *big.Rat {
	value, undefined := in.scope(state, nil, nil).evaluate(e)
	switch {
	case undefined != nil:
		return nil
	case value.large != nil: // it may be the task's own
		return new(big.Rat).Set(value.large)
	default:
		return value.rat()
	}
}

// Try returns what a step would do in a state, or nil if it does not apply there.
// The change lasts until the next call. The objects must be of the parameters' types.
func (in *Interpreter) Try(state *State, step Step) *Change {
	action := &in.task.Actions[step.Action]
	s := in.scope(state, action.Variables, step.Objects)
	if !s.holds(&action.Precondition) || s.fire(action.Effects) != (fault{}) {
		return nil
	}
	return &in.change
}

// misfit returns the index of the first object that is not of its variable's type, or -1.
func (in *Interpreter) misfit(variables []model.Variable, objects []model.Object) int {
	for i, object := range objects {
		if _, fits := slices.BinarySearch(in.task.Types[variables[i].Type].Objects, object); !fits {
			return i
		}
	}
	return -1
}
