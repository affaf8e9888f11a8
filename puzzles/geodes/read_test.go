package geodes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fathom/fathom/puzzles/geodes"
)

func spellOut(b geodes.Blueprint) string {
	return fmt.Sprintf("Blueprint %d: Each ore robot costs %d ore. Each clay robot costs %d ore. "+
		"Each obsidian robot costs %d ore and %d clay. Each geode robot costs %d ore and %d obsidian.\n",
		b.Number, b.Ore[0], b.Ore[1], b.Ore[2], b.Clay, b.Ore[3], b.Obsidian)
}

var pasted = geodes.Blueprint{Number: 1, Ore: [4]int{4, 2, 3, 5}, Clay: 14, Obsidian: 7}

func TestReadTakesPastedText(t *testing.T) {
	plain := spellOut(pasted)
	for name, text := range map[string]string{
		"plain":        plain,
		"upper case":   strings.ToUpper(plain),
		"wrapped":      "\ufeff" + strings.ReplaceAll(plain, " ", " \r\n\t"),
		"non-breaking": strings.ReplaceAll(plain, " ", "\u00a0"),
		"no stops":     strings.ReplaceAll(plain, ".", ""),
		"reordered": "Blueprint 1: Each geode robot costs 7 obsidian and 5 ore. Each clay robot costs 2 ore. " +
			"Each obsidian robot costs 14 clay and 3 ore. Each ore robot costs 4 ore.",
	} {
		got, err := geodes.Read("in", strings.NewReader(text))
		if err != nil || !slices.Equal(got, []geodes.Blueprint{pasted}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadPointsAtMistakes(t *testing.T) {
	plain := spellOut(pasted)
	with := func(right, wrong string) string { return strings.Replace(plain, right, wrong, 1) }
	for _, c := range []struct{ text, place, says string }{
		{" \n", "in:1:1:", "empty"},
		{with("4 ore", "-4 ore"), "in:1:35:", `found "-4"`},
		{with("4 ore", "4.5 ore"), "in:1:35:", `found "4.5"`},
		{with("4 ore", "1,000 ore"), "in:1:35:", `found "1,000"`},
		{with("4 ore", "99999999999999999999 ore"), "in:1:35:", "the limit is 1000000"},
		{with("4 ore", "4 clay"), "in:1:37:", "expected ore in the ore robot's price"},
		{with("4 ore", "4 ore and 2 clay"), "in:1:41:", "cannot cost anything more"},
		{with("14 clay", "14 ore"), "in:1:", "expected clay"},
		{with(" and 14 clay", ""), "in:1:", "cost in clay"},
		{with("clay robot", "caly robot"), "in:1:47:", `did you mean "clay"?`},
		{with("clay robot", "ore robot"), "in:1:42:", "ore robot twice"},
		{with("Each clay robot costs 2 ore.", ""), "in:1:1:", "Each clay robot"},
		{with(" obsidian.", ""), "in:1:", "nothing follows"},
		{plain + plain, "in:2:1:", "already defined on line 1"},
		{plain + "Bluprint 2", "in:2:1:", `did you mean "Blueprint"?`},
		{"Day 19\n" + with("4 ore", "ore"), "in:1:1:", "\nin:2:35:"},
	} {
		_, err := geodes.Read("in", strings.NewReader(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), c.place) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: want %s and %q, got %v", c.text, c.place, c.says, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(spellOut(pasted))
	f.Add("\xff\xfeB\x00")
	f.Fuzz(func(t *testing.T, text string) {
		blueprints, err := geodes.Read("in", strings.NewReader(text))
		if err != nil {
			if message := err.Error(); !strings.HasPrefix(message, "in:") || strings.ContainsAny(message, "\x1b\r\x00") {
				t.Fatalf("bad message %q", message)
			}
			return
		}
		for _, blueprint := range blueprints {
			again, err := geodes.Read("in", strings.NewReader(spellOut(blueprint)))
			if err != nil || again[0] != blueprint {
				t.Fatalf("%v reads back as %v, %v", blueprint, again, err)
			}
		}
	})
}
