package sampler

import (
	"math"
	"math/rand/v2"

	"ergmlab/internal/family/binary/model"
)

// continuousTime is the continuous-time birth-death sampler. Each tie is put up for removal once a lifetime,
// and pairs are put up for adding at random moments. The distribution does not depend on lifetimes
// being random (Whittle 1985), and fixed ones forget a graph in half the time.
type continuousTime struct {
	rates
	// lifetimes is the time that passes in a step; a lifetime is 1.
	lifetimes      float64
	now, nextOffer float64
	// Past mostTies the rates no longer suit the graph, and the other proposals take over.
	mostTies int
	queue    tieQueue
	// closings and returns hold the ties from which those offers will come.
	closings, returns endQueue
	gaps              *rand.Rand
}

// startContinuousTime gives each tie a uniform age, as it has under the chain's distribution.
func (c *Chain) startContinuousTime(chosen rates) {
	r := &c.continuousTime
	ties := c.graph.TieList()
	r.rates, r.gaps, r.now = chosen, c.random.Rand(), 0
	r.lifetimes = 1 / (max(float64(len(ties)), r.far) + r.total())
	r.weigh(&c.births)
	r.nextOffer = r.gaps.ExpFloat64() / r.total()
	r.gaps.Shuffle(len(ties), func(a, b int) { ties[a], ties[b] = ties[b], ties[a] })
	r.queue.reset(len(ties))
	r.closings.left, r.returns.left = 0, 0
	// Sums of exponential gaps, over one sum more, are sorted uniform numbers.
	sum := 0.0
	for _, tie := range ties {
		sum += r.gaps.ExpFloat64()
		r.queue.push(tie.From, tie.To, sum)
	}
	sum += r.gaps.ExpFloat64()
	for at := range ties {
		r.queue.ring[at].due /= sum
	}
	r.mostTies = 4 * max(len(ties), int(2*r.far), fewTies)
	c.setMix(Mix{runContinuously: 4096})
}

func (c *Chain) runContinuously(steps int) {
	r := &c.continuousTime
	total := r.total()
	meanGap := 1 / total
	r.now += float64(steps) * r.lifetimes
	for {
		if oldest := *r.queue.at(r.queue.head); oldest.due < r.nextOffer {
			if oldest.due >= r.now {
				return
			}
			r.queue.head++
			if c.graph.Large() {
				c.fetchDue()
			}
			i, j := oldest.nodes[0], oldest.nodes[1]
			if kind := c.table.Kind(i, j); !c.tryRemovingEvaluated(i, j, kind, model.UnknownSlot, -c.evaluate(i, j, kind, 1)) {
				r.queue.push(i, j, oldest.due+1)
			}
			continue
		}
		moment := r.nextOffer
		if moment >= r.now {
			return
		}
		r.nextOffer += r.gaps.ExpFloat64() * meanGap
		var i, j, kind int32
		switch sort := c.random.Float64() * total; {
		case sort < r.far:
			b := c.nextBirth()
			i, j, kind = b.i, b.j, b.kind
		case c.graph.Ties() == 0:
			continue
		case sort < r.far+r.closing:
			end, spare := c.nextEnd(&r.closings, (*Chain).fetchClosings)
			first, middle := r.queue.end(end)
			i, j = first, otherThan(first, c.constraints.skeleton.Out.Neighbours(middle), spare)
			if kind = c.table.Kind(i, j); i == j || sort-r.far >= r.closing*r.kinds[kind].kept {
				continue
			}
		default:
			end, _ := c.nextEnd(&r.returns, (*Chain).fetchReturns)
			i, j = r.queue.end(end | 1)
			kind = c.table.Kind(i, j)
		}
		if !c.graph.Has(i, j) && c.tryAddingEvaluated(i, j, kind, c.evaluate(i, j, kind, 0)) {
			r.queue.push(i, j, moment+1)
		}
	}
}

// evaluate returns the untabled share of a pair's log-odds, less the log of how often in a
// lifetime it is drawn while it has no tie. tied is 1 if it has one now.
func (c *Chain) evaluate(i, j, kind int32, tied int) float64 {
	r := &c.continuousTime
	own, near := &r.kinds[kind], 0.0
	returned := (r.returning > 0 || r.closing > 0) && c.constraints.returned(i, j, tied)
	if r.closing > 0 {
		partners := c.partners(i, j)
		if len(partners) == 0 && !returned {
			return c.tracker.EvaluateFar(i, j, tied) - own.logFar
		}
		near = r.closing * own.kept * c.twoPathChance(i, partners, tied)
	}
	if returned {
		near += r.returning / float64(c.graph.Ties()-tied)
	}
	if near == 0 {
		return c.tracker.Evaluate(i, j, tied) - own.logFar
	}
	return c.tracker.Evaluate(i, j, tied) - math.Log(own.far+near)
}

// twoPathChance is the chance that a closing, before thinning, is of a pair with this sender and
// these shared partners while it has no tie.
func (c *Chain) twoPathChance(i int32, partners []int32, tied int) float64 {
	if len(partners) == 0 {
		return 0
	}
	sum := 0.0
	for _, middle := range partners {
		// The pair comes by way of either node's tie to the middle, or by either arc of its sender's.
		ways := 2.0
		if c.graph.Directed() && c.graph.Out.Has(i, middle) != c.graph.In.Has(i, middle) {
			ways = 1
		}
		sum += ways / float64(c.constraints.skeleton.Out.Degree(middle)-1)
	}
	return sum / float64(2*(c.graph.Ties()-tied))
}
