package sweep

import (
	"encoding/json"
	"fmt"

	"ergmlab/internal/analysis/compare"
	"ergmlab/internal/report"
)

// Result is what scripts read: a fit's result for each k, by rising k.
type Result struct {
	Fits []compare.Entry `json:"fits"`
}

func sweepReport(set *compare.Set) (*report.Report, error) {
	for _, m := range set.Models {
		m.Label = "k = " + m.Bound()
	}
	verdict, remarks := set.Rank()
	swept := set.NewReport("A range of k for ", remarks)
	if len(set.Models) > 1 {
		swept.Blocks = []report.Block{{Verdict: verdict, Text: remarks}}
	}
	swept.Blocks = append(swept.Blocks,
		report.Block{Heading: "Estimates at each k", Table: table(set), Text: []string{
			"A tighter bound rules out more networks, which raises the likelihood of the observed one, and AIC does not charge for choosing k. " +
				"Where the coefficients stop changing, the bound no longer binds and the model is the ordinary ERGM.",
		}},
		report.Block{Heading: "Against k", Figures: figures(set)}, set.Links())
	var err error
	swept.Result, err = json.Marshal(Result{Fits: set.Entries()})
	return swept, err
}

func table(set *compare.Set) *report.Table {
	names := set.Names()
	t := &report.Table{ID: "sweep", Footnote: compare.Footnote}
	t.Columns = append(append([]string{"k"}, names...), "AIC", "BIC", "Log-likelihood", "MC error", "Verdict")
	for _, m := range set.Models {
		row := []report.Cell{report.Text(m.Bound())}
		for _, name := range names {
			if c, has := m.Coefficient(name); has {
				row = append(row, compare.Cell(c))
			} else {
				row = append(row, report.Text(""))
			}
		}
		t.Rows = append(t.Rows, append(row,
			m.Scaled(float64(m.AIC)), m.Scaled(float64(m.BIC)), m.Scaled(m.Likelihood()),
			report.Decimal(float64(m.LogLikMCError), 3), report.Text(string(m.Verdict))))
	}
	return t
}

func figures(set *compare.Set) (figures []report.Figure) {
	const maxPanels = 23
	names := set.Names()
	for at, name := range names[:min(len(names), maxPanels)] {
		figures = append(figures, panel(set, fmt.Sprint("coefficient-", at+1), name, "Coefficient", "The estimate at each k, with its 95% interval.",
			func(m *compare.Model) (low, middle, high report.Number) {
				c, _ := m.Coefficient(name)
				return compare.Interval(c)
			}))
	}
	if len(names) == 0 {
		return nil
	}
	return append(figures, panel(set, "loglik", "Log-likelihood", "", "The absolute log-likelihood at each k, within two Monte Carlo errors.",
		func(m *compare.Model) (low, middle, high report.Number) {
			return m.LogLik - 2*m.LogLikMCError, m.LogLik, m.LogLik + 2*m.LogLikMCError
		}))
}

func panel(set *compare.Set, id, title, unit, caption string, of func(*compare.Model) (low, middle, high report.Number)) report.Figure {
	figure := report.Figure{ID: id, Title: title, Caption: caption, Small: true, X: report.Axis{Title: "Degeneracy bound k"}, Y: report.Axis{Title: unit}}
	series := report.Series{Mark: report.Intervals}
	for at, m := range set.Models {
		figure.X.Categories = append(figure.X.Categories, m.Bound())
		if m.Estimated() {
			low, middle, high := of(m)
			series.X, series.Y = append(series.X, report.Number(at)), append(series.Y, middle)
			series.Low, series.High = append(series.Low, low), append(series.High, high)
		}
	}
	figure.Series = []report.Series{{Mark: report.Line, X: series.X, Y: series.Y, Color: report.Faint}, series}
	return figure
}
