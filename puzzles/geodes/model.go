package geodes

import "github.com/fathom/fathom/search"

// A state is the factory just after it has built a robot. Geodes are not part of
// it: the move that builds a geode robot earns all that the robot will open.
type state struct {
	left                                  int32 // minutes
	oreRobots, clayRobots, obsidianRobots int32
	ore, clay, obsidian                   int32
}

// A factory holds a blueprint's prices.
type factory struct {
	ore            [4]int32 // by Robot
	clay, obsidian int32
	// mostOre is the most ore that a minute can spend on anything but an ore robot.
	mostOre int32
}

type move = search.Move[state, Robot]

func newProblem(b Blueprint, minutes int) search.Problem[state, Robot] {
	f := &factory{clay: int32(b.Clay), obsidian: int32(b.Obsidian)}
	for robot, cost := range b.Ore {
		f.ore[robot] = int32(cost)
	}
	f.mostOre = max(f.ore[Clay], f.ore[Obsidian], f.ore[Geode])
	return search.Problem[state, Robot]{
		Start:           state{left: int32(minutes), oreRobots: 1},
		Moves:           f.moves,
		IsGoal:          func(state) bool { return true }, // the factory may always stand idle to the end
		Maximize:        true,
		MovesCanImprove: true,
		Bound:           f.bound,
		Atoms:           atoms,
		Dominates:       dominates,
		Group:           group,
	}
}

// moves chooses the next robot, and waits just until it is affordable: building
// the same robot later never gives more of anything.
//
// It builds no more robots of a kind than one minute can spend, since the factory
// builds one robot a minute; nor one whose kind is in stock for all the building
// that is left; nor one too late to lead to a geode. A geode robot needs 1 minute
// after the one that builds it, an ore or obsidian robot 3, and a clay robot 5.
func (f *factory) moves(s state, moves []move) []move {
	if wait := max(waitFor(f.ore[Geode], s.ore, s.oreRobots), waitFor(f.obsidian, s.obsidian, s.obsidianRobots)); s.left-wait > 1 {
		next := s.after(wait + 1)
		next.ore -= f.ore[Geode]
		next.obsidian -= f.obsidian
		moves = append(moves, move{Action: Geode, Next: f.trimmed(next), Value: float64(next.left)})
	}
	needsObsidian := s.obsidian < enough(f.obsidian, s.obsidianRobots, s.left)
	if needsObsidian {
		if wait := max(waitFor(f.ore[Obsidian], s.ore, s.oreRobots), waitFor(f.clay, s.clay, s.clayRobots)); s.left-wait > 3 {
			next := s.after(wait + 1)
			next.ore -= f.ore[Obsidian]
			next.clay -= f.clay
			next.obsidianRobots++
			moves = append(moves, move{Action: Obsidian, Next: f.trimmed(next)})
		}
	}
	if needsObsidian && s.clayRobots < f.clay && s.clay < enough(f.clay, s.clayRobots, s.left-2) {
		if wait := waitFor(f.ore[Clay], s.ore, s.oreRobots); s.left-wait > 5 {
			next := s.after(wait + 1)
			next.ore -= f.ore[Clay]
			next.clayRobots++
			moves = append(moves, move{Action: Clay, Next: f.trimmed(next)})
		}
	}
	if s.oreRobots < f.mostOre && s.ore < enough(f.mostOre, s.oreRobots, s.left) {
		// An ore robot must also collect more than it cost, in time to be spent.
		if wait := waitFor(f.ore[Ore], s.ore, s.oreRobots); s.left-wait > 3+f.ore[Ore] {
			next := s.after(wait + 1)
			next.ore -= f.ore[Ore]
			next.oreRobots++
			moves = append(moves, move{Action: Ore, Next: f.trimmed(next)})
		}
	}
	return moves
}

// waitFor returns the minutes until the stock covers a cost.
func waitFor(cost, stock, robots int32) int32 {
	switch {
	case stock >= cost:
		return 0
	case robots == 0:
		return MaxMinutes
	default:
		return int32(uint32(cost-stock+robots-1) / uint32(robots))
	}
}

// after returns s some minutes later, with nothing built.
func (s state) after(minutes int32) state {
	s.left -= minutes
	s.ore += minutes * s.oreRobots
	s.clay += minutes * s.clayRobots
	s.obsidian += minutes * s.obsidianRobots
	return s
}

// enough returns the stock that pays a cost in each of the minutes left but the
// last, in which building is useless.
func enough(cost, robots, left int32) int32 {
	return cost + max(cost-robots, 0)*max(left-2, 0)
}

// trimmed throws away the stock that can never be spent, which makes more states equal.
func (f *factory) trimmed(s state) state {
	s.ore = min(s.ore, enough(f.mostOre, s.oreRobots, s.left))
	s.clay = min(s.clay, enough(f.clay, s.clayRobots, s.left-2))
	s.obsidian = min(s.obsidian, enough(f.obsidian, s.obsidianRobots, s.left))
	return s
}

// group and dominates: with the same time and robots, more stock is never worse.
func group(s state) uint64 {
	return uint64(s.left)<<48 | uint64(s.oreRobots)<<32 | uint64(s.clayRobots)<<16 | uint64(s.obsidianRobots)
}

func dominates(a, b state) bool {
	return a.ore >= b.ore && a.clay >= b.clay && a.obsidian >= b.obsidian
}

func atoms(s state, atoms []search.Atom) []search.Atom {
	for variable, value := range [...]int32{s.left, s.oreRobots, s.clayRobots, s.obsidianRobots, s.ore, s.clay, s.obsidian} {
		atoms = append(atoms, search.Atom{Variable: variable, Value: int(value)})
	}
	return atoms
}
