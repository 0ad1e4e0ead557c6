// Package bayes draws from a model's posterior. Where the likelihood cannot be computed, it is
// approximated from networks simulated wherever the posterior reaches. docs/methods.md has the equations.
package bayes

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
)

// Prior is independent normal distributions on the formula's own coefficients.
type Prior struct {
	// Free lists the coefficients that it covers.
	Free []int
	// scores times the coefficients, less centre, is standard normal.
	scores    *mat.Dense
	centre    []float64
	curvature *mat.SymDense
	logHeight float64
}

// NewPrior takes a mean and a standard deviation for each free coefficient, of so many in all.
// If there is a basis, the prior is of the coefficients in it.
func NewPrior(dim int, free []int, means, deviations []float64, basis *family.Basis) *Prior {
	p := &Prior{Free: free, scores: mat.NewDense(len(free), dim, nil), curvature: new(mat.SymDense)}
	for at, s := range free {
		row := p.scores.RawRowView(at)
		row[s] = 1
		if basis != nil {
			mat.Col(row, s, basis.Forward())
		}
		floats.Scale(1/deviations[at], row)
		p.centre = append(p.centre, means[at]/deviations[at])
		// A basis is triangular, so its diagonal gives the Jacobian.
		p.logHeight += math.Log(math.Abs(row[s]) / math.Sqrt(2*math.Pi))
	}
	p.curvature.SymOuterK(1, p.scores.T())
	return p
}

// LogDensity is normalised.
func (p *Prior) LogDensity(coefficients []float64) float64 {
	squares := 0.0
	for at, centre := range p.centre {
		score := floats.Dot(p.scores.RawRowView(at), coefficients) - centre
		squares += score * score
	}
	return p.logHeight - squares/2
}

// Evaluate gives LogDensity with its derivatives.
func (p *Prior) Evaluate(coefficients []float64) numeric.Evaluation {
	gradient := numeric.Times(p.scores.T(), numeric.Minus(p.centre, numeric.Times(p.scores, coefficients)))
	return numeric.Evaluation{At: coefficients, Value: p.LogDensity(coefficients), Gradient: gradient, Curvature: p.curvature}
}
