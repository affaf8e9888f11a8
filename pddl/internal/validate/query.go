package validate

import (
	"slices"

	"github.com/fathom/fathom/pddl/internal/model"
)

// A query finds the bindings that bear out a claim. It binds one variable at a
// time, and tests each conjunct as soon as its variables are bound.
type query struct {
	tests []claim
	// rest, unless nil, runs for each object of variable.
	variable int
	rest     *query
	// narrowed, unless nil, knows the only objects that are worth trying.
	narrowed *completions
}

// find binds the variables in each way that bears out c, until accept returns
// true, and reports whether it did. The variables then stay bound.
func (s scope) find(variables []int, c claim, accept func() bool) bool {
	if len(variables) == 0 {
		return s.isRight(c) && accept()
	}
	q := s.queries[c] // a formula is the body of one quantifier or effect only
	if q == nil {
		q = new(s.newQuery(variables, c.conjuncts()))
		s.queries[c] = q
	}
	return s.run(q, accept)
}

func (s scope) run(q *query, accept func() bool) bool {
	for _, test := range q.tests {
		if !s.isRight(test) {
			return false
		}
	}
	if q.rest == nil {
		return accept()
	}
	objects := s.task.Types[s.variables[q.variable].Type].Objects
	if q.narrowed != nil {
		objects = q.narrowed.byOthers[key(s.encode(0, q.narrowed.others, s.binding))]
	}
	for _, object := range objects {
		s.binding[q.variable] = object
		if s.run(q.rest, accept) {
			return true
		}
	}
	return false
}

func (s scope) newQuery(unbound []int, conjuncts []claim) query {
	var q query
	var waiting []claim
	// Binding first what the readiest conjunct lacks lets it rule objects out early.
	// A negated one rules few out, since most atoms are false.
	lacking := unbound
	for _, conjunct := range conjuncts {
		missing := slices.DeleteFunc(slices.Clone(unbound), func(variable int) bool { return !mentions(conjunct.formula, variable) })
		if len(missing) == 0 {
			q.tests = append(q.tests, conjunct)
			continue
		}
		waiting = append(waiting, conjunct)
		if len(missing) < len(lacking) && conjunct.truth {
			lacking = missing
		}
	}
	if len(unbound) > 0 {
		q.variable = lacking[0]
		others := slices.DeleteFunc(slices.Clone(unbound), func(variable int) bool { return variable == q.variable })
		q.rest = new(s.newQuery(others, waiting))
		q.narrowed = s.narrow(q.variable, q.rest.tests)
	}
	return q
}

// conjuncts returns claims that are all right exactly if c is.
func (c claim) conjuncts() []claim {
	f := c.formula
	switch {
	case f.Connective == model.Not:
		return c.part(0).negated().conjuncts()
	case f.Connective == model.Imply && !c.truth:
		return append(c.part(0).negated().conjuncts(), c.part(1).conjuncts()...)
	case f.Connective == model.And && c.truth, f.Connective == model.Or && !c.truth:
		var all []claim
		for i := range f.Parts {
			all = append(all, c.part(i).conjuncts()...)
		}
		return all
	default:
		return []claim{c}
	}
}

func mentions(f *model.Formula, variable int) bool {
	term := model.VariableTerm(variable)
	found := slices.Contains(f.Atom.Terms, term)
	if f.Connective == model.Compare {
		eachCompared(f, func(leaf *model.Expression) { found = found || slices.Contains(leaf.Terms, term) })
	}
	return found || slices.ContainsFunc(f.Parts, func(part model.Formula) bool { return mentions(&part, variable) })
}
