package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
)

// Result is what scripts read.
type Result struct {
	Models []Entry `json:"models"`
	Tests  []Test  `json:"tests"`
}

// Entry is a fit's result with its place in the comparison.
type Entry struct {
	Formula string `json:"formula"`
	*fit.Result
	// DeltaAIC is missing for a model that no other can be compared with.
	DeltaAIC report.Number `json:"delta_aic"`
	// LogBayesFactor is a posterior's log evidence less the highest that it can be compared with.
	LogBayesFactor *report.Number `json:"log_bayes_factor,omitempty"`
}

// Entries lists the fits for a result.
func (s *Set) Entries() []Entry {
	entries, deltas := make([]Entry, len(s.Models)), s.deltas()
	for at, m := range s.Models {
		entries[at] = Entry{Formula: m.Request.Formula, Result: m.Result, DeltaAIC: report.Missing()}
		if delta, ranked := deltas[m]; ranked && m.Bayesian() {
			entries[at].LogBayesFactor = new(report.Number(0 - delta/2))
		} else if ranked {
			entries[at].DeltaAIC = report.Number(delta)
		}
	}
	return entries
}

func (s *Set) comparison(remedies []report.Action) (*report.Report, error) {
	verdict, remarks := s.rank(), s.Remarks()
	ranked := slices.DeleteFunc(slices.Clone(s.Models), func(m *Model) bool { return m.K == nil })
	if slices.ContainsFunc(ranked, func(m *Model) bool { return m.Bound() != ranked[0].Bound() }) {
		remarks = append(remarks, "The models differ in k. Absolute likelihoods still compare, but a tighter bound raises the likelihood by itself "+
			"and AIC does not charge for choosing it. No likelihood-ratio test applies across k.")
	}
	result := Result{Models: s.Entries(), Tests: s.tests()}
	compared := s.NewReport("Comparison of models of ", remarks)
	compared.Blocks = []report.Block{
		{Verdict: verdict, Text: remarks, Actions: remedies}, {Heading: "Models", Table: s.modelTable()}, {Heading: "Estimates", Table: s.table(result.Models)},
	}
	if s.anyMaximised() {
		compared.Blocks = append(compared.Blocks, testBlock(result.Tests))
	}
	compared.Blocks = append(compared.Blocks, report.Block{Heading: "Coefficients", Figures: []report.Figure{s.plot()}}, s.Links())
	compared.NameModel(s.ModelNames())
	var err error
	compared.Result, err = json.Marshal(result)
	return compared, err
}

func (s *Set) anyMaximised() bool {
	return slices.ContainsFunc(s.Models, func(m *Model) bool { return m.Request.Method != "bayes" })
}

func (s *Set) modelTable() *report.Table {
	table := &report.Table{ID: "models", Columns: []string{"Model", "Formula", "Settings", "Verdict"}}
	for at, m := range s.Models {
		var settings []string
		for _, fact := range m.Report.Provenance {
			if !slices.Contains([]string{"Formula", "Data"}, fact.Label) && fact != analysis.VersionFact {
				settings = append(settings, strings.ToLower(fact.Label)+" = "+fact.Value)
			}
		}
		table.Rows = append(table.Rows, []report.Cell{
			report.Text(fmt.Sprint(at + 1)), report.Text(m.Request.Formula), report.Text(strings.Join(settings, "; ")), report.Text(string(m.Verdict)),
		})
	}
	return table
}

// Scaled is a cell for the log-likelihood or a criterion, marked if it is not absolute.
func (m *Model) Scaled(value float64) report.Cell {
	switch {
	case !m.Estimated() || m.Bayesian() && math.IsNaN(value):
		return report.Text("")
	case m.Verdict == infer.Pseudolikelihood:
		return report.Text(report.Format(value, 2) + " (pseudo)")
	case m.Relative():
		return report.Text(report.Format(value, 2) + " (relative)")
	}
	return report.Decimal(value, 2)
}

func optional(x report.Number, places int) report.Cell {
	if math.IsNaN(float64(x)) {
		return report.Text("")
	}
	return report.Decimal(float64(x), places)
}

func (s *Set) table(entries []Entry) *report.Table {
	table := &report.Table{ID: "comparison", Columns: []string{"Term"}, Footnote: Footnote + " The Monte Carlo (MC) error of AIC and BIC is twice that of the log-likelihood."}
	row := func(label string, cell func(at int, m *Model) report.Cell) {
		cells := []report.Cell{report.Text(label)}
		for at, m := range s.Models {
			cells = append(cells, cell(at, m))
		}
		table.Rows = append(table.Rows, cells)
	}
	for _, m := range s.Models {
		table.Columns = append(table.Columns, capital(m.Label))
	}
	for _, name := range s.Names() {
		row(name, func(_ int, m *Model) report.Cell { value, _ := m.Cells(name); return value })
		row("std. error", func(_ int, m *Model) report.Cell { _, stdError := m.Cells(name); return stdError })
	}
	if slices.ContainsFunc(s.Models, func(m *Model) bool { return m.K != nil }) {
		row("Bound k", func(_ int, m *Model) report.Cell { return report.Text(m.Bound()) })
	}
	if slices.ContainsFunc(s.Models, (*Model).Bayesian) {
		absent := new(report.Missing())
		row("Log evidence", func(_ int, m *Model) report.Cell { return m.Scaled(m.logEvidence()) })
		row("Its MC error", func(_ int, m *Model) report.Cell { return optional(*cmp.Or(m.LogEvidenceMCError, absent), 3) })
		row("Log Bayes factor", func(at int, _ *Model) report.Cell { return optional(*cmp.Or(entries[at].LogBayesFactor, absent), 2) })
	}
	if !s.anyMaximised() {
		table.Footnote = "Posterior means, with standard deviations in brackets. The Bayes factor is against the model with the highest evidence."
		return table
	}
	row("Log-likelihood", func(_ int, m *Model) report.Cell { return m.Scaled(m.Likelihood()) })
	row("MC error", func(_ int, m *Model) report.Cell { return optional(m.LogLikMCError, 3) })
	row("AIC", func(_ int, m *Model) report.Cell { return m.Scaled(float64(m.AIC)) })
	row("BIC", func(_ int, m *Model) report.Cell { return m.Scaled(float64(m.BIC)) })
	row("AIC above the best", func(at int, _ *Model) report.Cell { return optional(entries[at].DeltaAIC, 2) })
	return table
}

func (s *Set) plot() report.Figure {
	const maxRows = 40
	names := s.Names()
	figure := report.Figure{
		ID: "coefficient-plot", Title: "Estimates with 95% intervals", X: report.Axis{Title: "Coefficient"}, Y: report.Axis{Categories: names[:min(len(names), maxRows)]},
		Caption: "An interval that does not cross the dashed line differs clearly from zero. Infinite and fixed coefficients are left out.",
		Series:  []report.Series{{Mark: report.Rules, X: []report.Number{0}, Color: report.Faint, Dashed: true}},
	}
	for at, m := range s.Models {
		series := report.Series{Name: capital(m.Label), Mark: report.Intervals, Color: report.Color(at)}
		for row, name := range figure.Y.Categories {
			if c, has := m.Coefficient(name); has && !math.IsNaN(float64(c.StdError)) {
				low, middle, high := c.Interval()
				series.X, series.Y = append(series.X, middle), append(series.Y, report.Number(row))
				series.Low, series.High = append(series.Low, low), append(series.High, high)
			}
		}
		if series.X != nil {
			figure.Series = append(figure.Series, series)
		}
	}
	return figure
}
