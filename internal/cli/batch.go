package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/fathom/fathom/internal/batch"
	"github.com/fathom/fathom/internal/exit"
	"github.com/fathom/fathom/internal/report"
	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl"
)

func batchCommand() *cli.Command {
	return &cli.Command{
		Name:      "batch",
		Usage:     "run many PDDL tasks, each under its own limits, here or on a Slurm cluster",
		ArgsUsage: "SUITE --out DIR",
		Description: `SUITE is a CSV file with the columns domain_file and problem_file, or a folder of
benchmarks. DIR gets results.csv, results.jsonl and the plans. If a batch is
stopped, the same command resumes it.

Examples:
  fathom batch examples/suite.csv --out results --time-limit 10s --report results.html
  fathom batch benchmarks/ --out results --config first= --config best=--optimal
  fathom batch suite.csv --out results --planner 'mine=./planner {domain} {problem} {plan}'
  fathom batch suite.csv --out results --memory-limit 4GiB --slurm --partition short`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "keep the results in the folder `DIR`", TakesFile: true},
			&cli.StringSliceFlag{Name: "config", Usage: "run fathom solve as `NAME=FLAGS`, such as 'wa=--weight 2'"},
			&cli.StringSliceFlag{Name: "planner", Usage: "run another planner as `NAME=COMMAND`, with {domain}, {problem} and {plan} in it"},
			&cli.StringFlag{Name: "time-limit", Usage: "give each run `TIME`, such as 10s", DefaultText: "30m"},
			&cli.StringFlag{Name: "memory-limit", Usage: "give each run `SIZE`, such as 4GiB", DefaultText: "an equal share of 3/4 of the machine or container"},
			&cli.IntFlag{Name: "threads", Usage: "give each run `N` cores", DefaultText: "1", Config: decimal()},
			&cli.IntFlag{Name: "jobs", Usage: "have at most `N` runs going at once", DefaultText: "as many as the cores and the memory allow", Config: decimal()},
			&cli.BoolFlag{Name: "json", Usage: "print each result as a line of JSON, in place of the summary"},
			reportFlag(),
			&cli.BoolFlag{Name: "slurm", Usage: "submit the runs as job arrays, and wait for them"},
			&cli.StringFlag{Name: "partition", Usage: "with --slurm, use the partition `NAME`"},
			&cli.StringSliceFlag{Name: "sbatch", Usage: "with --slurm, pass `OPTIONS` on, as in --sbatch='--qos=long --account=ai'"},
			&cli.IntFlag{Name: "runs-per-job", Usage: "with --slurm, give each job `N` runs in a row", DefaultText: "a hundredth of all, up to an hour's worth", Config: decimal()},
		}, plannerFlags()),
		DisableSliceFlagSeparator: true,
		HideHelpCommand:           true,
		ShellComplete:             completeSearch(pddl.Algorithms()),
		Action:                    runBatch,
	}
}

// An experiment is what the arguments of batch ask for.
type experiment struct {
	*run
	suite, dir string
	runs       []batch.Run
	// jobs is how many runs go at once on this machine.
	jobs  int
	slurm batch.Slurm
}

func readExperiment(command *cli.Command) (*experiment, error) {
	e := &experiment{run: newRun(command), suite: command.Args().First(), dir: command.String("out")}
	switch args := command.Args(); {
	case e.suite == "" || e.suite == stdinPath:
		return nil, usageErrorf(command, "expected a suite: a CSV file with the columns domain_file and problem_file, or a folder")
	case args.Len() > 1:
		return nil, usageErrorf(command, "expected one suite, but %s follows %s", source.Quote(args.Get(1)), source.Quote(e.suite))
	case e.dir == "":
		return nil, usageErrorf(command, "expected --out DIR, the folder for the results")
	}
	limits, err := readRunLimits(command)
	if err != nil {
		return nil, err
	}
	configs, err := readConfigs(command, limits)
	if err != nil {
		return nil, err
	}
	fitting := min(int64(runtime.GOMAXPROCS(0)/limits.Threads), availableMemory()/max(limits.MemoryLimit, minMemory))
	if e.jobs, err = countFlag(command, "jobs", max(int(fitting), 1)); err != nil {
		return nil, err
	}
	if e.slurm, err = readSlurm(command); err != nil {
		return nil, err
	}
	tasks, err := batch.ReadSuite(e.suite)
	if err != nil {
		return nil, badInput(err)
	}
	e.runs = batch.Runs(tasks, configs)
	return e, nil
}

