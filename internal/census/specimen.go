package census

import (
	"context"
	"math"
	"slices"

	"ergmlab/internal/network"
	"ergmlab/internal/rng"
	"ergmlab/internal/sampler"
)

// tether pulls a chain towards a value of the statistics. It is constant on each cell,
// so the graphs of the target cell stay equally likely.
type tether struct {
	target, step Pair
	strength     float64
}

func (t *tether) distance(at Pair) float64 {
	return math.Abs(at[0]-t.target[0])/t.step[0] + math.Abs(at[1]-t.target[1])/t.step[1]
}

func (t *tether) LogWeight(statistics []float64) float64 {
	return -t.strength * t.distance(PairOf(statistics))
}

// Specimen draws statistics from one of the table's laws, then walks a short chain to a
// graph that has them, or nearly so. A chain alone would stay in the mode it began in.
func (s *Space) Specimen(ctx context.Context, t *Table, l Law, seed uint64) ([]network.Tie, Pair, error) {
	random, cell := rng.New(seed, specimenStream), 0
	for u := random.Float64() - l.Chances[0]; u >= 0 && cell < t.Cells()-1; u -= l.Chances[cell] {
		cell++
	}
	pull := &tether{target: t.Cell(cell), step: s.Step}
	start := slices.MinFunc(s.landmarks, func(a, b landmark) int { return int(16 * (pull.distance(a.at) - pull.distance(b.at))) })
	chain, err := sampler.New(ctx, s.Model, start.ties, random)
	if err != nil {
		return nil, Pair{}, err
	}
	chain.SetCoefficients(l.Theta[:t.Dim])
	chain.SetBias(pull)
	const stages, stride = 16, 7
	batches := 20 * s.N
	for stage := 1; stage <= stages && ctx.Err() == nil; stage++ {
		pull.strength = 3 * float64(stage*stage) / (stages * stages)
		chain.Run(batches * stride)
	}
	for ; batches > 0 && PairOf(chain.Statistics()) != pull.target; batches-- {
		chain.Run(stride)
	}
	return chain.Graph().SortedTies(), PairOf(chain.Statistics()), ctx.Err()
}
