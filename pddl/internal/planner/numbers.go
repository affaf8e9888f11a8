package planner

import (
	"math"
	"math/big"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fathom/fathom/internal/engine"
	"github.com/fathom/fathom/pddl/internal/heuristic"
	"github.com/fathom/fathom/pddl/internal/number"
	"github.com/fathom/fathom/pddl/internal/numeric"
	"github.com/fathom/fathom/pddl/internal/task"
)

// numbers is what the planner knows of a task that has some. Each part is made when first needed.
type numbers struct {
	// earns says that a move may have a negative cost.
	earns     bool
	sloped    func() *heuristic.Relaxed
	dominance func() *numeric.Dominance
	schedule  func() *numeric.Schedule
	// isUnfinished says that a limit cut one of them short, so that it proves nothing.
	isUnfinished atomic.Bool
}

func (p *planner) studyNumbers() {
	t := p.task
	if t.Numbers == nil {
		return
	}
	analysis := sync.OnceValue(func() *numeric.Analysis {
		defer p.noteStop()
		return numeric.Analyse(t, p.budget)
	})
	p.dominance = sync.OnceValue(func() *numeric.Dominance { return analysis().Dominance() })
	p.schedule = sync.OnceValue(func() *numeric.Schedule { return analysis().Schedule(p.earns) })
	p.sloped = sync.OnceValue(func() *heuristic.Relaxed {
		defer p.noteStop()
		r := heuristic.NewNumeric(t, p.budget)
		p.budget.Hold(r.Relaxation.Bytes())
		return r
	})
	isReward := func(cost int64) bool { return cost < 0 }
	p.earns = slices.ContainsFunc(t.Cost, isReward) || slices.ContainsFunc(t.Surcharge, isReward) || t.Tallies() && (analysis().MayEarn() || p.budget.Stopped())
	if p.earns {
		p.bound = math.Inf(-1)
	}
}

func (p *planner) noteStop() { p.isUnfinished.Store(p.budget.Stopped()) }

// mayProve reports whether what searches find out now can be trusted.
func (p *planner) mayProve() bool { return !p.hasOverflowed() && !p.isUnfinished.Load() }

func (p *planner) hasOverflowed() bool {
	return p.task.Numbers != nil && p.task.Calculator.Overflowed.Load()
}

// numericCrew looks for any plan of a task with numbers.
func numericCrew() []strategy {
	return []strategy{
		{name: "lazy", share: 1, run: searchByDistance},
		// Its plans are longer, so it leaves the easiest tasks to the others.
		{name: "lookahead", share: 1, modest: true, delay: 2_000_000, run: searchWithRestarts},
		{name: "bfws", share: 1, modest: true, run: searchByRecords},
	}
}

// searchByDistance takes turns between the relaxed plan and the goal distance, each
// with and without novelty (Chen and Thiébaux, SoCS 2024). It is complete.
func searchByDistance(w *worker) {
	s, relaxed := w.newSearch(engine.Lazy, false), w.sloped()
	w.newGuide(s.budget, false).lead(s, false)
	s.Guides = append(s.Guides, func(state task.State, _, _ engine.ID) engine.Advice {
		return engine.Advice{Estimate: relaxed.GoalDistance(w.Walker, state)}
	})
	s.Lanes = append(s.Lanes, engine.Lane{NovelOnly: true}, engine.Lane{Guide: 1}, engine.Lane{Guide: 1, NovelOnly: true})
	s.Width = w.affordableWidth()
	w.findAnyPlan(s)
}

// searchByRecords is BFWS among the states that no other dominates. Its moves are free,
// so that a better stocked state counts however long it took to reach.
func searchByRecords(w *worker) {
	s := w.widthSearch(false)
	moves := s.Moves
	s.Moves = func(state task.State, list []engine.Move) []engine.Move {
		list = moves(state, list)
		for i := range list {
			list[i].Cost = 0
		}
		return list
	}
	s.Width, s.priced = w.affordableWidth(), false
	w.findAnyPlan(w.dominating(s))
}

