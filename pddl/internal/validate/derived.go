package validate

import (
	"slices"

	"github.com/fathom/fathom/pddl/internal/model"
)

// Derived atoms are worked out on demand, from the rules' heads to their bodies.
// Within a pass, an atom of the same stratum that was tried and is not yet proved
// counts as false. Such atoms occur only unnegated, so whatever a pass proves is
// true. Once a pass proves nothing, the atoms that it tried could only be derived
// from one another, so they are false.

// A pass tries each atom of one stratum at most once.
type pass struct {
	tried  map[key]bool
	proved bool
}

func (s scope) derives(atom model.Atom) bool {
	encoded := s.encode(atom.Predicate, atom.Terms, s.binding)
	if truth, settled := s.state.derived[key(encoded)]; settled {
		return truth
	}
	stratum := s.task.Predicates[atom.Predicate].Stratum
	if running := s.passes[stratum]; running != nil {
		return !running.tried[key(encoded)] && s.try(running, key(encoded), atom)
	}

	if s.state.derived == nil {
		s.state.derived = map[key]bool{}
	}
	defer delete(s.passes, stratum)
	for fact := key(encoded); ; {
		current := &pass{tried: map[key]bool{}}
		s.passes[stratum] = current
		if s.try(current, fact, atom) {
			return true
		}
		if !current.proved {
			for unfounded := range current.tried {
				s.state.derived[unfounded] = false
			}
			return false
		}
	}
}

// try reports whether some rule proves an atom, whose key is fact.
func (s scope) try(current *pass, fact key, atom model.Atom) bool {
	current.tried[fact] = true
	arguments := make([]model.Object, len(atom.Terms))
	for i, term := range atom.Terms {
		arguments[i] = term.Under(s.binding)
	}
	proved := slices.ContainsFunc(s.rules[atom.Predicate], func(rule *model.Rule) bool {
		return s.misfit(rule.Variables, arguments) < 0 && s.scope(s.state, rule.Variables, arguments).holds(&rule.Body)
	})
	if proved {
		s.state.derived[fact], current.proved = true, true
	}
	return proved
}
