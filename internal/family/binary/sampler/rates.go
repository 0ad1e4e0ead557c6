package sampler

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// rates says how many pairs of each sort the continuous-time sampler draws in a lifetime.
type rates struct {
	// far pairs come from births, closing ones from two-paths, and returning ones reverse a tie.
	far, closing, returning float64
	// Closings of a kind that is rarer than this are thinned in proportion.
	logRarity float64
	// kinds follows from the above and the weights of births.
	kinds []kindRates
}

type kindRates struct {
	// far is the rate of one pair, and kept is the share of closings that are not thinned.
	far, logFar, kept float64
}

func (r *rates) total() float64 { return r.far + r.closing + r.returning }

func (r *rates) weigh(b *births) {
	r.kinds = r.kinds[:0]
	for _, logRarity := range b.logRarity {
		logFar := math.Log(r.far) - logRarity
		r.kinds = append(r.kinds, kindRates{math.Exp(logFar), logFar, math.Exp(min(0, r.logRarity-logRarity))})
	}
}

// chooseRates aims to draw a typical pair of each sort as often as its odds say, so that
// nearly every move is accepted. Any positive far rate gives the same distribution.
func (c *Chain) chooseRates(mix Mix) rates {
	// A sparse or dense start will come back to the size of the observed network.
	ties, now := float64(len(c.model.Network.Ties)), float64(c.graph.Ties())
	if now > 4*ties {
		ties = now
	}
	// A start far from that size says little about the pairs to come.
	typical := now > ties/2 && now < 2*ties
	r := rates{far: ties}
	far := c.samplePairs(func() (i, j int32) {
		b := c.nextBirth()
		return b.i, b.j
	})
	if len(far) > 0 && typical {
		wanted := quantile(far, 0.5, func(p sampledPair) float64 { return math.Exp(p.logOdds + c.births.logRarity[p.kind]) })
		r.far = min(max(wanted, ties/2), 1.25*ties)
	}
	if mix[Reciprocate] > 0 {
		r.returning = ties / 4
		if returns := c.samplePairs(c.drawReverse); len(returns) > 0 && typical {
			// Pairs that share partners too have higher odds, and are the slowest to change.
			odds := quantile(returns, 0.75, func(p sampledPair) float64 { return math.Exp(p.logOdds) })
			r.returning = ties * min(max(generosity*odds, 0.25), 1)
		}
	}
	if mix[TwoPath] == 0 || len(far) == 0 {
		return r
	}
	r.closing, r.logRarity = ties, quantile(far, 0.25, func(p sampledPair) float64 { return c.births.logRarity[p.kind] })
	if closings := c.samplePairs(c.drawTwoPath); len(closings) > 0 && typical {
		// A kind whose closings are likelier than not needs no thinning.
		r.logRarity = max(r.logRarity, quantile(closings, 0.5, func(p sampledPair) float64 { return c.births.logRarity[p.kind] + p.logOdds }))
		r.weigh(&c.births)
		wanted := quantile(closings, 0.6, func(p sampledPair) float64 {
			return (math.Exp(min(0, p.logOdds)) - r.kinds[p.kind].far) / (r.kinds[p.kind].kept * c.twoPathChance(p.i, c.partners(p.i, p.j), 0))
		})
		// Where closings are rare, more of them cost little, and serve the pairs whose odds are far above the typical.
		r.closing = min(max(wanted, math.Sqrt(max(0, wanted)*ties)), 1.5*ties)
	}
	return r
}

// sampledPair is a free pair without a tie, and its log-odds given the rest of the graph.
type sampledPair struct {
	i, j, kind int32
	logOdds    float64
}

func (c *Chain) samplePairs(draw func() (i, j int32)) (pairs []sampledPair) {
	for range c.stepsIfTied(128) {
		i, j := draw()
		if kind := c.table.Kind(i, j); i != j && !c.graph.Has(i, j) && !c.table.Kinds[kind].Fixed {
			pairs = append(pairs, sampledPair{i, j, kind, c.logOdds[kind] + c.tracker.Evaluate(i, j, 0)})
		}
	}
	return pairs
}

func quantile(pairs []sampledPair, share float64, of func(sampledPair) float64) float64 {
	values := make([]float64, len(pairs))
	for at, pair := range pairs {
		values[at] = of(pair)
	}
	slices.Sort(values)
	return stat.Quantile(share, stat.Empirical, values, nil)
}
