package lookahead_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fathom/fathom/lookahead"
)

// BenchmarkOwnCost reports the time of a call in a search at width 1 over 128 bytes, less
// that of the simulator's own restore, step and save.
func BenchmarkOwnCost(b *testing.B) {
	for _, algorithm := range lookahead.Algorithms() {
		for _, changes := range []int{16, 128} {
			b.Run(fmt.Sprintf("%s/changes=%d", algorithm, changes), func(b *testing.B) {
				w := memory(changes)
				planner := w.planner(b, lookahead.Options{Algorithm: algorithm, Width: 1})
				for b.Loop() {
					decision, err := planner.Next(b.Context(), lookahead.Budget{Calls: 2000, Time: time.Second})
					if err != nil {
						b.Fatal(err)
					}
					w.step(&w.state, decision.Action)
				}
				calls, simulator, started := w.calls, w.simulator(), time.Now()
				for i := range calls {
					simulator.Restore(simulator.Save())
					_, _ = simulator.Step(i % w.actions)
				}
				b.ReportMetric(float64(b.Elapsed()-time.Since(started))/float64(calls), "own-ns/call")
			})
		}
	}
}
