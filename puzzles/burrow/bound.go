package burrow

import (
	"math"
	"math/bits"
)

// bound lets everyone walk home unobstructed, and adds the detours that the order
// of the rooms makes certain.
func (m *model) bound(s state) float64 {
	known := &m.detours[s.stages*0x9E3779B1>>24]
	if known.stages != s.stages+1 {
		known.stages, known.energy = s.stages+1, m.leastDetours(s)
	}
	energy := known.energy
	for room := range m.rooms {
		energy += m.stageOf(s, room).bound
	}
	for stops := s.occupied(); stops != 0; stops &= stops - 1 {
		stop := firstStop(stops)
		energy += m.walk[stop][s.at(stop)]
	}
	return float64(energy)
}

// leastEnergy returns the least that the next move of a stage adds to a plan: the
// way down for one who comes in, the way up and to its own door for a stranger.
// A stage's bound is the sum of this over the stages to come.
func (m *model) leastEnergy(room int, st *stage) int32 {
	own := kind(room + 1)
	switch st.leaver {
	case empty:
		return int32(own.energy() * int(st.row))
	case own:
		// It steps aside and back. All such wait at the same time, for the room to
		// open, so each needs a stop of its own.
		return int32(own.energy() * (int(st.row) + 2*m.nearestStop(room, st.strangers.count(own))))
	default:
		return int32(st.leaver.energy() * (int(st.row) + distance(door(room), door(st.leaver.home()))))
	}
}

// nearestStop returns how far the nth nearest stop is from a room's door, or 0 if
// there are not that many.
func (m *model) nearestStop(room, n int) int {
	for steps := 1; steps <= m.column[m.stops-1]; steps++ {
		for _, column := range m.column[:m.stops] {
			if distance(column, door(room)) == steps {
				if n--; n == 0 {
					return steps
				}
			}
		}
	}
	return 0
}

// leastDetours tries every order in which the rooms may open. A stranger whose
// room opens after the one it leaves has to park, which is off its direct way (see
// moves), and so takes two steps more at least.
func (m *model) leastDetours(s state) int32 {
	var strangers [MaxRooms]kinds
	var closed uint
	for room := range m.rooms {
		if strangers[room] = m.stageOf(s, room).strangers; strangers[room] != 0 {
			closed |= 1 << room
		}
	}
	var least [1 << MaxRooms]int32 // by the set of rooms still to open
	for set := closed & -closed; set != 0; set = (set - closed) & closed {
		least[set] = math.MaxInt32
		for firsts := set; firsts != 0; firsts &= firsts - 1 {
			first := bits.TrailingZeros(firsts)
			energy := least[set&^(1<<first)]
			for later := set &^ (1 << first); later != 0; later &= later - 1 {
				k := kind(bits.TrailingZeros(later) + 1)
				energy += int32(2 * k.energy() * strangers[first].count(k))
			}
			least[set] = min(least[set], energy)
		}
	}
	return least[closed]
}
