package burrow

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fathom/fathom/search"
	"github.com/fathom/fathom/search/searchtest"
)

// plainSteps lists the moves that the rules allow, cell by cell. It leaves out
// only those of someone at home with no other kind beneath, unless restless.
func plainSteps(b *Burrow, restless bool) (steps []Step) {
	var origins, ends []Cell
	for column := range b.hallwayLength() {
		cell := Cell{0, column}
		if !b.isDoor(column) {
			if b.cells[0][column] == empty {
				ends = append(ends, cell)
			} else {
				origins = append(origins, cell)
			}
			continue
		}
		settled := true
		for cell.Row = b.depth; cell.Row > 0 && b.cells[cell.Row][column] != empty; cell.Row-- {
			settled = settled && door(b.cells[cell.Row][column].home()) == column
		}
		if cell.Row > 0 && settled {
			ends = append(ends, cell)
		}
		if cell.Row < b.depth && (restless || !settled) {
			origins = append(origins, Cell{cell.Row + 1, column})
		}
	}
	for _, from := range origins {
		mover := b.cells[from.Row][from.Column]
		for _, to := range ends {
			if to.Row == 0 && from.Row == 0 || to.Row > 0 && (to.Column != door(mover.home()) || to.Column == from.Column) {
				continue
			}
			step, at := Step{from, to, mover.energy()}, from.toward(to)
			for ; at != to && b.cells[at.Row][at.Column] == empty; at = at.toward(to) {
				step.Energy += mover.energy()
			}
			if at == to {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

func (b Burrow) after(step Step) Burrow {
	b.cells[step.To.Row][step.To.Column], b.cells[step.From.Row][step.From.Column] = b.cells[step.From.Row][step.From.Column], empty
	return b
}

// plainRules holds the least energy that sorts a position, by trying every move.
type plainRules map[Burrow]float64

func (known plainRules) leastEnergy(b Burrow) float64 {
	least, found := known[b]
	if found || b.Sorted() {
		return least
	}
	least = math.Inf(1)
	for _, step := range plainSteps(&b, false) {
		least = min(least, float64(step.Energy)+known.leastEnergy(b.after(step)))
	}
	known[b] = least
	return least
}

// randomBurrow is a sorted burrow after some swaps, mostly near the top, and then
// some moves, be they wise or not.
func randomBurrow(random *rand.Rand, rooms, depth, swaps, moves int) Burrow {
	b := Burrow{rooms: rooms, depth: depth}
	for room := range rooms {
		for row := 1; row <= depth; row++ {
			b.cells[row][door(room)] = kind(room + 1)
		}
	}
	anyone := func() *kind { return &b.cells[1+random.IntN(1+random.IntN(depth))][door(random.IntN(rooms))] }
	for range swaps {
		x, y := anyone(), anyone()
		*x, *y = *y, *x
	}
	for range moves {
		if steps := plainSteps(&b, true); len(steps) > 0 {
			b = b.after(steps[random.IntN(len(steps))])
		}
	}
	return b
}

// prove returns the least energy, once its plan has been played by the rules.
func prove(t *testing.T, start Burrow, algorithm search.Algorithm) float64 {
	t.Helper()
	result, err := Solve(t.Context(), start, search.Options{Algorithm: algorithm, Until: search.Proof})
	if err != nil || result.Value != result.Bound {
		t.Fatalf("%+v, %v for\n%v", result.Summary, err, start)
	}
	b, total := start, 0
	for _, step := range result.Plan {
		var energy int
		if b, energy, err = b.Move(step.From, step.To); err != nil || energy != step.Energy {
			t.Fatalf("%s: %+v takes %d energy (%v), in the plan for\n%v", algorithm, step, energy, err, start)
		}
		total += energy
	}
	if result.HasPlan() && (!b.Sorted() || float64(total) != result.Value) {
		t.Fatalf("%s: %d of %v energy lead from\n%vto\n%v", algorithm, total, result.Value, start, b)
	}
	return result.Value
}

// checkStates holds the bound of every state that the model reaches, and what its
// moves make of that state, to the plain rules.
func checkStates(t *testing.T, start Burrow, rules plainRules) {
	t.Helper()
	m := newModel(start)
	finishes := map[state]float64{m.sorted: 0}
	var finish func(s state, path []move) float64
	finish = func(s state, path []move) float64 {
		least, known := finishes[s]
		if known {
			return least
		}
		least = math.Inf(1)
		for _, next := range m.moves(s, nil) {
			least = min(least, next.Value+finish(next.Next, append(path, next)))
		}
		b := start
		for _, step := range m.steps(path) {
			b = b.after(step)
		}
		if want := rules.leastEnergy(b); least != want || m.bound(s) > want {
			t.Fatalf("the model takes %v with a bound of %v, and the rules %v, for\n%v", least, m.bound(s), want, b)
		}
		finishes[s] = least
		return least
	}
	finish(m.start, nil)
}

func TestModelMatchesThePlainRules(t *testing.T) {
	solvable := map[bool]int{}
	for _, test := range []struct{ rooms, depth, swaps, moves, burrows int }{
		{2, 1, 1, 2, 20},
		{2, 3, 9, 0, 40},
		{2, 6, 5, 1, 100},
		{2, MaxDepth, 3, 1, 40},
		{3, 2, 9, 0, 20},
		{3, 3, 9, 1, 60},
		{3, 5, 4, 1, 40},
		{4, 2, 9, 1, 30},
		{4, 4, 20, 2, 100},
		{4, 3, 3, 1, 20},
		{5, 1, 9, 1, 20},
		{5, 2, 9, 2, 40},
		{5, 6, 4, 3, 100},
	} {
		random := rand.New(rand.NewPCG(uint64(test.rooms), uint64(test.depth)))
		for i := range test.burrows {
			b, rules := randomBurrow(random, test.rooms, test.depth, test.swaps, test.moves+i%3), plainRules{}
			checkStates(t, b, rules)
			want := rules.leastEnergy(b)
			solvable[!math.IsInf(want, 1)]++
			for _, algorithm := range search.Algorithms() {
				if got := prove(t, b, algorithm); got != want {
					t.Fatalf("%s takes %v, want %v, for\n%v", algorithm, got, want, b)
				}
			}
		}
	}
	if solvable[true] < 100 || solvable[false] < 100 {
		t.Errorf("the burrows are one-sided: solvable %v", solvable)
	}
}

// This takes every pair of cells to Burrow.Move, so it assumes nothing at all.
func TestThoseAtHomeNeedNeverLeave(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 12 {
		start := randomBurrow(random, 2, 2, 3, i%4)
		var cells []Cell
		for index := range (start.depth + 1) * start.hallwayLength() {
			if cell := (Cell{index / start.hallwayLength(), index % start.hallwayLength()}); start.contains(cell) {
				cells = append(cells, cell)
			}
		}
		want, err := searchtest.Optimum(search.Problem[Burrow, Step]{
			Start: start, IsGoal: Burrow.Sorted,
			Moves: func(b Burrow, moves []search.Move[Burrow, Step]) []search.Move[Burrow, Step] {
				for _, from := range cells {
					for _, to := range cells {
						if next, energy, err := b.Move(from, to); err == nil {
							moves = append(moves, search.Move[Burrow, Step]{Next: next, Value: float64(energy)})
						}
					}
				}
				return moves
			},
		})
		if got := prove(t, start, ""); err != nil || got != want {
			t.Fatalf("got %v, want %v (%v), for\n%v", got, want, err, start)
		}
	}
}

func TestBoundHoldsInLargerBurrows(t *testing.T) {
	for seed := range uint64(20) {
		b := randomBurrow(rand.New(rand.NewPCG(seed, 0)), 4+int(seed%2), 2+int(seed%5), 8, 0)
		if err := searchtest.Check(newModel(b).problem()); err != nil {
			t.Fatalf("%v\nfor\n%v", err, b)
		}
	}
}

func TestKnownAnswers(t *testing.T) {
	for _, test := range []struct {
		hallway, rows string
		want          float64
	}{
		{"...........", "BCBD ADCA", 12521},
		{"...........", "BCBD DCBA DBAC ADCA", 44169},
		{"...........", "ABCD ABCD", 0},
		{"...........", "BDBD ACCC ABBC ABCD ABAD ADCD", 30992},
		{".............", "BCCAB AAEEE CEBDD ABDCD", 371929},
		{".D.....A.B.", ".B.. DCBA DBAC CDCA", math.Inf(1)},
	} {
		wall := strings.Repeat("#", len(test.hallway)+2)
		lines := []string{wall, "#" + test.hallway + "#"}
		for row := range strings.FieldsSeq(test.rows) {
			lines = append(lines, "###"+strings.Join(strings.Split(row, ""), "#")+"###")
		}
		b, err := Read("in", strings.NewReader(strings.Join(append(lines, wall), "\n")))
		if err != nil {
			t.Fatal(err)
		}
		for _, algorithm := range search.Algorithms() {
			if got := prove(t, b, algorithm); got != test.want {
				t.Errorf("%s takes %v, want %v, for\n%v", algorithm, got, test.want, b)
			}
		}
	}
}

func TestSolveRefusesTheZeroBurrow(t *testing.T) {
	if _, err := Solve(t.Context(), Burrow{}, search.Options{}); err == nil {
		t.Error("a burrow without rooms is accepted")
	}
}
