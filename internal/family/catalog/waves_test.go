package catalog

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/dyads"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
)

// Two waves that are too large for a table of each pair's odds. An old tie's odds are thousands
// of times a new one's, and ties form and persist independently, so both counts are binomial.
func TestLargeWavesHaveAClosedFormAndMixQuickly(t *testing.T) {
	const nodes, kept, formed = 3000, 2000, 1500
	before, after := network.Empty(nodes), network.Empty(nodes)
	for v := range int32(nodes - 2) {
		before.Ties = append(before.Ties, network.Tie{From: v, To: v + 1})
		if v < kept {
			after.Ties = append(after.Ties, network.Tie{From: v, To: v + 1})
		}
		if v < formed {
			after.Ties = append(after.Ties, network.Tie{From: v, To: v + 2})
		}
	}
	m, err := BindSample(&Sample{Networks: []*network.Network{before, after}, Series: true}, Spec{Formula: "Form(~edges) + Persist(~edges)"})
	if err != nil {
		t.Fatal(err)
	}
	old := float64(len(before.Ties))
	coefficients := []float64{math.Log(formed / (float64(before.Pairs()) - old - formed)), math.Log(kept / (old - kept))}
	form, err := m.ClosedForm(t.Context())
	if form == nil {
		t.Fatal("there is no closed form: ", err)
	}
	if score := form.Likelihood(coefficients).Gradient; math.Hypot(score[0], score[1]) > 1e-6 {
		t.Errorf("the score at the sample's log-odds is %v", score)
	}
	chain, err := m.NewChain(t.Context(), family.Start{Origin: family.Sparse}, coefficients, rng.New(1))
	if err != nil {
		t.Fatal(err)
	}
	chain.Tune(m.Sweep())
	chain.Run(30 * m.Sweep())
	var persisting []float64
	for range 300 {
		chain.Run(m.Sweep())
		persisting = append(persisting, chain.Statistics()[1])
	}
	series := mcmc.Series{persisting}
	if series.EffectiveSize() < 40 || math.Abs(series.Mean()-kept) > 4*series.MeanError() {
		t.Errorf("%.1f ties persist on average, with an effective size of %.0f", series.Mean(), series.EffectiveSize())
	}
}

// Pairs are grouped by what the derived network shows of them. Visiting each pair must give the same.
func TestPseudolikelihoodOfWavesGroupsPairsWithoutLoss(t *testing.T) {
	const nodes = 24
	for _, c := range []struct {
		directed bool
		terms    string
	}{{false, "edges + triangle + kstar(2)"}, {false, "edges + gwdsp(0.4, fixed = TRUE)"}, {true, "edges + mutual"}, {true, "edges + ttriple + istar(2) + odegree(1)"}} {
		random, waves := rng.New(3), []*network.Network{network.Empty(nodes), network.Empty(nodes)}
		waves[0].Directed, waves[1].Directed = c.directed, c.directed
		pairs := dyads.All(waves[0]).List()
		for _, pair := range pairs {
			draw := random.Below(60)
			for at, wave := range waves {
				if draw < 2 || draw == 2+at {
					wave.Ties = append(wave.Ties, pair)
				}
			}
		}
		for _, operator := range []string{"Form", "Persist", "Diss", "Change"} {
			text := "N(~edges) + " + operator + "(~" + c.terms + ")"
			whole, err := BindSample(&Sample{Networks: waves, Series: true}, Spec{Formula: text})
			if err != nil {
				t.Fatal(err)
			}
			m := whole.Describe().Parts[0].Model
			coefficients, want := []float64{-2, 0.5, 0.3, -0.2, 0.4}[:len(m.Describe().Statistics)], 0.0
			for _, pair := range pairs {
				change, _, err := m.(family.Conditioner).Toggle(t.Context(), pair)
				if err != nil {
					t.Fatal(err)
				}
				logOdds := floats.Dot(coefficients, change)
				if want -= math.Log1p(math.Exp(logOdds)); slices.Contains(waves[1].Ties, pair) {
					want += logOdds
				}
			}
			pseudo, err := m.Pseudolikelihood(t.Context(), family.Exhaustive)
			if err != nil {
				t.Fatal(err)
			}
			if got := pseudo(coefficients).Value; !(math.Abs(got-want) < 1e-8) {
				t.Errorf("%s: the log-pseudolikelihood is %v, and pair by pair %v", text, got, want)
			}
		}
	}
}

