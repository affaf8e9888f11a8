package validate

import (
	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl/internal/model"
)

// evaluate returns the value of e, or else the innermost part of e that is undefined.
func (s scope) evaluate(e *model.Expression) (value number, undefined *model.Expression) {
	switch e.Operation {
	case model.Constant:
		return fromRat(e.Number), nil
	case model.Steps:
		return fraction(int64(s.state.steps), 1), nil
	case model.Lookup:
		if value = read(s.fluents, s.state.values, s.encode(e.Function, e.Terms, s.binding)); !value.defined() {
			return value, e
		}
		return value, nil
	default:
		return s.calculate(e)
	}
}

func (s scope) calculate(e *model.Expression) (value number, undefined *model.Expression) {
	if value, undefined = s.evaluate(&e.Operands[0]); undefined != nil {
		return number{}, undefined
	}
	if e.Operation == model.Minus && len(e.Operands) == 1 {
		return value.negated(), nil
	}
	for i := 1; i < len(e.Operands); i++ {
		operand, undefined := s.evaluate(&e.Operands[i])
		if undefined != nil {
			return number{}, undefined
		}
		switch e.Operation {
		case model.Sum:
			value = value.plus(operand)
		case model.Minus:
			value = value.plus(operand.negated())
		case model.Product:
			value = value.times(operand)
		default:
			if operand = operand.inverse(); !operand.defined() {
				return number{}, e
			}
			value = value.times(operand)
		}
		if s.overflows(value, &e.Pos) {
			return number{}, e
		}
	}
	return value, nil
}

// overflows reports whether a value is past the limit, and remembers where the first was.
func (in *Interpreter) overflows(value number, at *source.Pos) bool {
	if !value.tooLarge() {
		return false
	}
	if in.overflow == nil {
		in.overflow = at
	}
	return true
}

// compare returns the truth of a comparison, or else the part that is undefined.
func (s scope) compare(c *model.Comparison) (truth bool, undefined *model.Expression) {
	left, undefined := s.evaluate(&c.Left)
	if undefined != nil {
		return false, undefined
	}
	right, undefined := s.evaluate(&c.Right)
	if undefined != nil {
		return false, undefined
	}
	switch order := left.compare(right); c.Relation {
	case model.Less:
		return order < 0, nil
	case model.AtMost:
		return order <= 0, nil
	case model.AtLeast:
		return order >= 0, nil
	case model.Greater:
		return order > 0, nil
	default:
		return order == 0, nil
	}
}

// eachLeaf visits the constants, lookups and counts of steps in e.
func eachLeaf(e *model.Expression, visit func(leaf *model.Expression)) {
	if len(e.Operands) == 0 {
		visit(e)
	}
	for i := range e.Operands {
		eachLeaf(&e.Operands[i], visit)
	}
}

// eachCompared visits the leaves of the comparisons in f.
func eachCompared(f *model.Formula, visit func(leaf *model.Expression)) {
	if f.Connective == model.Compare {
		eachLeaf(&f.Comparison.Left, visit)
		eachLeaf(&f.Comparison.Right, visit)
	}
	for i := range f.Parts {
		eachCompared(&f.Parts[i], visit)
	}
}
