package sampler

import (
	"context"
	"math"
	"slices"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/data/network"
	"ergmlab/internal/mcmc"
)

// Thin removes every tie that the support lets it remove. Where counts are fixed it
// shuffles the ties instead, which undoes their clustering.
func (c *Chain) Thin(ctx context.Context) error {
	c.resumeDefaultMix()
	if c.model.Support.FixesCounts() {
		return c.settleAt(ctx, 0)
	}
	ties := c.graph.TieList()
	if c.model.Support.OnlyUnobserved {
		ties = c.model.Network.Unobserved
	}
	for _, tie := range ties {
		if c.graph.Has(tie.From, tie.To) && !c.isFixed(tie) {
			c.removeAll([]network.Tie{tie})
		}
	}
	return nil
}

// Thicken closes two-paths, and adds random ties where there are none to close, until
// the graph has the given number of ties or the support allows no more. It passes over
// the pairs that the current coefficients all but forbid. Where counts are fixed it
// lets the coefficients act with triple force instead.
func (c *Chain) Thicken(ctx context.Context, ties int) error {
	c.resumeDefaultMix()
	if c.model.Support.FixesCounts() {
		return c.settleAt(ctx, 3)
	}
	const forbidden = -100
	// Near a tight bound most attempts fail, and slowly, so they are rationed.
	for attempt := 0; attempt < 4*ties+2000 && c.graph.Ties() < ties; attempt++ {
		if attempt%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		tie := c.drawClosingPair(attempt%16 == 0)
		if logOdds := c.logOdds[c.table.Kind(tie.From, tie.To)]; tie.From != tie.To && logOdds > forbidden &&
			(c.constraints.bound == nil || c.constraints.bound.Cheap(tie.From, tie.To)) {
			c.addAll([]network.Tie{tie})
		}
	}
	return nil
}

// drawClosingPair ends a short random walk, of three ties in a two-mode network and else two.
func (c *Chain) drawClosingPair(anywhere bool) network.Tie {
	net := c.model.Network
	if c.model.Support.OnlyUnobserved {
		return net.Unobserved[c.random.Below(len(net.Unobserved))]
	}
	if anywhere || c.drawnTies() == 0 {
		i, j := c.drawFreePair()
		return network.Tie{From: i, To: j}
	}
	tie := c.drawTie()
	for range 1 + min(1, net.FirstMode) {
		if receivers := c.graph.Out.Neighbours(tie.To); len(receivers) > 0 {
			tie.To = receivers[c.random.Below(len(receivers))]
		} else {
			tie.From, tie.To = tie.To, tie.From
		}
	}
	return tie
}

// settleAt runs a while with the coefficients scaled, except for those that stand in for infinite ones.
func (c *Chain) settleAt(ctx context.Context, scale float64) error {
	defer c.SetCoefficients(slices.Clone(c.coefficients))
	coefficients := slices.Clone(c.coefficients)
	for s, coefficient := range coefficients {
		if math.Abs(coefficient) < logit.Forbidding {
			coefficients[s] *= scale
		}
	}
	c.SetCoefficients(coefficients)
	return mcmc.Advance(ctx, c, 20*Sweep(c.model))
}
