package model

import "strings"

// AtomString writes an atom under a binding of its variables, as in "(on a b)".
func (t *Task) AtomString(atom Atom, binding []Object) string {
	words := []string{t.Predicates[atom.Predicate].Name}
	for _, term := range atom.Terms {
		words = append(words, t.Objects[term.Under(binding)])
	}
	return "(" + strings.Join(words, " ") + ")"
}
