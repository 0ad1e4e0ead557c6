//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/mcmc"
)

// pressedTask is a model that would have far more ties, or a far denser core, than its bound allows.
type pressedTask struct {
	name, formula     string
	k                 int
	directed, twoMode bool
	// coef takes the log of the number of nodes.
	coef func(logNodes float64) []float64
}

const halves = `edges + nodefactor("half") + nodematch("half")`

// A random graph has a 4-core from a mean degree of 5.15, and an 11-core from 15.6.
var pressedTasks = []pressedTask{
	{name: "Mean degree 5.6", formula: halves, k: 3, coef: func(l float64) []float64 { return []float64{math.Log(5.6) - l, 0, 0} }},
	{name: "Mean degree 10", formula: halves, k: 3, coef: func(l float64) []float64 { return []float64{math.Log(10) - l, 0, 0} }},
	{name: "Mean degree 20", formula: halves, k: 10, coef: func(l float64) []float64 { return []float64{math.Log(20) - l, 0, 0} }},
	{name: "gwesp", formula: "edges" + closure, k: 3, coef: func(l float64) []float64 { return []float64{1.5 - l, (l - 2.5) / 3} }},
	{name: "Triangle", formula: "edges + triangle", k: 3, coef: func(l float64) []float64 { return []float64{1.8 - l, 1} }},
	{name: "Directed, gwesp", formula: "edges + mutual" + closure, k: 4, directed: true, coef: func(l float64) []float64 { return []float64{1.25 - l, l - 2, 0.5} }},
	{name: "Two-mode, degrees", formula: "edges + gwb1degree(0.5, fixed = TRUE)", k: 3, twoMode: true, coef: func(l float64) []float64 { return []float64{2.7 - l, -0.5} }},
}

// pressed sets each model beside the same terms without a bound, on random graphs of the same density.
func (b *bench) pressed(ctx context.Context) error {
	heading("A bound that binds hard", "Model", "k", "Nodes", "Unbounded, ns a step", "Bounded", "Ratio", "Effective samples per CPU second")
	for _, t := range pressedTasks {
		for _, n := range []int{200, 2000, 10_000} {
			if !b.only.MatchString(fmt.Sprint(t.name, " ", n)) {
				continue
			}
			coef := t.coef(math.Log(float64(n)))
			bounded, net, err := walk(ctx, t.nodes(n), catalog.Spec{Formula: t.formula, K: strconv.Itoa(t.k)}, coef, 1+float64(n)/1000)
			if err != nil {
				return err
			}
			clear(coef)
			coef[0] = math.Log(float64(len(net.Ties)) / float64(net.Pairs()-int64(len(net.Ties))))
			free, _, err := walk(ctx, net, catalog.Spec{Formula: t.formula}, coef, 0.3)
			if err != nil {
				return err
			}
			row(t.name, fmt.Sprint(t.k), fmt.Sprint(n), figure(free.step), figure(bounded.step), figure(bounded.step/free.step), figure(drawsPerSecond(bounded.outcome)))
		}
	}
	return nil
}

// nodes come with a lattice that is within the bound, since a chain sizes itself by its network's ties.
func (t pressedTask) nodes(n int) *network.Network {
	net, half := network.Empty(n), make([]float64, n)
	for v := range half {
		half[v] = float64(v % 2)
	}
	net.Directed, net.Attributes = t.directed, []network.Attribute{{Name: "half", Kind: network.Numeric, Numbers: half}}
	if t.twoMode {
		net.FirstMode = n / 2
	}
	for v := range n / 2 {
		for ahead := range t.k {
			net.Ties = append(net.Ties, network.Tie{From: int32(v), To: int32(n/2 + (v+ahead)%(n/2))})
		}
	}
	slices.SortFunc(net.Ties, network.Tie.Compare)
	return net
}

type walked struct {
	outcome
	// step is in nanoseconds.
	step float64
}

// walk warms one chain up, and then reads it once a sweep for some CPU seconds. It returns the last network too.
func walk(ctx context.Context, net *network.Network, spec catalog.Spec, coef []float64, seconds float64) (w walked, last *network.Network, _ error) {
	const warmUps, warmUpSweeps = 4, 15
	m, err := catalog.Bind(net, spec)
	if err != nil {
		return w, nil, err
	}
	err = mcmc.NewRun(mcmc.Options{Seed: 1}).Walk(ctx, m, family.Start{Origin: family.Observed}, mcmc.Target{Coefficients: coef}, func(r *mcmc.Runner) (err error) {
		for round := 0; round < warmUps && err == nil; round++ {
			err = r.Advance(ctx, warmUpSweeps*m.Sweep())
			r.Adapt()
		}
		for start := cpuSeconds(); w.Seconds < seconds && err == nil; w.Seconds = cpuSeconds() - start {
			err = r.Advance(ctx, m.Sweep())
			w.Statistics = append(w.Statistics, slices.Clone(r.Statistics()))
		}
		w.step, last = 1e9*w.Seconds/float64(len(w.Statistics)*m.Sweep()), r.Network()
		return err
	})
	return w, last, err
}
