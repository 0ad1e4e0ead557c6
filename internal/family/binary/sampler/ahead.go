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
		q.drawn[at] = c.births.drawPlaces(&c.random)
	}
	// A short loop of its own waits for all these reads at once.
	for at, places := range &q.drawn {
		q.drawn[at] = c.births.named(places)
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

// nextEnd returns a uniform end of a tie, and spare random bits. fetch is for what the draws of a batch will lead to.
func (c *Chain) nextEnd(q *endQueue, fetch func(*Chain)) (end int, spare uint64) {
	ties := &c.continuousTime.queue
	first, after, end := 2*ties.head, 2*ties.tail, -1
	if c.graph.Large() {
		if q.left == 0 || after > q.bound {
			q.refill(ties, &c.random)
			fetch(c)
		}
		q.left--
		end, spare = q.ends[q.left], q.spare[q.left]
	}
	if end < first || end >= after {
		end, spare = rng.Split(c.random.Uint64(), after-first)
		end += first
	}
	return end, spare
}

func (q *endQueue) refill(ties *tieQueue, random *rng.Stream) {
	first := 2 * ties.head
	q.left, q.bound = batch, 2*ties.tail+32*batch
	for at := range q.ends {
		q.ends[at], q.spare[at] = rng.Split(random.Uint64(), q.bound-first)
		q.ends[at] += first
	}
	for at := 0; at < batch; at += 4 {
		place := func(next int) *int32 { return &ties.at(q.ends[at+next] >> 1).nodes[0] }
		block.Fetch(place(0), place(1), place(2), place(3))
	}
}

// fetchClosings works in stages, since each reads what the one before brought.
func (c *Chain) fetchClosings() {
	ties, q, skeleton := &c.continuousTime.queue, &c.continuousTime.closings, c.constraints.skeleton
	for _, end := range &q.ends {
		skeleton.Fetch(ties.end(end))
	}
	for at, end := range &q.ends {
		if i, middle := ties.end(end); skeleton.Out.Degree(middle) > 0 {
			c.fetchTie(i, otherThan(i, skeleton.Out.Neighbours(middle), q.spare[at]))
		}
	}
}

func (c *Chain) fetchReturns() {
	for _, end := range &c.continuousTime.returns.ends {
		c.fetchTie(c.continuousTime.queue.end(end))
	}
}

// fetchDue is for the ties that will soon be put up for removal: their own lists, and once those have come, their shared partners'.
func (c *Chain) fetchDue() {
	r := &c.continuousTime
	if c.fetchTie(r.queue.end(2 * (r.queue.head + 8))); r.closing == 0 || !c.graph.Huge() {
		return
	}
	for _, partner := range c.partners(r.queue.end(2 * (r.queue.head + 3))) {
		c.fetchPair(partner, partner)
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
	c.table.Fetch(i, j)
	if c.fetchPair(i, j); c.graph.Directed() {
		c.graph.Fetch(j, i)
	}
}
