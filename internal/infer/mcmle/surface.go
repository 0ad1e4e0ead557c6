package mcmle

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/existence"
	"ergmlab/internal/infer/importance"
	"ergmlab/internal/mcmc"
)

// surface is the log-likelihood, up to a constant, as far as some draws reveal it.
type surface struct {
	*Estimator
	// whole holds every draw, and pool those on the problem's face. pool is nil if none is.
	whole, pool *importance.Pool
	// wholeCompletions and completions are the same for the unobserved pairs, if there are any.
	wholeCompletions, completions *importance.Pool
	// aim, if set, takes the place of the data: it is what the centred statistics should average.
	aim []float64
	// metric measures how far the draws must be reweighted for a step in the coefficients.
	metric *mat.SymDense
}

func (e *Estimator) onFace(pool *importance.Pool) *importance.Pool {
	if e.Face == nil {
		return pool
	}
	level := e.Face.Height(pool.Centre)
	return pool.Where(func(row []float64) bool {
		return math.Abs(level+floats.Dot(e.Face.Divergence.Direction, row)) <= existence.Tolerance
	})
}

func (e *Estimator) beyondFace(draws *mcmc.Draws) (err error) {
	if e.Face != nil {
		draws.Map(func(row []float64) float64 {
			if e.Face.Height(row) > existence.Tolerance {
				err = &BeyondFace{row}
			}
			return 0
		})
	}
	return err
}

func (s *surface) addConditional(chains *mcmc.Chains) {
	if chains != nil && s.aim == nil {
		s.wholeCompletions = importance.NewPool(s.Observed, importance.SourceOf(chains))
		s.completions = s.onFace(s.wholeCompletions)
	}
}

// data is the log-likelihood's numerator, less coefficients · Observed.
func (s *surface) data(ctx context.Context, coefficients []float64) numeric.Evaluation {
	e := numeric.Evaluation{At: coefficients, Gradient: make([]float64, len(coefficients)), Curvature: mat.NewSymDense(len(coefficients), nil)}
	switch profiled, isProfiled := s.Model.(family.Profiled); {
	case s.aim != nil:
		e.Value, e.Gradient = floats.Dot(coefficients, s.aim), s.aim
	case s.completions != nil:
		given := s.completions.At(coefficients)
		e.Value, e.Gradient = given.LogNormalizer, given.Mean
		e.Curvature.ScaleSym(-1, given.Covariance())
	case isProfiled:
		e = profiled.Profile(ctx, coefficients)
		e.Value, e.Gradient = e.Value-floats.Dot(coefficients, s.Observed), numeric.Minus(e.Gradient, s.Observed)
	}
	return e
}

func (s *surface) evaluate(ctx context.Context, coefficients []float64) numeric.Evaluation {
	e, fitted := s.data(ctx, coefficients), s.pool.At(coefficients)
	e.Value, e.Gradient = e.Value-fitted.LogNormalizer, numeric.Minus(e.Gradient, fitted.Mean)
	e.Curvature = numeric.PlusSquare(e.Curvature, 1, fitted.Covariance())
	if s.Prior != nil {
		return e.Plus(s.Prior(coefficients))
	}
	return e
}

// maximize runs Newton's method from a point, less a penalty on the distance from it. It gives
// up beyond the furthest distance.
func (s *surface) maximize(ctx context.Context, from []float64, penalty, furthest float64) numeric.Maximum {
	maximum, _ := numeric.Newton{
		Evaluate: func(coefficients []float64) numeric.Evaluation {
			e, step := s.evaluate(ctx, coefficients), numeric.Minus(coefficients, from)
			if penalty > 0 {
				pull := numeric.Times(s.metric, step)
				e.Value, e.Gradient = e.Value-penalty*floats.Dot(pull, step)/2, numeric.Plus(e.Gradient, -penalty, pull)
				e.Curvature = numeric.PlusSquare(e.Curvature, penalty, s.metric)
			}
			return e
		},
		Free: s.Free, Allowed: s.Model.Finite, Tolerance: 1e-7,
		Damping: func(step []float64) float64 { return min(1, furthest/s.length(step)) },
		Abandon: func(coefficients []float64) bool { return s.length(numeric.Minus(coefficients, from)) > furthest },
	}.From(ctx, from) // The chains will see that the context has ended.
	return maximum
}

