package lookahead

import "slices"

// A waiting node is yet to be expanded.
type waiting struct {
	node id
	// repeats is how often its action has been repeated without leaving the bins of a state.
	repeats, depth int32
	// gain is the reward of its path, but for what steps usually cost. Where they earn, each
	// layer is therefore new, and the search keeps a spread of states alive at every depth.
	gain float64
}

// mostRepeats is how long an action may take to leave a state's bins.
const mostRepeats = 16

// nodesPerBackUp is how many expansions are backed up together. One by one, each step of a
// long line would climb all the way to the root.
const nodesPerBackUp = 256

// breadthFirst is a pass of IW(k) (Lipovetzky, Ramírez and Geffner, IJCAI 2015). It goes on
// from a node only if some set of up to k of its features is new, or comes with more
// reward than before (Shleyfman, Tuisov and Domshlak, IJCAI 2016). So it finds a shortest
// way to each goal of width k.
func (p *Planner[S]) breadthFirst() passEnd {
	table, end := p.novelty.of(0), sawAll
	p.see(table, p.root, none, 0, false)
	p.queue = append(p.queue[:0], waiting{node: p.root})
	defer p.backUpGrown()
	for next := 0; next < len(p.queue); next++ {
		parent := p.queue[next]
		p.expandWaiting(parent)
		if !p.walksOn(next) {
			return outOfTime
		}
		if p.isOutgrown() {
			return outgrown
		}
		for child := p.nodes[parent.node].firstChild; child != none && parent.depth < farthest; child = p.nodes[child].nextSibling {
			if p.nodes[child].ending != running || parent.repeats > 0 && p.nodes[child].action != p.nodes[parent.node].action {
				continue
			}
			if p.novelty.width > 1 && !p.hasTime() {
				return outOfTime
			}
			gain, known := parent.gain+(p.nodes[child].reward-min(p.usual, 0)), parent.node
			if gain > parent.gain {
				known = none
			}
			if p.see(table, child, known, -gain, false) {
				p.queue = append(p.queue, waiting{child, 0, parent.depth + 1, gain})
				continue
			}
			// One step may be too small for coarse bins to notice. Without this, only bins as
			// fine as a step would get anywhere, and those are too many.
			end = ranDry
			if known != none && parent.repeats < mostRepeats && p.features.floatCount > 0 && len(p.features.freshOf(child, known)) == 0 {
				p.queue = append(p.queue, waiting{child, parent.repeats + 1, parent.depth + 1, gain})
			}
		}
	}
	return end
}

// expandWaiting tries all actions of a node or, if it is only repeating one, that.
func (p *Planner[S]) expandWaiting(w waiting) {
	calls := p.calls
	if n := &p.nodes[w.node]; w.repeats == 0 {
		p.expand(w.node)
	} else if n.tried == 0 {
		n.firstAction = n.action
		p.try(w.node)
	}
	if p.calls > calls {
		p.grown = append(p.grown, w.node)
	}
	if len(p.grown) == nodesPerBackUp {
		p.backUpGrown()
	}
}

// backUpGrown takes the deepest first, after which the others mostly have nothing to pass on.
func (p *Planner[S]) backUpGrown() {
	for _, n := range slices.Backward(p.grown) {
		p.backUp(n)
	}
	p.grown = p.grown[:0]
}

// expand tries the actions of a node that are left, as far as the budget goes.
func (p *Planner[S]) expand(n id) {
	for p.nodes[n].tried < p.actions && !p.stopped {
		p.try(n)
	}
}
