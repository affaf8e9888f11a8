package searchtest_test

import (
	"math"
	"strings"
	"testing"

	"github.com/fathom/fathom/search"
	"github.com/fathom/fathom/search/searchtest"
)

type (
	problem = search.Problem[int, string]
	move    = search.Move[int, string]
)

type arc struct {
	from, to int
	value    float64
}

func along(arcs ...arc) func(int, []move) []move {
	return func(s int, moves []move) []move {
		for _, a := range arcs {
			if a.from == s {
				moves = append(moves, move{Action: "go", Next: a.to, Value: a.value})
			}
		}
		return moves
	}
}

// toNine is the problem of going from 0 to 9.
func toNine(arcs ...arc) problem {
	return problem{Moves: along(arcs...), IsGoal: func(s int) bool { return s == 9 }}
}

// wantError wants an error that holds each of the texts, or none without texts.
func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if (err != nil) != (len(texts) > 0) {
		t.Fatalf("got error %v, want %q", err, texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%q is missing from:\n%v", text, err)
		}
	}
}

func TestCheck(t *testing.T) {
	type setting func(*problem)
	improving := func(p *problem) { p.MovesCanImprove = true }
	maximize := func(p *problem) { p.Maximize = true }
	allGoals := func(p *problem) { p.IsGoal = func(int) bool { return true } }
	apart := func(p *problem) { p.Group = func(s int) uint64 { return uint64(s) } }
	oneBeatsTwo := func(p *problem) { p.Dominates = func(a, b int) bool { return a == 1 && b == 2 } }
	table := func(values map[int]float64) func(int) float64 { return func(s int) float64 { return values[s] } }
	bound := func(values map[int]float64) setting { return func(p *problem) { p.Bound = table(values) } }
	final := func(values map[int]float64) setting { return func(p *problem) { p.Final = table(values) } }
	inf := math.Inf(1)
	line := []arc{{0, 1, 2}, {1, 9, 3}}
	fork := func(arcs ...arc) []arc { return append(arcs, arc{0, 1, 0}, arc{0, 2, 0}) }

	for _, c := range []struct {
		name     string
		arcs     []arc
		settings []setting
		want     []string
	}{
		{"exact bound", line, []setting{bound(map[int]float64{0: 5, 1: 3})}, nil},
		{"high bound", line, []setting{bound(map[int]float64{1: 4})},
			[]string{"it is 4 where the best finish is worth 3", "from 0\n  go (2) -> 1", "from 1\n  go (3) -> 9\n  stop"}},
		{"low bound on rewards", line, []setting{maximize, improving, bound(map[int]float64{0: 4, 1: 3})}, []string{"it is 4 where"}},
		{"NaN bound", line, []setting{bound(map[int]float64{1: math.NaN()})}, []string{"Bound is NaN", "-> 1"}},
		{"false dead end", line, []setting{bound(map[int]float64{1: inf})}, []string{"it is +Inf"}},
		{"true dead end", fork(arc{1, 9, 1}), []setting{bound(map[int]float64{2: inf})}, nil},
		{"bound forgets Final", line, []setting{final(map[int]float64{9: -1}), bound(nil)}, []string{"worth -1", "stop (-1)"}},
		{"bound stops at a goal", []arc{{0, 1, 1}}, []setting{allGoals, final(map[int]float64{1: -5}), bound(map[int]float64{1: -5})},
			[]string{"worth -4", "stop (-5)"}},
		{"rounded bound", []arc{{0, 9, 0.3}}, []setting{bound(map[int]float64{0: math.Nextafter(0.3, 1), 9: 1e-17})}, nil},
		{"tiny values", []arc{{0, 9, 1e-15}}, []setting{bound(map[int]float64{0: 2e-15})}, []string{"inadmissible"}},
		{"huge values", []arc{{0, 9, 1e15}}, []setting{bound(map[int]float64{0: 1e15 + 1})}, []string{"1000000000000001"}},
		{"improving cycle", []arc{{0, 1, 1}, {1, 2, 1}, {2, 1, -2}, {2, 9, 1}}, []setting{improving, bound(nil)},
			[]string{"worth -Inf", "improving cycle", "go (-2) -> 1", "-> 9\n  stop"}},
		{"improving cycle without a goal", []arc{{0, 9, 1}, {0, 1, 1}, {1, 1, -1}}, []setting{improving, bound(nil)}, nil},
		{"cycle that sums to zero", []arc{{0, 1, -0.1}, {1, 2, -0.2}, {2, 0, 0.3}, {0, 9, 0}},
			[]setting{improving, bound(map[int]float64{0: -1})}, nil},

		{"negative cost", []arc{{0, 1, 1}, {1, 9, -1}}, nil, []string{"MovesCanImprove", "go (-1) -> 9"}},
		{"reward", line, []setting{maximize}, []string{"MovesCanImprove", "go (2) -> 1"}},
		{"infinite move", []arc{{0, 1, 1}, {1, 9, inf}}, nil, []string{"not finite", "-> 1", "go (+Inf) -> 9"}},
		{"NaN move", []arc{{0, 9, math.NaN()}}, nil, []string{"value is NaN"}},
		{"NaN Final", line, []setting{final(map[int]float64{9: math.NaN()})}, []string{"Final is NaN", "-> 9"}},
		{"no goal test", line, []setting{func(p *problem) { p.IsGoal = nil }}, []string{"needs Moves and IsGoal"}},

		{"true dominance", fork(arc{1, 9, 1}, arc{2, 9, 1}), []setting{oneBeatsTwo}, nil},
		{"dominance by a worse state", fork(arc{1, 9, 2}, arc{2, 9, 1}), []setting{oneBeatsTwo}, []string{"2 from a, but 1 from b"}},
		{"dominance by a dead end", fork(arc{2, 9, 1}), []setting{oneBeatsTwo}, []string{"from a: none"}},
		{"dominance in more moves", fork(arc{1, 2, 0}, arc{2, 9, 1}), []setting{oneBeatsTwo}, []string{"from a (2) than from b (1)"}},
		{"dominance across groups", fork(arc{1, 9, 2}, arc{2, 9, 1}), []setting{oneBeatsTwo, apart}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := toNine(c.arcs...)
			for _, set := range c.settings {
				set(&p)
			}
			wantError(t, searchtest.Check(p), c.want...)
		})
	}
}

