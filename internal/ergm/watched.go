package ergm

import (
	"context"

	"ergmlab/internal/model"
	"ergmlab/internal/network"
	"ergmlab/internal/rng"
	"ergmlab/internal/sampler"
)

const (
	// watchedTies is the size from which chains first try to do without a guard.
	watchedTies = 1500
	// fallBackSweeps is how old the network to fall back on may grow.
	fallBackSweeps = 8
	// creditSweeps is how long a chain may stay outside the bound, which a dense start needs to come down.
	creditSweeps = 30
)

// watch lets a chain ignore the degeneracy bound between readings. In a large network the
// observed bound is seldom binding, yet near enough to make a guard's repairs long. An
// unbounded chain that is read only while within the bound has the bounded law, and one
// peeling a reading is cheap. If the bound does bind, the chain takes on a guard after all.
type watch struct {
	bounded *model.Model
	random  *rng.Stream
	// inside is a network within the bound, to fall back on, and since counts the steps after it.
	inside       []network.Tie
	since        int
	coefficients []float64
	// unchecked counts the steps since the last reading.
	unchecked int
	// credit is how many more steps may be spent outside.
	credit int
}

func watchable(m *model.Model) bool {
	support := m.Support
	return m.Bounded() && len(m.Network.Ties) >= watchedTies && !support.FixesCounts() && !support.OnlyUnobserved
}

func unbounded(m *model.Model) *model.Model {
	support := m.Support
	support.K = model.Unbounded
	return m.On(support)
}

func (c *Chain) noteSteps(steps int) {
	w := c.watch
	w.unchecked, w.since = w.unchecked+steps, w.since+steps
	most := w.bounded.Support.K * c.Graph().Size()
	if c.Graph().Directed() {
		most *= 2
	}
	// No graph within the bound has that many ties, and only a guarded chain can be said to escape.
	if c.Graph().Ties() > most+most/4 || c.Escaped() {
		c.takeGuard()
	}
}

// Tune implements estimate.Chain.
func (c *Chain) Tune(steps int) {
	c.Chain.Tune(steps)
	if c.watch != nil {
		c.noteSteps(steps)
	}
}

// SetCoefficients implements estimate.Chain.
func (c *Chain) SetCoefficients(coefficients []float64) {
	c.Chain.SetCoefficients(coefficients)
	if c.watch != nil {
		copy(c.watch.coefficients, coefficients)
	}
}

// SetBias implements estimate.Biasable. Biased chains are read too often to be watched.
func (c *Chain) SetBias(bias sampler.Bias) {
	if c.watch != nil {
		c.takeGuard()
	}
	c.Chain.SetBias(bias)
}

// Statistics implements estimate.Chain. It first repeats the latest stretch of steps
// until the graph is within the bound.
func (c *Chain) Statistics() []float64 {
	for w := c.watch; c.watch != nil && w.unchecked > 0; {
		stretch := w.unchecked
		if c.Graph().Within(w.bounded.Support.K) {
			// A peeling costs about as much as guarding a fiftieth of a sweep.
			w.credit, w.unchecked = min(w.credit+stretch-sampler.Sweep(w.bounded)/50, 8*stretch+creditSweeps*sampler.Sweep(w.bounded)), 0
			if w.since >= fallBackSweeps*sampler.Sweep(w.bounded) {
				w.inside, w.since = c.Graph().TieList(), 0
			}
			if w.credit < 0 {
				w.inside, w.since = c.Graph().TieList(), 0
				c.takeGuard()
			}
		} else if w.credit -= max(stretch, sampler.Sweep(w.bounded)/8); w.credit < 0 || c.RunWatching(c.ctx, stretch) != nil {
			c.takeGuard()
		}
	}
	return c.Chain.Statistics()
}

// takeGuard goes back to a network within the bound and makes the steps since then again,
// so that the warm-up which the caller has paid for is not lost.
func (c *Chain) takeGuard() {
	w := c.watch
	c.watch, c.stuck = nil, 0
	// Only an ended context can fail this, and then nothing more is asked of the chain.
	if guarded, err := sampler.New(c.ctx, w.bounded, w.inside, w.random); err == nil {
		guarded.SetCoefficients(w.coefficients)
		c.Chain = guarded
		tuning := min(w.since, 1<<14)
		if c.RunWatching(c.ctx, w.since-tuning) == nil && tuning > 0 {
			guarded.Tune(tuning)
		}
	}
}

// watched returns an unguarded chain that starts at ties which are within the bound.
func watched(ctx context.Context, m *model.Model, ties []network.Tie, coefficients []float64, random *rng.Stream) (*sampler.Chain, *watch, error) {
	w := &watch{
		bounded: m, random: rng.New(random.Uint64()), inside: ties,
		coefficients: append([]float64(nil), coefficients...), credit: creditSweeps * sampler.Sweep(m),
	}
	chain, err := sampler.New(ctx, unbounded(m), ties, rng.New(random.Uint64()))
	if err == nil {
		chain.SetCoefficients(coefficients)
	}
	return chain, w, err
}
