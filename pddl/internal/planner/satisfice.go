package planner

import (
	"os"
	"strings"

	"github.com/fathom/fathom/internal/engine"
	"github.com/fathom/fathom/pddl/internal/heuristic"
	"github.com/fathom/fathom/pddl/internal/task"
)

func has(word string) bool { return strings.Contains(os.Getenv("X"), word) }

// firstPlanCrew looks for any plan. Its searches fail on different tasks.
func firstPlanCrew() []strategy {
	var crew []strategy
	if has("lazy") || os.Getenv("X") == "" {
		crew = append(crew, strategy{name: "lazy", share: 1, run: searchLazily})
	}
	if has("bfws") || os.Getenv("X") == "" {
		crew = append(crew, strategy{name: "bfws", share: 1, modest: true, run: searchByWidth})
	}
	if has("count") {
		crew = append(crew, strategy{name: "count", share: 1, modest: true, run: searchByCounts})
	}
	return crew
}

// searchLazily is complete.
func searchLazily(w *worker) {
	var landmarks *heuristic.Landmarks
	if !has("nolm") {
		landmarks = heuristic.FindLandmarks(w.relaxed(), w.spend)
	}
	s := w.lazySearch(false, landmarks)
	s.FirstPlan = true
	w.solve(s)
}

func searchByWidth(w *worker) {
	for width := 1; width <= 2 && !w.budget.Stopped(); width++ {
		s := w.widthSearch(false)
		s.FirstPlan, s.Width, s.DropStale = true, width, true
		w.solve(s)
	}
}

func searchByCounts(w *worker) {
	s := w.widthSearch(false)
	s.FirstPlan, s.Counts = true, true
	w.solve(s)
}

func (w *worker) newFF(s *search, priced bool) *heuristic.FF {
	ff := heuristic.NewFF(w.relaxed(), priced, &w.Work)
	s.budget.Afford(ff.Bytes())
	return ff
}

func (w *worker) widthSearch(priced bool) *search {
	s := w.newSearch(engine.BFWS, priced)
	s.Compass = heuristic.NewProgress(w.newFF(s, false), w.Reader, s.budget)
	return s
}

// lazySearch is guided by FF and, if given, by landmarks.
func (w *worker) lazySearch(priced bool, landmarks *heuristic.Landmarks) *search {
	s := w.newSearch(engine.Lazy, priced)
	ff := w.newFF(s, false)
	s.Guides = append(s.Guides, func(state task.State, _, _ engine.ID) engine.Advice {
		steps := ff.Evaluate(state)
		return engine.Advice{Estimate: float64(steps), Preferred: ff.Preferred, DeadEnd: steps == heuristic.DeadEnd}
	})
	s.Lanes = []engine.Lane{{}, {PreferredOnly: true}}
	if landmarks != nil {
		count := heuristic.NewLandmarkCount(landmarks, w.Reader, &w.Work, s.budget)
		s.Guides = append(s.Guides, func(state task.State, node, parent engine.ID) engine.Advice {
			return engine.Advice{Estimate: float64(count.Evaluate(state, node, parent))}
		})
		if len(w.Fields) > 100 {
			s.Width = 1
		}
		s.Lanes = append(s.Lanes, engine.Lane{Guide: 1, PreferredOnly: true}, engine.Lane{Guide: 1, NovelOnly: !has("nonov")})
	}
	return s
}

func improvingCrew() []strategy { return optimalCrew() }

func optimalCrew() []strategy {
	return []strategy{{name: "astar", share: 1, run: func(w *worker) {
		s := w.newSearch(engine.AStar, true)
		s.Bound = asBound(heuristic.NewHMax(w.relaxed()).Evaluate)
		w.solve(s)
	}}}
}
