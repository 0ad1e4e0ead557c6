package sampler

import (
	"math"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

// Where degrees are fixed or hardly vary, as when everyone names five friends, a tie cannot well be
// added or removed. It can still be moved, by a proposal that keeps one end's degree.

// The new end is drawn from two-paths, and from the ties that it would return, with these chances
// if the model has such terms. Otherwise it is any node.
const closingShare, returningShare = 0.5, 0.2

func (c *Chain) rewireReceiver(steps int) {
	for range c.stepsIfTied(steps) {
		c.rewire(sending)
	}
}

func (c *Chain) rewireSender(steps int) {
	for range c.stepsIfTied(steps) {
		c.rewire(receiving)
	}
}

func (c *Chain) rewire(keeping role) {
	tie := c.drawSentTie()
	if w, found := c.drawRewiring(keeping, tie); found {
		c.links.arcs = append(c.links.arcs[:0], tie, keeping.tie(w.kept, w.fresh))
		c.tryReplacing(c.links.arcs[:1], c.links.arcs[1:], w.logHastings())
	}
}

// rewireAndSwap keeps every degree: one of the new receiver's senders takes over the old receiver.
func (c *Chain) rewireAndSwap(steps int) {
	for range c.stepsIfTied(steps) {
		tie := c.drawSentTie()
		w, found := c.drawRewiring(sending, tie)
		if found {
			w.swapper, found = c.drawFrom(c.graph.In.Neighbours(w.fresh))
		}
		if !found || w.swapper == w.middle {
			continue
		}
		c.links.arcs = append(c.links.arcs[:0], tie, sending.tie(w.swapper, w.fresh), sending.tie(w.swapper, w.old), sending.tie(w.kept, w.fresh))
		logSenders := math.Log(float64(c.graph.In.Degree(w.fresh)) / float64(c.graph.In.Degree(w.old)))
		c.tryExchanging(c.links.arcs[:2], c.links.arcs[2:], w.logHastings()+logSenders)
	}
}

const noNode = -1

// rewiring is the choice of a fresh end for the tie between kept and old.
type rewiring struct {
	*Chain
	kept, old, fresh int32
	// middle is the node by way of which fresh was drawn, if any. That of a swapper does not count, since its ties change too.
	middle, swapper int32
	candidates      []int32
	// reverse lists the nodes whose tie with kept the new one would return.
	reverse            *state.Side
	closing, returning float64
}

func (c *Chain) drawRewiring(keeping role, tie network.Tie) (w rewiring, found bool) {
	w = rewiring{Chain: c, middle: noNode, swapper: noNode, reverse: c.sideOf(!keeping)}
	w.kept, w.old = keeping.ends(tie)
	if w.candidates = c.partnersOf(keeping, w.kept); c.closes {
		w.closing = closingShare
	}
	if c.reciprocates {
		w.returning = returningShare
	}
	from, skeleton := w.candidates, c.constraints.skeleton.Out
	if sort := c.random.Float64(); sort < w.closing {
		w.middle = otherThan(w.old, skeleton.Neighbours(w.kept), c.random.Uint64())
		from = skeleton.Neighbours(w.middle)
	} else if sort < w.closing+w.returning {
		from = w.reverse.Neighbours(w.kept)
	}
	w.fresh, found = c.drawFrom(from)
	return w, found && w.middle != w.old && w.fresh != w.kept && !c.sideOf(keeping).Has(w.kept, w.fresh)
}

func (w *rewiring) logHastings() float64 {
	// A tie that is returned leaves a link behind, and one that returns another makes no new link.
	before := w.constraints.skeleton.Out.Degree(w.kept)
	after := before + w.returns(w.old) - w.returns(w.fresh)
	return math.Log(w.chance(w.old, w.fresh, after) / w.chance(w.fresh, w.old, before))
}

func (w *rewiring) returns(node int32) int {
	if w.graph.Directed() && w.reverse.Has(w.kept, node) {
		return 1
	}
	return 0
}

// chance is that of drawing a node in place of another, while kept has so many links.
func (w *rewiring) chance(node, replaced int32, links int) float64 {
	chance := (1 - w.closing - w.returning) / float64(len(w.candidates))
	if w.returns(node) == 1 {
		chance += w.returning / float64(w.reverse.Degree(w.kept))
	}
	if w.closing == 0 {
		return chance
	}
	for _, middle := range w.partners(w.kept, node) {
		if middle != replaced && middle != w.swapper {
			chance += w.closing / float64((links-1)*w.constraints.skeleton.Out.Degree(middle))
		}
	}
	return chance
}
