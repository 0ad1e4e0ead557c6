package infer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gonum.org/v1/gonum/stat/combin"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/brute"
	"ergmlab/internal/testenv/testnet"
)

// path returns a path through n nodes.
func path(n int) *network.Network {
	net := network.Empty(n)
	for j := int32(1); j < int32(n); j++ {
		net.Ties = append(net.Ties, network.Tie{From: j - 1, To: j})
	}
	return net
}

func TestForbiddenTrianglesAgreeWithEnumeration(t *testing.T) {
	const formula = "edges + offset(triangle)"
	ban := []float64{math.Inf(-1)}
	want := brute.Enumerate(t, brute.Case{Network: path(6), Formula: formula, K: unbounded, Offsets: ban}).Maximize()
	bothRoutes(t, func(t *testing.T, options Options) {
		options.Offsets = ban
		got := mustFit(t, bind(t, path(6), formula, "", unbounded), options, 1)
		near(t, "edges", got.Rows[0].Estimate, want.Coefficients[0], 0.15*got.Rows[0].StdError)
		near(t, "the log-likelihood", got.LogLik.Value, want.LogLik, 0.1)
	})
	mustFit(t, bind(t, path(20), formula, "", unbounded), Options{Offsets: ban}, 1)
}

// rooms has ties only within rooms of six, too many networks to list, and a sex for each node.
func rooms(count int, random *rng.Stream) (net *network.Network, inside, same [2]float64) {
	net = network.Empty(6 * count)
	room, sex := make([]float64, net.Size()), make([]float64, net.Size())
	for v := range room {
		room[v], sex[v] = float64(v/6), float64(random.Below(2))
	}
	net.Attributes = []network.Attribute{{Name: "room", Kind: network.Numeric, Numbers: room}, {Name: "sex", Kind: network.Numeric, Numbers: sex}}
	// The results count pairs, then ties.
	for _, pair := range brute.Pairs(net) {
		if room[pair.From] != room[pair.To] {
			continue
		}
		tie := float64(random.Below(2))
		if inside[0], inside[1] = inside[0]+1, inside[1]+tie; sex[pair.From] == sex[pair.To] {
			same[0], same[1] = same[0]+1, same[1]+tie
		}
		if tie == 1 {
			net.Ties = append(net.Ties, pair)
		}
	}
	return net, inside, same
}

// fitBriefly has a budget that holds the estimate's precision, but cuts a long path to the log-likelihood short.
func fitBriefly(t *testing.T, m family.Model, options Options, seed uint64) *Estimate {
	t.Helper()
	got, err := Fit(t.Context(), mcmc.NewRun(mcmc.Options{Seed: seed, Threads: 2}).Within(1), m, options)
	if err != nil || got.Failure != nil {
		t.Fatalf("seed %d gives %+v, with the error %v", seed, got.Failure, err)
	}
	return got
}

// With the ties fixed and kept within rooms, those between nodes of one sex are noncentral hypergeometric.
func TestATermVariesOnTheRealSupport(t *testing.T) {
	for seed := range uint64(testenv.Size(1, 4)) {
		net, inside, same := rooms(3+int(seed), rng.New(seed))
		exact := new(brute.Census)
		for ties := max(0, inside[1]-inside[0]+same[0]); ties <= min(same[0], inside[1]); ties++ {
			exact.All.Rows = append(exact.All.Rows, []float64{ties})
			exact.All.Weights = append(exact.All.Weights, combin.GeneralizedBinomial(same[0], ties)*combin.GeneralizedBinomial(inside[0]-same[0], inside[1]-ties))
		}
		exact.Completions = brute.Table{Rows: [][]float64{{same[1]}}, Weights: []float64{1}}
		want := exact.Maximize()
		for formula, offsets := range map[string][]float64{
			`nodematch("sex") + offset(F(~edges, ~!nodematch("room")))`: {math.Inf(-1)},
			`nodematch("sex") + nodematch("room")`:                      nil,
		} {
			got := fitBriefly(t, bind(t, net, formula, "edges", unbounded), Options{Offsets: offsets}, seed)
			near(t, formula, got.Rows[0].Estimate, want.Coefficients[0], 0.15*got.Rows[0].StdError)
			near(t, "the log-likelihood", got.LogLik.Value, want.LogLik, 4*got.LogLik.Error)
			near(t, "the pairs that BIC counts", got.Observations, inside[0], 0)
		}
	}
}

