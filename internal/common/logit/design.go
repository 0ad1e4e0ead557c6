// Package logit fits conditional logit models exactly, and says why when no finite or
// unique estimate exists. It serves pseudolikelihoods and models whose pairs are independent.
package logit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
)

// Design is a list of groups. Each member of a group takes one of its options. Option 0
// adds nothing to the statistics, and each other adds its own change.
type Design struct {
	Dim int
	// Options counts each group's options: 2 for a tie, 4 for a pair's two arcs.
	Options int
	// Sampled is set if some groups stand for others that were left out.
	Sampled bool
	changes []float64
	counts  []float64
}

// Add appends a group, given the changes of its options from 1 up, and returns its number.
func (d *Design) Add(changes []float64) int {
	d.changes = append(d.changes, changes...)
	d.counts = append(d.counts, make([]float64, d.Options)...)
	return d.Groups() - 1
}

// Clear removes the groups, and keeps their room.
func (d *Design) Clear() { d.changes, d.counts = d.changes[:0], d.counts[:0] }

// Groups is the number of groups.
func (d *Design) Groups() int { return len(d.counts) / d.Options }

// Counts returns how many of a group's members took each option. The caller may change it.
func (d *Design) Counts(group int) []float64 { return d.counts[group*d.Options:][:d.Options] }

// Change returns what an option from 1 up adds to the statistics.
func (d *Design) Change(group, option int) []float64 {
	return d.changes[(group*(d.Options-1)+option-1)*d.Dim:][:d.Dim]
}

// Changes returns those of all a group's options, as Add takes them.
func (d *Design) Changes(group int) []float64 {
	width := (d.Options - 1) * d.Dim
	return d.changes[group*width:][:width]
}

// Members is the number of members in all groups.
func (d *Design) Members() float64 { return floats.Sum(d.counts) }

// scores fills dst with each option's change times a vector.
func (d *Design) scores(dst []float64, group int, vector []float64) {
	dst[0] = 0
	for option := 1; option < d.Options; option++ {
		sum := 0.0
		for s, change := range d.Change(group, option) {
			sum += change * vector[s]
		}
		dst[option] = sum
	}
}

// Probabilities returns those of a group's options.
func (d *Design) Probabilities(group int, coefficients []float64) []float64 {
	chances := make([]float64, d.Options)
	d.probabilities(chances, group, coefficients, nil)
	return chances
}

// probabilities fills dst with those of a group's options, and returns the log-likelihood
// of its counts. Options that are ruled out, group by group in out, get none.
func (d *Design) probabilities(dst []float64, group int, coefficients []float64, out []bool) float64 {
	d.scores(dst, group, coefficients)
	best := -1
	for option := range dst {
		if out != nil && out[group*d.Options+option] {
			dst[option] = math.Inf(-1)
		} else if best < 0 || dst[option] > dst[best] {
			best = option
		}
	}
	top, others, members, loglik := dst[best], 0.0, 0.0, 0.0
	for option, count := range d.Counts(group) {
		if count > 0 {
			members, loglik = members+count, loglik+count*(dst[option]-top)
		}
		if option != best {
			dst[option] = math.Exp(dst[option] - top)
			others += dst[option]
		}
	}
	dst[best] = 1
	for option := range dst {
		dst[option] /= 1 + others
	}
	return loglik - members*math.Log1p(others)
}

// Evaluate returns the log-likelihood, its gradient and the information.
func (d *Design) Evaluate(coefficients []float64) numeric.Evaluation {
	return d.evaluate(coefficients, nil, true)
}

// Value returns the log-likelihood alone.
func (d *Design) Value(coefficients []float64) (loglik float64) {
	chances := make([]float64, d.Options)
	for group := range d.Groups() {
		loglik += d.probabilities(chances, group, coefficients, nil)
	}
	return loglik
}

// Work forecasts the CPU seconds of Value.
func (d *Design) Work() float64 { return 1e-9 * float64(d.Groups()*(d.Options-1)*(50+d.Dim)) }

// AddScore adds a multiple of Evaluate's gradient, at a fraction of its cost. The design must have two options.
func (d *Design) AddScore(score []float64, scale float64, coefficients []float64) {
	score, coefficients = score[:d.Dim], coefficients[:d.Dim]
	for group := range d.Groups() {
		change, logOdds := d.changes[group*d.Dim:][:d.Dim], 0.0
		for s, value := range change {
			logOdds += value * coefficients[s]
		}
		untied, tied := d.counts[2*group], d.counts[2*group+1]
		residual := scale * (tied - (tied+untied)/(1+math.Exp(-logOdds)))
		for s, value := range change {
			score[s] += residual * value
		}
	}
}

// evaluate weighs each group's information by its members, or else equally.
func (d *Design) evaluate(coefficients []float64, out []bool, byMembers bool) numeric.Evaluation {
	loglik, gradient, sums := 0.0, make([]float64, d.Dim), make([]float64, d.Dim*d.Dim)
	chances, difference := make([]float64, d.Options), make([]float64, d.Dim)
	for group := range d.Groups() {
		loglik += d.probabilities(chances, group, coefficients, out)
		counts := d.Counts(group)
		weight := 1.0
		if byMembers {
			weight = floats.Sum(counts)
		}
		// Summing over pairs of options loses no digits when one of them is nearly certain.
		for a := 1; a < d.Options; a++ {
			for b := range a {
				change := d.Change(group, a)
				if b > 0 {
					change = floats.SubTo(difference, change, d.Change(group, b))
				}
				addOuter(gradient, sums, change, counts[a]*chances[b]-counts[b]*chances[a], weight*chances[a]*chances[b])
			}
		}
	}
	return numeric.Evaluation{At: coefficients, Value: loglik, Gradient: gradient, Curvature: mat.NewSymDense(d.Dim, sums)}
}

// addOuter adds multiples of x to the gradient and of x xᵀ to the upper triangle of sums.
func addOuter(gradient, sums, x []float64, slope, curvature float64) {
	dim := len(x)
	for i, value := range x {
		if value == 0 {
			continue
		}
		gradient[i] += slope * value
		row, scaled := sums[i*dim+i:(i+1)*dim], curvature*value
		for j, other := range x[i:][:len(row)] {
			row[j] += scaled * other
		}
	}
}

// Clone returns a design that can grow apart from this one.
func (d *Design) Clone() *Design {
	return &Design{d.Dim, d.Options, d.Sampled, slices.Clone(d.changes), slices.Clone(d.counts)}
}

// SmallestDrop is the least, other than zero, by which an option lies lower along a direction
// than the one most taken in its group.
func (d *Design) SmallestDrop(direction []float64) float64 {
	smallest := math.Inf(1)
	d.eachRise(slices.Repeat([]bool{true}, len(d.counts)), direction, func(_ int, rise float64) {
		if rise < -1e-6 {
			smallest = min(smallest, -rise)
		}
	})
	return smallest
}
