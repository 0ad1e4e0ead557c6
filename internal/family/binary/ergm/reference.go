package ergm

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/term"
)

// independentPart is the model of the terms under which pairs of nodes are independent, without the bound or the caps.
type independentPart struct {
	*model.Model
	// positions holds its statistics' places in the whole model.
	positions []int
	design    design
}

// independentPart has the dyad-independent terms. It keeps only those that group the pairs, if these are otherwise too many to sum over.
func (m *Model) independentPart(ctx context.Context) (*independentPart, error) {
	return m.independent.get(func() (*independentPart, error) {
		b := m.bound
		part, err := m.newIndependentPart(ctx, func(t int) bool { return b.Terms[t].Value != nil })
		if err != nil || part.design.complete {
			return part, err
		}
		return m.newIndependentPart(ctx, func(t int) bool {
			from, to := b.Span(t)
			return b.Terms[t].Value != nil && (b.Table.Holds[from] || floats.Norm(m.tieCount[from:to], 1) > 0)
		})
	})
}

// referencePart adds the reciprocity terms where it can, which brings the reference nearer to the estimate.
// Not so under a bound or caps: the chance of keeping those is measured by a short chain, which strong reciprocity would hold at the data.
func (m *Model) referencePart(ctx context.Context) (*independentPart, error) {
	b := m.bound
	if m.description.Constrained || !slices.ContainsFunc(b.Terms, func(t term.Term) bool { return t.Value == nil && keepsPairsApart(b, t) }) {
		return m.independentPart(ctx)
	}
	part, err := m.reciprocal.get(func() (*independentPart, error) {
		return m.newIndependentPart(ctx, func(t int) bool { return keepsPairsApart(b, b.Terms[t]) })
	})
	if err != nil || part.design.complete {
		return part, err
	}
	return m.independentPart(ctx)
}

func (m *Model) newIndependentPart(ctx context.Context, keeps func(term int) bool) (_ *independentPart, err error) {
	b, part := m.bound, new(independentPart)
	terms := b.Terms[:0:0]
	for t, bound := range b.Terms {
		if keeps(t) {
			terms = append(terms, bound)
			for s, to := b.Span(t); s < to; s++ {
				part.positions = append(part.positions, s)
			}
		}
	}
	loose := model.Support{K: model.Unbounded}
	loose.Free = b.Support.Free
	if part.Model, err = model.New(b.Network, terms, loose); err != nil {
		return nil, err
	}
	build := pseudoDesign
	if dependent(part.Model) {
		build = dyadDesign
	}
	part.design, err = build(ctx, part.Model, effort{blocks: 1e6})
	return part, err
}

// Reference implements family.Model. Its normaliser is a product over pairs or, where counts are
// fixed, the number of graphs. A bound or caps multiply that by the chance of keeping them.
func (m *Model) Reference(ctx context.Context, coefficients []float64, free []int) (*family.Reference, error) {
	part, err := m.referencePart(ctx)
	if err != nil {
		return nil, err
	}
	observed, err := m.Observed(ctx)
	if err != nil {
		return nil, err
	}
	b, loose := m.bound, m.bound.Support
	loose.K, loose.MaxOut, loose.MaxIn = model.Unbounded, 0, 0
	reference := &family.Reference{Coefficients: make([]float64, b.Dim())}
	if b.Bounded() || b.Support.Capped() {
		reference.Relaxed = relaxed{m, part, &Model{bound: part.On(loose)}}
	}
	if b.Support.FixesCounts() {
		reference.LogNormalizer = func([]float64) float64 { return logSupportSize(b.On(loose)) }
		return reference, nil
	}
	own, err := part.fit(ctx, coefficients, free, numeric.Scaled(logOddsOf(float64(b.FreeTies()), b.Table.Free.Count()), m.tieCount))
	reference.Coefficients = numeric.Moved(reference.Coefficients, part.positions, 1, own)
	reference.Covers, reference.Sparser = part.positions, numeric.Scaled(-1, m.tieCount)
	reference.LogNormalizer = func(at []float64) float64 {
		return floats.Dot(at, observed) + m.logNormalizerOverObserved(part, numeric.Pick(at, part.positions))
	}
	return reference, err
}

// fit estimates the free coefficients from a guess at them, and returns all of the part's own.
func (p *independentPart) fit(ctx context.Context, coefficients []float64, free []int, guess []float64) ([]float64, error) {
	start := numeric.Pick(coefficients, p.positions)
	var ownFree []int
	for at, s := range p.positions {
		if slices.Contains(free, s) {
			ownFree, start[at] = append(ownFree, at), guess[s]
		}
	}
	fit, err := logit.Maximize(ctx, p.design.Design, start, ownFree)
	if err != nil {
		return start, err
	}
	if d := fit.Divergence; d != nil {
		direction := numeric.Scaled(1/p.design.SmallestDrop(d.Direction), d.Direction)
		return family.Likelihood(p.design.Evaluate).Pushed(fit.Coefficients, direction, 0.5), nil
	}
	return fit.Coefficients, nil
}

// logNormalizerOverObserved is the log of the normaliser over the observed network's own weight.
func (m *Model) logNormalizerOverObserved(part *independentPart, coefficients []float64) (logSum float64) {
	if !m.bound.Support.OnlyUnobserved {
		logSum = -part.design.Evaluate(coefficients).Value
	}
	change := make([]float64, part.Dim())
	for _, pair := range m.freeUnobserved() {
		for t, bound := range part.Terms {
			from, to := part.Span(t)
			bound.Value(pair.From, pair.To, change[from:to])
		}
		logSum += floats.LogSumExp([]float64{0, floats.Dot(coefficients, change)})
	}
	return logSum
}

func (m *Model) freeUnobserved() []network.Tie {
	return m.bound.Table.Free.Members(m.bound.Network.Unobserved)
}

// relaxed is the family of a model's independent part, whose chains settle only within the model's bound and caps.
type relaxed struct {
	*Model
	part  *independentPart
	loose *Model
}

func (r relaxed) NewChain(ctx context.Context, start family.Start, coefficients []float64, random *rng.Stream) (family.Chain, error) {
	free, err := r.loose.NewChain(ctx, start, numeric.Pick(coefficients, r.part.positions), random)
	if err != nil {
		return nil, err
	}
	return relaxedChain{free.(*chain), r.bound}, nil
}

type relaxedChain struct {
	*chain
	strict *model.Model
}

func (c relaxedChain) Settle() bool {
	g, support := c.Graph(), c.strict.Support
	for v := range int32(g.Size()) {
		if support.MaxOut > 0 && g.Out.Degree(v) > support.MaxOut || support.MaxIn > 0 && g.In.Degree(v) > support.MaxIn {
			return false
		}
	}
	return !c.strict.Bounded() || g.Within(support.K)
}
