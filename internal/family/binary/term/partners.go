package term

import (
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

// partnerSet says whose shared partners a term counts.
type partnerSet struct {
	net *network.Network
	// kind is OTP, ITP, OSP, ISP or RTP; without direction, OTP stands for all.
	kind  string
	among pairChoice
	// mode is eitherEnd, or the mode to which both nodes of a pair belong.
	mode role
}

type pairChoice int

const (
	tiedOnly pairChoice = iota
	allPairs
	untiedOnly
)

// tally turns numbers of shared partners into statistics.
type tally interface {
	// add counts, with a sign, one pair that has this many partners.
	add(dst []float64, count int, sign float64)
	// raise gives, with a sign, one more partner to pairs that have these many.
	raise(dst []float64, counts []int32, sign float64)
}

func (p partnerSet) term(names []string, t tally) Term {
	bound := Term{
		Names: names, Reach: DistantDegrees, Closure: p.among != allPairs, Reciprocity: p.kind == "RTP",
		NewEvaluator: func(g *state.Graph) Evaluator { return p.evaluator(g, t) },
	}
	if p.among == tiedOnly {
		bound.Reach = Neighbours
	}
	return bound
}

// pairs is the number of pairs that count in a network without ties.
func (p partnerSet) pairs() float64 {
	from, to := p.mode.span(p.net)
	n := float64(to - from)
	return indicator(p.among != tiedOnly) * n * (n - 1) / (2 - indicator(p.net.Directed))
}

func (p partnerSet) evaluator(g *state.Graph, t tally) Evaluator {
	w := &partnerWalk{
		partnerSet: p, g: g, tally: t,
		shared: make([]int32, 0, g.Size()), counts: make([]int32, 0, min(4*g.Size(), 1<<12)),
	}
	if !g.Directed() {
		w.first, w.second = partnerSide{g.Out, g.Out, true}, partnerSide{g.Out, g.Out, false}
		return w
	}
	if p.kind == "RTP" {
		return &mutualWalk{w, state.New(g.Size(), false, len(p.net.Ties)/2)}
	}
	sends, receives := partnerSide{g.Out, g.In, true}, partnerSide{g.In, g.Out, false}
	w.first, w.second = receives, receives
	if p.kind == "OTP" || p.kind == "OSP" {
		w.first = sends
	}
	if p.kind == "ITP" || p.kind == "OSP" {
		w.second = sends
	}
	return w
}

// partnerSide says how one node of a pair is joined to the partners.
type partnerSide struct {
	// partners lists a node's partners, and nodes lists a partner's nodes.
	partners, nodes *state.Side
	sends           bool
}

// gain returns the node that the tie from i to j gives a partner, and that partner.
func (s partnerSide) gain(i, j int32) (node, partner int32) {
	if s.sends {
		return i, j
	}
	return j, i
}

// partnerWalk finds the pairs to which a tie gives a partner.
type partnerWalk struct {
	partnerSet
	g              *state.Graph
	tally          tally
	first, second  partnerSide
	shared, counts []int32
}

func (w *partnerWalk) Change(i, j int32, tied int, dst []float64) {
	clear(dst)
	sign := 1.0
	if w.among != tiedOnly {
		w.counts = w.counts[:0]
		if w.mode != eitherEnd {
			w.raisedPairs(w.first, w.second, w.mode.end(i, j), w.mode.opposite().end(i, j), tied)
		} else {
			w.raisedPairs(w.first, w.second, i, j, tied)
			w.raisedPairs(w.second, w.first, i, j, tied)
		}
		w.tally.raise(dst, w.counts, 1)
		sign = -1
	}
	if w.among != allPairs {
		w.counts = w.counts[:0]
		w.raisedTies(w.first, w.second, w.g.Out, i, j, tied)
		w.raisedTies(w.second, w.first, w.g.In, i, j, tied)
		w.tally.raise(dst, w.counts, sign)
		w.tally.add(dst, w.first.partners.CountShared(i, w.second.partners, j), sign)
	}
}

// raisedPairs notes the count, without the tie, of each pair that gains a partner on its own side.
func (w *partnerWalk) raisedPairs(own, other partnerSide, i, j int32, tied int) {
	node, partner := own.gain(i, j)
	w.counts = own.partners.AppendCounts(w.counts, node, other.partners, other.nodes.Neighbours(partner), tied)
}

// raisedTies is raisedPairs for the pairs that are joined on the given side.
func (w *partnerWalk) raisedTies(own, other partnerSide, joined *state.Side, i, j int32, tied int) {
	node, partner := own.gain(i, j)
	for _, v := range joined.AppendShared(w.shared, node, other.nodes, partner) {
		w.counts = append(w.counts, int32(own.partners.CountShared(node, other.partners, v)-tied))
	}
}

// mutualWalk counts the partners that have mutual ties with both nodes of a pair.
type mutualWalk struct {
	*partnerWalk
	mutual *state.Graph
}

func (w *mutualWalk) Toggled(i, j int32, added bool) {
	if w.g.Has(j, i) {
		toggle(w.mutual, i, j, added)
	}
}

func (w *mutualWalk) Change(i, j int32, tied int, dst []float64) {
	clear(dst)
	if w.among != allPairs {
		w.tally.add(dst, w.mutual.Out.CountShared(i, w.mutual.Out, j), 1-2*indicator(w.among == untiedOnly))
	}
	if w.g.Has(j, i) {
		w.counts = w.counts[:0]
		w.raisedThrough(i, j, tied)
		w.raisedThrough(j, i, tied)
		w.tally.raise(dst, w.counts, 1)
	}
}

func (w *mutualWalk) raisedThrough(node, partner int32, tied int) {
	side := w.mutual.Out
	for _, v := range side.Neighbours(partner) {
		ties := one(w.g.Has(node, v)) + one(w.g.Has(v, node))
		orders := [...]int{tiedOnly: ties, allPairs: 2, untiedOnly: 2 - ties}[w.among]
		if v != node && orders > 0 {
			count := int32(side.CountShared(node, side, v) - tied)
			for range orders {
				w.counts = append(w.counts, count)
			}
		}
	}
}
