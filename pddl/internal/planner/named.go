package planner

import (
	"math"

	"github.com/fathom/fathom/internal/engine"
	"github.com/fathom/fathom/pddl/internal/heuristic"
	"github.com/fathom/fathom/pddl/internal/task"
)

// The algorithms that the engine has no name for.
const (
	Dijkstra = "dijkstra"
	SIW      = "siw"
)

// runNamed runs just the algorithm that the options name.
func runNamed(w *worker) {
	var s *search
	switch name := engine.Algorithm(w.Options.Algorithm); name {
	case SIW:
		serializedWidth(w)
		return
	case Dijkstra:
		s = w.blindSearch()
	case engine.AStar:
		s = w.newSearch(name, true)
		s.Bound = asBound(heuristic.NewLMCut(w.relaxed(), &w.Work).Evaluate)
		s.Weight, s.WithinWeight = w.Weight, w.Weight > 1 && !w.wantsProof()
	case engine.Greedy:
		s = w.newSearch(engine.Lazy, w.wantsProof())
		guideByFF(s, w.newFF(s.budget, false), nil)
	case engine.BFWS:
		s = w.widthSearch(w.wantsProof())
		s.Width = w.Width
	default:
		s = w.newSearch(name, w.wantsProof())
		s.Width = w.Width
	}
	s.FirstPlan = s.Algorithm != engine.AStar && !w.wantsProof()
	w.solve(s)
}

// blindSearch is A* that knows only that a state short of the goal needs one move more.
func (w *worker) blindSearch() *search {
	s := w.newSearch(engine.AStar, true)
	cheapest := math.Inf(1)
	for _, cost := range w.task.Cost {
		cheapest = min(cheapest, float64(cost))
	}
	s.Bound = func(state task.State) float64 {
		if s.IsGoal(state) {
			return 0
		}
		return cheapest
	}
	return s
}

func asBound(evaluate func(task.State) int64) func(task.State) float64 {
	return func(s task.State) float64 {
		if h := evaluate(s); h != heuristic.DeadEnd {
			return float64(h)
		}
		return math.Inf(1)
	}
}
