package infer

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/bayes"
	"ergmlab/internal/infer/mcmle"
	"ergmlab/internal/mcmc"
)

// Prior is independent normal distributions. Each list has an entry for each estimated coefficient.
type Prior struct{ Means, Deviations []float64 }

// mostBayesian limits the coefficients of a posterior, whose sampler's work grows as their fourth power.
const mostBayesian = 100

// CheckBayesian refuses a model that can have no posterior.
func CheckBayesian(m family.Model, taper float64) error {
	d := m.Describe()
	_, profiled := m.(family.Profiled)
	switch count, shapes := len(d.With(family.Estimated)), d.With(family.Shape); {
	case profiled:
		return badinput.Errorf("a GERGM's statistics move with its regression, so it has no Bayesian fit here; use the method mle")
	case taper != 0:
		return badinput.Errorf("a taper is centred on the data, so a tapered model has no posterior; leave out the taper, or bound the degeneracy")
	case len(shapes) > 0:
		return badinput.Errorf("a Bayesian fit cannot estimate %s; hold it, as in (0.5, fixed = TRUE)", d.Statistics[shapes[0]].Name)
	case count == 0:
		return badinput.Errorf("every term is an offset, so there is no coefficient to have a posterior")
	case count > mostBayesian:
		return badinput.Errorf("a Bayesian fit takes at most %d coefficients, and this model has %d", mostBayesian, count)
	}
	return nil
}

// posterior takes the exact likelihood where there is one. Otherwise it finds the mode as a Monte Carlo
// fit would, with all its checks, and approximates the likelihood about that.
func (f *fitter) posterior(ctx context.Context) (*Estimate, error) {
	free := f.model.Describe().With(family.Estimated)
	p := &bayes.Problem{Model: f.model, Prior: bayes.NewPrior(len(f.guess), free, f.Prior.Means, f.Prior.Deviations, f.basis)}
	if f.OnDraws != nil {
		const shown = 2000
		p.OnDraws = func(draws *mcmc.Draws) {
			f.OnDraws(func() *mcmc.Draws { return f.parameterDraws(draws.AtMost(shown)) })
		}
	}
	own, target, err := f.observed(ctx)
	if err != nil {
		return nil, err
	}
	s := &sampling{fitter: f, run: f.run.Part("mode"), own: own, target: target, candidates: free}
	// The neighbours show whether an infinite offset rules out the data.
	if _, _, err := f.neighbourEvidence(ctx, own, nil, family.Thorough); err != nil {
		return nil, err
	}
	likelihood, quick, err := f.exactLikelihood(ctx, target)
	if err != nil {
		return nil, err
	}
	if likelihood != nil {
		if p.Mode, err = f.mode(ctx, likelihood, p.Prior, f.guess); err != nil {
			return nil, err
		}
		posterior, err := bayes.Exact(ctx, f.run.Part("posterior"), p, quick)
		if err != nil {
			return nil, err
		}
		return f.tabulatePosterior(ctx, posterior, ExactPosterior)
	}
	mode, err := s.sampledMode(ctx, p.Prior)
	if err != nil {
		return nil, err
	}
	p.Mode = mode.Maximum
	posterior, err := bayes.Approximate(ctx, f.run.Part("posterior"), p, mode)
	if err != nil {
		return nil, err
	}
	e, err := f.tabulatePosterior(ctx, posterior, SimulatedPosterior)
	if err == nil {
		e.Relative = mode.Relative
	}
	return e, err
}

// exactLikelihood returns nil if there is none, or if it is far costlier than simulating. quick is the same without its derivatives.
func (f *fitter) exactLikelihood(ctx context.Context, target []float64) (_ family.Likelihood, quick bayes.Likelihood, _ error) {
	// A posterior takes about so many evaluations, of which none is quicker than leastWork.
	const evaluations, leastWork = 3000, 1e-5
	if f.AlwaysSample {
		return nil, quick, nil
	}
	if form, err := f.model.ClosedForm(ctx); err != nil {
		return nil, quick, err
	} else if form != nil && evaluations*form.Work > Allowance(f.model, f.Options)/2 {
		return nil, quick, nil
	} else if form != nil && !f.offTarget {
		if quick.Log = form.Value; quick.Log == nil {
			var mutex sync.Mutex
			quick.Log = func(coefficients []float64) float64 {
				mutex.Lock()
				defer mutex.Unlock()
				return form.Likelihood(coefficients).Value
			}
		}
		quick.Work = max(leastWork, form.Work)
		return form.Likelihood, quick, nil
	}
	table, err := mcmle.Enumerate(ctx, f.model, target, mostListed)
	if table == nil {
		return nil, quick, err
	}
	quick.Log, quick.Work = table.LogLikelihood()
	return table.Likelihood(ctx), quick, nil
}

