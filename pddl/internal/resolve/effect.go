package resolve

import (
	"slices"

	"github.com/fathom/fathom/pddl/internal/model"
	"github.com/fathom/fathom/pddl/internal/syntax"
)

// effectGroup adds to an action what n does under the variables and the condition
// of group, and before it any groups nested in n.
func (r *resolver) effectGroup(action *model.Action, group model.Effect, n syntax.Node) {
	// The atoms gather on stacks, since their number is not known in advance.
	outerAdds, outerDeletes := len(r.adds), len(r.deletes)
	r.effect(action, &group, n)
	group.Adds, r.adds = r.atoms.clone(r.adds[outerAdds:]), r.adds[:outerAdds]
	group.Deletes, r.deletes = r.atoms.clone(r.deletes[outerDeletes:]), r.deletes[:outerDeletes]
	if len(group.Adds)+len(group.Deletes)+len(group.Costs) > 0 {
		action.Effects = append(action.Effects, group)
	}
}

func (r *resolver) effect(action *model.Action, group *model.Effect, n syntax.Node) {
	switch r.operator(n) {
	case "and":
		for _, part := range r.Items(n)[1:] {
			r.effect(action, group, part)
		}
	case "not":
		if operands, ok := r.operands(n, 1, "(not ATOM)"); ok {
			if atom, ok := r.basicAtom(operands[0], "an atom to delete"); ok {
				r.deletes = append(r.deletes, atom)
			}
		}
	case "forall":
		if operands, ok := r.operands(n, 2, "(forall (VARIABLES) EFFECT)"); ok {
			r.quantify(operands[0], func(variables []int) {
				r.effectGroup(action, model.Effect{ForAll: slices.Concat(group.ForAll, variables), When: group.When}, operands[1])
			})
		}
	case "when":
		if operands, ok := r.operands(n, 2, "(when CONDITION EFFECT)"); ok {
			r.effectGroup(action, model.Effect{ForAll: group.ForAll, When: both(group.When, r.formula(operands[0]))}, operands[1])
		}
	case "increase", "decrease", "assign", "scale-up", "scale-down":
		r.numericEffect(group, n)
	default:
		if n.IsList() && len(r.Items(n)) == 0 {
			break
		}
		if atom, ok := r.basicAtom(n, "an effect"); ok {
			r.adds = append(r.adds, atom)
		}
	}
}

func both(outer, inner model.Formula) model.Formula {
	if outer.Connective == model.And && len(outer.Parts) == 0 {
		return inner
	}
	return model.Formula{Parts: []model.Formula{outer, inner}, Pos: inner.Pos}
}

func (r *resolver) numericEffect(group *model.Effect, n syntax.Node) {
	operands, ok := r.operands(n, 2, "("+r.Head(n)+" (FUNCTION) AMOUNT)")
	if !ok {
		return
	}
	target, amount := operands[0], operands[1]
	if !r.isBuiltIn(target, totalCost) {
		// The reward of a probabilistic domain needs no declaration.
		if _, declared := r.functions.index["reward"]; !declared && r.isBuiltIn(target, "reward") {
			r.refuse(n, probabilities)
		} else if _, _, ok := r.functionTerm(target); ok {
			r.refuse(n, numericEffects)
		}
		return
	}
	if r.Head(n) != "increase" {
		r.refuse(n, numericEffects)
		return
	}
	cost := r.expression(amount)
	if cost.Number != nil && cost.Number.Sign() < 0 {
		r.errorf(amount, "the cost of an action cannot be negative")
	}
	group.Costs = append(group.Costs, cost)
}