// Swaps within rooms change the term, so it may be estimated or infinite but never redundant.
func TestATermVariesUnderFixedDegrees(t *testing.T) {
	for seed := range uint64(testenv.Size(1, 4)) {
		net, _, _ := rooms(3+int(seed), rng.New(seed))
		m := bind(t, net, `nodematch("sex") + offset(F(~edges, ~!nodematch("room")))`, "degrees", unbounded)
		if got := fitBriefly(t, m, Options{Offsets: []float64{math.Inf(-1)}}, seed); math.IsNaN(got.Rows[0].Estimate) {
			t.Errorf("%s is dropped", got.Rows[0].Name)
		}
	}
}

func TestShiftingOrScalingACovariateChangesNothingElse(t *testing.T) {
	net := testnet.Load(t, "flomarriage")
	for _, c := range []struct {
		formula string
		k       int
	}{{"edges + nodecov(%s)", unbounded}, {"nodecov(%s) + triangle + edges", 2}, {`edges + nodecov(%s) + gwdegree(0.5, fixed = TRUE)`, unbounded}} {
		want := mustFit(t, bind(t, net, fmt.Sprintf(c.formula, "~wealth"), "", c.k), Options{}, 1)
		for covariate, scale := range map[string]float64{"~wealth + 20240103": 1, "~wealth + 1e11": 1, "~wealth * 1e-12": 1e-12, "~wealth * 1e9 - 3e15": 1e9} {
			got := mustFit(t, bind(t, net, fmt.Sprintf(c.formula, covariate), "", c.k), Options{}, 2)
			for s, row := range want.Rows {
				unit := map[bool]float64{false: 1, true: scale}[strings.HasPrefix(row.Name, "nodecov")]
				if row.Name != "edges" {
					near(t, covariate+": "+row.Name, unit*got.Rows[s].Estimate, row.Estimate, 1e-5*row.StdError+6*row.MCError)
					near(t, covariate+": the error of "+row.Name, unit*got.Rows[s].StdError, row.StdError, 1e-5*row.StdError+6*row.MCError)
				}
			}
			near(t, covariate+": the log-likelihood", got.LogLik.Value, want.LogLik.Value, 1e-5+6*want.LogLik.Error)
		}
	}
}

func TestOffsetsIgnoreUnits(t *testing.T) {
	for _, unit := range []float64{1, 1e-9} {
		net := path(6)
		net.Ties = net.Ties[:3]
		x := floats.ScaleTo(make([]float64, 6), unit, []float64{0, 0, 0, 0, 0, 1})
		net.Attributes = []network.Attribute{{Name: "x", Kind: network.Numeric, Numbers: x}}
		m := bind(t, net, `edges + offset(nodecov("x"))`, "", unbounded)
		// Three of the ten pairs without the last node are tied.
		near(t, "edges beside a ban", mustFit(t, m, Options{Offsets: []float64{math.Inf(-1)}}, 1).Rows[0].Estimate, math.Log(3.0/7), 1e-6)
		edges := mustFit(t, m, Options{Offsets: []float64{1 / unit}}, 1).Rows[0].Estimate
		near(t, "the expected ties", 10/(1+math.Exp(-edges))+5/(1+math.Exp(-edges-1)), 3, 1e-6)
	}
}

// The karate club has no isolates, so gwdegree is at its largest at a decay of 0.
func TestAVanishingDecayIsNoEstimate(t *testing.T) {
	net := testnet.Load(t, "zach")
	got := mustFit(t, bind(t, net, "edges + gwesp(0.5, fixed = TRUE) + gwdegree", "", 4), Options{Pseudo: true}, 1)
	if !math.IsInf(got.Rows[2].Estimate, 1) || got.Rows[3].Estimate != 0 {
		t.Fatalf("got %+v", got.Rows)
	}
	// In the limit, the term bans isolates and counts the nodes with a second tie.
	limit := mustFit(t, bind(t, net, "edges + gwesp(0.5, fixed = TRUE) + isolates + concurrent", "", 4), Options{Pseudo: true}, 1)
	near(t, "the pseudo-log-likelihood", got.LogLik.Value, limit.LogLik.Value, 1e-6)
	near(t, "the product", got.Rows[2].Working*got.Rows[3].Working, limit.Rows[3].Estimate, 1e-4)
}

