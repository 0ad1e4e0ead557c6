package sampler

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"ergmlab/internal/data/dyads"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/testenv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/term"
)

func newChain(tb testing.TB, net *network.Network, formula, constraints string, k int, coefficients ...float64) *Chain {
	tb.Helper()
	terms, err := term.Bind(net, formula)
	if err != nil {
		tb.Fatal(err)
	}
	support := model.Support{K: k, OnlyUnobserved: len(net.Unobserved) > 0}
	if support.Constraints, err = term.BindConstraints(net, constraints); err != nil {
		tb.Fatal(err)
	}
	m, err := model.New(net, terms, support)
	if err != nil {
		tb.Fatal(err)
	}
	chain, err := New(tb.Context(), m, net.Ties, rng.New(1))
	if err != nil {
		tb.Fatal(err)
	}
	chain.SetCoefficients(coefficients)
	return chain
}

// checkDistribution compares the cells that a chain visits with their unnormalised probabilities.
func checkDistribution[Cell comparable](t *testing.T, chain *Chain, weights map[Cell]float64, draws, interval int, cell func() Cell) {
	t.Helper()
	seen, total := map[Cell]float64{}, 0.0
	for range draws {
		chain.Run(interval)
		if seen[cell()]++; weights[cell()] == 0 {
			t.Fatalf("the chain left its support, for %v", cell())
		}
	}
	for _, weight := range weights {
		total += weight
	}
	var chiSquare, cells, rareSeen, rareExpected float64
	for c, weight := range weights {
		if expected := float64(draws) * weight / total; expected < 10 {
			rareSeen, rareExpected = rareSeen+seen[c], rareExpected+expected
		} else {
			chiSquare, cells = chiSquare+(seen[c]-expected)*(seen[c]-expected)/expected, cells+1
		}
	}
	chiSquare += (rareSeen - rareExpected) * (rareSeen - rareExpected) / max(1, rareExpected)
	if p := (distuv.ChiSquared{K: cells}).Survival(chiSquare); p < 1e-4 {
		t.Errorf("chi-square %.0f on %.0f cells (p = %.2g)", chiSquare, cells, p)
	}
}

func TestEachProposalMatchesTheExactCensus(t *testing.T) {
	var tables []struct {
		N, K  int
		Cells [][3]float64
	}
	data, err := os.ReadFile("testdata/census.json")
	if err != nil || json.Unmarshal(data, &tables) != nil {
		t.Fatal("cannot read the census", err)
	}
	// Two-path toggles never leave the empty graph, so they ride with a little of another proposal.
	mixes := map[string]Mix{
		"birth and death": {BirthAndDeath: 1}, "any pair": {AnyPair: 1}, "tie-no-tie": {TieNoTie: 1},
		"two-path": {TwoPath: 3, AnyPair: 1}, "continuous time": {BirthAndDeath: 1}, "scan": {BirthAndDeath: 1},
		"mixed":          {BirthAndDeath: turnSteps, TwoPath: turnSteps},
		"join and leave": {JoinAndLeave: 3, AnyPair: 1}, "triangles": {TriangleBirthAndDeath: 3, AnyPair: 1},
		"attach and detach": {AttachAndDetach: 6, AnyPair: 1},
	}
	for _, table := range tables {
		for name, mix := range mixes {
			t.Run(fmt.Sprintf("n=%d,k=%d,%s", table.N, table.K, name), func(t *testing.T) {
				t.Parallel()
				coefficients, weights := []float64{-0.9, 0.25}, map[[2]float64]float64{}
				for _, cell := range table.Cells {
					weights[[2]float64(cell[:2])] = cell[2] * math.Exp(floats.Dot(coefficients, cell[:2]))
				}
				chain := newChain(t, network.Empty(table.N), "edges + triangle", "", table.K, coefficients...)
				if chain.UseMix(mix); name == "continuous time" {
					chain.startContinuousTime(rates{far: 3, closing: 4, logRarity: 100})
				} else if name == "scan" {
					useScan(chain)
				}
				cell := func() [2]float64 { return [2]float64(chain.Statistics()) }
				if checkDistribution(t, chain, weights, 8000, 5*table.N*table.N+1, cell); table.K == 2 {
					pinRota(chain, 1, 15)
					checkDistribution(t, chain, weights, 4000, 10*table.N*table.N+1, cell)
				}
			})
		}
	}
}

