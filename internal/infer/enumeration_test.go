package infer

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/brute"
)

var (
	trials     = flag.Int("trials", 0, "how many random models to set against enumeration")
	firstTrial = flag.Int("first", 0, "the number of the first of them")
)

// randomCase is a tiny network with a model that combines some of: a bound, constraints,
// an offset, unobserved pairs and a shifted covariate.
type randomCase struct {
	brute.Case
	// shift is added to the covariate that the fit sees, and not to the one that is enumerated.
	shift float64
}

func newRandomCase(random *rng.Stream) randomCase {
	net := network.Empty(6)
	terms := []string{"triangle", "kstar(2)", "gwesp(0.5, fixed = TRUE)", "gwdegree(0.5, fixed = TRUE)", "degree(1)", "isolates", "cycle(4)"}
	if random.Below(4) == 0 {
		net = network.Empty(4)
		net.Directed, terms = true, []string{"mutual", "ttriple", "ctriple", "istar(2)", "twopath"}
	}
	net.Attributes = []network.Attribute{
		{Name: "x", Kind: network.Numeric, Numbers: []float64{0, 1, 1, 2, 0, 1}[:net.Size()]},
		{Name: "room", Kind: network.Numeric, Numbers: []float64{0, 0, 0, 1, 1, 0}[:net.Size()]},
	}
	oneIn := func(n int) bool { return random.Below(n) == 0 }
	constrained, banned := oneIn(2), oneIn(5)
	density, gappy := 0.25+0.35*random.Float64(), oneIn(4)
	for at, pair := range brute.Pairs(net) {
		room := net.Attributes[1].Numbers
		if gappy && at%6 == 5 {
			net.Unobserved = append(net.Unobserved, pair)
		} else if random.Float64() < density && (!banned || room[pair.From] == room[pair.To]) {
			net.Ties = append(net.Ties, pair)
		}
	}
	terms = append(terms, `nodematch("x")`, `nodematch("room")`, `nodecov(~x + SHIFT)`)
	random.Rand().Shuffle(len(terms), func(a, b int) { terms[a], terms[b] = terms[b], terms[a] })
	c := randomCase{Case: brute.Case{Network: net, K: unbounded, Formula: "edges + " + strings.Join(terms[:1+random.Below(2)], " + ")}}
	if oneIn(2) {
		c.K = net.Skeleton().Degeneracy()
	}
	if oneIn(2) {
		c.shift = math.Pow10(3 + random.Below(7))
	}
	if banned {
		c.Formula, c.Offsets = c.Formula+` + offset(F(~edges, ~!nodematch("room")))`, []float64{math.Inf(-1)}
	} else if oneIn(8) {
		c.Formula, c.Offsets = c.Formula+` + offset(absdiff("x"))`, []float64{-0.7}
	}
	if constrained {
		c.Constraints = randomConstraints(random, net)
	}
	return c
}

func randomConstraints(random *rng.Stream, net *network.Network) string {
	const blocks = `blocks("x", levels2 = 2)`
	out, in := brute.Degrees(net, net.Ties)
	capIn, capOut := fmt.Sprintf("bd(maxin = %d)", max(1, slices.Max(in))), fmt.Sprintf("bd(maxout = %d)", max(1, slices.Max(out)))
	choices := []string{blocks, capIn, capOut}
	if len(net.Unobserved) == 0 {
		choices = append(choices, "edges", "edges", "degrees", "edges + "+blocks, "edges + "+capOut, "degrees + "+blocks)
	}
	if len(net.Unobserved) == 0 && net.Directed {
		choices = append(choices, "idegrees", "odegrees", "odegrees + "+capIn)
	}
	return choices[random.Below(len(choices))]
}

