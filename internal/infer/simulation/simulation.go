// Package simulation draws networks from any model at given coefficients. It chooses the
// burn-in and the interval, and notices when a chain's start decides where it stays.
package simulation

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
)

// Plan says what to draw.
type Plan struct {
	// Samples is the number of draws of all chains together.
	Samples, Chains int
	// Interval is the number of steps between draws; 0 makes them nearly independent.
	Interval int
	// Posterior, if set, holds coefficients that the samples take in turn.
	Posterior [][]float64
	// Visit, if set, is called at each draw, from several goroutines.
	Visit func(sample int, chain family.Chain) error
}

// Outcome is what was drawn.
type Outcome struct {
	// Draws holds the statistics, chain after chain. It is nil if a chain escaped.
	Draws *mcmc.Draws
	// BurnIn is the number of steps before each chain's first draw.
	BurnIn int
	// time is the pilot's autocorrelation time in steps, if its chains met.
	time float64
	// Pilot is the burn-in of three chains from different starts.
	Pilot *mcmc.Draws
	// Apart is set if those chains stayed apart in some statistic, or one escaped.
	Apart *mcmc.Failure
	// Outweighed is set if they agreed, but in a negligible part of the distribution.
	Outweighed bool
}

const (
	// The pilot's chains may each take the work of the longer of these.
	pilotSteps, pilotSweeps = 2e6, 400
	// An autocorrelation time is two relaxation times, so draws this many apart correlate by 5%.
	timesApart = 1.5
	// The statistics may forget sooner than the rest of the network, so the ties also turn over this often.
	turnovers = 2
	// A chain that turns to new coefficients for each draw runs longer by this factor, as some mix more slowly.
	retargetedFactor = 3
)

// Draw follows a pilot with chains that branch from the one that began at the observed network.
func Draw(ctx context.Context, run *mcmc.Run, m family.Model, coefficients []float64, plan Plan) (*Outcome, error) {
	s := &simulation{model: m, target: mcmc.Target{Coefficients: coefficients}, plan: plan}
	sweep := float64(m.Sweep())
	run.Announce("Burning in from sparse and dense starts")
	run.Forecast(m.Describe().StepSeconds * (100*sweep + float64(plan.Samples)*max(float64(plan.Interval), 3*sweep)))
	pilot, err := s.pilot(ctx, run)
	if pilot == nil || err != nil {
		return &s.Outcome, err
	}
	start, err := pilot.Branch(ctx, 0)
	if err != nil {
		return nil, err
	}
	reached, err := m.NewChain(ctx, start, coefficients, run.Stream())
	if err != nil {
		return nil, err
	}
	pilot.Close(ctx)
	if extreme, err := m.Extreme(ctx, coefficients); err != nil {
		return nil, err
	} else if extreme != nil && s.Apart == nil {
		s.Outweighed = extreme.Outweighs(reached.Network(), floats.Dot(coefficients, reached.Statistics()))
	}
	if s.plan.Interval == 0 {
		s.plan.Interval = int(math.Ceil(max(timesApart*pilot.Time, turnovers*max(sweep, turnover(reached.Network())))))
		if plan.Posterior != nil {
			s.plan.Interval *= retargetedFactor
		}
	}
	run.Announce("Drawing networks")
	run.Forecast(pilot.SweepWork() / sweep * float64(plan.Samples) * float64(s.plan.Interval))
	return &s.Outcome, s.branch(ctx, run.Part("draws"), start, pilot.Time)
}

// Guides reports whether the pilot went so well that Another may rely on it.
func (o *Outcome) Guides() bool {
	return o.time > 0 && o.Draws != nil && o.Apart == nil && !o.Outweighed
}

