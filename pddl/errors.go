package pddl

import "errors"

// Errors of [Solve], [Plans] and [Widths] that are no fault of the task. Test for them
// with [errors.Is].
var (
	// ErrOptions marks [Options] that are out of range, or do not go together.
	ErrOptions = errors.New("invalid options")
	// ErrInternal marks a bug in Fathom, such as a plan that its validator refuses.
	ErrInternal = errors.New("internal error")
)
