package validate

import (
	"fmt"

	"github.com/fathom/fathom/pddl/internal/model"
)

// whyMisfit says why a step's objects do not suit its action; "" if they do.
func (in *Interpreter) whyMisfit(step Step) string {
	action := &in.task.Actions[step.Action]
	if len(step.Objects) != action.Arity {
		noun := "arguments"
		if action.Arity == 1 {
			noun = "argument"
		}
		return fmt.Sprintf("%s takes %d %s, not %d", action.Name, action.Arity, noun, len(step.Objects))
	}
	if i := in.misfit(action.Variables, step.Objects); i >= 0 {
		parameter := action.Variables[i]
		return fmt.Sprintf("%s must be of type %s, and %s is not", parameter.Name, in.task.Types[parameter.Type].Name, in.task.Objects[step.Objects[i]])
	}
	return ""
}

// whyInapplicable explains a step that Try refused.
func (in *Interpreter) whyInapplicable(state *State, step Step) string {
	action := &in.task.Actions[step.Action]
	s := in.scope(state, action.Variables, step.Objects)
	if !s.holds(&action.Precondition) {
		return "the precondition " + s.showClaim(s.culprit(claim{&action.Precondition, true})) + " is false"
	}
	_, undefined := s.fire(action.Effects)
	if undefined.Operation == model.Quotient {
		return "its cost divides by zero"
	}
	return "its cost " + in.task.LookupString(undefined, s.binding) + " has no value"
}

func (in *Interpreter) missedGoal(state *State) *InvalidError {
	s := in.scope(state, in.task.Goal.Variables, nil)
	missed := s.culprit(claim{&in.task.Goal.Formula, true})
	return &InvalidError{Reason: "the goal " + s.showClaim(missed) + " is false at the end of the plan", Pos: missed.formula.Pos}
}

// culprit narrows a wrong claim down to the smallest part that alone makes it
// wrong, and binds the quantified variables above that part.
func (s scope) culprit(wrong claim) claim {
	f := wrong.formula
	switch {
	case f.Connective == model.Not:
		return s.culprit(claim{&f.Parts[0], !wrong.truth})
	case f.Connective == model.Imply && wrong.truth:
		return s.culprit(claim{&f.Parts[1], true})
	case f.Connective == model.And && wrong.truth, f.Connective == model.Or && !wrong.truth:
		return s.culprit(claim{s.firstPart(f, !wrong.truth), wrong.truth})
	case f.Connective == model.ForAll && wrong.truth, f.Connective == model.Exists && !wrong.truth:
		s.witness(f, !wrong.truth)
		return s.culprit(claim{&f.Parts[0], wrong.truth})
	default:
		return wrong
	}
}

func (s scope) showClaim(c claim) string {
	if c.truth {
		return s.task.FormulaString(c.formula, s.variables, s.binding)
	}
	return "(not " + s.task.FormulaString(c.formula, s.variables, s.binding) + ")"
}
