package validate

import (
	"math/big"

	"github.com/fathom/fathom/pddl/internal/model"
)

// A scope evaluates the formulas of one action, rule or goal in one state.
type scope struct {
	*Interpreter
	state     *State
	variables []model.Variable
	binding   []model.Object
}

func (in *Interpreter) scope(state *State, variables []model.Variable, arguments []model.Object) scope {
	binding := make([]model.Object, len(variables))
	copy(binding, arguments)
	return scope{in, state, variables, binding}
}

func (s scope) holds(f *model.Formula) bool {
	switch f.Connective {
	case model.And:
		return s.firstPart(f, false) == nil
	case model.Or:
		return s.firstPart(f, true) != nil
	case model.Not:
		return !s.holds(&f.Parts[0])
	case model.Imply:
		return !s.holds(&f.Parts[0]) || s.holds(&f.Parts[1])
	case model.Exists:
		return s.witness(f, true)
	case model.ForAll:
		return !s.witness(f, false)
	case model.Equal:
		return f.Atom.Terms[0].Under(s.binding) == f.Atom.Terms[1].Under(s.binding)
	case model.Holds:
		if s.task.Predicates[f.Atom.Predicate].Derived {
			return s.derives(f.Atom)
		}
		return s.state.facts[key(s.encode(f.Atom.Predicate, f.Atom.Terms, s.binding))]
	}
	panic("unknown connective")
}

// firstPart returns the first part of f with the given truth, or nil.
func (s scope) firstPart(f *model.Formula, truth bool) *model.Formula {
	for i := range f.Parts {
		if s.holds(&f.Parts[i]) == truth {
			return &f.Parts[i]
		}
	}
	return nil
}

// witness binds the variables of a quantifier so that its body has the given
// truth, if that can be done.
func (s scope) witness(quantifier *model.Formula, truth bool) bool {
	return s.find(quantifier.Variables, claim{&quantifier.Parts[0], truth}, func() bool { return true })
}

// evaluate returns the value of e, which must not be changed, or else the
// innermost part of e that is undefined.
func (s scope) evaluate(e *model.Expression) (value *big.Rat, undefined *model.Expression) {
	operands := make([]*big.Rat, len(e.Operands))
	for i := range operands {
		if operands[i], undefined = s.evaluate(&e.Operands[i]); undefined != nil {
			return nil, undefined
		}
	}
	switch e.Operation {
	case model.Constant:
		value = e.Number
	case model.Lookup:
		value = s.values[key(s.encode(e.Function, e.Terms, s.binding))]
	case model.Sum:
		value = new(big.Rat)
		for _, operand := range operands {
			value.Add(value, operand)
		}
	case model.Product:
		value = big.NewRat(1, 1)
		for _, operand := range operands {
			value.Mul(value, operand)
		}
	case model.Minus:
		if len(operands) == 1 {
			value = new(big.Rat).Neg(operands[0])
		} else {
			value = new(big.Rat).Sub(operands[0], operands[1])
		}
	case model.Quotient:
		if operands[1].Sign() != 0 {
			value = new(big.Rat).Quo(operands[0], operands[1])
		}
	}
	if value == nil {
		return nil, e
	}
	return value, nil
}