func TestATermBesideAnInfiniteOneGetsNoSignByChance(t *testing.T) {
	got := mustFit(t, bind(t, network.Empty(6), "edges + triangle", "", 2), Options{}, 1)
	if !math.IsInf(got.Rows[0].Estimate, -1) || math.IsInf(got.Rows[1].Estimate, 1) || got.LogLik.Value > 0 {
		t.Errorf("got %+v and the log-likelihood %g", got.Rows, got.LogLik.Value)
	}
}

func TestATargetCannotMoveHeldTies(t *testing.T) {
	m := bind(t, testnet.Load(t, "flomarriage"), "edges + triangle", "edges", 2)
	if _, err := Fit(t.Context(), mcmc.NewRun(mcmc.Options{Seed: 1}), m, Options{Target: []float64{21, 4}}); err == nil {
		t.Error("21 ties were fitted to networks of 20")
	}
}

func TestAnInfiniteTermHasNoDecay(t *testing.T) {
	net := path(8)
	for _, formula := range []string{"edges + gwesp", "edges + gwesp(0)"} {
		got := mustFit(t, bind(t, net, formula, "", unbounded), Options{}, 1)
		if !math.IsInf(got.Rows[1].Estimate, -1) || !math.IsNaN(got.Rows[2].Estimate) || got.Parameters != 1 {
			t.Errorf("%s: got %+v and %d parameters", formula, got.Rows, got.Parameters)
		}
	}
}

// At a large decay gwdegree is all but twice the ties.
func TestARunawayDecayIsAVerdictAndNoError(t *testing.T) {
	net := network.Empty(6)
	net.Ties = []network.Tie{{From: 0, To: 1}, {From: 0, To: 5}, {From: 1, To: 5}, {From: 2, To: 3}}
	got, err := Fit(t.Context(), mcmc.NewRun(mcmc.Options{Seed: 61}), bind(t, net, "edges + gwdegree", "", unbounded), Options{})
	if err != nil || got.Verdict == Converged {
		t.Errorf("got %+v, %v", got, err)
	}
}

// Networks from a dense start differ from the data by many ties and few triangles, which hardly shows the face.
func TestALargerNetworkWithoutTrianglesHasAnInfiniteClosure(t *testing.T) {
	net, random := network.Empty(240), rng.New(3)
	for i := range int32(120) {
		for j := range int32(120) {
			if random.Below(40) == 0 {
				net.Ties = append(net.Ties, network.Tie{From: i, To: 120 + j})
			}
		}
	}
	for seed := range uint64(6) {
		got := mustFit(t, bind(t, net, "edges + gwesp(0.5, fixed = TRUE) + gwdegree(0.5, fixed = TRUE)", "", unbounded), Options{}, seed)
		if got.Verdict != Infinite || !math.IsInf(got.Rows[1].Estimate, -1) {
			t.Errorf("seed %d: the verdict is %s, with %+v", seed, got.Verdict, got.Rows[1])
		}
	}
}

// fixedChoice has each node name so many others, at random.
func fixedChoice(n, named int, random *rng.Stream) *network.Network {
	net := network.Empty(n)
	net.Directed = true
	for i := range int32(n) {
		others := random.Rand().Perm(n - 1)[:named]
		slices.Sort(others)
		for _, j := range others {
			if int32(j) >= i {
				j++
			}
			net.Ties = append(net.Ties, network.Tie{From: i, To: int32(j)})
		}
	}
	return net
}

// The limit is then the uniform choice of so many others, and no single toggle stays within it.
func TestEqualOutDegreesGiveTheModelThatFixesThem(t *testing.T) {
	const n, named = 24, 3
	net := fixedChoice(n, named, rng.New(5))
	for seed := range uint64(testenv.Size(1, 4)) {
		got := mustFit(t, bind(t, net, "edges + gwodegree(0.5, fixed = TRUE)", "", unbounded), Options{}, seed)
		if got.Verdict != Infinite || !math.IsInf(got.Rows[1].Estimate, 1) {
			t.Fatalf("seed %d: the verdict is %s, with %+v", seed, got.Verdict, got.Rows)
		}
		near(t, "the log-likelihood", got.LogLik.Value, -n*combin.LogGeneralizedBinomial(n-1, named), 0.5)

		got = mustFit(t, bind(t, net, "edges + mutual + gwodegree(0.5, fixed = TRUE)", "", unbounded), Options{}, seed)
		want := mustFit(t, bind(t, net, "mutual", "odegrees", unbounded), Options{}, seed).Rows[0]
		near(t, "mutual", got.Rows[1].Estimate, want.Estimate, 0.2*want.StdError)
	}
}