// Tiny networks are where estimates are most often infinite or unidentified, and every one of
// their graphs can be listed. A refusal is no wrong claim, but there may be only few.
func TestRandomSmallFitsAgreeWithEnumeration(t *testing.T) {
	count := cmp.Or(*trials, testenv.Size(16, 250))
	refusals := map[bool]int{}
	for trial := uint64(*firstTrial); trial < uint64(*firstTrial+count); trial++ {
		c := newRandomCase(rng.New(7, trial))
		shifted := strings.ReplaceAll(c.Formula, "SHIFT", fmt.Sprint(c.shift))
		c.Formula = strings.ReplaceAll(c.Formula, "SHIFT", "0")
		exact := brute.Enumerate(t, c.Case)
		want := exact.Maximize()
		t.Run(fmt.Sprint(trial), func(t *testing.T) {
			bothRoutes(t, func(t *testing.T, options Options) {
				t.Logf("%s; %s; k = %d; ties %v; unobserved %v; enumeration ends at %.2f", shifted, c.Constraints, c.K, c.Network.Ties, c.Network.Unobserved, want.Coefficients)
				options.Offsets = c.Offsets
				got := fit(t, bind(t, c.Network, shifted, c.Constraints, c.K), options, trial)
				if got.Failure == nil {
					c.check(t, got, exact, want)
				} else if !want.Level {
					t.Logf("refused: %s", got.Failure.Cause)
					refusals[options.AlwaysSample]++
				}
			})
		})
	}
	t.Logf("of %d, listing refused %d and sampling %d", count, refusals[false], refusals[true])
	if refusals[false] > 0 || refusals[true] > 2+count/20 {
		t.Error("too many fits were refused")
	}
}

func (c randomCase) check(t *testing.T, got *Estimate, exact *brute.Census, want brute.Maximum) {
	loglik := want.LogLik
	if got.Relative {
		loglik += exact.LogCount
	}
	near(t, "the log-likelihood", got.LogLik.Value, loglik, max(1e-4, min(0.12, 6*got.LogLik.Error)))
	if want.Infinite != (got.Verdict == Infinite) && !want.Level {
		t.Fatalf("the verdict is %s, with %+v", got.Verdict, got.Rows)
	}
	if !want.Infinite && !want.Level && got.Parameters != want.Rank {
		t.Errorf("%d coefficients are free, want %d: %+v", got.Parameters, want.Rank, got.Rows)
	}
	working := make([]float64, len(got.Rows))
	for s, row := range got.Rows {
		if working[s] += row.Working; strings.HasPrefix(row.Name, "nodecov") {
			working[0] += 2 * c.shift * row.Working
		}
	}
	if floats.Norm(working, 2) < 1e7 {
		near(t, "the exact log-likelihood of the estimate", exact.LogLik(working), want.LogLik, 0.04)
	}
}

// A network without four-cycles is fitted on a face, from which some seeds' chains stray to a dense mode.
func TestALimitsLikelihoodCountsTheModesThatChainsMet(t *testing.T) {
	net := network.Empty(6)
	net.Ties = []network.Tie{{From: 0, To: 1}, {From: 3, To: 4}, {From: 3, To: 5}}
	want := brute.Enumerate(t, brute.Case{Network: net, Formula: "edges + cycle(4)", K: unbounded}).Maximize()
	for seed := range uint64(16) {
		got := mustFit(t, bind(t, net, "edges + cycle(4)", "", unbounded), Options{AlwaysSample: true}, seed)
		near(t, fmt.Sprint("the log-likelihood at seed ", seed), got.LogLik.Value, want.LogLik, 0.12)
	}
}

// The oracle differentiates the exact estimate in the observed statistics, as the delta method has it.
func TestTaperedFitsAgreeWithEnumeration(t *testing.T) {
	net := network.Empty(6)
	net.Ties = []network.Tie{{From: 0, To: 1}, {From: 0, To: 2}, {From: 1, To: 2}, {From: 1, To: 3}, {From: 2, To: 3}, {From: 3, To: 4}, {From: 4, To: 5}}
	for _, r := range []float64{2, 0.7} {
		exact := brute.Enumerate(t, brute.Case{Network: net, Formula: "edges + triangle", K: unbounded})
		want, errors := exact.Tapered(r)
		bothRoutes(t, func(t *testing.T, options Options) {
			options.Taper = r
			got := mustFit(t, bind(t, net, "edges + triangle", "", unbounded), options, 1)
			for s, row := range got.Rows {
				near(t, row.Name, row.Estimate, want.Coefficients[s], 0.15*errors[s])
				near(t, row.Name+"'s error", row.StdError, errors[s], 0.1*errors[s])
			}
			if near(t, "the log-likelihood", got.LogLik.Value, want.LogLik, 0.1); got.Verdict != Tapered {
				t.Errorf("the verdict is %s", got.Verdict)
			}
		})
	}
}