func useScan(chain *Chain) {
	chain.startScan()
	chain.setMix(Mix{scanPairs: turnSteps})
}

func smallNetwork(n int, directed bool, firstMode int, ties ...network.Tie) *network.Network {
	net := network.Empty(n)
	net.Directed, net.FirstMode, net.Ties = directed, firstMode, ties
	net.Attributes = []network.Attribute{{Name: "x", Kind: network.Numeric, Numbers: []float64{0, 1, 1, 2, 0, 1}[:n]}}
	return net
}

func degrees(net *network.Network, ties []network.Tie) (out, in [6]int) {
	for _, tie := range ties {
		out[tie.From]++
		in[tie.To]++
		if !net.Directed {
			out[tie.To]++
			in[tie.From]++
		}
	}
	return out, in
}

// allows restates each support from its definition.
func allows(m *model.Model, ties []network.Tie) bool {
	net, support := m.Network, m.Support
	out, _ := degrees(net, ties)
	for _, tie := range slices.Concat(ties, net.Ties) {
		x := net.Attributes[0].Numbers
		held := support.Free != nil && x[tie.From] == 1 && x[tie.To] == 1 || support.OnlyUnobserved && !slices.Contains(net.Unobserved, tie)
		if held && slices.Contains(ties, tie) != slices.Contains(net.Ties, tie) {
			return false
		}
	}
	return (support.K == model.Unbounded || network.NewSkeleton(net.Size(), ties).Degeneracy() <= support.K) &&
		keepsDegrees(m, ties) &&
		(support.MaxOut == 0 || slices.Max(out[:]) <= support.MaxOut)
}

