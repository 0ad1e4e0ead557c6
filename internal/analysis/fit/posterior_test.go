package fit_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"ergmlab/internal/analysis"
	_ "ergmlab/internal/analysis/all"
	"ergmlab/internal/analysis/compare"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/brute"
	"ergmlab/internal/testenv/testnet"
	"ergmlab/internal/testenv/testrun"
	"ergmlab/internal/theory/census"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5g, want %.5g within %.2g", what, got, want, tolerance)
	}
}

func checkPosterior(t *testing.T, got fit.Result, want brute.Posterior) {
	t.Helper()
	if got.Verdict != infer.Posterior {
		t.Fatalf("the verdict is %s: %v", got.Verdict, got.Failure)
	}
	for s, deviation := range want.Deviations {
		near(t, "the mean", float64(got.Coefficients[s].Estimate), want.Means[s], 0.1*deviation)
		near(t, "the deviation", float64(got.Coefficients[s].StdError), deviation, 0.1*deviation)
	}
	near(t, "the log evidence", float64(*got.LogEvidence), want.LogEvidence, 0.1)
}

// oneCoefficient sums a likelihood times the usual prior.
func oneCoefficient(logLik func(coefficient float64) float64) brute.Posterior {
	grid, weights := floats.Span(make([]float64, 60_001), -30, 30), make([]float64, 60_001)
	for at, coefficient := range grid {
		weights[at] = logLik(coefficient) + distuv.Normal{Sigma: 10}.LogProb(coefficient)
	}
	logSum := floats.LogSumExp(weights)
	for at := range weights {
		weights[at] = math.Exp(weights[at] - logSum)
	}
	mean, deviation := stat.PopMeanStdDev(grid, weights)
	return brute.Posterior{Means: []float64{mean}, Deviations: []float64{deviation}, LogEvidence: logSum + math.Log(grid[1]-grid[0])}
}

func binomial(ties, pairs float64) brute.Posterior {
	return oneCoefficient(func(x float64) float64 { return ties*x - pairs*math.Log1p(math.Exp(x)) })
}

func TestPosteriorsOfOneCoefficientMatchTheirClosedForms(t *testing.T) {
	karate := testnet.Load(t, "zach")
	poisson := oneCoefficient(func(x float64) (logLik float64) {
		for _, weight := range karate.Weights {
			logFactorial, _ := math.Lgamma(weight + 1)
			logLik += weight*x - logFactorial
		}
		return logLik - 561*math.Exp(x)
	})
	for fields, want := range map[string]brute.Posterior{
		`"network":"flomarriage","formula":"edges"`:                                  binomial(20, 120),
		`"network":"samplk1","networks":["samplk2","samplk3"],"formula":"N(~edges)"`: binomial(55+57+56, 3*306),
		`"network":"zach","base":"poisson(1)","formula":"sum"`:                       poisson,
	} {
		got, _ := testrun.Result[fit.Result](t, new(analysis.Local), `{"kind":"fit","method":"bayes",`+fields+`}`)
		checkPosterior(t, got, want)
	}
}

func onTable(table *census.Table, observed []float64) brute.Posterior {
	exact := brute.Census{Completions: brute.Table{Rows: [][]float64{observed}, Weights: []float64{1}}}
	for cell, logCount := range table.LogCount {
		exact.All.Rows = append(exact.All.Rows, []float64{table.At[0][cell], table.At[1][cell]})
		exact.All.Weights = append(exact.All.Weights, math.Exp(logCount))
	}
	return exact.Posterior([]float64{0, 0}, []float64{10, 10})
}

