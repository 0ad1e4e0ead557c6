//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"ergmlab/internal/mcmc"
)

var (
	mesaCoefficients     = []float64{-6.73, 1.98, 0.3, 0.55, 1.445}
	magnoliaCoefficients = []float64{-9.78, 2.75, 0.91, 0.77, 1.8}
)

// Each model stands at its estimate. The interval is under either side's autocorrelation
// time, so that neither loses by thinning.
var samplerTasks = []task{
	{name: "Florentine, triangle", network: "flomarriage", formula: "edges + triangle", coef: []float64{-1.67, 0.16}, interval: 24},
	{name: "Mesa, gwesp", network: "faux.mesa.high", formula: homophily + closure, coef: mesaCoefficients, interval: 4000},
	{name: "Magnolia, gwesp", network: "faux.magnolia.high", formula: homophily + closure, coef: magnoliaCoefficients, interval: 8000},
	{name: "E. coli, degrees", network: "ecoli2", formula: degrees, coef: []float64{-5.064, -1.455, -2.346, -2.289, -2.915, 1.811}, interval: 16000},
	{name: "Desert, directed", network: "faux.desert.high", formula: directed, coef: []float64{-4.92, 1.67, 1.48, 1.2}, interval: 4000},
	{name: "Kapferer, dense", network: "kapferer", formula: partners, coef: []float64{-3.02, -0.145, 1.45}, interval: 1000},
	{name: "Two-mode, degrees", network: "two-mode", formula: modeDegrees, coef: modeCoefficients, interval: 500},
}

// samples gives runs of a like length, except that a small network needs fewer steps.
func (t task) samples() int {
	const samplerSteps = 150_000_000
	return min(250_000, samplerSteps/t.interval)
}

// drawsPerSecond is the effective sample size of the slowest statistic per CPU second.
func drawsPerSecond(o outcome) float64 {
	least := math.Inf(1)
	for s := range o.Statistics[0] {
		values := make([]float64, len(o.Statistics))
		for at, statistics := range o.Statistics {
			values[at] = statistics[s]
		}
		least = min(least, mcmc.Series{values}.EffectiveSize())
	}
	return least / o.Seconds
}

func (b *bench) sampler(ctx context.Context) error {
	heading("Effective samples per CPU second, slowest statistic", "Model", "Ours", "R", "Times more", "Our ns a step", "R's ns a step")
	for _, t := range samplerTasks {
		if !b.only.MatchString(t.name) {
			continue
		}
		t.ours = fields{"chains": 1}
		ours, theirs, err := b.both(ctx, "simulate", t, 1, 1, fields{"coef": t.coef, "interval": t.interval, "samples": t.samples()})
		if err != nil {
			return err
		}
		if problem := ours[0].Error + theirs[0].Error; problem != "" {
			return fmt.Errorf("%s: %s", t.name, problem)
		}
		us, them, steps := drawsPerSecond(ours[0]), drawsPerSecond(theirs[0]), float64(t.samples()*t.interval)
		row(t.name, figure(us), figure(them), figure(us/them), figure(1e9*ours[0].Seconds/steps), figure(1e9*theirs[0].Seconds/steps))
	}
	return nil
}

// Karate and Sampson press hard on their bounds, at the estimates of the unbounded models. The
// large network lies just below the density at which a further core appears.
var boundTasks = append(samplerTasks[:len(samplerTasks):len(samplerTasks)],
	task{name: "Karate, gwesp", network: "zach", formula: "edges" + closure, coef: []float64{-3.23, 1.05}},
	task{name: "Sampson, gwesp", network: "samplk3_undirected", formula: "edges" + closure, coef: []float64{-2.36, 0.85}},
	task{name: "10,000 nodes, gwesp", network: large, formula: groupedFormula, coef: largeCoefficients},
)

func (b *bench) bound(ctx context.Context) error {
	const samples, interval = 400, 100_000
	heading("The cost of the bound", "Model", "k", "Unbounded, ns a step", "At the observed k", "Ratio")
	for _, t := range boundTasks {
		if !b.only.MatchString(t.name) {
			continue
		}
		net, err := b.network(ctx, t.network)
		if err != nil {
			return err
		}
		var costs []float64
		for _, k := range []string{"none", "observed"} {
			done, err := b.here(ctx, fields{"kind": "simulate", "network": t.network, "formula": t.formula, "k": k, "coef": t.coef, "interval": interval, "samples": samples})
			if err != nil {
				return err
			}
			costs = append(costs, 1e9*done.Seconds/(samples*interval))
		}
		row(t.name, fmt.Sprint(net.Skeleton().Degeneracy()), figure(costs[0]), figure(costs[1]), figure(costs[1]/costs[0]))
	}
	return b.pressed(ctx)
}

func (b *bench) cores(ctx context.Context) error {
	heading("Two cores against one", "Fit", "One, wall s", "Two, wall s", "Speed-up")
	for _, t := range wholeFits[:4] {
		if !b.only.MatchString(t.name) {
			continue
		}
		if _, err := b.network(ctx, t.network); err != nil {
			return err
		}
		var walls [2]float64
		for seed := 1; seed <= b.seeds; seed++ {
			for at := range walls {
				start := time.Now()
				if _, err := b.analyse(ctx, fields{"kind": "fit", "network": t.network, "formula": t.formula, "k": "none", "seed": seed}, at+1); err != nil {
					return err
				}
				walls[at] += time.Since(start).Seconds() / float64(b.seeds)
			}
		}
		row(t.name, figure(walls[0]), figure(walls[1]), figure(walls[0]/walls[1]))
	}
	return nil
}
