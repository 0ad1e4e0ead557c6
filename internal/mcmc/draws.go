package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
)

// Draws holds the statistics that some chains recorded under one distribution.
type Draws struct {
	Dim int
	// Interval is the number of steps between records.
	Interval int
	// Chains holds each chain's records, one after another.
	Chains  [][]float64
	Origins []family.Origin
}

// Measured is a value with its Monte Carlo standard error.
type Measured struct{ Value, Error float64 }

// Add adds an independent measurement.
func (m *Measured) Add(other Measured) {
	m.Value, m.Error = m.Value+other.Value, math.Hypot(m.Error, other.Error)
}

// Series returns one statistic.
func (d *Draws) Series(statistic int) Series {
	return d.Map(func(row []float64) float64 { return row[statistic] })
}

// Along returns a linear combination of the statistics.
func (d *Draws) Along(direction []float64) Series {
	return d.Map(func(row []float64) float64 { return floats.Dot(direction, row) })
}

// Map returns a function of each record, computed in order.
func (d *Draws) Map(f func(row []float64) float64) Series {
	series := make(Series, len(d.Chains))
	for c, records := range d.Chains {
		series[c] = make([]float64, len(records)/d.Dim)
		for at := range series[c] {
			series[c][at] = f(records[at*d.Dim:][:d.Dim])
		}
	}
	return series
}

// Rewritten replaces each record by one of so many values.
func (d *Draws) Rewritten(dim int, rewrite func(row []float64) []float64) *Draws {
	other := d.eachChain(func(records []float64) []float64 {
		rewritten := make([]float64, 0, len(records)/d.Dim*dim)
		for row := range slices.Chunk(records, d.Dim) {
			rewritten = append(rewritten, rewrite(row)...)
		}
		return rewritten
	})
	other.Dim = dim
	return other
}

// From drops each chain's first records.
func (d *Draws) From(record int) *Draws {
	return d.eachChain(func(records []float64) []float64 { return slices.Clip(records[min(len(records), record*d.Dim):]) })
}

// Thinned keeps every stride-th record of each chain, counting back from its last.
func (d *Draws) Thinned(stride int) *Draws {
	thin := d.eachChain(func(records []float64) (kept []float64) {
		for at := max(0, len(records)/d.Dim-1) % stride * d.Dim; at < len(records); at += stride * d.Dim {
			kept = append(kept, records[at:at+d.Dim]...)
		}
		return kept
	})
	thin.Interval *= stride
	return thin
}

// AtMost thins the records to about so many in all, if there are more.
func (d *Draws) AtMost(records int) *Draws { return d.Thinned(1 + (d.Count()-1)/records) }

func (d *Draws) eachChain(f func(records []float64) []float64) *Draws {
	other := *d
	other.Chains = make([][]float64, len(d.Chains))
	for c, records := range d.Chains {
		other.Chains[c] = f(records)
	}
	return &other
}

// Count is the number of records of all chains.
func (d *Draws) Count() int { return Series(d.Chains).Len() / d.Dim }

// Steps is the number of steps that the records span.
func (d *Draws) Steps() float64 { return float64(d.Count()) * float64(d.Interval) }

// Slowest returns the statistic with the longest autocorrelation time, and that time in steps.
func (d *Draws) Slowest() (statistic int, steps float64) {
	statistic, time := d.worst(func(s Series) float64 {
		_, time := s.VarianceAndTime()
		return time
	})
	return statistic, time * float64(d.Interval)
}

// RHat returns the statistic on which the chains agree least, and its R-hat.
func (d *Draws) RHat() (statistic int, rHat float64) { return d.worst(Series.RHat) }

func (d *Draws) worst(measure func(Series) float64) (statistic int, largest float64) {
	largest = 1
	for s := range d.Dim {
		if value := measure(d.Series(s)); value > largest {
			statistic, largest = s, value
		}
	}
	return statistic, largest
}

// Moments returns the mean and covariance of the records.
func (d *Draws) Moments() ([]float64, *mat.SymDense) {
	rows := mat.NewDense(d.Count(), d.Dim, slices.Concat(d.Chains...))
	weights := slices.Repeat([]float64{1 / float64(d.Count())}, d.Count())
	mean := numeric.Times(rows.T(), weights)
	return mean, numeric.WeightedCovariance(rows, weights, mean)
}
