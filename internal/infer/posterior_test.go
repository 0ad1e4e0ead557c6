package infer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/bayes"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/brute"
	"ergmlab/internal/testenv/testnet"
)

func vaguePrior(m family.Model) *Prior {
	count := len(m.Describe().With(family.Estimated))
	return &Prior{Means: make([]float64, count), Deviations: slices.Repeat([]float64{10}, count)}
}

// misses lists where a posterior is over a tenth of a standard deviation off, or its evidence beyond a tolerance.
func misses(got *Estimate, want brute.Posterior, evidenceTolerance float64) (all []string) {
	if got.Failure != nil {
		return []string{"no posterior: " + string(got.Failure.Cause)}
	}
	check := func(what string, got, want, tolerance float64) {
		if !(math.Abs(got-want) <= tolerance) {
			all = append(all, fmt.Sprintf("%s is %.4g, want %.4g within %.2g", what, got, want, tolerance))
		}
	}
	for s, deviation := range want.Deviations {
		check("the mean of "+got.Rows[s].Name, got.Rows[s].Estimate, want.Means[s], 0.1*deviation)
		check("the deviation of "+got.Rows[s].Name, got.Rows[s].StdError, deviation, 0.1*deviation)
	}
	check("the log evidence", got.Posterior.LogEvidence.Value, want.LogEvidence, evidenceTolerance)
	return all
}

// Many of these networks have no finite or unique maximum-likelihood estimate. Users get the listed route,
// which must hold on all. Some are at a corner of their support where no chain can move, so the simulated one cannot.
func TestRandomSmallPosteriorsAgreeWithQuadrature(t *testing.T) {
	count := cmp.Or(*trials, testenv.Size(3, 12))
	missed := 0
	for trial := uint64(*firstTrial); trial < uint64(*firstTrial+count); trial++ {
		random := rng.New(8, trial)
		c := newRandomCase(random)
		c.Formula = strings.ReplaceAll(c.Formula, "SHIFT", "20")
		m := bind(t, c.Network, c.Formula, c.Constraints, c.K)
		prior := vaguePrior(m)
		if random.Below(4) == 0 {
			prior.Means[0], prior.Deviations[0] = -2, 0.5
		}
		exact := brute.Enumerate(t, c.Case)
		want := exact.Posterior(prior.Means, prior.Deviations)
		t.Run(fmt.Sprint(trial), func(t *testing.T) {
			bothRoutes(t, func(t *testing.T, options Options) {
				t.Logf("%s; %s; k = %d; ties %v; unobserved %v; %.2f", c.Formula, c.Constraints, c.K, c.Network.Ties, c.Network.Unobserved, want)
				options.Offsets, options.Prior = c.Offsets, prior
				got, want := fit(t, m, options, trial), want
				if got.Relative {
					want.LogEvidence += exact.LogCount
				}
				if all := misses(got, want, 0.1); all != nil && options.AlwaysSample {
					t.Log(all)
					missed++
				} else if all != nil {
					t.Error(all)
				}
			})
		})
	}
	if missed > count/10 {
		t.Errorf("the simulated route missed %d of %d", missed, count)
	}
}

// exactPosterior averages over seeds, so that its own noise is small.
func exactPosterior(t *testing.T, m family.Model) (p brute.Posterior) {
	const seeds = 4
	prior := vaguePrior(m)
	p.Means, p.Deviations = make([]float64, len(prior.Means)), make([]float64, len(prior.Means))
	for seed := range uint64(seeds) {
		e := mustFit(t, m, Options{Prior: prior}, seed)
		for s, row := range e.Rows {
			p.Means[s] += row.Estimate / seeds
			p.Deviations[s] += row.StdError / seeds
		}
		p.LogEvidence += e.Posterior.LogEvidence.Value / seeds
	}
	return p
}

// Past a few coefficients the likelihood is a regression. The exact route, which quadrature has
// vouched for, is the oracle, and the first two models have kinds of tie that are never or seldom seen.
func TestManyCoefficientsAgreeWithTheExactPosterior(t *testing.T) {
	testenv.Long(t)
	for _, c := range []struct{ network, formula string }{
		{"flomarriage", `edges + nodecov("wealth") + sociality(nodes = c(1, 9, 10, 12))`},
		{"samplk1", `edges + mutual + nodemix("group")`},
		{"samplike", `edges + mutual + nodematch("group", diff = TRUE) + nodeifactor("cloisterville") + nodeofactor("group")`},
	} {
		t.Run(c.network, func(t *testing.T) {
			m := bind(t, testnet.Load(t, c.network), c.formula, "", unbounded)
			want := exactPosterior(t, m)
			got := mustFit(t, m, Options{Prior: vaguePrior(m), AlwaysSample: true}, uint64(*firstTrial))
			if all := misses(got, want, max(0.1, 3*got.Posterior.LogEvidence.Error)); all != nil {
				t.Error(all)
			}
		})
	}
}

