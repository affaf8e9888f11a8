package burrow

import "fmt"

// Unfold returns b with the rows DCBA and DBAC under its first row of rooms, as
// in the puzzle's second part. It needs four rooms.
func (b Burrow) Unfold() (Burrow, error) {
	folded := [...]string{"DCBA", "DBAC"}
	if b.rooms != len(folded[0]) {
		return Burrow{}, fmt.Errorf("only a burrow of 4 rooms unfolds, and this one has %d", b.rooms)
	}
	if b.depth+len(folded) > MaxDepth {
		return Burrow{}, fmt.Errorf("unfolded, the rooms would be %d deep, and the limit is %d", b.depth+len(folded), MaxDepth)
	}
	for room := range b.rooms {
		if b.depth > 1 && b.cells[2][door(room)] == empty {
			return Burrow{}, fmt.Errorf("cannot unfold this position: room %c would have an empty cell under the new rows", kind(room+1).letter())
		}
	}
	copy(b.cells[2+len(folded):], b.cells[2:])
	b.depth += len(folded)
	for i, row := range folded {
		for room, letter := range row {
			b.cells[2+i][door(room)], _ = b.kindOf(letter)
		}
	}
	return b, nil
}
