package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Slurm says how to submit runs to a cluster.
type Slurm struct {
	// Options go to sbatch, and override what the job script asks for.
	Options []string
	// RunsPerJob and JobsAtOnce, for each array, are chosen if 0.
	RunsPerJob, JobsAtOnce int
	// OnQueue is told in words what the jobs are doing.
	OnQueue func(string)
}

// Run submits the runs that the store lacks as job arrays, and waits for them. If ctx
// ends, the jobs go on, and a later call collects them.
func (s Slurm) Run(ctx context.Context, store *Store, fathom string) error {
	pending, err := store.pending()
	if err != nil || len(pending) == 0 {
		return err
	}
	cluster, err := readCluster(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(s.Options, func(option string) bool { return strings.HasPrefix(option, "--mem-per-") }) {
		cluster.countsMemory = false // sbatch would refuse to be asked in both ways
	}
	// The configurations of one batch share their limits.
	limits := pending[0].Config.Settings
	perJob := min(cmp.Or(s.RunsPerJob, fittingRunsPerJob(len(pending), limits)), len(pending))
	jobs := slices.Collect(slices.Chunk(pending, perJob))
	sub, err := store.newSubmission(fathom, jobs, cluster.script(limits, perJob))
	if err != nil {
		return err
	}
	for first := 0; first < len(jobs); first += cluster.largestArray {
		if err := s.submit(ctx, sub, first, min(len(jobs)-first, cluster.largestArray)); err != nil {
			if first > 0 {
				return fmt.Errorf("%w\n%d of %d jobs were submitted and go on; the same command collects them, and submits the rest", err, first, len(jobs))
			}
			if ctx.Err() == nil { // otherwise sbatch may have got through
				err = errors.Join(err, os.RemoveAll(sub.dir))
			}
			return err
		}
	}
	if err := s.Collect(ctx, store); err != nil {
		return err
	}
	if missing := len(slices.DeleteFunc(pending, func(run Run) bool { return store.done[run.key()] })); missing > 0 {
		return fmt.Errorf("the jobs have ended, and %d runs have no result; %s may say why. The same command submits them again", missing, sub.path(jobLog))
	}
	return nil
}

// fittingRunsPerJob spreads the runs over a hundred jobs, since a scheduler takes
// seconds to start one, but keeps a job to about an hour, which any partition allows.
func fittingRunsPerJob(runs int, limits Settings) int {
	const jobs = 100
	return max(min((runs+jobs-1)/jobs, int(time.Hour.Seconds()/(limits.TimeLimit+overtime.Seconds()))), 1)
}

// submit queues an array. Its indices start at 0, since Slurm limits the largest index and not the count.
func (s Slurm) submit(ctx context.Context, sub submission, first, count int) error {
	array := fmt.Sprintf("--array=0-%d", count-1)
	if s.JobsAtOnce > 0 {
		array += "%" + strconv.Itoa(s.JobsAtOnce)
	}
	_, err := callSlurm(ctx, "sbatch", slices.Concat(
		[]string{"--output=" + literalPattern(sub.path(jobLog)), "--open-mode=append"}, s.Options,
		[]string{array, "--job-name=" + sub.jobName(), sub.path(jobScript), sub.dir, strconv.Itoa(first)})...)
	return err
}

// literalPattern escapes a path for sbatch, where any backslash turns off the meaning of "%".
func literalPattern(path string) string {
	if strings.Contains(path, `\`) {
		return strings.ReplaceAll(path, `\`, `\\`)
	}
	return strings.ReplaceAll(path, "%", "%%")
}

// Collect waits for the jobs that were submitted for the store, and takes in their results.
func (s Slurm) Collect(ctx context.Context, store *Store) error {
	submissions, err := store.submissions()
	if err != nil {
		return err
	}
	active := slices.DeleteFunc(slices.Clone(submissions), submission.hasEnded)
	if err := s.await(ctx, store, active); err != nil {
		return err
	}
	for _, sub := range submissions {
		err = cmp.Or(err, sub.retire(store))
	}
	return err
}

// await takes in results as they come, until no job is left in the queue.
func (s Slurm) await(ctx context.Context, store *Store, submissions []submission) error {
	const patience = 5 // a busy controller fails to answer now and then
	sizes, failures := map[string]int64{}, 0
	for began := time.Now(); len(submissions) > 0; {
		for _, sub := range submissions {
			if err := sub.gather(store, sizes); err != nil {
				return err
			}
		}
		switch queued, queueErr := readQueue(ctx, submissions); {
		case queueErr == nil && queued == "" || errors.Is(queueErr, exec.ErrNotFound): // the folder has left the cluster
			return nil
		case queueErr == nil:
			failures = 0
			s.OnQueue(queued)
		case failures == patience:
			return fmt.Errorf("%w\nThe jobs go on, and the same command collects them", queueErr)
		default:
			failures++
		}
		select {
		case <-ctx.Done():
			return &LeftRunningError{jobNames(submissions)}
		case <-time.After(min(max(time.Since(began)/10, time.Second), 30*time.Second)):
		}
	}
	return nil
}

// A LeftRunningError says that the wait for jobs was interrupted, and they were not.
type LeftRunningError struct{ names []string }

func (e *LeftRunningError) Error() string {
	return "the jobs go on, and the same command collects them. To end them: scancel --name " + strings.Join(e.names, "; scancel --name ")
}

func jobNames(submissions []submission) (names []string) {
	for _, sub := range submissions {
		names = append(names, sub.jobName())
	}
	return names
}

// readQueue describes the jobs that have not ended. It is empty if there are none.
func readQueue(ctx context.Context, submissions []submission) (string, error) {
	listed, err := callSlurm(ctx, "squeue", "--all", "--array", "--noheader", "--format=%T %r", "--name="+strings.Join(jobNames(submissions), ","))
	var running, waiting int
	var why string
	for line := range strings.Lines(listed) {
		if reason, isWaiting := strings.CutPrefix(line, "PENDING "); isWaiting {
			waiting, why = waiting+1, " ("+strings.TrimSpace(reason)+")"
		} else {
			running++
		}
	}
	if running+waiting == 0 {
		return "", err
	}
	return fmt.Sprintf("%d jobs run, %d wait%s", running, waiting, why), err
}

// A cluster is what matters here of Slurm's configuration.
type cluster struct {
	largestArray int
	// countsMemory is false where nodes need not declare theirs, so that asking for any may be refused.
	countsMemory bool
}

func readCluster(ctx context.Context) (cluster, error) {
	config, err := callSlurm(ctx, "scontrol", "show", "config")
	if err != nil {
		return cluster{}, err
	}
	return parseCluster(config)
}

func parseCluster(config string) (c cluster, err error) {
	c.largestArray = math.MaxInt32
	for line := range strings.Lines(config) {
		name, value, _ := strings.Cut(line, "=")
		var size string
		switch value = strings.TrimSpace(value); strings.TrimSpace(name) {
		case "MaxArraySize":
			size = value
		case "SchedulerParameters":
			_, size, _ = strings.Cut(value, "max_array_tasks=")
			size, _, _ = strings.Cut(size, ",")
		case "SelectTypeParameters":
			c.countsMemory = strings.Contains(strings.ToUpper(value), "MEMORY")
		}
		if limit, err := strconv.Atoi(size); err == nil {
			c.largestArray = min(c.largestArray, limit)
		}
	}
	if c.largestArray < 1 {
		return c, errors.New("this cluster allows no job arrays: its MaxArraySize is 0")
	}
	return c, nil
}

// script holds nothing but numbers: the folder comes as an argument, so no name is ever read as shell.
func (c cluster) script(limits Settings, runs int) string {
	const spareMinutes, spareMiB = 5, 256
	minutes := math.Ceil(float64(runs)*(limits.TimeLimit+overtime.Seconds())/60) + spareMinutes
	script := fmt.Sprintf("#!/bin/sh\n#SBATCH --ntasks=1\n#SBATCH --cpus-per-task=%d\n#SBATCH --time=%.0f\n", limits.Threads, minutes)
	if c.countsMemory && limits.MemoryLimit > 0 {
		script += fmt.Sprintf("#SBATCH --mem=%dM\n", limits.MemoryLimit>>20+spareMiB)
	}
	return script + `exec "$1/` + jobProgram + `" ` + JobCommand + ` "$1" $(($2 + SLURM_ARRAY_TASK_ID))` + "\n"
}

// callSlurm returns the output of one of Slurm's commands.
func callSlurm(ctx context.Context, program string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, program, arguments...)
	// A user's defaults for squeue could hide jobs, which would then be submitted twice.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "SQUEUE_") })
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s failed: %s", program, cmp.Or(strings.TrimSpace(string(failure.Stderr)), strings.TrimSpace(string(output)), failure.Error()))
	}
	if err != nil {
		return "", fmt.Errorf("cannot reach Slurm: %w", err)
	}
	return string(output), nil
}
