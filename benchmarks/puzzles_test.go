package benchmarks

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fathom/fathom/puzzles/burrow"
	"github.com/fathom/fathom/puzzles/geodes"
	"github.com/fathom/fathom/search"
)

var (
	blueprintFiles = flag.String("blueprints", "../examples/blueprints.txt", "a glob of blueprint files")
	burrowFiles    = flag.String("burrows", "../examples/burrow.txt", "a glob of four-room burrows")
)

func readAll[T any](b *testing.B, glob string, read func(string, io.Reader) (T, error)) []T {
	b.Helper()
	paths, err := filepath.Glob(glob)
	if err != nil || len(paths) == 0 {
		b.Fatalf("no file matches %q (%v)", glob, err)
	}
	inputs := make([]T, len(paths))
	for i, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		inputs[i], err = read(path, file)
		if closeErr := file.Close(); err != nil || closeErr != nil {
			b.Fatal(err, closeErr)
		}
	}
	return inputs
}

// timeEach reports the median and the worst over the inputs. An input's time is
// that of its fastest run, which other work on the machine disturbs least.
func timeEach[T any](b *testing.B, inputs []T, work func(T) (generated int64)) {
	b.Helper()
	times := make([][]time.Duration, len(inputs))
	var generated int64
	for b.Loop() {
		generated = 0
		for i, input := range inputs {
			start := time.Now()
			generated += work(input)
			times[i] = append(times[i], time.Since(start))
		}
	}
	fastest := make([]time.Duration, len(inputs))
	for i := range inputs {
		fastest[i] = slices.Min(times[i])
	}
	slices.Sort(fastest)
	b.ReportMetric(float64(fastest[len(fastest)/2].Microseconds()), "median-µs")
	b.ReportMetric(float64(fastest[len(fastest)-1].Microseconds()), "worst-µs")
	b.ReportMetric(float64(generated)/float64(len(inputs)), "states/input")
}

func proveGeodes(b *testing.B, blueprint geodes.Blueprint, minutes int, algorithm search.Algorithm) geodes.Result {
	b.Helper()
	result, err := geodes.Solve(b.Context(), blueprint, minutes, search.Options{Algorithm: algorithm})
	if err != nil || result.Status != search.Optimal {
		b.Fatal(result.Status, err)
	}
	return result
}

var exact = []search.Algorithm{search.BranchAndBound, search.AStar, search.Beam, search.IW}

// BenchmarkBlueprintFile solves both parts: all blueprints at 24 minutes, the first three at 32.
func BenchmarkBlueprintFile(b *testing.B) {
	files := readAll(b, *blueprintFiles, geodes.Read)
	for _, algorithm := range exact {
		b.Run(string(algorithm), func(b *testing.B) {
			timeEach(b, files, func(blueprints []geodes.Blueprint) (generated int64) {
				for i, blueprint := range blueprints {
					generated += proveGeodes(b, blueprint, 24, algorithm).Generated
					if i < 3 {
						generated += proveGeodes(b, blueprint, 32, algorithm).Generated
					}
				}
				return generated
			})
		})
	}
}

func BenchmarkBlueprintAt64Minutes(b *testing.B) {
	var peak int64
	timeEach(b, slices.Concat(readAll(b, *blueprintFiles, geodes.Read)...), func(blueprint geodes.Blueprint) int64 {
		result := proveGeodes(b, blueprint, 64, "")
		peak = max(peak, result.PeakBytes)
		return result.Generated
	})
	b.ReportMetric(float64(peak)/1e6, "worst-MB")
}

// BenchmarkBurrow solves both parts of the burrows that are solvable when unfolded.
func BenchmarkBurrow(b *testing.B) {
	prove := func(b *testing.B, start burrow.Burrow, algorithm search.Algorithm) burrow.Result {
		b.Helper()
		result, err := burrow.Solve(b.Context(), start, search.Options{Algorithm: algorithm})
		if err != nil || result.Value != result.Bound {
			b.Fatal(result.Status, err)
		}
		return result
	}
	var parts [][2]burrow.Burrow
	for _, folded := range readAll(b, *burrowFiles, burrow.Read) {
		unfolded, err := folded.Unfold()
		if err != nil {
			b.Fatal(err)
		}
		if prove(b, unfolded, "").HasPlan() {
			parts = append(parts, [2]burrow.Burrow{folded, unfolded})
		}
	}
	for _, algorithm := range exact {
		b.Run(string(algorithm), func(b *testing.B) {
			timeEach(b, parts, func(both [2]burrow.Burrow) int64 {
				return prove(b, both[0], algorithm).Generated + prove(b, both[1], algorithm).Generated
			})
		})
	}
}