func TestChainsMatchEnumerationOnEverySupport(t *testing.T) {
	path := []network.Tie{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 3, To: 4}}
	cycle := []network.Tie{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 0}, {From: 3, To: 0}}
	gappy := smallNetwork(5, false, 0, path...)
	gappy.Unobserved = []network.Tie{{From: 0, To: 2}, {From: 0, To: 3}, {From: 1, To: 3}, {From: 2, To: 4}}
	const directedFormula, undirectedFormula = `edges + mutual + ttriple + absdiff("x")`, `edges + kstar(2) + triangle + absdiff("x")`
	for name, c := range map[string]struct {
		net                  *network.Network
		formula, constraints string
		k                    int
	}{
		"undirected":          {smallNetwork(5, false, 0), undirectedFormula, "", model.Unbounded},
		"directed":            {smallNetwork(4, true, 0), directedFormula, "", model.Unbounded},
		"directed, bounded":   {smallNetwork(4, true, 0), directedFormula, "", 1},
		"two-mode, bounded":   {smallNetwork(6, false, 3), `edges + b1star(2) + b2star(2) + absdiff("x")`, "", 1},
		"fixed ties":          {smallNetwork(5, false, 0, path...), undirectedFormula, "edges", 1},
		"fixed degrees":       {smallNetwork(5, false, 0, path...), undirectedFormula, "degrees", 2},
		"fixed out-degrees":   {smallNetwork(4, true, 0, cycle...), directedFormula, "odegrees", 2},
		"fixed in-degrees":    {smallNetwork(4, true, 0, cycle...), directedFormula, "idegrees", model.Unbounded},
		"fixed both degrees":  {smallNetwork(4, true, 0, cycle...), directedFormula, "degrees", model.Unbounded},
		"capped out-degrees":  {smallNetwork(4, true, 0, cycle...), directedFormula, "bd(maxout = 1)", model.Unbounded},
		"blocks":              {smallNetwork(5, false, 0, path...), undirectedFormula, `blocks("x", levels2 = 3)`, 2},
		"the unobserved only": {gappy, undirectedFormula, "", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			coefficients := []float64{-0.4, 0.3, 0.5, -0.6}
			chain := newChain(t, c.net, c.formula, c.constraints, c.k, coefficients...)
			var pairs []network.Tie
			for i := range int32(c.net.Size()) {
				for j := range int32(c.net.Size()) {
					if (i < j || i > j && c.net.Directed) && dyads.CanTie(c.net, i, j) {
						pairs = append(pairs, network.Tie{From: i, To: j})
					}
				}
			}
			weights := map[string]float64{}
			for subset := range 1 << len(pairs) {
				ties := []network.Tie{}
				for at, pair := range pairs {
					if subset>>at&1 == 1 {
						ties = append(ties, pair)
					}
				}
				if allows(chain.model, ties) {
					statistics, _ := chain.model.Statistics(t.Context(), ties)
					weights[fmt.Sprint(ties)] = math.Exp(floats.Dot(coefficients, statistics))
				}
			}
			cell := func() string { return fmt.Sprint(chain.Graph().SortedTies()) }
			check := func(draws int) {
				if checkDistribution(t, chain, weights, draws, 301, cell); chain.model.Bounded() {
					pinRota(chain, 1, 15)
					checkDistribution(t, chain, weights, draws/2, 601, cell)
					pinRota(chain, 1000, 0)
				}
			}
			check(8000)
			if mix := chain.mix; mix[BirthAndDeath] > 0 {
				// The threshold thins the closings of all kinds but the commonest.
				chain.startContinuousTime(rates{
					far: 1, closing: float64(min(6, mix[TwoPath])), returning: float64(min(2, mix[Reciprocate])),
					logRarity: floats.Min(chain.births.logRarity[1:]),
				})
				check(16000)
				chain.resumeDefaultMix()
				useScan(chain)
				check(8000)
				chain.resumeDefaultMix()
				chain.UseMix(Mix{AnyPair: 3, RewireReceiver: 4, RewireSender: 4, RewireAndSwap: 4, Reverse: mix[Reciprocate] / 2})
				check(8000)
				chain.valleys = []valley{{role: sending, low: 0, high: 2}, {role: receiving, low: 1, high: 2}}
				chain.UseMix(Mix{AnyPair: 3, regrow: 8})
				check(8000)
				if chain.resumeDefaultMix(); mix[TwoPath] > 0 {
					chain.UseMix(Mix{AnyPair: 2, JoinAndLeave: 3, TriangleBirthAndDeath: 2, AttachAndDetach: 4, MutualPair: mix[Reciprocate] / 2})
					check(8000)
				}
			}
		})
	}
}

// Only two matchings avoid every like pair, and no swap of two ties leads from one to the other.
func TestFixedDegreesReachPastBlocks(t *testing.T) {
	first := []network.Tie{{From: 0, To: 4}, {From: 1, To: 5}, {From: 2, To: 3}}
	second := []network.Tie{{From: 0, To: 5}, {From: 1, To: 3}, {From: 2, To: 4}}
	net := smallNetwork(6, false, 3, first...)
	net.Attributes = []network.Attribute{
		{Name: "x", Kind: network.Numeric, Numbers: []float64{0, 1, 2, 0, 1, 2}},
		{Name: "y", Kind: network.Numeric, Numbers: []float64{1, 0, 0, 0, 1, 0}},
	}
	chain := newChain(t, net, `absdiff("y")`, `degrees + blocks("x", levels2 = c(1, 5, 9))`, model.Unbounded, 0.4)
	weights := map[string]float64{fmt.Sprint(first): 1, fmt.Sprint(second): math.Exp(2 * 0.4)}
	checkDistribution(t, chain, weights, 1000, 3001, func() string { return fmt.Sprint(chain.Graph().SortedTies()) })
}

