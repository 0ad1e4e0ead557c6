package forecast

import (
	"context"
	"slices"
	"sync/atomic"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/followup"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/parallel"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/infer/simulation"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// Forward asks for a simulation onwards from the last wave.
type Forward struct {
	followup.Fitted
	Steps int `json:"steps" default:"5" help:"How many further waves to simulate."`
	Paths int `json:"paths" default:"20" help:"How many independent futures to simulate."`
}

const (
	mostSteps, mostPaths = 100, 1000
	// The first path runs the pilots, and so costs about as much as this many others.
	firstPathCost = 6
)

func init() {
	analysis.Register(analysis.Kind{
		Title:   "Simulate later waves",
		Summary: "Carry a model of waves forwards from the last one, and watch ties form and dissolve.",
		Group:   analysis.Models,
		New:     func() analysis.Request { return new(Forward) },
		Result:  ForwardResult{},
		Examples: []analysis.Example{
			{Label: "Sampson's monks, had they stayed", Request: `{"kind":"forecast","network":"samplk1","networks":["samplk2","samplk3"],"series":true,"formula":"Form(~edges + mutual) + Persist(~edges + mutual)"}`},
		},
	})
}

// Kind implements analysis.Request.
func (*Forward) Kind() string { return "forecast" }

// TakesList implements analysis.ListTaker.
func (*Forward) TakesList() {}

func (r *Forward) prepare(ctx context.Context, env analysis.Env) (*followup.Fitted, *catalog.Sample, error) {
	if r.Steps < 1 || r.Steps > mostSteps || r.Paths < 1 || r.Paths > mostPaths {
		return nil, nil, badinput.Errorf("steps must be from 1 to %d and paths from 1 to %d, not %d and %d", mostSteps, mostPaths, r.Steps, r.Paths)
	}
	return wavesOf(ctx, env, r.Fitted)
}

// Check implements analysis.Request.
func (r *Forward) Check(ctx context.Context, env analysis.Env) (analysis.Cost, error) {
	f, _, err := r.prepare(ctx, env)
	if err != nil {
		return analysis.Cost{}, err
	}
	if err := f.CheckModel(ctx, env); err != nil {
		return analysis.Cost{}, err
	}
	m, err := f.Load(ctx, env)
	if err != nil {
		return analysis.Cost{}, err
	}
	cost := followup.Cost(m, r.Steps, 1, 0)
	cost.CPUSeconds *= float64(r.Steps) * (1 + float64(r.Paths-1)/firstPathCost) / float64(len(m.Describe().Parts))
	return cost, nil
}

// path is one future. It is cut short if a chain ran away.
type path struct {
	// changes holds the ties kept, formed and lost at each step.
	changes [][3]float64
	// waves is kept for the first path alone.
	waves     []*network.Network
	pilots    []*simulation.Outcome
	unsettled bool
}

// Run implements analysis.Request.
func (r *Forward) Run(ctx context.Context, env analysis.Env) (*report.Report, error) {
	fitted, waves, err := r.prepare(ctx, env)
	if err != nil {
		return nil, err
	}
	f, err := resolve(ctx, env, fitted, waves, "Later waves")
	if err != nil {
		return nil, err
	} else if f.Distribution == nil {
		return f.Refusal, nil
	}
	paths := make([]path, r.Paths)
	var done atomic.Int64
	follow := func(at, threads int, pilots []*simulation.Outcome) (err error) {
		paths[at], err = r.follow(ctx, f, *waves, mcmc.NewRun(mcmc.Options{Seed: r.Seed, Threads: threads}).Part(at), at, pilots)
		share := (firstPathCost - 1 + float64(done.Add(1))) / (firstPathCost - 1 + float64(r.Paths))
		env.Progress(func() report.Progress { return report.Progress{Stage: "Simulating later waves", Fraction: share} })
		return err
	}
	env.Progress(func() report.Progress { return report.Progress{Stage: "Burning in from sparse and dense starts"} })
	if err = follow(0, env.Threads(), nil); err == nil {
		err = parallel.Each(ctx, env.Threads(), r.Paths-1, func(at int) error { return follow(at+1, 1, paths[0].pilots) })
	}
	if err != nil {
		return nil, err
	}
	return r.report(f, waves, paths)
}

// follow draws the path of this number. Under a posterior, it keeps one draw of the coefficients throughout.
// Wherever the first path's pilots went well, they spare it its own.
func (r *Forward) follow(ctx context.Context, f future, waves catalog.Sample, run *mcmc.Run, number int, pilots []*simulation.Outcome) (p path, _ error) {
	keep := number == 0
	for step := range r.Steps {
		m, coefficients, err := f.next(ctx, &waves, waves.Networks[len(waves.Networks)-1])
		if err != nil {
			return p, err
		}
		if draws := f.posterior(m, coefficients); draws != nil {
			coefficients = draws[number*len(draws)/r.Paths]
		}
		var drawn *network.Network
		if step < len(pilots) && pilots[step].Guides() {
			drawn, err = pilots[step].Another(ctx, run.Part(step), m, coefficients, f.Posterior != nil)
		} else {
			drawn, err = p.drawPiloted(ctx, f, run.Part(step), m, coefficients)
		}
		if err != nil || drawn == nil {
			return p, err
		}
		drawn = m.Describe().Split(drawn)[0]
		before, kept := m.Describe().Networks()[0], 0
		for _, tie := range drawn.Ties {
			if has(before, tie) {
				kept++
			}
		}
		p.changes = append(p.changes, [3]float64{float64(kept), float64(len(drawn.Ties) - kept), float64(len(before.Ties) - kept)})
		waves.Networks = append(slices.Clip(waves.Networks), drawn)
		if keep && step == 0 {
			p.waves = append(p.waves, before)
		}
		if keep {
			p.waves = append(p.waves, drawn)
		}
	}
	return p, nil
}

// drawPiloted gives no network if the chain ran away.
func (p *path) drawPiloted(ctx context.Context, f future, run *mcmc.Run, m family.Model, coefficients []float64) (drawn *network.Network, _ error) {
	outcome, err := simulation.Draw(ctx, run, m, coefficients, simulation.Plan{Samples: 1, Chains: 1, Visit: func(_ int, chain family.Chain) error {
		drawn = chain.Network()
		return nil
	}})
	if err != nil || outcome.Draws == nil {
		return nil, err
	}
	p.pilots, p.unsettled = append(p.pilots, outcome), p.unsettled || f.Doubt(outcome) != nil
	return drawn, nil
}

func has(net *network.Network, tie network.Tie) bool {
	_, found := slices.BinarySearchFunc(net.Ties, tie, network.Tie.Compare)
	return found
}
