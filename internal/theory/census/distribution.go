package census

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/geom"
	"ergmlab/internal/common/numeric"
)

const (
	// MostRoughMass is how much of a distribution may lie on rough cells before it counts as not covered.
	MostRoughMass = 0.02
	// negligible is a log probability too small to change any sum.
	negligible = -45
)

// Distribution is the model at one value of the coefficients.
type Distribution struct {
	Theta         Pair
	LogNormalizer float64
	Mean          Pair
	Covariance    [2]Pair
	// RoughMass is the probability of the cells that the run did not cover.
	RoughMass float64
	// Probabilities holds each cell's probability.
	Probabilities []float64
}

// Covered reports whether the distribution keeps to the covered part of the table.
func (dist Distribution) Covered() bool { return dist.RoughMass <= MostRoughMass }

// Entropy is that of the distribution on graphs.
func (dist Distribution) Entropy() float64 {
	return max(0, dist.LogNormalizer-dist.Theta.dot(dist.Mean))
}

// LogLikelihood is the log probability of one graph with the observed statistics.
func (dist Distribution) LogLikelihood(observed Pair) float64 {
	return dist.Theta.dot(observed) - dist.LogNormalizer
}

// normalize turns log weights into probabilities, and returns the log of their sum.
func normalize(weights []float64) float64 {
	top, total := floats.Max(weights), 0.0
	for i, w := range weights {
		weights[i] = 0
		if w-top > negligible {
			weights[i] = math.Exp(w - top)
			total += weights[i]
		}
	}
	floats.Scale(1/total, weights)
	return top + math.Log(total)
}

// Distribution evaluates the model at theta.
func (t *Table) Distribution(theta Pair) Distribution {
	return t.distribution(theta, make([]float64, t.Cells()))
}

func (t *Table) distribution(theta Pair, probabilities []float64) Distribution {
	floats.AddScaledTo(probabilities, t.LogCount, theta[0], t.At[0])
	floats.AddScaled(probabilities, theta[1], t.At[1])
	dist := Distribution{Theta: theta, Probabilities: probabilities, LogNormalizer: normalize(probabilities)}
	dist.Mean = Pair{floats.Dot(probabilities, t.At[0]), floats.Dot(probabilities, t.At[1])}
	var xx, xy, yy float64
	for i, p := range probabilities {
		if p == 0 {
			continue
		}
		x, y := t.At[0][i]-dist.Mean[0], t.At[1][i]-dist.Mean[1]
		xx, xy, yy = xx+p*x*x, xy+p*x*y, yy+p*y*y
		if t.Rough[i] {
			dist.RoughMass += p
		}
	}
	dist.Covariance = [2]Pair{{xx, xy}, {xy, yy}}
	return dist
}

// ModeMass is the probability of the ε-modes: the graphs more than 1-ε times as likely
// as the likeliest. It is NaN where the likeliest graph may be missing from the table.
func (t *Table) ModeMass(dist Distribution, epsilon float64) float64 {
	if !t.WholeHull || t.Binned {
		return math.NaN()
	}
	top, mass := math.Inf(-1), 0.0
	for _, corner := range t.Hull {
		top = max(top, dist.Theta.dot(Pair{corner.X, corner.Y}))
	}
	for i, logCount := range t.LogCount {
		if score := dist.Theta.dot(t.Cell(i)); score-top > math.Log1p(-epsilon) {
			if t.Rough[i] {
				return math.NaN()
			}
			mass += math.Exp(logCount + score - dist.LogNormalizer)
		}
	}
	return min(1, mass)
}

// Existence says whether the likelihood has a maximum.
type Existence int

// The answers. Undecided is for statistics beyond the known part of a polytope.
const (
	Undecided Existence = iota
	Exists
	OnBoundary
	Impossible
)

// Existence applies the rule that the estimate exists just when the observed statistics
// are in the relative interior of the polytope.
func (t *Table) Existence(observed Pair) Existence {
	place, extreme := t.Hull.Locate(observed.point()), false
	for d, v := range observed[:t.Dim] {
		if v < 0 || v > t.Ceiling[d] {
			return Impossible
		}
		extreme = extreme || v == 0 || v == t.Ceiling[d]
	}
	switch {
	case place == geom.Inside:
		return Exists
	case place == geom.Boundary && (t.WholeHull || extreme):
		return OnBoundary
	case t.WholeHull:
		return Impossible
	default:
		return Undecided
	}
}

// Identified tells which coefficients the table can determine. Where the polytope is
// flat, the others are held at zero.
func (t *Table) Identified() [2]bool {
	if len(t.Hull) == 2 {
		first := t.Hull[0].X != t.Hull[1].X
		return [2]bool{first, !first}
	}
	return [2]bool{len(t.Hull) > 2, len(t.Hull) > 2}
}

// Solve finds the distribution whose mean is target, which is the maximum-likelihood fit to
// those statistics, and the inverse of its information. That is nil if the search fails.
func (t *Table) Solve(ctx context.Context, target, start Pair) (Distribution, *mat.SymDense) {
	probabilities, radius := make([]float64, t.Cells()), 0.5
	var last Distribution
	newton := numeric.Newton{
		Tolerance: 1e-8,
		Evaluate: func(theta []float64) numeric.Evaluation {
			last = t.distribution(Pair(theta), probabilities)
			return numeric.Evaluation{
				At: theta, Value: last.LogLikelihood(target), Gradient: numeric.Minus(target[:], last.Mean[:]),
				Curvature: mat.NewSymDense(2, slices.Concat(last.Covariance[0][:], last.Covariance[1][:])),
			}
		},
		// Near a corner the covariance vanishes, so a step's change in a tie's log-odds is limited.
		Damping: func(step []float64) float64 {
			radius *= 2
			return min(1, radius/max(math.Abs(step[0])*t.Step[0], math.Abs(step[1])*t.Step[1]))
		},
	}
	for d, identified := range t.Identified() {
		if identified {
			newton.Free = append(newton.Free, d)
		}
	}
	maximum, _ := newton.From(ctx, start[:]) // A cancelled search has no covariance.
	if last.Theta != Pair(maximum.At) {
		last = t.distribution(Pair(maximum.At), probabilities)
	}
	return last, maximum.Covariance
}
