// Package fit is the analysis that estimates a model's coefficients.
package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/spec"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// Request asks for a fit.
type Request struct {
	spec.Model
	Method string `json:"method" default:"mle" enum:"mle,mple,bayes" expert:"" help:"mle is maximum likelihood; mple is the quick pseudolikelihood estimate; bayes gives a posterior."`
	Priors
	Offset    []float64 `json:"offset,omitempty" expert:"" label:"Offset coefficients" help:"The fixed coefficients of the offset(...) terms, in order. -Inf forbids ties."`
	Target    []float64 `json:"target,omitempty" expert:"" label:"Target statistics" help:"Fit these statistics in place of the network's own, as ergm's target.stats does."`
	N         int       `json:"n,omitempty" expert:"" label:"Nodes (without a network)" help:"With target statistics and no network: the number of nodes."`
	Start     []string  `json:"start,omitempty" sep:"none" expert:"" label:"Starting values" help:"A first guess such as edges=-1.6. May be repeated. It changes the speed, not the estimate."`
	Effort    float64   `json:"effort" default:"1" expert:"" help:"Multiplies the work that the fit may take before it gives up."`
	Bootstrap int       `json:"bootstrap,omitempty" expert:"" label:"Bootstrap draws" help:"With the method mple and several networks or waves: refit so many draws of them, for intervals as btergm gives."`
	Batch     int       `json:"batch,omitempty" expert:"" label:"Bootstrap batch" help:"Make only this batch of 250 bootstrap draws, and no intervals. Leave empty for all."`
	analysis.Seeded
}

func init() {
	analysis.Register(analysis.Kind{
		Title:   "Fit a model",
		Summary: "Estimate a model's coefficients from a network, and check whether the estimate can be trusted.",
		Group:   analysis.Models,
		New:     func() analysis.Request { return new(Request) },
		Result:  Result{},
		Examples: []analysis.Example{
			{Label: "Florentine marriages: ties and triangles", Request: `{"kind":"fit","network":"flomarriage","formula":"edges + triangle","k":"observed"}`},
			{Label: "Sampson's monks: a model that needs the bound", Request: `{"kind":"fit","network":"samplk3_undirected","formula":"edges + triangle"}`},
			{Label: "Karate club: factions and shared partners", Request: `{"kind":"fit","network":"zach","formula":"edges + nodematch(\"club\") + gwesp(0.25, fixed = TRUE)","k":"none"}`},
			{Label: "Karate club: counts of shared activities", Request: `{"kind":"fit","network":"zach","base":"poisson(1)","formula":"sum + nonzero + absdiff(\"faction.id\") + transitiveweights"}`},
			{Label: "Sampson's monks: a weighted fit on its phase diagram", Request: `{"kind":"fit","network":"samplike","undirected":true,"base":"binomial(3)","formula":"hom_edge + hom_star(2)"}`},
			{Label: "Sampson's three waves: ties formed and kept", Request: `{"kind":"fit","network":"samplk1","networks":["samplk2","samplk3"],"series":true,"formula":"Form(~edges + mutual) + Persist(~edges + mutual)"}`},
			{Label: "Florentine marriages: a Bayesian fit", Request: `{"kind":"fit","network":"flomarriage","formula":"edges + triangle","k":"observed","method":"bayes"}`},
			{Label: "From published counts alone", Request: `{"kind":"fit","n":18,"formula":"edges + triangle","k":3,"target":[41,18]}`},
			{Label: "Karate club: triangles under a taper", Request: `{"kind":"fit","network":"zach","formula":"edges + triangle","taper":2}`},
		},
	})
}

// Kind implements analysis.Request.
func (*Request) Kind() string { return "fit" }

// Fitter is a request of another kind that is a fit under a form of its own.
type Fitter interface{ AsFit() *Request }

// AsFit implements Fitter.
func (r *Request) AsFit() *Request { return r }

const (
	// maxTargetNodes limits a fit from counts alone.
	maxTargetNodes          = 200_000
	leastEffort, mostEffort = 0.01, 1000
)

