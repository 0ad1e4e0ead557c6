package mcmc

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/family"
)

// normals has one standard normal statistic. A dense start lies so many deviations off, as it does in a large network.
type normals struct{ distance float64 }

type autoregressive struct {
	odometer
	value  float64
	random *rand.Rand
}

func (normals) Sweep() int { return 100 }

func (n normals) NewChain(_ context.Context, start family.Start, _ []float64, random *rng.Stream) (family.Chain, error) {
	chain := &autoregressive{random: random.Rand()}
	if start.Origin == family.Dense {
		chain.value = n.distance
	}
	return chain, nil
}

// Run moves towards the mean by at most one deviation a step, as a network can shed only one tie a step.
func (a *autoregressive) Run(steps int) {
	const pull = 0.01
	for range steps {
		a.value += math.Sqrt(2*pull)*a.random.NormFloat64() - min(1, pull*a.value)
	}
}

func (*autoregressive) SetCoefficients([]float64) {}
func (a *autoregressive) Tune(steps int)          { a.Run(steps) }
func (a *autoregressive) Statistics() []float64   { return []float64{a.value} }

func TestEquilibratedDrawsHoldNothingOfAFarStart(t *testing.T) {
	for distance := 10.0; distance < 5000; distance *= 1.05 {
		run := NewRun(Options{Seed: uint64(distance), Threads: 1})
		chains := run.NewChains(normals{distance}, Target{Coefficients: []float64{0}}, family.Starts(family.Observed, family.Sparse, family.Dense, family.Dense)...)
		if err := run.Equilibrate(t.Context(), chains); err != nil {
			t.Fatal(err)
		}
		if furthest := floats.Max(slices.Concat(chains.Draws().Chains...)); furthest > 5.5 {
			t.Errorf("from %.0f deviations off, a draw lies %.1f off", distance, furthest)
		}
	}
}
