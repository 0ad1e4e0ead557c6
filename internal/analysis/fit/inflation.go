package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/analysis/kit/gloss"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/data/formula"
)

// worryingInflation is the variance inflation factor from which ergMargins, after Duxbury (2018), calls for concern.
const worryingInflation = 20

// inflation gives the variance inflation factor of each free coefficient but the intercepts and the decays:
// the diagonal of the inverse of their correlation matrix.
func (f *fitted) inflation(result *Result) (names []string, factors []float64) {
	glossary := gloss.New(f.request.Formula)
	var free []int
	for at, row := range result.Vcov {
		if term := glossary.Of(f.Rows[at].Name); row[at] > 0 && !f.Rows[at].Shape && (term.Trait != gloss.Intercept || term.Predictor != "") {
			free = append(free, at)
		}
	}
	if len(free) < 2 {
		return nil, nil
	}
	covariance := mat.NewSymDense(len(free), nil)
	for i, s := range free {
		for j, t := range free {
			covariance.SetSym(i, j, float64(result.Vcov[s][t]))
		}
	}
	inverse := numeric.Invert(covariance)
	if inverse == nil {
		return nil, nil
	}
	for i, s := range free {
		names, factors = append(names, f.Rows[s].Name), append(factors, covariance.At(i, i)*inverse.At(i, i))
	}
	return names, factors
}

// inflationNotes warns of terms that the data can hardly tell apart.
func (f *fitted) inflationNotes(result *Result) []string {
	names, factors := f.inflation(result)
	var inflated []string
	for at, factor := range factors {
		if factor >= worryingInflation {
			inflated = append(inflated, fmt.Sprintf("%s (%.0f)", names[at], factor))
		}
	}
	if inflated == nil {
		return nil
	}
	return []string{fmt.Sprintf("Some terms are nearly collinear. The variance inflation factor is over %d for %s, which widens a standard error up to %.0f times. "+
		"The data can hardly tell such terms apart, so one may look unclear, or change its sign, although together they matter. "+
		"Drop one, merge small categories or take a larger one as the baseline, or centre an attribute before you square or multiply it.",
		worryingInflation, formula.List(inflated), math.Sqrt(slices.Max(factors)))}
}