func TestKeyIdentifiesStates(t *testing.T) {
	type swap = search.Move[*[]byte, string]
	err := searchtest.Check(search.Problem[*[]byte, string]{
		Start: &[]byte{2, 1},
		Moves: func(s *[]byte, moves []swap) []swap {
			return append(moves, swap{Action: "swap", Next: &[]byte{(*s)[1], (*s)[0]}, Value: 1})
		},
		IsGoal: func(s *[]byte) bool { return (*s)[0] == 1 },
		Bound:  func(*[]byte) float64 { return 2 },
		Key:    func(s *[]byte, key []byte) []byte { return append(key, *s...) },
	})
	wantError(t, err, "swap (1) -> &[1 2]")
}

// ring is one long cycle, with the goal just behind the start.
func ring(size int, value float64) problem {
	return problem{
		Moves: func(s int, moves []move) []move {
			return append(moves, move{Action: "go", Next: (s + 1) % size, Value: value})
		},
		IsGoal:          func(s int) bool { return s == size-1 },
		MovesCanImprove: true,
	}
}

// Anything quadratic would take minutes here.
func TestLongCycles(t *testing.T) {
	for value, want := range map[float64]string{1: "worth 199999", -1: "improving cycle"} {
		p := ring(200_000, value)
		p.Bound = func(int) float64 { return 1e6 }
		wantError(t, searchtest.Check(p), want, "more moves ...")
	}
}

func TestLargeInstancesAreRefused(t *testing.T) {
	wantError(t, searchtest.Check(ring(math.MaxInt, 1)), "2 million states", "smaller")

	p := ring(100_000, 1)
	p.Dominates = func(a, b int) bool { return a > b }
	wantError(t, searchtest.Check(p), "pairs", "smaller")
	p.Group = func(s int) uint64 { return uint64(s / 10) }
	wantError(t, searchtest.Check(p))
}

func TestCheckPruning(t *testing.T) {
	diamond := []arc{{0, 1, 1}, {0, 2, 1}, {1, 3, 1}, {2, 3, 1}, {3, 9, 1}, {3, 4, 1}, {4, 9, 1}}
	for _, c := range []struct {
		name        string
		all, pruned []arc
		want        []string
	}{
		{"broken symmetry", diamond, []arc{{0, 2, 1}, {2, 3, 1}, {3, 9, 1}}, nil},
		{"joined moves", diamond, []arc{{0, 3, 2}, {3, 9, 1}}, nil},
		{"loss after a broken symmetry", diamond, []arc{{0, 2, 1}, {2, 3, 1}, {3, 4, 1}, {4, 9, 1}},
			[]string{"loses the optimum: all moves reach 3, the pruned moves 4", "cannot match:\n  from 3\n  go (1) -> 9"}},
		{"loss after joined moves", diamond, []arc{{0, 3, 2}},
			[]string{"no way to a goal", "-> 1\n  go (1) -> 3", "cannot match:\n  from 3\n"}},
		{"loss on a free cycle", []arc{{0, 1, 0}, {1, 0, 0}, {1, 9, 1}}, []arc{{0, 1, 0}, {1, 0, 0}},
			[]string{"cannot match:\n  from 1\n  go (1) -> 9"}},
		{"lost improving cycle", []arc{{0, 1, 1}, {1, 1, -1}, {1, 9, 1}}, []arc{{0, 1, 1}, {1, 9, 1}},
			[]string{"improving cycle", "cannot match:\n  from 1\n  go (-1) -> 1"}},
		{"invented move", diamond, []arc{{0, 1, 1}, {1, 9, 1}},
			[]string{"invents a better plan", "the rules cannot match:\n  from 1\n  go (1) -> 9"}},
		{"faulty rules", []arc{{0, 9, math.NaN()}}, diamond, []string{"with all moves: a move's value is NaN"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantError(t, searchtest.CheckPruning(toNine(c.pruned...), along(c.all...)), c.want...)
		})
	}
}
