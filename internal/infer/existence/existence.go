// Package existence settles which coefficients of a model have a finite and unique estimate.
//
// They all do when the observed statistics lie inside the convex hull of those that the support
// allows, that is, when other networks differ from the observed one in every direction. Each
// such difference is an option that a logit model did not take, so the logit fit finds the
// linear relations among them and any direction in which none goes further.
package existence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/mcmc"
)

// Tolerance is how far from a face, in its own units, a network still counts as on it.
const Tolerance = 1e-5

// Finding says which coefficients are free, redundant or infinite. A diverging direction is
// scaled so that networks which fall short along it do so by about 1 or more.
type Finding struct {
	*logit.Fit
	// Centre holds the statistics that were judged.
	Centre []float64
	// Cleared is set if networks beyond the neighbours freed a coefficient or overturned an earlier finding.
	// The pseudolikelihood then has no maximum to start from.
	Cleared bool
	// Variation, if chains were run, is a covariance of the statistics that is positive wherever they varied.
	Variation *mat.SymDense
}

// Evidence is a set of networks, as differences from a centre.
type Evidence struct {
	centre []float64
	// fixed holds the coefficients that are not estimated, and first guesses at the others.
	fixed      []float64
	candidates []int
	neighbours *logit.Design
	others     [][]float64
}

// NewEvidence starts from the networks next to the centre, which may be nil.
func NewEvidence(centre, guess []float64, candidates []int, neighbours *logit.Design) *Evidence {
	if neighbours == nil {
		neighbours = &logit.Design{Dim: len(centre), Options: 2}
	}
	return &Evidence{centre: centre, fixed: guess, candidates: candidates, neighbours: neighbours}
}

// Sampled reports whether some of the neighbours were left out.
func (e *Evidence) Sampled() bool { return e.neighbours.Sampled }

// Add records the statistics of a network, unless an infinite offset rules it out.
func (e *Evidence) Add(statistics []float64) {
	difference, ruledOut := numeric.Minus(statistics, e.centre), 0.0
	for s, value := range difference {
		if math.Abs(value) < 1e-9*(1+math.Abs(e.centre[s])) {
			difference[s] = 0
		}
		if math.Abs(e.fixed[s]) >= logit.Forbidding && !slices.Contains(e.candidates, s) {
			ruledOut += e.fixed[s] * difference[s]
		}
	}
	if ruledOut > -logit.Forbidding/10 && floats.Norm(difference, 1) > 0 {
		e.others = append(e.others, difference)
	}
}

// AddDraws records a few hundred of some draws.
func (e *Evidence) AddDraws(draws *mcmc.Draws) {
	const wanted = 400
	for row := range slices.Chunk(slices.Concat(draws.Thinned(1+draws.Count()/wanted).Chains...), draws.Dim) {
		e.Add(row)
	}
}

// Judge fits the logit model to all the evidence.
func (e *Evidence) Judge(ctx context.Context) (*Finding, error) {
	design, start := e.neighbours, e.fixed
	if len(e.others) > 0 {
		design = design.Clone()
		e.addOthers(design)
		// Finite offsets say nothing of existence, and could make a far network look ruled out.
		start = slices.Clone(start)
		for s := range start {
			if math.Abs(start[s]) < logit.Forbidding || slices.Contains(e.candidates, s) {
				start[s] = 0
			}
		}
	}
	fit, err := logit.Maximize(ctx, design, start, e.candidates)
	if err != nil {
		return nil, err
	}
	if d := fit.Divergence; d != nil {
		d.Direction = e.balanced(d)
	}
	return &Finding{Fit: fit, Centre: e.centre, Cleared: len(e.others) > 0}, nil
}

// balanced scales the direction. If its parts each stand alone it scales each, since chains
// that are held gently by one part could otherwise be walled in by another.
func (e *Evidence) balanced(d *logit.Divergence) []float64 {
	sum := make([]float64, len(d.Direction))
	for at, relation := range d.Relations {
		part := numeric.Scaled(d.Direction[relation.Statistic], relation.Null())
		if !d.Separate[at] && d.Direction[relation.Statistic] != 0 {
			return numeric.Scaled(1/e.smallestDrop(d.Direction), d.Direction)
		}
		floats.AddScaled(sum, 1/e.smallestDrop(part), part)
	}
	return sum
}

// addOthers scales each difference to a like size, since only its direction matters.
func (e *Evidence) addOthers(design *logit.Design) {
	// A statistic's unit is its least change, unless that is lost beside its typical one.
	const finest = 100
	units := make([]float64, len(e.centre))
	for s := range units {
		least, sum := math.Inf(1), 0.0
		for _, row := range e.others {
			if size := math.Abs(row[s]); size > 0 {
				least, sum = min(least, size), sum+size
			}
		}
		units[s] = max(least, sum/float64(len(e.others))/finest)
	}
	changes := make([]float64, (design.Options-1)*design.Dim)
	for _, row := range e.others {
		size := 0.0
		for s, value := range row {
			size = max(size, math.Abs(value)/units[s])
		}
		floats.ScaleTo(changes[:design.Dim], 1/size, row)
		design.Counts(design.Add(changes))[0] = 1
	}
}

func (e *Evidence) smallestDrop(direction []float64) float64 {
	smallest := e.neighbours.SmallestDrop(direction)
	for _, row := range e.others {
		if drop := -floats.Dot(row, direction); drop > 1e-6 {
			smallest = min(smallest, drop)
		}
	}
	return smallest
}

// AllFree reports whether no candidate is redundant or infinite.
func (f *Finding) AllFree() bool { return len(f.Collinear) == 0 && f.Divergence == nil }

// Relations lists those that hold everywhere, and then those that hold in the limit.
func (f *Finding) Relations() []logit.Relation {
	if f.Divergence == nil {
		return f.Collinear
	}
	return slices.Concat(f.Collinear, f.Divergence.Relations)
}

// Height is how far some statistics lie beyond the face of a divergence; 0 without one.
func (f *Finding) Height(statistics []float64) float64 {
	if f.Divergence == nil {
		return 0
	}
	return floats.Dot(f.Divergence.Direction, numeric.Minus(statistics, f.Centre))
}

// Reduced returns coefficients that give the same distribution, in the limit if there is one,
// with zeros for the statistics that others determine.
func (f *Finding) Reduced(coefficients []float64) []float64 {
	for _, relation := range f.Relations() {
		coefficients = numeric.Plus(coefficients, -coefficients[relation.Statistic], relation.Null())
	}
	return coefficients
}

// Finite returns the finding with its diverging coefficients set free.
func (f *Finding) Finite() *Finding {
	if f.Divergence == nil {
		return f
	}
	fit := *f.Fit
	for _, relation := range f.Divergence.Relations {
		fit.Free = append(slices.Clone(fit.Free), relation.Statistic)
	}
	slices.Sort(fit.Free)
	fit.Divergence = nil
	return &Finding{Fit: &fit, Centre: f.Centre, Cleared: true, Variation: f.Variation}
}

// SameFace reports whether two findings are of one face: each centre lies within its own, so
// they are if each also lies on the other's.
func (f *Finding) SameFace(other *Finding) bool {
	return len(f.Free) == len(other.Free) && math.Abs(f.Height(other.Centre)) <= Tolerance && math.Abs(other.Height(f.Centre)) <= Tolerance
}
