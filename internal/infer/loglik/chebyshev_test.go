package loglik

import (
	"math"
	"testing"

	"ergmlab/internal/mcmc"
)

// Noiseless nodes show the rule's own error, which refining must bring under a third of the noise.
func TestChebyshevRefinesUntilItsErrorIsSmall(t *testing.T) {
	const noise = 3
	for name, c := range map[string]struct {
		// The normaliser's slope is the mean.
		normalizer, mean func(x float64) float64
		mostNodes        int
	}{
		"exponential": {
			func(x float64) float64 { return 50 * math.Exp(6*x) },
			func(x float64) float64 { return 300 * math.Exp(6*x) }, 17,
		},
		"nearly a jump": {
			func(x float64) float64 { return 10 * math.Log1p(math.Exp(80*(x-0.63))) },
			func(x float64) float64 { return 800 / (1 + math.Exp(-80*(x-0.63))) }, 129,
		},
	} {
		rule := chebyshev{func(u float64) []float64 { return []float64{u * (1 + u) / 2} }}
		nodes := []*node{rule.node(0), rule.node(1)}
		for len(nodes) <= usualLines {
			nodes = halve(rule, nodes, everyLine)
		}
		for count := 0; count < len(nodes) && len(nodes) <= mostNodes; nodes = rule.refine(nodes, noise) {
			count = len(nodes)
			for _, s := range nodes {
				s.mean = []float64{c.mean(s.coefficients[0])}
				s.draws = &mcmc.Draws{Dim: 1, Chains: [][]float64{s.mean}}
			}
		}
		if len(nodes) > c.mostNodes {
			t.Fatalf("%s: %d nodes", name, len(nodes))
		}
		if got, want := rule.integral(nodes), c.normalizer(1)-c.normalizer(0); math.Abs(got-want) > noise/3 {
			t.Errorf("%s: %v from %d nodes, want %v", name, got, len(nodes), want)
		}
	}
}
