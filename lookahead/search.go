package lookahead

import (
	"math"
	"time"

	"github.com/fathom/fathom/search"
)

// A limit ends a stage of a decision.
type limit struct {
	calls    int
	deadline time.Time // zero without one
}

// search spends a budget that began at a time.
func (p *Planner[S]) search(budget Budget, started time.Time) {
	// allow lets the next stage run until a share of the budget is gone.
	allow := func(share float64) {
		p.limit, p.stopped = limit{calls: math.MaxInt}, p.err != nil
		if budget.Calls > 0 {
			p.limit.calls = budget.Calls - int((1-share)*float64(budget.Calls))
		}
		if budget.Time > 0 {
			p.limit.deadline = started.Add(budget.Time - time.Duration((1-share)*float64(budget.Time)))
		}
	}
	allow(1)
	if p.nodes[p.root].firstChild == none {
		p.expand(p.root)
		p.backUp(p.root)
	}
	if p.options.Algorithm == RolloutIW {
		allow(scoutsShare)
		p.sendScouts()
		allow(1)
	}
	p.widen()
}

// A passEnd says why a pass over the tree ended.
type passEnd uint8

const (
	ranDry    passEnd = iota // it found nothing new any more
	sawAll                   // it left nothing out
	outgrown                 // see isOutgrown
	outOfTime                // or of calls, or of room
)

// isOutgrown reports whether the pass at hand rests on bins, or on a first guess at the
// usual reward, that have turned out wrong.
func (p *Planner[S]) isOutgrown() bool {
	return p.features.isOutgrown || p.steps < uint64(len(p.rewards)) && p.settleUsualReward()
}

// widen makes ever finer passes. Each walks the tree that the others have grown, at no
// cost in calls, so the coarse ones waste nothing.
func (p *Planner[S]) widen() {
	for grade, end := p.features.coarsest(p.options.Width), outgrown; end != sawAll && p.hasTime(); {
		p.settleUsualReward()
		p.features.cut(grade.bins)
		p.novelty.reset(grade.width)
		if p.options.Algorithm == search.IW {
			end = p.breadthFirst()
		} else {
			end = p.rollOut()
		}
		if end == ranDry && !p.features.refine(&grade, p.options.Width) {
			return
		}
	}
}
