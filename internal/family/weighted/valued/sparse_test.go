package valued

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/dyads"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/testenv"
)

// laidOut returns the model with only its ties held, or with every pair, whatever its size.
func laidOut(m *Model, sparse bool) *Model {
	other := *m
	other.sparse, other.shaped = sparse, slices.Clone(m.shaped)
	for at, t := range m.shaped {
		// A small network's covariate is held whole, and so lists no exceptions.
		if t.unkeyed {
			other.shaped[at].exceptions = func() []network.Tie { return slices.Collect(maps.Keys(m.Network.Covariate("kin").Values)) }
		}
	}
	other.forget()
	return &other
}

// people have a group, an age, an income that no two share, and a few kin.
func people(n int, directed bool) *network.Network {
	net, random := nodes(n, directed), rng.New(uint64(n))
	group, age, income, kin := make([]float64, n), make([]float64, n), make([]float64, n), map[network.Tie]float64{}
	for v := range n {
		group[v], age[v], income[v] = float64(v%3), float64(random.Below(5)), random.Float64()
		if v%2 == 1 {
			kin[network.Tie{From: int32(v - 1), To: int32(v)}] = float64(1 + v%3)
		}
	}
	for name, values := range map[string][]float64{"group": group, "age": age, "income": income} {
		net.Attributes = append(net.Attributes, network.Attribute{Name: name, Kind: network.Numeric, Numbers: values})
	}
	net.Covariates = []network.Covariate{{Name: "kin", Values: kin}}
	return net
}

func drawnFrom(tb testing.TB, net *network.Network, base, formula string, coefficients []float64) *network.Network {
	m := must(must(Bind(net, base, formula)).sizedFor(coefficients))
	chain := must(m.Start(tb.Context(), family.Start{Origin: family.Sparse}, coefficients, rng.New(11)))
	chain.Run(30 * m.Sweep())
	return chain.Network()
}

func TestSparseChainMatchesEnumeration(t *testing.T) {
	for _, c := range []struct {
		base, formula string
		net           *network.Network
		limit         int
		coefficients  []float64
	}{
		{"poisson(1)", "sum + nonzero + transitiveweights", nodes(3, false), 22, []float64{0.7, -3, 0.5}},
		{"geometric", "sum + sum(pow = 2) + atmost(2)", nodes(3, false), 25, []float64{0.3, -0.1, 1}},
		{"poisson(1)", `sum + nodecovar + CMP`, nodes(3, false), 15, []float64{-1, -0.2, 0.2}},
		{"binomial(2)", `sum + edgecov("kin") + absdiff("group") + transitiveweights("geomean", "sum") + B(~kstar(2))`, people(4, false), 2, []float64{-2, 0.5, 0.3, 0.6, -0.2}},
		{"binomial(3)", `sum + mutual + cyclicalweights + nodeocovar(TRUE, "sqrt")`, nodes(3, true), 3, []float64{-2, 1, 0.3, 0.5}},
		{"bernoulli(0.2)", `sum + mutual("product") + transitiveweights + edgecov("kin")`, people(4, true), 1, []float64{-1, 1, 0.5, 0.4}},
	} {
		m := must(Bind(c.net, c.base, c.formula))
		_, want := enumerate(t, m, c.limit, c.coefficients)
		for s, trace := range traces(t, laidOut(m, true), family.Dense, c.coefficients, 2000) {
			near(t, c.base+" "+m.Names[s], trace.Mean(), want[s], 4*trace.MeanError())
		}
	}
}

