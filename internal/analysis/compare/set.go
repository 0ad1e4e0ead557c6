package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/analysis/followup"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
)

// Set is several fits to one network.
type Set struct {
	Models []*Model
	// Subject names the network.
	Subject string
}

// Model is one finished fit.
type Model struct {
	// Label is what sentences call it: "model 2" unless changed.
	Label string
	*followup.Fit
	// terms tells the statistics apart, for finding nested models.
	terms []string
}

// Fit runs the fits, or finds them finished.
func Fit(ctx context.Context, env analysis.Env, requests []*fit.Request) (*Set, error) {
	fits := make([]*followup.Fit, len(requests))
	for at, request := range requests {
		fits[at] = &followup.Fit{Request: request}
	}
	return Finish(ctx, env, fits)
}

// Finish is Fit for fits that may be stored ones.
func Finish(ctx context.Context, env analysis.Env, fits []*followup.Fit) (*Set, error) {
	if err := followup.Finish(ctx, env, fits...); err != nil {
		return nil, err
	}
	set := &Set{Subject: strings.TrimPrefix(fits[0].Report.Title, "Fit to ")}
	for at, one := range fits {
		set.Models = append(set.Models, &Model{Label: fmt.Sprintf("model %d", at+1), Fit: one})
	}
	return set, nil
}

// Estimated reports whether the fit claims an estimate.
func (m *Model) Estimated() bool { return m.Verdict != infer.NotConverged }

// Coefficient finds a row by name.
func (m *Model) Coefficient(name string) (fit.Coefficient, bool) {
	if at := slices.IndexFunc(m.Coefficients, func(c fit.Coefficient) bool { return c.Name == name }); at >= 0 {
		return m.Coefficients[at], true
	}
	return fit.Coefficient{}, false
}

// Relative reports whether the log-likelihood is known only up to a constant.
func (m *Model) Relative() bool {
	return math.IsNaN(float64(m.LogLik)) && m.LogLikRelative != nil || m.LogEvidenceRelative != nil
}

// Bayesian reports whether the fit is a posterior.
func (m *Model) Bayesian() bool { return m.Verdict == infer.Posterior }

// logEvidence is that of a posterior, be it relative or not.
func (m *Model) logEvidence() float64 {
	return float64(*cmp.Or(m.LogEvidenceRelative, m.LogEvidence, new(report.Missing())))
}

// criterion ranks the model, lowest first. It is the AIC, or minus twice a posterior's log evidence.
func (m *Model) criterion() float64 {
	if m.Bayesian() {
		return -2 * m.logEvidence()
	}
	return float64(m.AIC)
}

// Likelihood is the log-likelihood on the scale of the model's AIC.
func (m *Model) Likelihood() float64 {
	if m.Relative() {
		return float64(*m.LogLikRelative)
	}
	return float64(m.LogLik)
}

// Bound spells k, which a weighted model lacks.
func (m *Model) Bound() string { return string(m.Support.Bound()) }

// Names lists every model's coefficients, in the order of their first appearance.
func (s *Set) Names() (names []string) {
	seen := map[string]bool{}
	for _, m := range s.Models {
		for _, c := range m.Coefficients {
			if !seen[c.Name] {
				seen[c.Name], names = true, append(names, c.Name)
			}
		}
	}
	return names
}

// NewReport starts a report with the fits' notes, each once, and the given remarks first.
func (s *Set) NewReport(title string, remarks []string) *report.Report {
	r := &report.Report{
		Title: title + s.Subject, Notes: slices.Clone(remarks), PrivateNotes: s.Models[0].Report.PrivateNotes,
		Inconclusive: !slices.ContainsFunc(s.Models, (*Model).Estimated),
	}
	for _, m := range s.Models {
		for _, note := range m.Report.Notes {
			if slices.ContainsFunc(s.Models, func(other *Model) bool { return !slices.Contains(other.Report.Notes, note) }) {
				note = capital(m.Label) + ": " + note
			}
			if !slices.Contains(r.Notes, note) {
				r.Notes = append(r.Notes, note)
			}
		}
	}
	for _, fact := range s.Models[0].Report.Provenance {
		if fact.Label != analysis.VersionFact.Label && !slices.ContainsFunc(s.Models, func(m *Model) bool { return !slices.Contains(m.Report.Provenance, fact) }) {
			r.Provenance = append(r.Provenance, fact)
		}
	}
	return r
}

// Links offers each fit's own page.
func (s *Set) Links() report.Block {
	block := report.Block{Heading: "The fits"}
	for _, m := range s.Models {
		action := analysis.Offer("Open "+m.Label, m.Request)
		if m.ID != "" {
			action.Request = analysis.Opening(m.ID)
		}
		block.Actions = append(block.Actions, action)
	}
	return block
}

// capital starts a sentence, unless it starts with the symbol k.
func capital(text string) string {
	if strings.HasPrefix(text, "k ") {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Cells shows a coefficient's estimate and its standard error, or nothing if the model lacks it.
func (m *Model) Cells(name string) (value, stdError report.Cell) {
	c, has := m.Coefficient(name)
	if !has {
		return value, stdError
	}
	places := fit.DecimalPlaces(float64(c.StdError))
	value = report.Decimal(float64(c.Estimate), places)
	value.Text = strings.TrimSpace(value.Text + " " + fit.Stars(float64(c.P)))
	if c.Offset {
		stdError = report.Text("(fixed)")
	} else if !math.IsNaN(float64(c.StdError)) {
		stdError = report.Decimal(float64(c.StdError), places)
		stdError.Text = "(" + stdError.Text + ")"
	}
	return value, stdError
}

// Footnote explains Cells.
const Footnote = "Standard errors are in brackets. *** p < 0.001, ** p < 0.01, * p < 0.05, . p < 0.1."

// ModelNames names the model that all the fits share, or else each one's.
func (s *Set) ModelNames() string {
	var names []string
	for _, m := range s.Models {
		names = append(names, m.Label+": "+m.Model)
	}
	if slices.ContainsFunc(s.Models, func(m *Model) bool { return m.Model != s.Models[0].Model }) {
		return strings.Join(names, "; ")
	}
	return s.Models[0].Model
}