func (s *surface) length(step []float64) float64 {
	return math.Sqrt(max(0, numeric.Quadratic(s.metric, step)))
}

// trustRegion is how far a step may go. It grows while steps keep their direction.
type trustRegion struct {
	radius float64
	last   []float64
	turned bool
}

// step returns the maximum if the draws can be trusted to show it. Otherwise it returns the
// point to draw at next: the maximum under a penalty that keeps it within the trust region.
func (s *surface) step(ctx context.Context, from []float64, region *trustRegion) ([]float64, *solution) {
	if s.wholeCompletions != nil && s.completions == nil {
		return numeric.Plus(from, 1, s.Face.Divergence.Direction), nil
	}
	maximum := s.maximize(ctx, from, 0, 2*trustedDistance)
	if maximum.Covariance != nil && s.trusts(from, maximum) {
		return maximum.At, s.solve(from, maximum)
	}
	// Beyond the draws' hull the surface is level, and the penalty alone then gives Newton's step.
	penalty := 1.0
	maximum = s.maximize(ctx, from, penalty, math.Inf(1))
	for tries := 0; s.length(numeric.Minus(maximum.At, from)) < region.radius/2 && tries < 4; tries++ {
		penalty /= 3
		bolder := s.maximize(ctx, from, penalty, region.radius)
		if bolder.Covariance == nil || s.pool.At(bolder.At).EffectiveRows() < leastRows/2 {
			break
		}
		maximum = bolder
	}
	step := numeric.Minus(maximum.At, from)
	if region.last != nil {
		cosine := floats.Dot(region.last, numeric.Times(s.metric, step)) / (s.length(region.last) * s.length(step))
		if region.turned = cosine < 0; region.turned {
			region.radius = max(region.radius/2, trustedDistance/4)
		} else if cosine > 0.5 && s.length(step) > region.radius {
			region.radius *= 2
		}
	}
	region.last = step
	return s.wellInside(from, numeric.Plus(from, min(1, region.radius/s.length(step)), step), maximum.Pinned), nil
}

func (s *surface) trusts(from []float64, maximum numeric.Maximum) bool {
	return s.length(numeric.Minus(maximum.At, from)) <= trustedDistance && s.pool.At(maximum.At).EffectiveRows() >= leastRows &&
		floats.Equal(s.wellInside(from, maximum.At, maximum.Pinned), maximum.At)
}

// wellInside shortens a move so that it leaves a third of the way to the edge of the finite region,
// where variances can have no bound. A coefficient may rest on an edge at which they have one:
// at zero, where its term is absent, or where its pairs are independent.
func (s *surface) wellInside(from, to []float64, pinned []int) []float64 {
	beyond := numeric.Between(from, to, 1.5)
	for _, c := range pinned {
		if to[c] == 0 || !s.description.Statistics[c].Dependent {
			beyond[c] = to[c]
		}
	}
	if s.Model.Finite(beyond) {
		return to
	}
	return numeric.Between(from, numeric.Within(s.Model.Finite, from, numeric.Between(from, to, 1.5)), 1/1.5)
}

// solution is the maximum of a surface.
type solution struct {
	*surface
	numeric.Maximum
	fitted           *importance.Weighted
	spread, variance *mat.SymDense
	// errors holds, for each moving coefficient, each source's share of its Monte Carlo error.
	// The completions' share comes last.
	errors map[int]mcmc.Errors
	// distance is how far the draws were reweighted.
	distance float64

	worthMoving bool
	extreme     *family.Extreme
	// density is worked out when it is first asked for.
	density func() *Density
}