// Check implements analysis.Request. A sampled fit is forecast to take a quarter of its allowance.
func (r *Request) Check(ctx context.Context, env analysis.Env) (analysis.Cost, error) {
	const computedSweeps, chainsHeld, designs = 20, 8, 1
	m, err := r.bind(ctx, env)
	if err != nil {
		return analysis.Cost{}, err
	}
	d, size := m.Describe(), infer.Size(m, r.options(m))
	cost := spec.Cost(d, computedSweeps*float64(m.Sweep()), float64(mcmc.Held(m, chainsHeld)+designs))
	cost.Bytes += 2e5*float64(len(d.Statistics)) + 1500*max(0, size-d.Size)
	if r.Method != "mple" && (!d.Exact || r.Taper != 0) {
		cost.CPUSeconds += infer.Allowance(m, r.options(m)) / 4 * min(1, size/1000)
	}
	if r.bayesian() {
		cost.CPUSeconds *= 2
	}
	cost.CPUSeconds += r.bootstrapSeconds(d)
	return cost, nil
}

// Run implements analysis.Request.
func (r *Request) Run(ctx context.Context, env analysis.Env) (*report.Report, error) {
	m, err := r.bind(ctx, env)
	if err != nil {
		return nil, err
	}
	s, err := newSession(env, r, m)
	if err != nil {
		return nil, err
	}
	f := &fitted{asked: r, allowance: s.allowance}
	if f.attempt, f.passedOver, err = s.choose(ctx, m); err != nil {
		return nil, err
	}
	f.path = s.path
	switch {
	case f.Failure != nil:
		s.show(nil, "")
		f.mayTaper = len(f.passedOver) == 0 && anotherModelMayHelp(f.Failure) && infer.Check(ctx, m, r.tapered(f.nextTaper()).options(m)) == nil
		f.workingFormulas, err = s.workingFormulas(ctx, f.attempt)
	case f.Posterior == nil && f.comparesBound() && len(f.passedOver) == 0:
		f.shifts, err = s.boundShifts(ctx, f.attempt)
	}
	if err == nil && f.Failure == nil && r.Bootstrap > 0 {
		err = f.bootstrap(ctx, env)
	}
	if err != nil {
		return nil, err
	}
	return f.report(ctx, env)
}

// bind returns the model, and refuses a fit that cannot be made.
func (r *Request) bind(ctx context.Context, env analysis.Env) (family.Model, error) {
	if !(r.Effort >= leastEffort && r.Effort <= mostEffort) {
		return nil, badinput.Errorf("the effort must be from %g to %d, not %g", leastEffort, mostEffort, r.Effort)
	}
	if _, err := parseStart(r.Start); err != nil {
		return nil, err
	}
	m, err := r.model(ctx, env)
	if err != nil {
		return nil, err
	}
	if m.Describe().Parts != nil && len(r.Target) > 0 {
		return nil, badinput.Errorf("target statistics describe one network, and here there are several")
	}
	return m, cmp.Or(r.checkBootstrap(m.Describe()), r.checkPrior(m.Describe()), infer.Check(ctx, m, r.options(m)))
}

func (r *Request) options(m family.Model) infer.Options {
	options := infer.Options{Pseudo: r.Method == "mple", Prior: r.prior(m.Describe()), Offsets: r.Offset, Taper: r.Taper, Effort: r.Effort}
	options.Start, _ = parseStart(r.Start) // bind has checked it
	if len(r.Target) > 0 {
		options.Target = r.Target
	}
	return options
}

func (r *Request) model(ctx context.Context, env analysis.Env) (family.Model, error) {
	switch {
	case r.N == 0:
		return r.Load(ctx, env)
	case len(r.Names(r.Source)) > 0:
		return nil, badinput.Errorf("give a network or a number of nodes, not both")
	case len(r.Target) == 0:
		return nil, badinput.Errorf("a fit without a network needs target statistics (--target)")
	case r.N < 2 || r.N > maxTargetNodes:
		return nil, badinput.Errorf("the number of nodes must be from 2 to %d, not %d", maxTargetNodes, r.N)
	case r.K == analysis.ObservedBound:
		return nil, badinput.Errorf("without a network there is no observed degeneracy; give k as a number, or none")
	}
	net := network.Empty(r.N)
	net.Name, net.Directed = fmt.Sprintf("published counts on %d nodes", r.N), r.Directed
	return r.Bind(net)
}

func parseStart(guesses []string) (map[string]float64, error) {
	start := map[string]float64{}
	for _, guess := range guesses {
		at := strings.LastIndex(guess, "=")
		value, err := strconv.ParseFloat(strings.TrimSpace(guess[at+1:]), 64)
		if at < 1 || err != nil || math.IsNaN(value) {
			return nil, badinput.Errorf("a starting value is a name and a number, such as edges=-1.6, not %q", guess)
		}
		start[strings.TrimSpace(guess[:at])] = value
	}
	return start, nil
}
