package geodes

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// A Timeline is a build order played out: it has the end of each minute, the first at index 0.
type Timeline []Holdings

// Holdings are the robots and the stock of each kind, indexed by Robot.
type Holdings struct {
	Robots, Stock [4]int
}

func startHoldings() Holdings { return Holdings{Robots: [4]int{Ore: 1}} }

// Replay plays a build order by the plain rules, and refuses one that breaks them.
func Replay(blueprint Blueprint, minutes int, plan []Build) (Timeline, error) {
	var timeline Timeline
	now := startHoldings()
	for minute := 1; minute <= minutes; minute++ {
		working := now.Robots
		if len(plan) > 0 && plan[0].Minute == minute {
			if err := now.pay(blueprint, plan[0].Robot); err != nil {
				return nil, fmt.Errorf("minute %d: %w", minute, err)
			}
			plan = plan[1:]
		}
		for resource, count := range working {
			now.Stock[resource] += count
		}
		timeline = append(timeline, now)
	}
	if len(plan) > 0 {
		return nil, fmt.Errorf("minute %d: builds must be in order, one a minute, in minutes 1 to %d", plan[0].Minute, minutes)
	}
	return timeline, nil
}

func (h *Holdings) pay(blueprint Blueprint, robot Robot) error {
	var price [Geode + 1]int
	switch robot {
	case Ore, Clay:
	case Obsidian:
		price[Clay] = blueprint.Clay
	case Geode:
		price[Obsidian] = blueprint.Obsidian
	default:
		return fmt.Errorf("there is no %s", robot)
	}
	price[Ore] = blueprint.Ore[robot]
	for resource, cost := range price {
		if cost > h.Stock[resource] {
			return fmt.Errorf("the %s robot costs %d %s, and the stock is %d", robot, cost, Robot(resource), h.Stock[resource])
		}
		h.Stock[resource] -= cost
	}
	h.Robots[robot]++
	return nil
}

// Geodes is the number opened by the end.
func (t Timeline) Geodes() int {
	if len(t) == 0 {
		return 0
	}
	return t[len(t)-1].Stock[Geode]
}

// String draws a row for the end of each minute: the robot built, and for each
// resource the stock and, in brackets, the robots that collect it.
func (t Timeline) String() string {
	var picture strings.Builder
	table := tabwriter.NewWriter(&picture, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "Minute\tBuild\tOre\tClay\tObsidian\tGeodes\t\n")
	before := startHoldings()
	for i, end := range t {
		built := ""
		for robot := Ore; robot <= Geode; robot++ {
			if end.Robots[robot] > before.Robots[robot] {
				built = robot.String()
			}
		}
		before = end
		fmt.Fprintf(table, "%d\t%s\t", i+1, built)
		for resource, robots := range end.Robots {
			if robots == 0 {
				fmt.Fprint(table, "-\t")
			} else {
				fmt.Fprintf(table, "%d (+%d)\t", end.Stock[resource], robots)
			}
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return picture.String()
}
