package main

import (
	"strings"
	"testing"
)

func TestTheSnakeEatsAndLives(t *testing.T) {
	var picture string
	apples, steps, err := play(newGame(1), 200, func(g *game) { picture = g.String() })
	if err != nil || steps != 200 || apples < 10 || strings.Count(picture, "▓▓") != apples+2 {
		t.Errorf("got %d apples in %d steps, %v:\n%s", apples, steps, err, picture)
	}
}
