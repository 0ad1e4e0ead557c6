package ergm

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/data/dyads"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/testenv/testnet"
)

func bind(tb testing.TB, net *network.Network, formula, constraints string, k int) *model.Model {
	tb.Helper()
	terms, err := term.Bind(net, formula)
	if err != nil {
		tb.Fatal(err)
	}
	support := model.Support{K: k}
	if support.Constraints, err = term.BindConstraints(net, constraints); err != nil {
		tb.Fatal(err)
	}
	m, err := model.New(net, terms, support)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Errorf("%s is %.8g, want %.8g within %.2g", what, got, want, tolerance)
	}
}

// plainPseudolikelihood lists the pairs one by one.
func plainPseudolikelihood(t *testing.T, m *model.Model, coefficients []float64) numeric.Evaluation {
	t.Helper()
	tracker, err := m.Track(t.Context(), m.Network.Ties)
	if err != nil {
		t.Fatal(err)
	}
	net, change := m.Network, make([]float64, m.Dim())
	sum := numeric.Evaluation{Gradient: make([]float64, m.Dim()), Curvature: mat.NewSymDense(m.Dim(), nil)}
	for _, pair := range dyads.All(net).List() {
		i, j := pair.From, pair.To
		if m.Table.Fixed(i, j) || m.Bounded() && network.NewSkeleton(net.Size(), append(slices.Clone(net.Ties), pair)).Degeneracy() > m.Support.K {
			continue
		}
		tracker.Change(i, j, change)
		logOdds := floats.Dot(change, coefficients)
		chance := 1 / (1 + math.Exp(-logOdds))
		sum.Value -= math.Log1p(math.Exp(logOdds))
		floats.AddScaled(sum.Gradient, -chance, change)
		sum.Curvature.SymRankOne(sum.Curvature, chance*(1-chance), mat.NewVecDense(len(change), change))
		if tracker.Graph.Has(i, j) {
			sum.Value += logOdds
			floats.Add(sum.Gradient, change)
		}
	}
	return sum
}

func checkPseudolikelihood(t *testing.T, what string, m *model.Model, likelihood family.Likelihood) {
	t.Helper()
	coefficients := []float64{-2, 0.5, 0.3, 0.2, -0.1}[:m.Dim()]
	got, want := likelihood(coefficients), plainPseudolikelihood(t, m, coefficients)
	near(t, what, got.Value, want.Value, 1e-8)
	if !floats.EqualApprox(got.Gradient, want.Gradient, 1e-9) || !mat.EqualApprox(got.Curvature, want.Curvature, 1e-9) {
		t.Errorf("%s has the derivatives %v and %v, want %v and %v", what, got.Gradient, got.Curvature, want.Gradient, want.Curvature)
	}
}

// The grouped design must be the plain list of pairs, whatever the terms' reach.
func TestPseudolikelihoodGroupsPairsWithoutLoss(t *testing.T) {
	const club, monks = `edges + nodematch("club") + gwesp(0.5, fixed = TRUE) + gwdegree(0.5, fixed = TRUE)`, `edges + mutual + nodematch("group") + ttriple + istar(2)`
	for _, c := range [][3]string{
		{"zach", club, ""}, {"zach", club, `blockdiag("club") + fixedas(cbind(1:16, 19:34))`}, {"zach", club, "fixallbut(. %*% .)"},
		{"synthetic_school", `edges + edgecov(. * (. %*% .)) + nodematch("grade") + gwesp(0.5, fixed = TRUE)`, ""},
		{"synthetic_school", `edges + F(~edgecov(. * (. %*% .)), ~nodematch("grade"))`, ""},
		{"samplike", monks, ""}, {"samplike", monks, `blockdiag(~group == "Turks") + fixedas(cbind(1:9, 10:18))`},
	} {
		name := c[0]
		m := bind(t, testnet.Load(t, name), c[1], c[2], testnet.Load(t, name).Skeleton().Degeneracy())
		grouped, err := pseudoDesign(t.Context(), m, fullEffort)
		if err != nil {
			t.Fatal(err)
		}
		checkPseudolikelihood(t, name+" "+c[2], m, grouped.Evaluate)
	}
}

// Most pairs of a sparse network are over three ties apart, and must be counted without a visit to each.
func TestDistantPairsAreCountedByTheirDegrees(t *testing.T) {
	for _, c := range []struct {
		directed  bool
		firstMode int
		terms     string
	}{
		{terms: "gwdsp(0.5, fixed = TRUE) + cycle(4)"},
		{terms: "gwnsp(0.5, fixed = TRUE) + dsp(0:1)"},
		{directed: true, terms: `gwdsp(0.5, fixed = TRUE) + dgwnsp(0.5, fixed = TRUE, type = "OSP") + cycle(4)`},
		{directed: true, terms: `ddsp(1, type = "ISP") + ddsp(1, type = "RTP") + cycle(4, semi = TRUE)`},
		{firstMode: 100, terms: "gwb1dsp(0.5, fixed = TRUE) + gwb2dsp(0.5, fixed = TRUE) + cycle(4)"},
	} {
		net := network.Empty(240)
		net.Directed, net.FirstMode = c.directed, c.firstMode
		m := bind(t, testnet.Scattered(net, 240), "edges + "+c.terms, "", model.Unbounded)
		grouped, err := pseudoDesign(t.Context(), m, effort{blocks: float64(net.Pairs()) / 2})
		if err != nil || !grouped.complete {
			t.Fatalf("%s: pairs were sampled, or there was the error %v", c.terms, err)
		}
		checkPseudolikelihood(t, c.terms, m, grouped.Evaluate)
	}
}

// Past the pairs that are sure to be visited, those that merge are all kept, and those that do not are streamed.
func TestTooManyPairsAreMergedOrStreamed(t *testing.T) {
	net, limit := testnet.Scattered(network.Empty(120), 200), effort{blocks: 1000, merging: 1e4, suspectPairs: 1e4}
	for _, k := range []int{model.Unbounded, net.Skeleton().Degeneracy()} {
		for terms, crowded := range map[string]bool{`nodematch("x") + cycle(5)`: false, `absdiff("x") + gwesp(0.5, fixed = TRUE)`: true} {
			m := bind(t, net, "edges + "+terms, "", k)
			d, err := pseudoDesign(t.Context(), m, limit)
			if err != nil || d.crowded != crowded || d.Sampled != crowded || d.complete == crowded {
				t.Fatalf("%s: crowded %t, sampled %t, complete %t, with the error %v", terms, d.crowded, d.Sampled, d.complete, err)
			}
			likelihood := family.Likelihood(d.Evaluate)
			if crowded {
				if likelihood, err = streamedPseudolikelihood(t.Context(), m); err != nil {
					t.Fatal(err)
				}
			}
			// An evaluation must leave nothing behind for the next.
			likelihood(make([]float64, m.Dim()))
			checkPseudolikelihood(t, terms, m, likelihood)
		}
	}
}