// Flat-histogram tables know the dense graphs that cut these posteriors off, which chains from the data never reach.
func TestPosteriorsEndAtTheCliffThatATableOfGraphsShows(t *testing.T) {
	testenv.Long(t)
	for _, c := range []struct {
		network, formula string
		nodes, k         int
		observed         []float64
	}{
		{"flomarriage", "edges + triangle", 16, 15, []float64{20, 3}},
		{"flomarriage", "edges + kstar(2)", 16, 15, []float64{20, 47}},
		{"samplk3_undirected", "edges + triangle", 18, 3, []float64{41, 22}},
	} {
		space, err := census.NewSpace(t.Context(), c.formula, c.nodes, c.k)
		if err != nil {
			t.Fatal(err)
		}
		run, err := space.NewWangLandau(t.Context(), space.Steps(), 1)
		if err != nil {
			t.Fatal(err)
		}
		table, err := run.Finish(t.Context(), 2)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := testrun.Result[fit.Result](t, new(analysis.Local), fmt.Sprintf(`{"kind":"fit","method":"bayes","network":%q,"formula":%q,"k":%d}`, c.network, c.formula, c.k))
		want := onTable(table, c.observed)
		checkPosterior(t, got, want)
	}
}

// The ring has no triangle, so its maximum-likelihood estimate is infinite.
func TestEightNodesMatchQuadratureOnBothRoutes(t *testing.T) {
	testenv.Long(t)
	ring := [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 7}, {0, 7}}
	for at, c := range []struct {
		ties    [][2]int32
		formula string
		k       int
	}{
		{ring, "edges + triangle", 7}, {ring, "edges + triangle", 2}, {ring, "edges + kstar(2)", 7},
		{append(ring, [2]int32{0, 2}, [2]int32{0, 3}, [2]int32{4, 6}), "edges + triangle", 7},
		{append(ring, [2]int32{0, 2}, [2]int32{0, 3}, [2]int32{4, 6}), "edges + triangle", 2},
		{append(ring[:6:6], [2]int32{0, 2}, [2]int32{0, 3}, [2]int32{1, 3}), "edges + kstar(2)", 3},
	} {
		t.Run(fmt.Sprint(at), func(t *testing.T) {
			net := network.Empty(8)
			for _, tie := range c.ties {
				net.Ties = append(net.Ties, network.Tie{From: tie[0], To: tie[1]})
			}
			m, err := catalog.Bind(net, catalog.Spec{Formula: c.formula, K: fmt.Sprint(c.k)})
			if err != nil {
				t.Fatal(err)
			}
			observed, _ := m.Observed(t.Context())
			space, _ := census.NewSpace(t.Context(), c.formula, 8, c.k)
			tables, err := census.Enumerate(t.Context(), []*census.Space{space}, 2, nil)
			if err != nil {
				t.Fatal(err)
			}
			prior, want := &infer.Prior{Means: []float64{0, 0}, Deviations: []float64{10, 10}}, onTable(tables[0], observed)

			env := &analysis.Local{Networks: map[string]*network.Network{"net": net}}
			got, _ := testrun.Result[fit.Result](t, env, fmt.Sprintf(`{"kind":"fit","method":"bayes","network":"net","formula":%q,"k":%d}`, c.formula, c.k))
			if checkPosterior(t, got, want); got.Method != infer.ExactPosterior {
				t.Errorf("the method is %s", got.Method)
			}
			for seed := range uint64(2) {
				sampled, err := infer.Fit(t.Context(), mcmc.NewRun(mcmc.Options{Seed: seed, Threads: 2}).Within(40), m, infer.Options{Prior: prior})
				if err != nil || sampled.Method != infer.SimulatedPosterior {
					t.Fatal(err, sampled.Method, sampled.Failure)
				}
				for s, row := range sampled.Rows {
					got.Coefficients[s].Estimate, got.Coefficients[s].StdError = report.Number(row.Estimate), report.Number(row.StdError)
				}
				*got.LogEvidence = report.Number(sampled.Posterior.LogEvidence.Value)
				checkPosterior(t, got, want)
			}
		})
	}
}

