package fit

import (
	"context"
	"slices"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/phase"
	"ergmlab/internal/badinput"
	"ergmlab/internal/estimate"
	"ergmlab/internal/formula"
	"ergmlab/internal/report"
	"ergmlab/internal/valued"
)

// Weights is what the result of a weighted fit holds beyond that of a binary one.
type Weights struct {
	Base string `json:"base,omitempty"`
	// Measure says what the likelihood is. Only fits with the same one can be compared.
	Measure Measure `json:"likelihood_of,omitempty"`
	// AtEdge names the coefficients that rest on the edge of the region where the model exists.
	AtEdge []string         `json:"at_edge,omitempty"`
	Phase  *phase.Placement `json:"phase,omitempty"`
}

// Measure is the kind of a weighted model's likelihood.
type Measure string

// The measures.
const (
	Probability Measure = "probability of the weights"
	Density     Measure = "density of the weights"
)

func (r *Request) prepareWeighted(ctx context.Context, env analysis.Env) (*valued.Model, valued.Options, error) {
	options := valued.Options{Pseudo: r.Method == "mple", Offsets: r.Offset}
	if len(r.Target) > 0 || r.N != 0 {
		return nil, options, badinput.Errorf("a weighted model is fitted to a network's own weights, so it takes no target statistics and no number of nodes")
	}
	m, err := r.LoadWeighted(ctx, env)
	if err != nil {
		return nil, options, err
	}
	return m, options, m.CheckFit(options)
}

func (r *Request) checkWeighted(ctx context.Context, env analysis.Env) (analysis.Cost, error) {
	m, options, err := r.prepareWeighted(ctx, env)
	if err != nil {
		return analysis.Cost{}, err
	}
	return WeightedCost(m, !options.Pseudo && !m.Exact()), nil
}

// WeightedCost rests on a sampled fit taking some 10,000 sweeps, and any other the time of 100.
func WeightedCost(m *valued.Model, sampled bool) analysis.Cost {
	cost := analysis.Cost{CPUSeconds: 0.01 + 100*m.SweepSeconds(), Bytes: 2e7 + 3*m.ChainBytes() + 100*float64(m.Sweep())}
	if sampled {
		cost.CPUSeconds, cost.Bytes = 100*cost.CPUSeconds, cost.Bytes+8*m.ChainBytes()
	}
	return cost
}

func (r *Request) runWeighted(ctx context.Context, env analysis.Env) (*report.Report, error) {
	m, options, err := r.prepareWeighted(ctx, env)
	if err != nil {
		return nil, err
	}
	engine, err := NewEngine(env, r.Seed, m.Names)
	if err != nil {
		return nil, err
	}
	summary, err := m.Fit(ctx, engine, options)
	if err != nil {
		return nil, err
	}
	summary.Notes = append(summary.Notes, m.Notes()...)
	fitted := Fitted{
		Summary: summary.Summary, Network: m.Network, Provenance: r.Provenance(m.Network, "", r.Seed),
		Weights: Weights{Base: m.Base.String(), Measure: Density, AtEdge: summary.AtEdge},
		Advice: "Try terms that grow more slowly, such as transitiveweights or nodecovar(center = TRUE, transform = \"sqrt\"), " +
			"add attribute terms, or choose a base that is nearer the weights, with nonzero if many are zero.",
	}
	if m.Base.Support().Discrete {
		fitted.Weights.Measure = Probability
	}
	if summary.Verdict == estimate.NotConverged {
		fitted.Remedies = []report.Action{analysis.OfferForm("Change the formula", r)}
		return fitted.Report()
	}
	if limit, isGraphon := m.Graphon(summary.Coefficients); isGraphon && summary.Verdict != estimate.Infinite {
		if fitted.Closing, fitted.Weights.Phase, err = phase.Place(ctx, limit); err != nil && !badinput.Is(err) {
			return nil, err
		}
	}
	fitted.Closing = append(fitted.Closing, report.Block{Heading: "Next steps", Actions: slices.Concat(
		FollowUp(r, "Check goodness of fit", "gof", nil),
		AsForm(FollowUp(r, "Simulate networks", "simulate", map[string]any{"coef": Working(summary.Summary)})),
		[]report.Action{analysis.OfferForm("Change the formula", r)},
	)})
	return fitted.Report()
}

func edgeVerdict(names []string) report.Verdict {
	return report.Verdict{Tone: report.Caution, Headline: "The maximum lies on the edge of where the model exists", Detail: "The likelihood is still rising where " +
		formula.List(names) + " can go no further, so that value is a limit and not an estimate, and the model does not reproduce that statistic. The notes say more."}
}
