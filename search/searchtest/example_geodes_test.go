package searchtest_test

import (
	"fmt"

	"github.com/fathom/fathom/search"
	"github.com/fathom/fathom/search/searchtest"
)

// amounts are of ore, clay and obsidian.
type amounts [3]int8

type factory struct {
	Minutes       int8 // left
	Robots, Stock amounts
}

type order = search.Move[factory, string]

const geode = 3

var blueprint = [...]struct {
	robot string
	price amounts
}{
	{"ore", amounts{1, 0, 0}},
	{"clay", amounts{2, 0, 0}},
	{"obsidian", amounts{2, 3, 0}},
	{"geode", amounts{1, 0, 3}},
}

// everyOrder plays one minute by the plain rules. A geode robot earns at once
// all the geodes that it will open.
func everyOrder(f factory, orders []order) []order {
	if f.Minutes == 0 {
		return orders
	}
	waited := f
	waited.Minutes--
	for resource, robots := range f.Robots {
		waited.Stock[resource] += robots
	}
	orders = append(orders, order{Action: "wait", Next: waited})
	for kind, design := range blueprint {
		build, affordable := order{Action: design.robot, Next: waited}, true
		for resource, price := range design.price {
			affordable = affordable && f.Stock[resource] >= price
			build.Next.Stock[resource] -= price
		}
		if kind == geode {
			build.Value = float64(waited.Minutes)
		} else {
			build.Next.Robots[kind]++
		}
		if affordable {
			orders = append(orders, build)
		}
	}
	return orders
}

// geodeFirst always builds a geode robot when it can.
func geodeFirst(f factory, orders []order) []order {
	for _, o := range everyOrder(f, nil) {
		if o.Action == "geode" {
			return append(orders, o)
		}
	}
	return everyOrder(f, orders)
}

// "Always build a geode robot when you can" sounds safe, and is not. Starting
// with one robot for each resource keeps the instance small.
func ExampleCheckPruning_geodes() {
	problem := search.Problem[factory, string]{
		Start:           factory{Minutes: 10, Robots: amounts{1, 1, 1}},
		Moves:           geodeFirst,
		IsGoal:          func(f factory) bool { return f.Minutes == 0 },
		Maximize:        true,
		MovesCanImprove: true,
	}
	fmt.Println(searchtest.CheckPruning(problem, everyOrder))
	// Output:
	// pruning loses the optimum: all moves reach 12, the pruned moves 11
	// the best plan begins:
	//   from {Minutes:10 Robots:[1 1 1] Stock:[0 0 0]}
	//   wait (0) -> {Minutes:9 Robots:[1 1 1] Stock:[1 1 1]}
	//   wait (0) -> {Minutes:8 Robots:[1 1 1] Stock:[2 2 2]}
	//   wait (0) -> {Minutes:7 Robots:[1 1 1] Stock:[3 3 3]}
	// the step that the pruned moves cannot match:
	//   from {Minutes:7 Robots:[1 1 1] Stock:[3 3 3]}
	//   obsidian (0) -> {Minutes:6 Robots:[1 1 2] Stock:[2 1 4]}
	// what the pruned moves offer there:
	//   from {Minutes:7 Robots:[1 1 1] Stock:[3 3 3]}
	//   geode (6) -> {Minutes:6 Robots:[1 1 1] Stock:[3 4 1]}
	// after that step, the best plan ends:
	//   from {Minutes:6 Robots:[1 1 2] Stock:[2 1 4]}
	//   geode (5) -> {Minutes:5 Robots:[1 1 2] Stock:[2 2 3]}
	//   geode (4) -> {Minutes:4 Robots:[1 1 2] Stock:[2 3 2]}
	//   wait (0) -> {Minutes:3 Robots:[1 1 2] Stock:[3 4 4]}
	//   geode (2) -> {Minutes:2 Robots:[1 1 2] Stock:[3 5 3]}
	//   geode (1) -> {Minutes:1 Robots:[1 1 2] Stock:[3 6 2]}
	//   wait (0) -> {Minutes:0 Robots:[1 1 2] Stock:[4 7 4]}
	//   stop
}
