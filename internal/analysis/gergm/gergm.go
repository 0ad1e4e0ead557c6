// Package gergm is the analysis that fits a generalised ERGM. It is a fit whose base is
// gergm(...), under a form that spells the choices out.
package gergm

import (
	"context"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/analysis/kit/spec"
	"ergmlab/internal/family/weighted/gergm"
	"ergmlab/internal/render/report"
)

// Request asks for a GERGM.
type Request struct {
	analysis.Source
	Formula  string  `json:"formula" required:"" widget:"formula" help:"Covariates and structural terms, as in sender(\"wealth\") + mutual(alpha = 0.8)."`
	Marginal string  `json:"marginal" default:"cauchy" enum:"cauchy,gaussian" help:"The law of the regression's errors."`
	Log      bool    `json:"log,omitempty" label:"Regress the logarithms" help:"Put the regression on the logarithms of the weights, which must all be positive."`
	Damping  string  `json:"damping" default:"sum" enum:"sum,weights" expert:"" help:"Whether alpha is a power of the whole sum, or of each of its weights."`
	Effort   float64 `json:"effort" default:"1" expert:"" help:"Multiplies the work that the fit may take before it gives up."`
	analysis.Seeded
}

func init() {
	analysis.Register(analysis.Kind{
		Title:   "Fit a GERGM",
		Summary: "Regress continuous weights on covariates, with reciprocity, stars and triads among the residuals.",
		Group:   analysis.Models,
		New:     func() analysis.Request { return new(Request) },
		Result:  fit.Result{},
		Examples: []analysis.Example{
			{Label: "Sampson's monks: liking within groups, and returned", Request: `{"kind":"gergm","network":"samplike","marginal":"gaussian","formula":"edges + nodematch(\"group\") + mutual(alpha = 0.8)"}`},
		},
	})
}

// Kind implements analysis.Request.
func (*Request) Kind() string { return "gergm" }

// SpelledBase implements analysis.BaseSpeller.
func (r *Request) SpelledBase() string {
	return gergm.Settings{Marginal: r.Marginal, Log: r.Log, Damping: r.Damping}.String()
}

// AsFit implements fit.Fitter.
func (r *Request) AsFit() *fit.Request {
	model := spec.Model{Source: r.Source, Formula: r.Formula, Base: r.SpelledBase()}
	return analysis.Complete(&fit.Request{Model: model, Effort: r.Effort, Seeded: r.Seeded}).(*fit.Request)
}

// Check implements analysis.Request. The fit is a run of its own, with its own cost.
func (r *Request) Check(ctx context.Context, env analysis.Env) (analysis.Cost, error) {
	_, err := r.AsFit().Check(ctx, env)
	return analysis.Cost{CPUSeconds: 0.01, Bytes: 2e7}, err
}

// Run implements analysis.Request. Sharing the fit's run lets a later check or comparison find it finished.
func (r *Request) Run(ctx context.Context, env analysis.Env) (*report.Report, error) {
	reports, err := env.Parts(ctx, r.AsFit())
	if err != nil {
		return nil, err
	}
	return new(*reports[0]), nil
}
