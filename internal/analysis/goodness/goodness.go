// Package goodness is the analysis, gof, that asks whether a model's networks look like
// the observed one in ways that the model was not fitted to.
package goodness

import (
	"context"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/followup"
	"ergmlab/internal/analysis/kit/ranking"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/infer/gof"
	"ergmlab/internal/infer/simulation"
	"ergmlab/internal/render/report"
)

// Request asks for a check of fit.
type Request struct {
	followup.Fitted
	Samples    int      `json:"samples" default:"100" help:"How many networks to simulate."`
	Measures   []string `json:"measures,omitempty" enum:"degree,espartners,dspartners,stars,distance,core,triadcensus,weights,strength,roc" labels:"Degrees,Shared partners of ties,Shared partners of all pairs,Stars,Distances,Core numbers,Triad census,Weights,Strengths,ROC and precision-recall curves" help:"What to compare. With none chosen, the usual measures of this kind of network."`
	Statistics string   `json:"statistics,omitempty" widget:"formula" label:"Further statistics" help:"Any terms to compare as well, such as triangle + kstar(2:3). They are not fitted."`
	Suggest    bool     `json:"suggest" default:"true" expert:"" label:"Suggest terms" help:"Test which further terms would improve the fit most, on the same simulated networks."`
}

const (
	leastSamples, mostSamples = 20, 20_000
	chains                    = 4
	// These name the comparisons of the model's own statistics and of the further ones, and the curves.
	modelID, statisticsID, curvesID = "model", "statistics", "roc"
)

func init() {
	analysis.Register(analysis.Kind{
		Title:   "Check goodness of fit",
		Summary: "Simulate from a fitted model, and see where its networks differ from the observed one.",
		Group:   analysis.Models,
		New:     func() analysis.Request { return new(Request) },
		Result:  Result{},
		Examples: []analysis.Example{
			{Label: "Florentine marriages and wealth: a model that fits", Request: `{"kind":"gof","network":"flomarriage","formula":"edges + nodecov(\"wealth\")"}`},
			{Label: "A tailor shop without clustering: one that misses", Request: `{"kind":"gof","network":"kapferer","formula":"edges","k":"none"}`},
			{Label: "Sampson's monks: directed ties", Request: `{"kind":"gof","network":"samplike","formula":"edges + mutual + nodematch(\"group\")","k":"none"}`},
			{Label: "Karate club: counts of shared activities", Request: `{"kind":"gof","network":"zach","base":"poisson(1)","formula":"sum + nonzero + absdiff(\"faction.id\")"}`},
		},
	})
}

// Kind implements analysis.Request.
func (*Request) Kind() string { return "gof" }

func (r *Request) checkSamples() error {
	if r.Samples < leastSamples || r.Samples > mostSamples {
		return badinput.Errorf("samples must be from %d to %d, not %d", leastSamples, mostSamples, r.Samples)
	}
	return nil
}

// Check implements analysis.Request.
func (r *Request) Check(ctx context.Context, env analysis.Env) (analysis.Cost, error) {
	if err := r.checkSamples(); err != nil {
		return analysis.Cost{}, err
	}
	if err := r.CheckModel(ctx, env); err != nil {
		return analysis.Cost{}, err
	}
	m, err := r.Load(ctx, env)
	if err != nil {
		return analysis.Cost{}, err
	}
	d := m.Describe()
	plan, err := r.plan(ctx, env, d)
	if err != nil {
		return analysis.Cost{}, err
	}
	const typicalBins = 100
	values, seconds, bytes := typicalBins+len(d.Parts), gof.NewProfiler(d.Network).Seconds(d.Network), 0.0
	for _, c := range plan.counters() {
		values, seconds, bytes = values+len(c.names), seconds+c.seconds(), bytes+c.bytes()
	}
	if plan.tallies != nil {
		bytes += gof.TallyBytes * min(d.Pairs, float64(r.Samples)*d.Size)
	}
	cost := followup.Cost(m, values, r.Samples, 0)
	return analysis.Cost{CPUSeconds: cost.CPUSeconds + float64(r.Samples)*seconds, Bytes: cost.Bytes + bytes}, nil
}

// Run implements analysis.Request.
func (r *Request) Run(ctx context.Context, env analysis.Env) (*report.Report, error) {
	if err := r.checkSamples(); err != nil {
		return nil, err
	}
	resolved, err := r.Resolve(ctx, env, "Goodness of fit")
	if err != nil {
		return nil, err
	} else if resolved.Distribution == nil {
		return resolved.Refusal, nil
	}
	c := &check{request: r, Resolved: resolved}
	if c.plan, err = r.plan(ctx, env, resolved.Description); err != nil {
		return nil, err
	}
	observed, simulated, err := c.draw(ctx, env)
	if err != nil {
		return nil, err
	}
	if simulated != nil {
		c.judge(observed, simulated)
	}
	return c.report()
}

// check is one run.
type check struct {
	request *Request
	*followup.Resolved
	*plan

	outcome     *simulation.Outcome
	comparisons []gof.Comparison
	residuals   []NetworkResiduals
	pairs       gof.Outcomes
	curves      *ranking.Curves
	suggestions []Suggestion
	// drawsWanted is set if some terms need more draws to be tested.
	drawsWanted int
}

func (c *check) judge(observed, simulated []*measured) {
	profiles := func(all []*measured) (profiles []*gof.Profile) {
		for _, m := range all {
			profiles = append(profiles, m.profile)
		}
		return profiles
	}
	seen, drawn := profiles(observed), profiles(simulated)
	c.comparisons, c.residuals = gof.Compare(seen, drawn), c.residualsOf(seen, drawn)
	c.rank()
	if c.trial != nil {
		c.suggest(observed, simulated)
	}
}