func (s *surface) solve(from []float64, maximum numeric.Maximum) *solution {
	found := &solution{
		surface: s, Maximum: maximum, fitted: s.pool.At(maximum.At), variance: maximum.Covariance,
		errors: map[int]mcmc.Errors{}, distance: s.length(numeric.Minus(maximum.At, from)),
	}
	found.spread, found.density = found.fitted.Covariance(), sync.OnceValue(found.smoothedDensity)
	if taper := s.description.Taper; taper != nil {
		found.variance = taperedVariance(maximum.Covariance, found.spread, taper, s.Free)
	}
	var given *importance.Weighted
	if s.completions != nil {
		given = s.completions.At(maximum.At)
	}
	for _, c := range numeric.Without(s.Free, maximum.Pinned) {
		direction := mat.Col(nil, c, maximum.Covariance)
		if found.errors[c] = found.fitted.ErrorsAlong(direction); given != nil {
			found.errors[c] = append(found.errors[c], given.ErrorsAlong(direction)...)
		}
	}
	return found
}

// taperedVariance allows for the taper's centre moving with the data, which takes from each
// change in the natural parameters the part that 2T times the change in the means accounts for.
func taperedVariance(inverseInformation, spread *mat.SymDense, taper *family.Taper, free []int) *mat.SymDense {
	var response mat.Dense
	response.Mul(taper.Curvature(), spread)
	response.Apply(func(i, j int, value float64) float64 {
		switch {
		case !slices.Contains(free, i):
			return 0
		case i == j:
			return 1 - value
		}
		return -value
	}, &response)
	return numeric.Sandwich(&response, inverseInformation)
}

// levelCoefficient returns a coefficient in which the likelihood of partly observed data has
// all but levelled off, or -1. Such a likelihood can rise for ever, and a search then stops
// wherever the slope is lost in noise.
func (s *solution) levelCoefficient() int {
	if s.completions == nil || len(s.Free) == 0 || s.Prior != nil {
		return -1
	}
	expected := numeric.Invert(numeric.PickSquare(s.Information, s.Free))
	for at, c := range s.Free {
		if s.Covariance == nil || expected == nil || s.Covariance.At(c, c) > levelFactor*levelFactor*expected.At(at, at) && !s.peaksIn(c) {
			return c
		}
	}
	return -1
}

// peaksIn reports whether the likelihood of partly observed data is seen to fall on both sides of a
// coefficient's estimate, by at least half of what its standard error says.
func (s *solution) peaksIn(c int) bool {
	// It is looked at as many standard errors away as the draws allow, between these.
	const fewestErrors, mostErrors = 0.4, 1.25
	logLik := func(at []float64) float64 { return s.completions.At(at).LogNormalizer - s.pool.At(at).LogNormalizer }
	oneError := numeric.Scaled(1/math.Sqrt(s.Covariance.At(c, c)), mat.Col(nil, c, s.Covariance))
	errors := min(mostErrors, trustedDistance/math.Sqrt(numeric.Quadratic(s.spread, oneError)))
	higherSide := max(logLik(numeric.Plus(s.At, errors, oneError)), logLik(numeric.Plus(s.At, -errors, oneError)))
	return errors >= fewestErrors && logLik(s.At)-higherSide > errors*errors/4
}

func (s *solution) result() *Result {
	result := &Result{
		Maximum: s.Maximum, Variance: s.variance, MCErrors: make([]float64, len(s.At)),
		Mean: numeric.Plus(s.Observed, 1, s.fitted.Mean), Spread: s.spread, NullLogLik: math.NaN(), LogNormalizer: math.NaN(), Outward: true,
	}
	if c := s.levelCoefficient(); c >= 0 {
		result.Level = &mcmc.Failure{Cause: mcmc.Level, Statistic: c, Coefficients: s.At}
	}
	for c, errors := range s.errors {
		result.MCErrors[c] = errors.Ratio()
	}
	return result
}
