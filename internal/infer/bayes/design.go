package bayes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/importance"
	"ergmlab/internal/infer/mcmle"
	"ergmlab/internal/mcmc"
)

// design is the simulations so far.
type design struct {
	*Problem
	mode *mcmle.Result
	// data holds the observed statistics, or their mean at the mode if pairs are unobserved.
	data     []float64
	atMode   *importance.Pool
	barriers []barrier
	// points holds those whose chains stayed near the data. networks has a source for each, and completions too if pairs are unobserved.
	points                [][]float64
	networks, completions []importance.Source
	// size sums the effective sizes that were asked for.
	size float64
	far  farModes
	// neighbours is the pseudolikelihood's design, in a binary model that has one.
	neighbours *logit.Design
}

func newDesign(ctx context.Context, p *Problem, mode *mcmle.Result) (*design, error) {
	data, err := p.Model.Observed(ctx)
	if err != nil {
		return nil, err
	}
	if p.Model.Conditional() != nil {
		data = numeric.Minus(mode.Mean, p.Prior.Evaluate(mode.At).Gradient)
	}
	d := &design{Problem: p, mode: mode, data: data, atMode: importance.NewPool(data, mode.Sources...)}
	d.barriers = d.findBarriers()
	if p.Model.Describe().Outcome == family.Ties {
		d.neighbours, err = p.Model.Neighbours(ctx, family.Quick)
	}
	return d, err
}

// pools reports whether the coefficients are few enough for reweighting.
func (d *design) pools() bool {
	return len(d.Prior.Free) <= mostPooled || d.barriers != nil && len(d.Prior.Free) <= mostPooledWithBarrier
}

// plan gives the points of a round, and the least effective size at each. Pooling costs
// the square of the points, and a regression does better on many short runs.
func (d *design) plan() (points int, size float64) {
	// Runs on a tiny network cost next to nothing, and longer ones see more of its rare moves.
	const negligibleWork, longest = 4e-5, 3
	longer := max(1, min(longest, negligibleWork/d.mode.DrawWork))
	if d.pools() {
		return pooledPoints, pooledSize * longer
	}
	return smoothedPoints + smoothedPointsEach*len(d.Prior.Free), smoothedSize * longer
}

func (d *design) fit(run *mcmc.Run, f *frame) surrogate {
	if d.pools() {
		p := d.pooled()
		run.Worked(p.networks.Work())
		return p
	}
	s := d.smoothed(f)
	run.Worked(s.fittingWork())
	return s
}

// trial is a design point that has no simulation yet.
type trial struct {
	point []float64
	// easing is the share of the way to the barriers' mild coefficients at which its chain runs.
	easing float64
}

// extend simulates at points that are spread a little wider about a centre.
func (d *design) extend(ctx context.Context, run *mcmc.Run, centre []float64, points [][]float64, size float64) (err error) {
	const mostTries = 8
	spread, pending := make([][]float64, len(points)), make([]trial, len(points))
	for at, point := range points {
		spread[at] = numeric.Within(d.Model.Finite, d.mode.At, numeric.Between(centre, point, inflation))
		pending[at] = trial{point: spread[at], easing: 1}
	}
	d.size += size * float64(len(points))
	run.Forecast(1.5 * size * float64(len(points)) * d.mode.DrawWork)
	if err := d.startDense(ctx, run.Part("dense"), spread[:denseStarts]); err != nil {
		return err
	}
	for try := 0; try < mostTries && len(pending) > 0; try++ {
		if pending, err = d.try(ctx, run.Part(try), pending, size); err != nil {
			return err
		}
	}
	return d.weighStuck(ctx, run.Part("weigh"))
}

// try keeps the trials that succeed, and returns what to try in place of the others. A chain that was eased too far is eased
// less. One that ran far from the data starts again nearer the mode, so that the design reaches up to that edge.
func (d *design) try(ctx context.Context, run *mcmc.Run, trials []trial, size float64) (again []trial, _ error) {
	const retreat, easingStep = 0.6, 0.25
	targets := make([][]float64, len(trials))
	for at, t := range trials {
		targets[at] = numeric.Within(d.Model.Finite, t.point, d.eased(t.point, t.easing))
	}
	made, err := d.simulate(ctx, run, targets, family.Observed, size)
	if err != nil {
		return nil, err
	}
	for at, t := range trials {
		if err := d.weighExtreme(ctx, t.point); err != nil {
			return nil, err
		}
		if !floats.Equal(targets[at], t.point) && !d.standsFor(made[at], t.point) {
			again = append(again, trial{t.point, max(0, t.easing-easingStep)})
		} else if !d.keep(made[at], t.point) {
			again = append(again, trial{numeric.Between(d.mode.At, t.point, retreat), t.easing})
		}
	}
	return again, nil
}

