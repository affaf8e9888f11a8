// Package resolve turns the text of a domain and a problem into a model.Task: it
// looks up every name, checks types, and refuses what the model cannot express.
//
// All declarations of both files are read before anything that uses them, so
// sections may come in any order. A mistake is recorded and reading goes on, with
// a placeholder that is never seen because no task is returned.
package resolve

import (
	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/pddl/internal/model"
	"github.com/fathom/fathom/pddl/internal/syntax"
)

type resolver struct {
	*syntax.Tree // the file being read
	report
	task *model.Task

	types      hierarchy
	objects    names
	actions    names
	predicates symbols
	functions  symbols
	usages     []usage // by function
	// functionHints are the functions that any expression may use.
	functionHints []string
	// objectTypes holds the type that each object is first declared with.
	objectTypes []int
	// constants counts the objects that the domain itself declares.
	constants int
	// inActions is set while the actions are read.
	inActions bool
	// inProblem is set while the initial state and the goal are read.
	inProblem bool
	// inMetric is set for the metric, which is read last.
	inMetric bool
	// probabilistic says that the requirements are those of a probabilistic domain.
	probabilistic bool

	scope    scope
	terms    slab[model.Term]
	atoms    slab[model.Atom]
	formulas slab[model.Formula]
	// adds and deletes belong to the effects being read, the innermost last.
	adds, deletes []model.Atom
}

// Task reads a domain and a problem. It returns a task and its warnings, or an
// error that shows the warnings too.
func Task(domainFile, problemFile *source.File) (*model.Task, source.Diagnostics, error) {
	steps := model.Metric{Expression: model.Expression{Operation: model.Steps}}
	r := &resolver{task: &model.Task{Metric: steps}, types: newHierarchy()}
	domain, problem := r.definition(domainFile, "domain"), r.definition(problemFile, "problem")
	// A section that cannot be read would make its names look undeclared.
	if r.mistakes == 0 && !r.namesUnknown {
		r.declare(domain, problem)
		if !r.namesUnknown {
			r.define(domain, problem)
		}
	}
	warnings, err := r.finish(domainFile)
	if err != nil {
		return nil, nil, err
	}
	return r.task, warnings, nil
}

func (r *resolver) declare(domain, problem *definition) {
	r.checkDomainName(domain, problem)
	r.each(domain, ":requirements", r.requirements)
	r.each(problem, ":requirements", r.requirements)
	r.each(domain, ":types", r.declareTypes)
	r.each(domain, ":constants", r.declareObjects)
	r.constants = len(r.objects.list)
	r.each(problem, ":objects", r.declareObjects)
	r.task.Objects = r.objects.list
	r.each(domain, ":predicates", r.declarePredicates)
	r.each(domain, ":functions", r.declareFunctions)
	r.functionHints = append([]string{totalCost}, r.functions.list...)
	r.each(domain, ":derived", r.declareDerived)
}

func (r *resolver) define(domain, problem *definition) {
	r.each(domain, ":derived", r.rule)
	r.stratify()
	r.task.Actions = make([]model.Action, 0, len(domain.sections[":action"]))
	r.inActions = true
	r.each(domain, ":action", r.action)

	r.inActions, r.inProblem = false, true
	r.initialState(problem)
	r.each(problem, ":goal", r.goal)
	r.each(problem, ":metric", r.metric)
	r.startTotalCost()
	r.warnOfMissingValues()
}
