package fit

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/infer/margins"
	"ergmlab/internal/render/report"
)

// FollowUp offers another kind of analysis with this request's fields, as far as that
// kind has them, and some more. It returns nothing if the kind is not registered.
// A report does not know its own id, so it is a site that makes the offer name the stored fit.
func FollowUp(from analysis.Request, label, kind string, more map[string]any) []report.Action {
	at := slices.IndexFunc(analysis.Kinds(), func(k analysis.Kind) bool { return k.Name() == kind })
	if at < 0 {
		return nil
	}
	var known map[string]json.RawMessage
	_ = json.Unmarshal(analysis.Canonical(from), &known) // Canonical gives an object
	body := map[string]any{"kind": kind}
	for _, field := range analysis.Fields(analysis.Kinds()[at].New()) {
		if value, shared := known[field.Name]; shared {
			body[field.Name] = value
		}
		// A list of formulas has one on each line.
		var text string
		if field.Widget == "formula" && field.Repeated && json.Unmarshal(known[field.Name], &text) == nil && strings.Contains(text, "\n") {
			body[field.Name] = analysis.Tidy(text)
		}
	}
	maps.Copy(body, more)
	request, _ := json.Marshal(body) // the values are JSON already, or plain
	return []report.Action{{Label: label, Request: request}}
}

// AsForm makes actions open their forms, for analyses that need more from the reader.
func AsForm(actions []report.Action) []report.Action {
	for at := range actions {
		actions[at].Edit = true
	}
	return actions
}

// remedies offers what may work where a fit failed or has separate modes.
func (f *fitted) remedies() (actions []report.Action) {
	r := f.request
	if f.Verdict == infer.Infinite {
		return f.bayesianAction()
	}
	if f.Failure == nil && f.Verdict != infer.Multimodal {
		return nil
	}
	if bounded := r.bounded(f.Model); bounded != nil && len(f.passedOver) == 0 {
		actions = append(actions, analysis.Offer(fmt.Sprintf("Fit with the bound k = %s", f.Model.ObservedK()), bounded))
	}
	if f.mayTaper || f.Failure == nil && f.Model.K != "" {
		actions = append(actions, analysis.Offer(fmt.Sprintf("Fit with a taper, R = %g", f.nextTaper()), r.tapered(f.nextTaper())))
	}
	for _, text := range f.workingFormulas {
		other := *r
		other.Formula, other.Start, other.Priors = text, nil, Priors{}
		actions = append(actions, analysis.Offer("Fit "+text, &other))
	}
	if f.Failure != nil && f.effortNeeded() > 0 {
		harder := *r
		harder.Effort = f.effortNeeded()
		actions = append(actions, analysis.Offer(fmt.Sprintf("Try again with effort %g", harder.Effort), &harder))
	}
	return append(actions, analysis.OfferForm("Change the formula", f.asked))
}

// bayesianAction offers the posterior of the model that was fitted, if it can have one.
func (f *fitted) bayesianAction() []report.Action {
	other := *f.request
	other.Method, other.Start, other.Bootstrap, other.Batch = "bayes", nil, 0, 0
	if f.request.bayesian() || infer.CheckBayesian(f.model, other.Taper) != nil {
		return nil
	}
	return []report.Action{analysis.Offer("Fit it with a prior, which keeps every coefficient finite", &other)}
}

// AtEstimate holds the fields that make another analysis take a fit's model at its estimate.
func AtEstimate(result *Result) map[string]any {
	var working []report.Number
	for _, c := range result.Coefficients {
		working = append(working, c.Working)
	}
	fields := map[string]any{"coef": working}
	if result.K != nil {
		fields["k"] = result.Bound()
	}
	if result.Taper != 0 {
		fields["taper"] = result.Taper
	}
	return fields
}

// warm is the same request with an estimate as its first guesses.
func (r *Request) warm(estimate *infer.Estimate) *Request {
	other := *r
	other.Start = nil
	for _, row := range estimate.Rows {
		if row.Status == infer.Free {
			other.Start = append(other.Start, fmt.Sprintf("%s=%.5g", row.Name, row.Estimate))
		}
	}
	return &other
}

func (f *fitted) nextSteps(result *Result) []report.Block {
	r := f.asked
	var actions []report.Action
	if len(r.Target) == 0 {
		simulate := AsForm(FollowUp(r, "Simulate networks", "simulate", AtEstimate(result)))
		if f.Posterior != nil {
			simulate = FollowUp(r, "Simulate from the posterior", "simulate", nil)
		}
		actions = slices.Concat(FollowUp(r, "Check goodness of fit", "gof", nil), simulate)
		if margins.Check(f.Model) == nil {
			actions = append(actions, FollowUp(r, "Effects on a tie's probability", "effects", nil)...)
		}
		if _, can := f.model.(family.Conditioner); can {
			actions = append(actions, AsForm(FollowUp(r, "Probability of one tie", "tie", nil))...)
		}
		actions = append(actions, AsForm(FollowUp(r, "Compare with other models", "compare", nil))...)
		if f.Posterior == nil {
			actions = append(actions, f.severalActions()...)
		}
	}
	actions = append(actions, FollowUp(&Request{}, "Make a table for a journal", "table", map[string]any{"fits": []string{string(analysis.Canonical(r))}, "seed": 1})...)
	actions = slices.Concat(actions, []report.Action{analysis.OfferForm("Change the formula", r.warm(f.Estimate))}, f.boundActions(), f.geometryAction(result))
	blocks := []report.Block{{Heading: "Next steps", Actions: actions}}
	if f.Model.K == string(analysis.NoBound) && f.Posterior == nil && r.N == 0 && inertInR(r.Formula) && inertInR(r.Constraints) {
		if call := f.request.inR(f.Model); call != "" {
			blocks = append(blocks, report.Block{Heading: "The same fit in R", Folded: true, Code: &report.Code{Language: "r", Text: call}})
		}
	}
	return blocks
}

func (f *fitted) severalActions() (actions []report.Action) {
	r := f.asked
	if len(f.Model.Parts) > 1 {
		actions = AsForm(FollowUp(r, "Fit each network alone", "separate", nil))
	}
	if r.Series && f.Model.Taper == nil {
		actions = append(actions, FollowUp(r, "Simulate later waves", "forecast", nil)...)
		if len(f.Model.Parts) > 1 {
			actions = append(actions, FollowUp(r, "Predict the last wave", "predict", nil)...)
		}
	}
	return actions
}

func (f *fitted) boundActions() (actions []report.Action) {
	r := f.asked
	k, isBounded := analysis.Bound(f.Model.K).Number()
	if !isBounded && f.Model.K != family.OwnK {
		bounded := r.bounded(f.Model)
		if bounded == nil {
			return nil
		}
		actions, k = append(actions, analysis.Offer("Fit with the observed k", bounded)), f.Model.Network.Skeleton().Degeneracy()
	} else if len(f.passedOver) == 0 {
		actions = append(actions, analysis.Offer("Fit the ordinary ERGM (k = none)", r.withBound(analysis.NoBound)))
	}
	if f.Model.Parts != nil || f.Posterior != nil {
		return actions
	}
	span := fmt.Sprintf("%d:%d", k, min(k+3, max(k, f.Model.Network.Size()-1)))
	return append(actions, FollowUp(r, "Fit a range of k", "sweep", map[string]any{"k": span})...)
}
