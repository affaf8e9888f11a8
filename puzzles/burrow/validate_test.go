package burrow_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/fathom/fathom/puzzles/burrow"
)

const handSolution = `# in every spelling
1,6 0,3
C 1,4 -> 1,6  400
d: (2, 4) to (0, 5)
[0,3] → [2,4]   # home
1,2-1,4
1,8 0,7
2,8 0,9
0,7 2,8
0,5 1,8
0,9 1,2
`

func TestCheckTalliesASolution(t *testing.T) {
	steps, err := burrow.Validate(readDrawn(t, drawnStart), "in", strings.NewReader(handSolution))
	energy := 0
	for _, step := range steps {
		energy += step.Energy
	}
	if err != nil || energy != 12521 {
		t.Errorf("got %d energy, %v", energy, err)
	}
}

func TestCheckNamesTheFirstIllegalMove(t *testing.T) {
	for moves, want := range map[string]string{
		"1,3 0,0":                              "in:1:1: move 1: there is no cell 1,3",
		"1,2 0,11":                             "there is no cell 0,11",
		"0,0 1,2":                              "nobody is at 0,0",
		"1,2 1,2":                              "already at",
		"1,2 0,4":                              "before a door",
		"2,2 0,0":                              "B is in the way at 1,2",
		"1,2 0,3\n1,4 0,1":                     "in:2:1: move 2: C cannot reach 0,1: B is in the way at 0,3",
		"1,2 0,3\n0,3 0,1":                     "next move must be into its room",
		"1,2 0,0\n2,2 1,2":                     "within a room",
		"1,2 0,0\n1,4 1,2":                     "only its own room, in column 6",
		"1,4 0,0\n1,2 1,4":                     "while D is in it",
		"1,4 0,0\n2,4 0,1\n1,2 1,4":            "back of its room",
		"A 1,2 0,0":                            "is B, not A",
		"1,2 0,0 20":                           "takes 30 energy",
		"1,2 0,0":                              "in:1:1: the moves leave the burrow unsorted: B at 0,0",
		`{"plan":[{"from":[0,0],"to":[1,2]}]}`: "in:1:10: move 1: nobody",
	} {
		_, err := burrow.Validate(readDrawn(t, drawnStart), "in", strings.NewReader(moves))
		if invalid, ok := errors.AsType[*burrow.InvalidPlanError](err); !ok || !strings.Contains(invalid.Error(), want) {
			t.Errorf("%q: want %q, got %v", moves, want, err)
		}
	}
}

func TestCheckRefusesMalformedMoves(t *testing.T) {
	for moves, want := range map[string]string{
		"1,2":                     "in:1:4: expected a cell",
		"1 2 0 0":                 "in:1:1: expected a cell",
		"1,2 0,0 1,4 0,1":         "expected the end of the line",
		`{"plan": null}`:          "expected a list of steps",
		`{"plan": [{"from":[]}]}`: "in:1:11: expected a step",
		`{"plan": [}`:             "in:1:11: malformed JSON",
	} {
		_, err := burrow.Validate(readDrawn(t, drawnStart), "in", strings.NewReader(moves))
		if _, invalid := errors.AsType[*burrow.InvalidPlanError](err); err == nil || invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", moves, want, err)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(handSolution)
	f.Add(`{"plan":[{"from":[1,6],"to":[0,3],"energy":40}]}`)
	start := readDrawn(f, drawnStart)
	f.Fuzz(func(t *testing.T, moves string) {
		steps, verdict := burrow.Validate(start, "in", strings.NewReader(moves))
		if verdict != nil && !strings.HasPrefix(verdict.Error(), "in:") {
			t.Fatalf("no position in %q", verdict)
		}
		b := start
		for _, step := range steps {
			next, _, err := b.Move(step.From, step.To)
			if err != nil {
				t.Fatal(err)
			}
			b = readDrawn(t, next.String()) // every position reached is a legal one
		}
		if verdict == nil && !b.Sorted() {
			t.Fatalf("valid, but ends in\n%s", b)
		}
	})
}
