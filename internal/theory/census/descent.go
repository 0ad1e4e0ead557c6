package census

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/common/parallel"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/sampler"
)

// A flat-histogram chain cannot climb to the most clustered graphs within a bound and come back. Those with
// most triangles are the k-trees, which can be counted and drawn exactly. So a descent starts its chains among
// them and lowers the triangle coefficient rung by rung, and counts the graphs that it passes against theirs.

const (
	// usualRungs sets the length of a rung, and mostRungs ends a descent.
	usualRungs, mostRungs = 32, 96
	// rungSpacing is the fall in the coefficient, times the standard deviation of triangles.
	rungSpacing = 0.8
	// mostDisagreement is the share of the variance of triangles that may lie between a rung's chains, or
	// between their halves. Beyond it the rung is unsettled: the chains may be leaving for a looser kind of graph, each in its own time.
	mostDisagreement = 0.8
	// mostGap is how many standard errors a descent's counts may lie from the table's where they meet.
	mostGap = 4
)

// rung is the visits of each chain at one value of the coefficients, and the mean and standard deviation of their triangles.
type rung struct {
	theta     Pair
	visits    [Chains]map[Pair]float64
	mean, sd  float64
	unsettled bool
}

// DescentSteps is the usual length of a descent, over all its chains. It is zero
// unless the statistics are triangles, alone or with edges, under a bound.
func (s *Space) DescentSteps() float64 {
	if s.triangles < 0 || s.Model.Dim() == 2 && s.edges < 0 || s.K < 2 || !s.Model.Bounded() {
		return 0
	}
	return min(3e7, 1.6e4*float64(s.N*s.N))
}

// Descend adds to an estimated table the cells that its mean curve of triangles lacks, with the
// coefficient of edges as in held. It reports its progress from 0 to 1.
func (s *Space) Descend(ctx context.Context, t *Table, held Pair, steps float64, seed uint64, threads int, progress func(float64)) error {
	if s.DescentSteps() == 0 {
		return nil
	}
	// At this height nearly every graph is a k-tree, even where edges are costly.
	theta, d := held, s.triangles
	theta[d] = 2*math.Log(float64(s.N)) + 2*max(0, -held[1-d])
	goal, whole := t.coveredUpTo(d, theta)
	if whole {
		return nil
	}
	rungs, err := s.descend(ctx, theta, goal, steps, seed, threads, progress)
	if err != nil || len(rungs) == 0 {
		return err
	}
	if descent, joined := s.tableOfRungs(rungs, t); joined {
		t.merge(descent, d, rungs[len(rungs)-1].mean)
		return nil
	}
	// Nothing confirms the counts from below, so they stand only as far as the chains had settled.
	if at := slices.IndexFunc(rungs, func(r rung) bool { return r.unsettled }); at >= 0 {
		rungs = rungs[:at]
	}
	if len(rungs) > 0 {
		descent, _ := s.tableOfRungs(rungs, t)
		t.merge(descent, d, math.Inf(1))
	}
	return nil
}

// coveredUpTo follows the mean of statistic d as its coefficient rises from zero to that in theta. It
// gives the last mean that is covered, and whether all are.
func (t *Table) coveredUpTo(d int, theta Pair) (mean float64, whole bool) {
	const points = 4000
	marginal := t.Marginal(d)
	marginal.Hold(theta[1-d])
	for point := range points + 1 {
		dist := marginal.Distribution(theta[d] * float64(point) / points)
		if !dist.Covered() {
			return mean, false
		}
		mean = dist.Mean[d]
	}
	return mean, true
}

// descend lowers the coefficient from theta until the mean of triangles is well below a goal.
func (s *Space) descend(ctx context.Context, theta Pair, goal, steps float64, seed uint64, threads int, progress func(float64)) (rungs []rung, err error) {
	var chains [Chains]*sampler.Chain
	for c := range chains {
		random := rng.New(seed, descentStream, uint64(s.K), uint64(c))
		if chains[c], err = sampler.New(ctx, s.Model, uniformTree(s.N, s.K, random), random); err != nil {
			return nil, err
		}
	}
	d, top := s.triangles, s.ceiling(s.triangles)
	lowest := top
	for len(rungs) < mostRungs && theta[d]*s.Step[d] > 0.1 {
		next, draws := rung{theta: theta}, make([][]float64, Chains)
		if err := parallel.Each(ctx, threads, Chains, func(c int) error {
			next.visits[c], draws[c] = s.visit(ctx, chains[c], theta, steps/(Chains*usualRungs))
			return ctx.Err()
		}); err != nil {
			return nil, err
		}
		next.mean, next.sd = stat.MeanStdDev(slices.Concat(draws...), nil)
		next.unsettled = varianceBetweenHalves(draws) > mostDisagreement*next.sd*next.sd
		rungs = append(rungs, next)
		if next.mean+next.sd < goal {
			break
		}
		theta[d] -= min(theta[d]/4, rungSpacing/next.sd)
		// The variance grows about as the distance from the top, so the rungs count its root.
		lowest = min(lowest, next.mean)
		progress(min(1, math.Sqrt((top-lowest)/(1+top-goal))))
	}
	return rungs, nil
}

// uniformTree draws a k-tree. Each node joins the first clique or one of the k that an earlier node made, and
// the nodes' first visits by a random walk over those cliques make that tree uniform (Aldous 1990, Broder 1989).
func uniformTree(n, k int, random *rng.Stream) (ties []network.Tie) {
	var first []int32
	joined := make([][]int32, n)
	join := func(v int32, clique []int32) {
		joined[v] = clique
		for _, u := range clique {
			ties = append(ties, network.Tie{From: min(u, v), To: max(u, v)})
		}
	}
	for v := range int32(k) {
		join(v, first)
		first = append(first, v)
	}
	for clique, left := first, n-k; left > 0; {
		place := random.Below(k*(n-k) + 1)
		if place == k*(n-k) {
			clique = first
			continue
		}
		v := int32(k + place/k)
		if joined[v] == nil {
			join(v, clique)
			left--
		}
		clique = slices.Clone(joined[v])
		clique[place%k] = v
	}
	return ties
}

// visit runs a chain at one rung, and records it once it has settled there.
func (s *Space) visit(ctx context.Context, chain *sampler.Chain, theta Pair, steps float64) (visits map[Pair]float64, triangles []float64) {
	const stride = 32
	chain.SetCoefficients(theta[:s.Model.Dim()])
	visits, draws := map[Pair]float64{}, max(8, int(steps/stride))
	for draw := 0; draw < draws && ctx.Err() == nil; draw++ {
		chain.Run(stride / 2)
		chain.Pivot(stride / 2)
		if at := PairOf(chain.Statistics()); draw >= draws/8 {
			visits[at]++
			triangles = append(triangles, at[s.triangles])
		}
	}
	return visits, triangles
}

func varianceBetweenHalves(chains [][]float64) float64 {
	var means []float64
	for _, draws := range chains {
		means = append(means, stat.Mean(draws[:len(draws)/2], nil), stat.Mean(draws[len(draws)/2:], nil))
	}
	return stat.PopVariance(means, nil)
}
