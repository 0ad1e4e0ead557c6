// Package sampler is the Metropolis chain on binary networks.
package sampler

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/state"
)

// Chain walks over a model's support. It allocates only when its graph outgrows its room.
type Chain struct {
	model       *model.Model
	tracker     *model.Tracker
	graph       *state.Graph
	table       *model.Table
	random      rng.Stream
	constraints constraints
	rota        rota
	// aside counts the first slots, whose ties are fixed and never drawn.
	aside int
	// closes and reciprocates are set if proposals should favour pairs with a shared partner, and with the reverse tie.
	closes, reciprocates bool

	coefficients []float64
	// logOdds holds each kind's tabled share of the log-odds. It is NaN for a fixed
	// kind, which fails the Metropolis test in both directions.
	logOdds    []float64
	births     births
	birthQueue birthQueue
	// growing is the direction that birth and death keeps until a move is refused.
	growing bool
	logs    logTable

	continuousTime continuousTime
	scan           scan
	valleys        []valley

	mix      Mix
	schedule []turn
	// pinned is set once the caller has chosen the mix.
	pinned bool
	// The chain is at schedule[turn], and has made done of that turn's steps.
	turn, done int
	accepted   int
	// extraSteps is the work so far beyond that of one toggle a step, in such steps.
	extraSteps int

	bias      family.Bias
	logWeight float64
	proposed  []float64

	// These serve the proposals that change several ties.
	before  []float64
	links   linkSet
	shared  []int32
	joining bool
	trade   trade
}

// New returns a chain that starts at the given ties, with all coefficients zero. The
// ties must lie in the model's support.
func New(ctx context.Context, m *model.Model, ties []network.Tie, random *rng.Stream) (*Chain, error) {
	tracker, err := track(ctx, m, ties)
	if err != nil {
		return nil, err
	}
	c := &Chain{
		model: m, tracker: tracker, graph: tracker.Graph, table: m.Table, random: *random, aside: setAside(m),
		closes: closesTriangles(m), reciprocates: respondsToReciprocity(m),
		coefficients: make([]float64, m.Dim()), logOdds: make([]float64, len(m.Table.Kinds)),
		proposed: model.Unshared(m.Dim()), before: model.Unshared(m.Dim()), births: newBirths(m.Table),
	}
	if c.constraints, err = newConstraints(m, c.graph); err != nil {
		return nil, err
	}
	if c.rota.left = math.MaxInt; m.Bounded() {
		c.rota.left, c.rota.searched = longestUnwatched, longestUnwatched
	}
	c.SetCoefficients(c.coefficients)
	c.setMix(defaultMix(m))
	return c, nil
}

// SetCoefficients changes the distribution that the chain follows. They must be finite.
func (c *Chain) SetCoefficients(coefficients []float64) {
	copy(c.coefficients, coefficients)
	for kind, pairs := range c.table.Kinds {
		c.logOdds[kind] = floats.Dot(c.table.Row(int32(kind)), coefficients)
		if pairs.Fixed {
			c.logOdds[kind] = math.NaN()
		}
	}
	c.tracker.Weigh(coefficients)
	c.births.weigh(c.table, coefficients)
	c.birthQueue.left = 0
	if c.mix[runContinuously] > 0 {
		c.continuousTime.weigh(&c.births)
	}
	if c.mix[scanPairs] > 0 {
		c.weighOffers()
	}
}

// SetBias multiplies the distribution by a bias, which may change between calls of Run, or by none if nil.
func (c *Chain) SetBias(bias family.Bias) { c.bias, c.logWeight = bias, 0 }

// Statistics returns the current statistics. The slice changes as the chain runs.
func (c *Chain) Statistics() []float64 { return c.tracker.Statistics }

// Graph returns the current graph, which the caller must not change.
func (c *Chain) Graph() *state.Graph { return c.graph }

// Skeleton returns the graph without its directions if the chain keeps that, and else the graph.
func (c *Chain) Skeleton() *state.Graph { return c.constraints.skeleton }

// BoundWork is the work of keeping the degeneracy bound so far, in units of state.WorkSeconds.
func (c *Chain) BoundWork() int {
	if c.constraints.bound == nil {
		return 0
	}
	if c.rota.timetable == nil {
		return c.constraints.bound.Work()
	}
	return c.constraints.bound.Work() + c.rota.timetable.Work()
}

