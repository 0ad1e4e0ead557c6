package loglik

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/numeric"
)

// chebyshev is Clenshaw and Curtis's rule, which reads only the means. In a large network a
// path spans hundreds of standard deviations, and the noise of hermite's variances would swamp theirs.
type chebyshev struct{ curve }

// suits reports whether the path is that long, by its speed at the ends.
func (c chebyshev) suits(ends []*node) bool {
	const deviations = 40
	speed := func(s *node) float64 { return math.Sqrt(numeric.Quadratic(s.covariance, c.velocity(s.position))) }
	return speed(ends[0])+speed(ends[1]) > 2*deviations
}

func (chebyshev) firstLines(_, _ *node) int { return usualLines }

func (c chebyshev) between(a, b *node) *node {
	return c.node((1 - math.Cos((math.Acos(1-2*a.position)+math.Acos(1-2*b.position))/2)) / 2)
}

// values returns the integrand at each node, with the means taken from the first node's. A statistic that
// the curve holds still then adds nothing, however sharply its coefficient turns.
func (c chebyshev) values(nodes []*node) (values []float64) {
	for _, s := range nodes {
		values = append(values, floats.Dot(c.velocity(s.position), numeric.Minus(s.mean, nodes[0].mean)))
	}
	return values
}

// valueErrors returns the Monte Carlo errors of values.
func (c chebyshev) valueErrors(nodes []*node) (errors []float64) {
	for _, s := range nodes {
		velocity := c.velocity(s.position)
		errors = append(errors, s.draws.Map(func(row []float64) float64 { return floats.Dot(velocity, row) }).MeanError())
	}
	return errors
}

// polynomialWeights turns the values at the ends of so many lines into the coefficient of
// one Chebyshev polynomial in the curve through them.
func polynomialWeights(lines, degree int) []float64 {
	weights := make([]float64, lines+1)
	for at := range weights {
		weights[at] = 2 * math.Cos(math.Pi*float64(degree*at)/float64(lines)) / float64(lines)
	}
	weights[0], weights[lines] = weights[0]/2, weights[lines]/2
	if degree%lines == 0 {
		floats.Scale(0.5, weights)
	}
	return weights
}

func integralWeights(lines int) []float64 {
	weights := make([]float64, lines+1)
	for degree := 0; degree <= lines; degree += 2 {
		floats.AddScaled(weights, 1/float64(1-degree*degree), polynomialWeights(lines, degree))
	}
	return weights
}

func (c chebyshev) integral(nodes []*node) float64 {
	first, last := nodes[0], nodes[len(nodes)-1]
	return floats.Dot(first.towards(last), first.mean) + floats.Dot(integralWeights(len(nodes)-1), c.values(nodes))
}

func (c chebyshev) errors(nodes []*node) []float64 {
	errors := c.valueErrors(nodes)
	floats.Mul(errors, integralWeights(len(nodes)-1))
	return errors
}

// refine judges the rule by the last coefficients that stand out from their noise, and by
// how fast they fall. The error is up to their size at a jump, and far less on a smooth curve.
func (c chebyshev) refine(nodes []*node, noise float64) []*node {
	lines, values, errors := len(nodes)-1, c.values(nodes), c.valueErrors(nodes)
	size := func(degree int) float64 {
		weights := polynomialWeights(lines, degree)
		value := math.Abs(floats.Dot(weights, values))
		floats.Mul(weights, errors)
		return max(0, value-2.5*floats.Norm(weights, 2))
	}
	last, before := size(lines)+size(lines-1), size(lines-2)+size(lines-3)
	if fall := min(1, last/before); last == 0 || last*fall*(0.05+fall) <= noise/3 {
		return nodes
	}
	return halve(c, nodes, everyLine)
}
