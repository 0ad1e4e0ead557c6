// Package infer estimates the parameters of any model. Fit chooses the route: a closed form,
// a listed support, the pseudolikelihood, or Monte Carlo. The folders below hold the pieces.
package infer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/existence"
	"ergmlab/internal/infer/loglik"
	"ergmlab/internal/infer/mcmle"
	"ergmlab/internal/mcmc"
)

// Options are the choices of a fit beyond its model.
type Options struct {
	// Pseudo asks for the maximum of the pseudolikelihood.
	Pseudo bool
	// Prior, if set, asks for the posterior.
	Prior *Prior
	// Offsets holds the coefficients of the offset terms, in order.
	Offsets []float64
	// Start holds first guesses by name. Names that the model lacks are passed over.
	Start map[string]float64
	// Target, if set, is fitted in place of the network's statistics.
	Target []float64
	// Taper, if not zero, is the R of a tapered fit.
	Taper float64

	// Effort, if not zero, multiplies the allowance.
	Effort float64
	// OneMode gives up as soon as the fitted distribution shows separate modes.
	OneMode bool
	// EstimateWork and UmbrellaWork, if not zero, are as in mcmle.Settings.
	EstimateWork, UmbrellaWork float64
	// Rough allows Monte Carlo errors roughFactor times as large, for a fit that is only set beside another.
	Rough bool
	// AlwaysSample keeps a small support from being listed.
	AlwaysSample bool
	// OnEstimate, if set, hears of each provisional estimate. The errors are nil until it has passed its check.
	OnEstimate func(coefficients, stdErrors []float64)
	// OnDraws, if set, is offered provisional draws from a posterior, with a column for each parameter.
	OnDraws func(draws func() *mcmc.Draws)
}

const (
	roughFactor = 3
	// spareShare is mcmle.Settings.SpareWork as a share of the allowance.
	spareShare = 0.15
	// Listing this many networks takes about a quarter of a second.
	mostListed = 1 << 21
)

// Size is the number of ties, or what stands for it, in the networks that a fit will draw.
func Size(m family.Model, options Options) float64 {
	if matcher, can := m.(family.Matcher); can && options.Target != nil {
		return matcher.TargetTies(options.Target)
	}
	return m.Describe().Size
}

// Allowance is the unit of a fit's budget, in forecast CPU seconds: ten up to 1,000 ties and
// ten coefficients, in proportion beyond, and times the effort.
func Allowance(m family.Model, options Options) float64 {
	return 10 * cmp.Or(options.Effort, 1) * max(1, Size(m, options)/1000) * max(1, float64(len(m.Describe().Statistics))/10)
}

// Check refuses, at little cost, what Fit would refuse.
func Check(ctx context.Context, m family.Model, options Options) error {
	if options.Target != nil {
		matcher, can := m.(family.Matcher)
		switch {
		case !can:
			return badinput.Errorf("this model is fitted to a network's own weights, so it takes no target statistics")
		case options.Pseudo:
			return badinput.Errorf("a pseudolikelihood needs the ties themselves, not only target statistics; use the method mle")
		}
		if err := matcher.CheckTarget(options.Target); err != nil {
			return err
		}
	}
	if options.Prior != nil {
		if err := CheckBayesian(m, options.Taper); err != nil {
			return err
		}
	}
	if options.Taper != 0 {
		if options.Pseudo {
			return badinput.Errorf("a tapered model is fitted by maximum likelihood only; use the method mle, or leave out the taper")
		}
		if _, err := family.Tapered(ctx, m, options.Taper); err != nil {
			return err
		}
	}
	if reason := m.Describe().NoPseudolikelihood; options.Pseudo && reason != "" {
		return badinput.Errorf("%s; use the method mle", reason)
	}
	_, err := m.Guess(options.Offsets)
	return err
}

// fitter carries one fit. Its model is standardised, and changes when a curved parameter does.
type fitter struct {
	Options
	run   *mcmc.Run
	model family.Model
	basis *family.Basis
	// original is the model before it was standardised.
	original family.Model
	guess    []float64
	// offTarget is set if no network was found with exactly the target statistics.
	offTarget bool
	curved    curved
}

// fitted is the maximum for one set of candidate coefficients, in the standardised basis.
type fitted struct {
	*mcmle.Result
	*existence.Finding
	Method Method
}

