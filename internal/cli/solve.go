package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/fathom/fathom/pddl"
	"github.com/fathom/fathom/search"
)

func solveCommand() *cli.Command {
	return &cli.Command{
		Name:      "solve",
		Usage:     "find a plan for a PDDL task",
		ArgsUsage: "DOMAIN PROBLEM",
		Description: `Prints the first plan found, a step a line, then comments with its cost and what
is proved. Every plan has passed the validator.

Examples:
  fathom solve examples/courier/domain.pddl examples/courier/problem.pddl
  fathom solve domain.pddl problem.pddl --optimal --json
  fathom solve domain.pddl problem.pddl --anytime --time-limit 1m --plan-file best.plan`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "optimal", Usage: "find the best plan, and prove it"},
			&cli.BoolFlag{Name: "anytime", Usage: "print ever better plans, until a proof, a limit or Ctrl-C"},
			&cli.StringFlag{Name: "plan-file", Usage: "also keep the best plan so far in `FILE`", TakesFile: true},
		}, runFlags(), searchFlags(pddl.Algorithms(), "run one pass of iw at width `K`; for siw and bfws, the largest width"), []cli.Flag{weightFlag()}),
		HideHelpCommand: true,
		ShellComplete:   completeSearch(pddl.Algorithms()),
		Action:          limited(runSolve),
	}
}

func solveOptions(command *cli.Command) (pddl.Options, error) {
	chosen, err := searchOptions(command, pddl.Algorithms(), search.IW, pddl.SIW, search.BFWS)
	options := pddl.Options{
		Optimal: command.Bool("optimal"), Anytime: command.Bool("anytime"),
		Algorithm: chosen.Algorithm, Width: chosen.Width, Weight: chosen.Weight, Seed: chosen.Seed,
	}
	switch {
	case options.Optimal && options.Anytime:
		return options, usageErrorf(command, "give --optimal or --anytime, not both; without a limit, either ends in a proof")
	case options.Optimal && options.Weight > 1:
		return options, usageErrorf(command, "--weight gives up the proof that --optimal asks for")
	}
	return options, err
}

func runSolve(ctx context.Context, r *run) error {
	options, err := solveOptions(r.command)
	if err != nil {
		return err
	}
	paths, err := r.taskArguments(2)
	if err != nil {
		return err
	}
	report := solveReport{run: r}
	if report.file, err = preparePlanFile(r.command, paths); err != nil {
		return err
	}
	task, err := readTask(ctx, r, paths[0], paths[1])
	report.reading = time.Since(r.started)
	if stopped, ok := errors.AsType[*stoppedError](err); ok && r.json {
		return report.finish(pddl.Result{Summary: stopped.summary(0)})
	}
	if err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.limitOptions(&options)
	options.OnPlan = func(better pddl.Result) {
		saved := report.file.save(better)
		if options.Anytime {
			report.print(better, false)
			if cmp.Or(saved, r.flush()) != nil {
				cancel() // better plans would be lost; the failure comes up again at the end
			}
		}
	}
	result, err := pddl.Solve(ctx, task, options)
	if err != nil {
		return r.blame(err)
	}
	return report.finish(result)
}
