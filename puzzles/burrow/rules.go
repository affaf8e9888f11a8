package burrow

import (
	"cmp"
	"fmt"
)

// The rules are spelled out here cell by cell, apart from the search's packed
// model, so that each can catch the other's mistakes.

// Move returns the position after one amphipod has moved, and the energy that
// it took. An error says which rule forbids the move.
func (b Burrow) Move(from, to Cell) (Burrow, int, error) {
	for _, cell := range []Cell{from, to} {
		if !b.contains(cell) {
			return b, 0, fmt.Errorf("there is no cell %s: the hallway is 0,0 to 0,%d, and the rooms are rows 1 to %d of the even columns 2 to %d",
				cell, b.hallwayLength()-1, b.depth, door(b.rooms-1))
		}
	}
	mover := b.cells[from.Row][from.Column]
	if mover == empty {
		return b, 0, fmt.Errorf("nobody is at %s", from)
	}
	if err := b.checkDestination(mover, from, to); err != nil {
		return b, 0, err
	}
	energy := 0
	for cell := from; cell != to; energy += mover.energy() {
		cell = cell.toward(to)
		if other := b.cells[cell.Row][cell.Column]; other != empty {
			return b, 0, fmt.Errorf("%c cannot reach %s: %c is in the way at %s", mover.letter(), to, other.letter(), cell)
		}
	}
	// Stopping short only keeps the others of its kind out.
	if below := (Cell{Row: to.Row + 1, Column: to.Column}); b.At(below) == '.' {
		return b, 0, fmt.Errorf("%c must go to the back of its room, and %s is empty", mover.letter(), below)
	}
	b.cells[from.Row][from.Column], b.cells[to.Row][to.Column] = empty, mover
	return b, energy, nil
}

func (b Burrow) checkDestination(mover kind, from, to Cell) error {
	letter := mover.letter()
	switch {
	case from == to:
		return fmt.Errorf("%c is already at %s", letter, to)
	case from.Row == 0 && to.Row == 0:
		return fmt.Errorf("%c has stopped in the hallway, so its next move must be into its room", letter)
	case to.Row == 0 && b.isDoor(to.Column):
		return fmt.Errorf("%c may not stop at %s, before a door", letter, to)
	case to.Row == 0:
		return nil
	case from.Column == to.Column:
		return fmt.Errorf("%c may not move within a room", letter)
	case to.Column != door(mover.home()):
		return fmt.Errorf("%c may enter only its own room, in column %d", letter, door(mover.home()))
	}
	for row := 1; row <= b.depth; row++ {
		if other := b.cells[row][to.Column]; other != empty && other != mover {
			return fmt.Errorf("%c may not enter its room while %c is in it", letter, other.letter())
		}
	}
	return nil
}

// toward returns the next cell on the way to another: up, along the hallway, down.
func (c Cell) toward(to Cell) Cell {
	switch {
	case c.Column == to.Column:
		c.Row += cmp.Compare(to.Row, c.Row)
	case c.Row > 0:
		c.Row--
	default:
		c.Column += cmp.Compare(to.Column, c.Column)
	}
	return c
}

// Sorted reports whether everyone is home.
func (b Burrow) Sorted() bool {
	_, found := b.stray()
	return !found
}

// stray returns the first cell whose amphipod is not in its own room.
func (b Burrow) stray() (cell Cell, found bool) {
	for row := range b.depth + 1 {
		for column, k := range b.cells[row] {
			if k != empty && (row == 0 || column != door(k.home())) {
				return Cell{Row: row, Column: column}, true
			}
		}
	}
	return Cell{}, false
}

func (b Burrow) hallwayLength() int { return 2*b.rooms + 3 }

func (b Burrow) isDoor(column int) bool {
	return column%2 == 0 && door(0) <= column && column < door(b.rooms)
}

func (b Burrow) contains(cell Cell) bool {
	if cell.Row == 0 {
		return 0 <= cell.Column && cell.Column < b.hallwayLength()
	}
	return 0 < cell.Row && cell.Row <= b.depth && b.isDoor(cell.Column)
}
