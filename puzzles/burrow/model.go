package burrow

import (
	"math/bits"

	"github.com/fathom/fathom/search"
)

// A stop is a hallway cell that is not before a door, numbered from the left.
// The door of room r lies between stops r+1 and r+2:
//
//	#01.2.3.4.56#
//	###A#B#C#D###
const maxStops = MaxRooms + 3

// A state is a position in 8 bytes.
//
// A room first lets out its strangers, who are all those with another kind at or
// beneath their own cell, and then takes in its own kind. Nothing else is of
// use, as those who are settled are in nobody's way. So the number of moves out
// of and into a room, its stage, tells all about it.
type state struct {
	hall   uint32 // 4 bits a stop: the kind there
	stages uint32 // 6 bits a room
}

func (s state) at(stop int) kind   { return kind(s.hall >> (4 * stop & 31) & 15) }
func (s state) stage(room int) int { return int(s.stages >> (6 * room & 31) & 63) }

// occupied returns the stops that are taken, as the lowest bit of each one's four.
func (s state) occupied() uint32 { return (s.hall | s.hall>>1 | s.hall>>2) & everyStop }

const everyStop = 0x11111111

func firstStop(stops uint32) int { return bits.TrailingZeros32(stops) / 4 }

// span returns the stops from low up to, but not including, high.
func span(low, high int) uint32 { return uint32(1<<(4*high)-1<<(4*low)) & everyStop }

// A stage is what a room looks like after some number of moves.
type stage struct {
	leaver    kind                // who leaves next; empty if the room is open to its own kind
	row       uint8               // the row that the next move leaves or fills
	strangers [MaxRooms + 1]uint8 // by kind, how many have yet to leave
	bound     int32               // see roomBound
}

// A model holds the tables that follow from the start.
type model struct {
	rooms, stops int
	column       [maxStops]int
	stages       [MaxRooms][2*MaxDepth + 1]stage
	// way holds the stops strictly between a stop and the door of a kind.
	way [maxStops][8]uint32
	// walk holds the energy that a kind needs from a stop to its door.
	walk [maxStops][8]int32
	// between holds the stops between the doors of two rooms.
	between [MaxRooms][MaxRooms]uint32

	start, sorted state
}

// A parking takes the next stranger of a room to a stop. Whoever can then go
// home does so within the same move. A room of -1 stands for going home alone.
type parking struct{ room, stop int8 }

type move = search.Move[state, parking]

func newModel(b Burrow) *model {
	m := &model{rooms: b.rooms, stops: b.rooms + 3}
	for stop := range m.stops {
		m.column[stop] = min(max(2*stop-1, stop), 2*b.rooms+2)
		m.start.hall |= uint32(b.cells[0][m.column[stop]]) << (4 * stop)
		for room := range b.rooms {
			k := kind(room + 1)
			m.way[stop][k] = span(min(stop+1, room+2), max(stop, room+2))
			m.walk[stop][k] = int32(k.energy() * distance(m.column[stop], door(room)))
		}
	}
	for room := range b.rooms {
		for other := range b.rooms {
			m.between[room][other] = span(min(room, other)+2, max(room, other)+2)
		}
		m.sorted.stages |= uint32(m.listStages(b, room)) << (6 * room)
	}
	return m
}

// listStages fills in the stages of a room, and returns the last.
func (m *model) listStages(b Burrow, room int) int {
	cell := func(row int) kind { return b.cells[row][door(room)] }
	unsettled := b.depth
	for unsettled > 0 && cell(unsettled) == kind(room+1) {
		unsettled--
	}
	stages := m.stages[room][:0]
	for row := 1; row <= unsettled; row++ {
		if cell(row) != empty {
			stages = append(stages, stage{leaver: cell(row), row: uint8(row)})
		}
	}
	for row := unsettled; row > 0; row-- {
		stages = append(stages, stage{row: uint8(row)})
	}
	for i := len(stages) - 1; i >= 0; i-- {
		later := &m.stages[room][i+1]
		stages[i].strangers = later.strangers
		if leaver := stages[i].leaver; leaver != empty {
			stages[i].strangers[leaver]++
		}
		stages[i].bound = later.bound + m.leastEnergy(room, &stages[i])
	}
	return len(stages)
}

