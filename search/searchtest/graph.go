package searchtest

import (
	"math"
	"slices"
)

type node int32

const start node = 0

type edge struct {
	from, to node
	move     int32 // its place among the moves of from
	cost     float64
}

// A graph is a space without its states. Lower costs are always better.
type graph struct {
	edges     []edge    // in order of from
	firstEdge []int32   // per node, and one more: where its edges begin
	stopCost  []float64 // per node; +Inf unless it is a goal

	// The rest is filled in by solve.
	incomingEdges []int32 // indices into edges, in order of to
	firstIncoming []int32
	noise         float64 // differences up to this are rounding, even near zero

	// remaining is the cost of each node's best finish: +Inf if it has none,
	// and -Inf if a finish can go round an improving cycle.
	remaining []float64
	// finishMoves is the length of the shortest best finish, where remaining is
	// finite, and 0 elsewhere.
	finishMoves []int32
	// improvingCycles holds, by its first node, a cycle for each -Inf to lead to.
	improvingCycles map[node][]edge
}

func (g *graph) size() int { return len(g.stopCost) }

func (g *graph) outgoing(n node) []edge { return g.edges[g.firstEdge[n]:g.firstEdge[n+1]] }

func (g *graph) incoming(n node) []int32 {
	return g.incomingEdges[g.firstIncoming[n]:g.firstIncoming[n+1]]
}

func (g *graph) indexIncoming() {
	g.firstIncoming = make([]int32, g.size()+1)
	for _, e := range g.edges {
		g.firstIncoming[e.to+1]++
	}
	for n := range g.size() {
		g.firstIncoming[n+1] += g.firstIncoming[n]
	}
	g.incomingEdges = make([]int32, len(g.edges))
	free := slices.Clone(g.firstIncoming)
	for i, e := range g.edges {
		g.incomingEdges[free[e.to]] = int32(i)
		free[e.to]++
	}
}

// measureNoise sets the tolerance near zero. It follows the scale of the costs,
// so that tiny ones are not all equal. Large costs raise it only if negative,
// because only then can they cancel and leave their rounding behind.
func (g *graph) measureNoise() {
	scale := 0.0
	for _, e := range g.edges {
		scale = max(scale, min(e.cost, 1), -e.cost)
	}
	for _, cost := range g.stopCost {
		if isFinite(cost) {
			scale = max(scale, min(cost, 1), -cost)
		}
	}
	g.noise = 1e-12 * scale
}

// cheaper reports whether a is below b by more than rounding can explain.
func (g *graph) cheaper(a, b float64) bool {
	if a >= b {
		return false
	}
	if !isFinite(a) || !isFinite(b) || isWhole(a) && isWhole(b) {
		return true
	}
	return b-a > max(g.noise, 1e-9*max(math.Abs(a), math.Abs(b)))
}

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= 1<<53 }
