package budget_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fathom/fathom/internal/budget"
)

func TestBudgetCountsAndStopsInTime(t *testing.T) {
	const charge = 500
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		limit := 10_000 + random.Int64N(100_000)
		b := budget.New(limit)
		b.Charge(charge)
		used, peak := int64(charge), int64(charge)
		for !b.Stopped() {
			switch bytes := random.Int64N(charge); random.IntN(4) {
			case 0:
				b.Release(int(min(bytes, used)))
				used -= min(bytes, used)
			case 1:
				if b.Afford(int(8 * bytes)) {
					used += 8 * bytes
				}
			default:
				b.Charge(int(bytes))
				used += bytes
			}
			if peak = max(peak, used); b.Used() != used || b.Peak() != peak {
				t.Fatalf("seed %d: used %d with a peak of %d, want %d and %d", seed, b.Used(), b.Peak(), used, peak)
			}
		}
		// A few more containers may grow before the halt is noticed.
		if b.Stop() != budget.Memory || peak+3*charge > limit || peak+12*charge < limit {
			t.Fatalf("seed %d: stop %q at %d of %d", seed, b.Stop(), peak, limit)
		}
	}
}

func TestNoLimitAffordsAnything(t *testing.T) {
	b := budget.New(0)
	if b.Charge(1 << 30); !b.Afford(1<<30) || b.Stopped() {
		t.Errorf("stopped for %q", b.Stop())
	}
}

func TestTheFirstReasonStays(t *testing.T) {
	b := budget.New(1)
	b.Halt(budget.Expansions)
	if b.Afford(2) || b.Stop().String() != "expansions" {
		t.Errorf("stopped for %q", b.Stop())
	}
}

func TestWatchTellsWhyAContextEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, test := range []struct {
			name string
			end  func(cancel context.CancelCauseFunc)
			want budget.Stop
		}{
			{"not ended", func(context.CancelCauseFunc) {}, budget.Running},
			{"cancelled", func(cancel context.CancelCauseFunc) { cancel(nil) }, budget.Interrupt},
			{"cancelled for a deadline", func(cancel context.CancelCauseFunc) { cancel(context.DeadlineExceeded) }, budget.Time},
			{"past its deadline", func(context.CancelCauseFunc) { time.Sleep(time.Hour) }, budget.Time},
		} {
			parent, cancel := context.WithCancelCause(t.Context())
			ctx, release := context.WithTimeoutCause(parent, time.Minute, errors.New("lunch"))
			early, late, unwatched := budget.New(0), budget.New(0), budget.New(0)
			early.Watch(ctx)
			unwatched.Watch(ctx)()
			test.end(cancel)
			synctest.Wait()
			if late.Watch(ctx); late.Stop() != test.want || early.Stop() != test.want || unwatched.Stopped() {
				t.Errorf("%s: stops %q, %q and %q; want %q twice, and none", test.name, early.Stop(), late.Stop(), unwatched.Stop(), test.want)
			}
			release()
			cancel(nil)
		}
	})
}