func TestSparseChainKeepsItsStatisticsAndSavesItsTies(t *testing.T) {
	formulas := slices.Clone(variants)
	for _, d := range Registry() {
		if d.Family != CovariateFamily {
			formulas = append(formulas, d.Example)
		}
	}
	for _, formula := range formulas {
		for _, directed := range []bool{false, true} {
			dense, err := Bind(nodes(7, directed), "poisson(0.5)", formula)
			if err != nil || !dense.maySparse {
				continue
			}
			m, zeros := laidOut(dense, true), make([]float64, dense.Dim())
			chain := must(m.Start(t.Context(), family.Start{}, zeros, rng.New(3)))
			chain.Run(2000)
			again := must(m.Start(t.Context(), family.Start{Saved: chain.Save()}, zeros, rng.New(4)))
			for s, want := range must(dense.Recount(t.Context(), chain.Network())) {
				near(t, m.Names[s], chain.Statistics()[s], want, 1e-7*(1+math.Abs(want)))
				near(t, "saved "+m.Names[s], again.Statistics()[s], want, 1e-7*(1+math.Abs(want)))
			}
		}
	}
}

func checkSameEvaluation(t *testing.T, what string, got, want numeric.Evaluation) {
	t.Helper()
	if !(math.Abs(got.Value-want.Value) < 1e-5) || !floats.EqualApprox(got.Gradient, want.Gradient, 1e-6) || !mat.EqualApprox(got.Curvature, want.Curvature, 1e-6) {
		t.Errorf("%s: %v and %v, want %v and %v", what, got.Value, got.Gradient, want.Value, want.Gradient)
	}
}

func TestSparseLikelihoodsMatchThoseOfEveryPair(t *testing.T) {
	const shaped = `sum + nonzero + nodematch("group") + absdiff("age") + edgecov("kin") + atmost(1)`
	coefficients := []float64{-0.5, -2.5, 0.3, -0.1, 0.2, 0.1, 0.3, 0.2}
	for _, kind := range []string{"undirected", "directed", "two-mode", "blocks", "listed"} {
		net, dependent := people(40, kind == "directed"), ` + transitiveweights + B(~triangle)`
		switch kind {
		case "directed":
			dependent = " + mutual + cyclicalweights"
		case "two-mode":
			net.FirstMode, dependent = 15, ""
		}
		net = drawnFrom(t, net, "poisson(1)", shaped, coefficients[:6])
		var free *dyads.Set
		switch kind {
		case "blocks":
			free = must(dyads.Conditions{Shared: [][]float64{slices.Repeat([]float64{0, 0, 1, 1}, 10)}, Except: net.Ties[:9]}.Set(net))
		case "listed":
			free = must(dyads.Conditions{Among: [][]network.Tie{dyads.All(net).List()[100:400]}}.Set(net))
		default:
			net.Unobserved, net.Ties, net.Weights = net.Ties[:5], net.Ties[5:], net.Weights[5:]
		}
		dense := must(must(Bind(net, "poisson(1)", shaped+dependent)).Within(free))
		sparse, at := laidOut(dense, true), coefficients[:dense.Dim()]
		if got, want := must(sparse.Observed(t.Context())), must(dense.Observed(t.Context())); !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("%s: statistics %v, want %v", kind, got, want)
		}
		checkSameEvaluation(t, kind, must(sparse.Pseudolikelihood(t.Context(), family.Exhaustive))(at), must(dense.Pseudolikelihood(t.Context(), family.Exhaustive))(at))
		alone := dense.uncoupled(at)
		near(t, kind+" normaliser", must(sparse.Reference(t.Context(), alone, nil)).LogNormalizer(alone), must(dense.Reference(t.Context(), alone, nil)).LogNormalizer(alone), 1e-6)
		want := traces(t, dense, family.Sparse, at, 400)
		for s, got := range traces(t, sparse, family.Dense, at, 1000) {
			near(t, kind+" "+dense.Names[s], got.Mean(), want[s].Mean(), 4*math.Hypot(got.MeanError(), want[s].MeanError()))
		}
	}
}

