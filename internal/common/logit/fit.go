package logit

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/numeric"
)

// Fit is the maximum of a design's likelihood, or its limit where there is none.
type Fit struct {
	// Coefficients is zero where a relation makes one redundant.
	Coefficients []float64
	// Free lists the coefficients that are left to vary once redundant ones are set aside.
	Free   []int
	LogLik float64
	// Collinear holds the relations that bind the statistics everywhere.
	Collinear []Relation
	// Divergence is nil if the maximum is finite.
	Divergence *Divergence
}

// Divergence is a direction in which the likelihood rises for ever, because it rules out
// options that no member took.
type Divergence struct {
	Direction []float64
	// Relations bind the statistics once those options are gone.
	Relations []Relation
	// Separate marks the relations that are extreme by themselves: one way along each raises no option.
	Separate []bool
	// Gone marks those options, group by group.
	Gone []bool
}

// ErrImpossible means that the fixed coefficients rule out an option that was taken.
var ErrImpossible = errors.New("the fixed coefficients rule out the data")

// Forbidding is the least size of a coefficient that stands in for an infinite one.
const Forbidding = 500

// Maximize fits the free coefficients. The others keep their values in start.
func Maximize(ctx context.Context, d *Design, start []float64, free []int) (*Fit, error) {
	fixed := slices.Clone(start)
	for _, c := range free {
		fixed[c] = 0
	}
	out, err := d.forbidden(fixed)
	if err != nil {
		return nil, err
	}
	fit := &Fit{}
	fit.Free, fit.Collinear = d.relations(free, out)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	fit.Coefficients = numeric.Moved(fixed, fit.Free, 1, numeric.Pick(start, fit.Free))
	if err := fit.climb(ctx, d, out); err != nil {
		return nil, err
	}
	if err := fit.findDivergence(ctx, d, out); err != nil || fit.Divergence == nil {
		return fit, err
	}
	for at, gone := range fit.Divergence.Gone {
		out[at] = out[at] || gone
	}
	for _, relation := range fit.Divergence.Relations {
		floats.AddScaled(fit.Coefficients, -fit.Coefficients[relation.Statistic], relation.Null())
	}
	return fit, fit.climb(ctx, d, out)
}

// forbidden marks the options that infinite fixed coefficients rule out. A coefficient
// that is large only because its statistic has small units rules out none.
func (d *Design) forbidden(fixed []float64) ([]bool, error) {
	infinite := make([]float64, len(fixed))
	for c, coefficient := range fixed {
		if math.Abs(coefficient) >= Forbidding {
			infinite[c] = coefficient
		}
	}
	out, scores := make([]bool, len(d.counts)), make([]float64, d.Options)
	for group := range d.Groups() {
		d.scores(scores, group, infinite)
		for option, count := range d.Counts(group) {
			if scores[option] < floats.Max(scores)-Forbidding/10 {
				if out[group*d.Options+option] = true; count > 0 {
					return nil, ErrImpossible
				}
			}
		}
	}
	return out, nil
}

// climb runs Newton's method. Under divergence it stops where the gain has become negligible.
func (f *Fit) climb(ctx context.Context, d *Design, out []bool) error {
	// Log-odds must not leap so far that the information vanishes. A climb that has come a long way
	// may go as far again, or it would never rule out the options that it lowers only a little.
	const longestSwing = 8
	latest := f.Coefficients
	maximum, err := numeric.Newton{
		Evaluate: func(coefficients []float64) numeric.Evaluation {
			latest = coefficients
			return d.evaluate(coefficients, out, true)
		},
		Free: f.Free, Tolerance: 1e-9,
		Damping: func(step []float64) float64 {
			swing := d.typicalSwing(step)
			if swing <= longestSwing {
				return 1
			}
			return min(1, max(longestSwing, d.typicalSwing(numeric.Minus(latest, f.Coefficients)))/swing)
		},
	}.From(ctx, f.Coefficients)
	f.Coefficients, f.LogLik = maximum.At, maximum.Value
	return err
}

// typicalSwing is the root mean square change of the options' scores under a step.
func (d *Design) typicalSwing(step []float64) float64 {
	scores, squares := make([]float64, d.Options), 0.0
	for group := range d.Groups() {
		d.scores(scores, group, step)
		squares += floats.Dot(scores, scores)
	}
	return math.Sqrt(squares / float64(d.Groups()))
}
