package paper

import (
	"context"
	"math"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
)

// Independence is Algorithm 1: a Metropolis chain whose proposals are fresh draws of
// Algorithm 2. As published, it follows the model confined to well-ordered graphs.
// Repaired, and then Shuffled, it follows the model on all graphs within the bound.
type Independence struct {
	// Proposed and Accepted count the steps so far.
	Proposed, Accepted int

	ctx       context.Context
	proposals *WellOrdered
	k         int
	logWeight func(ties []network.Tie) float64
	repaired  bool
	interval  int

	current          []network.Tie
	currentLogWeight float64
	degrees          []int
}

// NewIndependence returns a chain that makes interval steps for each draw. logWeight
// is the model's coefficients times a graph's statistics. It stands still once ctx ends.
func NewIndependence(ctx context.Context, n, k, interval int, repaired bool, logWeight func([]network.Tie) float64) *Independence {
	return &Independence{
		ctx: ctx, proposals: NewWellOrdered(n, k), k: k, logWeight: logWeight, repaired: repaired, interval: interval,
		currentLogWeight: math.Inf(-1), degrees: make([]int, n),
	}
}

// Draw implements Sampler.
func (s *Independence) Draw(random *rng.Stream) []network.Tie {
	for step := 0; step < s.interval && s.ctx.Err() == nil; step++ {
		ties := s.proposals.Draw(random)
		logWeight := s.logWeight(ties)
		if s.repaired {
			logWeight += s.logPeelingProbability(ties)
		}
		s.Proposed++
		if random.Accept(logWeight - s.currentLogWeight) {
			s.current, s.currentLogWeight = append(s.current[:0], ties...), logWeight
			s.Accepted++
		}
	}
	return s.current
}

// logPeelingProbability is the log probability that removing uniform nodes of degree at most k
// goes in label order. Over a graph's valid orders these probabilities sum to one, which
// cancels Algorithm 2's preference for graphs that have many.
func (s *Independence) logPeelingProbability(ties []network.Tie) float64 {
	clear(s.degrees)
	logProbability, removable := 0.0, 0
	for v := int32(len(s.degrees) - 1); v >= 0; v-- {
		for ; len(ties) > 0 && ties[0].From == v; ties = ties[1:] {
			s.degrees[v]++
			s.degrees[ties[0].To]++
			if s.degrees[ties[0].To] == s.k+1 {
				removable--
			}
		}
		removable++
		logProbability -= math.Log(float64(removable))
	}
	return logProbability
}
