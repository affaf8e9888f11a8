package burrow

import (
	"fmt"
	"strings"
	"unicode"
)

// String draws b as [Read] reads it. A cell is on line Row+1, at offset Column+1.
func (b Burrow) String() string {
	var picture strings.Builder
	width := b.hallwayLength() + 2
	for row := -1; row <= b.depth+1; row++ {
		line := []rune(strings.Repeat("#", width))
		for column := range b.hallwayLength() {
			if cell := (Cell{Row: row, Column: column}); b.contains(cell) {
				line[column+1] = b.At(cell)
			}
		}
		if row > 1 {
			line = append([]rune("  "), line[2:width-2]...)
		}
		picture.WriteString(string(line) + "\n")
	}
	return picture.String()
}

// At returns the letter of the amphipod in a cell, '.' if the cell is empty, or
// '#' if b has no such cell.
func (b Burrow) At(cell Cell) rune {
	if !b.contains(cell) {
		return '#'
	}
	return b.cells[cell.Row][cell.Column].letter()
}

// String returns "row,column", as [Validate] reads it.
func (c Cell) String() string { return fmt.Sprintf("%d,%d", c.Row, c.Column) }

func (k kind) letter() rune {
	if k == empty {
		return '.'
	}
	return 'A' + rune(k.home())
}

// kindOf returns the kind of a letter in either case, if b has a room for it.
func (b Burrow) kindOf(letter rune) (k kind, known bool) {
	room := int(unicode.ToUpper(letter) - 'A')
	return kind(room + 1), 0 <= room && room < b.rooms
}