// With one tie from each node but the first, there can be no closure, whatever its coefficient.
func TestAStatisticAtItsLeastNeverHasAPositiveLimit(t *testing.T) {
	net, random := network.Empty(40), rng.New(2)
	net.Directed = true
	for i := int32(1); i < 40; i++ {
		net.Ties = append(net.Ties, network.Tie{From: i, To: int32(random.Below(int(i)))})
	}
	for seed := range uint64(testenv.Size(1, 4)) {
		got := mustFit(t, bind(t, net, "edges + mutual + gwesp(0.5, fixed = TRUE) + gwodegree(0.5, fixed = TRUE)", "", unbounded), Options{}, seed)
		if got.Verdict != Infinite || !math.IsInf(got.Rows[2].Estimate, -1) {
			t.Errorf("seed %d: the verdict is %s, with %+v", seed, got.Verdict, got.Rows)
		}
	}
}

// Senders are independent here, so the estimate is that of a binomial count with extra zeros.
func TestSilentNodesAmongActiveOnesHaveTheirExactEstimate(t *testing.T) {
	const n, silent, named = 40, 6, 14
	net := fixedChoice(n, named, rng.New(1))
	net.Ties = net.Ties[silent*named:]
	// A binomial count with this mean is as good as never zero.
	edges := math.Log(named / float64(n-1-named))
	zero := math.Log(silent/float64(n-silent)) + (n-1)*math.Log1p(math.Exp(edges))
	for seed := range uint64(testenv.Size(1, 4)) {
		got := mustFit(t, bind(t, net, "edges + odegree(0)", "", unbounded), Options{}, seed)
		near(t, "edges", got.Rows[0].Estimate, edges, 0.2*got.Rows[0].StdError)
		near(t, "odegree0", got.Rows[1].Estimate, zero, 0.2*got.Rows[1].StdError)
	}
}

// Counting unobserved pairs as untied spreads the degrees, so the start tells of far more information than the estimate has.
func TestNearlyEqualDegreesWithUnobservedPairsAreNotCalledLevel(t *testing.T) {
	const n, formula = 60, "edges + gwdegree(0.5, fixed = TRUE)"
	whole, partial, random := network.Empty(n), network.Empty(n), rng.New(6)
	for _, pair := range brute.Pairs(whole) {
		gap := min(pair.To-pair.From, n-pair.To+pair.From)
		tied := gap <= 2 && random.Below(20) > 0 || gap > 2 && random.Below(100) == 0
		if tied {
			whole.Ties = append(whole.Ties, pair)
		}
		if (pair.From%8 == 0 || pair.To%8 == 0) && random.Below(2) == 0 {
			partial.Unobserved = append(partial.Unobserved, pair)
		} else if tied {
			partial.Ties = append(partial.Ties, pair)
		}
	}
	want := mustFit(t, bind(t, whole, formula, "", unbounded), Options{}, 1).Rows[1]
	for seed := range uint64(testenv.Size(1, 4)) {
		got := mustFit(t, bind(t, partial, formula, "", unbounded), Options{}, seed).Rows[1]
		near(t, got.Name, got.Estimate, want.Estimate, 2*got.StdError)
	}
}

// If every tie is returned, the limit is the undirected model, whose statistics count half as much.
func TestASymmetricDirectedNetworkGivesTheUndirectedEstimate(t *testing.T) {
	const closure = "gwesp(0.5, fixed = TRUE)"
	undirected, directed, random := network.Empty(24), network.Empty(24), rng.New(8)
	for _, pair := range brute.Pairs(undirected) {
		if random.Below(6) == 0 {
			undirected.Ties = append(undirected.Ties, pair)
			directed.Ties = append(directed.Ties, pair, network.Tie{From: pair.To, To: pair.From})
		}
	}
	directed.Directed = true
	slices.SortFunc(directed.Ties, network.Tie.Compare)
	want := mustFit(t, bind(t, undirected, "edges + "+closure, "", unbounded), Options{}, 1)
	for seed := range uint64(testenv.Size(1, 4)) {
		got := mustFit(t, bind(t, directed, "edges + mutual + "+closure, "", unbounded), Options{}, seed)
		near(t, "closure", 2*got.Rows[2].Estimate, want.Rows[1].Estimate, 0.2*want.Rows[1].StdError)
		near(t, "the log-likelihood", got.LogLik.Value, want.LogLik.Value, 4*math.Hypot(got.LogLik.Error, want.LogLik.Error))
	}
}
