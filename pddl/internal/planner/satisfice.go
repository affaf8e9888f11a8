package planner

import (
	"math/rand/v2"

	"github.com/fathom/fathom/internal/budget"
	"github.com/fathom/fathom/internal/engine"
	"github.com/fathom/fathom/pddl/internal/heuristic"
	"github.com/fathom/fathom/pddl/internal/task"
)

// firstPlanCrew looks for any plan. Its searches fail on different tasks, and a
// search that suits a task is quicker by far more than the crew's size.
func firstPlanCrew() []strategy {
	return []strategy{
		{name: "lazy", share: 1, run: searchLazily},
		{name: "count-bfws", share: 1, modest: true, run: searchByCounts},
		// Its plans are longer, so it leaves the easiest tasks to the others.
		{name: "lookahead", share: 1, modest: true, delay: 5_000_000, run: searchWithRestarts},
	}
}

// mostPairedVariables is the size of task above which the pairs of a state cost
// more than the heuristics that they are to help.
const mostPairedVariables = 100

// searchLazily takes turns between FF, landmarks and novelty, as NOLAN does (Corrêa
// and Seipp, ICAPS 2025). It is complete.
func searchLazily(w *worker) {
	landmarks := heuristic.FindLandmarks(w.relaxed(), w.spend, w.budget)
	if landmarks == nil {
		return
	}
	s := w.newSearch(engine.Lazy, false)
	guideByFF(s, w.newFF(s.budget, false), nil)
	count := heuristic.NewLandmarkCount(landmarks, w.Reader, &w.Work, s.budget)
	s.Guides = append(s.Guides, func(state task.State, node, parent engine.ID) engine.Advice {
		return engine.Advice{Estimate: float64(count.Evaluate(state, node, parent))}
	})
	s.Lanes = append(s.Lanes, engine.Lane{Guide: 1, PreferredOnly: true}, engine.Lane{Guide: 1, NovelOnly: true})
	if len(w.Fields) > mostPairedVariables {
		s.Width = 1
	}
	w.findAnyPlan(s)
}

// searchWithRestarts runs ever longer greedy searches, every other one with
// lookahead. Each breaks ties in its own way, since one early choice can trap a
// greedy search for good.
func searchWithRestarts(w *worker) {
	ff := w.newFF(w.budget, false)
	lookahead := heuristic.NewLookahead(ff, w.Walker)
	for round, limit := uint64(0), int64(200); !w.budget.Stopped() && limit < 1<<60; round, limit = round+1, limit*3/2 {
		s := w.newSearch(engine.Lazy, false)
		if round%2 == 0 {
			guideByFF(s, ff, lookahead)
		} else {
			guideByFF(s, ff, nil)
		}
		s.ExpansionLimit, s.Seed = limit, w.Seed+round
		if w.findAnyPlan(s).Stop == budget.Memory.String() {
			return
		}
		ff.Jitter(rand.New(rand.NewPCG(w.Seed, round)))
	}
}

// searchByCounts is BFWS(f5) with count-based novelty (Rosa and Lipovetzky, ECAI 2024).
func searchByCounts(w *worker) {
	s := w.widthSearch(false)
	s.Counts = true
	w.findAnyPlan(s)
}

func (w *worker) findAnyPlan(s *search) engine.Outcome {
	s.FirstPlan = true
	s.Prune = newPruner(w.Walker, false, s.budget)
	return w.solve(s)
}

func (w *worker) newFF(b *budget.Budget, priced bool) *heuristic.FF {
	ff := heuristic.NewFF(w.relaxed(), priced, &w.Work)
	b.Hold(ff.Bytes())
	return ff
}

func (w *worker) widthSearch(priced bool) *search {
	s := w.newSearch(engine.BFWS, priced)
	s.Compass = heuristic.NewProgress(w.newFF(s.budget, false), w.Reader, s.budget)
	return s
}

// guideByFF gives a lazy search its first guide, with a lane for all moves and one
// for the preferred. The lookahead may be nil.
func guideByFF(s *search, ff *heuristic.FF, lookahead *heuristic.Lookahead) {
	s.Lanes = []engine.Lane{{}, {PreferredOnly: true}}
	s.Guides = []engine.Guide[task.State]{func(state task.State, _, _ engine.ID) engine.Advice {
		estimate := ff.Evaluate(state)
		advice := engine.Advice{Estimate: float64(estimate), Preferred: ff.Preferred, DeadEnd: estimate == heuristic.DeadEnd}
		if lookahead != nil {
			advice.Leap = lookahead.Steps(state)
		}
		return advice
	}}
}
