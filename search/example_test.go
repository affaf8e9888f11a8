package search_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/fathom/fathom/search"
)

// Measure 4 litres with a jug of 3 and a jug of 5.
func ExampleSolve() {
	type jugs struct{ small, large int }
	type move = search.Move[jugs, string]

	result, err := search.Solve(context.Background(), search.Problem[jugs, string]{
		Start: jugs{0, 0},
		Moves: func(j jugs, moves []move) []move {
			up, down := min(j.small, 5-j.large), min(j.large, 3-j.small)
			return append(moves,
				move{Action: "fill small", Next: jugs{3, j.large}, Value: 1},
				move{Action: "fill large", Next: jugs{j.small, 5}, Value: 1},
				move{Action: "empty small", Next: jugs{0, j.large}, Value: 1},
				move{Action: "empty large", Next: jugs{j.small, 0}, Value: 1},
				move{Action: "pour into large", Next: jugs{j.small - up, j.large + up}, Value: 1},
				move{Action: "pour into small", Next: jugs{j.small + down, j.large - down}, Value: 1},
			)
		},
		IsGoal: func(j jugs) bool { return j.large == 4 },
	}, search.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Value)
	for _, m := range result.Plan {
		fmt.Println(m.Action, m.Next)
	}
	// Output:
	// optimal 6
	// fill large {0 5}
	// pour into small {3 2}
	// empty small {0 2}
	// pour into small {2 0}
	// fill large {2 5}
	// pour into small {3 4}
}

// Pack the most valuable knapsack. Bound and Dominates only make the proof faster.
func ExampleSolve_maximize() {
	items := []struct {
		name          string
		weight, value float64
	}{{"map", 1, 6}, {"stove", 5, 20}, {"tent", 6, 21}, {"rope", 4, 13}, {"book", 3, 3}} // by value per weight
	type knapsack struct {
		next int // the item to decide on
		room float64
	}
	type move = search.Move[knapsack, string]

	result, err := search.Solve(context.Background(), search.Problem[knapsack, string]{
		Start: knapsack{room: 10},
		Moves: func(k knapsack, moves []move) []move {
			if k.next == len(items) {
				return moves
			}
			item := items[k.next]
			if item.weight <= k.room {
				moves = append(moves, move{Action: "take " + item.name, Next: knapsack{k.next + 1, k.room - item.weight}, Value: item.value})
			}
			return append(moves, move{Action: "leave " + item.name, Next: knapsack{k.next + 1, k.room}})
		},
		IsGoal:          func(k knapsack) bool { return k.next == len(items) },
		Maximize:        true,
		MovesCanImprove: true,
		// At best, all the room is filled at the rate of the next item.
		Bound: func(k knapsack) float64 {
			if k.next == len(items) {
				return 0
			}
			return k.room * items[k.next].value / items[k.next].weight
		},
		// With the same items to come, more room never hurts.
		Group:     func(k knapsack) uint64 { return uint64(k.next) },
		Dominates: func(a, b knapsack) bool { return a.room >= b.room },
	}, search.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Value)
	for _, m := range result.Plan {
		fmt.Println(m.Action)
	}
	// Output:
	// optimal 39
	// take map
	// take stove
	// leave tent
	// take rope
	// leave book
}

// Sort a stack of pancakes by flipping its top. A slice cannot be compared with
// ==, so the state is a pointer, and Key says what identifies it.
func ExampleProblem_key() {
	type stack struct{ sizes []int }
	type move = search.Move[*stack, int]

	result, err := search.Solve(context.Background(), search.Problem[*stack, int]{
		Start: &stack{[]int{3, 1, 4, 2}},
		Key:   func(s *stack, key []byte) []byte { return fmt.Append(key, s.sizes) },
		Moves: func(s *stack, moves []move) []move {
			for top := 2; top <= len(s.sizes); top++ {
				flipped := slices.Clone(s.sizes) // the search still holds s
				slices.Reverse(flipped[:top])
				moves = append(moves, move{Action: top, Next: &stack{flipped}, Value: 1})
			}
			return moves
		},
		IsGoal: func(s *stack) bool { return slices.IsSorted(s.sizes) },
	}, search.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range result.Plan {
		fmt.Println("flip", m.Action, m.Next.sizes)
	}
	// Output:
	// flip 2 [1 3 4 2]
	// flip 3 [4 3 1 2]
	// flip 4 [2 1 3 4]
	// flip 2 [1 2 3 4]
}

// Pay 30 in as few coins as possible, and hear of each better way at once.
func ExamplePlans() {
	type move = search.Move[int, int]
	change := search.Problem[int, int]{
		Start: 30,
		Moves: func(owed int, moves []move) []move {
			for _, coin := range []int{25, 10, 1} {
				if coin <= owed {
					moves = append(moves, move{Action: coin, Next: owed - coin, Value: 1})
				}
			}
			return moves
		},
		IsGoal: func(owed int) bool { return owed == 0 },
		Bound:  func(owed int) float64 { return float64((owed + 24) / 25) },
	}
	for result, err := range search.Plans(context.Background(), change, search.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %v coins, and at least %v\n", result.Status, result.Value, result.Bound)
	}
	// Output:
	// feasible: 6 coins, and at least 2
	// feasible: 3 coins, and at least 2
	// optimal: 3 coins, and at least 3
}

// A single pass of Iterated Width says how much it may have missed. Without a
// Width, it goes on until its plan meets its bound.
func ExampleSolve_iteratedWidth() {
	type cell struct{ x, y int }
	type move = search.Move[cell, string]
	// Getting 3 east costs less further north, but width 1 drops (1, 1): neither
	// its x nor its y is new.
	walk := search.Problem[cell, string]{
		Moves: func(c cell, moves []move) []move {
			if c.y == 1 {
				return append(moves, move{Action: "east", Next: cell{c.x + 1, 1}, Value: 1})
			}
			return append(moves,
				move{Action: "east", Next: cell{c.x + 1, 0}, Value: 3},
				move{Action: "north", Next: cell{c.x, 1}, Value: 1})
		},
		IsGoal: func(c cell) bool { return c.x == 3 },
		Bound:  func(c cell) float64 { return float64(3 - c.x) },
		Atoms: func(c cell, atoms []search.Atom) []search.Atom {
			return append(atoms, search.Atom{Variable: 0, Value: c.x}, search.Atom{Variable: 1, Value: c.y})
		},
	}
	for _, options := range []search.Options{{Algorithm: search.IW, Width: 1}, {Algorithm: search.IW}} {
		result, err := search.Solve(context.Background(), walk, options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: value %v, bound %v\n", result.Status, result.Value, result.Bound)
	}
	// Output:
	// feasible: value 9, bound 4
	// optimal: value 4, bound 4
}
