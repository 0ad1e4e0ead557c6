package loglik

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/mcmc"
)

// The second statistic counts the ties among a tenth of the pairs, and the path forbids them. Every moment is exact.
func TestALongPathToALimitNeedsFewNodes(t *testing.T) {
	const others, singled = 1e7, 1e6
	logNormalizer := func(at []float64) float64 {
		return others*math.Log1p(math.Exp(at[0])) + singled*math.Log1p(math.Exp(at[0]+at[1]))
	}
	measure := func(nodes []*node) {
		for _, n := range nodes {
			p, q := 1/(1+math.Exp(-n.coefficients[0])), 1/(1+math.Exp(-n.coefficients[0]-n.coefficients[1]))
			variance := singled * q * (1 - q)
			n.mean = []float64{others*p + singled*q, singled * q, 0}
			n.covariance = mat.NewSymDense(3, []float64{others*p*(1-p) + variance, variance, 0, variance, variance, 0, 0, 0, 0})
			n.draws = &mcmc.Draws{Dim: 3, Chains: [][]float64{n.mean}}
		}
	}
	p := Path{From: []float64{-4.6, 0}, To: []float64{-4.5, -20}, Bend: []int{0}}
	nodes := []*node{{position: 0, coefficients: []float64{-4.6, 0, 0}}, {position: 1, coefficients: []float64{-4.5, -20, 1}}}
	measure(nodes)
	method, tolerance := p.rule(nodes), Tolerance(nodes[0].mean[0])
	for len(nodes) <= usualLines {
		nodes = halve(method, nodes, everyLine)
	}
	for count := 0; count < len(nodes); nodes = method.refine(nodes, tolerance) {
		if count = len(nodes); count >= mostNodes {
			t.Fatal("the rule has used up its nodes")
		}
		measure(nodes)
	}
	if got, want := method.integral(nodes), logNormalizer(p.To)-logNormalizer(p.From); math.Abs(got-want) > tolerance/3 {
		t.Errorf("got %g, want %g", got, want)
	}
}
