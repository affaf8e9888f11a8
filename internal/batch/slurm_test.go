package batch

import (
	"strings"
	"testing"
)

func TestJobsFitTheCluster(t *testing.T) {
	limits := Settings{TimeLimit: 110, MemoryLimit: 1 << 30, Threads: 2}
	for config, want := range map[string]cluster{
		"MaxArraySize = 1001\nSelectTypeParameters = CR_CORE\n":                                                    {1001, false},
		"MaxArraySize = 1001\nSchedulerParameters = a,max_array_tasks=50,b\nSelectTypeParameters = CR_CORE_MEMORY": {50, true},
	} {
		got, err := parseCluster(config)
		script := got.script(limits, 3)
		if err != nil || got != want || strings.Contains(script, "--mem=1280M\n") != want.countsMemory || !strings.Contains(script, "--cpus-per-task=2\n#SBATCH --time=11\n") {
			t.Errorf("%q: got %v, %v:\n%s", config, got, err, script)
		}
	}
	if _, err := parseCluster("MaxArraySize = 0"); err == nil {
		t.Error("a cluster without arrays is accepted")
	}
	for runs, want := range map[int]int{1: 1, 100: 1, 1000: 10, 100_000: 30} {
		if got := fittingRunsPerJob(runs, limits); got != want {
			t.Errorf("%d runs: %d to a job, want %d", runs, got, want)
		}
	}
}