// mode maximises a likelihood times the prior.
func (f *fitter) mode(ctx context.Context, likelihood family.Likelihood, prior *bayes.Prior, start []float64) (numeric.Maximum, error) {
	return numeric.Newton{
		Evaluate: func(coefficients []float64) numeric.Evaluation {
			return likelihood(coefficients).Plus(prior.Evaluate(coefficients))
		},
		Free: f.byGrowth(prior.Free), Allowed: f.model.Finite, Tolerance: 1e-8,
	}.From(ctx, start)
}

// sampledMode needs no test of existence, as the prior gives every coefficient a finite mode.
func (s *sampling) sampledMode(ctx context.Context, prior *bayes.Prior) (*mcmle.Result, error) {
	if err := s.findSafe(ctx); err != nil {
		return nil, err
	}
	p := &mcmle.Problem{Model: s.model, Observed: s.target, Free: s.byGrowth(prior.Free), Start: s.safe, Prior: prior.Evaluate, OnEstimate: s.onEstimate}
	pseudo, err := s.model.Pseudolikelihood(ctx, family.Quick)
	if err != nil {
		return nil, err
	}
	var information *mat.SymDense
	if pseudo != nil {
		start, err := s.mode(ctx, pseudo, prior, s.safe)
		if err != nil {
			return nil, err
		}
		p.Start = s.offEdge(start)
		information = pseudo(p.Start).Curvature
	} else if information, err = s.variation(ctx); err != nil {
		return nil, err
	}
	p.Information = numeric.PlusSquare(information, 1, prior.Evaluate(p.Start).Curvature)
	settings := s.settings()
	// The mode only anchors the likelihood, and the simulations about it settle the rest.
	settings.Precision *= roughFactor
	return mcmle.New(p, settings).Fit(ctx, s.run)
}

// variation stands in for the information where no pair can change alone.
func (s *sampling) variation(ctx context.Context) (*mat.SymDense, error) {
	evidence, _, err := s.neighbourEvidence(ctx, s.own, s.candidates, family.Thorough)
	if err != nil {
		return nil, err
	}
	finding, err := evidence.Survey(ctx, s.run.Part("survey"), s.model, s.safe)
	if err != nil || finding.Variation == nil {
		return mat.NewSymDense(len(s.own), nil), err
	}
	return finding.Variation, nil
}

// parameterDraws takes draws of the coefficients to the formula's own parameters.
func (f *fitter) parameterDraws(draws *mcmc.Draws) *mcmc.Draws {
	shown := f.model.Describe().With(family.Estimated, family.Offset)
	return draws.Rewritten(len(shown), func(row []float64) []float64 { return numeric.Pick(f.originalCoefficients(row), shown) })
}

func (f *fitter) tabulatePosterior(ctx context.Context, posterior *bayes.Posterior, method Method) (*Estimate, error) {
	e, err := f.newEstimate(ctx)
	if err != nil {
		return nil, err
	}
	d := f.model.Describe()
	mean, covariance := posterior.Draws.Moments()
	e.Verdict, e.Method, e.Posterior = Posterior, method, posterior
	e.Coefficients, e.Covariance = f.originalCoefficients(mean), f.originalCovariance(covariance)
	e.LogLik, e.NullLogLik = mcmc.Measured{Value: math.NaN(), Error: math.NaN()}, math.NaN()
	e.Parameters, e.Observations = len(f.Prior.Means), d.Pairs
	posterior.Draws = f.parameterDraws(posterior.Draws)
	for at, s := range d.With(family.Estimated, family.Offset) {
		deviation := math.Sqrt(e.Covariance.At(s, s))
		mcError := math.Hypot(posterior.Draws.Series(at).MeanError(), posterior.ApproximationError*deviation)
		row := Row{Name: d.Statistics[s].Name, Estimate: e.Coefficients[s], Working: e.Coefficients[s], StdError: deviation, MCError: mcError}
		if offset := slices.Index(d.With(family.Offset), s); offset >= 0 {
			row.Working = f.guess[s]
			row.withhold(Given, d.Offsets(f.Offsets)[offset])
		}
		e.Rows = append(e.Rows, row)
	}
	return e, nil
}
