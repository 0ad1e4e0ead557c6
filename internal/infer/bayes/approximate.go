package bayes

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/infer/mcmle"
	"ergmlab/internal/mcmc"
)

// surrogate is a log-likelihood, up to a constant, as far as some simulations reveal it.
type surrogate interface {
	log(coefficients []float64) float64
	// work forecasts the CPU seconds of log.
	work() float64
	// errors returns the standard error of each contrast, which weighs the values at some points and sums to zero.
	errors(points, contrasts [][]float64) []float64
}

// Approximate draws from a posterior whose mode was found by Monte Carlo. Each round simulates
// networks at points drawn from the posterior so far, and fits the likelihood to all the simulations.
// It ends when a round leaves the posterior where it was, and the errors are small.
func Approximate(ctx context.Context, run *mcmc.Run, p *Problem, mode *mcmle.Result) (*Posterior, error) {
	f, err := p.firstFrame()
	if err != nil {
		return nil, err
	}
	d, err := newDesign(ctx, p, mode)
	if err != nil {
		return nil, err
	}
	count, firstSize := d.plan()
	points, random := make([][]float64, count), run.Stream()
	for at := range points {
		points[at] = f.coefficients(normalScores(random, len(f.free), 1))
	}
	for round, size := 1, firstSize; ; round++ {
		run.Announce("Simulating where the posterior reaches")
		before := run.Spent()
		if err := d.extend(ctx, run.Part("design", round), f.centre, points, size); err != nil {
			return nil, err
		}
		fitted := d.fit(run, f)
		s := newSampler(run.Part("sampler", round), p, f, d.likelihood(fitted))
		if err := s.warmUp(ctx); err != nil {
			return nil, err
		}
		rough := s.draws().From(warmUpDraws / 4)
		next := f.refitted(rough.Moments())
		distance := f.distance(next)
		settled := distance < settledDistance
		moments, worst, evidence := d.errors(fitted, Spaced(rough, errorDraws))
		excess := moments / wantedError
		// A mode without a log-likelihood gives no evidence, however good the design.
		if !math.IsNaN(mode.LogLik.Error) {
			excess = max(excess, evidence/max(1.5*evidenceTolerance, mode.LogLik.Error))
		}
		cost := (run.Spent() - before) / size * float64(count) / float64(len(points))
		// All rounds so far fall short by the square of the excess.
		lacking := 1.2 * (excess*excess - 1) * d.size
		size = max(firstSize, min(8*firstSize, lacking/float64(count), run.Left()/3/cost))
		last := round == mostRounds || 2*cost*size > run.Left()
		switch {
		case settled && (excess <= 1 || last && moments <= largestError):
			return d.conclude(ctx, s, moments, evidence)
		case last && settled:
			return nil, &mcmc.Failure{Cause: mcmc.TooSlow, Statistic: worst, Needed: run.Spent() * moments * moments / (largestError * largestError)}
		case last:
			return nil, &mcmc.Failure{Cause: mcmc.Unsettled, Statistic: worst}
		case !settled:
			// The further the posterior moved, the more of it the design has yet to cover.
			size, lacking = firstSize, max(lacking, distance*distance*firstSize*float64(count))
		}
		f, points = next, Spaced(rough, int(max(denseStarts, float64(count)/4, min(float64(count), lacking/size))))
		random.Rand().Shuffle(len(points), func(a, b int) { points[a], points[b] = points[b], points[a] })
	}
}

func (d *design) conclude(ctx context.Context, s *sampler, moments, evidence float64) (*Posterior, error) {
	// Cutting a small share from one tail of a normal distribution moves its mean by about twice that share.
	share, failure := d.unresolved(s.likelihood)
	moments = math.Hypot(moments, 2*share)
	if moments > largestError && failure != nil {
		return nil, failure
	}
	posterior, err := s.finish(ctx)
	if err != nil {
		return nil, err
	}
	posterior.LogEvidence.Add(mcmc.Measured{Value: d.mode.LogLik.Value, Error: floats.Norm([]float64{d.mode.LogLik.Error, evidence, share}, 2)})
	posterior.ApproximationError = moments
	return posterior, nil
}

// errors returns the largest standard error that the surrogate leaves in a coefficient's mean or
// deviation, in posterior deviations, with that coefficient, and then the error of the log evidence.
// To first order each moves by its covariance with the error of the log-likelihood.
func (d *design) errors(fitted surrogate, draws [][]float64) (moments float64, worst int, evidence float64) {
	count, free := float64(len(draws)), d.Prior.Free
	var contrasts [][]float64
	for _, c := range free {
		values := make([]float64, len(draws))
		for at, draw := range draws {
			values[at] = draw[c]
		}
		mean, deviation := stat.PopMeanStdDev(values, nil)
		ofMean, ofDeviation := make([]float64, len(draws)+1), make([]float64, len(draws)+1)
		for at, value := range values {
			score := (value - mean) / deviation
			ofMean[at], ofDeviation[at] = score/count, (score*score-1)/2/count
		}
		contrasts = append(contrasts, ofMean, ofDeviation)
	}
	// The log-likelihood is anchored at the mode, which is the last point.
	ofEvidence := make([]float64, len(draws))
	floats.AddConst(1/count, ofEvidence)
	errors := fitted.errors(append(draws, d.mode.At), append(contrasts, append(ofEvidence, -1)))
	largest := floats.MaxIdx(errors[:len(contrasts)])
	return errors[largest], free[largest/2], errors[len(contrasts)]
}
