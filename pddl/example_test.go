package pddl_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/fathom/fathom/pddl"
)

func ExampleSolve() {
	task, err := pddl.Load("../examples/courier/domain.pddl", "../examples/courier/problem.pddl")
	if err != nil {
		log.Fatal(err)
	}
	result, err := pddl.Solve(context.Background(), task, pddl.Options{Optimal: true, TimeLimit: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Value)
	fmt.Println(strings.Join(result.Plan, "\n"))
	// Output:
	// optimal 14
	// (collect cake depot)
	// (ride depot market)
	// (ride market castle)
	// (deliver cake castle)
	// (collect letter castle)
	// (ride castle market)
	// (deliver letter market)
}

func ExampleValidate() {
	task, err := pddl.Load("../examples/courier/domain.pddl", "../examples/courier/problem.pddl")
	if err != nil {
		log.Fatal(err)
	}
	value, err := pddl.Validate(task, "plan", strings.NewReader("(ride depot market)\n(collect cake depot)"))
	if invalid, ok := errors.AsType[*pddl.InvalidPlanError](err); ok {
		fmt.Printf("step %d: %s\n", invalid.Step, invalid.Reason)
		return
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("valid, at a cost of", value)
	// Output:
	// step 2: (collect cake depot) does not apply: the precondition (courier-at depot) is false
}
