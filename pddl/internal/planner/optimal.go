package planner

import (
	"github.com/fathom/fathom/internal/engine"
	"github.com/fathom/fathom/pddl/internal/heuristic"
)

func improvingCrew() []strategy { return append(improvers(3), optimalCrew()...) }

func optimalCrew() []strategy {
	return []strategy{{name: "astar", share: 1, run: func(w *worker) {
		s := w.newSearch(engine.AStar, true)
		s.Bound = asBound(heuristic.NewLMCut(w.relaxed(), &w.Work).Evaluate)
		w.skipMirrors(s)
		w.solve(s)
	}}}
}
