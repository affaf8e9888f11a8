package burrow_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/fathom/fathom/puzzles/burrow"
	"github.com/fathom/fathom/search"
)

func ExampleSolve() {
	start, err := burrow.Read("example", strings.NewReader(`
		#############
		#...........#
		###B#C#B#D###
		  #A#D#C#A#
		  #########`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := burrow.Solve(context.Background(), start, search.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Value, "energy:", result.Status)
	// Output: 12521 energy: optimal
}