func runBatch(ctx context.Context, command *cli.Command) error {
	e, err := readExperiment(command)
	if err != nil {
		return err
	}
	store, err := batch.Open(e.dir, e.runs)
	if errors.Is(err, batch.ErrSettings) {
		return usageErrorf(command, "%v", err)
	} else if err != nil {
		return badInput(err)
	}
	page, err := prepareReport(command, e.files()...) // it may be meant to go into the new folder
	if err != nil {
		return cmp.Or(err, store.Close())
	}

	ctx, cancel := untilSignal(ctx)
	defer cancel(nil)
	failure := cmp.Or(e.carryOut(ctx, store), store.Close())
	if !e.json {
		e.printSummary(store.Results())
	}
	if page.file != nil {
		err = page.file.save(report.OfBatch(e.suite, store.Results()))
	}
	return cmp.Or(e.flush(), err, batchExit(ctx, failure))
}

// files are those that a report must not replace.
func (e *experiment) files() []string {
	files := []string{e.suite, filepath.Join(e.dir, batch.TableFile), filepath.Join(e.dir, batch.JournalFile)}
	for _, run := range e.runs {
		files = append(files, run.Task.DomainPath, run.Task.ProblemPath)
	}
	return files
}

func (e *experiment) carryOut(ctx context.Context, store *batch.Store) error {
	runner, err := newRunner(e.jobs)
	if err != nil {
		return err
	}
	bar := e.startBar(len(e.runs))
	defer bar.stop()
	store.Watch(e.runs, func(result batch.Result) {
		if bar.count(result); e.json {
			printJSON(e.run, result)
			_ = e.flush() // a failure comes up again at the end
		}
	})
	e.slurm.OnQueue = bar.setQueue
	if err := e.slurm.Collect(ctx, store); err != nil {
		return err
	}
	bar.startClock()
	if e.command.Bool("slurm") {
		return e.slurm.Run(ctx, store, runner.Fathom, e.runs)
	}
	return batch.RunHere(ctx, store, runner, e.runs, e.jobs)
}

func newRunner(jobs int) (batch.Runner, error) {
	self, err := os.Executable()
	return batch.Runner{Fathom: self, Version: version(), Memory: defaultMemory(jobs)}, err
}

func batchExit(ctx context.Context, failure error) error {
	switch _, isLeftRunning := errors.AsType[*batch.LeftRunningError](failure); {
	case failure == nil:
		return nil
	case isLeftRunning:
		return &exitError{exit.Interrupted, "fathom batch: interrupted; " + failure.Error()}
	case ctx.Err() != nil:
		return &exitError{exit.Interrupted, "fathom batch: interrupted; the same command resumes"}
	default:
		return &exitError{exit.Fault, fmt.Sprintf("fathom batch: %v", failure)}
	}
}

// batchJobCommand is what a Slurm job runs. It is no part of the interface.
func batchJobCommand() *cli.Command {
	return &cli.Command{Name: batch.JobCommand, Hidden: true, Action: func(ctx context.Context, command *cli.Command) error {
		ctx, cancel := untilSignal(ctx)
		defer cancel(nil)
		runner, err := newRunner(1)
		if err == nil {
			err = batch.RunJob(ctx, runner, command.Args().First(), command.Args().Get(1))
		}
		return batchExit(ctx, err)
	}}
}
