package bayes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/infer/importance"
)

// smoothed regresses the score at each design point, which is the data's statistics less the
// simulated mean, on the gradient of a quadratic with splines along some directions. What it
// leaves unexplained is then orthogonal to the linear and quadratic functions, so by Stein's
// identity it moves the posterior's means and variances only in the second order.
type smoothed struct {
	*frame
	// loose holds the pairs whose log-odds the posterior leaves loose. Their pseudolikelihood is far from
	// quadratic, and much like their share of the likelihood, so the regression is of what it leaves.
	loose *logit.Design
	walls []wall
	// directions has a unit vector of scores in each row, and ranges the design's ends along it.
	directions *mat.Dense
	ranges     [][2]float64
	ramps      []ramp
	// multiples has one for each ramp.
	multiples []float64

	gram mat.Cholesky
	// influences has a row for each design point: what its residual adds to the normal equations.
	influences *mat.Dense
	points     int
}

// ramp is a function along a direction, whose slope rises from low to high between those places and is level outside.
type ramp struct {
	direction int
	low, high float64
	// shrunk is set for a piece of a spline, and not for the quadratic.
	shrunk bool
}

func (r ramp) slope(place float64) float64 { return max(r.low, min(r.high, place)) }

func (r ramp) value(place float64) float64 {
	slope := r.slope(place)
	return slope * (place - slope/2)
}

// rampEnds holds the quantiles of the design between which the curvature may differ from that in the middle.
var rampEnds = [][2]float64{{0, 0.08}, {0.08, 0.25}, {0.75, 0.92}, {0.92, 1}}

const (
	// A ramp's rise, in standardised slopes, is expected to be about usualRise unless the design shows more.
	// The first of shrinkings fits allows largeRise.
	usualRise, largeRise, shrinkings = 0.15, 2, 4
	// A point counts for less once its statistics vary plainlyNoisier times as much as at the mode.
	plainlyNoisier = 3
	// A pair is loose if its log-odds have this posterior standard deviation.
	looseDeviation = 0.7
	steepestSlope  = 5
	// misfit is the variance that a standardised slope is taken to have however long its chain was.
	misfit = 0.01
	// The fit is not extrapolated further than this past the design, in standard deviations.
	furthestBeyond = 1.5
)

func (d *design) smoothed(f *frame) *smoothed {
	s := &smoothed{frame: f, loose: f.loosePairs(d.neighbours), walls: d.walls(), points: len(d.networks)}
	count := len(f.free)
	scores, slopes, weights := mat.NewDense(s.points, count, nil), mat.NewDense(s.points, count, nil), make([]float64, s.points)
	usual := max(1, f.meanVariance(d.mode.Spread))
	for at, source := range d.networks {
		point := d.points[at]
		drawn := importance.NewPool(d.data, source).At(point)
		score, covariance := numeric.Scaled(-1, drawn.Mean), drawn.Covariance()
		if d.completions != nil {
			floats.Add(score, importance.NewPool(d.data, d.completions[at]).At(point).Mean)
		}
		scores.SetRow(at, f.scores(point))
		s.loose.AddScore(score, -1, point)
		slopes.SetRow(at, f.slopes(score))
		// Weights that followed each run's own variance would favour the runs that missed a long tail.
		noise := max(1, f.meanVariance(covariance)/usual/plainlyNoisier) * d.mode.Time / source.Steps()
		// Deep in a wall the slope is far steeper than any within the posterior, and no spline need follow it.
		steepness := max(1, floats.Norm(slopes.RawRowView(at), math.Inf(1))/steepestSlope)
		weights[at] = 1 / (misfit + usual*noise) / (steepness * steepness * steepness * steepness)
	}
	s.chooseRamps(scores)
	s.regress(scores, slopes, weights)
	return s
}

func (f *frame) loosePairs(neighbours *logit.Design) *logit.Design {
	loose := &logit.Design{Dim: len(f.centre), Options: 2}
	for group := 0; neighbours != nil && group < neighbours.Groups(); group++ {
		if change := neighbours.Change(group, 1); floats.Norm(f.slopes(change), 2) > looseDeviation {
			copy(loose.Counts(loose.Add(change)), neighbours.Counts(group))
		}
	}
	return loose
}

// meanVariance is that of the standardised slopes.
func (f *frame) meanVariance(covariance *mat.SymDense) float64 {
	return mat.Trace(numeric.Sandwich(f.root.T(), numeric.PickSquare(covariance, f.free))) / float64(len(f.free))
}

// chooseRamps puts splines along each coefficient, where a rare kind of tie skews the posterior,
// and along each statistic's mean, where a long tail of that statistic does.
func (s *smoothed) chooseRamps(scores *mat.Dense) {
	count := len(s.free)
	var rows []float64
	add := func(direction []float64) (number int, places []float64) {
		floats.Scale(1/floats.Norm(direction, 2), direction)
		rows, places = append(rows, direction...), numeric.Times(scores, direction)
		slices.Sort(places)
		s.ranges = append(s.ranges, [2]float64{places[0], places[len(places)-1]})
		return len(s.ranges) - 1, places
	}
	for i := range count {
		for j := range i + 1 {
			pair := make([]float64, count)
			pair[i], pair[j] = 1, 1
			number, _ := add(pair)
			s.ramps = append(s.ramps, ramp{number, math.Inf(-1), math.Inf(1), false})
			if i == j {
				s.ramps = append(s.ramps, ramp{number, 1, 1, false})
			}
		}
		for _, direction := range [][]float64{mat.Row(nil, i, s.root), mat.Col(nil, i, s.inverse)} {
			number, places := add(direction)
			for _, ends := range rampEnds {
				last := float64(len(places) - 1)
				low, high := places[int(ends[0]*last)], places[int(ends[1]*last)]
				s.ramps = append(s.ramps, ramp{number, low, high, true})
			}
		}
	}
	s.directions = mat.NewDense(len(s.ranges), count, rows)
}

