package mcmc

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Series is one quantity as recorded by one or more chains, at one interval.
type Series [][]float64

// Len is the number of values in all chains.
func (s Series) Len() int {
	n := 0
	for _, chain := range s {
		n += len(chain)
	}
	return n
}

// Mean is the mean over all chains.
func (s Series) Mean() float64 {
	sum := 0.0
	for _, chain := range s {
		sum += floats.Sum(chain)
	}
	return sum / float64(s.Len())
}

// centred subtracts the common mean, so chains that disagree look correlated.
func (s Series) centred() Series {
	mean, centred := s.Mean(), make(Series, len(s))
	for c, chain := range s {
		centred[c] = append([]float64(nil), chain...)
		floats.AddConst(-mean, centred[c])
	}
	return centred
}

// lagProducts sums the products of values that lie lag apart.
func (s Series) lagProducts(lag int) float64 {
	sum := 0.0
	for _, chain := range s {
		if lag < len(chain) {
			sum += floats.Dot(chain[lag:], chain[:len(chain)-lag])
		}
	}
	return sum
}

// Autocorrelation returns the correlations at lags 0 to lags-1; NaN if nothing varies.
func (s Series) Autocorrelation(lags int) []float64 {
	centred, correlations := s.centred(), make([]float64, lags)
	variance := centred.lagProducts(0)
	for lag := range correlations {
		correlations[lag] = centred.lagProducts(lag) / variance
	}
	return correlations
}

// VarianceAndTime returns the variance and the integrated autocorrelation time, which is the
// number of draws that tell as much as one independent draw. It sums pairs of lags while
// they stay positive and falling (Geyer 1992), and never claims less than 1.
func (s Series) VarianceAndTime() (variance, time float64) {
	centred, mean := s.centred(), s.Mean()
	squares := centred.lagProducts(0)
	// Rounding leaves a trace of variance in a constant.
	if variance = squares / float64(s.Len()); variance <= 1e-20*mean*mean {
		return 0, 1
	}
	sum, pair := 0.0, math.Inf(1)
	for lag := 0; pair > 0; lag += 2 {
		pair = min(pair, centred.lagProducts(lag)+centred.lagProducts(lag+1))
		sum += max(0, pair)
	}
	return variance, max(1, 2*sum/squares-1)
}

// EffectiveSize is the number of independent draws that would give as good a mean.
func (s Series) EffectiveSize() float64 {
	_, time := s.VarianceAndTime()
	return float64(s.Len()) / time
}

// MeanError is the Monte Carlo standard error of Mean.
func (s Series) MeanError() float64 {
	variance, time := s.VarianceAndTime()
	return math.Sqrt(variance * time / float64(s.Len()))
}

// RHatLimit is the greatest R-hat of chains that agree.
const RHatLimit = 1.05

// RHat is the rank-normalised split R-hat of Vehtari and others (2021): the larger of those of
// the values and of their distances from the median. It nears 1 as chains agree. It is NaN if
// nothing varies, and infinite if only the chains' levels do.
func (s Series) RHat() float64 {
	var halves Series
	for _, chain := range s {
		halves = append(halves, chain[:len(chain)/2], chain[len(chain)-len(chain)/2:])
	}
	sorted := make([]placed, 0, halves.Len())
	for place, value := range slices.Concat(halves...) {
		sorted = append(sorted, placed{value, place})
	}
	slices.SortFunc(sorted, func(a, b placed) int { return cmp.Compare(a.value, b.value) })
	// Values that differ only by rounding share a rank.
	rounding := 1e-10 * max(-sorted[0].value, sorted[len(sorted)-1].value)
	bulk := normalScores(sorted, rounding, len(halves[0])).varianceRatio()
	tail := normalScores(fromMedian(sorted), rounding, len(halves[0])).varianceRatio()
	if tail > bulk {
		return math.Sqrt(tail)
	}
	return math.Sqrt(bulk)
}

// placed is a value with its place in a series.
type placed struct {
	value float64
	place int
}

// fromMedian turns an even number of sorted values into their sorted distances from the median.
func fromMedian(sorted []placed) []placed {
	below, above := len(sorted)/2-1, len(sorted)/2
	median, distances := (sorted[below].value+sorted[above].value)/2, make([]placed, len(sorted))
	for at := range distances {
		if above == len(sorted) || below >= 0 && median-sorted[below].value < sorted[above].value-median {
			distances[at], below = placed{median - sorted[below].value, sorted[below].place}, below-1
		} else {
			distances[at], above = placed{sorted[above].value - median, sorted[above].place}, above+1
		}
	}
	return distances
}

// normalScores gives each place the normal quantile of its value's rank, with ties averaged, in chains of some length.
func normalScores(sorted []placed, rounding float64, length int) Series {
	scores := make([]float64, len(sorted))
	for first, end := 0, 0; first < len(sorted); first = end {
		for end = first + 1; end < len(sorted) && sorted[end].value-sorted[first].value <= rounding; {
			end++
		}
		rank := float64(first+1+end) / 2
		score := distuv.UnitNormal.Quantile((rank - 3.0/8) / (float64(len(sorted)) + 1.0/4))
		for _, tied := range sorted[first:end] {
			scores[tied.place] = score
		}
	}
	return slices.Collect(slices.Chunk(scores, length))
}

// varianceRatio sets the variance of all chains together against that within them.
func (s Series) varianceRatio() float64 {
	means, within := make([]float64, len(s)), 0.0
	for c, chain := range s {
		if means[c] = chain[0]; floats.Min(chain) < floats.Max(chain) {
			mean, variance := stat.MeanVariance(chain, nil)
			means[c], within = mean, within+variance/float64(len(s))
		}
	}
	length := float64(len(s[0]))
	return (length-1)/length + stat.Variance(means, nil)/within
}
