package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"
	"github.com/urfave/cli/v3"

	"github.com/fathom/fathom/internal/exit"
	"github.com/fathom/fathom/internal/source"
)

// An outputFile is a file that a flag asks for. A nil one keeps nothing.
type outputFile struct {
	// content names what it holds, for messages.
	content, path string
	// write replaces a regular file in one move, so that no reader sees half of it.
	write func(path string, text []byte, mode fs.FileMode) error
	saved []byte
}

// prepareOutput reads a flag, and refuses now what would fail after the search.
// The file must be none of the others that the command uses.
func prepareOutput(command *cli.Command, flag, content string, others ...string) (*outputFile, error) {
	if !command.IsSet(flag) {
		return nil, nil
	}
	path := command.String(flag)
	if path == "" || path == stdinPath {
		return nil, usageErrorf(command, "--%s needs the name of a file", flag)
	}
	file := &outputFile{content: content, path: path, write: maybe.WriteFile}
	if err := file.prepare(others); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // its own text may name the probe
		}
		return nil, usageErrorf(command, "cannot write the %s to %q: %v", content, path, err)
	}
	return file, nil
}

func (f *outputFile) prepare(others []string) error {
	inUse := errors.New("the command uses that file for something else")
	if slices.ContainsFunc(others, func(other string) bool { return filepath.Clean(other) == filepath.Clean(f.path) }) {
		return inUse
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
	for _, other := range others {
		if info, err := statInput(other); err == nil && os.SameFile(info, existing) {
			return inUse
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

func (f *outputFile) save(text []byte) error {
	if f == nil || bytes.Equal(text, f.saved) {
		return nil
	}
	if err := f.write(f.path, text, 0o666); err != nil {
		return &exitError{exit.Fault, fmt.Sprintf("fathom: cannot write the %s: %s", f.content, source.Printable(err.Error()))}
	}
	f.saved = text
	return nil
}
