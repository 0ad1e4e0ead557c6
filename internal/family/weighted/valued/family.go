package valued

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/family/weighted/base"
)

// Describe implements family.Model.
func (m *Model) Describe() *family.Description { return m.description() }

func (m *Model) describe() *family.Description {
	net := m.Network
	pairs := float64(m.freePairs())
	d := &family.Description{
		Network: net, Name: "weighted ERGM on " + m.Base.String(), Base: m.Base.String(), Outcome: family.Reals, Parameters: m.Names, Free: m.free,
		HasEdge: m.support.Tail != base.Bounded, Exact: m.Independent() || m.asGaussian() != nil && len(net.Unobserved) == 0,
		NullLogLik: math.NaN(), Ties: max(float64(len(m.freeWeights())), math.Floor(pairs/8)), StepSeconds: m.stepSeconds(), Notes: m.notes(),
		// A weighted sweep is dearer than that of a binary network with a tie for every two pairs.
		Size: pairs * m.stepSeconds() / 1e-7,
		// With covariates, each pair may have values of its own for every statistic.
		ChainBytes: 16 * float64(1+len(m.coupled)) * math.Pow(float64(net.Size()), 2), SharedBytes: pairs * (100 + 60*float64(m.Dim())),
		Advice: `Try terms that grow more slowly, such as transitiveweights or nodecovar(center = TRUE, transform = "sqrt"), ` +
			"add attribute terms, or choose a base that is nearer the weights, with nonzero if many are zero.",
	}
	if m.sparse {
		nodes, classes := float64(net.Size()), math.Pow(float64(m.nodeClasses.Count), 2)
		d.Ties, d.Size = m.usualTies, float64(m.Sweep())*m.stepSeconds()/1e-7
		d.ChainBytes = float64(1+len(m.coupled))*(420*nodes+100*m.usualTies) + 40*classes
		d.SharedBytes = 100*(nodes+m.usualTies+float64(len(net.Unobserved))) + classes*(100+30*float64(m.Dim()))
		if !m.Independent() {
			d.SharedBytes += 100 * min(thoroughSites, pairs)
		}
	}
	if m.support.Discrete {
		d.Outcome = family.Counts
	}
	if !m.conditional {
		d.Pairs = pairs - float64(len(net.Unobserved))
	}
	if err := m.CheckWeights(); err != nil {
		d.Notes = []string{"The draws use only this network's nodes, as its own weights are not of this model: " + err.Error() + "."}
	} else if d.LogBase = m.logBase(); m.Base.Proper() {
		d.NullLogLik = d.LogBase
	}
	byGrowth := m.byGrowth()
	for s, name := range m.Names {
		statistic := family.Statistic{Name: name, Dependent: m.termOf(s).shape == nil, GrowthRank: slices.Index(byGrowth, s)}
		statistic.Role = m.termOf(s).Role
		d.Statistics = append(d.Statistics, statistic)
	}
	return d
}

// logBase is the log density of the free pairs' observed weights under the base.
func (m *Model) logBase() (sum float64) {
	if zeros := m.zeros(); zeros > 0 {
		sum = float64(zeros) * m.Base.LogDensity(0)
	}
	for _, weight := range m.freeWeights() {
		sum += m.Base.LogDensity(weight)
	}
	return sum
}

func (m *Model) termOf(statistic int) *slotted {
	for _, terms := range [][]slotted{m.shaped, m.coupled} {
		for at := range terms {
			if t := &terms[at]; statistic >= t.first && statistic < t.first+len(t.Names) {
				return t
			}
		}
	}
	return nil
}

// Observed implements family.Model.
func (m *Model) Observed(ctx context.Context) ([]float64, error) {
	state := stateOf(m.Network, m.sparse)
	for _, p := range m.hiddenPairs() {
		state.Set(int(p.i), int(p.j), m.nearest(0))
	}
	return m.Count(ctx, state)
}

// Conditional implements family.Model.
func (m *Model) Conditional() family.Model {
	if len(m.Network.Unobserved) == 0 || m.conditional {
		return nil
	}
	held := *m
	held.conditional, held.exactDraws, held.description = true, false, sync.OnceValue(held.describe)
	return &held
}

func (m *Model) hiddenPairs() []pair { return m.table().pairs[m.table().observed:] }

// movingPairs lists the pairs that a chain changes in turn.
func (m *Model) movingPairs() []pair {
	if m.conditional {
		return m.hiddenPairs()
	}
	return m.table().pairs
}

// At implements family.Model.
func (m *Model) At(_ context.Context, parameters []float64) (family.Model, []float64, error) {
	if err := m.CheckCoefficients(parameters); err != nil {
		return nil, nil, err
	}
	simulated, err := m.sizedFor(parameters)
	if err != nil {
		return nil, nil, err
	}
	simulated.exactDraws = m.asGaussian() != nil
	return simulated, parameters, simulated.CheckWork()
}

