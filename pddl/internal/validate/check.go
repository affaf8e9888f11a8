package validate

import (
	"fmt"
	"math/big"

	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl/internal/model"
)

// An InvalidError says why a plan is invalid.
type InvalidError struct {
	// Step counts from 1. It is 0 if only the goal fails.
	Step   int
	Reason string
	// Pos is where the step or the goal was written, if in a file.
	Pos source.Pos
}

func (e *InvalidError) Error() string {
	message := e.Reason
	if e.Step > 0 {
		message = fmt.Sprintf("step %d: %s", e.Step, e.Reason)
	}
	if e.Pos.File == nil {
		return message
	}
	return e.Pos.Errorf("%s", message).Error()
}

// Check returns the value of a plan, or an [*InvalidError].
func Check(task *model.Task, plan []Step) (*big.Rat, error) {
	in := New(task)
	state, value := in.Start()
	for i, step := range plan {
		if why := in.whyMisfit(step); why != "" {
			return nil, &InvalidError{Step: i + 1, Reason: why}
		}
		change, applies := in.Try(state, step)
		if !applies {
			return nil, &InvalidError{Step: i + 1, Reason: in.refusal(state, step)}
		}
		state.Apply(change)
		value.Add(value, change.Cost)
	}
	if !in.IsGoal(state) {
		return nil, in.missedGoal(state)
	}
	return value, nil
}

func (in *Interpreter) refusal(state *State, step Step) string {
	return in.task.StepString(step.Action, step.Objects) + " does not apply: " + in.whyInapplicable(state, step)
}
