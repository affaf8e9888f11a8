package geodes

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// A Timeline is a build order played out minute by minute.
type Timeline struct {
	minutes []snapshot
}

// A snapshot is the end of a minute. Its arrays are indexed by Robot.
type snapshot struct {
	built         string
	robots, stock [Geode + 1]int
}

// Replay plays a build order by the plain rules, and refuses one that breaks them.
func Replay(blueprint Blueprint, minutes int, plan []Build) (Timeline, error) {
	var timeline Timeline
	var now snapshot
	now.robots[Ore] = 1
	for minute := 1; minute <= minutes; minute++ {
		now.built = ""
		working := now.robots
		if len(plan) > 0 && plan[0].Minute == minute {
			if err := now.pay(blueprint, plan[0].Robot); err != nil {
				return Timeline{}, fmt.Errorf("minute %d: %w", minute, err)
			}
			plan = plan[1:]
		}
		for resource, count := range working {
			now.stock[resource] += count
		}
		timeline.minutes = append(timeline.minutes, now)
	}
	if len(plan) > 0 {
		return Timeline{}, fmt.Errorf("minute %d: builds must be in order, one a minute, in minutes 1 to %d", plan[0].Minute, minutes)
	}
	return timeline, nil
}

func (s *snapshot) pay(blueprint Blueprint, robot Robot) error {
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
		if cost > s.stock[resource] {
			return fmt.Errorf("the %s robot costs %d %s, and the stock is %d", robot, cost, Robot(resource), s.stock[resource])
		}
		s.stock[resource] -= cost
	}
	s.robots[robot]++
	s.built = robot.String()
	return nil
}

// Geodes is the number opened by the end.
func (t Timeline) Geodes() int {
	if len(t.minutes) == 0 {
		return 0
	}
	return t.minutes[len(t.minutes)-1].stock[Geode]
}

// String draws a row for the end of each minute: the robot built, and for each
// resource the stock and, in brackets, the robots that collect it.
func (t Timeline) String() string {
	var picture strings.Builder
	table := tabwriter.NewWriter(&picture, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "Minute\tBuild\tOre\tClay\tObsidian\tGeodes\t\n")
	for i, end := range t.minutes {
		fmt.Fprintf(table, "%d\t%s\t", i+1, end.built)
		for resource, robots := range end.robots {
			if robots == 0 {
				fmt.Fprint(table, "-\t")
			} else {
				fmt.Fprintf(table, "%d (+%d)\t", end.stock[resource], robots)
			}
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return picture.String()
}
