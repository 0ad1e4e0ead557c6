package loglik

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/numeric"
)

// hermite is the cubic quadrature rule on straight lines from node to node. Its slopes are the
// variances, so it needs few nodes, and it adds more only where they are wanted.
type hermite struct{ curve }

// firstLines allows one for each standard deviation of a short way. The change in the means measures
// that too, since chains can be still at both ends of a long one.
func (hermite) firstLines(first, last *node) int {
	line := first.towards(last)
	squared := max(numeric.Quadratic(first.covariance, line), numeric.Quadratic(last.covariance, line), floats.Dot(line, numeric.Minus(last.mean, first.mean)))
	if length := math.Sqrt(squared); length < usualLines {
		return max(2, int(math.Ceil(length)))
	}
	return usualLines
}

func (h hermite) between(a, b *node) *node { return h.node((a.position + b.position) / 2) }

func (s *node) towards(other *node) []float64 {
	return numeric.Minus(other.coefficients, s.coefficients)
}

func (hermite) integral(nodes []*node) float64 {
	sum := 0.0
	for at, to := range nodes[1:] {
		from := nodes[at]
		line := from.towards(to)
		sum += (floats.Dot(line, from.mean)+floats.Dot(line, to.mean))/2 +
			(numeric.Quadratic(from.covariance, line)-numeric.Quadratic(to.covariance, line))/12
	}
	return sum
}

func (hermite) errors(nodes []*node) []float64 {
	errors := make([]float64, len(nodes))
	for at, s := range nodes {
		arriving, leaving := nodes[max(0, at-1)].towards(s), s.towards(nodes[min(len(nodes)-1, at+1)])
		meanArriving, meanLeaving := floats.Dot(arriving, s.mean), floats.Dot(leaving, s.mean)
		errors[at] = s.draws.Map(func(row []float64) float64 {
			a, b := floats.Dot(arriving, row)-meanArriving, floats.Dot(leaving, row)-meanLeaving
			return (a+b)/2 + (b*b-a*a)/12
		}).MeanError()
	}
	return errors
}

// refine halves both lines of each pair whose middle node changes the integral much.
// Halving cuts the rule's error sixteenfold, which turns that change into an estimate of it.
func (h hermite) refine(nodes []*node, noise float64) []*node {
	pairs := len(nodes) / 2
	changes, total := make([]float64, pairs), 0.0
	for pair := range pairs {
		a, b, c := nodes[2*pair], nodes[2*pair+1], nodes[2*pair+2]
		changes[pair] = math.Abs(h.integral([]*node{a, b, c})-h.integral([]*node{a, c})) / 15
		total += changes[pair]
	}
	if total > noise/3 {
		return halve(h, nodes, func(line int) bool { return changes[line/2] >= total/float64(2*pairs) })
	}
	return halve(h, nodes, func(line int) bool { return steep(nodes[line/2*2:][:3]) })
}

// steep reports whether the variance along some line both matters and changes manyfold, as it
// does near the edge of what is allowed, and on the way out to an infinite coefficient. Halving
// the lines need not show the rule's error there.
func steep(nodes []*node) bool {
	const negligible, manyfold = 0.25, 4
	for at, to := range nodes[1:] {
		line := nodes[at].towards(to)
		first, last := numeric.Quadratic(nodes[at].covariance, line), numeric.Quadratic(to.covariance, line)
		if max(first, last) > manyfold*min(first, last)+negligible {
			return true
		}
	}
	return false
}
