package state

import (
	"slices"

	"ergmlab/internal/data/network"
)

// certificate is a DegeneracyBound that proves that an undirected graph has degeneracy at most k.
// It is an order of the nodes in which each has at most k later neighbours, mended locally
// as ties come and go.
type certificate struct {
	order
	side  *Side
	k     int32
	later [][]int32
	full  fullSet
	// reads counts the neighbours that searches have read, and the rest of their work in the same unit.
	reads int
	walk  walk
}

type ranked struct {
	// later counts the neighbours with a higher place.
	place, later int32
	// held is set while a repair keeps this node out of the order.
	held bool
	// listed is set while certificate.later holds this node's later neighbours.
	listed bool
	// full is set for the members of certificate.full.
	full bool
}

// Visiting a node takes as long as visitReads reads, and a unit of Work as long as workReads.
const visitReads, workReads = 12, 64

// certify returns nil if g's degeneracy passes k.
func certify(g *Graph, k int) *certificate {
	cores, peeled := network.NewSkeleton(g.Size(), g.TieList()).Cores()
	if slices.ContainsFunc(cores, func(core int32) bool { return int(core) > k }) {
		return nil
	}
	c := &certificate{side: g.Out, k: int32(k)}
	// A walk by rows reads every place that it passes, so vacant ones would only slow it.
	if g.Out.rows != nil && g.Out.words <= k {
		c.order, c.walk.heldRow = newOrder(g.Size(), 1), make([]uint64, g.Out.words)
	} else {
		c.order = newOrder(g.Size(), 2)
	}
	c.walk.stretches = make([]byte, len(c.at)/stretch+1)
	c.walk.extra = make([]int32, len(c.walk.stretches)*stretch)
	c.Resume(peeled)
	c.reads = 0
	return c
}

func (c *certificate) Resume(order []int32) {
	nodes := c.nodes
	clear(nodes)
	copy(c.at, order)
	c.spread()
	c.full.size, c.full.nextStart = 0, 0
	for v := range int32(len(nodes)) {
		place, later := nodes[v].place, int32(0)
		for _, u := range c.side.Neighbours(v) {
			later += precedes(place, nodes[u].place)
		}
		nodes[v].later = later
		c.reads += visitReads + c.side.Degree(v)
	}
}

func (c *certificate) Release(i, j int32) {
	earlier, later := c.inOrder(i, j)
	node := &c.nodes[earlier]
	node.later--
	node.listed = false
	if node.full && c.nodes[later].full {
		c.evict(earlier)
	}
}

func (c *certificate) Work() int { return c.reads / workReads }

func (c *certificate) Cheap(i, j int32) bool {
	// This is about twenty milliseconds' worth.
	const affordable = 300_000
	earlier, _ := c.inOrder(i, j)
	return c.Work() < affordable || c.nodes[earlier].later < c.k
}

func (c *certificate) Admit(i, j int32) bool {
	earlier, later := c.inOrder(i, j)
	if node := &c.nodes[earlier]; node.later < c.k {
		node.later++
		node.listed = false
		return true
	}
	if c.bringForward(later, earlier) {
		return true
	}
	if c.enrol(later) && c.enrol(earlier) {
		return false
	}
	return c.repair(earlier, later)
}

// bringForward moves v to just before its new neighbour, if it then has room for the tie.
func (c *certificate) bringForward(v, neighbour int32) bool {
	node, place := &c.nodes[v], c.nodes[neighbour].place
	if node.later == c.k {
		return false
	}
	later := int32(1)
	for _, u := range c.side.Neighbours(v) {
		c.reads++
		if later += precedes(place, c.nodes[u].place); later > c.k {
			return false
		}
	}
	for _, u := range c.side.Neighbours(v) {
		if passed := &c.nodes[u]; place < passed.place && passed.place < node.place {
			passed.later--
			passed.listed = false
		}
	}
	node.later, node.listed = later, false
	c.reads += 2*visitReads + 2*c.side.Degree(v) + c.putBefore(neighbour, v)
	return true
}

// laterNeighbours lists them anew only after they have changed. A bound that binds hard refuses
// tie after tie, and each search would otherwise read all the neighbours of the same hubs.
func (c *certificate) laterNeighbours(v int32) []int32 {
	if !c.nodes[v].listed {
		c.listLater(v)
	}
	return c.later[v]
}

func (c *certificate) listLater(v int32) {
	if c.later == nil {
		c.later = make([][]int32, len(c.nodes))
	}
	if c.later[v] == nil {
		c.later[v] = make([]int32, c.k+1)
	}
	nodes, list, count := c.nodes, c.later[v][:c.k+1], int32(0)
	place := nodes[v].place
	for _, u := range c.side.Neighbours(v) {
		list[count] = u
		count += precedes(place, nodes[u].place)
	}
	c.later[v], nodes[v].listed = list[:count], true
	c.reads += visitReads + c.side.Degree(v)
}
