package mcmc

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ergmlab/internal/common/parallel"
	"ergmlab/internal/family"
)

// Chains is several chains that follow one target, with their draws since they turned to it.
type Chains struct {
	Target Target
	// Time is the latest estimate of the slowest statistic's autocorrelation time, in steps.
	Time float64
	// Equilibrated is set once the draws span enough of that time to measure it.
	Equilibrated bool
	// Escaped is set if a chain of a Survey ran away.
	Escaped bool
	// Visit, if set, is called at each record, from several goroutines. Such chains run only once.
	Visit func(chain, record int, at family.Chain) error

	// Retarget, if set with Visit, gives the coefficients that a chain follows up to each record.
	Retarget func(chain, record int) []float64

	family family.Family
	chains []*journaledChain
	// recorded includes the burn-in, which is so many records of each chain.
	recorded *Draws
	burnIn   int
	// dispersed is set while the chains have yet to come in from far starts.
	dispersed bool
	// justArrived is set from then until they have adapted their proposals to where they are.
	justArrived bool
	mayEscape   bool
	// stepWork is the work of a step in the latest segments.
	stepWork float64
}

// NewChains returns chains that have not yet made a step. The caller must Close them.
func (r *Run) NewChains(f family.Family, target Target, starts ...family.Start) *Chains {
	c := &Chains{family: f, Time: 4 * float64(f.Sweep()), stepWork: 1e-7}
	for at, start := range starts {
		part := r.Part(at)
		c.chains = append(c.chains, &journaledChain{run: part, family: f, start: start, entry: r.Journal.read(part.name)})
	}
	c.MoveTo(target)
	c.dispersed = slices.ContainsFunc(starts, func(start family.Start) bool { return start.Origin != family.Observed })
	return c
}

// MoveTo forgets the draws so far, and turns the chains to another target.
func (c *Chains) MoveTo(target Target) {
	c.Target, c.burnIn, c.dispersed, c.Equilibrated = target, 0, false, false
	c.recorded = &Draws{Dim: len(target.Coefficients), Chains: make([][]float64, len(c.chains))}
	for _, chain := range c.chains {
		c.recorded.Origins = append(c.recorded.Origins, chain.start.Origin)
	}
}

// Close frees the chains and journals all that they produced. Their draws remain.
func (c *Chains) Close(ctx context.Context) {
	for _, chain := range c.chains {
		chain.close(ctx)
	}
}

// Draws returns the draws after the burn-in.
func (c *Chains) Draws() *Draws { return c.recorded.From(c.burnIn) }

// Trace returns all the draws.
func (c *Chains) Trace() *Draws { return c.recorded.From(0) }

// EffectiveSize is that of the slowest statistic.
func (c *Chains) EffectiveSize() float64 { return c.Draws().Steps() / c.Time }

// WorkFor forecasts the work of so many effective draws.
func (c *Chains) WorkFor(effectiveSize float64) float64 { return effectiveSize * c.Time * c.stepWork }

// SweepWork is the work of one sweep of one chain.
func (c *Chains) SweepWork() float64 { return float64(c.family.Sweep()) * c.stepWork }

// length is the number of records of the first chain.
func (c *Chains) length() int { return len(c.recorded.Chains[0]) / c.recorded.Dim }

// Branch returns a start at the network where one of the chains stands.
func (c *Chains) Branch(ctx context.Context, chain int) (family.Start, error) {
	made, err := c.chains[chain].segment(ctx, c.Target, 0, math.Inf(1), func(r *Runner, s *segment) error {
		s.State = r.Save()
		return nil
	})
	return family.Start{Origin: family.Observed, Saved: append([]byte{}, made.State...)}, err
}

// extension asks for so many more records of each of some chains.
type extension struct {
	*Chains
	Records int
}

func (e extension) work() float64 {
	return float64(e.Records) * float64(e.recorded.Interval) * e.stepWork
}

// Sample makes records at a given interval, and leaves burn-in to the caller.
func (r *Run) Sample(ctx context.Context, c *Chains, records, interval int) error {
	c.recorded.Interval = interval
	return r.extend(ctx, extension{c, records})
}

// Pilot makes a run of a given length in each set, of which the first half is burn-in.
func (r *Run) Pilot(ctx context.Context, records, interval int, sets ...*Chains) error {
	var extensions []extension
	for _, c := range sets {
		c.recorded.Interval, extensions = interval, append(extensions, extension{c, records})
	}
	err := r.extend(ctx, extensions...)
	for _, c := range sets {
		c.burnIn = c.length() / 2
	}
	return err
}

