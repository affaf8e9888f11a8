// Package budget tells a long computation when to stop: its context has ended,
// or its next allocations would pass a memory limit.
//
// Go cannot recover from running out of memory, so containers report what they
// allocate, and loops ask [Budget.Stopped], which costs one load.
package budget

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
)

// A Stop is a reason to end early.
type Stop uint32

// The reasons to stop. The first one given stays.
const (
	Running Stop = iota
	Time
	Memory
	Expansions
	Interrupt
	Fault // the problem broke its contract; whoever noticed holds the error
)

// String returns the word that results use for s; empty for Running.
func (s Stop) String() string {
	return [...]string{"", "time", "memory", "expansions", "interrupt", "fault"}[s]
}

// reserveCharges is how many charges of the largest size seen must still fit for
// work to go on: several containers may grow before a loop next asks to stop.
const reserveCharges = 4

// A Budget counts memory and holds the reason to stop. Only Halt, Stop and
// Stopped may be called from several goroutines.
type Budget struct {
	stop                       atomic.Uint32
	limit, used, peak, reserve int64
}

// New returns a budget of limit bytes; 0 means no limit.
func New(limit int64) *Budget {
	if limit <= 0 {
		limit = math.MaxInt64
	}
	return &Budget{limit: limit}
}

// Watch halts b when ctx ends, until the returned function is called.
func (b *Budget) Watch(ctx context.Context) (unwatch func() bool) {
	halt := func() {
		// A deadline may come with a cause of its own, and a cancellation may name a deadline.
		if errors.Is(ctx.Err(), context.DeadlineExceeded) || errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
			b.Halt(Time)
		} else {
			b.Halt(Interrupt)
		}
	}
	if ctx.Err() != nil {
		halt()
	}
	return context.AfterFunc(ctx, halt)
}

// Halt gives a reason to stop.
func (b *Budget) Halt(why Stop) { b.stop.CompareAndSwap(uint32(Running), uint32(why)) }

// Stop returns the reason to stop, or Running.
func (b *Budget) Stop() Stop { return Stop(b.stop.Load()) }

// Stopped reports whether there is a reason to stop.
func (b *Budget) Stopped() bool { return b.stop.Load() != uint32(Running) }

// Charge counts a small allocation, and halts b if few more would fit.
func (b *Budget) Charge(bytes int) {
	b.reserve = max(b.reserve, reserveCharges*int64(bytes))
	b.take(bytes)
	if b.Left() < 0 {
		b.Halt(Memory)
	}
}

// Afford counts a large allocation that is about to be made. If that does not
// fit, it halts b and returns false.
func (b *Budget) Afford(bytes int) bool {
	if int64(bytes) > b.Left() {
		b.Halt(Memory)
		return false
	}
	b.take(bytes)
	return true
}

func (b *Budget) take(bytes int) {
	b.used += int64(bytes)
	b.peak = max(b.peak, b.used)
}

// Release counts memory that is no longer held.
func (b *Budget) Release(bytes int) { b.used -= int64(bytes) }

// Used returns the bytes held.
func (b *Budget) Used() int64 { return b.used }

// Left returns the bytes that may still be allocated.
func (b *Budget) Left() int64 { return b.limit - b.used - b.reserve }

// Peak returns the most bytes held at one time.
func (b *Budget) Peak() int64 { return b.peak }
