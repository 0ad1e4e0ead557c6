// Package state is the mutable graph that chains walk on and terms read.
package state

import (
	"slices"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/block"
)

// Graph is a simple graph with quick insertion, removal and search of ties.
type Graph struct {
	// Out and In hold each node's receivers and senders. In an undirected graph
	// they are the same Side.
	Out, In *Side
	ties    int
	// ends is nil unless the graph keeps slots.
	ends []end
}

// New returns an empty graph, laid out for about the given number of ties.
func New(nodes int, directed bool, expectedTies int) *Graph {
	listed := 2 * expectedTies
	if directed {
		listed = expectedTies
	}
	g := &Graph{Out: newSide(nodes, listed)}
	g.In = g.Out
	if directed {
		g.In = newSide(nodes, listed)
	}
	g.Out.mirror, g.In.mirror = g.In, g.Out
	return g
}

// Undirected returns a graph that joins each pair with a tie in either direction, laid out as New does.
func Undirected(nodes int, ties []network.Tie, expectedTies int) *Graph {
	g := New(nodes, false, expectedTies)
	for at, tie := range ties {
		if g.FetchAhead(ties, at); !g.Has(tie.From, tie.To) {
			g.Add(tie.From, tie.To)
		}
	}
	return g
}

// Size is the number of nodes.
func (g *Graph) Size() int { return len(g.Out.spans) }

// Directed reports whether ties have a direction.
func (g *Graph) Directed() bool { return g.Out != g.In }

// Large reports whether the graph is too big for a core's cache, so that Fetch pays.
func (g *Graph) Large() bool { return g.Size() > wholeRowNodes }

// Huge reports whether it is too big for the cache that the cores share, so that a search to find what to fetch pays.
func (g *Graph) Huge() bool { return g.Size() > 64*wholeRowNodes }

// Fetch starts to bring into the cache what a step on the pair will read.
func (g *Graph) Fetch(i, j int32) {
	block.Fetch(g.Out.home(i), g.In.home(j), &g.Out.spans[i].start, &g.In.spans[j].start)
}

// FetchAhead serves a loop over a list of ties, which has come to some place.
func (g *Graph) FetchAhead(ties []network.Tie, at int) {
	const ahead = 16
	if at+ahead < len(ties) && g.Large() {
		g.Fetch(ties[at+ahead].From, ties[at+ahead].To)
	}
}

// TakeSearches counts the pairs whose shared partners were searched for in bulk since the last call.
func (g *Graph) TakeSearches() (count int) {
	for _, side := range [...]*Side{g.Out, g.In} {
		count, side.searches = count+side.searches, 0
	}
	return count
}

// Ties is the number of ties.
func (g *Graph) Ties() int { return g.ties }

// Has reports whether i sends a tie to j.
func (g *Graph) Has(i, j int32) bool { return g.Out.Has(i, j) }

// Add inserts the tie from i to j, which must be absent.
func (g *Graph) Add(i, j int32) {
	g.ties++
	outIndex, outPlace := g.Out.link(i, j)
	inIndex, inPlace := g.In.link(j, i)
	if g.ends != nil {
		g.Out.ends[outPlace], g.In.ends[inPlace] = int32(len(g.ends)), int32(len(g.ends)+1)
		g.ends = append(g.ends, end{i, outIndex}, end{j, inIndex})
	}
}

// Remove deletes the tie from i to j, which must exist.
func (g *Graph) Remove(i, j int32) {
	if g.ends != nil {
		g.RemoveSlot(g.slot(i, j))
		return
	}
	g.ties--
	outIndex, inIndex := g.Out.find(i, j), g.In.find(j, i)
	g.Out.unlink(i, outIndex)
	g.In.unlink(j, inIndex)
	g.bringHome(i, j)
}

// bringHome is for the lists that have just lost a tie.
func (g *Graph) bringHome(sender, receiver int32) {
	if g.Large() {
		g.Out.comeHome(sender)
		g.In.comeHome(receiver)
	}
}

// TieList returns the ties by sender, undirected ones with From < To.
func (g *Graph) TieList() []network.Tie {
	ties, directed := make([]network.Tie, 0, g.ties), g.Directed()
	for i := range int32(g.Size()) {
		for _, j := range g.Out.Neighbours(i) {
			if directed || i < j {
				ties = append(ties, network.Tie{From: i, To: j})
			}
		}
	}
	return ties
}

// SortedTies returns the ties as a network.Network holds them.
func (g *Graph) SortedTies() []network.Tie {
	ties, directed := make([]network.Tie, 0, g.ties), g.Directed()
	var sorted []int32
	for i := range int32(g.Size()) {
		sorted = append(sorted[:0], g.Out.Neighbours(i)...)
		slices.Sort(sorted)
		for _, j := range sorted {
			if directed || i < j {
				ties = append(ties, network.Tie{From: i, To: j})
			}
		}
	}
	return ties
}
