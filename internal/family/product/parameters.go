package product

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
)

// held returns a vector of zeros, with the coefficients that the formula gives its internal statistics.
func (m *Model) held() []float64 {
	vector := make([]float64, m.dim())
	for s, statistic := range m.spec.Statistics {
		if statistic.Role == family.Internal && statistic.Given != nil {
			vector[s] = *statistic.Given
		}
	}
	return vector
}

// standIn replaces each infinite parameter by a coefficient that is large enough for a part too.
func standIn(coefficients, parameters []float64, part family.Part, own []float64) {
	for _, link := range part.Links {
		if parameter := parameters[link.Whole]; math.IsInf(parameter, 0) {
			size := math.Abs(own[link.Own] / link.Weight)
			if earlier := math.Abs(coefficients[link.Whole]); !math.IsInf(earlier, 0) {
				size = max(size, earlier)
			}
			coefficients[link.Whole] = math.Copysign(size, parameter)
		}
	}
}

// At implements family.Model.
func (m *Model) At(ctx context.Context, given []float64) (family.Model, []float64, error) {
	if names := m.description.Parameters; len(given) != len(names) {
		return nil, nil, badinput.Errorf("the formula has %d coefficients (%s), but %d were given", len(names), strings.Join(names, ", "), len(given))
	}
	parameters, parts := m.held(), slices.Clone(m.spec.Parts)
	copy(parameters, given)
	coefficients := slices.Clone(parameters)
	for at, part := range parts {
		own, ownCoefficients, err := part.At(ctx, part.Coefficients(parameters)[:len(part.Describe().Parameters)])
		if err != nil {
			return nil, nil, err
		}
		parts[at].Model = own
		standIn(coefficients, parameters, part, ownCoefficients)
	}
	for s, coefficient := range coefficients {
		// A coefficient that is still infinite belongs to no network.
		if m.spec.Statistics[s].Role == family.Shape || math.IsInf(coefficient, 0) {
			coefficients[s] = 0
		}
	}
	return m.with(parts), coefficients, nil
}

// Reshaped implements family.Model.
func (m *Model) Reshaped(ctx context.Context, shapes map[int]float64) (_ family.Model, err error) {
	parts := slices.Clone(m.spec.Parts)
	for at, part := range parts {
		own := map[int]float64{}
		for _, link := range part.Links {
			if shape, given := shapes[link.Whole]; given {
				own[link.Own] = shape
			}
		}
		if parts[at].Model, err = part.Reshaped(ctx, own); err != nil {
			return nil, err
		}
	}
	return m.with(parts), nil
}

// Standardised implements family.Model. Only the links change.
func (m *Model) Standardised(ctx context.Context, free []int) (family.Model, *family.Basis, error) {
	design, err := m.Neighbours(ctx, family.Quick)
	if err != nil || design == nil || design.Groups() == 0 || m.description.Outcome != family.Ties {
		return m, nil, err
	}
	const mostRows = 4096
	var covariates []family.Covariate
	for _, s := range free {
		if m.description.Statistics[s].Dependent {
			continue
		}
		covariate := family.Covariate{Statistic: s}
		for group := 0; group < design.Groups(); group += 1 + design.Groups()/mostRows {
			covariate.Values = append(covariate.Values, design.Change(group, 1)[s])
		}
		covariates = append(covariates, covariate)
	}
	basis := family.BasisOf(m.dim(), covariates)
	if basis == nil {
		return m, nil, nil
	}
	parts := slices.Clone(m.spec.Parts)
	for at, part := range parts {
		parts[at].Links = rebased(part.Links, basis.Forward())
	}
	other := *m
	if m.spec.TieCount != nil {
		other.spec.TieCount = numeric.Times(basis.Backward().T(), m.spec.TieCount)
	}
	return other.with(parts), basis, nil
}

func rebased(links family.Links, forward mat.Matrix) (moved family.Links) {
	dim, _ := forward.Dims()
	places := map[[2]int]int{}
	for _, link := range links {
		for s := range dim {
			weight := forward.At(s, link.Whole) * link.Weight
			if at, known := places[[2]int{link.Own, s}]; known {
				moved[at].Weight += weight
			} else if weight != 0 {
				places[[2]int{link.Own, s}] = len(moved)
				moved = append(moved, family.Link{Own: link.Own, Whole: s, Weight: weight})
			}
		}
	}
	return moved
}

// Guess implements family.Model. It comes nearest, in least squares, to the parts' own guesses.
func (m *Model) Guess(offsets []float64) ([]float64, error) {
	d := m.description
	if d.Pairs == 0 {
		return nil, badinput.Errorf("none of these networks has an observed pair that is free to change, so there is nothing to fit")
	}
	if err := d.CheckOffsets(offsets); err != nil {
		return nil, err
	}
	parameters := m.held()
	for at, s := range d.With(family.Offset) {
		parameters[s] = d.Offsets(offsets)[at]
	}
	guess, gaps, squares := slices.Clone(parameters), make([]float64, m.dim()), mat.NewSymDense(m.dim(), nil)
	for _, part := range d.Parts {
		own, fixed := part.Describe(), part.Coefficients(parameters)
		if own.Pairs == 0 {
			continue
		}
		asked := slices.DeleteFunc(own.With(family.Offset), func(s int) bool { return own.Statistics[s].Given != nil })
		ownGuess, err := part.Guess(numeric.Pick(fixed, asked))
		if err != nil {
			return nil, badinput.Errorf("in the network %s: %w", own.Network.Name, err)
		}
		standIn(guess, parameters, part, ownGuess)
		identity := mat.NewDiagDense(len(fixed), slices.Repeat([]float64{1}, len(fixed)))
		part.Links.Add(gaps, 1, numeric.Minus(ownGuess, fixed))
		addCurvature(squares, part.Links, identity)
	}
	free := d.With(family.Estimated)
	for _, s := range free {
		// The ridge picks one guess where statistics are redundant.
		squares.SetSym(s, s, squares.At(s, s)*(1+1e-9)+1e-12)
	}
	if len(free) > 0 {
		if inverse := numeric.Invert(numeric.PickSquare(squares, free)); inverse != nil {
			guess = numeric.Moved(guess, free, 1, numeric.Times(inverse, numeric.Pick(gaps, free)))
		}
	}
	if !m.Finite(guess) {
		return nil, badinput.Errorf("no coefficients were found at which the model on %s exists in every network; use a base with bounded support, or a simpler lm", d.Base)
	}
	return guess, nil
}
