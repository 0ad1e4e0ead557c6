package census

import (
	"context"
	"math"
)

// Fit is the maximum-likelihood estimate for observed statistics.
type Fit struct {
	Existence Existence
	// Found is set if the estimate exists and its distribution is covered. Only then is the rest filled in.
	Found bool
	Distribution
	LogLikelihood float64
	// StandardError is NaN for a coefficient that is not identified, which is held at zero.
	StandardError Pair
	// ThetaError and LogLikelihoodError are Monte Carlo errors.
	ThetaError         Pair
	LogLikelihoodError float64
}

// Fit estimates the coefficients.
func (t *Table) Fit(ctx context.Context, observed Pair) *Fit {
	fit := &Fit{Existence: t.Existence(observed)}
	if fit.Existence != Exists {
		return fit
	}
	dist, inverse := t.Solve(ctx, observed, Pair{})
	if inverse == nil || !dist.Covered() {
		return fit
	}
	fit.Found, fit.Distribution, fit.LogLikelihood = true, dist, dist.LogLikelihood(observed)
	var thetas [2][]float64
	var logLikelihoods []float64
	for _, other := range t.LeaveOneOut() {
		refit, _ := other.Solve(ctx, observed, dist.Theta)
		thetas[0], thetas[1] = append(thetas[0], refit.Theta[0]), append(thetas[1], refit.Theta[1])
		logLikelihoods = append(logLikelihoods, refit.LogLikelihood(observed))
	}
	fit.LogLikelihoodError = Jackknife(logLikelihoods)
	for d, identified := range t.Identified() {
		fit.StandardError[d], fit.ThetaError[d] = math.Sqrt(inverse.At(d, d)), Jackknife(thetas[d])
		if !identified {
			fit.StandardError[d] = math.NaN()
		}
	}
	return fit
}

// Errors holds the Monte Carlo standard errors of a distribution's summaries.
type Errors struct {
	LogNormalizer, Entropy float64
	Mean                   Pair
}

// Errors gives those of the distribution at theta. They are zero for an exact table.
func (t *Table) Errors(theta Pair) Errors {
	var values [4][]float64
	for _, other := range t.LeaveOneOut() {
		dist := other.Distribution(theta)
		for i, v := range [4]float64{dist.LogNormalizer, dist.Entropy(), dist.Mean[0], dist.Mean[1]} {
			values[i] = append(values[i], v)
		}
	}
	return Errors{Jackknife(values[0]), Jackknife(values[1]), Pair{Jackknife(values[2]), Jackknife(values[3])}}
}

// SmallerMode is the probability of the lesser of two modes of either statistic, or zero.
func (t *Table) SmallerMode(theta Pair) (smaller float64) {
	for d := range t.Dim {
		marginal := t.Marginal(d)
		marginal.Hold(theta[1-d])
		smaller = max(smaller, marginal.SmallerMode(marginal.Distribution(theta[d])))
	}
	return smaller
}
