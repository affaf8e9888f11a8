package search_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fathom/fathom/search"
)

const variables = 6

// valueOf reads a state as variables of two bits each.
func valueOf(s, variable int) int { return s >> (2 * variable) & 3 }

// naiveIW returns the states that IW expands, in order.
func naiveIW(p problem, width int) []int {
	seen := map[[2]int]bool{}
	isNovel := func(s int) (novel bool) {
		for set := 1; set < 1<<variables; set++ {
			if bits.OnesCount(uint(set)) > width {
				continue
			}
			tuple := [2]int{set, 0}
			for variable := range variables {
				tuple[1] = 4*tuple[1] + set>>variable&1*valueOf(s, variable)
			}
			novel = novel || !seen[tuple]
			seen[tuple] = true
		}
		return novel
	}
	isNovel(p.Start)
	queue := []int{p.Start}
	for i := 0; i < len(queue); i++ {
		for _, m := range p.Moves(queue[i], nil) {
			if isNovel(m.Next) {
				queue = append(queue, m.Next)
			}
		}
	}
	return queue
}

func TestIWExpandsWhatTheTextbookDoes(t *testing.T) {
	for seed := range uint64(12) {
		scale := []int{1, -1, 1 << 20}[seed%3]
		p := problem{
			Moves: func(s int, moves []move) []move {
				random := rand.New(rand.NewPCG(seed, uint64(s)))
				for range 4 {
					moves = append(moves, move{Next: s ^ random.IntN(16)<<(2*random.IntN(variables-1)), Value: 1})
				}
				return moves
			},
			IsGoal: func(int) bool { return false },
			Atoms: func(s int, atoms []search.Atom) []search.Atom {
				// The order of the atoms varies, and one comes twice.
				for i := range variables + 1 {
					variable := (s + i) % variables
					atoms = append(atoms, search.Atom{Variable: variable * scale, Value: valueOf(s, variable) * scale})
				}
				return atoms
			},
		}
		for width := 1; width <= 4; width++ {
			t.Run(fmt.Sprintf("seed %d width %d", seed, width), func(t *testing.T) {
				var expanded []int
				watched := p
				watched.Moves = func(s int, moves []move) []move {
					expanded = append(expanded, s)
					return p.Moves(s, moves)
				}
				found := solve(t, watched, search.Options{Width: width})
				if want := naiveIW(p, width); !slices.Equal(expanded, want) {
					t.Errorf("expanded %v, want %v", expanded, want)
				}
				if found.Status != search.Unknown || found.Stop != search.Pruned {
					t.Errorf("%+v", found.Summary)
				}
			})
		}
	}
}

func TestRewardIWKeepsABetterWayToKnownAtoms(t *testing.T) {
	p := along(5, arc{0, 1, 1}, arc{0, 2, 7}, arc{1, 5, 0}, arc{2, 5, 0})
	p.Maximize, p.MovesCanImprove = true, true
	p.Atoms = func(s int, atoms []search.Atom) []search.Atom { return ownAtom((s+1)/2, atoms) }
	for algorithm, want := range map[search.Algorithm]float64{search.IW: 1, search.RewardIW: 7} {
		if found := solve(t, p, search.Options{Algorithm: algorithm, Width: 1}); found.Value != want {
			t.Errorf("%+v, want the value %v", found.Summary, want)
		}
	}
}