// Another draws one network without a pilot of its own, from a model that differs from the outcome's only
// in what it is given, such as the wave before. retargeted allows for other coefficients. The network is nil if the chain escaped.
func (o *Outcome) Another(ctx context.Context, run *mcmc.Run, m family.Model, coefficients []float64, retargeted bool) (net *network.Network, _ error) {
	// A start may lie √ties deviations out. Relaxing to a twentieth of one takes about half of these steps.
	steps := max(o.time, float64(m.Sweep())) * math.Log(20*math.Sqrt(1+m.Describe().Size))
	if retargeted {
		steps *= retargetedFactor
	}
	err := run.Walk(ctx, m, family.Start{Origin: family.Observed}, mcmc.Target{Coefficients: coefficients}, func(chain *mcmc.Runner) error {
		chain.Adapt()
		if err := chain.Advance(ctx, int(steps)); err != nil {
			return err
		}
		net = chain.Network()
		return nil
	})
	if errors.Is(err, mcmc.ErrEscaped) {
		return nil, nil
	}
	return net, err
}

// turnover is about the steps in which each tie, or each gap if those are fewer, is proposed once.
func turnover(net *network.Network) float64 {
	return 2 * float64(min(int64(len(net.Ties)), net.Pairs()-int64(len(net.Ties))))
}

type simulation struct {
	Outcome
	model  family.Model
	target mcmc.Target
	plan   Plan
}

// pilot returns chains whose first is fit to draw from, or nil if that one escapes.
func (s *simulation) pilot(ctx context.Context, run *mcmc.Run) (*mcmc.Chains, error) {
	chains, failure, err := s.burnIn(ctx, run.Part("pilot"), family.Observed, family.Sparse, family.Dense)
	s.Pilot = chains.Trace()
	if err != nil || failure == nil || failure.Cause == mcmc.TooSlow {
		return chains, err
	}
	// The draws will come from the first chain's mode, so its own pace sets the interval.
	s.Apart = failure
	chains.Close(ctx)
	chains, failure, err = s.burnIn(ctx, run.Part("alone"), family.Observed)
	if failure != nil && failure.Cause == mcmc.RanAway {
		return nil, err
	}
	return chains, err
}

func (s *simulation) burnIn(ctx context.Context, run *mcmc.Run, origins ...family.Origin) (*mcmc.Chains, *mcmc.Failure, error) {
	sweep := float64(s.model.Sweep())
	chains := run.NewChains(s.model, s.target, family.Starts(origins...)...)
	chains.Time = sweep
	work := float64(len(origins)) * max(pilotSteps, pilotSweeps*sweep) * s.model.Describe().StepSeconds
	err := run.Within(work).Equilibrate(ctx, chains)
	trace := chains.Trace()
	s.BurnIn = len(trace.Chains[0]) / trace.Dim * trace.Interval
	failure := mcmc.AsFailure(err)
	if failure == nil {
		s.time = chains.Time
		return chains, nil, err
	}
	// A run that failed cannot show a time beyond a small part of its length.
	chains.Time = min(chains.Time, float64(s.BurnIn)/8)
	return chains, failure, nil
}

// branch draws the samples, and leaves none if a chain escapes.
func (s *simulation) branch(ctx context.Context, run *mcmc.Run, start family.Start, time float64) error {
	plan, count := s.plan, min(s.plan.Chains, s.plan.Samples)
	// Each chain follows the distribution from its first step. Parting only makes them
	// independent, so it is never longer than their draws.
	parting := min(int(2*time)/plan.Interval, plan.Samples/count)
	first := func(chain int) int { return (chain*plan.Samples + count - 1) / count }
	chains := run.NewChains(s.model, s.target, slices.Repeat([]family.Start{start}, count)...)
	chains.Visit = func(chain, record int, at family.Chain) error {
		if sample := first(chain) + record - parting; plan.Visit != nil && record >= parting && sample < first(chain+1) {
			return plan.Visit(sample, at)
		}
		return nil
	}
	if plan.Posterior != nil {
		chains.Retarget = func(chain, record int) []float64 {
			return plan.Posterior[(first(chain)+max(0, record-parting))%len(plan.Posterior)]
		}
	}
	if err := run.Sample(ctx, chains, parting+first(1), plan.Interval); mcmc.AsFailure(err) != nil {
		return nil //nolint:nilerr // the missing draws say so
	} else if err != nil {
		return err
	}
	s.Draws, s.BurnIn = chains.Trace().From(parting), s.BurnIn+parting*plan.Interval
	for chain, records := range s.Draws.Chains {
		s.Draws.Chains[chain] = records[:(first(chain+1)-first(chain))*s.Draws.Dim]
	}
	return nil
}
