package validate

import "github.com/fathom/fathom/pddl/internal/model"

// A scope evaluates the formulas of one action, rule or goal in one state.
type scope struct {
	*Interpreter
	state     *State
	variables []model.Variable
	binding   []model.Object
}

func (in *Interpreter) scope(state *State, variables []model.Variable, arguments []model.Object) scope {
	// Only quantifiers write to a binding.
	if len(variables) == len(arguments) {
		return scope{in, state, variables, arguments}
	}
	binding := make([]model.Object, len(variables))
	copy(binding, arguments)
	return scope{in, state, variables, binding}
}

// A claim says that a formula is true, or that it is false. Formulas have three
// values, but a claim is either right or wrong, so a search for one may stop early.
type claim struct {
	formula *model.Formula
	truth   bool
	// orUndefined makes the claim right also where the formula is neither.
	orUndefined bool
}

// part makes the same claim of a part of the formula.
func (c claim) part(i int) claim { return claim{&c.formula.Parts[i], c.truth, c.orUndefined} }

// negated makes the same claim of the formula's negation.
func (c claim) negated() claim { return claim{c.formula, !c.truth, c.orUndefined} }

// denied is right exactly where c is wrong.
func (c claim) denied() claim { return claim{c.formula, !c.truth, !c.orUndefined} }

// needsAll reports whether c is about a junction or a quantifier, and needs all its
// parts or bindings to agree.
func (c claim) needsAll() bool {
	switch c.formula.Connective {
	case model.And, model.ForAll:
		return c.truth
	case model.Or, model.Exists:
		return !c.truth
	default:
		return false
	}
}

func (s scope) holds(f *model.Formula) bool { return s.isRight(claim{formula: f, truth: true}) }

func (s scope) isUndefined(f *model.Formula) bool {
	return !s.holds(f) && !s.isRight(claim{formula: f, truth: false})
}

func (s scope) isRight(c claim) bool {
	switch f := c.formula; f.Connective {
	case model.And, model.Or:
		all := c.needsAll()
		for i := range f.Parts {
			if s.isRight(c.part(i)) != all {
				return !all
			}
		}
		return all
	case model.Not:
		return s.isRight(c.part(0).negated())
	case model.Imply:
		if c.truth {
			return s.isRight(c.part(0).negated()) || s.isRight(c.part(1))
		}
		return s.isRight(c.part(0).negated()) && s.isRight(c.part(1))
	case model.Exists, model.ForAll:
		if c.needsAll() {
			return !s.witness(f, c.part(0).denied())
		}
		return s.witness(f, c.part(0))
	case model.Equal:
		return (f.Atom.Terms[0].Under(s.binding) == f.Atom.Terms[1].Under(s.binding)) == c.truth
	case model.Compare:
		truth, undefined := s.compare(f.Comparison)
		if undefined != nil {
			return c.orUndefined
		}
		return truth == c.truth
	case model.Holds:
		if s.task.Predicates[f.Atom.Predicate].Derived {
			return s.derives(f.Atom) == c.truth
		}
		return read(s.facts, s.state.facts, s.encode(f.Atom.Predicate, f.Atom.Terms, s.binding)) == c.truth
	}
	panic("unknown connective")
}

// witness binds the variables of a quantifier so that a claim about its body is
// right, if that can be done.
func (s scope) witness(quantifier *model.Formula, body claim) bool {
	return s.find(quantifier.Variables, body, func() bool { return true })
}
