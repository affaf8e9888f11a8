package burrow

// blocksForGood reports whether the one at a stop and another in the hallway are
// each in the other's way home. Neither may move except home, so neither ever will.
func (m *model) blocksForGood(s state, stop int) bool {
	for others := s.occupied() & m.way[stop][s.at(stop)]; others != 0; others &= others - 1 {
		other := firstStop(others)
		if m.way[other][s.at(other)]>>(4*stop)&1 != 0 {
			return true
		}
	}
	return false
}

// jammed reports whether some room can never be cleared.
//
// Until a room opens, those of its kind in the hallway are stuck, and so are all
// who must pass one who is stuck. They wall in a stretch of hallway around its
// door. Each of its strangers must wait in that stretch, unless it is of another
// kind whose door lies in it.
func (m *model) jammed(s state) bool {
	occupied := s.occupied()
	var ofKind [8]uint32
	for stops := occupied; stops != 0; stops &= stops - 1 {
		ofKind[s.at(firstStop(stops))&7] |= stops & -stops
	}
	for room := range m.rooms {
		st := m.stageOf(s, room)
		stuck := ofKind[room+1]
		if stuck == 0 || st.leaver == empty {
			continue
		}
		for before := uint32(0); before != stuck; {
			before = stuck
			for stops := occupied &^ stuck; stops != 0; stops &= stops - 1 {
				if stop := firstStop(stops); m.way[stop][s.at(stop)]&stuck != 0 {
					stuck |= stops & -stops
				}
			}
		}
		low, high := reach(stuck, room)
		high = min(high, m.stops)
		waiting := 0
		for other := range m.rooms {
			if other == room || other+2 < low || other+2 > high {
				waiting += int(st.strangers[other+1])
			}
		}
		if waiting > high-low {
			return true
		}
	}
	return false
}
