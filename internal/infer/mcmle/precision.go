package mcmle

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/mcmc"
)

// shares gives each set of chains its share of an error, over the tolerance. Earlier draws
// cannot be lengthened, so their share falls to the first set.
func (s *solution) shares(errors mcmc.Errors, sets []*mcmc.Chains, tolerance float64) mcmc.Errors {
	shares, sources := make(mcmc.Errors, len(sets)), len(s.pool.Sources)
	running := len(sets)
	if s.completions != nil {
		running--
	}
	for at, share := range errors {
		switch {
		case at >= sources:
			shares[running] = share
		case at < running:
			shares[at] = share
		default:
			shares[0] = math.Hypot(shares[0], share)
		}
	}
	return numeric.Scaled(1/tolerance, shares)
}

// coefficientErrors asks that each coefficient's error be a small share of its standard error,
// as the information gives it.
func coefficientErrors(precision float64) criterion {
	return func(s *solution, sets []*mcmc.Chains) []mcmc.Errors {
		return s.errorsBeside(s.Covariance, sets, precision)
	}
}

func (s *solution) errorsBeside(variance *mat.SymDense, sets []*mcmc.Chains, precision float64) (errors []mcmc.Errors) {
	for _, c := range numeric.Without(s.Free, s.Pinned) {
		errors = append(errors, s.shares(s.errors[c], sets, precision*math.Sqrt(variance.At(c, c))))
	}
	return errors
}

// sizeFactor scales every effective size with the precision that is asked for.
func (e *Estimator) sizeFactor() float64 { return Precision * Precision / (e.Precision * e.Precision) }

// meanSize is the effective size that the fitted mean of each statistic needs.
func (e *Estimator) meanSize(c *mcmc.Chains) float64 {
	sweeps := c.Time / float64(e.Model.Sweep())
	return e.sizeFactor() * max(leastMeanSize, min(meanSizePerSweep*sweeps, 1/(Precision*Precision), meanSizeSteps/c.Time))
}

func (s *solution) meanErrors(sets []*mcmc.Chains, size float64) (errors []mcmc.Errors) {
	for _, c := range s.Free {
		alone := numeric.Moved(make([]float64, len(s.At)), []int{c}, 1, []float64{1})
		variance := s.spread.At(c, c)
		if s.Prior != nil {
			// A statistic need not vary at all.
			variance += s.Prior(s.At).Curvature.At(c, c)
		}
		errors = append(errors, s.shares(s.fitted.ErrorsAlong(alone), sets, math.Sqrt(variance/size)))
	}
	return errors
}

// bridgeShare is that of the log-likelihood's tolerance. The path to the chains needs the rest.
const bridgeShare = 0.7

// bridgeErrors are those of carrying the normaliser from where some chains are to the estimate.
func (s *solution) bridgeErrors(sets []*mcmc.Chains, from *mcmc.Chains) mcmc.Errors {
	_, errors := s.whole.To(from.Target).LogRatioTo(s.fitted)
	return mcmc.Affordable(sets, s.shares(errors, sets, bridgeShare*s.LogLikTolerance), s.logLikWork/4)
}

// faceErrors are those of each set's share of draws on the face, which is a factor of the likelihood. They are
// taken at their worst, since a run that has missed the chains' excursions would find its own error to be small.
func (s *solution) faceErrors(sets []*mcmc.Chains) (errors []mcmc.Errors) {
	// The estimate does not need this, so it must not fail for it.
	work := min(s.SpareWork, s.EstimateWork/8, s.logLikWork/8)
	for at, c := range sets {
		shares := make(mcmc.Errors, len(sets))
		shares[at] = math.Sqrt((1/fewestOnFace-1)/c.EffectiveSize()) / (bridgeShare * s.LogLikTolerance)
		errors = append(errors, mcmc.Affordable(sets, shares, work))
	}
	return errors
}

// withRHat adds the demand that each set's chains agree, once the other errors are met.
func withRHat(errors []mcmc.Errors, sets []*mcmc.Chains) []mcmc.Errors {
	for _, shares := range errors {
		if shares.Ratio() > 1 {
			return errors
		}
	}
	for at, c := range sets {
		if _, rHat := c.Draws().RHat(); rHat > mcmc.RHatLimit {
			// R-hat less 1 falls as one over the effective size.
			shares := make(mcmc.Errors, len(sets))
			shares[at] = math.Sqrt(min(4, 1.3*(rHat-1)/(mcmc.RHatLimit-1)))
			errors = append(errors, shares)
		}
	}
	return errors
}

// finalErrors is the criterion of an estimate from free chains.
func (e *Estimator) finalErrors(s *solution, sets []*mcmc.Chains) []mcmc.Errors {
	errors := append(coefficientErrors(e.Precision)(s, sets), s.meanErrors(sets, e.meanSize(sets[0]))...)
	// A tapered estimate's standard errors can be as near zero as one likes, and no run is that precise.
	if s.description.Taper != nil {
		for _, shares := range s.errorsBeside(s.variance, sets, e.Precision) {
			errors = append(errors, mcmc.Affordable(sets, shares, e.SpareWork))
		}
	}
	if s.Face != nil {
		errors = append(errors, s.faceErrors(sets)...)
	}
	if s.Face != nil && s.completions != nil {
		slope, shares := s.outwardSlope()
		errors = append(errors, mcmc.Affordable(sets, s.shares(shares, sets, math.Abs(slope)/(1.5*plainSlope)+1e-9), e.SpareWork))
	}
	return withRHat(append(errors, s.bridgeErrors(sets, sets[0])), sets)
}
