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

// fitReference returns the part that serves as the reference, with its coefficients. It has the reciprocity terms where it can, which brings
// it nearer to the estimate. The chance of keeping a bound or caps is measured by a short chain, so they must not hold that at the data.
func (m *Model) fitReference(ctx context.Context, coefficients []float64, free []int) (*independentPart, []float64, error) {
	b := m.bound
	guess := numeric.Scaled(logOddsOf(float64(b.FreeTies()), b.Table.Free.Count()), m.tieCount)
	if slices.ContainsFunc(b.Terms, func(t term.Term) bool { return t.Value == nil && keepsPairsApart(b, t) }) {
		part, err := m.reciprocal.get(func() (*independentPart, error) {
			return m.newIndependentPart(ctx, func(t int) bool { return keepsPairsApart(b, b.Terms[t]) })
		})
		if err != nil {
			return nil, nil, err
		}
		if part.design.complete {
			if own, err := part.fit(ctx, coefficients, free, guess); err != nil || !m.description.Constrained || !part.holdsOnToTies(own) {
				return part, own, err
			}
		}
	}
	part, err := m.independentPart(ctx)
	if err != nil {
		return nil, nil, err
	}
	own, err := part.fit(ctx, coefficients, free, guess)
	return part, own, err
}

// holdsOnToTies reports whether some pairs are far likelier to have two ties than one, or one than none.
// The data are judged too, since a model of several networks refits the coefficients to them.
func (p *independentPart) holdsOnToTies(coefficients []float64) bool {
	const farLikelier = 2
	holds := func(states []float64) bool {
		none, one, two := states[0], states[1]+states[2], states[3]
		return two > farLikelier*one || one > farLikelier*none
	}
	for group := range p.design.Groups() {
		if holds(p.design.Probabilities(group, coefficients)) || holds(p.design.Counts(group)) {
			return true
		}
	}
	return false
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
	b := m.bound
	reference := &family.Reference{Coefficients: make([]float64, b.Dim())}
	if b.Support.FixesCounts() {
		part, err := m.independentPart(ctx)
		if err != nil {
			return nil, err
		}
		reference.Relaxed = m.relaxed(part)
		reference.LogNormalizer = func([]float64) float64 { return logSupportSize(b.On(m.looseSupport())) }
		return reference, nil
	}
	part, own, err := m.fitReference(ctx, coefficients, free)
	if err != nil {
		return nil, err
	}
	observed, err := m.Observed(ctx)
	reference.Coefficients, reference.Relaxed = numeric.Moved(reference.Coefficients, part.positions, 1, own), m.relaxed(part)
	reference.Covers, reference.Sparser = part.positions, numeric.Scaled(-1, m.tieCount)
	reference.LogNormalizer = func(at []float64) float64 {
		return floats.Dot(at, observed) + m.logNormalizerOverObserved(part, numeric.Pick(at, part.positions))
	}
	return reference, err
}

// looseSupport is the model's without its bound and caps.
func (m *Model) looseSupport() model.Support {
	loose := m.bound.Support
	loose.K, loose.MaxOut, loose.MaxIn = model.Unbounded, 0, 0
	return loose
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

// relaxed is nil for a model with neither a bound nor caps.
func (m *Model) relaxed(part *independentPart) family.Family {
	if !m.bound.Bounded() && !m.bound.Support.Capped() {
		return nil
	}
	return relaxed{m, part, &Model{bound: part.On(m.looseSupport())}}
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
