package mcmc

import (
	"context"
	"math"
	"slices"

	"ergmlab/internal/common/numeric"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	// A first run is planned to last plannedTimes autocorrelation times, all chains together.
	// That time can be judged from leastTimes.
	plannedTimes, leastTimes = 32, 20
	// An autocorrelation time is about two relaxation times, so burnInTimes leave little of a start.
	burnInTimes = 2.5
	// recordsPerTime keeps records few enough to be cheap and dense enough to lose little.
	recordsPerTime = 8
	// An error judged from a short run is itself rough, so a run grows at most by greatestGrowth at once.
	greatestGrowth = 4
)

// Probe makes the run that would equilibrate each set of chains if its last autocorrelation time
// still held. Where it does not, the draws still show which way the chains tend.
func (r *Run) Probe(ctx context.Context, sets ...*Chains) error {
	return r.probe(ctx, plannedTimes, sets)
}

func (r *Run) probe(ctx context.Context, times float64, sets []*Chains) error {
	var extensions []extension
	for _, c := range sets {
		c.recorded.Interval = c.interval()
		steps := c.Time * (times/float64(len(c.chains)) + burnInTimes)
		extensions = append(extensions, extension{c, int(math.Ceil(steps / float64(c.recorded.Interval)))})
	}
	if err := r.extend(ctx, extensions...); err != nil {
		return err
	}
	for _, c := range sets {
		expected := c.Time
		if c.Escaped {
			continue
		}
		if c.judge(true); !c.Equilibrated {
			c.Time = min(c.Time, 2*expected)
		}
	}
	return nil
}

// Equilibrate runs each set of chains until its draws, less a burn-in, span enough autocorrelation
// times. That time is measured about the common mean, so chains that drift or stay apart never pass.
func (r *Run) Equilibrate(ctx context.Context, sets ...*Chains) error {
	if err := r.Probe(ctx, slices.DeleteFunc(slices.Clone(sets), func(c *Chains) bool { return c.length() > 0 })...); err != nil {
		return err
	}
	for {
		var pending []extension
		planned := 0.0
		for _, c := range sets {
			if !c.Equilibrated {
				e := extension{c, c.length() * 3 / 4}
				pending, planned = append(pending, e), planned+e.work()*float64(len(c.chains))
			}
		}
		if len(pending) == 0 {
			return nil
		} else if planned > r.Left() {
			return pending[0].tooSlow(0)
		}
		if err := r.extend(ctx, pending...); err != nil {
			return err
		}
		for _, e := range pending {
			e.judge(false)
		}
	}
}

// Survey runs single chains for so many of their expected autocorrelation times, after a burn-in, and
// closes them. Some may prove slower than that, or may escape; neither is a failure.
func (r *Run) Survey(ctx context.Context, times float64, sets ...*Chains) error {
	for _, c := range sets {
		defer c.Close(ctx)
		c.mayEscape = true
	}
	return r.probe(ctx, times, sets)
}

func (c *Chains) interval() int {
	return int(math.Ceil(max(c.Time/recordsPerTime, min(c.Time/3, float64(c.family.Sweep())/2))))
}

// judge sets the burn-in, measures the autocorrelation time and decides whether the run is long enough.
func (c *Chains) judge(first bool) {
	if c.burnIn = c.length() / 3; c.dispersed {
		c.burnIn = c.length() * 2 / 5
	} else if first {
		c.burnIn = int(math.Ceil(burnInTimes * c.Time / float64(c.recorded.Interval)))
	}
	time := c.measure()
	// A large network's start is thousands of deviations off, and the brief end of such a fall hardly lengthens that time.
	for c.Equilibrated && c.arrival() > c.burnIn {
		c.burnIn = c.arrival()
		time = c.measure()
	}
	if c.Equilibrated {
		c.Time, c.justArrived, c.dispersed = time, c.dispersed, false
	} else {
		// Short runs understate the time, so it may fall only by half.
		c.Time = max(time, c.Time/2)
	}
	c.thin()
}

// measure returns the draws' autocorrelation time, and notes whether they span enough of it.
func (c *Chains) measure() float64 {
	kept := c.Draws()
	_, time := kept.Slowest()
	c.Equilibrated = kept.Steps() >= leastTimes*time
	return time
}

