package lookahead

// A waiting node is yet to be expanded.
type waiting struct {
	node id
	// repeats is how often its action has been repeated without leaving the bins of a state.
	repeats int32
	// gain is the reward of its path, but for what steps usually cost. Where they earn, each
	// layer is therefore new, and the search keeps a spread of states alive at every depth.
	gain float64
}

// mostRepeats is how long an action may take to leave a state's bins.
const mostRepeats = 16

// nodesPerClockRead is for walking nodes that are there already, which takes next to no time.
const nodesPerClockRead = 32

// breadthFirst is a pass of IW(k) (Lipovetzky, Ramírez and Geffner, IJCAI 2015). It goes on
// from a node only if some set of up to k of its features is new, or comes with more
// reward than before (Shleyfman, Tuisov and Domshlak, IJCAI 2016). So it finds a shortest
// way to each goal of width k.
func (p *Planner[S]) breadthFirst() passEnd {
	table, end := p.novelty.of(0), sawAll
	p.see(table, p.root, none, 0, false)
	p.queue = append(p.queue[:0], waiting{node: p.root})
	for next := 0; next < len(p.queue); next++ {
		parent := p.queue[next]
		if p.expandWaiting(parent); p.stopped || next%nodesPerClockRead == 0 && !p.hasTime() {
			return outOfTime
		}
		if p.features.isOutgrown {
			return outgrown
		}
		for child := p.nodes[parent.node].firstChild; child != none; child = p.nodes[child].nextSibling {
			if p.nodes[child].ending != running || parent.repeats > 0 && p.nodes[child].action != p.nodes[parent.node].action {
				continue
			}
			gain, known := parent.gain+(p.nodes[child].reward-min(p.usual, 0)), parent.node
			if gain > parent.gain {
				known = none
			}
			if p.see(table, child, known, -gain, false) {
				p.queue = append(p.queue, waiting{node: child, gain: gain})
				continue
			}
			// One step may be too small for coarse bins to notice. Without this, only bins as
			// fine as a step would get anywhere, and those are too many.
			if end = ranDry; known != none && parent.repeats < mostRepeats && p.features.floatCount > 0 && len(p.features.freshOf(child, known)) == 0 {
				p.queue = append(p.queue, waiting{child, parent.repeats + 1, gain})
			}
		}
	}
	return end
}

// expandWaiting tries all actions of a node or, if it is only repeating one, that.
func (p *Planner[S]) expandWaiting(w waiting) {
	if n := &p.nodes[w.node]; w.repeats == 0 {
		p.expand(w.node)
	} else if n.tried == 0 {
		n.firstAction = n.action
		p.try(w.node)
		p.backUp(w.node)
	}
}

// expand tries the actions of a node that are left, as far as the budget goes.
func (p *Planner[S]) expand(n id) {
	if p.nodes[n].tried == p.actions {
		return
	}
	for p.nodes[n].tried < p.actions && !p.stopped {
		p.try(n)
	}
	p.backUp(n)
}
