package census

import (
	"context"
	"math"
	"slices"

	"ergmlab/internal/common/parallel"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/family/binary/sampler"
	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/theory/exact"
	"ergmlab/internal/theory/paper"
)

// Chains is the number of independent chains behind an estimated table.
const Chains = 4

// WangLandau estimates a table by flat-histogram sampling (Wang and Landau, 2001), a round at a time.
type WangLandau struct {
	space  *Space
	seed   uint64
	steps  float64
	bins   [2]binning
	chains [Chains]*adaptiveChain
	round  int
	// byEdges keeps step with a run that is normalised ByEdgeRun.
	byEdges *WangLandau
}

// Steps is the usual length of a run, over all its chains. It grows with the number
// of edges, which a chain must cross many times.
func (s *Space) Steps() float64 {
	if s.N <= exact.MaxNodes {
		// Such a run serves only to be held against the exact table, corners and all.
		return 3e8
	}
	steps := min(2e8, 4e7+3e5*float64(exact.MaximaOf(s.N, s.K).Edges))
	if s.Model.Dim() == 1 && s.Model.Bounded() {
		return steps / 4
	}
	return steps
}

// depth is how far below the commonest graphs, in log count, a run flattens. Further
// down lie graphs so clustered that a chain that entered would not come back in time.
func (s *Space) depth(steps, whole float64) float64 {
	closure := slices.ContainsFunc(s.Model.Terms, func(t term.Term) bool { return t.Closure })
	if s.Model.Dim() == 1 && (s.edges == 0 || !s.Model.Bounded()) {
		return whole
	}
	usual := 45.0
	switch {
	case s.N <= 20:
		usual = 60
	case s.edges < 0 && !closure:
		// Hubs form and dissolve very slowly while the ties stay near their limit.
		usual = 20
	}
	return min(whole, usual*math.Pow(max(1, steps/s.Steps()), 0.25))
}

// NewWangLandau prepares a run of about so many steps.
func (s *Space) NewWangLandau(ctx context.Context, steps float64, seed uint64) (*WangLandau, error) {
	estimator, err := s.newWangLandau(ctx, steps, seed, chainStream)
	if err == nil && s.Normalization() == ByEdgeRun {
		estimator.byEdges, err = s.newEdgeRun(ctx, steps/3, seed)
	}
	return estimator, err
}

func (s *Space) newEdgeRun(ctx context.Context, steps float64, seed uint64) (*WangLandau, error) {
	space, err := NewSpace(ctx, "edges", s.N, s.K)
	if err != nil {
		return nil, err
	}
	return space.newWangLandau(ctx, steps, seed, edgeChainStream)
}

func (s *Space) binnings() [2]binning {
	lead, bins := max(0, s.edges), [2]int{2048, 1}
	if s.Model.Dim() == 2 {
		bins[lead], bins[1-lead] = 320, 832
	}
	var highs Pair
	for d := range s.Model.Dim() {
		highs[d] = s.ceiling(d)
		if math.IsInf(highs[d], 1) {
			highs[d] = max(s.highest(d), float64(s.N))
		}
	}
	return [2]binning{newBinning(highs[0], bins[0]), newBinning(highs[1], bins[1])}
}

func (s *Space) newWangLandau(ctx context.Context, steps float64, seed, stream uint64) (*WangLandau, error) {
	estimator := &WangLandau{space: s, seed: seed, steps: steps, bins: s.binnings()}
	lead, columns := max(0, s.edges), 256
	if s.Model.Dim() == 2 {
		columns = 64
	}
	high := estimator.bins[lead].high
	var guess []float64
	if s.edges >= 0 {
		guess = paper.NewUniformFixedEdges(s.N, s.K, int(high)).LogCounts()
		// The chain weighs a move before it asks whether the bound allows it.
		guess = append(guess, math.Inf(1))
	}
	_, whole := exact.LogBounds(s.N, s.K, exact.WellOrdered(s.N, s.K))
	for i := range estimator.chains {
		chain, err := sampler.New(ctx, s.Model, nil, rng.New(seed, stream, uint64(s.K), uint64(i)))
		if err != nil {
			return nil, err
		}
		c := &adaptiveChain{
			Chain: chain, bias: newPotential(lead, high, columns, guess), bins: &estimator.bins,
			batches:   int(math.Ceil(steps / (Chains * rounds * batch * interval))),
			leadDepth: whole + 1, depth: s.depth(steps, whole+1),
		}
		if s.Model.Dim() == 2 {
			c.regressions = make([]regression, c.bias.columns)
		}
		chain.SetBias(c.bias)
		estimator.chains[i] = c
	}
	return estimator, nil
}

// Advance runs one round, of a hundred.
func (s *WangLandau) Advance(ctx context.Context, threads int) error {
	defer func() { s.round++ }()
	if s.byEdges != nil {
		if err := s.byEdges.Advance(ctx, threads); err != nil {
			return err
		}
	}
	return parallel.Each(ctx, threads, Chains, func(i int) error { return s.chains[i].run(ctx, s.round) })
}

// Fraction is the share of the rounds that have been run.
func (s *WangLandau) Fraction() float64 { return float64(s.round) / rounds }

// Narrower returns a fresh run of less depth if this one's table shows that chains
// were trapped far out, and else nil. A narrow table is of more use than a blank one.
func (s *WangLandau) Narrower(ctx context.Context, t *Table) (*WangLandau, error) {
	const leastDepth, narrowing = 15, 2.5
	depth := s.chains[0].depth
	if t.Distribution(Pair{}).Covered() || depth < leastDepth {
		return nil, nil
	}
	next, err := s.space.NewWangLandau(ctx, s.steps, s.seed)
	if err != nil {
		return nil, err
	}
	for _, c := range next.chains {
		c.depth = min(depth, 100) / narrowing
	}
	return next, nil
}