func distance(a, b int) int { return max(a-b, b-a) }

func (m *model) stageOf(s state, room int) *stage { return &m.stages[room][s.stage(room)] }

func (m *model) problem() search.Problem[state, parking] {
	return search.Problem[state, parking]{
		Start:  m.start,
		Moves:  m.moves,
		IsGoal: func(s state) bool { return s == m.sorted },
		Bound:  m.bound,
		Atoms:  m.atoms,
	}
}

// moves parks a stranger in each way that can be of use.
//
// Nobody parks on the direct way home. While one stands there, nothing crosses
// it, so the moves on its two sides can be played in any order. Play those on the
// side of its home first, and it can walk straight there, for the same energy.
func (m *model) moves(s state, moves []move) []move {
	if s == m.start { // in any other state, all who can go home have
		if next, energy := m.goHome(s, nil); next != s {
			return append(moves, move{Action: parking{room: -1}, Next: next, Value: float64(energy)})
		}
	}
	occupied := s.occupied()
	for room := range m.rooms {
		leaver := m.stageOf(s, room).leaver
		if leaver == empty {
			continue
		}
		low, high := reach(occupied, room)
		for stops := span(low, min(high, m.stops)) &^ m.between[room][leaver.home()]; stops != 0; stops &= stops - 1 {
			p := parking{int8(room), int8(firstStop(stops))}
			next, out := m.park(s, p)
			if m.blocksForGood(next, int(p.stop)) {
				continue
			}
			next, in := m.goHome(next, nil)
			moves = append(moves, move{Action: p, Next: next, Value: float64(out + in)})
		}
	}
	return moves
}

// reach returns the stops that can be reached from a room's door, as the lowest
// and one past the highest, when the given ones are taken.
func reach(taken uint32, room int) (low, high int) {
	left := span(0, room+2)
	return (bits.Len32(taken&left) + 3) / 4, firstStop(taken &^ left)
}

func (m *model) park(s state, p parking) (next state, energy int) {
	room, stop := int(p.room), int(p.stop)
	st := m.stageOf(s, room)
	s.hall |= uint32(st.leaver) << (4 * stop)
	s.stages += 1 << (6 * room)
	return s, st.leaver.energy() * (int(st.row) + distance(door(room), m.column[stop]))
}

// goHome sends home all who can go, and appends their steps to log, if given.
// That is never wrong: they must pay this energy anyway, and at home they are
// out of everyone's way.
func (m *model) goHome(s state, log *[]Step) (next state, energy int) {
	var open uint32 // by kind
	for room := range m.rooms {
		if m.stageOf(s, room).leaver == empty {
			open |= 2 << room
		}
	}
	for moved := open != 0; moved; {
		moved = false
		enter := func(k kind, from Cell) {
			to := Cell{int(m.stageOf(s, k.home()).row), door(k.home())}
			step := Step{from, to, k.energy() * (from.Row + distance(from.Column, to.Column) + to.Row)}
			if log != nil {
				*log = append(*log, step)
			}
			s.stages += 1 << (6 * k.home())
			energy += step.Energy
			moved = true
		}
		for stops := s.occupied(); stops != 0; stops &= stops - 1 {
			stop := firstStop(stops)
			if k := s.at(stop); open>>k&1 != 0 && s.occupied()&m.way[stop][k] == 0 {
				s.hall &^= 15 << (4 * stop)
				enter(k, Cell{0, m.column[stop]})
			}
		}
		for room := range m.rooms {
			if st := m.stageOf(s, room); open>>st.leaver&1 != 0 && s.occupied()&m.between[room][st.leaver.home()] == 0 {
				s.stages += 1 << (6 * room)
				enter(st.leaver, Cell{int(st.row), door(room)})
				if m.stageOf(s, room).leaver == empty {
					open |= 2 << room
				}
			}
		}
	}
	return s, energy
}

func (m *model) atoms(s state, atoms []search.Atom) []search.Atom {
	for stop := range m.stops {
		atoms = append(atoms, search.Atom{Variable: stop, Value: int(s.at(stop))})
	}
	for room := range m.rooms {
		atoms = append(atoms, search.Atom{Variable: maxStops + room, Value: s.stage(room)})
	}
	return atoms
}