// With too many distinct values to table, a covariate is evaluated at each step and only
// roughly steers births. Independent pairs give its mean in closed form.
func TestUntabledCovariateHasItsExactMean(t *testing.T) {
	net, random := network.Empty(300), rng.New(2)
	x := make([]float64, net.Size())
	for v := range x {
		x[v] = 3 * random.Float64()
	}
	net.Attributes = []network.Attribute{{Name: "x", Kind: network.Numeric, Numbers: x}}
	chain := newChain(t, net, `edges + absdiff("x")`, "", model.Unbounded, -4, -2)
	if chain.table.Holds[1] {
		t.Fatal("the covariate was tabled")
	}
	var mean, variance, sum float64
	for i := range x {
		for j := range i {
			gap := math.Abs(x[i] - x[j])
			p := 1 / (1 + math.Exp(4+2*gap))
			mean, variance = mean+p*gap, variance+p*(1-p)*gap*gap
		}
	}
	const draws = 1000
	chain.Run(5000)
	for range draws {
		chain.Run(2000)
		sum += chain.Statistics()[1]
	}
	if got := sum / draws; math.Abs(got-mean) > 4*math.Sqrt(variance/draws) {
		t.Errorf("mean %v, want %v", got, mean)
	}
}

// A large graph has no rows of bits and draws its moves ahead. Its triangles are rare and
// nearly independent, so that their mean is that of a Poisson count.
func TestLargeGraphHasItsLimitingMeans(t *testing.T) {
	const n, meanDegree, draws, boost = 5000, 1.0, 400, 2.0
	chain := newChain(t, network.Empty(n), "edges + triangle", "", 3, math.Log(meanDegree/n), boost)
	chain.Run(100_000)
	chain.Tune(10_000)
	if !chain.graph.Large() || chain.continuousTime.closing == 0 {
		t.Fatal("the graph is not large, or no two-paths are closed in continuous time")
	}
	sums := make([]float64, 2)
	for range draws {
		chain.Run(40_000)
		floats.AddScaled(sums, 1.0/draws, chain.Statistics())
	}
	triangles := math.Exp(boost) * meanDegree * meanDegree * meanDegree / 6
	ties := meanDegree*(n-2)/2 + 3*triangles*(1-math.Exp(-boost))
	if math.Abs(sums[0]-ties) > 5*math.Sqrt(ties/draws) || math.Abs(sums[1]-triangles) > 5*math.Sqrt(triangles/draws) {
		t.Errorf("means %v, want %v and %v", sums, ties, triangles)
	}
}

// Continuous time and the scan share only the Metropolis test with the other proposals, so each checks the others
// on networks too large to enumerate: sparse ones with hubs, whose lists outgrow their blocks and whose rows span several words.
func TestSamplersAgreeOnLargerNetworks(t *testing.T) {
	for _, c := range []struct {
		nodes        int
		directed     bool
		formula      string
		coefficients []float64
	}{
		{4200, false, `edges + nodecov("x") + gwesp(0.3, fixed = TRUE)`, []float64{-9, 3.5, 0.9}},
		{300, true, `edges + nodecov("x") + mutual + gwesp(0.3, fixed = TRUE)`, []float64{-6, 2.5, 2.5, 0.5}},
		{192, false, `edges + nodecov("x") + gwesp(0.3, fixed = TRUE)`, []float64{-5.5, 2.5, 1}},
	} {
		t.Run(fmt.Sprint(c.nodes), func(t *testing.T) {
			testenv.Long(t)
			t.Parallel()
			net, x := network.Empty(c.nodes), make([]float64, c.nodes)
			copy(x, []float64{1, 1, 1, 1, 1, 1, 1, 1})
			net.Directed, net.Attributes = c.directed, []network.Attribute{{Name: "x", Kind: network.Numeric, Numbers: x}}
			chain := newChain(t, net, c.formula, "", model.Unbounded, c.coefficients...)
			draw := func() []mcmc.Series {
				series := make([]mcmc.Series, len(c.coefficients))
				for s := range series {
					series[s] = mcmc.Series{nil}
				}
				for range 4_000_000 / c.nodes {
					chain.Run(4 * c.nodes)
					for s, value := range chain.Statistics() {
						series[s][0] = append(series[s][0], value)
					}
				}
				return series
			}
			chain.Run(100 * c.nodes)
			want := draw()
			compare := func(sampler string) {
				for s, got := range draw() {
					if gap := math.Abs(got.Mean() - want[s].Mean()); gap > 4*math.Hypot(got.MeanError(), want[s].MeanError()) {
						t.Errorf("%s averages %v in %s, and %v by births and deaths", chain.model.Names[s], got.Mean(), sampler, want[s].Mean())
					}
				}
			}
			if chain.startContinuousTime(chain.chooseRates(chain.mix)); chain.continuousTime.closing == 0 {
				t.Fatal("no two-paths are closed in continuous time")
			}
			compare("continuous time")
			if chain.resumeDefaultMix(); !chain.graph.Large() {
				useScan(chain)
				compare("the scan")
			}
		})
	}
}

