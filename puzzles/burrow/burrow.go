// Package burrow sorts the amphipods of Advent of Code 2021, day 23, with the
// least energy.
//
// R rooms open on a hallway of 2R+3 cells. Kind k (A, B, ...) belongs in room k
// and pays 10^k a step. Nobody passes through another or stops before a door;
// one enters only its own room, when that holds no other kind; one who stops in
// the hallway next moves home.
//
// The package is also a worked example of package search: a minimising problem
// with a packed state, a bound and pruning rules.
package burrow

// The sizes of burrow that [Read] takes.
const (
	MinRooms = 2
	MaxRooms = 5
	MaxDepth = 16
)

// A kind is an amphipod's letter, with A as 1, or 0 for an empty cell.
type kind uint8

const empty kind = 0

// home is the room in which k belongs, counted from 0.
func (k kind) home() int { return int(k) - 1 }

// energy is what k pays for a step.
func (k kind) energy() int { return energies[k&7] }

var energies = [8]int{0, 1, 10, 100, 1000, 10000}

// door is the hallway column above a room.
func door(room int) int { return 2*room + 2 }

// A Burrow is a position of the puzzle, as [Read] returns it: there are as many
// of each kind as a room is deep, nobody stands before a door, and nobody in a
// room has an empty cell beneath.
type Burrow struct {
	rooms, depth int
	// cells is indexed by Row, then Column.
	cells [1 + MaxDepth][2*MaxRooms + 3]kind
}

// A Cell is a place in a burrow. Row 0 is the hallway, and column 0 its left end.
type Cell struct {
	Row, Column int
}

// A Step moves one amphipod.
type Step struct {
	From, To Cell
	Energy   int
}