func (p *planner) numericProvers() []strategy {
	if p.earns {
		return rewardCrew()
	}
	return []strategy{
		{name: "astar-lmcut", share: 4, races: true, run: func(w *worker) { w.proveWithDominance(engine.AStar, w.lmCut) }},
		{name: "astar-blind", share: 3, races: true, run: func(w *worker) { w.proveBy(w.blind) }},
		{name: "astar-horizon", share: 2, races: true, run: func(w *worker) { w.proveWithDominance(engine.AStar, w.horizon) }},
		{name: "astar-patterns", share: 2, races: true, run: proveByPatterns},
	}
}

// rewardCrew collects rewards. A beam finds good plans early, and A* proves with the fewest states.
func rewardCrew() []strategy {
	return []strategy{
		{name: "beam", share: 1, modest: true, run: func(w *worker) { w.proveWithDominance(engine.Beam, w.horizon) }},
		{name: "astar-horizon", share: 1, run: func(w *worker) { w.proveWithDominance(engine.AStar, w.horizon) }},
		{name: "dfbnb", share: 1, run: func(w *worker) { w.proveWithDominance(engine.BranchAndBound, w.horizon) }},
	}
}

// briefRewardCrew follows a first plan, which has ignored the rewards and may have earned none.
func (p *planner) briefRewardCrew() []strategy {
	crew := rewardCrew()
	for i := range crew {
		crew[i].mostWork = 100_000_000
	}
	return crew
}

func (w *worker) horizon(walker *task.Walker, _ *search) func(task.State) float64 {
	return numeric.NewHorizon(w.schedule(), &walker.Work).Evaluate
}

// bestBound is the bound of a single A*.
func (w *worker) bestBound(walker *task.Walker, s *search) func(task.State) float64 {
	if w.earns {
		return w.horizon(walker, s)
	}
	return w.lmCut(walker, s)
}

func (w *worker) proveWithDominance(algorithm engine.Algorithm, makeBound boundMaker) {
	s := w.aStar(makeBound, false)
	s.Algorithm, s.OnBound = algorithm, w.climb
	w.solve(w.dominating(s))
}

func (w *worker) dominating(s *search) *search {
	if d := w.dominance(); d != nil {
		s.Group = d.Group
		s.Dominates = func(a, b task.State) bool {
			w.Work += 20
			return d.Dominates(a, b)
		}
	}
	return s
}

// fractionOf returns what a plan leaves in the tally.
func (p *planner) fractionOf(walker *task.Walker, plan []uint32) *big.Rat {
	if !p.task.Tallies() {
		return number.Zero
	}
	s := p.task.Start
	for _, operator := range plan {
		s = walker.Apply(s, operator)
	}
	return p.task.Calculator.Rat(p.task.Calculator.Values(s)[task.Tally])
}

// runToProof runs a crew until it is done, and then again while its proof is only of the
// whole units of the cost. Each time, the tally starts with just the fraction that brings
// the best plan up to the next unit: a plan then costs less only if it is really better.
func (p *planner) runToProof(isDone func() bool, crew ...strategy) {
	for p.runCrew(isDone, crew...); p.wantsProof() && p.hasFraction && p.isProved() && !p.budget.Stopped(); p.runCrew(isDone, crew...) {
		shifted := *p.task
		shifted.Start = slices.Clone(p.task.Start)
		calculator := shifted.Calculator
		tally := &calculator.Values(shifted.Start)[task.Tally]
		missing := new(big.Rat).Sub(number.One, p.fractionOf(task.NewWalker(p.task), p.plan))
		carried, rest := calculator.Split(calculator.Word(number.Add(calculator.Rat(*tally), missing)), 1)
		*tally, p.task, p.hasFraction = rest, &shifted, false
		p.bound = p.cost() - float64(carried)
		p.ceiling.Add(1 - carried)
	}
}
