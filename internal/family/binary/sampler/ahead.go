package sampler

import (
	"ergmlab/internal/common/rng"
	"ergmlab/internal/family/binary/block"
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
	if free := c.table.Free; !free.Listed && len(free.Pairs) > 0 {
		// A draw that is one of the exceptions gets a fixed kind, and is refused.
		for at, b := range &q.drawn {
			q.drawn[at].kind = c.table.Kind(b.i, b.j)
		}
	}
	if q.left = batch; c.graph.Large() {
		for _, b := range &q.drawn {
			c.fetchPair(b.i, b.j)
		}
	}
}

// endQueue holds uniform draws among the tie ends that a tieQueue had and those that it was
// soon to have, each with spare random bits. One that is in the queue when used is uniform on it.
type endQueue struct {
	ends        [batch]int
	spare       [batch]uint64
	left, bound int
}

// nextEnd returns the nodes of a uniform tie in random order, and spare random bits.
func (c *Chain) nextEnd() (i, j int32, spare uint64) {
	ties, q := &c.continuousTime.queue, &c.continuousTime.ends
	first, after, end := 2*ties.head, 2*ties.tail, -1
	if c.graph.Large() {
		if q.left == 0 || after > q.bound {
			c.refillEnds()
		}
		q.left--
		end, spare = q.ends[q.left], q.spare[q.left]
	}
	if end < first || end >= after {
		end, spare = rng.Split(c.random.Uint64(), after-first)
		end += first
	}
	i, j = ties.end(end)
	return i, j, spare
}

// refillEnds fetches in three stages, since each reads what the one before brought.
func (c *Chain) refillEnds() {
	ties, q, skeleton := &c.continuousTime.queue, &c.continuousTime.ends, c.constraints.skeleton
	first := 2 * ties.head
	q.left, q.bound = batch, 2*ties.tail+32*batch
	for at := range q.ends {
		q.ends[at], q.spare[at] = rng.Split(c.random.Uint64(), q.bound-first)
		q.ends[at] += first
	}
	for at := 0; at < batch; at += 4 {
		place := func(next int) *int32 { return &ties.at(q.ends[at+next] >> 1).nodes[0] }
		block.Fetch(place(0), place(1), place(2), place(3))
	}
	for _, end := range &q.ends {
		skeleton.Fetch(ties.end(end))
	}
	for at, end := range &q.ends {
		if i, middle := ties.end(end); skeleton.Out.Degree(middle) > 0 {
			c.fetchTie(i, otherThan(i, skeleton.Out.Neighbours(middle), q.spare[at]))
		}
	}
}

// fetchPair starts to bring into the cache what a step on a far pair without a tie will read.
func (c *Chain) fetchPair(i, j int32) {
	if c.graph.Fetch(i, j); c.constraints.skeleton != c.graph {
		c.constraints.skeleton.Fetch(i, j)
	}
}

// fetchTie adds what any other step reads of the reverse pair.
func (c *Chain) fetchTie(i, j int32) {
	if c.fetchPair(i, j); c.graph.Directed() {
		c.graph.Fetch(j, i)
	}
}
