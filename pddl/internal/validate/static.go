package validate

import (
	"slices"

	"github.com/fathom/fathom/pddl/internal/model"
)

// completions lists the objects for one variable that make a static atom true.
// Without it, following a long chain of facts would try every object at each link.
type completions struct {
	others   []model.Term           // the terms of the atom, less the variable
	byOthers map[key][]model.Object // ascending, and of the variable's type
}

// fewObjects is the size up to which a type is cheaper to try than to index.
const fewObjects = 64

// narrow returns the completions of a static atom among the claims, or nil. All
// variables of the claims but the given one are bound by then.
func (s scope) narrow(variable int, claims []claim) *completions {
	ofType := s.task.Types[s.variables[variable].Type].Objects
	if len(ofType) <= fewObjects {
		return nil
	}
	var best *model.Atom
	for _, c := range claims {
		atom := &c.formula.Atom
		if c.truth && c.formula.Connective == model.Holds && s.static[atom.Predicate] && (best == nil || len(atom.Terms) > len(best.Terms)) {
			best = atom
		}
	}
	if best == nil {
		return nil
	}
	column := slices.Index(best.Terms, model.VariableTerm(variable))
	if slices.Contains(best.Terms[column+1:], best.Terms[column]) {
		return nil
	}
	without := func(terms []model.Term) []model.Term { return slices.Concat(terms[:column], terms[column+1:]) }
	found := &completions{others: without(best.Terms), byOthers: map[key][]model.Object{}}
	for _, fact := range s.task.Init {
		if fact.Predicate != best.Predicate {
			continue
		}
		object := model.Object(fact.Terms[column])
		if _, fits := slices.BinarySearch(ofType, object); fits {
			others := key(s.encode(0, without(fact.Terms), nil))
			found.byOthers[others] = append(found.byOthers[others], object)
		}
	}
	for others, objects := range found.byOthers {
		slices.Sort(objects)
		found.byOthers[others] = slices.Compact(objects)
	}
	return found
}

// staticPredicates tells, by predicate, whether its facts are just the initial ones.
func staticPredicates(task *model.Task) []bool {
	static := make([]bool, len(task.Predicates))
	for i, predicate := range task.Predicates {
		static[i] = !predicate.Derived
	}
	for _, action := range task.Actions {
		for _, effect := range action.Effects {
			for _, atom := range slices.Concat(effect.Adds, effect.Deletes) {
				static[atom.Predicate] = false
			}
		}
	}
	return static
}
