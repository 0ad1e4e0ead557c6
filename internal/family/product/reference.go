package product

import (
	"context"
	"slices"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/family"
)

// Reference implements family.Model. It covers the coefficients that every part's own covers.
func (m *Model) Reference(ctx context.Context, coefficients []float64, free []int) (*family.Reference, error) {
	parts := m.spec.Parts
	own, uncovered := make([]*family.Reference, len(parts)), make([]bool, m.dim())
	var loose []family.Part
	for at, part := range parts {
		var err error
		if own[at], err = part.Reference(ctx, part.Coefficients(coefficients), nil); err != nil {
			return nil, err
		}
		for _, link := range part.Links {
			uncovered[link.Whole] = uncovered[link.Whole] || !slices.Contains(own[at].Covers, link.Own)
		}
		if own[at].Relaxed != nil {
			loose = append(loose, family.Part{Model: relaxedPart{part.Model, own[at].Relaxed}, Links: part.Links})
		}
	}
	reference := &family.Reference{Coefficients: make([]float64, m.dim()), LogNormalizer: func(at []float64) (sum float64) {
		for p, part := range parts {
			sum += own[p].LogNormalizer(part.Coefficients(at))
		}
		return sum
	}}
	for s, coefficient := range coefficients {
		if !uncovered[s] {
			reference.Covers, reference.Coefficients[s] = append(reference.Covers, s), coefficient
		}
	}
	if loose != nil {
		reference.Relaxed = m.with(loose)
	}
	if m.spec.TieCount != nil && slices.ContainsFunc(own, func(r *family.Reference) bool { return r.Sparser != nil }) {
		reference.Sparser = numeric.Scaled(-1, m.spec.TieCount)
	}
	return reference, m.fitReference(ctx, reference, free)
}

// fitReference maximises the pseudolikelihood in the coefficients that are covered.
func (m *Model) fitReference(ctx context.Context, reference *family.Reference, free []int) error {
	// Any point serves as a reference, and a loose tolerance stops short of infinity.
	const tolerance = 0.05
	free = slices.DeleteFunc(slices.Clone(free), func(s int) bool { return !slices.Contains(reference.Covers, s) })
	pseudo, err := m.Pseudolikelihood(ctx, family.Quick)
	if pseudo == nil || len(free) == 0 {
		return err
	}
	start := reference.Coefficients
	if level := numeric.Moved(start, free, -1, numeric.Pick(start, free)); m.Finite(level) && !(pseudo(start).Value > pseudo(level).Value) {
		start = level
	}
	// Newton's method needs a curvature that can be inverted, so redundant coefficients stay as they are.
	curvature := pseudo(start).Curvature
	var identified []int
	for _, s := range free {
		if wider := append(slices.Clone(identified), s); numeric.Invert(numeric.PickSquare(curvature, wider)) != nil {
			identified = wider
		}
	}
	maximum, err := numeric.Newton{Evaluate: pseudo, Free: identified, Allowed: m.Finite, Tolerance: tolerance}.From(ctx, start)
	reference.Coefficients = maximum.At
	return err
}

// relaxedPart is a model with the chains of its Reference.Relaxed, of which only Settle is read.
type relaxedPart struct {
	family.Model
	relaxed family.Family
}

func (r relaxedPart) NewChain(ctx context.Context, start family.Start, coefficients []float64, random *rng.Stream) (family.Chain, error) {
	chain, err := r.relaxed.NewChain(ctx, start, coefficients, random)
	return uncounted{chain, make([]float64, len(coefficients))}, err
}

// uncounted hides a relaxed chain's statistics, which need not be its model's.
type uncounted struct {
	family.Chain
	zeros []float64
}

func (u uncounted) Statistics() []float64 { return u.zeros }