// Fit estimates a model's parameters within the run's budget. A fit that fails for statistical
// reasons is an Estimate with the verdict NotConverged.
func Fit(ctx context.Context, run *mcmc.Run, m family.Model, options Options) (*Estimate, error) {
	if err := Check(ctx, m, options); err != nil {
		return nil, err
	}
	f := &fitter{Options: options, run: run, original: m}
	if err := f.prepare(ctx); err != nil {
		return nil, err
	}
	estimate, err := f.estimate(ctx)
	switch failure := mcmc.AsFailure(err); {
	case failure != nil:
		return f.failed(ctx, failure)
	case errors.Is(err, mcmc.ErrBudget):
		return f.failed(ctx, &mcmc.Failure{Cause: mcmc.TooSlow, Statistic: mcmc.NoStatistic})
	case errors.Is(err, logit.ErrImpossible):
		return nil, badinput.Errorf("an infinite offset forbids ties that this network has, or demands ones that it lacks")
	}
	return estimate, err
}

func (f *fitter) estimate(ctx context.Context) (*Estimate, error) {
	if f.Prior != nil {
		return f.posterior(ctx)
	}
	found, err := f.fitCurved(ctx)
	if err != nil {
		return nil, err
	}
	return f.tabulate(ctx, found)
}

func (f *fitter) prepare(ctx context.Context) (err error) {
	if f.Target != nil {
		if f.original, err = f.original.(family.Matcher).Matching(ctx, f.Target, f.run.Part("target").Stream()); err != nil {
			return err
		}
		matched, err := f.original.Observed(ctx)
		if err != nil {
			return err
		}
		f.offTarget = !floats.EqualApprox(matched[:len(f.Target)], f.Target, 1e-7)
	}
	if f.Taper != 0 {
		if f.original, err = family.Tapered(ctx, f.original, f.Taper); err != nil {
			return err
		}
	}
	if f.model, f.basis, err = f.original.Standardised(ctx, f.original.Describe().With(family.Estimated)); err != nil {
		return err
	}
	f.guess, err = f.model.Guess(f.Offsets)
	return err
}

// observed returns the network's statistics, and those to fit.
func (f *fitter) observed(ctx context.Context) (own, target []float64, err error) {
	if own, err = f.model.Observed(ctx); !f.offTarget || err != nil {
		return own, own, err
	}
	target = slices.Clone(own)
	if copy(target, f.Target); f.basis != nil {
		target = numeric.Times(f.basis.Forward(), target)
	}
	return own, target, nil
}

// fitOnce estimates the candidates at the model's present shape. If locate is set, a Monte Carlo
// estimate is rough and unchecked.
func (f *fitter) fitOnce(ctx context.Context, run *mcmc.Run, candidates []int, locate bool) (*fitted, error) {
	// Where pairs are independent, the pseudolikelihood is the likelihood.
	if d := f.model.Describe(); f.Pseudo && (!d.Exact || !d.Independent()) {
		pseudo, err := f.model.Pseudolikelihood(ctx, family.Exhaustive)
		if err != nil {
			return nil, err
		}
		return f.maximize(ctx, &family.ClosedForm{Likelihood: pseudo}, candidates, Pseudo)
	}
	if closedForm, err := f.model.ClosedForm(ctx); err != nil {
		return nil, err
	} else if closedForm != nil && !f.offTarget && (!f.AlwaysSample || !closedForm.Listed) {
		return f.maximize(ctx, closedForm, candidates, Exact)
	}
	own, target, err := f.observed(ctx)
	if err != nil {
		return nil, err
	}
	if !f.AlwaysSample {
		if table, err := mcmle.Enumerate(ctx, f.model, target, mostListed); err != nil {
			return nil, err
		} else if table != nil {
			return f.fitTable(ctx, table, candidates)
		}
	}
	s := &sampling{fitter: f, run: run, own: own, target: target, candidates: candidates, locate: locate}
	return s.fit(ctx)
}

func (f *fitter) settings() mcmle.Settings {
	d := f.model.Describe()
	settings := mcmle.Settings{
		Precision: mcmle.Precision, LogLikTolerance: loglik.Tolerance(d.Ties),
		EstimateWork: cmp.Or(f.EstimateWork, math.Inf(1)), OneMode: f.OneMode || d.Taper != nil,
		SpareWork: spareShare * Allowance(f.model, f.Options),
	}
	if !f.Rough && d.Taper == nil {
		settings.UmbrellaWork = cmp.Or(f.UmbrellaWork, math.Inf(1))
	}
	if f.Rough {
		settings.Precision *= roughFactor
		settings.LogLikTolerance *= 2 * roughFactor
	}
	return settings
}

// onEstimate passes a provisional estimate on, in the formula's own basis.
func (f *fitter) onEstimate(coefficients []float64, covariance *mat.SymDense) {
	if f.OnEstimate == nil {
		return
	}
	coefficients = f.originalCoefficients(coefficients)
	var stdErrors []float64
	if covariance != nil {
		stdErrors = standardErrors(f.originalCovariance(covariance))
	}
	for _, s := range f.model.Describe().With(family.Shape) {
		coefficients[s] = f.model.Describe().Statistics[s].Curve.Value
	}
	f.OnEstimate(coefficients, stdErrors)
}
