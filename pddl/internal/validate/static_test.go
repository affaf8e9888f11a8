package validate

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl/internal/resolve"
)

// An action that deletes a predicate keeps it from being indexed, so the two
// domains must give the same verdicts, down to the objects that they blame.
func TestIndexedFactsChangeNoVerdict(t *testing.T) {
	const (
		objects = 3 * fewObjects
		domain  = `(define (domain d) (:types a b) (:predicates (link ?x ?y) (mark ?x))
  (:action leave :parameters (?x) :precondition (exists (?y - a) (link ?x ?y)))
  (:action alone :parameters (?x) :precondition (forall (?y - b) (not (link ?y ?x))))
  (:action loop :parameters (?x) :precondition (exists (?y - a) (and (link ?y ?y) (link ?y ?x))))
  (:action two :parameters (?x) :precondition (forall (?y ?z) (imply (and (link ?y ?z) (link ?x ?y)) (mark ?z))))
  (:action pay :parameters (?x) :effect (forall (?y) (when (link ?x ?y) (increase (total-cost) 1)))) %s)`
	)
	random := rand.New(rand.NewPCG(1, 0))
	var declared, facts strings.Builder
	for i := range objects {
		fmt.Fprintf(&declared, " o%d - %c", i, 'a'+i%2)
		fmt.Fprintf(&facts, "(mark o%d) (link o%[1]d o%[1]d)", random.IntN(objects))
		for range random.IntN(3) {
			fmt.Fprintf(&facts, "(link o%d o%d)", i, random.IntN(objects))
		}
	}
	problem := fmt.Sprintf("(define (problem p) (:domain d) (:objects%s) (:init %s) (:goal ()) (:metric minimize (total-cost)))", &declared, &facts)
	judge := func(extra string) func(plan string) string {
		task, _, err := resolve.Task(&source.File{Text: fmt.Sprintf(domain, extra)}, &source.File{Text: problem})
		if err != nil {
			t.Fatal(err)
		}
		return func(plan string) string { return verdict(task, plan) }
	}
	indexed, plain := judge(""), judge("(:action cut :parameters (?x) :effect (not (link ?x ?x)))")
	for _, action := range []string{"leave", "alone", "loop", "two", "pay"} {
		for i := range 40 {
			if plan := fmt.Sprintf("(%s o%d)", action, i); indexed(plan) != plain(plan) {
				t.Errorf("%s: got %q, want %q", plan, indexed(plan), plain(plan))
			}
		}
	}
}
