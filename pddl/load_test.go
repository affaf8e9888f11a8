package pddl_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fathom/fathom/pddl"
)

func TestWarningsShowTheirPlace(t *testing.T) {
	task, err := pddl.Read("d", strings.NewReader("\ufeff(define (domain a))"), "p", strings.NewReader("(define (problem p)\r\n(:domain b) (:goal ()))"))
	if err != nil {
		t.Fatal(err)
	}
	want := `p:2:10: warning: the problem is for the domain "b", but the domain given is "a"
    (:domain b) (:goal ()))
             ^`
	if got := task.Warnings(); !slices.Equal(got, []string{want}) {
		t.Errorf("got %q", got)
	}
}

func TestLoadSaysWhyItRefuses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "task.pddl")
	if _, err := pddl.Load(path, path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := os.WriteFile(path, []byte("(define (domain d) (:event e)) (define (problem p) (:goal ()))"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := pddl.Load(path, path); !errors.Is(err, pddl.ErrUnsupported) || !strings.HasPrefix(err.Error(), path+":1:20: events") {
		t.Errorf("an event gives %v", err)
	}
	if err := os.Truncate(path, 256<<20+1); err != nil {
		t.Fatal(err)
	}
	if _, err := pddl.Load(path, path); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("a huge file gives %v", err)
	}
}
