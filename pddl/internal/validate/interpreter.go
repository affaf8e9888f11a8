// Package validate checks plans by interpreting the model as it was written,
// in exact arithmetic. It shares nothing with the grounder, so that it can catch
// the grounder's mistakes.
package validate

import (
	"encoding/binary"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/fathom/fathom/pddl/internal/model"
)

// A Step is an action, by its index in the task, with an object for each parameter.
type Step struct {
	Action  int
	Objects []model.Object
}

// A key identifies a predicate or a function together with its arguments.
type key string

// A State is a set of basic facts. It also remembers what was derived from them.
type State struct {
	facts   map[key]bool
	derived map[key]bool
}

// Clone returns a state that changes apart from s.
func (s *State) Clone() *State {
	return &State{facts: maps.Clone(s.facts), derived: map[key]bool{}}
}

// Identity is equal for two states exactly if they hold the same facts.
func (s *State) Identity() string {
	var identity strings.Builder
	for _, fact := range slices.Sorted(maps.Keys(s.facts)) {
		identity.WriteString(string(fact)) // no key is a prefix of another
	}
	return identity.String()
}

// A Change is what a step does to one state.
type Change struct {
	// Cost is what the step adds to the value of a plan.
	Cost          *big.Rat
	deletes, adds []key
}

// Apply makes a change that was worked out for s, or for a clone of it.
func (s *State) Apply(change Change) {
	for _, fact := range change.deletes {
		delete(s.facts, fact)
	}
	for _, fact := range change.adds {
		s.facts[fact] = true
	}
	clear(s.derived)
}

// An Interpreter gives a task its meaning. It is for one goroutine.
type Interpreter struct {
	task    *model.Task
	values  map[key]*big.Rat
	rules   map[int][]*model.Rule // by predicate
	passes  map[int]*pass         // by stratum, while one runs
	queries map[*model.Formula]query
	static  []bool // by predicate
	buffer  []byte
}

// New returns an interpreter of the task.
func New(task *model.Task) *Interpreter {
	in := &Interpreter{
		task:    task,
		values:  make(map[key]*big.Rat, len(task.Values)),
		rules:   map[int][]*model.Rule{},
		passes:  map[int]*pass{},
		queries: map[*model.Formula]query{},
		static:  staticPredicates(task),
	}
	for _, value := range task.Values {
		terms := make([]model.Term, len(value.Objects))
		for i, object := range value.Objects {
			terms[i] = model.Term(object)
		}
		in.values[key(in.encode(value.Function, terms, nil))] = value.Number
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

func (in *Interpreter) appendKeys(keys []key, atoms []model.Atom, binding []model.Object) []key {
	for _, atom := range atoms {
		keys = append(keys, key(in.encode(atom.Predicate, atom.Terms, binding)))
	}
	return keys
}

// Start returns the initial state, and the value of the empty plan.
func (in *Interpreter) Start() (*State, *big.Rat) {
	state := &State{facts: make(map[key]bool, len(in.task.Init)), derived: map[key]bool{}}
	state.Apply(Change{adds: in.appendKeys(nil, in.task.Init, nil)})
	if in.task.Priced && in.task.StartCost != nil {
		return state, new(big.Rat).Set(in.task.StartCost)
	}
	return state, new(big.Rat)
}

// IsGoal reports whether the goal holds in a state.
func (in *Interpreter) IsGoal(state *State) bool {
	return in.scope(state, in.task.Goal.Variables, nil).holds(&in.task.Goal.Formula)
}

// Holds reports whether an atom over objects is true in a state.
func (in *Interpreter) Holds(state *State, atom model.Atom) bool {
	return in.scope(state, nil, nil).holds(&model.Formula{Connective: model.Holds, Atom: atom})
}

// Try returns what a step would do in a state, if it applies there. Its objects
// must be of the parameters' types.
func (in *Interpreter) Try(state *State, step Step) (change Change, applies bool) {
	action := &in.task.Actions[step.Action]
	s := in.scope(state, action.Variables, step.Objects)
	if !s.holds(&action.Precondition) {
		return Change{}, false
	}
	change, undefined := s.fire(action.Effects)
	return change, undefined == nil
}

// fire gathers the effects that fire. If a cost is undefined, it returns the
// part at fault, and leaves the variables bound as they were then.
func (s scope) fire(effects []model.Effect) (change Change, undefined *model.Expression) {
	change.Cost = new(big.Rat)
	for i := range effects {
		effect := &effects[i]
		failed := s.find(effect.ForAll, claim{&effect.When, true}, func() bool {
			change.deletes = s.appendKeys(change.deletes, effect.Deletes, s.binding)
			change.adds = s.appendKeys(change.adds, effect.Adds, s.binding)
			for j := range effect.Costs {
				var cost *big.Rat
				if cost, undefined = s.evaluate(&effect.Costs[j]); undefined != nil {
					return true
				}
				change.Cost.Add(change.Cost, cost)
			}
			return false
		})
		if failed {
			return Change{}, undefined
		}
	}
	if !s.task.Priced {
		change.Cost.SetInt64(1)
	}
	return change, nil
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
