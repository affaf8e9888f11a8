package planner

import (
	"slices"

	"github.com/fathom/fathom/pddl/internal/task"
)

// shortenEffort is how many steps a worker may simulate for shorten, beyond a share of
// its work. Trying every step of a long plan takes its square.
const shortenEffort = 2_000_000

// stepWork is well above the work of a usual step, and below that of one with long numbers.
const stepWork = 200

// shorten leaves out the steps that a plan can do without, and returns it with its
// cost. It tries to skip each step in turn, with all later ones that then no longer
// apply (Nakhost and Müller, ICAPS 2010).
func (w *worker) shorten(plan []uint32) ([]uint32, int64) {
	plan = slices.Clone(plan)
	before := slices.Clone(w.task.Start)
	_, rest, _ := w.follow(before, plan, nil)
	var spent int64
	var kept []uint32
	effort := shortenEffort + w.Work/200 - w.shortened
	workEnd := w.Work + stepWork*effort
	// A step can be dear, through rules or conditional effects, so a limit cuts this short.
	for i := 0; i < len(plan) && effort > 0 && w.Work < workEnd && !w.crew.budget.Stopped(); {
		effort, w.shortened = effort-int64(len(plan)-i), w.shortened+int64(len(plan)-i)
		var cost int64
		var reached bool
		if kept, cost, reached = w.follow(before, plan[i+1:], kept[:0]); reached && cost <= rest {
			plan, rest = append(plan[:i], kept...), cost
			continue
		}
		cost = w.Cost(before, plan[i])
		spent, rest = spent+cost, rest-cost
		copy(before, w.Apply(before, plan[i]))
		i++
	}
	return plan, spent + rest
}

// follow applies those of the steps that apply. It appends
// them to taken, and returns their cost and whether they reach the goal.
func (w *worker) follow(s task.State, steps, taken []uint32) (_ []uint32, cost int64, reached bool) {
	for _, operator := range steps {
		if !w.task.IsVoid(s) && w.HoldsAll(s, w.task.Pre.At(operator)) {
			taken, cost = append(taken, operator), cost+w.Cost(s, operator)
			s = w.Apply(s, operator)
		}
	}
	return taken, cost, w.IsGoal(s)
}
