package sampler

import (
	"fmt"
	"math"
	"testing"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
	"ergmlab/internal/mcmc"
)

// pinRota fixes the lengths of a bounded chain's stretches.
func pinRota(c *Chain, searched, timetabled int) {
	c.searchNext(0)
	c.rota.searched, c.rota.timetabled, c.rota.left, c.rota.patience = searched, timetabled, searched, math.MaxInt
}

// pressedChain would have a mean degree of 8, which is far more than its bound allows.
func pressedChain(tb testing.TB, nodes int, directed bool) *Chain {
	tb.Helper()
	net, x := network.Empty(nodes), make([]float64, nodes)
	for v := range x {
		x[v] = float64(v % 2)
	}
	net.Directed, net.Attributes = directed, []network.Attribute{{Name: "x", Kind: network.Numeric, Numbers: x}}
	return newChain(tb, net, `edges + nodecov("x") + gwesp(0.25, fixed = TRUE)`, "", 3, math.Log(6/float64(nodes)), 0.3, 0.5)
}

// Graphs that are small enough to list need no vertex order, so these check the handover between it and the timetable.
func TestTimetabledChainsAgreeWithSearchedOnes(t *testing.T) {
	for _, directed := range []bool{false, true} {
		t.Run(fmt.Sprint("directed=", directed), func(t *testing.T) {
			t.Parallel()
			chain := pressedChain(t, 150, directed)
			draw := func(draws int) []mcmc.Series {
				series := []mcmc.Series{{nil}, {nil}, {nil}}
				for range draws {
					if chain.Run(1500); !chain.graph.Within(3) {
						t.Fatal("the chain left its bound")
					}
					for s, value := range chain.Statistics() {
						series[s][0] = append(series[s][0], value)
					}
				}
				return series
			}
			pinRota(chain, 1000, 0)
			chain.Run(50_000)
			want := draw(400)
			pinRota(chain, 100, 900)
			for s, got := range draw(1500) {
				if gap := math.Abs(got.Mean() - want[s].Mean()); gap > 4*math.Hypot(got.MeanError(), want[s].MeanError()) {
					t.Errorf("%s averages %v, and %v by searches alone", chain.model.Names[s], got.Mean(), want[s].Mean())
				}
			}
		})
	}
}

func TestABoundCostsAFewStepsHoweverHardItBinds(t *testing.T) {
	const steps = 400_000
	for _, nodes := range []int{300, 5000} {
		chain := pressedChain(t, nodes, false)
		chain.Run(steps)
		before := chain.BoundWork()
		chain.Run(steps)
		cost := float64(chain.BoundWork()-before) * state.WorkSeconds / (steps * chain.StepSeconds())
		if chain.graph.Ties() < 5*nodes/2 || cost > 5 {
			t.Errorf("with %d nodes and %d ties, the bound costs %.1f steps for each", nodes, chain.graph.Ties(), cost)
		}
		chain.SetCoefficients([]float64{math.Log(1 / float64(nodes)), 0, 0})
		chain.Run(steps / 4)
		if chain.Tune(steps / 4); chain.rota.timetabled > 0 {
			t.Errorf("with %d nodes, the timetable is kept although the bound has gone slack", nodes)
		}
	}
}
