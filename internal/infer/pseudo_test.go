package infer

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/bootstrap"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/testnet"
)

// A pair that a sample leaves out could clear a suspect, and would change every draw of a bootstrap.
func TestASampleOfPairsGivesNoVerdictAndNoBootstrap(t *testing.T) {
	m := bind(t, testnet.Scattered(network.Empty(6000), 3000), `edges + absdiff("x") + triangle`, "", unbounded)
	_, err := Fit(t.Context(), mcmc.NewRun(mcmc.Options{Seed: 1}), m, Options{Pseudo: true})
	if err == nil || !strings.Contains(err.Error(), "triangle may be infinite") {
		t.Errorf("a fit without triangles gave the error %v", err)
	}
	_, err = bootstrap.New(t.Context(), []family.Part{{Model: m}}, make([]float64, 3), []int{0, 1, 2})
	if err == nil || !strings.Contains(err.Error(), "too many distinct pairs") {
		t.Errorf("the bootstrap gave the error %v", err)
	}
}

// The 18 million pairs all differ, so they are too many to keep.
func TestAStreamedPseudolikelihoodSolvesThePlainScoreEquations(t *testing.T) {
	testenv.Long(t)
	net := testnet.Scattered(network.Empty(6000), 9000)
	rows := mustFit(t, bind(t, net, `edges + absdiff("x") + kstar(2)`, "", unbounded), Options{Pseudo: true}, 1).Rows
	x, skeleton := net.Attributes[0].Numbers, net.Skeleton()
	var score [3]float64
	for i := range int32(net.Size()) {
		for j := range i {
			tied := 0.0
			if slices.Contains(skeleton.Neighbours(i), j) {
				tied = 1
			}
			change := [3]float64{1, math.Abs(x[i] - x[j]), float64(skeleton.Degree(i)+skeleton.Degree(j)) - 2*tied}
			chance := 1 / (1 + math.Exp(-rows[0].Estimate-rows[1].Estimate*change[1]-rows[2].Estimate*change[2]))
			floats.AddScaled(score[:], tied-chance, change[:])
		}
	}
	for s, row := range rows {
		near(t, "the score of "+row.Name, score[s], 0, 1e-4)
	}
}

// Chains can clear a suspect, so a sampled fit must not wait for a visit to all 18 million pairs.
func TestOnlyExhaustiveCoverageMergesSoManyPairs(t *testing.T) {
	testenv.Long(t)
	m := bind(t, testnet.Scattered(network.Empty(6000), 3000), "edges + cycle(5)", "", unbounded)
	for _, coverage := range []family.Coverage{family.Thorough, family.Exhaustive} {
		design, err := m.Neighbours(t.Context(), coverage)
		if err != nil {
			t.Fatal(err)
		}
		if design.Sampled != (coverage == family.Thorough) {
			t.Errorf("at the coverage %d, Sampled is %t", coverage, design.Sampled)
		}
	}
}