// arrival is the record by which each statistic of each chain has come near its values in the later half of the draws.
func (c *Chains) arrival() (record int) {
	const nearDeviations, rounding = 3, 1e-9
	half := (c.burnIn + c.length()) / 2
	for statistic := range c.recorded.Dim {
		mean, deviation := stat.PopMeanStdDev(slices.Concat(c.recorded.From(half).Series(statistic)...), nil)
		reach := nearDeviations*deviation + rounding*(1+math.Abs(mean))
		for _, values := range c.recorded.Series(statistic) {
			record = max(record, slices.IndexFunc(values, func(value float64) bool { return math.Abs(value-mean) <= reach }))
		}
	}
	return min(record, half)
}

// thin drops records that tell next to nothing beside their neighbours.
func (c *Chains) thin() {
	if stride := c.interval() / c.recorded.Interval; stride >= 2 {
		c.recorded, c.burnIn = c.recorded.Thinned(stride), (c.burnIn+stride-1)/stride
	}
}

// Lengthen runs equilibrated chains until they have about this effective size.
func (r *Run) Lengthen(ctx context.Context, c *Chains, effectiveSize float64) error {
	if c.EffectiveSize() >= effectiveSize {
		return nil
	}
	return r.Refine(ctx, []*Chains{c}, Errors{math.Sqrt(effectiveSize / c.EffectiveSize())})
}

// Errors holds each set's share of one Monte Carlo error, over the tolerance for that error.
type Errors []float64

// Ratio is the whole error over its tolerance.
func (e Errors) Ratio() float64 { return floats.Norm(e, 2) }

// Needed forecasts the work that Refine will take.
func Needed(sets []*Chains, errors ...Errors) float64 {
	needed := 0.0
	for at, growth := range growths(sets, errors) {
		needed += (growth - 1) * sets[at].WorkFor(sets[at].EffectiveSize())
	}
	return needed
}

// Affordable loosens the tolerance of an error until the runs that meet it take, in all, no more than this work.
func Affordable(sets []*Chains, shares Errors, work float64) Errors {
	root := 0.0
	for at, c := range sets {
		root += shares[at] * math.Sqrt(c.WorkFor(c.EffectiveSize()))
	}
	return numeric.Scaled(min(1, math.Sqrt(work)/root), shares)
}

// growths gives the factors by which the runs must grow to bring each error within its
// tolerance at the least work, which is Neyman's allocation.
func growths(sets []*Chains, errors []Errors) []float64 {
	const margin = 1.06
	growths, roots := make([]float64, len(sets)), make([]float64, len(sets))
	for at, c := range sets {
		growths[at], roots[at] = 1, math.Sqrt(c.WorkFor(c.EffectiveSize()))
	}
	for _, shares := range errors {
		if shares.Ratio() > 1 {
			for at, share := range shares {
				growths[at] = max(growths[at], margin*share/roots[at]*floats.Dot(shares, roots))
			}
		}
	}
	return growths
}

// Refine lengthens equilibrated chains towards what the errors call for. It fails at once if
// the budget is plainly too small for that.
func (r *Run) Refine(ctx context.Context, sets []*Chains, errors ...Errors) error {
	// A forecast from a short run may be too high by this factor.
	const doubt = 1.5
	wanted, needed := growths(sets, errors), Needed(sets, errors...)
	neediest := sets[floats.MaxIdx(wanted)]
	var extensions []extension
	planned := 0.0
	for at, c := range sets {
		growth := min(wanted[at], greatestGrowth)
		if wanted[at] > greatestGrowth && wanted[at] < 1.5*greatestGrowth {
			growth = wanted[at] / 1.5
		}
		if growth > 1 {
			e := extension{c, int(math.Ceil(max(growth-1, 0.08) * float64(c.length()-c.burnIn)))}
			extensions, planned = append(extensions, e), planned+e.work()*float64(len(c.chains))
		}
	}
	if needed > doubt*r.Left() || planned > r.Left() {
		return neediest.tooSlow(needed)
	}
	if err := r.extend(ctx, extensions...); err != nil {
		return err
	}
	for _, e := range extensions {
		_, e.Time = e.Draws().Slowest()
		e.thin()
	}
	return nil
}