// regress is weighted least squares. A ramp's gradient is its slope times its direction, so each
// entry of the normal equations is a sum over the points times a cosine.
func (s *smoothed) regress(scores, slopes *mat.Dense, weights []float64) {
	var places, along, residuals mat.Dense
	var cosines, gram mat.SymDense
	places.Mul(scores, s.directions.T())
	along.Mul(slopes, s.directions.T())
	cosines.SymOuterK(1, s.directions)
	basis, sums := mat.NewDense(s.points, len(s.ramps), nil), mat.NewVecDense(len(s.ramps), nil)
	basis.Apply(func(point, r int, _ float64) float64 {
		return math.Sqrt(weights[point]) * s.ramps[r].slope(places.At(point, s.ramps[r].direction))
	}, basis)
	gram.SymOuterK(1, basis.T())
	for r, own := range s.ramps {
		for other := r; other < len(s.ramps); other++ {
			gram.SetSym(r, other, gram.At(r, other)*cosines.At(own.direction, s.ramps[other].direction))
		}
		for point, weight := range weights {
			sums.SetVec(r, sums.AtVec(r)+math.Sqrt(weight)*basis.At(point, r)*along.At(point, own.direction))
		}
	}
	s.shrink(&gram, sums.RawVector().Data)
	for point := range weights {
		for r, own := range s.ramps {
			floats.AddScaled(slopes.RawRowView(point), -s.multiples[r]*own.slope(places.At(point, own.direction)), s.directions.RawRowView(own.direction))
		}
	}
	residuals.Mul(slopes, s.directions.T())
	basis.Apply(func(point, r int, value float64) float64 {
		return math.Sqrt(weights[point]) * value * residuals.At(point, s.ramps[r].direction)
	}, basis)
	s.influences = basis
}

// shrink solves the normal equations under a heavy-tailed prior on each spline's rises, by reweighted ridge regression.
func (s *smoothed) shrink(gram *mat.SymDense, sums []float64) {
	penalised := mat.NewSymDense(len(s.ramps), nil)
	for range shrinkings {
		penalised.CopySym(gram)
		for r, own := range s.ramps {
			penalty, width, rise := 1e-6, max(0.01, own.high-own.low), float64(largeRise)
			if own.shrunk && s.multiples != nil {
				rise = math.Hypot(usualRise, s.multiples[r]*width)
			}
			if own.shrunk {
				penalty = width * width / (rise * rise)
			}
			penalised.SetSym(r, r, gram.At(r, r)+penalty)
		}
		s.gram.Factorize(penalised)
		s.multiples = s.solve(sums)
	}
}

func (s *smoothed) solve(sums []float64) []float64 {
	var solution mat.VecDense
	_ = s.gram.SolveVecTo(&solution, mat.NewVecDense(len(sums), sums)) // The penalties keep it regular.
	return solution.RawVector().Data
}

func (s *smoothed) log(coefficients []float64) (sum float64) {
	if slices.ContainsFunc(s.walls, func(w wall) bool { return w.excludes(coefficients) }) {
		return math.Inf(-1)
	}
	places := numeric.Times(s.directions, s.scores(coefficients))
	for r, own := range s.ramps {
		place, ends := places[own.direction], s.ranges[own.direction]
		if place < ends[0]-furthestBeyond || place > ends[1]+furthestBeyond {
			return math.Inf(-1)
		}
		sum += s.multiples[r] * own.value(place)
	}
	return sum + s.loose.Value(coefficients)
}

func (s *smoothed) work() float64 {
	return 1e-6 + 1e-9*float64(len(s.ramps)*(5+len(s.free)/2)) + s.loose.Work()
}

func (s *smoothed) fittingWork() float64 {
	ramps := float64(len(s.ramps))
	return 5e-10 * ramps * ramps * (float64(s.points) + shrinkings*ramps/3)
}

// errors are those of the sandwich estimator, with each design point as a cluster.
func (s *smoothed) errors(points, contrasts [][]float64) (errors []float64) {
	values := mat.NewDense(len(points), len(s.ramps), nil)
	for at, point := range points {
		places := numeric.Times(s.directions, s.scores(point))
		for r, own := range s.ramps {
			values.Set(at, r, own.value(places[own.direction]))
		}
	}
	// Residuals are smaller than errors by the share of the observations that the fit uses up.
	left := max(0.1, 1-float64(len(s.free)*(len(s.free)+7)/2)/float64(s.points*len(s.free)))
	for _, contrast := range contrasts {
		influences := numeric.Times(s.influences, s.solve(numeric.Times(values.T(), contrast)))
		errors = append(errors, floats.Norm(influences, 2)/math.Sqrt(left))
	}
	return errors
}
