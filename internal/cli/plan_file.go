package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"github.com/urfave/cli/v3"

	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl"
)

// A planFile holds the best plan so far. A nil one keeps nothing.
type planFile struct {
	path string
	// write replaces a regular file in one move, so that no reader sees half a plan.
	write func(path string, text []byte, mode fs.FileMode) error
	saved []byte
}

// preparePlanFile reads --plan-file, and refuses now what would fail after the search.
func preparePlanFile(command *cli.Command, inputs []string) (*planFile, error) {
	if !command.IsSet("plan-file") {
		return nil, nil
	}
	path := command.String("plan-file")
	file := &planFile{path: path, write: maybe.WriteFile}
	if err := file.prepare(inputs); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // its own text may name the probe
		}
		return nil, usageErrorf(command, "cannot write the plan to %q: %v", path, err)
	}
	return file, nil
}

func (f *planFile) prepare(inputs []string) error {
	if f.path == "" || f.path == stdinPath {
		return errors.New("--plan-file needs the name of a file")
	}
	existing, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return probeFolder(f.path)
	case err != nil:
		return err
	case existing.IsDir():
		return errors.New("it is a directory")
	case !existing.Mode().IsRegular(): // a device or a pipe must stay what it is
		f.write = os.WriteFile
		return nil
	}
	for _, input := range inputs {
		if info, err := statInput(input); err == nil && os.SameFile(info, existing) {
			return errors.New("it holds the task")
		}
	}
	if info, err := os.Stdout.Stat(); err == nil && os.SameFile(info, existing) {
		return errors.New("standard output goes there")
	}
	if f.path, err = filepath.EvalSymlinks(f.path); err != nil {
		return err
	}
	probe, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	probe.Close()
	return probeFolder(f.path)
}

func statInput(path string) (fs.FileInfo, error) {
	if path == stdinPath {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// probeFolder tries whether a file can be made beside path.
func probeFolder(path string) error {
	probe, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	probe.Close()
	return os.Remove(probe.Name())
}

// save writes the plan of a result, if it has one, in Fast Downward's format.
func (f *planFile) save(result pddl.Result) error {
	if f == nil || !result.HasPlan() {
		return nil
	}
	var text []byte
	for _, step := range result.Plan {
		text = fmt.Appendln(text, step)
	}
	kind := "general"
	if result.Value == float64(len(result.Plan)) {
		kind = "unit"
	}
	text = fmt.Appendf(text, "; cost = %s (%s cost)\n", formatValue(result.Value), kind)
	if bytes.Equal(text, f.saved) {
		return nil
	}
	if err := f.write(f.path, text, 0o666); err != nil {
		return &exitError{exitFault, "fathom: cannot write the plan file: " + source.Printable(err.Error())}
	}
	f.saved = text
	return nil
}
