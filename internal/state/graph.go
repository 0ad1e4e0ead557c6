// Package state is the mutable graph that chains walk on and terms read.
package state

import (
	"slices"

	"ergmlab/internal/network"
)

// Graph is a simple graph with constant-time insertion, removal and uniform choice
// of a tie. Ties sit in the slots 0 to Ties()-1; removal moves the last into the gap.
type Graph struct {
	// Out and In hold each node's receivers and senders. In an undirected graph
	// they are the same Side.
	Out, In *Side
	// ends[2s] is the sending end of the tie in slot s, and ends[2s+1] its receiving end.
	ends []end
}

// end says where one end of a tie is listed: at lists[node][index] of its side.
type end struct{ node, index int32 }

// New returns an empty graph, laid out for about the given number of ties.
func New(nodes int, directed bool, expectedTies int) *Graph {
	listed := 2 * expectedTies
	if directed {
		listed = expectedTies
	}
	g := &Graph{Out: newSide(nodes, listed), ends: make([]end, 0, 3*expectedTies+64)}
	g.In = g.Out
	if directed {
		g.In = newSide(nodes, listed)
	}
	g.Out.mirror, g.In.mirror = g.In, g.Out
	return g
}

// Of returns a graph that holds the network's ties.
func Of(net *network.Network) *Graph {
	g := New(net.Size(), net.Directed, len(net.Ties))
	for _, t := range net.Ties {
		g.Add(t.From, t.To)
	}
	return g
}

// Size is the number of nodes.
func (g *Graph) Size() int { return len(g.Out.lists) }

// Directed reports whether ties have a direction.
func (g *Graph) Directed() bool { return g.Out != g.In }

// Large reports whether the graph is too big for a core's cache.
func (g *Graph) Large() bool { return g.Out.folded }

// Ties is the number of ties.
func (g *Graph) Ties() int { return len(g.ends) / 2 }

// Has reports whether i sends a tie to j.
func (g *Graph) Has(i, j int32) bool { return g.Out.Has(i, j) }

// Tie returns the tie in a slot. An undirected tie's ends come in either order.
func (g *Graph) Tie(slot int) (i, j int32) { return g.ends[2*slot].node, g.ends[2*slot+1].node }

// End returns the node at one of the 2·Ties() tie ends, and the tie's index among
// that node's links.
func (g *Graph) End(which int) (node int32, index int) {
	e := g.ends[which]
	return e.node, int(e.index)
}

// Slot finds the tie from i to j, which must exist.
func (g *Graph) Slot(i, j int32) int {
	links, other := g.Out.lists[i], j
	if senders := g.In.lists[j]; len(senders) < len(links) {
		links, other = senders, i
	}
	at := 0
	for links[at].Node != other {
		at++
	}
	return int(links[at].end >> 1)
}

// Add inserts the tie from i to j, which must be absent.
func (g *Graph) Add(i, j int32) {
	next := int32(len(g.ends))
	g.ends = append(g.ends, end{i, g.Out.link(i, j, next)}, end{j, g.In.link(j, i, next+1)})
}

// Remove deletes the tie from i to j, which must exist.
func (g *Graph) Remove(i, j int32) { g.RemoveSlot(g.Slot(i, j)) }

// RemoveSlot deletes the tie in a slot.
func (g *Graph) RemoveSlot(slot int) {
	ends, gap, last := g.ends, 2*slot, len(g.ends)-2
	from, to := ends[gap], ends[gap+1]
	ends[g.Out.unlink(from)].index = from.index
	ends[g.In.unlink(to)].index = to.index
	if gap != last {
		from, to = ends[last], ends[last+1]
		ends[gap], ends[gap+1] = from, to
		g.Out.lists[from.node][from.index].end = int32(gap)
		g.In.lists[to.node][to.index].end = int32(gap + 1)
	}
	g.ends = g.ends[:last]
}

// TieList returns the ties in slot order, undirected ones with From < To.
func (g *Graph) TieList() []network.Tie {
	ties := make([]network.Tie, g.Ties())
	for slot := range ties {
		i, j := g.Tie(slot)
		if i > j && !g.Directed() {
			i, j = j, i
		}
		ties[slot] = network.Tie{From: i, To: j}
	}
	return ties
}

// SortedTies returns the ties as a network.Network holds them.
func (g *Graph) SortedTies() []network.Tie {
	ties := g.TieList()
	slices.SortFunc(ties, network.Tie.Compare)
	return ties
}
