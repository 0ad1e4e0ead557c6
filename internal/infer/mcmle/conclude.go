package mcmle

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/importance"
	"ergmlab/internal/infer/loglik"
	"ergmlab/internal/mcmc"
)

// conclude looks for separate modes and measures the log-likelihood. The normaliser is integrated
// up to some of the solution's chains, and the pooled draws carry it from there to the estimate.
func (e *Estimator) conclude(ctx context.Context, found *solution, end *mcmc.Chains, result *Result) (*Result, error) {
	run := e.whole.Part("loglik").Within(2 * e.logLikWork)
	if result.Density = found.density(); e.OneMode && result.Density.Multimodal() && !found.withinTaper(result.Density.Direction) {
		_, leading := e.axis(found.At)
		return nil, &mcmc.Failure{Cause: mcmc.SeparateModes, Statistic: leading, Coefficients: found.At, Draws: result.Check}
	}
	result.Sources, result.Time, result.DrawWork = found.whole.Sources, end.Time, end.WorkFor(1)
	result.Outward = found.risesOutward()
	result.Variance = found.resolvedVariance()
	e.report(found.At, result.Variance)
	run.Announce("Measuring the log-likelihood")
	tolerance, numerator := e.LogLikTolerance, mcmc.Measured{Value: found.data(ctx, found.At).Value + floats.Dot(found.At, e.Observed)}
	var err error
	if e.conditional != nil {
		var given loglik.Normalizer
		given, err = found.normalizer(ctx, run.Part("conditional"), e.Model.Conditional(), e.conditional, found.wholeCompletions, found.completions, 0.4*tolerance)
		numerator, tolerance = given.Measured, loglik.Remaining(tolerance, given.Error)
	}
	var normalizer loglik.Normalizer
	if err == nil {
		normalizer, err = found.normalizer(ctx, run, e.Model, end, found.whole, found.pool, tolerance)
	}
	if mcmc.AsFailure(err) != nil {
		// The estimate stands without its likelihood if the data's own weight rules out a missed mode.
		if result.LogLik = (mcmc.Measured{Value: math.NaN(), Error: math.NaN()}); e.weighExtreme(ctx, found, floats.Dot(found.At, e.Observed)) == nil {
			return result, nil
		}
	}
	if err != nil {
		return nil, err
	}
	result.LogLik = mcmc.Measured{Value: numerator.Value - normalizer.Value + e.description.LogBase, Error: math.Hypot(numerator.Error, normalizer.Error)}
	if result.Relative, result.NullLogLik = normalizer.Relative, -normalizer.Uniform; !result.Relative {
		result.LogNormalizer = normalizer.Value
	}
	return result, e.weighExtreme(ctx, found, normalizer.Value)
}

// resolvedVariance keeps a tapered estimate's standard errors from falling below what its chains can
// vouch for. R-hat passes chains whose means lie 0.3 standard deviations apart, and a slow structure
// that a taper hides can move the estimate by as much.
func (s *solution) resolvedVariance() *mat.SymDense {
	const least = 0.15
	variance := mat.NewSymDense(len(s.At), nil)
	variance.CopySym(s.variance)
	for _, c := range s.Free {
		variance.SetSym(c, c, max(variance.At(c, c), least*least*s.Covariance.At(c, c)))
	}
	return variance
}

// withinTaper reports whether the taper holds the draws to about its own width along an axis. Any modes
// are then the grain of the statistics, such as one node's turning isolate or joining a clique.
func (s *solution) withinTaper(axis []float64) bool {
	taper := s.description.Taper
	if taper == nil {
		return false
	}
	widths := numeric.Invert(numeric.PickSquare(taper.Curvature(), s.Free))
	return widths != nil && numeric.Quadratic(s.spread, axis) <= widestSpread*widestSpread*numeric.Quadratic(widths, numeric.Pick(axis, s.Free))
}

// normalizer measures a model's log normaliser at the estimate. whole holds the draws of the
// chains, among others, and onFace those of them that count.
func (s *solution) normalizer(ctx context.Context, run *mcmc.Run, m family.Model, end *mcmc.Chains, whole, onFace *importance.Pool, tolerance float64) (loglik.Normalizer, error) {
	ratio, errors := whole.To(end.Target).LogRatioTo(onFace.At(s.At))
	bridge := mcmc.Measured{Value: ratio + floats.Dot(numeric.Minus(s.At, end.Target.Coefficients), s.Observed), Error: errors.Ratio()}
	free := s.Free
	if s.Face != nil {
		// A coefficient that only offsets a diverging one would, without it, empty the network or fill it.
		free = s.Face.Finite().Free
	}
	normalizer, err := loglik.Measure(ctx, run, m, end, free, loglik.Remaining(tolerance, bridge.Error), s.logLikWork)
	normalizer.Add(bridge)
	return normalizer, err
}

// outwardSlope is that of the likelihood of partly observed data, far out towards the face. It is
// positive if the model leaves the face more readily than the completions of the unobserved pairs do.
func (s *solution) outwardSlope() (slope float64, errors mcmc.Errors) {
	const farOut = 8
	direction := s.Face.Divergence.Direction
	far := numeric.Plus(s.At, farOut, direction)
	given, all := s.wholeCompletions.At(far), s.whole.At(far)
	return floats.Dot(direction, numeric.Minus(given.Mean, all.Mean)), append(all.ErrorsAlong(direction), given.ErrorsAlong(direction)...)
}

// risesOutward reports whether the likelihood plainly rises towards the face.
func (s *solution) risesOutward() bool {
	if s.Face == nil || s.completions == nil {
		return true
	}
	slope, errors := s.outwardSlope()
	return slope >= plainSlope*errors.Ratio()-1e-9
}

// weighExtreme fails if one network that no chain reached has enough probability to move the
// fitted means, since chains can sit in a false mode for longer than any run. Without a
// normaliser, it fails only if the network outweighs all those like the data, at any
// coefficients within a standard error.
func (e *Estimator) weighExtreme(ctx context.Context, found *solution, logNormalizer float64) (err error) {
	if found.extreme, err = e.Model.Extreme(ctx, found.At); found.extreme == nil || err != nil {
		return err
	}
	extreme, gap := found.extreme, numeric.Minus(found.extreme.Statistics, e.Observed)
	if e.Face != nil && e.Face.Height(extreme.Statistics) != 0 {
		return e.beyondFace(&mcmc.Draws{Dim: len(gap), Chains: [][]float64{extreme.Statistics}})
	}
	axis, _ := e.axis(found.At)
	place, places := floats.Dot(axis, gap), numeric.Times(found.whole.Rows, axis)
	if place >= floats.Min(places)-1e-6 && place <= floats.Max(places)+1e-6 {
		return nil
	}
	if math.IsNaN(logNormalizer) {
		doubt := math.Sqrt(numeric.Quadratic(found.Covariance, gap))
		if !extreme.Outweighs(e.description.Network, floats.Dot(found.At, e.Observed)+doubt) {
			return nil
		}
	} else if math.Exp(extreme.LogWeight-logNormalizer)*math.Abs(place) <= Precision/3*math.Sqrt(numeric.Quadratic(found.spread, axis)) {
		return nil
	}
	return &mcmc.Failure{Cause: mcmc.Outweighed, Statistic: mcmc.MostGained(found.At, e.Observed, extreme.Statistics), Coefficients: found.At, Draws: e.sampled}
}
