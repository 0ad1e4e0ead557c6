package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"ergmlab/internal/analysis/kit/traces"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/formula"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
)

// Priors is embedded by requests that may fit by the method bayes.
type Priors struct {
	PriorMean []float64 `json:"prior_mean,omitempty" expert:"" label:"Prior means" help:"With the method bayes: one for each estimated coefficient, or one for all. The default is 0."`
	PriorSD   []float64 `json:"prior_sd,omitempty" expert:"" label:"Prior standard deviations" help:"With the method bayes: one for each estimated coefficient, or one for all. The default is 10."`
}

const (
	// usualPriorSD is Bergm's.
	usualPriorSD = 10
	// Priors within these limits keep sums of squares finite.
	leastPriorSD, largestPrior = 1e-12, 1e12
)

func (r *Request) bayesian() bool { return r.Method == "bayes" }

func estimatedNames(d *family.Description) (names []string) {
	for _, s := range d.With(family.Estimated) {
		names = append(names, d.Statistics[s].Name)
	}
	return names
}

func (r *Request) checkPrior(d *family.Description) error {
	if !r.bayesian() && len(r.PriorMean)+len(r.PriorSD) > 0 {
		return badinput.Errorf("a prior is used only by the method bayes; choose that method, or leave the prior out")
	}
	names := estimatedNames(d)
	for at, given := range [][]float64{r.PriorMean, r.PriorSD} {
		if len(given) > 1 && len(given) != len(names) {
			return badinput.Errorf("the prior needs one %s for each of the %d estimated coefficients (%s), or one for all; %d were given",
				[]string{"mean (--prior-mean)", "standard deviation (--prior-sd)"}[at], len(names), strings.Join(names, ", "), len(given))
		}
	}
	for _, mean := range r.PriorMean {
		if !(math.Abs(mean) <= largestPrior) {
			return badinput.Errorf("a prior mean (--prior-mean) must be a number within ±%g, not %g", largestPrior, mean)
		}
	}
	for _, deviation := range r.PriorSD {
		if !(deviation >= leastPriorSD && deviation <= largestPrior) {
			return badinput.Errorf("a prior standard deviation (--prior-sd) must be positive, from %g to %g, not %g", leastPriorSD, largestPrior, deviation)
		}
	}
	return nil
}

// prior is nil unless the method is bayes.
func (r *Request) prior(d *family.Description) *infer.Prior {
	if !r.bayesian() {
		return nil
	}
	count := len(d.With(family.Estimated))
	forEach := func(given []float64, usual float64) []float64 {
		switch len(given) {
		case count:
			return given
		case 0:
			return slices.Repeat([]float64{usual}, count)
		}
		return slices.Repeat(given[:1], count)
	}
	return &infer.Prior{Means: forEach(r.PriorMean, 0), Deviations: forEach(r.PriorSD, usualPriorSD)}
}

func (r *Request) priorDensities(d *family.Description) (densities []distuv.Normal) {
	prior := r.prior(d)
	for at, mean := range prior.Means {
		densities = append(densities, distuv.Normal{Mu: mean, Sigma: prior.Deviations[at]})
	}
	return densities
}

func (r *Request) wordPrior(d *family.Description) string {
	var words []string
	for _, density := range r.priorDensities(d) {
		words = append(words, fmt.Sprintf("normal(%g, sd %g)", density.Mu, density.Sigma))
	}
	if len(slices.Compact(slices.Clone(words))) == 1 {
		return words[0] + " for each coefficient"
	}
	return strings.Join(words, ", ")
}

// priorNotes names the coefficients whose posterior owes much to the prior: a fifth of its
// variance, or a shift of a quarter of its standard deviation.
func (f *fitted) priorNotes() []string {
	const muchVariance, muchShift = 0.2, 0.25
	free, prior := f.Model.With(family.Estimated), f.request.prior(f.Model)
	covariance, names := numeric.PickSquare(f.Covariance, free), estimatedNames(f.Model)
	var shaped []string
	for at, name := range names {
		variance, shift := 0.0, 0.0
		for other, deviation := range prior.Deviations {
			slope := covariance.At(at, other) / (deviation * deviation)
			variance, shift = variance+slope*covariance.At(at, other), shift+slope*(f.Coefficients[free[other]]-prior.Means[other])
		}
		if variance > muchVariance*covariance.At(at, at) || math.Abs(shift) > muchShift*math.Sqrt(covariance.At(at, at)) {
			shaped = append(shaped, name)
		}
	}
	if shaped == nil {
		return nil
	}
	return []string{"The prior is informative for " + formula.List(shaped) + ": another prior would give another posterior. Either the data say little " +
		"in one direction, as when the maximum-likelihood estimate is infinite, or the prior is narrow in these units. A covariate whose values are tiny, " +
		"or far from zero, needs a large coefficient or intercept: rescale or centre it, or widen the prior (--prior-sd)."}
}

// impliedDensity shows the share of pairs that draws from the prior would tie, each given the rest of the observed network.
func (f *fitted) impliedDensity(ctx context.Context) ([]report.Figure, error) {
	const draws, bins, mostGroups = 400, 20, 2000
	if f.Model.Outcome != family.Ties {
		return nil, nil
	}
	pairs, err := f.model.Neighbours(ctx, family.Quick)
	if pairs == nil || pairs.Groups() == 0 || err != nil {
		return nil, err
	}
	random, priors := rng.New(f.request.Seed).Rand(), f.request.priorDensities(f.Model)
	coefficients, densities, observed := slices.Clone(f.Coefficients), make([]float64, draws), 0.0
	for draw := range densities {
		for at, s := range f.Model.With(family.Estimated) {
			coefficients[s] = priors[at].Mu + priors[at].Sigma*random.NormFloat64()
		}
		members := 0.0
		for group := 0; group < pairs.Groups(); group += 1 + pairs.Groups()/mostGroups {
			count := floats.Sum(pairs.Counts(group))
			members += count
			densities[draw] += count / (1 + math.Exp(-floats.Dot(pairs.Change(group, 1), coefficients)))
		}
		densities[draw] /= max(members, 1e-300)
	}
	for group := range pairs.Groups() {
		observed += pairs.Counts(group)[1]
	}
	observed /= pairs.Members()
	return []report.Figure{{
		ID: "prior-density", Title: "Densities that the prior implies",
		Caption: "The share of pairs that coefficients drawn from the prior would tie, each given the rest of the observed network. " +
			"A wide prior expects nearly empty or nearly full networks. The dashed line is the observed share.",
		X: report.Axis{Title: "Share of pairs tied", Range: &report.Range{Max: 1}}, Y: report.Axis{Title: "Prior density"},
		Series: []report.Series{
			traces.Histogram(densities, 0, 1, bins), {Mark: report.Rules, X: []report.Number{report.Number(observed)}, Color: report.Ink, Dashed: true},
		},
	}}, nil
}
