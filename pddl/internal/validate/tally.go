package validate

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/fathom/fathom/pddl/internal/model"
)

// A tally is a function such as total-cost: actions only add to it, and nothing reads
// it but the metric, in a sum with constant weights. The number of steps may be one
// too. Two states that differ only in tallies have the same futures, and the one
// that is better now stays so.
type tallies struct {
	// matters tells, by function, that it is no tally.
	matters     []bool
	stepsMatter bool
	// sum is the part of the metric that reads tallies.
	sum model.Expression
}

// Identity is equal for two states exactly if they differ at most in tallies.
func (in *Interpreter) Identity(state *State) string {
	t, identity := in.findTallies(), in.buffer[:0]
	if t.stepsMatter {
		identity = binary.AppendUvarint(identity, uint64(state.steps))
	}
	for slot, truth := range state.facts {
		if truth {
			identity = binary.AppendUvarint(identity, uint64(slot+1))
		}
	}
	identity = append(identity, 0)
	for slot, value := range state.values {
		if value.defined() && t.matters[in.functionOf[slot]] {
			identity = value.appendTo(binary.AppendUvarint(identity, uint64(slot)))
		}
	}
	in.buffer = identity
	return string(identity)
}

// A Cost ranks states of one identity: the lower leads to better plans.
type Cost struct{ value number }

// Compare returns -1, 0 or 1 as c is lower than, equal to or higher than other.
func (c Cost) Compare(other Cost) int { return c.value.compare(other.value) }

// Cost returns what the tallies of a state add to the metric, negated if that is maximised.
func (in *Interpreter) Cost(state *State) Cost {
	sum, undefined := in.scope(state, nil, nil).evaluate(&in.findTallies().sum)
	switch {
	case undefined != nil: // then so is the metric, in every state
		return Cost{fraction(0, 1)}
	case in.task.Metric.Maximize:
		return Cost{sum.negated()}
	default:
		return Cost{sum}
	}
}

// findTallies waits until it is needed, since most plans have only one reading.
func (in *Interpreter) findTallies() *tallies {
	if in.tallies != nil {
		return in.tallies
	}
	t := &tallies{matters: make([]bool, len(in.task.Functions))}
	eachCompared(&in.task.Goal.Formula, t.noteRead)
	for i := range in.task.Rules {
		eachCompared(&in.task.Rules[i].Body, t.noteRead)
	}
	for _, action := range in.task.Actions {
		eachCompared(&action.Precondition, t.noteRead)
		for _, effect := range action.Effects {
			eachCompared(&effect.When, t.noteRead)
			for _, u := range effect.Updates {
				eachLeaf(&u.Amount, t.noteRead)
				if kindOf(&u) != addition {
					t.noteRead(&u.Target)
				}
			}
		}
	}
	t.noteNonLinear(&in.task.Metric.Expression)
	t.sum, in.tallies = t.talliedPart(in.task.Metric.Expression), t
	return t
}

func (t *tallies) noteRead(leaf *model.Expression) {
	if leaf.Operation == model.Lookup {
		t.matters[leaf.Function] = true
	}
	t.stepsMatter = t.stepsMatter || leaf.Operation == model.Steps
}

func (t *tallies) noteNonLinear(e *model.Expression) {
	if !isLinear(e) {
		eachLeaf(e, t.noteRead)
		return
	}
	for i := range e.Operands {
		t.noteNonLinear(&e.Operands[i])
	}
}

// talliedPart puts 0 for each term of e that is the same in all states of one identity.
func (t *tallies) talliedPart(e model.Expression) model.Expression {
	if !isLinear(&e) || e.Operation == model.Lookup && t.matters[e.Function] {
		return model.Expression{Number: new(big.Rat)}
	}
	e.Operands = slices.Clone(e.Operands)
	for i, operand := range e.Operands {
		e.Operands[i] = t.talliedPart(operand)
	}
	return e
}

// isLinear reports whether e is a linear function of its operands that are not constants.
func isLinear(e *model.Expression) bool {
	varies := func(operand model.Expression) bool { return operand.Operation != model.Constant }
	switch e.Operation {
	case model.Product:
		return !slices.ContainsFunc(e.Operands[slices.IndexFunc(e.Operands, varies)+1:], varies)
	case model.Quotient:
		return !varies(e.Operands[1])
	default:
		return true
	}
}
