// Package ergm is the binary network model, ordinary or bounded, as a family.Model.
package ergm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/sampler"
	"ergmlab/internal/family/binary/term"
)

// Model is terms and a support, bound to a network.
type Model struct {
	// bound ends with a count of the ties if the formula has none.
	bound *model.Model
	// shown is the number of the formula's own statistics.
	shown int
	// tieCount holds the coefficients that add 1 to every tie's log-odds.
	tieCount []float64
	// mostTies is the number past which a chain has escaped.
	mostTies    int
	description *family.Description
	*computed
}

// computed holds what is costly to find, and may be asked for again.
type computed struct {
	observed                memo[[]float64]
	designs                 [family.Exhaustive + 1]memo[design]
	dyads                   memo[design]
	independent, reciprocal memo[*independentPart]
}

// New returns the model of some bound terms.
func New(m *model.Model) (*Model, error) {
	shown, count := m.Dim(), slices.Index(m.Names, "edges")
	if count < 0 {
		ties := term.Term{Names: []string{"edges"}, Reach: term.Pair, Value: func(_, _ int32, dst []float64) { dst[0] = 1 }}
		var err error
		if m, err = model.New(m.Network, append(slices.Clone(m.Terms), ties), m.Support); err != nil {
			return nil, err
		}
		count = shown
	}
	tieCount := make([]float64, m.Dim())
	tieCount[count] = 1
	return (&Model{shown: shown, tieCount: tieCount, mostTies: escapeTies(m)}).on(m), nil
}

// on returns the model with other terms, another support or another network, of the same shape.
func (m *Model) on(bound *model.Model) *Model {
	other := *m
	other.bound, other.computed = bound, new(computed)
	other.description = other.describe()
	return &other
}

// escapeTies is several times the observed ties. Small graphs never escape, since even their dense modes can be weighed.
func escapeTies(m *model.Model) int {
	const weighable = 400
	ties, pairs := len(m.Network.Ties)+len(m.Network.Unobserved), family.MostTies(m.Network, m.Support.Free)
	switch {
	case m.Bounded():
		return 20*ties + 10*weighable
	case pairs > int64(2*ties):
		return max(weighable, int(min(int64(6*ties), pairs*9/10)))
	default:
		return int(pairs)
	}
}

// Describe implements family.Model.
func (m *Model) Describe() *family.Description { return m.description }

func (m *Model) describe() *family.Description {
	b, net := m.bound, m.bound.Network
	ties, nodes := float64(len(net.Ties)), float64(net.Size())
	chainBytes := 110*nodes + 63*ties
	if net.Directed {
		chainBytes *= 2
	}
	blocks := 0.0
	for _, kind := range b.Table.Kinds {
		blocks += float64(len(kind.Blocks))
	}
	d := &family.Description{
		Network: net, Name: "ordinary ERGM", K: "none", Outcome: family.Ties, Parameters: b.Names[:m.shown],
		Constrained: b.Bounded() || b.Support.FixesCounts() || b.Support.Capped(), Exact: hasClosedForm(b), Free: b.Support.Free,
		NullLogLik: -logSupportSize(b), Ties: ties, Size: ties + float64(len(net.Unobserved))/10,
		StepSeconds: sampler.StepSeconds(b, 2*ties/nodes), ChainBytes: chainBytes + 40*blocks, Notes: m.notes(),
		Advice: "Try geometrically weighted terms, such as gwesp(0.25, fixed = TRUE) for triangles or gwdegree for stars, " +
			"with a smaller decay if you have them already, or add attribute terms that explain part of the clustering.",
	}
	if k := b.Support.K; k != model.Unbounded {
		d.Name, d.K = fmt.Sprintf("ERGM bounded at k = %d", k), strconv.Itoa(k)
	}
	if b.Support.FixesCounts() {
		d.NoPseudolikelihood = "a pseudolikelihood toggles one tie at a time, which fixed ties or degrees rule out"
	}
	if !b.Support.OnlyUnobserved {
		d.Pairs = b.Table.Free.Count() - float64(len(m.freeUnobserved()))
	}
	for s, name := range b.Names {
		t, within := b.TermOf(s)
		statistic := family.Statistic{Name: name, Dependent: t.Value == nil}
		switch {
		case s >= m.shown:
			statistic.Role = family.Internal
		case t.Curve != nil && within == t.Curve.Derivative:
			statistic.Role, statistic.Curve = family.Shape, &family.Curve{Of: s - within, Value: t.Curve.Decay, Min: t.Curve.Min, Max: cmp.Or(t.Curve.Max, maxDecay)}
		case t.Offset && t.Given == nil:
			statistic.Role = family.Offset
		case t.Offset && !math.IsNaN(t.Given[within]):
			statistic.Role, statistic.Given = family.Offset, &t.Given[within]
		}
		d.Statistics = append(d.Statistics, statistic)
	}
	return d
}

func (m *Model) notes() (notes []string) {
	net := m.bound.Network
	if net.Weighted() {
		notes = append(notes, "This binary model ignores the ties' weights. To model them, choose a base measure (--base) for a weighted model.")
	}
	if m.bound.Bounded() && net.Directed {
		notes = append(notes, "The bound k applies to the undirected skeleton, in which a tie in either direction joins two nodes.")
	}
	notes = append(notes, family.FixedPairsNotes(net, m.bound.Support.Free)...)
	if pairs := len(net.Unobserved); pairs > 0 {
		notes = append(notes, fmt.Sprintf("%d pairs are unobserved. The likelihood sums over their possible ties; observed statistics count them as absent.", pairs))
	}
	return notes
}

