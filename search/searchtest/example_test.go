package searchtest_test

import (
	"fmt"

	"github.com/fathom/fathom/search"
	"github.com/fathom/fathom/search/searchtest"
)

// change is the problem of paying an amount in the fewest coins.
func change(amount int, coins ...int) search.Problem[int, string] {
	return search.Problem[int, string]{
		Start: amount,
		Moves: func(owed int, moves []search.Move[int, string]) []search.Move[int, string] {
			for _, coin := range coins {
				if coin <= owed {
					moves = append(moves, search.Move[int, string]{Action: fmt.Sprint("pay ", coin), Next: owed - coin, Value: 1})
				}
			}
			return moves
		},
		IsGoal: func(owed int) bool { return owed == 0 },
	}
}

func ExampleCheck() {
	problem := change(10, 1, 3, 4)
	// Paying in fours and then in ones is one way, but not the best.
	problem.Bound = func(owed int) float64 { return float64(owed/4 + owed%4) }
	fmt.Println(searchtest.Check(problem))

	problem.Bound = func(owed int) float64 { return float64(owed) / 4 }
	fmt.Println(searchtest.Check(problem))
	// Output:
	// inadmissible Bound: it is 4 where the best finish is worth 3
	// the path to the state:
	//   from 10
	// the finish that beats the bound:
	//   from 10
	//   pay 3 (1) -> 7
	//   pay 3 (1) -> 4
	//   pay 4 (1) -> 0
	//   stop
	// <nil>
}

func ExampleCheck_dominance() {
	problem := change(4, 1, 3, 4)
	// Owing less is not always better.
	problem.Dominates = func(a, b int) bool { return a < b }
	fmt.Println(searchtest.Check(problem))
	// Output:
	// false Dominates(a, b): the best finish is worth 2 from a, but 1 from b
	// the path to a:
	//   from 4
	//   pay 1 (1) -> 3
	//   pay 1 (1) -> 2
	// the path to b:
	//   from 4
	// the best finish from a:
	//   from 2
	//   pay 1 (1) -> 1
	//   pay 1 (1) -> 0
	//   stop
	// the best finish from b:
	//   from 4
	//   pay 4 (1) -> 0
	//   stop
}

func ExampleOptimum() {
	fmt.Println(searchtest.Optimum(change(6, 1, 3, 4)))
	fmt.Println(searchtest.Optimum(change(5, 3, 4)))
	// Output:
	// 2 <nil>
	// +Inf <nil>
}
