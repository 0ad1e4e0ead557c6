package ergm

import (
	"math"
	"testing"

	"ergmlab/internal/estimate"
	"ergmlab/internal/model"
	"ergmlab/internal/network"
	"ergmlab/internal/numeric"
	"ergmlab/internal/rng"
)

func watchedChain(t *testing.T, m *model.Model, coefficients []float64) *Chain {
	t.Helper()
	chain := &Chain{ctx: t.Context(), family: Family{Model: m, MaxTies: math.MaxInt}, coefficients: coefficients, spare: rng.New(3)}
	if err := chain.startWatch(m.Network.Ties); err != nil {
		t.Fatal(err)
	}
	return chain
}

// The bound binds now and then at the first coefficients, and nearly always at the second.
func TestWatchedChainsHaveTheBoundedLaw(t *testing.T) {
	net, pairs := path(6)
	m := bind(t, net, "edges + triangle", "", 2)
	all := enumerate(t, m, pairs)
	for _, c := range []struct {
		coefficients []float64
		guarded      bool
	}{{[]float64{-0.4, 0.2}, false}, {[]float64{1, 0.5}, true}} {
		chain := watchedChain(t, m, c.coefficients)
		draws := make([][]float64, m.Dim())
		for range 20000 {
			if err := chain.RunWatching(t.Context(), 31); err != nil {
				t.Fatal(err)
			}
			for s, value := range chain.Statistics() {
				draws[s] = append(draws[s], value)
			}
			if !chain.Graph().Within(2) {
				t.Fatal("a graph outside the bound was read")
			}
		}
		if guarded := chain.watch == nil; guarded != c.guarded {
			t.Errorf("at %v the chain has a guard: %t", c.coefficients, guarded)
		}
		_, want, _ := all.at(c.coefficients)
		for s, name := range m.Names {
			series := numeric.Series{draws[s]}
			near(t, name, series.Mean(), want.AtVec(s), 4*series.MeanError())
		}
	}
}

func TestFallingBackToAGuardKeepsTheWarmUp(t *testing.T) {
	chain := watchedChain(t, bind(t, network.Empty(40), "edges", "", 1), []float64{1})
	chain.Run(5000)
	if ties := chain.Statistics()[0]; chain.watch != nil || ties < 30 || ties > 39 {
		t.Errorf("a forest that should be nearly a tree has %g ties", ties)
	}
}

// A forest has no triangles, however many an unguarded chain would close.
func TestTheSurveyOfALargeNetworkKeepsTheBound(t *testing.T) {
	net := network.Empty(watchedTies + 1)
	for v := range int32(watchedTies) {
		net.Ties = append(net.Ties, network.Tie{From: v, To: v + 1})
	}
	m := bind(t, net, "edges + triangle", "", 1)
	s := &survey{fitter: &fitter{engine: &estimate.Engine{Seed: 1}}, family: NewFamily(m), centre: []float64{watchedTies, 0}}
	if err := s.look(t.Context(), estimate.Observed, []float64{-9, 5}); err != nil {
		t.Fatal(err)
	}
	for _, row := range s.seen {
		if row[1] != 0 {
			t.Fatalf("a network with %g triangles was seen", row[1])
		}
	}
}