// Reshaped implements family.Model. No weighted term is curved.
func (m *Model) Reshaped(context.Context, map[int]float64) (family.Model, error) { return m, nil }

// Standardised implements family.Model. Only statistics of one shape can be combined.
func (m *Model) Standardised(_ context.Context, free []int) (family.Model, *family.Basis, error) {
	groups, members := make([][]family.Span, len(m.shapes)), make([][]Term, len(m.shapes))
	spanOf := func(t slotted) family.Span {
		span := family.Span{From: t.first, To: t.first + len(t.Names), Values: t.value}
		if t.value == nil {
			span.Values = func(_, _ int32, dst []float64) { dst[0] = 1 }
		}
		return span
	}
	for _, t := range m.formula {
		if t.shape != nil {
			groups[t.shapeIndex], members[t.shapeIndex] = append(groups[t.shapeIndex], spanOf(t)), append(members[t.shapeIndex], t.Term)
		}
	}
	basis := family.NewBasis(m.Network, m.Dim(), free, groups...)
	if basis == nil {
		return m, nil, nil
	}
	var terms []Term
	for _, t := range m.formula {
		if t.shape != nil {
			if values, reads := basis.Recombine(spanOf(t), groups[t.shapeIndex]); values != nil {
				t.value, t.motif = values, nil
				for _, at := range reads {
					t.readAlso(members[t.shapeIndex][at])
				}
			}
		}
		terms = append(terms, t.Term)
	}
	standardised, err := New(m.Network, m.Base, terms)
	if err != nil {
		return nil, nil, err
	}
	standardised, err = standardised.Within(m.free)
	return standardised, basis, err
}

// Pseudolikelihood implements family.Model.
func (m *Model) Pseudolikelihood(ctx context.Context, coverage family.Coverage) (family.Likelihood, error) {
	thorough, tolerance := coverage == family.Exhaustive, 1e-4
	if thorough {
		tolerance = 1e-9
	}
	state := m.observedState()
	l := m.pseudolikelihood(state, m.givenRest(ctx, state, thorough), tolerance)
	if m.sparse {
		l.mergeSites(ctx)
	}
	return l.within(ctx), ctx.Err()
}

// ClosedForm implements family.Model.
func (m *Model) ClosedForm(ctx context.Context) (*family.ClosedForm, error) {
	switch {
	case m.Independent():
		const siteWork = 1e-6
		l := m.independentLikelihood(m.observedSites(m.observedState()))
		return &family.ClosedForm{Likelihood: l.within(ctx), Work: siteWork * float64(len(l.sites))}, nil
	case m.Describe().Exact:
		observed, err := m.Observed(ctx)
		return &family.ClosedForm{Likelihood: m.asGaussian().likelihood(observed, m.logBase())}, err
	}
	return nil, nil
}

// Enumerate implements family.Model. Weighted supports are never listed.
func (*Model) Enumerate(context.Context, float64, func([]float64, float64)) (bool, error) {
	return false, nil
}

// Settled implements family.Model. An infinite coefficient leaves a weight some of its values.
func (*Model) Settled(context.Context, []float64) (float64, string, error) { return 0, "", nil }

// Reference implements family.Model.
func (m *Model) Reference(ctx context.Context, coefficients []float64, free []int) (*family.Reference, error) {
	state, reference := m.observedState(), new(family.Reference)
	observed, err := m.Observed(ctx)
	if err != nil {
		return nil, err
	}
	start := m.uncoupled(coefficients)
	newton := numeric.Newton{Evaluate: m.independentLikelihood(m.observedSites(state)).within(ctx), Allowed: m.Finite, Tolerance: 1e-6}
	guess := m.newGuesser(start, free).start
	for _, s := range m.byGrowth() {
		if m.termOf(s).shape == nil {
			continue
		}
		if reference.Covers = append(reference.Covers, s); slices.Contains(free, s) {
			newton.Free = append(newton.Free, s)
		}
	}
	if m.Finite(guess) {
		start = guess
	}
	maximum, err := newton.From(ctx, start)
	reference.Coefficients = maximum.At
	reference.LogNormalizer = func(at []float64) float64 {
		l := m.independentLikelihood(m.movingSites(state))
		return l.logBase + floats.Dot(at, observed) - l.measure(ctx, at).Value
	}
	return reference, err
}

// uncoupled returns the coefficients with the coupled ones at zero.
func (m *Model) uncoupled(coefficients []float64) []float64 {
	coefficients = slices.Clone(coefficients)
	for _, t := range m.coupled {
		clear(t.of(coefficients))
	}
	return coefficients
}

func (l *likelihood) within(ctx context.Context) family.Likelihood {
	return func(coefficients []float64) numeric.Evaluation { return l.measure(ctx, coefficients) }
}
