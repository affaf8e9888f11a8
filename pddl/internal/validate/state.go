package validate

import "slices"

// A key identifies a predicate or a function together with its arguments.
type key string

// slots numbers keys as they come up, so that a state is a few flat arrays.
type slots struct {
	numbers map[key]int
	keys    []key
}

func newSlots(expected int) *slots {
	return &slots{numbers: make(map[key]int, expected), keys: make([]key, 0, expected)}
}

func (s *slots) of(encoded []byte) int {
	slot, known := s.numbers[key(encoded)]
	if !known {
		slot, s.keys = len(s.keys), append(s.keys, key(encoded))
		s.numbers[s.keys[slot]] = slot
	}
	return slot
}

// read returns the entry of a key, which is zero if it was never written.
func read[T bool | number](s *slots, entries []T, encoded []byte) (none T) {
	if slot, known := s.numbers[key(encoded)]; known {
		return entry(entries, slot)
	}
	return none
}

func entry[T bool | number](entries []T, slot int) (none T) {
	if slot < len(entries) {
		return entries[slot]
	}
	return none
}

func write[T bool | number](entries *[]T, slot int, entry T) {
	if missing := slot + 1 - len(*entries); missing > 0 {
		*entries = append(*entries, make([]T, missing)...)
	}
	(*entries)[slot] = entry
}

// A State holds the basic facts and the values after some steps, and remembers what
// was derived from them. Only the interpreter that started it can read it.
type State struct {
	facts   []bool
	values  []number
	steps   int
	derived map[key]bool
}

// Clone returns a state that changes apart from s.
func (s *State) Clone() *State {
	return &State{facts: slices.Clone(s.facts), values: slices.Clone(s.values), steps: s.steps}
}

// A Change is what a step does to one state.
type Change struct {
	deletes, adds []int
	results       []result
}

// Apply makes a change that was worked out for s, or for a clone of it.
func (s *State) Apply(change *Change) {
	for _, slot := range change.deletes {
		write(&s.facts, slot, false)
	}
	for _, slot := range change.adds {
		write(&s.facts, slot, true)
	}
	for _, r := range change.results {
		write(&s.values, r.slot, r.value)
	}
	s.steps++
	clear(s.derived)
}
