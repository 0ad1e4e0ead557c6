package fit

import (
	"context"

	"ergmlab/internal/analysis"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
)

// Budgets are in units of infer.Allowance.
const (
	// wholeBudget is that of a fit, or of all that k = auto tries together.
	wholeBudget = 4
	// Under auto, a model that is not the last resort must reach its estimate on part of it.
	ordinaryBudget, umbrellaBudget = 1.3, 0.25
	// Chains that are slow under the usual taper are mostly far quicker under a stiffer one.
	usualTaperBudget, stifferTaperBudget = 0.8, 2.25
	// The bound is a cure for dense networks. It gets a brief try if those were not what went wrong.
	boundedBudget, briefBudget = 0.5, 0.08
)

// autoTapers lists the R that k = auto tries, each only if the one before has no estimate.
var autoTapers = []float64{2, 1, 0.5, 0.25}

// attempt is one model and what came of fitting it.
type attempt struct {
	*infer.Estimate
	request *Request
	model   family.Model
}

// choose fits the model that was asked for or, under k = auto, the first that has a usable
// estimate. It returns that attempt, or else the first, and those that failed besides it.
func (s *session) choose(ctx context.Context, m family.Model) (chosen *attempt, passedOver []*attempt, _ error) {
	r := s.request
	fallbacks := r.fallbacks(ctx, m)
	options := r.options(m)
	if len(fallbacks) == 0 {
		chosen, err := s.try(ctx, s.run, r, m, options)
		return chosen, nil, err
	}
	// The bound exists to remove a dense mode, so an ordinary model that has one gives way to it.
	options.OneMode = fallbacks[0].Taper == 0 && !r.bayesian()
	options.EstimateWork, options.UmbrellaWork = ordinaryBudget*s.allowance, umbrellaBudget*s.allowance
	first, err := s.try(ctx, s.run, r, m, options)
	if err != nil || first.Failure == nil || !anotherModelMayHelp(first.Failure) {
		return first, nil, err
	}
	passedOver = []*attempt{first}
	for at, next := range fallbacks {
		if m, err = next.bind(ctx, s.env); err != nil {
			return nil, nil, err
		}
		options = next.options(m)
		options.EstimateWork = next.budgetAfter(first.Failure.Cause) * s.allowance
		if chosen, err = s.try(ctx, s.run.Part("instead", at), next, m, options); err != nil || chosen.Failure == nil {
			return chosen, passedOver, err
		}
		passedOver = append(passedOver, chosen)
	}
	return first, passedOver[1:], nil
}

// budgetAfter is that of a fallback, once the ordinary model has failed for this cause.
func (r *Request) budgetAfter(cause mcmc.Cause) float64 {
	switch {
	case r.Taper == autoTapers[0]:
		return usualTaperBudget
	case r.Taper != 0:
		return stifferTaperBudget
	case r.bayesian():
		// No taper comes after it.
		return stifferTaperBudget
	case cause == mcmc.TooSlow || cause == mcmc.Disagreed:
		return briefBudget
	}
	return boundedBudget
}

// anotherModelMayHelp is false where the data, and not the model's distribution, are at fault.
func anotherModelMayHelp(failure *mcmc.Failure) bool {
	return failure.Cause != mcmc.Level && failure.Cause != mcmc.NoMaximum
}

// fallbacks lists what k = auto turns to, in order.
func (r *Request) fallbacks(ctx context.Context, m family.Model) (requests []*Request) {
	if r.K != analysis.AutoBound || r.Taper != 0 || r.Method == "mple" {
		return nil
	}
	if bounded := r.bounded(m.Describe()); bounded != nil {
		requests = append(requests, bounded)
	}
	for _, taper := range autoTapers {
		if tapered := r.tapered(taper); infer.Check(ctx, m, tapered.options(m)) == nil {
			requests = append(requests, tapered)
		}
	}
	return requests
}

// bounded is the same fit at the observed degeneracy, or nil if that is no other model or there is none.
func (r *Request) bounded(d *family.Description) *Request {
	if r.N != 0 || !d.DiffersAtObservedK() {
		return nil
	}
	return r.withBound(analysis.ObservedBound)
}

// withBound is the same fit at another k, untapered.
func (r *Request) withBound(k analysis.Bound) *Request {
	other := *r
	other.K, other.Taper, other.Start = k, 0, nil
	return &other
}

// tapered is the same fit with a taper in place of a bound.
func (r *Request) tapered(taper float64) *Request {
	other := r.withBound(analysis.AutoBound)
	other.Taper = taper
	return other
}
