package benchmarks

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/fathom/fathom/search"
)

const side = 1000

// A grid says which cells are walls. A quarter are, at random, and two long
// walls force a detour, so that A* has to look at most of the cells.
type grid []bool

func newGrid() grid {
	random := rand.New(rand.NewPCG(1, 2))
	walls := make(grid, side*side)
	for cell := range walls {
		x, y := cell%side, cell/side
		nearCorner := x+y < 10 || x+y > 2*side-12
		walls[cell] = random.IntN(4) == 0 && !nearCorner || x == side/3 && y < side*9/10 || x == side*2/3 && y > side/10
	}
	return walls
}

const target = side*side - 1

func (g grid) neighbours(cell int32, visit func(int32)) {
	x, y := cell%side, cell/side
	if x > 0 && !g[cell-1] {
		visit(cell - 1)
	}
	if x < side-1 && !g[cell+1] {
		visit(cell + 1)
	}
	if y > 0 && !g[cell-side] {
		visit(cell - side)
	}
	if y < side-1 && !g[cell+side] {
		visit(cell + side)
	}
}

func manhattan(cell int32) float64 { return float64(2*side - 2 - cell%side - cell/side) }

func (g grid) withFathom(b *testing.B) search.Summary {
	b.Helper()
	type move = search.Move[int32, struct{}]
	result, err := search.Solve(b.Context(), search.Problem[int32, struct{}]{
		Moves: func(cell int32, moves []move) []move {
			g.neighbours(cell, func(next int32) { moves = append(moves, move{Next: next, Value: 1}) })
			return moves
		},
		IsGoal: func(cell int32) bool { return cell == target },
		Bound:  manhattan,
	}, search.Options{})
	if err != nil || result.Status != search.Optimal {
		b.Fatal(result.Status, err)
	}
	return result.Summary
}

// From, Edge and Weight show the grid to gonum without building a graph, which
// is its faster way.
func (g grid) From(cell int64) graph.Nodes {
	nodes := make([]graph.Node, 0, 4)
	g.neighbours(int32(cell), func(next int32) { nodes = append(nodes, simple.Node(next)) })
	return iterator.NewOrderedNodes(nodes)
}

func (grid) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}

func (grid) Weight(_, _ int64) (float64, bool) { return 1, true }

func BenchmarkGrid(b *testing.B) {
	g := newGrid()
	first := g.withFathom(b)
	b.Run("fathom", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			g.withFathom(b)
		}
		const stateBytes = 4
		b.ReportMetric(float64(first.Expanded), "expanded")
		b.ReportMetric(float64(first.PeakBytes)/float64(first.Stored)-stateBytes, "B/node")
	})
	b.Run("gonum", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			paths, expanded := path.AStar(simple.Node(0), simple.Node(target), g,
				func(from, _ graph.Node) float64 { return manhattan(int32(from.ID())) })
			if _, length := paths.To(target); length != first.Value {
				b.Fatalf("gonum's path has length %v, Fathom's %v", length, first.Value)
			}
			b.ReportMetric(float64(expanded), "expanded")
		}
	})
}
