package sampler

import (
	"ergmlab/internal/rng"
	"ergmlab/internal/state"
)

// Random choices are made a batch ahead of their use. That takes them off the path that
// the processor must redo after each wrong guess at an acceptance, and lets a large graph's
// memory be fetched for many steps at once.
const batch = 32

type birth struct{ i, j, kind int32 }

// birthQueue holds draws from births. It must be emptied when their weights change.
type birthQueue struct {
	drawn [batch]birth
	left  int
}

func (c *Chain) nextBirth() birth {
	q := &c.birthQueue
	if q.left == 0 {
		c.refillBirths()
	}
	q.left--
	return q.drawn[q.left%batch]
}

func (c *Chain) refillBirths() {
	q := &c.birthQueue
	for at := range q.drawn {
		q.drawn[at] = c.births.draw(&c.random)
	}
	if q.left = batch; c.graph.Large() {
		for _, b := range &q.drawn {
			c.fetched += c.graph.Out.Fetch(b.i) + c.graph.In.Fetch(b.j)
		}
	}
}

// endQueue holds uniform draws below bound, each with spare random bits. One that falls
// among the graph's tie ends when it is used is uniform on them.
type endQueue struct {
	ends        [batch]int
	spare       [batch]uint64
	left, bound int
}

// nextEnd returns a uniform tie end of a graph that has ties, and spare random bits.
func (c *Chain) nextEnd(g *state.Graph, q *endQueue) (end int, spare uint64) {
	ends := 2 * g.Ties()
	if g.Large() {
		if q.left == 0 || ends > q.bound {
			c.refillEnds(g, q)
		}
		if q.left--; q.ends[q.left] < ends {
			return q.ends[q.left], q.spare[q.left]
		}
	}
	return rng.Split(c.random.Uint64(), ends)
}

func (c *Chain) refillEnds(g *state.Graph, q *endQueue) {
	ends := 2 * g.Ties()
	q.left, q.bound = batch, ends+4*batch
	for at := range q.ends {
		q.ends[at], q.spare[at] = rng.Split(c.random.Uint64(), q.bound)
	}
	for _, end := range &q.ends {
		i, j := g.Tie(min(end, ends-1) / 2)
		c.fetched += g.Out.Fetch(i) + g.In.Fetch(j)
	}
}