func TestLargeFitsMatchClosedForms(t *testing.T) {
	net := drawnFrom(t, people(50_000, false), "poisson(1)", "sum + nonzero", []float64{0.3, -13})
	pairs, ties, total := float64(net.Pairs()), float64(len(net.Ties)), floats.Sum(net.Weights)
	expected := pairs * math.Exp(-13) * math.Expm1(math.Exp(0.3))
	near(t, "ties", ties, expected, 4*math.Sqrt(expected))

	f := fitOf(t, net, "poisson(1)", "sum", infer.Options{}, infer.Converged)
	checkRows(t, f, []float64{math.Log(total / pairs)}, []float64{1 / math.Sqrt(total)}, 1e-3, 1e-4)
	f = fitOf(t, net, "binomial(20)", "sum", infer.Options{}, infer.Converged)
	near(t, "binomial", f.Rows[0].Estimate, math.Log(total/(20*pairs-total)), 1e-5)
	// The ties' weights, less 1, are geometric.
	f = fitOf(t, net, "geometric", "sum + nonzero", infer.Options{}, infer.Converged)
	ratio := 1 - ties/total
	near(t, "geometric sum", f.Rows[0].Estimate, math.Log(ratio), 1e-5)
	near(t, "geometric nonzero", f.Rows[1].Estimate, math.Log(ties/(pairs-ties)*(1-ratio)/ratio), 1e-5)
}

func TestSparseFitMatchesThatOfEveryPair(t *testing.T) {
	testenv.Long(t)
	const formula = `sum + nonzero + nodematch("group") + transitiveweights`
	sparse := must(Bind(drawnFrom(t, people(210, false), "poisson(1)", formula, []float64{-0.3, -4.5, 0.4, 0.5}), "poisson(1)", formula))
	got, want := must(fitWith(t, sparse, infer.Options{}, 1)), must(fitWith(t, laidOut(sparse, false), infer.Options{}, 1))
	if !sparse.sparse || got.Verdict != infer.Converged || want.Verdict != infer.Converged {
		t.Fatalf("sparse %v, verdicts %s and %s", sparse.sparse, got.Verdict, want.Verdict)
	}
	for s, row := range want.Rows {
		near(t, row.Name, got.Rows[s].Estimate, row.Estimate, 0.25*row.StdError)
		near(t, "error of "+row.Name, got.Rows[s].StdError, row.StdError, 0.2*row.StdError)
	}
}

func TestLargeFitsRecoverTheirCoefficients(t *testing.T) {
	testenv.Long(t)
	for _, c := range []struct {
		base, formula string
		directed      bool
		truth         []float64
	}{
		{"poisson(1)", `sum + nonzero + nodecov("income") + edgecov("kin")`, false, []float64{-0.5, -7.5, 0.4, 0.5}},
		{"geometric", `sum + nonzero + absdiff("income") + B(~mutual)`, true, []float64{-0.7, -7.5, -0.5, 6}},
	} {
		net := drawnFrom(t, people(MaxNodes+500, c.directed), c.base, c.formula, c.truth)
		for s, row := range fitOf(t, net, c.base, c.formula, infer.Options{}, infer.Converged).Rows {
			near(t, row.Name, row.Estimate, c.truth[s], 4*row.StdError)
		}
	}
}

func TestCoefficientsThatFillALargeNetworkAreRefused(t *testing.T) {
	_, _, err := must(Bind(nodes(50_000, false), "poisson(1)", "sum")).At(t.Context(), []float64{-1})
	if !badinput.Is(err) || !strings.Contains(err.Error(), "ties, and the limit") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSparseStep(b *testing.B) {
	const formula = `sum + nonzero + nodematch("group") + absdiff("age") + transitiveweights`
	coefficients := []float64{0, -7.2, 0.4, -0.1, 0.5}
	m := must(Bind(drawnFrom(b, people(5000, false), "poisson(1)", formula, coefficients), "poisson(1)", formula))
	chain := must(m.Start(b.Context(), family.Start{}, coefficients, rng.New(1)))
	b.ResetTimer()
	chain.Run(b.N)
}
