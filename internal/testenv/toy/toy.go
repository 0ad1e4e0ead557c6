// Package toy is the smallest model family, with a known answer. It is Curie and Weiss's magnet:
// groups of switches, whose statistics are the switches that are on, and the pairs of them within a group.
package toy

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
)

// Model implements family.Model, with nothing that is optional.
type Model struct {
	// Size is the number of switches in a group, and On holds how many are on in each.
	Size int
	On   []byte
	// FieldGiven makes the first coefficient an offset.
	FieldGiven bool
}

func statistics(on []byte) []float64 {
	sums := make([]float64, 2)
	for _, count := range on {
		sums[0] += float64(count)
		sums[1] += float64(count) * (float64(count) - 1) / 2
	}
	return sums
}

// LogNormalizer is exact.
func (m Model) LogNormalizer(coefficients []float64) float64 {
	var terms []float64
	for count := range m.Size + 1 {
		terms = append(terms, combin.LogGeneralizedBinomial(float64(m.Size), float64(count))+floats.Dot(coefficients, statistics([]byte{byte(count)})))
	}
	return float64(len(m.On)) * floats.LogSumExp(terms)
}

// Describe implements family.Model.
func (m Model) Describe() *family.Description {
	switches := float64(m.Sweep())
	d := &family.Description{
		Name: "magnet", Network: network.Empty(1), Parameters: []string{"on", "pairs"},
		Statistics: []family.Statistic{{Name: "on", GrowthRank: 1}, {Name: "pairs", Dependent: true}},
		Pairs:      switches, Ties: switches, Size: switches, NullLogLik: -switches * math.Ln2, StepSeconds: stepSeconds,
	}
	if m.FieldGiven {
		d.Statistics[0].Role = family.Offset
	}
	return d
}

// Observed implements family.Model.
func (m Model) Observed(context.Context) ([]float64, error) { return statistics(m.On), nil }

// Guess implements family.Model.
func (m Model) Guess(offsets []float64) ([]float64, error) {
	guess := make([]float64, 2)
	copy(guess, offsets)
	return guess, m.Describe().CheckOffsets(offsets)
}

// Reference implements family.Model.
func (m Model) Reference(_ context.Context, coefficients []float64, free []int) (*family.Reference, error) {
	field := coefficients[0]
	if on := statistics(m.On)[0]; slices.Contains(free, 0) {
		field = math.Log(on / (float64(m.Sweep()) - on))
	}
	return &family.Reference{Coefficients: []float64{field, 0}, Covers: []int{0}, LogNormalizer: func(at []float64) float64 {
		return float64(m.Sweep()) * math.Log1p(math.Exp(at[0]))
	}}, nil
}

// Sweep implements family.Family.
func (m Model) Sweep() int { return m.Size * len(m.On) }

// NewChain implements family.Family.
func (m Model) NewChain(_ context.Context, start family.Start, coefficients []float64, random *rng.Stream) (family.Chain, error) {
	on := m.On
	switch {
	case start.Saved != nil:
		on = start.Saved
	case start.Origin == family.Sparse:
		on = make([]byte, len(m.On))
	case start.Origin == family.Dense:
		on = slices.Repeat([]byte{byte(m.Size)}, len(m.On))
	}
	return &chain{size: m.Size, on: slices.Clone(on), sums: statistics(on), coefficients: slices.Clone(coefficients), random: random}, nil
}

// At implements family.Model.
func (m Model) At(_ context.Context, parameters []float64) (family.Model, []float64, error) {
	return m, parameters, nil
}

// Reshaped implements family.Model.
func (m Model) Reshaped(context.Context, map[int]float64) (family.Model, error) { return m, nil }

// Standardised implements family.Model.
func (m Model) Standardised(context.Context, []int) (family.Model, *family.Basis, error) {
	return m, nil, nil
}

// Finite implements family.Model.
func (Model) Finite([]float64) bool { return true }

// Conditional implements family.Model.
func (Model) Conditional() family.Model { return nil }

// Neighbours implements family.Model.
func (Model) Neighbours(context.Context, family.Coverage) (*logit.Design, error) { return nil, nil }

// Pseudolikelihood implements family.Model.
func (Model) Pseudolikelihood(context.Context, family.Coverage) (family.Likelihood, error) {
	return nil, nil
}

// ClosedForm implements family.Model.
func (Model) ClosedForm(context.Context) (*family.ClosedForm, error) { return nil, nil }

// Enumerate implements family.Model.
func (Model) Enumerate(context.Context, float64, func([]float64, float64)) (bool, error) {
	return false, nil
}

// Extreme implements family.Model.
func (Model) Extreme(context.Context, []float64) (*family.Extreme, error) { return nil, nil }

// Settled implements family.Model.
func (Model) Settled(context.Context, []float64) (float64, string, error) { return 0, "", nil }
