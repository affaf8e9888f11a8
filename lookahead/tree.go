package lookahead

import (
	"math/rand/v2"
	"slices"
)

// An id is the place of a node.
type id = int32

const none id = 0

type node struct {
	parent, firstChild, nextSibling id
	// best is the child with the best outlook; none if an untried action has.
	best    id
	reward  float64 // of the step to it
	outlook outlook
	// Actions are tried in turn, from firstAction on.
	action, firstAction, tried int32
	ending                     ending

	// Of Rollout IW: the last pass that reached it, and whether that is done with it.
	pass     uint32
	isSolved bool
}

type ending uint8

const (
	running ending = iota
	lostLife
	lostGame
	done
	truncated
)

func endingOf(o Outcome) ending {
	switch {
	case o.Died && (o.Done || o.Truncated):
		return lostGame
	case o.Died:
		return lostLife
	case o.Done:
		return done
	case o.Truncated:
		return truncated
	default:
		return running
	}
}

func (e ending) endsEpisode() bool { return e > lostLife }

// An outlook is the best line of play that was seen from a node on.
type outlook struct {
	// gain is its discounted reward, beyond the usual reward at each step for ever. So lines
	// of different lengths can be compared: what was not seen is taken to be as usual.
	gain     float64
	depth    int32
	isDoomed bool
}

// beats puts life before gain, and among equals prefers what is known to go on for longer.
func (o outlook) beats(other outlook) bool {
	switch {
	case o.isDoomed != other.isDoomed:
		return other.isDoomed
	case o.gain != other.gain && (!o.isDoomed || o.depth == other.depth):
		return o.gain > other.gain
	default:
		return o.depth > other.depth
	}
}

// A tree holds the lines of play that were tried from the current state.
type tree struct {
	nodes []node // the first is unused
	free  []id
	root  id
	stack []id

	actions  int32
	discount float64
	// usual is the median of the recent rewards.
	usual               float64
	rewards             [255]float64
	steps, nextSettling uint64
}

func newTree(actions int, discount float64) tree {
	return tree{nodes: make([]node, 1), actions: int32(actions), discount: discount}
}

func (t *tree) size() int { return len(t.nodes) - 1 - len(t.free) }

func (t *tree) untried(n *node) int { return int((n.firstAction + n.tried) % t.actions) }

func (t *tree) add(parent id, action int, outcome Outcome, random *rand.Rand) (child id) {
	if last := len(t.free) - 1; last >= 0 {
		child, t.free = t.free[last], t.free[:last]
	} else {
		child, t.nodes = id(len(t.nodes)), append(t.nodes, node{})
	}
	n := &t.nodes[child]
	*n = node{parent: parent, reward: outcome.Reward, action: int32(action), firstAction: random.Int32N(t.actions), ending: endingOf(outcome)}
	if parent != none {
		p := &t.nodes[parent]
		n.nextSibling, p.firstChild, p.tried = p.firstChild, child, p.tried+1
		if n.ending == running {
			t.rewards[t.steps%uint64(len(t.rewards))] = n.reward
			t.steps++
		}
	}
	t.judge(child)
	return child
}

// longestFuture is how many steps an ended episode is taken to lose, if nothing is discounted.
const longestFuture = 1e6

// judge works out the outlook of a node from those of its children, and reports whether it changed.
func (t *tree) judge(at id) (changed bool) {
	n := &t.nodes[at]
	var best outlook
	switch n.best = none; n.ending {
	case lostLife, lostGame:
		best.isDoomed = true
	case done:
		best.gain = -t.usual / max(1-t.discount, 1/longestFuture)
	case truncated:
	case running:
		for child := n.firstChild; child != none; child = t.nodes[child].nextSibling {
			line := t.nodes[child].outlook
			if line.depth++; line.beats(best) || n.best == none && n.tried == t.actions {
				best, n.best = line, child
			}
		}
	}
	best.gain = n.reward - t.usual + t.discount*best.gain
	changed, n.outlook = best != n.outlook, best
	return changed
}

// backUp judges a node that has new children, and its ancestors as far as that matters.
func (t *tree) backUp(at id) {
	for at != none && t.judge(at) {
		at = t.nodes[at].parent
	}
}

// judgePath judges a node and all its ancestors, any of which may have new children.
func (t *tree) judgePath(at id) {
	for ; at != none; at = t.nodes[at].parent {
		t.judge(at)
	}
}

// bestLine returns its nodes from the root on. They are good until the tree is next walked.
func (t *tree) bestLine() []id {
	t.stack = t.stack[:0]
	for at := t.root; at != none; at = t.nodes[at].best {
		t.stack = append(t.stack, at)
	}
	return t.stack
}

// settleUsualReward judges all nodes anew if the usual reward has changed, and reports that.
func (t *tree) settleUsualReward() (changed bool) {
	if t.steps < t.nextSettling {
		return false
	}
	t.nextSettling = t.steps + min(t.steps, uint64(len(t.rewards)))
	recent := t.rewards
	known := recent[:min(t.steps, uint64(len(recent)))]
	if slices.Sort(known); len(known) == 0 || known[len(known)/2] == t.usual {
		return false
	}
	t.usual = known[len(known)/2]
	for _, at := range slices.Backward(t.descendants(t.root, none)) {
		t.judge(at)
	}
	return true
}

// descendants lists a node and those below it, parents first, but none from spared on.
func (t *tree) descendants(top, spared id) []id {
	t.stack = append(t.stack[:0], top)
	for i := 0; i < len(t.stack); i++ {
		for child := t.nodes[t.stack[i]].firstChild; child != none; child = t.nodes[child].nextSibling {
			if child != spared {
				t.stack = append(t.stack, child)
			}
		}
	}
	return t.stack
}

// replaceRoot makes a child of the root, or none, the root. It tells release of the nodes that it frees.
func (t *tree) replaceRoot(child id, release func(id)) {
	if t.root != none {
		for _, at := range t.descendants(t.root, child) {
			release(at)
		}
		t.free = append(t.free, t.stack...)
	}
	if t.root = child; child != none {
		t.nodes[child].parent, t.nodes[child].ending = none, running
		t.judge(child)
	}
}
