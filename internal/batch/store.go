package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/fathom/fathom/internal/source"
)

// The contents of a batch's folder.
const (
	TableFile    = "results.csv"
	JournalFile  = "results.jsonl"
	outdatedFile = "outdated.jsonl"
	lockFile     = ".lock"
	plansFolder  = "plans"
	logsFolder   = "logs"
	slurmFolder  = "slurm"
)

// A Store is the folder of a batch, held by one process at a time.
type Store struct {
	dir  string
	lock *flock.Flock
	// places gives the order of the suite to the results of its tasks, under any configuration.
	places map[key]int

	mutex     sync.Mutex
	entries   []entry
	inputs    map[key]string // of each run that has a result
	nextTable time.Time
	onResult  func(Result)
}

// Open opens or makes the folder for some runs. It refuses one that has used the name
// of a configuration for other settings.
func Open(dir string, runs []Run) (s *Store, err error) {
	s = &Store{places: map[key]int{}, inputs: map[key]string{}, onResult: func(Result) {}}
	for i, run := range slices.Backward(runs) {
		s.places[key{"", run.Task.DomainFile, run.Task.ProblemFile}] = i
	}
	if s.dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(s.dir, 0o777)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the folder for the results: %w", err)
	}
	s.lock = flock.New(s.path(lockFile), flock.SetPermissions(0o666))
	// An error means a file system without locks, as some clusters have.
	if locked, err := s.lock.TryLock(); !locked && err == nil {
		return nil, fmt.Errorf("%s: another fathom batch is at work in this folder", source.Printable(dir))
	}
	if err := s.load(runs); err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	return s, nil
}

func (s *Store) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Store) load(runs []Run) error {
	if exists(s.path(TableFile)) && !exists(s.path(JournalFile)) {
		return fmt.Errorf("%s: this file would be lost, since there is no %s beside it; move it, or choose another folder", source.Printable(s.path(TableFile)), JournalFile)
	}
	entries, err := openJournal(s.path(JournalFile))
	if err != nil {
		return err
	}
	wanted := map[string]Settings{}
	for _, run := range runs {
		wanted[run.Config.Name] = run.Config.Settings
	}
	submitted, err := s.submittedRuns()
	if err != nil {
		return err
	}
	for _, run := range submitted {
		err = cmp.Or(err, checkSettings(run.Config, wanted))
	}
	for _, e := range entries {
		err = cmp.Or(err, checkSettings(Config{e.Config, e.Settings}, wanted))
		s.enter(e)
	}
	return cmp.Or(err, appendJournal(s.path(JournalFile)))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ErrSettings marks a configuration whose name the folder knows with other settings.
var ErrSettings = errors.New("give it another name, or choose another folder")

func checkSettings(stored Config, wanted map[string]Settings) error {
	now, isWanted := wanted[stored.Name]
	if !isWanted || reflect.DeepEqual(now, stored.Settings) {
		return nil
	}
	was, _ := json.Marshal(stored.Settings) // plain strings and finite numbers cannot fail
	is, _ := json.Marshal(now)
	return fmt.Errorf("the configuration %s has run here with %s, and now has %s; %w", source.Quote(stored.Name), was, is, ErrSettings)
}

// enter keeps the first result of each run.
func (s *Store) enter(e entry) (isNew bool) {
	if _, known := s.inputs[e.key()]; known {
		return false
	}
	s.entries, s.inputs[e.key()] = append(s.entries, e), e.Inputs
	return true
}

// Watch tells onResult of the results that the runs have, and then of each new one. Calls never overlap.
func (s *Store) Watch(runs []Run, onResult func(Result)) {
	wanted := map[key]string{}
	for _, run := range runs {
		wanted[run.key()] = run.Task.Inputs
	}
	s.onResult = func(result Result) {
		if inputs, isWanted := wanted[result.key()]; isWanted && inputs == result.Inputs {
			onResult(result)
		}
	}
	for _, e := range s.entries {
		s.onResult(e.Result)
	}
}

// pending returns the runs without a result, after setting aside the results for files that have changed.
func (s *Store) pending(runs []Run) (pending []Run, err error) {
	changed := map[key]bool{}
	for _, run := range runs {
		if inputs, done := s.inputs[run.key()]; !done || inputs != run.Task.Inputs {
			pending, changed[run.key()] = append(pending, run), done
			delete(s.inputs, run.key())
		}
	}
	var outdated, current []entry
	for _, e := range s.entries {
		if changed[e.key()] {
			outdated = append(outdated, e)
		} else {
			current = append(current, e)
		}
	}
	if s.entries = current; outdated == nil {
		return pending, nil
	}
	if err := appendJournal(s.path(outdatedFile), outdated...); err != nil {
		return nil, err
	}
	return pending, rewriteJournal(s.path(JournalFile), current)
}

func (s *Store) add(result Result) error {
	e, err := newEntry(result)
	if err != nil {
		return err
	}
	return s.merge(e)
}

// merge records the entries of runs that have no result yet.
func (s *Store) merge(entries ...entry) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if entries = slices.DeleteFunc(entries, func(e entry) bool { return !s.enter(e) }); len(entries) == 0 {
		return nil
	}
	if err := appendJournal(s.path(JournalFile), entries...); err != nil {
		return err
	}
	for _, e := range entries {
		s.onResult(e.Result)
	}
	if began := time.Now(); began.After(s.nextTable) {
		_ = s.writeTable() // a spreadsheet may hold it open for now; Close reports a failure that lasts
		s.nextTable = time.Now().Add(max(time.Second, 50*time.Since(began)))
	}
	return nil
}

// Results returns those of the suite's tasks, under every configuration that the folder has.
func (s *Store) Results() []Result {
	return slices.DeleteFunc(s.sorted(), func(r Result) bool { return s.place(&r) == elsewhere })
}

// elsewhere is the place of a task that is not in the suite.
const elsewhere = 1<<31 - 1

func (s *Store) place(r *Result) int {
	if place, inSuite := s.places[key{"", r.DomainFile, r.ProblemFile}]; inSuite {
		return place
	}
	return elsewhere
}

// sorted returns all results in an order that does not depend on which run ended first.
func (s *Store) sorted() []Result {
	results := make([]Result, len(s.entries))
	for i, e := range s.entries {
		results[i] = e.Result
	}
	slices.SortFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(s.place(&a), s.place(&b)), cmp.Compare(a.ProblemFile, b.ProblemFile), cmp.Compare(a.DomainFile, b.DomainFile), cmp.Compare(a.Config, b.Config))
	})
	return results
}

func (s *Store) writeTable() error {
	return maybe.WriteFile(s.path(TableFile), table(s.sorted()), 0o666)
}

// Close brings the table up to date, and lets go of the folder.
func (s *Store) Close() error { return errors.Join(s.writeTable(), s.lock.Close()) }
