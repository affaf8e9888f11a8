package geodes

// amounts holds a number below 2^15 for each kind of robot, so that one
// instruction adds or compares them all, and a state fits in registers. The
// spare bit above each number catches its borrow.
//
//	|0 geode: 15 bits|0 obsidian: 15 bits|0 clay: 15 bits|0 ore: 15 bits|
type amounts uint64

const (
	oneOre amounts = 1 << (16 * iota)
	oneClay
	oneObsidian
	oneGeode

	everyKind = oneOre | oneClay | oneObsidian | oneGeode
	// mostAmount is above what a robot more each minute collects in MaxMinutes.
	mostAmount = 1<<15 - 1
)

func pack(ore, clay, obsidian int) amounts {
	return amounts(ore)*oneOre | amounts(clay)*oneClay | amounts(obsidian)*oneObsidian
}

func (a amounts) ore() int      { return int(uint16(a)) }
func (a amounts) clay() int     { return int(uint16(a / oneClay)) }
func (a amounts) obsidian() int { return int(uint16(a / oneObsidian)) }
func (a amounts) geodes() int   { return int(a / oneGeode) }

// covers returns 1 for each kind of which a has as much as b, and 0 for the others.
func (a amounts) covers(b amounts) amounts { return (a + (everyKind<<15 - b)) >> 15 & everyKind }
