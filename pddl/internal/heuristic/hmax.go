package heuristic

import "github.com/fathom/fathom/pddl/internal/task"

// HMax bounds the cost to the goal by that of its dearest fact in the relaxation,
// where an action waits only for its dearest precondition (Bonet and Geffner, AIJ 2001).
type HMax struct {
	*Relaxed
	missing []int32 // by action
	cost    []int64 // by fact
	queue   radixQueue
	reader  FactReader
}

// NewHMax returns the bound.
func NewHMax(r *Relaxed) *HMax {
	return &HMax{Relaxed: r, missing: make([]int32, r.Relaxation.Actions()), cost: make([]int64, r.Relaxation.Facts)}
}

// Evaluate returns the bound for s, or DeadEnd.
func (h *HMax) Evaluate(s task.State) int64 {
	x := h.Relaxation
	for action := range x.Actions() {
		h.missing[action] = int32(len(x.Pre.At(action)))
	}
	for fact := range h.cost {
		h.cost[fact] = DeadEnd
	}
	h.queue.reset()
	h.reach(h.reader.Read(h.Relaxed, s), 0)
	for _, action := range h.unguarded {
		h.fire(action, 0)
	}
	for goals := len(h.Goal); goals > 0; {
		if h.queue.empty() {
			return DeadEnd
		}
		cost, fact := h.queue.pop()
		if h.cost[fact] < cost {
			continue
		}
		if h.isGoal[fact] {
			goals--
		}
		for _, action := range x.Users.At(fact) {
			if h.missing[action]--; h.missing[action] == 0 {
				h.fire(action, cost)
			}
		}
	}
	return h.queue.last
}

func (h *HMax) fire(action uint32, cost int64) {
	if action < h.Operators() {
		cost += h.Cost[action]
	}
	h.reach(h.Relaxation.Add.At(action), cost)
}

func (h *HMax) reach(facts []task.Literal, cost int64) {
	for _, fact := range facts {
		if cost < h.cost[fact] {
			h.cost[fact] = cost
			h.queue.push(cost, uint32(fact))
		}
	}
}
