package followup

import (
	"context"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/analysis/kit/spec"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
)

// Fitted is embedded by requests that work at a fit's estimate or at given coefficients.
// It names a stored fit, or else describes one in the fields that it shares with a fit's request.
type Fitted struct {
	spec.Model
	Coef   []float64 `json:"coef,omitempty" label:"Coefficients" help:"One for each statistic. Leave empty to use the fitted ones."`
	Method string    `json:"method" default:"mle" enum:"mle,mple,bayes" expert:"" help:"How the model is fitted: mle is maximum likelihood, mple pseudolikelihood, and bayes a posterior, which is averaged over."`
	fit.Priors
	Offset []float64 `json:"offset,omitempty" expert:"" label:"Offset coefficients" help:"The fit's fixed coefficients of the offset(...) terms, in order."`
	Start  []string  `json:"start,omitempty" sep:"none" expert:"" label:"Starting values" help:"The fit's first guesses, such as edges=-1.6. May be repeated."`
	Effort float64   `json:"effort" default:"1" expert:"" help:"Multiplies the work that the fit may take before it gives up."`
	Fit    string    `json:"fit,omitempty" widget:"fit" expert:"" label:"Stored fit" help:"On a site: the id or address of a fit, whose estimates are used as they stand. Without a formula, it gives the network and the model too."`
	analysis.Seeded
}

// Inherit implements analysis.Heir.
func (f *Fitted) Inherit(ctx context.Context, env analysis.Env) error {
	if f.Fit == "" || f.Formula != "" {
		return nil
	}
	named, err := Read(ctx, env, f.Fit)
	if err == nil {
		analysis.Fill(f, named.Request)
	}
	return err
}

func (f *Fitted) fitRequest() *fit.Request {
	request := new(fit.Request)
	analysis.Copy(request, f)
	return request
}

// identity spells what is estimated, without the seed and the other settings of the search.
func (f Fitted) identity() string {
	f.Formula, f.Constraints = analysis.Tidy(f.Formula), analysis.Tidy(f.Constraints)
	f.Start, f.Effort, f.Seed = nil, 0, 0
	return string(analysis.Canonical(analysis.Complete(f.fitRequest())))
}

// find gives the fit that is named, unless the other fields have since come to describe another one.
func (f *Fitted) find(ctx context.Context, env analysis.Env) (found *Fit, superseded bool, err error) {
	if f.Fit != "" {
		if found, err = Read(ctx, env, f.Fit); err != nil {
			return nil, false, err
		}
		if len(found.Request.Names(found.Request.Source)) == 0 && found.Request.N == 0 {
			found.Request.Source, found.Request.List = f.Source, f.List
		}
		if err := found.Check(ctx, env); err != nil {
			return nil, false, err
		}
		var named Fitted
		if analysis.Copy(&named, found.Request); named.identity() == f.identity() {
			return found, false, nil
		}
	}
	found = &Fit{Request: f.fitRequest()}
	return found, f.Fit != "", found.Check(ctx, env)
}

// CheckModel finds bad input in the model, and in the coefficients or the fit.
func (f *Fitted) CheckModel(ctx context.Context, env analysis.Env) (err error) {
	if len(f.Coef) > 0 {
		_, err = At(ctx, env, &f.Model, f.Coef, f.Seed)
	} else {
		_, _, err = f.find(ctx, env)
	}
	return err
}

// Resolved is a distribution and where its coefficients came from.
type Resolved struct {
	// Distribution is nil if the fit did not converge. Refusal is then the report to give.
	*Distribution
	Refusal *report.Report
	// Fit is nil if the coefficients were given.
	Fit *fit.Result
	// Spec is the model on the support that the fit chose, and Given holds its parameters.
	Spec  spec.Model
	Given []float64
}

// Resolve finds or makes the fit, unless coefficients were given. title names the analysis.
func (f *Fitted) Resolve(ctx context.Context, env analysis.Env, title string) (*Resolved, error) {
	r, model, coefficients := new(Resolved), &f.Model, f.Coef
	var notes []string
	if len(coefficients) == 0 {
		found, superseded, err := f.find(ctx, env)
		if err == nil {
			err = Finish(ctx, env, found)
		}
		if err != nil {
			return nil, err
		}
		if superseded {
			notes = append(notes, "The model or its data are not those of the stored fit that this follows from, so it was fitted anew.")
		}
		if r.Fit = found.Result; r.Fit.Verdict == infer.NotConverged {
			r.Refusal = refusal(title, found.Report)
			return r, nil
		}
		if len(found.Request.Target) > 0 {
			if r.Fit.Taper != 0 {
				return nil, badinput.Errorf("this fit's taper is centred on target statistics and not on the network, so nothing can follow from it")
			}
			notes = append(notes, "The coefficients were fitted to target statistics, so the model need not match this network.")
		}
		model, coefficients = f.On(r.Fit.Support), make([]float64, len(r.Fit.Coefficients))
		for at, c := range r.Fit.Coefficients {
			coefficients[at] = float64(c.Working)
		}
	}
	r.Spec, r.Given = *model, coefficients
	var err error
	if r.Distribution, err = At(ctx, env, model, coefficients, f.Seed); err != nil {
		return nil, err
	}
	r.Notes = append(r.Notes, notes...)
	if r.Fit != nil {
		r.averageOver(r.Fit.Draws)
	}
	if r.Fit != nil && len(r.Fit.PassedOver) > 0 {
		r.Notes = append(r.Notes, "This is of the "+r.Fit.Model+", which the fit turned to for want of a usable estimate of the ordinary one.")
	}
	if r.Fit != nil && caveats[r.Fit.Verdict] != "" {
		r.Notes = append(r.Notes, caveats[r.Fit.Verdict])
	}
	return r, nil
}

var caveats = map[infer.Verdict]string{
	infer.Pseudolikelihood: "The coefficients are a pseudolikelihood estimate, so the model need not match even its own statistics.",
	infer.Tapered:          "The taper holds the model's own statistics near the observed ones, so they match by design. Only other measures test the model.",
	infer.Multimodal:       "The fitted model has separate modes, so its typical networks may be unlike its mean.",
	infer.Posterior:        "This averages over the posterior. The coefficients that are listed are its means.",
	infer.Infinite:         "Some coefficients of the fit are infinite. Large finite ones stand in for them here.",
}

// refusal is the failed fit's own report, which says what went wrong and what to try.
func refusal(title string, failed *report.Report) *report.Report {
	refused := *failed
	refused.Title = title + ": the fit did not converge"
	refused.Notes = append([]string{"The fit did not converge, so there is no estimate to work from."}, failed.Notes...)
	return &refused
}
