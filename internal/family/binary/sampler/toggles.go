package sampler

import (
	"math"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/model"
)

// Each proposal here toggles one pair, and by itself leaves the model's distribution unchanged.

// birthAndDeath adds a weighted random pair or removes a uniform tie. It goes on doing
// the one until refused, then the other: a lifted chain (Turitsyn, Chertkov and Vucelja
// 2011), which moves the tie count faster than a coin would.
func (c *Chain) birthAndDeath(steps int) {
	c.logs.reach(c.graph.Ties() + steps)
	for range steps {
		ties, accepted := c.drawnTies(), false
		if c.growing {
			b := c.nextBirth()
			accepted = !c.graph.Has(b.i, b.j) && c.tryAdding(b.i, b.j, b.kind, c.births.logRarity[b.kind]-c.logs[ties+1])
		} else if ties > 0 {
			slot := c.aside + c.random.Below(ties)
			i, j := c.graph.Tie(slot)
			kind := c.table.Kind(i, j)
			accepted = c.tryRemoving(i, j, kind, slot, c.logs[ties]-c.births.logRarity[kind])
		}
		c.growing = c.growing == accepted
	}
}

// twoPath opens or closes a triangle: it draws a tie's end and another neighbour of
// that end, and toggles the pair of neighbours. The middle node keeps its degree, so
// only the skeleton's tie count enters the Hastings factor.
func (c *Chain) twoPath(steps int) {
	skeleton, directed := c.constraints.skeleton, c.graph.Directed()
	c.logs.reach(skeleton.Ties() + steps)
	for range steps {
		ties := skeleton.Ties()
		if ties == 0 {
			return
		}
		i, j := c.drawTwoPath()
		if i == j {
			continue
		}
		adding, removing := c.logs[ties]-c.logs[ties+1], c.logs[ties]-c.logs[ties-1]
		if directed && c.graph.Has(j, i) {
			adding, removing = 0, 0
		}
		c.tryToggling(i, j, adding, removing)
	}
}

// drawTwoPath returns the ends of a two-path, or one node twice if the middle has no other tie.
func (c *Chain) drawTwoPath() (i, j int32) {
	skeleton := c.constraints.skeleton
	end, spare := rng.Split(c.random.Uint64(), 2*skeleton.Ties())
	middle, first := skeleton.End(end)
	neighbours := skeleton.Out.Neighbours(middle)
	return neighbours[first], otherThan(neighbours[first], neighbours, spare)
}

// otherThan draws one of a list's other members, or the member itself if it is alone.
func otherThan(member int32, list []int32, random uint64) int32 {
	last := len(list) - 1
	at, _ := rng.Split(random, last)
	other, standIn := list[at], list[last]
	if other == member {
		other = standIn
	}
	return other
}

// reciprocate toggles the reverse of a uniform tie.
func (c *Chain) reciprocate(steps int) {
	c.logs.reach(c.graph.Ties() + steps)
	for range steps {
		ties := c.graph.Ties()
		if ties == 0 {
			return
		}
		i, j := c.drawReverse()
		c.tryToggling(i, j, c.logs[ties]-c.logs[ties+1], c.logs[ties]-c.logs[ties-1])
	}
}

// drawReverse returns the reverse of a uniform tie.
func (c *Chain) drawReverse() (i, j int32) {
	j, i = c.graph.Tie(c.random.Below(c.graph.Ties()))
	return i, j
}

// anyPair toggles a pair that is drawn without regard to the graph, which suits dense graphs.
// It holds still now and then, so that the tie count's parity cannot alternate.
func (c *Chain) anyPair(steps int) {
	for range steps {
		if i, j := c.drawFreePair(); i != j {
			c.tryToggling(i, j, 0, 0)
		}
	}
}

// drawTwoNodes draws a sender and a receiver. In a one-mode network they may be the same.
func (c *Chain) drawTwoNodes() (i, j int32) {
	n, firstMode := c.graph.Size(), c.model.Network.FirstMode
	senders := n
	if firstMode > 0 {
		senders = firstMode
	}
	sender, rest := rng.Split(c.random.Uint64(), senders)
	receiver, _ := rng.Split(rest, n-firstMode)
	return int32(sender), int32(firstMode + receiver)
}

// tieNoTie toggles, with equal chances, a uniform tie or a uniform pair (Morris,
// Handcock and Hunter 2008). Without ties it always draws a pair.
func (c *Chain) tieNoTie(steps int) {
	pairs := float64(c.model.Network.Pairs())
	// logOddsOfUndoing compares removing a tie with adding it to a graph of so many ties.
	logOddsOfUndoing := func(ties int) float64 {
		if ties == 0 {
			return math.Log((1 + pairs) / 2)
		}
		return math.Log(1 + pairs/float64(ties+1))
	}
	for range steps {
		ties := c.graph.Ties()
		var i, j int32
		if ties > 0 && c.random.Uint64()>>63 == 0 {
			i, j = c.graph.Tie(c.random.Below(ties))
		}
		for i == j {
			i, j = c.drawTwoNodes()
		}
		if kind := c.table.Kind(i, j); c.graph.Has(i, j) {
			c.tryRemoving(i, j, kind, model.UnknownSlot, -logOddsOfUndoing(ties-1))
		} else {
			c.tryAdding(i, j, kind, logOddsOfUndoing(ties))
		}
	}
}

// listedPair toggles one of the pairs that a sparse covariate singles out. Their odds can be
// thousands of times the others', so births alone would hardly ever bring such a tie back.
func (c *Chain) listedPair(steps int) { c.toggleAmong(c.table.Listed, steps) }

func (c *Chain) unobservedPair(steps int) { c.toggleAmong(c.model.Network.Unobserved, steps) }

// toggleAmong toggles uniform pairs of a list, and now and then holds still, as anyPair does.
func (c *Chain) toggleAmong(pairs []network.Tie, steps int) {
	for range steps {
		if at := c.random.Below(len(pairs) + 1); at < len(pairs) {
			c.tryToggling(pairs[at].From, pairs[at].To, 0, 0)
		}
	}
}
