package infer

import (
	"context"
	"math"
	"slices"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/existence"
	"ergmlab/internal/infer/mcmle"
	"ergmlab/internal/mcmc"
)

// limitPush is how far along a diverging direction the limit is as good as reached.
const limitPush = 36

// neighbourEvidence looks at a sample of the observed network's neighbours, and at the wider coverage
// if that leaves a coefficient in doubt. More evidence can only clear a suspect.
func (f *fitter) neighbourEvidence(ctx context.Context, centre []float64, candidates []int, wider family.Coverage) (evidence *existence.Evidence, local *existence.Finding, _ error) {
	for _, coverage := range []family.Coverage{family.Quick, wider} {
		neighbours, err := f.model.Neighbours(ctx, coverage)
		if err != nil {
			return nil, nil, err
		}
		evidence = existence.NewEvidence(centre, f.guess, candidates, neighbours)
		if local, err = evidence.Judge(ctx); err != nil || local.AllFree() {
			return evidence, local, err
		}
	}
	return evidence, local, nil
}

// maximize is the fit of a likelihood that can be computed.
func (f *fitter) maximize(ctx context.Context, likelihood *family.ClosedForm, candidates []int, method Method) (*fitted, error) {
	observed, err := f.model.Observed(ctx)
	if err != nil {
		return nil, err
	}
	var finding *existence.Finding
	if likelihood.Outcomes != nil {
		finding, err = existence.NewEvidence(observed, f.guess, candidates, likelihood.Outcomes).Judge(ctx)
	} else {
		var evidence *existence.Evidence
		evidence, finding, err = f.neighbourEvidence(ctx, observed, candidates, family.Exhaustive)
		if err == nil && !finding.AllFree() && likelihood.Others != nil {
			likelihood.Others(evidence.Add)
			finding, err = evidence.Judge(ctx)
		}
		if err == nil && !finding.AllFree() && method == Pseudo && evidence.Sampled() {
			err = badinput.Errorf("the coefficient of %s may be infinite or redundant, and this network has too many distinct pairs to tell; "+
				"leave it out, use the method mle, or round the continuous covariates", f.model.Describe().Statistics[finding.Relations()[0].Statistic].Name)
		}
	}
	if likelihood.Listed {
		method = Enumerated
	}
	if err != nil {
		return nil, err
	}
	maximum, err := f.maximizeInLimit(ctx, likelihood.Likelihood, finding, f.guess, 1e-13)
	if err != nil {
		return nil, err
	}
	if maximum.Covariance == nil || f.onSlantedEdge(maximum, finding.Free) {
		return nil, &mcmc.Failure{Cause: mcmc.NoMaximum, Coefficients: maximum.At, Statistic: slices.Concat(maximum.Pinned, finding.Free, []int{0})[0]}
	}
	result := &mcmle.Result{Maximum: maximum, Variance: maximum.Covariance, LogLik: mcmc.Measured{Value: maximum.Value}, NullLogLik: math.NaN()}
	return &fitted{result, finding, method}, nil
}

// maximizeInLimit fits the free coefficients, far out along the diverging direction if there is one.
// It starts from the guess or from the finding's own fit, whichever is better.
func (f *fitter) maximizeInLimit(ctx context.Context, likelihood family.Likelihood, finding *existence.Finding, guess []float64, tolerance float64) (numeric.Maximum, error) {
	start := f.withoutRedundant(guess, finding)
	own := numeric.Moved(start, finding.Free, 1, numeric.Pick(numeric.Minus(finding.Coefficients, start), finding.Free))
	if d := finding.Divergence; d != nil {
		start, own = numeric.Plus(start, limitPush, d.Direction), numeric.Plus(own, limitPush, d.Direction)
		if err := f.checkBounded(likelihood, start, d.Direction); err != nil {
			return numeric.Maximum{}, err
		}
	}
	if f.model.Describe().Outcome == family.Ties && likelihood(own).Value > likelihood(start).Value {
		start = own
	}
	return numeric.Newton{Evaluate: likelihood, Free: f.byGrowth(finding.Free), Allowed: f.model.Finite, Tolerance: tolerance}.From(ctx, start)
}

// withoutRedundant passes the coefficient of each statistic that is not free on to those that determine it.
func (f *fitter) withoutRedundant(coefficients []float64, finding *existence.Finding) []float64 {
	if reduced := finding.Reduced(coefficients); f.model.Finite(reduced) {
		return reduced
	}
	return coefficients
}

// byGrowth puts first the coefficients that are the likeliest to take a step out of the finite region.
func (f *fitter) byGrowth(free []int) []int {
	statistics := f.model.Describe().Statistics
	return slices.SortedStableFunc(slices.Values(free), func(a, b int) int { return statistics[a].GrowthRank - statistics[b].GrowthRank })
}

// checkBounded refuses a density that grows without limit along a diverging direction.
func (f *fitter) checkBounded(likelihood family.Likelihood, limit, direction []float64) error {
	d := f.model.Describe()
	if f.model.Finite(limit) && (d.Outcome != family.Reals || math.Abs(likelihood(numeric.Plus(limit, limitPush, direction)).Value-likelihood(limit).Value) < 0.1) {
		return nil
	}
	name := d.Statistics[slices.IndexFunc(direction, func(weight float64) bool { return weight != 0 })].Name
	return badinput.Errorf("%s is as extreme as it can be, and under %s the likelihood then grows without limit, so nothing can be estimated. "+
		"Drop the term or, if the weights are counts, use a base of counts such as poisson(1)", name, d.Base)
}

// onSlantedEdge reports whether a maximum lies on an edge of the finite region that involves several
// coefficients. Pinning one of them does not find the highest point of such an edge.
func (f *fitter) onSlantedEdge(maximum numeric.Maximum, free []int) bool {
	return len(maximum.Pinned) > 0 && slices.ContainsFunc(numeric.Without(free, maximum.Pinned), func(s int) bool {
		return numeric.OnEdge(f.model.Finite, maximum.At, s, 1e-6*math.Sqrt(maximum.Covariance.At(s, s)))
	})
}

func (f *fitter) fitTable(ctx context.Context, table *mcmle.Table, candidates []int) (*fitted, error) {
	// The neighbours show whether an infinite offset rules out the data.
	if _, _, err := f.neighbourEvidence(ctx, f.guess, nil, family.Thorough); err != nil {
		return nil, err
	}
	result, finding, err := table.Fit(ctx, f.guess, candidates)
	if err != nil {
		return nil, err
	}
	if d := finding.Divergence; d != nil {
		result.At = numeric.Plus(result.At, limitPush, d.Direction)
	}
	return &fitted{result, finding, Enumerated}, nil
}
