package burrow

import "math"

// bound lets everyone walk home unobstructed.
func (m *model) bound(s state) float64 {
	if m.jammed(s) {
		return math.Inf(1)
	}
	var energy int32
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
		return int32(own.energy() * (int(st.row) + 2*m.nearestStop(room, int(st.strangers[own]))))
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
