package engine

import "testing"

// SetWarmUp changes, for one test, when depth-first search starts its memo.
func SetWarmUp(t *testing.T, expansions int64) {
	t.Helper()
	usual := warmUp
	warmUp = expansions
	t.Cleanup(func() { warmUp = usual })
}
