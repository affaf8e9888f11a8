package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/fatih/color"

	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl"
	"github.com/fathom/fathom/search"
)

// Every line printed here is a step or starts with ";", so it reads as a plan.
// VS Code's PDDL extension looks for "Cost:" and "States evaluated:".

type solveJSON struct {
	resultJSON[string]
	GroundSeconds float64 `json:"ground_seconds"`
	Why           string  `json:"why,omitempty"`
}

// A solveReport prints the results of one run of solve.
type solveReport struct {
	*run
	file    *planFile
	reading time.Duration
	// shown is the last plan printed as text; nil before the first.
	shown []string
}

// finish gives the last result, and returns the exit.
func (s *solveReport) finish(result pddl.Result) error {
	saved := s.file.save(result)
	s.print(result, true)
	return cmp.Or(saved, exitFor(result.Summary))
}

func (s *solveReport) print(result pddl.Result, final bool) {
	result.Elapsed = time.Since(s.started)
	result.Grounding += s.reading
	if s.json {
		printJSON(s.run, solveJSON{newResultJSON(result.Summary, result.Plan), result.Grounding.Seconds(), result.Why})
		return
	}
	if result.HasPlan() && (s.shown == nil || !slices.Equal(s.shown, result.Plan)) {
		s.printPlan(result)
	}
	if final {
		s.printSummary(result)
	}
}

func (s *solveReport) printPlan(result pddl.Result) {
	if s.shown != nil {
		s.printf("\n")
	}
	for _, step := range result.Plan {
		s.printf("%s\n", step)
	}
	s.printf("; Cost: %s\n", color.New(color.Bold).Sprint(formatValue(result.Value)))
	s.shown = append([]string{}, result.Plan...)
}

func (s *solveReport) printSummary(result pddl.Result) {
	switch {
	case result.HasPlan() && result.Why != "":
		s.printf("; %s\n", color.YellowString("not proved optimal (%s)", result.Why))
	case result.HasPlan():
		s.printf("; %s\n", describeProof(result.Summary))
	case result.Status != search.Unsolvable && result.Why != "":
		s.printf("; %s\n", color.YellowString("no plan found, and none ruled out (%s)", result.Why))
	case result.Status != search.Unsolvable:
		s.printf("; %s\n", describeNoPlan(result.Stop))
	case result.Why != "":
		s.printf("; %s: %s\n", color.RedString("proved unsolvable"), source.Printable(result.Why))
	default:
		s.printf("; %s\n", color.RedString("proved unsolvable"))
	}
	if result.Status != search.Optimal && !math.IsInf(result.Bound, 0) {
		s.printf("; no plan is better than %s%s\n", formatValue(result.Bound), describeGap(result.Summary))
	}
	s.printf("; States evaluated: %d\n", result.Expanded)
	s.printf("; %s in all, %s to read and ground", roundTime(result.Elapsed), roundTime(result.Grounding))
	if result.Algorithm != "" {
		s.printf(", search by %s", result.Algorithm)
	}
	s.printf("\n")
}

// describeGap says by how much the best plan might differ, as a share of the larger
// value. A bound or a value that is not above 0 gives no share.
func describeGap(summary search.Summary) string {
	low, high := min(summary.Value, summary.Bound), max(summary.Value, summary.Bound)
	if !summary.HasPlan() || low <= 0 || low == high {
		return ""
	}
	// Rounded up, so that an open gap never reads as 0.
	return fmt.Sprintf(", a gap of %.1f%%", math.Ceil(1000*(high-low)/high)/10)
}
