package sampler

import (
	"math"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

// Where degrees hardly vary, as when everyone names five friends, a tie can seldom be added or removed.
// It can still be moved, by a proposal that keeps one end's degree.

func (c *Chain) rewireReceiver(steps int) {
	for range c.stepsIfTied(steps) {
		tie := c.drawSentTie()
		w := rewiring{c, tie.From, tie.To, c.table.Free.Receivers(tie.From), c.graph.In}
		if other, logHastings := w.draw(); !math.IsNaN(logHastings) {
			c.links.arcs = append(c.links.arcs[:0], tie, network.Tie{From: tie.From, To: other})
			c.tryExchanging(c.links.arcs[:1], c.links.arcs[1:], logHastings)
		}
	}
}

func (c *Chain) rewireSender(steps int) {
	for range c.stepsIfTied(steps) {
		tie := c.drawSentTie()
		w := rewiring{c, tie.To, tie.From, c.table.Free.Senders(tie.To), c.graph.Out}
		if other, logHastings := w.draw(); !math.IsNaN(logHastings) {
			c.links.arcs = append(c.links.arcs[:0], tie, network.Tie{From: other, To: tie.To})
			c.tryExchanging(c.links.arcs[:1], c.links.arcs[1:], logHastings)
		}
	}
}

// rewiring is the choice of a new end for the tie between kept and old.
type rewiring struct {
	*Chain
	kept, old  int32
	candidates []int32
	// reverse lists the nodes whose tie with kept the new one would return.
	reverse *state.Side
}

// The new end is any candidate, the end of a two-path, or one that returns a tie, with these chances.
const anyShare, closingShare, returningShare = 0.45, 0.4, 0.15

// draw gives NaN if it found no node.
func (w rewiring) draw() (other int32, logHastings float64) {
	skeleton, found := w.constraints.skeleton.Out, false
	switch sort := w.random.Float64(); {
	case !w.closes || sort < anyShare:
		other, found = w.drawFrom(w.candidates)
	case sort < anyShare+closingShare:
		middle := otherThan(w.old, skeleton.Neighbours(w.kept), w.random.Uint64())
		at, _ := rng.Split(w.random.Uint64(), skeleton.Degree(middle))
		other, found = skeleton.Neighbours(middle)[at], middle != w.old
	case w.graph.Directed():
		other, found = w.drawFrom(w.reverse.Neighbours(w.kept))
	}
	if !found || other == w.kept {
		return 0, math.NaN()
	} else if !w.closes {
		return other, 0
	}
	links, after := skeleton.Degree(w.kept), skeleton.Degree(w.kept)
	if w.returns(w.old) {
		after++
	}
	if w.returns(other) {
		after--
	}
	return other, math.Log(w.chance(w.old, other, after) / w.chance(other, w.old, links))
}

func (w rewiring) returns(node int32) bool { return w.graph.Directed() && w.reverse.Has(w.kept, node) }

// chance is that of drawing a node in place of another, while kept has so many links.
func (w rewiring) chance(node, replaced int32, links int) float64 {
	chance := anyShare / float64(len(w.candidates))
	for _, middle := range w.partners(w.kept, node) {
		if middle != replaced {
			chance += closingShare / float64((links-1)*w.constraints.skeleton.Out.Degree(middle))
		}
	}
	if w.returns(node) {
		chance += returningShare / float64(w.reverse.Degree(w.kept))
	}
	return chance
}
