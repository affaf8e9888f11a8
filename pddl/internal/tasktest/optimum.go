package tasktest

import (
	"iter"
	"math/big"
	"slices"

	"github.com/fathom/fathom/pddl/internal/model"
	"github.com/fathom/fathom/pddl/internal/validate"
)

// Optimum returns the value of the best plan, or nil if there is none. It suits
// only tiny tasks, without negative costs.
func Optimum(task *model.Task) *big.Rat {
	in := validate.New(task)
	for reached := range cheapestFirst(task, in) {
		if in.IsGoal(reached.state) {
			return reached.value
		}
	}
	return nil
}

// A path is known by its end.
type path struct {
	state *validate.State
	value *big.Rat
	steps int
}

// cheapestFirst is Dijkstra's algorithm: it yields a best path to each state.
func cheapestFirst(task *model.Task, in *validate.Interpreter) iter.Seq[path] {
	return func(yield func(path) bool) {
		steps := allSteps(task)
		start, value := in.Start()
		best := map[string]*big.Rat{start.Identity(): value}
		for open := []path{{state: start, value: value}}; len(open) > 0; {
			current := open[0]
			if open = open[1:]; best[current.state.Identity()].Cmp(current.value) < 0 {
				continue
			}
			if !yield(current) {
				return
			}
			for _, step := range steps {
				change, applies := in.Try(current.state, step)
				if !applies {
					continue
				}
				next := path{current.state.Clone(), new(big.Rat).Add(current.value, change.Cost), current.steps + 1}
				next.state.Apply(change)
				identity := next.state.Identity()
				if known := best[identity]; known == nil || next.value.Cmp(known) < 0 {
					best[identity] = next.value
					place, _ := slices.BinarySearchFunc(open, next.value, func(p path, value *big.Rat) int { return p.value.Cmp(value) })
					open = slices.Insert(open, place, next)
				}
			}
		}
	}
}

func allSteps(task *model.Task) []validate.Step {
	var steps []validate.Step
	for i, action := range task.Actions {
		var choices [][]model.Object
		for _, parameter := range action.Variables[:action.Arity] {
			choices = append(choices, task.Types[parameter.Type].Objects)
		}
		for _, objects := range product(choices) {
			steps = append(steps, validate.Step{Action: i, Objects: objects})
		}
	}
	return steps
}

// product returns every way to take one from each list of choices.
func product[T any](choices [][]T) [][]T {
	if len(choices) == 0 {
		return [][]T{nil}
	}
	var tuples [][]T
	for _, first := range choices[0] {
		for _, rest := range product(choices[1:]) {
			tuples = append(tuples, append([]T{first}, rest...))
		}
	}
	return tuples
}