// The chance of a rewiring depends on shared partners and returned ties, of which enumerable networks have few.
func TestRewiringAgreesWithUniformExchanges(t *testing.T) {
	for _, c := range []struct {
		directed          bool
		constraints       string
		uniform, rewiring Proposal
	}{
		{true, "odegrees", moveTie, RewireReceiver}, {true, "idegrees", moveTie, RewireSender}, {false, "edges", moveTie, RewireReceiver},
		{true, "degrees", swapReceivers, RewireAndSwap}, {false, "degrees", swapReceivers, RewireAndSwap},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			net, random := network.Empty(14), rng.New(4)
			net.Directed = c.directed
			for i := range int32(14) {
				for j := range int32(14) {
					if (i < j || i > j && c.directed) && random.Below(int(3+j/3)) == 0 {
						net.Ties = append(net.Ties, network.Tie{From: i, To: j})
					}
				}
			}
			chain := newChain(t, net, map[bool]string{false: "kstar(2)", true: "mutual"}[c.directed]+" + gwesp(0.5, fixed = TRUE)", c.constraints, model.Unbounded, 0.1, 0.5)
			draw := func(proposal Proposal) (series [2]mcmc.Series) {
				var mix Mix
				mix[proposal], series = turnSteps, [2]mcmc.Series{{nil}, {nil}}
				chain.UseMix(mix)
				for range testenv.Size(5000, 50_000) {
					chain.Run(100)
					for s, value := range chain.Statistics() {
						series[s][0] = append(series[s][0], value)
					}
				}
				return series
			}
			want := draw(c.uniform)
			for s, got := range draw(c.rewiring) {
				if gap := math.Abs(got.Mean() - want[s].Mean()); gap > 4*math.Hypot(got.MeanError(), want[s].MeanError()) {
					t.Errorf("%s averages %v, and %v by uniform exchanges", chain.model.Names[s], got.Mean(), want[s].Mean())
				}
			}
		})
	}
}

func TestContinuousTimeEndsWhenItsGraphExplodes(t *testing.T) {
	chain := newChain(t, network.Empty(1000), "edges + triangle", "", model.Unbounded, -7.6, 0.1)
	if chain.Tune(20_000); chain.mix[runContinuously] == 0 {
		t.Fatal("the chain is not in continuous time")
	}
	chain.SetCoefficients([]float64{-2, 0.1})
	if chain.Run(200_000); chain.mix[runContinuously] > 0 || chain.graph.Ties() < 20_000 {
		t.Errorf("the chain has crawled to %d ties", chain.graph.Ties())
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	for _, directed := range []bool{false, true} {
		net := network.Empty(30)
		net.Directed = directed
		chain := newChain(t, net, "edges + gwesp(0.5, fixed = TRUE)", "", 3, -2, 0.4)
		chain.Run(2_000_000)
		if allocations := testing.AllocsPerRun(20, func() { chain.Run(5000) }); allocations > 0 {
			t.Errorf("directed %v: %v allocations in 5000 steps", directed, allocations)
		}
	}
}
