package census

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/geom"
)

// Surface evaluates a function of the distribution on a grid of coefficients. Where the distribution is
// not known the value is NaN.
func (t *Table) Surface(first, second []float64, value func(Distribution) float64) geom.Grid {
	grid, marginal := geom.Grid{X: first, Y: second}, t.Marginal(0)
	for _, held := range second {
		marginal.Hold(held)
		for _, coefficient := range first {
			dist := marginal.Distribution(coefficient)
			grid.Values = append(grid.Values, dist.IfCovered(value(dist)))
		}
	}
	return grid
}

// IfCovered returns a quantity computed from the distribution, or NaN if the distribution is not covered.
func (dist Distribution) IfCovered(value float64) float64 {
	if !dist.Covered() {
		return math.NaN()
	}
	return value
}

// ModeMap gives, for each square of an even grid of coefficients, the probability of
// the smaller of two modes of either statistic; NaN where the distribution is not covered.
func (t *Table) ModeMap(first, second []float64) geom.Grid {
	grid := geom.Grid{X: first, Y: second, Values: make([]float64, len(first)*len(second))}
	axes, strides := [2][]float64{first, second}, [2]int{1, len(first)}
	for d := range t.Dim {
		marginal := t.Marginal(d)
		for row, held := range axes[1-d] {
			marginal.Hold(held)
			for column, coefficient := range axes[d] {
				at := row*strides[1-d] + column*strides[d]
				grid.Values[at] = max(grid.Values[at], marginal.smallerModeNear(coefficient, (axes[d][1]-axes[d][0])/2))
			}
		}
	}
	return grid
}

// smallerModeNear also looks where the mean is halfway across its change in the square,
// since two modes often share the mass only in a band far narrower than the grid.
func (p *Marginal) smallerModeNear(coefficient, radius float64) float64 {
	low, high := coefficient-radius, coefficient+radius
	mean := func(at float64) float64 { return p.Distribution(at).Mean[p.axis] }
	if from, to := mean(low), mean(high); to-from > 2*p.table.Grain[p.axis] {
		for (high-low)*(to-from) > 0.25 {
			coefficient = (low + high) / 2
			if mean(coefficient) < (from+to)/2 {
				low = coefficient
			} else {
				high = coefficient
			}
		}
	}
	dist := p.Distribution(coefficient)
	return dist.IfCovered(p.SmallerMode(dist))
}

// EntropyOverMeans gives the entropy of the distribution that has each mean on a grid; NaN
// outside the hull, where the distribution is not covered, and once ctx has ended.
func (t *Table) EntropyOverMeans(ctx context.Context, first, second []float64) geom.Grid {
	grid := geom.Grid{X: first, Y: second}
	// Each search starts from the answer below it, or else from the latest.
	below, solved := make([]Pair, len(first)), make([]bool, len(first))
	var latest Pair
	for _, y := range second {
		for i, x := range first {
			entropy := math.NaN()
			if target := (Pair{x, y}); t.Hull.Locate(target.point()) == geom.Inside && ctx.Err() == nil {
				if solved[i] {
					latest = below[i]
				}
				if dist, inverse := t.Solve(ctx, target, latest); inverse != nil {
					entropy, latest, below[i], solved[i] = dist.IfCovered(dist.Entropy()), dist.Theta, dist.Theta, true
				}
			}
			grid.Values = append(grid.Values, entropy)
		}
	}
	return grid
}

// MeanCurve follows the mean of statistic d as its coefficient runs over a list, with
// the other held. It gives Monte Carlo errors too; both are NaN where the distribution is not covered.
func (t *Table) MeanCurve(d int, coefficients []float64, held float64) (means, errors []float64) {
	marginals := []*Marginal{t.Marginal(d)}
	for _, other := range t.LeaveOneOut() {
		marginals = append(marginals, other.Marginal(d))
	}
	for _, p := range marginals {
		p.Hold(held)
	}
	leftOut := make([]float64, len(marginals)-1)
	for _, coefficient := range coefficients {
		dist := marginals[0].Distribution(coefficient)
		for c := range leftOut {
			leftOut[c] = marginals[c+1].Distribution(coefficient).Mean[d]
		}
		means, errors = append(means, dist.IfCovered(dist.Mean[d])), append(errors, dist.IfCovered(Jackknife(leftOut)))
	}
	return means, errors
}

// LogTotal is the log number of graphs in the table.
func (t *Table) LogTotal() float64 { return floats.LogSumExp(t.LogCount) }
