package searchtest

import "iter"

// components yields the strongly connected components, each after all those
// that it leads to. It is Tarjan's algorithm, on a stack of its own because a
// path may be millions of moves long.
func (g *graph) components() iter.Seq[[]node] {
	type frame struct {
		at       node
		nextEdge int32
		base     int32 // where at lies in pending
	}
	const (
		unseen  = 0
		yielded = maxStates + 1
	)
	return func(yield func([]node) bool) {
		// lowest is the earliest place in pending, from 1, that a node reaches.
		lowest := make([]int32, g.size())
		var pending []node
		var stack []frame
		enter := func(n node) {
			stack = append(stack, frame{n, g.firstEdge[n], int32(len(pending))})
			pending = append(pending, n)
			lowest[n] = int32(len(pending))
		}
		for enter(start); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if top.nextEdge < g.firstEdge[top.at+1] {
				if to := g.edges[top.nextEdge].to; lowest[to] == unseen {
					enter(to)
				} else {
					lowest[top.at] = min(lowest[top.at], lowest[to])
					top.nextEdge++
				}
				continue
			}
			if lowest[top.at] == top.base+1 {
				members := pending[top.base:]
				if !yield(members) {
					return
				}
				for _, n := range members {
					lowest[n] = yielded
				}
				pending = pending[:top.base]
			}
			stack = stack[:len(stack)-1]
		}
	}
}
