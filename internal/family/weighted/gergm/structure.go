package gergm

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/family/weighted/valued"
)

// shape is a sum of products of so many different weights, and so linear in each.
type shape struct {
	factors  float64
	directed bool
	// slope is what multiplies the weight from i to j.
	slope func(s *valued.State, i, j int) float64
}

var shapes = map[string]shape{
	"mutual":    {2, true, func(s *valued.State, i, j int) float64 { return s.In.Row(i)[j] }},
	"out2stars": {2, true, func(s *valued.State, i, j int) float64 { return s.Out.Sums[i] - s.At(i, j) }},
	"in2stars":  {2, true, func(s *valued.State, i, j int) float64 { return s.In.Sums[j] - s.At(i, j) }},
	"twostars":  {2, false, func(s *valued.State, i, j int) float64 { return s.Out.Sums[i] + s.Out.Sums[j] - 2*s.At(i, j) }},
	"ctriads":   {3, true, func(s *valued.State, i, j int) float64 { return floats.Dot(s.Out.Row(j), s.In.Row(i)) }},
	"ttriads": {3, false, func(s *valued.State, i, j int) float64 {
		sent := floats.Dot(s.Out.Row(i), s.Out.Row(j))
		if !s.Directed() {
			return 6 * sent
		}
		return sent + floats.Dot(s.In.Row(i), s.In.Row(j)) + floats.Dot(s.Out.Row(i), s.In.Row(j))
	}},
}

// total sums the shape. If slopes is not nil it receives each pair's, in the order of valued.EachPair.
func (h shape) total(s *valued.State, slopes []float64) (sum float64) {
	for i := range s.Size() {
		for j, x := range s.Out.Row(i) {
			if j > i || j < i && s.Directed() {
				slope := h.slope(s, i, j)
				if sum += x * slope; slopes != nil {
					slopes[0], slopes = slope, slopes[1:]
				}
			}
		}
	}
	return sum / h.factors
}

// structure is a shape damped by a power alpha, of its total or else of each weight.
type structure struct {
	shape
	name       string
	alpha      float64
	eachWeight bool
}

func (t structure) power(x float64) float64 { return math.Exp(t.alpha * math.Log(max(x, 0))) }

func (t structure) term(nodes int) valued.Term {
	term := valued.Linear(t.name, t.slope, func(s *valued.State) float64 { return t.total(s, nil) })
	term.Work = (t.factors - 2) * float64(nodes)
	if t.alpha == 1 {
		return term
	}
	const powerWork = 40
	if term.Work += powerWork; t.eachWeight {
		return valued.Transformed(term, t.power)
	}
	term.Degree, term.Count = 0, valued.Counting(func(s *valued.State) float64 { return t.power(t.total(s, nil)) })
	term.New = func(s *valued.State) valued.Evaluator {
		d := &damped{structure: t, state: s, sum: t.total(s, nil)}
		d.value, d.series[0] = t.power(d.sum), 1
		for order := 1; order < len(d.series); order++ {
			d.series[order] = d.series[order-1] * (t.alpha - float64(order-1)) / float64(order)
		}
		return d
	}
	return term
}

// differentiate returns the statistic, and fills slopes with its derivative in each
// quantile. quantiles lists those of the state.
func (t structure) differentiate(s *valued.State, quantiles, slopes []float64) float64 {
	if t.eachWeight && t.alpha != 1 {
		value := t.total(s.Map(t.power), slopes)
		for at, x := range quantiles {
			slopes[at] *= t.alpha * t.power(x) / x
		}
		return value
	}
	sum := t.total(s, slopes)
	floats.Scale(t.alpha*t.power(sum)/sum, slopes)
	return t.power(sum)
}

// damped follows a power of a shape's total.
type damped struct {
	structure
	state      *valued.State
	sum, value float64
	// factor is the shape's slope at the latest pair, and proposed the value after its latest change.
	factor, proposed float64
	tangent          [1]float64
	// series holds the binomial coefficients of alpha.
	series [8]float64
}

// powerAfter is the power once the sum has changed by so much. One weight seldom moves it by
// more than the series can follow to the last digit, at a fraction of a power's cost.
func (d *damped) powerAfter(change float64) float64 {
	x, c := change/d.sum, &d.series
	if !(math.Abs(x) < 1.0/48) {
		return d.power(d.sum + change)
	}
	square := x * x
	return d.value * (c[0] + c[1]*x + square*(c[2]+c[3]*x) + square*square*(c[4]+c[5]*x+square*(c[6]+c[7]*x)))
}

// Expand gives the tangent at the middle of the unit interval.
func (d *damped) Expand(i, j int) []float64 {
	d.factor, d.tangent[0] = d.slope(d.state, i, j), 0
	if change := d.factor * (0.5 - d.state.At(i, j)); d.sum+change > 0 {
		d.tangent[0] = d.alpha * d.powerAfter(change) / (d.sum + change) * d.factor
	}
	return d.tangent[:]
}

func (d *damped) Change(_, _ int, from, to float64, dst []float64) {
	d.proposed = d.powerAfter(d.factor * (to - from))
	dst[0] = d.proposed - d.value
}

func (d *damped) Moved(_, _ int, from, to float64) {
	d.sum, d.value = d.sum+d.factor*(to-from), d.proposed
}
