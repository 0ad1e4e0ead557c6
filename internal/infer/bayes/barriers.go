package bayes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// barrier is a statistic that the posterior holds at an end of its range, as when its maximum-likelihood
// estimate is infinite. Chains may have to leave that end to get about on it: without a node of degree 5,
// none can reach degree 6. So they run at a milder coefficient, and their draws are weighted back.
type barrier struct {
	statistic int
	// side is 1 if the statistic is at its least and -1 if at its greatest. At the coefficient mild, chains often leave it.
	side, mild float64
}

func (d *design) findBarriers() (barriers []barrier) {
	// Chains are off the end for less than rarely of the time at the mode, and for about often of it at mild.
	const rarely, often = 0.25, 0.5
	description, pull := d.Model.Describe(), d.Prior.Evaluate(d.mode.At).Gradient
	for _, c := range d.Prior.Free {
		side, values := math.Copysign(1, pull[c]), mat.Col(nil, c, d.atMode.Rows)
		floats.Scale(side, values)
		floats.AddConst(-floats.Min(values), values)
		off := float64(floats.Count(func(value float64) bool { return value > 1e-6 }, values))
		if !description.Statistics[c].Dependent && !description.Constrained || off > rarely*float64(len(values)) {
			continue
		}
		// At the mode the statistic's mean is the prior's pull off its end, and its steps off are about Poisson.
		step := 1.0
		if off > 0 {
			step = floats.Sum(values) / off
		}
		if steps := math.Abs(pull[c]) / step; steps < often && (off > 0 || steps > 1e-3) {
			barriers = append(barriers, barrier{c, side, d.mode.At[c] + side*math.Log(often/max(steps, off/float64(len(values))))/step})
		}
	}
	return barriers
}

// eased moves a point by a share of the way to each barrier's mild coefficient.
func (d *design) eased(point []float64, share float64) []float64 {
	point = slices.Clone(point)
	for _, b := range d.barriers {
		point[b.statistic] += share * b.side * max(0, b.side*(b.mild-point[b.statistic]))
	}
	return point
}

// wall keeps a barrier's coefficient within the design, since the likelihood falls ever faster beyond.
type wall struct {
	statistic int
	// side times the coefficient is at most limit.
	side, limit float64
}

func (w wall) excludes(coefficients []float64) bool {
	return w.side*coefficients[w.statistic] > w.limit
}

func (d *design) walls() (walls []wall) {
	for _, b := range d.barriers {
		limit := b.side*b.mild + 1
		for _, point := range d.points {
			limit = max(limit, b.side*point[b.statistic])
		}
		walls = append(walls, wall{b.statistic, b.side, limit})
	}
	return walls
}
