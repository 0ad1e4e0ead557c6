package fit

import (
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"ergmlab/internal/analysis/kit/phasediagram"
	"ergmlab/internal/analysis/kit/spec"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// Result is what scripts, and the analyses that build on a fit, read.
type Result struct {
	spec.Support
	// Model names the model in words.
	Model string `json:"model"`
	// Networks counts those that are modelled, if there are several. Waves that are only looked back at do not count.
	Networks int `json:"networks,omitempty"`
	// PassedOver lists the other models that k = auto tried without finding a usable estimate.
	PassedOver []PassedOver  `json:"passed_over,omitempty"`
	Verdict    infer.Verdict `json:"verdict" enum:"converged,multimodal,infinite,pseudolikelihood,tapered,posterior,not-converged"`
	// Failure is set if the verdict is not-converged.
	Failure      *Failure      `json:"failure,omitempty"`
	Method       infer.Method  `json:"method,omitempty"`
	Coefficients []Coefficient `json:"coefficients"`
	// LogLik, AIC and BIC are of the pseudolikelihood when the verdict says so.
	LogLik        report.Number `json:"loglik"`
	LogLikMCError report.Number `json:"loglik_mc_error"`
	// LogLikRelative is set under constraints. It is relative to the uniform distribution on their
	// networks. In a weighted model it is relative to the base alone.
	LogLikRelative *report.Number `json:"loglik_relative,omitempty"`
	AIC            report.Number  `json:"aic"`
	BIC            report.Number  `json:"bic"`
	NullDeviance   report.Number  `json:"null_deviance"`
	Parameters     int            `json:"df"`
	Observations   report.Number  `json:"nobs"`
	Diagnostics    []Diagnostic   `json:"diagnostics,omitempty"`
	Evidence
	// Shifts compares a bounded fit with the ordinary one, if that has an estimate.
	Shifts    []Shift    `json:"bound_shifts,omitempty"`
	Bootstrap []Interval `json:"bootstrap,omitempty"`
	// BootstrapDraws has a row for each draw, and a column for each coefficient that has a standard error.
	BootstrapDraws [][]report.Number `json:"bootstrap_draws,omitempty"`

	Base string `json:"base,omitempty"`
	// Measure says what a weighted model's likelihood is. Only fits with the same one can be compared.
	Measure string `json:"likelihood_of,omitempty"`
	// AtEdge names the coefficients that rest on the edge of the region where the model exists.
	AtEdge []string                `json:"at_edge,omitempty"`
	Phase  *phasediagram.Placement `json:"phase,omitempty"`

	// Covariance is that of the coefficients. A decay is scaled by its term's coefficient.
	Covariance [][]report.Number `json:"covariance,omitempty"`
	// Vcov is the covariance of the rows of Coefficients: its diagonal holds their squared standard errors.
	Vcov [][]report.Number `json:"vcov,omitempty"`
}

// Failure is why a fit claims no estimate.
type Failure struct {
	Cause mcmc.Cause `json:"cause" enum:"ran-away,outweighed,separate-modes,disagreed,too-slow,unsettled,level,no-maximum"`
	// Statistic is the one most at fault.
	Statistic string `json:"statistic"`
	// Formulas holds nearby formulas that were found to have an estimate.
	Formulas []string `json:"working_formulas,omitempty"`
}

// PassedOver is a model without a usable estimate.
type PassedOver struct {
	spec.Support
	Failure
}

var measures = map[family.Outcome]string{family.Counts: "probability of the weights", family.Reals: "density of the weights"}

// Coefficient is one row of the fit table.
type Coefficient struct {
	Name     string        `json:"name"`
	Estimate report.Number `json:"estimate"`
	StdError report.Number `json:"std_error"`
	MCError  report.Number `json:"mc_error"`
	Z        report.Number `json:"z"`
	P        report.Number `json:"p"`
	// Working is finite even where Estimate is not; together they give the fitted distribution.
	Working report.Number `json:"working"`
	Offset  bool          `json:"offset,omitempty"`
	Credible
}

// Interval is the coefficient's 95% interval, or missing values if it has none.
func (c Coefficient) Interval() (low, middle, high report.Number) {
	if math.IsNaN(float64(c.StdError)) {
		return report.Missing(), report.Missing(), report.Missing()
	}
	if c.Lower != nil {
		return *c.Lower, c.Estimate, *c.Upper
	}
	return c.Estimate - NormalQuantile*c.StdError, c.Estimate, c.Estimate + NormalQuantile*c.StdError
}

// ResultOf reads the result of a fit's report.
func ResultOf(fitted *report.Report) (*Result, error) {
	result := new(Result)
	return result, json.Unmarshal(fitted.Result, result)
}

func (a *attempt) failure() Failure { return Failure{Cause: a.Failure.Cause, Statistic: a.culprit()} }

func (f *fitted) result() *Result {
	missing := report.Missing()
	result := &Result{
		Support: spec.SupportOf(f.Model), Model: f.Model.Name, Networks: len(f.Model.Parts), Verdict: f.Verdict, Method: f.Method, Coefficients: []Coefficient{},
		Shifts: f.shifts, Bootstrap: f.intervals, BootstrapDraws: f.draws, Base: f.Model.Base, Measure: measures[f.Model.Outcome], AtEdge: f.named(infer.AtEdge),
		LogLik: missing, LogLikMCError: missing, AIC: missing, BIC: missing, NullDeviance: missing, Observations: missing,
	}
	for _, a := range f.passedOver {
		result.PassedOver = append(result.PassedOver, PassedOver{spec.SupportOf(a.Model), a.failure()})
	}
	if f.Failure != nil {
		result.Failure = new(f.failure())
		result.Failure.Formulas = f.workingFormulas
		return result
	}
	for _, row := range f.Rows {
		z := row.Estimate / row.StdError
		result.Coefficients = append(result.Coefficients, Coefficient{
			Name: row.Name, Estimate: report.Number(row.Estimate), StdError: report.Number(row.StdError), MCError: report.Number(row.MCError),
			Z: report.Number(z), P: report.Number(2 * distuv.UnitNormal.CDF(-math.Abs(z))), Working: report.Number(row.Working), Offset: row.Status == infer.Given,
		})
	}
	loglik, parameters := f.LogLik.Value, float64(f.Parameters)
	result.LogLikMCError, result.NullDeviance = report.Number(f.LogLik.Error), report.Number(-2*f.NullLogLik)
	result.AIC, result.BIC = report.Number(2*parameters-2*loglik), report.Number(parameters*math.Log(f.Observations)-2*loglik)
	result.Parameters, result.Observations, result.Diagnostics = f.Parameters, report.Number(f.Observations), f.diagnose()
	result.Covariance, result.Vcov = f.covariance(), f.vcov()
	relative := report.Number(loglik)
	if !f.Relative {
		result.LogLik, relative = report.Number(loglik), report.Number(loglik-f.NullLogLik)
	}
	if f.Relative || (f.request.Constraints != "" || f.Model.Outcome != family.Ties) && !math.IsNaN(f.NullLogLik) {
		result.LogLikRelative = &relative
	}
	if f.Posterior != nil {
		f.addPosterior(result)
	}
	return result
}