func TestLinearModelsNumberTheNetworksAsRDoes(t *testing.T) {
	// A path with so many ties. The first network has no pair.
	path := func(nodes, ties int32) *network.Network {
		net := network.Empty(int(nodes))
		for v := range ties {
			net.Ties = append(net.Ties, network.Tie{From: v, To: v + 1})
		}
		return net
	}
	networks := []*network.Network{path(1, 0), path(9, 1), path(9, 3), path(9, 8)}
	waves := &Sample{Networks: networks[1:], Series: true}
	for _, c := range []struct {
		sample  *Sample
		formula string
		want    []float64
	}{
		{&Sample{Networks: networks}, "N(~edges, subset = c(2, 4)) + N(~edges, subset = -2)", []float64{1 + 8, 3 + 8}},
		{waves, "Cross(~edges, ~0 + .Time + .TimeDelta + .Wave) + timecov", []float64{3 + 2*8, 3 + 8, 2*3 + 3*8, 2*3 + 3*8}},
	} {
		m, err := BindSample(c.sample, Spec{Formula: c.formula})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := m.Observed(t.Context()); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s gives %v, not %v: %v", c.formula, got, c.want, err)
		}
	}
	for text, extends := range map[string]bool{"Form(~edges, ~I(.Time - 2))": true, "Form(~edges, ~scale(.Time))": false, "Form(~edges, subset = ~.Time == max(.Time))": false} {
		if _, err := BindSample(waves.Then(networks[3]), Spec{Formula: text}); (err == nil) != extends {
			t.Errorf("%s in a later wave: %v", text, err)
		}
	}
}

func TestReciprocityInWavesHasTheClosedFormOfItsEnumeration(t *testing.T) {
	before, after := network.Empty(4), network.Empty(4)
	before.Directed, before.Ties = true, ties(0, 1, 1, 0, 1, 2, 3, 0)
	after.Directed, after.Ties = true, ties(0, 1, 0, 3, 2, 1, 2, 3, 3, 0)
	m, err := BindSample(&Sample{Networks: []*network.Network{before, after}, Series: true}, Spec{Formula: "Form(~edges + mutual) + Diss(~mutual) + Change(~mutual)"})
	if err != nil {
		t.Fatal(err)
	}
	form, err := m.ClosedForm(t.Context())
	if form == nil || form.Listed {
		t.Fatal("there is no closed form: ", err)
	}
	coefficients, total := []float64{-1, 0.7, -0.4, 0.3}, 0.0
	observed, _ := m.Observed(t.Context())
	_, err = m.Enumerate(t.Context(), 1e5, func(statistics []float64, _ float64) { total += math.Exp(floats.Dot(coefficients, statistics)) })
	if got, want := form.Likelihood(coefficients).Value, floats.Dot(coefficients, observed)-math.Log(total); !(math.Abs(got-want) < 1e-9) {
		t.Errorf("the log-likelihood is %v, and by enumeration %v: %v", got, want, err)
	}
}

func TestRecordsPartByPartAreThoseOfPlainRuns(t *testing.T) {
	m, err := BindSample(sampleOf(4, 0b000111, 0b110001, 0, 0b111011), Spec{Formula: "edges + triangle"})
	if err != nil {
		t.Fatal(err)
	}
	run := func(part family.Chain, steps int) error { return mcmc.Advance(t.Context(), part, steps) }
	for _, steps := range []int{1, 5, m.Sweep(), 2*m.Sweep() + 3} {
		var chains [2]family.Chain
		for at := range chains {
			if chains[at], err = m.NewChain(t.Context(), family.Start{Origin: family.Observed}, []float64{-0.3, 0.5}, rng.New(1)); err != nil {
				t.Fatal(err)
			}
		}
		plain, parted := chains[0], chains[1]
		var want, got []float64
		for range 3 {
			plain.Run(9)
			parted.Run(9)
			for range 7 {
				plain.Run(steps)
				want = append(want, plain.Statistics()...)
			}
			if got, err = parted.(family.Parted).AppendRecords(got, 7, steps, run); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, want) || !slices.Equal(parted.Statistics(), plain.Statistics()) || math.Abs(parted.Work()/plain.Work()-1) > 0.1 {
			t.Errorf("every %d steps: records %v for work %g, want %v for %g", steps, got, parted.Work(), want, plain.Work())
		}
	}
}

func TestOnePartThatRunsAwayStopsTheWholeAtOnce(t *testing.T) {
	path := network.Empty(5001)
	for v := range int32(5000) {
		path.Ties = append(path.Ties, network.Tie{From: v, To: v + 1})
	}
	m, err := BindSample(&Sample{Networks: []*network.Network{path, path}}, Spec{Formula: "edges + triangle"})
	if err != nil {
		t.Fatal(err)
	}
	run := mcmc.NewRun(mcmc.Options{Seed: 1})
	chains := run.NewChains(m, mcmc.Target{Coefficients: []float64{-8, 9}}, family.Start{Origin: family.Observed})
	defer chains.Close(t.Context())
	failure := mcmc.AsFailure(run.Sample(t.Context(), chains, 64, 10*m.Sweep()))
	if failure == nil || failure.Cause != mcmc.RanAway {
		t.Fatalf("got %v, want a chain that ran away", failure)
	}
	// A part has escaped at six times its observed ties.
	if ties := failure.Draws.Series(0)[0]; ties[len(ties)-1] < 30_000 || ties[len(ties)-1] > 60_000 {
		t.Errorf("it was stopped after these ties: %v", ties)
	}
}