// hasClosedForm reports whether pairs of nodes are independent.
func hasClosedForm(m *model.Model) bool {
	support := m.Support
	if m.Bounded() || support.FixesCounts() || support.Capped() {
		return false
	}
	return !slices.ContainsFunc(m.Terms, func(t term.Term) bool { return !keepsPairsApart(m, t) })
}

// keepsPairsApart reports whether a term leaves pairs of nodes independent, in a way that a design can sum over.
func keepsPairsApart(m *model.Model, t term.Term) bool {
	return t.Value != nil || t.Reach == term.Pair && m.Table.Free.Symmetric() && len(m.Network.Unobserved) == 0
}

func dependent(m *model.Model) bool {
	return slices.ContainsFunc(m.Terms, func(t term.Term) bool { return t.Value == nil })
}

// Observed implements family.Model.
func (m *Model) Observed(ctx context.Context) ([]float64, error) {
	return m.observed.get(func() ([]float64, error) { return m.bound.Statistics(ctx, m.bound.Network.Ties) })
}

// Conditional implements family.Model.
func (m *Model) Conditional() family.Model {
	held := m.bound.Support
	if len(m.bound.Network.Unobserved) == 0 || held.OnlyUnobserved {
		return nil
	}
	held.OnlyUnobserved = true
	conditional := m.on(m.bound.On(held))
	conditional.computed, conditional.mostTies = m.computed, math.MaxInt
	return conditional
}

// Finite implements family.Model.
func (*Model) Finite([]float64) bool { return true }

// Guess implements family.Model. Newton's method needs far fewer steps from the log-odds of the density.
func (m *Model) Guess(offsets []float64) ([]float64, error) {
	net := m.bound.Network
	switch unobserved := len(net.Unobserved); {
	case int64(unobserved) == net.Pairs():
		return nil, badinput.Errorf("no pair of this network was observed, so there is nothing to fit")
	case m.bound.Table.Free.Count() == float64(len(m.freeUnobserved())):
		return nil, badinput.Errorf("the constraints fix every observed pair, so there is nothing to fit")
	case m.bound.Support.FixesCounts() && unobserved > 0:
		return nil, badinput.Errorf("ties or degrees cannot be held at their observed values while %d pairs are unobserved", unobserved)
	}
	if err := m.description.CheckOffsets(offsets); err != nil {
		return nil, err
	}
	guess := make([]float64, m.bound.Dim())
	if m.shown == m.bound.Dim() && !m.bound.Support.FixesCounts() {
		guess = numeric.Scaled(logOddsOf(float64(m.bound.FreeTies()), m.bound.Table.Free.Count()), m.tieCount)
	}
	for at, s := range m.description.With(family.Offset) {
		guess[s] = standIn(m.bound, s, m.description.Offsets(offsets)[at])
	}
	return guess, nil
}

func logOddsOf(ties, pairs float64) float64 {
	return math.Log((ties + 0.5) / (max(0, pairs-ties) + 0.5))
}

// Neighbours implements family.Model.
func (m *Model) Neighbours(ctx context.Context, coverage family.Coverage) (*logit.Design, error) {
	if m.bound.Support.FixesCounts() {
		return nil, nil
	}
	d, err := m.toggles(ctx, coverage)
	return d.Design, err
}

// toggles returns the design of the pseudolikelihood. One that is complete serves for any coverage that has room for it.
func (m *Model) toggles(ctx context.Context, coverage family.Coverage) (design, error) {
	limit := [...]effort{family.Quick: startingEffort, family.Thorough: fullEffort, family.Exhaustive: utmostEffort}[coverage]
	for other := range m.designs {
		if d := m.designs[other].peek(); d.complete && float64(d.Groups()) <= limit.blocks {
			return d, nil
		}
	}
	return m.designs[coverage].get(func() (design, error) { return pseudoDesign(ctx, m.bound, limit) })
}

// Pseudolikelihood implements family.Model.
func (m *Model) Pseudolikelihood(ctx context.Context, coverage family.Coverage) (family.Likelihood, error) {
	if m.bound.Support.FixesCounts() {
		return nil, nil
	}
	d, err := m.toggles(ctx, coverage)
	switch {
	case err != nil:
		return nil, err
	case coverage == family.Exhaustive && d.crowded:
		return streamedPseudolikelihood(ctx, m.bound)
	case coverage == family.Exhaustive && !d.complete:
		return nil, badinput.Errorf("this network has too many distinct pairs for an exact pseudolikelihood; " +
			"use the method mle, or k = none, or round the continuous covariates")
	}
	return d.Evaluate, nil
}

// ClosedForm implements family.Model. It is nil if the pairs are too many to sum over.
func (m *Model) ClosedForm(ctx context.Context) (_ *family.ClosedForm, err error) {
	var d design
	switch {
	case !m.description.Exact:
		return nil, nil
	case dependent(m.bound):
		d, err = m.dyads.get(func() (design, error) { return dyadDesign(ctx, m.bound, fullEffort) })
	default:
		d, err = m.toggles(ctx, family.Thorough)
	}
	if !d.complete || err != nil {
		return nil, err
	}
	return &family.ClosedForm{Likelihood: d.Evaluate, Value: d.Value, Work: d.Work(), Outcomes: d.Design}, nil
}

// memo holds the result of a function once it has succeeded.
type memo[T any] struct {
	mutex sync.Mutex
	value T
	known bool
}

func (m *memo[T]) get(find func() (T, error)) (_ T, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.known {
		m.value, err = find()
		m.known = err == nil
	}
	return m.value, err
}

// peek returns the result if it is known, and else the zero value.
func (m *memo[T]) peek() (value T) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.known {
		value = m.value
	}
	return value
}
