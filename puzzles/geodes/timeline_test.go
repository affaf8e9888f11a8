package geodes_test

import (
	"strings"
	"testing"

	"github.com/fathom/fathom/puzzles/geodes"
)

func TestReplayDrawsEachMinute(t *testing.T) {
	cheap := geodes.Blueprint{Ore: [4]int{1, 1, 1, 1}}
	timeline, err := geodes.Replay(cheap, 3, []geodes.Build{{Minute: 2, Robot: geodes.Geode}})
	want := `  Minute  Build     Ore  Clay  Obsidian  Geodes
       1         1 (+1)     -         -       -
       2  geode  1 (+1)     -         -  0 (+1)
       3         2 (+1)     -         -  1 (+1)
`
	if err != nil || timeline.String() != want || timeline.Geodes() != 1 {
		t.Errorf("got %d geodes, %v:\n%s", timeline.Geodes(), err, timeline)
	}
}

func TestReplayRefusesIllegalOrders(t *testing.T) {
	for want, plan := range map[string][]geodes.Build{
		"costs 2 ore, and the stock is 1":   {{Minute: 2, Robot: geodes.Clay}},
		"costs 14 clay, and the stock is 0": {{Minute: 9, Robot: geodes.Obsidian}},
		"one a minute":                      {{Minute: 9, Robot: geodes.Clay}, {Minute: 9, Robot: geodes.Clay}},
		"minutes 1 to 24":                   {{Minute: 25, Robot: geodes.Clay}},
		"there is no Robot(7)":              {{Minute: 9, Robot: 7}},
	} {
		if _, err := geodes.Replay(pasted, 24, plan); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: want %q, got %v", plan, want, err)
		}
	}
}
