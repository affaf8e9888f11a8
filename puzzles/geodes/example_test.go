package geodes_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fathom/fathom/puzzles/geodes"
	"github.com/fathom/fathom/search"
)

func ExampleSolve() {
	blueprint := geodes.Blueprint{
		Ore:      [4]int{geodes.Ore: 4, geodes.Clay: 2, geodes.Obsidian: 3, geodes.Geode: 2},
		Clay:     14,
		Obsidian: 7,
	}
	result, err := geodes.Solve(context.Background(), blueprint, 24, search.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Value, "geodes:", result.Status)
	fmt.Println("first, in minute", result.Plan[0].Minute, "a", result.Plan[0].Robot, "robot")
	// Output:
	// 9 geodes: optimal
	// first, in minute 3 a clay robot
}
