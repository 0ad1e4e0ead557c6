package product

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
)

// sum adds up the parts' likelihoods.
func (m *Model) sum(likelihoods []family.Likelihood) family.Likelihood {
	return func(coefficients []float64) numeric.Evaluation {
		total := numeric.Evaluation{At: coefficients, Gradient: make([]float64, m.dim()), Curvature: mat.NewSymDense(m.dim(), nil)}
		for at, part := range m.spec.Parts {
			own := likelihoods[at](part.Coefficients(coefficients))
			if total.Value += own.Value; own.Curvature != nil {
				part.Links.Add(total.Gradient, 1, own.Gradient)
				addCurvature(total.Curvature, part.Links, own.Curvature)
			}
		}
		return total
	}
}

// addCurvature adds A C Aᵀ.
func addCurvature(whole *mat.SymDense, links family.Links, own mat.Symmetric) {
	for _, a := range links {
		for _, b := range links {
			if a.Whole <= b.Whole {
				whole.SetSym(a.Whole, b.Whole, whole.At(a.Whole, b.Whole)+a.Weight*b.Weight*own.At(a.Own, b.Own))
			}
		}
	}
}

// Pseudolikelihood implements family.Model.
func (m *Model) Pseudolikelihood(ctx context.Context, coverage family.Coverage) (_ family.Likelihood, err error) {
	likelihoods := make([]family.Likelihood, len(m.spec.Parts))
	for at, part := range m.spec.Parts {
		if likelihoods[at], err = part.Pseudolikelihood(ctx, coverage); likelihoods[at] == nil {
			return nil, err
		}
	}
	return m.sum(likelihoods), nil
}

// mostMerged caps the map that merges equal groups. A continuous covariate gives none to merge.
const mostMerged = 50_000

// Neighbours implements family.Model.
func (m *Model) Neighbours(ctx context.Context, coverage family.Coverage) (merged *logit.Design, _ error) {
	groups, key := map[string]int{}, []byte(nil)
	for _, part := range m.spec.Parts {
		design, err := part.Neighbours(ctx, coverage)
		if design == nil || err != nil {
			return nil, err
		}
		if merged == nil {
			merged = &logit.Design{Dim: m.dim(), Options: design.Options}
		}
		merged.Sampled = merged.Sampled || design.Sampled
		design = part.Links.Lift(design, m.dim())
		for group := range design.Groups() {
			changes := design.Changes(group)
			key = numeric.AppendKey(key[:0], changes)
			into, known := groups[string(key)]
			if !known {
				if into = merged.Add(changes); len(groups) < mostMerged {
					groups[string(key)] = into
				}
			}
			floats.Add(merged.Counts(into), design.Counts(group))
		}
	}
	return merged, nil
}

// ClosedForm implements family.Model. It needs each part to have one, or to be small enough to list.
func (m *Model) ClosedForm(ctx context.Context) (*family.ClosedForm, error) {
	parts := m.spec.Parts
	var unformed []int
	for at, part := range parts {
		if !part.Describe().Exact {
			// Unobserved pairs can give a likelihood several maxima, which Newton's method would not tell apart.
			if m.Conditional() != nil {
				return nil, nil
			}
			unformed = append(unformed, at)
		}
	}
	tables, err := m.list(ctx, unformed, mostListed)
	if tables == nil {
		return nil, err
	}
	forms, likelihoods := make([]*family.ClosedForm, len(parts)), make([]family.Likelihood, len(parts))
	own := make([][]float64, len(parts))
	for at, part := range parts {
		if tables[at] != nil {
			forms[at], err = tables[at].closedForm(ctx, part)
		} else {
			forms[at], err = part.ClosedForm(ctx)
		}
		if forms[at] == nil || err != nil {
			return nil, err
		}
		likelihoods[at] = forms[at].Likelihood
		if own[at], err = part.Observed(ctx); err != nil {
			return nil, err
		}
	}
	form := &family.ClosedForm{Likelihood: m.sum(likelihoods), Listed: len(unformed) > 0}
	for _, own := range forms {
		// Each part's evaluation allocates, and adds to a matrix of the whole.
		form.Work += own.Work + 1e-6
	}
	observed, err := m.Observed(ctx)
	if form.Listed || !m.description.Independent() && m.description.Outcome == family.Ties {
		form.Others = func(visit func([]float64)) {
			for at, part := range parts {
				eachChange(forms[at], own[at], func(change []float64) {
					other := slices.Clone(observed)
					part.Links.Add(other, 1, change)
					visit(other)
				})
			}
		}
	}
	return form, err
}

// eachChange visits what the other outcomes of a part would add to its statistics.
func eachChange(form *family.ClosedForm, observed []float64, visit func(change []float64)) {
	if form.Others != nil {
		form.Others(func(statistics []float64) { visit(numeric.Minus(statistics, observed)) })
	}
	d := form.Outcomes
	for group := 0; d != nil && group < d.Groups(); group++ {
		changes := [][]float64{make([]float64, d.Dim)}
		for option := 1; option < d.Options; option++ {
			changes = append(changes, d.Change(group, option))
		}
		for taken, count := range d.Counts(group) {
			for option := 0; option < d.Options && count > 0; option++ {
				visit(numeric.Minus(changes[option], changes[taken]))
			}
		}
	}
}