// TakeExtraSteps is the work since the last call beyond that of one toggle a step, in such steps. It can be negative.
func (c *Chain) TakeExtraSteps() (count int) {
	count, c.extraSteps = c.extraSteps, 0
	return count
}

// Sweep is about the number of steps in which each tie of a network like the observed
// one is proposed once for removal.
func Sweep(m *model.Model) int {
	if m.Support.OnlyUnobserved {
		return len(m.Network.Unobserved) + 1
	}
	return 2*(len(m.Network.Ties)-setAside(m)) + 16
}

// Run makes a number of steps. Each is one proposal, accepted or not; in the continuous-time sampler and the scan, about one on average.
func (c *Chain) Run(steps int) {
	if c.bias != nil {
		c.logWeight = c.bias.LogWeight(c.tracker.Statistics)
	}
	for steps > 0 {
		if c.mix[runContinuously] > 0 && c.graph.Ties() > c.continuousTime.mostTies {
			c.resumeDefaultMix()
		}
		now := c.schedule[c.turn]
		count := min(steps, now.steps-c.done, c.rota.left)
		now.propose(c, count)
		steps -= count
		if c.rota.left -= count; c.rota.left == 0 {
			c.nextStretch()
		}
		if c.done += count; c.done == now.steps {
			c.done = 0
			if c.turn++; c.turn == len(c.schedule) {
				c.turn = 0
			}
		}
	}
}

// tryAdding puts an absent tie to the Metropolis test. logHastings is the log of the
// reverse proposal's probability over this one's.
func (c *Chain) tryAdding(i, j, kind int32, logHastings float64) bool {
	return c.tryAddingEvaluated(i, j, kind, logHastings+c.tracker.Evaluate(i, j, 0))
}

// tryAddingEvaluated takes the log of the ratio without the shares of the table, the bound and the bias.
func (c *Chain) tryAddingEvaluated(i, j, kind int32, logRatio float64) bool {
	if logRatio += c.logOdds[kind]; c.constraints.timetable != nil {
		logRatio += c.constraints.logChange(i, j, 0)
	}
	logWeight := 0.0
	if c.bias != nil {
		logWeight = c.proposedWeight(kind, 1)
	}
	// The constraints are costlier than the test, so they come second.
	if !c.random.Accept(logRatio+logWeight-c.logWeight) || c.constraints.active && !c.constraints.admit(i, j) {
		return false
	}
	c.tracker.Insert(i, j, kind)
	c.logWeight = logWeight
	c.accepted++
	return true
}

// tryRemoving is tryAdding for a tie that is present.
func (c *Chain) tryRemoving(i, j, kind int32, slot int, logHastings float64) bool {
	return c.tryRemovingEvaluated(i, j, kind, slot, logHastings-c.tracker.Evaluate(i, j, 1))
}

func (c *Chain) tryRemovingEvaluated(i, j, kind int32, slot int, logRatio float64) bool {
	if logRatio -= c.logOdds[kind]; c.constraints.timetable != nil {
		logRatio += c.constraints.logChange(i, j, 1)
	}
	logWeight := 0.0
	if c.bias != nil {
		logWeight = c.proposedWeight(kind, -1)
	}
	if !c.random.Accept(logRatio + logWeight - c.logWeight) {
		return false
	}
	if c.constraints.active {
		c.constraints.release(i, j)
	}
	c.tracker.Delete(i, j, kind, slot)
	c.logWeight = logWeight
	c.accepted++
	return true
}

// tryToggling proposes the opposite of a pair's state, with a Hastings factor for each case.
func (c *Chain) tryToggling(i, j int32, logHastingsAdding, logHastingsRemoving float64) {
	if kind := c.table.Kind(i, j); c.graph.Has(i, j) {
		c.tryRemoving(i, j, kind, model.UnknownSlot, logHastingsRemoving)
	} else {
		c.tryAdding(i, j, kind, logHastingsAdding)
	}
}

func (c *Chain) proposedWeight(kind int32, sign float64) float64 {
	c.tracker.Shift(c.proposed, c.tracker.Statistics, kind, sign)
	return c.bias.LogWeight(c.proposed)
}

// logTable holds the logarithms of the counts met so far.
type logTable []float64

// reach makes the table cover 0 to n.
func (t *logTable) reach(n int) {
	for len(*t) <= n {
		*t = append(*t, math.Log(float64(len(*t))))
	}
}