func TestAnInfiniteEstimateOffersAPosterior(t *testing.T) {
	env := new(analysis.Local)
	infinite, done := testrun.Result[fit.Result](t, env, `{"kind":"fit","network":"flomarriage","formula":"edges + sociality(nodes = 12)"}`)
	if infinite.Verdict != infer.Infinite || len(done.Blocks[0].Actions) != 1 {
		t.Fatalf("%s offers %v", infinite.Verdict, done.Blocks[0].Actions)
	}
	got, done := testrun.Result[fit.Result](t, env, string(done.Blocks[0].Actions[0].Request))
	if c := got.Coefficients[1]; got.Verdict != infer.Posterior || !(*c.Lower < c.Estimate && c.Estimate < *c.Upper && *c.Upper < 1) || *c.Positive > 0.05 {
		t.Errorf("%s: %+v", got.Verdict, c)
	}
	testrun.Mentions(t, done, "The prior is informative for sociality12")
}

func TestSmallUnitsMakeTheUsualPriorInformative(t *testing.T) {
	for term, warns := range map[string]bool{"wealth": false, "wealth / 1e4": true, "wealth + 1e5": true} {
		_, done := testrun.Result[fit.Result](t, new(analysis.Local), `{"kind":"fit","method":"bayes","network":"flomarriage","formula":"edges + nodecov(~`+term+`)"}`)
		if strings.Contains(strings.Join(done.Notes, " "), "prior is informative") != warns {
			t.Errorf("%s: %q", term, done.Notes)
		}
	}
}

func TestBadPriorsAreRefused(t *testing.T) {
	for fields, cause := range map[string]string{
		`"method":"bayes","prior_mean":[1,2,3]`: "2 estimated coefficients",
		`"method":"bayes","prior_sd":[1,0]`:     "must be positive",
		`"method":"bayes","prior_sd":[-1]`:      "must be positive",
		`"method":"bayes","taper":2`:            "no posterior",
		`"prior_sd":[1,1]`:                      "only by the method bayes",
	} {
		testrun.Refused(t, new(analysis.Local), `{"kind":"fit","network":"flomarriage","formula":"edges + triangle",`+fields+`}`, cause)
	}
}

// Under a vague prior, a network's count of ties varies twice as much as at any one coefficient.
func TestSimulationAveragesOverThePosterior(t *testing.T) {
	got, _ := testrun.Result[struct{ Statistics [][]float64 }](t, new(analysis.Local), `{"kind":"simulate","method":"bayes","network":"zach","formula":"edges","samples":2000}`)
	mean, variance := stat.MeanVariance(slices.Concat(got.Statistics...), nil)
	near(t, "the mean", mean, 78, 1.5)
	near(t, "the variance", variance, 2*78*(1-78.0/561), 20)
}

func TestComparisonRanksByEvidence(t *testing.T) {
	got, done := testrun.Result[compare.Result](t, new(analysis.Local),
		`{"kind":"compare","method":"bayes","network":"samplike","formula":["edges","edges + mutual"]}`)
	near(t, "the evidence", float64(*got.Models[0].LogEvidence), binomial(88, 306).LogEvidence, 0.05)
	near(t, "the Bayes factor", float64(*got.Models[0].LogBayesFactor), float64(*got.Models[0].LogEvidence-*got.Models[1].LogEvidence), 1e-9)
	if headline := done.Blocks[0].Verdict.Headline; headline != "Model 2 has the highest evidence" {
		t.Error(headline)
	}
}

func TestAPosteriorOfTwoCountsIsDrawnOverItsEntropyMap(t *testing.T) {
	_, done := testrun.Result[fit.Result](t, &analysis.Local{}, `{"kind":"fit","n":6,"target":[7,2],"formula":"edges + triangle","k":"none","method":"bayes"}`)
	if drawn := report.FindFigure(done.Blocks, "entropy-5"); drawn == nil || drawn.Series[1].Name != "posterior draws" {
		t.Errorf("the map is %+v", drawn)
	}
}
