package task

// A Relaxation is a task in which nothing that has become true ever turns false.
// Whatever a plan can reach, the relaxation can reach at no higher cost.
//
// Its facts are the literals and some helpers. Its actions stand for operators,
// conditional effects and rules:
//
//   - An operator with conditional effects also adds a helper, which each of them
//     needs. So its precondition is not copied, and its cost is paid once.
//   - A derived atom can become false once each of its rules can fail, for which
//     each rule has a helper. A recursive rule is taken to fail at no cost.
type Relaxation struct {
	Facts int
	// By action. The first ones are the task's operators, in their order.
	Pre, Add Lists[Literal]
	// Users holds, by fact, the actions that need it.
	Users Lists[uint32]
	// Used says, by literal, whether the relaxation tracks it.
	Used []bool
}

// Relax returns the relaxation of a task. It tracks the literals that some
// condition asks for or, with everything, all literals.
func Relax(rules *Rules, everything bool) *Relaxation {
	t := rules.Task
	r := &Relaxation{Facts: 2 * t.Atoms, Used: usedLiterals(rules, everything)}
	actions := len(t.Cost) + t.When.Len() + len(t.Head)
	if actions == len(t.Cost) && t.Atoms == t.Basic && everything {
		r.Pre, r.Add, r.Users = t.Pre, t.Effects, t.Pre.Invert(r.Facts)
		return r
	}
	r.Pre.Reserve(actions, len(t.Pre.items)+len(t.When.items)+t.When.Len()+len(t.Body.items))
	r.Add.Reserve(actions, len(t.Effects.items)+len(t.Then.items)+len(t.Head))

	var scratch []Literal
	usedOf := func(literals []Literal) []Literal {
		scratch = scratch[:0]
		for _, l := range literals {
			if r.Used[l] {
				scratch = append(scratch, l)
			}
		}
		return scratch
	}
	helper := Literal(r.Facts)
	for operator := range t.Operators() {
		adds := usedOf(t.Effects.At(operator))
		if first, end := t.Conditionals(operator); first < end {
			adds = append(adds, r.newHelper())
		}
		r.addAction(t.Pre.At(operator), adds...)
	}
	var pre []Literal
	for operator := range t.Operators() {
		first, end := t.Conditionals(operator)
		for effect := first; effect < end; effect++ {
			if adds := usedOf(t.Then.At(effect)); len(adds) > 0 {
				pre = append(append(pre[:0], t.When.At(effect)...), helper)
				r.addAction(pre, adds...)
			}
		}
		if first < end {
			helper++
		}
	}
	for atom := Atom(t.Basic); int(atom) < t.Atoms; atom++ {
		r.addRules(rules, atom)
	}
	r.Users = r.Pre.Invert(r.Facts)
	return r
}

func (r *Relaxation) newHelper() Literal {
	r.Facts++
	return Literal(r.Facts - 1)
}

func (r *Relaxation) addAction(pre []Literal, adds ...Literal) {
	r.Pre.Append(pre...)
	r.Add.Append(adds...)
}

func (r *Relaxation) addRules(rules *Rules, atom Atom) {
	if r.Used[True(atom)] {
		for _, rule := range rules.Of.At(atom) {
			r.addAction(rules.Body.At(rule), True(atom))
		}
	}
	if !r.Used[True(atom).Not()] {
		return
	}
	var failures []Literal
	for _, rule := range rules.Of.At(atom) {
		if rules.isRecursive(rule) {
			continue
		}
		fails := r.newHelper()
		failures = append(failures, fails)
		for _, l := range rules.Body.At(rule) {
			r.addAction([]Literal{l.Not()}, fails)
		}
	}
	r.addAction(failures, True(atom).Not())
}

func (r *Rules) isRecursive(rule uint32) bool {
	for _, l := range r.Body.At(rule) {
		if r.InCircleOf(r.Head[rule], l) {
			return true
		}
	}
	return false
}

func usedLiterals(rules *Rules, everything bool) []bool {
	used := make([]bool, 2*rules.Atoms)
	if everything {
		for l := range used {
			used[l] = true
		}
		return used
	}
	var use func(l Literal)
	use = func(l Literal) {
		if used[l] {
			return
		}
		used[l] = true
		for _, rule := range rules.Of.At(l.Atom()) {
			if !l.Negative() || !rules.isRecursive(rule) {
				for _, part := range rules.Body.At(rule) {
					use(part ^ l&1)
				}
			}
		}
	}
	for _, conditions := range [][]Literal{rules.Goal, rules.Pre.items, rules.When.items} {
		for _, l := range conditions {
			use(l)
		}
	}
	return used
}

// Actions returns the number of actions.
func (r *Relaxation) Actions() uint32 { return uint32(r.Pre.Len()) }

// Bytes returns about the memory that r holds.
func (r *Relaxation) Bytes() int { return r.Pre.Bytes() + r.Add.Bytes() + r.Users.Bytes() }

// Reach returns which facts can be reached from the given ones, each listed once,
// without the operators that are banned.
func (r *Relaxation) Reach(from []Literal, banned []bool) []bool {
	reached := make([]bool, r.Facts)
	agenda := append(make([]Literal, 0, r.Facts), from...)
	for _, fact := range from {
		reached[fact] = true
	}
	fire := func(action uint32) {
		if int(action) < len(banned) && banned[action] {
			return
		}
		for _, fact := range r.Add.At(action) {
			if !reached[fact] {
				reached[fact] = true
				agenda = append(agenda, fact)
			}
		}
	}
	missing := make([]int32, r.Actions())
	for action := range r.Actions() {
		if missing[action] = int32(len(r.Pre.At(action))); missing[action] == 0 {
			fire(action)
		}
	}
	for ; len(agenda) > 0; agenda = agenda[1:] {
		for _, action := range r.Users.At(uint32(agenda[0])) {
			if missing[action]--; missing[action] == 0 {
				fire(action)
			}
		}
	}
	return reached
}
