package bayes

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/loglik"
	"ergmlab/internal/mcmc"
)

// farModes holds what is known of networks far from the data. Where they take over, the likelihood
// falls off a cliff that chains near the data do not feel until they are well past it.
type farModes struct {
	bounds []bound
	// runaway holds chains that left the data, and stuck those of the denseStarts that never came to them.
	runaway, stuck []stray
	denseStarts    int
	weighings      int
}

// bound says that the log-likelihood, relative to the mode's, is at most height − gap · step, at a step from
// the mode. Any networks give one, as they are part of the normaliser; gap is their statistics less the data's.
type bound struct {
	height float64
	gap    []float64
}

// stray is a chain that ended far from the data.
type stray struct {
	*mcmc.Chains
	step, gap []float64
}

const (
	// A bound serves for a stray whose gap is within servingShare of its own, and exactShare needs no other.
	servingShare, exactShare = 0.2, 0.03
	mostWeighings            = 4
)

func (d *design) strayOf(chains *mcmc.Chains) stray {
	trace := chains.Trace()
	end, _ := trace.From(trace.Count() * 3 / 4).Moments()
	return stray{chains, numeric.Minus(chains.Target.Coefficients, d.mode.At), numeric.Minus(end, d.data)}
}

func (f *farModes) covers(s stray, share float64) bool {
	own := floats.Dot(s.step, s.gap)
	return slices.ContainsFunc(f.bounds, func(b bound) bool { return math.Abs(floats.Dot(s.step, b.gap)-own) <= share*own })
}

func ceiling(bounds []bound, step []float64) float64 {
	least := math.Inf(1)
	for _, b := range bounds {
		least = min(least, b.height-floats.Dot(b.gap, step))
	}
	return least
}

// weighExtreme adds the bound of the network that the model names at some point, such as the complete graph.
func (d *design) weighExtreme(ctx context.Context, point []float64) error {
	extreme, err := d.Model.Extreme(ctx, point)
	if extreme == nil {
		return err
	}
	b := bound{gap: numeric.Minus(extreme.Statistics, d.data)}
	b.height = d.mode.LogNormalizer - extreme.LogWeight + floats.Dot(numeric.Minus(point, d.mode.At), extreme.Statistics)
	if b.height < 0 {
		// The weight was extrapolated beyond the network whose statistics these are.
		b.height = d.mode.LogNormalizer - floats.Dot(d.mode.At, extreme.Statistics)
	}
	if b.height >= 0 && !slices.ContainsFunc(d.far.bounds, func(known bound) bool { return floats.Equal(known.gap, b.gap) }) {
		d.far.bounds = append(d.far.bounds, b)
	}
	return nil
}

// startDense notes the points at which a chain from a dense network does not come to the data, even on a second and longer try.
func (d *design) startDense(ctx context.Context, run *mcmc.Run, points [][]float64) error {
	d.far.denseStarts += len(points)
	for _, size := range []float64{briefArrival, longArrival} {
		made, err := d.simulate(ctx, run.Part(size), points, family.Dense, size)
		if err != nil {
			return err
		}
		points = nil
		for _, one := range made {
			if far := d.isFar(one); far && size == briefArrival {
				points = append(points, one.Target.Coefficients)
			} else if far {
				d.far.stuck = append(d.far.stuck, d.strayOf(one.Chains))
			}
		}
	}
	return nil
}

// weighStuck measures the modes in which dense starts stayed, along a path on which a restraint draws chains there.
func (d *design) weighStuck(ctx context.Context, run *mcmc.Run) error {
	// The cliff is so steep that the weight may be rough, and may leave out what lies beyond the restraint's width.
	const tolerance, widths = 0.5, 20
	for at, s := range d.far.stuck {
		if s.Escaped || d.far.weighings == mostWeighings || d.far.covers(s, exactShare) {
			continue
		}
		d.far.weighings++
		var rows [][]float64
		for _, c := range d.Prior.Free {
			width := max(math.Sqrt(d.mode.Curvature.At(c, c)), math.Abs(s.gap[c])/widths)
			rows = append(rows, numeric.Moved(make([]float64, len(s.gap)), []int{c}, 1/(math.Sqrt2*width), []float64{1}))
		}
		path := loglik.Path{
			Family: d.Model, From: d.mode.At, To: s.Target.Coefficients, Tolerance: tolerance,
			Bias: family.NewRestraint(numeric.Plus(d.data, 1, s.gap), rows...),
		}
		weight, err := path.Integrate(ctx, run.Part(at).Within(run.Left()/(2*mostWeighings)))
		if mcmc.AsFailure(err) != nil {
			continue
		} else if err != nil {
			return err
		}
		height := floats.Dot(s.step, numeric.Plus(d.data, 1, s.gap)) - weight.Value
		if height < 0 {
			return d.failureOf(s, mcmc.Outweighed)
		}
		d.far.bounds = append(d.far.bounds, bound{height, s.gap})
	}
	return nil
}

func (d *design) failureOf(s stray, cause mcmc.Cause) *mcmc.Failure {
	at := s.Target.Coefficients
	return &mcmc.Failure{Cause: cause, Statistic: mcmc.MostGained(at, make([]float64, len(at)), s.gap), Coefficients: at, Draws: s.Trace()}
}

// likelihood is relative to that at the mode. Networks to which a chain ran away outweigh those that it left.
func (d *design) likelihood(fitted surrogate) Likelihood {
	atMode, bounds := fitted.log(d.mode.At), slices.Clone(d.far.bounds)
	for _, s := range d.far.runaway {
		// A fit that has fallen far there is too rough to go by, and need only be kept from rising again beyond.
		fall := max(0, atMode-fitted.log(s.Target.Coefficients))
		if fall > d.farGap()/2 {
			fall = 0
		}
		bounds = append(bounds, bound{floats.Dot(s.gap, s.step) - fall, s.gap})
	}
	return Likelihood{Work: fitted.work(), Log: func(coefficients []float64) float64 {
		return min(fitted.log(coefficients)-atMode, ceiling(bounds, numeric.Minus(coefficients, d.mode.At)))
	}}
}

// unresolved is the share of the posterior at which a dense start stays in a mode that nothing has
// weighed. Its failure shows one such chain.
func (d *design) unresolved(likelihood Likelihood) (share float64, failure *mcmc.Failure) {
	for _, s := range d.far.stuck {
		if !d.far.covers(s, servingShare) {
			// A point counts in full if the likelihood there is as high as at a typical draw.
			share += min(1, math.Exp(likelihood.Log(s.Target.Coefficients)+float64(len(d.Prior.Free)))) / float64(d.far.denseStarts)
			failure = d.failureOf(s, mcmc.Disagreed)
		}
	}
	return share, failure
}
