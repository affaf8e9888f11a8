package task

// Rules arranges the rules of a task by the atom that they derive, and finds
// which atoms depend on each other.
type Rules struct {
	*Task
	// Of holds the rules of each atom.
	Of Lists[uint32]
	// circle gives each atom that depends on itself the number of its circle of
	// such atoms, from 1; other atoms have 0.
	circle  []uint32
	members Lists[Atom] // by circle
}

// NewRules arranges the rules of t.
func NewRules(t *Task) *Rules {
	var heads Lists[Atom]
	for _, head := range t.Head {
		heads.Append(head)
	}
	r := &Rules{Task: t, Of: heads.Invert(t.Atoms), circle: make([]uint32, t.Atoms)}
	r.members.Append()
	finder := circleFinder{Rules: r, order: make([]uint32, t.Atoms-t.Basic)}
	for atom := t.Basic; atom < t.Atoms; atom++ {
		finder.visit(Atom(atom))
	}
	return r
}

// inCircleOf reports whether l is one of the atoms that depend on head, and head on them.
func (r *Rules) inCircleOf(head Atom, l Literal) bool {
	return r.circle[head] != 0 && r.circle[l.Atom()] == r.circle[head]
}

// circleFinder is Tarjan's algorithm for strongly connected components.
type circleFinder struct {
	*Rules
	order []uint32 // by derived atom: its place on the stack, from 1; or finished
	stack []Atom
}

const finished = ^uint32(0)

// visit returns the lowest place on the stack that can be reached from an atom.
func (f *circleFinder) visit(atom Atom) uint32 {
	order := &f.order[int(atom)-f.Basic]
	if *order != 0 {
		return *order
	}
	f.stack = append(f.stack, atom)
	*order = uint32(len(f.stack))
	lowest := finished
	for _, rule := range f.Of.At(atom) {
		for _, l := range f.Body.At(rule) {
			if f.IsDerived(l) {
				lowest = min(lowest, f.visit(l.Atom()))
			}
		}
	}
	if lowest < *order {
		return lowest
	}
	members := f.stack[*order-1:]
	f.stack = f.stack[:*order-1]
	var circle uint32
	if lowest == *order {
		circle = f.members.Append(members...)
	}
	for _, member := range members {
		f.circle[member], f.order[int(member)-f.Basic] = circle, finished
	}
	return finished
}
