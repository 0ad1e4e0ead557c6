package finite

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/analysis/asymptotic"
	"ergmlab/internal/estimate"
	"ergmlab/internal/graphon"
	"ergmlab/internal/rng"
	"ergmlab/internal/valued"
)

// The first step of each random stream's name.
const (
	pathStreams uint64 = iota
	anchorStreams
	distanceStreams
	loopStreams
)

// logNormalizer estimates log Z on n nodes, or gives NaN if the chains mix too slowly.
//
// No chain crosses between the peaks of g on a large network, so Z is summed over basins:
// stretches of the mean weight, one about each peak. Each basin's path starts from
// independent weights with that peak's mean. The peak then stays put along the whole
// straight line to the model, which therefore meets no jump.
func (s *study) logNormalizer(ctx context.Context, n, threads int, tick func()) (estimate.Measured, error) {
	walls := slices.Concat([]float64{math.Inf(-1)}, s.model.Valleys(s.limit.Peaks), []float64{math.Inf(1)})
	floats.Scale(float64(n*(n-1)), walls)
	var logs, spreads []float64
	for i, peak := range s.limit.Peaks {
		engine := &estimate.Engine{
			Seed: rng.New(s.Seed, pathStreams, uint64(n), uint64(i)).Uint64(), Threads: threads,
			OnProgress: func(func() estimate.Progress) { tick() },
		}
		b := &basin{edge: s.edge, low: walls[i], high: walls[i+1]}
		part, err := s.integrate(ctx, engine, b, peak, n, rng.New(s.Seed, anchorStreams, uint64(n), uint64(i)))
		if _, troubled := errors.AsType[*estimate.Trouble](err); troubled {
			return estimate.Measured{Value: math.NaN(), Error: math.NaN()}, nil
		} else if err != nil {
			return part, err
		}
		logs, spreads = append(logs, part.Value), append(spreads, part.Error)
	}
	total := estimate.Measured{Value: floats.LogSumExp(logs)}
	for i, part := range logs {
		total.Error = math.Hypot(total.Error, math.Exp(part-total.Value)*spreads[i])
	}
	return total, nil
}

// integrate estimates the logarithm of one basin's part of Z.
func (s *study) integrate(ctx context.Context, engine *estimate.Engine, b *basin, peak graphon.Peak, n int, random *rng.Stream) (part estimate.Measured, err error) {
	start, share := b.scatter(s.model, peak, n, random)
	if start == nil {
		return estimate.Measured{Value: math.Inf(-1)}, nil
	}
	if b.Model, err = asymptotic.Family(s.model, start); err != nil {
		return part, err
	}
	b.stepsLeft.Store(int64(max(patience*pathSweeps*float64(b.Sweep()), float64(b.Sweep())/b.SweepSeconds())))
	anchor := estimate.Anchor{Coefficients: make([]float64, b.Dim()), LogNormalizer: share}
	anchor.Coefficients[s.edge] = peak.Tilt / 2
	anchor.LogNormalizer.Value += float64(b.Sweep()) * s.model.Base.Tilted(peak.Tilt).L
	to := asymptotic.SpecOf(s.model).Coef
	if b.Independent() {
		return anchor.LogNormalizer, nil
	}
	// The error of ψ_n then falls as 1/n, like its distance from ψ.
	tolerance := (0.01 + 0.003*float64(n)) * math.Sqrt(max(1, math.Abs(peak.G)))
	return engine.LogNormalizer(ctx, estimate.Path{Family: b, From: anchor, To: to, Tolerance: tolerance})
}

// patience is how many times the usual work a path may take before it is given up.
const patience = 10

// basin is a model confined to the networks whose edge statistic is above low and at most high.
type basin struct {
	*valued.Model
	edge      int
	low, high float64
	// stepsLeft is shared by the chains. Whether they use it up does not depend on their order.
	stepsLeft atomic.Int64
}

func (b *basin) holds(edges float64) bool { return edges > b.low && edges <= b.high }

// LogWeight implements sampler.Bias.
func (b *basin) LogWeight(statistics []float64) float64 {
	if b.holds(statistics[b.edge]) {
		return 0
	}
	return math.Inf(-1)
}

func (b *basin) walled() bool { return !math.IsInf(b.low, 0) || !math.IsInf(b.high, 0) }

// scatter draws independent weights about a peak. It returns one draw inside the basin,
// or nil if none fell there, and the logarithm of the share that did.
func (b *basin) scatter(m graphon.Model, peak graphon.Peak, n int, random *rng.Stream) (start *valued.State, logShare estimate.Measured) {
	if !b.walled() {
		return asymptotic.Scatter(m.Base, graphon.Constant(peak.U), n, random), logShare
	}
	pairs := n * (n - 1) / 2
	draws, inside := max(50, min(20_000, 1_000_000/pairs)), 0.0
	for range draws {
		sum := 0.0
		for range pairs {
			sum += m.Base.Draw(random, peak.Tilt)
		}
		if b.holds(2 * sum) {
			inside++
		}
	}
	for inside > 0 && (start == nil || !b.holds(start.Total)) {
		start = asymptotic.Scatter(m.Base, graphon.Constant(peak.U), n, random)
	}
	share := inside / float64(draws)
	return start, estimate.Measured{Value: math.Log(share), Error: math.Sqrt((1 - share) / inside)}
}

// NewChain implements estimate.Family.
func (b *basin) NewChain(ctx context.Context, start estimate.Start, coefficients []float64, random *rng.Stream) (estimate.Chain, error) {
	chain, err := b.Start(ctx, start, coefficients, random)
	if err == nil && b.walled() {
		chain.SetBias(b)
	}
	return rationed{chain, b}, err
}

// rationed is a chain that counts as escaped once its basin's steps are spent.
type rationed struct {
	*valued.Chain
	basin *basin
}

func (c rationed) Run(steps int) {
	c.Chain.Run(steps)
	c.basin.stepsLeft.Add(-int64(steps))
}

func (c rationed) Escaped() bool { return c.basin.stepsLeft.Load() < 0 || c.Chain.Escaped() }