// Simulation-based calibration (Talts and others 2018): if coefficients come from the prior and a network
// from them, their ranks among the posterior's draws are uniform.
func TestPosteriorRanksAreUniform(t *testing.T) {
	testenv.Long(t)
	const draws, bins, sweeps = 49, 10, 2000
	net := network.Empty(20)
	net.Attributes = []network.Attribute{{Name: "x", Kind: network.Numeric}, {Name: "room", Kind: network.Numeric}}
	for v := range net.Size() {
		net.Attributes[0].Numbers = append(net.Attributes[0].Numbers, float64(v%5-2)/2)
		net.Attributes[1].Numbers = append(net.Attributes[1].Numbers, float64(v/10))
	}
	for name, c := range map[string]struct {
		formula string
		prior   Prior
	}{
		"pooled":   {"edges + gwesp(0.25, fixed = TRUE)", Prior{[]float64{-2.2, 0.4}, []float64{0.6, 0.5}}},
		"smoothed": {`edges + gwesp(0.25, fixed = TRUE) + nodematch("room") + nodecov("x") + absdiff("x")`, Prior{[]float64{-2.2, 0.4, 0, 0, 0}, []float64{0.6, 0.5, 0.6, 0.5, 0.5}}},
	} {
		t.Run(name, func(t *testing.T) {
			count, refused := cmp.Or(*trials, 40), 0
			ranks := make([][bins]float64, len(c.prior.Means))
			for trial := uint64(*firstTrial); trial < uint64(*firstTrial+count); trial++ {
				random, truth := rng.New(9, trial), slices.Clone(c.prior.Means)
				for s := range truth {
					truth[s] += c.prior.Deviations[s] * random.Rand().NormFloat64()
				}
				source := bind(t, net, c.formula, "", unbounded)
				chain, err := source.NewChain(t.Context(), family.Start{Origin: family.Observed}, truth, random)
				if err == nil {
					err = mcmc.Advance(t.Context(), chain, sweeps*int(net.Pairs()))
				}
				if err != nil {
					t.Fatal(err)
				}
				drawn := *net
				drawn.Ties = chain.Network().Ties
				got := fit(t, bind(t, &drawn, c.formula, "", unbounded), Options{Prior: &c.prior}, trial)
				if got.Failure != nil {
					t.Logf("%d, with %d ties: %s", trial, len(drawn.Ties), got.Failure.Cause)
					refused++
					continue
				}
				for s, value := range truth {
					below := slices.DeleteFunc(bayes.Spaced(got.Posterior.Draws, draws), func(draw []float64) bool { return draw[s] >= value })
					ranks[s][len(below)*bins/(draws+1)]++
				}
			}
			for s, counts := range ranks {
				expected, squares := float64(count-refused)/bins, 0.0
				for _, seen := range counts {
					squares += (seen - expected) * (seen - expected) / expected
				}
				p := distuv.ChiSquared{K: bins - 1}.Survival(squares)
				if t.Logf("coefficient %d: ranks %v, p = %.3f", s, counts, p); p < 0.001 {
					t.Error("the ranks are not uniform")
				}
			}
			if refused > count/25 {
				t.Errorf("%d of %d fits claimed no posterior", refused, count)
			}
		})
	}
}

// No Florentine family has five marriages, and one has six. Far out in the posterior no chain could pass between
// four and six. The oracle counts such nodes in independent random graphs, and sums over a grid.
func TestAPosteriorReachesPastAStatisticThatBarsChains(t *testing.T) {
	testenv.Long(t)
	const graphs, edgesStep, degreeStep = 10_000, 0.05, 0.2
	net, random := testnet.Load(t, "flomarriage"), rng.New(1)
	pairs, prior := brute.Pairs(net), distuv.Normal{Sigma: 10}
	var edges, fives, weights []float64
	for a := -2.8; a < -0.3; a += edgesStep {
		shares := make([]float64, net.Size()+1)
		for range graphs {
			degrees, _ := brute.Degrees(net, slices.DeleteFunc(slices.Clone(pairs), func(network.Tie) bool { return random.Float64()*(1+math.Exp(-a)) > 1 }))
			shares[len(slices.DeleteFunc(degrees, func(degree int) bool { return degree != 5 }))] += 1.0 / graphs
		}
		for b := -40.0; b < 6; b += degreeStep {
			tilt := 0.0
			for count, share := range shares {
				tilt += share * math.Exp(b*float64(count))
			}
			edges, fives = append(edges, a), append(fives, b)
			weights = append(weights, math.Exp(20*a-120*math.Log1p(math.Exp(a)))/tilt*prior.Prob(a)*prior.Prob(b))
		}
	}
	want := brute.Posterior{Means: make([]float64, 2), Deviations: make([]float64, 2), LogEvidence: math.Log(floats.Sum(weights) * edgesStep * degreeStep)}
	want.Means[0], want.Deviations[0] = stat.PopMeanStdDev(edges, weights)
	want.Means[1], want.Deviations[1] = stat.PopMeanStdDev(fives, weights)
	m := bind(t, net, "edges + degree(5)", "", unbounded)
	for seed := range uint64(3) {
		if all := misses(fit(t, m, Options{Prior: vaguePrior(m)}, seed), want, 0.1); all != nil {
			t.Error(all)
		}
	}
}

func TestAModeWithoutALogLikelihoodGivesAPosteriorWithoutEvidence(t *testing.T) {
	m := bind(t, path(12), "edges + kstar(2)", "", unbounded)
	f := &fitter{Options: Options{Prior: vaguePrior(m)}, run: mcmc.NewRun(mcmc.Options{Seed: 1, Threads: 1}).Within(40), original: m}
	if err := f.prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	free := []int{0, 1}
	p := &bayes.Problem{Model: f.model, Prior: bayes.NewPrior(len(free), free, f.Prior.Means, f.Prior.Deviations, f.basis)}
	own, _, _ := f.observed(t.Context())
	mode, err := (&sampling{fitter: f, run: f.run.Part("mode"), own: own, target: own, candidates: free}).sampledMode(t.Context(), p.Prior)
	if err != nil {
		t.Fatal(err)
	}
	p.Mode, mode.LogLik = mode.Maximum, mcmc.Measured{Value: math.NaN(), Error: math.NaN()}
	if got, err := bayes.Approximate(t.Context(), f.run, p, mode); err != nil || !math.IsNaN(got.LogEvidence.Value) {
		t.Errorf("got %+v, %v", got, err)
	}
}
