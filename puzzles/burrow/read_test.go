package burrow_test

import (
	"strings"
	"testing"

	"github.com/fathom/fathom/puzzles/burrow"
)

const drawnStart = `#############
#...........#
###B#C#B#D###
  #A#D#C#A#
  #########
`

func readDrawn(tb testing.TB, picture string) burrow.Burrow {
	tb.Helper()
	b, err := burrow.Read("in", strings.NewReader(picture))
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func redrawn(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(drawnStart) }

func TestReadTakesPastedPictures(t *testing.T) {
	for _, picture := range []string{
		drawnStart,
		strings.ToLower(drawnStart),
		"\ufeff" + redrawn("\n", " \r\n\r\n\t"),
		redrawn(" ", ""),
		redrawn(" ", "\u00a0"),
		redrawn("  ", "##"),
		redrawn("...", "…"),
		redrawn("#############\n", ""),
	} {
		if got := readDrawn(t, picture).String(); got != drawnStart {
			t.Errorf("%q reads as\n%s", picture, got)
		}
	}
}

func TestReadPointsAtMistakes(t *testing.T) {
	for _, c := range []struct{ picture, place, says string }{
		{"\n", "in:1:1:", "empty"},
		{"Day 23\n" + drawnStart, "in:1:1:", `found "Day 23"`},
		{redrawn("#A#D", "#X#D"), "in:4:4:", `A to D, found "X"`},
		{redrawn("#A#D", "# #D"), "in:4:4:", `"." for an empty cell`},
		{redrawn("#A#D", "#AD"), "in:4:5:", "between two rooms"},
		{redrawn("#A#D", "#D"), "in:4:3:", "this row has 3"},
		{redrawn("#A#D", "#B#D"), "in:4:10:", "holds 1 of A"},
		{redrawn("#...", "#.."), "in:2:1:", "10 cells"},
		{redrawn("#...", "#..B", "###B", "###."), "in:2:4:", "before a door"},
		{redrawn("#...", "#A..", "#A#D", "#.#D"), "in:4:4:", "fills from the bottom"},
		{redrawn("#...........#\n", ""), "in:2:5:", "expected the hallway"},
		{redrawn("  #########\n", ""), "in:4:12:", "cut short"},
		{redrawn("  #A#D#C#A#\n", strings.Repeat("#A#B#C#D#\n", 16)), "in:19:1:", "limit of 16"},
		{drawnStart + drawnStart, "in:6:1:", "one burrow"},
	} {
		_, err := burrow.Read("in", strings.NewReader(c.picture))
		if err == nil || !strings.HasPrefix(err.Error(), c.place) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s\nwant %s and %q, got %v", c.picture, c.place, c.says, err)
		}
	}
}

func TestUnfoldInsertsTwoRows(t *testing.T) {
	got, err := readDrawn(t, drawnStart).Unfold()
	if want := readDrawn(t, redrawn("  #A#D", "#D#C#B#A#\n#D#B#A#C#\n#A#D")); err != nil || got != want {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestUnfoldRefuses(t *testing.T) {
	for want, picture := range map[string]string{
		"this one has 2": "#.......#\n#B#A#\n#####",
		"17 deep":        "#...........#\n" + strings.Repeat("#A#B#C#D#\n", 15) + "#########",
		"room A":         redrawn("#...", "#AB.", "###B", "###.", "#A#D", "#.#D"),
	} {
		if _, err := readDrawn(t, picture).Unfold(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(drawnStart)
	f.Add("#b......#\n#.#A#\n#")
	f.Fuzz(func(t *testing.T, picture string) {
		b, err := burrow.Read("in", strings.NewReader(picture))
		if err != nil {
			if message := err.Error(); !strings.HasPrefix(message, "in:") || strings.ContainsAny(message, "\x1b\r\x00") {
				t.Fatalf("bad message %q", message)
			}
		} else if readDrawn(t, b.String()) != b {
			t.Fatalf("does not read back:\n%s", b)
		}
	})
}