// standsFor reports whether a fair share of a simulation's draws are like those at another point.
func (d *design) standsFor(one simulation, point []float64) bool {
	const fairShare = 0.1
	if d.isFar(one) {
		return false
	}
	weighted := importance.NewPool(d.data, importance.SourceOf(one.Chains)).At(point)
	return weighted.EffectiveRows() > fairShare*float64(len(weighted.Weights))
}

// simulation is a chain of networks at one point, and one of completions if pairs are unobserved.
type simulation struct {
	*mcmc.Chains
	completions *mcmc.Chains
}

func (d *design) simulate(ctx context.Context, run *mcmc.Run, points [][]float64, origin family.Origin, size float64) (made []simulation, _ error) {
	var sets []*mcmc.Chains
	for at, point := range points {
		target := mcmc.Target{Coefficients: point}
		one := simulation{Chains: run.Part(at).NewChains(d.Model, target, family.Start{Origin: origin})}
		one.Time, sets = d.mode.Time, append(sets, one.Chains)
		if conditional := d.Model.Conditional(); conditional != nil {
			one.completions = run.Part("conditional", at).NewChains(conditional, target, family.Start{Origin: family.Observed})
			sets = append(sets, one.completions)
		}
		made = append(made, one)
	}
	for batch := range slices.Chunk(sets, chainsAtOnce) {
		if err := run.Survey(ctx, size, batch...); err != nil {
			return nil, err
		}
	}
	return made, nil
}

// keep adds a simulation to the design, unless it ran far from the data or froze.
func (d *design) keep(one simulation, point []float64) bool {
	own := importance.SourceOf(one.Chains)
	if d.isFar(one) {
		// A dense start that stayed away from the data there did only what any start does.
		d.far.stuck = slices.DeleteFunc(d.far.stuck, func(s stray) bool { return floats.Equal(s.Target.Coefficients, own.Coefficients) })
		d.far.runaway = append(d.far.runaway, d.strayOf(one.Chains))
		return false
	}
	if d.isFrozen(own) {
		return false
	}
	d.points, d.networks = append(d.points, point), append(d.networks, own)
	if one.completions != nil {
		d.completions = append(d.completions, importance.SourceOf(one.completions))
	}
	return true
}

// isFrozen reports whether a chain never changed a statistic that the mode's draws, reweighted, say it should have.
// Far out along a prior, every way from one likely network to another can lead through an unlikely one.
func (d *design) isFrozen(source importance.Source) bool {
	const expectedChanges = 2
	var expected *importance.Weighted
	for _, c := range d.Prior.Free {
		values := source.Series(c)[0]
		if floats.Max(values)-floats.Min(values) > 1e-9*math.Abs(values[0]) {
			continue
		}
		if expected == nil {
			expected = d.atMode.At(source.Coefficients)
		}
		others := 0.0
		for n, weight := range expected.Weights {
			if math.Abs(d.data[c]+d.atMode.Rows.At(n, c)-values[0]) > 1e-9*(1+math.Abs(values[0])) {
				others += weight
			}
		}
		if others*source.Steps()/d.mode.Time > expectedChanges {
			return true
		}
	}
	return false
}

// isFar reports whether a chain ended among networks that the mode's chains would never draw.
// Their gap from the data, along the step from the mode, is about chi-squared if they are near.
func (d *design) isFar(one simulation) bool {
	if one.Escaped {
		return true
	}
	step, data := numeric.Minus(one.Target.Coefficients, d.mode.At), d.data
	if one.completions != nil {
		data, _ = one.completions.Draws().Moments()
	}
	places := one.Draws().Along(step)[0]
	return floats.Min(places[len(places)*3/4:])-floats.Dot(step, data) > d.farGap()
}

func (d *design) farGap() float64 { return 20 + 4*float64(len(d.Prior.Free)) }
