package searchtest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fathom/fathom/search/searchtest"
)

// A randomGraph has whole costs, so that the naive method is exact, while its
// problem has them times a unit: a fraction, or negative when maximising.
type randomGraph struct {
	arcs []arc
	stop []float64 // +Inf unless a goal
	unit float64
}

func newRandomGraph(r *rand.Rand) randomGraph {
	size, lowest := 2+r.IntN(8), -r.IntN(3)
	g := randomGraph{unit: []float64{1, -1, 0.1, -0.1}[r.IntN(4)]}
	for range size {
		g.stop = append(g.stop, []float64{math.Inf(1), math.Inf(1), float64(r.IntN(9) - 4)}[r.IntN(3)])
	}
	for range r.IntN(3 * size) {
		g.arcs = append(g.arcs, arc{r.IntN(size), r.IntN(size), float64(lowest + r.IntN(5))})
	}
	return g
}

func (g randomGraph) problem() problem {
	arcs := slices.Clone(g.arcs)
	for i := range arcs {
		arcs[i].value *= g.unit
	}
	return problem{
		Moves:           along(arcs...),
		IsGoal:          func(s int) bool { return !math.IsInf(g.stop[s], 1) },
		Final:           func(s int) float64 { return g.stop[s] * g.unit },
		Maximize:        g.unit < 0,
		MovesCanImprove: true,
	}
}

// naiveFinishes lets round k find the best finishes of up to k moves. A cost
// that still falls once every simple path is covered falls for ever.
func (g randomGraph) naiveFinishes() (cost []float64, moves []int) {
	size := len(g.stop)
	cost, moves = slices.Clone(g.stop), make([]int, size)
	for round := 1; round <= 3*size; round++ {
		before := slices.Clone(cost)
		for _, a := range g.arcs {
			if c := a.value + before[a.to]; c < cost[a.from] {
				cost[a.from], moves[a.from] = c, round
				if round > size {
					cost[a.from], moves[a.from] = math.Inf(-1), 0
				}
			}
		}
	}
	return cost, moves
}

func (g randomGraph) reachable() []int {
	states := []int{0}
	for i := 0; i < len(states); i++ {
		for _, a := range g.arcs {
			if a.from == states[i] && !slices.Contains(states, a.to) {
				states = append(states, a.to)
			}
		}
	}
	return states
}

func TestRandomGraphsAgainstNaiveMethod(t *testing.T) {
	for seed := range uint64(2000) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			g := newRandomGraph(r)
			cost, moves := g.naiveFinishes()
			states := g.reachable()
			a, b := states[r.IntN(len(states))], states[r.IntN(len(states))]

			p, want := g.problem(), cost[0]*g.unit
			if got, err := searchtest.Optimum(p); err != nil || got != want && !(math.Abs(got-want) < 1e-9) {
				t.Fatalf("Optimum = %v, %v; want %v", got, err, want)
			}

			dominates := func(a, b int) bool { return cost[a] < cost[b] || cost[a] == cost[b] && moves[a] <= moves[b] }
			p.Bound = func(s int) float64 { return cost[s] * g.unit }
			p.Dominates = dominates
			wantError(t, searchtest.Check(p))

			if !dominates(a, b) {
				p.Dominates = func(x, y int) bool { return dominates(x, y) || x == a && y == b }
				wantError(t, searchtest.Check(p), "false Dominates")
			}

			if !math.IsInf(cost[a], 1) {
				bounds := slices.Clone(cost)
				bounds[a] = max(cost[a]+1, -1000)
				p.Bound = func(s int) float64 { return bounds[s] * g.unit }
				wantError(t, searchtest.Check(p), "inadmissible Bound", fmt.Sprintf("bound:\n  from %d\n", a))
			}

			pruned := g
			pruned.arcs = slices.DeleteFunc(slices.Clone(g.arcs), func(arc) bool { return r.IntN(4) == 0 })
			loss := searchtest.CheckPruning(pruned.problem(), p.Moves)
			invention := searchtest.CheckPruning(p, pruned.problem().Moves)
			if prunedCost, _ := pruned.naiveFinishes(); prunedCost[0] == cost[0] {
				wantError(t, loss)
				wantError(t, invention)
			} else {
				wantError(t, loss, "loses the optimum", "cannot match")
				wantError(t, invention, "invents a better plan", "cannot match")
			}
		})
	}
}