// extend runs all the chains at once. Each may spend its share of the budget, so that the
// outcome does not depend on the order in which the threads ran.
func (r *Run) extend(ctx context.Context, extensions ...extension) error {
	type task struct {
		extension
		chain int
		made  segment
	}
	var tasks []task
	planned, threads := 0.0, r.Threads
	for _, e := range extensions {
		threads = Held(e.family, threads)
		for chain := range e.chains {
			tasks, planned = append(tasks, task{extension: e, chain: chain}), planned+e.work()
		}
	}
	// The longest go first, so that the threads finish together.
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(b.work(), a.work()) })
	left := r.Left()
	err := parallel.Each(ctx, threads, len(tasks), func(at int) (err error) {
		t := &tasks[at]
		t.made, err = t.record(ctx, t.chain, t.Records, left*t.work()/planned)
		return err
	})
	if err != nil {
		return err
	}
	work, steps := map[*Chains]float64{}, map[*Chains]float64{}
	for _, t := range tasks {
		t.recorded.Chains[t.chain] = append(t.recorded.Chains[t.chain], t.made.Records...)
		work[t.Chains] += t.made.Work
		steps[t.Chains] += float64(max(1, len(t.made.Records)/t.recorded.Dim)) * float64(t.recorded.Interval)
		t.stepWork = max(1e-9, work[t.Chains]/steps[t.Chains])
		t.justArrived = false
		r.Charge(t.made.Work)
	}
	for _, t := range tasks {
		if t.Escaped = t.made.Escaped; t.Escaped && !t.mayEscape {
			return t.ranAway(t.chain)
		}
	}
	for _, t := range tasks {
		if t.made.OverBudget {
			return t.tooSlow(0)
		}
	}
	return nil
}

// record makes one chain's records, in as many segments as that takes.
func (c *Chains) record(ctx context.Context, chain, records int, allowance float64) (all segment, err error) {
	interval, dim := c.recorded.Interval, c.recorded.Dim
	first := len(c.recorded.Chains[chain]) / dim
	for done := 0; done < records && !all.Escaped && !all.OverBudget; {
		batch := min(records-done, max(1, segmentSteps/interval))
		made, err := c.chains[chain].segment(ctx, c.Target, batch*interval, allowance-all.Work, func(r *Runner, s *segment) (err error) {
			// Proposals adapt until the chains are equilibrated, and are fixed afterwards.
			if !r.tuned || c.justArrived && done == 0 || !c.Equilibrated && c.Visit == nil {
				r.Adapt()
			}
			if c.Visit == nil {
				s.Records, err = r.Record(ctx, batch, interval)
				return err
			}
			for at := 0; at < batch && err == nil; at++ {
				if c.Retarget != nil {
					r.SetCoefficients(c.Retarget(chain, first+done+at))
				}
				err = r.Advance(ctx, interval)
				if s.Records = append(s.Records, r.Statistics()...); err == nil {
					err = c.Visit(chain, first+done+at, r.Chain)
				}
			}
			return err
		})
		if err != nil {
			return all, err
		}
		made.Records, made.Work = append(all.Records, made.Records...), all.Work+made.Work
		all, done = made, done+batch
	}
	if c.Visit != nil {
		c.chains[chain].close(ctx)
	} else if c.family.Sweep() >= largeSweep && !all.Escaped && !all.OverBudget {
		c.chains[chain].park()
	}
	return all, nil
}

// ranAway blames the statistic that added most to the log weight on the way out.
func (c *Chains) ranAway(chain int) *Failure {
	records, dim := c.recorded.Chains[chain], c.recorded.Dim
	from := records[:dim]
	if len(records) == dim {
		from = make([]float64, dim)
	}
	return &Failure{Cause: RanAway, Statistic: MostGained(c.Target.Coefficients, from, records[len(records)-dim:]), Coefficients: c.Target.Coefficients, Draws: c.Trace()}
}

// tooSlow blames the slowest statistic, or one on which chains from different starts differ plainly.
func (c *Chains) tooSlow(needed float64) *Failure {
	const plainlyApart = 1.5
	failure := &Failure{Cause: TooSlow, Statistic: NoStatistic, Coefficients: c.Target.Coefficients, Draws: c.Trace(), Needed: needed}
	shortest := len(slices.MinFunc(c.recorded.Chains, func(a, b []float64) int { return len(a) - len(b) }))
	if shortest < 8*c.recorded.Dim {
		return failure
	}
	late := c.recorded.eachChain(func(records []float64) []float64 { return records[:shortest] }).From(shortest / c.recorded.Dim / 2)
	failure.Statistic, _ = late.Slowest()
	if statistic, rHat := late.RHat(); rHat > plainlyApart && c.dispersed {
		failure.Cause, failure.Statistic = Disagreed, statistic
	}
	return failure
}
