package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl"
	"github.com/fathom/fathom/search"
)

// From 11 on, the exit codes are Fast Downward's, which scripts already know.
const (
	exitInvalid     = 1
	exitUsage       = 2
	exitUnsolvable  = 11
	exitIncomplete  = 12
	exitOutOfMemory = 22
	exitOutOfTime   = 23
	exitBadInput    = 31
	exitFault       = 32
	exitUnsupported = 34
	exitInterrupted = 130
)

// An exitError ends the program with a code. Its message is empty if the output
// has said it all.
type exitError struct {
	code    int
	message string
}

func (e *exitError) Error() string { return e.message }

func usageErrorf(command *cli.Command, format string, args ...any) error {
	name := command.FullName()
	return &exitError{exitUsage, fmt.Sprintf("%s: %s\nSee '%s --help'.", name, source.Printable(fmt.Sprintf(format, args...)), name)}
}

// badInput takes an error that starts with the name of the input.
func badInput(err error) error {
	if errors.Is(err, pddl.ErrUnsupported) {
		return &exitError{exitUnsupported, err.Error()}
	}
	return &exitError{exitBadInput, err.Error()}
}

func fault(message string) error {
	return &exitError{exitFault, "fathom: " + message + "\nThis is a bug in fathom. Please report it with the command and its input."}
}

func faultf(format string, args ...any) error {
	return fault("internal error: " + fmt.Sprintf(format, args...))
}

// exitFor returns nil if a search found a plan, or else the exit that says why not.
func exitFor(summary search.Summary) error {
	switch {
	case summary.HasPlan():
		return nil
	case summary.Status == search.Unsolvable:
		return &exitError{code: exitUnsolvable}
	default:
		return &exitError{code: stopCode(summary.Stop)}
	}
}

func stopCode(stop search.Stop) int {
	switch stop {
	case search.OutOfTime:
		return exitOutOfTime
	case search.OutOfMemory:
		return exitOutOfMemory
	case search.Interrupted:
		return exitInterrupted
	default:
		return exitIncomplete
	}
}

// guard turns a panic into a fault. Every goroutine that does real work runs
// under it, since a bare panic exits with the code for wrong usage.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = faultf("%v", cause)
		}
	}()
	return work()
}

// finish prints the message of err, and returns its exit code.
func finish(err error) int {
	if err == nil {
		return 0
	}
	exit, ours := errors.AsType[*exitError](err)
	if !ours { // the flag library's, such as help for an unknown command
		exit = &exitError{exitUsage, "fathom: " + source.Printable(err.Error())}
	}
	if exit.message != "" {
		fmt.Fprintln(os.Stderr, exit.message)
	}
	return exit.code
}
